//! The file system as it will be at some point of a line: the disk, under what earlier commands did.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::ffi::OsString;
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};

/// As many as Linux follows before it gives up.
const MAX_LINKS: usize = 40;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Node {
    File,
    Folder,
    Link(PathBuf),
    Special,
}

#[derive(Clone, Debug)]
pub enum Change {
    Gone,
    Made(Node),
    /// It is now what that path was just before.
    Mirror(PathBuf),
}

enum Origin {
    Disk(PathBuf),
    Made(Node),
    Absent,
}

/// Every path given to it is absolute and resolved, but for those given to `resolve`.
#[derive(Default)]
pub struct World {
    /// Each change with its place in the order of all changes.
    changes: HashMap<OsString, Vec<(usize, Change)>>,
    count: usize,
    /// The changes that may have been skipped, by their places in that order.
    pub doubtful: Vec<Range<usize>>,
    /// Whether an answer has rested on one of those.
    pub has_guessed: Cell<bool>,
    /// The last folder that was resolved, since long lists of operands tend to share one.
    recent: RefCell<Option<(PathBuf, PathBuf)>>,
}

impl World {
    pub fn apply(&mut self, path: &Path, change: Change) {
        let recent = self.recent.get_mut();
        if recent.as_ref().is_some_and(|(spelled, real)| spelled != real || real.starts_with(path)) {
            *recent = None;
        }
        self.changes.entry(path.into()).or_default().push((self.count, change));
        self.count += 1;
    }

    /// How many changes there have been.
    pub fn count(&self) -> usize {
        self.count
    }

    pub fn changed_paths(&self) -> impl Iterator<Item = &Path> {
        self.changes.keys().map(Path::new)
    }

    /// What is at `path` itself, which may be a link.
    pub fn node(&self, path: &Path) -> Option<Node> {
        let on_disk = match self.origin(path) {
            Origin::Disk(path) => path,
            Origin::Made(node) => return Some(node),
            Origin::Absent => return None,
        };
        Some(match on_disk.symlink_metadata().ok()?.file_type() {
            kind if kind.is_file() => Node::File,
            kind if kind.is_dir() => Node::Folder,
            kind if kind.is_symlink() => Node::Link(on_disk.read_link().ok()?),
            _ => Node::Special,
        })
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        self.node(path) == Some(Node::Folder)
    }

    /// Where what will be at `path` is now, unless the line itself makes or removes it.
    pub fn on_disk(&self, path: &Path) -> Option<PathBuf> {
        match self.origin(path) {
            Origin::Disk(path) => Some(path),
            Origin::Made(_) | Origin::Absent => None,
        }
    }

    pub fn children(&self, folder: &Path) -> impl Iterator<Item = PathBuf> {
        let listing = self.on_disk(folder).and_then(|real| real.read_dir().ok());
        let old = listing.into_iter().flatten().flatten().map(|entry| folder.join(entry.file_name()));
        let new = self.changed_paths().filter(move |path| path.parent() == Some(folder));
        let unchanged = old.filter(|path| !self.changes.contains_key(path.as_os_str()));
        unchanged.chain(new.filter(|path| self.node(path).is_some()).map(Path::to_path_buf))
    }

    /// Resolves `..` and symbolic links as the kernel does; the last link only if `follow`.
    pub fn resolve(&self, cwd: &Path, path: &Path, follow: bool) -> PathBuf {
        let spelled = path.as_os_str().as_bytes();
        let follow = follow || spelled.ends_with(b"/") || spelled.ends_with(b"/.");
        let (Some(parent), Some(name)) = (path.parent(), path.file_name()) else {
            return self.walk(cwd.into(), path);
        };
        let folder = self.resolve_folder(cwd, parent);
        if follow { self.walk(folder, name.as_ref()) } else { folder.join(name) }
    }

    fn resolve_folder(&self, cwd: &Path, folder: &Path) -> PathBuf {
        let spelled = cwd.join(folder);
        match &mut *self.recent.borrow_mut() {
            Some((known, real)) if *known == spelled => real.clone(),
            recent => recent.insert((spelled, self.walk(cwd.into(), folder))).1.clone(),
        }
    }

    fn walk(&self, mut at: PathBuf, path: &Path) -> PathBuf {
        let backwards = |path: &Path| path.iter().rev().map(OsString::from).collect::<Vec<_>>();
        let mut pending = backwards(path);
        let mut links = 0;
        while let Some(name) = pending.pop() {
            match Path::new(&name).components().next() {
                Some(Component::ParentDir) => _ = at.pop(),
                Some(Component::Normal(_) | Component::RootDir) => at.push(name),
                _ => continue,
            }
            if let Some(Node::Link(target)) = self.node(&at).filter(|_| links < MAX_LINKS) {
                links += 1;
                at.pop();
                pending.extend(backwards(&target));
            }
        }
        at
    }

    fn origin(&self, path: &Path) -> Origin {
        let (mut path, mut before) = (path.to_owned(), self.count);
        while let Some((changed, order, change)) = self.latest(&path, before) {
            if self.doubtful.iter().any(|orders| orders.contains(&order)) {
                self.has_guessed.set(true);
            }
            let rest = path.strip_prefix(changed).ok().filter(|rest| !rest.as_os_str().is_empty());
            (path, before) = match (change, rest) {
                (Change::Made(node), None) => return Origin::Made(node.clone()),
                (Change::Made(_) | Change::Gone, _) => return Origin::Absent,
                (Change::Mirror(source), None) => (source.clone(), order),
                (Change::Mirror(source), Some(rest)) => (source.join(rest), order),
            };
        }
        Origin::Disk(path)
    }

    /// The last change before that point to `path` or to a folder above it.
    fn latest<'p>(&self, path: &'p Path, before: usize) -> Option<(&'p Path, usize, &Change)> {
        let last_of = |above: &'p Path| {
            let (order, change) =
                self.changes.get(above.as_os_str())?.iter().rfind(|(order, _)| *order < before)?;
            Some((above, *order, change))
        };
        path.ancestors().take_while(|_| before > 0).filter_map(last_of).max_by_key(|&(_, order, _)| order)
    }
}
