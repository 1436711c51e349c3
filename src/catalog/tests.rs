use std::collections::BTreeMap;
use std::ffi::OsString;
use std::process::Command;

use serde_json::{Value, json};

use super::*;
use crate::syntax::{self, Host};

fn lift(line: &str) -> Stage {
    Catalog::builtin().lift(&line.split(' ').map(OsString::from).collect::<Vec<_>>()).unwrap()
}

#[test]
fn every_entry_is_well_formed() {
    let catalog = Catalog::builtin();
    assert!(catalog.entries().count() >= 150);
    for entry in catalog.entries() {
        let name = &entry.name;
        assert!(!entry.summary.is_empty(), "{name}");
        assert!(
            entry.names().all(|name| catalog.get(name.split(' ').next().unwrap()).is_some()),
            "{name} has no program"
        );
        assert!(entry.flags.iter().all(|flag| !flag.name().is_empty()), "{name}");
        assert!(!entry.twin || entry.risk == Risk::Safe, "{name}");
        let has_fate = |kind| matches!(kind, Kind::Source | Kind::Target | Kind::Archive);
        let mut kinds = entry
            .operands
            .iter()
            .map(|operand| operand.kind)
            .chain(entry.flags.iter().filter_map(|flag| flag.value));
        assert!(entry.behaviour.is_some() || !kinds.any(has_fate), "{name} needs a behaviour");
    }
}

#[test]
fn every_example_is_understood() {
    let catalog = Catalog::builtin();
    for example in
        catalog.entries().filter(|entry| entry.is_on_this_platform()).flat_map(|entry| &entry.examples)
    {
        let parsed = syntax::parse(&example.line).unwrap();
        assert_eq!(parsed.foreign, [], "{}", example.line);
        for command in parsed.line.commands() {
            let argv: Vec<_> =
                command.words.iter().map(|word| word.as_literal().unwrap_or("1".into())).collect();
            let mut problems = catalog.lift(&argv).unwrap_or_else(|| panic!("{}", example.line)).problems;
            problems.retain(|problem| {
                Flavour::USUAL == Flavour::Gnu || !matches!(problem, Problem::OtherFlavour { .. })
            });
            assert_eq!(problems, [], "{}", example.line);
        }
    }
}

#[test]
fn options_are_read_as_programs_read_them() {
    for (line, arguments) in [
        ("sort -ro out in", json!({"reverse": true, "output": "out", "files": ["in"]})),
        ("sort in -oout", json!({"files": ["in"], "output": "out"})),
        ("sort --rev --out=x -- -o", json!({"reverse": true, "output": "x", "files": ["-o"]})),
        ("tail -20 log", json!({"lines": "20", "files": ["log"]})),
        ("grep -e -v -e b f", json!({"regexp": ["-v", "b"], "files": ["f"]})),
        ("chmod -x f", json!({"mode": "-x", "paths": ["f"]})),
        ("tar cfC a d x", json!({"create": true, "file": "a", "directory": "d", "files": ["x"]})),
        ("find -name -delete", json!({"name": "-delete"})),
        ("find a -exec ls + {} +", json!({"paths": ["a"], "exec": ["ls", "+", "{}"]})),
        ("env A=1 ls -l", json!({"variables": ["A=1"], "command": ["ls", "-l"]})),
    ] {
        let stage = lift(line);
        assert_eq!((Value::from(stage.arguments()), stage.problems), (arguments, vec![]), "{line}");
    }
    assert_eq!(lift("git -C src stash list").entry.name, "git stash list");
}

#[test]
fn what_is_not_understood_is_a_problem() {
    for (line, problem) in [
        ("cat --no-such", "the flag --no-such is not known"),
        ("sort --r", "the flag --r is not known"),
        ("sort -o", "--output needs a value"),
        ("head -n ten", "ten is not understood as the value of --lines"),
        ("uniq a b c", "the operand c is not expected"),
        ("find . -name a b", "the operand b is not expected"),
        ("cp a", "the operand target is missing"),
        ("git frobnicate", "the subcommand frobnicate is not known"),
    ] {
        assert_eq!(lift(line).problems.iter().map(Problem::to_string).collect::<Vec<_>>(), [problem]);
    }
}

/// The long options that a program's `--help` defines, each with whether it seems to take the next word.
fn documented(help: &str) -> BTreeMap<&str, bool> {
    let definitions = help.lines().map(str::trim_start).filter(|line| line.starts_with('-'));
    let spellings = definitions.flat_map(|line| line.split("  ").next().unwrap().split(", "));
    let options = spellings.filter(|spelling| spelling.starts_with("--")).map(|spelling| {
        let (name, rest) =
            spelling.split_at(spelling.find(['=', '[', ' ', ',', '\t']).unwrap_or(spelling.len()));
        (name, rest.starts_with('=') || rest.starts_with(" <"))
    });
    options.collect()
}

/// A flag that we wrongly take for a switch, or for an abbreviation of another, would hide what the next word is.
#[test]
fn entries_agree_with_the_installed_programs() {
    let folder = tempfile::tempdir().unwrap();
    let host = Host::at(folder.path().into());
    let (mut compared, mut faults) = (0, Vec::new());
    let is_local = |entry: &&Entry| {
        !entry.is_short
            && entry.risk <= Risk::Write
            && entry.scope != Reach::Shell
            && entry.capability != Capability::Project
    };
    for entry in Catalog::builtin().entries().filter(is_local) {
        let Some(program) = host.which(&entry.name) else { continue };
        let ask = |args: &[&str]| {
            let output =
                Command::new(&program).args(args).env("LC_ALL", "C").current_dir(&folder).output().unwrap();
            String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned()
        };
        let help = ask(&["--help"]);
        let is_gnu = help.contains("gnu.org") && !help.contains("Usage: /");
        for (name, seems_to_take) in documented(&help) {
            let stage = lift(&format!("{} {name} x x", entry.name));
            let Some(flag) = stage.flags().next().filter(|flag| flag.suits(Flavour::USUAL)) else { continue };
            compared += 1;
            let takes = flag.value.is_some() && !flag.optional;
            // Help texts are loose, so a disagreement is put to the program's own parser.
            let really_takes = || !ask(&[name, "--help"]).starts_with(&help);
            if !flag.is_spelled(name) {
                faults.push(format!("{} {name} is mistaken for {}", entry.name, flag.name()));
            } else if takes != seems_to_take && (is_gnu || seems_to_take) && takes != really_takes() {
                faults.push(format!("{} {name}: taking the next word should not be {takes}", entry.name));
            }
        }
    }
    assert_eq!(faults, Vec::<String>::new());
    assert!(compared > 500 || Flavour::USUAL == Flavour::Bsd, "only {compared} options were compared");
}
