//! Asks git about a work tree, without letting it run anything that the repository configures.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::Instant;

use crate::judge::probe::{self, Output};
use crate::syntax::{self, Host};

pub struct Repository {
    git: PathBuf,
    cwd: PathBuf,
    root: PathBuf,
    no_filters: Vec<(String, &'static str)>,
    deadline: Instant,
}

/// A tracked file that differs, with git's letters for how: `A`, `D`, `M` or a space.
pub struct Difference {
    pub path: PathBuf,
    pub staged: u8,
    pub unstaged: u8,
}

impl Repository {
    pub fn around(cwd: &Path, host: &Host, deadline: Instant) -> Option<Self> {
        let root = cwd.ancestors().find(|folder| folder.join(".git").exists())?.to_owned();
        let git = host.which("git")?;
        let no_filters = probe::without_filters(&git, cwd, deadline)?;
        Some(Self { git, cwd: cwd.into(), root, no_filters, deadline })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn commit(&self, revision: &OsStr) -> Option<String> {
        let revision = if revision == "-" { "@{-1}".into() } else { revision.to_string_lossy() };
        let output = self.ask(
            &["rev-parse", "--quiet", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")],
            &[],
        )?;
        Some(String::from_utf8_lossy(&output.bytes).trim().into())
    }

    /// Uncommitted changes to tracked files.
    pub fn changes(&self, paths: &[&OsStr]) -> Option<Vec<Difference>> {
        let args = [
            "status",
            "--porcelain",
            "-z",
            "--no-renames",
            "--untracked-files=no",
            "--ignore-submodules=all",
            "--",
        ];
        let difference = |record: &[u8]| match record {
            &[staged, unstaged, b' ', ref name @ ..] => {
                Some(Difference { path: self.path(name), staged, unstaged })
            }
            _ => None,
        };
        self.ask(&args, paths)?.records(0).map(difference).collect()
    }

    /// How `commit` differs from `HEAD`, in the `staged` letter.
    pub fn differences(&self, commit: &str, paths: &[&OsStr]) -> Option<Vec<Difference>> {
        let args = [
            "diff-tree",
            "-r",
            "-z",
            "--name-status",
            "--no-renames",
            "--ignore-submodules=all",
            "HEAD",
            commit,
            "--",
        ];
        let output = self.ask(&args, paths)?;
        let records: Vec<_> = output.records(0).collect();
        let difference = |pair: &[&[u8]]| {
            Some(Difference { path: self.path(pair.get(1)?), staged: *pair[0].first()?, unstaged: b' ' })
        };
        records.chunks(2).map(difference).collect()
    }

    pub fn tracked(&self, paths: &[&OsStr]) -> Option<Vec<PathBuf>> {
        Some(
            self.ask(&["ls-files", "-z", "--full-name", "--"], paths)?
                .records(0)
                .map(|name| self.path(name))
                .collect(),
        )
    }

    /// Tracked files whose times, mode or size are not as the index has them, even if their content is.
    pub fn touched(&self, paths: &[&OsStr]) -> Option<Vec<PathBuf>> {
        let output =
            self.ask(&["diff-files", "-z", "--name-only", "--ignore-submodules=all", "--"], paths)?;
        Some(output.records(0).map(|name| self.path(name)).collect())
    }

    /// Tracked files that git has been told not to look at: `true` if assumed unchanged, else skipped.
    pub fn unwatched(&self, paths: &[&OsStr]) -> Option<Vec<(PathBuf, bool)>> {
        let output = self.ask(&["ls-files", "-z", "-v", "--full-name", "--"], paths)?;
        let flagged = |record: &[u8]| match record {
            &[tag @ (b'h' | b's' | b'S'), b' ', ref name @ ..] => Some((self.path(name), tag == b'h')),
            _ => None,
        };
        Some(output.records(0).filter_map(flagged).collect())
    }

    pub fn enters_submodules(&self) -> bool {
        self.root.join(".gitmodules").exists()
            && self
                .ask(&["config", "--bool", "submodule.recurse"], &[])
                .is_some_and(|set| set.bytes.starts_with(b"true"))
    }

    /// What `git clean` with these options would remove.
    pub fn cleaned(&self, options: &[&str], paths: &[&OsStr]) -> Option<Vec<PathBuf>> {
        let output = self.ask(&[&["clean", "--dry-run"], options, &["--"]].concat(), paths)?;
        let names = output.records(b'\n').filter_map(|line| line.strip_prefix(b"Would remove "));
        names.map(|name| Some(self.cwd.join(unquote(name)?).components().collect())).collect()
    }

    fn path(&self, from_root: &[u8]) -> PathBuf {
        self.root.join(OsStr::from_bytes(from_root))
    }

    fn ask(&self, args: &[&str], paths: &[&OsStr]) -> Option<Output> {
        let mut command = probe::command(&self.git, &self.cwd, &self.no_filters);
        let output = probe::run(command.env("LC_ALL", "C").args(args).args(paths), self.deadline)?;
        (output.succeeded == Some(true)).then_some(output)
    }
}

/// Git quotes awkward names as C does, which is also how `$'…'` reads them.
fn unquote(name: &[u8]) -> Option<std::ffi::OsString> {
    let Some(quoted) = name.strip_prefix(b"\"").and_then(|rest| rest.strip_suffix(b"\"")) else {
        return Some(OsStr::from_bytes(name).into());
    };
    let parsed =
        syntax::parse(&format!("$'{}'", std::str::from_utf8(quoted).ok()?.replace('\'', "\\'"))).ok()?;
    parsed.line.commands().next()?.words.first()?.as_literal()
}
