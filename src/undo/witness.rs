//! The short way to close the snapshot of a line that only deletes.
//!
//! Once the deleted paths are seen to be gone, so is all below them, and a seal would learn nothing more. Even a
//! shell can see that, which spares its prompt a second process.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::manifest::{Header, WITNESSED};
use super::node::{Kind, Node};
use super::scope::{Region, Scope};
use super::store::Held;
use super::{Cover, Store, files};
use crate::config::Settings;
use crate::judge::{Action, Effects};

/// They stand in the header, which every listing reads.
const MAX_DOOMED: usize = 32;

/// Making the file `mark` takes the place of [`super::seal`], if none of `doomed` exists after the line.
pub struct Witness {
    pub mark: PathBuf,
    pub doomed: Vec<String>,
}

impl Witness {
    /// For a line that has just been saved. `None` if it needs a seal.
    pub fn of(id: u64, settings: &Settings) -> Option<Self> {
        let store = Store::of(settings);
        // Others make room only for a line that is known to have run.
        let header = store
            .header(id)
            .ok()
            .filter(|header| !header.doomed.is_empty() && store.has_room_for(header.bytes))?;
        store.account_for(&header);
        Some(Self { mark: store.folder(id).join(WITNESSED), doomed: header.doomed })
    }
}

/// The paths whose absence would tell all that the line did, if there are such.
pub fn doomed(scope: &Scope, effects: &Effects) -> Option<Vec<String>> {
    let only_deletes = scope.cover == Cover::Full
        && scope.regions.len() <= MAX_DOOMED
        && scope.repositories.is_empty()
        && effects.list.iter().all(|effect| effect.action == Action::Delete);
    // A shell's test of existence follows a link.
    let testable = |Region { path, unlinked, .. }: &Region| {
        let is_plain = Node::read(path).is_ok_and(|node| !matches!(node.kind, Kind::Symlink(_)));
        path.to_str().filter(|_| *unlinked && is_plain).map(String::from)
    };
    only_deletes.then(|| scope.regions.iter().map(testable).collect())?
}

/// Whether the snapshot could be closed in this way.
pub fn close(held: &Held, header: &Header) -> bool {
    let is_gone = |path: &String| {
        Path::new(path).symlink_metadata().is_err_and(|why| why.kind() == ErrorKind::NotFound)
    };
    !header.doomed.is_empty()
        && header.doomed.iter().all(is_gone)
        && files::create(&held.folder.join(WITNESSED)).is_ok()
}
