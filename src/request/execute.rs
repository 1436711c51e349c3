//! From a `run` verdict to the end of the command.

use std::collections::HashSet;

use super::{Answer, Finish, Reply, Response, Session, User};
use crate::exec::{self, Confirmed, Consent, Limits};
use crate::journal::{self, Journal, Run};
use crate::judge::{Action, Judged, Outcome};
use crate::plan::Origin;
use crate::undo::{self, Promise};

pub fn confirm_and_run(
    answer: &mut Answer,
    yes: bool,
    run: &Run,
    journal: &Journal,
    session: &Session,
    user: &mut dyn User,
) -> Result<Finish, journal::Error> {
    journal.ensure_not_paused()?;
    let promise = match confirm(answer, yes, session, user) {
        Ok(promise) => promise,
        Err(finish) => return Ok(finish),
    };
    let Some(confirmed) = answer.judged().and_then(Confirmed::new) else { return Ok(Finish::Stopped) };
    journal.dispatched(run)?;
    match undo::save(confirmed.judged(), run.id(), &session.settings) {
        Err(undo::Error::Interrupted) => return Ok(Finish::Unconfirmed(Response::Interrupted)),
        // The user agreed to a command that could be undone.
        Err(why) if promise.saves_files() => {
            user.warn(&format!(
                "not run, as it could not be undone after all: {why}; --no-undo runs it anyway"
            ));
            return Ok(Finish::Stopped);
        }
        Err(why @ undo::Error::Io { .. }) => user.warn(&why.to_string()),
        Ok(true) if !promise.saves_files() => user.warn(&format!(
            "this can be undone after all; `oterminus undo --purge {}` frees the space that takes",
            run.id()
        )),
        _ => {}
    }
    let ending = exec::run(&confirmed, &Limits::of(&session.settings), user);
    if let Err(why) = undo::seal(run.id(), &session.settings) {
        user.warn(&format!("undoing this will need --force: {why}"));
    }
    Ok(Finish::Ran(ending))
}

/// Asks, then judges again, since the files may have changed meanwhile. Asks anew for as long as it gets worse.
///
/// Gives what was promised about undo when the user agreed.
fn confirm(
    answer: &mut Answer,
    yes: bool,
    session: &Session,
    user: &mut dyn User,
) -> Result<Promise, Finish> {
    loop {
        let Reply::Command { proposal, judged } = &mut answer.reply else { return Err(Finish::Stopped) };
        let line = judged.line().filter(|_| judged.outcome() == Outcome::Run).ok_or(Finish::Stopped)?;
        let promise = undo::promise(judged, &session.settings);
        let response = match Consent::needed_for(judged) {
            Consent::Yes if yes && proposal.origin != Origin::Model => Response::Yes,
            consent => user.confirm(consent),
        };
        if response != Response::Yes {
            return Err(Finish::Unconfirmed(response));
        }
        let now = session.judge().thorough().line(line);
        let is_worse = is_worse(&now, judged);
        **judged = now;
        if !is_worse {
            return Ok(promise);
        }
        user.warn("on a second look it does more than the preview showed");
        user.preview(answer, session);
    }
}

fn is_worse(now: &Judged, shown: &Judged) -> bool {
    let (after, before) = (now.effects(), shown.effects());
    let loses_more = || {
        let listed: HashSet<_> = before.list.iter().collect();
        let mut losses =
            after.list.iter().filter(|effect| matches!(effect.action, Action::Delete | Action::Overwrite));
        after.deleted.files > before.deleted.files || losses.any(|effect| !listed.contains(effect))
    };
    now.outcome() > shown.outcome()
        || now.risk() > shown.risk()
        || (now.destructive() && !shown.destructive())
        // A partial list said "at least", so a longer one is no news.
        || (before.is_complete() && loses_more())
}
