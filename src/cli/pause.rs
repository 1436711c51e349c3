//! `oterminus pause` and `oterminus resume`

use super::Status;
use crate::config::{Paths, Settings};
use crate::journal::{self, Journal};
use crate::ui;

/// A kill switch must work whatever else is broken, so bad settings or a bad audit log only give a warning.
pub fn set(paused: bool) -> anyhow::Result<Status> {
    let settings = super::settings().or_else(|error| {
        ui::warn(error);
        let mut settings = Settings::defaults(Paths::from_env()?);
        settings.audit_enabled = false;
        anyhow::Ok(settings)
    })?;
    let journal = Journal::open(&settings);
    let was_paused = journal.is_paused();
    if was_paused != paused {
        match journal.set_paused(paused) {
            Err(unrecorded @ journal::Error::Audit { .. }) => ui::warn(unrecorded),
            result => result?,
        }
    }
    ui::print(match (paused, was_paused) {
        (true, _) => "Paused in every shell: nothing is run or sent to a model until `oterminus resume`.\n",
        (false, true) => "Resumed.\n",
        (false, false) => "OTerminus was not paused.\n",
    })?;
    Ok(Status::Success)
}
