//! Narrows a snapshot to the paths that the user names.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use super::files::resolved;
use super::manifest::{Manifest, Record};
use super::node::{Node, Seen, is_within};
use super::{Error, Wish};

impl Wish {
    /// Names each path as a snapshot does: links are followed in its folders, and not at its end.
    pub fn new(forced: bool, paths: &[PathBuf], cwd: &Path) -> Self {
        let real = |path: &PathBuf| {
            let mut real = PathBuf::new();
            for component in cwd.join(path).components() {
                real = resolved(&real);
                if component == Component::ParentDir {
                    real.pop();
                } else {
                    real.push(component);
                }
            }
            real
        };
        Self { forced, paths: paths.iter().map(real).collect() }
    }
}

/// Git's own state is left out, as it is no path.
pub fn narrow(manifest: &mut Manifest, paths: &[PathBuf]) -> Result<(), Error> {
    if paths.is_empty() {
        return Ok(());
    }
    paths.iter().try_for_each(|path| ensure_changed(manifest, path))?;
    let mut chosen: HashSet<_> = paths.iter().cloned().collect();
    manifest.repositories.clear();
    manifest.renames.retain(|rename| is_within(&rename.from, &chosen) || is_within(&rename.to, &chosen));
    chosen.extend(manifest.renames.iter().flat_map(|rename| [rename.from.clone(), rename.to.clone()]));
    let above: HashSet<_> = chosen.iter().flat_map(|path| path.ancestors()).collect();
    manifest.records.retain_mut(|record| {
        if is_within(&record.path, &chosen) {
            return true;
        }
        // A folder above is made again if need be, and otherwise left as it is.
        let is_way =
            above.contains(record.path.as_path()) && record.before.as_ref().is_some_and(Node::is_folder);
        if let (true, Seen::Present(after)) = (is_way && !is_replaced(record), &record.after) {
            record.before = Some(after.clone());
        }
        is_way
    });
    Ok(())
}

fn is_replaced(record: &Record) -> bool {
    !record.after.node().is_some_and(Node::is_folder)
}

fn ensure_changed(manifest: &Manifest, path: &Path) -> Result<(), Error> {
    let ends = || manifest.renames.iter().flat_map(|rename| [&rename.from, &rename.to]);
    if manifest.records.iter().map(|record| &record.path).chain(ends()).any(|own| own.starts_with(path)) {
        return Ok(());
    }
    Err(match ends().find(|end| path.starts_with(end)) {
        Some(folder) => Error::Carried { path: path.into(), folder: folder.clone() },
        None => Error::Untouched { id: manifest.header.id, path: path.into() },
    })
}
