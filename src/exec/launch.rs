//! Starts one command, or does the work of a built-in.

use std::collections::BTreeMap;
use std::env;
use std::ffi::{CString, OsStr, OsString};
use std::io::{self, Write};
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use nix::spawn::{PosixSpawnAttr, PosixSpawnFileActions, PosixSpawnFlags, posix_spawn};
use nix::sys::signal::SigSet;
use nix::sys::signal::Signal::{SIGINT, SIGPIPE, SIGQUIT, SIGTERM, SIGTSTP, SIGTTIN, SIGTTOU};
use nix::unistd::Pid;

use super::job::Member;
use super::streams::{Streams, describe};
use super::{CANNOT_RUN, NOT_FOUND};
use crate::judge::{Builtin, Invocation};
use crate::syntax::Host;

/// Moves the cursor home, then clears the screen and the lines that have scrolled off it.
const CLEAR: &[u8] = b"\x1b[H\x1b[2J\x1b[3J";
/// Behind the relay a pager would wait for a key with its prompt cut off.
const PAGER_VARIABLES: [&str; 4] = ["PAGER", "GIT_PAGER", "MANPAGER", "SYSTEMD_PAGER"];
/// These show the environment, which must then be the user's own.
const ENVIRONMENT_PRINTERS: [&str; 2] = ["env", "printenv"];

pub struct Launcher {
    environment: BTreeMap<OsString, OsString>,
}

/// Where a command stands in its pipeline.
#[derive(Clone, Copy)]
pub struct Place {
    pub group: Option<Pid>,
    pub alone: bool,
    pub relayed: bool,
}

impl Launcher {
    pub fn new() -> Self {
        let mut environment: BTreeMap<_, _> = env::vars_os().collect();
        // After a `cd` in the REPL the inherited value is stale.
        if let Ok(host) = Host::current() {
            environment.insert("PWD".into(), host.logical_cwd().into());
        }
        Self { environment }
    }

    pub fn start(&mut self, command: &Invocation, mut streams: Streams, place: Place) -> Member {
        let Some(name) = command.argv.first().map(Path::new) else { return Member::Exited(0) };
        let (subject, problem, status) = match (&command.builtin, &command.program) {
            (Some(Builtin::Clear), _) => match streams.output.write_all(CLEAR) {
                Ok(()) => return Member::Exited(0),
                Err(error) => (name, describe(&error), 1),
            },
            (Some(Builtin::Cd(folder)), _) => match self.enter(folder, place) {
                Ok(()) => return Member::Exited(0),
                Err(error) => (folder.as_path(), describe(&error), 1),
            },
            (None, Some(program)) => match self.spawn(program, command, &streams, place) {
                Ok(pid) => return Member::Running(pid),
                Err(error) if error.kind() == io::ErrorKind::NotFound => (name, describe(&error), NOT_FOUND),
                Err(error) => (name, describe(&error), CANNOT_RUN),
            },
            (None, None) => (name, "command not found".into(), NOT_FOUND),
        };
        streams.complain(subject, &problem);
        Member::Exited(status)
    }

    fn enter(&mut self, folder: &Path, place: Place) -> io::Result<()> {
        // Within a pipeline a shell changes only the directory of a subshell.
        if !place.alone {
            return folder.join(".").metadata().map(drop);
        }
        env::set_current_dir(folder)?;
        if let Some(before) = self.environment.insert("PWD".into(), folder.into()) {
            self.environment.insert("OLDPWD".into(), before);
        }
        Ok(())
    }

    /// Unlike `std::process`, this can reset signals, and never hands a file that is no program to `sh`.
    fn spawn(
        &self,
        program: &Path,
        command: &Invocation,
        streams: &Streams,
        place: Place,
    ) -> io::Result<Pid> {
        let mut actions = PosixSpawnFileActions::init()?;
        for (number, stream) in (0..).zip([&streams.input, &streams.output, &streams.errors]) {
            actions.add_dup2(stream.as_raw_fd(), number)?;
        }
        let mut attributes = PosixSpawnAttr::init()?;
        attributes.set_pgroup(place.group.unwrap_or(Pid::from_raw(0)))?;
        attributes.set_sigmask(&SigSet::empty())?;
        // Rust ignores the first, and a shell may have had us ignore the others.
        attributes.set_sigdefault(
            &[SIGPIPE, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGTTIN, SIGTTOU].into_iter().collect(),
        )?;
        attributes.set_flags(
            PosixSpawnFlags::POSIX_SPAWN_SETPGROUP
                | PosixSpawnFlags::POSIX_SPAWN_SETSIGMASK
                | PosixSpawnFlags::POSIX_SPAWN_SETSIGDEF,
        )?;
        let argv =
            command.argv.iter().map(|word| CString::new(word.as_bytes())).collect::<Result<Vec<_>, _>>()?;
        Ok(posix_spawn(program, &actions, &attributes, &argv, &self.environment_of(command, place)?)?)
    }

    fn environment_of(&self, command: &Invocation, place: Place) -> io::Result<Vec<CString>> {
        let mut variables: BTreeMap<&OsStr, &OsStr> =
            self.environment.iter().map(|(name, value)| (&**name, &**value)).collect();
        let innermost = command.stages.last().map(|stage| stage.entry.name.as_str());
        if place.relayed && !innermost.is_some_and(|name| ENVIRONMENT_PRINTERS.contains(&name)) {
            variables.extend(PAGER_VARIABLES.map(|name| (OsStr::new(name), OsStr::new("cat"))));
        }
        variables.extend(command.env.iter().map(|(name, value)| (OsStr::new(name), &**value)));
        let pairs =
            variables.into_iter().map(|(name, value)| [name.as_bytes(), value.as_bytes()].join(&b'='));
        Ok(pairs.map(CString::new).collect::<Result<_, _>>()?)
    }
}
