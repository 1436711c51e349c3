//! What people say around a request: why they want it, or what has happened. It is left out only if none of its
//! words could narrow the request.

use super::{Answer, retry};
use crate::english::lexicon::*;
use crate::english::{Concept, Sentence, Token, Words};
use crate::ground::Ground;
use crate::queries::slots::path;
use crate::queries::slots::selection::Selection;

/// Each further place where the request might begin or end multiplies the work.
const MAX_CUTS: usize = 3;
/// Begins a closing remark, even with no comma before it.
const PURPOSE: Concept = "because/cause/cuz/coz/bc, before i/we, since i/we/its/im/theyre, in case, so no one, \
    so that? i/we/you/nobody/noone/it/they/people/others/nothing/im/its/theyre/ill, and i/we cant/dont/forgot, \
    to see/check/know/confirm if/whether/what/how/that/where, to compare/send/share/paste/email/attach/\
    verify with/it/them/to/in/into";
/// Begins a clause that states something and asks for nothing.
const STATEMENT: Concept = "i/im/ive/id/ill/we/were/weve/it/its/they/theyre/thats/theres/someone/somebody/\
    something/somethings, \
    this/that/there is/are/was/were/keeps/looks/seems, my/our boss/manager/colleague/coworker/teammate/\
    team/disk/laptop/editor, \
    need/want/trying/going/about to, need it/them/this for, dont need/want, not sure, cant remember/find, why, \
    just curious/wondering/checking, running out/low, getting/got permission/error+, new here/to, no rush/hurry/idea";
/// After a comma, `for a security audit`.
const OCCASION: Concept = "for a/an/my/our/the, to be safe/sure, to send/share/paste/email/attach";
const PREDICATE: Concept = "is/are/was/were/has/have/keeps/looks/seems/got/wont/isnt/doesnt/needs/says/feels/sounds/asked/crashed/broke";
/// Shows that the request begins here, whatever came before.
const ASKS: Concept = "can/could/would/will you/u, please/pls/so, do/did i/we, is/are there";
/// Shows that too, and a sentence that opens so opens with no remark.
const QUESTION: Concept = "what/whats/which/where/how/who";
/// A clause that begins so is part of the request.
const BINDS: &[Concept] = &[
    IN,
    SHOW,
    FIND,
    SEARCH,
    COUNT,
    CREATE,
    DELETE,
    COPY,
    MOVE,
    REPLACE,
    "if/when/for/with/using/among/after/assuming/given",
];
const NARROWS: &[Concept] = &[
    "only/except/but/keep/keeping/unless/without/instead/too/also/both/each/per/sizes/format/rest/else/other+/ones, \
    counts/matter/matters/mean/meant/ending/extension+/capital+/case/spelling/spelled/name+/uppercase/lowercase/json/csv/utc",
    EXCEPT,
    SORT,
    UNIQUE,
    DUPLICATE,
    LARGEST,
    SMALLEST,
    NEWEST,
    OLDEST,
    FIRST,
    LAST,
    TOTAL,
    COUNT,
    HIDDEN,
    IGNORE_CASE,
    DETAILS,
    IN_PLACE,
    UNCHANGED,
    KEEP_ORIGINAL,
];

/// The words of a remark that stand for files.
enum Subject {
    None,
    Named(Vec<Token>),
    Described(Vec<Token>),
}

