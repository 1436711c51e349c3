//! The names of command packs, and the profiles that turn several off at once.

use std::fs;
use std::path::{Path, PathBuf};

use super::kinds::Profile;
use super::{Paths, Settings};

/// A built-in pack, as its `pack.toml` describes it.
pub struct Pack {
    pub name: &'static str,
    #[cfg_attr(not(test), expect(dead_code, reason = "only the command reference prints it"))]
    pub summary: &'static str,
    /// The packs of the same sort that profiles name.
    like: &'static [&'static str],
}

pub static PACKS: &[Pack] = include!(concat!(env!("OUT_DIR"), "/packs.rs"));

impl Settings {
    /// Whether the pack is disabled, or is of a sort that the profile hides.
    pub fn disables(&self, pack: &str) -> bool {
        let sorts = || PACKS.iter().filter(|known| known.name == pack).flat_map(|known| known.like);
        self.disabled_command_packs.iter().any(|name| name == pack)
            || self
                .command_profile
                .is_some_and(|profile| sorts().any(|sort| profile.disabled_packs().contains(sort)))
    }
}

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
