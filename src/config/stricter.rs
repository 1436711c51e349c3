//! The ways to take the stricter of two values of a setting.

use std::path::PathBuf;

pub(super) fn lowest<T: Ord + Copy>(ours: &mut T, theirs: &T) {
    *ours = (*ours).min(*theirs);
}

pub(super) fn highest<T: Ord + Copy>(ours: &mut T, theirs: &T) {
    *ours = (*ours).max(*theirs);
}

pub(super) fn union(ours: &mut Vec<String>, theirs: &[String]) {
    ours.extend_from_slice(theirs);
    ours.sort();
    ours.dedup();
}

/// Keeps what both lists allow. No roots means no bound, so lists with nothing in common leave ours alone.
pub(super) fn narrower_roots(ours: &mut Vec<PathBuf>, theirs: &[PathBuf]) {
    if ours.is_empty() {
        ours.extend_from_slice(theirs);
        return;
    }
    // Compared by their real paths, or a link inside one of our roots could lead out of it.
    let real =
        |roots: &[PathBuf]| roots.iter().filter_map(|root| root.canonicalize().ok()).collect::<Vec<_>>();
    let (mine, asked) = (real(ours), real(theirs));
    let inside = |root: &&PathBuf, others: &[PathBuf]| others.iter().any(|other| root.starts_with(other));
    let asked_inside = asked.iter().filter(|root| inside(root, &mine));
    let mut common: Vec<_> =
        asked_inside.chain(mine.iter().filter(|root| inside(root, &asked))).cloned().collect();
    common.sort();
    common.dedup();
    if !common.is_empty() {
        *ours = common;
    }
}
