//! Runs the pipelines of a line in turn, and watches over each: output, terminal, signals and time.
//!
//! A pipeline starts in the background and is lent the terminal when it first reaches for it. Until then
//! Ctrl-C comes to us, and a pager that reads our output keeps its keyboard.

use std::fs::{File, OpenOptions};
use std::io::{self, IsTerminal};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::FileTypeExt;
use std::path::Path;
use std::time::{Duration, Instant};

use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::sys::signal::Signal::{self, SIGINT, SIGKILL, SIGSTOP, SIGTERM, SIGTSTP, SIGTTIN, SIGTTOU};
use nix::sys::signal::killpg;
use nix::unistd::getpgrp;

use super::job::{Job, Member};
use super::launch::{Launcher, Place};
use super::relay::Relay;
use super::signals::Signals;
use super::streams::Streams;
use super::terminal::Terminal;
use super::{Ending, Limits, Supervisor};
use crate::catalog::{Behaviour, Risk};
use crate::interrupt::has_input;
use crate::judge::{Judged, Step};
use crate::syntax::{Stream, When};

/// How long a group has to end after a signal, before it gets a harsher one.
const GRACE: Duration = Duration::from_secs(1);
/// How often to look at what sends no signal when it changes.
const TICK: Duration = Duration::from_millis(20);

/// Why a line ends early.
enum Halt {
    Ended(Ending),
    Broken(io::Error),
}

impl From<io::Error> for Halt {
    fn from(error: io::Error) -> Self {
        Self::Broken(error)
    }
}

struct Runner<'a> {
    supervisor: &'a mut dyn Supervisor,
    timeout: Duration,
    writes: bool,
    launcher: Launcher,
    relays: Vec<Relay>,
    terminal: Option<Terminal>,
    /// After `terminal`, so that it is restored before a signal can end us.
    signals: Signals,
    job: Job,
    /// The pipeline needs the terminal, so it has no limits.
    interactive: bool,
    wants_terminal: bool,
    /// The time that counts towards the time-out, and how much of it is allowed.
    spent: Duration,
    allowed: Duration,
    asking: bool,
}

pub fn run(judged: &Judged, limits: &Limits, supervisor: &mut dyn Supervisor) -> io::Result<Ending> {
    let mut ours = Streams::inherited()?;
    // Without a pseudo-terminal to be had, uncut output is better than none.
    let relay = |stream| Relay::open(stream, ours.get(stream), limits.max_output_chars).ok().flatten();
    let mut runner = Runner {
        supervisor,
        timeout: limits.timeout,
        writes: judged.risk() > Risk::Safe,
        launcher: Launcher::new(),
        relays: [Stream::Err, Stream::Out].into_iter().filter_map(relay).collect(),
        terminal: Terminal::open(),
        signals: Signals::start()?,
        job: Job::default(),
        interactive: false,
        wants_terminal: false,
        spent: Duration::ZERO,
        allowed: limits.timeout,
        asking: false,
    };
    match runner.line(judged.steps()) {
        Ok(status) => Ok(Ending::Exited(status)),
        Err(Halt::Ended(ending)) => {
            runner.end_job(ending);
            Ok(ending)
        }
        Err(Halt::Broken(error)) => {
            runner.end_job(Ending::TimedOut);
            Err(error)
        }
    }
}

