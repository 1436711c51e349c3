//! OTerminus turns plain English into a checked shell command.

mod catalog;
#[cfg(any(test, fuzzing))]
pub mod checks;
mod cli;
mod config;
mod edit;
mod english;
mod exec;
mod ground;
mod interrupt;
mod journal;
mod judge;
mod model;
mod packs;
mod plan;
mod queries;
mod redact;
mod request;
mod runbook;
mod sheets;
mod syntax;
mod table;
mod tasks;
mod ui;
mod undo;

pub use cli::run;
