//! The paths that a word stands for, and how `find` spells one.

use std::path::{Component, PathBuf};
use std::time::{Duration, Instant};

use super::Ground;
use crate::syntax::{Word, expand};

const PATIENCE: Duration = Duration::from_millis(200);

impl Ground<'_> {
    /// The names that a word stands for; none if that is in doubt.
    pub fn names(&self, word: &Word) -> Vec<String> {
        let expansion = expand(word, self.host, Instant::now() + PATIENCE);
        let values = expansion.values.into_iter().filter(|_| expansion.doubt.is_none());
        values.map(|name| name.into_string().ok()).collect::<Option<_>>().unwrap_or_default()
    }

    /// The pattern for `-path` that only `path` matches in a search from `start`. `None` unless it lies below that.
    pub fn path_pattern(&self, start: &str, path: &str) -> Option<String> {
        let (root, path) = (self.without_dots(start), self.without_dots(path));
        let rest = path.strip_prefix(root).ok().filter(|rest| !rest.as_os_str().is_empty())?;
        let spelled = match start.chars().next()? {
            '~' => self.locate(start),
            '-' => PathBuf::from(".").join(start),
            _ => start.into(),
        };
        let escaped = |c: char| r"*?[\".contains(c).then_some('\\').into_iter().chain([c]);
        Some(spelled.join(rest).to_str()?.chars().flat_map(escaped).collect())
    }

    fn without_dots(&self, path: &str) -> PathBuf {
        let mut plain = PathBuf::new();
        for part in self.locate(path).components() {
            match part {
                Component::ParentDir => _ = plain.pop(),
                _ => plain.push(part),
            }
        }
        plain
    }
}