pub(super) fn without_remarks(tokens: &[Token], ground: &Ground) -> Option<Answer> {
    let sentence = Sentence::new(tokens.to_vec(), ground)?;
    let (tokens, whole) = (&sentence.tokens, sentence.tokens.len());
    let says = |concept, at: usize| sentence.starts(concept) & 1 << at != 0;
    let is_cut = |at: usize| tokens[at - 1].pause;
    let is_free = |at| !BINDS.iter().any(|concept| says(concept, at));
    let has_predicate =
        |at: usize| is_free(at) && (at + 1..whole.min(at + 4)).any(|verb| says(PREDICATE, verb));
    let may_end = |&at: &usize| {
        says(PURPOSE, at) || (is_cut(at) && (says(STATEMENT, at) || says(OCCASION, at) || has_predicate(at)))
    };
    let may_start = |&at: &usize| {
        let is_so =
            says("so", at) && !says(PURPOSE, at) && !tokens[at..].iter().take(2).any(|token| token.pause);

        let states = says(STATEMENT, 0)
            || says(PURPOSE, 0)
            || (is_free(0)
                && !says(QUESTION, 0)
                && (says(ASKS, at)
                    || says(QUESTION, at)
                    || (1..at.min(5)).any(|verb| says(PREDICATE, verb))));
        (is_cut(at) || is_so) && states
    };
    let ends: Vec<_> = [whole].into_iter().chain((2..whole).filter(may_end).take(MAX_CUTS)).collect();
    let starts = [0].into_iter().chain((2..whole).filter(may_start).take(MAX_CUTS));
    let mut cuts = starts.flat_map(|start| ends.iter().map(move |&end| (start, end))).skip(1);
    let found = cuts.find_map(|(start, end)| {
        let request = tokens.get(start..end).filter(|request| !request.is_empty())?;

        match subject(&tokens[end..], ground)? {
            _ if asks_for_more(&sentence, end) => None,
            Subject::Named(words) | Subject::Described(words) if !is_repeated(&words, request) => None,
            // In `delete the logs, today's are needed` a bare statement is a condition.
            _ => about(subject(&tokens[..start], ground)?, request, ground).filter(|found| {
                !found.writes
                    || end == whole
                    || [PURPOSE, STATEMENT, OCCASION].iter().any(|cue| says(cue, end))
            }),
        }
    })?;
    Some(found.after(vec!["drop:remark".into()]))
}

fn is_repeated(words: &[Token], request: &[Token]) -> bool {
    words.iter().all(|word| request.iter().any(|said| said.text == word.text))
}

/// A closing `I need the totals` or `I don't want the noise` is part of the request, unlike `I need to email it`.
fn asks_for_more(sentence: &Sentence, from: usize) -> bool {
    let starts = |concept| sentence.starts(concept).checked_shr(from as u32).unwrap_or(0);
    let wishes = starts("want/need/care/interested/prefer");
    wishes & !starts("want/need to/it/them") != 0 || starts("want/need to see/get/have") != 0
}

/// In `notes.txt is a mess, sort it` the remark names what the request is about.
fn about(subject: Subject, request: &[Token], ground: &Ground) -> Option<Answer> {
    let is_pronoun = |token: &Token| {
        matches!(token.key.as_str(), "it" | "them" | "they" | "its" | "their" | "those" | "ours" | "mine")
    };
    let has_own = request.iter().any(|token| token.looks_like_path());
    match (subject, request.iter().position(is_pronoun)) {
        (Subject::None, _) => retry::read(request, ground),
        (Subject::Named(words) | Subject::Described(words), Some(at)) => {
            retry::read(&[&request[..at], &words, &request[at + 1..]].concat(), ground)
        }
        (Subject::Described(_), None) => None,
        (Subject::Named(words), None) if has_own => {
            is_repeated(&words, request).then(|| retry::read(request, ground))?
        }
        (Subject::Named(words), None) => {
            retry::read(&[request, &[Token::word("in")], &words].concat(), ground)
                .filter(|found| !found.writes)
        }
    }
}

/// `None` if the remark's other words may matter.
fn subject(remark: &[Token], ground: &Ground) -> Option<Subject> {
    let Some(sentence) = Sentence::new(remark.to_vec(), ground) else { return Some(Subject::None) };
    let mut w = Words::new(&sentence);
    w.absorb(&[
        ASIDE,
        "i/we/it/they keep+, somewhere/something else, too big/large/many/long/much, \
 i/we/they can read/run/edit/view, permission denied",
    ]);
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
    if NARROWS.iter().any(|concept| w.has(concept))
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
