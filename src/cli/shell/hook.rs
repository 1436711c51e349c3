//! What happens as a line is entered, and at the prompt after it.

use nix::sys::signal::{kill, killpg};
use nix::unistd::Pid;

use super::protocol::{Message, Response, State, Stopped, Verb};
use crate::interrupt::Watch;
use crate::journal::Ending;
use crate::plan::Dialogue;
use crate::request::{Session, Start};
use crate::ui::{self, Terminal, View};

/// Enter was pressed, and the shell waits to hear whether it may run the line.
pub fn enter(Message { mut state, line, jobs, .. }: Message, session: &Session, watch: &Watch) -> Response {
    let mut user = Quiet { text: String::new(), terminal: Terminal::new(View::Preview) };
    settle(&mut state.stopped, None, session, &mut user);
    state.jobs = jobs;
    let verb = match state.armed.as_mut().map(|offer| offer.start(&line, session, &mut user)) {
        // A save may finish before it notices Ctrl-C.
        None | Some(Start::Go) if !watch.interrupted() => Verb::Go(user.text),
        Some(Start::Stop) => Verb::Stop(user.text + &ui::hint("Enter again runs it without undo")),
        _ => Verb::Stop(user.text + &ui::hint("not run")),
    };
    Response { verb, state }
}

/// The shell will run the line whatever the answer: it was accepted by a key that we do not watch.
pub fn before(Message { mut state, line, jobs, .. }: Message, session: &Session) -> Response {
    let mut user = Quiet { text: String::new(), terminal: Terminal::new(View::Preview) };
    settle(&mut state.stopped, None, session, &mut user);
    state.jobs = jobs;
    if let Some(offer) = &mut state.armed
        && offer.start(&line, session, &mut user) == Start::Stop
    {
        user.text = user.text.replacen("not run, as it", "this", 1);
        offer.start(&line, session, &mut user);
    }
    ui::report(&user.text);
    Response { verb: Verb::Keep, state }
}

/// The next prompt has come or, with `is_last`, the shell is ending.
pub fn after(
    Message { state, line, statuses, jobs, .. }: Message,
    is_last: bool,
    session: &Session,
) -> Response {
    let State { armed, held, next, mut stopped, jobs: earlier, .. } = state;
    let user = &mut Terminal::new(View::Preview);
    let status = statuses.first().copied().unwrap_or(0);
    if let Some(held) = held {
        held.offer.record(Ending::Declined, session, user);
    }
    settle(&mut stopped, Some(status), session, user);
    if let Some(offer) = armed {
        let jobs: Vec<_> = jobs.into_iter().filter(|job| !earlier.contains(job)).collect();
        if offer.has_started() && !jobs.is_empty() {
            stopped.push(Stopped { offer, jobs, status });
        } else {
            offer.finish(&line, status, session, user);
        }
    }
    if is_last {
        stopped.drain(..).for_each(|job| job.offer.finish("", job.status, session, user));
        session.journal().end_session();
    }
    Response { verb: Verb::Keep, state: State { armed: next, stopped, ..State::default() } }
}

/// Finishes each stopped line whose jobs have ended. `status` is that of a line that may have resumed it.
fn settle(stopped: &mut Vec<Stopped>, status: Option<i32>, session: &Session, user: &mut dyn Dialogue) {
    let lives =
        |&job: &i32| killpg(Pid::from_raw(job), None).or_else(|_| kill(Pid::from_raw(job), None)).is_ok();
    for ended in stopped.extract_if(.., |line| !line.jobs.iter().any(lives)) {
        ended.offer.finish("", status.unwrap_or(ended.status), session, user);
    }
}

/// Keeps warnings for the shell to print, since its line editor still has the screen.
struct Quiet {
    text: String,
    terminal: Terminal,
}

impl Dialogue for Quiet {
    fn choose(&mut self, _: &str, _: &[String]) -> Option<usize> {
        None
    }

    fn warn(&mut self, text: &str) {
        self.text.extend(["oterminus: ", &ui::escape(text), "\n"]);
    }

    fn waiting(&mut self, on: Option<&str>) {
        self.terminal.waiting(on);
    }
}
