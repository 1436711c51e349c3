//! Correcting the last command.

use std::os::unix::fs::PermissionsExt;

use super::*;
use crate::support::session::{KEY, Session};
use crate::support::terminal::ENTER;

#[test]
fn the_key_on_an_empty_line_corrects_the_failed_command() {
    in_each_shell(|shell, sandbox| {
        let session = Session::start(&sandbox, shell);
        session.run("cta ntoes.txt").press(ENTER).press(KEY).expect("cta looks like cat", "cat notes.txt");
        session.enter().expect("second note", "").press(KEY).expect("nothing to fix", "");
        session.run("gerp first notes.txt | wc -l").press(KEY).wait_for_line("grep first notes.txt | wc -l");
        assert_eq!(sandbox.audit()[0]["origin"], "fix");
    });
}

#[test]
fn a_destructive_correction_needs_a_second_press() {
    in_each_shell(|shell, sandbox| {
        let session = Session::start(&sandbox, shell);
        session.run("rm src").press(KEY).expect(AGAIN, "").press(KEY).wait_for_line("rm -r src");
    });
}

#[test]
fn the_subcommand_corrects_the_last_line_or_the_one_piped_into_it() {
    in_each_shell(|shell, sandbox| {
        let session = Session::start(&sandbox, shell);
        session.run("cat ntoes.txt").run("oterminus --yes fix").expect("second note", "");
        session.run("cat src/mian.py 2>&1 | oterminus --yes fix").expect("print(1)", "");
    });
}

#[test]
fn the_failed_command_is_never_run_again_and_the_model_gets_the_rest() {
    in_each_shell(|shell, sandbox| {
        let (sandbox, server) = with_model(sandbox, [Reply::command("ls src")]);
        sandbox.write("count.sh", "echo ran >> runs; exit 3\n");
        let session = Session::start(&sandbox, shell);
        session.run("sh count.sh").press(KEY).wait_for("ls src");
        assert_eq!(sandbox.read("runs"), "ran\n");
        assert!(server.chats()[0].body.to_string().contains("sh count.sh"));
    });
}

#[test]
fn bash_does_not_mistake_an_older_line_for_one_that_history_skipped() {
    let sandbox = small_project();
    let session = Session::start(&sandbox, Shell::Bash);
    session.run("HISTCONTROL=ignoreboth").run("cat ntoes.txt").run(" ls absent | wc nothing");
    session.press(KEY).expect("history", "");
    session.run(" cat src/mian.py").press(KEY).wait_for_line(" cat src/main.py").press(CTRL_U);
    session.run("cat ntoes.txt").press(KEY).wait_for_line("cat notes.txt");
}

#[test]
fn bash_corrects_its_own_line_where_history_is_shared() {
    let sandbox = small_project();
    let share = "PROMPT_COMMAND='history -a; echo sl src >> \"$HISTFILE\"; history -c; history -r'";
    let session = Session::with_startup(&sandbox, Shell::Bash, &format!("{share}\n{}", Shell::Bash.load()));
    session.run("cat ntoes.txt").press(KEY).wait_for_line("cat notes.txt");
}

#[test]
fn a_rejected_push_gets_the_gentle_fix_first_and_force_only_as_a_choice() {
    in_each_shell(|shell, sandbox| {
        for step in [
            "init -qb main",
            "init -q --bare ../remote.git",
            "remote add origin ../remote.git",
            "add .",
            "commit -qm one",
            "commit -q --allow-empty -m theirs",
            "push -qu origin main",
            "reset -q --hard HEAD~",
            "commit -q --allow-empty -m mine",
        ] {
            sandbox.git(&step.split(' ').collect::<Vec<_>>());
        }
        let session = Session::start(&sandbox, shell);
        session.run("git push").press(KEY).wait_for("--force-with-lease");
        session.press(ENTER).wait_for_line("git pull --rebase && git push").enter();
        session.run("git -C ../remote.git log --format=%s main > pushed");
        assert_eq!(sandbox.read("pushed"), "mine\ntheirs\none\n");
    });
}

fn stand_in(sandbox: &Sandbox, name: &str, script: &str) {
    let file = sandbox.bin.join(name);
    let _absent = std::fs::remove_file(&file);
    sandbox.write(&file, format!("#!/bin/sh\n{script}\n"));
    std::fs::set_permissions(file, std::fs::Permissions::from_mode(0o755)).unwrap();
}

#[test]
fn a_missing_sudo_is_added() {
    in_each_shell(|shell, sandbox| {
        stand_in(&sandbox, "apt", "exit 100");
        stand_in(&sandbox, "sudo", "echo \"$*\" > asked");
        // Root is offered no sudo, so the binary gets another number.
        if nix::unistd::geteuid().is_root() {
            let binary = env!("CARGO_BIN_EXE_oterminus");
            stand_in(&sandbox, "oterminus", &format!("exec unshare --map-user=1000 '{binary}' \"$@\""));
        }
        let session = Session::start(&sandbox, shell);
        session.run("apt install jq").press(KEY).expect(AGAIN, "");
        session.press(KEY).wait_for_line("sudo apt install jq").enter();
        assert_eq!(sandbox.read("asked"), "apt install jq\n");
    });
}

