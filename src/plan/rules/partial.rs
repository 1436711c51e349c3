//! What the rules make of a declined request once the words that they cannot place are taken out.
//!
//! That may have lost a condition, so it is never an answer. It shows a model the right program and paths.

use super::{answer, readable};
use crate::english::Token;
use crate::ground::Ground;

/// With more words gone, what is left tends to be another request altogether.
const MOST_LEFT_OUT: usize = 3;

#[derive(Clone, Debug)]
pub struct Partial {
    pub request: String,
    pub command: String,
    pub left_out: Vec<String>,
}

pub fn partial(request: &str, ground: &Ground) -> Option<Partial> {
    let mut tokens = readable(request).ok()?;
    let left_out = answer(&tokens, ground).err().filter(|left| (1..=MOST_LEFT_OUT).contains(&left.len()))?;
    tokens.retain(|token| !left_out.contains(&token.text));
    let command = answer(&tokens, ground).ok()?.line.to_string();
    let spelled =
        |token: &Token| if token.literal { format!("\"{}\"", token.text) } else { token.text.clone() };
    Some(Partial { request: tokens.iter().map(spelled).collect::<Vec<_>>().join(" "), command, left_out })
}
