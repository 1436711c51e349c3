//! Takes a snapshot before a command, and seals it afterwards.

use std::collections::HashSet;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::files::{copy, same_content};
use super::manifest::{Header, Manifest, Record, Rename};
use super::node::{Node, Observer, Seen, is_within};
use super::scope::Keep;
use super::store::Locked;
use super::survey::Survey;
use super::{Error, MEGABYTE, Obstacle};
use crate::config::private;
use crate::interrupt::Watch;

/// Only reads the user's files, and writes the manifest last: a folder without one is no snapshot.
pub fn save(store: &Locked, header: Header, survey: Survey) -> Result<(), Error> {
    let id = header.id;
    let folder = store.folder(id);
    let mut manifest = Manifest { header, renames: survey.renames, records: survey.records };
    manifest.records.sort_unstable_by(|a, b| a.path.cmp(&b.path));
    store.remove(id)?;
    private::create_folder(&folder).map_err(Error::io("create", &folder))?;
    let limit = store.store.settings.undo_max_copy_mb;
    let saved = keep_all(&mut manifest.records, &folder, limit).and_then(|()| manifest.write(&folder));
    if saved.is_err() {
        let _ = store.remove(id);
    }
    saved
}

fn keep_all(records: &mut [Record], folder: &Path, limit_mb: u64) -> Result<(), Error> {
    let mut copied = 0_u64;
    // Left behind, the links made so far would add to the files' link counts.
    let watch = Watch::start().ok();
    for (number, record) in records.iter_mut().enumerate() {
        let Some(size) = record.before.as_ref().and_then(Node::size).filter(|_| record.keep >= Keep::Link)
        else {
            continue;
        };
        if watch.as_ref().is_some_and(Watch::interrupted) {
            return Err(Error::Interrupted);
        }
        let blob = folder.join(number.to_string());
        if record.keep == Keep::Copy || fs::hard_link(&record.path, &blob).is_err() {
            record.keep = Keep::Copy;
            copied += size;
            if copied > limit_mb.saturating_mul(MEGABYTE) {
                return Err(Obstacle::TooBigToCopy(limit_mb).into());
            }
            match copy(&record.path, &blob) {
                Err(error) if error.kind() == ErrorKind::NotFound && !record.path.exists() => {
                    record.before = None;
                    continue;
                }
                other => other.map_err(Error::io("save", &record.path))?,
            }
        }
        record.blob = Some(number);
    }
    if watch.as_ref().is_some_and(Watch::interrupted) { Err(Error::Interrupted) } else { Ok(()) }
}

/// Records what has become of each path, and lets go of all that the command left alone.
pub fn seal(store: &Locked, id: u64) -> Result<(), Error> {
    let folder = store.folder(id);
    let mut manifest = Manifest::read(&folder, id)?;
    if manifest.header.sealed {
        return Ok(());
    }
    let blobs: Vec<_> = manifest.records.iter().filter_map(|record| record.blob).collect();
    observe(&mut manifest, &folder);
    if manifest.records.is_empty() && manifest.renames.is_empty() {
        return store.remove(id);
    }
    for record in &mut manifest.records {
        detach(record, &folder).map_err(Error::io("write to", &folder))?;
    }
    manifest.header.sealed = true;
    manifest.write(&folder)?;
    let needed: HashSet<_> = manifest.records.iter().filter_map(|record| record.blob).collect();
    for number in blobs.into_iter().filter(|number| !needed.contains(number)) {
        let _ = fs::remove_file(folder.join(number.to_string()));
    }
    // An undo must not push out the snapshot that it is restoring.
    if manifest.header.undoes.is_none() {
        store.expire(Some(id));
    }
    Ok(())
}

/// Fills in the state after the command as it is now, and drops what has not changed.
pub fn observe(manifest: &mut Manifest, folder: &Path) {
    let mut observer = Observer::default();
    manifest.renames.retain_mut(|rename| has_happened(rename, &mut observer));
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
    let parents: HashSet<PathBuf> =
        changes.chain(ends).filter_map(|path| path.parent()).map(Into::into).collect();
    let mut changed = changed.into_iter();
    records.retain(|record| changed.next() == Some(true) || parents.contains(&record.path));
}

fn has_happened(rename: &mut Rename, observer: &mut Observer) -> bool {
    let stayed = observer.look(&rename.from).node().is_some_and(|node| node.inode == rename.node.inode);
    match observer.look(&rename.to) {
        Seen::Present(node) if !stayed => rename.node = node,
        _ => return false,
    }
    true
}

fn add_newcomers(records: &mut Vec<Record>, observer: &mut Observer) {
    let holds_more = |record: &Record| record.grows && record.after.node().is_some_and(Node::is_folder);
    let mut pending: Vec<_> =
        records.iter().filter(|record| holds_more(record)).map(|record| record.path.clone()).collect();
    let known = records.len();
    while let Some(folder) = pending.pop() {
        for path in fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
            if records[..known]
                .binary_search_by(|record| record.path.cmp(&path))
                .is_ok_and(|at| records[at].grows)
            {
                continue;
            }
            let after = observer.look(&path);
            let record =
                Record { path, keep: Keep::Attributes, grows: true, before: None, blob: None, after };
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
        (None, after) => after.node().is_some(),
        (Some(before), Seen::Present(after)) if before.is_folder() => !before.looks_like(after),
        (Some(before), Seen::Present(after)) if record.keep == Keep::Attributes => {
            before.rights != after.rights
        }
        (Some(before), Seen::Present(after)) => {
            let copy = record.blob_in(folder).filter(|_| record.keep == Keep::Copy);
            // `cp -p` can change content and leave size and time as they were.
            !before.looks_like(after)
                || before.inode != after.inode
                || copy.is_some_and(|copy| !same_content(&copy, &record.path))
        }
        (Some(_), _) => true,
    }
}

/// A linked file that outlived the command could be written to, and would show one link too many.
fn detach(record: &mut Record, folder: &Path) -> io::Result<()> {
    let Some(blob) = record.blob_in(folder).filter(|_| record.keep == Keep::Link) else { return Ok(()) };
    let kept = Node::read(&blob)?;
    if record.after.node().is_some_and(|after| after.inode == kept.inode) {
        (record.keep, record.blob) = (Keep::Attributes, None);
    } else if kept.links > 1 {
        let draft = blob.with_extension("draft");
        let _ = fs::remove_file(&draft);
        copy(&blob, &draft)?;
        fs::rename(draft, blob)?;
        record.keep = Keep::Copy;
    }
    Ok(())
}
