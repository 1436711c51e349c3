//! Passes one output stream to the screen through a pseudo-terminal, so that it can be cut while the program
//! still sees a terminal of the right size.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};

use rustix::termios::{OptionalActions, OutputModes, tcgetattr, tcgetwinsize, tcsetattr, tcsetwinsize};

use super::Supervisor;
use super::quota::Quota;
use super::signals::despite_background;
use super::streams::copy;
use crate::syntax::Stream;

/// More reads than a pseudo-terminal can hold, yet few enough that a flood cannot keep signals waiting.
const READS_PER_TURN: usize = 64;

pub struct Relay {
    stream: Stream,
    limit: usize,
    quota: Quota,
    screen: File,
    master: File,
    slave: File,
}

impl Relay {
    /// `None` if `screen` is no terminal, and so needs no protection.
    pub fn open(stream: Stream, screen: &File, limit: usize) -> io::Result<Option<Self>> {
        if !screen.is_terminal() {
            return Ok(None);
        }
        let pair = nix::pty::openpty(None, None)?;
        // Unlike the originals, copies are closed when a program starts.
        let (master, slave) = (copy(pair.master)?, copy(pair.slave)?);
        rustix::io::ioctl_fionbio(&master, true)?;
        // The real terminal translates line ends; doing so here as well would double them.
        let mut modes = tcgetattr(&slave)?;
        modes.output_modes -= OutputModes::OPOST;
        tcsetattr(&slave, OptionalActions::Now, &modes)?;
        let relay =
            Self { stream, limit, quota: Quota::new(limit), screen: screen.try_clone()?, master, slave };
        relay.match_size();
        Ok(Some(relay))
    }

    pub fn stream(&self) -> Stream {
        self.stream
    }

    /// The end that a program writes to.
    pub fn inlet(&self) -> io::Result<File> {
        self.slave.try_clone()
    }

    pub fn match_size(&self) {
        let _ = tcgetwinsize(&self.screen).and_then(|size| tcsetwinsize(&self.slave, size));
    }

    /// Passes on what has been written so far. Past the limit it still reads, so the program never waits.
    pub fn pump(&mut self, supervisor: &mut dyn Supervisor) {
        let mut buffer = [0; 16 * 1024];
        for _ in 0..READS_PER_TURN {
            let Ok(length @ 1..) = self.master.read(&mut buffer) else { return };
            let was_cut = self.quota.is_cut();
            let shown = self.quota.admit(&buffer[..length]);
            self.show(shown);
            if self.quota.is_cut() && !was_cut {
                self.tidy();
                despite_background(|| supervisor.output_cut(self.stream, self.limit));
            }
        }
    }

    pub fn tidy(&mut self) {
        let ending = self.quota.tidy();
        self.show(&ending);
    }

    /// For a program that turns out to talk with the user, who must see what it asks.
    pub fn lift_limit(&mut self) {
        let question = self.quota.lift();
        let shown = self.quota.admit(&question);
        self.show(shown);
    }

    fn show(&mut self, bytes: &[u8]) {
        if !bytes.is_empty() {
            // A terminal that has gone sends SIGHUP, which ends the run.
            let _ = despite_background(|| self.screen.write_all(bytes));
        }
    }
}

impl AsFd for Relay {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.master.as_fd()
    }
}
