//! Which files, and what to do with them.

pub mod access;
pub mod census;
pub mod delete;
pub mod disk;
pub mod listing;
pub mod parent;
pub mod rename;
pub mod transfer;
