//! What the user must say before a line runs.

use crate::catalog::Risk;
use crate::judge::{Judged, Mode, Outcome};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Consent {
    /// y/N, which `--yes` may answer.
    Yes,
    /// This text, typed exactly.
    Word(&'static str),
}

impl Consent {
    pub const DESTRUCTIVE: Self = Self::Word("EXECUTE");

    pub fn needed_for(judged: &Judged) -> Self {
        if judged.mode() == Mode::Experimental {
            Self::Word("EXECUTE EXPERIMENTAL")
        } else if judged.destructive() || judged.risk() > Risk::Write {
            Self::DESTRUCTIVE
        } else {
            Self::Yes
        }
    }
}

/// A line that the executor may run.
#[derive(Clone, Copy, Debug)]
pub struct Confirmed<'a>(&'a Judged);

impl<'a> Confirmed<'a> {
    /// To be called once the user has given the [`Consent`]. `None` unless the outcome is `run`.
    pub fn new(judged: &'a Judged) -> Option<Self> {
        (judged.outcome() == Outcome::Run).then_some(Self(judged))
    }

    pub fn judged(&self) -> &'a Judged {
        self.0
    }
}
