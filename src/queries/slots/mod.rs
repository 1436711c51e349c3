//! Typed values that rules read from a request, in whatever order the request gives them.

pub mod clock;
pub mod filter;
pub mod lines;
pub mod mode;
pub mod names;
pub mod part;
pub mod path;
pub mod pattern;
pub mod query;
pub mod reduction;
pub mod selection;
pub mod stream;
pub mod table;

use crate::english::lexicon::*;
use crate::english::{Concept, Cursor};
pub use crate::english::{period, quantity};

/// The key of the first row of a lexicon's table whose concept comes next.
pub fn lookup(c: &mut Cursor, table: &[(&'static str, Concept)]) -> Option<&'static str> {
    table.iter().find(|(_, concept)| c.maybe(concept)).map(|&(key, _)| key)
}

/// The words that slots read, in which a slip may be corrected.
pub fn vocabulary() -> impl Iterator<Item = Concept> {
    fn of<T>(table: &[(Concept, T)]) -> Vec<Concept> {
        table.iter().map(|&(concept, _)| concept).collect()
    }
    let keyed = [FILE_KINDS, FILE_KINDS_BEFORE_NOUN, LOOSE_FILE_KINDS, RIGHT_HOLDERS, RIGHTS].concat();
    let tables = [
        keyed.iter().map(|&(_, concept)| concept).chain([FILE_QUERY_WORDS]).collect(),
        of(&period::UNITS),
        of(&quantity::SIZE_UNITS),
        of(&quantity::COMPARISONS),
        of(&quantity::OR_BEYOND),
        of(&reduction::DIRECTIONS),
        of(&reduction::EXTREMES),
        of(&reduction::FREQUENT),
        of(&reduction::AGGREGATES),
        of(&lines::SORTS),
        of(&pattern::MARKERS),
        of(&pattern::SHAPES),
    ];
    // These stand in no table.
    tables
        .into_iter()
        .flatten()
        .chain(["yesterday/newer/numerically/alphabetically/broken/three/seven/eight/twenty"])
}
