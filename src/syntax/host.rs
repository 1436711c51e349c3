//! The surroundings in which a line is read.

use std::ffi::{OsStr, OsString};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::setup::{Dialect, Habit};
use super::{Setup, Shell};

#[derive(Clone, Debug)]
pub struct Host {
    /// Absolute, with no symbolic link in it.
    pub cwd: PathBuf,
    pub home: Option<PathBuf>,
    /// The shell whose prompt the line is for.
    pub shell: Shell,
    pub setup: Arc<Setup>,
    /// Values that stand before this process's environment.
    assigned: Vec<(String, OsString)>,
}

impl Host {
    /// Fails if the working directory is gone.
    pub fn current() -> io::Result<Self> {
        Ok(Self::at(std::env::current_dir()?))
    }

    pub fn at(cwd: PathBuf) -> Self {
        let home = std::env::home_dir().filter(|home| home.is_absolute());
        Self { cwd, home, shell: Shell::Posix, setup: Arc::default(), assigned: Vec::new() }
    }

    pub(super) fn dialect(&self) -> Dialect<'_> {
        Dialect { shell: self.shell, options: self.setup.options.as_ref() }
    }

    pub fn var(&self, name: &str) -> Option<OsString> {
        let assigned = self.assigned.iter().rev().find(|(key, _)| key == name);
        assigned.map(|(_, value)| value.clone()).or_else(|| std::env::var_os(name))
    }

    /// What `$name` gives, if that can be seen from here.
    pub fn value(&self, name: &str) -> Option<OsString> {
        match name {
            // A shell keeps its own, and the inherited one may be stale.
            "PWD" => Some(self.logical_cwd().into()),
            "_" => None,
            _ => self.var(name).or_else(|| self.setup.variables.get(name).map(OsString::from)),
        }
    }

    /// Whether the shell cuts values into words at other characters than the usual.
    pub fn splits_oddly(&self) -> bool {
        self.dialect().has(Habit::RereadsValues)
    }

    /// Turns into the shell that `program -c` starts, which has read no start-up file.
    pub fn become_script(&mut self, program: &OsStr) {
        let (shell, options) = match program.to_str() {
            Some("zsh") => (Shell::Zsh, "interactivecomments glob caseglob nomatch equals multios"),
            Some("bash") => (Shell::Bash, "interactive_comments braceexpand"),
            _ => (Shell::Bash, "interactive_comments xpg_echo"),
        };
        self.shell = shell;
        self.setup =
            Setup { options: Some(options.split(' ').map(String::from).collect()), ..Setup::default() }
                .into();
    }

    /// The working directory as the shell names it, which may be through a symbolic link.
    pub fn logical_cwd(&self) -> PathBuf {
        let named = self.var("PWD").map(PathBuf::from).filter(|path| path.is_absolute());
        named
            .filter(|path| path.canonicalize().is_ok_and(|real| real == self.cwd))
            .unwrap_or_else(|| self.cwd.clone())
    }

    /// An absolute path as it is shown: relative if it lies under the working directory.
    pub fn shorten<'p>(&self, path: &'p Path) -> &'p Path {
        // A list of very many paths is spared the parsing of each.
        if let Some([b'/', rest @ ..]) =
            path.as_os_str().as_bytes().strip_prefix(self.cwd.as_os_str().as_bytes())
            && !matches!(rest, [] | [b'/' | b'.', ..] | [.., b'/' | b'.'])
        {
            return OsStr::from_bytes(rest).as_ref();
        }
        match path.strip_prefix(&self.cwd) {
            Ok(rest) if rest.as_os_str().is_empty() => Path::new("."),
            Ok(rest) => rest,
            Err(_) => path,
        }
    }

    pub fn assign(&mut self, name: &str, value: &OsStr) {
        self.assigned.push((name.into(), value.into()));
    }

    /// The installed program of that name. Relative folders on `PATH` are passed over, since they would let
    /// a file in the working directory pose as a catalogued program.
    pub fn which(&self, name: &str) -> Option<PathBuf> {
        self.programs(name).find(|path| path.is_absolute())
    }

    /// Whether a shell would find `name` through a relative folder on `PATH` instead.
    pub fn is_shadowed(&self, name: &str) -> bool {
        self.path().any(|folder| folder.is_relative())
            && self.programs(name).next().is_some_and(|path| path.is_relative())
    }

    pub fn path(&self) -> impl Iterator<Item = PathBuf> {
        let path = self.var("PATH").unwrap_or_else(|| "/usr/bin:/bin".into());
        std::env::split_paths(&path).collect::<Vec<_>>().into_iter()
    }

    fn programs(&self, name: &str) -> impl Iterator<Item = PathBuf> {
        let folders = self.path().filter(|_| !name.contains('/'));
        folders.map(move |folder| folder.join(name)).filter(|path| is_executable(&self.cwd.join(path)))
    }
}

fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|about| about.is_file() && about.permissions().mode() & 0o111 != 0)
}
