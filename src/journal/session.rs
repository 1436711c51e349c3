//! History that lasts as long as one shell, terminal or REPL, in a file of the private runtime folder.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::{env, fs, io};

use nix::errno::Errno;
use nix::sys::signal::kill;
use nix::unistd::{Pid, getsid};

use super::{Journal, Log};
use crate::config::{Paths, private};

const PREFIX: &str = "session-";

/// The process whose life the session lasts for.
pub(super) struct Session(Pid);

impl Session {
    pub fn of_shell() -> Self {
        Self(shell_id())
    }

    pub fn of_process() -> Self {
        Self(Pid::this())
    }

    pub fn id(&self) -> i32 {
        self.0.as_raw()
    }

    pub fn log(&self, paths: &Paths) -> io::Result<Log> {
        private::claim_folder(&paths.runtime)?;
        // Ids belong to a state folder, and one shell may use several by changing HOME.
        let state = BuildHasherDefault::<DefaultHasher>::default().hash_one(&paths.state);
        let path = paths.runtime.join(format!("{PREFIX}{}-{state:x}.jsonl", self.0));
        if !path.exists() {
            remove_where(paths, is_dead);
        }
        Ok(Log::at(&path))
    }

    pub fn end(&self, paths: &Paths) {
        if paths.runtime.exists() && private::claim_folder(&paths.runtime).is_ok() {
            remove_where(paths, |owner| owner == self.0 || is_dead(owner));
        }
    }
}

impl Journal<'_> {
    /// Whether this session has yet to be given this advice. From now on it has.
    pub fn is_news(&self, advice: &str) -> bool {
        let paths = &self.settings.paths;
        let topic = BuildHasherDefault::<DefaultHasher>::default().hash_one((&paths.state, advice));
        let mark = paths.runtime.join(format!("{PREFIX}{}-{topic:x}.told", self.session.0));
        let made = private::claim_folder(&paths.runtime).and_then(|()| fs::File::create_new(mark));
        !made.is_err_and(|cause| cause.kind() == io::ErrorKind::AlreadyExists)
    }
}

/// The shell that the integration names, else the leader of the terminal's session.
pub fn shell_id() -> Pid {
    let named = env::var("OTERMINUS_SESSION").ok().and_then(|pid| parse_pid(&pid));
    named.or_else(|| getsid(None).ok()).unwrap_or_else(Pid::parent)
}

fn parse_pid(text: &str) -> Option<Pid> {
    text.parse().ok().filter(|pid| *pid > 0).map(Pid::from_raw)
}

fn is_dead(owner: Pid) -> bool {
    kill(owner, None) == Err(Errno::ESRCH)
}

fn remove_where(paths: &Paths, is_over: impl Fn(Pid) -> bool) {
    for entry in fs::read_dir(&paths.runtime).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let owner = name.to_str().and_then(|name| parse_pid(name.strip_prefix(PREFIX)?.split('-').next()?));
        if owner.is_some_and(&is_over) {
            fs::remove_file(entry.path()).ok();
        }
    }
}
