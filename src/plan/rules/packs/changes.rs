//! Creating, copying, moving, linking and deleting, and changing permissions.

use super::files::files_only;
use super::prelude::*;
use crate::plan::rules::slots::filter::{Condition, Filter};
use crate::plan::rules::slots::mode;
use crate::plan::rules::slots::path::Destination;
use crate::syntax::{Redirect, Stream as Channel};

const WITH_CONTENTS: Concept = "and/with/including everything/all/whatever thats/is? in/inside/under it/them, and/with/including all? contents, \
    along with contents, recursively/completely/entirely/permanently/whole/entire/forcefully/force";
const MAKING_FOLDER: Concept = "create/creating/make/making it/folder/directory first? if needed/necessary/missing, \
    create/creating/make/making it/folder/directory if it doesnt exist, create/creating/make it first, create/creating it/folder";
const PRESERVING: Concept = "keep/keeping/preserve/preserving/retain/retaining same/original? timestamp+/permission+/attributes/metadata/mtime/dates, \
    keep/keeping/preserve/preserving modification time+, and timestamps/permissions";
const NO_CLOBBER: Concept = "without overwriting/clobbering/replacing anything/existing? file+?, dont/never overwrite anything/existing/it? file+?, \
    do not overwrite anything/existing? file+?, unless it already? exists, if its not already there";
const PERMITTING: Concept = "make/set/chmod/change/give/grant/allow/let/add/remove/revoke/strip/take/mark/lock/restrict/deny/drop/\
    only/stop/prevent/turn/ensure/reset/nobody/everyone/write/update, no one";

pub const RULES: &[Rule] = &[
    Rule::shows("cd", "changes the working directory")
        .verb("cd/go/enter/navigate/jump/hop/head/switch/move/change, change directory/dir/folder, take me", Window::Opening)
        .absorbs(&["into/over/back"])
        .builds(cd),
    Rule::changes("symlink", "makes a link", "create/make/add/symlink/link/ln/point/softlink/hardlink/repoint/update/change/switch, set up")
        .absorbs(&["new/relative/instead"])
        .builds(link),
    Rule::changes("mkdir", "creates the folder", CREATE)
        .absorbs(&["new/empty/nested/parents/path/structure, including/with/and/creating missing? parent+/intermediate folders/directories/dirs?, \
            as/if needed/necessary, if it/they doesnt/dont already? exist yet?, in one go"])
        .builds(mkdir),
    Rule::changes("touch-time", "sets the modification time to now", "touch/update/bump/refresh/set/reset")
        .needs(&["timestamp+/mtime/touch, modification/modified time/date, last modified time/date"])
        .absorbs(&["current time/date, without changing content+/it"])
        .builds(|w| answer(cmd("touch").args(&path::some(w.find_all(path::existing))?))),
    Rule::changes("create-file", "creates the file", CREATE).absorbs(&["new/empty/blank"]).builds(create_file),
    Rule::changes("write-text", "writes the text to the file", "write/put/save/echo/overwrite").builds(write_text),
    Rule::changes("backup", "makes a copy under another name", "backup, back up, make/create/take/save backup/copy/duplicate copy? of, back, duplicate")
        .absorbs(&["up/backup/copy, next to it, same folder/directory"])
        .builds(backup),
    Rule::changes("copy", "copies it", COPY).absorbs(&[WITH_CONTENTS, FIND, KEEP_ORIGINAL, "over/name, same name"]).builds(|w| transfer(w, true)),
    Rule::changes("move", "moves it", MOVE).absorbs(&[WITH_CONTENTS, FIND, "over/out, same name"]).builds(|w| transfer(w, false)),
    Rule::changes("chown", "changes the owner", "chown/change/set/make/give/transfer/assign/chgrp")
        .needs(&["owner/ownership/owned/chown/group/chgrp"])
        .absorbs(&["by/user"])
        .builds(chown),
    Rule::changes("chmod", "changes the permissions", PERMITTING)
        .absorbs(&[PERMISSION, FIND, "can/able/should/bit+/flag/so/sure/by/get+/it, make sure"])
        .builds(chmod),
    Rule::changes("truncate", "empties the file and keeps it", "empty/truncate/clear/wipe/blank/zero, empty/clear/wipe/blank/zero out, delete/remove/erase/clear/wipe content+ of")
        .absorbs(&["content+/out/itself, to zero/0 bytes/length/size?, without deleting/removing it/file, dont delete/remove it/file, keep/keeping/leave file/it"])
        .builds(|w| {
            let files = path::some(w.find_all(path::existing)).filter(|all| !all.iter().any(Named::is_folder))?;
            answer(cmd("truncate -s 0").args(&files))
        }),
    Rule::changes("empty-folder", "deletes what is in the folder and keeps the folder", "empty/clear, empty/clear/clean/wipe out, delete/remove/erase/clear/wipe/nuke content+ of")
        .absorbs(&["content+/out/itself, without deleting/removing it/folder, dont delete/remove it/folder, keep/keeping/leave folder/directory/dir/it"])
        .builds(|w| {
            let folder = w.find(path::existing).filter(|found| found.is_folder() && !w.opens_with("empty folder+/directory+/dir+"))?;
            Some(Selection { entry: Some(Entry::Any), places: vec![folder], ..Selection::default() }.find(w.ground()).arg("-delete").into())
        }),
    Rule::changes("delete", "deletes it", DELETE).absorbs(&[WITH_CONTENTS]).builds(delete),
    Rule::changes("delete-matching", "deletes the matching files", DELETE)
        .absorbs(&[FIND, "permanently/force/leftover/stray/left, and/with/including everything/contents in/inside? it/them?"])
        .builds(delete_matching),
];

