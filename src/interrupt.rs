//! Catching Ctrl-C for the length of one wait.
//!
//! A signal handler cannot be taken off again, so there is one for the whole process. It ends the process,
//! as Ctrl-C ordinarily does, whenever no [`Watch`] is alive.

use std::cell::OnceCell;
use std::io;
use std::os::fd::BorrowedFd;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use nix::errno::Errno;
use nix::sys::select::{FdSet, select};
use nix::sys::time::{TimeVal, TimeValLike};
use signal_hook::{consts::SIGINT, flag};

thread_local! {
    /// Set once nobody waits for this thread's work any more.
    static CALLED_OFF: OnceCell<Arc<AtomicBool>> = const { OnceCell::new() };
}

struct Flags {
    pressed: Arc<AtomicBool>,
    unwatched: Arc<AtomicBool>,
}

/// While this lives, Ctrl-C is noted and does not end the process.
pub struct Watch {
    flags: &'static Flags,
    outermost: bool,
}

impl Watch {
    pub fn start() -> io::Result<Self> {
        static FLAGS: OnceLock<Result<Flags, io::ErrorKind>> = OnceLock::new();
        let flags =
            FLAGS.get_or_init(|| install().map_err(|error| error.kind())).as_ref().map_err(|kind| *kind)?;
        let outermost = flags.unwatched.swap(false, SeqCst);
        Ok(Self { flags, outermost })
    }

    pub fn interrupted(&self) -> bool {
        self.flags.pressed.load(SeqCst) || is_called_off()
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        if self.outermost {
            self.flags.unwatched.store(true, SeqCst);
            self.flags.pressed.store(false, SeqCst);
        }
    }
}

/// Gives a Ctrl-C that was noted the effect that it would have now.
pub fn pass_on() {
    if !is_called_off() {
        // Raising a valid signal cannot fail.
        let _ = signal_hook::low_level::raise(SIGINT);
    }
}

/// Waits at most `longest` for a key, or for a signal. This is `select`, as macOS cannot `poll` a terminal.
pub fn has_input(terminal: BorrowedFd, longest: Duration) -> io::Result<bool> {
    let mut ready = FdSet::new();
    ready.insert(terminal);
    let mut longest = TimeVal::milliseconds(longest.as_millis() as i64);
    match select(None, &mut ready, None, None, &mut longest) {
        Err(Errno::EINTR) => Ok(false),
        count => Ok(count? > 0),
    }
}

/// Runs `background` on a thread for as long as `foreground` takes. Then its waits end as they do at Ctrl-C.
pub fn beside<T>(background: impl FnOnce() + Send, foreground: impl FnOnce() -> T) -> T {
    let called_off = Arc::<AtomicBool>::default();
    std::thread::scope(|scope| {
        // With no thread to be had, the foreground goes on alone.
        let _ = std::thread::Builder::new().spawn_scoped(scope, || {
            let _ = CALLED_OFF.with(|own| own.set(Arc::clone(&called_off)));
            background();
        });
        let result = foreground();
        called_off.store(true, SeqCst);
        result
    })
}

fn is_called_off() -> bool {
    CALLED_OFF.with(|own| own.get().is_some_and(|flag| flag.load(SeqCst)))
}

fn install() -> io::Result<Flags> {
    let flags = Flags { pressed: Arc::default(), unwatched: Arc::new(true.into()) };
    flag::register_conditional_default(SIGINT, Arc::clone(&flags.unwatched))?;
    flag::register(SIGINT, Arc::clone(&flags.pressed))?;
    Ok(flags)
}
