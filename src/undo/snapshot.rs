//! Takes a snapshot before a command, and seals it afterwards.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::Path;

use rustix::fs::{AtFlags, CWD};

use super::files::copy;
use super::git::{self, Holdings};
use super::manifest::{Header, Manifest, Record};
use super::node::Node;
use super::observe::observe;
use super::scope::Keep;
use super::store::{Held, Store};
use super::survey::Survey;
use super::{Error, MEGABYTE, Obstacle};
use crate::interrupt::Watch;

/// Only reads the user's files, and writes the manifest last: a folder without one is no snapshot.
pub fn save<'a>(store: &Store<'a>, header: Header, survey: Survey) -> Result<Held<'a>, Error> {
    let (held, header) = store.create(header)?;
    let Survey { records, renames, repositories, .. } = survey;
    let mut manifest = Manifest { header, renames, repositories, records };
    manifest.records.sort_unstable_by(|a, b| a.path.cmp(&b.path));
    let mut save = || {
        keep_all(&mut manifest.records, &held.folder, store.settings.undo_max_copy_mb)?;
        for (number, repository) in manifest.repositories.iter().enumerate() {
            repository.save(&Holdings::of(&held.folder, number))?;
        }
        manifest.write(&held.folder)
    };
    save().inspect_err(|_| drop(held.remove()))?;
    Ok(held)
}

fn keep_all(records: &mut [Record], folder: &Path, limit_mb: u64) -> Result<(), Error> {
    let mut copied = 0_u64;
    // Left behind, the links made so far would add to the files' link counts.
    let watch = Watch::start().ok();
    let blobs = File::open(folder).map_err(Error::io("write to", folder))?;
    for (number, record) in records.iter_mut().enumerate() {
        let Some(size) = record.size() else { continue };
        if watch.as_ref().is_some_and(Watch::interrupted) {
            return Err(Error::Interrupted);
        }
        let name = number.to_string();
        let link = || rustix::fs::linkat(CWD, &record.path, &blobs, &name, AtFlags::empty());
        if record.borrowed.is_none() && (record.keep == Keep::Copy || link().is_err()) {
            record.keep = Keep::Copy;
            copied += size;
            if copied > limit_mb.saturating_mul(MEGABYTE) {
                return Err(Obstacle::TooBigToCopy(limit_mb).into());
            }
            match copy(&record.path, &folder.join(name)) {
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
pub fn seal(held: &Held) -> Result<(), Error> {
    let folder = &held.folder;
    let mut manifest = Manifest::read(folder, held.id)?;
    if manifest.header.sealed {
        return Ok(());
    }
    let own = manifest.records.iter().filter(|record| record.borrowed.is_none());
    let blobs: Vec<_> = own.filter_map(|record| record.blob).collect();
    observe(&mut manifest, folder);
    let mut is_changed = !(manifest.records.is_empty() && manifest.renames.is_empty());
    // Files are worth sealing even if git fails, as it does once the line has removed the repository.
    let mut failure = git::redeem(&manifest.records, folder).err().map(Error::from);
    for (number, repository) in manifest.repositories.iter_mut().enumerate() {
        is_changed |=
            repository.seal(&Holdings::of(folder, number)).map_err(|why| failure = Some(why)) != Ok(false);
    }
    if !is_changed {
        return held.remove();
    }
    for record in &mut manifest.records {
        detach(record, folder).map_err(Error::io("write to", folder))?;
    }
    manifest.header.sealed = true;
    manifest.write(folder)?;
    let needed: HashSet<_> = manifest.records.iter().filter_map(|record| record.blob).collect();
    for number in blobs.into_iter().filter(|number| !needed.contains(number)) {
        let _ = fs::remove_file(folder.join(number.to_string()));
    }
    held.store.account_for(&manifest.header);
    failure.map_or(Ok(()), Err)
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
