//! Tests through the real binary and real shells.
#![allow(clippy::unwrap_used)]

mod architecture;
mod effects;
mod history;
mod journal;
mod packs;
mod repl;
mod settings;
mod doctor;
mod eval;
mod model;
mod setup;
mod support;
mod verdicts;
