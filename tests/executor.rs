//! The executor's dealings with output, terminals, signals and time.
//!
//! Awkward programs are played by scripts that stand in for catalogued ones: `ls` reads, and `touch` writes.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::support::sandbox::Sandbox;
use crate::support::session::{Session, Shell};
use crate::support::terminal::{CTRL_C, Terminal};
use crate::support::wait_until;

const CTRL_D: &str = "\x04";
const CTRL_Z: &str = "\x1a";
/// Outlasts everything but SIGKILL, as does the child that it starts.
const STUBBORN: &str =
    "trap '' INT TERM HUP; sleep 600 & echo $! > pid.new; mv pid.new pid; echo started; wait";

fn sandbox() -> Sandbox {
    Sandbox::empty().with_env("OTERMINUS_SCOPE", "extended")
}

fn with_script(name: &str, body: &str) -> Sandbox {
    let sandbox = sandbox();
    install(&sandbox, name, &format!("#!/bin/sh\n{body}\n"));
    sandbox
}

/// The file is written by another process: while this one has it open, a child of another test may inherit it.
fn install(sandbox: &Sandbox, name: &str, content: &str) {
    let path = sandbox.bin.join(name);
    assert!(
        sandbox
            .program("sh")
            .args(["-c", r#"printf %s "$1" > "$0""#])
            .arg(&path)
            .arg(content)
            .status()
            .unwrap()
            .success()
    );
    fs::set_permissions(path, Permissions::from_mode(0o755)).unwrap();
}

fn at_terminal(sandbox: &Sandbox, line: &str) -> Terminal {
    Terminal::start(sandbox.program("oterminus").args(["--yes", line]))
}

fn spawn(sandbox: &Sandbox, line: &str) -> Child {
    let mut command = sandbox.program("oterminus");
    command
        .args(["--yes", line])
        .process_group(0)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    command.spawn().unwrap()
}

/// The state that `ps` gives for the process named in the file `pid`, or nothing once it has gone.
fn state(sandbox: &Sandbox) -> String {
    let output =
        sandbox.program("ps").args(["-o", "stat=", "-p", sandbox.read("pid").trim()]).output().unwrap();
    String::from_utf8(output.stdout).unwrap().trim().into()
}

fn assert_group_ends(sandbox: &Sandbox) {
    wait_until("the grandchild to end", || matches!(state(sandbox).chars().next(), None | Some('Z')));
}

fn send(child: &Child, signal: Signal) {
    kill(Pid::from_raw(child.id().cast_signed()), signal).unwrap();
}

#[test]
fn statuses_are_those_of_a_shell() {
    let sandbox = with_script("ls", "kill -TERM $$");
    sandbox.oterminus(&["--yes", "ls"]).assert().code(143);
    install(&sandbox, "ls", "#!/no/such/interpreter\n");
    sandbox.oterminus(&["--yes", "ls"]).assert().code(127);
    install(&sandbox, "ls", "echo a shell ran this\n");
    sandbox.oterminus(&["--yes", "ls"]).assert().code(126).stdout("");
    let bare = sandbox.bin.clone();
    let output =
        sandbox.with_env("PATH", bare).oterminus(&["--yes", "wc"]).assert().code(127).get_output().clone();
    assert!(
        String::from_utf8_lossy(&output.stderr).ends_with("oterminus: wc: command not found\n"),
        "{output:?}"
    );
}

#[test]
fn piped_output_is_never_cut_and_input_is_passed_on() {
    let sandbox = sandbox().with_env("OTERMINUS_MAX_OUTPUT_CHARS", "10");
    let text = "a line\n".repeat(100_000);
    sandbox.oterminus(&["--yes", "cat"]).write_stdin(text.clone()).assert().success().stdout(text);
}

#[test]
fn output_comes_as_it_is_written_to_something_like_the_terminal() {
    let script = "test -t 1 && test -t 2 && echo size $(stty size <&2) pager $GIT_PAGER; sleep 600";
    at_terminal(&with_script("ls", script), "ls").wait_for("size 100 160 pager cat").send(CTRL_C);
}

#[test]
fn the_screen_gets_the_start_of_each_stream_and_the_command_runs_to_its_end() {
    let sandbox = with_script("ls", r"printf '\033[31m'; seq 100000; echo trouble >&2; exit 3");
    let sandbox = sandbox.with_env("OTERMINUS_MAX_OUTPUT_CHARS", "19");
    let mut terminal = at_terminal(&sandbox, "ls");
    assert_eq!(terminal.wait_for_exit().exit_code(), 3);
    terminal.wait_for("\n9\n1\noterminus: output cut after 19 characters").wait_for("trouble");
    terminal.wait_until("no colour", |screen| screen.fgcolor() == vt100::Color::Default);
}

#[test]
fn a_question_is_shown_and_answered_even_after_the_cut() {
    let sandbox = with_script("ls", r#"seq 1000; printf 'replace it? '; read -r reply; echo "got $reply""#);
    let sandbox = sandbox.with_env("OTERMINUS_MAX_OUTPUT_CHARS", "10");
    let mut terminal = at_terminal(&sandbox, "ls");
    terminal.wait_for("replace it?").send("gladly\r").wait_for("got gladly");
    assert!(terminal.wait_for_exit().success());
}

#[test]
fn programs_that_read_the_terminal_get_it() {
    let sandbox = sandbox();
    for line in ["cat | tr a-z A-Z", "nice tr a-z A-Z"] {
        let mut terminal = at_terminal(&sandbox, line);
        terminal.send("hello\r").send(CTRL_D).wait_for("HELLO");
        assert!(terminal.wait_for_exit().success());
    }
}

#[test]
fn a_reader_of_our_output_keeps_the_keyboard() {
    let sandbox = with_script("ls", "echo first; until test -e answered; do sleep 0.05; done");
    let session = Session::with_startup(&sandbox, Shell::Bash, "");
    session.type_line("oterminus --yes ls | { read -r; echo ready$?; read -r key < /dev/tty; touch answered; echo got$key; }");
    session.press("\r").wait_for("ready0").send("q\r").wait_for("gotq");
}

#[test]
fn an_interactive_command_has_no_limits_and_ends_at_ctrl_c() {
    // Without `exec`, sh can miss a Ctrl-C that comes as it forks.
    let sandbox = with_script("tail", "sleep 2; seq 30; exec sleep 600");
    let sandbox =
        sandbox.with_env("OTERMINUS_MAX_OUTPUT_CHARS", "5").with_env("OTERMINUS_TIMEOUT_SECONDS", "1");
    let mut terminal = at_terminal(&sandbox, "tail -f log; echo after");
    terminal.wait_for("29\n30").send(CTRL_C);
    assert_eq!(terminal.wait_for_exit().exit_code(), 130);
    assert!(!terminal.screen().contains("\nafter"));
}

#[test]
fn terminal_modes_are_cooked_for_the_command_and_given_back() {
    let sandbox = with_script("ls", r#"echo asking; read -r reply; echo "got $reply"; stty echo -isig"#);
    let script = r#"stty -icanon -echo -icrnl; a=$(stty -g); oterminus --yes ls; test "$a" = "$(stty -g)" && echo same"#;
    let terminal = Terminal::start(sandbox.program("sh").args(["-c", script]));
    terminal.wait_for("asking").send("yex\x7fs\r").wait_for("got yes").wait_for("same");
}

#[test]
fn ctrl_c_ends_the_whole_group_and_the_rest_of_the_line() {
    let sandbox = with_script("ls", STUBBORN);
    let mut terminal = at_terminal(&sandbox, "ls; mkdir after");
    terminal.wait_for("started").send(CTRL_C);
    assert_eq!(terminal.wait_for_exit().exit_code(), 130);
    assert_group_ends(&sandbox);
    assert!(!sandbox.path("after").exists());
    assert_eq!(sandbox.audit().last().unwrap()["event"], "interrupted");
}

#[test]
fn being_told_to_end_ends_the_whole_group() {
    let sandbox = with_script("ls", STUBBORN);
    let mut child = spawn(&sandbox, "ls");
    wait_until("the command to start", || sandbox.path("pid").exists());
    send(&child, Signal::SIGTERM);
    assert_eq!(child.wait().unwrap().code(), Some(143));
    assert_group_ends(&sandbox);
}

#[test]
#[cfg(target_os = "linux")]
fn a_hang_up_ends_the_group_except_under_nohup() {
    for (handling, status) in [("--default-signal=HUP", 129), ("--ignore-signal=HUP", 0)] {
        let sandbox = with_script("ls", "echo $$ > pid; read -r _; sleep 0.2");
        let mut env = sandbox.program("env");
        env.args([handling, "oterminus", "--yes", "ls"]).stdin(Stdio::piped()).stderr(Stdio::null());
        let mut child = env.spawn().unwrap();
        wait_until("the command to start", || sandbox.path("pid").exists());
        send(&child, Signal::SIGHUP);
        let _held_open = child.stdin.take().filter(|_| status != 0);
        assert_eq!(child.wait().unwrap().code(), Some(status));
    }
}

#[test]
fn with_nobody_there_even_a_write_is_timed_out() {
    let sandbox = with_script("touch", STUBBORN).with_env("OTERMINUS_TIMEOUT_SECONDS", "2");
    assert_eq!(spawn(&sandbox, "touch x").wait().unwrap().code(), Some(124));
    assert_group_ends(&sandbox);
    assert_eq!(sandbox.audit().last().unwrap()["event"], "timed_out");
}

#[test]
fn a_redirect_from_a_silent_named_pipe_is_timed_out() {
    let sandbox = sandbox().with_env("OTERMINUS_TIMEOUT_SECONDS", "1");
    assert!(sandbox.program("mkfifo").arg("queue").status().unwrap().success());
    sandbox.oterminus(&["--yes", "cat < queue"]).assert().code(124);
}

#[test]
fn the_user_is_asked_before_a_write_is_timed_out() {
    let sandbox = with_script("touch", "until test -e enough; do sleep 0.05; done");
    let sandbox = sandbox.with_env("OTERMINUS_TIMEOUT_SECONDS", "1");
    let mut terminal = at_terminal(&sandbox, "touch x");
    terminal.wait_for("keep waiting?").send("\r");
    terminal
        .wait_until("a second question", |screen| screen.contents().matches("keep waiting?").count() == 2)
        .send("n\r");
    assert_eq!(terminal.wait_for_exit().exit_code(), 124);

    let mut terminal = at_terminal(&sandbox, "nice touch x");
    terminal.wait_for("keep waiting?");
    sandbox.write("enough", "");
    assert!(terminal.wait_for_exit().success(), "the question lapses when the command ends");
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_terminal_a_prompt_is_answered_no_and_nothing_runs_for_ever() {
    let sandbox = with_script("cp", "read -r reply || exit 7");
    sandbox.write("log", "");
    for (line, seconds, status) in [("cp -i log copy", "600", 7), ("tail -f log", "1", 124)] {
        let mut setsid = sandbox.program("setsid");
        setsid.args(["--wait", "oterminus", "--yes", line]).env("OTERMINUS_TIMEOUT_SECONDS", seconds);
        let mut child = setsid.stdin(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let _held_open = child.stdin.take();
        assert_eq!(child.wait().unwrap().code(), Some(status), "{line}");
    }
}

#[test]
fn ctrl_z_suspends_the_command_and_fg_continues_it() {
    // Once it has read, the command has the terminal, and Ctrl-Z goes to it and not to us.
    for first in ["true", "echo reading; read -r _"] {
        let sandbox =
            with_script("ls", &format!("{first}; sleep 600 & echo $! > pid; echo started; wait; exit 4"));
        let session = Session::with_startup(&sandbox, Shell::Bash, "");
        let screen = session.type_line("oterminus --yes ls").press("\r");
        if first != "true" {
            screen.wait_for("reading").send("\r");
        }
        session.wait_for("started").send(CTRL_Z);
        session.expect("Stopped", "");
        wait_until("the command to stop", || state(&sandbox).starts_with('T'));
        session.type_line("fg; echo status $?").press("\r");
        wait_until("the command to go on", || !state(&sandbox).starts_with('T'));
        kill(Pid::from_raw(sandbox.read("pid").trim().parse().unwrap()), Signal::SIGTERM).unwrap();
        session.wait_for("status 4");
    }
}

#[test]
fn where_no_shell_could_continue_it_ctrl_z_does_nothing() {
    let sandbox = with_script("ls", "read -r _; echo reading; read -r _; echo finished");
    let mut terminal = at_terminal(&sandbox, "ls");
    terminal.send("\r").wait_for("reading").send(CTRL_Z).wait_for("^Z").send("\r").wait_for("finished");
    assert!(terminal.wait_for_exit().success());
}

#[test]
fn a_search_of_command_lines_does_not_find_the_request() {
    let sandbox = sandbox();
    let unique = sandbox.project.to_str().unwrap();
    sandbox.oterminus(&["--yes", "pgrep", "-f", unique]).assert().code(1).stdout("");
}

#[test]
fn clear_is_built_in() {
    let sandbox = with_script("clear", "echo a program ran");
    let terminal = at_terminal(&sandbox, "clear; echo alone");
    terminal.wait_until("an empty screen", |screen| screen.contents().trim() == "alone");
}
