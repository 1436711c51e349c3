//! Which lines of a text, and what to do with them.

pub mod edit;
pub mod replace;
pub mod search;
pub mod text;
