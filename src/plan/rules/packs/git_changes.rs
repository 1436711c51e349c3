//! Changing a git repository.

use super::prelude::*;
use crate::queries::history::reference;
use crate::queries::slots::names;
use crate::syntax::{Redirect, Stream as Channel};

const SWITCH: Concept = "switch/checkout/change/go/hop/jump/move/get, check out";
const EVERYTHING: Concept = "everything/all";
const KEEPING: Concept = "keep/keeping/leave/leaving/preserve changes/edits/work/files/them/it/file, \
    without losing/deleting/removing changes/work/it/them/file, dont lose/delete changes/work/it";

pub const RULES: &[Rule] = &[
    Rule::changes(
        "git-new-branch",
        "creates the branch",
        "create/make/start/new/branch/cut/switch/\
        checkout/add, check out, spin up",
    )
    .needs(&["branch"])
    .absorbs(&[GIT, "new/off/stay, current branch/commit"])
    .builds(new_branch),
    Rule::changes("git-switch", "switches to the branch", SWITCH)
        .absorbs(&[GIT, "over/back/onto/branch+"])
        .builds(|w| {
            if w.take("previous/last branch, branch i was on before?") {
                return answer(cmd("git switch -"));
            }
            let name = w.find(reference).filter(|_| !w.opens_with("get") || w.said("get on/onto/back"))?;
            let is_branch = w.ground().has_ref("heads", &name);
            answer(cmd(if is_branch { "git switch" } else { "git switch --detach" }).arg(name))
        }),
    Rule::changes("git-delete-ref", "deletes the branch or tag", DELETE)
        .absorbs(&[GIT, "local/locally"])
        .builds(|w| {
            let is_forced = w.take(
                "force/forcefully, even if/though its/it is/isnt/not/hasnt? not/\
                been? merged/unmerged, unmerged",
            );
            let name =
                w.find(reference).filter(|name| w.said("branch/tag") || w.ground().kind(name).is_none())?;
            match (w.ground().has_ref("heads", &name), w.ground().has_ref("tags", &name)) {
                (true, false) => {
                    answer(cmd(if is_forced { "git branch -D" } else { "git branch -d" }).arg(name))
                }
                (false, true) => answer(cmd("git tag -d").arg(name)),
                _ => None,
            }
        }),
    Rule::changes("git-rename-branch", "renames the branch", RENAME)
        .absorbs(&[GIT, "branch/current/local"])
        .builds(|w| {
            let new = w.after("to/as", any_name)?;
            let old = w.find(reference);
            (old.is_some() || w.said("current/this/my branch"))
                .then(|| cmd("git branch -m").args(old).arg(new).into())
        }),
    Rule::changes("git-tag", "tags the commit", "tag/create/make/add")
        .needs(&["tag"])
        .absorbs(&[GIT, "new/annotated/lightweight/current/latest/last/commit/head/release/called/named"])
        .builds(|w| {
            let message = message(w);
            let name = w
                .find(|c| {
                    c.peek()
                        .filter(|token| token.is_marked() && token.text != "HEAD")
                        .and_then(|_| new_name(c))
                })
                .or_else(|| w.after("as/called/named", new_name))?;
            let message = message.or(w.said("annotated").then(|| name.clone()));
            answer(
                cmd("git tag")
                    .args(message.into_iter().flat_map(|text| ["-a".into(), "-m".into(), text]))
                    .arg(name),
            )
        }),
    Rule::changes("git-amend", "rewrites the last commit", "amend/reword/change/fix/rename/edit/update")
        .needs(&["commit/amend/commits"])
        .absorbs(&[GIT, "last/latest/previous/message, most recent"])
        .builds(|w| {
            match message(w)
                .or_else(|| w.after("to say/read/be?", |c| c.text_until("")).filter(|_| w.said("message")))
            {
                Some(text) => answer(cmd("git commit --amend --only -m").arg(text)),
                None => w
                    .take(
                        "without changing/editing message, \
                keep/keeping same? message",
                    )
                    .then(|| cmd("git commit --amend --no-edit").into()),
            }
        }),
    Rule::changes("git-revert", "adds a commit that undoes that one", "revert")
        .needs(&["commit"])
        .absorbs(&[GIT, "with/by/as making/creating? new commit"])
        .builds(|w| {
            let revision = w
                .find(reference)
                .or_else(|| w.take("last/latest/previous, most recent").then(|| "HEAD".into()))?;
            answer(cmd("git revert --no-edit").arg(revision))
        }),
    Rule::changes("git-uncommit", "takes back the commit", "undo/uncommit/reset, take/roll back")
        .needs(&["commit+/uncommit"])
        .absorbs(&[GIT, KEEPING, "soft/staged"])
        .builds(|w| {
            let count = w.find(number).unwrap_or(1);
            let mode = w.pick(&[
                (
                    "discard/discarding/lose/drop changes, \
                throw/throwing away changes, hard",
                    "--hard",
                ),
                ("unstaged", "--mixed"),
            ]);
            let is_last =
                w.take("last/latest/previous, most recent") && !w.said("to last/latest/previous/most");
            is_last
                .then(|| cmd("git reset").arg(mode.unwrap_or("--soft")).arg(format!("HEAD~{count}")).into())
        }),
    Rule::changes("git-commit-changes", "commits the changes", "commit, make/create commit")
        .absorbs(&[GIT, UNCOMMITTED, CHANGES, "stage/add/files/whats/what/already"])
        .builds(commit),
    Rule::changes(
        "git-unstage",
        "takes it out of the next commit",
        "unstage, un stage, undo git add, undo staging",
    )
    .absorbs(&[GIT, KEEPING, CHANGES, FILE])
    .builds(|w| answer(cmd("git restore --staged").args(targets(w)?))),
    Rule::changes(
        "git-untrack",
        "stops tracking the file and keeps it on disk",
        "untrack, stop tracking/\
        track, tell/make/get git to? stop tracking/track",
    )
    .absorbs(&[GIT, KEEPING, "disk/locally"])
    .builds(|w| {
        let paths = path::some(w.find_all(path::existing))?;
        answer(cmd("git rm --cached").args(paths.iter().any(Named::is_folder).then_some("-r")).args(&paths))
    }),
    Rule::changes(
        "git-stage",
        "stages it for the next commit",
        "stage/add/track, git add, \
        start tracking/track, tell/get/make git to? start? track/tracking/add/stage",
    )
    .absorbs(&[
        GIT,
        CHANGES,
        FILE,
        "index/next/commit/new/included/untracked, staging area?, \
            dont commit it? yet?, without committing, including untracked/new ones/files?",
    ])
    .builds(|w| {
        let is_git = !w.opens_with("add") || w.said("git/index/staging");
        let only_tracked = w.take("tracked/modified/changed, not/no untracked/new ones/files?");
        let targets = if only_tracked { vec!["-u".into()] } else { targets(w)? };
        is_git.then(|| cmd("git add").args(targets).into())
    }),
    Rule::changes(
        "git-drop-stash",
        "throws away the stash",
        "drop/delete/remove/discard/clear, \
        throw away, get rid of",
    )
    .needs(&["stash+"])
    .absorbs(&[GIT, "last/latest/top/entry, most recent"])
    .builds(|w| answer(cmd(if w.said("stashes") { "git stash clear" } else { "git stash drop" }))),
    Rule::changes(
        "git-unstash",
        "brings back the stashed changes",
        "pop/apply/unstash/restore, bring/get back",
    )
    .needs(&["stash/stashed/unstash"])
    .absorbs(&[GIT, CHANGES, "last/latest/back/what, most recent"])
    .builds(|w| answer(cmd(if w.said("apply") { "git stash apply" } else { "git stash pop" }))),
    Rule::changes("git-stash", "puts the changes aside", "stash/shelve, set/put aside")
        .absorbs(&[GIT, CHANGES, UNCOMMITTED, EVERYTHING, "away/later/temporarily/tracked/modified"])
        .builds(|w| {
            let message = message(w).into_iter().flat_map(|text| ["-m".into(), text]);
            let untracked = w
                .take(
                    "including/include/with/and/plus/even untracked/new ones/file+? too?, \
                untracked ones/files? too/included",
                )
                .then_some("-u");
            let paths = w.find_all(path::existing);
            answer(cmd("git stash push").args(untracked).args(message).args(&paths))
        }),
    Rule::changes(
        "git-discard",
        "throws away the uncommitted changes",
        "discard/revert/restore/undo/\
        reset/drop/scrap/abandon/ditch, throw away/out, get rid of, roll back",
    )
    .absorbs(&[
        GIT,
        UNCOMMITTED,
        CHANGES,
        "back/made/hard/state/version/tracked/files, \
            last/latest commit/committed, committed, head, how it was",
    ])
    .builds(|w| {
        let source = w
            .after("to/from", |c| reference(c).filter(|name| name != "HEAD"))
            .map(|name| format!("--source={name}"));
        let is_about_changes = w.said(CHANGES)
            || w.said("commit/committed/head/git")
            || source.is_some()
            || w.opens_with("revert/discard");
        match path::some(w.find_all(path::existing)).filter(|_| is_about_changes) {
            Some(paths) => answer(cmd("git restore").args(source).args(&paths)),
            None => (is_about_changes && source.is_none() && (w.take(EVERYTHING) || w.said(CHANGES)))
                .then(|| cmd("git reset --hard").into()),
        }
    }),
    Rule::changes("git-clean", "deletes the files that git does not track", DELETE)
        .needs(&["untracked"])
        .absorbs(&[GIT, FILE, FOLDER])
        .builds(|w| answer(cmd(if w.said(FOLDER) { "git clean -fd" } else { "git clean -f" }))),
    Rule::changes("git-abort", "goes back to before it began", "abort/cancel, back out of")
        .absorbs(&[GIT, "current, in progress"])
        .builds(|w| {
            answer(
                cmd(w.pick(&[
                    ("merge", "git merge"),
                    ("rebase", "git rebase"),
                    ("cherry pick", "git cherry-pick"),
                ])?)
                .arg("--abort"),
            )
        }),
    Rule::changes("git-ignore", "adds it to .gitignore", "ignore/gitignore, tell/make git to? ignore")
        .needs(&["git/gitignore"])
        .absorbs(&[FILE, FOLDER])
        .builds(|w| {
            let glob = w
                .find(names::file_type)
                .and_then(|globs| <[_; 1]>::try_from(globs.any).ok())
                .map(|[glob]| glob);
            let entry = glob.or_else(|| Some(w.find(path::path)?.path))?;
            answer(print_line(&entry).redirect(Redirect::Append(Channel::Out, ".gitignore".into())))
        }),
    Rule::changes("git-merge", "merges the branch into the current one", "merge")
        .absorbs(&[GIT, "into current/this/my current? branch/one"])
        .builds(|w| {
            let into = w.after("into", reference).filter(|name| w.ground().branch().as_ref() != Some(name));
            let merge = cmd("git merge --no-edit").arg(w.find(reference)?);
            in_turn(into.map(|name| cmd("git switch").arg(name)).into_iter().chain([merge]))
        }),
    Rule::changes("git-rebase", "replays this branch on the other", "rebase")
        .absorbs(&[GIT, "onto/top, current/this/my branch"])
        .builds(|w| answer(cmd("git rebase").arg(w.after("onto/on/of", reference)?))),
    Rule::changes("git-cherry-pick", "applies that commit here", "cherry pick")
        .absorbs(&[GIT, "last/latest/commit/tip/onto, current/this branch"])
        .builds(|w| answer(cmd("git cherry-pick").arg(w.find(reference)?))),
    Rule::changes("git-push", "sends the commits to the remote", "push")
        .absorbs(&[GIT, COMMIT, CHANGES, "remote/upstream/up, current/this/my branch"])
        .runs(&["git push"]),
    Rule::changes("git-pull", "brings in the remote's commits", "pull")
        .absorbs(&[GIT, COMMIT, CHANGES, "remote/upstream/latest/down/new"])
        .runs(&["git pull"]),
    Rule::changes("git-fetch", "gets the remote's commits without merging them", "fetch")
        .needs(&["origin/remote/upstream/git"])
        .absorbs(&[GIT, COMMIT, CHANGES, "latest/new, without merging"])
        .runs(&["git fetch"]),
    Rule::changes("git-archive", "packs the files as they were committed", "export/archive/zip")
        .absorbs(&[GIT, CALLED, "zip/tarball/archive/file"])
        .builds(|w| {
            let file = w.find(|c| {
                path::fresh(c).filter(|file| file.ends_with(&[".zip", ".tar", ".tar.gz", ".tgz"]))
            })?;
            let revision = w
                .find(|c| reference(c).filter(|name| c.words.ground().kind(name).is_none()))
                .or_else(|| w.take("current/last/latest commit").then(|| "HEAD".into()))?;
            answer(cmd("git archive -o").arg(&file).arg(revision))
        }),
    Rule::changes("git-init", "starts a repository here", "init/initialize/initialise/create/start/make")
        .needs(&["repo/repository/git"])
        .absorbs(&["new/empty"])
        .runs(&["git init"]),
];

