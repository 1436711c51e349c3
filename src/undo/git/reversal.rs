//! Takes a repository back to its saved state, leaving alone what has moved since.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::PathBuf;

use super::index::{self, Restaging};
use super::run::{Failure, Git, is_object, lines, output};
use super::state::{OPERATION_FILES, OPERATION_REFS, Operation, STASH, Stash, State};
use super::{Holdings, Repository};
use crate::undo::conflict::Conflict;

const REASON: &str = "oterminus undo";

/// Something in a repository that an undo changes or leaves alone, with what it is now and what it was.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    Head {
        now: String,
        was: String,
    },
    Ref {
        name: String,
        now: Option<String>,
        was: Option<String>,
    },
    Stash {
        message: String,
        returns: bool,
    },
    Setting {
        name: String,
        was: Vec<String>,
    },
    Index,
    /// The files that git checked out.
    Checkout,
    Staged(PathBuf),
    /// The names of what has stopped halfway, such as "merge".
    Operation {
        now: Option<&'static str>,
        was: Option<&'static str>,
    },
}

#[derive(Debug, PartialEq, Eq)]
pub struct Reversal {
    pub git: Git,
    pub changes: Vec<Part>,
    pub conflicts: Vec<(Part, Conflict)>,
    /// Another commit has been checked out since, so the index and the files that git manages stay as they are.
    pub has_moved_on: bool,
    holdings: Holdings,
    index: Option<Restaging>,
    operation: Option<Operation>,
    /// How many to take off the top, and those to put on.
    stashes: (usize, Vec<Stash>),
}

struct Planner<'a> {
    before: &'a State,
    after: &'a State,
    now: &'a State,
    sealed: bool,
    forced: bool,
    plan: Reversal,
}

impl Repository {
    pub fn reversal(&self, holdings: Holdings, forced: bool) -> Result<Reversal, Failure> {
        let now = State::read(&self.git)?;
        let mut planner = self.planner(&now, holdings, forced);
        planner.index()?;
        Ok(planner.plan)
    }

    /// What the command changed, whatever has happened since.
    pub fn changes(&self, holdings: Holdings) -> Vec<Part> {
        let Some(after) = &self.after else { return Vec::new() };
        let index = holdings.index_after.exists().then_some(Part::Index);
        self.planner(after, holdings, true).plan.changes.into_iter().chain(index).collect()
    }

    /// With all but the index planned.
    fn planner<'a>(&'a self, now: &'a State, holdings: Holdings, forced: bool) -> Planner<'a> {
        let (before, after) = (&self.before, self.after.as_ref().unwrap_or(now));
        // Each is looked for in both, since an undo that was killed may have put back one and not the other.
        let is_known = [before, after].iter().any(|state| state.head == now.head)
            && [before, after].iter().any(|state| state.refs.get(&now.head) == now.refs.get(&now.head));
        let plan = Reversal {
            git: self.git.clone(),
            changes: Vec::new(),
            conflicts: Vec::new(),
            has_moved_on: !(forced || is_known),
            holdings,
            index: None,
            operation: None,
            stashes: (0, Vec::new()),
        };
        let mut planner = Planner { before, after, now, sealed: self.after.is_some(), forced, plan };
        let head = planner.head();
        planner.refs(head);
        planner.stashes();
        planner.settings();
        planner.operation();
        planner
    }
}

impl<'a> Planner<'a> {
    /// Notes `part` as a change or a conflict, unless it needs nothing. True if it is to be changed.
    fn weigh<T: PartialEq>(&mut self, [was, became, is]: [Option<T>; 3], part: Part) -> bool {
        let follows_head = matches!(part, Part::Head { .. } | Part::Operation { .. });
        let conflict = match () {
            () if was == became || was == is => return false,
            () if self.forced => None,
            () if !self.sealed && is.is_some() => Some(Conflict::Unsealed),
            () if is != became || (follows_head && self.plan.has_moved_on) => Some(Conflict::Moved),
            () => None,
        };
        match conflict {
            Some(conflict) => self.plan.conflicts.push((part, conflict)),
            None => self.plan.changes.push(part),
        }
        conflict.is_none()
    }

    fn states(&self) -> [&'a State; 3] {
        [self.before, self.after, self.now]
    }

