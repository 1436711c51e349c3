//! Tests through the real binary and real shells.
#![allow(clippy::unwrap_used)]

mod architecture;
mod doctor;
mod effects;
mod eval;
mod differential;
mod effects;
mod executor;
mod history;
mod journal;
mod model;
mod packs;
mod repl;
mod settings;
mod setup;
mod support;
mod undo;
mod verdicts;
