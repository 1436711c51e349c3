//! The built-in planner. It answers only when a rule accounts for every meaningful word of the request.

mod examples;
mod implied;
pub(super) mod packs;
pub(super) mod partial;
mod precedence;
mod remark;
mod retry;
#[cfg(test)]
pub(super) mod tests;

use crate::english::lexicon;
use crate::english::{Sentence, Token, Words, tokenise};
use crate::ground::Ground;
use crate::queries::rule::Attempt;
pub use examples::examples;

use super::{Context, Declined, Origin, Proposal, Source};
use crate::catalog::Flavour;
use crate::queries::{self, Miss, left_over, output};
use crate::syntax::{Line, is_hidden_char};

/// No request that a rule could account for is longer.
const MAX_REQUEST_BYTES: usize = 1000;

struct Answer {
    line: Line,
    reason: String,
    trace: Vec<String>,
    writes: bool,
}

impl Answer {
    /// Records what was done to the request before a rule saw it.
    fn after(mut self, steps: Vec<String>) -> Self {
        self.trace.splice(..0, steps);
        self
    }
}

/// The words that the closest rule could not account for.
type LeftOver = Vec<String>;

pub fn plan(request: &str, context: &Context) -> Result<Proposal, Declined> {
    plan_on(request, &Ground::new(context.host, Flavour::HOST))
}

fn plan_on(request: &str, ground: &Ground) -> Result<Proposal, Declined> {
    let tokens = readable(request)?;
    let left = match answer(&tokens, ground) {
        Ok(answer) => return Ok(answer.into()),
        Err(left) => left,
    };
    retry::again(&tokens, &left, ground)
        .or_else(|| remark::without_remarks(&tokens, ground))
        .map(Proposal::from)
        .ok_or_else(|| declined(tokens, &left, ground))
}

fn readable(request: &str) -> Result<Vec<Token>, Declined> {
    let reason = if request.len() > MAX_REQUEST_BYTES {
        "the request is too long for the built-in rules"
    } else if request.trim().contains(|c| c != '\t' && is_hidden_char(c)) {
        "the request holds a control or invisible character"
    } else {
        return Ok(tokenise(request));
    };
    Err(Declined { trace: vec!["rules:declined".into()], ..Declined::because(reason) })
}

fn declined(tokens: Vec<Token>, left: &[String], ground: &Ground) -> Declined {
    let excuse = Sentence::new(tokens, ground).and_then(|sentence| {
        let words = Words::new(&sentence);
        let cause = || match queries::answer(&sentence) {
            Err(Miss::Cause(cause)) => Some(cause),
            _ => None,
        };
        precedence::rules().find_map(|rule| rule.excuse(words)).map(String::from).or_else(cause)
    });
    let reason = match (excuse, left) {
        (Some(excuse), _) => excuse,
        (None, []) => "no built-in rule does that".into(),
        _ => format!("the built-in rules do not understand \"{}\" here", left.join("\", \"")),
    };
    Declined { trace: vec!["rules:declined".into()], ..Declined::because(reason) }
}

impl From<Answer> for Proposal {
    fn from(Answer { line, reason, trace, .. }: Answer) -> Self {
        Self { reason: Some(reason), trace, ..Self::new(Source::Built(line), Origin::Rule) }
    }
}

fn answer(tokens: &[Token], ground: &Ground) -> Result<Answer, LeftOver> {
    let sentence = Sentence::new(tokens.to_vec(), ground).ok_or_else(Vec::new)?;
    let words = Words::new(&sentence);
    let output = output::Request::read(words);
    let mut closest: Option<Vec<&Token>> = None;
    for pack in precedence::route(words) {
        for rule in pack.rules {
            match rule.attempt(words, output.as_ref()) {
                Attempt::Answered(line) => {
                    let mut trace = vec![format!("route:{}", pack.capability), format!("rule:{}", rule.name)];
                    trace.extend(output.filter(|_| !rule.writes).map(|_| "rule:save-output".into()));
                    return Ok(Answer { line, reason: rule.reason.into(), trace, writes: rule.writes });
                }
                Attempt::Left(left) if closest.as_ref().is_none_or(|best| left.len() < best.len()) => {
                    closest = Some(left);
                }
                Attempt::Left(_) | Attempt::Unfit => {}
            }
        }
    }
    let mut left = closest.map(|left| left.into_iter().map(|token| token.text.clone()).collect::<Vec<_>>());
    match queries::answer(&sentence) {
        Ok(found) => {
            let (reason, trace) = (found.does.into(), found.trace());
            return Ok(Answer { line: found.line, reason, trace, writes: found.writes });
        }
        Err(Miss::Left(words)) if left.as_ref().is_none_or(|best| words.len() < best.len()) => {
            left = Some(words)
        }
        Err(_) => {}
    }
    let unread = || left_over(words, &[lexicon::SHOW]).into_iter().map(|token| token.text.clone()).collect();
    Err(left.unwrap_or_else(unread))
}
