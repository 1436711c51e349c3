//! Folders that a command left standing, that an undo must put something into, and that are no longer there.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use walkdir::{DirEntryExt, WalkDir};

use super::manifest::{Keep, Record, Rename};
use super::node::{Node, Observer, Seen, is_within};

/// How many entries are looked through for a folder that may have been moved.
const MAX_SEARCHED: usize = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// It can be made again.
    Removed,
    /// It lives on elsewhere, so a new one would leave the files where nobody looks for them.
    Away,
}

/// Outer folders first. With `forced`, none counts as away.
pub fn folders<'a>(records: &'a [Record], renames: &[Rename], forced: bool) -> Vec<(&'a Record, Fate)> {
    let stood = |record: &Record| {
        [record.before.as_ref(), record.after.node()].iter().all(|node| node.is_some_and(Node::is_folder))
    };
    let returning = records
        .iter()
        .filter(|record| record.before.is_some() && record.keep > Keep::Attributes && !stood(record));
    let mut needed = HashSet::new();
    for path in returning.map(|record| &record.path).chain(renames.iter().map(|rename| &rename.from)) {
        // It stops at the first that is known, since all above that one are too.
        path.ancestors().skip(1).all(|folder| needed.insert(folder));
    }
    let (mut observer, mut found) = (Observer::default(), Vec::new());
    let (mut removed, mut away) = (HashSet::<&Path>::new(), HashSet::<PathBuf>::new());
    for record in records.iter().filter(|record| stood(record) && needed.contains(record.path.as_path())) {
        let (Some(last), Some(above)) = (record.after.node(), record.path.parent()) else { continue };
        let is_away = match observer.look(&record.path) {
            _ if is_within(&record.path, &away) => continue,
            // What is left of a mount is the empty folder under it.
            Seen::Present(now) if now.is_folder() && !forced && is_another_volume(last, &now) => true,
            Seen::Absent if is_blocked(above, &mut observer) => continue,
            Seen::Absent => !forced && !removed.contains(above) && lives_on(last, above),
            _ => continue,
        };
        if is_away {
            away.insert(record.path.clone());
        } else {
            removed.insert(&record.path);
        }
        found.push((record, if is_away { Fate::Away } else { Fate::Removed }));
    }
    found
}

/// Device numbers alone can change when the machine starts.
fn is_another_volume(last: &Node, now: &Node) -> bool {
    last.inode.device != now.inode.device && last.inode.number != now.inode.number
}

/// Whether a file or a link stands where `folder`, or one above it, should be.
fn is_blocked(folder: &Path, observer: &mut Observer) -> bool {
    folder.ancestors().find_map(|place| observer.look(place).node().map(Node::is_folder)) == Some(false)
}

/// Nothing leads from an inode to its name, so it is looked for near its old place. In doubt, it lives.
fn lives_on(folder: &Node, above: &Path) -> bool {
    if !Node::read(above).is_ok_and(|found| found.inode.device == folder.inode.device) {
        return true;
    }
    let near = [(above, 1), (above, usize::MAX), (above.parent().unwrap_or(above), 2)];
    near.into_iter().any(|(root, depth)| {
        let entries = WalkDir::new(root).max_depth(depth).same_file_system(true).into_iter().flatten();
        let mut alike = entries.take(MAX_SEARCHED).filter(|entry| entry.ino() == folder.inode.number);
        alike.any(|entry| {
            Node::read(entry.path()).is_ok_and(|found| found.is_folder() && found.inode == folder.inode)
        })
    })
}
