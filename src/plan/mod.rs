//! From what the user typed to a proposed command.

pub mod fix;
mod proposal;
pub mod recipes;

pub use proposal::{Context, Declined, Dialogue, Origin, Proposal, Source};
