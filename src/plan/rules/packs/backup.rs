//! Backups and mirrors.

use super::prelude::*;
use crate::queries::files::{as_folder, place};

pub const RULES: &[Rule] = &[
    Rule::changes(
        "backup",
        "makes a copy under another name",
        "backup, back up, make/create/take/save backup/copy/duplicate copy? of, back, duplicate",
    )
    .absorbs(&[AUDIENCE, "up/backup/copy, next to it, same folder/directory"])
    .builds(backup),
    Rule::changes(
        "sync",
        "copies what is new or changed into the other folder",
        "sync/rsync/synchronize/synchronise",
    )
    .absorbs(&["content+/over"])
    .builds(|w| {
        let to = w.after("to/into", path::destination).filter(|to| to.named.kind != Some(Kind::File))?;
        let from = w.find(path::existing).filter(Named::is_folder)?;
        answer(cmd("rsync -a").arg(path::word(from.trimmed()).then("/")).arg(as_folder(&to.named)))
            .filter(|_| to.named.base() == from.base() || to.named.kind.is_none())
    }),
];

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
        Some(mut to) => {
            if !to.is_folder && !to.named.path.contains('/') && w.said(BESIDE_THE_ORIGINAL) {
                to.named = source.sibling(&to.named.path, w.ground());
            }
            Some(place(copy, &[source], &to, w.ground()))
        }
        None => answer(
            copy.arg(path::word(source.trimmed()))
                .arg(path::word(source.trimmed()).then(suffix.map_or(".bak", |s| s))),
        ),
    }
}
