//! Deleting and emptying.

use crate::queries::files::listing::files_only;
use crate::queries::files::transfer::WITH_CONTENTS;
use crate::queries::prelude::*;
use crate::queries::slots::filter::Filter;

pub const RULES: &[Rule] = &[
    Rule::changes(
        "truncate",
        "empties the file and keeps it",
        "empty/truncate/clear/wipe/blank/zero, \
        empty/clear/wipe/blank/zero out, delete/remove/erase/clear/wipe content+ of, \
        delete/remove/erase everything/all",
    )
    .absorbs(&["content+/out/itself/text/writing/everything, to zero/0 bytes/length/size?, \
            without deleting/removing it/file, dont delete/remove it/file, keep/keeping/leave file/it"])
    .builds(|w| {
        w.find(|c| c.is_opening().then(|| c.eat("empty/blank"))?);
        let named = |w: &mut Words| {
            path::some(w.find_all(path::existing)).filter(|all| !all.iter().any(Named::is_folder))
        };
        let Some(files) = w.attempt(named) else {
            let is_meant = w.opens_with("truncate, empty all/every/out")
                || w.take("keep them/files, dont delete/remove them");
            let selection = Selection::described(w)
                .filter(|found| is_meant && found.entry == Some(Entry::File) && found.has(|_| true))?;
            return answer(selection.each(w.ground(), cmd("truncate -s 0")));
        };
        // `delete all notes.txt` is no order to empty it.
        let is_meant = !w.said("delete/remove/erase all") || w.said("text/writing/content+");
        is_meant.then(|| cmd("truncate -s 0").args(&files).into())
    }),
    Rule::changes(
        "empty-folder",
        "deletes what is in the folder and keeps the folder",
        "empty/clear, \
        empty/clear/clean/wipe out, delete/remove/erase/clear/wipe/nuke content+ of",
    )
    .absorbs(&["content+/out/itself, without deleting/removing it/folder, \
            dont delete/remove it/folder, keep/keeping/leave folder/directory/dir/it"])
    .builds(|w| {
        let folder = w
            .find(path::existing)
            .filter(|found| found.is_folder() && !w.opens_with("empty folder+/directory+/dir+"))?;
        Some(
            Selection { entry: Some(Entry::Any), places: vec![folder], ..Selection::default() }
                .find(w.ground())
                .arg("-delete")
                .into(),
        )
    }),
    Rule::changes(
        "shred",
        "overwrites the file and deletes it",
        "shred, securely shred/delete/erase/wipe/remove",
    )
    .absorbs(&["securely, so it cant be recovered"])
    .builds(|w| {
        let files = path::objects(w).filter(|all| all.iter().all(|file| file.kind == Some(Kind::File)))?;
        w.ground().is_gnu().then(|| cmd("shred -u").args(&files).into())
    }),
    Rule::changes("delete", "deletes it", DELETE)
        .absorbs(&[
            WITH_CONTENTS,
            "itself, without deleting/removing/touching target, \
            not/leave/keep target alone?, not what it points to",
        ])
        .builds(delete),
    Rule::changes("delete-matching", "deletes the matching files", DELETE)
        .absorbs(&[
            FIND,
            "permanently/force/leftover/stray/left, \
            and/with/including everything/contents in/inside? it/them?",
        ])
        .builds(delete_matching),
];

fn delete(w: &mut Words) -> Option<Line> {
    w.find(|c| c.eat("broken/dead/dangling").filter(|()| c.is_at(LINK)));
    let only_if_empty = w.take("if/provided its/it is? empty, if nothings/nothing is? in/inside it, empty");
    let paths = path::objects(w)?;
    if w.opens_with("clean/clear") && paths.iter().any(|path| path.kind != Some(Kind::File) || !w.said("up"))
    {
        return None;
    }
    let is_link = |path: &Named| w.ground().locate(path.trimmed()).is_symlink();
    let has_folder = paths
        .iter()
        .any(|path| (path.is_folder() && !is_link(path)) || (path.kind.is_none() && w.said(FOLDER)));
    let program = match (has_folder, only_if_empty || w.said("rmdir")) {
        (true, true) => "rmdir",
        (true, false) if w.said("force/forcefully/nuke") => "rm -rf",
        (true, false) => "rm -r",
        (false, false)
            if w.take("ask/prompt me? first, but/and ask/prompt/confirm me? first?, interactively") =>
        {
            "rm -i"
        }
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
        _ if !is_bounded || w.said("clear/wipe/delete/remove/erase out? their contents") => return None,
        None | Some(Entry::Any | Entry::File)
            if w.said("folder/directory/dir and/with/including everything/all/contents") =>
        {
            return None;
        }
        Some(Entry::Folder) if is_empty => selection.find(ground).arg("-delete"),
        Some(Entry::Folder | Entry::Any) if is_named && w.said(FOLDER) => {
            selection.find(ground).args(words("-prune -exec rm -r {} +"))
        }
        Some(Entry::Folder) => return None,
        None | Some(Entry::Any) if !is_empty && selection.conditions.iter().any(|each| !each.negated) => {
            files_only(selection).filter(|_| !w.said(FOLDER))?.find(ground).arg("-delete")
        }
        _ => selection.find(ground).arg("-delete"),
    };
    answer(find)
}
