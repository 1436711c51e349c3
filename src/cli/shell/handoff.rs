//! How a one-shot reaches the shell that called it.
//!
//! It leaves a file in the private runtime folder, which the wrapper function then asks for. Reading a pipe
//! instead would put the one-shot in a subshell, out of reach of job control.

use std::path::PathBuf;
use std::{env, fs};

use nix::unistd::Pid;

use super::protocol::{Response, State, Verb};
use crate::catalog::Catalog;
use crate::config::{Paths, private};
use crate::exec::Tty;
use crate::journal::Ending;
use crate::judge::{Builtin, Judged};
use crate::request::{Answer, Offer, Session, User};
use crate::syntax::Shell;
use crate::ui::{self, Terminal};

pub struct Handoff {
    file: PathBuf,
    /// The shell's name and version.
    shell: String,
}

impl Handoff {
    /// `None` unless the wrapper function, in the interactive shell itself, started this process.
    pub fn open(paths: &Paths) -> Option<Self> {
        env::var_os("OTERMINUS_WRAPPED")?;
        let handoff = Self::of(paths).filter(|_| session_pid() == Some(Pid::parent()))?;
        // A one-shot that was suspended finishes after its wrapper has gone.
        let _stale = fs::remove_file(&handoff.file);
        Some(handoff)
    }

    /// The quoting of the shell whose wrapper function started this process.
    pub fn quoting() -> Shell {
        let is_fish = env::var_os("OTERMINUS_WRAPPED").is_some() && shell().starts_with("fish");
        if is_fish { Shell::Fish } else { Shell::Posix }
    }

    /// Previews a command and leaves it for the next prompt.
    pub fn insert(&self, answer: &Answer, session: &Session, user: &mut Terminal) {
        if env::var("OTERMINUS_WRAPPED").as_deref() == Ok("unhooked") {
            // With no hook, nothing is saved before the line runs.
            let mut settings = session.settings.clone();
            settings.undo_enabled = false;
            let (host, catalog) = (session.host.clone(), Catalog::builtin());
            user.preview(answer, &Session { host, settings, catalog, own_history: false });
        } else {
            user.preview(answer, session);
        }
        let Some(judged) = answer.judged() else { return };
        let offer = Offer::new(judged.command(session.host.shell).unwrap_or_default(), answer, session, user);
        let state = State { armed: Some(offer.clone()), ..State::default() };
        let is_left = self.leave(&Response { verb: Verb::Insert(offer.line.clone()), state });
        offer.record(if is_left { Ending::Inserted } else { Ending::NotRun }, session, user);
        ui::report(&match (is_left, self.shell.starts_with("bash")) {
            (true, true) => ui::hint("yours to run: press Up to get it"),
            (true, false) => ui::hint("yours to run"),
            (false, _) => ui::not_run(judged).unwrap_or_default(),
        });
    }

    /// Makes the shell follow, if the executor has changed this process's folder.
    pub fn follow(&self, answer: &Answer, session: &Session) {
        let Some(now) = env::current_dir().ok().filter(|now| *now != session.host.cwd) else { return };
        // The line may have named it through a link, as the shell should too.
        let commands = answer.judged().into_iter().flat_map(Judged::invocations);
        let mut named = commands.filter_map(|command| match &command.builtin {
            Some(Builtin::Cd(folder)) => Some(folder),
            _ => None,
        });
        let folder = named.find(|folder| folder.canonicalize().is_ok_and(|real| real == now)).unwrap_or(&now);
        self.leave(&Response { verb: Verb::Cd(folder.into()), state: State::default() });
    }

    /// What the last one-shot left, once.
    pub(super) fn collect() -> Response {
        let left = Paths::from_env().ok().and_then(|paths| {
            let file = Self::of(&paths).filter(|handoff| handoff.file.exists())?.file;
            let bytes = private::claim_folder(&paths.runtime).and_then(|()| fs::read(&file)).ok()?;
            fs::remove_file(file).ok()?;
            serde_json::from_slice(&bytes).ok()
        });
        if let Some(Response { verb: Verb::Insert(_), .. }) = left {
            // An Enter typed while waiting would run it unseen.
            Tty::open().iter().for_each(Tty::discard_input);
        }
        left.unwrap_or(Response { verb: Verb::Keep, state: State::default() })
    }

    fn of(paths: &Paths) -> Option<Self> {
        Some(Self { file: paths.runtime.join(format!("handoff-{}", session_pid()?)), shell: shell() })
    }

    fn leave(&self, response: &Response) -> bool {
        let claimed = self.file.parent().map_or(Ok(()), private::claim_folder);
        let left = claimed.and_then(|()| fs::write(&self.file, serde_json::to_vec(response)?));
        left.inspect_err(|cause| ui::warn(format_args!("cannot write {}: {cause}", self.file.display())))
            .is_ok()
    }
}

fn session_pid() -> Option<Pid> {
    env::var("OTERMINUS_SESSION").ok()?.parse().ok().map(Pid::from_raw)
}

fn shell() -> String {
    env::var("OTERMINUS_SHELL").unwrap_or_default()
}
