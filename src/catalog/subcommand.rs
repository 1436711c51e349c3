//! Finds the entry that the words after a program name.

use super::format::fits;
use super::{Catalog, Entry};

pub enum Found {
    Entry(&'static Entry),
    /// The words only begin a name, as `container` does in `docker container ls`.
    Group,
    Nothing,
}

/// An exact name wins over a pattern, and of patterns the one that says most.
pub fn find(catalog: &Catalog, parent: &Entry, words: &str) -> Found {
    let name = format!("{} {words}", parent.name);
    if let Some(entry) = catalog.get(&name) {
        return Found::Entry(entry);
    }
    let given: Vec<_> = name.split(' ').collect();
    let patterns: Vec<(_, Vec<_>)> = (catalog.names_under(&parent.name))
        .filter(|name| name.contains('*'))
        .map(|name| (name, name.split(' ').collect()))
        .collect();
    let whole = patterns.iter().filter(|(_, pattern)| agrees(pattern, &given, true));
    let best = whole.max_by_key(|(name, _)| name.bytes().filter(u8::is_ascii_alphanumeric).count());
    match best.and_then(|(name, _)| catalog.get(name)) {
        Some(entry) => Found::Entry(entry),
        None if catalog.names_under(&name).next().is_some() => Found::Group,
        None if patterns.iter().any(|(_, pattern)| agrees(pattern, &given, false)) => Found::Group,
        None => Found::Nothing,
    }
}

/// Whether the words are all of the pattern, or else its beginning. `**` is one to three words.
fn agrees(pattern: &[&str], words: &[&str], is_whole: bool) -> bool {
    match (pattern, words) {
        (_, []) => pattern.is_empty() == is_whole,
        ([], _) => false,
        (["**", rest @ ..], _) => {
            (1..=words.len().min(3)).any(|taken| agrees(rest, &words[taken..], is_whole))
        }
        ([first, rest @ ..], [word, later @ ..]) => fits(first, word) && agrees(rest, later, is_whole),
    }
}
