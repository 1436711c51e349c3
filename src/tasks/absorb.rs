//! The words that a task may take in without their changing its line.

use super::format::Task;
use super::pattern::{Hit, Matcher};
use super::request::Request;
use super::terms::DENIED;
use crate::english::bits;
use crate::english::index::stem;

/// The words that the task lists, or that its description or examples have.
pub fn absorbable<'t>(task: &Task, request: &Request) -> Hit<'t> {
    let mut all = Hit::default();
    let cues = task.cues().flat_map(|(verb, needs)| verb.into_iter().chain(needs.iter().map(|need| &**need)));
    let matcher = Matcher::plain(request);
    for hit in matcher.hits(&task.absorbs) {
        (all.own, all.denied) = (all.own | hit.words, all.denied | hit.denied);
    }
    for hit in cues.flat_map(|cue| matcher.hits(cue)) {
        (all.words, all.denied) = (all.words | hit.words, all.denied | hit.denied);
    }
    for at in bits(request.everything() & !all.words & !all.own) {
        let is_denied = request.negators[at].is_some();
        let learned =
            has_learned(task, request, at, if is_denied { DENIED.to_string() } else { String::new() });
        all.words |= learned;
        all.denied |= if is_denied { learned } else { 0 };
    }
    Hit { words: all.words | all.own, ..all }
}

/// The token, with the rest of its phrase, if the task has learned it with this mark.
pub fn has_learned(task: &Task, request: &Request, at: usize, mark: String) -> u64 {
    let has = |sort: &str, term: &str| {
        let is_whole = |(at, _): (usize, &str)| {
            let before = task.learned[..at].strip_suffix(sort).and_then(|before| before.strip_suffix(&mark));
            before.is_some_and(|before| before.ends_with(' '))
                && task.learned[at + term.len()..].starts_with(' ')
        };
        task.learned.contains(term) && task.learned.match_indices(term).any(is_whole)
    };
    let key = &request.tokens[at].key;
    let meant = request
        .concepts(at)
        .filter(|mention| mention.words.trailing_zeros() as usize == at && has("@", mention.concept));
    let is_said = !key.is_empty() && has("", stem(key));
    meant.fold(u64::from(is_said) << at, |all, mention| all | mention.words)
}
