//! The integration, in real shells on a pseudo-terminal.

mod fix;
mod follow_up;
mod hook;
mod load;
mod many;
mod memory;
mod neighbours;
mod one_shot;
mod picker;
mod previews;
mod promises;
mod protect;
mod recipes;
mod setups;
mod widget;

use crate::support::fake_server::{FakeServer, Reply};
use crate::support::sandbox::Sandbox;
use crate::support::session::Shell;

const HARMLESS: (&str, &str) = ("show the first 3 lines of notes.txt", "head -n 3 notes.txt");
const DESTRUCTIVE: (&str, &str) = ("delete notes.txt", "rm notes.txt");
const AGAIN: &str = "again to insert";
const CTRL_U: &str = "\x15";

/// Runs a test once in each shell, in a folder that holds `notes.txt` and `src/main.py`.
fn in_each_shell(test: impl Fn(Shell, Sandbox)) {
    for shell in Shell::ALL {
        eprintln!("in {}", shell.name());
        test(shell, small_project());
    }
}

fn small_project() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.write("notes.txt", "first note\nsecond note\n");
    sandbox.write("src/main.py", "print(1)\n");
    sandbox
}

/// Leaves what the rules decline to a model that gives these replies.
fn with_model(sandbox: Sandbox, replies: impl IntoIterator<Item = Reply>) -> (Sandbox, FakeServer) {
    let server = FakeServer::with_models(&["fake"]);
    server.script(replies);
    let sandbox = sandbox.with_env("OTERMINUS_PLANNER", "auto").with_env("OTERMINUS_MODEL", "fake");
    (sandbox.with_env("OLLAMA_HOST", server.url()), server)
}

/// The kinds of event in the audit log, with any exit status: `planned inserted line_run:0`.
fn events(sandbox: &Sandbox) -> String {
    let describe =
        |event: &serde_json::Value| match (event["event"].as_str().unwrap(), event["status"].as_i64()) {
            (kind, Some(status)) => format!("{kind}:{status}"),
            (kind, None) => kind.into(),
        };
    sandbox.audit().iter().map(describe).collect::<Vec<_>>().join(" ")
}
