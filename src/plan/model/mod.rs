//! The planner for what the rules leave: ask a model, mend and check its answer, and try once more if it fails.

mod asked;
mod critic;
mod draft;
mod link;
mod normalise;
mod prompt;
pub mod reply;
mod retrieve;
#[cfg(test)]
mod tests;
mod transforms;

use super::answer::Planner;
use super::{Context, Declined, Dialogue, Origin, Proposal, Source};
use crate::catalog::Risk;
use crate::config::{self, Settings};
use crate::ground::Ground;
use crate::journal::Journal;
use crate::judge::Judge;
use crate::model::{Failure, Message};
use crate::redact::Secrets;
use crate::syntax::{self, Host};
use asked::{Asked, Intent};
use critic::Severity;
use draft::Scene;
pub use draft::deletes;
use link::Link;
pub use prompt::Task;
use reply::Unusable;
use retrieve::Nearby;
use transforms::{Finding, Reviewed};

/// A server goes on reading a long prompt for minutes after its client has gone.
const MAX_TASK_CHARS: usize = 2000;

/// Answers a request, revises a command, or corrects one that failed.
pub fn solve(
    task: Task,
    context: &Context,
    settings: &Settings,
    journal: &Journal,
    dialogue: &mut dyn Dialogue,
) -> Result<Proposal, Declined> {
    if task.text().chars().count() > MAX_TASK_CHARS {
        return Err(Declined::because(format!(
            "that is too long for a model; say it in under {MAX_TASK_CHARS} characters"
        )));
    }
    let link = Link::open(settings, context.host, journal, dialogue).map_err(|error| {
        // Where the rules have their own reason to give, a user without a model is told so once.
        let is_optional = settings.planner == config::Planner::Auto && !dialogue.is_program();
        let is_missing = matches!(&error, link::Error::Server(failure) if failure.is_lack());
        let advice =
            Some(explain(&error)).filter(|advice| !(is_optional && is_missing) || journal.is_news(advice));
        Declined::because(advice.unwrap_or_default())
    })?;
    let ground = Ground::new(context.host);
    let judge = Judge::new(context.host, context.catalog, settings);
    let asked = read_task(task, &ground, &judge);
    let mut secrets = Secrets::new(context.catalog);
    task.learn(&mut secrets);
    let planner = Planner { ground: &ground, library: context.library };
    let nearby = if let Task::Request(text) = task { Nearby::of(text, planner) } else { Nearby::default() };
    let scene = Scene { context: *context, ground: &ground, judge: &judge, asked: &asked, nearby: &nearby };
    let mut talk = Talk { link, scene, secrets, trace: Vec::new() };

    let place = talk.link.remote_host.as_ref().map(|host| format!(" at {host}")).unwrap_or_default();
    dialogue.waiting(Some(&format!("asking {}{place}", talk.link.model)));
    let best = talk.best_answer(prompt::messages(task, &nearby.examples, context.host));
    dialogue.waiting(None);
    talk.conclude(best)
}

/// The name of the model that would answer, or what stands in the way.
pub fn ready(
    host: &Host,
    settings: &Settings,
    journal: &Journal,
    dialogue: &mut dyn Dialogue,
) -> Result<String, String> {
    Link::open(settings, host, journal, dialogue).map(|link| link.model).map_err(|error| explain(&error))
}

/// One task's exchange with the model.
struct Talk<'a> {
    link: Link<'a>,
    scene: Scene<'a>,
    secrets: Secrets<'a>,
    trace: Vec<String>,
}

type Attempt<'a> = Result<Reviewed<'a>, Unusable>;

