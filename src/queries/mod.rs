//! Requests whose parts combine freely: which files, lines or rows, and what to do with them.

mod answer;
pub mod archives;
pub mod build;
pub mod files;
pub mod history;
pub mod lines;
pub mod output;
pub mod render;
pub mod rule;
pub mod slots;
pub mod tables;

pub use answer::{Answer, Miss, account, left_over};

use crate::english::{Sentence, Words};

/// Reads a request of one sort and renders it. It gives up on any other after a glance.
type Query = fn(Words) -> Result<Answer, Miss>;

/// The first that accounts for every word wins. Narrow subjects stand before those that take any path or text.
const QUERIES: &[Query] = &[
    |w| rule::first("git", history::git_state::RULES, w),
    |w| match history::git_log::SIGNS.iter().any(|sign| w.has(sign)) {
        true => rule::first("git", history::git_log::RULES, w),
        false => Err(Miss::Unfit),
    },
    |w| rule::first("archive", archives::RULES, w),
    |w| rule::first("changes", files::rename::RULES, w),
    |w| rule::first("changes", files::transfer::RULES, w),
    |w| rule::first("changes", files::access::RULES, w),
    |w| rule::first("changes", files::delete::RULES, w),
    // Changes to lines.
    |w| rule::first("text", lines::edit::RULES, w),
    |w| rule::first("text", lines::replace::RULES, w),
    // Sizes.
    |w| rule::first("disk", files::disk::RULES, w),
    // Looks at tables and lines.
    |w| rule::first("text", tables::rows::RULES, w),
    |w| rule::first("text", tables::json::RULES, w),
    |w| rule::first("text", lines::text::RULES, w),
    // Looks at files.
    |w| rule::first("files", files::census::RULES, w),
    |w| rule::first("files", files::listing::RULES, w),
    // A search takes nearly any word for its pattern.
    |w| rule::first("search", lines::search::RULES, w),
];

pub fn answer(sentence: &Sentence) -> Result<Answer, Miss> {
    let words = Words::new(sentence);
    let Some(output) = output::Request::read(words) else { return first(words) };
    first(words).and_then(|found| if found.writes { Ok(found) } else { Err(Miss::Unfit) }).or_else(|miss| {
        let found = first(output.rest).map_err(|other| other.or(miss))?;
        let line = output.redirect(found.line).filter(|_| !found.writes).ok_or(Miss::Unfit)?;
        Ok(Answer { line, ..found })
    })
}

fn first(words: Words) -> Result<Answer, Miss> {
    let mut closest = Miss::Unfit;
    for query in QUERIES {
        match query(words) {
            Err(miss @ (Miss::Unfit | Miss::Left(_))) => closest = closest.or(miss),
            settled => return settled,
        }
    }
    Err(closest)
}

pub fn rules() -> impl Iterator<Item = &'static rule::Rule> {
    [
        history::git_state::RULES,
        history::git_log::RULES,
        archives::RULES,
        files::rename::RULES,
        files::transfer::RULES,
        files::access::RULES,
        files::delete::RULES,
        files::disk::RULES,
        files::census::RULES,
        files::listing::RULES,
        // Lines and tables.
        lines::edit::RULES,
        lines::replace::RULES,
        tables::rows::RULES,
        tables::json::RULES,
        lines::text::RULES,
        lines::search::RULES,
    ]
    .into_iter()
    .flatten()
}

/// What every pack uses.
pub mod prelude {
    pub use crate::english::lexicon::*;
    pub use crate::english::{Concept, Cursor, Window, Words};
    pub use crate::ground::Kind;
    pub use crate::queries::build::*;
    pub use crate::queries::rule::Rule;
    pub use crate::queries::slots::path::{self, Named};
    pub use crate::queries::slots::quantity::{self, number};
    pub use crate::queries::slots::selection::{Entry, Selection};
    pub use crate::queries::slots::stream::Stream;
    pub use crate::syntax::{Command, Line, Word};
}
