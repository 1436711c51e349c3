//! Second readings of a request that no rule accounted for as it stood.

use super::english::lexicon::{self, FILLER};
use super::english::{Concept, Cursor, Ground, Kind, Sentence, Token, Words, correct, is_form};
use super::rule::Rule;
use super::slots::mode;
use super::{Answer, answer, packs, precedence};
use crate::syntax::Line;

/// Each further place to split a request multiplies the work.
const MAX_SPLITS: usize = 3;
/// A shorter word that some rule accounted for is more likely a name than a slip.
const MIN_LETTERS_UNPROMPTED: usize = 6;

/// The answer to a request, in whichever reading gives one.
pub(super) fn read(tokens: &[Token], ground: &Ground) -> Option<Answer> {
    answer(tokens, ground).map_or_else(|left| again(tokens, &left, ground), Some)
}

pub(super) fn again(tokens: &[Token], left: &[String], ground: &Ground) -> Option<Answer> {
    without_typos(tokens, left, ground)
        .or_else(|| with_implied_verb(tokens, ground))
        .or_else(|| as_order(tokens, ground))
        .or_else(|| in_two_steps(tokens, ground))
}

/// `i want a backup of notes.txt` and `a link called latest` are orders to make one.
fn with_implied_verb(tokens: &[Token], ground: &Ground) -> Option<Answer> {
    const MADE: Concept = "backup/copy/tarball/tar/zip/tar.gz/tgz/archive/symlink/link/branch/tag/folder+/directory+/dir+/file+";
    const SORT_OF: Concept = "a/an/one/new/plain/uncompressed/compressed/gzipped/empty/symbolic/hard/single/fresh/quick/git/blank/two/three/four/2/3/4";
    let sentence = Sentence::new(tokens.to_vec(), ground)?;
    let mut w = Words::new(&sentence);
    let is_wanted = w
        .find(|c| c.is_opening().then(|| c.eat("i/we want/need, want/need, id like, give/get me"))?)
        .is_some();
    let is_first =
        |c: &mut Cursor| (c.is_opening() || c.follows("want/need/like/me")) && c.skip(SORT_OF).is_at(MADE);
    let opens_with_noun = { w }.find(|c| is_first(c).then_some(())).is_some();
    let is_new_archive = |token: &Token| {
        token.extension().is_some_and(|end| is_form("zip/tar/tgz/gz/xz/bz2", end))
            && ground.resolve(&token.text).is_none()
    };
    let is_named =
        w.said("called/named/->, call/name it") || w.opens_with("blank/empty/new file/folder/directory");
    let is_new = w.said(
        "backup/copy/tarball/zip/archive of, new/two/three/four/2/3/4 empty? folder+/directory+/dir+/file+",
    );
    let is_order =
        tokens.iter().any(is_new_archive) || (opens_with_noun && (is_named || (is_wanted && is_new)));
    let rest = is_order.then(|| w.left_over())?.into_iter().cloned();
    let found = answer(&[Token::word("create")].into_iter().chain(rest).collect::<Vec<_>>(), ground).ok()?;
    Some(found.after(vec!["implied:create".into()]))
}

/// `run.sh should be executable` and `i want notes.txt moved to docs` are orders too.
fn as_order(tokens: &[Token], ground: &Ground) -> Option<Answer> {
    const DONE: [(Concept, &str); 11] = [
        ("deleted/removed/gone/erased", "delete"),
        ("moved", "move"),
        ("copied", "copy"),
        ("renamed", "rename"),
        ("zipped up?", "zip"),
        ("compressed/gzipped", "gzip"),
        ("extracted/unpacked/unzipped", "extract"),
        ("emptied/truncated/cleared", "empty"),
        ("staged", "stage"),
        ("backed up", "backup"),
        ("replaced/changed", "replace"),
    ];
    let sentence = Sentence::new(tokens.to_vec(), ground)?;
    let mut w = Words::new(&sentence);
    let is_question = w.opens_with("what/whats/which/who/why/where/should/does/do/is/are/find/list/show");
    let is_wanted = w.find(|c| c.is_opening().then(|| c.eat("i/we want/need, id like"))?).is_some()
        && !w.said("know/see");
    let is_denied = w.take("shouldnt/mustnt be, should/must not/never be, should no longer be");
    let is_wished = w.take("should/must/to be, need/needs/has/have to be");
    let is_mode = |c: &mut Cursor| {
        c.peek().is_some_and(|token| c.is_opening() && token.text.ends_with("+x"))
            || (c.follows("to/->") && mode::octal(c).is_some())
    };
    let terse =
        { w }.find(|c| is_mode(c).then_some(())).map(|()| "chmod").or(w.said("->").then_some("replace"));

    let done = w.find(|c| {
        c.previous()
            .filter(|before| before.looks_like_path() || c.follows("be/folder/directory/files/it"))
            .and_then(|_| c.pick(&DONE))
    });
    let is_state = done.is_none() && w.said("executable/readable/writable/private, read only");
    let done = done.or(w.said("be called/named").then_some("rename"));
    let wished = done
        .filter(|_| !is_denied)
        .or(is_state.then_some("make"))
        .filter(|_| is_wanted || is_wished || is_denied);
    let verb = wished.or(terse).filter(|_| !is_question && !w.said("that/which"))?;
    let rest = w.left_over().into_iter().cloned().chain(is_denied.then(|| Token::word("not")));
    let found = answer(&[Token::word(verb)].into_iter().chain(rest).collect::<Vec<_>>(), ground).ok()?;
    Some(found.after(vec![format!("implied:{verb}")]))
}

/// Corrects words that were left over, or else any that the lexicon lacks. Only the key changes, so a slot that
/// takes the word for a name or a pattern gets it as typed.
fn without_typos(tokens: &[Token], left: &[String], ground: &Ground) -> Option<Answer> {
    let vocabulary = || lexicon::ALL.iter().copied().chain(precedence::rules().flat_map(Rule::vocabulary));
    let sentence = Sentence::new(tokens.to_vec(), ground)?;
    let mut tokens = sentence.tokens.clone();
    let is_suspect = |at: usize, token: &Token| {
        let is_long = token.key.len() >= MIN_LETTERS_UNPROMPTED;
        token.is_plain() && (is_long || left.contains(&token.text)) && !sentence.is_vocabulary(at)
    };
    let mut trace = Vec::new();
    for (_, token) in tokens.iter_mut().enumerate().filter(|(at, token)| is_suspect(*at, token)) {
        if let Some(word) = correct(&token.key, vocabulary()).filter(|_| ground.kind(&token.text).is_none()) {
            trace.push(format!("typo:{}={word}", token.key));
            token.key = word;
        }
    }
    Some((!trace.is_empty()).then(|| answer(&tokens, ground).ok())??.after(trace))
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
