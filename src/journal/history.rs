//! History: each request with what became of it, folded from its events.

use std::collections::HashMap;
use std::fmt;

use jiff::Timestamp;

use super::{Ending, Error, Event, Happening, Journal, Planned, Tail};

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// The Python OTerminus gave its audit records none.
    pub id: Option<u64>,
    pub time: Timestamp,
    pub plan: Planned,
    /// The input is not what the user typed, so it cannot be run again.
    pub input_redacted: bool,
    pub state: State,
}

#[derive(Clone, Debug, PartialEq)]
pub enum State {
    Planned,
    Running,
    Ended(Ending),
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Planned => f.write_str("planned"),
            Self::Running => f.write_str("running"),
            Self::Ended(ending) => ending.fmt(f),
        }
    }
}

impl Entry {
    /// Turns events into entries, both newest first.
    pub fn fold(events: impl Iterator<Item = Event>) -> impl Iterator<Item = Self> {
        let mut latest = HashMap::new();
        events.filter_map(move |Event { time, id, what, .. }| {
            let state = match what {
                Happening::Planned(request) => {
                    let state =
                        latest.remove(&id).or(request.ending.map(State::Ended)).unwrap_or(State::Planned);
                    return Some(Self {
                        id,
                        time,
                        plan: request.plan,
                        input_redacted: request.input_redacted,
                        state,
                    });
                }
                Happening::Dispatched => State::Running,
                Happening::Ended(ending) => State::Ended(ending),
                Happening::RemoteCall { .. }
                | Happening::Paused
                | Happening::Resumed
                | Happening::Runbook(_) => return None,
            };
            latest.entry(Some(id?)).or_insert(state);
            None
        })
    }
}

impl Journal<'_> {
    /// The events behind history, newest first: of every shell if it is persistent, else of this session.
    pub fn history(&self) -> Result<Tail, Error> {
        self.reap();
        Ok(self.history_log()?.tail())
    }

    /// The latest entries of this shell or REPL alone, newest first.
    pub fn own_entries(&self) -> impl Iterator<Item = Entry> + use<> {
        let (own, events) = (self.session.id(), self.history().into_iter().flatten());
        let latest = Entry::fold(events).take(self.settings.history_limit);
        latest.filter(move |entry| entry.plan.session.is_none_or(|session| session == own))
    }

    /// The entry with this id, among the latest `history_limit`.
    pub fn find(&self, id: u64) -> Result<Option<Entry>, Error> {
        let mut tail = self.history()?;
        let found =
            Entry::fold(&mut tail).take(self.settings.history_limit).find(|entry| entry.id == Some(id));
        tail.failure.map_or(Ok(found), Err)
    }
}
