//! The audit log, and what it promises under crowding, crashes and bad disks.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::os::unix::fs::{FileExt, PermissionsExt};
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use serde_json::Value;

use crate::support::sandbox::Sandbox;
use crate::support::wait_until;

fn events_of(sandbox: &Sandbox, id: u64) -> Vec<String> {
    let events = sandbox.audit().into_iter().filter(|event| event["id"] == id);
    events.map(|event| event["event"].as_str().unwrap().to_owned()).collect()
}

fn mode(path: &Path) -> u32 {
    fs::metadata(path).unwrap().permissions().mode() & 0o777
}

#[test]
fn each_step_of_a_run_is_a_stamped_event_in_a_private_file() {
    let sandbox = Sandbox::empty();
    sandbox.write("notes.txt", "what the command printed\n");
    sandbox.prints(&["--yes", "cat notes.txt"]);
    sandbox.oterminus(&["--yes", "cat missing.txt"]).assert().code(1);
    sandbox.prints(&["--dry-run", "ls"]);
    sandbox.oterminus(&["--yes", "clean this folder"]).assert().code(125);
    assert_eq!(events_of(&sandbox, 1), ["planned", "dispatched", "succeeded"]);
    assert_eq!(events_of(&sandbox, 2), ["planned", "dispatched", "failed"]);
    assert_eq!(events_of(&sandbox, 3), ["planned", "dry_run"]);
    assert_eq!(events_of(&sandbox, 4), ["planned", "not_run"]);
    assert!(
        sandbox.audit().iter().all(|event| event["v"] == 1 && event["time"].as_str().unwrap().ends_with('Z'))
    );
    assert!(!sandbox.read(sandbox.state("audit.jsonl")).contains("what the command printed"));
    assert_eq!((mode(&sandbox.state("")), mode(&sandbox.state("audit.jsonl"))), (0o700, 0o600));
}

#[test]
fn status_and_tail_describe_the_log() {
    let sandbox = Sandbox::empty();
    assert_eq!(sandbox.json(&["audit", "status", "--json"])["exists"], false);
    for number in 1..=7 {
        sandbox.prints(&["--dry-run", &format!("mkdir d{number}")]);
    }
    let status = sandbox.prints(&["audit", "status"]);
    assert!(
        ["enabled", "audit.jsonl", "exists", "redaction"].iter().all(|word| status.contains(word)),
        "{status}"
    );
    let tail = sandbox.prints(&["audit", "tail"]);
    assert_eq!(tail.lines().count(), 10);
    assert!(tail.lines().next().unwrap().contains("mkdir d3"), "{tail}");
    assert_eq!(sandbox.prints(&["audit", "tail", "0"]), "");
    let raw = sandbox.prints(&["audit", "tail", "3", "--json"]);
    assert!(sandbox.read(sandbox.state("audit.jsonl")).ends_with(&raw) && raw.lines().count() == 3);
}

#[test]
fn clear_needs_the_exact_words() {
    let sandbox = Sandbox::empty();
    sandbox.prints(&["--dry-run", "ls"]);
    for answer in ["", "y\n", "clear audit\n", "CLEAR AUDIT please\n"] {
        sandbox.oterminus(&["audit", "clear"]).write_stdin(answer).assert().failure();
    }
    sandbox.oterminus(&["--yes", "audit", "clear"]).assert().failure();
    assert_eq!(sandbox.audit().len(), 2);
    sandbox.oterminus(&["audit", "clear"]).write_stdin("CLEAR AUDIT\n").assert().success();
    assert_eq!(sandbox.audit().len(), 0);
}

#[test]
fn with_audit_off_nothing_creates_the_log() {
    let sandbox = Sandbox::empty().with_env("OTERMINUS_AUDIT_ENABLED", "false");
    for action in ["tail", "clear"] {
        assert!(sandbox.prints(&["audit", action]).contains("disabled"));
    }
    assert!(!sandbox.state("").exists());
    sandbox.prints(&["--yes", "mkdir out"]);
    assert!(sandbox.path("out").exists() && !sandbox.state("audit.jsonl").exists());
}

#[test]
fn secrets_reach_neither_log_unless_redaction_is_off() {
    let sandbox = Sandbox::empty().with_env("OTERMINUS_HISTORY_ENABLED", "true");
    let lines = [
        "psql postgres://app:hunter2@db/shop",
        "unzip -Phunter2 a.zip -d out",
        "API_TOKEN=hunter2 ls",
        "mysql -phunter2 'unfinished",
        "ls --password=hunter2",
        "my password is hunter2 so log me in",
    ];
    for line in lines.iter().chain(&["mkdir -p dir"]) {
        sandbox.oterminus(&["--dry-run", line]).output().unwrap();
    }
    for log in ["audit.jsonl", "history.jsonl"] {
        let text = sandbox.read(sandbox.state(log));
        assert!(!text.contains("hunter2") && text.contains("\"mkdir -p dir\""), "{text}");
    }
    sandbox.oterminus(&["--dry-run", lines[0]]).env("OTERMINUS_AUDIT_REDACT", "false").output().unwrap();
    assert!(sandbox.read(sandbox.state("audit.jsonl")).contains("hunter2"));
    assert!(sandbox.read(sandbox.state("history.jsonl")).contains("hunter2"));
}

