//! The state of a git repository: its branches, tags and uncommitted work.

use crate::queries::prelude::*;

pub const GIT: Concept = "git/repo/repository, in version control";
pub const UNCOMMITTED: Concept = "uncommitted/unstaged/local/pending/working/current/unsaved/outstanding/\
    dirty, working tree/copy/directory, \
    not/havent/arent/isnt been? committed/staged yet?, not yet committed/staged, \
    since last/latest commit, so far, against/vs/versus head, compared to head";

pub const RULES: &[Rule] = &[
    Rule::shows("git-branch", "prints the current branch")
        .needs(&["branch"])
        .absorbs(&[GIT, "current/name/active/working, checked out"])
        .runs(&["git branch --show-current"]),
    Rule::shows("git-branches", "lists the branches")
        .needs(&["branches"])
        .absorbs(&[GIT, NAME, "local/exist/available/other"])
        .builds(branches),
    Rule::shows("git-latest-tag", "prints the most recent tag")
        .needs(&["latest/last/newest/current/nearest, most recent", "tag/release"])
        .absorbs(&[GIT, "name/version, this/current branch"])
        .runs(&["git describe --tags --abbrev=0"]),
    Rule::shows("git-tags", "lists the tags")
        .needs(&["tags, all tag"])
        .absorbs(&[GIT, "exist/release/version"])
        .builds(|w| Some(counted(cmd("git tag"), w))),
    Rule::shows("git-merge-base", "prints the last commit that the two share")
        .needs(&["common ancestor, merge base, diverge~/split/fork~, branch~ off"])
        .absorbs(&[GIT, BRANCH, "where/between/commit/point"])
        .builds(|w| answer(cmd("git merge-base").args(<[_; 2]>::try_from(references(w)).ok()?))),
    Rule::shows("git-remotes", "lists the remotes")
        .needs(&["remote+/origin"])
        .absorbs(&[GIT, "url+/configured/point+/where"])
        .runs(&["git remote -v"]),
    Rule::shows("git-stash-contents", "shows the changes in the latest stash")
        .needs(&["last/latest/top/newest stash, most recent stash"])
        .absorbs(&[GIT, CHANGES, "diff/contents"])
        .runs(&["git stash show -p"]),
    Rule::shows("git-distance", "counts the commits that one has and the other lacks")
        .needs(&["how far/many", "ahead/behind"])
        .absorbs(&[GIT, COMMIT, "this/current/my branch"])
        .builds(|w| {
            let base = w.after("ahead/behind of?", reference)?;
            let own = w.find(reference).unwrap_or_else(|| "HEAD".into());
            let range = match (w.said("ahead"), w.said("behind")) {
                (true, false) => format!("{base}..{own}"),
                (false, true) => format!("{own}..{base}"),
                _ => return None,
            };
            answer(cmd("git rev-list --count").arg(range))
        }),
    Rule::shows("git-stashes", "lists the stashes")
        .needs(&["stashes/stashed, stash list, in/list stash"])
        .absorbs(&[GIT, CHANGES, "anything/entries"])
        .runs(&["git stash list"]),
    Rule::shows("git-root", "prints the top folder of the repository")
        .needs(&["git/repo/repository", "root/toplevel, top level/of"])
        .absorbs(&[FOLDER, "where/wheres/path"])
        .runs(&["git rev-parse --show-toplevel"]),
    Rule::shows("git-identity", "prints who git takes you for")
        .needs(&["git", "email/name/username/user/identity/user.email/user.name"])
        .absorbs(&["configured/config/set/address/using"])
        .builds(|w| {
            answer(cmd(match (w.said("email/user.email"), w.said("name/username/user.name")) {
                (true, false) => "git config user.email",
                (false, true) => "git config user.name",
                _ => "git config --get-regexp ^user",
            }))
        }),
    Rule::shows("git-config", "prints git's settings")
        .needs(&["git config/configuration/settings"])
        .runs(&["git config --list"]),
    Rule::shows("git-untracked", "lists the files that git does not track")
        .needs(&["untracked, not/arent/isnt being? tracked/tracking by? yet?, git doesnt know about, \
            git not tracking, git isnt tracking"])
        .absorbs(&[GIT, FILE, "new/yet, not/excluding/without/skip/ignoring/except/minus ignored/\
            gitignored ones/files/stuff?"])
        .builds(|w| Some(counted(cmd("git ls-files --others --exclude-standard"), w))),
    Rule::shows("git-ignored", "lists what git ignores")
        .needs(&["ignored/gitignored, git ignore+/ignoring"])
        .absorbs(&[GIT, FILE, "by/why/if/whether/rule/.gitignore/gitignore"])
        .builds(|w| match w.find(|c| path::existing(c).filter(|found| found.base() != ".gitignore")) {
            Some(path) => answer(cmd("git check-ignore -v").arg(&path)),
            None => Some(counted(cmd("git ls-files --others --ignored --exclude-standard"), w)),
        }),
    Rule::shows("git-status", "shows what has changed since the last commit")
        .needs(&["status/state/dirty/clean, anything to commit, forget/forgot to commit, needs? to? be? committed/committing"])
        .absorbs(&[GIT, UNCOMMITTED, "short/brief/compact/format/form/if/whether/anything"])
        .builds(|w| (!w.opens_with("clean")).then(|| cmd("git status --short").into())),
    Rule::shows("git-file-status", "shows whether it has changed since the last commit")
        .verb("is/has", Window::Opening)
        .needs(&["modified/changed/dirty/staged/committed"])
        .absorbs(&[GIT, UNCOMMITTED])
        .builds(|w| answer(cmd("git status --short").arg(&w.find(path::existing).filter(|_| w.ground().has_git())?))),
    Rule::shows("git-diff", "shows the changes")
        .absorbs(&[GIT, UNCOMMITTED, "diff/patch/full/made/make/yet/exactly/tracked/anything/how/lines/work"])
        .builds(diff),
    Rule::shows("git-tracked", "lists the files that git tracks")
        .needs(&["tracked/tracking/track/tracks/versioned, under version control, checked in/into, git knows about"])
        .absorbs(&[GIT, FILE, "by"])
        .builds(|w| {
            let globs = w.find(crate::queries::slots::names::file_type).map(|globs| globs.any).unwrap_or_default();
            let folder = if globs.is_empty() { w.find(path::existing) } else { None };
            Some(counted(cmd("git ls-files").args(globs).args(&folder), w))
        }),
    Rule::shows("git-reflog", "lists where HEAD has been")
        .needs(&["reflog"])
        .absorbs(&[GIT])
        .runs(&["git reflog"]),
];

