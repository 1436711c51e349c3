//! The executor against bash: the same line on twin folders gives the same output, status and files.

mod flags;

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::sandbox::Sandbox;
use crate::support::terminal::Terminal;
use crate::support::tree::Tree;

/// These talk to something outside the sandbox.
const CAPABILITIES_LEFT_OUT: [&str; 8] =
    ["network", "project", "desktop", "admin", "packages", "containers", "cloud", "keys"];
const SERVICE_CLIENTS: [&str; 4] = ["systemctl", "journalctl", "getent", "lsof"];
/// Left out by name, so that a fault in the judge cannot make this test signal someone else's process.
const SIGNALLERS: [&str; 5] = ["kill", "pkill", "killall", "fuser", "renice"];
/// These describe a machine that does not hold still, so what they print is not compared.
const VOLATILE_CAPABILITIES: [&str; 3] = ["system", "process", "disk"];
/// A random or timed result may take this many rounds to show that bash does not agree with itself either.
const ROUNDS: usize = 10;

/// What a shell does around programs, where a catalogue example shows little of it.
const COMPOSITIONS: [&str; 20] = [
    "false && echo no || echo yes; echo always",
    "true || echo no && echo yes",
    "true | false",
    "false | true",
    "ls missing || echo failed",
    "ls notes.txt missing > out 2>&1",
    "ls notes.txt missing 2>&1 > out",
    "ls missing 2>&1 | wc -l",
    "ls notes.txt missing &> out",
    "echo one > out; echo two >> out; sort -r < out",
    "echo first > a > b",
    "echo loud >&2",
    "ls missing 2> /dev/stdout | wc -l",
    "sort notes.txt > notes.txt",
    "echo lost 2> /dev/null > missing/out",
    "cat 2> /dev/null < missing | wc -c",
    "echo lost 2> /dev/null > src || echo failed",
    "seq 1000000 | head -n 1",
    "cd src && ls && cd .. && ls docs",
    "LC_ALL=C sort notes.txt | uniq -c | sort -rn | head -n 1",
];

#[derive(Debug, PartialEq)]
struct Outcome {
    status: i32,
    output: Vec<u8>,
    errors: Vec<u8>,
    files: Tree,
}

/// The twins take turns at one path, so that output which names it is the same.
struct Twins {
    sandbox: Sandbox,
    original: PathBuf,
    untouched: Tree,
}

impl Twins {
    fn new() -> Self {
        let date = "2024-03-01T12:00:00Z";
        let sandbox = Sandbox::new().with_env("OTERMINUS_SCOPE", "extended").with_env("TERM", "xterm");
        let sandbox = sandbox.with_env("GIT_AUTHOR_DATE", date).with_env("GIT_COMMITTER_DATE", date);
        // Git's examples need something to work on.
        sandbox.write("src/util.py", "stashed\n");
        sandbox.git(&["stash", "--quiet"]);
        sandbox.write("README.md", "# Shop\n\nEdited.\n");
        sandbox.write("untracked.txt", "new\n");
        let original = sandbox.project.with_file_name("original");
        let twins = Self { untouched: files(&sandbox), sandbox, original };
        twins.copy(&twins.sandbox.project, &twins.original);
        twins
    }

    fn copy(&self, from: &Path, to: &Path) {
        let mut cp = self.sandbox.program("cp");
        assert!(cp.current_dir(&self.sandbox.home).arg("-a").args([from, to]).status().unwrap().success());
    }

