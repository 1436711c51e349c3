//! What people say around a query: why they want it, or what has happened. It is left out only if none of its words
//! could narrow the request.

use super::{Planner, Reread};
use crate::english::clause::{Clause, Mood, clauses};
use crate::english::lexicon::{ASIDE, NARROWS, NARROWS_A_QUERY, SUBJECT};
use crate::english::{Sentence, Token, Words, end};
use crate::queries::slots::path;
use crate::queries::slots::selection::Selection;

/// The words of a remark that stand for files.
enum Subject {
    None,
    Named(Vec<Token>),
    Described(Vec<Token>),
}

pub fn without(planner: Planner, sentence: &Sentence, _: &[String]) -> Vec<Reread> {
    let (tokens, clauses) = (&sentence.tokens, clauses(sentence));
    let asked =
        clauses.iter().filter(|clause| !clause.is_context()).fold(0_u64, |all, clause| all | clause.words);
    let (start, end) = (asked.trailing_zeros() as usize, end(asked));
    let reread = || {
        let request = tokens.get(start..end).filter(|request| request.len() < tokens.len())?;
        if let Subject::Named(words) | Subject::Described(words) = subject(&tokens[end..], planner)? {
            is_repeated(&words, request).then_some(())?;
        }
        // In `delete the logs, today's are needed` a bare statement is a condition.
        let is_bare = |clause: &Clause| {
            clause.opening >= end && clause.mood == Mood::Statement && !sentence.says(SUBJECT, clause.opening)
        };
        let (tokens, only_looks) = about(subject(&tokens[..start], planner)?, request)?;
        Some(Reread {
            only_looks: only_looks || clauses.iter().any(is_bare),
            ..Reread::new(tokens, "drop:remark")
        })
    };
    reread().into_iter().collect()
}

fn is_repeated(words: &[Token], request: &[Token]) -> bool {
    words.iter().all(|word| request.iter().any(|said| said.text == word.text))
}

/// In `notes.txt is a mess, sort it` the remark names what the request is about. If only its place says so, that is
/// enough for a look alone.
fn about(subject: Subject, request: &[Token]) -> Option<(Vec<Token>, bool)> {
    let is_pronoun = |token: &Token| {
        matches!(&*token.key, "it" | "them" | "they" | "its" | "their" | "those" | "ours" | "mine")
    };
    match (subject, request.iter().position(is_pronoun)) {
        (Subject::None, _) => Some((request.into(), false)),
        (Subject::Named(words) | Subject::Described(words), Some(at)) => {
            Some(([&request[..at], &words, &request[at + 1..]].concat(), false))
        }
        (Subject::Described(_), None) => None,
        (Subject::Named(words), None) if request.iter().any(Token::looks_like_path) => {
            is_repeated(&words, request).then(|| (request.into(), false))
        }
        (Subject::Named(words), None) => Some(([request, &[Token::word("in")], &words].concat(), true)),
    }
}

/// `None` if the remark's other words may matter.
fn subject(remark: &[Token], planner: Planner) -> Option<Subject> {
    let Some(sentence) = Sentence::new(remark.to_vec(), planner.ground) else { return Some(Subject::None) };
    let mut w = Words::new(&sentence);
    w.absorb(&[ASIDE, "i/we/it/they keep+, somewhere/something else, too big/large/many/long/much, i/we/they can read/run/edit/view, permission denied"]);
    let before = w.left_over();
    w.writes = true;
    let is_named = w.find(|c| c.list(path::existing)).is_some();
    let is_described =
        w.attempt(|w| Selection::read(w).filter(|found| !found.conditions.is_empty())).is_some();
    let rest = w.left_over();
    let opens_clause = |token: &Token| {
        sentence.tokens.windows(2).all(|pair| !std::ptr::eq(&pair[1], token) || pair[0].pause)
    };
    let is_proper = |token: &Token| {
        token.text.starts_with(char::is_uppercase) && !token.text.starts_with('I') && !opens_clause(token)
    };
    if w.has(NARROWS)
        || w.has(NARROWS_A_QUERY)
        || rest.iter().any(|token| !token.is_plain() || is_proper(token))
    {
        return None;
    }
    let taken = before.into_iter().filter(|token| !rest.iter().any(|left| std::ptr::eq(*left, *token)));
    let words = taken.map(|token| Token { pause: false, ..token.clone() }).collect();
    match (is_named, is_described) {
        (false, false) => Some(Subject::None),
        (true, false) => Some(Subject::Named(words)),
        (false, true) => Some(Subject::Described(words)),
        (true, true) => None,
    }
}
