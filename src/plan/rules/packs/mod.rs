//! The rules, a subject to a file. `precedence` orders the packs.

pub mod access;
pub mod archive;
pub mod census;
pub mod create;
pub mod delete;
pub mod json;
pub mod layout;
pub mod link;
pub mod navigate;
pub mod replace;
pub mod shell;
pub mod tables;
pub mod transfer;

pub mod dates;
pub mod disk;
pub mod edit;
pub mod files;
pub mod git_changes;
pub mod git_log;
pub mod git_state;
pub mod inspect;
pub mod network;
pub mod process;
pub mod project;
pub mod rename;
pub mod search;
pub mod system;
pub mod text;
pub mod values;

/// What every pack uses.
mod prelude {
    pub use crate::plan::rules::build::*;
    pub use crate::plan::rules::english::lexicon::*;
    pub use crate::plan::rules::english::{Concept, Cursor, Kind, Window, Words};
    pub use crate::plan::rules::rule::Rule;
    pub use crate::plan::rules::slots::path::{self, Named};
    pub use crate::plan::rules::slots::quantity::{self, number};
    pub use crate::plan::rules::slots::selection::{Entry, Selection};
    pub use crate::plan::rules::slots::stream::Stream;
    pub use crate::syntax::{Command, Line, Word};
}

/// Whether this step of a trace is a rule that answers a bare noun phrase, such as `python files`.
pub fn takes_any_noun(step: &str) -> bool {
    let open_ended =
        [files::RULES, search::RULES, text::RULES, tables::RULES, json::RULES, census::RULES, git_log::RULES];
    step.strip_prefix("rule:")
        .is_some_and(|name| open_ended.iter().any(|pack| pack.iter().any(|rule| rule.name == name)))
}
