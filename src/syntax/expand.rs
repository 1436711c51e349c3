//! Expands a word as the host's shell would, and says where it might do otherwise.

use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::time::Instant;

use super::glob::{self, MAX_MATCHES};
use super::setup::Habit;
use super::{Host, Part, Shell, Word};

#[derive(Debug)]
pub struct Expansion {
    pub values: Vec<OsString>,
    pub doubt: Option<Doubt>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Doubt {
    /// Expanded as if empty, which is what a shell does if it is not set there either.
    #[error("${0} is not in the environment, so its value cannot be seen")]
    Unseen(String),
    #[error("shells split ${0} differently; put it in double quotes")]
    Split(String),
    /// The source text stands in for the value.
    #[error("the value of {0} cannot be known beforehand")]
    Foreign(String),
    #[error("fish does not read {0} as a wildcard")]
    NotInFish(String),
    /// The pattern stands in for the value.
    #[error("nothing matches {0}, and at that your shell stops the command")]
    Unmatched(String),
    #[error("your shell's settings change what {0} matches")]
    Filtered(String),
    #[error("shells differ over whether ** follows the link {0}")]
    DeepLink(String),
    #[error("fish takes ${0} for a list")]
    List(String),
    #[error("a wildcard matches more than {MAX_MATCHES} names; use find instead")]
    TooManyMatches,
    #[error("a wildcard took too long to expand")]
    TooSlow,
}

pub fn expand(word: &Word, host: &Host, deadline: Instant) -> Expansion {
    let mut doubt = None;
    let mut known = Word::default();
    for part in word.parts() {
        let (part, new_doubt) = substitute(part, host);
        known.push(part);
        doubt = new_doubt.or(doubt);
    }
    let unmatched = || {
        let bytes = known.parts().iter().flat_map(|part| match part {
            Part::Text(text) => text.as_slice(),
            Part::Wildcard(text) => text.as_bytes(),
            _ => &[],
        });
        vec![OsString::from_vec(bytes.copied().collect())]
    };
    let dialect = host.dialect();
    if !known.has_wildcard() || !dialect.has(Habit::Globs) {
        return Expansion { values: unmatched(), doubt };
    }
    let (matches, cut_short) = glob::matches(&known, host, deadline);
    let pattern = || word.render(host.shell);
    let doubt =
        cut_short.or(doubt).or_else(|| dialect.has(Habit::GlobsFiltered).then(|| Doubt::Filtered(pattern())));
    if !matches.is_empty() || dialect.has(Habit::DropsUnmatched) {
        return Expansion { values: matches, doubt };
    }
    let stop = || dialect.has(Habit::StopsAtUnmatched).then(|| Doubt::Unmatched(pattern()));
    Expansion { values: unmatched(), doubt: doubt.or_else(stop) }
}

/// Turns a part into text or a wildcard.
fn substitute(part: &Part, host: &Host) -> (Part, Option<Doubt>) {
    let unseen = |name: &str| (Part::Text(Vec::new()), Some(Doubt::Unseen(name.into())));
    match part {
        Part::Home => match &host.home {
            Some(home) => (Part::Text(home.as_os_str().as_bytes().into()), None),
            None => unseen("HOME"),
        },
        Part::Variable { name, .. } => match host.value(name) {
            Some(value) => (Part::Text(value.into_vec()), None),
            None => unseen(name),
        },
        Part::Foreign(source) => (Part::Text(source.clone().into()), Some(Doubt::Foreign(source.clone()))),
        Part::Wildcard(text) if host.shell == Shell::Fish && !text.starts_with('*') => {
            (part.clone(), Some(Doubt::NotInFish(text.clone())))
        }
        Part::Text(_) | Part::Wildcard(_) => (part.clone(), None),
    }
}
