//! How entries are written. The build checks the built-in packs with this code, so it imports nothing else.

pub mod complete;
mod entry;
mod usage;
mod vocabulary;

pub use entry::*;
pub use vocabulary::*;

/// Whether `text` fits `pattern`, in which `*` stands for any characters but a space.
pub fn fits(pattern: &str, text: &str) -> bool {
    let Some((head, tail)) = pattern.split_once('*') else { return pattern == text };
    text.strip_prefix(head).is_some_and(|rest| {
        let word = rest.find(char::is_whitespace).unwrap_or(rest.len());
        (0..=word).rev().any(|at| rest.get(at..).is_some_and(|rest| fits(tail, rest)))
    })
}
