//! Catching Ctrl-C for the length of one wait.
//!
//! A signal handler cannot be taken off again, so there is one for the whole process. It ends the process,
//! as Ctrl-C ordinarily does, whenever no [`Watch`] is alive.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, OnceLock};

use signal_hook::{consts::SIGINT, flag};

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
        self.flags.pressed.load(SeqCst)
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
    // Raising a valid signal cannot fail.
    let _ = signal_hook::low_level::raise(SIGINT);
}

fn install() -> io::Result<Flags> {
    let flags = Flags { pressed: Arc::default(), unwatched: Arc::new(true.into()) };
    flag::register_conditional_default(SIGINT, Arc::clone(&flags.unwatched))?;
    flag::register(SIGINT, Arc::clone(&flags.pressed))?;
    Ok(flags)
}