fn cd(w: &mut Words) -> Option<Line> {
    w.find(|c| c.is_opening().then(|| c.eat("change directory/dir/folder"))?);
    let is_move = w.opens_with("move/switch/change")
        && !w.said("move/switch/change over? to/into, change directory/dir/folder");
    let levels = w.find(|c| {
        let before = c.maybe("up/back");
        let count = number(c).filter(|count| (1..10).contains(count))?;
        c.eat("level+/folder+/directory+/dir+")?;
        (c.maybe("up") || before).then_some(count)
    });
    let fixed = |w: &mut Words| {
        w.pick(&[("previous/last folder/directory/dir, where i was", "-"), ("home", "~"), ("up", "..")])
    };
    let target = match levels {
        Some(count) => Word::literal(vec![".."; count as usize].join("/")),
        None => match w.find(|c| path::existing(c).filter(Named::is_folder)) {
            Some(folder) => folder.word(),
            None => Word::path(fixed(w).or(w.said("go back").then_some("-"))?),
        },
    };
    (!is_move).then(|| cmd("cd").arg(target).into())
}

fn link(w: &mut Words) -> Option<Line> {
    let is_hard = w.take("hardlink, hard link");
    let is_repointing = w.opens_with("repoint/update/change/switch/point")
        || w.said("make") && w.said("point") && !w.said(LINK);
    if !(w.said(LINK) || is_hard || is_repointing) {
        return None;
    }
    let pointing = "point~/link~/refer~ back? to/at, to/at/for/of/->";
    let called = w.after("called/named/as, call/name it", |c| path::destination(c));
    let stated =
        w.after(pointing, |c| path::existing(c).filter(|_| !c.is_at("called/named") || called.is_some()));
    w.absorb(&[LINK, "point~/ln/from/so"]);
    let (target, name) = match (stated, called) {
        (Some(target), Some(name)) => (target, name.named),
        (Some(target), None) => (
            target,
            w.find(|c| path::destination(c.skip("in/at")).filter(|_| !c.follows("create/make/add")))?.named,
        ),
        (None, called) => {
            (w.find(path::existing)?, called.or_else(|| w.after("to/at/in/into", path::destination))?.named)
        }
    };
    let ground = w.ground();
    let name = match w.after("in/inside", |c| path::folder_or_here(c).filter(Named::is_folder)) {
        Some(folder) => folder.child(&name.path, ground),
        None => name,
    };
    let is_link = ground.locate(name.trimmed()).is_symlink();
    let name = if name.is_folder() && !is_link { name.child(target.base(), ground) } else { name };
    let flags = match (name.kind.is_some(), is_hard) {
        (false, true) => return answer(cmd("ln").arg(&target).arg(&name)),
        (false, false) if w.said(LINK) || w.said("point") => "ln -s",
        (true, false) if is_link && is_repointing => "ln -sfn",
        _ => return None,
    };
    answer(cmd(flags).arg(path::word(&seen_from(&name, &target)?)).arg(&name))
}

