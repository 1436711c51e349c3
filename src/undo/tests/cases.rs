//! One behaviour each.

use std::fs;
use std::os::unix::fs::MetadataExt;

use super::super::conflict::Conflict;
use super::super::{Error, Obstacle, Promise, Restoration, Run, Wish};
use super::Bench;
use crate::judge::Irreversible;

pub fn conflicts(plan: &Restoration) -> Vec<(&str, Conflict)> {
    plan.conflicts.iter().map(|(path, why)| (path.file_name().unwrap().to_str().unwrap(), *why)).collect()
}

#[test]
fn the_promise_says_what_is_held_or_why_not() {
    let mut bench = Bench::with("printf 12345 > a; mkdir d; mkfifo d/pipe; head -c 1100000 /dev/zero > big");
    (bench.settings.undo_max_copy_mb, bench.settings.undo_max_total_mb) = (1, 2);
    assert_eq!(bench.promise("ls"), Promise::Nothing);
    assert_eq!(bench.promise("rm a big").terms().unwrap().held, 1_100_005);
    assert_eq!(bench.promise("mv big d").terms().unwrap().held, 0);
    assert_eq!(bench.promise("echo > big"), Promise::Not(Obstacle::TooBigToCopy(1)));
    assert_eq!(bench.promise("rm -r d"), Promise::Not(Obstacle::Special(bench.work.join("d/pipe"))));
    assert_eq!(bench.promise("shred a"), Promise::Not(Obstacle::Irreversible(Irreversible::Shredded)));
    assert_eq!(bench.promise("rm a; frobnicate"), Promise::Not(Obstacle::Unlisted));
    bench.settings.undo_max_total_mb = 1;
    assert_eq!(bench.promise("rm big"), Promise::Not(Obstacle::TooBigToKeep(1)));
    bench.settings.undo_enabled = false;
    assert_eq!(bench.promise("rm a"), Promise::Not(Obstacle::TurnedOff));
    assert!(!bench.settings.paths.state.exists());
}

#[test]
fn what_changed_since_is_left_until_forced_and_even_then_can_be_had_back() {
    let mut bench = Bench::with("echo a > a; echo b > b; echo c > c");
    let before = bench.tree();
    let id = bench.run("rm a b && echo mine > c && mkdir d");
    bench.shell("echo newer > a; echo newer >> c; echo newer > d/e");
    let plan = bench.plan(id, false);
    assert_eq!(conflicts(&plan), [("a", Conflict::New), ("c", Conflict::Changed), ("e", Conflict::New)]);
    bench.apply(&plan);
    assert_eq!(
        ["a", "b", "c", "d/e"].map(|name| bench.read(name)),
        ["newer\n", "b\n", "mine\nnewer\n", "newer\n"]
    );

    let newer = bench.tree();
    let forced = bench.apply(&bench.plan(id, true));
    assert_eq!(bench.differences(&before).len(), 1, "only the folder's own time differs");
    bench.undo(forced);
    bench.assert_is(&newer);
}

#[test]
fn a_move_is_not_reversed_onto_a_newcomer_or_with_newer_content() {
    let mut bench = Bench::with("echo a > a; echo b > b; echo c > c; echo old > y");
    let id = bench.run("mv a x && mv b y && mv c z");
    bench.shell("echo newcomer > a; echo edited >> y; rm z");
    let plan = bench.plan(id, false);
    assert_eq!(conflicts(&plan), [("a", Conflict::New), ("y", Conflict::Changed), ("z", Conflict::Gone)]);
    assert_eq!(plan.changes().count(), 0);
    bench.apply(&bench.plan(id, true));
    assert_eq!(["a", "b", "y"].map(|name| bench.read(name)), ["a\n", "b\nedited\n", "old\n"]);
}

#[test]
fn nothing_is_restored_through_a_link_that_took_a_folders_place() {
    let mut bench = Bench::with("mkdir d elsewhere; echo a > d/a");
    let id = bench.run("rm d/a");
    bench.shell("rmdir d; ln -s elsewhere d");
    let plan = bench.plan(id, true);
    assert_eq!(conflicts(&plan), [("a", Conflict::Unreachable)]);
    bench.apply(&plan);
    assert!(!bench.work.join("elsewhere/a").exists());
}

#[test]
fn a_later_write_through_another_link_does_not_reach_the_snapshot() {
    let mut bench = Bench::with("echo first > a; ln a b");
    let id = bench.run("rm a");
    assert_eq!(fs::metadata(bench.work.join("b")).unwrap().nlink(), 1);
    bench.shell("echo second > b");
    bench.undo(id);
    assert_eq!([bench.read("a"), bench.read("b")], ["first\n", "second\n"]);
}

#[test]
fn two_names_of_one_file_that_take_each_others_place_are_undone_and_redone() {
    for line in ["mv a c && mv b a", "rm a && mv b a"] {
        let mut bench = Bench::with("echo first > a; ln a b");
        let before = bench.tree();
        let id = bench.run(line);
        let after = bench.tree();
        let undo = bench.undo(id);
        bench.assert_is(&before);
        bench.undo(undo);
        bench.assert_is(&after);
    }
}

#[test]
fn a_file_is_not_joined_to_a_name_that_is_itself_being_restored() {
    let mut bench = Bench::with("echo one > a; echo two > b; ln a b ..");
    let id = bench.run("mv b a");
    bench.undo(id);
    assert_eq!([bench.read("a"), bench.read("b")], ["one\n", "two\n"]);
}

