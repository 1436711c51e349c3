//! What happens as a line is entered, and at the prompt after it.

use nix::sys::signal::{kill, killpg};
use nix::unistd::Pid;

use super::protect;
use super::protocol::{Message, Response, State, Stopped, Verb};
use crate::interrupt::Watch;
use crate::journal::Ending;
use crate::judge::Judged;
use crate::plan::Dialogue;
use crate::request::{Offer, Sequel, Session, Start};
use crate::syntax::Shell;
use crate::ui::{self, Terminal, View};

/// Enter was pressed, and the shell waits to hear whether it may run the line.
pub fn enter(Message { mut state, line, jobs, .. }: Message, session: &Session, watch: &Watch) -> Response {
    let mut user = Quiet { text: String::new(), terminal: Terminal::new(View::Preview) };
    settle(&mut state.stopped, None, session, &mut user);
    state.jobs = jobs;
    let is_typed = state.armed.as_ref().is_none_or(|offer| offer.line != line);
    let mut work = || start(&line, &mut state, session, watch, &mut user);
    let (mut verb, was_slow) =
        if session.settings.protect && is_typed { protect::with_progress(work) } else { (work(), false) };
    // The spinner stood where the line did, which the shell draws again below any text.
    if let (Verb::Go(text), true) = (&mut verb, was_slow) {
        let is_saved = [&state.armed, &state.typed].into_iter().flatten().any(Offer::has_started);
        text.push_str(&ui::hint(if is_saved { "saved for undo" } else { "not saved for undo" }));
    }
    if matches!(&verb, Verb::Go(text) if text.is_empty())
        && let Some(rows) = protect::witness(&line, &state, session)
    {
        verb = Verb::Watch(rows);
    }
    Response { verb, state }
}

fn start(line: &str, state: &mut State, session: &Session, watch: &Watch, user: &mut Quiet) -> Verb {
    let judged = protect::judge(line, state, session);
    if let Some(ruin) = judged.as_ref().and_then(Judged::ruin)
        && state.warned.replace(line.into()).as_deref() != Some(line)
    {
        user.warn(&format!("not run: {ruin}"));
        return Verb::Stop(user.and_hint("Enter again runs it"));
    }
    let start = state.armed.as_mut().map_or(Start::Go, |offer| offer.start(line, session, user));
    if let Some(judged) = judged.as_ref().filter(|_| start == Start::Go && !watch.interrupted()) {
        protect::save(line, judged, state, session, user);
    }
    match start {
        // A save may finish before it notices Ctrl-C.
        Start::Go if !watch.interrupted() => Verb::Go(user.text.clone()),
        Start::Stop => Verb::Stop(user.and_hint("Enter again runs it without undo")),
        _ if judged.is_some() && state.armed.is_none() => {
            state.typed.take().inspect(|unrun| unrun.finish("", 0, session, user));
            Verb::Drop(user.and_hint("not run"))
        }
        _ => Verb::Stop(user.and_hint("not run")),
    }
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
    if let Some(judged) = protect::judge(&line, &state, session) {
        protect::save(&line, &judged, &mut state, session, &mut user);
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
    let State { armed, typed, held, next, mut stopped, jobs: earlier, .. } = state;
    let user = &mut Terminal::new(View::Preview);
    let status = statuses.first().copied().unwrap_or(0);
    if let Some(held) = held {
        held.offer.record(Ending::Declined, session, user);
    }
    settle(&mut stopped, Some(status), session, user);
    let mut sequel = None;
    for offer in armed.into_iter().chain(typed) {
        let jobs: Vec<_> = jobs.iter().copied().filter(|job| !earlier.contains(job)).collect();
        if offer.has_started() && !jobs.is_empty() {
            stopped.push(Stopped { offer, jobs, status });
        } else {
            offer.finish(&line, status, session, user);
            sequel = sequel.or_else(|| go_on(&offer, &line, status, session).filter(|_| !is_last));
        }
    }
    if is_last {
        stopped.drain(..).for_each(|job| job.offer.finish("", job.status, session, user));
        session.journal().end_session();
    }
    let waiting = sequel.clone().or_else(|| Some(next.as_ref()?.line.clone()));
    let state = State { armed: next, waiting, stopped, ..State::default() };
    Response { verb: sequel.map_or(Verb::Keep, Verb::Insert), state }
}

/// Says how a runbook stands after a step that ran at the prompt. Gives the command that goes on, if it can.
fn go_on(offer: &Offer, ran: &str, status: i32, session: &Session) -> Option<String> {
    let (Sequel { step, is_last, command }, ran) = (offer.sequel.as_ref()?, offer.as_run(ran)?);
    let is_finished = *is_last && ran.trim() == offer.line.trim();
    // bash's prompt cannot be filled in beforehand.
    let key = session.settings.widget_key.map(|key| format!("{key}, then Enter,"));
    let way = match session.host.shell {
        Shell::Bash => key.unwrap_or_else(|| format!("`{command}`")),
        _ => "Enter".into(),
    };
    ui::report(&ui::hint(&match status {
        0 if is_finished => format!("step {step} was the runbook's last"),
        0 => format!("{way} goes on with the runbook"),
        _ => format!(
            "step {step} failed ({status}); `{command}` takes it again, and --skip {step} passes over it"
        ),
    }));
    (status == 0 && !is_finished).then(|| command.clone())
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

impl Quiet {
    fn and_hint(&self, hint: &str) -> String {
        format!("{}{}", self.text, ui::hint(hint))
    }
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
