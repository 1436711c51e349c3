//! Destroys the earlier versions that snapshots hold of a file which is about to be shredded.

use std::collections::HashSet;
use std::fs::{self, File, Permissions};
use std::io::{self, Read};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use super::manifest::{Manifest, Record};
use super::node::Node;
use super::{Error, Store};
use crate::config::private;

pub fn forget(store: &Store, files: &[PathBuf]) -> Result<(), Error> {
    if files.is_empty() || store.ids().is_empty() {
        return Ok(());
    }
    let paths: HashSet<_> = files.iter().collect();
    // A file may have been moved since a snapshot of it was taken.
    let inodes: HashSet<_> = files.iter().filter_map(|file| Some(Node::read(file).ok()?.inode)).collect();
    let is_doomed = |record: &&mut Record| {
        let mut nodes = record.before.iter().chain(record.after.node());
        record.blob.is_some()
            && (paths.contains(&record.path) || nodes.any(|node| inodes.contains(&node.inode)))
    };
    for id in store.ids() {
        let held = match store.hold(id) {
            Err(Error::Unknown(_)) => continue,
            held => held?,
        };
        let folder = held.folder.clone();
        let Ok(mut manifest) = Manifest::read(&folder, id) else { continue };
        let mut is_changed = false;
        for record in manifest.records.iter_mut().filter(is_doomed) {
            record
                .blob_in(&folder)
                .map_or(Ok(()), |blob| wipe(&blob))
                .map_err(Error::io("wipe a copy in", &folder))?;
            (record.blob, is_changed) = (None, true);
        }
        if is_changed {
            manifest.write(&folder)?;
        }
    }
    Ok(())
}

fn wipe(blob: &Path) -> io::Result<()> {
    let Ok(about) = blob.symlink_metadata() else { return Ok(()) };
    // With a second name it is still one of the user's files.
    if about.nlink() > 1 {
        return fs::remove_file(blob);
    }
    fs::set_permissions(blob, Permissions::from_mode(private::FILE_MODE))?;
    let mut file = File::options().write(true).open(blob)?;
    // The name goes first, so that a restore can never take half-wiped content for the file.
    fs::remove_file(blob)?;
    io::copy(&mut io::repeat(0).take(about.len()), &mut file)?;
    file.sync_data()
}
