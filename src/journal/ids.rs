//! Numbers the runs of all shells from one counter, so that an id means the same everywhere.

use std::fs::{File, OpenOptions};
use std::io;
use std::os::unix::fs::FileExt;
use std::path::Path;

use super::Error;
use super::log::{Log, open_private};
use crate::config::{Settings, private};

const COUNTER: &str = "last-id";
/// How far back a lost counter is looked for. Runs overlap, so the last event may not have the highest id.
const RECOVERY_EVENTS: usize = 200;

pub(super) fn next(settings: &Settings) -> Result<u64, Error> {
    let paths = &settings.paths;
    // With audit off or kept elsewhere, a read-only home folder is no reason to stop.
    let elsewhere = || private::claim_folder(&paths.runtime).and_then(|()| next_in(&paths.runtime, settings));
    next_in(&paths.state, settings)
        .or_else(|cause| elsewhere().map_err(|_| cause))
        .map_err(Error::io("write to", &paths.state))
}

fn next_in(folder: &Path, settings: &Settings) -> io::Result<u64> {
    let counter = Counter::lock(&folder.join(COUNTER))?;
    let highest = |log: &Path, events| Log::at(log).tail().take(events).filter_map(|event| event.id).max();
    let counted = counter.text()?.parse();
    let is_counted = counted.is_ok();
    let last = match counted {
        // History may have been brought from another machine, or from the Python OTerminus, since.
        Ok(last) if settings.history_enabled => highest(&settings.history_path, 1).unwrap_or(0).max(last),
        Ok(last) => last,
        Err(_) => {
            // This is our first write here, and the Python OTerminus left the folder open to others.
            private::claim_folder(folder).ok();
            let logs = [&settings.history_path, &settings.audit_log_path];
            logs.iter().filter_map(|log| highest(log, RECOVERY_EVENTS)).max().unwrap_or(0)
        }
    };
    // Neither log knows of every snapshot, and the counter may be lost or an older copy.
    let is_taken = !is_counted || settings.paths.snapshots().join(last.wrapping_add(1).to_string()).exists();
    let last = if is_taken { settings.paths.snapshot_ids().fold(last, u64::max) } else { last };
    let id = last.wrapping_add(1);
    counter.set(&id.to_string())?;
    Ok(id)
}

/// Keeps a power cut from giving a dispatched run's id, and so its snapshot, to another.
pub(super) fn sync(settings: &Settings) {
    File::open(settings.paths.state.join(COUNTER)).and_then(|file| file.sync_data()).ok();
}

/// One short line in a file, locked for as long as this value lives.
pub(super) struct Counter(File);

impl Counter {
    /// Every value is padded to this, so that one write in place replaces the last.
    const WIDTH: usize = 40;

    pub fn lock(path: &Path) -> io::Result<Self> {
        let file = open_private(path, OpenOptions::new().write(true))?;
        file.lock()?;
        Ok(Self(file))
    }

    pub fn text(&self) -> io::Result<String> {
        let mut bytes = [b' '; Self::WIDTH];
        self.0.read_at(&mut bytes, 0)?;
        Ok(String::from_utf8_lossy(bytes.trim_ascii()).into_owned())
    }

    pub fn set(&self, text: &str) -> io::Result<()> {
        self.0.write_all_at(format!("{text:0$}\n", Self::WIDTH).as_bytes(), 0)
    }
}
