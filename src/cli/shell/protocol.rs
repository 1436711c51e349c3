//! What the files in `shell/` and the binary say to each other. `docs/shell.md` describes it.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::os::unix::ffi::OsStrExt;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use crate::request::Offer;

pub const VERSION: &str = "1";

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Event {
    Key,
    Before,
    After,
    Collect,
    Exit,
}

pub struct Message {
    pub state: State,
    pub line: String,
    /// The line that ran before, and how it ended.
    pub last: String,
    pub statuses: Vec<i32>,
    /// The shell's aliases as `NAME=TEXT`, and its functions as `NAME`.
    pub definitions: Vec<String>,
}

/// What the shell keeps for us until its next prompt.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct State {
    /// The command on the line.
    pub armed: Option<Offer>,
    pub held: Option<Held>,
    /// The executor has run something since the shell's own last line.
    pub executed: bool,
}

/// A command that waits for a second press.
#[derive(Debug, Serialize, Deserialize)]
pub struct Held {
    /// The line at the first press.
    pub request: String,
    pub offer: Offer,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Verb {
    Keep,
    Hold,
    Insert(String),
    Cd(OsString),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Response {
    pub verb: Verb,
    pub state: State,
}

impl Message {
    pub fn read(mut input: impl Read) -> io::Result<Self> {
        let mut bytes = Vec::new();
        input.read_to_end(&mut bytes)?;
        let text = String::from_utf8_lossy(&bytes);
        let mut fields = text.split_terminator('\0').map(String::from);
        let mut next = || fields.next().unwrap_or_default();
        Ok(Self {
            state: serde_json::from_str(&next()).unwrap_or_default(),
            line: next(),
            last: next(),
            statuses: statuses(&next()),
            definitions: fields.collect(),
        })
    }
}

pub fn statuses(field: &str) -> Vec<i32> {
    field.split(|c: char| !c.is_ascii_digit()).filter_map(|status| status.parse().ok()).collect()
}

impl Response {
    pub fn write(&self, mut output: impl Write) -> io::Result<()> {
        let (verb, text) = match &self.verb {
            Verb::Keep => ("keep", &[][..]),
            Verb::Hold => ("hold", &[][..]),
            Verb::Insert(line) => ("insert", line.as_bytes()),
            Verb::Cd(folder) => ("cd", folder.as_bytes()),
        };
        // An empty state tells the hooks that they have nothing to report.
        let state = match self.state {
            State { armed: None, held: None, executed: false } => Vec::new(),
            _ => serde_json::to_vec(&self.state)?,
        };
        output.write_all(&[verb.as_bytes(), &state, text, &[]].join(&0))?;
        output.flush()
    }
}
