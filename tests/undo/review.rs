//! Looking before an undo, and undoing only some paths.

use std::fs;

use super::{assert_says, destroy, listing, sandbox, says};
use crate::support::tree::Tree;

#[test]
fn the_list_shows_command_folder_age_and_size() {
    let sandbox = sandbox();
    destroy(&sandbox, &["rm notes.txt"]);
    let folder = sandbox.project.to_str().unwrap();
    assert_eq!(
        listing(&sandbox).split("  ").map(str::trim).filter(|cell| !cell.is_empty()).collect::<Vec<_>>(),
        ["1", "just now", "9 B", folder, "rm notes.txt"]
    );
}

#[test]
fn the_diff_shows_every_kind_of_change_and_changes_nothing() {
    let sandbox = sandbox();
    sandbox.write("logo.png", b"\x89PNG\0");
    sandbox.write("run.sh", "\x1b[2J\ttab");
    sandbox.write("old", "");
    destroy(
        &sandbox,
        &[
            "sed -i s/milk/tea/ notes.txt && rm logo.png run.sh && mv old new && chmod 600 docs/guide.md && mkdir made",
        ],
    );
    let after = Tree::of(&sandbox.project);
    let diff = sandbox.prints(&["undo", "--diff"]);
    for expected in [
        "--- notes.txt\n+++ notes.txt\n@@ -1 +1 @@\n-buy milk\n+buy tea\n",
        "deleted logo.png (5 B)\n",
        "+++ /dev/null\n@@ -1 +0,0 @@\n-\\u{1b}[2J\ttab\n\\ No newline at end of file\n",
        "moved old -> new\n",
        "-> 600\n",
        "created made (folder)\n",
    ] {
        assert!(diff.contains(expected), "{expected:?} is not in:\n{diff}");
    }
    after.assert_is(&sandbox.project);
    sandbox.write("notes.txt", "buy coffee\n");
    let one = sandbox.prints(&["undo", "--diff", "1", "notes.txt"]);
    assert!(one.contains("has changed again since") && !one.contains("deleted logo"), "{one}");
}

#[test]
fn named_paths_are_restored_alone_and_the_rest_later() {
    let sandbox = sandbox();
    sandbox.write("docs/deep/a.md", "a\n");
    let before = Tree::of(&sandbox.project);
    destroy(&sandbox, &["rm -r docs notes.txt"]);
    says(&sandbox, &["--yes", "mkdir later"], 0);
    says(&sandbox, &["undo", "--yes", "./later/../docs/deep/a.md"], 0);
    assert_eq!(sandbox.read("docs/deep/a.md"), "a\n");
    assert!(!sandbox.path("docs/guide.md").exists() && !sandbox.path("notes.txt").exists());
    assert_says(&sandbox, &["undo", "1", "typo.txt"], 1, "run 1 did not change");
    assert_says(&sandbox, &["undo", "typo.txt"], 1, "no one saved command changed typo.txt");
    says(&sandbox, &["undo", "1", "--yes", "notes.txt"], 0);
    says(&sandbox, &["undo", "1", "--yes"], 0);
    fs::remove_dir(sandbox.path("later")).unwrap();
    before.assert_is(&sandbox.project);
}

#[test]
fn a_moved_file_goes_by_either_name_and_one_inside_a_moved_folder_by_the_folder() {
    let sandbox = sandbox();
    says(&sandbox, &["--yes", "mv notes.txt todo.txt && mv docs manual"], 0);
    assert_says(&sandbox, &["undo", "--yes", "manual/guide.md"], 1, "moved along with");
    says(&sandbox, &["undo", "--yes", "todo.txt"], 0);
    assert!(sandbox.path("notes.txt").exists() && sandbox.path("manual").exists());
    says(&sandbox, &["undo", "--yes", "docs/"], 0);
    assert!(!listing(&sandbox).lines().any(|row| row.starts_with("1 ")));
}
