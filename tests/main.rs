//! Tests through the real binary and real shells.
#![allow(clippy::unwrap_used)]

mod architecture;
mod effects;
mod support;
mod verdicts;
