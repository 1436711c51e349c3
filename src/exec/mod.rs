//! Runs confirmed lines from argument lists, with no shell.

mod consent;
mod job;
mod launch;
mod quota;
mod relay;
mod runner;
mod signals;
mod streams;
mod terminal;
mod title;

use std::io::{self, Write};
use std::time::Duration;

use nix::sys::signal::Signal;

pub use consent::{Confirmed, Consent, Proof, Refusal, Respondent};
pub use signals::despite_background;
pub use terminal::Terminal as Tty;

use crate::catalog::Capability;
use crate::config::Settings;
use crate::syntax::Stream;

const TIMED_OUT: u8 = 124;
const CANNOT_RUN: u8 = 126;
const NOT_FOUND: u8 = 127;

/// Neither applies to an interactive command at a terminal.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// For the whole line.
    pub timeout: Duration,
    /// For each stream that goes to a terminal.
    pub max_output_chars: usize,
}

/// Speaks to the user while a line runs.
pub trait Supervisor {
    /// Called once for a stream, at the start of a screen line. The command carries on.
    fn output_cut(&mut self, stream: Stream, limit: usize);

    /// Shows "keep waiting? [Y/n]" on the terminal for a write that is out of time, and returns at once.
    ///
    /// The executor reads the answer, since the question lapses if the command ends or a signal comes first.
    fn ask_to_keep_waiting(&mut self, waited: Duration);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// With the status that bash would give.
    Exited(u8),
    TimedOut,
    /// By Ctrl-C.
    Interrupted,
    /// This process was told to end, and should do so once it has recorded that.
    Terminated(Signal),
}

impl Limits {
    pub fn of(settings: &Settings) -> Self {
        let timeout = Duration::from_secs(settings.timeout_seconds);
        Self { timeout, max_output_chars: settings.max_output_chars }
    }
}

impl Ending {
    pub fn status(self) -> u8 {
        match self {
            Self::Exited(status) => status,
            Self::TimedOut => TIMED_OUT,
            Self::Interrupted => killed_by(Signal::SIGINT),
            Self::Terminated(signal) => killed_by(signal),
        }
    }
}

/// Runs the line and waits for it. A `cd` in it moves this process.
pub fn run(confirmed: &Confirmed, limits: &Limits, supervisor: &mut dyn Supervisor) -> Ending {
    // What we have printed must come before what the child prints.
    let _ = io::stdout().flush();
    if confirmed.judged().stages().any(|stage| stage.entry.capability == Capability::Process) {
        title::hide_arguments();
    }
    runner::run(confirmed.judged(), limits, supervisor).unwrap_or_else(|error| {
        let _ = writeln!(io::stderr(), "oterminus: cannot run the command: {error}");
        Ending::Exited(CANNOT_RUN)
    })
}

fn killed_by(signal: Signal) -> u8 {
    128 + signal as u8
}
