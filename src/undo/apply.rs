//! Carries out a restoration.
//!
//! A step leaves its path as it was or as it should be, the snapshot goes only after the last one, and what the
//! steps replace is saved first. So an undo that is killed loses nothing, and running it again finishes it.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use rustix::fs::Access;
use walkdir::{DirEntryExt, WalkDir};

use super::files::{copy, is_lack_of_room, may, pour, set_rights, set_times};
use super::git::Reversal;
use super::manifest::{Header, Keep};
use super::node::{Inode, Kind, Node};
use super::process::Process;
use super::restoration::{Restoration, Step, Wish, Work};
use super::scope::{Extent, Scope};
use super::store::{Held, Store};
use super::survey::Survey;
use super::{Error, MAX_PATHS, snapshot};
use crate::config::private;

/// A file is built under this name beside its place. A second attempt reuses it, and so tidies it away.
const DRAFT: &str = ".oterminus-undo";
const OWNER_ALL: u32 = 0o700;

impl Restoration {
    /// Does what was previewed, as run `id`, and gives whether that was saved in turn.
    ///
    /// The snapshot is kept for as long as some of it is not undone.
    pub fn apply(&self, store: &Store, id: u64) -> Result<bool, Error> {
        let held = store.hold(self.header.id)?;
        if Self::plan(store, self.header.id, &self.wish)? != *self {
            return Err(Error::Stale);
        }
        self.git.iter().try_for_each(Reversal::prepare)?;
        let saved = match self.save(store, id) {
            Ok(saved) => Some(saved),
            // With a full disk, bringing files back is still possible.
            Err(Error::Obstacle(_) | Error::Io { .. }) if self.obstacle.is_some() || !self.destroys() => None,
            Err(error) => return Err(error),
        };
        let done = Worker::default().run(self);
        let done = done.and_then(|()| Ok(self.git.iter().try_for_each(Reversal::apply)?));
        done.and(saved.as_ref().map_or(Ok(()), snapshot::seal))?;
        let rest = || Self::plan(store, self.header.id, &Wish::default());
        if self.reasons().next().is_none()
            && (self.wish.paths.is_empty() || rest().is_ok_and(|rest| rest.is_spent()))
        {
            held.remove()?;
        }
        Ok(store.holds(id))
    }

    fn save<'a>(&self, store: &Store<'a>, id: u64) -> Result<Held<'a>, Error> {
        let mut header = Header::new(id, self.header.command.clone(), self.header.cwd.clone());
        (header.undoes, header.reversed) = (Some(self.header.id), !self.header.reversed);
        header.keeper = Some(Process::this());
        snapshot::save(store, header, Survey::of(&self.scope(), store.settings)?)
    }

    pub(super) fn scope(&self) -> Scope {
        let changed = self.git.iter().filter(|reversal| !reversal.changes.is_empty());
        let mut scope = Scope {
            repositories: changed.map(|reversal| reversal.git.clone()).collect(),
            ..Scope::default()
        };
        let mut replaced = HashSet::new();
        for Step { path, work } in self.steps.iter().chain(&self.last_steps) {
            match work {
                Work::RenameTo(place) => scope.renames.push((path.clone(), place.clone())),
                Work::Remove | Work::MakeFolder(_) | Work::Put { .. } => {
                    replaced.insert(path);
                    scope.unlink(path, Keep::Link, Extent::Alone)
                }
                Work::Rewrite { .. } => scope.alter(path, Keep::Copy, Extent::Alone),
                // What stands there now is gone by then, and so is not altered.
                Work::Settle { .. } if replaced.contains(path) => {}
                Work::Settle { .. } => scope.alter(path, Keep::Attributes, Extent::Alone),
            }
        }
        scope
    }
}

#[derive(Default)]
struct Worker {
    /// Folders of ours that had to be opened to work in them, with the modes to give back.
    opened: BTreeMap<PathBuf, u32>,
    /// Folders that are known to be there and open.
    ready: HashSet<PathBuf>,
    /// For each file that had several names, one that it has now.
    names: HashMap<Inode, PathBuf>,
}

impl Worker {
    fn run(mut self, plan: &Restoration) -> Result<(), Error> {
        // A file with several names is made whole under those that it kept, before it gets the others back.
        let (early, mut late): (Vec<_>, Vec<_>) = plan.steps.iter().partition(|step| !relinks(step));
        let done = self.each(&early).and_then(|()| {
            self.find_names(&late, &plan.header.cwd);
            late.extend(&plan.last_steps);
            self.each(&late)
        });
        for (folder, mode) in self.opened.iter().rev() {
            let _ = fs::set_permissions(folder, Permissions::from_mode(*mode));
        }
        done
    }

    fn each(&mut self, steps: &[&Step]) -> Result<(), Error> {
        steps.iter().try_for_each(|step| self.step(step).map_err(Error::io("restore", &step.path)))
    }

