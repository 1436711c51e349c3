//! The lists of values that this machine has. The build script shares this file.

use serde::Deserialize;

/// None of them is listed by asking a daemon, which may be on another machine.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Candidates {
    #[default]
    None,
    /// Files, and the folders that lead to them.
    Files,
    Folders,
    Branches,
    Tags,
    /// Branches, remote branches and tags.
    Refs,
    Remotes,
    Services,
    Users,
    Groups,
    /// Those of `package.json`.
    Scripts,
    /// Those of the Makefile.
    Targets,
    ComposeServices,
    /// Those that `~/.ssh/config` names.
    Hosts,
    Listed(Vec<String>),
}
