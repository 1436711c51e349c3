//! Runs the read-only programs that a preview consults, within its deadline.

use std::ffi::OsString;
use std::io::{Read, Seek, Write};
use std::ops::ControlFlow;
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Instant;

use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;

use super::Invocation;
use crate::catalog::{Arg, Behaviour, Catalog, Kind, Meaning, Stage};
use crate::syntax::{Host, Redirect, Stream};

/// More names than a preview could look at in its time.
const MAX_OUTPUT_BYTES: usize = 16 << 20;

/// Keeps git from running what a repository configures, from writing its index and from fetching.
const GIT_SETTINGS: [(&str, &str); 4] = [
    ("core.fsmonitor", "false"),
    ("core.hooksPath", "/dev/null"),
    ("core.quotePath", "false"),
    ("protocol.allow", "never"),
];

/// A command that a preview may run, because it is on the catalogue's fixed list and was judged only to read.
#[derive(Clone, Debug)]
pub struct Twin {
    program: PathBuf,
    pub argv: Vec<OsString>,
    env: Vec<(String, OsString)>,
    input: Option<PathBuf>,
    /// The text of a here-document, for which this stands.
    pub given: Option<OsString>,
    pub stage: Stage,
}

pub struct Output {
    pub bytes: Vec<u8>,
    /// `None` if it was stopped before its end.
    pub succeeded: Option<bool>,
}

impl Twin {
    /// What `< file` feeds to a command.
    pub fn reading(file: &Path, host: &Host, catalog: &Catalog) -> Option<Self> {
        let argv = vec!["cat".into(), "--".into(), file.into()];
        let (program, stage) = (host.which("cat")?, catalog.lift(&argv)?);
        host.cwd.join(file).is_file().then(|| Self {
            program,
            argv,
            env: Vec::new(),
            input: None,
            given: None,
            stage,
        })
    }

    /// What a here-document feeds to a command.
    pub fn giving(text: OsString, host: &Host, catalog: &Catalog) -> Option<Self> {
        let argv = vec!["cat".into()];
        let (program, stage) = (host.which("cat")?, catalog.lift(&argv)?);
        Some(Self { program, argv, env: Vec::new(), input: None, given: Some(text), stage })
    }

    pub(super) fn inherit(&mut self, env: &[(String, OsString)]) {
        self.env.splice(..0, env.iter().cloned());
    }

    /// Whether it leaves alone what feeds it.
    pub fn has_own_input(&self) -> bool {
        let mut files = self.stage.operands().filter(|arg| arg.kind == Some(Kind::Read)).peekable();
        self.given.is_some()
            || self.input.is_some()
            || (files.peek().is_some()
                && files.all(|file| file.value.as_ref().is_some_and(|name| name != "-")))
            || ["basename", "dirname", "echo", "git", "ls", "printf", "seq"]
                .iter()
                .any(|name| self.argv[0] == *name)
    }

    /// The caller must have seen that judging the invocation found nothing but reading.
    pub fn of(invocation: &Invocation, cwd: &Path) -> Option<Self> {
        Self::among(invocation, cwd, &[])
    }

    /// As [`Self::of`], with these programs on the list too.
    pub fn among(invocation: &Invocation, cwd: &Path, more: &[&str]) -> Option<Self> {
        // Git's filters are turned off only for the working directory's own repository.
        let is_elsewhere = |stage: &Stage| invocation.stages.len() > 1 || stage.means(Meaning::Directory);
        let is_listed = |stage: &Stage| match stage.entry.behaviour {
            Some(Behaviour::Xargs) => true,
            Some(Behaviour::Git) if is_elsewhere(stage) => false,
            _ => (stage.entry.twin || more.contains(&&*stage.entry.name)) && !varies(stage),
        };
        let mut input = None;
        for redirect in &invocation.redirects {
            match redirect {
                Redirect::Read(file) => input = Some(file.clone()),
                Redirect::Write(Stream::Err, _) => {}
                _ => return None,
            }
        }
        let stage = invocation.stages.first()?;
        // A pipe or a device would lose to the preview what it gives.
        let is_special =
            |path: &Path| cwd.join(path).metadata().is_ok_and(|about| !about.is_file() && !about.is_dir());
        let drains = stage.values(Kind::Read).map(Path::new).chain(input.as_deref()).any(is_special);
        (invocation.stages.iter().all(is_listed) && !invocation.interactive && !drains).then_some(())?;
        let (argv, env) = (invocation.argv.clone(), invocation.env.clone());
        Some(Self {
            program: invocation.program.clone()?,
            argv,
            env,
            input,
            given: None,
            stage: stage.clone(),
        })
    }
}

/// Whether it can give another answer the next time.
fn varies(stage: &Stage) -> bool {
    // The key `-k1R` and `--sort=random` shuffle as `-R` does.
    let shuffles = |arg: &Arg| match &arg.value {
        Some(how) => how.to_str().is_none_or(|how| how.contains('R') || how.starts_with('r')),
        None => true,
    };
    stage.args.iter().any(|arg| arg.means(Meaning::Varies) && shuffles(arg))
}

