//! What the user must say before a line runs, and the proof that they have.

use crate::catalog::Risk;
use crate::judge::{Judged, Mode, Outcome};

/// Each is enough for all that the one before it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Consent {
    /// y/N, which `--yes` may answer.
    Yes,
    Destructive,
    Experimental,
}

/// Why there is no consent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    No,
    Interrupted,
    /// There is no terminal to ask at.
    Absent,
}

pub trait Respondent {
    /// The line that is typed after the prompt.
    fn reply(&mut self, prompt: &str) -> Result<String, Refusal>;

    /// Asks a y/N question.
    fn agrees(&mut self, question: &str) -> Result<(), Refusal> {
        let reply = self.reply(&format!("{question} [y/N] "))?.to_lowercase();
        if reply == "y" || reply == "yes" { Ok(()) } else { Err(Refusal::No) }
    }
}

/// Only [`Consent::ask`] makes one, and it serves for one line.
#[derive(Debug)]
pub struct Proof(Consent);

impl Consent {
    pub fn needed_for(judged: &Judged) -> Self {
        if judged.mode() == Mode::Experimental {
            Self::Experimental
        } else if judged.destructive() || judged.risk() > Risk::Write {
            Self::Destructive
        } else {
            Self::Yes
        }
    }

    /// `yes` answers a y/N beforehand, and nothing stronger.
    pub fn ask(self, yes: bool, user: &mut dyn Respondent) -> Result<Proof, Refusal> {
        let mut typed = |word| match user.reply(&format!("  Type {word} to run it: "))? {
            reply if reply == word => Ok(()),
            _ => Err(Refusal::No),
        };
        match self {
            Self::Yes if yes => {}
            Self::Yes => user.agrees("  Run it?")?,
            Self::Destructive => typed("EXECUTE")?,
            Self::Experimental => typed("EXECUTE EXPERIMENTAL")?,
        }
        Ok(Proof(self))
    }
}

/// A line that the executor may run.
#[derive(Debug)]
pub struct Confirmed<'a>(&'a Judged);

impl<'a> Confirmed<'a> {
    /// `None` unless the outcome is `run` and the consent that was given is enough for it.
    pub fn new(judged: &'a Judged, Proof(given): Proof) -> Option<Self> {
        (judged.outcome() == Outcome::Run && given >= Consent::needed_for(judged)).then_some(Self(judged))
    }

    pub fn judged(&self) -> &'a Judged {
        self.0
    }
}
