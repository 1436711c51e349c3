//! The binary's half of the shell integration: the key, the prompt hook and the one-shot's wrapper.

mod handoff;
mod init;
mod key;
mod last;
mod protocol;
mod shield;

use std::fs::File;
use std::io;
use std::os::fd::AsFd;

use anyhow::ensure;
use clap::{Args, ValueEnum};
use nix::sys::signal::{SigSet, Signal};
use nix::unistd::{dup2_stdin, dup2_stdout};

pub use self::handoff::Handoff;
pub use self::init::Init;
pub use self::last::Last;
use self::protocol::{Event, Message, Response, State, Verb};
use self::shield::Shield;
use super::Status;
use crate::exec::Tty;
use crate::interrupt::Watch;
use crate::journal::Ending;
use crate::request::Session;
use crate::syntax::{Host, Shell};
use crate::ui::{Terminal, View};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Name {
    Zsh,
    Bash,
    Fish,
}

impl Name {
    fn quoting(self) -> Shell {
        if self == Self::Fish { Shell::Fish } else { Shell::Posix }
    }
}

/// One event from a shell.
#[derive(Debug, Args)]
pub struct Call {
    version: String,
    shell: Name,
    event: Event,
}

impl Call {
    pub fn run(self) -> anyhow::Result<Status> {
        let message = Message::read(io::stdin())?;
        ensure!(self.version == protocol::VERSION, "this shell loaded another version; start a new shell");
        let output = File::from(io::stdout().as_fd().try_clone_to_owned()?);
        let response = match self.event {
            Event::Key => self.key(message)?,
            Event::Before => self.before(message)?,
            Event::After | Event::Exit => self.after(&message)?,
            Event::Collect => Handoff::collect(),
        };
        response.write(output)?;
        Ok(Status::Success)
    }

    fn key(&self, message: Message) -> anyhow::Result<Response> {
        // Ctrl-C must end only the wait, so that the shell gets its answer and the terminal its modes.
        let watch = Watch::start()?;
        let _shield = Shield::raise();
        let mut tty = Tty::open();
        if let Some(tty) = &mut tty {
            tty.hush();
            // What the executor runs should find the terminal where the shell's pipes were.
            dup2_stdin(&tty).and_then(|()| dup2_stdout(&tty))?;
        }
        let response =
            super::session(None).map(|session| key::press(message, &self.in_shell(session), &watch));
        // An Enter typed while waiting would run whatever is on the line, unseen.
        tty.iter().for_each(Tty::discard_input);
        response
    }

    fn before(&self, Message { mut state, line, .. }: Message) -> anyhow::Result<Response> {
        if let Some(offer) = &mut state.armed {
            // Ctrl-C makes a recent bash drop the line. The others run it, so their snapshot must finish.
            let shield = Shield::raise();
            if self.shell != Name::Bash || shield.is_some() {
                SigSet::from(Signal::SIGINT).thread_block()?;
            }
            let session =
                super::session(None).map_err(|error| error.context("nothing was saved for undo"))?;
            let (session, user) = (self.in_shell(session), &mut Terminal::new(View::Preview));
            if offer.start(&line, &session, user) == crate::request::Start::Stop {
                offer.start(&line, &session, user);
            }
        }
        Ok(Response { verb: Verb::Keep, state })
    }

    fn after(&self, Message { state, line, statuses, .. }: &Message) -> anyhow::Result<Response> {
        // The command may have removed the working directory, and nothing here needs one.
        let host = Host::current().unwrap_or_else(|_| Host::at("/".into()));
        let session = super::session_at(host, None)?;
        let user = &mut Terminal::new(View::Preview);
        if let Some(held) = &state.held {
            held.offer.record(Ending::Declined, &session, user);
        }
        if let Some(offer) = &state.armed {
            offer.finish(line, statuses.first().copied().unwrap_or(0), &session, user);
        }
        if self.event == Event::Exit {
            session.journal().end_session();
        }
        Ok(Response { verb: Verb::Keep, state: State::default() })
    }

    fn in_shell(&self, mut session: Session) -> Session {
        session.host.shell = self.shell.quoting();
        session
    }
}