/// A link's target is looked up from the link's own folder.
fn seen_from(link: &Named, target: &Named) -> Option<String> {
    let parts = |path: &'_ str| {
        path.split('/').filter(|part| !matches!(*part, "" | ".")).map(String::from).collect::<Vec<_>>()
    };
    if target.path.starts_with(['/', '~']) {
        return Some(target.path.clone());
    }
    let (folder, path) = (parts(link.parent().unwrap_or(".")), parts(&target.path));
    if link.path.starts_with(['/', '~']) || folder.iter().any(|part| part == "..") {
        return None;
    }
    let shared = folder.iter().zip(&path).take_while(|(a, b)| a == b).count();
    let steps: Vec<_> =
        folder[shared..].iter().map(|_| "..").chain(path[shared..].iter().map(String::as_str)).collect();
    Some(steps.join("/")).filter(|path| !path.is_empty())
}

/// A name in a list of things to create, where even `in` is a name if a comma follows.
fn new_name(c: &mut Cursor) -> Option<Named> {
    let ground = c.words.ground();
    let is_listed = c.peek().is_some_and(|token| token.pause && token.is_plain())
        && !c.is_at("it/them/please/here/thanks");
    let is_prose = c.is_at("with/without/called/named/if/including/and/under/containing/empty/nested/each/move/copy/put/create/make");
    if is_listed || (c.is_at("out/new") && (c.follows("and/called/named") || c.is_paused())) {
        return c.token().map(|token| Named::new(&token.text, ground));
    }
    path::fresh(c).filter(|_| !is_prose)
}

fn inside(w: &mut Words, names: Vec<Named>) -> Vec<Named> {
    match w.after("in/inside/under/within/at", |c| path::folder(c).or_else(|| path::fresh(c))) {
        Some(parent) => names.iter().map(|name| parent.child(&name.path, w.ground())).collect(),
        None => names,
    }
}

fn mkdir(w: &mut Words) -> Option<Line> {
    let count = w.find(|c| number(c).filter(|_| c.sees(FOLDER) || c.sees("new/empty")));
    let called = |w: &mut Words| w.after(CALLED, |c| c.list(new_name));
    let after_noun = |w: &mut Words| w.after(FOLDER, |c| c.skip("path/structure/tree").list(new_name));
    let before_noun = |w: &mut Words| w.find(|c| c.list(new_name).filter(|_| c.maybe(FOLDER)));
    let bare = |w: &mut Words| {
        w.find(|c| c.list(new_name))
            .filter(|all| w.said("mkdir") || all.iter().all(|name| name.path.ends_with('/')))
    };
    let names = if w.has(FOLDER) {
        called(w).or_else(|| after_noun(w)).or_else(|| before_noun(w))?
    } else {
        bare(w)?
    };
    w.take(FOLDER);
    let names = inside(w, names);
    let is_deep = |name: &Named| name.parent().is_some_and(|parent| w.ground().kind(parent).is_none());
    let parents = (names.iter().any(is_deep) || w.said("if/parent+")).then_some("-p");
    count
        .is_none_or(|count| count as usize == names.len())
        .then(|| cmd("mkdir").args(parents).args(&names).into())
}

/// Makes sure that the folder which is to hold `path` exists before `line` runs.
pub fn with_parent(path: &Named, line: impl Into<Line>, w: &Words) -> Line {
    match path.parent().filter(|parent| w.ground().kind(parent).is_none()) {
        Some(parent) => Line::from(cmd("mkdir -p").arg(path::word(parent))).and(line),
        None => line.into(),
    }
}

fn create_file(w: &mut Words) -> Option<Line> {
    let text = w.after("containing/saying/with, that says/contains, with text/content+/line/word+, containing text/line/word+", |c| {
        let is_introduced = !c.follows("with") || c.peek()?.literal;
        c.text_until("in/inside").filter(|_| is_introduced).map(|found| c.closing("in/inside it", found))
    });
    let has_noun = w.take("file+, text file+") || w.said("touch");
    let is_called = w.take(CALLED);
    let fits = |c: &mut Cursor| {
        let is_name = c.peek()?.looks_like_path()
            || c.peek()?.text.starts_with('.')
            || (has_noun && is_called)
            || (has_noun && c.peek()?.is_marked());
        new_name(c).filter(|name| is_name && name.kind.is_none() && !name.path.ends_with('/'))
    };
    let names = w.find(|c| c.list(fits))?;
    let names = inside(w, names);
    let is_plain = has_noun
        || text.is_some()
        || w.said("empty/blank")
        || names.iter().all(|name| name.ends_with(&[".txt", ".md"]));
    if !is_plain || names.iter().any(|name| name.kind.is_some()) {
        return None;
    }
    let line = match (text, names.as_slice()) {
        (Some(text), [name]) => print_line(&text).redirect(Redirect::Write(Channel::Out, name.word())),
        (Some(_), _) => return None,
        (None, _) => cmd("touch").args(&names),
    };
    Some(with_parent(&names[0], line, w))
}

