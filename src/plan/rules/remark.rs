//! What people say around a request: why they want it, or what has happened. It is left out only if none of its
//! words could narrow the request.

use super::english::lexicon::*;
use super::english::{Concept, Ground, Sentence, Token, Words};
use super::slots::path;
use super::slots::selection::Selection;
use super::{Answer, retry};

/// Begins a closing remark, even with no comma before it.
const PURPOSE: Concept = "because/cause/cuz/coz/bc, so that? i/we/you/nobody/noone/it/they/people/others/nothing/im/its/theyre/ill, \
    so no one, before i/we, since i/we/its/im/theyre, in case, to see/check/know/confirm if/whether/what/how/that/where";
/// Begins a clause that states something and asks for nothing.
const STATEMENT: Concept = "im/ive/id/ill/its/theyre/were/weve/thats/theres/someone/somebody/somethings, \
    i/we am/are/was/were/think/suspect/forgot/forget/guess/have/had/just/keep/cant/dont/do/didnt/no/already/accidentally/never, \
    i/we saved/put/left/messed/broke/lost/made/got/ran/wrote/saw/hate/use/might/will/always/remember/know/believe/swear, \
    i/we need/want/have/plan to, need/want/trying/going/about to, i/we need/want it/them/this/that for, need it/them/this for, \
    dont need/want, not sure, cant remember/find, it/they/this/that/something/there is/are/was/were/keeps/looks/seems/wont/says/has/should/got/must, \
    my/our boss/manager/colleague/coworker/teammate/team/disk/laptop/editor, just curious/wondering/checking, \
    running out/low, getting/got permission/error+, new here/to";
/// After a comma, `for a security audit`.
const OCCASION: Concept = "for a/an/my/our/the, to be safe/sure, to send/share/paste/email/attach";
const PREDICATE: Concept = "is/are/was/were/has/have/keeps/looks/seems/got/wont/isnt/doesnt/needs";
const NARROWS: &[Concept] = &[
    "only/except/but/keep/keeping/unless/without/instead/too/also/both/each/per/sizes/format/rest/else/other+/ones/ending/extension+/capital+/case/spelling/spelled",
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
    RECURSIVE,
    IGNORE_CASE,
    DETAILS,
    IN_PLACE,
    UNCHANGED,
    KEEP_ORIGINAL,
];

pub(super) fn without_remark(tokens: &[Token], ground: &Ground) -> Option<Answer> {
    let sentence = Sentence::new(tokens.to_vec(), ground)?;
    let tokens = &sentence.tokens;
    let starts = |concept, at: usize| sentence.starts(concept) & 1 << at != 0;
    let found = (2..tokens.len()).find_map(|at| {
        let (before, after) = tokens.split_at(at);
        let is_paused = tokens[at - 1].pause;
        let closes = starts(PURPOSE, at) || (is_paused && (starts(STATEMENT, at) || starts(OCCASION, at)));
        let opens = starts(STATEMENT, 0)
            || starts("why", 0)
            || (1..at.min(5)).any(|verb| starts(PREDICATE, verb) && !starts(SHOW, 0));
        let closing = closes.then(|| closing(before, after, ground)).flatten();
        closing.or_else(|| {
            (opens && (is_paused || (starts("so", at) && !after.iter().take(2).any(|token| token.pause))))
                .then(|| opening(before, after, ground))?
        })
    })?;
    Some(found.after(vec!["drop:remark".into()]))
}

fn closing(request: &[Token], remark: &[Token], ground: &Ground) -> Option<Answer> {
    let (subject, is_described) = subject(remark, ground)?;
    let is_new = |token: &Token| !request.iter().any(|said| said.text == token.text);
    (!is_described || !subject.iter().any(is_new)).then(|| retry::read(request, ground))?
}

/// In `notes.txt is a mess, sort it` the remark names what the request is about.
fn opening(remark: &[Token], request: &[Token], ground: &Ground) -> Option<Answer> {
    let (subject, is_described) = subject(remark, ground)?;
    let is_pronoun = |token: &Token| matches!(token.key.as_str(), "it" | "them" | "its" | "their" | "those");
    match request.iter().position(is_pronoun) {
        Some(at) => retry::read(&[&request[..at], &subject, &request[at + 1..]].concat(), ground),
        None if subject.is_empty() => retry::read(request, ground),
        None if is_described => None,
        None => retry::read(&[request, &[Token::word("in")], &subject].concat(), ground)
            .filter(|found| !found.writes),
    }
}

/// The words of a remark that name or describe files, and whether they describe. `None` if its other words matter.
fn subject(remark: &[Token], ground: &Ground) -> Option<(Vec<Token>, bool)> {
    let sentence = Sentence::new(remark.to_vec(), ground)?;
    let mut w = Words::new(&sentence);
    let before = w.left_over();
    w.writes = true;
    let is_named = w.attempt(|w| w.find(|c| c.list(path::existing))).is_some();
    let is_described =
        w.attempt(|w| Selection::read(w).filter(|found| !found.conditions.is_empty())).is_some();
    let rest = w.left_over();
    let narrows = NARROWS.iter().any(|concept| w.has(concept)) || !rest.iter().all(|token| token.is_plain());
    let taken = before.into_iter().filter(|token| !rest.iter().any(|left| std::ptr::eq(*left, *token)));
    let subject = taken.map(|token| Token { pause: false, ..token.clone() }).collect();
    (!narrows && !(is_named && is_described)).then_some((subject, is_described))
}
