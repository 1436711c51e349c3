//! Gives the verdict on a command line. It depends on the line, the file system and the policy alone.

mod effect;
mod verdict;

pub use effect::{Action, Effect, Effects, Irreversible, Tally};
pub use verdict::{Builtin, Invocation, Judged, Mode, Outcome, Step};
