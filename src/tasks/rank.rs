//! The tasks that are nearest to a request which none of them answers.

use foldhash::HashMap;

use super::library::{Library, Number};
use super::request::Request;
use crate::english::index::stem;
use crate::english::lexicon::SHOW;
use crate::english::{bits, is_word};

/// What a word that no task has would weigh, were it known.
const STRANGE: f32 = 3.0;
/// A synonym tells less than the word itself.
const BY_CONCEPT: f32 = 0.8;
const IN_CONTEXT: f32 = 0.6;

/// Each task with the share of the request's meaning that it covers, by BM25. The share can pass 1.
pub fn nearest(request: &Request, library: &Library, most: usize) -> Vec<(Number, f32)> {
    let count = library.numbers().count() as f32;
    let context =
        request.clauses.iter().filter(|clause| clause.is_context()).fold(0, |all, clause| all | clause.words);
    let (mut scores, mut whole, mut seen) = (HashMap::<Number, f32>::default(), 0.0, Vec::new());
    let meaningful =
        request.everything() & !request.idle | request.sentence.covered("all/every/up/down/off/out");
    for at in bits(meaningful) {
        let token = &request.tokens[at];
        // A word counts once, by whichever of its terms suits the task best.
        let (mut best, mut rarest) = (HashMap::<Number, f32>::default(), 0_f32);
        for term in request.terms(at).chain(sort_of_value(request, at).map(|sort| stem(&sort).into())) {
            let tasks = library.weighted(&term);
            let rarity = (1.0 + (count - tasks.len() as f32 + 0.5) / (tasks.len() as f32 + 0.5)).ln();
            let rarity = rarity * if term.starts_with('@') { BY_CONCEPT } else { 1.0 };
            if tasks.is_empty() || seen.contains(&term) {
                continue;
            }
            rarest = rarest.max(rarity);
            for (task, weight) in tasks {
                let score = best.entry(task).or_default();
                *score = score.max(rarity * weight);
            }
            seen.push(term);
        }
        let is_faint = context & 1 << at != 0 || request.negators[at].is_some() || request.says(SHOW, at);
        let share = if is_faint { IN_CONTEXT } else { 1.0 };
        whole +=
            share * if rarest == 0.0 && token.is_plain() && is_word(&token.key) { STRANGE } else { rarest };
        best.into_iter().for_each(|(task, score)| *scores.entry(task).or_default() += share * score);
    }
    let mut scores: Vec<_> =
        scores.into_iter().map(|(task, score)| (task, score / whole.max(STRANGE))).collect();
    scores.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    scores.truncate(most);
    scores
}

/// The word for what a value is, as `pdf` for `report.pdf`.
fn sort_of_value(request: &Request, at: usize) -> Option<String> {
    let token = &request.tokens[at];
    let scheme = token
        .text
        .split_once("://")
        .map(|(scheme, _)| if scheme.starts_with("http") { "url" } else { scheme });
    scheme.or_else(|| token.extension()).map(str::to_lowercase)
}
