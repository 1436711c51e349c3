//! The terms under which a task is found. The build script shares this file.
//!
//! A term is a word's stem, or `@` and the name of a concept.

use std::collections::{BTreeMap, BTreeSet};

use super::format::{Shape, Task};
use crate::english::index::{Index, stem};
use crate::english::negation::negators;

/// Marks a term that was denied.
pub const DENIED: char = '!';
/// Marks a term that began a clause.
pub const OPENING: char = '^';

/// The term of a token that is just a file's name, and of any other that is no English word.
pub const FILE: &str = "#file";
pub const ODD: &str = "#";

/// Which word of a phrase stands for it in the index.
#[derive(Clone, Copy)]
pub enum Key {
    First,
    Rarest,
}

/// The terms of which a request must hold one if the pattern is to match. `None` if no word is sure to be there.
pub fn keys(pattern: &str, key: Key, task: &Task, lexicon: Index) -> Option<BTreeSet<String>> {
    let mut keys = BTreeSet::new();
    for phrase in pattern.split(',').map(str::trim).filter(|phrase| !phrase.is_empty()) {
        let mut words = phrase.split_whitespace();
        let word = match key {
            Key::First => words.next().filter(|word| is_fixed(word)),
            Key::Rarest => words.filter(|word| is_fixed(word)).max_by_key(|word| shortest(word)),
        };
        match word {
            Some(word) => keys.extend(of_choice(word, lexicon)),
            None if matches!(key, Key::First) => return None,
            None => keys.extend(of_hole(phrase, task, lexicon)?),
        }
    }
    Some(keys)
}

/// The same for a hole that is a whole phrase. No English word fills one by its shape alone, nor does a file's name
/// ask for a look by fitting a pattern.
fn of_hole(hole: &str, task: &Task, lexicon: Index) -> Option<BTreeSet<String>> {
    let slot = task.slots.get(hole.strip_prefix('{')?.strip_suffix('}')?)?;
    let mut terms: BTreeSet<_> = match (slot.shape, &slot.pattern, &slot.ext) {
        (Shape::Token, None, _) => BTreeSet::new(),
        (Shape::Token | Shape::Text, Some(_), _) if task.is_look() => [ODD.into()].into(),
        (Shape::Token, Some(_), _) => [ODD.into(), FILE.into()].into(),
        (Shape::Path, _, Some(all)) if !slot.many => all.split_whitespace().map(ending).collect(),
        _ => return None,
    };
    for named in slot.values.values().chain([&slot.known]).filter(|named| !named.contains('{')) {
        terms.extend(keys(named, Key::Rarest, task, lexicon)?);
    }
    Some(terms)
}

/// The term for all names that end as this one does.
pub fn ending(name: &str) -> String {
    format!(".{}", name.rsplit('.').next().unwrap_or(name))
}

/// Whether a pattern's word must be said as it stands.
pub fn is_fixed(word: &str) -> bool {
    !word.ends_with('?') && !word.contains('{') && word != ".."
}

/// A long word is a rare one, and so makes a short list of tasks.
fn shortest(choice: &str) -> usize {
    choice.split('/').map(str::len).min().unwrap_or(0)
}

fn of_choice<'a>(choice: &'a str, lexicon: Index<'a>) -> impl Iterator<Item = String> {
    choice.trim_matches([DENIED, '?']).split('/').flat_map(move |term| {
        let word = term.trim_start_matches('=');
        let word = word.strip_suffix(['+', '~']).filter(|word| !word.ends_with('+')).unwrap_or(word);
        let first = word.split('-').find(|piece| !piece.is_empty() && !word.starts_with('-')).unwrap_or(word);
        lexicon.is_concept(term).then(|| format!("@{term}")).into_iter().chain([stem(first).to_owned()])
    })
}

fn pieces(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|piece| !piece.is_empty()).map(str::to_lowercase)
}

/// The words of the task's cues that are long enough to be told from their slips.
pub fn vocabulary(task: &Task) -> impl Iterator<Item = String> {
    let patterns =
        task.cues().flat_map(|(verb, needs)| verb.into_iter().chain(needs.iter().map(|need| &**need)));
    patterns.flat_map(pieces).filter(|word| word.len() > 4).map(|word| word + "+")
}

/// The words that begin the task's lines, among which are its programs and subcommands.
pub fn programs(task: &Task) -> BTreeSet<&str> {
    let openings = task.line.variants().into_iter().flat_map(|(_, line)| line.split_whitespace().take(4));
    openings.filter(|word| word.starts_with(char::is_alphabetic) && *word != "sudo").collect()
}

struct Word {
    text: String,
    is_denied: bool,
    opens: bool,
}

