//! Which snapshot `undo` takes when it is given no id.

use std::path::{Path, PathBuf};

use super::manifest::{Header, Manifest};
use super::{Error, Process, Restoration, Store, Wish};

/// The run to undo, and the later ones that are passed over for it.
pub struct Choice {
    pub id: u64,
    pub passed: Vec<Passed>,
    /// The run that would be offered next.
    pub earlier: Option<Header>,
}

#[derive(Debug)]
pub enum Passed {
    Unsaved(Header),
    /// All that is left of it is in conflict.
    Stuck(Header),
}

#[derive(Debug)]
pub enum NoChoice {
    Empty,
    /// The latest command here was not saved, nor any before it.
    Unsaved(Header),
    /// The latest that could be undone ran in another shell and another folder.
    Elsewhere(Header),
    /// The latest undo.
    AllUndone(Header),
    /// No saved command changed all the paths.
    Untouched(Vec<PathBuf>),
}

impl Choice {
    /// This shell's last command, else the last one in `cwd`. With paths, the last one anywhere that changed them.
    ///
    /// It passes over undos, so that asking again goes further back and never redoes a deletion. `is_stuck` says
    /// whether a run is to be passed over too.
    pub fn make(
        store: &Store,
        cwd: &Path,
        wish: &Wish,
        is_stuck: impl Fn(u64) -> bool,
    ) -> Result<Self, Box<NoChoice>> {
        let (undos, commands): (Vec<_>, Vec<_>) =
            store.list().into_iter().partition(|header| header.reversed);
        if !wish.paths.is_empty() {
            let changed_them = |header: &&Header| {
                let found = Manifest::settled(&store.folder(header.id), header.id, wish);
                matches!(found, Ok(_) | Err(Error::Carried { .. }))
            };
            let id =
                commands.iter().find(changed_them).ok_or_else(|| NoChoice::Untouched(wish.paths.clone()))?.id;
            return Ok(Self { id, passed: Vec::new(), earlier: None });
        }
        let shell = Process::interactive_shell();
        let (own, others): (Vec<_>, Vec<_>) =
            commands.into_iter().partition(|header| shell.is_some() && header.shell == shell);
        let (here, elsewhere): (Vec<_>, Vec<_>) = others.into_iter().partition(|header| header.cwd == cwd);
        let candidates = [own, here].concat();
        let is_saved = |header: &&Header| header.unsaved.is_none();
        let mut passed = Vec::new();
        for (at, header) in candidates.iter().enumerate() {
            let earlier = || candidates[at + 1..].iter().find(is_saved).cloned();
            if header.unsaved.is_some() {
                passed.push(Passed::Unsaved(header.clone()));
            } else if earlier().is_some() && is_stuck(header.id) {
                passed.push(Passed::Stuck(header.clone()));
            } else {
                return Ok(Self { id: header.id, passed, earlier: earlier() });
            }
        }
        let unsaved = candidates.first().cloned().map(NoChoice::Unsaved);
        let other = elsewhere.iter().find(is_saved).cloned().map(NoChoice::Elsewhere);
        Err(unsaved
            .or(other)
            .or(undos.iter().find(is_saved).cloned().map(NoChoice::AllUndone))
            .unwrap_or(NoChoice::Empty)
            .into())
    }

    /// For `is_stuck`. Where nobody will be asked, an earlier run is taken only once the conflict has been shown.
    pub fn is_stuck(store: &Store, id: u64, wish: &Wish, will_ask: bool) -> bool {
        (will_ask || store.was_tried(id))
            && Restoration::plan(store, id, wish).is_ok_and(|plan| plan.is_stuck())
    }
}
