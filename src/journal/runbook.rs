//! What the log says of a runbook. It is all that is kept of one between runs.

use std::collections::{HashMap, HashSet};
use std::fs::{File, OpenOptions, TryLockError};

use super::log::{Durability, open_private};
use super::{Entry, Error, Happening, Journal, Mark, Note, StepId};
use crate::redact::MASK;

/// All since a runbook was last started.
#[derive(Debug, Default)]
pub struct Past {
    /// Where it was started, if it was.
    pub cwd: Option<String>,
    pub values: HashMap<String, String>,
    /// Oldest first, without those that were undone.
    pub attempts: Vec<(StepId, Attempt)>,
}

#[derive(Clone, Debug)]
pub enum Attempt {
    Ran(Box<Entry>),
    Marked(Mark),
}

/// The right to run one runbook. The kernel takes it back however the process ends.
pub struct Claim {
    _lock: File,
}

impl Journal<'_> {
    pub fn note(&self, note: Note) -> Result<(), Error> {
        self.record(None, Happening::Runbook(note), Durability::Synced)?;
        // With audit off, history is the only record.
        self.take_history_failure().filter(|_| self.audit().is_none()).map_or(Ok(()), Err)
    }

    /// `None` while another process has it.
    pub fn claim(&self, runbook: &str) -> Result<Option<Claim>, Error> {
        let path = self.settings.paths.state.join("runbooks").join(runbook);
        let file = open_private(&path, OpenOptions::new().write(true)).map_err(Error::io("create", &path))?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Claim { _lock: file })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(cause)) => Err(Error::io("lock", &path)(cause)),
        }
    }

    pub fn past(&self, runbook: &str) -> Result<Past, Error> {
        self.reap();
        let log = self.audit().map_or_else(|| self.history_log(), Ok)?;
        let (mut past, mut found) = (Past::default(), Vec::new());
        let mut own = log.tail().holding(runbook);
        for event in &mut own {
            match event.what {
                Happening::Runbook(Note::RunbookStarted { cwd, .. }) => {
                    past.cwd = Some(cwd);
                    break;
                }
                Happening::Runbook(Note::RunbookValue { name, value, .. }) if !value.contains(MASK) => {
                    past.values.entry(name).or_insert(value);
                }
                Happening::Runbook(Note::StepMarked { step, mark }) => found.push((step, None, Some(mark))),
                Happening::Planned(request) => {
                    found.extend(request.plan.step.map(|step| (step, event.id, None)));
                }
                _ => {}
            }
        }
        found.retain(|(step, ..)| step.runbook == runbook);
        // An ending names only its run, and may have been written by the prompt hook or the reaper.
        let ids: HashSet<_> = found.iter().filter_map(|(_, id, _)| *id).collect();
        let mut all = log.tail();
        let runs = Entry::fold(&mut all).filter(|entry| entry.id.is_some_and(|id| ids.contains(&id)));
        let mut runs: HashMap<_, _> = runs.take(ids.len()).map(|entry| (entry.id, Box::new(entry))).collect();
        for (step, id, mark) in found.into_iter().rev() {
            match mark.map(Attempt::Marked).or_else(|| runs.remove(&id).map(Attempt::Ran)) {
                Some(Attempt::Marked(Mark::Undone)) => past.attempts.retain(|(other, _)| *other != step),
                attempt => past.attempts.extend(attempt.map(|attempt| (step, attempt))),
            }
        }
        own.failure.or(all.failure).map_or(Ok(past), Err)
    }
}
