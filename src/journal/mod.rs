//! The record of what was asked and what became of it: the audit log, history and the operating controls.
//!
//! Both logs hold the same events, and a history entry is what one run's events add up to.

mod controls;
mod event;
mod history;
mod ids;
mod log;
mod python;
mod reaper;
mod runbook;
mod session;
mod tail;
#[cfg(test)]
mod tests;

use std::cell::{OnceCell, RefCell};
use std::io;
use std::path::{Path, PathBuf};

pub use event::{Ending, Event, Happening, Mark, Note, Planned, StepId};
pub use history::{Entry, State};
pub use log::{KEPT_FILES, Log, ROTATE_AT};
pub use runbook::{Attempt, Past};
pub use session::shell_id;
pub use tail::Tail;

use crate::catalog::Catalog;
use crate::config::Settings;
use crate::redact::{MASK, Secrets};
use log::Durability;
use reaper::Marker;
use session::Session;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "cannot write the audit log {}: {cause}; free some space, mend its permissions or set audit_log_path",
        path.display()
    )]
    Audit { path: PathBuf, cause: io::Error },
    #[error("cannot {action} {}: {cause}", path.display())]
    Io { action: &'static str, path: PathBuf, cause: io::Error },
    #[error("OTerminus is paused, so nothing is run or sent to a model; `oterminus resume` ends the pause")]
    Paused,
    #[error("today's {0} calls to remote models are used up; raise remote_daily_cap or use a local model")]
    CapReached(u64),
}

impl Error {
    fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io { action, path: path.to_owned(), cause }
    }
}

/// One request in the journal. Keep it until it has ended: a dispatched run that is dropped counts as abandoned.
#[derive(Debug)]
pub struct Run {
    id: u64,
    marker: OnceCell<Marker>,
}

impl Run {
    /// A run that an earlier process planned.
    pub fn from_id(id: u64) -> Self {
        Self { id, marker: OnceCell::new() }
    }

    pub fn id(&self) -> u64 {
        self.id
    }
}

pub struct Journal<'a> {
    settings: &'a Settings,
    session: Session,
    catalog: Option<&'a Catalog>,
    /// Runs get their ids, and nothing is written about them.
    is_mute: bool,
    /// Why history could not be written. That stops nothing, unlike a failure of the audit log.
    history_failure: RefCell<Option<Error>>,
}

impl<'a> Journal<'a> {
    /// The journal of the calling shell or terminal. Opening it touches no file.
    pub fn open(settings: &'a Settings) -> Self {
        Self {
            settings,
            session: Session::of_shell(),
            catalog: None,
            is_mute: false,
            history_failure: RefCell::default(),
        }
    }

    /// A journal whose session is this process, for the REPL.
    pub fn open_for_process(settings: &'a Settings) -> Self {
        Self { session: Session::of_process(), ..Self::open(settings) }
    }

    /// Also masks what the user's own packs mark as secret.
    pub fn with_catalog(self, catalog: &'a Catalog) -> Self {
        Self { catalog: Some(catalog), ..self }
    }

    /// For a request that may be private.
    pub fn unless(self, is_mute: bool) -> Self {
        Self { is_mute, ..self }
    }

    /// Records a request and its verdict, and gives it an id. It first closes any run whose process died.
    pub fn planned(&self, plan: Planned) -> Result<Run, Error> {
        self.reap();
        let id = ids::next(self.settings)?;
        let plan = Planned { session: self.settings.history_enabled.then(|| self.session.id()), ..plan };
        self.record(Some(id), Happening::Planned(plan.into()), Durability::Cached)?;
        Ok(Run::from_id(id))
    }

    /// An id for the snapshot of a line that must not be logged.
    pub fn unrecorded_id(&self) -> Result<u64, Error> {
        ids::next(self.settings)
    }

    /// Records, on the disk itself, that the command is about to start. After an error it must not.
    pub fn dispatched(&self, run: &Run) -> Result<(), Error> {
        self.ensure_not_paused()?;
        self.dispatched_even_if_paused(run)
    }

    /// For an undo, which is most needed just after a pause.
    pub fn dispatched_even_if_paused(&self, run: &Run) -> Result<(), Error> {
        let logs = if self.is_mute { [None, None] } else { [self.audit(), self.history_log().ok()] };
        // Without a marker a crash leaves the run open, which is no reason to refuse it.
        if let Ok(marker) = Marker::hold(&self.settings.paths, run.id, logs.iter().flatten()) {
            run.marker.get_or_init(|| marker);
        }
        ids::sync(self.settings);
        self.record(Some(run.id), Happening::Dispatched, Durability::Synced)
    }

    /// Records how a run ended. An inserted run ends twice: the prompt hook adds what became of the line.
    pub fn ended(&self, run: &Run, ending: Ending) -> Result<(), Error> {
        self.record(Some(run.id), Happening::Ended(ending), Durability::Cached)?;
        if let Some(marker) = run.marker.get() {
            marker.remove();
        }
        Ok(())
    }

    /// Closes every run whose process died. With none under way, this lists one empty folder.
    pub fn reap(&self) {
        reaper::reap(&self.settings.paths);
    }

    /// Why history was not written since the last call, for a warning.
    pub fn take_history_failure(&self) -> Option<Error> {
        self.history_failure.take()
    }

    /// The audit log, unless audit is off.
    pub fn audit(&self) -> Option<Log> {
        self.settings.audit_enabled.then(|| Log::at(&self.settings.audit_log_path))
    }

    /// Removes the history that was kept for this shell or REPL only.
    pub fn end_session(&self) {
        self.session.end(&self.settings.paths);
    }

    fn history_log(&self) -> Result<Log, Error> {
        if self.settings.history_enabled {
            return Ok(Log::at(&self.settings.history_path));
        }
        self.session
            .log(&self.settings.paths)
            .map_err(Error::io("keep history in", &self.settings.paths.runtime))
    }

    /// Only the events of a run go into history, and those of a runbook if there is no audit log to keep them.
    fn record(&self, id: Option<u64>, what: Happening, durability: Durability) -> Result<(), Error> {
        if self.is_mute {
            return Ok(());
        }
        let plain = Event::now(id, what);
        let masked = OnceCell::new();
        let event = |redact| {
            if redact {
                masked.get_or_init(|| mask(&plain, self.catalog.unwrap_or(&Catalog::builtin())))
            } else {
                &plain
            }
        };
        if let Some(log) = self.audit() {
            let written = log.append(event(self.settings.audit_redact), durability);
            written.map_err(|cause| Error::Audit { path: log.path().to_owned(), cause })?;
        }
        if id.is_some() || (!self.settings.audit_enabled && matches!(plain.what, Happening::Runbook(_))) {
            let written = self.history_log().and_then(|log| {
                log.append(event(self.settings.history_redact), Durability::Cached)
                    .map_err(Error::io("write history to", log.path()))
            });
            if let Err(failure) = written {
                self.history_failure.replace(Some(failure));
            }
        }
        Ok(())
    }
}

fn mask(event: &Event, catalog: &Catalog) -> Event {
    let named = match &event.what {
        Happening::Planned(request) => request.plan.step.as_ref().map_or(&[][..], |step| &step.secrets),
        _ => &[],
    };
    let mut event = event.clone();
    named.iter().for_each(|secret| event.what.edit_texts(|text| *text = text.replace(secret, MASK)));
    let mut secrets = Secrets::new(catalog);
    event.what.edit_texts(|text| secrets.learn(text));
    if !secrets.is_empty() {
        event.what.edit_texts(|text| *text = secrets.mask(text).into_owned());
    }
    event
}