    fn step(&mut self, Step { path, work }: &Step) -> io::Result<()> {
        self.reach(path, !matches!(work, Work::Settle { .. } | Work::Rewrite { .. }))?;
        match work {
            Work::Remove if Node::read(path)?.is_folder() => {
                self.forget(path);
                fs::remove_dir(path)
            }
            Work::Remove => fs::remove_file(path),
            Work::RenameTo(place) => {
                self.reach(place, true)?;
                self.ready.retain(|folder| !folder.starts_with(path));
                fs::rename(path, place)
            }
            Work::MakeFolder(attributes) => private::create_folder(path).map(|()| attributes.give_to(path)),
            Work::Put { node, blob, linked, .. } => self.put(path, node, blob.as_deref(), *linked),
            Work::Rewrite { node, blob } => rewrite(path, node, blob),
            Work::Settle { rights, times, .. } => {
                times.iter().for_each(|like| set_times(path, like));
                let Some(rights) = rights else { return Ok(()) };
                self.forget(path);
                set_rights(path, *rights)
            }
        }
    }

    fn put(&mut self, path: &Path, node: &Node, blob: Option<&Path>, linked: bool) -> io::Result<()> {
        // Moving the blob out leaves the file with one link, as it had.
        if let Some(blob) = blob.filter(|_| linked) {
            set_rights(blob, node.rights)?;
            match fs::rename(blob, path) {
                Err(error) if error.kind() == ErrorKind::CrossesDevices => {}
                moved => return moved,
            }
        }
        let draft = path.with_file_name(DRAFT);
        let _ = fs::remove_file(&draft);
        let placed = self.build(&draft, node, blob).and_then(|()| fs::rename(&draft, path));
        // A rename between two names of one file leaves both.
        let _ = fs::remove_file(&draft);
        if let Some(blob) = blob.filter(|_| placed.as_ref().is_err_and(is_lack_of_room)) {
            set_times(blob, node);
            return set_rights(blob, node.rights).and_then(|()| fs::rename(blob, path)).or(placed);
        }
        if node.links > 1 {
            self.names.entry(node.inode).or_insert_with(|| path.into());
        }
        placed
    }

    fn build(&self, draft: &Path, node: &Node, blob: Option<&Path>) -> io::Result<()> {
        if self.names.get(&node.inode).is_some_and(|other| fs::hard_link(other, draft).is_ok()) {
            return Ok(());
        }
        match (&node.kind, blob) {
            (Kind::Symlink(target), _) => symlink(target, draft)?,
            (_, Some(blob)) => copy(blob, draft)?,
            (_, None) => return Err(ErrorKind::NotFound.into()),
        }
        set_times(draft, node);
        set_rights(draft, node.rights)
    }

    /// Nothing leads from a file to its other names, so they are looked for where the command ran.
    fn find_names(&mut self, steps: &[&Step], cwd: &Path) {
        let nodes = steps
            .iter()
            .filter_map(|step| if let Work::Put { node, .. } = &step.work { Some(node) } else { None });
        let mut wanted: HashMap<_, _> = nodes.map(|node| (node.inode.number, node)).collect();
        // A name that is about to be given to another file would lead to the wrong content.
        let fleeting: HashSet<_> = steps.iter().map(|step| step.path.as_path()).collect();
        for entry in WalkDir::new(cwd).same_file_system(true).into_iter().flatten().take(MAX_PATHS) {
            if wanted.is_empty() {
                break;
            }
            let is_it = |node: &&Node| {
                !fleeting.contains(entry.path())
                    && Node::read(entry.path())
                        .is_ok_and(|found| found.inode == node.inode && found.looks_like(node))
            };
            if let Some(node) = wanted.get(&entry.ino()).copied().filter(is_it) {
                wanted.remove(&entry.ino());
                self.names.insert(node.inode, entry.into_path());
            }
        }
    }

    /// Makes sure that the folders above `path` are there and can be entered, and the last written to if need be.
    fn reach(&mut self, path: &Path, writes: bool) -> io::Result<()> {
        let Some(folder) = path.parent().filter(|folder| !self.ready.contains(*folder)) else {
            return Ok(());
        };
        let needed = if writes { Access::EXEC_OK | Access::WRITE_OK } else { Access::EXEC_OK };
        if !may(needed, folder) {
            self.reach(folder, false)?;
            match Node::read(folder) {
                Ok(found) if !may(needed, folder) => {
                    fs::set_permissions(folder, Permissions::from_mode(found.rights.mode | OWNER_ALL))?;
                    self.opened.insert(folder.into(), found.rights.mode);
                }
                Ok(_) => {}
                Err(_) => {
                    self.reach(folder, true)?;
                    private::create_folder(folder)?;
                }
            }
        }
        if writes {
            self.ready.insert(folder.into());
        }
        Ok(())
    }

    fn forget(&mut self, folder: &Path) {
        self.ready.remove(folder);
        self.opened.remove(folder);
    }
}

fn relinks(step: &Step) -> bool {
    matches!(&step.work, Work::Put { node, .. } if node.links > 1)
}

/// Not atomic, but until it is done both contents are in snapshots.
fn rewrite(path: &Path, node: &Node, blob: &Path) -> io::Result<()> {
    if !may(Access::WRITE_OK, path) {
        fs::set_permissions(path, Permissions::from_mode(private::FILE_MODE))?;
    }
    let mut content = File::open(blob)?;
    pour(&mut content, &mut File::create(path)?)?;
    set_times(path, node);
    set_rights(path, node.rights)
}
