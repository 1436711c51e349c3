//! The clauses of a request: which ask for something, and which only tell of its circumstances.

use super::lexicon::*;
use super::sentence::bits;
use super::{Concept, Sentence, Token, index, is_word};

/// `for an upload test`; a longer tail may well say what is wanted.
const MAX_OCCASION_WORDS: usize = 5;
/// How far into a statement its verb may stand.
const MAX_SUBJECT_WORDS: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mood {
    /// An order, or a phrase with no verb.
    Order,
    Question,
    /// `it should say hello`, `I want it gone`.
    Wish,
    Statement,
    Purpose,
}

#[derive(Clone, Copy, Debug)]
pub struct Clause {
    /// A set of tokens.
    pub words: u64,
    /// The first token after any politeness.
    pub opening: usize,
    pub mood: Mood,
}

impl Clause {
    pub fn is_context(self) -> bool {
        matches!(self.mood, Mood::Statement | Mood::Purpose)
    }
}

pub fn clauses(sentence: &Sentence) -> Vec<Clause> {
    let tokens = &sentence.tokens;
    let is_occasion = |at: usize| {
        sentence.says(OCCASION, at)
            && tokens.len() - at <= MAX_OCCASION_WORDS
            && tokens[at..].iter().all(is_english)
    };
    let is_cut = |at: usize| {
        tokens[at - 1].pause || sentence.says(JOINT, at) || sentence.says(PURPOSE, at) || is_occasion(at)
    };
    let (mut found, mut start) = (Vec::new(), 0);
    while start < tokens.len() {
        let is_reason = sentence.says(PURPOSE, start) || (start > 0 && is_occasion(start));
        let opening = if is_reason { start } else { after_politeness(sentence, start) };
        let end = (opening + 1..tokens.len()).find(|&at| is_cut(at)).unwrap_or(tokens.len());
        let words = (1 << end) - (1 << start);
        let mood = if is_reason { Mood::Purpose } else { mood(sentence, words, opening) };
        found.push(Clause { words, opening, mood });
        start = end;
    }
    found
}

/// Whether a question for a yes or a no is followed by a request about something else.
pub fn changes_subject(sentence: &Sentence) -> bool {
    let is_other = |clause: &Clause| {
        let opens = |concept| sentence.says(concept, clause.opening);
        (opens(SHOW) || opens(ALTERING) || opens(QUESTION))
            && sentence.starts("it/them/they/those/these/its/their/ones/so") & clause.words == 0
            && clause.words.count_ones() > 3
    };
    sentence.says("is/are/was/were/does/did/has", 0) && clauses(sentence).iter().skip(1).any(is_other)
}

fn is_english(token: &Token) -> bool {
    token.is_plain() && is_word(&token.key)
}

fn after_politeness(sentence: &Sentence, mut at: usize) -> usize {
    let skipped =
        |at| [OPENER, IDLE, "and/but/then"].into_iter().filter_map(|idle| sentence.span(idle, at, 0)).max();
    while let Some(next) = skipped(at).map(super::sentence::end).filter(|&next| next < sentence.tokens.len())
    {
        at = next;
    }
    at
}

fn mood(sentence: &Sentence, words: u64, opening: usize) -> Mood {
    let has = |concept: Concept| sentence.starts(concept) & words >> opening << opening != 0;
    let opens = |concept: Concept| sentence.says(concept, opening);
    let is_asked = bits(words)
        .take_while(|&at| at < opening)
        .any(|at| sentence.says(LEADS, at) || sentence.says("how/to", at));
    let is_alone = words.count_ones() as usize == sentence.tokens.len();
    let has_predicate = || {
        let subject = bits(words).skip_while(|&at| at <= opening).take(MAX_SUBJECT_WORDS);
        let is_relative = |at: usize| sentence.says("that/which/who/i/we/whose/where/if/what", at);
        subject.take_while(|&at| !is_relative(at)).any(|at| sentence.says(PREDICATE, at))
            && !opens(ALTERING)
            && !opens(SHOW)
    };
    let tells = opens(SUBJECT) || (!is_alone && is_participle(&sentence.tokens[opening])) || has_predicate();
    let is_about_it = |unwanted: u64| {
        unwanted & words != 0
            && (words & 1 != 0 || sentence.says("it/them/that/those/this", super::sentence::end(unwanted)))
    };
    let is_disowned = sentence.spans(UNWANTED).any(is_about_it);
    match () {
        () if opens(QUESTION) => Mood::Question,
        () if has(WISH) && !has(UNWISHED) && !is_disowned && (tells || opens(WISH) || !opens(ALTERING)) => {
            Mood::Wish
        }
        () if tells && !opens(CONDITION) && !(is_asked && opens(ALTERING)) => Mood::Statement,
        () => Mood::Order,
    }
}

/// `deleted` and `running`, but not `embed` or `bring`.
pub fn is_participle(token: &Token) -> bool {
    let base = token.key.strip_suffix("ed").or_else(|| token.key.strip_suffix("ing"));
    let has_base = |base: &str| {
        let stem = index::stem(&token.key);
        stem.len() <= base.len()
            && !base.ends_with('e')
            && [base, stem]
                .iter()
                .any(|base| ["", "e", "y"].iter().any(|end| is_word(&format!("{base}{end}"))))
    };
    token.is_plain() && base.is_some_and(has_base)
}

/// The tokens at which a verb would be an order.
pub fn orders(sentence: &Sentence, clauses: &[Clause]) -> u64 {
    let tokens = &sentence.tokens;
    let led = sentence.spans(LEADS).fold(0_u64, |all, span| all | 1 << super::sentence::end(span));
    let is_order = |clause: &Clause, at: usize| {
        let is_base = || !is_participle(&tokens[at]) && !is_plural(&tokens[at]);
        let before = at.checked_sub(1).filter(|_| at > clause.opening);
        let follows = |concept| before.is_some_and(|before| sentence.says(concept, before));
        // `git undo the merge`, `quickly restart it`, `in the prod cluster delete it`, `use pip to install it`.
        let follows_opening = || {
            let first = &tokens[clause.opening];
            let is_tool = sentence.says(TOOL, clause.opening) || !is_word(&first.key);
            (at == clause.opening + 1 && is_tool)
                || (follows("to") && sentence.says("use", clause.opening))
                || before.is_some_and(|before| tokens[before].key.ends_with("ly"))
                || (sentence.says("in/on/inside/within/for/from/with/using/as", clause.opening)
                    && !follows(DETERMINER))
        };
        match clause.mood {
            Mood::Order if at == clause.opening => {
                clauses.len() == 1 && tokens[at].key.ends_with("ing") || is_base()
            }
            Mood::Order => (led & 1 << at != 0 || follows_opening()) && is_base(),
            Mood::Wish if is_participle(&tokens[at]) => !follows(DETERMINER),
            Mood::Wish => (led & 1 << at != 0 || follows("should/must/to")) && is_base(),
            Mood::Question => follows("to") && led & 1 << at != 0 && is_base(),
            Mood::Statement => follows("and/please/to") && led & 1 << at != 0 && is_base(),
            Mood::Purpose => false,
        }
    };
    let each = clauses.iter().flat_map(|clause| {
        bits(clause.words).filter(move |&at| at >= clause.opening && is_order(clause, at))
    });
    each.fold(0, |all, at| all | 1 << at)
}

pub fn is_plural(token: &Token) -> bool {
    token.key.strip_suffix('s').is_some_and(|one| !one.ends_with(['s', 'u']) && one.len() > 2 && is_word(one))
}