fn new_name(c: &mut Cursor) -> Option<String> {
    { *c }.unknown().and_then(|_| any_name(c))
}

/// After `called`, even an everyday word is a name.
fn any_name(c: &mut Cursor) -> Option<String> {
    let name = c.token()?.text.clone();
    let is_legal = name.starts_with(char::is_alphanumeric)
        && name.chars().all(|c| c.is_alphanumeric() || "-_./".contains(c));
    is_legal.then_some(name)
}

/// The text after `with the message`, or the request's one quotation.
fn message(w: &mut Words) -> Option<String> {
    let ground = w.ground();
    let quoted = w.find(|c| {
        c.token()
            .filter(|token| token.literal && !token.text.is_empty() && ground.kind(&token.text).is_none())
    });
    let cue = "message/msg/saying/-m/note, message saying, call it, labelled/labeled";
    let text = quoted
        .map(|token| token.text.clone())
        .or_else(|| w.after(cue, |c| (!c.is_at("to/of")).then(|| c.text_until(""))?))?;
    w.absorb(&[cue, "say/read"]);
    Some(text)
}

fn targets(w: &mut Words) -> Option<Vec<Word>> {
    let paths = w.find_all(path::existing);
    if !paths.is_empty() {
        return Some(paths.iter().map(Named::word).collect());
    }
    let globs = w.find(names::file_type).map(|globs| globs.any.into_iter().map(Word::from).collect());
    globs.or_else(|| (w.take(EVERYTHING) || w.said("changes")).then(|| vec![".".into()]))
}

