//! OTerminus turns plain English into a checked shell command.

mod catalog;
mod config;
mod interrupt;
mod judge;
mod model;
mod plan;
mod syntax;
