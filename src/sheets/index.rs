//! Finds the entries that cover most of a request's words.
//!
//! | Key | Value |
//! |---|---|
//! | `entry N`, `count` | The entry as JSON; how many there are |
//! | `term TERM` | The entries that have this stem, or `@` and this concept |

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;

use super::{Entry, Format};
use crate::english::Sentence;
use crate::english::index::stem;
use crate::english::lexicon::{ASIDE, FILLER, GRAMMAR, HERE, IDLE, INDEX, OPENER};
use crate::table::{Rows, Table};

/// An entry that covers less of a request than this is about something else.
const LEAST_SHARE: f32 = 0.55;
/// What a word weighs that no entry has.
const STRANGE: f32 = 4.0;
/// A synonym tells less than the word itself.
const BY_CONCEPT: f32 = 0.7;
/// Among a handful of entries no word would seem rare.
const LEAST_COUNT: usize = 1000;

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase)
}

/// The stem first.
fn terms(word: &str) -> Vec<String> {
    let concepts = INDEX.meanings(word).into_iter().map(|name| format!("term @{name}"));
    [format!("term {}", stem(word))].into_iter().chain(concepts).collect()
}

pub fn write(entries: impl Iterator<Item = Entry>) -> Rows {
    let (mut rows, mut holders, mut count) = (Rows::new(), HashMap::<String, Vec<usize>>::new(), 0);
    for entry in entries {
        let program = entry.command.split(' ').next().unwrap_or_default();
        for word in [&*entry.topic, &entry.does, program].into_iter().flat_map(words) {
            holders.entry(word).or_default().push(count);
        }
        rows.insert(format!("entry {count}"), serde_json::to_string(&entry).unwrap_or_default());
        count += 1;
    }
    let mut postings = HashMap::<String, BTreeSet<usize>>::new();
    for (word, numbers) in holders {
        terms(&word).into_iter().for_each(|term| postings.entry(term).or_default().extend(&numbers));
    }
    for (term, numbers) in postings {
        let row = rows.entry(term).or_default();
        for number in numbers {
            let _ = write!(row, "{number} ");
        }
    }
    rows.insert("count".into(), count.to_string());
    rows
}

/// The indexes as one, in which each numbers its entries on from the one before.
struct Joined<'a> {
    /// Each with its first number.
    parts: Vec<(usize, Format, Table<'a>)>,
    count: usize,
}

impl<'a> Joined<'a> {
    fn of(indexes: &[(Format, Table<'a>)]) -> Self {
        let mut joined = Self { parts: Vec::new(), count: 0 };
        for &(format, table) in indexes {
            joined.parts.push((joined.count, format, table));
            joined.count += table.get("count").and_then(|count| count.parse().ok()).unwrap_or(0);
        }
        joined
    }

    fn holders(&self, term: &str) -> Vec<usize> {
        let own = |&(first, _, table): &(usize, Format, Table<'a>)| {
            let numbers = table.get(term).unwrap_or_default().split_ascii_whitespace();
            numbers.filter_map(move |number| Some(first + number.parse::<usize>().ok()?))
        };
        self.parts.iter().flat_map(own).filter(|&number| number < self.count).collect()
    }

    fn rarity(&self, holders: &[usize]) -> f32 {
        (1.0 + self.count.max(LEAST_COUNT) as f32 / holders.len().max(1) as f32).ln()
    }

    fn entry(&self, number: usize) -> Option<(Format, Entry)> {
        let (first, format, table) = self.parts.iter().rfind(|(first, ..)| *first <= number)?;
        Some((*format, serde_json::from_str(table.get(&format!("entry {}", number - first))?).ok()?))
    }
}

/// The words that say what is wanted. Of a value, only the sort of file does.
fn telling(sentence: &Sentence) -> BTreeSet<String> {
    let idle =
        [FILLER, GRAMMAR, ASIDE, HERE, IDLE, OPENER].iter().fold(0, |all, idle| all | sentence.covered(idle));
    let tokens = sentence.tokens.iter().enumerate().filter(|(at, _)| idle & 1 << at == 0);
    let texts = tokens.filter_map(|(_, token)| match token.looks_like_path() || token.is_url() {
        true => token.extension().filter(|_| !token.is_url()),
        false => Some(&*token.key).filter(|key| key.contains(char::is_alphabetic)),
    });
    texts.flat_map(words).collect()
}

/// Best first, each with the share of the request that it covers. Rare words count for more.
pub fn nearest(sentence: &Sentence, indexes: &[(Format, Table)], most: usize) -> Vec<(Format, Entry, f32)> {
    let joined = Joined::of(indexes);
    if joined.count == 0 {
        return Vec::new();
    }
    let asked = telling(sentence);
    // For each entry: its score, how many words it has, and the last of them.
    let (mut scores, mut whole) = (vec![(0_f32, 0_u16, u16::MAX); joined.count], 0.0);
    for (word, at) in asked.iter().zip(0..u16::MAX) {
        let mut full = STRANGE;
        for (place, holders) in terms(word).iter().map(|term| joined.holders(term)).enumerate() {
            if place == 0 && !holders.is_empty() {
                full = joined.rarity(&holders);
            }
            let weight = if place == 0 { full } else { BY_CONCEPT * full.min(joined.rarity(&holders)) };
            for number in holders {
                let (score, met, last) = scores[number];
                scores[number] = if last == at { (score, met, last) } else { (score + weight, met + 1, at) };
            }
        }
        whole += full;
    }
    let shares = scores
        .into_iter()
        .enumerate()
        .filter(|(_, (_, met, _))| usize::from(*met) >= asked.len().clamp(1, 2));
    let shares = shares.map(|(number, (score, ..))| (number, score / whole));
    let mut near: Vec<_> = shares.filter(|(_, share)| *share >= LEAST_SHARE).collect();
    near.sort_by(|a, b| b.1.total_cmp(&a.1));
    let read = |(number, share)| joined.entry(number).map(|(format, entry)| (format, entry, share));
    near.into_iter().take(most).filter_map(read).collect()
}