#[test]
fn torn_and_foreign_lines_are_skipped_with_a_warning_and_kept() {
    let sandbox = Sandbox::empty();
    let damage = "not json\n{\"v\":99,\"event\":\"teleported\"}\n{\"v\":1,\"time\":\"2026-";
    sandbox.write(sandbox.state("audit.jsonl"), damage);
    sandbox.prints(&["--dry-run", "ls"]);
    let output = sandbox.oterminus(&["audit", "tail"]).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout).lines().count(), 2);
    assert!(String::from_utf8_lossy(&output.stderr).contains("skipped 3 lines"), "{output:?}");
    assert!(sandbox.read(sandbox.state("audit.jsonl")).starts_with(damage));
}

#[test]
fn only_the_end_of_a_huge_log_is_read_and_it_then_rotates() {
    const SIZE: u64 = 1 << 30;
    let sandbox = Sandbox::empty();
    sandbox.prints(&["--dry-run", "ls -la"]);
    let events = format!("\n{}", sandbox.read(sandbox.state("audit.jsonl")).repeat(5));
    // All before the events is a hole, which takes no disk space.
    File::create(sandbox.state("audit.jsonl")).unwrap().write_all_at(events.as_bytes(), SIZE).unwrap();
    assert!(sandbox.prints(&["audit", "tail"]).contains("ls -la"));
    assert!(sandbox.prints(&["brief"]).contains("5 requests"));
    if cfg!(target_os = "linux") {
        // Linux adds what a child has read to its parent's count, so no clock is needed.
        let script = "oterminus audit tail > /dev/null; sed -n 's/^rchar: //p' /proc/$$/io";
        let output = sandbox.program("sh").args(["-c", script]).output().unwrap();
        let read: u64 = String::from_utf8_lossy(&output.stdout).trim().parse().unwrap();
        assert!(read < SIZE / 1000, "{read} bytes were read");
    }
    sandbox.prints(&["--dry-run", "pwd"]);
    assert_eq!(sandbox.audit().len(), 2);
    assert!(fs::metadata(sandbox.state("audit.jsonl.1")).unwrap().len() > SIZE);
    assert_eq!(sandbox.prints(&["audit", "tail", "20"]).lines().count(), 12);
}

#[test]
fn thirty_two_writers_lose_and_tear_no_event_even_across_a_rotation() {
    let sandbox = Sandbox::empty().with_env("OTERMINUS_HISTORY_ENABLED", "true");
    let padding = (16 << 20) - 200_000;
    sandbox.write(sandbox.state("audit.jsonl"), "\n".repeat(padding));
    std::thread::scope(|threads| {
        for writer in 0..32 {
            let sandbox = &sandbox;
            let requests: String =
                (0..100).map(|request| format!("dry-run mkdir w{writer}-{request}\n")).collect();
            threads.spawn(move || sandbox.oterminus(&[]).write_stdin(requests).assert().success());
        }
    });
    let audit = sandbox.read(sandbox.state("audit.jsonl.1")) + &sandbox.read(sandbox.state("audit.jsonl"));
    for log in [&audit[padding..], &sandbox.read(sandbox.state("history.jsonl"))] {
        let events: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        let distinct = |key| {
            events.iter().filter_map(|event| event.get(key)).map(Value::to_string).collect::<BTreeSet<_>>()
        };
        assert_eq!((events.len(), distinct("id").len(), distinct("input").len()), (6400, 3200, 3200));
    }
}

/// Starts a `cat` that lasts until its input is closed, which dropping the child does.
fn start_cat(sandbox: &Sandbox) -> std::process::Child {
    let mut command = sandbox.program("oterminus");
    command.args(["--yes", "cat"]).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    command.spawn().unwrap()
}

#[test]
fn a_killed_run_is_abandoned_at_a_later_start_and_a_live_one_is_not() {
    let sandbox = Sandbox::empty();
    let mut child = start_cat(&sandbox);
    wait_until("the dispatch", || sandbox.prints(&["audit", "tail"]).contains("dispatched"));
    sandbox.prints(&["--dry-run", "ls"]);
    assert_eq!(events_of(&sandbox, 1), ["planned", "dispatched"]);
    child.kill().unwrap();
    child.wait().unwrap();
    wait_until("the reaper", || sandbox.prints(&["history"]).contains("abandoned"));
    sandbox.prints(&["--dry-run", "ls"]);
    assert_eq!(events_of(&sandbox, 1), ["planned", "dispatched", "abandoned"]);
}

