//! Why a word might not expand as we predict.

/// More than this would not fit a command line anyway.
pub const MAX_MATCHES: usize = 200_000;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Doubt {
    /// Expanded as if empty, which is what a shell does if it is not set there either.
    #[error("${0} is not in the environment, so its value cannot be seen")]
    Unseen(String),
    #[error("shells split ${0} differently; put it in double quotes")]
    Split(String),
    /// The source text stands in for the value.
    #[error("the value of {0} cannot be known beforehand")]
    Foreign(String),
    #[error("fish does not read {0} as a wildcard")]
    NotInFish(String),
    /// The pattern stands in for the value.
    #[error("nothing matches {0}, and at that your shell stops the command")]
    Unmatched(String),
    #[error("your shell's settings change what {0} matches")]
    Filtered(String),
    #[error("shells differ over whether ** follows the link {0}")]
    DeepLink(String),
    #[error("fish takes ${0} for a list")]
    List(String),
    #[error("a wildcard matches more than {MAX_MATCHES} names; use find instead")]
    TooManyMatches,
    #[error("a wildcard took too long to expand")]
    TooSlow,
}