/// The English words of a sentence, less those that its line took as values.
fn prose(sentence: &str, values: &BTreeSet<String>) -> Vec<Word> {
    let typed: Vec<_> =
        sentence.split_whitespace().map(|word| word.to_lowercase().replace(['\'', '’'], "")).collect();
    let closers = [',', '.', ';', ':', '?', '!', ')'];
    let words: Vec<_> = typed
        .iter()
        .map(|word| (word.trim_start_matches('(').trim_end_matches(closers), word.ends_with(closers)))
        .collect();
    let is_prose = |word: &str| {
        word.starts_with(char::is_alphabetic)
            && word.chars().all(|c| c.is_alphanumeric() || c == '-')
            && !pieces(word).all(|piece| values.contains(&piece))
    };
    let read = |(at, denial): (usize, Option<usize>)| {
        let opens = at == 0
            || words[at - 1].1
            || ["and", "but", "then", "so", "please", "just"].contains(&words[at - 1].0);
        is_prose(words[at].0).then(|| Word { text: words[at].0.into(), is_denied: denial.is_some(), opens })
    };
    negators(&words).into_iter().enumerate().filter_map(read).collect()
}

/// The words of the description, then those of the examples.
fn sentences(task: &Task) -> (Vec<Word>, Vec<Word>) {
    let options = task.options.values().flat_map(|rows| rows.all()).map(|row| &row.words);
    let templates = options.chain(task.slots.values().flat_map(|slot| &slot.words)).chain([&task.line]);
    let fixed: BTreeSet<_> =
        templates.flat_map(|template| template.variants()).flat_map(|(_, text)| pieces(text)).collect();
    let asked = task.asked().flat_map(|(ask, line, _)| {
        prose(ask, &pieces(line).filter(|piece| !fixed.contains(piece)).collect())
    });
    (prose(&task.does, &BTreeSet::new()), asked.collect())
}

/// What a task may absorb because its own description or examples say it. A word that turns on an option is left
/// out: where it does not, it means something else.
pub fn learned(task: &Task, lexicon: Index) -> String {
    let triggers = task.options.values().flat_map(|rows| rows.all()).flat_map(|row| &row.when);
    let triggers: BTreeSet<_> =
        triggers.flat_map(|when| pieces(when)).map(|word| stem(&word).to_owned()).collect();
    let (described, asked) = sentences(task);
    let mut terms = BTreeSet::new();
    for Word { text, is_denied, opens } in described.iter().chain(&asked) {
        if triggers.contains(stem(text)) {
            continue;
        }
        let meanings = lexicon.meanings(text);
        let concept = meanings.iter().find(|name| meanings.len() == 1 || stem(name) == stem(text));
        for term in concept.map(|name| format!("@{name}")).into_iter().chain([stem(text).into()]) {
            terms.extend((*opens && !is_denied).then(|| format!("{OPENING}{term}")));
            terms.insert(if *is_denied { format!("{DENIED}{term}") } else { term });
        }
    }
    terms.iter().fold(" ".into(), |all, term| all + term + " ")
}

/// How much each term tells of the task, for ranking.
pub fn weights(task: &Task, lexicon: Index) -> BTreeMap<String, f32> {
    let mut weights = BTreeMap::new();
    let mut add = |term: String, weight: f32| *weights.entry(term).or_insert(0.0) += weight;
    let (described, asked) = sentences(task);
    let share = (task.asked().count().max(1) as f32).sqrt().recip();
    for (word, weight) in
        described.iter().map(|word| (word, 1.0)).chain(asked.iter().map(|word| (word, share)))
    {
        word.text.split('-').for_each(|piece| add(stem(piece).into(), weight));
        lexicon.meanings(&word.text).into_iter().for_each(|name| add(format!("@{name}"), weight / 2.0));
    }
    let cues = task.cues().flat_map(|(verb, needs)| verb.into_iter().chain(needs.iter().map(|need| &**need)));
    let options = task.options.values().flat_map(|rows| rows.all()).filter_map(|row| row.when.as_deref());
    for (pattern, weight) in cues.map(|cue| (cue, 1.0)).chain(options.map(|when| (when, 0.3))) {
        let choices = pattern.split([',', ' ']).filter(|word| !word.is_empty() && !word.contains('{'));
        let terms: BTreeSet<_> = choices.flat_map(|choice| of_choice(choice, lexicon)).collect();
        terms.into_iter().for_each(|term| add(term, weight));
    }
    // People name programs, subcommands and sorts of file.
    let named = programs(task).into_iter().flat_map(|word| pieces(word).collect::<Vec<_>>());
    let sorts = task.slots.values().flat_map(|slot| &slot.ext).flat_map(|sorts| pieces(sorts));
    named.chain(sorts).collect::<BTreeSet<_>>().iter().for_each(|word| add(stem(word).into(), 0.7));
    weights
}
