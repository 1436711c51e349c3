//! `oterminus REQUEST`: its arguments, its questions and its exit statuses.

use crate::support::sandbox::Sandbox;
use crate::support::terminal::{CTRL_C, Terminal};

#[test]
fn english_is_previewed_confirmed_run_and_recorded_with_no_settings_and_no_model() {
    let sandbox = Sandbox::new().with_env("OTERMINUS_PLANNER", "");
    let mut terminal = Terminal::start(sandbox.program("oterminus").arg("show disk usage for this folder"));
    terminal.wait_for("du -sh").wait_for("[y/N]").send("y\r").wait_for("K ");
    assert!(terminal.wait_for_exit().success());
    let events: Vec<_> = sandbox.audit().iter().map(|event| event["event"].clone()).collect();
    assert_eq!(events, ["planned", "dispatched", "succeeded"]);
}

#[test]
fn only_the_right_answer_runs_a_command() {
    let sandbox = Sandbox::new().with_env("OTERMINUS_SCOPE", "extended");
    for (line, question, keys, status) in [
        ("mkdir out", "[y/N]", "\r", 126),
        ("mkdir out", "[y/N]", CTRL_C, 130),
        ("rm notes.txt", "Type EXECUTE", "y\r", 126),
    ] {
        let mut terminal = Terminal::start(sandbox.program("oterminus").arg(line));
        terminal.wait_for(question).send(keys);
        assert_eq!(terminal.wait_for_exit().exit_code(), status, "{line} {keys:?}");
    }
    sandbox.fails(&["mkdir out"], 126, "add --yes");
    sandbox.fails(&["--yes", "rm notes.txt"], 126, "which --yes does not give");
    assert!(!sandbox.path("out").exists() && sandbox.path("notes.txt").exists());
}

#[test]
fn each_outcome_has_its_status_and_its_advice() {
    let sandbox = Sandbox::new();
    sandbox.fails(&["--dry-run", "ls"], 0, "safe");
    sandbox.fails(&["--yes", "ls | wc -l"], 126, "--scope extended");
    sandbox.fails(&["--yes", "ls --frobnicate"], 126, "run it yourself");
    sandbox.fails(&["--yes", "sudo frobnicate"], 126, "refused");
    sandbox.fails(&["--yes", "clean this folder"], 125, "to look first");
    sandbox.fails(&["--yes", "frobnicate the widgets"], 125, "frobnicate");
}

#[test]
fn a_first_word_is_a_subcommand_only_if_the_rest_fits_it() {
    let sandbox = Sandbox::new();
    for (request, program) in [("undo the last commit", "git"), ("check disk space", "df")] {
        let args: Vec<_> = ["--json"].into_iter().chain(request.split(' ')).collect();
        assert_eq!(sandbox.json(&args)["stages"][0]["command_family"], program, "{request}");
    }
    sandbox.fails(&["doctor", "my", "files"], 2, "unexpected argument");
}

#[test]
fn flags_after_the_first_word_are_the_requests_unless_they_make_it_safer() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json(&["--json", "echo", "--yes", "--json"])["command"], "echo --yes --json");
    sandbox.fails(&["--yes", "mkdir", "out", "--dry-run"], 0, "mkdir out\n");
    assert!(!sandbox.path("out").exists());
}

#[test]
fn a_dry_run_and_an_explanation_exclude_each_other_and_the_doctor() {
    let sandbox = Sandbox::empty();
    for args in [
        &["--dry-run", "--explain", "ls"][..],
        &["--explain", "ls", "--dry-run"],
        &["--dry-run", "doctor"],
        &["doctor", "--explain"],
    ] {
        sandbox.fails(args, 2, "error");
    }
}

#[test]
fn several_arguments_keep_their_boundaries() {
    let sandbox = Sandbox::empty();
    sandbox.write("my file.txt", "one\n");
    assert_eq!(sandbox.json(&["--json", "rm", "my file.txt"])["command"], "rm 'my file.txt'");
    assert_eq!(sandbox.json(&["--json", "echo", "a;b", "*"])["stages"][0]["argv"][2], "*");
    assert_eq!(sandbox.prints(&["--yes", "show", "my file.txt"]), "one\n");
}

#[test]
fn an_explanation_gives_the_reason_the_parts_and_the_policy_even_when_refused() {
    let sandbox = Sandbox::new();
    let explanation = sandbox.prints(&["--explain", "last 5 lines of app.log"]);
    for part in ["tail -n 5 app.log", "-n 5", "policy"] {
        assert!(explanation.to_lowercase().contains(part), "{part}:\n{explanation}");
    }
    let refused = sandbox.oterminus(&["--explain", "rm -rf /"]).assert().code(126);
    assert!(String::from_utf8_lossy(&refused.get_output().stdout).contains("protected"));
}

#[test]
fn an_explanation_gives_a_command_inside_another_once() {
    let explanation =
        Sandbox::new().oterminus(&["--explain", "find src -exec nice cat {} +"]).output().unwrap();
    let text = String::from_utf8(explanation.stdout).unwrap();
    let starts: Vec<_> = text.lines().filter_map(|row| row.trim_start().split("  ").next()).collect();
    assert!(starts.windows(3).any(|rows| rows == ["nice", "cat", "{}"]), "{text}");
}

#[test]
fn a_file_is_known_by_its_description_in_a_large_tree_too() {
    let sandbox = Sandbox::new();
    (0..50).for_each(|index| sandbox.write(format!("src/{index}/mod.rs"), ""));
    assert_eq!(sandbox.json(&["--json", "first 2 lines of the readme"])["command"], "head -n 2 README.md");
}
