//! Other processes, other users and full disks.

use std::fs::{self, File};
use std::os::unix::fs::{PermissionsExt, chown};

use super::{assert_says, destroy, listing, sandbox, says};
use crate::support::terminal::Terminal;
use crate::support::tree::Tree;

fn is_root() -> bool {
    nix::unistd::geteuid().is_root()
}

#[test]
fn what_is_moved_into_a_folder_that_is_then_removed_counts_as_deleted() {
    let sandbox = sandbox();
    let line = "mkdir x && mv docs/* x && rm -r x";
    assert_says(&sandbox, &["--yes", line], 126, "needs a word typed");
    let before = Tree::of(&sandbox.project);
    destroy(&sandbox, &[line]);
    says(&sandbox, &["undo", "--yes"], 0);
    before.assert_is(&sandbox.project);
}

#[test]
fn a_command_that_is_still_running_is_left_alone() {
    let sandbox = sandbox();
    let mut running = Terminal::start(sandbox.program("oterminus").arg("rm -i notes.txt"));
    running.wait_for("Type EXECUTE").send("EXECUTE\r").wait_for("remove");
    assert_says(&sandbox, &["undo", "--yes"], 1, "run 1 has not ended");
    says(&sandbox, &["undo", "--purge", "--yes"], 0);
    assert!(listing(&sandbox).contains("running"));
    running.send("y\r");
    assert!(running.wait_for_exit().success() && !sandbox.path("notes.txt").exists());
    says(&sandbox, &["undo", "--yes"], 0);
    assert_eq!(sandbox.read("notes.txt"), "buy milk\n");
}

#[test]
fn a_store_that_is_read_only_or_anothers_gives_no_promise() {
    let sandbox = sandbox();
    let store = sandbox.state("snapshots");
    fs::create_dir_all(&store).unwrap();
    // Nothing is read-only to root, and nobody else can give a folder away.
    match is_root() {
        true => chown(&store, Some(1), None).unwrap(),
        false => fs::set_permissions(&store, fs::Permissions::from_mode(0o500)).unwrap(),
    }
    assert_says(&sandbox, &["--dry-run", "rm notes.txt"], 0, "cannot be undone: snapshots cannot be kept in");
}

#[test]
fn root_keeps_its_files_out_of_another_users_home() {
    let sandbox = sandbox();
    if is_root() {
        chown(&sandbox.home, Some(1), None).unwrap();
    }
    let settings = sandbox.json(&["config", "show", "--json"]);
    let audit = settings["settings"]["audit_log_path"]["value"].as_str().unwrap();
    assert_eq!(audit.starts_with(sandbox.home.to_str().unwrap()), !is_root(), "{audit}");
}

#[test]
fn undo_and_purge_work_when_nothing_more_can_be_written() {
    let sandbox = sandbox();
    let before = Tree::of(&sandbox.project);
    says(&sandbox, &["--yes", "mkdir made"], 0);
    destroy(&sandbox, &["rm -r docs notes.txt"]);
    // With no file allowed to grow, every write fails as on a full disk.
    let script = "trap '' XFSZ; ulimit -f 0; oterminus undo --yes && oterminus undo --purge --yes";
    let output = sandbox.program("sh").args(["-c", script]).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && said.contains("cannot write"), "{said}");
    assert_eq!(Tree::of(&sandbox.project).without("made"), before);
    assert_eq!(listing(&sandbox), "");
}

#[test]
fn a_suspended_undo_holds_up_only_its_own_snapshot_and_not_for_long() {
    let sandbox = sandbox();
    says(&sandbox, &["--yes", "mkdir one"], 0);
    let lock = File::options().write(true).open(sandbox.state("snapshots/1/lock")).unwrap();
    lock.lock().unwrap();
    says(&sandbox, &["--yes", "mkdir two"], 0);
    says(&sandbox, &["undo", "--yes"], 0);
    assert_says(&sandbox, &["undo", "--yes"], 1, "another oterminus is using");
    assert!(sandbox.path("one").exists() && !sandbox.path("two").exists());
}

#[test]
fn the_id_of_a_snapshot_is_not_given_again() {
    let sandbox = sandbox().with_env("OTERMINUS_AUDIT_ENABLED", "false");
    says(&sandbox, &["--yes", "mkdir one"], 0);
    fs::remove_file(sandbox.state("last-id")).unwrap();
    says(&sandbox, &["--yes", "mkdir two"], 0);
    sandbox.write(sandbox.state("last-id"), "0\n");
    says(&sandbox, &["--yes", "mkdir three"], 0);
    assert_eq!(listing(&sandbox).lines().map(|row| &row[..1]).collect::<Vec<_>>(), ["1", "2", "3"]);
}

#[test]
fn a_pause_does_not_block_undo() {
    let sandbox = sandbox();
    says(&sandbox, &["--yes", "mkdir made"], 0);
    says(&sandbox, &["pause"], 0);
    says(&sandbox, &["undo", "--yes"], 0);
    assert!(!sandbox.path("made").exists());
}

#[test]
fn a_request_with_a_leading_space_is_in_no_log_and_can_be_undone() {
    let sandbox = sandbox().with_env("OTERMINUS_HISTORY_ENABLED", "true");
    says(&sandbox, &["--yes", " mkdir hush"], 0);
    assert!(sandbox.audit().is_empty() && !sandbox.state("history.jsonl").exists());
    assert!(listing(&sandbox).contains("began with a space") && !listing(&sandbox).contains("hush"));
    says(&sandbox, &["undo", "--yes"], 0);
    assert!(!sandbox.path("hush").exists());
}
