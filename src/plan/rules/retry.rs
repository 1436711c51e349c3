//! Second readings of a request that no rule accounted for as it stood.

use crate::english::lexicon::{self, FILLER};
use crate::english::lexicon::{IDLE, IDLE_IN_QUESTIONS, SYNONYMS};
use crate::english::{Sentence, Token, Words, correct, reword};
use crate::ground::{Ground, Kind};
use crate::queries::rule::Rule;

use super::{Answer, answer, implied, packs, precedence};
use crate::queries::slots;
use crate::syntax::Line;

/// Each further place to split a request multiplies the work.
const MAX_SPLITS: usize = 3;
/// A shorter word that some rule accounted for is more likely a name than a slip.
const MIN_LETTERS_UNPROMPTED: usize = 6;
const MIN_LETTERS_AFTER_A_SLIP: usize = 4;

/// The answer to a request, in whichever reading gives one.
pub(super) fn read(tokens: &[Token], ground: &Ground) -> Option<Answer> {
    answer(tokens, ground).map_or_else(|left| again(tokens, &left, ground), Some)
}

pub(super) fn again(tokens: &[Token], left: &[String], ground: &Ground) -> Option<Answer> {
    in_other_words(tokens, left, ground)
        .or_else(|| without_typos(tokens, left, ground))
        .or_else(|| implied::with_verb(tokens, ground))
        .or_else(|| in_two_steps(tokens, ground))
}

/// Looks up in the thesaurus the words that were left over.
fn in_other_words(tokens: &[Token], left: &[String], ground: &Ground) -> Option<Answer> {
    let sentence = Sentence::new(tokens.to_vec(), ground)?;
    let is_loose = |token: &Token| {
        left.contains(&token.text) && !token.is_marked() && ground.kind(&token.text).is_none()
    };
    let loose = sentence.tokens.iter().rev().fold(0, |set, token| set << 1 | u64::from(is_loose(token)));
    let table = [SYNONYMS, &[("", IDLE), ("", IDLE_IN_QUESTIONS)]].concat();
    let plain = reword(&sentence, &table, loose)?;
    let found = answer(&plain, ground).map_or_else(
        |left| without_typos(&plain, &left, ground).or_else(|| implied::with_verb(&plain, ground)),
        Some,
    )?;
    let is_question = sentence.starts(IDLE_IN_QUESTIONS) & loose != 0;
    (!(is_question && found.writes)).then(|| found.after(vec!["thesaurus".into()]))
}

/// One slip can hide another from the closest rule, so a request that has one is searched again, more widely.
fn without_typos(tokens: &[Token], left: &[String], ground: &Ground) -> Option<Answer> {
    let mut trace = Vec::new();
    let once = corrected(tokens, left, ground, &mut trace)?;
    let found = answer(&once, ground)
        .map_or_else(|left| answer(&corrected(&once, &left, ground, &mut trace)?, ground).ok(), Some)?;
    Some(found.after(trace))
}

/// Corrects words that were left over, or else any that the lexicon lacks. Only the key changes, so a slot that
/// takes the word for a name or a pattern gets it as typed.
fn corrected(
    tokens: &[Token],
    left: &[String],
    ground: &Ground,
    trace: &mut Vec<String>,
) -> Option<Vec<Token>> {
    let of_rules = precedence::rules().flat_map(Rule::vocabulary);
    let vocabulary: Vec<_> =
        lexicon::ALL.iter().copied().chain(of_rules).chain(slots::vocabulary()).collect();
    let sentence = Sentence::new(tokens.to_vec(), ground)?;
    let mut tokens = sentence.tokens.clone();
    let earlier = trace.len();
    let shortest = if earlier == 0 { MIN_LETTERS_UNPROMPTED } else { MIN_LETTERS_AFTER_A_SLIP };
    let is_suspect = |at: usize, token: &Token| {
        let is_long = token.key.len() >= shortest;
        token.is_plain() && (is_long || left.contains(&token.text)) && !sentence.is_vocabulary(at)
    };

    for (_, token) in tokens.iter_mut().enumerate().filter(|(at, token)| is_suspect(*at, token)) {
        if let Some(word) = correct(&token.key, &vocabulary).filter(|_| ground.kind(&token.text).is_none()) {
            trace.push(format!("typo:{}={word}", token.key));
            token.key = word;
        }
    }
    (trace.len() > earlier).then_some(tokens)
}

/// `make a folder called old and move notes.txt into it`.
fn in_two_steps(tokens: &[Token], ground: &Ground) -> Option<Answer> {
    let is_joint = |token: &Token| matches!(token.key.as_str(), "and" | "then" | "&&");
    let joints = (1..tokens.len()).filter(|&at| is_joint(&tokens[at]) && !is_joint(&tokens[at - 1]));
    joints.take(MAX_SPLITS).find_map(|at| {
        let first = answer(&tokens[..at], ground).ok()?;
        let mut rest: Vec<_> = tokens[at..].iter().skip_while(|token| is_joint(token)).cloned().collect();
        let refers =
            |token: &Token| matches!(token.key.as_str(), "it" | "there" | "them" | "their" | "its" | "those");
        let made = product(&first.line, ground);
        for token in rest.iter_mut().filter(|token| refers(token)) {
            *token = Token::literal(made.as_ref().filter(|_| matches!(token.key.as_str(), "it" | "there"))?);
        }
        let second = answer(&rest, ground).ok()?;
        // A second half that only names files continues the first; it is no request of its own.
        let is_separate = |step: &Answer| !step.trace.iter().any(|name| packs::takes_any_noun(name));
        let opens_with_noun =
            Sentence::new(rest, ground).is_some_and(|rest| Words::new(&rest).opens_with(FILLER));
        let is_sequel = made.is_some() && !opens_with_noun;
        ((is_separate(&second) && is_separate(&first)) || is_sequel).then(|| Answer {
            line: first.line.and(second.line),
            reason: format!("{}, then {}", first.reason, second.reason),
            trace: [first.trace, second.trace].concat(),
            writes: first.writes || second.writes,
            note: first.note.or(second.note),
        })
    })
}

/// The path that a command makes, which the next step may call `it`.
fn product(line: &Line, ground: &Ground) -> Option<String> {
    let command = line.commands().last()?;
    let path = command.words.last()?.as_str()?;
    let operands =
        command.words.iter().skip(1).filter(|word| !word.as_str().is_some_and(|text| text.starts_with('-')));
    let kind = match (command.program()?, operands.count()) {
        ("mkdir", 1) => Kind::Folder,
        ("touch", 1) => Kind::File,
        ("cp" | "mv", 2) if ground.kind(path).is_none() => {
            ground.kind(command.words.iter().rev().nth(1)?.as_str()?)?
        }
        _ => return None,
    };
    ground.assume(path, kind);
    Some(path.into())
}
