//! What a preview may say about undo.

use std::path::{Path, PathBuf};

use super::MAX_PATHS;
use super::git::Failure;
use super::manifest::Header;
use crate::judge::Irreversible;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Promise {
    /// The line changes no file.
    Nothing,
    Undoable(Terms),
    Not(Obstacle),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Terms {
    pub cover: Cover,
    /// The bytes that the snapshot will hold on to.
    pub held: u64,
    /// It copies a file from another volume, where the copy outlives an unmount.
    pub leaves_volume: bool,
    /// The snapshots that must go to make room for it.
    pub evicts: Vec<Header>,
}

/// How much of what a line does an undo takes back.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Cover {
    #[default]
    Full,
    /// All that changes at or below these paths.
    Folders(Vec<PathBuf>),
    /// The files, but not all that it does to the git repository.
    Files,
    /// All but a push.
    Local,
    /// All but a push, and what a pull puts into folders that git ignores.
    Unignored { pushes: bool },
}

impl Promise {
    pub fn terms(&self) -> Option<&Terms> {
        match self {
            Self::Undoable(terms) => Some(terms),
            Self::Nothing | Self::Not(_) => None,
        }
    }

    pub fn saves_files(&self) -> bool {
        self.terms().is_some()
    }

    /// The word used in the JSON interface.
    pub fn name(&self) -> &'static str {
        match self.terms().map(|terms| &terms.cover) {
            Some(Cover::Full) => "full",
            Some(Cover::Folders(_) | Cover::Unignored { pushes: false }) => "folders",
            Some(Cover::Files | Cover::Local | Cover::Unignored { .. }) => "files",
            None => "none",
        }
    }
}

/// Completes "cannot be undone: ". Paths in it are not yet escaped for a terminal.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Obstacle {
    #[error("undo is turned off")]
    TurnedOff,
    #[error(transparent)]
    Irreversible(Irreversible),
    #[error("a push is never undone")]
    Push,
    #[error("it may change submodules")]
    Submodules,
    #[error("there is no git work tree here")]
    NoRepository,
    #[error(transparent)]
    Git(#[from] Failure),
    #[error("not all of its changes are known")]
    Unlisted,
    #[error("it runs with another user's rights")]
    Privileged,
    #[error("it changes the folder where snapshots are kept")]
    OwnStore,
    #[error("snapshots cannot be kept in {}, which is not a folder that you own and may write to", .0.display())]
    StoreShut(PathBuf),
    #[error("the disk is too full for a snapshot")]
    NoRoom,
    #[error("it changes more than {MAX_PATHS} files")]
    TooMany,
    #[error("more than {0} MB would have to be copied (undo_max_copy_mb)")]
    TooBigToCopy(u64),
    #[error("more than {0} MB would have to be kept (undo_max_total_mb)")]
    TooBigToKeep(u64),
    #[error("{} is a device, socket or named pipe", name(.0))]
    Special(PathBuf),
    #[error("it both alters and removes {}, which has other hard links", name(.0))]
    Shared(PathBuf),
    #[error("{} cannot be read", name(.0))]
    Unreadable(PathBuf),
}

fn name(path: &Path) -> std::path::Display<'_> {
    path.file_name().map_or(path, Path::new).display()
}
