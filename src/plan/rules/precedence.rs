//! The one order in which rules are tried, and the routing that narrows it.

use super::packs;
use crate::english::lexicon::*;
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
    pack("git", &[], packs::git_changes::RULES),
    pack("git", &[], crate::queries::history::git_state::RULES),
    pack("git", crate::queries::history::git_log::SIGNS, crate::queries::history::git_log::RULES),
    pack("project", &[], packs::project::RULES),
    pack("network", &[], packs::network::RULES),
    pack("process", &[], packs::process::RULES),
    pack("archive", &[], crate::queries::archives::RULES),
    pack("changes", &[], crate::queries::files::rename::RULES),
    pack("changes", &[], packs::navigate::RULES),
    pack("changes", &[], packs::link::RULES),
    pack("changes", &[], crate::queries::files::create::RULES),
    pack("changes", &[], crate::queries::files::transfer::RULES),
    pack("changes", &[], crate::queries::files::access::RULES),
    pack("changes", &[], crate::queries::files::delete::RULES),
    pack("text", &[], crate::queries::lines::edit::RULES),
    pack("text", &[], crate::queries::lines::replace::RULES),
    pack(
        "disk",
        &[SIZE, crate::queries::files::disk::SIGNS, LARGEST, SMALLEST],
        crate::queries::files::disk::RULES,
    ),
    pack("system", &[], packs::system::RULES),
    pack("system", &[], packs::shell::RULES),
    pack("system", &[], packs::dates::RULES),
    pack("system", &[], packs::values::RULES),
    pack("files", &[], packs::inspect::RULES),
    pack("text", &[], crate::queries::tables::rows::RULES),
    pack("text", &[], crate::queries::tables::json::RULES),
    pack("text", &[], packs::layout::RULES),
    pack("text", &[], crate::queries::lines::text::RULES),
    pack("files", &[], crate::queries::files::census::RULES),
    pack("files", &[], crate::queries::files::listing::RULES),
    pack("search", &[], crate::queries::lines::search::RULES),
];

/// The packs that may answer, in order of precedence.
pub fn route<'a>(w: Words<'a>) -> impl Iterator<Item = &'static Pack> + 'a {
    PRECEDENCE.iter().filter(move |pack| pack.signs.is_empty() || pack.signs.iter().any(|sign| w.has(sign)))
}

pub fn rules() -> impl Iterator<Item = &'static Rule> {
    PRECEDENCE.iter().flat_map(|pack| pack.rules)
}
