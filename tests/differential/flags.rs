//! The marks on flags against the programs: each marked flag is run on awkward operands, beside other flags, and
//! nothing may change that a complete preview did not list. `FLAG_ROUNDS=20` tries more cases.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use fastrand::Rng;
use serde_json::Value;

use super::{CAPABILITIES_LEFT_OUT, entries, is_one_of};
use crate::support::sandbox::Sandbox;
use crate::support::tree::Tree;

const FOLDER: &str =
    "mkdir -p d/sub e/d empty; for f in a b d/a d/sub/c e/a e/d/a xaa; do seq 3 > $f; echo $f >> $f; done
    ln -s a link; ln -s d dlink; ln -s nowhere dangling; ln -s ../b e/b; ln -s ../e d/out; chmod 700 e
    tar -cf t.tar a d; zip -qry z.zip a d; gzip -k a d/a; gzip -c b > c.tgz; gzip -c b > U.GZ
    bzip2 -k a; xz -k a; xz -kF lzma b; zstd -q a; echo newer >> a; echo newer >> d/a; rm d/sub/c; true";
const REPOSITORY: &str = "mkdir -p d/sub e empty; for f in a b c d/a d/sub/c e/a; do echo $f > $f; done; echo '*.o' > .gitignore
    git init -q --template= -b main; git add .; git commit -qm one; git branch old; echo two > two; git rm -q e/a; git add .
    git commit -qm two; echo mine >> a; echo mine >> d/a; git add d/a; git update-index --assume-unchanged b; echo mine >> b
    rm c; mkdir -p c e; for f in c/mine e/a new d/x.o; do echo mine > $f; done";

/// With this `shuf` never stops.
const ENDLESS: [&str; 1] = ["-r --repeat"];

/// None leads out of the folder.
const PATHS: &str = "a a b d d e e d/ e/ d/. d/./ d/sub/.. d/a link dlink dlink/ dangling empty new new/ new/deep new/../other .dot";
const PACKED: &str = "a b d link a.gz a.bz2 a.xz a.zst b.lzma c.tgz U.GZ";
const TRACKED: &str = ". . a b c d d/sub e";

/// Where operands' types do not tell how to call a program. `{}` takes the flags, and a word in capitals one path.
const FORMS: [(&str, &[&str]); 14] = [
    ("tar", &["-xf t.tar {}", "-xf t.tar {} -C PATH", "-xf t.tar {} a -C e d", "-cf PATH {} PATH"]),
    ("unzip", &["{} z.zip", "-o {} z.zip -d PATH"]),
    ("sed", &["-i {} s/1/one/ PATH"]),
    ("truncate", &["-s 1 {} PATH"]),
    ("dd", &["if=b of=link {}"]),
    ("ln", &["{} PATH PATH", "-sf {} PATH PATH"]),
    ("cp", &["{} PATH PATH", "-r {} PATH PATH", "-r {} PATH PATH e"]),
    ("xargs", &["{} rm -f a < empty.list", "{} cp < pairs.list", "{} mv -t e < pairs.list"]),
    ("git checkout", &["{} -- PATH", "{} old -- PATH", "-f {} old"]),
    ("git switch", &["-f {} old"]),
    ("git restore", &["{} PATH", "{} --source old PATH"]),
    ("git reset", &["--hard {}", "--hard {} old"]),
    ("git clean", &["-f {} PATH"]),
    ("git rm", &["-rf {} PATH"]),
];
/// Values of flags that take text. Any other such flag is given a plain word.
const TEXTS: [(&str, &str); 12] = [
    ("--preserve", "all"),
    ("--no-preserve", "mode"),
    ("--reflink", "auto"),
    ("--sparse", "never"),
    ("--size", "1"),
    ("--date", "2020-01-01"),
    ("--key", "1"),
    ("--field-separator", ","),
    ("--number", "2"),
    ("--source", "old"),
    ("--delimiter", "'\\n'"),
    ("conv", "notrunc"),
];

struct Bench {
    sandbox: Sandbox,
    original: PathBuf,
    before: Tree,
    compared: usize,
    faults: Vec<String>,
}

impl Bench {
    fn new(script: &str) -> Self {
        let sandbox = Sandbox::empty();
        sandbox.write("empty.list", "");
        sandbox.write("pairs.list", "a new\nb xaa\n");
        let original = sandbox.project.with_file_name("original");
        assert!(shell(&sandbox, &format!("{script}\ncp -a . ../original")));
        Self { before: files(&sandbox), sandbox, original, compared: 0, faults: Vec::new() }
    }

    fn try_line(&mut self, line: &str) {
        let verdict = self.sandbox.json(&["check", "--json", "--scope", "extended", line]);
        if verdict["effects_complete"] != true || verdict["outcome"] == "refuse" {
            return;
        }
        shell(&self.sandbox, line);
        let after = files(&self.sandbox);
        let effects = verdict["effects"].as_array().unwrap().iter();
        let listed: Vec<_> =
            effects.flat_map(|effect| [&effect["path"], &effect["to"]]).filter_map(Value::as_str).collect();
        let mut unlisted = self.before.differences(&after);
        unlisted.retain(|path| !listed.iter().any(|&above| above == "." || path.starts_with(above)));
        if !unlisted.is_empty() {
            self.faults.push(format!("{line}: the preview lists {listed:?}, and not {unlisted:?}"));
        }
        self.compared += 1;
        if after != self.before || line.starts_with("git") {
            fs::remove_dir_all(&self.sandbox.project).unwrap();
            let mut cp = self.sandbox.program("cp");
            cp.current_dir(&self.sandbox.home).arg("-a").args([&self.original, &self.sandbox.project]);
            assert!(cp.status().unwrap().success());
        }
    }

