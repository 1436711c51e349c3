//! Roundabout ways to say what the lexicon has a word for.

use super::lexicon::PARAPHRASES;
use super::{Concept, Sentence, Token};

/// The tokens with each such phrase made into one, or `None` if there is none. Its text stays as typed, so a
/// commit message or a line to append comes out unchanged.
pub fn plainly(sentence: &Sentence) -> Option<Vec<Token>> {
    reword(sentence, PARAPHRASES, u64::MAX)
}

/// The same for any table, but only where a phrase has a word in the set `among`. An empty key drops its phrase.
pub fn reword(sentence: &Sentence, table: &[(&str, Concept)], among: u64) -> Option<Vec<Token>> {
    let starts = table.iter().fold(0, |all, (_, concept)| all | sentence.starts(concept));
    let (mut tokens, mut at, mut is_changed) = (Vec::<Token>::new(), 0, false);
    while let Some(first) = sentence.tokens.get(at).filter(|_| starts != 0) {
        let spans = table.iter().filter_map(|&(key, concept)| Some((sentence.span(concept, at, 0)?, key)));
        let found = spans.filter(|(span, _)| span & among != 0).max();
        let (length, key) = found.map_or((1, &*first.key), |(span, key)| (span.count_ones() as usize, key));
        let phrase = &sentence.tokens[at..at + length];
        let text = phrase.iter().map(|token| token.text.as_str()).collect::<Vec<_>>().join(" ");
        let pause = phrase[length - 1].pause;
        if found.is_none() || !key.is_empty() {
            let closers = phrase[length - 1].closers.clone();
            tokens.push(Token { text, key: key.into(), literal: first.literal, pause, closers });
        } else if let Some(before) = tokens.last_mut() {
            before.pause |= pause;
        }
        is_changed |= found.is_some();
        at += length;
    }
    is_changed.then_some(tokens)
}
