//! What to offer for a line that failed: its translation if it was English, or else its correction.

use super::Failure;
use crate::config::Settings;
use crate::journal::Journal;
use crate::plan::model::{self, Task};
use crate::plan::{Attempt, Context, Dialogue, Input, ambiguity, answer, detect, rules_then_model};

pub fn correct(
    failure: &Failure,
    context: Context,
    settings: &Settings,
    journal: &Journal,
    dialogue: &mut dyn Dialogue,
) -> Attempt {
    let line = failure.line.trim();
    // Enter may have been pressed where the key was meant.
    let is_request = line.contains(' ') && ambiguity::check(line).is_none();
    let input = if is_request { detect(line, &context) } else { Input::Command };
    let translated = || {
        let proposal = answer::plan(line, &context).ok()?;
        // A mistyped program reads as mistyped English, but its operands need a look too.
        let is_mistyped = proposal.trace.iter().any(|step| step.starts_with("typo:"));
        (!is_mistyped && !proposal.is_same_as(line)).then_some(proposal)
    };
    let task = match input == Input::English && failure.error.is_none() {
        true => Task::Request(line),
        false => Task::Correct { command: line, error: failure.error.as_deref() },
    };
    rules_then_model(
        settings.planner,
        || {
            (input != Input::Command)
                .then(translated)
                .flatten()
                .map_or_else(|| super::by_rules(failure, context), Ok)
        },
        || model::solve(task, &context, settings, journal, dialogue),
    )
}
