//! The part of a scope in which git, or a program that heeds it, chooses what changes.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::git::{Git, Reach, Use, WorkTree};
use super::manifest::Keep;
use super::node::is_within;
use super::scope::{Extent, Region, Scope};
use super::{Cover, Obstacle};
use crate::judge::{Action, Bound, Effect, Effects};

/// Work trees whose clean files need no copy.
pub type Lenders = Vec<(Git, WorkTree)>;

impl Scope {
    pub fn add_sifted(&mut self, effects: &Effects, used: &Use) -> Result<Lenders, Obstacle> {
        let mut lenders = Lenders::new();
        if let Some(reach) = used.reach.filter(|_| !effects.repositories.is_empty()) {
            for folder in &effects.repositories {
                if effects.list.iter().any(|effect| may_bring_repository(effect, folder)) {
                    return Err(Obstacle::Unlisted);
                }
                let git = Git::around(folder)?.filter(|git| !self.repositories.contains(git));
                self.repositories.extend(git);
            }
            if self.repositories.is_empty() {
                return Err(Obstacle::NoRepository);
            }
            for git in self.repositories.clone() {
                if reach > Reach::Hooked || (reach == Reach::Hooked && git.runs_hook_before_commit()) {
                    let tree = WorkTree::read(&git)?;
                    self.add_work_tree(&git, &tree, used)?;
                    lenders.push((git, tree));
                }
            }
        }
        self.add_bounds(&effects.bounds, &mut lenders)?;
        Ok(lenders)
    }

    fn add_work_tree(&mut self, git: &Git, tree: &WorkTree, used: &Use) -> Result<(), Obstacle> {
        if !tree.submodules.is_empty() && git.recurses_into_submodules() {
            return Err(Obstacle::Submodules);
        }
        let mut others = match used.reach {
            Some(Reach::Ignored) => Vec::new(),
            Some(Reach::Untracked) => git.ignored()?,
            _ => git.untracked()?,
        };
        if used.pulls {
            // Git would overwrite an ignored file unasked. Whole folders, such as a build's, are too much to copy.
            others.retain(|path| path.is_dir() && !path.is_symlink());
            self.cover = match self.cover {
                _ if others.is_empty() => self.cover.clone(),
                Cover::Full | Cover::Local | Cover::Unignored { .. } => {
                    Cover::Unignored { pushes: used.pushes }
                }
                _ => return Err(Obstacle::Unlisted),
            };
        }
        let mut spared: HashSet<_> = others.into_iter().collect();
        // Git lists no folder as untracked that stands where it tracks a file.
        for path in &tree.doubtful {
            if path.is_dir() && !path.is_symlink() {
                self.unlink(path, Keep::Copy, Extent::Growing);
            }
        }
        if !spared.is_empty() {
            let holders: HashSet<_> = spared.iter().flat_map(|path| path.ancestors()).collect();
            let mut in_the_way = [git.arriving(used)?, tree.doubtful.clone()].concat();
            in_the_way.retain(|path| is_within(path, &spared) || holders.contains(path.as_path()));
            in_the_way.sort();
            in_the_way.dedup();
            for path in &in_the_way {
                // A file goes where git needs a folder.
                let standing =
                    path.ancestors().find_map(|place| Some((place, place.symlink_metadata().ok()?)));
                let file = standing.filter(|(_, about)| !about.is_dir()).map(|(place, _)| place);
                self.unlink(file.unwrap_or(path), Keep::Copy, Extent::Growing);
            }
        }
        spared.extend(tree.submodules.iter().cloned());
        self.sift(&git.root, Rc::new(spared));
        Ok(())
    }

    fn add_bounds(&mut self, bounds: &BTreeSet<Bound>, lenders: &mut Lenders) -> Result<(), Obstacle> {
        let mut ignored: Vec<(PathBuf, Rc<HashSet<PathBuf>>)> = Vec::new();
        for Bound { path, spares_ignored } in bounds {
            if !(*spares_ignored && path.is_dir()) {
                self.unlink(path, Keep::Copy, Extent::Growing);
                continue;
            }
            let Some(git) = Git::around(path)? else {
                self.sift(path, Rc::default());
                continue;
            };
            let known =
                ignored.iter().find(|(root, _)| *root == git.root).map(|(_, spared)| Rc::clone(spared));
            let spared = match known {
                Some(spared) => spared,
                None => Rc::new(git.ignored()?.into_iter().collect()),
            };
            ignored.push((git.root.clone(), Rc::clone(&spared)));
            self.sift(path, spared);
            if !lenders.iter().any(|(other, _)| *other == git) {
                lenders.push((git.clone(), WorkTree::read(&git)?));
            }
        }
        Ok(())
    }

    fn sift(&mut self, root: &Path, spared: Rc<HashSet<PathBuf>>) {
        let (keep, extent) = (Keep::Copy, Extent::Growing);
        self.regions.push(Region { path: root.into(), keep, extent, unlinked: true, spared: Some(spared) });
    }

    /// Git lends nothing to a line that could also harm its objects.
    pub fn borrow_from(&mut self, lenders: Lenders) {
        for (git, tree) in lenders {
            let whole =
                self.regions.iter().filter(|region| region.spared.is_none()).map(|region| &region.path);
            let mut places = whole.chain(self.renames.iter().map(|(from, _)| from));
            if !places.any(|place| git.common.starts_with(place) || place.starts_with(&git.common)) {
                self.borrowable.extend(tree.clean);
            }
        }
    }
}

/// Whether git would find another repository in `folder` than it does now, or this one is taken away.
fn may_bring_repository(Effect { action, path }: &Effect, folder: &Path) -> bool {
    let reaches = |place: &Path| folder.starts_with(place) || place.ends_with(".git");
    match action {
        Action::Move { to } => reaches(path) || reaches(to),
        Action::Create | Action::Overwrite => reaches(path),
        Action::Delete => reaches(path) && (path.ends_with(".git") || path.join(".git").exists()),
        Action::Modify | Action::Chmod { .. } => false,
    }
}
