//! Counts what would be lost, and how much of it git could not give back.

use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use walkdir::WalkDir;

use super::repository::Repository;
use crate::judge::Action;
use crate::judge::budget::ALWAYS_LISTED;
use crate::judge::inquiry::Inquiry;
use crate::judge::state::Doomed;

/// Beyond this many paths it is quicker to ask git about the whole work tree.
const MAX_PATHSPECS: usize = 32;

impl Inquiry<'_> {
    pub fn tally(&mut self) {
        let doomed = std::mem::take(&mut self.doomed);
        if doomed.is_empty() {
            return;
        }
        // Walking all of `/` would add nothing to a refusal.
        if self.found.is_ruinous() && !self.judge.settings.allow_dangerous {
            return self.found.gap("the files were not counted");
        }
        let restorable = self.restorable(&doomed);
        let (mut seen, mut beyond_git) = (0, 0);
        let mut counted = HashSet::new();
        let moves =
            self.found.effects.list.iter().filter(|effect| matches!(effect.action, Action::Move { .. }));
        let moved: HashSet<_> = moves.map(|effect| effect.path.clone()).collect();
        'all: for Doomed { path, deleted } in &doomed {
            let mut walk = WalkDir::new(path).follow_root_links(false).into_iter();
            while let Some(entry) = walk.next() {
                let Some((entry, about)) =
                    entry.ok().and_then(|entry| entry.metadata().ok().map(|about| (entry, about)))
                else {
                    self.found.gap("some of the files cannot be read");
                    continue;
                };
                // What was moved out of a folder does not go with it.
                if counted.contains(entry.path()) || (entry.depth() > 0 && moved.contains(entry.path())) {
                    about.is_dir().then(|| walk.skip_current_dir());
                    continue;
                }
                let effects = &mut self.found.effects;
                let tally = if *deleted { &mut effects.deleted } else { &mut effects.overwritten };
                if about.is_dir() {
                    tally.folders += 1;
                } else {
                    tally.files += 1;
                    tally.bytes += about.len();
                    beyond_git += u64::from(
                        restorable.as_ref().is_some_and(|set| !set.contains(entry.path().as_os_str())),
                    );
                }
                seen += 1;
                if seen >= ALWAYS_LISTED && self.is_late() {
                    break 'all;
                }
            }
            counted.insert(path.as_path());
        }
        self.found.effects.beyond_git = restorable.map(|_| beyond_git);
    }

    /// The doomed files that git holds as they are now. `None` outside a repository, or if git is too slow.
    fn restorable(&self, doomed: &[Doomed]) -> Option<HashSet<OsString>> {
        let repository = Repository::around(&self.judge.host.cwd, &self.host, self.budget.halfway())?;
        let inside = doomed.iter().filter(|doomed| doomed.path.starts_with(repository.root()));
        let specs: Vec<OsString> = inside
            .take(MAX_PATHSPECS + 1)
            .map(|doomed| [OsStr::new(":(literal)"), doomed.path.as_ref()].into_iter().collect())
            .collect();
        let specs: Vec<&OsStr> = match specs.len() {
            0 => return None,
            1..=MAX_PATHSPECS => specs.iter().map(OsString::as_os_str).collect(),
            _ => vec![":/".as_ref()],
        };
        let mut restorable: HashSet<_> =
            repository.tracked(&specs)?.into_iter().map(PathBuf::into_os_string).collect();
        if !restorable.is_empty() {
            for change in repository.changes(&specs)? {
                restorable.remove(change.path.as_os_str());
            }
        }
        Some(restorable)
    }
}
