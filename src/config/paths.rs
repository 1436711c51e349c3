//! Where OTerminus keeps its files. Nothing here is created until something is written.

use std::env;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use nix::unistd::{AccessFlags, User, access, geteuid};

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
        let runtime = match absolute("XDG_RUNTIME_DIR").filter(|folder| !is_borrowed(folder)) {
            Some(folder) => folder.join("oterminus"),
            None => {
                absolute("TMPDIR").unwrap_or_else(|| "/tmp".into()).join(format!("oterminus-{}", geteuid()))
            }
        };
        let mut paths = Self::new(absolute("HOME"), runtime);
        if is_borrowed(&paths.state) {
            // What root wrote there would lock its owner out.
            let own = User::from_uid(geteuid()).ok().flatten().map(|root| root.dir);
            let own = own.filter(|home| !is_borrowed(home) && access(home, AccessFlags::W_OK).is_ok());
            paths = Self { home: paths.home, ..Self::new(own, paths.runtime) };
        }
        if paths.state.starts_with(&paths.runtime) {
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

    /// Indexes, which are made again if they are missing.
    pub fn cache(&self) -> PathBuf {
        self.state.join("cache")
    }

    pub fn snapshots(&self) -> PathBuf {
        self.state.join("snapshots")
    }

    /// Those of the folders in [`Self::snapshots`], in no order.
    pub fn snapshot_ids(&self) -> impl Iterator<Item = u64> + use<> {
        let entries = std::fs::read_dir(self.snapshots()).into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok())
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
        (candidate != self.state && candidate.is_dir() && !is_state()).then_some(candidate)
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

/// Whether this is root, and the folder is another user's or would be made in one, as under `sudo -E`.
fn is_borrowed(folder: &Path) -> bool {
    let nearest = || folder.ancestors().find_map(|place| place.metadata().ok());
    geteuid().is_root() && nearest().is_some_and(|about| about.uid() != 0)
}
