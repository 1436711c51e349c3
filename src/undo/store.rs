//! The private folder that holds the snapshots, a numbered folder for each.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::os::unix::fs::OpenOptionsExt;
use std::path::PathBuf;
use std::time::Duration;

use jiff::Timestamp;

use super::manifest::{Header, Manifest};
use super::{Error, MEGABYTE};
use crate::config::{Settings, private};

const DAY: u64 = 24 * 60 * 60;

#[derive(Clone, Copy)]
pub struct Store<'a> {
    pub(super) settings: &'a Settings,
}

/// Whoever changes the store holds this, so a folder that it finds half made was left by a dead process.
pub(super) struct Locked<'a> {
    pub store: Store<'a>,
    _lock: File,
}

impl<'a> Store<'a> {
    pub fn of(settings: &'a Settings) -> Self {
        Self { settings }
    }

    /// The snapshots that have not expired, newest first.
    pub fn list(&self) -> Result<Vec<Header>, Error> {
        if self.ids().is_empty() {
            return Ok(Vec::new());
        }
        Ok(self.lock()?.expire(None))
    }

    /// Removes one snapshot, even one that cannot be read.
    pub fn purge(&self, id: u64) -> Result<(), Error> {
        self.lock()?.remove(id)
    }

    /// Those of all the folders, whatever state they are in, highest first.
    pub fn ids(&self) -> Vec<u64> {
        let entries = fs::read_dir(self.settings.paths.snapshots()).into_iter().flatten().flatten();
        let mut ids: Vec<u64> =
            entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
        ids.sort_unstable_by(|a, b| b.cmp(a));
        ids
    }

    pub(super) fn holds(&self, id: u64) -> bool {
        Manifest::exists(&self.folder(id))
    }

    pub(super) fn folder(&self, id: u64) -> PathBuf {
        self.settings.paths.snapshots().join(id.to_string())
    }

    pub(super) fn lock(&self) -> Result<Locked<'a>, Error> {
        let root = self.settings.paths.snapshots();
        let lock = || {
            private::create_folder(&root)?;
            private::claim_folder(&root.canonicalize()?)?;
            let file =
                File::options().append(true).create(true).mode(private::FILE_MODE).open(root.join("lock"))?;
            file.lock().map(|()| file)
        };
        Ok(Locked { store: *self, _lock: lock().map_err(Error::io("keep snapshots in", &root))? })
    }
}

impl Locked<'_> {
    pub fn folder(&self, id: u64) -> PathBuf {
        self.store.folder(id)
    }

    /// The manifest goes first, so that a snapshot is never found with only some of its blobs.
    pub fn remove(&self, id: u64) -> Result<(), Error> {
        let folder = self.folder(id);
        match Manifest::remove(&folder).and_then(|()| fs::remove_dir_all(&folder)) {
            Err(error) if error.kind() != ErrorKind::NotFound => Err(Error::io("remove", &folder)(error)),
            _ => Ok(()),
        }
    }

    /// Removes what is half made, too old, or beyond the total size, and lists the rest, newest first.
    pub fn expire(&self, spared: Option<u64>) -> Vec<Header> {
        let settings = self.store.settings;
        let max_age = Duration::from_secs(settings.undo_max_age_days.saturating_mul(DAY));
        let oldest = Timestamp::now().checked_sub(max_age).unwrap_or(Timestamp::MIN);
        let mut headers = Vec::new();
        for id in self.store.ids() {
            match Header::read(&self.folder(id), id) {
                Ok(header) => headers.push(header),
                Err(Error::Unknown(_)) => drop(self.remove(id)),
                // It may be all that is left of someone's files, so only a purge removes it.
                Err(_) => {}
            }
        }
        // An inserted line may run long after it was given its id.
        headers.sort_by_key(|header| std::cmp::Reverse(header.time()));
        let mut total = 0_u64;
        headers.retain(|header| {
            total = total.saturating_add(header.bytes);
            let fits = header.bytes == 0 || total <= settings.undo_max_total_mb.saturating_mul(MEGABYTE);
            (fits && header.time() >= oldest) || spared == Some(header.id) || self.remove(header.id).is_err()
        });
        headers
    }
}
