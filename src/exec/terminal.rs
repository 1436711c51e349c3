//! The controlling terminal: who has its foreground, and in which modes.

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::{AsFd, BorrowedFd};

use nix::sys::termios::{
    FlushArg, InputFlags, LocalFlags, OutputFlags, SetArg, Termios, tcflush, tcgetattr, tcsetattr,
};
use nix::unistd::{Pid, getpgrp, tcgetpgrp, tcsetpgrp};

use super::signals::despite_background;

pub struct Terminal {
    device: File,
    /// The modes to go back to, once they may have been changed.
    saved: Option<Termios>,
    lent: bool,
}

impl Terminal {
    pub fn open() -> Option<Self> {
        let device = File::options().read(true).write(true).open("/dev/tty").ok()?;
        Some(Self { device, saved: None, lent: false })
    }

    pub fn is_lent(&self) -> bool {
        self.lent
    }

    /// False while this process is a background job.
    pub fn is_ours(&self) -> bool {
        self.lent || tcgetpgrp(&self.device) == Ok(getpgrp())
    }

    /// Gives the modes that programs expect. A line editor leaves its own in place while its widget runs.
    pub fn cook(&mut self) {
        if self.saved.is_some() || !self.is_ours() {
            return;
        }
        let Ok(found) = tcgetattr(&self.device) else { return };
        if !found.local_flags.contains(LocalFlags::ICANON) {
            let mut cooked = found.clone();
            cooked.local_flags |=
                LocalFlags::ICANON | LocalFlags::ECHO | LocalFlags::ISIG | LocalFlags::IEXTEN;
            cooked.input_flags |= InputFlags::ICRNL;
            cooked.input_flags -= InputFlags::INLCR;
            cooked.output_flags |= OutputFlags::OPOST | OutputFlags::ONLCR;
            let _ = tcsetattr(&self.device, SetArg::TCSADRAIN, &cooked);
        }
        self.saved = Some(found);
    }

    /// Stops typed keys from showing, as a line editor does.
    pub fn hush(&mut self) {
        let Some(found) = tcgetattr(&self.device).ok().filter(|_| self.is_ours()) else { return };
        let mut hushed = found.clone();
        hushed.local_flags -= LocalFlags::ICANON | LocalFlags::ECHO;
        let _ = tcsetattr(&self.device, SetArg::TCSADRAIN, &hushed);
        self.saved.get_or_insert(found);
    }

    pub fn discard_input(&self) {
        let _ = tcflush(&self.device, FlushArg::TCIFLUSH);
    }

    /// Whether a line editor's modes are in force.
    pub fn is_raw(&self) -> bool {
        tcgetattr(&self.device).is_ok_and(|modes| !modes.local_flags.contains(LocalFlags::ICANON))
    }

    /// Puts `group` in the foreground, unless the foreground is not ours to give.
    pub fn lend(&mut self, group: Pid) -> bool {
        self.cook();
        self.lent = self.is_ours() && despite_background(|| tcsetpgrp(&self.device, group)).is_ok();
        self.lent
    }

    /// Takes the foreground back and leaves the modes as they were found.
    pub fn restore(&mut self) {
        despite_background(|| {
            if std::mem::take(&mut self.lent) {
                let _ = tcsetpgrp(&self.device, getpgrp());
            }
            if let Some(modes) = self.saved.take() {
                let _ = tcsetattr(&self.device, SetArg::TCSADRAIN, &modes);
            }
        });
    }

    /// Drops what was typed earlier, so that it cannot answer a question that it never saw.
    pub fn prepare_question(&mut self) {
        self.cook();
        self.discard_input();
    }

    /// Reads the answer to a question whose default is yes. Only to be called when a line is waiting.
    pub fn agrees(&mut self) -> bool {
        let mut line = [0; 4096];
        let length = self.device.read(&mut line).unwrap_or(0);
        length > 0 && !matches!(line[..length].trim_ascii_start().first(), Some(b'n' | b'N'))
    }

    /// Ends the line of a question that was never answered.
    pub fn withdraw_question(&mut self) {
        self.discard_input();
        let _ = self.device.write_all(b"\n");
    }
}

impl AsFd for Terminal {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.device.as_fd()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.restore();
    }
}
