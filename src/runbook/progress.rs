//! Reads where each step stands from the log.

use super::Runbook;
use crate::journal::{Attempt, Ending, Mark, Past, State, StepId};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Standing {
    Waiting,
    /// With the command that ran, if one did.
    Done(Option<String>),
    /// The file itself says that it is done.
    Ticked,
    Skipped,
    Failed(i32),
    /// It may have done all of its work, some or none. With why that is not known.
    Unsure(&'static str),
}

impl Standing {
    pub fn is_settled(&self) -> bool {
        matches!(self, Self::Done(_) | Self::Ticked | Self::Skipped)
    }

    pub fn marked(mark: Mark) -> Self {
        match mark {
            Mark::Done => Self::Done(None),
            Mark::Skipped => Self::Skipped,
            Mark::Reset | Mark::Undone => Self::Waiting,
        }
    }

    /// `None` if the attempt never began.
    pub fn after(attempt: &Attempt) -> Option<Self> {
        let entry = match attempt {
            Attempt::Ran(entry) => entry,
            Attempt::Marked(mark) => return Some(Self::marked(*mark)),
        };
        let ending = match &entry.state {
            State::Planned => return None,
            State::Running => return Some(Self::Unsure("has started and not ended")),
            State::Ended(ending) => ending,
        };
        Some(match ending {
            Ending::Succeeded | Ending::LineRun { status: 0 } => Self::Done(entry.plan.command.clone()),
            Ending::Failed { status } | Ending::LineRun { status } => Self::Failed(*status),
            Ending::TimedOut | Ending::Interrupted | Ending::Abandoned => Self::Unsure("was cut off"),
            Ending::Inserted => Self::Unsure("was put on a prompt, and not seen to end"),
            Ending::LineEdited { .. } => Self::Unsure("was edited at the prompt before it ran"),
            Ending::LineDropped => Self::Waiting,
            Ending::DryRun | Ending::Declined | Ending::NotRun => return None,
        })
    }
}

impl Runbook {
    /// One for each step.
    pub fn standings(&self, past: &Past) -> Vec<Standing> {
        let start = |step: &super::Step| if step.is_ticked { Standing::Ticked } else { Standing::Waiting };
        let mut standings: Vec<_> = self.steps.iter().map(start).collect();
        for (id, attempt) in &past.attempts {
            if let Some((at, standing)) = self.find(id).zip(Standing::after(attempt)) {
                standings[at] = standing;
            }
        }
        standings
    }

    /// The step that the log means, in the file as it is now.
    ///
    /// Steps that say the same are told apart by their order or, once one was added or removed, by the step before.
    pub fn find(&self, logged: &StepId) -> Option<usize> {
        let ids = self.steps.iter().map(|step| &step.id).enumerate();
        let alike = ids.filter(|(_, id)| id.text == logged.text);
        let by_neighbour = alike.clone().filter(|(_, id)| id.of != logged.of && id.after == logged.after);
        let by_order = || alike.clone().find(|(_, id)| id.of >= logged.of && id.nth == logged.nth);
        by_neighbour.min_by_key(|(_, id)| id.nth.abs_diff(logged.nth)).or_else(by_order).map(|(at, _)| at)
    }
}
