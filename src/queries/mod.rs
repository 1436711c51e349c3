//! Requests whose parts combine freely: which files, lines or rows, and what to do with them.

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
