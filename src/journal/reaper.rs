//! Finds runs whose process died.
//!
//! A dispatched run holds the lock on a marker file. The kernel lets go of it however the process ends, so
//! unlike a process id it cannot be mistaken after a reboot or from another container.

use std::ffi::OsStr;
use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::log::{Durability, Log, open_private};
use super::{Ending, Event, Happening};
use crate::config::Paths;

/// How far back a run's own ending is looked for.
const RECENT_EVENTS: usize = 2000;

fn folder(paths: &Paths) -> PathBuf {
    paths.state.join("running")
}

/// A file named after the run. It lists the run's logs, since the reaper may have other settings.
#[derive(Debug)]
pub(super) struct Marker {
    path: PathBuf,
    _lock: File,
}

impl Marker {
    pub fn hold<'a>(paths: &Paths, id: u64, logs: impl Iterator<Item = &'a Log>) -> io::Result<Self> {
        let path = folder(paths).join(id.to_string());
        let mut file = loop {
            let file = open_private(&path, OpenOptions::new().write(true))?;
            if file.metadata()?.len() > 0 {
                // The ids were reset under a run that is still going; waiting for its lock could take hours.
                return Err(io::ErrorKind::AlreadyExists.into());
            }
            file.lock()?;
            // A reaper may have taken the new file for a dead run's before we locked it.
            if file.metadata()?.nlink() > 0 {
                break file;
            }
        };
        file.write_all(&logs.map(|log| log.path().as_os_str().as_bytes()).collect::<Vec<_>>().join(&0))?;
        Ok(Self { path, _lock: file })
    }

    pub fn remove(&self) {
        // If it stays, the reaper finds that the run has ended and removes it then.
        fs::remove_file(&self.path).ok();
    }
}

pub(super) fn reap(paths: &Paths) {
    for entry in fs::read_dir(folder(paths)).into_iter().flatten().flatten() {
        if let Some(id) = entry.file_name().to_str().and_then(|name| name.parse().ok()) {
            // After a failure the marker stays for the next start.
            close_if_dead(&entry.path(), id).ok();
        }
    }
}

fn close_if_dead(marker: &Path, id: u64) -> io::Result<()> {
    let mut file = OpenOptions::new().read(true).write(true).open(marker)?;
    if file.try_lock().is_err() || file.metadata()?.nlink() == 0 {
        return Ok(());
    }
    let mut logs = Vec::new();
    file.read_to_end(&mut logs)?;
    for log in logs.split(|byte| *byte == 0).map(|path| Log::at(OsStr::from_bytes(path).as_ref())) {
        // It may have died between writing its ending and removing its marker.
        let last = log.tail().take(RECENT_EVENTS).find(|event| event.id == Some(id));
        if log.path().exists() && !last.is_some_and(|event| matches!(event.what, Happening::Ended(_))) {
            log.append(&Event::now(Some(id), Happening::Ended(Ending::Abandoned)), Durability::Cached)?;
        }
    }
    fs::remove_file(marker)
}
