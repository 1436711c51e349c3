//! Expands a word as the host's shell would, and says where it might do otherwise.

use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::time::Instant;

use super::glob;
use super::setup::Habit;
use super::{Doubt, Host, Part, Shell, Word};

#[derive(Debug)]
pub struct Expansion {
    pub values: Vec<OsString>,
    pub doubt: Option<Doubt>,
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
