//! Saving commands under words of one's own.

use std::os::unix::fs::PermissionsExt;

use super::*;
use crate::support::session::Session;

fn listing(sandbox: &Sandbox) -> String {
    String::from_utf8(sandbox.oterminus(&["recipes"]).assert().success().get_output().stdout.clone()).unwrap()
}

#[test]
fn the_last_command_is_saved_and_answers_the_key() {
    in_each_shell(|shell, sandbox| {
        let session = Session::start(&sandbox, shell);
        session.run("sort -r notes.txt | head -n 1").run("oterminus save 'last note'");
        session.ask("Last  note?").wait_for_line("sort -r notes.txt | head -n 1").enter();
        session.run(&format!("oterminus --yes {}", HARMLESS.0)).run("oterminus save top");
        assert!(listing(&sandbox).contains(HARMLESS.1), "{}", listing(&sandbox));
    });
}

#[test]
fn recipes_are_replaced_listed_and_removed() {
    let sandbox = small_project();
    for (words, command) in [("tidy up", "ls"), ("Tidy up", "ls src"), ("b", "pwd")] {
        sandbox.oterminus(&["save", words, "--command", command]).assert().success();
    }
    assert_eq!(listing(&sandbox), "b        pwd\nTidy up  ls src\n");
    assert_eq!(sandbox.state("recipes.json").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    sandbox.oterminus(&["recipes", "remove", "tidy", "up"]).assert().success();
    sandbox.oterminus(&["recipes", "remove", "tidy up"]).assert().failure();
    assert_eq!(listing(&sandbox), "b  pwd\n");
}

#[test]
fn a_recipe_is_judged_afresh() {
    let sandbox = small_project();
    sandbox.oterminus(&["save", "keep a copy", "--command", "cp notes.txt copy.txt"]).assert().success();
    let ask = |sandbox: &Sandbox| sandbox.json(&["--dry-run", "--json", "keep a copy"]);
    assert_eq!((&ask(&sandbox)["origin"], &ask(&sandbox)["destructive"]), (&"recipe".into(), &false.into()));
    sandbox.write("copy.txt", "precious");
    assert_eq!(ask(&sandbox)["destructive"], true);
    assert_eq!(ask(&sandbox.with_env("OTERMINUS_POLICY_MODE", "safe"))["outcome"], "refuse");
}

#[test]
fn a_masked_or_malformed_command_is_not_saved() {
    let sandbox = small_project().with_env("OTERMINUS_HISTORY_ENABLED", "true");
    sandbox.oterminus(&["--yes", "echo --token hunter2"]).assert().success();
    let output = sandbox.oterminus(&["save", "log in"]).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("masked"), "{output:?}");
    sandbox.oterminus(&["save", "broken", "--command", "echo 'open"]).assert().failure();
    sandbox.oterminus(&["save", " ", "--command", "ls"]).assert().failure();
    assert_eq!(listing(&sandbox), "");
}

#[test]
fn a_damaged_or_newer_file_is_kept_and_stops_no_request() {
    let sandbox = small_project();
    for content in ["{ broken", r#"{"version": 2, "recipes": []}"#] {
        sandbox.write(sandbox.state("recipes.json"), content);
        sandbox.oterminus(&["save", "list", "--command", "ls"]).assert().failure();
        assert_eq!(sandbox.read(sandbox.state("recipes.json")), content);
        let output = sandbox.oterminus(&["--dry-run", HARMLESS.0]).assert().success().get_output().clone();
        assert!(String::from_utf8_lossy(&output.stderr).contains("recipes.json"));
    }
}

#[test]
fn saves_from_several_shells_at_once_are_all_kept() {
    let sandbox = small_project();
    let save = |n| sandbox.oterminus(&["save", &format!("number {n}"), "--command", "ls"]).assert().success();
    std::thread::scope(|scope| (0..8).for_each(|n| drop(scope.spawn(move || save(n)))));
    assert_eq!(listing(&sandbox).lines().count(), 8);
}
