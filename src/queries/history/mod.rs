//! Questions about a repository's history.

pub mod git_log;
pub mod git_state;
