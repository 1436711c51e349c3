//! `oterminus init` and what loading it does.

use std::path::Path;

use super::*;
use crate::support::session::{KEY, PROMPT, Session};

const SHOW_CLASH: &str = "sh -c 'echo \"clash=${OTERMINUS_KEY_CLASH-none}.\"'";

#[test]
fn the_scripts_are_valid_as_they_stand_on_disk() {
    in_each_shell(|shell, sandbox| {
        let script = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("shell/oterminus.{}", shell.name()));
        let output = sandbox.program(shell.name()).arg("-n").arg(script).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    });
}

#[test]
fn a_shell_that_is_not_interactive_gets_silence() {
    in_each_shell(|shell, sandbox| {
        sandbox.write(sandbox.state("config.json"), "{ broken");
        let script = format!("{} && echo \"done$OTERMINUS_SESSION\"", shell.load());
        let output = sandbox.program(shell.name()).args(["-c", &script]).output().unwrap();
        assert_eq!((&*output.stdout, &*output.stderr), (&b"done\n"[..], &b""[..]));
    });
}

#[test]
fn loading_is_silent_and_names_the_shell() {
    in_each_shell(|shell, sandbox| {
        let session = Session::start(&sandbox, shell);
        assert_eq!(session.screen().trim(), PROMPT);
        session.run("sh -c 'echo \"$OTERMINUS_SHELL\" > name; test $PPID = $OTERMINUS_SESSION && echo same'");
        session.expect("\nsame\n", "").run(SHOW_CLASH).expect("clash=none.", "");
        let name = sandbox.read("name");
        let version = name.strip_prefix(shell.name()).unwrap().trim();
        assert!(version.starts_with(|c: char| c.is_ascii_digit()), "{name}");
    });
}

#[test]
fn broken_settings_cost_one_line_and_not_the_key() {
    in_each_shell(|shell, sandbox| {
        sandbox.write(sandbox.state("config.json"), r#"{"widget_key": "it's $(touch made)"}"#);
        let session = Session::start(&sandbox, shell);
        session.expect("widget_key", "");
        sandbox.write(sandbox.state("config.json"), "{}");
        session.ask(HARMLESS.0).wait_for_line(HARMLESS.1);
        assert!(!sandbox.path("made").exists());
    });
}

#[test]
fn the_key_can_be_changed() {
    for (name, keys) in
        [("alt-e", "\x1be"), ("Ctrl-Space", "\0"), ("ctrl-]", "\x1d"), ("ctrl-alt-g", "\x1b\x07")]
    {
        in_each_shell(|shell, sandbox| {
            let sandbox = sandbox.with_env("OTERMINUS_WIDGET_KEY", name);
            let session = Session::start(&sandbox, shell);
            session.type_line(DESTRUCTIVE.0).press(keys).expect(AGAIN, DESTRUCTIVE.0);
            assert!(session.screen().to_lowercase().contains(&format!("{} {AGAIN}", name.to_lowercase())));
        });
    }
}

fn bind_own_command(shell: Shell) -> &'static str {
    shell.pick(
        "mine() { touch pressed }; zle -N mine; bindkey '^G' mine",
        r#"mine() { touch pressed; }; bind -x '"\C-g": mine'"#,
        r"function mine; touch pressed; end; bind \cg mine",
    )
}

#[test]
fn with_no_key_the_users_binding_stays() {
    in_each_shell(|shell, sandbox| {
        let sandbox = sandbox.with_env("OTERMINUS_WIDGET_KEY", "none");
        let session =
            Session::with_startup(&sandbox, shell, &format!("{}\n{}", bind_own_command(shell), shell.load()));
        session.press(KEY).wait_until("the user's binding", |_| sandbox.path("pressed").exists());
    });
}

#[test]
fn a_binding_that_was_replaced_is_remembered_through_a_second_load() {
    in_each_shell(|shell, sandbox| {
        let startup = format!("{}\n{1}\n{1}", bind_own_command(shell), shell.load());
        let session = Session::with_startup(&sandbox, shell, &startup);
        session.run(SHOW_CLASH).expect("clash=mine.", "").ask(HARMLESS.0).wait_for_line(HARMLESS.1);
    });
}

#[test]
fn keys_that_run_or_stop_the_line_are_not_accepted() {
    let sandbox = Sandbox::empty();
    for key in ["ctrl-o", "ctrl-c", "ctrl-m", "g", "hyper-g", "alt-'"] {
        sandbox.oterminus(&["config", "set", "widget_key", key]).assert().code(2);
    }
}

#[test]
fn an_old_bash_is_told_so_and_gets_the_one_shot() {
    let sandbox = small_project();
    let startup = format!("BASH_VERSION='3.2.57(1)-release'\n{}", Shell::Bash.load());
    let session = Session::with_startup(&sandbox, Shell::Bash, &startup);
    session.expect("needs bash 4.4", "").run("oterminus delete notes.txt").expect("cannot be undone", "");
    session.press("\x1b[A").wait_for_line("rm notes.txt");
}

#[test]
fn unusual_options_do_not_upset_zsh() {
    let sandbox = small_project();
    let options =
        "setopt ksh_arrays sh_word_split no_unset rc_quotes extended_glob no_clobber warn_create_global";
    let session = Session::with_startup(&sandbox, Shell::Zsh, &format!("{options}\n{}", Shell::Zsh.load()));
    session.ask(HARMLESS.0).wait_for_line(HARMLESS.1).enter();
    session.type_line("oterminus delete notes.txt").press("\r").wait_for_line("rm notes.txt").enter();
    assert_eq!(events(&sandbox), "planned inserted line_run:0 planned inserted line_run:0");
    assert!(!session.screen().contains("_oterminus"), "{}", session.screen());
}

#[test]
fn a_shell_that_loaded_another_protocol_is_asked_to_restart() {
    let output = Sandbox::empty().oterminus(&["__shell", "0", "zsh", "key"]).output().unwrap();
    assert!(output.stdout.is_empty());
    assert!(String::from_utf8_lossy(&output.stderr).contains("start a new shell"));
}

#[test]
fn an_exported_prompt_command_reaches_a_child_shell_with_its_status() {
    let export = r#"export PROMPT_COMMAND="echo \$? >> ~/statuses${PROMPT_COMMAND:+; $PROMPT_COMMAND}""#;
    for startup in [[export, Shell::Bash.load()], [Shell::Bash.load(), export]] {
        let sandbox = small_project();
        let session = Session::with_startup(&sandbox, Shell::Bash, &startup.join("\n"));
        session.run("cat ntoes.txt").press(KEY).wait_for_line("cat notes.txt").enter();
        session.run("export PS1; bash --norc").run("(exit 7)");
        assert_eq!(sandbox.read(sandbox.home.join("statuses")), "0\n1\n0\n0\n7\n");
        assert!(!session.screen().contains("not found"), "{}", session.screen());
    }
}

#[test]
fn in_the_c_locale_zsh_keeps_the_bytes_of_a_name() {
    let sandbox = Sandbox::empty().with_env("LANG", "C");
    sandbox.write("résumé.txt", "mine");
    sandbox.write("raasumaa.txt", "other");
    let session = Session::start(&sandbox, Shell::Zsh);
    session.press("delete résumé.txt").press(KEY).wait_for(&format!("{AGAIN}\n{PROMPT} delete"));
    session.press(KEY).wait_for(&format!("{PROMPT} rm r"));
    session.enter();
    assert!(sandbox.path("raasumaa.txt").exists() && !sandbox.path("résumé.txt").exists());
}
