//! Saves what a line is about to change, and puts it back on request.
//!
//! The judge's effects say only where to look. What is restored comes from comparing those places before and
//! after the command, so a command that failed halfway is undone as exactly as one that succeeded.

mod apply;
mod files;
mod manifest;
mod node;
mod plan;
mod restoration;
mod scope;
mod shred;
mod snapshot;
mod store;
mod survey;
#[cfg(test)]
mod tests;

use std::io;
use std::path::{Path, PathBuf};

pub use manifest::Header;
pub use restoration::{Change, Restoration};
pub use store::Store;

use crate::config::Settings;
use crate::judge::{Irreversible, Judged};
use crate::syntax::Shell;
use scope::Scope;
use survey::{MAX_PATHS, Survey};

const MEGABYTE: u64 = 1 << 20;

/// What a preview may say about undo.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Promise {
    /// The line changes no file.
    Nothing,
    /// Its snapshot will hold on to this many bytes.
    Undoable {
        held: u64,
    },
    /// The files that it destroys can be had back, but what it does to the git repository stays.
    FilesOnly,
    Not(Obstacle),
}

impl Promise {
    pub fn saves_files(&self) -> bool {
        matches!(self, Self::Undoable { .. } | Self::FilesOnly)
    }
}

/// Completes "cannot be undone: ". Paths in it are not yet escaped for a terminal.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Obstacle {
    #[error("undo is turned off")]
    TurnedOff,
    #[error(transparent)]
    Irreversible(Irreversible),
    #[error("not all of its changes are known")]
    Unlisted,
    #[error("it runs with another user's rights")]
    Privileged,
    #[error("it changes the folder where snapshots are kept")]
    OwnStore,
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

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Obstacle(#[from] Obstacle),
    #[error("cannot {action} {}: {cause}", path.display())]
    Io { action: &'static str, path: PathBuf, cause: io::Error },
    #[error("there is no snapshot {0}; `oterminus undo --list` shows those that are kept")]
    Unknown(u64),
    #[error("snapshot {0} was made by a newer OTerminus; use that one to undo it")]
    Newer(u64),
    #[error("snapshot {id} is damaged; the files that it holds are in {}", folder.display())]
    Damaged { id: u64, folder: PathBuf },
    #[error("files have changed since the preview, so nothing was undone; run `oterminus undo` again")]
    Stale,
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io { action, path: path.to_owned(), cause }
    }
}

/// Whether [`save`] would make the line undoable. It changes nothing and reads no file's content.
pub fn promise(judged: &Judged, settings: &Settings) -> Promise {
    match survey(judged, settings) {
        Ok(None) => Promise::Nothing,
        Ok(Some(_)) if judged.effects().irreversible.is_some() => Promise::FilesOnly,
        Ok(Some(survey)) => Promise::Undoable { held: survey.held },
        Err(obstacle) => Promise::Not(obstacle),
    }
}

/// Saves what the line will change, as the snapshot of run `id`. Call it just before the line runs.
///
/// For a line that changes no file it does nothing, and gives false. After an error nothing is left of the snapshot.
pub fn save(judged: &Judged, id: u64, settings: &Settings) -> Result<bool, Error> {
    save_in(&std::env::current_dir().unwrap_or_default(), judged, id, settings)
}

/// As [`save`], for a line whose text must not be kept.
pub fn save_unnamed(judged: &Judged, id: u64, settings: &Settings) -> Result<bool, Error> {
    save_as(
        "(a line that began with a space)",
        &std::env::current_dir().unwrap_or_default(),
        judged,
        id,
        settings,
    )
}

fn save_in(cwd: &Path, judged: &Judged, id: u64, settings: &Settings) -> Result<bool, Error> {
    save_as(&judged.command(Shell::Posix).unwrap_or_default(), cwd, judged, id, settings)
}

fn save_as(command: &str, cwd: &Path, judged: &Judged, id: u64, settings: &Settings) -> Result<bool, Error> {
    shred::forget(&Store::of(settings), &judged.effects().shredded)?;
    let Some(survey) = survey(judged, settings)? else { return Ok(false) };
    let mut header = Header::new(id, crate::redact::text(command).into_owned(), cwd.into());
    header.files_only = judged.effects().irreversible.is_some();
    snapshot::save(&Store::of(settings).lock()?, header, survey).map(|()| true)
}

/// Records what the line did. Call it once the line has ended, from this process or another.
///
/// A run that has no snapshot costs one `stat`.
pub fn seal(id: u64, settings: &Settings) -> Result<(), Error> {
    let store = Store::of(settings);
    if store.holds(id) { snapshot::seal(&store.lock()?, id) } else { Ok(()) }
}

fn survey(judged: &Judged, settings: &Settings) -> Result<Option<Survey>, Obstacle> {
    let Some(scope) = Scope::of(judged)? else { return Ok(None) };
    Survey::of(&scope, settings).map(Some)
}

fn name(path: &Path) -> std::path::Display<'_> {
    path.file_name().map_or(path, Path::new).display()
}
