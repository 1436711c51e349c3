//! Words for undo: the promise in a preview, the preview of a restoration and the list of snapshots.

use std::path::Path;

use console::{Color, style};
use jiff::Timestamp;

use super::preview::{INDENT, dim, labelled, wrapped};
use super::text::{count, escape, escape_path, size};
use crate::config::Settings;
use crate::syntax::Host;
use crate::undo::{Change, Header, Promise, Restoration};

/// From here on, someone who deletes probably wants the space back.
const NOTABLE_BYTES: u64 = 10 << 20;
const MAX_PATHS: usize = 8;
/// Each change's label, and its verb.
const KINDS: [(&str, &str); 5] = [
    ("remove", "removes"),
    ("revert", "reverts"),
    ("restore", "brings back"),
    ("move", "moves back"),
    ("reset", "resets the mode or time of"),
];

/// A fact for a preview, unless there is nothing to undo.
pub fn promise(promise: &Promise) -> Option<String> {
    match promise {
        Promise::Nothing => None,
        Promise::Undoable { .. } => Some("can be undone".into()),
        Promise::FilesOnly => Some(
            style("undo restores the files, but not the git repository").for_stderr().yellow().to_string(),
        ),
        Promise::Not(why) => {
            Some(format!("{}: {}", style("cannot be undone").for_stderr().yellow(), escape(&why.to_string())))
        }
    }
}

/// A note for a snapshot that keeps much disk space from being freed.
pub fn held_space(promise: &Promise, settings: &Settings) -> Option<String> {
    let &Promise::Undoable { held: held @ NOTABLE_BYTES.. } = promise else { return None };
    let (held, days) = (size(held), count(settings.undo_max_age_days, "day"));
    let note =
        format!("undo keeps {held} on disk for up to {days}; --no-undo or `oterminus undo --purge` frees it");
    Some(labelled("note", Color::Yellow, &note))
}

/// What an undo would do, and whether that could be undone in turn.
pub fn restoration(plan: &Restoration, reversible: &Promise, host: &Host, width: usize) -> String {
    let header = &plan.header;
    let place =
        if header.cwd == host.cwd { String::new() } else { format!(" in {}", escape_path(&header.cwd)) };
    let when = dim(&format!("run {}, {}{place}", header.id, age(header)));
    let verb = if header.reversed { "redo" } else { "undo" };
    let mut lines = vec![format!("{verb} {}   {when}", style(escape(&header.command)).for_stderr().bold())];

    let (mut facts, mut paths) = (Vec::new(), Vec::new());
    for (label, verb) in KINDS {
        let group: Vec<_> = plan.changes().filter(|(_, change)| kind(*change) == label).collect();
        if !group.is_empty() {
            facts.push(format!("{verb} {}", count(group.len() as u64, "item")));
            let row = |&(path, change): &(&Path, Change)| {
                format!("{} {}", dim(&format!("{label:7}")), name(path, change, host))
            };
            paths.extend(first_few(group.iter().map(row)));
        }
    }
    if !facts.is_empty() {
        facts.extend(promise(reversible));
    }
    lines.extend(wrapped(&facts, width.saturating_sub(INDENT.len())));
    lines.extend(paths.iter().map(|path| format!("{INDENT}{path}")));
    if header.files_only {
        lines.push(labelled("note", Color::Yellow, "git's index and branches stay as they are now"));
    }
    if !header.sealed {
        lines.push(labelled(
            "note",
            Color::Yellow,
            "the end of this command was not seen; it may still be running",
        ));
    }
    let left = |(path, why): (&std::path::PathBuf, _)| {
        labelled("left alone", Color::Yellow, &format!("{} {why}", escape_path(host.shorten(path))))
    };
    lines.extend(first_few(plan.conflicts.iter().map(left)));
    lines.iter().map(|line| format!("{INDENT}{line}\n")).collect()
}

/// A table, given the snapshots newest first.
pub fn snapshots(headers: &[Header]) -> String {
    let digits = headers.iter().map(|header| header.id.to_string().len()).max().unwrap_or(0);
    let row = |header: &Header| {
        let what = if header.reversed { "undo of " } else { "" };
        let (age, size, command) = (age(header), size(header.bytes), escape(&header.command));
        format!("{:>digits$}  {age:14}  {size:>7}  {what}{command}\n", header.id)
    };
    headers.iter().rev().map(row).collect()
}

fn kind(change: Change) -> &'static str {
    match change {
        Change::Remove => "remove",
        Change::Revert => "revert",
        Change::BringBack => "restore",
        Change::MoveBackTo(_) => "move",
        Change::Reset => "reset",
    }
}

fn name(path: &Path, change: Change, host: &Host) -> String {
    let short = |path| escape_path(host.shorten(path));
    match change {
        Change::MoveBackTo(place) => format!("{} -> {}", short(path), short(place)),
        _ => short(path),
    }
}

fn first_few(rows: impl ExactSizeIterator<Item = String>) -> impl Iterator<Item = String> {
    let more = rows.len().checked_sub(MAX_PATHS).filter(|&more| more > 0);
    rows.take(MAX_PATHS).chain(more.map(|more| dim(&format!("+{more} more"))))
}

fn age(header: &Header) -> String {
    let seconds =
        Timestamp::now().as_second().saturating_sub(header.time().as_second()).max(0).unsigned_abs();
    let unit = [(24 * 60 * 60, "day"), (60 * 60, "hour"), (60, "minute")]
        .into_iter()
        .find(|(length, _)| seconds >= *length);
    unit.map_or("just now".into(), |(length, name)| format!("{} ago", count(seconds / length, name)))
}
