//! What an undo would do: its steps, and the paths that it must leave alone.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::manifest::Header;
use super::node::{Node, Rights};

/// Making one changes nothing.
#[derive(Debug, PartialEq, Eq)]
pub struct Restoration {
    pub header: Header,
    /// Paths that are left as they are.
    pub conflicts: BTreeMap<PathBuf, Conflict>,
    pub(super) steps: Vec<Step>,
    /// Folders get their modes and times last, from the bottom up.
    pub(super) last_steps: Vec<Step>,
    pub(super) forced: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Conflict {
    #[error("has changed since")]
    Changed,
    #[error("was made since")]
    New,
    #[error("may have changed since")]
    Unsealed,
    #[error("is gone, so it cannot be moved back")]
    Gone,
    #[error("cannot be reached")]
    Unreachable,
    #[error("is missing from the snapshot")]
    Lost,
}

/// One line of a preview.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change<'a> {
    Remove,
    MoveBackTo(&'a Path),
    BringBack,
    /// It gets its earlier content.
    Revert,
    /// It gets its earlier mode, owner or time.
    Reset,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Step {
    pub path: PathBuf,
    pub work: Work,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Work {
    Remove,
    RenameTo(PathBuf),
    MakeFolder,
    /// Puts a file or a symbolic link in place in one rename.
    Put {
        node: Node,
        blob: Option<PathBuf>,
        linked: bool,
        replaces: bool,
    },
    /// Writes into the file that is there, for the sake of its other names or its owner.
    Rewrite {
        node: Node,
        blob: PathBuf,
    },
    /// `times` is the node whose times it gets. An `incidental` one only tidies up after other steps.
    Settle {
        rights: Option<Rights>,
        times: Option<Node>,
        incidental: bool,
    },
}

impl Conflict {
    pub fn yields_to_force(self) -> bool {
        matches!(self, Self::Changed | Self::New | Self::Unsealed)
    }
}

impl Restoration {
    pub fn changes(&self) -> impl Iterator<Item = (&Path, Change<'_>)> {
        self.steps.iter().chain(&self.last_steps).filter_map(|step| {
            let change = match &step.work {
                Work::Remove => Change::Remove,
                Work::RenameTo(place) => Change::MoveBackTo(place),
                Work::MakeFolder | Work::Put { replaces: false, .. } => Change::BringBack,
                Work::Put { replaces: true, .. } | Work::Rewrite { .. } => Change::Revert,
                Work::Settle { incidental: false, .. } => Change::Reset,
                Work::Settle { incidental: true, .. } => return None,
            };
            Some((step.path.as_path(), change))
        })
    }
}
