//! The names of command packs.

use std::fs;
use std::path::{Path, PathBuf};

use super::Paths;

/// A built-in pack, as its `pack.toml` describes it.
pub struct Pack {
    pub name: &'static str,
    #[cfg_attr(not(test), expect(dead_code, reason = "only the command reference prints it"))]
    pub summary: &'static str,
    /// The packs of the same sort that profiles name.
    pub(super) like: &'static [&'static str],
}

pub static PACKS: &[Pack] = include!(concat!(env!("OUT_DIR"), "/packs.rs"));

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
