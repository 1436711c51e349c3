//! One recipe, and how the holes in its name find their places in its command.

use std::io;
use std::ops::Range;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::catalog::Catalog;
use crate::edit::{Call, as_written};
use crate::redact::MASK;
use crate::syntax::{Malformed, is_hidden_char, is_name, parse};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recipe {
    pub words: String,
    pub command: String,
    /// The names that stand in braces in both, in the order of the words. Any other braces are text.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub holes: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot use {}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
    #[error("{} is damaged ({cause}); it was left as it is, so mend it or move it away", path.display())]
    Damaged { path: PathBuf, cause: serde_json::Error },
    #[error("{} was written by a newer OTerminus; upgrade to use it", .0.display())]
    TooNew(PathBuf),
    #[error("a recipe needs a few plain words as its name, such as \"deploy preview\"")]
    BadWords,
    #[error("the name holds {{{0}}} twice; give each hole a name of its own")]
    Doubled(String),
    #[error("it is not clear which part of `{command}` is {{{name}}}; name that part, as in {{{name}=PART}}")]
    Unplaced { name: String, command: String },
    #[error("`{command}` does not hold {value}; give the line with --command")]
    Absent { value: String, command: String },
    #[error("that command cannot be saved: {0}")]
    Malformed(#[from] Malformed),
    #[error("only a copy of that command with its secrets masked is known; give it whole with --command")]
    Masked,
    #[error("there is no recipe {0:?}; `oterminus recipes` lists them")]
    Unknown(String),
}

/// Is given a hole's name and the parts of the command that it could stand for.
pub type Ask<'a> = &'a mut dyn FnMut(&str, &[String]) -> Option<usize>;

impl Recipe {
    /// With no holes, whatever braces it has.
    pub fn new(words: &str, command: &str) -> Result<Self, Error> {
        let words = words.split_whitespace().collect::<Vec<_>>().join(" ");
        if !words.contains(char::is_alphanumeric) || words.contains(is_hidden_char) {
            return Err(Error::BadWords);
        }
        if command.contains(MASK) {
            return Err(Error::Masked);
        }
        parse(command)?;
        Ok(Self { words, command: command.trim().into(), holes: Vec::new() })
    }

    /// Each word `{name}` is a hole. `{name=value}` also says which part of the command it replaces.
    pub fn with_holes(words: &str, command: &str, catalog: &Catalog, ask: Ask) -> Result<Self, Error> {
        let mut recipe = Self::new(words, command)?;
        let mut plain = Vec::new();
        for word in words.split_whitespace() {
            let inner = word.strip_prefix('{').and_then(|word| word.strip_suffix('}')).unwrap_or_default();
            let (name, value) =
                inner.split_once('=').map_or((inner, None), |(name, value)| (name, Some(value)));
            if !is_name(&name.replace('-', "_")) {
                plain.push(word.to_owned());
                continue;
            }
            recipe.open(name, value, catalog, ask)?;
            plain.push(format!("{{{name}}}"));
        }
        recipe.words = plain.join(" ");
        // Holes alone would answer every request.
        (plain.len() > recipe.holes.len()).then_some(recipe).ok_or(Error::BadWords)
    }

    fn open(&mut self, name: &str, value: Option<&str>, catalog: &Catalog, ask: Ask) -> Result<(), Error> {
        if self.holes.iter().any(|hole| hole == name) {
            return Err(Error::Doubled(name.into()));
        }
        self.holes.push(name.into());
        if value.is_none() && places(&self.command, name).next().is_some() {
            return Ok(());
        }
        let command = self.command.clone();
        let value = value.map(String::from).or_else(|| self.value_for(name, catalog, ask));
        let value = value.ok_or_else(|| Error::Unplaced { name: name.into(), command: command.clone() })?;
        let is_whole = |place: &Range<usize>| {
            let joins = |c: char| c.is_alphanumeric() || "_{}".contains(c);
            !command[..place.start].ends_with(joins) && !command[place.end..].starts_with(joins)
        };
        let found = command.match_indices(&value).map(|(at, _)| at..at + value.len());
        let found: Vec<_> = found.filter(|place| !place.is_empty() && is_whole(place)).collect();
        found
            .iter()
            .rev()
            .for_each(|place| self.command.replace_range(place.clone(), &format!("{{{name}}}")));
        if found.is_empty() { Err(Error::Absent { value, command }) } else { Ok(()) }
    }

    /// The value of a flag or variable of that name, else the only value that there is, else the user's choice.
    fn value_for(&self, name: &str, catalog: &Catalog, ask: Ask) -> Option<String> {
        let mut values: Vec<(String, String)> = Vec::new();
        for command in parse(&self.command).ok()?.line.commands() {
            values.extend(command.assignments.iter().map(|(key, value)| (key.clone(), as_written(value))));
            let own = Call::read(&command.words, catalog).map_or(1, |call| call.name().split(' ').count());
            let words: Vec<_> = command.words.iter().map(as_written).collect();
            values.extend(words.windows(2).skip(own - 1).filter_map(|pair| match pair[1].split_once('=') {
                Some((key, value)) if !key.contains([' ', '/']) => Some((key.into(), value.into())),
                _ => (!pair[1].starts_with('-')).then(|| (pair[0].clone(), pair[1].clone())),
            }));
        }
        let is_said = |value: &str| self.words.split(' ').any(|word| word.eq_ignore_ascii_case(value));
        values.retain(|(_, value)| !is_said(value) && !value.contains('{') && self.command.contains(value));
        if let Some((_, value)) =
            values.iter().find(|(key, _)| key.trim_start_matches('-').eq_ignore_ascii_case(name))
        {
            return Some(value.clone());
        }
        let values: Vec<_> = values.into_iter().map(|(_, value)| value).collect();
        let chosen = if values.len() > 1 { ask(name, &values)? } else { 0 };
        values.into_iter().nth(chosen)
    }

    /// Letter case, spacing and closing punctuation make no difference.
    pub fn is_called(&self, words: &str) -> bool {
        key(&self.words) == key(words)
    }
}

pub fn key(words: &str) -> String {
    let words = words.trim_end().trim_end_matches(['.', '!', '?']);
    words.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

/// Where a hole stands in a command. `${name}` is the shell's, and `%{name}` curl's.
pub fn places(command: &str, name: &str) -> impl Iterator<Item = Range<usize>> {
    let hole = format!("{{{name}}}");
    let found: Vec<_> = command.match_indices(&hole).map(|(at, _)| at..at + hole.len()).collect();
    found.into_iter().filter(|place| !command[..place.start].ends_with(['$', '%']))
}
