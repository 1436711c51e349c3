//! The REPL, and the discovery built-ins that are subcommands too.

use std::fs;

use crate::support::sandbox::Sandbox;
use crate::support::terminal::{CTRL_C, Terminal};

const PROMPT: &str = "oterminus project>";

/// Standard output and standard error of a REPL that reads these lines.
fn converse(sandbox: &Sandbox, lines: &str) -> (String, String) {
    let done = sandbox.oterminus(&["--yes"]).write_stdin(lines).assert().success();
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    (text(&done.get_output().stdout), text(&done.get_output().stderr))
}

fn wait_for_line(terminal: &Terminal, line: &str) {
    let expected = format!("{PROMPT} {line}");
    terminal.wait_until(&expected, |screen| screen.contents().trim_end().ends_with(expected.trim_end()));
}

fn start(sandbox: &Sandbox) -> Terminal {
    let terminal = Terminal::start(&sandbox.program("oterminus"));
    wait_for_line(&terminal, "");
    terminal
}

#[test]
fn a_request_is_previewed_confirmed_and_run() {
    let sandbox = Sandbox::empty();
    let mut terminal = start(&sandbox);
    terminal.send("mkdir out\r").wait_for("[y/N]").send("n\r");
    wait_for_line(&terminal, "");
    assert!(!sandbox.path("out").exists());
    terminal.send("\x1b[A");
    wait_for_line(&terminal, "mkdir out");
    terminal
        .send("\r")
        .wait_until("a second question", |screen| screen.contents().matches("[y/N]").count() == 2);
    wait_for_line(terminal.send("y\r"), "");
    assert!(sandbox.path("out").is_dir());
    terminal.send("\x04");
    assert!(terminal.wait_for_exit().success());
}

#[test]
fn ctrl_c_ends_a_line_a_question_or_a_command_but_not_the_repl() {
    let sandbox = Sandbox::empty();
    sandbox.write("app.log", "first line\n");
    let mut terminal = start(&sandbox);
    wait_for_line(terminal.send("half a thought"), "half a thought");
    wait_for_line(terminal.send(CTRL_C), "");
    wait_for_line(
        terminal.send("tail -f app.log\r").wait_for("[y/N]").send("y\r").wait_for("first line").send(CTRL_C),
        "",
    );
    terminal
        .send("mkdir out\r")
        .wait_until("a question", |screen| screen.contents().trim_end().ends_with("[y/N]"));
    wait_for_line(terminal.send(CTRL_C), "");
    wait_for_line(terminal.send("history\r").wait_for("interrupted").wait_for("declined"), "");
    terminal.send("quit\r");
    assert!(terminal.wait_for_exit().success());
}

#[test]
fn tab_completes_built_ins_commands_capabilities_and_paths() {
    let sandbox = Sandbox::empty();
    sandbox.write("src/my notes.txt", "");
    let terminal = start(&sandbox);
    for (typed, completed) in [
        ("capab\t", "capabilities"),
        ("audit ta\t", "audit tail"),
        ("help archi\t", "help archive"),
        ("dry-run mkdi\t", "dry-run mkdir"),
        ("git stat\t", "git status"),
        ("cat sr\tmy\t", r"cat src/my\ notes.txt"),
        ("count the lines in sr\t", "count the lines in src/"),
    ] {
        wait_for_line(terminal.send(typed), completed);
        wait_for_line(terminal.send("\x15"), "");
    }
}

#[test]
fn history_lasts_as_long_as_the_repl() {
    let sandbox = Sandbox::empty();
    let lines = "dry-run mkdir 'a b'\nexplain mkdir -p \"c d\"\nexplain 1\nrerun 1\nhistory 1\naudit tail 1\nexit\nmkdir late\n";
    let (out, _) = converse(&sandbox, lines);
    for part in ["it makes changes", "result   dry run", "succeeded  mkdir 'a b'"] {
        assert!(out.contains(part), "{part}\n{out}");
    }
    let made: Vec<_> =
        fs::read_dir(&sandbox.project).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    assert_eq!(made, ["a b"]);
    assert_eq!(fs::read_dir(sandbox.runtime.join("oterminus")).unwrap().count(), 0);
    assert!(converse(&sandbox, "history\n").0.contains("No history"));
}

#[test]
fn mistakes_do_not_end_it_and_built_ins_are_never_logged() {
    let sandbox = Sandbox::empty();
    let (out, errors) =
        converse(&sandbox, "rerun 9\nhelp grpe\ndry-run\nhistory --nope\n\nhelp\naudit status\n");
    for part in ["no request 9", "did you mean grep?", "put a request after dry-run", "--nope"] {
        assert!(errors.contains(part), "{part}\n{errors}");
    }
    assert!(out.contains("rerun ID") && out.contains("redaction"), "{out}");
    assert!(sandbox.audit().is_empty());
}

