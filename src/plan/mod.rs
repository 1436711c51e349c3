//! From what the user typed to a proposed command.

mod ambiguity;
pub mod answer;
pub mod choice;
mod detect;
pub mod fix;
mod follow_up;
pub mod model;
mod partial;
pub mod picks;
mod planner;
mod proposal;
mod readings;
pub mod recipes;
mod sheet_choices;
#[cfg(test)]
mod tests;

pub use choice::{Choice, Choices};
pub use detect::is_command;
pub use fix::correct;
pub use follow_up::FollowUp;
pub use proposal::{Context, Declined, Dialogue, Origin, Plan, Proposal, Source, Vague};

use self::detect::{Input, detect};
use self::recipes::Recipes;
use crate::config::{ModelServer, Planner, Settings};
use crate::journal::Journal;
use crate::syntax;

/// English longer than this is a paste gone astray.
const MAX_REQUEST_CHARS: usize = 2000;

pub fn plan(
    input: &str,
    context: Context,
    settings: &Settings,
    journal: &Journal,
    dialogue: &mut dyn Dialogue,
) -> Plan {
    let input = input.trim();
    // The judge says what is wrong with text that cannot be read.
    if syntax::check_characters(input).is_err() {
        return Proposal::typed(input).into();
    }
    match Recipes::of(&settings.paths).answer(input) {
        Ok(Some(recipe)) => return recipe.into(),
        Ok(None) => {}
        Err(unreadable) => dialogue.warn(&unreadable.to_string()),
    }
    if let Some(follow_up) = FollowUp::read(input, &context) {
        return follow_up.revise_or_keep(context, settings, journal, dialogue).into();
    }
    let answer = match detect(input, &context) {
        Input::Command => return Proposal::typed(input).into(),
        Input::Either => match answer::plan(input, &context) {
            Ok(answer) if !answer.is_same_as(input) => Some(answer),
            _ => return Proposal::typed(input).into(),
        },
        Input::English => None,
    };
    let by_rules = || {
        answer.map_or_else(|| answer::plan(input, &context), Ok).map_err(|mut declined| {
            declined.choices = sheet_choices::add(declined.choices, input, &context, &settings.paths);
            match detect::is_other_language(input, &context) {
                true => Declined { reason: "the built-in rules read only English".into(), ..declined },
                false => declined,
            }
        })
    };
    match input.chars().count() {
        0 => {
            Declined::because("the request is empty; say what you want, such as \"list large files\"").into()
        }
        1..=MAX_REQUEST_CHARS => match ambiguity::check(input) {
            Some(vague) => Plan::Vague(ambiguity::with_choices(vague, &context)),
            None if model_can_be_late(settings, dialogue) => {
                by_rules().map_err(|declined| Declined { awaits_model: true, ..declined }).into()
            }
            None => answer_request(input, by_rules, context, settings, journal, dialogue),
        },
        _ => Declined::because(format!(
            "the request is longer than {MAX_REQUEST_CHARS} characters; ask for one thing at a time"
        ))
        .into(),
    }
}

/// Whether the model can be asked behind the picker. It cannot while the user has yet to say which.
fn model_can_be_late(settings: &Settings, dialogue: &dyn Dialogue) -> bool {
    let is_chosen = settings.model.is_some() || settings.model_server == ModelServer::OpenAi;
    settings.planner == Planner::Auto && is_chosen && dialogue.will_pick()
}

/// What the rules made of a request, and then the model if it may be asked.
pub fn answer_request(
    request: &str,
    by_rules: impl FnOnce() -> Attempt,
    context: Context,
    settings: &Settings,
    journal: &Journal,
    dialogue: &mut dyn Dialogue,
) -> Plan {
    let by_model =
        || model::solve(model::Task::Request(request.trim()), &context, settings, journal, dialogue);
    rules_then_model(settings.planner, by_rules, by_model).into()
}

type Attempt = Result<Proposal, Declined>;

/// The rules, then the model, as far as the `planner` setting allows.
fn rules_then_model(
    planner: Planner,
    by_rules: impl FnOnce() -> Attempt,
    by_model: impl FnOnce() -> Attempt,
) -> Attempt {
    match planner {
        Planner::Rules => by_rules(),
        Planner::Model => by_model(),
        Planner::Auto => by_rules().or_else(|first| match by_model() {
            Ok(proposal) => Ok(Proposal {
                trace: [first.trace, proposal.trace].concat(),
                choices: first.choices,
                ..proposal
            }),
            Err(second) => Err(Declined {
                reason: format!("{}, and {}", first.reason, second.reason),
                trace: [first.trace, second.trace].concat(),
                choices: first.choices,
                awaits_model: false,
            }),
        }),
    }
}
