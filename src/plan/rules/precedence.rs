//! The one order in which rules are tried, and the routing that narrows it.

use super::packs;
use crate::english::{Concept, Words};
use crate::queries::rule::Rule;

pub struct Pack {
    /// The catalogue's name for this kind of work.
    pub capability: &'static str,
    /// A request is routed here if it says any of these. None means always.
    signs: &'static [Concept],
    pub rules: &'static [Rule],
}

const fn pack(capability: &'static str, signs: &'static [Concept], rules: &'static [Rule]) -> Pack {
    Pack { capability, signs, rules }
}

/// The first rule that accounts for every word wins. Packs with narrow subjects stand before those that take
/// any path or any text, and within a pack the order is that of its `RULES`.
pub static PRECEDENCE: &[Pack] = &[
    pack("project", &[], packs::project::RULES),
    pack("network", &[], packs::network::RULES),
    pack("changes", &[], packs::navigate::RULES),
    pack("changes", &[], packs::link::RULES),
    pack("changes", &[], packs::create::RULES),
    pack("changes", &[], packs::backup::RULES),
    pack("system", &[], packs::shell::RULES),
    pack("system", &[], packs::dates::RULES),
    pack("system", &[], packs::values::RULES),
    pack("files", &[], packs::inspect::RULES),
    pack("text", &[], packs::layout::RULES),
];

/// The packs that may answer, in order of precedence.
pub fn route<'a>(w: Words<'a>) -> impl Iterator<Item = &'static Pack> + 'a {
    PRECEDENCE.iter().filter(move |pack| pack.signs.is_empty() || pack.signs.iter().any(|sign| w.has(sign)))
}

#[cfg(test)]
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    PRECEDENCE.iter().flat_map(|pack| pack.rules)
}
