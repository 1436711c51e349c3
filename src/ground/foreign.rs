//! Folders that hold other people's files, or generated ones: clones, dependencies and caches.

use std::collections::VecDeque;
use std::fs;

use super::Ground;

const DEPENDENCIES: [&str; 6] =
    ["node_modules", "bower_components", "site-packages", ".venv", ".tox", ".terraform"];
/// These may be a project's own, so they count only if it ignores them.
const GENERATED: [&str; 7] = ["dist", "target", "vendor", "venv", "coverage", ".next", ".gradle"];
/// What a repository, a Python environment and a cache have at their top.
const MARKS: [&str; 4] = [".git", "pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"];
/// A look must be quick, so it opens only the folder and those in it. A change is worth a longer walk.
const MAX_ENTRIES_FOR_A_LOOK: usize = 1000;
const MAX_ENTRIES_FOR_A_CHANGE: usize = 20_000;
/// A folder with more clones is a collection of projects, and a search in it is for them.
const MAX_STRAY_CLONES: usize = 2;

pub struct Foreign {
    pub path: String,
    /// Matches the folder as `find` prints it.
    pub glob: String,
    is_clone: bool,
}

impl Ground<'_> {
    /// Those below `root`, as far as a bounded walk finds them.
    pub fn foreign(&self, root: &str, is_for_change: bool) -> Vec<Foreign> {
        let mut budget = if is_for_change { MAX_ENTRIES_FOR_A_CHANGE } else { MAX_ENTRIES_FOR_A_LOOK };
        let (mut found, mut has_own_files) = (Vec::new(), false);
        let mut queue = VecDeque::from([root.to_string()]);
        while let Some(folder) = queue.pop_front().filter(|_| budget > 0) {
            let entries = self.entries(&folder, budget);
            budget = budget.saturating_sub(entries.len() + 1);
            let mark = entries.iter().find(|(name, _)| MARKS.contains(&name.as_str()));
            if let Some((mark, _)) = mark.filter(|_| folder != root) {
                let glob =
                    glob::Pattern::escape(&folder).replacen("~/", "*/", usize::from(root.starts_with('~')));
                found.push(Foreign { glob, path: folder, is_clone: mark == ".git" });
                continue;
            }
            has_own_files |= entries.iter().any(|(name, is_folder)| !is_folder && !name.starts_with('.'));
            for (name, _) in entries.iter().filter(|(name, is_folder)| *is_folder && name != ".git") {
                let path = format!("{}/{name}", folder.trim_end_matches('/'));
                if DEPENDENCIES.contains(&name.as_str()) || self.is_generated(&folder, name) {
                    found.push(Foreign { glob: format!("*/{name}"), path, is_clone: false });
                } else if is_for_change || folder == root {
                    queue.push_back(path);
                }
            }
        }
        let is_collection =
            !has_own_files || found.iter().filter(|it| it.is_clone).count() > MAX_STRAY_CLONES;
        found.retain(|it| is_for_change || !(it.is_clone && is_collection));
        found
    }

    /// The first names in a folder, and whether each is a folder.
    pub fn entries(&self, folder: &str, most: usize) -> Vec<(String, bool)> {
        let entries = fs::read_dir(self.locate(folder)).into_iter().flatten().flatten().take(most);
        let is_folder = |entry: &fs::DirEntry| entry.file_type().is_ok_and(|kind| kind.is_dir());
        entries.filter_map(|entry| Some((entry.file_name().into_string().ok()?, is_folder(&entry)))).collect()
    }

    fn is_generated(&self, folder: &str, name: &str) -> bool {
        let ignores = |folder| {
            let rules = self.sample(&format!("{folder}/.gitignore")).unwrap_or_default();
            rules.lines().any(|rule| rule.trim().trim_start_matches("**").trim_matches('/') == name)
        };
        GENERATED.contains(&name) && (ignores(folder) || ignores("."))
    }
}
