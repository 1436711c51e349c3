//! The subset of shell syntax that OTerminus understands: parsing, expansion and quoting.

mod line;
mod word;

pub use line::{Command, Line, Pipeline, Redirect, Stream, When};
pub use word::{Part, Word};