#[test]
fn cd_moves_the_repl_without_moving_the_allowed_roots_and_picks_up_tightening() {
    let sandbox = Sandbox::empty().with_env("OTERMINUS_ALLOWED_ROOTS", ".");
    sandbox.write("open/a", "");
    sandbox.write("strict/.env", "OTERMINUS_POLICY_MODE=safe");
    converse(&sandbox, "cd open\nmkdir one\ncd ../strict\nmkdir two\ncd ..\nmkdir three\n");
    assert_eq!(
        ["open/one", "strict/two", "three"].map(|path| sandbox.path(path).exists()),
        [true, false, true]
    );
}

#[test]
fn discovery_is_the_same_as_subcommands_and_in_the_repl() {
    let sandbox = Sandbox::empty();
    for (line, shows) in [
        ("capabilities", "archive"),
        ("help capabilities", "archive"),
        ("commands", "git status"),
        ("examples", "find"),
        ("examples tar", "tar -"),
        ("help search", "grep"),
        ("help uniq", "--skip-fields"),
        ("help git status", "--short"),
        ("help rerun", "Usage: oterminus rerun"),
    ] {
        let shown = sandbox.prints(&line.split(' ').collect::<Vec<_>>());
        assert!(shown.contains(shows), "{line}\n{shown}");
        assert_eq!(converse(&sandbox, line).0, shown);
    }
}

#[test]
fn help_hides_disabled_packs_and_other_platforms() {
    let sandbox = Sandbox::empty().with_env("OTERMINUS_DISABLED_COMMAND_PACKS", "network");
    let commands = sandbox.prints(&["commands"]);
    let lists = |name| commands.lines().any(|line| line.split_whitespace().next() == Some(name));
    assert_eq!(["ls", "ping", "open"].map(lists), [true, false, cfg!(target_os = "macos")]);
    assert!(!sandbox.prints(&["examples"]).contains("curl"));
    sandbox.fails(&["help", "ping"], 2, "disabled");
}

#[test]
fn english_that_starts_like_a_built_in_is_a_request() {
    let sandbox = Sandbox::empty();
    for request in
        ["help me with my taxes", "history of this folder", "rerun the last job", "examples of large files"]
    {
        let args: Vec<_> = ["--dry-run", "--json"].into_iter().chain(request.split(' ')).collect();
        assert_eq!(sandbox.json(&args)["schema"], 1, "{request}");
    }
}

#[test]
fn completions_load_in_their_shells_and_the_manual_covers_subcommands() {
    let sandbox = Sandbox::empty();
    for shell in ["bash", "zsh", "fish"] {
        let script = sandbox.prints(&["completions", shell]);
        assert!(script.contains("rerun") && script.contains("revoke"));
        sandbox.write("script", script);
        let checked = sandbox.program(shell).args(["-n", "script"]).output().unwrap();
        assert!(checked.status.success(), "{checked:?}");
    }
    let manual = sandbox.prints(&["manual"]);
    assert!(
        manual.contains(".TH oterminus 1")
            && manual.contains("oterminus audit tail")
            && !manual.contains("__shell")
    );
}

#[test]
fn a_request_builds_on_the_last_command_and_oops_takes_it_back() {
    let sandbox = Sandbox::empty();
    sandbox.write("notes.txt", "one\ntwo\n");
    let lines = "cat notes.txt\nsing of the frobnitz\ncount the lines in it\ncopy it to kept.txt\nls\noops\n";
    let (out, _) = converse(&sandbox, lines);
    assert!(out.contains("2 notes.txt") && out.contains("kept.txt"), "{out}");
    assert!(!sandbox.path("kept.txt").exists());
}

#[test]
fn fix_and_save_are_about_the_last_command_of_the_repl_alone() {
    let sandbox =
        Sandbox::empty().with_env("OTERMINUS_LAST", "gti status").with_env("OTERMINUS_STATUS", "127");
    let sandbox = sandbox.with_env("OTERMINUS_HISTORY_ENABLED", "true");
    sandbox.write("notes.txt", "one\n");
    sandbox.oterminus(&["--yes", "cat absent.txt"]).assert().failure();
    let (out, errors) = converse(&sandbox, "fix\ncat ntoes.txt\nfix it\nsave mine\nmine\n");
    assert!(out == "one\none\n" && errors.contains("no earlier command is known"), "{out}{errors}");
}
