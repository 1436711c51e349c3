//! The names of command packs, and the profiles that turn several off at once.

use std::fs;
use std::path::{Path, PathBuf};

use super::Paths;
use super::kinds::Profile;

/// The built-in packs.
pub const PACKS: [&str; 11] = [
    "archive",
    "dangerous",
    "filesystem",
    "git",
    "macos",
    "network",
    "process",
    "project",
    "shell",
    "system",
    "text",
];

impl Profile {
    pub(super) fn disabled_packs(self) -> &'static [&'static str] {
        match self {
            Self::Power => &["dangerous"],
            Self::Developer => &["dangerous", "network"],
            Self::Safe => &["dangerous", "network", "project"],
            Self::Beginner => &["archive", "dangerous", "git", "macos", "network", "process", "project"],
        }
    }
}

impl Paths {
    pub fn user_packs(&self) -> Vec<(String, PathBuf)> {
        packs_in(&self.packs())
    }
}

/// The pack files in a folder, in order, each with its lower-case name.
pub fn packs_in(folder: &Path) -> Vec<(String, PathBuf)> {
    let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut packs: Vec<_> = files
        .filter_map(|file| {
            let name = file.file_name()?.to_str()?.to_lowercase();
            let name = name.strip_suffix(".toml").filter(|name| !name.starts_with('.'))?;
            Some((name.to_owned(), file))
        })
        .collect();
    packs.sort();
    packs
}
