//! What a line will do to files.

use std::collections::HashSet;
use std::path::PathBuf;

/// One change. An entry for a folder stands for all that is in it, unless its action says otherwise.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Effect {
    pub action: Action,
    /// Absolute, with symbolic links resolved as far as the program follows them.
    pub path: PathBuf,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    /// Nothing is there at that point of the line.
    Create,
    /// Written in place without losing what it holds: appended to, or its times changed.
    Modify,
    /// Its content is lost, perhaps by writing in place.
    Overwrite,
    Delete,
    /// If something is at `to`, an `Overwrite` of it comes first.
    Move {
        to: PathBuf,
    },
    /// Its mode or owner changes.
    Chmod {
        recursive: bool,
    },
}

#[derive(Clone, Debug, Default)]
pub struct Effects {
    /// In the order in which they happen.
    pub list: Vec<Effect>,
    /// The deleted paths at which the line then puts something new.
    pub replaced: HashSet<PathBuf>,
    /// Existing folders that get the times and owner of another, which is too slight a change to list.
    pub restamped: Vec<PathBuf>,
    /// The files whose content is meant to be beyond recovery.
    pub shredded: Vec<PathBuf>,
    /// Why `list` may miss something or hold too much.
    pub gap: Option<String>,
    /// Why restoring the listed paths would not undo the line.
    pub irreversible: Option<Irreversible>,
    /// What is deleted and overwritten, with folders walked.
    pub deleted: Tally,
    pub overwritten: Tally,
    /// How many of those files git could not restore. `None` outside a repository.
    pub beyond_git: Option<u64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub files: u64,
    pub folders: u64,
    pub bytes: u64,
}

/// The gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum Irreversible {
    #[error("it is meant to destroy data for good")]
    Shredded,
    #[error("it changes more than files")]
    NotFiles,
    #[error("it changes the git repository")]
    Repository,
}

impl Effects {
    pub fn is_complete(&self) -> bool {
        self.gap.is_none()
    }
}

impl Action {
    /// The word used in the JSON interface.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Create => "create",
            Self::Modify => "modify",
            Self::Overwrite => "overwrite",
            Self::Delete => "delete",
            Self::Move { .. } => "move",
            Self::Chmod { .. } => "chmod",
        }
    }
}
