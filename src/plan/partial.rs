//! The choices that queries offer.

use super::choice::{Choice, ChoiceSource};
use super::planner::{Among, Planner};
use crate::english::lexicon::TURNS_THE_SENSE;
use crate::english::{Sentence, Token, Words, bits, clause};
use crate::queries::{self, Miss};

/// With more words gone, what is left tends to be another request altogether.
const MOST_LEFT_OUT: usize = 2;
/// At least so many words stay for each that goes.
const KEPT_FOR_EACH: usize = 4;
const MOST_NAMES: usize = 5;

/// What a query makes of a request without the few words that it cannot place. That may have lost a condition, so it
/// is never one that changes anything.
pub fn choice(sentence: &Sentence) -> Option<Choice> {
    let Err(Miss::Left(left)) = queries::answer(sentence) else { return None };
    // A verb that goes would take a whole step with it, and `without` would turn the rest into its opposite.
    let needed = clause::orders(sentence, &clause::clauses(sentence)) | sentence.starts(TURNS_THE_SENSE);
    if bits(needed).any(|at| left.contains(&sentence.tokens[at].text)) {
        return None;
    }
    let mut tokens = sentence.tokens.clone();
    tokens.retain(|token| !left.contains(&token.text));
    ((1..=MOST_LEFT_OUT).contains(&left.len()) && tokens.len() >= KEPT_FOR_EACH * left.len()).then_some(())?;
    let found =
        queries::answer(&Sentence::new(tokens, sentence.ground)?).ok().filter(|found| !found.writes)?;
    Some(Choice {
        id: format!("query:{}", found.does),
        does: format!("{}, passing over \"{}\"", found.does, left.join("\", \"")),
        source: ChoiceSource::Task,
        line: found.line,
        holes: Vec::new(),
    })
}

/// `delete the iso`, for each file that it may mean.
pub fn by_name(planner: Planner, sentence: &Sentence) -> Vec<Choice> {
    let Some((words, paths)) = queries::files::fitting(Words::new(sentence)) else { return Vec::new() };
    let choice = |path: &String| {
        let named = |(at, token): (usize, &Token)| match words & 1 << at {
            0 => Some(token.clone()),
            _ => (at == words.trailing_zeros() as usize).then(|| Token::literal(path)),
        };
        let sentence =
            Sentence::new(sentence.tokens.iter().enumerate().filter_map(named).collect(), planner.ground)?;
        let found = planner.answer(&sentence, Among::Queries).ok()?;
        let (id, source) = (format!("query:{}", found.does), ChoiceSource::Task);
        Some(Choice { id, does: found.does, source, line: found.line, holes: Vec::new() })
    };
    paths.iter().take(MOST_NAMES).filter_map(choice).collect()
}