    /// Gives what will be checked out.
    fn head(&mut self) -> &'a str {
        let part = Part::Head { now: self.now.head.clone(), was: self.before.head.clone() };
        let goes_back = self.weigh(self.states().map(|state| Some(&state.head)), part);
        if goes_back { &self.before.head } else { &self.now.head }
    }

    fn refs(&mut self, head: &str) {
        for name in names(&self.before.refs, &self.after.refs) {
            let values @ [was, _, now] = self.states().map(|state| state.refs.get(name));
            let part = Part::Ref { name: name.clone(), now: now.cloned(), was: was.cloned() };
            if was.is_none() && now.is_some() && name == head && *name != self.before.head {
                self.plan.conflicts.push((part, Conflict::CheckedOut));
            } else {
                self.weigh(values, part);
            }
        }
    }

    fn stashes(&mut self) {
        let mut wanted = self.now.stashes.clone();
        let part = |stash: &Stash, returns| Part::Stash { message: stash.message.clone(), returns };
        let is_among = |stashes: &[Stash], stash: &Stash| stashes.iter().any(|other| other == stash);
        for stash in self.after.stashes.iter().filter(|stash| !is_among(&self.before.stashes, stash)) {
            if self.weigh([None, Some(()), is_among(&wanted, stash).then_some(())], part(stash, false)) {
                wanted.retain(|other| other != stash);
            }
        }
        let mut place = 0;
        for stash in &self.before.stashes {
            if let Some(at) = wanted.iter().position(|other| other == stash) {
                place = at + 1;
            } else if !is_among(&self.after.stashes, stash) {
                self.plan.changes.push(part(stash, true));
                wanted.insert(place, stash.clone());
                place += 1;
            }
        }
        let same = wanted.iter().zip(&self.now.stashes).take_while(|(one, other)| one == other).count();
        self.plan.stashes = (self.now.stashes.len() - same, wanted.split_off(same));
    }

    fn settings(&mut self) {
        for name in names(&self.before.settings, &self.after.settings) {
            let values @ [was, ..] = self.states().map(|state| state.settings.get(name));
            self.weigh(values, Part::Setting { name: name.clone(), was: was.cloned().unwrap_or_default() });
        }
    }

    fn operation(&mut self) {
        let part = Part::Operation { now: self.now.operation.name(), was: self.before.operation.name() };
        if self.weigh(self.states().map(|state| Some(&state.operation)), part) {
            self.plan.operation = Some(self.before.operation.clone());
        }
    }

    fn index(&mut self) -> Result<(), Failure> {
        let Reversal { git, holdings, .. } = &self.plan;
        let after = if self.sealed { holdings.index_after.clone() } else { git.index() };
        let (restaging, kept) = index::plan(git, &holdings.index_before, &after, self.forced)?;
        if self.plan.has_moved_on || !(self.sealed || self.forced) {
            let conflict = if self.sealed { Conflict::Moved } else { Conflict::Unsealed };
            self.plan.conflicts.extend(restaging.map(|_| (Part::Index, conflict)));
        } else {
            self.plan.changes.extend(restaging.as_ref().map(|_| Part::Index));
            self.plan.index = restaging;
        }
        self.plan.conflicts.extend(kept.into_iter().map(|path| (Part::Staged(path), Conflict::Changed)));
        Ok(())
    }
}

fn names<'a, T>(one: &'a BTreeMap<String, T>, other: &'a BTreeMap<String, T>) -> BTreeSet<&'a String> {
    one.keys().chain(other.keys()).collect()
}

impl Reversal {
    pub fn leave_files(&mut self) {
        self.conflicts.push((Part::Checkout, Conflict::Moved));
    }

    /// Leaves the stashes that the command made, since not all that is in them gets back into the files.
    pub fn keep_stashes(&mut self) {
        let is_dropped = |part: &mut Part| matches!(part, Part::Stash { returns: false, .. });
        let kept: Vec<_> = self.changes.extract_if(.., is_dropped).collect();
        if !kept.is_empty() {
            self.changes.retain(|part| !matches!(part, Part::Stash { .. }));
            self.stashes = (0, Vec::new());
            self.conflicts.extend(kept.into_iter().map(|part| (part, Conflict::Needed)));
        }
    }