fn write_text(w: &mut Words) -> Option<Line> {
    let file = w.after("to/into/in", |c| {
        c.skip("new/file/called/named");
        path::fresh(c).filter(|file| file.base().contains('.') && !file.is_folder())
    })?;
    let text = w.find(|c| {
        let is_introduced = c.maybe("text/string/line/word+") || c.follows("echo/write");
        let first = c.peek().filter(|token| {
            token.literal || (is_introduced && { *c }.unknown().is_some() && !token.looks_like_path())
        })?;
        c.text_until("to/into/in").filter(|_| c.words.ground().kind(&first.text).is_none())
    })?;
    let may_replace = w.take("overwrite/overwriting/replacing it/contents?, replacing whats there");
    (file.kind.is_none() || may_replace)
        .then(|| print_line(&text).redirect(Redirect::Write(Channel::Out, file.word())).into())
}

fn backup(w: &mut Words) -> Option<Line> {
    let suffix = w.after("with/add/adding", |c| {
        let suffix = c.skip("a/an/extension/suffix").token().filter(|token| token.text.starts_with('.'))?;
        c.skip("extension/suffix/ending/added/appended");
        Some(&suffix.text)
    });
    let is_backup = w.said("backup, back up") || (w.said("back") && w.said("up"));
    let destination = w.after("as/to/into/in/called/named/under, call/name it", path::destination);
    let source = w.find(path::existing).filter(|_| is_backup || !w.said("back"))?;
    let copy = cmd(if source.is_folder() { "cp -Rp" } else { "cp -p" });
    match destination {
        Some(_) if suffix.is_some() => None,
        Some(to)
            if to.named.ends_with(&[".zip", ".tar", ".gz", ".tgz"])
                && !source.ends_with(&[".zip", ".tar", ".gz", ".tgz"]) =>
        {
            None
        }
        Some(to) => Some(place(copy, &[source], to, w)),
        None => answer(
            copy.arg(path::word(source.trimmed()))
                .arg(path::word(source.trimmed()).then(suffix.map_or(".bak", |s| s))),
        ),
    }
}

/// `command SOURCES DESTINATION`, after making any folder that is missing.
fn place(command: Command, sources: &[Named], mut to: Destination, w: &Words) -> Line {
    let is_renaming = sources.len() == 1
        && to.named.kind.is_none()
        && (!to.is_folder || (sources[0].is_folder() && !w.said("into/inside")));
    // `a copy of docs/a.txt called b.txt` stays beside the original.
    let stays = is_renaming
        && !to.named.path.contains('/')
        && w.said("called/named/as, call/name it, same folder/directory");
    if let Some(parent) = sources[0].parent().filter(|_| stays && !w.said(HERE)) {
        to.named = Named::new(parent, w.ground()).child(&to.named.path, w.ground());
    }
    let command = command.args(sources.iter().map(|source| path::word(source.trimmed())));
    if is_renaming || to.named.kind == Some(Kind::File) {
        return with_parent(&to.named, command.arg(path::word(to.named.trimmed())), w);
    }
    into_folder(&to.named, command.arg(as_folder(&to.named)))
}

fn as_folder(folder: &Named) -> Word {
    match folder.trimmed() {
        path @ ("." | ".." | "/") => path.into(),
        path => path::word(path).then("/"),
    }
}

pub fn into_folder(folder: &Named, line: impl Into<Line>) -> Line {
    match folder.kind {
        None => Line::from(cmd("mkdir -p").arg(folder)).and(line),
        Some(_) => line.into(),
    }
}

