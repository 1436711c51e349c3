//! `oterminus undo`, and the snapshots that the executor takes. `src/undo/tests` has the property tests.

mod choice;
mod git;
mod review;
mod trouble;

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::process::{Child, Stdio};

use crate::support::sandbox::Sandbox;
use crate::support::terminal::Terminal;
use crate::support::tree::Tree;
use crate::support::wait_until;

/// Enough that a snapshot or a restore is still under way when the kill comes.
const MANY: usize = 1500;

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::empty().with_env("OTERMINUS_SCOPE", "extended");
    sandbox.write("notes.txt", "buy milk\n");
    sandbox.write("docs/guide.md", "# Guide\n");
    sandbox
}

/// What it says on standard error.
#[track_caller]
fn says(sandbox: &Sandbox, args: &[&str], status: i32) -> String {
    String::from_utf8_lossy(&sandbox.oterminus(args).assert().code(status).get_output().stderr).into()
}

#[track_caller]
fn assert_says(sandbox: &Sandbox, args: &[&str], status: i32, expected: &str) {
    let said = says(sandbox, args, status);
    assert!(said.contains(expected), "{said}");
}

fn asked_to_destroy(sandbox: &Sandbox, args: &[&str]) -> Terminal {
    let terminal = Terminal::start(sandbox.program("oterminus").args(args));
    terminal.wait_for("Type EXECUTE");
    terminal
}

fn destroy(sandbox: &Sandbox, args: &[&str]) {
    let mut terminal = asked_to_destroy(sandbox, args);
    terminal.send("EXECUTE\r");
    assert!(terminal.wait_for_exit().success(), "{}", terminal.screen());
}

fn listing(sandbox: &Sandbox) -> String {
    String::from_utf8(sandbox.oterminus(&["undo", "--list"]).output().unwrap().stdout).unwrap()
}

#[test]
fn a_move_is_undone_and_redone_with_no_terminal() {
    let sandbox = sandbox();
    let before = Tree::of(&sandbox.project);
    assert_says(&sandbox, &["--yes", "mv notes.txt docs/"], 0, "can be undone");
    let after = Tree::of(&sandbox.project);
    assert_says(&sandbox, &["undo", "--yes"], 0, "docs/notes.txt -> notes.txt");
    before.assert_is(&sandbox.project);
    assert_says(&sandbox, &["undo", "--yes"], 1, "`oterminus undo 2` takes that undo back");
    assert_says(&sandbox, &["undo", "1"], 1, "already been undone");
    assert_says(&sandbox, &["rerun", "2"], 2, "was an undo");
    assert_says(&sandbox, &["undo", "2", "--yes"], 0, "redo mv notes.txt docs/");
    after.assert_is(&sandbox.project);
}

#[test]
fn a_deletion_is_previewed_and_undone_only_after_a_yes() {
    let sandbox = sandbox();
    let before = Tree::of(&sandbox.project);
    destroy(&sandbox, &["rm -r docs notes.txt"]);
    assert_says(&sandbox, &["undo"], 126, "no terminal");
    for (reply, status) in [("\r", 126), ("y\r", 0)] {
        assert!(!sandbox.path("docs").exists());
        let mut terminal = Terminal::start(sandbox.program("oterminus").arg("undo"));
        terminal.wait_for("brings back 3 items").wait_for("Undo it? [y/N]").send(reply);
        assert_eq!(terminal.wait_for_exit().exit_code(), status);
    }
    before.assert_is(&sandbox.project);
    let events = sandbox.audit();
    let [planned, dispatched, ended] = &events[events.len() - 3..] else { unreachable!() };
    assert_eq!(
        [&planned["command"], &dispatched["event"], &ended["event"]],
        ["oterminus undo 1", "dispatched", "succeeded"]
    );
}

#[test]
fn newer_work_is_kept_unless_forced() {
    let sandbox = sandbox();
    says(&sandbox, &["--yes", "cp notes.txt copy.txt"], 0);
    sandbox.write("copy.txt", "newer work\n");
    assert_says(&sandbox, &["undo", "--yes"], 1, "copy.txt has changed since");
    assert_eq!(sandbox.read("copy.txt"), "newer work\n");
    says(&sandbox, &["undo", "--yes", "--force"], 0);
    assert!(!sandbox.path("copy.txt").exists());
}

