//! The one editor of commands. It finds flags and operands through the catalogue, however they were spelled.
//!
//! A [`Call`] is one program with its words, a [`Site`] is where a call stands in a line, and a [`Pipe`] is a
//! pipeline that can gain and lose stages. An edit that returns `None` may be half made, so try it on a clone.

mod call;
mod command;
mod expression;
mod merge;
mod pipe;
mod site;
mod spare;
#[cfg(test)]
mod tests;

pub use call::{Call, Merge, as_written};
pub use command::{grafted, renamed, respelled};
pub use pipe::{Pipe, Role};
pub use site::{Site, sites};
pub use spare::Sparing;
