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
        self.ids().into_iter().for_each(|id| self.remove_if_abandoned(id));
    }

    fn remove_if_abandoned(&self, id: u64) {
        if !self.holds(id) {
            let abandoned = self.hold_within(id, Duration::ZERO).ok().filter(|_| !self.holds(id));
            abandoned.inspect(|held| drop(held.remove()));
        }
    }

    pub(super) fn has_room_for(&self, bytes: u64) -> bool {
        bytes == 0 || self.ledger().bytes.saturating_add(bytes) <= self.capacity()
    }

    /// Those that a new snapshot of this many bytes would push out.
    pub(super) fn evicted_by(&self, bytes: u64) -> Vec<Header> {
        if self.has_room_for(bytes) {
            return Vec::new();
        }
        self.surplus(self.list().into_iter().filter(|header| !self.is_too_old(header)).collect(), bytes)
    }

    /// Counts a new snapshot, and removes what is too old or no longer fits.
    pub(super) fn account_for(&self, new: &Header) {
        let ledger = self.update_ledger(|ledger| ledger.bytes = ledger.bytes.saturating_add(new.bytes));
        match ledger {
            // An undo must not push out the snapshot that it is restoring.
            _ if new.undoes.is_some() => {}
            Ok(ledger) if ledger.bytes > self.capacity() => self.sweep(new),
            _ => self.expire(new),
        }
    }

    /// With `protect` there are thousands, and one is often due, so it reads only up to the first that may stay.
    fn expire(&self, new: &Header) {
        for id in self.ids().into_iter().rev().filter(|&id| id != new.id) {
            match self.header(id) {
                Ok(header) if self.is_too_old(&header) => self.discard(id),
                Ok(header) if header.is_running() => {}
                Ok(_) => break,
                Err(_) => self.remove_if_abandoned(id),
            }
        }
    }

    fn discard(&self, id: u64) {
        let _ = self.hold_within(id, Duration::ZERO).and_then(|held| held.remove());
    }

    /// A snapshot that cannot be read may be all that is left of someone's files, so only a purge removes it.
    fn sweep(&self, new: &Header) {
        self.tidy();
        let others = self.list().into_iter().filter(|header| header.id != new.id);
        let (old, kept): (Vec<_>, Vec<_>) = others.partition(|header| self.is_too_old(header));
        old.iter().for_each(|header| self.discard(header.id));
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
