//! Tests through the real binary and real shells.
#![allow(clippy::unwrap_used)]

mod architecture;
mod effects;
mod history;
mod journal;
mod packs;
mod repl;
mod settings;
mod support;
mod verdicts;