    fn try_entry(&mut self, entry: &Value, rng: &mut Rng) {
        let name = entry["name"].as_str().unwrap();
        let paths = match entry["behaviour"].as_str() {
            Some("compress") => PACKED,
            _ if name.starts_with("git ") => TRACKED,
            _ => PATHS,
        };
        let pick = |rng: &mut Rng| rng.choice(paths.split(' ').collect::<Vec<_>>()).unwrap();
        let flags: Vec<_> = entry["flags"]
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(key, flag)| is_tried(flag) && !ENDLESS.contains(&key.as_str()))
            .collect();
        let (inert, telling): (Vec<_>, Vec<_>) =
            flags.into_iter().partition(|(_, flag)| flag["means"] == "inert");
        let rounds = std::env::var("FLAG_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
        let cases = inert.iter().map(Some).chain(telling.iter().chain(&telling).map(Some)).chain([None; 3]);
        for flag in cases.collect::<Vec<_>>().repeat(rounds) {
            let rival = rng.choice(&telling).filter(|_| rng.bool());
            let mut given: Vec<_> =
                flag.into_iter().chain(rival).map(|(key, flag)| spell(key, flag)).collect();
            rng.shuffle(&mut given);
            let mut line = format!("{name} {}", form(entry, rng).replace("{}", &given.join(" ")));
            while line.contains("PATH") {
                line = line.replacen("PATH", pick(rng), 1);
            }
            self.try_line(&line);
        }
    }
}

/// It gets no input and no terminal, so a question is answered with no. Limits end a run that would not stop.
fn shell(sandbox: &Sandbox, line: &str) -> bool {
    let mut command = sandbox.program("sh");
    command
        .args(["-c", &format!("ulimit -t 5; ulimit -f 20000; {line}")])
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    command.status().unwrap().success()
}

fn files(sandbox: &Sandbox) -> Tree {
    Tree::of(Path::new(&sandbox.project)).without(".git")
}

fn is_tried(flag: &Value) -> bool {
    let runs_code = ["program", "shell", "command"].iter().any(|kind| flag["value"] == *kind);
    flag.is_object()
        && !(runs_code || flag["means"] == "unlisted")
        && flag["interactive"] != true
        && flag["risk"] != "dangerous"
}

fn spell(key: &str, flag: &Value) -> String {
    let spelling =
        key.split(' ').rfind(|spelling| spelling.starts_with("--")).unwrap_or(key.split(' ').next().unwrap());
    let Some(kind) = flag["value"].as_str() else { return spelling.into() };
    let text = TEXTS.iter().find(|(own, _)| *own == spelling).map(|(_, text)| *text);
    let value = flag["choices"][0].as_str().or(text).unwrap_or(value_of(kind));
    let is_attached = spelling.starts_with("--") || !spelling.starts_with('-');
    format!("{spelling}{}{value}", if is_attached { "=" } else { " " })
}

fn value_of(kind: &str) -> &'static str {
    match kind {
        "number" => "1",
        "permissions" => "750",
        "text" => "word",
        "sed" => "p",
        _ => "PATH",
    }
}

fn form(entry: &Value, rng: &mut Rng) -> String {
    if let Some((_, forms)) = FORMS.iter().find(|(name, _)| entry["name"] == *name) {
        return (*rng.choice(*forms).unwrap()).into();
    }
    let mut words = vec!["{}"];
    for operand in entry["operands"].as_array().into_iter().flatten() {
        let is_repeated = operand["count"] == "many" || operand["count"] == "any";
        let count = 1 + usize::from(is_repeated && rng.usize(..3) == 0);
        words.extend([value_of(operand["type"].as_str().unwrap())].repeat(count));
    }
    words.join(" ")
}

fn compare(script: &str, least: usize, is_chosen: impl Fn(&Value) -> bool) {
    let mut bench = Bench::new(script);
    let is_local = |entry: &Value| entry["flags"].is_object() && !is_one_of(entry, &CAPABILITIES_LEFT_OUT);
    for entry in
        entries().iter().filter(|entry| is_local(entry) && entry["interactive"] != true && is_chosen(entry))
    {
        let name = entry["name"].as_str().unwrap();
        if shell(&bench.sandbox, &format!("command -v {}", name.split(' ').next().unwrap())) {
            // Each program has a seed of its own, so that a new entry alters no other's cases.
            bench.try_entry(entry, &mut Rng::with_seed(name.bytes().map(u64::from).sum()));
        }
    }
    eprintln!("compared {} lines", bench.compared);
    assert!(bench.faults.is_empty(), "{}", bench.faults.join("\n"));
    assert!(bench.compared >= least, "only {} lines had a complete preview", bench.compared);
}

fn behaves(entry: &Value, behaviours: &[&str]) -> bool {
    entry["capability"] != "git" && behaviours.iter().any(|behaviour| entry["behaviour"] == *behaviour)
}

#[test]
fn of_programs_whose_operands_say_what_changes() {
    compare(FOLDER, 100, |entry| entry["confined"] == true && entry["behaviour"].is_null());
}

#[test]
fn of_programs_that_copy_move_split_and_supply() {
    compare(FOLDER, 80, |entry| behaves(entry, &["copy", "move", "link", "split", "xargs"]));
}

#[test]
fn of_compressors_and_archivers() {
    compare(FOLDER, 100, |entry| behaves(entry, &["compress", "tar", "zip", "unzip"]));
}

#[test]
fn of_git() {
    compare(REPOSITORY, 30, |entry| entry["behaviour"].as_str().is_some_and(|name| name.starts_with("git-")));
}
