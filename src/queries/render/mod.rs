//! Turning slots into the language of one program.

mod find;