#[test]
fn snapshots_are_private_listed_and_purged() {
    let sandbox = sandbox();
    says(&sandbox, &["--yes", "mkdir one"], 0);
    says(&sandbox, &["--yes", "echo PASSWORD=hunter2hunter2 >> notes.txt"], 0);
    let listed = listing(&sandbox);
    assert!(
        listed.lines().count() == 2 && listed.contains("mkdir one") && !listed.contains("hunter2"),
        "{listed}"
    );
    for entry in walkdir::WalkDir::new(sandbox.state("snapshots")) {
        assert_eq!(entry.unwrap().metadata().unwrap().mode() & 0o077, 0);
    }
    assert_says(&sandbox, &["undo", "--purge"], 126, "--yes");
    assert_says(&sandbox, &["undo", "--purge", "1", "--yes"], 0, "deleted 1 snapshot");
    assert!(!listing(&sandbox).contains("mkdir"));
    says(&sandbox, &["undo", "--purge", "--yes"], 0);
    assert_says(&sandbox, &["undo"], 1, "nothing to undo");
}

#[test]
fn nothing_is_kept_of_a_shredded_file_or_with_no_undo() {
    let sandbox = sandbox();
    assert_says(
        &sandbox,
        &["--dry-run", "shred -u notes.txt"],
        0,
        "cannot be undone: it is meant to destroy",
    );
    assert_says(
        &sandbox,
        &["--dry-run", "--no-undo", "rm notes.txt"],
        0,
        "cannot be undone: undo is turned off",
    );
    destroy(&sandbox, &["cp docs/guide.md a && rm a notes.txt && shred docs/guide.md || true"]);
    destroy(&sandbox, &["--no-undo", "rm -r docs"]);
    assert!(!sandbox.state("snapshots").exists());
}

#[test]
fn shredding_a_file_destroys_the_copies_that_earlier_snapshots_hold() {
    let sandbox = sandbox();
    says(&sandbox, &["--yes", "echo more | tee -a notes.txt docs/guide.md"], 0);
    fs::rename(sandbox.path("notes.txt"), sandbox.path("secret.txt")).unwrap();
    destroy(&sandbox, &["--no-undo", "shred -u secret.txt"]);
    for entry in walkdir::WalkDir::new(sandbox.state("snapshots")).into_iter().map(Result::unwrap) {
        assert!(entry.path().is_dir() || !sandbox.read(entry.path()).contains("buy milk"));
    }
    assert_says(&sandbox, &["undo", "--yes"], 1, "notes.txt is missing from the snapshot");
    assert_eq!(sandbox.read("docs/guide.md"), "# Guide\n");
}

#[test]
fn work_that_git_throws_away_comes_back() {
    let sandbox = Sandbox::new().with_env("OTERMINUS_SCOPE", "extended");
    sandbox.write("notes.txt", "edited\n");
    sandbox.write("src/new.py", "untracked\n");
    let before = Tree::of(&sandbox.project).without(".git");
    let take_back = |line, promise| {
        assert_says(&sandbox, &["--dry-run", line], 0, promise);
        destroy(&sandbox, &[line]);
        assert_ne!(Tree::of(&sandbox.project).without(".git"), before, "{line}");
        says(&sandbox, &["undo", "--yes"], 0);
        assert_eq!(Tree::of(&sandbox.project).without(".git"), before, "{line}");
    };
    for line in ["git clean -fd", "git restore .", "git reset --hard"] {
        take_back(line, "can be undone");
    }
    sandbox.git(&["add", "."]);
    take_back("git reset --hard", "can be undone");
    assert_says(&sandbox, &["--dry-run", "git rm -f notes.txt && shred run.sh"], 0, "meant to destroy");
}

#[test]
fn extraction_and_copying_over_a_folder_are_undone_to_its_mode_and_time() {
    let sandbox = sandbox();
    let script = "mkdir -p docs/empty new/empty && echo new > new/guide.md && chmod 700 new && tar -cf new.tar -C new . \
        && touch -t 202001010000 docs/empty docs";
    assert!(sandbox.program("sh").args(["-c", script]).status().unwrap().success());
    let time = || fs::metadata(sandbox.path("docs/empty")).unwrap().mtime();
    let (before, time_before) = (Tree::of(&sandbox.project), time());
    for line in ["tar -xf new.tar -C docs", "cp -a new/. docs"] {
        destroy(&sandbox, &[line]);
        assert_ne!(time(), time_before);
        says(&sandbox, &["undo", "--yes"], 0);
        before.assert_is(&sandbox.project);
        assert_eq!(time(), time_before, "{line}");
    }
}

#[test]
fn a_large_deletion_says_that_its_space_is_held() {
    let sandbox = sandbox();
    fs::File::create(sandbox.path("big.iso")).unwrap().set_len(500 << 20).unwrap();
    assert_says(&sandbox, &["--dry-run", "rm big.iso"], 0, "undo keeps 500 MB on disk");
    assert_says(&sandbox, &["--dry-run", "echo > big.iso"], 0, "cannot be undone: more than 256 MB");
}

