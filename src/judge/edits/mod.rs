//! What a line does to the content of the files that it rewrites, as far as its drafts tell in time.
//!
//! This only informs the preview. A file whose content stays the same is still rewritten, listed and saved.

mod compare;

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub use compare::Excerpt;
use compare::{Finding, MOST_TOGETHER, SMALL_BYTES};

use super::draft::{Draft, Source};
use super::{Action, Effects, Lost};
use crate::catalog::Kind;

/// Later files have their excerpt made again if it is asked for.
const KEPT_EXCERPTS: usize = 16;
/// For one excerpt that was not kept.
const PATIENCE: Duration = Duration::from_millis(200);

#[derive(Clone, Debug, Default)]
pub struct Edits {
    /// By the file's place in [`Effects::lost`].
    files: HashMap<usize, Edit>,
    /// The files that are written only to be moved over an edited one.
    pub scaffolding: HashSet<PathBuf>,
}

#[derive(Clone, Debug)]
struct Edit {
    draft: usize,
    content: Content,
    excerpt: Option<Box<Excerpt>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    Same,
    Differs,
    /// There was no time to compare it.
    Unseen,
}

impl Edits {
    pub(super) fn of(effects: &Effects, deadline: Instant) -> Self {
        let mut edits = Self::default();
        if effects.drafts.is_empty() {
            return edits;
        }
        let mut files = vec![Vec::new(); effects.drafts.len()];
        let (drafted, moved_from) = final_drafts(effects);
        for (place, lost) in effects.lost.iter().enumerate().filter(|(_, lost)| !lost.deleted) {
            if let Some(&Some(draft)) = drafted.get(lost.path.as_os_str()) {
                files[draft].push((place, lost));
            }
        }
        for (draft, files) in files.iter().enumerate() {
            for files in files.chunks(MOST_TOGETHER) {
                edits.compare(draft, &effects.drafts[draft].source, files, deadline);
            }
        }
        let sources =
            edits.files.keys().filter_map(|&place| moved_from.get(effects.lost[place].path.as_os_str()));
        edits.scaffolding = sources.map(PathBuf::from).collect();
        edits
    }

    /// `None` if the file at that place in [`Effects::lost`] has no twin, or its twin failed.
    pub fn content(&self, place: usize) -> Option<Content> {
        self.files.get(&place).map(|edit| edit.content)
    }

    /// Whether the new content of that file is not made from the old, as in `echo a > file`.
    pub fn starts_afresh(&self, place: usize, effects: &Effects) -> bool {
        let source = self.files.get(&place).map(|edit| &effects.drafts[edit.draft].source);
        let Some(Source::Output(twins, cwd)) = source else { return false };
        let mut read = twins.iter().flat_map(|twin| twin.stage.values(Kind::Read));
        !read.any(|file| cwd.join(file).canonicalize().is_ok_and(|real| *real == *effects.lost[place].path))
    }

    pub fn count(&self, content: Content) -> u64 {
        self.files.values().filter(|edit| edit.content == content).count() as u64
    }

    pub fn excerpt(&self, place: usize, effects: &Effects) -> Option<Excerpt> {
        let edit = self.files.get(&place)?;
        edit.excerpt.as_deref().cloned().or_else(|| {
            let source = &effects.drafts[edit.draft].source;
            match compare::one(source, &effects.lost[place].path, Instant::now() + PATIENCE)? {
                Finding::Differs(excerpt) => Some(excerpt),
                Finding::Same | Finding::Late => None,
            }
        })
    }

    fn compare(&mut self, draft: usize, source: &Source, files: &[(usize, &Lost)], deadline: Instant) {
        if let Source::Filter(filter) = source
            && filter.takes_many
            && files.len() > KEPT_EXCERPTS
        {
            let small = files.iter().filter(|(_, lost)| (1..=SMALL_BYTES).contains(&lost.bytes));
            let (places, paths): (Vec<usize>, Vec<&Path>) =
                small.map(|&(place, lost)| (place, &*lost.path)).unzip();
            for (place, is_same) in places.into_iter().zip(compare::many(filter, &paths, deadline)) {
                let content = if is_same { Content::Same } else { Content::Differs };
                self.files.insert(place, Edit { draft, content, excerpt: None });
            }
        }
        for &(place, lost) in files {
            if self.files.contains_key(&place) {
                continue;
            }
            let is_idle = lost.bytes == 0 && matches!(source, Source::Filter(filter) if filter.takes_many);
            let finding =
                if is_idle { Some(Finding::Same) } else { compare::one(source, &lost.path, deadline) };
            let (content, excerpt) = match finding {
                Some(Finding::Same) => (Content::Same, None),
                Some(Finding::Late) => (Content::Unseen, None),
                Some(Finding::Differs(excerpt)) => (Content::Differs, Some(excerpt.into())),
                None => continue,
            };
            let excerpt = excerpt.filter(|_| self.files.len() < KEPT_EXCERPTS);
            self.files.insert(place, Edit { draft, content, excerpt });
        }
    }
}

/// For each path that the line writes, the draft of what it holds in the end, and where that was moved from.
fn final_drafts(effects: &Effects) -> (HashMap<&OsStr, Option<usize>>, HashMap<&OsStr, &Path>) {
    let numbered = effects.drafts.iter().enumerate();
    let writers: HashMap<usize, usize> = numbered
        .flat_map(|(draft, Draft { writes, .. })| writes.iter().map(move |&write| (write, draft)))
        .collect();
    let stands_alone = |draft: &usize| matches!(effects.drafts[*draft].source, Source::Output(..));
    let (mut drafted, mut moved_from) = (HashMap::new(), HashMap::new());
    for (index, effect) in effects.list.iter().enumerate() {
        let path = effect.path.as_os_str();
        match &effect.action {
            Action::Chmod { .. } => {}
            Action::Move { to } => {
                let carried = drafted.insert(path, None).flatten().filter(stands_alone);
                drafted.insert(to.as_os_str(), carried);
                moved_from.insert(to.as_os_str(), &*effect.path);
            }
            // A filter reads the disk, which lacks what the line has written before.
            _ => {
                let is_first = !drafted.contains_key(path);
                drafted.insert(
                    path,
                    writers.get(&index).copied().filter(|draft| is_first || stands_alone(draft)),
                );
            }
        }
    }
    (drafted, moved_from)
}
