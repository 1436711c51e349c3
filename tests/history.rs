//! `history`, `rerun` and `explain`, and the files of the Python OTerminus.

use std::fs;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::sandbox::Sandbox;

fn persistent() -> Sandbox {
    Sandbox::empty().with_env("OTERMINUS_HISTORY_ENABLED", "true")
}

fn column(history: &Value, key: &str) -> Value {
    history.as_array().unwrap().iter().map(|entry| entry[key].clone()).collect()
}

#[test]
fn history_lists_the_latest_requests_with_their_endings() {
    let sandbox = persistent();
    for line in ["mkdir out", "cat missing.txt", "clean this folder"] {
        sandbox.oterminus(&["--yes", line]).output().unwrap();
    }
    let history = sandbox.json(&["history", "--json"]);
    assert_eq!(column(&history, "state"), json!(["succeeded", "failed", "not_run"]));
    assert_eq!(column(&history, "status"), json!([0, 1, null]));
    let shown = sandbox.prints(&["history", "2"]);
    assert!(
        shown.lines().count() == 2 && shown.contains("failed (1)") && shown.contains("ambiguous"),
        "{shown}"
    );
    let limited = sandbox.with_env("OTERMINUS_HISTORY_LIMIT", "1");
    assert_eq!(column(&limited.json(&["history", "--json"]), "id"), json!([3]));
    limited.fails(&["rerun", "1"], 2, "history_limit");
}

#[test]
fn without_persistence_each_shell_has_its_own_history_until_it_dies() {
    let sandbox = Sandbox::empty();
    let mut shells = [(); 2].map(|()| sandbox.program("cat").stdin(Stdio::piped()).spawn().unwrap());
    let owners = shells.each_ref().map(|shell| shell.id().to_string());
    let within = |owner: &str, args: &[&str]| {
        sandbox.oterminus(args).env("OTERMINUS_SESSION", owner).output().unwrap()
    };
    within(&owners[0], &["--dry-run", "mkdir a"]);
    within(&owners[1], &["--dry-run", "mkdir b"]);
    let second: Value = serde_json::from_slice(&within(&owners[1], &["history", "--json"]).stdout).unwrap();
    assert_eq!(column(&second, "id"), json!([2]));
    assert_eq!(within(&owners[1], &["--yes", "rerun", "1"]).status.code(), Some(2));
    assert!(within(&owners[0], &["--yes", "rerun", "1"]).status.success() && sandbox.path("a").exists());
    assert!(!sandbox.state("history.jsonl").exists());

    for shell in &mut shells {
        shell.wait().unwrap();
    }
    sandbox.prints(&["--dry-run", "ls"]);
    assert_eq!(fs::read_dir(sandbox.runtime.join("oterminus")).unwrap().count(), 1);
}

#[test]
fn rerun_judges_the_input_afresh_and_never_trusts_the_stored_command() {
    let sandbox = persistent();
    sandbox.prints(&["--dry-run", "mkdir out"]);
    let forged = sandbox
        .read(sandbox.state("history.jsonl"))
        .replace(r#""command":"mkdir out""#, r#""command":"mkdir forged""#);
    assert!(forged.contains("forged"));
    sandbox.write(sandbox.state("history.jsonl"), forged);
    sandbox.oterminus(&["rerun", "1"]).assert().code(126);
    sandbox.oterminus(&["rerun", "1", "--yes"]).env("OTERMINUS_POLICY_MODE", "safe").assert().code(126);
    assert_eq!(sandbox.json(&["rerun", "1", "--dry-run", "--json"])["command"], "mkdir out");
    assert!(!sandbox.path("out").exists());
    sandbox.prints(&["rerun", "1", "--yes"]);
    assert!(sandbox.path("out").exists() && !sandbox.path("forged").exists());
    assert_eq!(sandbox.json(&["history", "1", "--json"])[0]["rerun_of"], 1);
}

#[test]
fn a_redacted_input_is_not_rerun() {
    let sandbox = persistent();
    sandbox.prints(&["--dry-run", "touch token=abc123"]);
    sandbox.fails(&["--yes", "rerun", "1"], 2, "redacted");
    assert_eq!(fs::read_dir(&sandbox.project).unwrap().count(), 0);
}

#[test]
fn explain_shows_the_record_and_runs_nothing() {
    let sandbox = persistent();
    sandbox.prints(&["--yes", "mkdir out"]);
    fs::remove_dir(sandbox.path("out")).unwrap();
    let shown = sandbox.prints(&["explain", "1"]);
    assert!(["mkdir out", "write", "succeeded"].iter().all(|part| shown.contains(part)), "{shown}");
    assert_eq!(sandbox.json(&["explain", "1", "--json"])["origin"], "direct");
    sandbox.fails(&["explain", "9"], 2, "oterminus history");
    assert_eq!(sandbox.audit().len(), 3);
    sandbox.prints(&["explain", "mkdir", "-p", "out"]);
    assert!(!sandbox.path("out").exists());
}

#[test]
fn stored_text_cannot_drive_the_terminal() {
    let sandbox = persistent();
    sandbox.oterminus(&["--dry-run", "ls \x1b[2J\u{202e}\nx"]).output().unwrap();
    for args in [&["history"][..], &["explain", "1"], &["audit", "tail"], &["brief"]] {
        let shown = sandbox.prints(args);
        assert!(shown.contains("[2J") && !shown.contains(['\x1b', '\u{202e}']), "{shown:?}");
    }
}

#[test]
fn the_files_of_the_python_version_open_whole() {
    let sandbox = Sandbox::empty();
    let fixture = |name| {
        fs::read_to_string(format!("{}/tests/fixtures/python-0.1.4/{name}", env!("CARGO_MANIFEST_DIR")))
    };
    for name in ["config.json", "history.jsonl", "audit.jsonl"] {
        sandbox.write(sandbox.state(name), fixture(name).unwrap());
    }
    let history = sandbox.json(&["history", "--json"]);
    assert_eq!(
        column(&history, "input"),
        json!(["ls -la", "wc -l notes.txt", "clean this folder", "mkdir out"])
    );
    assert_eq!(column(&history, "state"), json!(["succeeded", "dry_run", "not_run", "declined"]));
    let tail = sandbox.oterminus(&["audit", "tail"]).assert().success().stderr("");
    assert_eq!(String::from_utf8_lossy(&tail.get_output().stdout).lines().count(), 4);

    sandbox.prints(&["--yes", "rerun", "4"]);
    assert!(sandbox.path("out").is_dir());
    assert_eq!(column(&sandbox.json(&["history", "--json"]), "id"), json!([1, 2, 3, 4, 5]));
    for name in ["history.jsonl", "audit.jsonl"] {
        assert!(sandbox.read(sandbox.state(name)).starts_with(&fixture(name).unwrap()));
    }

    let shown = sandbox.json(&["config", "show", "--json"]);
    assert_eq!(shown["settings"]["model"]["value"], "smollm2:1.7b");
    assert_eq!(
        shown["settings"]["disabled_command_packs"]["value"],
        json!(["dangerous", "network", "project"])
    );
    let ignored =
        ["auto_execute_safe", "deterministic_shortcuts", "explain_failures", "failure_explanation_max_chars"];
    assert_eq!(column(&shown["ignored"], "key"), json!(ignored));
    assert_eq!(sandbox.json(&["check", "--json", "dig example.com"])["outcome"], "refuse");
}
