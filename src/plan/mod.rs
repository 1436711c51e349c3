//! From what the user typed to a proposed command.

mod proposal;

pub use proposal::{Context, Declined, Dialogue, Origin, Proposal, Source};
