//! Finds out what a command did, by comparing the saved paths with what is there now.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use super::files::same_content;
use super::manifest::{Keep, Manifest, Record, Rename};
use super::node::{Node, Observer, Seen, is_within};

/// Fills in the state after the command as it is now, and drops what has not changed.
pub fn observe(manifest: &mut Manifest, folder: &Path) {
    let mut observer = Observer::default();
    manifest.renames.retain_mut(|rename| has_happened(rename, &manifest.records, &mut observer));
    observer.masked = manifest.renames.iter().map(|rename| rename.to.clone()).collect();
    let vacated: HashSet<_> = manifest.renames.iter().map(|rename| rename.from.clone()).collect();
    let records = &mut manifest.records;
    for record in records.iter_mut() {
        if is_within(&record.path, &vacated) {
            (record.before, record.blob) = (None, None);
        }
        record.after = observer.look(&record.path);
    }
    add_newcomers(records, &mut observer);
    let changed: Vec<_> = records.iter().map(|record| has_changed(record, folder)).collect();
    let changes =
        records.iter().zip(&changed).filter(|(_, changed)| **changed).map(|(record, _)| &record.path);
    let ends = manifest.renames.iter().flat_map(|rename| [&rename.from, &rename.to]);
    // Restoring an entry changes its folder's time even where the command did not.
    let parents: HashSet<_> =
        changes.chain(ends).filter_map(|path| Some(path.parent()?.as_os_str())).collect();
    let is_needed =
        |(record, changed): (&Record, &bool)| *changed || parents.contains(record.path.as_os_str());
    let mut needed = records.iter().zip(&changed).map(is_needed).collect::<Vec<_>>().into_iter();
    records.retain(|_| needed.next() == Some(true));
}

fn has_happened(rename: &mut Rename, records: &[Record], observer: &mut Observer) -> bool {
    let stayed = observer.look(&rename.from).node().is_some_and(|node| node.inode == rename.node.inode);
    let Seen::Present(arrived) = observer.look(&rename.to) else { return false };
    // Some file systems give a file another inode as it moves, and `mv` copies where it cannot rename.
    let earlier = Record::find(records, &rename.to).and_then(|record| record.before.as_ref());
    let is_its_copy =
        arrived.kind == rename.node.kind && earlier.is_none_or(|earlier| earlier.inode != arrived.inode);
    let has_happened = !stayed && (arrived.inode == rename.node.inode || is_its_copy);
    if has_happened {
        rename.node = arrived;
    }
    has_happened
}

fn add_newcomers(records: &mut Vec<Record>, observer: &mut Observer) {
    let holds_more = |record: &Record| record.grows && record.after.node().is_some_and(Node::is_folder);
    let mut pending: Vec<_> =
        records.iter().filter(|record| holds_more(record)).map(|record| record.path.clone()).collect();
    let known = records.len();
    while let Some(folder) = pending.pop() {
        for path in fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
            // One that was there and does not grow is passed over by the command.
            if Record::find(&records[..known], &path)
                .is_some_and(|record| record.grows || record.before.is_some())
            {
                continue;
            }
            let after = observer.look(&path);
            let record = Record { keep: Keep::Attributes, grows: true, after, ..Record::new(path, None) };
            pending.extend(holds_more(&record).then(|| record.path.clone()));
            records.push(record);
        }
    }
    if records.len() > known {
        // The sort is stable, so where a path has two records the one with its past comes first, and stays.
        records.sort_by(|a, b| a.path.cmp(&b.path));
        records.dedup_by(|later, earlier| later.path == earlier.path);
    }
}

fn has_changed(record: &Record, folder: &Path) -> bool {
    match (&record.before, &record.after) {
        _ if record.keep == Keep::Name => false,
        (None, after) => after.node().is_some(),
        (Some(before), Seen::Present(after)) if before.is_folder() => !before.looks_like(after),
        (Some(before), Seen::Present(after)) if record.keep == Keep::Attributes => {
            before.rights != after.rights
        }
        (Some(before), Seen::Present(after)) => {
            let copy =
                record.blob_in(folder).filter(|_| record.keep == Keep::Copy && record.borrowed.is_none());
            // `cp -p` can change content and leave size and time as they were.
            !before.looks_like(after)
                || before.inode != after.inode
                || copy.is_some_and(|copy| !same_content(&copy, &record.path))
        }
        (Some(_), _) => true,
    }
}
