//! Where OTerminus keeps its files. Nothing here is created until something is written.

use std::env;
use std::path::{Path, PathBuf};

use super::{Error, Source, private};

/// The name of the state folder in a home folder, and of a project's own folder.
const FOLDER_NAME: &str = ".oterminus";
const CONFIG_NAME: &str = "config.json";
const CONFIG_VARIABLE: &str = "OTERMINUS_CONFIG_PATH";

/// The two logs can be moved, so they are settings: `audit_log_path` and `history_path`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Paths {
    pub home: Option<PathBuf>,
    /// `~/.oterminus`. Without a home folder, a folder inside `runtime`.
    pub state: PathBuf,
    pub config: PathBuf,
    /// For what should not outlive a login. It may be in `/tmp`: pass it to `private::claim_folder` before use.
    pub runtime: PathBuf,
}

impl Paths {
    pub fn from_env() -> Result<Self, Error> {
        let absolute = |name| env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
        let runtime = match absolute("XDG_RUNTIME_DIR") {
            Some(folder) => folder.join("oterminus"),
            None => absolute("TMPDIR")
                .unwrap_or_else(|| "/tmp".into())
                .join(format!("oterminus-{}", nix::unistd::geteuid())),
        };
        let mut paths = Self::new(absolute("HOME"), runtime);
        if paths.home.is_none() {
            let action = "find a home folder (HOME is not set) or use";
            private::claim_folder(&paths.runtime).map_err(Error::io(action, &paths.runtime))?;
        }
        if let Some(path) = env::var_os(CONFIG_VARIABLE).filter(|path| !path.is_empty()) {
            paths.config = paths.resolve(path.as_ref(), Path::new(".")).map_err(|problem| Error::Value {
                key: "config_path",
                place: Source::Variable(CONFIG_VARIABLE.into()),
                problem,
            })?;
        }
        Ok(paths)
    }

    pub fn new(home: Option<PathBuf>, runtime: PathBuf) -> Self {
        let state = home.as_ref().unwrap_or(&runtime).join(FOLDER_NAME);
        Self { home, config: state.join(CONFIG_NAME), state, runtime }
    }

    pub fn packs(&self) -> PathBuf {
        self.state.join("packs")
    }

    pub fn snapshots(&self) -> PathBuf {
        self.state.join("snapshots")
    }

    pub fn recipes(&self) -> PathBuf {
        self.state.join("recipes.json")
    }

    pub fn trusted_projects(&self) -> PathBuf {
        self.state.join("trusted.json")
    }

    /// While this file exists, nothing is executed or sent to a model.
    pub fn pause_marker(&self) -> PathBuf {
        self.state.join("paused")
    }

    /// The `.oterminus` folder in `folder`, unless there is none or it is the user's own state folder.
    pub fn project_folder(&self, folder: &Path) -> Option<PathBuf> {
        let candidate = folder.join(FOLDER_NAME);
        let is_state = || candidate.canonicalize().ok() == self.state.canonicalize().ok();
        (candidate.is_dir() && !is_state()).then_some(candidate)
    }

    pub(super) fn project_config(&self, folder: &Path) -> Option<PathBuf> {
        Some(self.project_folder(folder)?.join(CONFIG_NAME))
    }

    /// Expands a leading `~` or `$HOME`, and makes the path absolute against `base`.
    pub(super) fn resolve(&self, path: &Path, base: &Path) -> Result<PathBuf, String> {
        let in_home = ["~", "$HOME", "${HOME}"].iter().find_map(|home| path.strip_prefix(home).ok());
        let path = match (in_home, &self.home) {
            (Some(rest), Some(home)) => home.join(rest),
            (Some(_), None) => return Err(format!("{} needs HOME, which is not set", path.display())),
            (None, _) => base.join(path),
        };
        let absolute = std::path::absolute(&path);
        let absolute = absolute.map_err(|cause| format!("cannot resolve {}: {cause}", path.display()))?;
        Ok(absolute.components().collect())
    }
}
