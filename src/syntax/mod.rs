//! The subset of shell syntax that OTerminus understands: parsing, expansion and quoting.

mod alias;
mod braces;
mod expand;
mod fish;
mod function;
mod glob;
mod hidden;
mod host;
mod lex;
mod line;
mod parse;
mod problem;
mod quirks;
mod quote;
mod reading;
mod setup;
#[cfg(test)]
mod tests;
mod word;

pub use expand::{Doubt, expand};
pub use glob::leads_to;
pub use hidden::is_hidden_char;
pub use host::Host;
pub use line::{Command, Line, Pipeline, Redirect, Stream, When};
pub use parse::{Parsed, check_characters, parse, parse_as_typed};
pub use problem::{Construct, MAX_LINE_BYTES, Malformed};
pub use quote::Shell;
pub use reading::Reading;
pub use setup::{Abbreviation, Setup};
pub use word::{Part, Word, split_assignment};
