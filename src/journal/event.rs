//! One line of a log. Fields and kinds of event may be added; none is ever removed or given a new meaning.

use std::fmt;

use jiff::Timestamp;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

const VERSION: u32 = 1;

/// The most text that one event holds, and that any one of its fields does. JSON escapes can make a text six
/// times longer, and the line must still be one that [`super::Tail`] reads.
const MAX_EVENT_BYTES: usize = 128 << 10;
const MAX_TEXT_BYTES: usize = 32 << 10;
const MAX_LIST_ITEMS: usize = 100;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    #[serde(rename = "v")]
    version: u32,
    #[serde(serialize_with = "write_time", deserialize_with = "read_time")]
    pub time: Timestamp,
    /// The run that it belongs to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<u64>,
    #[serde(flatten)]
    pub what: Happening,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Happening {
    Planned(Box<Request>),
    Dispatched,
    RemoteCall {
        host: String,
        model: String,
    },
    Paused,
    Resumed,
    #[serde(untagged)]
    Ended(Ending),
    #[serde(untagged)]
    Runbook(Note),
}

/// A request and its verdict, in the words of the JSON interface.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Planned {
    pub input: String,
    pub origin: Option<String>,
    pub outcome: String,
    pub command: Option<String>,
    pub risk: Option<String>,
    pub mode: Option<String>,
    pub destructive: bool,
    pub reasons: Vec<String>,
    pub warnings: Vec<String>,
    pub cwd: String,
    pub rerun_of: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Option<StepId>,
    /// The process id of its shell or REPL, where history is shared among them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session: Option<i32>,
}

/// A plan as it was stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Request {
    #[serde(flatten)]
    pub plan: Planned,
    /// The input was masked or cut, so it is no longer what the user typed.
    #[serde(default)]
    pub input_redacted: bool,
    /// The Python OTerminus wrote a request and its ending as one line.
    #[serde(skip)]
    pub ending: Option<Ending>,
}

impl From<Planned> for Box<Request> {
    fn from(plan: Planned) -> Self {
        Self::new(Request { plan, input_redacted: false, ending: None })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Ending {
    Succeeded,
    Failed {
        status: i32,
    },
    TimedOut,
    Interrupted,
    /// The process that dispatched it died first.
    Abandoned,
    /// Only a preview or an explanation was asked for.
    DryRun,
    /// The user said no.
    Declined,
    /// The verdict did not let it run, or nobody was there to confirm it.
    NotRun,
    /// It was put on the user's prompt line.
    Inserted,
    /// The user ran the inserted line as it was.
    LineRun {
        status: i32,
    },
    /// The user ran something else in its place. `line` is `None` if that must not be logged.
    LineEdited {
        line: Option<String>,
        status: i32,
    },
    LineDropped,
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Succeeded => "succeeded",
            Self::Failed { status } => return write!(f, "failed ({status})"),
            Self::TimedOut => "timed out",
            Self::Interrupted => "interrupted",
            Self::Abandoned => "abandoned",
            Self::DryRun => "dry run",
            Self::Declined => "declined",
            Self::NotRun => "not run",
            Self::Inserted => "inserted",
            Self::LineRun { status: 0 } => "inserted, run",
            Self::LineRun { status } => return write!(f, "inserted, failed ({status})"),
            Self::LineEdited { status: 0, .. } => "edited, run",
            Self::LineEdited { status, .. } => return write!(f, "edited, failed ({status})"),
            Self::LineDropped => "inserted, dropped",
        })
    }
}

impl Ending {
    /// The command's exit status, if it ran to its end.
    pub fn status(&self) -> Option<i32> {
        match self {
            Self::Succeeded => Some(0),
            Self::Failed { status } | Self::LineRun { status } | Self::LineEdited { status, .. } => {
                Some(*status)
            }
            _ => None,
        }
    }
}

/// Names a step by what it says, so that it is found again in an edited file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StepId {
    /// A digest of the file's path.
    pub runbook: String,
    /// A digest of the step's text.
    pub text: String,
    /// It is the `nth` of `of` steps with that text, from 1.
    pub nth: usize,
    pub of: usize,
    /// A digest of the text of the step before it.
    pub after: String,
    /// Values in it that only the name of their placeholder gives away as secret.
    #[serde(skip)]
    pub secrets: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Note {
    /// Nothing before it counts.
    RunbookStarted {
        runbook: String,
        file: String,
        cwd: String,
    },
    RunbookValue {
        runbook: String,
        name: String,
        value: String,
    },
    StepMarked {
        step: StepId,
        mark: Mark,
    },
}

/// What became of a step other than by a run of its command.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mark {
    Done,
    Skipped,
    /// It is to be taken again, though what it did still stands.
    Reset,
    Undone,
}

impl Event {
    pub(super) fn now(id: Option<u64>, what: Happening) -> Self {
        Self::at(Timestamp::now(), id, what)
    }

    pub(super) fn at(time: Timestamp, id: Option<u64>, what: Happening) -> Self {
        Self { version: VERSION, time, id, what }
    }

    /// Reads a line of any version up to ours. Anything else is torn or foreign.
    pub fn parse(line: &[u8]) -> Option<Self> {
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
        match serde_json::from_slice::<Self>(line) {
            Ok(event) => Some(event).filter(|event| event.version == VERSION),
            Err(_) => super::python::migrate(line),
        }
    }

    /// The line for a log, with over-long text cut short.
    pub(super) fn to_line(&self) -> serde_json::Result<Vec<u8>> {
        let mut event = self.clone();
        if let Happening::Planned(request) = &mut event.what {
            request.plan.reasons.truncate(MAX_LIST_ITEMS);
            request.plan.warnings.truncate(MAX_LIST_ITEMS);
        }
        let mut room = MAX_EVENT_BYTES;
        event.what.edit_texts(|text| {
            let kept = text.floor_char_boundary(room.min(MAX_TEXT_BYTES));
            room -= kept;
            if kept < text.len() {
                text.replace_range(kept.., "…");
            }
        });
        let mut line = serde_json::to_vec(&event)?;
        line.push(b'\n');
        Ok(line)
    }
}

impl Happening {
    /// Visits all free text, which is all that could hold a secret, and notes if the input changes.
    pub(super) fn edit_texts(&mut self, mut edit: impl FnMut(&mut String)) {
        match self {
            Self::Planned(request) => {
                let Request { plan, input_redacted, .. } = &mut **request;
                let typed = plan.input.clone();
                let single = [&mut plan.input, &mut plan.cwd].into_iter().chain(&mut plan.command);
                single.chain(&mut plan.reasons).chain(&mut plan.warnings).for_each(edit);
                *input_redacted |= plan.input != typed;
            }
            Self::RemoteCall { host, model } => [host, model].into_iter().for_each(edit),
            Self::Ended(Ending::LineEdited { line: Some(line), .. }) => edit(line),
            Self::Runbook(Note::RunbookStarted { file, cwd, .. }) => [file, cwd].into_iter().for_each(edit),
            Self::Runbook(Note::RunbookValue { value, .. }) => edit(value),
            Self::Dispatched | Self::Paused | Self::Resumed | Self::Ended(_) | Self::Runbook(_) => {}
        }
    }
}

fn write_time<S: Serializer>(time: &Timestamp, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&format_args!("{time:.3}"))
}

pub(super) fn read_time<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Timestamp, D::Error> {
    String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
}
