//! OTerminus turns plain English into a checked shell command.

mod interrupt;
mod model;
mod config;
mod syntax;
