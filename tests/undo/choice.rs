//! Which run a bare `undo` takes.

use super::{assert_says, destroy, sandbox, says};
use crate::support::sandbox::Sandbox;

/// What a call says when it is made from that shell and folder. A shell is known by its process id.
fn from(sandbox: &Sandbox, shell: u32, folder: &str, args: &[&str]) -> String {
    let mut call = sandbox.oterminus(args);
    call.env("OTERMINUS_SESSION", shell.to_string()).current_dir(sandbox.path(folder));
    String::from_utf8_lossy(&call.output().unwrap().stderr).into()
}

#[test]
fn it_takes_this_shells_last_command_then_this_folders_and_names_any_other() {
    let sandbox = sandbox();
    let (ours, theirs) = (std::process::id(), std::os::unix::process::parent_id());
    from(&sandbox, ours, "docs", &["--yes", "mkdir ours"]);
    from(&sandbox, theirs, ".", &["--yes", "mkdir here"]);
    from(&sandbox, theirs, "docs", &["--yes", "mkdir elsewhere"]);
    let undo = || from(&sandbox, ours, ".", &["undo", "--yes"]);
    for expected in ["undo mkdir ours", "undo mkdir here", "`oterminus undo 3` takes back `mkdir elsewhere`"]
    {
        let said = undo();
        assert!(said.contains(expected), "{said}");
    }
    assert!(sandbox.path("docs/elsewhere").exists() && !sandbox.path("here").exists());
}

#[test]
fn it_says_that_it_passes_over_what_cannot_be_undone() {
    let sandbox = sandbox();
    says(&sandbox, &["--yes", "mkdir made"], 0);
    destroy(&sandbox, &["shred -u notes.txt"]);
    assert_says(&sandbox, &["undo", "2"], 1, "run 2 cannot be undone: it is meant to destroy");
    assert_says(
        &sandbox,
        &["undo", "--yes"],
        0,
        "passes over: run 2 (`shred -u notes.txt`), which cannot be undone",
    );
    assert!(!sandbox.path("made").exists());
}

#[test]
fn a_run_in_conflict_does_not_bar_the_way_to_the_one_before() {
    let sandbox = sandbox();
    says(&sandbox, &["--yes", "mkdir made"], 0);
    says(&sandbox, &["--yes", "cp notes.txt copy.txt"], 0);
    sandbox.write("copy.txt", "newer work\n");
    assert_says(&sandbox, &["undo", "--dry-run"], 0, "undo mkdir made");
    // Unasked, it goes further back only once the conflict has been shown.
    assert_says(&sandbox, &["undo", "--yes"], 1, "`oterminus undo 1` takes back the command before it");
    assert!(sandbox.path("made").exists());
    assert_says(&sandbox, &["undo", "--yes"], 0, "passes over: run 2");
    assert!(!sandbox.path("made").exists());
    assert_eq!(sandbox.read("copy.txt"), "newer work\n");
}
