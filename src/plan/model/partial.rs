//! What the rules make of a declined request once the words that they cannot place are taken out.
//!
//! That may have lost a condition, so it is never an answer. It shows a model the right program and paths.

use crate::english::{Sentence, Token};
use crate::plan::answer::{Among, Miss, Planner};

/// With more words gone, what is left tends to be another request altogether.
const MOST_LEFT_OUT: usize = 3;

#[derive(Clone, Debug)]
pub struct Partial {
    pub request: String,
    pub command: String,
    pub left_out: Vec<String>,
}

pub fn partial(request: &str, planner: Planner) -> Option<Partial> {
    let sentence = planner.read(request).ok()?;
    let Err(Miss::Left(left_out)) = planner.answer(&sentence, Among::All) else { return None };
    let mut tokens = Some(sentence.tokens).filter(|_| (1..=MOST_LEFT_OUT).contains(&left_out.len()))?;
    tokens.retain(|token| !left_out.contains(&token.text));
    let command =
        planner.answer(&Sentence::new(tokens.clone(), planner.ground)?, Among::All).ok()?.line.to_string();
    let spelled =
        |token: &Token| if token.literal { format!("\"{}\"", token.text) } else { token.text.clone() };
    Some(Partial { request: tokens.iter().map(spelled).collect::<Vec<_>>().join(" "), command, left_out })
}
