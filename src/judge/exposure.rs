//! What a line could change besides what is predicted.
//!
//! The line is judged again for each way in which a failure would alter what a later step does. Steps that do not
//! rest on one another, and those that `&&` would skip, cost no further round.

use std::collections::HashSet;
use std::path::Path;

use super::flow::Failure;
use super::inquiry::Inquiry;
use super::{Action, Effect, Effects, Exposure, Harm};

/// Enough for six steps that each rest on the one before.
const MAX_RUNS: usize = 64;

impl Inquiry<'_> {
    /// `walk` takes an inquiry along the line that this one has just followed.
    pub fn explore(&mut self, walk: impl Fn(&mut Inquiry)) {
        let mut pending = self.further_runs();
        let mut runs = 0;
        while let Some(failures) = pending.pop().filter(|_| self.found.effects.gap.is_none()) {
            runs += 1;
            if runs > MAX_RUNS {
                return self.found.gap("there are too many ways in which its steps could fail");
            }
            let mut other = Inquiry::new(self.judge, self.budget.deadline);
            other.flow.failures = failures;
            walk(&mut other);
            pending.extend(other.further_runs());
            self.absorb(other.found.effects);
        }
    }

    pub fn expose(&mut self, path: &Path, harm: Harm) {
        if self.trial.is_none() {
            self.found.effects.exposed.insert(Exposure { path: path.into(), harm });
        }
    }

    /// This run's failures, each time with one more that comes after them.
    fn further_runs(&self) -> Vec<Vec<Failure>> {
        let failures = &self.flow.failures;
        let later = self.flow.turning_points.iter().filter(|next| Some(*next) > failures.last());
        later.map(|next| [failures, &[*next][..]].concat()).collect()
    }

    fn absorb(&mut self, other: Effects) {
        if let Some(why) = &other.gap {
            self.found.gap(format_args!("if a step fails, {why}"));
        }
        other.irreversible.into_iter().for_each(|why| self.irreversible(why));
        let ours = &mut self.found.effects;
        let predicted: HashSet<_> = ours.list.iter().collect();
        let mut expose = |path: &Path, harm| _ = ours.exposed.insert(Exposure { path: path.into(), harm });
        for (index, effect) in other.list.iter().enumerate().filter(|(_, effect)| !predicted.contains(effect))
        {
            let is_renamed_over =
                |next: &Effect| matches!(&next.action, Action::Move { to } if *to == effect.path);
            match &effect.action {
                Action::Overwrite if other.list.get(index + 1).is_some_and(is_renamed_over) => {
                    expose(&effect.path, Harm::Removal);
                }
                Action::Move { to } => {
                    expose(&effect.path, Harm::Removal);
                    expose(to, if to.is_file() { Harm::Removal } else { Harm::Content });
                }
                action => expose(&effect.path, action.harm()),
            }
        }
        for folder in other.restamped.iter().filter(|folder| !ours.restamped.contains(folder)) {
            expose(folder, Harm::Attributes { recursive: false });
        }
        ours.exposed.extend(other.exposed);
        ours.bounds.extend(other.bounds);
        ours.repositories.extend(other.repositories);
        ours.git_decides |= other.git_decides;
    }
}