pub fn counted(command: Command, w: &mut Words) -> Line {
    if w.take(COUNT) { command.pipe(cmd("wc -l")) } else { command.into() }
}

/// A branch, tag or commit that the repository has.
pub fn reference(c: &mut Cursor) -> Option<String> {
    c.attempt(|c| {
        let ground = c.words.ground();
        let is_introduced = c.skip(ARTICLE).maybe("branch/tag/tagged/commit/release/version");
        let is_prose = c.is_at(FILLER);
        let name = &c
            .token()
            .filter(|token| !is_prose && !token.text.starts_with('-') && !token.text.is_empty())?
            .text;
        let is_hash = (7..=40).contains(&name.len())
            && name.chars().all(|c| c.is_ascii_hexdigit())
            && name.contains(|c: char| c.is_ascii_digit());

        let is_ref = |name: &str| {
            name == "HEAD"
                || name.starts_with("HEAD~")
                || name.starts_with("HEAD^")
                || ["heads", "tags", "remotes"].iter().any(|kind| ground.has_ref(kind, name))
        };
        let is_range = name
            .split_once("..")
            .is_some_and(|(from, to)| is_ref(from) && is_ref(to.trim_start_matches('.')));
        let is_known = is_range || is_hash || is_ref(name);
        let has_noun = c.maybe("branch/tag/release");
        let completed = |prefix| {
            Some(format!("{prefix}{name}"))
                .filter(|full| ground.has_ref("heads", full) || ground.has_ref("tags", full))
        };
        let guessed = || {
            ["v", "feature/", "fix/"].into_iter().filter(|_| is_introduced || has_noun).find_map(completed)
        };
        is_known.then(|| name.clone()).or_else(guessed)
    })
}

/// Every revision in the request. Only a request that speaks of git is searched, since each word costs a look.
pub fn references(w: &mut Words) -> Vec<String> {
    w.find_all(|c| {
        let is_candidate =
            { *c }.unknown().is_some() || c.is_at("branch/tag/tagged/commit/release/head/version");
        is_candidate.then(|| reference(c))?
    })
}

