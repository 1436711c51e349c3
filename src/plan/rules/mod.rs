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

use super::choice::{Choice, ChoiceSource, Choices, Hole};
use super::{Context, Declined, Origin, Proposal, Source};
use crate::catalog::Flavour;
use crate::queries::{self, Miss, left_over, output};
use crate::syntax::{Line, Part, Word, is_hidden_char};
use crate::tasks::{self, Library, Reading};

/// No request that a rule could account for is longer.
const MAX_REQUEST_BYTES: usize = 1000;

struct Answer {
    line: Line,
    reason: String,
    trace: Vec<String>,
    writes: bool,
    note: Option<String>,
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
    plan_on(request, &Ground::new(context.host, Flavour::USUAL))
}

pub(super) fn plan_on(request: &str, ground: &Ground) -> Result<Proposal, Declined> {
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

#[cfg(test)]
pub(super) fn why_not(request: &str, task: &tasks::Task, host: &crate::syntax::Host) -> String {
    let ground = Ground::new(host, Flavour::Gnu);
    let sentence = Sentence::new(tokenise(request), &ground);
    sentence.map(|sentence| Reading::new(&sentence, &Library::default()).account(task)).unwrap_or_default()
}

fn by_tasks(sentence: &Sentence, output: Option<&output::Request>) -> Result<Answer, tasks::Miss> {
    let library = Library::default();
    let reading = Reading::new(sentence, &library);
    let saved = || {
        let found = reading.answer(output?.rest.claimed()).ok().filter(|found| found.task.is_look())?;
        Some(tasks::Answer { line: output?.redirect(found.line)?, ..found })
    };
    let tasks::Answer { task, line, has_context, .. } =
        reading.answer(0).or_else(|miss| saved().ok_or(miss))?;
    let mut trace = vec![format!("route:{}", task.subject), format!("rule:{}", task.id)];
    trace.extend(has_context.then(|| "drop:remark".into()));
    Ok(Answer { line, reason: task.does.clone(), trace, writes: !task.is_look(), note: task.note.clone() })
}

fn choices(sentence: &Sentence) -> Choices {
    let library = Library::default();
    let reading = Reading::new(sentence, &library);
    let found = reading.choices(|name, candidates| {
        let hole = Hole { name: name.into(), candidates };
        (hole.part(), hole)
    });
    let choice = |(task, line, holes): (&tasks::Task, _, _)| Choice {
        id: task.id.clone(),
        does: task.does.clone(),
        source: ChoiceSource::Task,
        line,
        holes,
    };
    Choices { list: found.into_iter().map(choice).collect(), concepts: reading.concepts() }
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
    let sentence = Sentence::new(tokens, ground);
    let choices = sentence.as_ref().map(choices).unwrap_or_default();
    let excuse = sentence.and_then(|sentence| {
        match by_tasks(&sentence, None) {
            Err(tasks::Miss::Lacks(task, slot)) => {
                return Some(format!("to {}, say which {}", task.does, slot.replace('-', " ")));
            }
            Err(tasks::Miss::Torn(one, other)) => {
                return Some(format!("that could mean to {} or to {}", one.does, other.does));
            }
            _ => {}
        }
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
    Declined { trace: vec!["rules:declined".into()], choices, ..Declined::because(reason) }
}

impl From<Answer> for Proposal {
    fn from(Answer { line, reason, trace, note, .. }: Answer) -> Self {
        let is_foreign = |word: &Word| word.parts().iter().any(|part| matches!(part, Part::Foreign(_)));
        let is_text = line.commands().any(|command| command.words.iter().any(is_foreign));
        let source = if is_text { Source::Text(line.to_string()) } else { Source::Built(line) };
        Self {
            reason: Some(reason),
            trace,
            warnings: note.into_iter().collect(),
            ..Self::new(source, Origin::Rule)
        }
    }
}

fn answer(tokens: &[Token], ground: &Ground) -> Result<Answer, LeftOver> {
    let sentence = Sentence::new(tokens.to_vec(), ground).ok_or_else(Vec::new)?;
    let words = Words::new(&sentence);
    let output = output::Request::read(words);
    let near = match by_tasks(&sentence, output.as_ref()) {
        Ok(found) => return Ok(found),
        Err(tasks::Miss::Left(words)) => Some(words),
        Err(tasks::Miss::Torn(..)) => return Err(Vec::new()),
        Err(_) => None,
    };
    let mut closest: Option<Vec<&Token>> = None;
    for pack in precedence::route(words) {
        for rule in pack.rules {
            match rule.attempt(words, output.as_ref()) {
                Attempt::Answered(line) => {
                    let mut trace = vec![format!("route:{}", pack.capability), format!("rule:{}", rule.name)];
                    trace.extend(output.filter(|_| !rule.writes).map(|_| "rule:save-output".into()));
                    return Ok(Answer {
                        line,
                        reason: rule.reason.into(),
                        trace,
                        writes: rule.writes,
                        note: None,
                    });
                }
                Attempt::Left(left) if closest.as_ref().is_none_or(|best| left.len() < best.len()) => {
                    closest = Some(left);
                }
                Attempt::Left(_) | Attempt::Unfit => {}
            }
        }
    }
    let mut left = closest.map(|left| left.into_iter().map(|token| token.text.clone()).collect::<Vec<_>>());
    left = near.into_iter().chain(left).min_by_key(Vec::len);
    match queries::answer(&sentence) {
        Ok(found) => {
            let (reason, trace) = (found.does.into(), found.trace());
            return Ok(Answer { line: found.line, reason, trace, writes: found.writes, note: None });
        }
        Err(Miss::Left(words)) if left.as_ref().is_none_or(|best| words.len() < best.len()) => {
            left = Some(words)
        }
        Err(_) => {}
    }
    let unread = || left_over(words, &[lexicon::SHOW]).into_iter().map(|token| token.text.clone()).collect();
    Err(left.unwrap_or_else(unread))
}
