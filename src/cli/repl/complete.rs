//! Tab completion of built-ins, capabilities, commands and paths.

use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::highlight::Highlighter;
use rustyline::hint::Hinter;
use rustyline::validate::Validator;
use rustyline::{Context, Helper};

use super::BUILT_INS;
use crate::request::Session;
use crate::ui::{Topics, escape};

pub struct Completion {
    /// Each phrase is completed a word at a time, as `audit tail` or `git stash list`.
    built_ins: Vec<String>,
    topics: Vec<String>,
}

impl Completion {
    pub fn new(session: &Session) -> Self {
        let fixed = |usage: &str| {
            usage
                .split(' ')
                .take_while(|word| word.starts_with(char::is_lowercase))
                .collect::<Vec<_>>()
                .join(" ")
        };
        Self {
            built_ins: BUILT_INS.iter().map(|(usage, _)| fixed(usage)).collect(),
            topics: Topics::new(&session.catalog, &session.settings)
                .names()
                .chain(session.library.subjects().map(String::from))
                .collect(),
        }
    }

    /// The words that can follow `before`, and whether a path can too.
    fn words_after(&self, before: &[&str]) -> (Vec<&str>, bool) {
        match before {
            ["help"] => (next_words(&self.topics, &[]).chain(["capabilities"]).collect(), false),
            ["help" | "examples", rest @ ..] => (next_words(&self.topics, rest).collect(), false),
            ["dry-run" | "explain", rest @ ..] => {
                (next_words(&self.topics, rest).collect(), !rest.is_empty())
            }
            _ => {
                let words: Vec<_> =
                    next_words(&self.built_ins, before).chain(next_words(&self.topics, before)).collect();
                let takes_path = words.is_empty();
                (words, takes_path)
            }
        }
    }
}

fn next_words<'a>(phrases: &'a [String], before: &[&str]) -> impl Iterator<Item = &'a str> {
    phrases.iter().filter_map(move |phrase| {
        let mut words = phrase.split(' ');
        before.iter().all(|typed| words.next() == Some(typed)).then(|| words.next())?
    })
}

impl Completer for Completion {
    type Candidate = Pair;

    fn complete(&self, line: &str, cursor: usize, _: &Context<'_>) -> rustyline::Result<(usize, Vec<Pair>)> {
        let typed = &line[..cursor];
        let (before, begun) = typed.rsplit_once(' ').unwrap_or(("", typed));
        let (mut words, takes_path) = self.words_after(&before.split_whitespace().collect::<Vec<_>>());
        words.retain(|word| word.starts_with(begun));
        words.sort_unstable();
        words.dedup();
        if words.is_empty() && (takes_path || begun.contains(['/', '.'])) {
            let (start, mut paths) = FilenameCompleter::new().complete_path(line, cursor)?;
            // The editor would draw a name's control characters as they are.
            paths.retain(|path| escape(&path.replacement) == path.replacement);
            return Ok((start, paths));
        }
        let pair =
            |word: &str| Pair { display: escape(word).into(), replacement: format!("{} ", escape(word)) };
        Ok((cursor - begun.len(), words.into_iter().map(pair).collect()))
    }
}

impl Hinter for Completion {
    type Hint = String;
}

impl Highlighter for Completion {}
impl Validator for Completion {}
impl Helper for Completion {}
