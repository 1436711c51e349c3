//! Exit statuses.

use std::process::ExitCode;

use crate::exec::Ending;
use crate::exec::Refusal;
use crate::judge::Outcome;
use crate::request::{Answer, Finish};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Success,
    /// A subcommand could not do its job, or found something wrong.
    Failure,
    /// Bad usage or settings.
    Usage,
    NoProposal,
    NotRun,
    Interrupted,
    /// The child's own, or the executor's word for how it ended.
    Child(u8),
    /// A signal told this process to end while a child ran.
    Terminated(u8),
}

impl Status {
    pub fn of(answer: &Answer, finish: Finish) -> Self {
        match (finish, answer.outcome()) {
            (Finish::Ran(ending @ Ending::Terminated(_)), _) => Self::Terminated(ending.status()),
            (Finish::Ran(ending), _) => Self::Child(ending.status()),
            (Finish::Unconfirmed(Refusal::Interrupted), _) => Self::Interrupted,
            (Finish::Looked, Some(Outcome::Run)) => Self::Success,
            (_, Some(_)) => Self::NotRun,
            (_, None) => Self::NoProposal,
        }
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(match status {
            Status::Success => 0,
            Status::Failure => 1,
            Status::Usage => 2,
            Status::NoProposal => 125,
            Status::NotRun => 126,
            Status::Interrupted => 130,
            Status::Child(status) | Status::Terminated(status) => status,
        })
    }
}
