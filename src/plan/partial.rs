//! What a query makes of a request once the few words that it cannot place are taken out.
//!
//! That may have lost a condition, so it is only ever a choice, and never one that changes anything.

use super::choice::{Choice, ChoiceSource};
use crate::english::lexicon::TURNS_THE_SENSE;
use crate::english::{Sentence, bits, clause};
use crate::queries::{self, Miss};

/// With more words gone, what is left tends to be another request altogether.
const MOST_LEFT_OUT: usize = 2;
/// At least so many words stay for each that goes.
const KEPT_FOR_EACH: usize = 4;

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
