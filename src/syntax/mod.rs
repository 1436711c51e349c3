//! The subset of shell syntax that OTerminus understands: parsing, expansion and quoting.

mod alias;
mod braces;
mod doubt;
mod expand;
mod fish;
mod form;
mod function;
mod glob;
mod grammar;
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
mod tree;
mod word;

pub use doubt::Doubt;
pub use expand::expand;
pub use form::{Form, Operator};
pub use glob::leads_to;
pub use hidden::is_hidden_char;
pub use host::Host;
pub use line::{Command, Line, Pipeline, Redirect, Stream, When};
pub use parse::{Parsed, check_characters, parse, parse_as_typed};
pub use problem::{Construct, MAX_DEPTH, MAX_LINE_BYTES, Malformed};
pub use reading::{Reading, ScriptReading};
pub use setup::{Abbreviation, Setup, Shell};
pub use tree::{Chain, Compound, Link, Node, Script};
pub use word::{Part, Word, is_name, split_assignment};
