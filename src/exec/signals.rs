//! Turns signals into bytes on a socket, so that one `poll` waits for everything.
//!
//! The signals that end or stop a process are blocked and collected by a thread. No handler is installed for
//! them, so after a run they do exactly what they did before it.

use std::io::{self, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::thread::JoinHandleExt;
use std::thread::{self, JoinHandle};

use nix::sys::pthread::pthread_kill;
use nix::sys::signal::Signal::{self, SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGUSR2, SIGWINCH};
use nix::sys::signal::{SigSet, SigmaskHow};
use signal_hook::SigId;
use signal_hook::low_level::{pipe, unregister};

const COLLECTED: [Signal; 5] = [SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP];
/// Ends the collecting thread.
const DISMISS: Signal = SIGUSR2;

pub struct Signals {
    reader: UnixStream,
    writer: UnixStream,
    /// A child's change of state and a resized window only wake the reader.
    wakers: Vec<SigId>,
    collector: Option<JoinHandle<()>>,
    mask_before: SigSet,
}

impl Signals {
    pub fn start() -> io::Result<Self> {
        let (reader, writer) = UnixStream::pair()?;
        reader.set_nonblocking(true)?;
        writer.set_nonblocking(true)?;
        let mask_before = SigSet::thread_get_mask()?;
        let mut signals = Self { reader, writer, wakers: Vec::new(), collector: None, mask_before };
        for signal in [SIGCHLD, SIGWINCH] {
            signals.wakers.push(pipe::register(signal as i32, signals.writer.try_clone()?)?);
        }
        signals.collect()?;
        Ok(signals)
    }

    /// The collected signals that have come since the last call.
    pub fn take(&mut self) -> Vec<Signal> {
        let mut bytes = Vec::new();
        // The socket never ends, so this fails once it is empty.
        let _ = self.reader.read_to_end(&mut bytes);
        COLLECTED.into_iter().filter(|&signal| bytes.contains(&(signal as u8))).collect()
    }

    /// Lets signals have their usual effect for the length of `action`.
    pub fn released(&mut self, action: impl FnOnce()) -> io::Result<()> {
        self.release();
        action();
        self.collect()
    }

    fn collect(&mut self) -> io::Result<()> {
        let set: SigSet = COLLECTED.into_iter().chain([DISMISS]).collect();
        let mut writer = self.writer.try_clone()?;
        set.thread_block()?;
        self.collector = Some(thread::Builder::new().spawn(move || {
            while let Some(signal) = set.wait().ok().filter(|&signal| signal != DISMISS) {
                if signal != SIGHUP || !ignores_hangup() {
                    let _ = writer.write(&[signal as u8]);
                }
            }
        })?);
        Ok(())
    }

    fn release(&mut self) {
        if let Some(collector) = self.collector.take()
            && pthread_kill(collector.as_pthread_t() as _, DISMISS).is_ok()
        {
            let _ = collector.join();
        }
        let _ = self.mask_before.thread_set_mask();
    }
}

impl AsFd for Signals {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.reader.as_fd()
    }
}

impl Drop for Signals {
    fn drop(&mut self) {
        self.release();
        for waker in self.wakers.drain(..) {
            unregister(waker);
        }
    }
}

/// Lets `action` use the terminal from the background, which would otherwise stop this process.
pub fn despite_background<T>(action: impl FnOnce() -> T) -> T {
    let before = SigSet::from(Signal::SIGTTOU).thread_swap_mask(SigmaskHow::SIG_BLOCK);
    let result = action();
    let _ = before.and_then(|mask| mask.thread_set_mask());
    result
}

/// Linux hands over a blocked signal even if it is ignored, which would defeat `nohup`.
fn ignores_hangup() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored =
        status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    ignored.is_some_and(|mask| mask & (1 << (SIGHUP as u8 - 1)) != 0)
}
