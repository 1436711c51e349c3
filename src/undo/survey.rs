//! Walks a scope, to learn what a snapshot of it would hold and whether one can be made.

use std::collections::hash_map::{Entry, HashMap};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use rustix::fs::Access;

use super::files::{Mount, may};
use super::manifest::{Record, Rename};
use super::node::{Inode, Kind, Node, Observer, Seen};
use super::scope::{Extent, Keep, Region, Scope};
use super::{MEGABYTE, Obstacle};
use crate::config::Settings;

/// A count and not a time, so that a busy machine gives the same promise as an idle one.
pub const MAX_PATHS: usize = 100_000;

pub struct Survey {
    /// In no order, and with no blob yet.
    pub records: Vec<Record>,
    pub renames: Vec<Rename>,
    /// The bytes to be linked or copied.
    pub held: u64,
}

struct Walk {
    /// Hashing a path as a string is quicker than by its components.
    records: HashMap<OsString, Record>,
    /// A path below a link that the line replaces is empty now, whatever the link leads to.
    observer: Observer,
    store: Option<Mount>,
    /// For each folder, whether its files can be linked into the store.
    linkable: HashMap<OsString, bool>,
    /// For each file with several names, whether the line takes one of them away.
    shared: HashMap<Inode, bool>,
}

impl Survey {
    pub fn of(scope: &Scope, settings: &Settings) -> Result<Self, Obstacle> {
        if !settings.undo_enabled {
            return Err(Obstacle::TurnedOff);
        }
        let store = resolved(&settings.paths.snapshots());
        let trees =
            scope.regions.iter().filter(|region| region.extent > Extent::Alone).map(|region| &region.path);
        if trees.chain(scope.renames.iter().map(|(from, _)| from)).any(|tree| store.starts_with(tree)) {
            return Err(Obstacle::OwnStore);
        }
        let mut walk = Walk {
            records: HashMap::new(),
            observer: Observer::default(),
            store: Mount::of(&store.join("id")),
            linkable: HashMap::new(),
            shared: HashMap::new(),
        };
        for region in &scope.regions {
            walk.region(region)?;
        }
        let mut renames = Vec::new();
        for (from, to) in &scope.renames {
            walk.folder_of(from)?;
            walk.folder_of(to)?;
            let carried = read(from, &mut walk.observer)?.map(|node| Rename {
                from: from.clone(),
                to: to.clone(),
                node,
            });
            renames.extend(carried);
        }
        let records: Vec<_> = walk.records.into_values().collect();
        Ok(Self { held: measure(&records, settings)?, records, renames })
    }
}

impl Walk {
    fn region(&mut self, region: &Region) -> Result<(), Obstacle> {
        if region.keep > Keep::Attributes {
            self.folder_of(&region.path)?;
        }
        let mut pending = vec![region.path.clone()];
        while let Some(path) = pending.pop() {
            let record = self.note(&path, region.keep)?;
            record.grows |= region.extent == Extent::Growing;
            let (is_folder, shared) = record.before.as_ref().map_or((false, None), |node| {
                (node.is_folder(), Some(node.inode).filter(|_| node.links > 1))
            });
            if !is_folder
                && shared.is_some_and(|inode| {
                    *self.shared.entry(inode).or_insert(region.unlinked) != region.unlinked
                })
            {
                // The change would live on under a name that is not known.
                return Err(Obstacle::Shared(path));
            }
            if is_folder && region.extent > Extent::Alone {
                let entries = fs::read_dir(&path).map_err(|_| Obstacle::Unreadable(path))?;
                pending.extend(entries.flatten().map(|entry| entry.path()).take(MAX_PATHS + 1));
            }
            if self.records.len() + pending.len() > MAX_PATHS {
                return Err(Obstacle::TooMany);
            }
        }
        Ok(())
    }

    /// Notes the folder whose entries change, and any that the command must make on its way there.
    fn folder_of(&mut self, path: &Path) -> Result<(), Obstacle> {
        for folder in path.ancestors().skip(1) {
            if self.note(folder, Keep::Attributes)?.before.is_some() {
                break;
            }
        }
        Ok(())
    }

    fn note(&mut self, path: &Path, keep: Keep) -> Result<&mut Record, Obstacle> {
        let on_store = keep == Keep::Link && self.is_on_store(path);
        let record = match self.records.entry(path.into()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(Record {
                path: path.into(),
                keep: Keep::Attributes,
                grows: false,
                before: read(path, &mut self.observer)?,
                blob: None,
                after: Seen::Unknown,
            }),
        };
        // Through another name a linked file could still be written, and someone else's may not be linked.
        let unsound = |node: &Node| node.size().is_some() && !(on_store && node.links == 1 && node.is_ours());
        let must_copy = keep == Keep::Link && record.before.as_ref().is_some_and(unsound);
        record.keep = record.keep.max(if must_copy { Keep::Copy } else { keep });
        Ok(record)
    }

    fn is_on_store(&mut self, path: &Path) -> bool {
        let folder = path.parent().unwrap_or(path).as_os_str();
        if let Some(&known) = self.linkable.get(folder) {
            return known;
        }
        *self.linkable.entry(folder.into()).or_insert(Mount::of(path) == self.store)
    }
}

/// With the links resolved in as much of it as exists.
fn resolved(path: &Path) -> PathBuf {
    let through = |known: &Path| Some(known.canonicalize().ok()?.join(path.strip_prefix(known).ok()?));
    path.ancestors().find_map(through).unwrap_or_else(|| path.into())
}

fn read(path: &Path, observer: &mut Observer) -> Result<Option<Node>, Obstacle> {
    match observer.look(path) {
        Seen::Present(node) => Ok(Some(node)),
        Seen::Hidden => Err(Obstacle::Unreadable(path.into())),
        Seen::Absent | Seen::Unknown => Ok(None),
    }
}

/// The bytes that the records need kept, if they can be.
fn measure(records: &[Record], settings: &Settings) -> Result<u64, Obstacle> {
    let (mut held, mut copied) = (0_u64, 0_u64);
    for record in records.iter().filter(|record| record.keep >= Keep::Link) {
        let path = || PathBuf::from(&record.path);
        match record.before.as_ref().map(|node| &node.kind) {
            Some(Kind::Special) => return Err(Obstacle::Special(path())),
            Some(Kind::File { .. }) if record.keep == Keep::Copy && !may(Access::READ_OK, &record.path) => {
                return Err(Obstacle::Unreadable(path()));
            }
            Some(&Kind::File { size }) => {
                held = held.saturating_add(size);
                copied = copied.saturating_add(if record.keep == Keep::Copy { size } else { 0 });
            }
            _ => {}
        }
    }
    if copied > settings.undo_max_copy_mb.saturating_mul(MEGABYTE) {
        Err(Obstacle::TooBigToCopy(settings.undo_max_copy_mb))
    } else if held > settings.undo_max_total_mb.saturating_mul(MEGABYTE) {
        Err(Obstacle::TooBigToKeep(settings.undo_max_total_mb))
    } else {
        Ok(held)
    }
}
