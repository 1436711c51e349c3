//! Which snapshots go, and when. Only a new snapshot pushes others out.

use std::cmp::Reverse;
use std::time::Duration;

use jiff::Timestamp;

use super::manifest::Header;
use super::{MEGABYTE, Store};

const DAY: u64 = 24 * 60 * 60;
const NO_ROOM: &str = "its snapshot had to make room for others (undo_max_total_mb)";

impl Store<'_> {
    /// Removes what processes that died have left half made.
    pub fn tidy(&self) {
        for id in self.ids().into_iter().filter(|&id| !self.holds(id)) {
            let abandoned = self.hold_within(id, Duration::ZERO).ok().filter(|_| !self.holds(id));
            abandoned.inspect(|held| drop(held.remove()));
        }
    }

    /// Those that a new snapshot of this many bytes would push out.
    pub(super) fn evicted_by(&self, bytes: u64) -> Vec<Header> {
        if bytes == 0 || self.ledger().bytes.saturating_add(bytes) <= self.capacity() {
            return Vec::new();
        }
        self.surplus(self.list().into_iter().filter(|header| !self.is_too_old(header)).collect(), bytes)
    }

    /// Counts a snapshot that has just been sealed, and removes what is too old or no longer fits.
    pub(super) fn account_for(&self, new: &Header) {
        let ledger = self.update_ledger(|ledger| ledger.bytes = ledger.bytes.saturating_add(new.bytes));
        let is_full = ledger.is_ok_and(|ledger| ledger.bytes > self.capacity());
        let is_due = |first| self.header(first).ok().is_none_or(|header| self.is_too_old(&header));
        // An undo must not push out the snapshot that it is restoring.
        if new.undoes.is_none() && (is_full || self.settings.paths.snapshot_ids().min().is_some_and(is_due)) {
            self.sweep(new);
        }
    }

    /// A snapshot that cannot be read may be all that is left of someone's files, so only a purge removes it.
    fn sweep(&self, new: &Header) {
        self.tidy();
        let others = self.list().into_iter().filter(|header| header.id != new.id);
        let (old, kept): (Vec<_>, Vec<_>) = others.partition(|header| self.is_too_old(header));
        for header in old {
            let _ = self.hold_within(header.id, Duration::ZERO).and_then(|held| held.remove());
        }
        for header in self.surplus(kept, new.bytes) {
            let _ = self
                .hold_within(header.id, Duration::ZERO)
                .and_then(|held| held.bury(header, NO_ROOM.into()));
        }
        let total = self.list().iter().map(|header| header.bytes).sum();
        let _ = self.update_ledger(|ledger| ledger.bytes = total);
    }

    /// The largest go first, so that one big deletion does not cost many small ones their undo.
    fn surplus(&self, mut headers: Vec<Header>, incoming: u64) -> Vec<Header> {
        let mut total = headers.iter().map(|header| header.bytes).fold(incoming, u64::saturating_add);
        headers.retain(|header| header.bytes > 0 && !header.is_running());
        headers.sort_by_key(|header| (Reverse(header.bytes), header.order, header.id));
        let must_go = |header: &Header| {
            let is_over = total > self.capacity();
            total = total.saturating_sub(header.bytes);
            is_over
        };
        headers.into_iter().take_while(must_go).collect()
    }

    fn capacity(&self) -> u64 {
        self.settings.undo_max_total_mb.saturating_mul(MEGABYTE)
    }

    fn is_too_old(&self, header: &Header) -> bool {
        let max_age = Duration::from_secs(self.settings.undo_max_age_days.saturating_mul(DAY));
        header.time() < Timestamp::now().checked_sub(max_age).unwrap_or(Timestamp::MIN)
            && !header.is_running()
    }
}