#[test]
fn a_line_that_enters_a_folder_through_a_link_is_undone() {
    let mut bench = Bench::with("mkdir d; echo a > d/a; ln -s d link");
    let before = bench.tree();
    let id = bench.run("cd link && rm a && touch b");
    bench.undo(id);
    bench.assert_is(&before);
}

#[test]
fn a_command_that_changed_nothing_leaves_no_snapshot_and_no_link() {
    let mut bench = Bench::with("echo a > a");
    let before = bench.tree();
    bench.run("rm -i a");
    bench.assert_is(&before);
    assert_eq!(bench.store().ids(), [0; 0]);
}

#[test]
fn commands_are_undone_one_after_another() {
    let mut bench = Bench::with("echo a > a");
    let before = bench.tree();
    let ids =
        ["mkdir d", "mv a d/b", "echo more >> d/b", "chmod 600 d/b", "rm -r d"].map(|line| bench.run(line));
    for id in ids.into_iter().rev() {
        bench.undo(id);
    }
    bench.assert_is(&before);
}

#[test]
fn folders_that_a_command_shut_are_opened_again() {
    let mut bench = Bench::with("mkdir -p d/e; echo a > d/e/a");
    let before = bench.tree();
    for line in ["chmod -R 600 d", "chmod 000 d/e/a d/e d", "cp -r d copy && chmod -R a-w copy"] {
        let id = bench.run(line);
        bench.undo(id);
        bench.assert_is(&before);
    }
}

#[test]
fn an_unsealed_snapshot_restores_what_is_missing_and_replaces_nothing_unforced() {
    let mut bench = Bench::with("echo a > a; echo b > b; echo c > c");
    let id = bench.start("rm a && echo new > b && mv c d");
    let plan = bench.plan(id, false);
    assert_eq!(conflicts(&plan), [("b", Conflict::Unsealed)]);
    bench.apply(&plan);
    assert_eq!(["a", "b", "c"].map(|name| bench.read(name)), ["a\n", "new\n", "c\n"]);
    bench.apply(&bench.plan(id, true));
    assert_eq!(["a", "b", "c"].map(|name| bench.read(name)), ["a\n", "b\n", "c\n"]);
}

#[test]
fn a_change_after_the_preview_stops_the_undo() {
    let mut bench = Bench::with("echo a > a");
    let id = bench.run("rm a");
    let plan = bench.plan(id, false);
    bench.shell("echo newer > a");
    assert!(matches!(plan.apply(&bench.store(), 99), Err(Error::Stale)));
    assert_eq!(bench.read("a"), "newer\n");
}

#[test]
fn a_damaged_or_newer_snapshot_is_reported_and_kept() {
    let mut bench = Bench::with("echo a > a; echo b > b");
    let (damaged, newer) = (bench.run("rm a"), bench.run("rm b"));
    fs::write(bench.store().folder(damaged).join("manifest.jsonl"), "{").unwrap();
    fs::write(bench.store().folder(newer).join("manifest.jsonl"), "{\"version\":3}\n").unwrap();
    assert_eq!(bench.store().list(), []);
    assert!(matches!(
        Restoration::plan(&bench.store(), damaged, &Wish::default()),
        Err(Error::Damaged { .. })
    ));
    assert!(matches!(Restoration::plan(&bench.store(), newer, &Wish::default()), Err(Error::Newer(_))));
}

#[test]
fn extended_attributes_come_back_with_a_copy_and_a_folder() {
    for (setup, line) in [("echo a > a", "gzip a"), ("mkdir a", "rm -r a")] {
        let mut bench = Bench::with(setup);
        let path = bench.work.join("a");
        let supported =
            rustix::fs::setxattr(&path, "user.tag", b"red", rustix::fs::XattrFlags::empty()).is_ok();
        let id = bench.run(line);
        bench.undo(id);
        let mut value = [0; 3];
        assert_eq!(
            rustix::fs::getxattr(&path, "user.tag", &mut value).is_ok() && value == *b"red",
            supported
        );
    }
}

#[test]
fn a_deletion_that_a_shell_witnessed_is_as_good_as_sealed() {
    let mut bench =
        Bench::with("mkdir -p d/e && echo 1 | tee a d/b d/e/c && ln -s a link && touch -d 2001-01-01 d");
    let witness = |bench: &Bench, line| {
        let (judged, id) = (bench.judge(line), bench.last_id + 1);
        super::super::save(
            Run { id, judged: &judged, cwd: &bench.work, is_private: false, keeper: None },
            &bench.settings,
        )
        .unwrap();
        super::super::Witness::of(id, &bench.settings)
    };
    for line in ["rm link", "rm a; touch x", "rm a; chmod 700 d", "mv a x"] {
        assert!(witness(&bench, line).is_none(), "{line}");
        bench.store().purge(1).unwrap();
    }
    let (before, line) = (bench.tree(), "rm -r a d/e");
    let witness = witness(&bench, line).unwrap();
    assert_eq!(witness.doomed, ["a", "d/e"].map(|name| bench.work.join(name).display().to_string()));
    bench.last_id = 1;
    bench.shell(line);
    fs::write(witness.mark, "").unwrap();
    bench.shell("echo new > a");
    let plan = bench.plan(1, false);
    assert_eq!(conflicts(&plan), [("a", Conflict::New)]);
    bench.apply(&plan);
    let mut differences = bench.differences(&before);
    differences.retain(|row| row.starts_with("\"d"));
    assert_eq!((differences, bench.read("a")), (Vec::new(), "new\n".into()));
}