impl<'a> Talk<'a> {
    fn best_answer(&mut self, mut messages: Vec<Message>) -> Result<Attempt<'a>, link::Error> {
        self.trace.push("model:ask".into());
        let first = self.attempt(&messages)?;
        let (command, reason) = match &first {
            Ok(reviewed) => match reviewed.worst().filter(|finding| finding.severity > Severity::Doubt) {
                Some(finding) => (reviewed.draft.text.as_str(), finding.text.clone()),
                None => return Ok(first),
            },
            Err(Unusable::Passed) => return Ok(first),
            Err(unusable) => ("", unusable.to_string()),
        };
        messages.extend(prompt::repair(command, &reason));
        self.trace.push("model:repair".into());
        let rank = |attempt: &Attempt| attempt.as_ref().map(Reviewed::severity).map_err(drop);
        match self.attempt(&messages) {
            Ok(second) if rank(&second) < rank(&first) => Ok(second),
            Err(error @ link::Error::Server(Failure::Interrupted)) => Err(error),
            // A failed repair is no reason to lose a usable first answer.
            Err(error) if first.is_err() => Err(error),
            _ => {
                self.trace.push("model:keep-first".into());
                Ok(first)
            }
        }
    }

    fn attempt(&mut self, messages: &[Message]) -> Result<Attempt<'a>, link::Error> {
        let reply = self.link.ask(messages, &self.secrets)?;
        let (command, is_bare) = match reply::read(&reply.text, self.scene.context.catalog) {
            Ok(answer) => {
                self.trace.extend(answer.shape.map(|shape| format!("reply:{shape}")));
                (answer.command, false)
            }
            Err(Unusable::NoCommand)
                if !reply.cut_off
                    && let Some(line) = reply::bare(&reply.text).filter(|line| self.is_runnable(line)) =>
            {
                self.trace.push("reply:bare".into());
                (line.into(), true)
            }
            Err(unusable) => {
                self.trace.push("reply:unusable".into());
                return Ok(Err(if reply.cut_off { Unusable::CutOff } else { unusable }));
            }
        };
        let mut reviewed = transforms::review(command, reply.logprob, &self.scene);
        self.trace.append(&mut reviewed.trace);
        let text = "the model did not answer in the form that was asked for".into();
        reviewed.findings.extend(is_bare.then_some(Finding { severity: Severity::Doubt, text }));
        Ok(Ok(reviewed))
    }

    /// Whether it is a command and not prose, and its first program is installed.
    fn is_runnable(&self, line: &str) -> bool {
        let context = &self.scene.context;
        let is_installed = |parsed: syntax::Parsed| {
            parsed.line.commands().next().and_then(|first| context.host.which(first.program()?)).is_some()
        };
        syntax::parse(line).is_ok_and(is_installed) && super::is_command(line, context)
    }

    fn conclude(self, best: Result<Attempt, link::Error>) -> Result<Proposal, Declined> {
        const REMEDY: &str = "say it another way, or choose a larger model with `oterminus setup`";
        let Link { model, remote_host, .. } = &self.link;
        let decline = |reason| Err(Declined { trace: self.trace.clone(), ..Declined::because(reason) });
        let reviewed = match best {
            Err(error) => return decline(explain(&error)),
            Ok(Err(why)) => return decline(format!("the model's reply was unusable, since {why}; {REMEDY}")),
            Ok(Ok(reviewed)) => reviewed,
        };
        let worst = reviewed.worst();
        if let Some(finding) = worst.filter(|finding| finding.severity == Severity::Fatal) {
            return decline(format!("the model's answer was rejected, since {}; {REMEDY}", finding.text));
        }
        let doubt = worst.map(|finding| format!("a guess: {}", finding.text));
        let remote =
            remote_host.as_ref().map(|host| format!("the request was sent to {host}, with secrets masked"));
        Ok(Proposal {
            reason: Some(format!("proposed by the model {model}")),
            guess: doubt.is_some(),
            warnings: doubt.into_iter().chain(remote).collect(),
            trace: self.trace,
            ..Proposal::new(Source::Text(reviewed.draft.text), Origin::Model)
        })
    }
}

/// Also passes a caught Ctrl-C on, now that the spinner is gone: it ends the process unless a caller watches for it.
fn explain(error: &link::Error) -> String {
    if matches!(error, link::Error::Server(Failure::Interrupted)) {
        crate::interrupt::pass_on();
    }
    error.to_string()
}

/// A command that is revised or corrected may go on doing what it did. An error's text grants nothing.
fn read_task(task: Task, ground: &Ground, judge: &Judge) -> Asked {
    let (words, command) = match task {
        Task::Request(request) => return Asked::read(request, ground),
        Task::Revise { command, follow_up } => (follow_up, command),
        Task::Correct { command, .. } => ("", command),
    };
    let (asked, judged) = (Asked::read(words, ground), judge.text(command));
    let before = match judged.risk() {
        _ if judged.stages().any(draft::deletes) => Intent::Delete,
        Risk::Safe => Intent::Look,
        _ => Intent::Change,
    };
    let intent = if words.is_empty() { before } else { before.max(asked.intent) };
    Asked { intent, text: format!("{words} {command}"), previous: Some(command.into()), ..asked }
}
