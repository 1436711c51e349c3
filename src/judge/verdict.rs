//! The judge's findings. Only this folder can build them.

use std::cell::OnceCell;
use std::time::{Duration, Instant};

use super::edits::Edits;
use super::items::{self, Item};
use super::processes::{self, Signalled};
use super::{Effects, Invocation, Step};
use crate::catalog::{Risk, Stage};
use crate::syntax::{Host, Line, Shell};

/// A closer look gets so long even where the verdict has spent the budget.
const LEAST_FOR_EDITS: Duration = Duration::from_millis(40);
/// `lsof` may be slow, and without its answer there is nothing to show.
const LEAST_FOR_PROCESSES: Duration = Duration::from_secs(2);

/// Ordered from the most to the least permissive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Run,
    Insert,
    Review,
    Refuse,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Structured,
    Experimental,
}

#[derive(Clone, Debug)]
pub struct Judged {
    pub(super) text: Text,
    pub(super) steps: Vec<Step>,
    pub(super) outcome: Outcome,
    pub(super) risk: Risk,
    pub(super) mode: Mode,
    pub(super) destructive: bool,
    pub(super) needs_extended: bool,
    pub(super) ruin: Option<String>,
    pub(super) acts_as: Option<String>,
    pub(super) elsewhere: Vec<String>,
    pub(super) effects: Effects,
    pub(super) warnings: Vec<String>,
    pub(super) reasons: Vec<String>,
    /// What the verdict left of the preview's budget.
    pub(super) time_left: Duration,
    pub(super) edits: OnceCell<Edits>,
}

#[derive(Clone, Debug)]
pub(super) enum Text {
    /// With its spelling for the host's shell, if that is a particular one.
    Exact(Line, Option<String>),
    /// Outside the subset, so it cannot be rendered again.
    Verbatim(String),
    Malformed,
}

impl Outcome {
    pub fn name(self) -> &'static str {
        match self {
            Self::Run => "run",
            Self::Insert => "insert",
            Self::Review => "review",
            Self::Refuse => "refuse",
        }
    }
}

impl Mode {
    pub fn name(self) -> &'static str {
        match self {
            Self::Structured => "structured",
            Self::Experimental => "experimental",
        }
    }
}

impl Judged {
    /// The text for a prompt line. `None` if the line is malformed.
    pub fn command(&self, shell: Shell) -> Option<String> {
        match &self.text {
            Text::Exact(_, Some(spelled)) if shell != Shell::Posix => Some(spelled.clone()),
            Text::Exact(line, _) => Some(line.render(shell)),
            Text::Verbatim(text) => Some(text.clone()),
            Text::Malformed => None,
        }
    }

    /// The line, if all of it is within the subset.
    pub fn line(&self) -> Option<&Line> {
        match &self.text {
            Text::Exact(line, _) => Some(line),
            Text::Verbatim(_) | Text::Malformed => None,
        }
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    pub fn invocations(&self) -> impl Iterator<Item = &Invocation> {
        self.steps.iter().flat_map(|step| &step.commands)
    }

    pub fn stages(&self) -> impl Iterator<Item = &Stage> {
        self.invocations().flat_map(|invocation| &invocation.stages)
    }

    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    pub fn risk(&self) -> Risk {
        self.risk
    }

    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// Whether it deletes or overwrites data that exists now, or might.
    pub fn destructive(&self) -> bool {
        self.destructive
    }

    /// Whether only the scope stands between an `insert` and a `run`.
    pub fn needs_extended(&self) -> bool {
        self.needs_extended
    }

    /// The gravest harm that it would do whoever runs it, whatever the policy makes of that.
    pub fn ruin(&self) -> Option<&str> {
        self.ruin.as_deref()
    }

    /// The user whose privileges it takes, by `sudo` or as an administrative command.
    pub fn acts_as(&self) -> Option<&str> {
        self.acts_as.as_deref()
    }

    /// Where else than on this machine it changes something, such as "in cluster context prod".
    pub fn elsewhere(&self) -> &[String] {
        &self.elsewhere
    }

    pub fn effects(&self) -> &Effects {
        &self.effects
    }

    /// Runs the twins of its edits, once. A line that is not understood or not allowed has none.
    pub fn edits(&self) -> &Edits {
        self.edits.get_or_init(|| match self.outcome {
            Outcome::Run | Outcome::Insert => Edits::of(&self.effects, self.deadline(LEAST_FOR_EDITS)),
            Outcome::Review | Outcome::Refuse => Edits::default(),
        })
    }

    /// Each file that really changes.
    pub fn items(&self) -> Vec<Item<'_>> {
        items::items(&self.effects, self.edits())
    }

    /// Each file that is touched, whatever comes of it. This runs no twin.
    pub fn touched(&self) -> Vec<Item<'_>> {
        items::items(&self.effects, &Edits::default())
    }

    /// The processes of this machine that it would signal now, if it signals any and they can be found.
    pub fn signalled(&self, host: &Host) -> Option<Signalled> {
        let is_understood = self.outcome <= Outcome::Insert && self.elsewhere.is_empty();
        is_understood.then(|| processes::signalled(&self.steps, host, self.deadline(LEAST_FOR_PROCESSES)))?
    }

    fn deadline(&self, least: Duration) -> Instant {
        Instant::now() + self.time_left.max(least)
    }

    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Why the outcome is not `run`.
    pub fn reasons(&self) -> &[String] {
        &self.reasons
    }
}
