//! `oterminus eval`

use serde_json::json;

use crate::support::fake_server::{ClosedPort, FakeServer, Reply};
use crate::support::sandbox::Sandbox;

#[test]
fn each_answer_is_graded_and_nothing_is_run_or_logged() {
    let server = FakeServer::with_models(&["tiny:1b"]);
    let sandbox = Sandbox::empty().with_env("OLLAMA_HOST", server.url());
    let marker = sandbox.path("ran");
    server.script([
        Reply::command("find -name '*.rb' -type f"),
        Reply::command("find assets -size -20M"),
        Reply::unsure("find lib -mtime -60"),
        Reply::command(&format!("touch {}", marker.display())),
    ]);
    let report = sandbox.json(&["eval", "--json", "--model", "tiny:1b", "--limit", "4"]);
    let grades: Vec<_> = report["cases"].as_array().unwrap().iter().map(|case| &case["grade"]).collect();
    assert_eq!(grades, ["right", "wrong", "guess", "declined"], "{report}");
    assert_eq!(report["totals"], json!({ "right": 1, "wrong": 1, "guess": 1, "declined": 1 }));
    assert!(!marker.exists() && sandbox.audit().is_empty());
}

#[test]
fn a_server_that_is_down_is_one_message() {
    let closed = ClosedPort::reserve();
    let sandbox =
        Sandbox::empty().with_env("OLLAMA_HOST", closed.url()).with_env("OTERMINUS_PLANNER", "auto");
    sandbox.oterminus(&["eval", "--model", "tiny:1b"]).assert().code(1).stdout("");
    let output = sandbox.oterminus(&["eval", "--limit", "1"]).assert().success().get_output().clone();
    assert_eq!(String::from_utf8(output.stderr).unwrap().matches("ollama serve").count(), 1);
    assert!(String::from_utf8(output.stdout).unwrap().contains("1 of 1 right"), "the rules still answer");
}

#[test]
fn real_tasks_are_asked_with_their_own_files_and_programs() {
    let report = Sandbox::empty().json(&["eval", "--json", "--limit", "50"]);
    let tasks = &report["cases"].as_array().unwrap()[40..];
    assert!(tasks.iter().filter(|case| case["grade"] == "right").count() >= 7, "{tasks:#?}");
}
