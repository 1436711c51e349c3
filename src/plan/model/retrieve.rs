//! Finds the tasks and the worked examples that are nearest to a request.

use crate::english::index::stem;
use crate::english::{Sentence, tokenise};
use crate::ground::Ground;
use crate::plan::{Choice, Proposal, answer};
use crate::queries;
use crate::syntax::Line;
use crate::tasks::{Library, Reading};

/// A request, and the command that answers it.
pub type Example = (String, String);

const MOST_TASKS: usize = 5;
const SATURATION: f64 = 1.2;
const LENGTH_WEIGHT: f64 = 0.75;
const STOP_WORDS: &str = "a an the of in on to for from with and or is are was be do does i me my it its this that \
    what whats which show please can you all here there";

#[derive(Default)]
pub struct Nearby {
    /// The nearest tasks' lines for this machine, with the request's values.
    pub tasks: Vec<Line>,
    /// The rules' own answer, where the settings pass them over. The model is not shown it.
    pub sure: Option<Proposal>,
    /// At most two, since each costs a second on a CPU. The nearest task's is the last.
    pub examples: Vec<Example>,
}

impl Nearby {
    pub fn of(request: &str, ground: &Ground, library: &Library) -> Self {
        let Some(sentence) = Sentence::new(tokenise(request), ground) else { return Self::default() };
        let (sure, mut choices) = match (answer::Planner { ground, library }).plan(request) {
            Ok(sure) => (Some(sure), answer::choices(&Reading::new(&sentence, library)).list),
            Err(declined) => (None, declined.choices.list),
        };
        choices.truncate(MOST_TASKS);
        let is_installed = |(_, line): &Example| !ground.lacks(program(line));
        // A task's examples may be for another package manager than this machine's.
        let examples = |choice: &Choice| {
            let (all, own) =
                (library.find(&choice.id).map(|task| library.examples(task)), choice.sketch().to_string());
            let alike = all.into_iter().flatten().filter(|(_, line)| program(line) == program(&own));
            alike.filter(is_installed).collect::<Vec<_>>()
        };
        let mut tasks = choices.iter().map(examples).filter(|own| !own.is_empty());
        let first = tasks.next().and_then(|own| nearest(request, &own).or(own.first()).cloned());
        // The queries' examples are written for GNU tools.
        let queries =
            queries::examples().filter(|_| ground.is_gnu()).map(|(ask, line)| (ask.into(), line.into()));
        let others: Vec<_> = tasks.flatten().chain(queries).collect();
        let second = nearest(request, &others).cloned().filter(is_installed);
        Self {
            sure,
            tasks: choices.iter().map(Choice::sketch).collect(),
            examples: second.into_iter().chain(first).collect(),
        }
    }
}

fn program(line: &str) -> &str {
    line.split(' ').find(|word| *word != "sudo" && !word.contains('=')).unwrap_or_default()
}

/// The best example that shares a telling word with the request, by BM25.
fn nearest<'a>(request: &str, pool: &'a [Example]) -> Option<&'a Example> {
    let documents: Vec<_> = pool.iter().map(|(ask, _)| terms(ask)).collect();
    let total = documents.len() as f64;
    let mean_length = documents.iter().map(Vec::len).sum::<usize>() as f64 / total;
    let mut query = terms(request);
    query.sort();
    query.dedup();
    let mut scores = vec![0.0; pool.len()];
    for term in &query {
        let holders = documents.iter().filter(|document| document.contains(term)).count() as f64;
        let rarity = (1.0 + (total - holders + 0.5) / (holders + 0.5)).ln();
        for (score, document) in scores.iter_mut().zip(&documents) {
            let times = document.iter().filter(|word| *word == term).count() as f64;
            let length = 1.0 - LENGTH_WEIGHT + LENGTH_WEIGHT * document.len() as f64 / mean_length;
            *score += rarity * times / (times + SATURATION * length);
        }
    }
    let related = scores.into_iter().zip(pool).filter(|(score, _)| *score > 0.0);
    related.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, example)| example)
}

/// Stems of the telling words. Of a file's name only the extension says what kind of task this is.
fn terms(text: &str) -> Vec<String> {
    let text = text.to_lowercase().replace(['\'', '’'], "");
    let words = text.split_whitespace().map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
    let words =
        words.filter_map(|word| word.rsplit('.').next()).filter(|word| word.starts_with(char::is_alphabetic));
    words
        .filter(|word| !STOP_WORDS.split_whitespace().any(|stop| stop == *word))
        .map(|word| stem(word).into())
        .collect()
}
