//! Typed values that rules read from a request, in whatever order the request gives them.

pub mod clock;
pub mod filter;
pub mod lines;
pub mod mode;
pub mod names;
pub mod part;
pub mod path;
pub mod pattern;
pub mod period;
pub mod quantity;
pub mod query;
pub mod reduction;
pub mod selection;
pub mod stream;
pub mod table;