    /// Runs `program ARGS LINE`, typing the word that it may ask for.
    fn run(&self, program: &[&str], line: &str, verdict: &Value) -> Outcome {
        let [output, errors] = ["output", "errors"].map(|name| self.sandbox.home.join(name));
        let mut command = self.sandbox.program("sh");
        // A terminal hangs up once nothing has it open, so descriptor 3 keeps it for the question.
        command
            .args(["-c", r#"exec "$@" 3>&1 < /dev/null > ~/output 2> ~/errors"#, "sh"])
            .args(program)
            .arg(line);
        let word = match (verdict["mode"].as_str(), verdict["destructive"].as_bool()) {
            _ if program[0] == "bash" => None,
            (Some("experimental"), _) => Some("EXECUTE EXPERIMENTAL"),
            (_, Some(true)) => Some("EXECUTE"),
            _ => None,
        };
        let status = match word {
            None => command.status().unwrap().code().unwrap(),
            Some(word) => {
                let mut terminal = Terminal::start(&command);
                terminal.wait_for(word).send(&format!("{word}\r"));
                terminal.wait_for_exit().exit_code().cast_signed()
            }
        };
        let (output, errors) = (fs::read(output).unwrap(), fs::read(errors).unwrap());
        let outcome = Outcome { status, output, errors, files: files(&self.sandbox) };
        if verdict["risk"] != "safe" || outcome.files != self.untouched {
            fs::remove_dir_all(&self.sandbox.project).unwrap();
            self.copy(&self.original, &self.sandbox.project);
        }
        outcome
    }

    /// What is wrong with the executor's run of `line`, or with its preview.
    fn fault(&self, line: &str, verdict: &Value, volatile: bool) -> Option<String> {
        let bash = || self.run(&["bash", "-c"], line, verdict);
        let theirs = bash();
        let unlisted = self.unlisted(&theirs, verdict);
        if !unlisted.is_empty() {
            return Some(format!("{line}: the preview does not list {unlisted:?}"));
        }
        let mut fault = None;
        for _ in 0..ROUNDS {
            let ours = self.run(&["oterminus", "--yes", "--"], line, verdict);
            // Our preview comes first.
            let same_text = ours.output == theirs.output && ours.errors.ends_with(&theirs.errors);
            let same_rest = ours.status == theirs.status && ours.files == theirs.files;
            if (same_rest && (same_text || volatile)) || (ours.status == theirs.status && bash() != theirs) {
                return None;
            }
            let text =
                |run: &Outcome| String::from_utf8_lossy(&[&*run.output, &*run.errors].concat()).into_owned();
            let (statuses, files) = ((ours.status, theirs.status), ours.files.differences(&theirs.files));
            fault = Some(format!(
                "{line}: {statuses:?}, files {files:?}\n{}\nbash:\n{}",
                text(&ours),
                text(&theirs)
            ));
        }
        fault
    }

    fn unlisted(&self, outcome: &Outcome, verdict: &Value) -> Vec<PathBuf> {
        let effects = verdict["effects"].as_array().unwrap().iter();
        let listed: Vec<_> =
            effects.flat_map(|effect| [&effect["path"], &effect["to"]]).filter_map(Value::as_str).collect();
        let is_excused = |path: &&Path| {
            let in_repository = path.iter().any(|name| name == ".git") && verdict["risk"] != "safe";
            verdict["effects_complete"] == false
                || in_repository
                || listed.iter().any(|&above| above == "." || path.starts_with(above))
        };
        self.untouched
            .differences(&outcome.files)
            .into_iter()
            .filter(|path| !is_excused(path))
            .map(Into::into)
            .collect()
    }
}

/// Git's index holds inode numbers, which twins do not share.
fn files(sandbox: &Sandbox) -> Tree {
    Tree::of(&sandbox.project).without(".git/index")
}

/// The entries that have a `[[command]]` table, each with its capability.
fn entries() -> Vec<Value> {
    let packs = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/catalog/packs");
    let parse = |file: &Path| toml::from_str::<Value>(&fs::read_to_string(file).unwrap()).unwrap();
    let mut entries = Vec::new();
    for file in walkdir::WalkDir::new(packs).min_depth(2).sort_by_file_name().into_iter().map(Result::unwrap)
    {
        let pack = parse(&file.path().with_file_name("pack.toml"));
        for mut entry in parse(file.path())["command"].as_array().cloned().unwrap_or_default() {
            if entry["capability"].is_null() {
                entry["capability"] = pack["capability"].clone();
            }
            entries.push(entry);
        }
    }
    entries
}

/// The entries of the commands in a verdict, with those inside others.
fn entries_in<'a>(verdict: &Value, by_name: &HashMap<&str, &'a Value>) -> Vec<&'a Value> {
    let stages = verdict["stages"].as_array().unwrap().iter();
    let stages = stages.flat_map(|stage| [stage].into_iter().chain(stage["inner"].as_array().unwrap()));
    let name = |stage: &Value| {
        let words = [&stage["command_family"], &stage["subcommand"]].into_iter().filter_map(Value::as_str);
        words.collect::<Vec<_>>().join(" ")
    };
    let entry = |stage: &Value| {
        by_name.get(&*name(stage)).or(by_name.get(stage["command_family"].as_str()?)).copied()
    };
    stages.map(|stage| entry(stage).unwrap()).collect()
}

fn is_safe_to_run(sandbox: &Sandbox, verdict: &Value, entries: &[&Value]) -> bool {
    let is_contained = |entry: &&Value| {
        let program = entry["name"].as_str().unwrap().split(' ').next().unwrap();
        let changes_machine = is_one_of(entry, &["process", "system"]) && verdict["risk"] != "safe";
        let is_installed =
            sandbox.program("sh").args(["-c", "command -v $0", program]).output().unwrap().status.success();
        is_installed
            && !changes_machine
            && !is_one_of(entry, &CAPABILITIES_LEFT_OUT)
            && !SERVICE_CLIENTS.contains(&program)
            && !SIGNALLERS.contains(&program)
    };
    let leaves_project = |effect: &Value| effect["path"].as_str().unwrap().starts_with(['/', '~']);
    let stages = verdict["stages"].as_array().unwrap();
    entries.iter().all(is_contained)
        && stages.iter().all(|stage| stage["interactive"] == false)
        && !verdict["effects"].as_array().unwrap().iter().any(leaves_project)
}

fn is_one_of(entry: &Value, capabilities: &[&str]) -> bool {
    capabilities.iter().any(|capability| entry["capability"] == *capability)
}

#[test]
fn catalogue_examples_do_what_they_do_in_bash_and_what_their_preview_says() {
    let (twins, entries) = (Twins::new(), entries());
    let by_name: HashMap<_, _> =
        entries.iter().map(|entry| (entry["name"].as_str().unwrap(), entry)).collect();
    let examples = entries.iter().flat_map(|entry| entry["examples"].as_array()).flatten();
    let (mut compared, mut faults) = (0, Vec::new());
    for line in examples.map(|example| example["line"].as_str().unwrap()) {
        let verdict = twins.sandbox.json(&["check", "--json", line]);
        let used = if verdict["outcome"] == "run" { entries_in(&verdict, &by_name) } else { continue };
        if is_safe_to_run(&twins.sandbox, &verdict, &used) {
            let volatile = used.iter().any(|entry| is_one_of(entry, &VOLATILE_CAPABILITIES));
            faults.extend(twins.fault(line, &verdict, volatile));
            compared += 1;
        }
    }
    eprintln!("compared {compared} examples");
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
    assert!(compared >= 200, "only {compared} examples could be run");
}

#[test]
fn pipes_lists_and_redirects_do_what_they_do_in_bash() {
    let twins = Twins::new();
    let fault = |line| {
        let verdict = twins.sandbox.json(&["check", "--json", line]);
        assert_eq!(verdict["outcome"], "run", "{verdict:#}");
        twins.fault(line, &verdict, false)
    };
    let faults: Vec<_> = COMPOSITIONS.into_iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}