fn branches(w: &mut Words) -> Option<Line> {
    let merged = w
        .pick(&[("unmerged, not/arent/havent been/yet? merged yet?", "--no-merged"), ("merged", "--merged")]);
    let holding = w
        .after("contain~/have/has/include~", reference)
        .into_iter()
        .flat_map(|name| ["--contains".into(), name]);
    let base = merged.and_then(|_| w.after("into/to/with/in", reference));
    let scope =
        w.pick(&[("including/and/plus/with remote+ ones? too?, local and remote", "-a"), ("remote", "-r")]);
    let is_recent = w.absorb(&[
        SORT,
        "by last/latest? commit? date, by most? recent/last/latest commit/activity, most recent first",
    ]);
    let is_verbose = w.take("with/and last/latest commit+");
    w.take("already");
    let flags = [scope, is_recent.then_some("--sort=-committerdate"), is_verbose.then_some("-v"), merged];
    Some(counted(cmd("git branch").args(flags.into_iter().flatten()).args(base).args(holding), w))
}

/// How much of a difference to show.
pub fn extent(w: &mut Words) -> Option<&'static str> {
    let summary = "stat/stats/diffstat/summary/summarize/summarise/statistics, how many lines, \
        lines added and/or removed/deleted, insertions and deletions, per file";
    w.pick(&[(summary, "--stat"), ("file name+, file+/filename+/names/paths", "--name-only")])
}

fn diff(w: &mut Words) -> Option<Line> {
    let is_uncommitted = w.take(UNCOMMITTED);
    let is_staged =
        w.take("staged/cached/index, staging area, about/going to commit, to be committed, for commit");
    let is_change = w.take(
        "change~/edit~/modify~/modification+/differ~/difference+/different/compare~/touch~/added/removed/deleted, \
            i add/remove/delete",
    );
    if !(is_change
        || is_staged
        || is_uncommitted && w.said("uncommitted/unstaged/committed")
        || w.said("diff/diffstat"))
    {
        return None;
    }
    let extent = extent(w);
    let fate = fate(w).filter(|_| extent == Some("--name-only"));
    let is_last_pair = w.take("between last/latest two/2 commits");
    let revisions = if is_last_pair { vec!["HEAD~1".into(), "HEAD".into()] } else { references(w) };
    let paths = w.find_all(path::existing);
    let is_git = is_uncommitted
        || is_staged
        || !revisions.is_empty()
        || w.said(GIT)
        || w.said("diff/tracked/diffstat");
    let is_mine = w.said("i/ive/my")
        || (paths.is_empty() && w.said("what/whats/which/modified/changed"))
        || w.said("what/whats changed, changes to/in");
    if !(is_git || is_mine)
        || (revisions.is_empty() && paths.len() > 1)
        || revisions.len() > 2
        || w.said("when")
        || !w.ground().has_git()
    {
        return None;
    }
    let is_branch_work = revisions.len() == 1
        && w.ground().has_ref("heads", &revisions[0])
        && !w.said("against/vs/versus/compare~/from/since/with");
    if !revisions.is_empty() {
        w.take("between/against/vs/versus/since/branch+/now, this/current/my branch");
    }
    let revisions = match revisions.as_slice() {
        [branch] if is_branch_work => vec![format!("HEAD...{branch}")],
        [tag] if w.said("since") && !is_uncommitted && !w.ground().has_ref("heads", tag) => {
            vec![tag.clone(), "HEAD".into()]
        }
        [base, other] if w.said("compared to/with, against, relative to") => {
            vec![other.clone(), base.clone()]
        }
        [] if w.said("uncommitted/head/commit") && !is_staged => vec!["HEAD".into()],
        _ => revisions,
    };
    let diff = cmd("git diff").args(is_staged.then_some("--staged")).args(extent).args(fate).args(revisions);
    let diff = diff.args((!paths.is_empty()).then_some("--")).args(&paths);
    if extent == Some("--name-only") { Some(counted(diff, w)) } else { answer(diff) }
}

/// The option that keeps only added files, or only deleted ones.
fn fate(w: &Words) -> Option<&'static str> {
    match (w.said("added"), w.said("deleted/removed/delete/remove"), w.said("changed/modified/staged/index"))
    {
        (true, false, false) => Some("--diff-filter=A"),
        (false, true, false) => Some("--diff-filter=D"),
        _ => None,
    }
}