fn new_branch(w: &mut Words) -> Option<Line> {
    let stays = w.take(
        "without switching/checking to? it? out?, \
        dont/no switch/check/checkout to? it? out?, do not switch to? it?, stay on current/this branch, \
        stay where i am, stay on main/master",
    );
    let switches = w.take(
        "switch/move/go/jump/hop/change/get over? to/onto/on/into it, check it out, \
        checkout it?, switch/checkout, check out",
    );
    let start = w.after("from/off/at/on, off of, based on/off, starting at/from", reference);
    let name = w.after(CALLED, any_name).or_else(|| w.find(new_name))?;
    let is_new = !w.ground().has_ref("heads", &name)
        && (w.said("create/make/start/new/cut/add/off/spin") || !switches);
    let switches = !stays && (switches || w.opens_with("start"));
    is_new.then(|| cmd(if switches { "git switch -c" } else { "git branch" }).arg(name).args(start).into())
}

fn commit(w: &mut Words) -> Option<Line> {
    let message = message(w)?;
    let commit = |flags| cmd(flags).arg(&*message);
    let paths = w.find_all(path::existing);
    let has_new =
        w.take("including/and/plus/even untracked/new ones/file+? too?, untracked ones/files? too/included");
    if !paths.is_empty() {
        return Some(Line::from(cmd("git add").args(&paths)).and(commit("git commit -m").args(&paths)));
    }
    if w.take("staged") {
        return answer(commit("git commit -m"));
    }
    let only_tracked = w.take("tracked/modified, not/no untracked/new ones/files?");
    if has_new || (w.take(EVERYTHING) && !only_tracked) {
        return in_turn([cmd("git add -A"), commit("git commit -m")]);
    }
    answer(commit(if only_tracked || w.said(CHANGES) { "git commit -am" } else { "git commit -m" }))
}
