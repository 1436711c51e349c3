//! Finds a task's patterns in a request.

use super::format::braces;
use super::request::Request;
use super::terms::{DENIED, is_fixed};
use super::value::Found;
use crate::english::{bits, end};

/// The most words that `..` passes over.
const MAX_GAP: usize = 5;
const SKIPPED: &str = "the/a/an/any/my/our/your/its/their/this/that/these/those";

/// One place where a pattern is said. Each `u64` is a set of tokens.
#[derive(Clone, Default)]
pub struct Hit<'t> {
    pub words: u64,
    /// Those that are the pattern's own words, and no synonyms.
    pub own: u64,
    /// Those that it asked to be denied.
    pub denied: u64,
    pub values: Vec<(&'t str, Found)>,
}

/// Reads a slot's value at a token.
pub type Holes<'h> = &'h dyn Fn(&str, usize) -> Option<Found>;

pub struct Matcher<'m> {
    pub request: &'m Request<'m>,
    pub holes: Holes<'m>,
}

impl<'m> Matcher<'m> {
    /// For patterns that have no holes.
    pub fn plain(request: &'m Request<'m>) -> Self {
        Self { request, holes: &|_, _| None }
    }

    pub fn hits<'t>(&self, pattern: &'t str) -> Vec<Hit<'t>> {
        let mut hits = Vec::new();
        for phrase in pattern.split(',').map(str::trim).filter(|phrase| !phrase.is_empty()) {
            let first =
                phrase.split(char::is_whitespace).next().unwrap_or_default().trim_start_matches(DENIED);
            let is_open = first.starts_with('{') || first.ends_with('?');
            let starts = if is_open { self.request.everything() } else { self.request.starts(first) };
            if starts != 0 {
                let items: Vec<_> = phrase.split_whitespace().collect();
                let found = bits(starts).filter_map(|at| self.walk(&items, at, &Hit::default()));
                hits.extend(found.filter(|hit| hit.words != 0));
            }
        }
        hits
    }

    /// Whether the pattern could be said, whatever its holes may take.
    pub fn could_hit(&self, pattern: &str) -> bool {
        pattern.split(',').any(|phrase| match phrase.contains('{') {
            true => phrase
                .split_whitespace()
                .filter(|word| is_fixed(word))
                .all(|word| self.request.starts(word.trim_start_matches(DENIED)) != 0),
            false => !self.hits(phrase).is_empty(),
        })
    }

    pub fn spans(&self, pattern: &str) -> Vec<u64> {
        self.hits(pattern).iter().map(|hit| hit.words).collect()
    }

    fn walk<'t>(&self, items: &[&'t str], at: usize, so_far: &Hit<'t>) -> Option<Hit<'t>> {
        let Some((&item, rest)) = items.split_first() else { return Some(so_far.clone()) };
        let request = self.request;
        if item == ".." {
            let mut places = (at..=at + MAX_GAP).take_while(|&at| !request.is_parted(at));
            return places.find_map(|at| self.walk(rest, at, so_far));
        }
        let required = item.trim_end_matches('?');
        let from = |at| {
            let hit = self.item(required, at, so_far)?;
            self.walk(rest, end(hit.words), &hit)
        };
        let past_article = || (so_far.words != 0 && request.says(SKIPPED, at)).then(|| from(at + 1))?;
        from(at).or_else(past_article).or_else(|| (required != item).then(|| self.walk(rest, at, so_far))?)
    }

    fn item<'t>(&self, item: &'t str, at: usize, so_far: &Hit<'t>) -> Option<Hit<'t>> {
        let is_denied = self.request.negators.get(at)?.is_some();
        let (item, wants_denial) = item.strip_prefix(DENIED).map_or((item, false), |item| (item, true));
        let is_first = so_far.words == 0;
        if (is_first || wants_denial) && is_denied != wants_denial {
            return None;
        }
        let is_joined = is_first || !self.request.is_parted(at);
        let (words, is_own, value) = match item.starts_with('{').then(|| braces(item).next()).flatten() {
            Some((_, name, _)) if is_joined || self.request.tokens[at - 1].closers == ":" => {
                let found = (self.holes)(name, at)?;
                (found.words, true, Some((name, found)))
            }
            None if is_joined => {
                self.request.choice(item, at).map(|(words, is_own)| (words, is_own, None))?
            }
            _ => return None,
        };
        let mut hit = so_far.clone();
        hit.words |= words;
        hit.own |= if is_own { words } else { 0 };
        hit.denied |= if wants_denial { words } else { 0 };
        hit.values.extend(value);
        Some(hit)
    }
}
