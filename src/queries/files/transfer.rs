//! Copying and moving.

use crate::queries::files::listing::files_only;
use crate::queries::files::parent::{into_folder, with_parent};
use crate::queries::prelude::*;
use crate::queries::slots::filter::{Condition, Filter};
use crate::queries::slots::path::Destination;

pub const WITH_CONTENTS: Concept = "and/with/including everything/all/whatever thats/is? in/inside/\
    under it/them, and/with/including all? contents, \
    along with contents, recursively/completely/entirely/permanently/whole/entire/forcefully/force";
const MAKING_FOLDER: Concept = "create/creating/make/making it/folder/directory first? if needed/necessary/missing, \
    create/creating/make/making it/folder/directory if it doesnt exist, create/creating/make it first, \
    create/creating it/folder";
const PRESERVING: Concept = "keep/keeping/preserve/preserving/retain/retaining same/original? timestamp+/\
    permission+/attributes/metadata/mtime/dates, \
    keep/keeping/preserve/preserving modification time+, and timestamps/permissions/symlinks/links/\
    ownership/owner, keep/keeping/preserve/preserving symlinks/links/everything/ownership";
const NO_CLOBBER: Concept = "without overwriting/clobbering/replacing anything/existing? file+?, \
    dont/never overwrite anything/existing/it? file+?, \
    do not overwrite anything/existing? file+?, unless it/that already? exists, if its not already there, \
    unless its/theyre already there";

pub const RULES: &[Rule] = &[
    Rule::changes("overwrite", "copies the other file over it", "overwrite/replace/restore")
        .absorbs(&["content+/copy/backup, by copying, over it"])
        .builds(|w| {
            let source =
                w.after("with/from/using/copying", |c| path::existing(c.skip("content+/copy/backup of?")))?;
            let target =
                w.find(path::existing).filter(|target| !target.is_folder() && !source.is_folder())?;
            answer(cmd("cp").arg(&source).arg(&target))
        }),
    Rule::changes("copy", "copies it", COPY)
        .absorbs(&[
            WITH_CONTENTS,
            FIND,
            KEEP_ORIGINAL,
            "over/name/gather/collect/take/grab, same name, not move/moved, dont move it/them?",
        ])
        .builds(|w| transfer(w, true)),
    Rule::changes("move", "moves it", MOVE)
        .absorbs(&[
            WITH_CONTENTS,
            FIND,
            "over/out/up/down/gather/collect/take/grab, same name, not copy/copied, dont copy it/them?",
        ])
        .builds(|w| transfer(w, false)),
];

/// `command SOURCES DESTINATION`, after making any folder that is missing.
pub fn place(command: Command, sources: &[Named], mut to: Destination, w: &Words) -> Line {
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

pub fn as_folder(folder: &Named) -> Word {
    match folder.trimmed() {
        path @ ("." | ".." | "/") => path.into(),
        path => path::word(path).then("/"),
    }
}

fn flags(w: &mut Words, copies: bool) -> Vec<&'static str> {
    let preserves = copies && w.take(PRESERVING);
    [
        preserves.then_some(if w.said("symlinks/links/everything") { "-a" } else { "-p" }),
        w.take(NO_CLOBBER).then_some("-n"),
        (w.ground().is_gnu() && w.take("if/when its/theyre/it/they is/are? newer, only newer ones?"))
            .then_some("-u"),
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn transfer(w: &mut Words, copies: bool) -> Option<Line> {
    if !copies && w.said("as copy/copies") {
        return None;
    }
    let makes_folder = w.take(MAKING_FOLDER);
    let flags = flags(w, copies);
    w.take("overwriting/overwrite/replacing it/existing? file/one?");
    w.take("not/without copying/moving? folder/directory itself");
    let new_name =
        if w.has("to/into") { w.after("as, rename/renaming/call/name it to?", path::fresh) } else { None };
    let mut to = w
        .after(
            "to/into/onto/as/called/named/over, over/up/back to/into, call/name it, with name",
            path::destination,
        )
        .or_else(|| {
            w.find(|c| {
                let is_onward = c.is_at("inside/under")
                    && c.previous().is_some_and(|before| {
                        before.looks_like_path() || c.follows("folder/directory/dir/file")
                    });
                let to = c.eat("in/inside/under").and_then(|()| path::destination(c))?;
                (c.is_paused() && (is_onward || c.words.said("put/stick/shove/chuck/make/place/drop")))
                    .then_some(to)
            })
        })
        .or_else(|| {
            w.find(|c| (c.is_at("here/up") || c.is_at("one level")).then(|| path::destination(c))?)
        })?;
    to.is_folder |= makes_folder || (w.said("into") && !to.named.base().contains('.'));
    if let Some(name) = new_name {
        to = to.named.child(&name.path, w.ground()).into();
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
        let sources = path::objects(w).filter(|all| {
            all.iter().all(|source| source.kind.is_some() || source.path.contains(['/', '.']))
        })?;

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
    if selection.conditions.is_empty() && selection.places.is_empty() && !w.said(HERE)
        || (to.kind.is_none() && to.base().contains('.'))
    {
        return None;
    }
    // A folder is copied whole, with whatever of that type lies deeper in it.
    let leaves_out_type = selection.conditions.iter().any(|each| matches!(each.filter, Filter::Type(_)));
    let is_folder_itself =
        !selection.conditions.is_empty() && !w.said("in/from/inside/of/under/here/everything/all");
    if takes_all && (is_folder_itself || leaves_out_type && selection.entry != Some(Entry::File)) {
        return None;
    }
    if takes_all && selection.entry != Some(Entry::Folder) {
        selection.max_depth = Some(1);
    } else {
        selection = files_only(selection).filter(|_| !w.said("files and/or folders/directories"))?;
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
