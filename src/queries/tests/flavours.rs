//! With other systems' programs, each example does the same job or is declined.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::{Command, Stdio};

use super::*;
use crate::ground::stand_ins;

/// These wait for a person or for more lines, need an account or a real repository, or leave the folder.
const NOT_RUN: [&str; 10] =
    ["tail -f", "rm -i", "rm -ri", "zip -e", "chown", "chgrp", "git ", " ~", "-user", "-group"];
/// Each version lays out what these print in its own way, or they print something else each time.
const OWN_LAYOUT: [&str; 9] =
    ["ls ", "du ", "stat ", "-printf", "unzip ", "gzip -l", "tar -tv", "gzip -t", "shuf"];
const ARCHIVES: &str = "tar -czf backups/site.tar.gz src README.md docs && rm backups/assets.zip && \
    zip -qr backups/assets.zip src README.md docs && gzip -c logs/app.log >logs/old.log.gz";

#[derive(Debug, PartialEq)]
struct Outcome {
    complaint: String,
    printed: Vec<String>,
    /// Archives differ in their bytes, so theirs are left out.
    files: BTreeMap<String, (u32, Vec<u8>)>,
}

impl Folder {
    fn with_programs(first: Option<&Path>, request: &str) -> Self {
        let mut folder = Self::new();
        let usual = std::env::var_os("PATH").unwrap();
        folder.host.assign("PATH", &usual);
        if request.contains("backups") || request.contains("gz") {
            assert_eq!(folder.run(ARCHIVES).complaint, "");
        }
        let all = first.map(Path::to_path_buf).into_iter().chain(std::env::split_paths(&usual));
        folder.host.assign("PATH", &std::env::join_paths(all).unwrap());
        folder
    }

    fn runnable(&self, request: &str) -> Option<String> {
        let ground = Ground::new(&self.host);
        let line = ground.suited(answer(&Sentence::new(tokenise(request), &ground)?).ok()?.line).ok()?;
        let leaves =
            |word: &str| word.starts_with("..") || (word.starts_with('/') && Path::new(word).exists());
        let text = line.to_string();
        let is_safe = !NOT_RUN.iter().any(|it| text.contains(it)) && !text.split(' ').any(leaves);
        is_safe.then_some(text)
    }

    fn run(&self, line: &str) -> Outcome {
        let mut bash = Command::new("bash");
        bash.args(["-c", line]).current_dir(&self.host.cwd).env_clear().stdin(Stdio::null());
        let output = bash.env("PATH", self.host.var("PATH").unwrap()).output().unwrap();
        let squeezed = |row: &str| row.split_whitespace().collect::<Vec<_>>().join(" ");
        let mut printed: Vec<_> = String::from_utf8_lossy(&output.stdout).lines().map(squeezed).collect();
        printed.sort();
        let about = |entry: walkdir::DirEntry| {
            let name = entry.path().strip_prefix(&self.host.cwd).unwrap().display().to_string();
            let is_packed =
                [".gz", ".zip", ".tar", ".xz", ".bz2", ".tgz"].iter().any(|it| name.ends_with(it));
            let bytes = fs::read(entry.path()).ok().filter(|_| !is_packed).unwrap_or_default();
            (name, (entry.metadata().unwrap().permissions().mode(), bytes))
        };
        let files = walkdir::WalkDir::new(&self.host.cwd).into_iter().flatten().map(about).collect();
        Outcome { complaint: String::from_utf8_lossy(&output.stderr).into(), printed, files }
    }
}

#[test]
fn real_busybox_and_bsdtar_do_what_the_usual_programs_do() {
    for programs in stand_ins::all() {
        let (mut asked, mut run) = (0, 0);
        assert_none(examples().filter(|(_, line)| stand_ins::matter_to(&programs, line)).filter_map(
            |(request, _)| {
                let [usual, other] =
                    [None, Some(programs.path())].map(|first| Folder::with_programs(first, request));
                let usual_line = usual.runnable(request)?;
                let mut expected =
                    Some(usual.run(&usual_line)).filter(|outcome| outcome.complaint.is_empty())?;
                asked += 1;
                let line = other.runnable(request)?;
                run += 1;
                let found = other.run(&line);
                if OWN_LAYOUT.iter().any(|it| usual_line.contains(it)) {
                    expected.printed.clone_from(&found.printed);
                }
                let Outcome { complaint, printed, .. } = &found;
                (found != expected).then(|| {
                    format!("{request}\n  {line}\n  {complaint}{printed:?}, not {:?}", expected.printed)
                })
            },
        ));
        assert!(run * 10 >= asked * 8 && run > 0, "only {run} of {asked} examples were answered");
    }
}

#[test]
fn what_busybox_cannot_do_is_declined_with_the_cause() {
    let programs = stand_ins::all();
    let Some(busybox) = programs.iter().find(|it| stand_ins::matter_to(it, "sed")) else { return };
    let folder = Folder::with_programs(Some(busybox.path()), "");
    let ground = Ground::new(&folder.host);
    let ask = |request| answer(&Sentence::new(tokenise(request), &ground).unwrap());
    let cause = Miss::Cause("the BusyBox sed here has no way to say that".into());
    assert_eq!(ask("lowercase notes.txt in place").unwrap_err(), cause);
    let line = ask("move notes.txt to docs if it is newer").unwrap().line;
    assert_eq!(ground.obstacle(&line).unwrap(), "that needs `mv -u`, which the BusyBox version here lacks");
}