fn transfer(w: &mut Words, copies: bool) -> Option<Line> {
    let makes_folder = w.take(MAKING_FOLDER);
    let preserves = copies && w.take(PRESERVING);
    let flags: Vec<_> =
        [preserves.then_some("-p"), w.take(NO_CLOBBER).then_some("-n")].into_iter().flatten().collect();
    w.take("overwriting/overwrite/replacing it/existing? file/one?");
    let new_name =
        if w.has("to/into") { w.after("as, rename/renaming/call/name it to?", path::fresh) } else { None };
    let mut to = w
        .after("to/into/onto/as/called/named/over, over/up/back to/into, call/name it", path::destination)
        .or_else(|| {
            w.find(|c| {
                c.eat("in/inside/under")
                    .and_then(|()| path::destination(c))
                    .filter(|_| c.is_paused() && c.words.opens_with("put/stick/shove/make"))
            })
        })
        .or_else(|| {
            w.find(|c| (c.is_at("here/up") || c.is_at("one level")).then(|| path::destination(c))?)
        })?;
    to.is_folder |= makes_folder || (w.said("into") && !to.named.base().contains('.'));
    if let Some(name) = new_name {
        to = Destination { named: to.named.child(&name.path, w.ground()), is_folder: false };
    }
    let program = |recursive: bool| {
        cmd(if !copies {
            "mv"
        } else if recursive {
            "cp -R"
        } else {
            "cp"
        })
        .args(flags.clone())
    };
    let named = w.attempt(|w| {
        let sources = path::paths(w).filter(|all| {
            all.iter().all(|source| source.kind.is_some() || source.path.contains(['/', '.']))
        })?;
        w.find(|c| c.eat("files/both").filter(|()| sources.len() > 1));
        Selection::read(&mut { *w })
            .is_some_and(|rest| rest.entry.is_none() && rest.conditions.is_empty())
            .then_some(sources)
    });
    match named {
        Some(sources) if sources.len() > 1 && to.named.kind == Some(Kind::File) => None,
        Some(sources) => Some(place(program(sources.iter().any(Named::is_folder)), &sources, to, w)),
        None => transfer_matching(w, &program, &to.named),
    }
}

fn transfer_matching(w: &mut Words, program: &dyn Fn(bool) -> Command, to: &Named) -> Option<Line> {
    let mut selection = Selection::described(w).filter(|_| to.kind != Some(Kind::File))?;
    let takes_all = selection.conditions.iter().all(|each| each.negated) && !selection.is_deep;
    if selection.conditions.is_empty() && selection.places.is_empty()
        || (to.kind.is_none() && to.base().contains('.'))
    {
        return None;
    }
    if takes_all && selection.entry != Some(Entry::Folder) {
        selection.max_depth = Some(1);
    } else {
        selection = files_only(selection)?;
    }
    let is_within = |root: &Named| {
        root.path == "." && !to.path.starts_with(['/', '~', '.'])
            || to.path.starts_with(&format!("{}/", root.trimmed()))
    };
    if selection.roots().iter().any(is_within) {
        selection.conditions.push(Condition { filter: Filter::Under(to.clone()), negated: true });
    }
    let (ground, program) = (w.ground(), program(selection.entry != Some(Entry::File)));
    let line = match ground.is_gnu() {
        true => selection.each(ground, program.arg("-t").arg(to)),
        false => selection.find(ground).arg("-exec").args(program.words).arg("{}").arg(to).arg(";"),
    };
    Some(into_folder(to, line))
}

/// `command` on the named paths, or through `find` on the files described.
fn on_targets(w: &mut Words, command: impl Fn(&mut Words, bool) -> Option<Command>) -> Option<Line> {
    let named = w.attempt(|w| {
        let is_recursive =
            w.absorb(&[RECURSIVE, "and everything/all in/inside/under/below it, and all? contents"]);
        let paths = path::paths(w)?;
        let command = command(w, paths.iter().any(Named::is_folder))?;
        let rest = Selection::read(&mut { *w })?;
        let (program, arguments) = command.words.split_first()?;
        let command = Command::default()
            .arg(program.clone())
            .args(is_recursive.then_some("-R"))
            .args(arguments.to_vec());
        (rest.entry.is_none() && rest.conditions.is_empty()).then(|| command.args(&paths))
    });
    named.map(Line::from).or_else(|| {
        let command = command(w, w.said("folders/directories/dirs"))?;
        let selection = Selection::described(w)?;
        let is_scripts =
            selection.entry.is_none() || (selection.entry == Some(Entry::Any) && !w.said(FOLDER));
        let selection = if is_scripts { files_only(selection)? } else { selection };
        answer(selection.each(w.ground(), command))
    })
}

