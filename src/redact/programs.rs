//! Flags and operands that a program's entry marks as secret, such as the `-P` of `unzip`.
//!
//! The text is scanned rather than parsed, since it may be malformed, nested in quotes or part of a sentence.

use super::Spans;
use super::words::{is_quote, runs, skip_spaces, value};
use crate::catalog::{Catalog, Entry, Flag, Kind};

pub fn arguments(text: &str, catalog: &Catalog, found: &mut Spans) {
    let (mut program, mut parent, mut done) = (None, None::<&Entry>, 0);
    for (start, word) in runs(text, |c| !c.is_whitespace() && !is_quote(c)) {
        if let Some(offset) = program.filter(|_| start >= done).and_then(|entry| secret_in(entry, word)) {
            let next = skip_spaces(text, start + offset);
            let open = text[..next].chars().next_back().filter(|c| is_quote(*c));
            let span = value(text, next + usize::from(text[next..].starts_with('=')), open);
            done = span.end;
            found.push(span);
        }
        let word = word.get(done.saturating_sub(start)..).unwrap_or_default();
        // What follows is another command, whose `-p` may be a port.
        if program.is_some_and(|entry: &Entry| entry.operands.iter().any(|one| one.kind == Kind::Command))
            && catalog.get(word).is_some()
        {
            program = None;
        }
        if word.contains([';', '|']) || word.contains("&&") {
            (program, parent) = (None, None);
        }
        let name = word.rsplit(['/', ';', '|', '&', '(', '`']).next().unwrap_or(word);
        let subcommand = parent.and_then(|parent| catalog.get(&format!("{} {name}", parent.name)));
        let entry = subcommand.or_else(|| catalog.get(name));
        parent = entry.or(parent);
        // A word such as `file` may be a program or an operand, so only a program with secrets takes over.
        program = entry.filter(has_secrets).or(program);
    }
}

/// Where in `word` a secret starts. The word's length means that the next word is the secret.
fn secret_in(entry: &Entry, word: &str) -> Option<usize> {
    if word.starts_with('-') {
        return secret_flag(entry, word);
    }
    // Telling one operand from another needs a whole parse, so all are masked.
    (has_secret_operand(entry) && !word.starts_with([';', '|', '&'])).then_some(0)
}

fn has_secrets(entry: &&Entry) -> bool {
    entry.flags.iter().any(|flag| flag.secret) || has_secret_operand(entry)
}

fn has_secret_operand(entry: &Entry) -> bool {
    entry.operands.iter().any(|operand| operand.secret)
}

fn secret_flag(entry: &Entry, word: &str) -> Option<usize> {
    let spelling = word.split('=').next().unwrap_or(word);
    if let Some(flag) = entry.flag(spelling) {
        return (flag.secret && (!flag.optional || word != spelling)).then_some(spelling.len());
    }
    if word.starts_with("--") {
        let abbreviated = |flag: &Flag| flag.secret && flag.spellings().any(|own| own.starts_with(spelling));
        return (spelling.len() > 2 && entry.flags.iter().any(abbreviated)).then_some(spelling.len());
    }
    // In a cluster, the first flag that takes a value takes the rest of the word.
    let mut letters = word.char_indices().skip(1);
    let (flag, end) = letters.find_map(|(at, letter)| {
        Some((entry.flag(&format!("-{letter}")).filter(|flag| flag.value.is_some())?, at + letter.len_utf8()))
    })?;
    (flag.secret && (!flag.optional || end < word.len())).then_some(end)
}
