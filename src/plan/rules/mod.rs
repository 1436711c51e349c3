//! The built-in planner. It answers only when a rule accounts for every meaningful word of the request.

pub(super) mod build;
pub(super) mod english;
mod examples;
pub(super) mod output;
pub(super) mod packs;
mod precedence;
pub(super) mod rule;
pub(super) mod slots;
#[cfg(test)]
pub(super) mod tests;

use english::lexicon::{self, FILLER};
use english::{Ground, Kind, Sentence, Token, Words, correct, tokenise};
pub use examples::examples;
use rule::{Attempt, Rule};

use super::{Context, Declined, Origin, Proposal, Source};
use crate::catalog::Flavour;
use crate::syntax::{Line, is_hidden_char};

/// No request that a rule could account for is longer.
const MAX_REQUEST_BYTES: usize = 1000;
/// Each further place to split a request multiplies the work.
const MAX_SPLITS: usize = 3;

struct Answer {
    line: Line,
    reason: String,
    trace: Vec<String>,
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
    let retried = without_typos(&tokens, &left, ground).or_else(|| without_purpose(&tokens, ground));
    retried.or_else(|| in_two_steps(&tokens, ground)).map(Proposal::from).ok_or_else(|| declined(&left))
}

fn readable(request: &str) -> Result<Vec<Token>, Declined> {
    let reason = if request.len() > MAX_REQUEST_BYTES {
        "the request is too long for the built-in rules"
    } else if request.trim().contains(|c| c != '\t' && is_hidden_char(c)) {
        "the request holds a control or invisible character"
    } else {
        return Ok(tokenise(request));
    };
    Err(Declined { reason: reason.into(), trace: vec!["rules:declined".into()] })
}

fn declined(left: &[String]) -> Declined {
    let reason = match left {
        [] => "no built-in rule does that".into(),
        _ => format!("the built-in rules do not understand \"{}\" here", left.join("\", \"")),
    };
    Declined { reason, trace: vec!["rules:declined".into()] }
}

impl From<Answer> for Proposal {
    fn from(Answer { line, reason, trace }: Answer) -> Self {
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
                    return Ok(Answer { line, reason: rule.reason.into(), trace });
                }
                Attempt::Left(left) if closest.as_ref().is_none_or(|best| left.len() < best.len()) => {
                    closest = Some(left);
                }
                Attempt::Left(_) | Attempt::Unfit => {}
            }
        }
    }
    let left = closest.unwrap_or_else(|| rule::left_over(words, &[lexicon::SHOW]));
    Err(left.into_iter().map(|token| token.text.clone()).collect())
}

/// Corrects words that were left over, and so never a name or a pattern that a slot took.
fn without_typos(tokens: &[Token], left: &[String], ground: &Ground) -> Option<Answer> {
    let vocabulary = || lexicon::ALL.iter().copied().chain(precedence::rules().flat_map(Rule::vocabulary));
    let mut trace = Vec::new();
    let mut tokens = tokens.to_vec();
    for token in tokens.iter_mut().filter(|token| token.is_plain() && left.contains(&token.text)) {
        if let Some(word) = correct(&token.key, vocabulary()).filter(|_| ground.kind(&token.text).is_none()) {
            trace.push(format!("typo:{}={word}", token.key));
            // The text stays as typed, so a slot that takes the word for a name gets no correction.
            token.key = word;
        }
    }
    let found = (!trace.is_empty()).then(|| answer(&tokens, ground).ok())??;
    Some(Answer { trace: [trace, found.trace].concat(), ..found })
}

/// Drops a closing `because …` or `so I can …`, which explains the request and does not narrow it.
fn without_purpose(tokens: &[Token], ground: &Ground) -> Option<Answer> {
    let start = (2..tokens.len()).find(|&at| {
        let keys: Vec<_> = tokens[at..].iter().take(4).map(|token| token.key.as_str()).collect();
        matches!(
            keys[..],
            ["because" | "cause" | "cuz", ..]
                | ["so", "i" | "we", "can", ..]
                | ["so", "that", "i" | "we", "can"]
        )
    })?;
    let narrows =
        |token: &Token| !token.is_plain() || matches!(token.key.as_str(), "only" | "except" | "but" | "keep");
    let found = (!tokens[start..].iter().any(narrows)).then(|| answer(&tokens[..start], ground).ok())??;
    Some(Answer { trace: [vec!["drop:purpose".into()], found.trace].concat(), ..found })
}

/// `make a folder called old and move notes.txt into it`.
fn in_two_steps(tokens: &[Token], ground: &Ground) -> Option<Answer> {
    let is_joint = |token: &Token| matches!(token.key.as_str(), "and" | "then" | "&&");
    let joints = (1..tokens.len()).filter(|&at| is_joint(&tokens[at]) && !is_joint(&tokens[at - 1]));
    joints.take(MAX_SPLITS).find_map(|at| {
        let first = answer(&tokens[..at], ground).ok()?;
        let mut rest: Vec<_> = tokens[at..].iter().skip_while(|token| is_joint(token)).cloned().collect();
        let refers =
            |token: &Token| matches!(token.key.as_str(), "it" | "there" | "them" | "their" | "its" | "those");
        let made = product(&first.line, ground);
        for token in rest.iter_mut().filter(|token| refers(token)) {
            *token = Token::literal(made.as_ref().filter(|_| matches!(token.key.as_str(), "it" | "there"))?);
        }
        let second = answer(&rest, ground).ok()?;
        // A second half that only names files continues the first; it is no request of its own.
        let is_separate = |step: &Answer| !step.trace.iter().any(|name| packs::takes_any_noun(name));
        let opens_with_noun =
            Sentence::new(rest, ground).is_some_and(|rest| Words::new(&rest).opens_with(FILLER));
        let is_sequel = made.is_some() && !opens_with_noun;
        ((is_separate(&second) && is_separate(&first)) || is_sequel).then(|| Answer {
            line: first.line.and(second.line),
            reason: format!("{}, then {}", first.reason, second.reason),
            trace: [first.trace, second.trace].concat(),
        })
    })
}

/// The path that a command makes, which the next step may call `it`.
fn product(line: &Line, ground: &Ground) -> Option<String> {
    let command = line.commands().last()?;
    let path = command.words.last()?.as_str()?;
    let operands =
        command.words.iter().skip(1).filter(|word| !word.as_str().is_some_and(|text| text.starts_with('-')));
    let kind = match (command.program()?, operands.count()) {
        ("mkdir", 1) => Kind::Folder,
        ("touch", 1) => Kind::File,
        ("cp" | "mv", 2) if ground.kind(path).is_none() => {
            ground.kind(command.words.iter().rev().nth(1)?.as_str()?)?
        }
        _ => return None,
    };
    ground.assume(path, kind);
    Some(path.into())
}
