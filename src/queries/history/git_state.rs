//! Differences between revisions.

use crate::queries::prelude::*;

pub const GIT: Concept = "git/repo/repository, in version control";
pub const UNCOMMITTED: Concept = "uncommitted/unstaged/local/pending/working/current/unsaved/outstanding/\
    dirty, working tree/copy/directory, \
    not/havent/arent/isnt been? committed/staged yet?, not yet committed/staged, \
    since last/latest commit, so far, against/vs/versus head, compared to head";

pub const RULES: &[Rule] = &[Rule::shows("git-diff", "shows the changes")
    .absorbs(&[GIT, UNCOMMITTED, "diff/patch/full/made/make/yet/exactly/tracked/anything/how/lines/work"])
    .builds(diff)];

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
