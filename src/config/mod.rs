//! Settings, where each value came from, and the folders that OTerminus keeps its files in.
//!
//! A value is the default, unless the settings file overrides it, unless the environment overrides that.
//! Files in the working directory come last and can only tighten.

mod file;
mod key;
mod kinds;
mod load;
mod packs;
mod paths;
pub mod private;
mod project;
mod stricter;
mod table;

use std::fmt;
use std::io;
use std::path::{Path, PathBuf};

pub use file::{read_text, reset, save};
pub use key::Key;
pub use kinds::{ColorMode, ModelServer, Planner, PolicyMode, RootCommands, Scope, WidgetAction};
pub use packs::{PACKS, packs_in};
pub use paths::Paths;
pub use table::{DEFINITIONS, Definition, Settings};

/// Where a value came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    Default,
    /// It was derived from the setting with this key.
    Follows(&'static str),
    File(PathBuf),
    Variable(String),
    /// A file in the working directory.
    Project(PathBuf),
    CommandLine,
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Default => f.write_str("default"),
            Self::Follows(key) => write!(f, "follows {key}"),
            Self::File(path) | Self::Project(path) => path.display().fmt(f),
            Self::Variable(name) => f.write_str(name),
            Self::CommandLine => f.write_str("the command line"),
        }
    }
}

/// A key that a file holds and that has no effect.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unhonoured {
    pub key: String,
    pub file: PathBuf,
    pub why: String,
}

impl fmt::Display for Unhonoured {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} in {} is ignored: {}", self.key, self.file.display(), self.why)
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("bad value for {key} in {place}: {problem}")]
    Value { key: &'static str, place: Source, problem: String },
    #[error("{} {problem}; the file was left as it is, so mend it or move it away", path.display())]
    Malformed { path: PathBuf, problem: String },
    #[error("cannot {action} {}: {cause}", path.display())]
    Io { action: &'static str, path: PathBuf, cause: io::Error },
    #[error("there is no setting {key:?}; {advice}")]
    UnknownKey { key: String, advice: String },
    #[error("{0} is never saved; set {1} in the environment instead")]
    EnvironmentOnly(&'static str, String),
}

impl Error {
    fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io { action, path: path.to_owned(), cause }
    }
}
