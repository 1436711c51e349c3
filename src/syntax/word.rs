//! One shell word, with its quoting already understood.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    /// Bytes that reach the program as they are.
    Text(Vec<u8>),
    /// An active `*`, `?` or `[...]`.
    Wildcard(String),
    /// A leading `~`.
    Home,
    Variable {
        name: String,
        quoted: bool,
    },
    /// Source text outside the subset, such as a substitution. Its value is unknown.
    Foreign(String),
}

/// Neighbouring texts are always merged and never empty, so equal meanings compare equal.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Word(Vec<Part>);

/// A piece of a word before braces and wildcards are understood.
#[derive(Clone)]
pub enum Atom {
    Bare(char),
    Part(Part),
}

impl Word {
    pub fn literal(text: impl AsRef<OsStr>) -> Self {
        Self::default().then(text)
    }

    /// A word in which each `*` is a wildcard: the only one that all three shells read alike.
    pub fn glob(pattern: &str) -> Self {
        let mut word = Self::default();
        for (index, piece) in pattern.split('*').enumerate() {
            if index > 0 {
                word.push(Part::Wildcard("*".into()));
            }
            word = word.then(piece);
        }
        word
    }

    /// A path as a person writes it: literal but for a leading `~`.
    pub fn path(path: &str) -> Self {
        match path.strip_prefix('~') {
            Some(rest) if rest.is_empty() || rest.starts_with('/') => Self(vec![Part::Home]).then(rest),
            _ => Self::literal(path),
        }
    }

    pub fn variable(name: &str) -> Self {
        Self(vec![Part::Variable { name: name.into(), quoted: true }])
    }

    /// This word followed by literal text.
    pub fn then(mut self, text: impl AsRef<OsStr>) -> Self {
        self.push(Part::Text(text.as_ref().as_bytes().to_vec()));
        self
    }

    pub fn push(&mut self, part: Part) {
        match (self.0.last_mut(), part) {
            (_, Part::Text(text)) if text.is_empty() => {}
            (Some(Part::Text(last)), Part::Text(text)) => last.extend(text),
            (_, part) => self.0.push(part),
        }
    }

    pub fn parts(&self) -> &[Part] {
        &self.0
    }

    /// The word's value, if no expansion can change it.
    pub fn as_literal(&self) -> Option<OsString> {
        match self.parts() {
            [] => Some(OsString::new()),
            [Part::Text(text)] => Some(OsString::from_vec(text.clone())),
            _ => None,
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        match self.parts() {
            [] => Some(""),
            [Part::Text(text)] => std::str::from_utf8(text).ok(),
            _ => None,
        }
    }

    /// The word with each wildcard as plain text.
    pub(super) fn unglobbed(&self) -> Self {
        let mut word = Self::default();
        for part in &self.0 {
            word.push(match part {
                Part::Wildcard(text) => Part::Text(text.clone().into()),
                other => other.clone(),
            });
        }
        word
    }

    pub fn has_wildcard(&self) -> bool {
        self.0.iter().any(|part| matches!(part, Part::Wildcard(_)))
    }
}

impl From<&str> for Word {
    fn from(text: &str) -> Self {
        Self::literal(text)
    }
}

impl From<String> for Word {
    fn from(text: String) -> Self {
        Self::literal(text)
    }
}

/// Splits `NAME=value`, if what precedes the first `=` can name a variable.
pub fn split_assignment(text: &OsStr) -> Option<(&str, &OsStr)> {
    let bytes = text.as_bytes();
    let (name, rest) = bytes.split_at(bytes.iter().position(|&byte| byte == b'=')?);
    let name = std::str::from_utf8(name).ok().filter(|name| is_name(name))?;
    Some((name, OsStr::from_bytes(&rest[1..])))
}

pub fn is_name(text: &str) -> bool {
    text.chars().all(is_name_char) && text.starts_with(|c: char| !c.is_ascii_digit())
}

pub(super) fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}
