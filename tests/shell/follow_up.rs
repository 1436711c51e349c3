//! A command with a comment after it.

use super::*;
use crate::support::session::{KEY, Session};

#[test]
fn a_comment_revises_the_command_by_rule_and_then_by_model() {
    in_each_shell(|shell, sandbox| {
        let (sandbox, server) = with_model(sandbox, [Reply::command("tail -n 3 notes.txt")]);
        let session = Session::start(&sandbox, shell);
        let revised = "find . -type f -name '*.py'";
        session.ask("find . -type f # only the python ones").expect("revised", revised);
        session.press(" # count them").press(KEY).wait_for_line(&format!("{revised} | wc -l"));
        assert!(server.chats().is_empty());
        session.enter().expect("1\n", "");
        assert_eq!(events(&sandbox), "planned inserted planned line_dropped inserted line_run:0");
        session.ask("head -n 3 notes.txt # as seen from the far side");
        session.expect("revised by model", "tail -n 3 notes.txt");
        assert!(server.chats()[0].body.to_string().contains("head -n 3 notes.txt"));
    });
}

#[test]
fn a_comment_that_is_not_understood_leaves_the_line() {
    in_each_shell(|shell, sandbox| {
        let line = "rm *.txt # only the ones that I don't like";
        Session::start(&sandbox, shell).ask(line).expect("no command", line);
        assert_eq!(events(&sandbox), "planned not_run");
    });
}

#[test]
fn a_one_shot_is_revised_but_a_check_never_is() {
    let sandbox = small_project();
    let answer = sandbox.json(&["--dry-run", "--json", "ls # only the text files"]);
    assert_eq!((&answer["command"], &answer["origin"]), (&"ls *.txt".into(), &"rule".into()));
    let answer = sandbox.json(&["check", "--json", "ls -l # newest first"]);
    assert_eq!((&answer["command"], &answer["origin"]), (&"ls -l".into(), &"direct".into()));
}

#[test]
fn a_hash_is_a_comment_after_a_command_and_text_in_a_sentence() {
    let sandbox = small_project();
    let command = |line| sandbox.json(&["--dry-run", "--json", line])["command"].clone();
    assert_eq!(command("sort notes.txt # reverse and unique"), "sort -ru notes.txt");
    assert!(command("grep for # in notes.txt").as_str().unwrap().ends_with("'#' notes.txt"));
}

#[test]
fn a_remark_changes_nothing_and_asks_no_model() {
    let (sandbox, server) = with_model(small_project(), [Reply::command("ls")]);
    assert_eq!(sandbox.prints(&["--yes", "cat src/main.py # before lunch"]), "print(1)\n");
    assert!(server.chats().is_empty());

    for (command, remark) in [("chmod 700 src", "recursive"), ("grep -r x .", "see notes.txt"), ("ls", "src")]
    {
        let answer = sandbox.json(&["--dry-run", "--json", &format!("{command} # {remark}")]);
        assert_eq!(answer["command"], command);
        assert!(answer["warnings"].to_string().contains("taken for a remark"), "{answer}");
    }

    let answer = small_project().json(&["--dry-run", "--json", "cat notes.txt # only takes a moment"]);
    assert_eq!((&answer["command"], &answer["origin"]), (&"cat notes.txt".into(), &"direct".into()));
    assert!(answer["warnings"][0].as_str().unwrap().contains("the comment was not applied"));
}

#[test]
fn what_is_outside_the_subset_survives_and_is_still_unchecked() {
    let answer =
        small_project().json(&["--dry-run", "--json", r#"grep "$(frobnicate)" notes.txt # ignore case"#]);
    assert_eq!(answer["command"], r#"grep -i "$(frobnicate)" notes.txt"#);
    assert_eq!(answer["outcome"], "review");

    let (sandbox, server) = with_model(small_project(), [Reply::command("ls")]);
    sandbox.json(&["--dry-run", "--json", "for f in src/*; do wc -l $f; done # only python"]);
    assert!(server.chats()[0].body.to_string().contains("for f in src/*; do wc -l $f; done"));
}
