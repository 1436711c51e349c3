//! Plans that start from a command: a follow-up to it, or a correction of it.

use super::fix::{self, Failure};
use super::model::{self, Task};
use super::{Context, Declined, Dialogue, Proposal, rules_then_model};
use crate::config::Settings;
use crate::journal::Journal;

pub fn correct(
    failure: &Failure,
    context: Context,
    settings: &Settings,
    journal: &Journal,
    dialogue: &mut dyn Dialogue,
) -> Result<Proposal, Declined> {
    let task = Task::Correct { command: &failure.line, error: failure.error.as_deref() };
    rules_then_model(
        settings.planner,
        || fix::by_rules(failure, context),
        || model::solve(task, &context, settings, journal, dialogue),
    )
}

/// `None` if the line ends in no comment.
pub fn revise(
    line: &str,
    context: Context,
    settings: &Settings,
    journal: &Journal,
    dialogue: &mut dyn Dialogue,
) -> Option<Result<Proposal, Declined>> {
    let parsed = crate::syntax::parse(line).ok()?;
    let (command, follow_up) = (parsed.line.to_string(), parsed.comment.filter(|text| !text.is_empty())?);
    let task = Task::Revise { command: &command, follow_up: &follow_up };
    Some(rules_then_model(
        settings.planner,
        || Err(Declined::because("no built-in rule makes that change")),
        || model::solve(task, &context, settings, journal, dialogue),
    ))
}