fn chmod(w: &mut Words) -> Option<Line> {
    let is_about_rights = w.said(PERMISSION) || w.said("chmod/executable/execute/exec/runnable/readable/writable/writeable/private/readonly/unwritable/able/can/allow/let/lock/+x/bit, read only, write protect~");
    // In `remove the executable files` the adjective selects what to delete.
    let is_selecting = w.said("executable/readable/writable file+/script+/ones") && !w.said("make");
    if !is_about_rights || is_selecting {
        return None;
    }
    w.take("make sure");
    let scripts = w.said("all/every/the scripts in") && !w.said("shell/bash/python/sh") && w.has("scripts");
    if scripts {
        w.find(|c| c.eat("scripts").filter(|()| c.is_at("in")));
        let mode = mode::change(w, false)?;
        return answer(files_only(Selection::read(w)?)?.each(w.ground(), cmd("chmod").arg(mode)));
    }
    on_targets(w, |w, is_folder| Some(cmd("chmod").arg(mode::change(w, is_folder)?)))
}

fn chown(w: &mut Words) -> Option<Line> {
    let is_account = |text: &&String| {
        text.chars().all(|c| c.is_alphanumeric() || "_-:".contains(c)) && !text.starts_with('-')
    };
    let owner = w.after("to/by", |c| {
        if c.maybe("me/myself") {
            return Some(Word::variable("USER"));
        }
        c.skip("the/user/group").unknown().map(|token| &token.text).filter(is_account).map(Word::literal)
    })?;
    let program = match (
        w.said("owner/ownership/owned/chown") && !w.said("group owner/ownership"),
        w.said("group/chgrp"),
    ) {
        (true, true) => return None,
        (true, false) => "chown",
        (false, _) => "chgrp",
    };
    on_targets(w, |_, _| Some(cmd(program).arg(owner.clone())))
}

fn delete(w: &mut Words) -> Option<Line> {
    let only_if_empty = w.take("if/provided its/it is? empty, empty");
    let paths = path::paths(w)?;
    if w.opens_with("clean/clear")
        || w.said("in/inside/from/under/within")
            && paths.iter().any(Named::is_folder)
            && !w.said(WITH_CONTENTS)
            && !w.said(HERE)
            && paths.iter().all(|path| !path.path.contains('/'))
    {
        return None;
    }
    w.find(|c| c.eat("files/folders/directories/dirs/both").filter(|()| paths.len() > 1));
    let is_link = |path: &Named| w.ground().locate(path.trimmed()).is_symlink();
    let has_folder = paths
        .iter()
        .any(|path| (path.is_folder() && !is_link(path)) || (path.kind.is_none() && w.said(FOLDER)));
    let program = match (has_folder, only_if_empty || w.said("rmdir")) {
        (true, true) => "rmdir",
        (true, false) if w.said("force/forcefully/nuke") => "rm -rf",
        (true, false) => "rm -r",
        (false, false) => "rm",
        (false, true) => return None,
    };
    answer(cmd(program).args(paths.iter().map(|path| path::word(path.trimmed()))))
}

fn delete_matching(w: &mut Words) -> Option<Line> {
    w.take("keep/keeping/leave folder/directory/dir itself?, not folder/directory/dir itself");
    let selection = Selection::described(w)?;
    let is_bounded = !selection.places.is_empty()
        || selection.conditions.iter().any(|each| !each.negated)
        || selection.entry == Some(Entry::BrokenLink);
    let is_named = selection.has(|filter| matches!(filter, Filter::Name(_) | Filter::Type(_)));
    let is_empty = selection.has(|filter| *filter == Filter::Empty);
    let ground = w.ground();
    let find = match selection.entry {
        _ if !is_bounded => return None,
        Some(Entry::Folder) if is_empty => selection.find(ground).arg("-delete"),
        Some(Entry::Folder) if is_named => selection.find(ground).args(words("-prune -exec rm -r {} +")),
        Some(Entry::Folder) => return None,
        None | Some(Entry::Any) if !is_empty && selection.conditions.iter().any(|each| !each.negated) => {
            files_only(selection).filter(|_| !w.said(FOLDER))?.find(ground).arg("-delete")
        }
        _ => selection.find(ground).arg("-delete"),
    };
    answer(find)
}
