//! Secrets that `echo` or `printf` feeds to a program which reads a password from its input.

use super::Spans;
use super::words::{runs, skip_spaces, value};

/// A command takes a password on its input if it has all the words of one of these.
const READERS: [&[&str]; 5] =
    [&["sudo", "-S"], &["sudo", "--stdin"], &["--password-stdin"], &["--with-token"], &["chpasswd"]];

pub fn values(text: &str, found: &mut Spans) {
    let mut start = 0;
    for (pipe, _) in text.match_indices('|') {
        let reader = text[pipe + 1..].split(['|', ';', '&']).next().unwrap_or_default();
        let has = |word: &&str| reader.split_whitespace().any(|own| own == *word);
        if READERS.iter().any(|words| words.iter().all(has)) {
            printed(&text[..pipe], start, found);
        }
        start = pipe + 1;
    }
}

/// The operands of the last `echo` or `printf` from `start` on.
fn printed(text: &str, start: usize, found: &mut Spans) {
    let words = runs(&text[start..], |c| c.is_ascii_alphanumeric());
    let Some((at, name)) = words.filter(|(_, word)| matches!(*word, "echo" | "printf")).last() else {
        return;
    };
    let mut next = skip_spaces(text, start + at + name.len());
    while next < text.len() {
        let span = value(text, next, None);
        let word = text.get(span.clone()).unwrap_or_default();
        if word.is_empty() {
            break;
        }
        next = text[span.end..].find(' ').map_or(text.len(), |gap| skip_spaces(text, span.end + gap));
        if !matches!(word, "-n" | "-e") && !word.starts_with("%s") {
            found.push(span);
        }
    }
}
