//! Questions about tables and JSON.

pub mod json;
pub mod rows;
