//! The judge's findings. Only this folder can build them.

use std::ffi::OsString;
use std::path::PathBuf;

use super::Effects;
use crate::catalog::{Risk, Stage};
use crate::syntax::{Line, Redirect, Shell, When};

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
}

#[derive(Clone, Debug)]
pub(super) enum Text {
    /// With its spelling for the host's shell, if that is a particular one.
    Exact(Line, Option<String>),
    /// Outside the subset, so it cannot be rendered again.
    Verbatim(String),
    Malformed,
}

/// One pipeline, expanded.
#[derive(Clone, Debug)]
pub struct Step {
    pub when: When,
    pub commands: Vec<Invocation>,
}

/// One command, expanded.
#[derive(Clone, Debug)]
pub struct Invocation {
    pub env: Vec<(String, OsString)>,
    /// Empty for a bare redirect.
    pub argv: Vec<OsString>,
    /// The file that was judged. `None` for a built-in, or a program that is not installed.
    pub program: Option<PathBuf>,
    pub builtin: Option<Builtin>,
    /// In order. Relative paths start from the working directory of the moment.
    pub redirects: Vec<Redirect<PathBuf>>,
    /// It, or a command inside it, needs the terminal or runs until stopped.
    pub interactive: bool,
    /// Its own stage, then those of the commands inside it. Unknown programs have none.
    pub stages: Vec<Stage>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Builtin {
    Cd(PathBuf),
    Clear,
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

    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Why the outcome is not `run`.
    pub fn reasons(&self) -> &[String] {
        &self.reasons
    }
}