#[test]
fn in_tmux_the_error_is_read_from_the_pane() {
    let sandbox = small_project().with_env("TMUX_PANE", "%7");
    stand_in(&sandbox, "deploy", "exit 1");
    let pane = "$ deploy stagign\nno target stagign; did you mean staging?\n$";
    stand_in(&sandbox, "tmux", &format!("echo \"$*\" > asked; echo '{pane}'"));
    let session = Session::start(&sandbox, Shell::Zsh);
    session.run("deploy stagign").press(KEY).expect(AGAIN, "").press(KEY).wait_for_line("deploy staging");
    assert_eq!(sandbox.read("asked"), "capture-pane -p -J -S -200 -t%7\n");
}

#[test]
fn a_users_own_fix_takes_the_errors_values_only_as_text() {
    let sandbox = small_project();
    let fix = "[[fix]]\nid = 'own'\nwhy = 'it is absent'\ncommand = 'deploy ...'\nslots.file = 'path'\n\
        error = \"needs '{file}'\"\nline = 'touch {file} && {command}'";
    sandbox.write(sandbox.state("packs/own.toml"), fix);
    let fixed = |error: &str| {
        let mut fix = sandbox.oterminus(&["--dry-run", "--json", "fix", "--command", "deploy"]);
        serde_json::from_slice::<serde_json::Value>(&fix.write_stdin(error).output().unwrap().stdout).unwrap()
    };
    assert_eq!(fixed("needs 'a; id $(id)'")["command"], "touch 'a; id $(id)' && deploy");
    for error in ["needs '--help'", "needs 'a\u{202e}b'", &format!("needs '{}'", "a".repeat(400))] {
        assert_eq!(fixed(error)["outcome"], "no_plan", "{error}");
    }
}

#[test]
fn without_the_integration_the_line_is_named_or_comes_from_history() {
    let sandbox = small_project().with_env("OTERMINUS_HISTORY_ENABLED", "true");
    let output = sandbox.oterminus(&["fix"]).output().unwrap();
    assert_eq!(output.status.code(), Some(125));
    assert!(String::from_utf8_lossy(&output.stderr).contains("--command"));

    let fixed = |line| sandbox.json(&["--dry-run", "--json", "fix", "--command", line]);
    assert_eq!((&fixed("sl src")["command"], &fixed("sl src")["origin"]), (&"ls src".into(), &"fix".into()));
    assert_eq!(fixed(HARMLESS.0)["command"], HARMLESS.1);
    assert_eq!(fixed("ls src")["outcome"], "no_plan");

    sandbox.oterminus(&["--yes", "cat ntoes.txt"]).assert().code(1);
    assert_eq!(sandbox.json(&["--dry-run", "--json", "fix"])["command"], "cat notes.txt");
}

#[test]
fn advice_in_piped_error_text_is_a_guess() {
    let error = "fatal: no upstream; use\n\n    git push --set-upstream origin work\n";
    let sandbox = small_project();
    let mut fix = sandbox.oterminus(&["--dry-run", "--json", "fix", "--command", "git push"]);
    let answer: serde_json::Value =
        serde_json::from_slice(&fix.write_stdin(error).output().unwrap().stdout).unwrap();
    assert_eq!((&answer["command"], &answer["guess"]), (&"git push -u origin work".into(), &true.into()));
}

#[test]
fn the_model_sees_the_error_and_its_absence_gets_one_line() {
    let (sandbox, server) = with_model(small_project(), [Reply::command("wc -l notes.txt")]);
    let mut fix = sandbox.oterminus(&["--dry-run", "--json", "fix", "--command", "wc --rows notes.txt"]);
    let output = fix.write_stdin("wc: unrecognized option").output().unwrap();
    let answer: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((&answer["command"], &answer["origin"]), (&"wc -l notes.txt".into(), &"model".into()));
    assert!(server.chats()[0].body.to_string().contains("wc: unrecognized option"));

    let server = FakeServer::with_models(&[]);
    let sandbox = small_project().with_env("OTERMINUS_PLANNER", "auto").with_env("OLLAMA_HOST", server.url());
    let output = sandbox.oterminus(&["fix", "--command", "wc --rows notes.txt"]).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(
        said.lines().count() == 1 && said.contains("--rows") && said.contains("oterminus setup"),
        "{said}"
    );
}

#[test]
fn mistyped_english_is_translated_and_a_common_program_is_mended() {
    let sandbox = small_project();
    let fixed = |line| sandbox.json(&["fix", "--json", "--command", line])["command"].clone();
    assert_eq!(fixed("shwo the first 3 lines of notes.txt"), HARMLESS.1);
    assert_eq!(fixed("grpe note ntoes.txt"), "grep note notes.txt");
}
