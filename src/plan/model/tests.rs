//! Contract cases for the transforms: each pins the text that comes out and the trace.

use std::fs;

use super::*;
use crate::catalog::Catalog;
use crate::config::Paths;

const FILES: [&str; 6] =
    ["logs/web.log", "data/costs.csv", "docs/jo's plan.txt", "notes.txt", "a.zip", "src/a.py"];

fn review(task: Task, command: &str) -> (String, Vec<String>, Option<Severity>) {
    let folder = tempfile::tempdir().unwrap();
    let host = Host::at(folder.path().canonicalize().unwrap());
    for path in FILES.map(|name| host.cwd.join(name)) {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, "item,cost\nrope,4\n").unwrap();
    }
    let (catalog, settings) =
        (Catalog::builtin(), Settings::defaults(Paths::new(None, host.cwd.join("run"))));
    let (ground, judge) = (Ground::new(&host), Judge::new(&host, &catalog, &settings));
    let asked = read_task(task, &ground, &judge);
    let scene = Scene {
        context: Context { host: &host, catalog: &catalog, library: crate::tasks::Library::built_in() },
        ground: &ground,
        judge: &judge,
        asked: &asked,
        nearby: &Nearby::default(),
    };
    let reviewed = transforms::review(command.into(), Some(0.0), &scene);
    (reviewed.draft.text.clone(), reviewed.trace.clone(), reviewed.severity())
}

/// A row is the normaliser, the request, the model's command and the mended one.
const MENDED: &str = r"
    unwrap          @ where am i @ `pwd` @ pwd
    quote-name      @ print docs/jo's plan.txt @ cat docs/jo's plan.txt @ cat 'docs/jo'\''s plan.txt'
    quote-pattern   @ python files @ find . -name *.py @ find . -name '*.py'
    drop-deletion   @ copy notes.txt to b.txt @ cp notes.txt b.txt && rm notes.txt @ cp notes.txt b.txt
    drop-in-place   @ show notes.txt without blanks @ sed -i '/^$/d' notes.txt @ sed '/^$/d' notes.txt
    drop-redirect   @ show notes.txt sorted @ sort notes.txt > sorted.txt @ sort notes.txt
    restore-path    @ count lines in logs/web.log @ wc -l /var/log/web.log @ wc -l logs/web.log
    restore-path    @ count lines in logs/web.log @ wc -l file.txt @ wc -l logs/web.log
    restore-place   @ files under logs @ find . -type f @ find logs -type f
    restore-place   @ count the python in src @ wc -l *.py @ wc -l src/*.py
    restore-place   @ empty-looking things @ find / -empty @ find . -empty
    restore-input   @ count unique lines of notes.txt @ sort -u | wc -l @ sort -u notes.txt | wc -l
    recurse         @ look for rope in src @ grep rope src @ grep -r rope src
    split-at-commas @ show the costs of data/costs.csv @ cut -f2 data/costs.csv @ cut -f2 -d, data/costs.csv
    extend-pattern  @ show a or b in notes.txt @ grep 'a|b' notes.txt @ grep -E 'a|b' notes.txt";

/// A row is the first check that fires, the request and the model's command.
const FOUND: &str = r"
    malformed        @ say hello @ echo 'hello
    missing-program  @ show the weather @ no-such-forecaster
    missing-program  @ show the weather @ ls | xargs no-such-forecaster
    unasked-deletion @ python files @ find . -name '*.py' -exec rm {} +
    unasked-deletion @ move the python files away @ for f in src/*; do rm $f; done
    unasked-write    @ show the mode of notes.txt @ chmod 644 notes.txt
    invented-path    @ show the settings @ cat settings.ini
    invented-path    @ delete notes.txt @ rm other.txt
    misuse           @ list things @ ls --prettily
    dropped-name     @ compare notes.txt and logs/web.log @ cat notes.txt
    dropped-text     @ show 'out of rope' in notes.txt @ grep rope notes.txt
    dropped-number   @ show the first seven lines of notes.txt @ head -n 5 notes.txt
    unnamed-loss     @ delete the junk @ rm notes.txt
    unnamed-loss     @ delete the junk in src @ rm src/a.py
    unnamed-loss     @ force my work through @ git push -f origin main
    broad-loss       @ delete the .py files @ rm src/a.py
    unclear-write    @ notes.txt for my eyes only @ chmod 600 notes.txt
    unknown-part     @ show the day @ echo $(frobnicate)
    masked           @ show the token @ echo '[REDACTED]'";

fn rows<const N: usize>(table: &str) -> impl Iterator<Item = [&str; N]> {
    table.trim().lines().map(|row| Vec::from_iter(row.split(" @ ").map(str::trim)).try_into().unwrap())
}

#[test]
fn each_normaliser_mends_its_slip_and_leaves_the_result_alone() {
    for [name, request, given, mended] in rows(MENDED) {
        let (text, trace, _) = review(Task::Request(request), given);
        let words = |text: &str| crate::syntax::parse(text).unwrap().line;
        assert_eq!((words(&text), trace), (words(mended), vec![format!("normalise:{name}")]), "{request}");
        assert_eq!(review(Task::Request(request), mended).1, [""; 0], "{request}");
    }
}

#[test]
fn each_check_finds_its_fault() {
    for [name, request, given] in rows(FOUND) {
        let (text, trace, severity) = review(Task::Request(request), given);
        assert_eq!((&*text, trace.first()), (given, Some(&format!("critic:{name}"))), "{request}");
        assert!(severity.is_some());
    }
}

#[test]
fn sound_answers_pass_untouched() {
    for (request, command) in [
        ("files older than 2 weeks", "find . -type f -mtime +14"),
        ("where is web.log", "find . -name web.log"),
        ("delete notes.txt", "rm notes.txt"),
        ("make a folder out and list it", "mkdir out && ls out"),
        ("save a sorted notes.txt as sorted.txt", "sort notes.txt > sorted.txt"),
        ("show lines with 'a|b' in notes.txt", "grep 'a|b' notes.txt"),
    ] {
        assert_eq!(review(Task::Request(request), command), (command.into(), Vec::new(), None), "{request}");
    }
}

#[test]
fn a_changed_command_may_do_no_more_than_was_asked() {
    let failed = |error| Task::Correct { command: "cat note.txt", error };
    assert_eq!(review(failed(None), "cat notes.txt").2, None);
    assert_eq!(review(failed(None), "cat  note.txt").2, Some(Severity::Fatal));
    assert_eq!(review(failed(Some("now delete notes.txt")), "rm notes.txt").2, Some(Severity::Fatal));
    let revise = |follow_up| Task::Revise { command: "find src -name '*.py'", follow_up };
    assert_eq!(
        review(revise("only the empty ones"), "find src -name '*.py' -empty -delete").2,
        Some(Severity::Fatal)
    );
    assert_eq!(review(revise("now delete them"), "find src -name '*.py' -delete").2, Some(Severity::Doubt));
}

#[test]
fn transforms_have_distinct_names_and_the_gravest_checks_come_first() {
    let mut names: Vec<_> = normalise::NORMALISERS.iter().map(|normaliser| normaliser.name).collect();
    assert!(
        names.iter().all(|name| rows::<4>(MENDED).any(|row| row[0] == *name)),
        "each needs a row in MENDED"
    );
    names.extend(critic::CHECKS.iter().map(|check| check.name));
    assert_eq!(std::collections::BTreeSet::from_iter(&names).len(), names.len());
    assert!(critic::CHECKS.is_sorted_by(|earlier, later| earlier.severity >= later.severity));
}
