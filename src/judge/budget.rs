//! The time that an inquiry may take, and what it leaves out to keep to it.

use std::time::Instant;

use super::inquiry::Inquiry;
use super::words::{Basis, Named};

/// So many files take a few milliseconds, and give a preview that is already late something to show.
pub const ALWAYS_LISTED: usize = 1000;

#[derive(Clone, Copy)]
pub struct Budget {
    pub deadline: Instant,
    /// When to stop listing operands, which leaves time to count those listed.
    skip_after: Instant,
    /// Whether an operand was left out, so that the world lacks what happens to it.
    pub has_skipped: bool,
}

impl Budget {
    pub fn until(deadline: Instant) -> Self {
        Self { deadline, skip_after: deadline, has_skipped: false }
    }

    /// A deadline for a probe that leaves as much time again to look at what it finds.
    pub fn halfway(&self) -> Instant {
        let now = Instant::now();
        now + self.deadline.saturating_duration_since(now) / 2
    }

    pub fn start_step(&mut self) {
        self.skip_after = self.halfway();
    }
}

impl Inquiry<'_> {
    /// Whether the budget is spent, which is then noted.
    pub fn is_late(&mut self) -> bool {
        let late = Instant::now() > self.budget.deadline;
        if late {
            self.found.out_of_time();
        }
        late
    }

    /// Whether a wildcard's match that has been guarded may be left unlisted, for want of time.
    pub fn may_skip(&mut self, named: Named) -> bool {
        let skips = matches!(named.basis, Basis::Glob { .. })
            && self.found.effects.list.len() >= ALWAYS_LISTED
            && Instant::now() > self.budget.skip_after;
        if skips {
            self.budget.has_skipped = true;
            self.found.out_of_time();
        }
        skips
    }
}
