//! Why an undo leaves something as it is.

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Conflict {
    #[error("has changed since")]
    Changed,
    #[error("was made since")]
    New,
    #[error("may have changed since")]
    Unsealed,
    #[error("is gone, so it cannot be moved back")]
    Gone,
    #[error("cannot be reached")]
    Unreachable,
    #[error("is missing from the snapshot")]
    Lost,
    #[error("has been moved or unmounted since")]
    Away,
    #[error("cannot be saved first, and may be the only copy")]
    Unsaved,
    #[error("has moved since")]
    Moved,
    #[error("is checked out")]
    CheckedOut,
    #[error("holds changes that are not all restored")]
    Needed,
}

impl Conflict {
    pub fn yields_to_force(self) -> bool {
        !matches!(self, Self::Gone | Self::Unreachable | Self::Lost | Self::CheckedOut)
    }
}
