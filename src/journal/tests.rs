use std::fs::{self, File};

use super::*;
use crate::config::{Paths, private};

fn settings() -> (tempfile::TempDir, Settings) {
    let root = tempfile::tempdir().unwrap();
    let settings = Settings::defaults(Paths::new(Some(root.path().join("home")), root.path().join("run")));
    (root, settings)
}

fn plan(input: &str) -> Planned {
    Planned { input: input.into(), outcome: "run".into(), ..Planned::default() }
}

fn states(tail: Tail) -> Vec<String> {
    Entry::fold(tail).map(|entry| entry.state.to_string()).collect()
}

#[test]
fn a_run_is_abandoned_once_and_only_when_nobody_holds_it() {
    let (_root, settings) = settings();
    let journal = Journal::open(&settings);
    let [finished, held] = ["a", "b"].map(|input| journal.planned(plan(input)).unwrap());
    journal.dispatched(&finished).unwrap();
    journal.dispatched(&held).unwrap();
    journal.ended(&finished, Ending::Failed { status: 3 }).unwrap();
    assert_eq!(states(journal.history().unwrap()), ["running", "failed (3)"]);
    drop(held);
    // A child that another test is starting shares the lock until it calls exec.
    File::open(settings.paths.state.join("running/2")).unwrap().lock().unwrap();
    assert_eq!(states(journal.history().unwrap()), ["abandoned", "failed (3)"]);
    journal.reap();
    assert_eq!(journal.audit().unwrap().tail().count(), 6);
}

#[test]
fn a_later_process_can_say_what_became_of_an_inserted_line() {
    let (_root, settings) = settings();
    let journal = Journal::open(&settings);
    let run = journal.planned(plan("a")).unwrap();
    journal.ended(&run, Ending::Inserted).unwrap();
    let edited = |line: &str| Ending::LineEdited { line: Some(line.into()), status: 1 };
    Journal::open(&settings).ended(&Run::from_id(run.id()), edited("TOKEN=abc b")).unwrap();
    assert_eq!(journal.find(run.id()).unwrap().unwrap().state, State::Ended(edited("TOKEN=[REDACTED] b")));
}

#[test]
fn a_full_log_rotates_and_is_still_read() {
    let (_root, settings) = settings();
    let journal = Journal::open(&settings);
    let log = journal.audit().unwrap();
    for round in 0..KEPT_FILES + 2 {
        journal.planned(plan("a")).unwrap();
        let full = fs::read(log.path()).unwrap();
        assert_eq!(full.iter().filter(|byte| **byte == b'\n').count(), 1, "round {round}");
        // A hole, then the event again, makes a full file that costs no disk.
        let file = File::create(log.path()).unwrap();
        std::os::unix::fs::FileExt::write_all_at(&file, &[b"\n", &full[..]].concat(), ROTATE_AT).unwrap();
    }
    assert_eq!(log.tail().filter_map(|event| event.id).collect::<Vec<_>>(), [11, 10, 9, 8, 7, 6, 5, 4, 3, 2]);
    log.clear().unwrap();
    assert_eq!(log.files().iter().filter(|file| file.exists()).count(), 1);
}

#[test]
fn an_enormous_request_is_cut_and_stays_readable() {
    let (_root, settings) = settings();
    let journal = Journal::open(&settings);
    let text = "\u{1}é".repeat(15_000);
    let run = journal.planned(Planned { reasons: vec![text.clone(); 8], ..plan(&text) }).unwrap();
    assert!(journal.find(run.id()).unwrap().unwrap().input_redacted);
}

#[test]
fn damage_costs_only_the_lines_that_it_touches() {
    let (_root, settings) = settings();
    let journal = Journal::open(&settings);
    for _ in 0..30 {
        journal.planned(plan("some words é")).unwrap();
    }
    let whole = fs::read(&settings.audit_log_path).unwrap();
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..100 {
        let mut bytes = whole[..whole.len() - random.usize(..100)].to_vec();
        let at = random.usize(..bytes.len());
        bytes[at] = random.u8(..);
        fs::write(&settings.audit_log_path, &bytes).unwrap();
        let run = journal.planned(plan("after")).unwrap();
        let ids: Vec<_> = journal.audit().unwrap().tail().map(|event| event.id).collect();
        assert!(ids[0] == Some(run.id()) && ids.len() >= 28, "{ids:?}");
        assert!(fs::read(&settings.audit_log_path).unwrap().starts_with(&bytes));
    }
}

#[test]
fn the_cap_counts_only_today_and_a_pause_stops_everything() {
    let (_root, mut settings) = settings();
    settings.remote_daily_cap = 2;
    private::write(&settings.paths.state.join("remote-calls"), b"2001-01-01 50").unwrap();
    let journal = Journal::open(&settings);
    let call = || journal.remote_call("example.com", "big");
    call().unwrap();
    journal.set_paused(true).unwrap();
    assert!(matches!(call(), Err(Error::Paused)));
    assert!(matches!(journal.dispatched(&Run::from_id(1)), Err(Error::Paused)));
    journal.set_paused(false).unwrap();
    call().unwrap();
    assert!(matches!(call(), Err(Error::CapReached(2))));
    assert_eq!(journal.remote_calls_today(), 2);
}
