//! A program on a pseudo-terminal, and the screen that it draws.

use std::io::{Read, Write};
use std::process::Command;
use std::sync::{Arc, Condvar, Mutex};
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, ExitStatus, MasterPty, PtySize};
use vt100::{Callbacks, Parser, Screen};

use super::PATIENCE;

pub const ENTER: &str = "\r";
pub const CTRL_C: &str = "\x03";

pub struct Terminal {
    child: Box<dyn Child + Send + Sync>,
    shared: Arc<Shared>,
    master: Box<dyn MasterPty + Send>,
}

struct Shared {
    parser: Mutex<Parser<Keyboard>>,
    drawn: Condvar,
}

/// The program's input: keys, and answers to its questions about the terminal.
struct Keyboard(Box<dyn Write + Send>);

impl Callbacks for Keyboard {
    fn unhandled_csi(
        &mut self,
        screen: &mut Screen,
        mark: Option<u8>,
        _: Option<u8>,
        params: &[&[u16]],
        c: char,
    ) {
        let (row, column) = screen.cursor_position();
        let answer = match (mark, params, c) {
            (None, _, 'c') => "\x1b[?62c".into(),
            (None, [[5]], 'n') => "\x1b[0n".into(),
            (None, [[6]], 'n') => format!("\x1b[{};{}R", row + 1, column + 1),
            _ => return,
        };
        // The program may have ended since it asked.
        let _ = self.0.write_all(answer.as_bytes());
    }
}

impl Terminal {
    /// Starts a command made by `Sandbox::program` on a screen that is roomy enough not to scroll or wrap.
    pub fn start(command: &Command) -> Self {
        Self::sized(command, 100, 160)
    }

    pub fn sized(command: &Command, rows: u16, cols: u16) -> Self {
        let pty =
            portable_pty::native_pty_system().openpty(PtySize { rows, cols, ..PtySize::default() }).unwrap();
        let mut builder = CommandBuilder::new(command.get_program());
        builder.args(command.get_args());
        builder.cwd(command.get_current_dir().unwrap());
        builder.env_clear();
        builder.env("TERM", "xterm-256color");
        for (name, value) in command.get_envs() {
            value.inspect(|value| builder.env(name, value));
        }
        let child = pty.slave.spawn_command(builder).unwrap_or_else(|error| panic!("{command:?}: {error}"));
        let keyboard = Keyboard(pty.master.take_writer().unwrap());
        let parser =
            Parser::new_with_callbacks(rows.try_into().unwrap(), cols.try_into().unwrap(), 0, keyboard);
        let shared = Arc::new(Shared { parser: Mutex::new(parser), drawn: Condvar::new() });
        let (mut output, screen) = (pty.master.try_clone_reader().unwrap(), Arc::clone(&shared));
        std::thread::spawn(move || {
            let mut bytes = [0; 8192];
            while let Ok(count @ 1..) = output.read(&mut bytes) {
                screen.parser.lock().unwrap().process(&bytes[..count]);
                screen.drawn.notify_all();
            }
        });
        Self { child, shared, master: pty.master }
    }

    /// Types text or keys.
    pub fn send(&self, keys: &str) -> &Self {
        self.shared.parser.lock().unwrap().callbacks_mut().0.write_all(keys.as_bytes()).unwrap();
        self
    }

    pub fn resize(&self, rows: u16, cols: u16) -> &Self {
        let mut parser = self.shared.parser.lock().unwrap();
        parser.screen_mut().set_size(rows.try_into().unwrap(), cols.try_into().unwrap());
        self.master.resize(PtySize { rows, cols, ..PtySize::default() }).unwrap();
        self
    }

    /// The text on the screen now. Wait for something first: the program draws in its own time.
    pub fn screen(&self) -> String {
        self.shared.parser.lock().unwrap().screen().contents()
    }

    #[track_caller]
    pub fn wait_for(&self, text: &str) -> &Self {
        self.wait_until(&format!("{text:?}"), |screen| screen.contents().contains(text))
    }

    /// Panics with the screen if the condition does not come true. It may also look at other things, such as files.
    #[track_caller]
    pub fn wait_until(&self, what: &str, condition: impl FnMut(&Screen) -> bool) -> &Self {
        let came = self.comes_within(PATIENCE, condition);
        assert!(came, "gave up waiting for {what}. The screen:\n{}\n", self.screen().trim_end());
        self
    }

    pub fn comes_within(&self, time: Duration, mut condition: impl FnMut(&Screen) -> bool) -> bool {
        let deadline = Instant::now() + time;
        let mut parser = self.shared.parser.lock().unwrap();
        while !condition(parser.screen()) {
            if Instant::now() > deadline {
                return false;
            }
            parser = self.shared.drawn.wait_timeout(parser, Duration::from_millis(20)).unwrap().0;
        }
        true
    }

    /// Waits until the program reads single keys. A prompt is drawn a moment before that.
    #[track_caller]
    pub fn wait_for_raw_mode(&self) -> &Self {
        let is_raw = || self.master.get_termios().unwrap().local_flags.bits() & nix::libc::ICANON == 0;
        super::wait_until("raw mode", is_raw);
        self
    }

    #[track_caller]
    pub fn wait_for_exit(&mut self) -> ExitStatus {
        let deadline = Instant::now() + PATIENCE;
        loop {
            match self.child.try_wait().unwrap() {
                Some(status) => return status,
                None if Instant::now() > deadline => {
                    panic!("it is still running. The screen:\n{}", self.screen())
                }
                None => std::thread::sleep(Duration::from_millis(10)),
            }
        }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if self.child.try_wait().is_ok_and(|status| status.is_none()) {
            let _ = self.child.kill();
            let _ = self.child.wait();
        }
    }
}
