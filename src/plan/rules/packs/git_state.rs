//! The state of a git repository: its branches, tags and uncommitted work.

use crate::queries::history::{self, reference, references};
use crate::queries::prelude::*;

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

fn counted(command: Command, w: &mut Words) -> Line {
    history::counted(command, w.take(COUNT))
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
