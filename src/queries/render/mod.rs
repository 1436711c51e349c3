//! Turning slots into the language of one program.

pub mod awk;
mod find;
pub mod jq;