#[test]
fn killing_at_random_points_leaves_every_dispatched_run_ended_once() {
    let sandbox = Sandbox::empty();
    let mut random = fastrand::Rng::with_seed(9);
    let dispatches = || sandbox.prints(&["audit", "tail", "1000"]).matches("dispatched").count();
    // The delays double until they straddle the dispatch, however slow the machine is.
    let mut longest = 1000;
    while dispatches() < 10 {
        for _ in 0..12 {
            let mut child = start_cat(&sandbox);
            std::thread::sleep(Duration::from_micros(random.u64(..longest)));
            child.kill().unwrap();
            child.wait().unwrap();
        }
        longest *= 2;
        assert!(longest < 10_000_000, "nothing is ever dispatched");
    }
    wait_until("the reaper", || {
        dispatches() > 0 && fs::read_dir(sandbox.state("running")).unwrap().count() == 0
    });
    for event in sandbox.audit().iter().filter(|event| event["event"] == "dispatched") {
        assert_eq!(
            events_of(&sandbox, event["id"].as_u64().unwrap()),
            ["planned", "dispatched", "abandoned"]
        );
    }
}

/// A limit on file size stands in for the disk. At some size it lets `planned` through and stops `dispatched`.
#[test]
fn a_disk_that_fills_at_any_point_runs_nothing_unrecorded() {
    let sandbox = Sandbox::empty();
    sandbox.prints(&["--dry-run", "mkdir out"]);
    let planned = sandbox.read(sandbox.state("audit.jsonl")).lines().next().unwrap().len();
    for room in [0, planned / 2, planned + 20] {
        let filler = "\n".repeat(4096 - room);
        sandbox.write(sandbox.state("audit.jsonl"), &filler);
        let script = "trap '' XFSZ; ulimit -f 4; exec oterminus --yes mkdir out";
        let output = sandbox.program("bash").args(["-c", script]).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && said.contains("cannot write the audit log"), "{output:?}");
        assert!(!sandbox.path("out").exists());
        let added = sandbox.read(sandbox.state("audit.jsonl")).split_off(filler.len());
        assert_eq!(added.len(), if room > planned { planned + 1 } else { 0 }, "{added}");
    }
}

/// Permissions do not stop root, so the log's folder is made a file.
#[test]
fn an_unwritable_log_runs_nothing_but_unwritable_history_only_warns() {
    let sandbox = Sandbox::empty();
    sandbox.write("wall", "");
    let attempt = |variable| {
        let mut command = sandbox.oterminus(&["--yes", "mkdir out"]);
        let output =
            command.env("OTERMINUS_HISTORY_ENABLED", "true").env(variable, "wall/log").output().unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).contains("wall/log"), "{output:?}");
        (output.status.success(), sandbox.path("out").exists())
    };
    assert_eq!(attempt("OTERMINUS_AUDIT_LOG_PATH"), (false, false));
    assert_eq!(attempt("OTERMINUS_HISTORY_PATH"), (true, true));
}

#[test]
fn while_paused_nothing_runs() {
    let sandbox = Sandbox::empty();
    sandbox.prints(&["pause"]);
    sandbox.fails(&["--yes", "mkdir out"], 126, "oterminus resume");
    assert!(!sandbox.path("out").exists());
    sandbox.prints(&["--dry-run", "mkdir out"]);
    assert!(sandbox.prints(&["brief"]).contains("paused"));
    sandbox.prints(&["resume"]);
    sandbox.prints(&["--yes", "mkdir out"]);
    assert!(sandbox.path("out").exists());
}

#[test]
fn the_kill_switch_works_when_the_settings_are_broken() {
    let sandbox = Sandbox::empty();
    sandbox.write(".env", "OTERMINUS_SCOPE=nonsense");
    sandbox.prints(&["pause"]);
    assert!(sandbox.state("paused").exists());
}

#[test]
fn the_brief_recaps_today_only() {
    let sandbox = Sandbox::empty();
    let old = r#"{"v":1,"time":"2020-01-01T00:00:00Z","id":1,"event":"planned","input":"long ago"}"#;
    sandbox.write(sandbox.state("audit.jsonl"), old);
    assert!(sandbox.prints(&["brief"]).contains("No requests"));
    for line in ["mkdir out", "cat missing.txt", "sudo frobnicate"] {
        sandbox.oterminus(&["--yes", line]).output().unwrap();
    }
    let brief = sandbox.prints(&["brief"]);
    for part in ["3 requests", "1 succeeded", "1 failed", "mkdir out", "cat missing.txt", "sudo frobnicate"] {
        assert!(brief.contains(part), "{part}\n{brief}");
    }
}
