//! Keeps Ctrl-C from a shell that cannot trap it, by holding the terminal in a process group of our own.
//!
//! Before 5.1, bash loses Ctrl-C for the rest of the line once a widget has touched its trap.

use std::env;
use std::sync::Arc;

use nix::unistd::{Pid, getpgrp, setpgid, tcsetpgrp};
use signal_hook::consts::{SIGQUIT, SIGTSTP};

use crate::exec::{Tty, despite_background};

pub struct Shield {
    tty: Tty,
    shell: Pid,
}

impl Shield {
    /// `None` unless the shell asked for it.
    pub fn raise() -> Option<Self> {
        env::var_os("OTERMINUS_UNTRAPPED").filter(|value| !value.is_empty())?;
        let shield = Self { tty: Tty::open().filter(Tty::is_ours)?, shell: getpgrp() };
        // These keys would end or stop this process while the shell waits for its terminal.
        for signal in [SIGQUIT, SIGTSTP] {
            signal_hook::flag::register(signal, Arc::default()).ok()?;
        }
        shield.take_foreground(Pid::this()).then_some(shield)
    }

    fn take_foreground(&self, group: Pid) -> bool {
        setpgid(Pid::this(), group).and_then(|()| despite_background(|| tcsetpgrp(&self.tty, group))).is_ok()
    }
}

impl Drop for Shield {
    fn drop(&mut self) {
        self.take_foreground(self.shell);
    }
}
