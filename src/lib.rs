//! OTerminus turns plain English into a checked shell command.

mod syntax;
