//! Checks that need the whole crate from the inside. None of this is in the binary.

pub mod fuzz;
#[cfg(test)]
mod reference;
