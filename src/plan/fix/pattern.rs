//! Holds a fix's patterns against the error and the command. What they capture is only ever a value.

use regex_lite::Regex;

use super::paths::spelling;
use crate::edit::as_written;
use crate::redact;
use crate::syntax::{Word, is_hidden_char};
use crate::tasks::fix::{Fix, words};
use crate::tasks::format::{Shape, Slot, braces};
use crate::tasks::value;

const GAP: &str = "...";
const QUOTES: &str = "'\"`‘’“”";
const MOST_VALUE_BYTES: usize = 300;
/// How many places in an error are tried for one phrase.
const MOST_PLACES: usize = 8;

#[derive(Clone)]
pub struct Bound {
    /// `None` for words that the shell expands.
    pub text: Option<String>,
    /// As they were typed. `None` for a value that only the error gave.
    pub words: Option<Vec<Word>>,
}

pub type Values<'f> = Vec<(&'f str, Bound)>;

/// The values of each place where the error says the phrase. `lower` is the error in lower case.
pub fn in_error<'f>(phrase: &'f str, fix: &Fix, error: &str, lower: &str) -> Vec<Values<'f>> {
    let is_possible = words(phrase).iter().all(|word| lower.contains(word));
    let Some(regex) = is_possible.then(|| Regex::new(&format!("(?m){}", source(phrase, fix))).ok()).flatten()
    else {
        return Vec::new();
    };
    let is_plain = |text: &str| {
        text.len() <= MOST_VALUE_BYTES && !text.contains(is_hidden_char) && redact::text(text) == text
    };
    let values = regex.captures_iter(error).take(MOST_PLACES).filter_map(|found| captured(phrase, &found));
    values
        .filter(|values| values.iter().all(|(_, bound)| bound.text.as_deref().is_some_and(is_plain)))
        .collect()
}

fn captured<'f>(pattern: &'f str, found: &regex_lite::Captures) -> Option<Values<'f>> {
    let value = |(index, (_, name, _))| {
        let text = found.name(&format!("_{index}"))?.as_str();
        Some((name, Bound { text: Some(text.into()), words: None })).filter(|_| !text.starts_with('-'))
    };
    braces(pattern).enumerate().map(value).collect()
}

/// Letter case, the amount of space and the sort of quotation mark do not count.
fn source(phrase: &str, fix: &Fix) -> String {
    let literal = |text: &str| {
        let piece = |c: char| match c {
            ' ' => r"\s+".into(),
            '^' | '$' => c.to_string(),
            _ if QUOTES.contains(c) => format!("[{QUOTES}]"),
            _ => regex_lite::escape(c.encode_utf8(&mut [0; 4])),
        };
        let text = text.replace(" ... ", GAP);
        let pieces =
            text.split(GAP).map(|text| format!("(?i:{})", text.chars().map(piece).collect::<String>()));
        pieces.collect::<Vec<_>>().join("(?s:.*?)")
    };
    let (mut out, mut from) = (String::new(), 0);
    for (index, (place, name, _)) in braces(phrase).enumerate() {
        let slot = fix.slots.get(name);
        let shape = match slot.map_or((None, Shape::Token), |slot| (slot.pattern.as_deref(), slot.shape)) {
            (Some(pattern), _) => pattern.into(),
            (_, Shape::Number) => r"\d+".into(),
            (_, Shape::Path) if phrase[..place.start].ends_with('\'') => format!("[^\n{QUOTES}]+"),
            (_, Shape::Path) => format!(r"[^\s:{QUOTES}]*[^\s:.,){QUOTES}]"),
            _ => r"(?:[\w@~./+-][\w@%+=:~./-]*)?[\w+]".into(),
        };
        out += &format!("{}(?<_{index}>{shape})", literal(&phrase[from..place.start]));
        from = place.end;
    }
    out + &literal(&phrase[from..])
}

/// Gives `take` each way in which the pattern fits the words, until it takes one. A name that has a value must have it
/// here too.
pub fn in_words<'f, T>(
    pattern: &[&'f str],
    words: &[Word],
    fix: &Fix,
    values: Values<'f>,
    take: &dyn Fn(Values<'f>) -> Option<T>,
) -> Option<T> {
    let Some((&token, later)) = pattern.split_first() else { return words.is_empty().then(|| take(values))? };
    let go_on = |count: usize, new: Values<'f>| {
        in_words(later, &words[count..], fix, [new, values.clone()].concat(), take)
    };
    let bare = token.trim_end_matches('?');
    let hole = braces(bare).next().filter(|(place, ..)| place.len() == bare.len());
    if token == GAP || hole.as_ref().is_some_and(|(.., form)| !form.is_empty()) {
        let named = |count| hole.iter().map(|(_, name, _)| (*name, typed(&words[..count]))).collect();
        return (0..=words.len()).find_map(|count| go_on(count, named(count)));
    }
    let taken = || {
        let word = words.first()?;
        let text = as_written(word);
        let new: Values = match hole {
            Some((_, name, _)) => {
                fits(&text, fix.slots.get(name)).then(|| vec![(name, typed(&words[..1]))])?
            }
            None if braces(bare).next().is_some() => {
                let regex = Regex::new(&format!("^{}$", source(bare, fix))).ok()?;
                let parts = captured(bare, &regex.captures(word.as_str()?)?)?.into_iter();
                parts.map(|(name, part)| (name, typed(&[part.text.unwrap_or_default().into()]))).collect()
            }
            None => bare.split('|').any(|own| own == text).then(Vec::new)?,
        };
        let agrees = |(name, bound): &(&str, Bound)| {
            let text = |bound: &Bound| Some(bound.text.as_ref()?.trim_end_matches('/').to_owned());
            values.iter().all(|(other, old)| other != name || text(old) == text(bound))
        };
        new.iter().all(agrees).then(|| go_on(1, new))?
    };
    taken().or_else(|| (bare != token).then(|| go_on(0, Vec::new()))?)
}

fn typed(words: &[Word]) -> Bound {
    let texts: Option<Vec<_>> = words.iter().map(spelling).collect();
    Bound { text: texts.map(|texts| texts.join(" ")), words: Some(words.into()) }
}

/// Only a slot's own pattern lets it take a flag.
fn fits(text: &str, slot: Option<&Slot>) -> bool {
    match (slot.and_then(value::regex), slot.map(|slot| slot.shape)) {
        (Some(regex), _) => regex.is_match(text),
        (None, Some(Shape::Number)) => text.parse::<u64>().is_ok(),
        (None, _) => !text.starts_with('-'),
    }
}
