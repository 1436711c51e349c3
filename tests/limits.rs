//! Input past a stated limit, and surroundings that are broken, get a clear message and never a panic.
//!
//! The limits on wildcard matches and archive members take too long to reach here; the benchmark checks them.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::process::{Output, Stdio};

use serde_json::Value;

use crate::support::sandbox::Sandbox;
use crate::support::terminal::Terminal;

/// One use of everything that prints without asking.
const CALLS: [&[&str]; 22] = [
    &["--dry-run", "find python files changed this week"],
    &["--dry-run", "delete the log files"],
    &["--dry-run", "clean this folder"],
    &["--dry-run", "frobnicate the widgets"],
    &["--explain", "tar -czf src.tar.gz src | head -n 3"],
    &["--json", "mv notes.txt docs"],
    &["--yes", "ls"],
    &["check", "rm -r src"],
    &["init", "zsh"],
    &["history"],
    &["audit", "tail"],
    &["audit", "status"],
    &["brief"],
    &["config", "show"],
    &["undo", "--list"],
    &["recipes"],
    &["fix", "--command", "gti status"],
    &["commands"],
    &["help", "tar"],
    &["--help"],
    &["completions", "fish"],
    &["manual"],
];

/// Runs each of `CALLS` as `"$@"` in a script for `sh`.
fn each_call_under(sandbox: &Sandbox, script: &str) -> impl Iterator<Item = Output> {
    CALLS.into_iter().map(move |call| {
        let output =
            sandbox.program("sh").args(["-c", script, "sh", "oterminus"]).args(call).output().unwrap();
        assert_calm(&output, call);
        output
    })
}

#[track_caller]
fn assert_calm(output: &Output, call: impl std::fmt::Debug) {
    let panicked = String::from_utf8_lossy(&output.stderr).contains("panicked");
    assert!(!panicked && !matches!(output.status.code(), None | Some(101 | 134)), "{call:?}: {output:?}");
}

#[track_caller]
fn assert_stopped(reply: &Value, outcome: &str, says: &str) {
    assert!(
        reply["outcome"] == outcome && reply["reasons"].to_string().contains(says),
        "{}",
        reply["reasons"]
    );
}

#[test]
fn each_limit_on_a_line_is_named_when_it_is_passed() {
    let sandbox = Sandbox::empty();
    let check = |line: &str| sandbox.json(&["check", "--json", line]);
    assert_stopped(&check(&format!("echo {}", "a".repeat(70_000))), "refuse", "longer than 65536 bytes");
    assert_stopped(&check(&["ls"; 257].join(" | ")), "refuse", "more than 256 commands");
    assert_stopped(&check(&format!("{}ls", "nice ".repeat(2000))), "refuse", "nested");
    assert_eq!(check(&["ls"; 256].join(" | "))["outcome"], "insert");
    let plan = sandbox.json(&["--json", &"please show it ".repeat(200)]);
    assert_stopped(&plan, "no_plan", "longer than 2000 characters");
}

#[test]
fn endless_input_is_refused_without_being_read() {
    let output = Sandbox::empty().program("sh").args(["-c", "yes | oterminus check -"]).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("longer than"), "{output:?}");
}

#[test]
fn bytes_that_are_not_utf8_are_met_calmly_anywhere() {
    let stray = OsStr::from_bytes(b"caf\xe9");
    let sandbox = Sandbox::new().with_env("STRAY", stray).with_env("OTERMINUS_UNKNOWN", stray);
    sandbox.write(sandbox.path(stray).join(stray), "found\n");
    assert_eq!(each_call_under(&sandbox, r#"cd "$STRAY" && exec "$@""#).count(), CALLS.len());
    for call in CALLS {
        assert_calm(&sandbox.oterminus(call).arg(stray).output().unwrap(), call);
    }
    sandbox.oterminus(&["--yes", "cat"]).arg(sandbox.path(stray).join(stray)).assert().stdout("found\n");
}

#[test]
fn a_bare_environment_changes_no_result() {
    let statuses =
        |script| each_call_under(&Sandbox::new(), script).map(|done| done.status).collect::<Vec<_>>();
    let usual = statuses(r#"exec "$@""#);
    assert_eq!(statuses(r#"LANG=C LC_ALL=C TERM=dumb TZ=Nowhere exec "$@""#), usual);
    assert_eq!(statuses(r#"exec "$@" <&- >&- 2>&-"#), usual);
}

#[test]
fn without_a_home_files_go_to_the_runtime_folder() {
    let sandbox = Sandbox::new();
    assert!(each_call_under(&sandbox, r#"unset HOME; exec "$@""#).all(|done| done.status.code() != Some(2)));
    assert!(sandbox.runtime.join("oterminus/.oterminus/audit.jsonl").exists());
}

#[test]
fn a_deleted_working_directory_is_explained() {
    let sandbox = Sandbox::empty();
    let script = r#"mkdir gone && cd gone && rmdir ../gone && exec "$@""#;
    for output in each_call_under(&sandbox, script).filter(|output| !output.status.success()) {
        assert!(String::from_utf8_lossy(&output.stderr).contains("cd to another"), "{output:?}");
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let sandbox = Sandbox::new();
    for call in CALLS {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output =
            sandbox.program("oterminus").args(call).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert_calm(&output, call);
        assert!(!String::from_utf8_lossy(&output.stderr).contains("Broken pipe"), "{call:?}: {output:?}");
    }
}

#[test]
fn a_narrow_terminal_still_shows_the_whole_command() {
    let sandbox = Sandbox::new();
    for call in CALLS {
        let status = Terminal::sized(sandbox.program("oterminus").args(call), 24, 20).wait_for_exit();
        assert!(status.signal().is_none() && status.exit_code() != 101, "{call:?}");
    }
    let line = "mv notes.txt README.md data.csv docs";
    Terminal::sized(sandbox.program("oterminus").args(["--dry-run", line]), 24, 20).wait_for(line);
}

#[test]
fn colour_follows_the_terminal_and_no_color() {
    let sandbox = Sandbox::empty();
    for (name, value, is_coloured) in
        [("TERM", "xterm", true), ("TERM", "dumb", false), ("NO_COLOR", "1", false)]
    {
        let terminal = Terminal::start(sandbox.program("oterminus").args(["check", "ls"]).env(name, value));
        terminal.wait_for("structured").wait_until("the colours", |screen| {
            let is_plain = |column| screen.cell(0, column).unwrap().fgcolor() == vt100::Color::Default;
            (0..40).all(is_plain) != is_coloured
        });
    }
}
