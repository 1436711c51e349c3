//! Where a snapshot must look, and how much it must keep there.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Obstacle;
use super::files::Mount;
use super::node::Node;
use crate::catalog::{Behaviour, Meaning, Risk, Stage};
use crate::judge::{Action, Effect, Irreversible, Judged};

/// Each covers all that the one before it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Keep {
    /// Mode and owner, and for a folder the time that changes when its entries do.
    Attributes,
    /// The file itself under a second name, which is enough while nothing writes to it.
    Link,
    Copy,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Extent {
    Alone,
    Tree,
    /// The tree, with whatever the command adds to it.
    Growing,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Region {
    pub path: PathBuf,
    pub keep: Keep,
    pub extent: Extent,
    /// Its files lose their names, as opposed to being changed in place.
    pub unlinked: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Scope {
    pub regions: Vec<Region>,
    /// Renames that can simply be reversed, so that what they carry is neither walked nor kept.
    pub renames: Vec<(PathBuf, PathBuf)>,
}

impl Scope {
    /// `None` for a line that changes nothing.
    pub fn of(judged: &Judged) -> Result<Option<Self>, Obstacle> {
        let effects = judged.effects();
        match effects.irreversible {
            // Uncommitted work that git throws away is worth saving even though the rest stays done.
            Some(Irreversible::Repository) if judged.destructive() && !effects.list.is_empty() => {}
            Some(reason) => return Err(Obstacle::Irreversible(reason)),
            None => {}
        }
        if !effects.is_complete() && (judged.risk() > Risk::Safe || !effects.list.is_empty()) {
            return Err(Obstacle::Unlisted);
        }
        if effects.list.is_empty() {
            return Ok(None);
        }
        if judged.stages().any(|stage| stage.entry.behaviour == Some(Behaviour::Privilege)) {
            return Err(Obstacle::Privileged);
        }
        // A change made through a new hard link also reaches a path that no effect names.
        let alters = |effect: &Effect| {
            matches!(effect.action, Action::Modify | Action::Overwrite | Action::Chmod { .. })
        };
        let links_first = judged.stages().any(makes_hard_links) && judged.stages().nth(1).is_some();
        if links_first && effects.list.iter().any(alters) {
            return Err(Obstacle::Unlisted);
        }
        let removed = if judged.stages().any(minds_links) { Keep::Copy } else { Keep::Link };
        if effects.restamped.is_empty() {
            return Ok(Some(Self::of_effects(&effects.list, removed)));
        }
        // Nothing says when in the line a folder is restamped, so it counts as both first and last.
        let stamp =
            |path: &PathBuf| Effect { action: Action::Chmod { recursive: false }, path: path.clone() };
        let stamps: Vec<_> = effects.restamped.iter().map(stamp).collect();
        Ok(Some(Self::of_effects(&[&stamps[..], &effects.list, &stamps].concat(), removed)))
    }

    /// `removed` is how to keep a file that only loses its name.
    fn of_effects(effects: &[Effect], removed: Keep) -> Self {
        let timeline = Timeline::of(effects);
        let mut scope = Self::default();
        for (index, Effect { action, path }) in effects.iter().enumerate() {
            let renamed_over = |next: &Effect| matches!(&next.action, Action::Move { to } if to == path);
            match action {
                Action::Overwrite if effects.get(index + 1).is_some_and(renamed_over) => {}
                // Earlier in the line it is removed or moved away, as in `rm -r build && mkdir build`.
                Action::Create if path.is_dir() => scope.unlink(path, removed, Extent::Growing),
                // The judge leaves a gap for a write into a file with other names, so here such a file is replaced.
                Action::Create | Action::Overwrite => scope.unlink(path, Keep::Copy, Extent::Growing),
                Action::Modify => scope.alter(path, Keep::Copy, Extent::Alone),
                Action::Delete => scope.unlink(path, removed, Extent::Tree),
                Action::Chmod { recursive: true } => scope.alter(path, Keep::Attributes, Extent::Tree),
                Action::Chmod { recursive: false } => scope.alter(path, Keep::Attributes, Extent::Alone),
                Action::Move { to } => {
                    scope.unlink(to, removed, Extent::Growing);
                    // A rename is recognised by its inode, which another name of the file could bring there too.
                    let is_mistakable = || {
                        let is_shared =
                            Node::read(path).is_ok_and(|node| !node.is_folder() && node.links > 1);
                        is_shared && [path, to].iter().any(|end| timeline.touches(end, |when| when != index))
                    };
                    // Other effects on what is moved name it by a path that it does not have yet, or no longer.
                    if timeline.touches(path, |when| when < index)
                        || timeline.touches(to, |when| when > index)
                    {
                        scope.alter(path, Keep::Copy, Extent::Tree);
                        scope.unlink(path, Keep::Copy, Extent::Tree);
                    } else if Mount::of(path) == Mount::of(to) && !is_mistakable() {
                        scope.renames.push((path.clone(), to.clone()));
                    } else {
                        scope.unlink(path, removed, Extent::Tree);
                    }
                }
            }
        }
        scope
    }

    pub fn alter(&mut self, path: &Path, keep: Keep, extent: Extent) {
        self.regions.push(Region { path: path.into(), keep, extent, unlinked: false });
    }

    pub fn unlink(&mut self, path: &Path, keep: Keep, extent: Extent) {
        self.regions.push(Region { path: path.into(), keep, extent, unlinked: true });
    }
}

/// Whether a second link would change what the stage does, or be written through by it.
///
/// Compressors refuse a linked file, `ln` and `cp -l` give it another name, and `find` can select by its status.
fn minds_links(stage: &Stage) -> bool {
    matches!(stage.entry.behaviour, Some(Behaviour::Compress | Behaviour::Link | Behaviour::Copy))
        || stage.means(Meaning::Status)
}

fn makes_hard_links(stage: &Stage) -> bool {
    stage.means(Meaning::HardLink)
        || (stage.entry.behaviour == Some(Behaviour::Link) && !stage.means(Meaning::Symbolic))
}

/// For each path, the positions of the effects that name it.
struct Timeline<'a>(BTreeMap<&'a Path, Vec<usize>>);

impl<'a> Timeline<'a> {
    fn of(effects: &'a [Effect]) -> Self {
        let mut named = BTreeMap::<_, Vec<_>>::new();
        if effects.iter().any(|effect| matches!(effect.action, Action::Move { .. })) {
            for (index, effect) in effects.iter().enumerate() {
                named.entry(effect.path.as_path()).or_default().push(index);
                if let Action::Move { to } = &effect.action {
                    named.entry(to).or_default().push(index);
                }
            }
        }
        Self(named)
    }

    /// Whether an effect at such a position names `path`, a folder above it or anything below it.
    fn touches(&self, path: &Path, at: impl Fn(usize) -> bool) -> bool {
        let above = path.ancestors().filter_map(|folder| self.0.get(folder));
        let following = self.0.range::<Path, _>((Bound::Excluded(path), Bound::Unbounded));
        let below =
            following.take_while(|(other, _)| other.starts_with(path)).map(|(_, positions)| positions);
        above.chain(below).flatten().any(|&position| at(position))
    }
}