#[test]
fn a_line_is_not_run_once_its_promise_cannot_be_kept() {
    let sandbox = sandbox();
    let mut terminal = asked_to_destroy(&sandbox, &["rm notes.txt"]);
    sandbox.write(sandbox.state("snapshots"), "a file in the way");
    terminal.send("EXECUTE\r").wait_for("--no-undo runs it anyway");
    assert_eq!(terminal.wait_for_exit().exit_code(), 126);
    assert_eq!(sandbox.read("notes.txt"), "buy milk\n");
}

#[test]
fn the_folder_that_the_user_is_in_can_be_brought_back() {
    let sandbox = sandbox();
    let before = Tree::of(&sandbox.project);
    let script = "cd docs && oterminus rm -r ../docs && oterminus undo --yes";
    let mut terminal = Terminal::start(sandbox.program("sh").args(["-c", script]));
    terminal.wait_for("Type EXECUTE").send("EXECUTE\r");
    assert!(terminal.wait_for_exit().success(), "{}", terminal.screen());
    before.assert_is(&sandbox.project);
}

#[test]
fn files_on_another_file_system_are_copied_and_come_back() {
    // Where there is no second file system this still holds, by way of links.
    let other = tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir()).unwrap();
    let sandbox = sandbox().with_env("HOME", other.path());
    let before = Tree::of(&sandbox.project);
    let device = |path: &std::path::Path| path.metadata().unwrap().dev();
    let warns = says(&sandbox, &["--dry-run", "rm notes.txt"], 0).contains("a copy leaves this volume");
    assert_eq!(warns, device(other.path()) != device(&sandbox.project));
    destroy(&sandbox, &["rm -r docs && mv notes.txt todo.txt"]);
    says(&sandbox, &["undo", "--yes"], 0);
    before.assert_is(&sandbox.project);
}

fn crowded() -> Sandbox {
    let sandbox = sandbox();
    for number in 0..MANY {
        sandbox.write(format!("many/{}/{number}.txt", number % 10), format!("file {number}\n"));
    }
    sandbox.with_env("OTERMINUS_PREVIEW_BUDGET_MS", "60000")
}

#[test]
fn a_deletion_that_was_too_large_to_preview_is_saved_all_the_same() {
    let sandbox = crowded().with_env("OTERMINUS_PREVIEW_BUDGET_MS", "1");
    let before = Tree::of(&sandbox.project);
    let mut terminal = asked_to_destroy(&sandbox, &["rm -r many"]);
    terminal.wait_for("cannot be undone").send("EXECUTE\r").wait_for("can be undone after all");
    assert!(terminal.wait_for_exit().success() && !sandbox.path("many").exists());
    says(&sandbox, &["undo", "--yes"], 0);
    before.assert_is(&sandbox.project);
}

fn spawn(sandbox: &Sandbox, args: &[&str]) -> Child {
    sandbox.program("oterminus").args(args).stderr(Stdio::null()).spawn().unwrap()
}

fn kill_when(mut child: Child, mut condition: impl FnMut() -> bool) {
    wait_until("the moment to kill", || condition() || child.try_wait().unwrap().is_some());
    child.kill().unwrap();
    child.wait().unwrap();
}

#[test]
fn killing_a_snapshot_loses_no_file() {
    let sandbox = crowded();
    let before = Tree::of(&sandbox.project);
    let line = "find many -type f -exec touch {} +";
    for (id, blob) in [(1, 20), (2, MANY / 2), (3, MANY)] {
        let sign = sandbox.state(&format!("snapshots/{id}/{blob}"));
        kill_when(spawn(&sandbox, &["--yes", line]), || sign.exists());
        before.assert_is(&sandbox.project);
    }
    listing(&sandbox);
    for folder in fs::read_dir(sandbox.state("snapshots")).unwrap().map(|entry| entry.unwrap().path()) {
        assert!(!folder.is_dir() || folder.join("manifest.jsonl").exists(), "half of a snapshot is left");
    }
}

#[test]
fn a_killed_restore_loses_no_file_and_is_finished_by_the_next() {
    for line in ["rm -r many", "find many -type f -exec truncate -s 0 {} +"] {
        let sandbox = crowded();
        let before = Tree::of(&sandbox.project);
        destroy(&sandbox, &[line]);
        let is_back = |path| fs::metadata(sandbox.path(path)).is_ok_and(|about| about.len() > 0);
        for sign in ["many/0/0.txt", "many/3/3.txt", "many/6/6.txt"] {
            kill_when(spawn(&sandbox, &["undo", "1", "--yes"]), || is_back(sign));
        }
        if listing(&sandbox).lines().any(|row| row.trim_start().starts_with("1 ")) {
            says(&sandbox, &["undo", "1", "--yes"], 0);
        }
        before.assert_is(&sandbox.project);
    }
}
