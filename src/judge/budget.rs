//! The time that an inquiry may take.

use std::time::Instant;

/// So many files take a few milliseconds, and give a preview that is already late something to show.
pub const ALWAYS_LISTED: usize = 1000;

#[derive(Clone, Copy)]
pub struct Budget {
    pub deadline: Instant,
    /// When to stop listing operands, which leaves time to count those listed.
    pub skip_after: Instant,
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
