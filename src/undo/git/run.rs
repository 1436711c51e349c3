//! Starts git for one repository, without letting it run anything that the repository configures.

use std::ffi::OsStr;
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::judge::probe;
use crate::syntax::Host;
use crate::undo::node::raw_path;

static PROGRAM: LazyLock<PathBuf> =
    LazyLock::new(|| Host::at("/".into()).which("git").unwrap_or_else(|| "/usr/bin/git".into()));

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Git {
    /// The top of the work tree.
    #[serde(with = "raw_path")]
    pub root: PathBuf,
    /// Where this work tree's `HEAD` and index are.
    #[serde(with = "raw_path")]
    pub folder: PathBuf,
    /// Where objects and hooks are, which differs in a linked work tree.
    #[serde(with = "raw_path")]
    pub common: PathBuf,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("git failed: {0}")]
pub struct Failure(pub String);

impl Git {
    /// `None` outside a work tree.
    pub fn around(cwd: &Path) -> Result<Option<Self>, Failure> {
        if !cwd.is_dir() || !cwd.ancestors().any(|folder| folder.join(".git").exists()) {
            return Ok(None);
        }
        let mut command = probe::command(&PROGRAM, cwd, &[]);
        let answer =
            output(command.args(["rev-parse", "--show-toplevel", "--git-dir", "--git-common-dir"]), b"")?;
        let places = pieces(&answer, b'\n').map(|name| cwd.join(OsStr::from_bytes(name)).canonicalize().ok());
        let places = places.collect::<Option<Vec<_>>>().and_then(|places| places.try_into().ok());
        let [root, folder, common]: [PathBuf; 3] =
            places.ok_or_else(|| Failure("it did not say where the repository is".into()))?;
        Ok(Some(Self { root, folder, common }))
    }

    pub fn index(&self) -> PathBuf {
        self.folder.join("index")
    }

    pub fn path(&self, from_root: &[u8]) -> PathBuf {
        self.root.join(OsStr::from_bytes(from_root.strip_suffix(b"/").unwrap_or(from_root)))
    }

    pub fn command(&self, args: &[&str]) -> Command {
        self.command_with(&[], args)
    }

    /// For what compares the content of files, for which git would run the configured filters.
    pub fn unfiltered(&self, args: &[&str]) -> Result<Command, Failure> {
        let settings = probe::without_filters(&PROGRAM, &self.root, Instant::now() + Duration::from_secs(10));
        Ok(self.command_with(&settings.ok_or_else(|| Failure("its settings cannot be read".into()))?, args))
    }

    fn command_with(&self, settings: &[(String, &str)], args: &[&str]) -> Command {
        let mut command = probe::command(&PROGRAM, &self.root, settings);
        command.env("GIT_DIR", &self.folder).env("GIT_WORK_TREE", &self.root).env_remove("GIT_INDEX_FILE");
        command.args(args);
        command
    }

    pub fn ask(&self, args: &[&str]) -> Result<Vec<u8>, Failure> {
        self.feed(args, b"")
    }

    pub fn feed(&self, args: &[&str], input: &[u8]) -> Result<Vec<u8>, Failure> {
        output(&mut self.command(args), input)
    }

    pub fn text(&self, args: &[&str], input: &[u8]) -> Result<String, Failure> {
        String::from_utf8(self.feed(args, input)?).map_err(|_| Failure("a name is not UTF-8".into()))
    }

    /// The object that each name stands for, if any.
    pub fn resolve(&self, names: &[impl AsRef<str>]) -> Result<Vec<Option<String>>, Failure> {
        let asked = lines(names.iter().map(|name| name.as_ref().replace('\n', " ")));
        let answers = self.text(&["cat-file", "--batch-check=%(objectname)"], &asked)?;
        Ok(answers.lines().map(|answer| is_object(answer).then(|| answer.into())).collect())
    }

    /// The settings whose names match, each with its value, in the order in which git reads them.
    pub fn settings(&self, options: &[&str], pattern: &str) -> Vec<(String, String)> {
        // Finding none is a failure to git.
        let found = self.ask(&[&["config", "-z"], options, &["--get-regexp", pattern]].concat());
        let pair = |entry| {
            let entry = String::from_utf8_lossy(entry);
            let (name, value) = entry.split_once('\n').unwrap_or((&entry, "true"));
            (name.into(), value.into())
        };
        pieces(&found.unwrap_or_default(), 0).map(pair).collect()
    }
}

pub fn output(command: &mut Command, input: &[u8]) -> Result<Vec<u8>, Failure> {
    talk(command, input, finish)
}

/// Feeds git from another thread, since it may answer more than a pipe holds before it has read all.
pub fn talk<T>(
    command: &mut Command,
    input: &[u8],
    listen: impl FnOnce(Child) -> Result<T, Failure>,
) -> Result<T, Failure> {
    if !input.is_empty() {
        command.stdin(Stdio::piped());
    }
    let mut child = command.stderr(Stdio::piped()).spawn()?;
    std::thread::scope(|threads| {
        if let Some(mut stdin) = child.stdin.take() {
            threads.spawn(move || stdin.write_all(input));
        }
        listen(child)
    })
}

pub fn finish(child: Child) -> Result<Vec<u8>, Failure> {
    let output = child.wait_with_output()?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let said = String::from_utf8_lossy(&output.stderr);
    let first = said.lines().next().map(|line| line.trim_start_matches("fatal: "));
    Err(Failure(first.map_or_else(|| output.status.to_string(), Into::into)))
}

impl From<std::io::Error> for Failure {
    fn from(cause: std::io::Error) -> Self {
        Self(cause.to_string())
    }
}

pub fn lines(items: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<u8> {
    items.into_iter().fold(String::new(), |text, item| text + item.as_ref() + "\n").into_bytes()
}

pub fn pieces(bytes: &[u8], end: u8) -> impl Iterator<Item = &[u8]> {
    bytes.split(move |&byte| byte == end).filter(|piece| !piece.is_empty())
}

/// Whether it is a whole SHA-1 or SHA-256 name.
pub fn is_object(text: &str) -> bool {
    matches!(text.len(), 40 | 64) && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}