    /// Gives git the saved objects, and makes sure that nothing stands in the way. No ref or file changes yet.
    pub fn prepare(&self) -> Result<(), Failure> {
        if self.changes.is_empty() {
            return Ok(());
        }
        let lock = index::lock_of(&self.git);
        if lock.exists() {
            return Err(Failure(format!("another git is at work, or has left {} behind", lock.display())));
        }
        if let Ok(pack) = File::open(&self.holdings.pack) {
            output(self.git.command(&["index-pack", "--stdin"]).stdin(pack), b"")?;
        }
        let needed = self.changes.iter().filter_map(|part| match part {
            Part::Head { was, .. } | Part::Ref { was: Some(was), .. } => {
                Some(was).filter(|was| is_object(was))
            }
            _ => None,
        });
        let needed = lines(needed.chain(self.stashes.1.iter().map(|stash| &stash.commit)));
        let check =
            ["rev-list", "--quiet", "--objects", "--missing=allow-promisor", "--stdin", "--not", "--all"];
        if !needed.is_empty() && self.git.feed(&check, &needed).is_err() {
            return Err(Failure(
                "it has since pruned commits that this needs; name paths to restore only those".into(),
            ));
        }
        Ok(())
    }

    pub fn apply(&self) -> Result<(), Failure> {
        self.move_refs()?;
        for part in &self.changes {
            match part {
                Part::Head { was, .. } if is_object(was) => {
                    self.run(&["update-ref", "--no-deref", "-m", REASON, "HEAD", was])?
                }
                Part::Head { was, .. } => self.run(&["symbolic-ref", "-m", REASON, "HEAD", was])?,
                Part::Setting { name, was } => {
                    // It fails if there is none to unset.
                    let _ = self.run(&["config", "--local", "--unset-all", name]);
                    was.iter()
                        .try_for_each(|value| self.run(&["config", "--local", "--add", "--", name, value]))?;
                }
                _ => {}
            }
        }
        self.index.iter().try_for_each(|how| index::restore(&self.git, how, &self.holdings))?;
        self.operation.iter().try_for_each(|operation| self.resume(operation))?;
        self.restack()
    }

    /// Git checks that each is still where the preview saw it. Deletions go first, as `a` is in the way of `a/b`.
    fn move_refs(&self) -> Result<(), Failure> {
        let (mut deletions, mut others) = (Vec::new(), Vec::new());
        for part in &self.changes {
            let Part::Ref { name, now, was } = part else { continue };
            match (was, now) {
                (None, Some(now)) => deletions.push(format!("delete {name} {now}")),
                (Some(was), Some(now)) => others.push(format!("update {name} {was} {now}")),
                (Some(was), None) => others.push(format!("create {name} {was}")),
                (None, None) => {}
            }
        }
        [deletions, others].into_iter().try_for_each(|orders| self.update(orders))
    }

    fn update(&self, orders: Vec<String>) -> Result<(), Failure> {
        if !orders.is_empty() {
            self.git.feed(&["update-ref", "--no-deref", "-m", REASON, "--stdin"], &lines(orders))?;
        }
        Ok(())
    }

    fn resume(&self, operation: &Operation) -> Result<(), Failure> {
        let order = |name| match operation.refs.get(name) {
            Some(commit) => format!("update {name} {commit}"),
            None => format!("delete {name}"),
        };
        self.update(OPERATION_REFS.map(order).into())?;
        for path in OPERATION_FILES.map(|name| self.git.folder.join(name)).iter().filter(|path| path.exists())
        {
            if path.is_dir() { fs::remove_dir_all(path)? } else { fs::remove_file(path)? }
        }
        for (name, content) in &operation.files {
            let path = self.git.folder.join(name);
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            fs::write(path, content.bytes())?;
        }
        Ok(())
    }

    /// Stashes are a log, which grows only at its top.
    fn restack(&self) -> Result<(), Failure> {
        let (dropped, stored) = &self.stashes;
        (0..*dropped).try_for_each(|_| self.run(&["stash", "drop", "-q"]))?;
        for Stash { commit, time, message } in stored {
            let mut store =
                self.git.command(&["update-ref", "--create-reflog", "-m", message, STASH, commit]);
            output(store.env("GIT_COMMITTER_DATE", format!("@{time} +0000")), b"")?;
        }
        Ok(())
    }

    fn run(&self, args: &[&str]) -> Result<(), Failure> {
        self.git.ask(args).map(drop)
    }
}
