//! What a comment says about how its change goes with the command.

use crate::edit::{Call, Merge, Pipe, Role};
use crate::english::{Concept, Cursor, Words};
use crate::syntax::Command;

pub const INSTEAD: Concept = "instead/rather";

pub const TOO: Concept = "too/also/plus, as well";

/// Succeeds at the first word that says anything.
pub fn opens(c: &Cursor) -> Option<()> {
    (c.is_opening() || (c.follows("but") && c.words.opens_with("but"))).then_some(())
}

/// What the comment says should become of the values that the command has.
pub fn how(w: &Words) -> Merge {
    match (w.said(TOO), w.said(INSTEAD)) {
        (true, _) => Merge::Too,
        (_, true) => Merge::Instead,
        _ => Merge::Set,
    }
}

/// Adds a stage, if the comment can be about the output. After `rm *.log`, `except "keep"` is not.
pub fn add_stage(role: Role, stage: Command, w: &Words, pipe: &mut Pipe) -> Option<()> {
    // Builds, tests and unknown programs are often run for what they print.
    let prints = |command: &Command| {
        let call = Call::read(&command.words, pipe.catalog);
        call.is_none_or(|call| call.stage.entry.pack == "project" || call.only_reads())
    };
    let is_about_output = pipe.only_reads() || (w.said("line+/output") && pipe.commands.iter().all(prints));
    is_about_output.then(|| pipe.insert(role, stage))?
}