/// What the last of these would print, each being fed by the one before. `None` if that is left to chance.
pub fn pipeline(twins: &[Twin], cwd: &Path, deadline: Instant) -> Option<Output> {
    let nothing = Output { bytes: Vec::new(), succeeded: Some(true) };
    let Some(at) = twins.iter().position(|twin| twin.stage.means(Meaning::Unordered)) else {
        return feed(twins, nothing, cwd, deadline);
    };
    let (first, rest) = twins.split_at(at + 1);
    let unordered = feed(first, nothing, cwd, deadline)?;
    let end = if unordered.bytes.contains(&0) { 0 } else { b'\n' };
    let sorted = |output: &Output| {
        let mut records: Vec<Vec<u8>> = output.records(end).map(Vec::from).collect();
        records.sort_unstable();
        records
    };
    // Threads decide the order, so what follows must pick the same records from another one.
    let mut bytes = unordered.bytes.clone();
    bytes.rotate_left(unordered.bytes.iter().position(|&byte| byte == end).map_or(0, |at| at + 1));
    let other = feed(rest, Output { bytes, succeeded: unordered.succeeded }, cwd, deadline)?;
    feed(rest, unordered, cwd, deadline).filter(|output| sorted(output) == sorted(&other))
}

fn feed(twins: &[Twin], mut output: Output, cwd: &Path, deadline: Instant) -> Option<Output> {
    for twin in twins {
        if let Some(text) = &twin.given {
            output.bytes = text.as_encoded_bytes().into();
            continue;
        }
        let input = match &twin.input {
            Some(file) => std::fs::File::open(cwd.join(file)).ok()?.into(),
            None if output.bytes.is_empty() => Stdio::null(),
            None => {
                let mut file = tempfile::tempfile().ok()?;
                file.write_all(&output.bytes).and_then(|()| file.rewind()).ok()?;
                file.into()
            }
        };
        let is_git = twin.stage.entry.behaviour == Some(Behaviour::Git);
        let settings = if is_git { without_filters(&twin.program, cwd, deadline)? } else { Vec::new() };
        let mut command = command(&twin.program, cwd, &settings);
        let next = run(command.args(&twin.argv[1..]).envs(twin.env.iter().cloned()).stdin(input), deadline)?;
        output = Output { succeeded: output.succeeded.and(next.succeeded), ..next };
    }
    Some(output)
}

/// Settings that turn off each configured filter, which git would otherwise run to compare contents.
pub fn without_filters(git: &Path, cwd: &Path, deadline: Instant) -> Option<Vec<(String, &'static str)>> {
    let keys = run(
        command(git, cwd, &[]).args(["config", "-z", "--name-only", "--get-regexp", r"^filter\."]),
        deadline,
    )?;
    let off = |key: &[u8]| {
        Some((String::from_utf8(key.into()).ok()?, if key.ends_with(b".required") { "false" } else { "" }))
    };
    keys.succeeded.and(keys.records(0).map(off).collect())
}

/// A command with no input, whose errors go nowhere. `git_settings` are forced on any git that it starts.
pub fn command(program: &Path, cwd: &Path, git_settings: &[(String, &str)]) -> Command {
    let mut command = Command::new(program);
    command
        .current_dir(cwd)
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .process_group(0);
    let more = git_settings.iter().map(|(key, value)| (key.as_str(), *value));
    for (index, (key, value)) in GIT_SETTINGS.into_iter().chain(more).enumerate() {
        command.env(format!("GIT_CONFIG_KEY_{index}"), key).env(format!("GIT_CONFIG_VALUE_{index}"), value);
    }
    command.env("GIT_CONFIG_COUNT", (GIT_SETTINGS.len() + git_settings.len()).to_string());
    command.env("GIT_OPTIONAL_LOCKS", "0").env("GIT_NO_LAZY_FETCH", "1");
    command
}

pub fn run(command: &mut Command, deadline: Instant) -> Option<Output> {
    let mut bytes = Vec::new();
    let succeeded = stream(command, deadline, |more| {
        bytes.extend(more);
        if bytes.len() < MAX_OUTPUT_BYTES { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    Some(Output { bytes, succeeded })
}

/// Hands on what a command prints until `take` has had enough. Gives [`Output::succeeded`] if it could be run.
pub fn stream(
    command: &mut Command,
    deadline: Instant,
    mut take: impl FnMut(&[u8]) -> ControlFlow<()>,
) -> Option<Option<bool>> {
    if Instant::now() >= deadline {
        return Some(None);
    }
    let mut running = Running(command.spawn().ok()?);
    let mut stdout = running.0.stdout.take()?;
    let mut buffer = [0; 1 << 16];
    while let Some(left) = deadline.checked_duration_since(Instant::now()) {
        let timeout = PollTimeout::try_from(left).unwrap_or(PollTimeout::MAX);
        if poll(&mut [PollFd::new(stdout.as_fd(), PollFlags::POLLIN)], timeout) != Ok(1) {
            continue;
        }
        match stdout.read(&mut buffer).ok()? {
            0 => return Some(Some(running.0.wait().ok()?.success())),
            count if take(&buffer[..count]).is_break() => break,
            _ => {}
        }
    }
    Some(None)
}

/// A child that leads its own process group, which is ended when this is dropped.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        if let (Ok(None), Ok(leader)) = (self.0.try_wait(), i32::try_from(self.0.id())) {
            let _already_gone = killpg(Pid::from_raw(leader), Signal::SIGKILL);
            let _status = self.0.wait();
        }
    }
}

impl Output {
    /// The pieces between `end` bytes, without a last one that was cut off.
    pub fn records(&self, end: u8) -> impl Iterator<Item = &[u8]> {
        let pieces = self.bytes.split_inclusive(move |&byte| byte == end);
        pieces.filter_map(move |piece| piece.strip_suffix(&[end]).or(self.succeeded.map(|_| piece)))
    }
}
