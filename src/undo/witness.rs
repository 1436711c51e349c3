//! Lets a shell close the snapshot of a line that only deletes, which spares the prompt a second process.
//!
//! Once the deleted paths are seen to be gone, so is all below them, and a seal would learn nothing more.

use std::path::PathBuf;

use super::manifest::WITNESSED;
use super::node::{Kind, Node};
use super::scope::{Region, Scope};
use super::{Cover, Store};
use crate::config::Settings;
use crate::judge::{Action, Judged};

/// A shell tests this many sooner than a process starts.
const MAX_DOOMED: usize = 128;

/// Making the file `mark` takes the place of [`super::seal`], if none of `doomed` exists after the line.
pub struct Witness {
    pub mark: PathBuf,
    pub doomed: Vec<PathBuf>,
}

impl Witness {
    /// For a line that has just been saved. `None` if it needs a seal.
    pub fn of(id: u64, judged: &Judged, settings: &Settings) -> Option<Self> {
        let effects = judged.effects();
        let only_deletes = effects.list.len() <= MAX_DOOMED
            && effects.list.iter().all(|effect| effect.action == Action::Delete)
            && effects.repositories.is_empty()
            && effects.bounds.is_empty();
        let scope = only_deletes.then(|| Scope::of(judged, settings))?.ok()??;
        // A shell's test of existence follows a link.
        let is_testable = |region: &Region| {
            region.unlinked && Node::read(&region.path).is_ok_and(|node| !matches!(node.kind, Kind::Symlink(_)))
        };
        if scope.cover != Cover::Full || scope.regions.len() > MAX_DOOMED || !scope.regions.iter().all(is_testable) {
            return None;
        }
        let store = Store::of(settings);
        // Others make room only for a line that is known to have run.
        let header = store.header(id).ok().filter(|header| store.has_room_for(header.bytes))?;
        store.account_for(&header);
        let doomed = scope.regions.into_iter().map(|region| region.path).collect();
        Some(Self { mark: store.folder(id).join(WITNESSED), doomed })
    }
}
