//! Other processes: whether one still lives, and which files they are writing to.

use std::collections::HashSet;
use std::env;
use std::fs::{self, DirEntry};
use std::io::{IsTerminal, stderr, stdin};
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use nix::errno::Errno;
use nix::sys::signal::kill;
use nix::unistd::Pid;
use serde::{Deserialize, Serialize};

/// Told from a later one with the same id by its start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Process {
    id: i32,
    /// In clock ticks since the machine started, where `/proc` tells.
    started: Option<u64>,
}

impl Process {
    pub fn this() -> Self {
        Self::of(Pid::this())
    }

    /// The shell that this process was started from.
    pub fn shell() -> Self {
        Self::of(crate::journal::shell_id())
    }

    /// The same, if someone types at it. The commands of scripts share a session by chance.
    pub fn interactive_shell() -> Option<Self> {
        let is_typed =
            env::var_os("OTERMINUS_SESSION").is_some() || stdin().is_terminal() || stderr().is_terminal();
        is_typed.then(Self::shell)
    }

    pub fn lives(self) -> bool {
        let id = Pid::from_raw(self.id);
        self.id > 0 && kill(id, None) != Err(Errno::ESRCH) && Self::of(id) == self
    }

    fn of(id: Pid) -> Self {
        // Field 22 in proc_pid_stat(5), counted from the state, which follows the name and is field 3.
        const START_TIME: usize = 22 - 3;
        let facts = fs::read(format!("/proc/{id}/stat")).unwrap_or_default();
        let facts = String::from_utf8_lossy(&facts);
        let alive = facts.rsplit_once(") ").map(|(_, rest)| rest).filter(|rest| !rest.starts_with('Z'));
        Self {
            id: id.as_raw(),
            started: alive.and_then(|rest| rest.split(' ').nth(START_TIME)?.parse().ok()),
        }
    }
}

/// The device and inode numbers of the files that this user's processes have open for writing, where `/proc` tells.
pub fn files_being_written() -> HashSet<(u64, u64)> {
    let entries = |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().flatten();
    let is_process = |entry: &DirEntry| entry.file_name().as_encoded_bytes().iter().all(u8::is_ascii_digit);
    let descriptors =
        entries("/proc".into()).filter(is_process).flat_map(|process| entries(process.path().join("fd")));
    // The link's own mode shows how the file was opened.
    let writable = descriptors.filter(|link| link.metadata().is_ok_and(|about| about.mode() & 0o200 != 0));
    writable.filter_map(|link| link.path().metadata().ok()).map(|file| (file.dev(), file.ino())).collect()
}
