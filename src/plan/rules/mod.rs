//! The rules that have yet to become tasks.

mod examples;
pub(super) mod packs;
mod precedence;
#[cfg(test)]
pub(super) mod tests;

pub use examples::examples;

use super::answer::Answer;
use crate::english::{Token, Words};
use crate::queries::output;
use crate::queries::rule::Attempt;

pub(super) fn answer(words: Words) -> Result<Answer, Option<Vec<String>>> {
    let output = output::Request::read(words);
    let mut closest: Option<Vec<&Token>> = None;
    for pack in precedence::route(words) {
        for rule in pack.rules {
            match rule.attempt(words, output.as_ref()) {
                Attempt::Answered(line) => {
                    let trace = vec![format!("route:{}", pack.capability), format!("rule:{}", rule.name)];
                    let (warnings, subject) = Default::default();
                    return Ok(Answer {
                        line,
                        does: rule.reason.into(),
                        trace,
                        writes: rule.writes,
                        warnings,
                        subject,
                    });
                }
                Attempt::Left(left) if closest.as_ref().is_none_or(|best| left.len() < best.len()) => {
                    closest = Some(left);
                }
                Attempt::Left(_) | Attempt::Unfit => {}
            }
        }
    }
    Err(closest.map(|left| left.into_iter().map(|token| token.text.clone()).collect()))
}