impl Runner<'_> {
    fn line(&mut self, steps: &[Step]) -> Result<u8, Halt> {
        let mut status = 0;
        for step in steps {
            let due = match step.when {
                When::Always => true,
                When::Succeeded => status == 0,
                When::Failed => status != 0,
            };
            if due {
                self.start(step)?;
                status = self.wait()?;
            }
        }
        Ok(status)
    }

    fn start(&mut self, step: &Step) -> Result<(), Halt> {
        let interactive = step.commands.iter().any(|command| command.interactive);
        self.job = Job::default();
        self.interactive = interactive && self.terminal.is_some();
        self.wants_terminal = false;
        self.cook();
        let unanswerable = interactive && self.writes && self.terminal.is_none();
        let connected = self.connect(step, unanswerable)?;
        let relayed = !self.interactive && !self.relays.is_empty();
        for (command, streams) in step.commands.iter().zip(connected) {
            let place = Place { group: self.job.group(), alone: step.commands.len() == 1, relayed };
            self.job.add(
                streams.map_or(Member::Exited(1), |streams| self.launcher.start(command, streams, place)),
            );
        }
        // A wrapper such as `timeout` would not show us that the command inside it waits for the terminal.
        let mut stages = step.commands.iter().flat_map(|command| &command.stages);
        let wrapped = stages.any(|stage| stage.entry.behaviour == Some(Behaviour::Wrapper));
        self.wants_terminal = self.interactive || (wrapped && alone_at_terminal());
        Ok(())
    }

    /// The streams of each command, or `None` for one whose redirect failed.
    fn connect(&mut self, step: &Step, unanswerable: bool) -> Result<Vec<Option<Streams>>, Halt> {
        let mut connected = Vec::new();
        // A question that nobody can answer meets the end of input, which programs take as no.
        let mut upstream = unanswerable.then(|| File::open("/dev/null")).transpose()?;
        for (index, command) in step.commands.iter().enumerate() {
            let mut streams = Streams::inherited()?;
            for relay in self.relays.iter().filter(|_| !self.interactive) {
                *streams.get(relay.stream()) = relay.inlet()?;
            }
            streams.input = upstream.take().unwrap_or(streams.input);
            if index + 1 < step.commands.len() {
                let (reader, writer) = io::pipe()?;
                streams.output = OwnedFd::from(writer).into();
                upstream = Some(OwnedFd::from(reader).into());
            }
            let redirected =
                streams.redirect(&command.redirects, &mut |path, options| self.open(path, options))?;
            connected.push(redirected.then_some(streams));
        }
        Ok(connected)
    }

    /// Opening a named pipe waits for its other end, and signals and the time-out must still work meanwhile.
    fn open(&mut self, path: &Path, options: OpenOptions) -> Result<io::Result<File>, Halt> {
        if !path.metadata().is_ok_and(|about| about.file_type().is_fifo()) {
            return Ok(options.open(path));
        }
        let path = path.to_owned();
        let opening = std::thread::Builder::new().spawn(move || options.open(path))?;
        while !opening.is_finished() {
            self.turn(TICK)?;
        }
        Ok(opening.join().unwrap_or_else(|_| Err(io::ErrorKind::Other.into())))
    }

    fn wait(&mut self) -> Result<u8, Halt> {
        loop {
            self.job.refresh();
            // While the job has the terminal, Ctrl-C and Ctrl-Z show only in what becomes of it. An
            // interactive program may live through Ctrl-C, as a pager does when it ends what feeds it.
            if self.has_lent() {
                if self.job.last_interrupted() || (!self.interactive && self.job.any_interrupted()) {
                    return Err(Halt::Ended(Ending::Interrupted));
                }
                if self.job.is_suspended() {
                    self.suspend()?;
                }
            }
            if let Some(status) = self.job.status() {
                self.finish();
                return Ok(status);
            }
            self.offer_terminal();
            let in_background = self.wants_terminal && self.terminal.is_some() && !self.has_lent();
            self.turn(if in_background { TICK } else { Duration::MAX })?;
        }
    }

    /// Waits at most `longest` for something to happen, and deals with it.
    fn turn(&mut self, longest: Duration) -> Result<(), Halt> {
        let timed = !self.interactive && !self.asking;
        let began = Instant::now();
        let answered =
            self.idle(if timed { longest.min(self.allowed.saturating_sub(self.spent)) } else { longest });
        if !self.interactive {
            self.spent += began.elapsed();
        }
        for signal in self.signals.take() {
            match signal {
                SIGINT => return Err(Halt::Ended(Ending::Interrupted)),
                SIGTSTP => self.suspend()?,
                other => return Err(Halt::Ended(Ending::Terminated(other))),
            }
        }
        if answered && self.asking {
            self.asking = false;
            self.allowed = self.spent.saturating_add(self.timeout);
            if !self.terminal.as_mut().is_some_and(Terminal::agrees) {
                return Err(Halt::Ended(Ending::TimedOut));
            }
        }
        if timed && self.spent >= self.allowed && !self.ask() {
            return Err(Halt::Ended(Ending::TimedOut));
        }
        Ok(())
    }

    /// Relays output until something happens or `longest` is over. True if the user has answered.
    fn idle(&mut self, longest: Duration) -> bool {
        let keyboard = self.terminal.as_ref().filter(|_| self.asking).map(AsFd::as_fd);
        let longest = if keyboard.is_some() { longest.min(TICK) } else { longest };
        let sources = [self.signals.as_fd()].into_iter().chain(self.relays.iter().map(AsFd::as_fd));
        let mut sources: Vec<_> = sources.map(|source| PollFd::new(source, PollFlags::POLLIN)).collect();
        let rounded_up = longest.saturating_add(Duration::from_micros(999));
        let _ = poll(&mut sources, PollTimeout::try_from(rounded_up).unwrap_or(PollTimeout::MAX));
        // A keyboard that has failed reads as a no.
        let answered = keyboard.is_some_and(|keyboard| has_input(keyboard, Duration::ZERO).unwrap_or(true));
        self.pump();
        answered
    }

    fn pump(&mut self) {
        for relay in &mut self.relays {
            relay.match_size();
            relay.pump(self.supervisor);
        }
    }

    fn cook(&mut self) {
        if let Some(terminal) = self.terminal.as_mut().filter(|_| alone_at_terminal()) {
            terminal.cook();
        }
    }

    fn has_lent(&self) -> bool {
        self.terminal.as_ref().is_some_and(Terminal::is_lent)
    }

    fn offer_terminal(&mut self) {
        let reads = self.job.is_stopped_by(SIGTTIN);
        self.wants_terminal |= reads || self.job.is_stopped_by(SIGTTOU);
        if self.asking || !self.wants_terminal || self.has_lent() {
            return;
        }
        if reads {
            self.pump();
            self.relays.iter_mut().for_each(Relay::lift_limit);
        }
        if let (Some(terminal), Some(group)) = (&mut self.terminal, self.job.group())
            && terminal.lend(group)
        {
            self.job.resume();
        }
    }

    /// Asks before cutting a write short, since that may leave its work half done. False if nobody is there.
    fn ask(&mut self) -> bool {
        let present = |terminal: &&mut Terminal| self.writes && terminal.is_ours();
        let Some(terminal) = self.terminal.as_mut().filter(present) else { return false };
        if terminal.is_lent() {
            // A read that has already begun would take the answer. Restarted, it waits for its turn.
            self.job.signal(SIGSTOP);
            terminal.restore();
            self.job.resume();
        }
        self.relays.iter_mut().for_each(Relay::tidy);
        terminal.prepare_question();
        self.supervisor.ask_to_keep_waiting(self.spent);
        self.asking = true;
        true
    }

    /// Stops the job and then our own group, for the user's shell to continue.
    ///
    /// Where nothing could continue us, as inside a widget, SIGTSTP is ignored and the job simply goes on.
    fn suspend(&mut self) -> io::Result<()> {
        if !self.job.is_suspended() {
            self.job.signal(SIGTSTP);
        }
        self.finish();
        self.signals.released(|| {
            let _ = killpg(getpgrp(), SIGTSTP);
        })?;
        self.cook();
        self.offer_terminal();
        self.job.resume();
        Ok(())
    }

    /// Shows the last of the output and gives the terminal back.
    fn finish(&mut self) {
        self.pump();
        if let Some(terminal) = &mut self.terminal {
            if std::mem::take(&mut self.asking) {
                terminal.withdraw_question();
            }
            terminal.restore();
        }
    }

    /// Ends the whole group: first as the user asked, so that programs can tidy up, and at last by force.
    fn end_job(&mut self, ending: Ending) {
        let first = match ending {
            Ending::Interrupted => Some(SIGINT),
            Ending::Terminated(signal) => Some(signal).filter(|&signal| signal != SIGTERM),
            Ending::TimedOut | Ending::Exited(_) => None,
        };
        if let Some(terminal) = self.terminal.as_mut().filter(|_| std::mem::take(&mut self.asking)) {
            terminal.withdraw_question();
        }
        if let Some(signal) = first {
            self.press(signal, |job| job.status().is_some());
        }
        self.press(SIGTERM, Job::is_gone);
        self.press(SIGKILL, |job| job.status().is_some());
        self.finish();
        self.relays.iter_mut().for_each(Relay::tidy);
    }

    /// Signals the group and waits until `done`, the grace is over or the user presses Ctrl-C again.
    fn press(&mut self, signal: Signal, done: fn(&Job) -> bool) {
        if self.job.is_gone() {
            return;
        }
        self.job.signal(signal);
        self.job.resume();
        let began = Instant::now();
        while !done(&self.job) && began.elapsed() < GRACE && !self.signals.take().contains(&SIGINT) {
            self.idle(TICK);
            self.job.refresh();
        }
    }
}

/// With our input or output in a pipe, the terminal may be another program's business.
fn alone_at_terminal() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal()
}
