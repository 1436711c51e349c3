//! A few rows below the cursor that are drawn again and again, and the keys that are pressed meanwhile.
//!
//! Between drawings the cursor rests on the first row. However the terminal then rewraps the others, erasing
//! from there down takes them all away, so nothing needs to ask where the cursor is.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::time::Duration;

use console::Term;
use nix::sys::termios::{FlushArg, InputFlags, LocalFlags, SetArg, Termios, tcflush, tcgetattr, tcsetattr};
use nix::unistd::{getpgrp, tcgetpgrp};

use crate::interrupt::has_input;

/// How soon a resize or a late row shows.
const TICK: Duration = Duration::from_millis(50);
/// From the second column down, since tmux would copy a screen that is erased from its corner to the scrollback.
const ERASE: &str = "\r\x1b[K\x1b[C\x1b[J\r";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Up,
    Down,
    PageUp,
    PageDown,
    ToggleAll,
    Enter,
    Tab,
    Save,
    Backspace,
    ClearText,
    Char(char),
    Escape,
    Interrupt,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub columns: usize,
    pub rows: usize,
}

/// Lines that fit the screen, and the cursor's column on the first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    pub lines: Vec<String>,
    pub cursor: usize,
}

pub struct Screen {
    tty: File,
    modes: Termios,
    drawn: Option<(Picture, Size)>,
}

/// The controlling terminal, unless this is a background job, which would be stopped for reading it.
pub fn tty() -> Option<File> {
    let tty = File::options().read(true).write(true).open("/dev/tty").ok()?;
    (tcgetpgrp(&tty) == Ok(getpgrp())).then_some(tty)
}

/// The terminal, if somebody is there to see a screen and to answer.
pub fn attended() -> Option<File> {
    let can_draw = Term::stderr().is_term() && std::env::var_os("TERM").is_none_or(|name| name != "dumb");
    tty().filter(|_| can_draw)
}

impl Screen {
    pub fn open() -> Option<Self> {
        let tty = attended()?;
        let modes = tcgetattr(&tty).ok()?;
        let mut raw = modes.clone();
        raw.local_flags -= LocalFlags::ICANON | LocalFlags::ECHO | LocalFlags::ISIG | LocalFlags::IEXTEN;
        raw.input_flags -= InputFlags::IXON;
        // Flushing drops what was typed earlier, which was no answer to this.
        tcsetattr(&tty, SetArg::TCSAFLUSH, &raw).ok()?;
        Some(Self { tty, modes, drawn: None })
    }

    pub fn draw(&mut self, picture: impl FnOnce(Size) -> Picture) -> io::Result<()> {
        let (rows, columns) = Term::stderr().size();
        let size = Size { columns: columns.into(), rows: rows.into() };
        let next = (picture(size), size);
        if self.drawn.as_ref() == Some(&next) {
            return Ok(());
        }
        let Picture { lines, cursor } = &self.drawn.insert(next).0;
        let up = "\x1b[A".repeat(lines.len().saturating_sub(1));
        // Wrapping is off meanwhile, in case the screen has just shrunk.
        let text = format!("\x1b[?7l{ERASE}{}{up}\x1b[{}G\x1b[?7h", lines.join("\r\n"), cursor + 1);
        self.tty.write_all(text.as_bytes())
    }

    /// Waits a moment for a key. `None` if none came that means anything here.
    pub fn key(&self) -> io::Result<Option<Key>> {
        use console::Key as Raw;
        Ok(self.raw_key()?.and_then(|raw| match raw {
            Raw::ArrowUp | Raw::BackTab | Raw::Char('\x10') => Some(Key::Up),
            Raw::ArrowDown | Raw::Char('\x0e') => Some(Key::Down),
            Raw::PageUp => Some(Key::PageUp),
            Raw::PageDown => Some(Key::PageDown),
            Raw::Char('\x14') => Some(Key::ToggleAll),
            Raw::Enter => Some(Key::Enter),
            Raw::Tab => Some(Key::Tab),
            Raw::Char('\x13') => Some(Key::Save),
            Raw::Backspace => Some(Key::Backspace),
            Raw::Char('\x15' | '\x17') => Some(Key::ClearText),
            Raw::Escape | Raw::Char('\x04') => Some(Key::Escape),
            Raw::CtrlC => Some(Key::Interrupt),
            Raw::Char(c) if !c.is_control() => Some(Key::Char(c)),
            Raw::UnknownEscSeq(start) => self.rest_of(start),
            _ => None,
        }))
    }

    /// `console` stops short in a long sequence, and in the arrows that zsh and fish ask the terminal for.
    fn rest_of(&self, mut sequence: Vec<char>) -> Option<Key> {
        let is_open = |sequence: &[char]| match sequence {
            ['O' | '['] => true,
            ['[', .., last] => !('@'..='~').contains(last),
            _ => false,
        };
        while is_open(&sequence) {
            let console::Key::Char(next) = self.raw_key().ok()?? else { return None };
            sequence.push(next);
        }
        match sequence[..] {
            ['O', 'A'] => Some(Key::Up),
            ['O', 'B'] => Some(Key::Down),
            ['\x1b'] => Some(Key::Escape),
            _ => None,
        }
    }

    fn raw_key(&self) -> io::Result<Option<console::Key>> {
        has_input(self.tty.as_fd(), TICK)?.then(|| Term::stderr().read_key_raw()).transpose()
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // A second Enter, or the rest of a paste, must not answer what comes next.
        let _ = tcflush(&self.tty, FlushArg::TCIFLUSH);
        let _ = tcsetattr(&self.tty, SetArg::TCSADRAIN, &self.modes);
        let _ = self.tty.write_all(ERASE.as_bytes());
    }
}
