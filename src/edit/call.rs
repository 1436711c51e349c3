//! One catalogued command whose flags and operands can be edited, however they were spelled.

use std::ops::Range;

use crate::catalog::{Arg, Catalog, Kind, Problem, Risk, Stage, Syntax};
use crate::syntax::{Part, Word};

#[derive(Clone)]
pub struct Call<'a> {
    words: Vec<Word>,
    /// Nothing is expanded, so a position in its `argv` is also one in the words.
    pub stage: Stage,
    catalog: &'a Catalog,
}

impl<'a> Call<'a> {
    /// `None` if the program is not in the catalogue.
    pub fn read(words: &[Word], catalog: &'a Catalog) -> Option<Self> {
        let mut stage =
            catalog.lift(&words.iter().map(|word| as_written(word).into()).collect::<Vec<_>>())?;
        // A value that the shell has yet to fill in cannot be found wrong.
        let is_open = |value: &str| value.contains(['$', '`']);
        stage
            .problems
            .retain(|problem| !matches!(problem, Problem::BadValue { value, .. } if is_open(value)));
        Some(Self { words: words.into(), stage, catalog })
    }

    /// An edit is sure only then, since an unknown flag may own the word after it.
    pub fn is_understood(&self) -> bool {
        self.stage.problems.is_empty()
    }

    /// The same program and subcommand, with these words after them.
    pub(super) fn with_arguments(&self, words: &[Word]) -> Option<Self> {
        let name = self.name().split(' ').map(Word::from);
        Self::read(&name.chain(words.iter().cloned()).collect::<Vec<_>>(), self.catalog)
    }

    pub fn name(&self) -> &'static str {
        &self.stage.entry.name
    }

    pub fn words(&self) -> &[Word] {
        &self.words
    }

    /// Where the commands stand that `xargs`, `sudo` or `-exec` runs.
    pub fn inner_places(&self) -> impl Iterator<Item = Range<usize>> {
        let given = self.stage.of_kind(Kind::Command).filter(|arg| !arg.is_default());
        given.map(|arg| self.stage.command_words(arg))
    }

    /// Whether it changes nothing, and runs nothing that might.
    pub fn only_reads(&self) -> bool {
        let writes = |kind| matches!(kind, Kind::Overwrite | Kind::Append | Kind::Edit);
        let is_safe = |arg: &Arg| arg.spec.traits().risk == Risk::Safe && !arg.kind.is_some_and(writes);
        let inner = |place| Self::read(&self.words[place], self.catalog);
        self.is_understood()
            && (self.stage.entry.risk == Risk::Safe || self.inner_places().next().is_some())
            && self.stage.args.iter().all(is_safe)
            && self.inner_places().all(|place| inner(place).is_some_and(|call| call.only_reads()))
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
        if let Some(call) = Self::read(&self.words, self.catalog) {
            self.stage = call.stage;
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
        // Letters before a subcommand are not its own.
        let clusters = !self.name().contains(' ')
            && !matches!(self.stage.entry.syntax, Syntax::Words | Syntax::Find | Syntax::Keys);
        flags.find(|&at| clusters && is_letters(at) && !takes_value(at))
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
                let Some(arg) = self.arg(spelling).cloned() else { break };
                self.remove_use(&arg);
            }
        }
    }

    /// Takes out one use of a flag, with its value.
    pub fn remove_use(&mut self, arg: &Arg) {
        self.splice(arg.words.clone(), self.rest_of_cluster(arg));
    }

    /// Gives each use of a flag another spelling, and keeps its value.
    pub fn respell(&mut self, old: &str, new: &str) {
        let uses = self.stage.args.iter().filter(|arg| arg.flag().is_some()).map(|arg| arg.words.start);
        let places: Vec<_> = uses.filter(|&at| self.words[at].as_str() == Some(old)).collect();
        places.into_iter().for_each(|at| self.splice(at..at + 1, [new]));
    }

    /// What is left of a flag's words without it.
    fn rest_of_cluster(&self, arg: &Arg) -> Option<String> {
        let at = arg.words.start;
        self.stage.args.iter().filter(|other| other.words.start == at).nth(1)?;
        let letter = arg.flag()?.spellings().find(|spelling| spelling.len() == 2)?.strip_prefix('-')?;
        let (before, after) = self.words[at].as_str()?.split_once(letter)?;
        Some(if arg.value.is_some() { before.into() } else { [before, after].concat() })
    }

    /// The position of an argument's value, unless that shares a word with its flag.
    pub fn place_of(&self, arg: &Arg) -> Option<usize> {
        arg.words.clone().last().filter(|&at| self.stage.argv.get(at) == arg.value.as_ref())
    }

    /// The operands that name what it reads.
    pub fn paths(&self) -> Vec<Word> {
        let read = self.stage.operands().filter(|arg| arg.kind == Some(Kind::Read));
        read.map(|arg| self.words[arg.words.start].clone()).collect()
    }

    /// `None` if it reads no files.
    pub fn set_paths(&mut self, paths: Vec<Word>) -> Option<()> {
        let operand = self.stage.entry.operands.iter().find(|operand| operand.kind == Kind::Read)?;
        self.set_operand(&operand.name, paths);
        Some(())
    }

    /// Puts words in the place of all that the operand of this name has.
    pub fn set_operand(&mut self, name: &str, words: Vec<Word>) {
        let own = self.stage.operands().filter(|arg| arg.spec.name() == name);
        let places: Vec<_> = own.map(|arg| arg.words.clone()).collect();
        let is_find = self.stage.entry.syntax == Syntax::Find;
        let end = if is_find { 1 + self.leading_options() } else { self.words.len() };
        for place in places.iter().skip(1).rev() {
            self.words.drain(place.clone());
        }
        self.splice(places.first().cloned().unwrap_or(end..end), words);
    }

    /// How many of `find`'s words, such as `-L`, come before its starting points.
    pub(super) fn leading_options(&self) -> usize {
        let is_letter = |word: &&Word| word.as_str().is_some_and(|word| matches!(word.as_bytes(), [b'-', _]));
        self.words.iter().skip(1).take_while(is_letter).count()
    }
}

/// A word without its quotes, and with nothing expanded.
pub fn as_written(word: &Word) -> String {
    let piece = |part: &Part| match part {
        Part::Text(text) => String::from_utf8_lossy(text).into_owned(),
        Part::Wildcard(text) | Part::Foreign(text) => text.clone(),
        Part::Home => "~".into(),
        Part::Variable { name, .. } => format!("${name}"),
    };
    word.parts().iter().map(piece).collect()
}

/// What becomes of a value that the call has already.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Merge {
    /// It gives way, unless both can hold, as two ends of a range in `find` can.
    Set,
    /// It gives way.
    Instead,
    /// It stays beside the new one.
    Too,
}
