//! A folder as a value that can be compared.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// For each path below the folder: its type and mode, and its content or the target of its link.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tree(BTreeMap<PathBuf, (u32, Vec<u8>)>);

impl Tree {
    pub fn of(folder: &Path) -> Self {
        let describe = |entry: walkdir::DirEntry| {
            let content = match entry.file_type() {
                kind if kind.is_file() => fs::read(entry.path()).unwrap(),
                kind if kind.is_symlink() => fs::read_link(entry.path()).unwrap().into_os_string().into_vec(),
                _ => Vec::new(),
            };
            (entry.path().strip_prefix(folder).unwrap().into(), (entry.metadata().unwrap().mode(), content))
        };
        Self(
            walkdir::WalkDir::new(folder)
                .min_depth(1)
                .into_iter()
                .map(Result::unwrap)
                .map(describe)
                .collect(),
        )
    }

    pub fn without(mut self, path: &str) -> Self {
        self.0.retain(|known, _| !known.starts_with(path));
        self
    }

    /// The paths that only one of the two has, or that are not the same in both.
    pub fn differences<'a>(&'a self, other: &'a Self) -> Vec<&'a Path> {
        let paths = self.0.keys().chain(other.0.keys().filter(|path| !self.0.contains_key(*path)));
        paths.filter(|path| self.0.get(*path) != other.0.get(*path)).map(PathBuf::as_path).collect()
    }

    #[track_caller]
    pub fn assert_is(&self, folder: &Path) {
        assert_eq!(self.differences(&Self::of(folder)), Vec::<&Path>::new());
    }
}
