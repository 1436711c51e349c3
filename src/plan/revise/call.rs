//! One catalogued command whose flags and operands can be edited, however they were spelled.

use std::ops::Range;

use crate::catalog::{Arg, Kind, Stage};
use crate::plan::Context;
use crate::syntax::Word;

pub struct Call<'a> {
    pub words: Vec<Word>,
    /// A position in its `argv` is also one in `words`.
    pub stage: Stage,
    context: Context<'a>,
}

impl<'a> Call<'a> {
    /// `None` unless every word is understood, since an unknown flag may own the word after it.
    pub fn new(words: &[Word], context: Context<'a>) -> Option<Self> {
        let stage = context.lift(words).filter(|stage| stage.problems.is_empty())?;
        Some(Self { words: words.into(), stage, context })
    }

    pub fn with_words(&self, words: Vec<Word>) -> Option<Self> {
        Self::new(&words, self.context)
    }

    pub fn name(&self) -> &'static str {
        &self.stage.entry.name
    }

    /// The command that `xargs`, `sudo` or `-exec` runs, and where it stands.
    pub fn inner(&self) -> Option<(Range<usize>, Self)> {
        let arg = self.stage.of_kind(Kind::Command).find(|arg| !arg.is_default())?;
        let place = self.stage.command_words(arg);
        Some((place.clone(), Self::new(&self.words[place], self.context)?))
    }

    fn arg(&self, spelling: &str) -> Option<&Arg> {
        let wanted = self.stage.entry.flag(spelling)?.name();
        self.stage.args.iter().rfind(|arg| arg.flag().is_some_and(|flag| flag.name() == wanted))
    }

    /// Whether it has any of the flags, which spaces separate.
    pub fn has(&self, spellings: &str) -> bool {
        spellings.split_whitespace().any(|spelling| self.arg(spelling).is_some())
    }

    pub fn value(&self, spelling: &str) -> Option<&str> {
        self.arg(spelling)?.value.as_ref()?.to_str()
    }

    pub fn splice<W: Into<Word>>(&mut self, place: Range<usize>, words: impl IntoIterator<Item = W>) {
        self.words.splice(place, words.into_iter().map(Into::into));
        if let Some(stage) = self.context.lift(&self.words) {
            self.stage = stage;
        }
    }

    /// Adds switches. A letter joins the letters that are there, as people write them.
    pub fn add(&mut self, spellings: &str) {
        for spelling in spellings.split_whitespace() {
            match (self.cluster(), spelling.as_bytes()) {
                _ if self.has(spelling) => {}
                (Some(at), [b'-', letter]) if letter.is_ascii_alphabetic() => {
                    self.splice(at..at + 1, [self.words[at].clone().then(&spelling[1..])]);
                }
                _ => self.push([spelling]),
            }
        }
    }

    /// A word of one-letter switches.
    fn cluster(&self) -> Option<usize> {
        let takes_value = |at| self.stage.args.iter().any(|arg| arg.words.start == at && arg.value.is_some());
        let is_letters = |at: usize| {
            let letters = self.words[at].as_str().and_then(|word| word.strip_prefix('-'));
            letters.is_some_and(|letters| letters.chars().all(|c| c.is_ascii_alphabetic()))
        };
        let mut flags = self.stage.args.iter().filter(|arg| arg.flag().is_some()).map(|arg| arg.words.start);
        flags.find(|&at| is_letters(at) && !takes_value(at)).filter(|_| !self.name().starts_with("git "))
    }

    /// Puts options before the first operand, where both GNU and BSD read them.
    pub fn push<W: Into<Word>>(&mut self, words: impl IntoIterator<Item = W>) {
        let operand = self.stage.operands().map(|arg| arg.words.start).min();
        let at = operand.into_iter().chain(self.end_of_options()).min().unwrap_or(self.words.len());
        self.splice(at..at, words);
    }

    pub fn end_of_options(&self) -> Option<usize> {
        self.words.iter().position(|word| word.as_str() == Some("--"))
    }

    /// Gives a flag this value and no other.
    pub fn set(&mut self, spelling: &str, value: &str) {
        self.remove(spelling);
        match spelling.starts_with("--") {
            true => self.push([format!("{spelling}={value}")]),
            false => self.push([spelling, value]),
        }
    }

    pub fn remove(&mut self, spellings: &str) {
        for spelling in spellings.split_whitespace() {
            // A bound, in case a word that is no plain text hides the flag.
            for _ in 0..self.stage.args.len() {
                let Some(arg) = self.arg(spelling) else { break };
                self.splice(arg.words.clone(), self.rest_of_cluster(arg));
            }
        }
    }

    /// What is left of a flag's words without it.
    fn rest_of_cluster(&self, arg: &Arg) -> Option<String> {
        let at = arg.words.start;
        self.stage.args.iter().filter(|other| other.words.start == at).nth(1)?;
        let letter = arg.flag()?.spellings().find(|spelling| spelling.len() == 2)?.strip_prefix('-')?;
        let (before, after) = self.words[at].as_str()?.split_once(letter)?;
        Some(if arg.value.is_some() { before.into() } else { [before, after].concat() })
    }

    /// The positions of the operands that name what it reads.
    fn path_places(&self) -> Vec<usize> {
        self.stage.operands().filter(|arg| arg.kind == Some(Kind::Read)).map(|arg| arg.words.start).collect()
    }

    pub fn paths(&self) -> Vec<Word> {
        self.path_places().into_iter().map(|at| self.words[at].clone()).collect()
    }

    pub fn set_paths(&mut self, paths: Vec<Word>) {
        let places = self.path_places();
        let end = if self.name() == "find" { 1 + self.leading_options() } else { self.words.len() };
        for &at in places.iter().skip(1).rev() {
            self.words.remove(at);
        }
        self.splice(places.first().map_or(end..end, |&at| at..at + 1), paths);
    }

    /// How many of `find`'s words, such as `-L`, come before its starting points.
    pub fn leading_options(&self) -> usize {
        let is_letter = |word: &&Word| word.as_str().is_some_and(|word| matches!(word.as_bytes(), [b'-', _]));
        self.words.iter().skip(1).take_while(is_letter).count()
    }
}
