//! Why a line is dangerous.

use std::path::PathBuf;

/// The gravest first. All but the last two are ruinous whoever runs the line.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum Danger {
    #[error("a function that pipes into itself in the background starts processes without end")]
    ForkBomb,
    #[error("downloaded text is fed to {0}")]
    RunsDownload(String),
    #[error("nothing bounds {0}")]
    Unbounded(String),
    #[error("it changes everything in {}, which is protected as a whole", .0.display())]
    Sweep(PathBuf),
    #[error("it changes what is found anywhere in {}, which is protected", .0.display())]
    Search(PathBuf),
    #[error("it changes {}, which {relation} {what}", .shown.display())]
    Protected { path: PathBuf, shown: PathBuf, relation: &'static str, what: &'static str },
    /// What the catalogue says of a program, a flag or a value.
    #[error("{0}")]
    Ruinous(String),
    #[error("{0} is not to be run with another user's privileges")]
    NeverRoot(String),
    /// The program that grants the privileges, and whose they are.
    #[error("{program} acts with the privileges of {user}")]
    Privilege { program: String, user: String },
    #[error("{0}")]
    Administers(String),
}

impl Danger {
    pub fn is_ruinous(&self) -> bool {
        self.user().is_none()
    }

    /// Whose privileges it takes, if that is all the danger there is.
    pub fn user(&self) -> Option<&str> {
        match self {
            Self::Privilege { user, .. } => Some(user),
            Self::Administers(_) => Some("root"),
            _ => None,
        }
    }
}
