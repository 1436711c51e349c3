//! The kill switch and the daily cap on remote model calls, which hold across all shells.

use std::fs;
use std::path::PathBuf;

use jiff::ZonedDateTime;

use super::ids::Counter;
use super::log::{Durability, unless_missing};
use super::{Error, Happening, Journal};
use crate::config::private;

impl Journal<'_> {
    pub fn is_paused(&self) -> bool {
        self.settings.paths.pause_marker().exists()
    }

    /// Call it before anything is executed or sent to a model.
    pub fn ensure_not_paused(&self) -> Result<(), Error> {
        if self.is_paused() { Err(Error::Paused) } else { Ok(()) }
    }

    pub fn set_paused(&self, paused: bool) -> Result<(), Error> {
        let marker = self.settings.paths.pause_marker();
        if paused {
            // An empty file, since the switch must work on a full disk too.
            private::write(&marker, b"").map_err(Error::io("create", &marker))?;
        } else {
            unless_missing(fs::remove_file(&marker)).map_err(Error::io("remove", &marker))?;
        }
        self.record(None, if paused { Happening::Paused } else { Happening::Resumed }, Durability::Cached)
    }

    /// Counts and records a call to a remote model. After an error the call must not be made.
    pub fn remote_call(&self, host: &str, model: &str) -> Result<(), Error> {
        self.ensure_not_paused()?;
        let path = self.remote_counter();
        let counter = Counter::lock(&path).map_err(Error::io("write", &path))?;
        let calls = calls_today(&counter.text().map_err(Error::io("read", &path))?);
        if calls >= self.settings.remote_daily_cap {
            return Err(Error::CapReached(self.settings.remote_daily_cap));
        }
        self.record(
            None,
            Happening::RemoteCall { host: host.into(), model: model.into() },
            Durability::Cached,
        )?;
        counter
            .set(&format!("{} {}", ZonedDateTime::now().date(), calls + 1))
            .map_err(Error::io("write", &path))
    }

    /// Calls since local midnight. They are counted apart from the audit log, which may be off or cleared.
    pub fn remote_calls_today(&self) -> u64 {
        fs::read_to_string(self.remote_counter()).map_or(0, |text| calls_today(&text))
    }

    fn remote_counter(&self) -> PathBuf {
        self.settings.paths.state.join("remote-calls")
    }
}

/// Reads `DATE COUNT`.
fn calls_today(text: &str) -> u64 {
    let count = text.strip_prefix(&ZonedDateTime::now().date().to_string());
    count.and_then(|count| count.trim().parse().ok()).unwrap_or(0)
}
