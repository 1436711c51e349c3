//! Plans that start from a command: a follow-up to it, or a correction of it.

use super::fix::{self, Failure};
use super::{Context, Declined, Dialogue, Proposal};
use crate::config::Settings;
use crate::journal::Journal;

/// The rules first, then the model.
pub fn correct(
    failure: &Failure,
    context: Context,
    _settings: &Settings,
    _journal: &Journal,
    _dialogue: &mut dyn Dialogue,
) -> Result<Proposal, Declined> {
    fix::by_rules(failure, context)
}
