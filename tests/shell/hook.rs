//! What happens around a line that the widget offered, and around every other line.

use super::*;
use crate::support::session::{KEY, Session};
use crate::support::terminal::ENTER;

/// Leaves `rm notes.txt` on the line.
fn offer_deletion(session: &Session) -> &Session {
    let (request, command) = DESTRUCTIVE;
    session.ask(request).expect(AGAIN, request).press(KEY).wait_for_line(command)
}

#[test]
fn a_deletion_through_the_widget_can_be_undone() {
    in_each_shell(|shell, sandbox| {
        let session = Session::start(&sandbox, shell);
        offer_deletion(&session).enter();
        assert!(!sandbox.path("notes.txt").exists());
        session.type_line("oterminus undo").press("\r").wait_for("[y/N]").send("y\r");
        session.wait_for_line("");
        assert_eq!(sandbox.read("notes.txt"), "first note\nsecond note\n");
    });
}

#[test]
fn an_edited_line_is_judged_again_and_saved_as_it_stands() {
    in_each_shell(|shell, sandbox| {
        let session = Session::start(&sandbox, shell);
        offer_deletion(&session).press(" src/main.py").wait_for_line("rm notes.txt src/main.py").enter();
        assert_eq!(events(&sandbox), "planned inserted line_edited:0");
        assert_eq!(sandbox.audit()[2]["line"], "rm notes.txt src/main.py");
        sandbox.oterminus(&["undo", "--yes"]).assert().success();
        assert_eq!(sandbox.read("src/main.py"), "print(1)\n");
    });
}

#[test]
fn a_line_that_cannot_be_saved_returns_to_the_prompt_and_a_further_enter_runs_it() {
    in_each_shell(|shell, sandbox| {
        let session = Session::start(&sandbox, shell);
        offer_deletion(&session);
        let _absent = std::fs::remove_dir_all(sandbox.state("snapshots"));
        sandbox.write(sandbox.state("snapshots"), "a file where the folder should be");
        session.press(ENTER).expect("Enter again", DESTRUCTIVE.1).expect("cannot be undone", DESTRUCTIVE.1);
        assert!(sandbox.path("notes.txt").exists());
        session.enter();
        assert!(!sandbox.path("notes.txt").exists());
        assert_eq!(events(&sandbox), "planned inserted line_run:0");
    });
}

#[test]
fn what_a_plugin_bound_to_enter_still_runs() {
    in_each_shell(|shell, sandbox| {
        let plugin = shell.pick(
            "mine() { echo >> ~/entered; zle accept-line; }; zle -N mine; bindkey '^M' mine",
            r#"bind -x '"\C-xm": echo >> ~/entered'; bind '"\C-m": "\C-xm\C-j"'"#,
            r"function mine; echo >> ~/entered; commandline -f execute; end; bind \r mine",
        );
        let session = Session::with_startup(&sandbox, shell, &format!("{}\n{plugin}", shell.load()));
        offer_deletion(&session).enter().run("oterminus undo --yes").run("true");
        assert!(sandbox.path("notes.txt").exists());
        assert_eq!(sandbox.read(sandbox.home.join("entered")), "\n\n\n");
    });
}

#[test]
fn a_snapshot_stays_open_while_its_stopped_job_lives() {
    in_each_shell(|shell, sandbox| {
        let session = Session::start(&sandbox, shell);
        let line = "rm -i notes.txt";
        session.ask(line).expect("can be undone", line).press(ENTER).wait_for("?").send("\x1a");
        session.wait_for_line("").run("true").type_line("fg").press(ENTER);
        session.wait_until("the job", |screen| {
            screen.contents().split_once("> fg").is_some_and(|(_, below)| below.contains(line))
        });
        session.send("y\r");
        session.wait_for_line("");
        assert!(!sandbox.path("notes.txt").exists());
        session.run("oterminus undo --yes");
        assert_eq!(sandbox.read("notes.txt"), "first note\nsecond note\n");
        assert!(events(&sandbox).starts_with("planned inserted line_run:0"));
    });
}

#[test]
#[cfg(target_os = "linux")]
fn ctrl_c_during_the_snapshot_loses_nothing() {
    in_each_shell(|shell, sandbox| {
        sandbox.oterminus(&["--yes", "touch first"]).assert().success();
        let lock = std::fs::File::open(sandbox.state("snapshots/lock")).unwrap();
        let session = Session::start(&sandbox, shell);
        offer_deletion(&session);
        lock.lock().unwrap();
        let entries = |folder: std::path::PathBuf| std::fs::read_dir(folder).into_iter().flatten().flatten();
        let is_lock = |fd: &std::fs::DirEntry| {
            fd.path().read_link().is_ok_and(|to| to == sandbox.state("snapshots/lock"))
        };
        let is_awaited = || {
            let is_ours = |each: &std::fs::DirEntry| {
                each.path().join("exe").read_link().is_ok_and(|exe| exe.ends_with("oterminus"))
            };
            entries("/proc".into())
                .filter(is_ours)
                .flat_map(|each| entries(each.path().join("fd")))
                .any(|fd| is_lock(&fd))
        };
        session.press(ENTER).wait_until("the snapshot", |_| is_awaited());
        session.press(crate::support::terminal::CTRL_C);
        session.expect("not run", DESTRUCTIVE.1);
        drop(lock);
        session.enter();
        sandbox.oterminus(&["undo", "--yes"]).assert().success();
        assert_eq!(sandbox.read("notes.txt"), "first note\nsecond note\n");
    });
}

#[test]
fn the_status_of_an_inserted_line_is_recorded_and_so_is_dropping_it() {
    in_each_shell(|shell, sandbox| {
        let (request, command) = HARMLESS;
        let session = Session::start(&sandbox, shell);
        session.ask(request).wait_for_line(command).abandon();
        session.ask(request).wait_for_line(command).press(CTRL_U).wait_for_line("").run("echo unrelated");
        session.ask(request).wait_for_line(command);
        std::fs::remove_file(sandbox.path("notes.txt")).unwrap();
        session.enter().run("oterminus history").expect("inserted, failed (1)", "");
        let expected =
            "planned inserted line_dropped planned inserted line_dropped planned inserted line_run:1";
        assert_eq!(events(&sandbox), expected);
        assert!(!sandbox.read(sandbox.state("audit.jsonl")).contains("unrelated"));
    });
}

#[test]
fn text_with_a_leading_space_is_never_logged_but_can_be_undone() {
    in_each_shell(|shell, sandbox| {
        sandbox.write("private.txt", "kept");
        let session = Session::start(&sandbox, shell);
        session.run(shell.pick("setopt hist_ignore_space", "HISTCONTROL=ignorespace", "true"));
        session.ask(" delete private.txt").expect(AGAIN, "delete private.txt").press(KEY);
        session.wait_for_line("rm private.txt").wait_for("here>  rm private.txt");
        session.enter();
        assert_eq!(events(&sandbox), "");
        sandbox.oterminus(&["undo", "--yes"]).assert().success();
        assert_eq!(sandbox.read("private.txt"), "kept");

        session.ask(HARMLESS.0).wait_for_line(HARMLESS.1).press(" hidden.txt\x01 ");
        session.wait_for("here>  head");
        session.enter();
        assert!(events(&sandbox).ends_with("inserted line_edited:1"));
        assert!(!sandbox.read(sandbox.state("audit.jsonl")).contains("hidden.txt"));
    });
}

#[test]
fn the_status_the_pipe_status_and_the_last_argument_survive() {
    in_each_shell(|shell, sandbox| {
        let startup = format!("{}\n{1}\n{1}", shell.pick("set -u", "set -u", ""), shell.load());
        let session = Session::with_startup(&sandbox, shell, &startup);
        let show =
            shell.pick("echo =$? $pipestatus", "echo =$? ${PIPESTATUS[*]}", "echo =$status $pipestatus");
        let line = "cat notes.txt | grep absent";
        session
            .ask(line)
            .expect("safe", line)
            .enter()
            .run(&show.replace('=', "is:"))
            .expect("is:1 0 1\n", "");
        assert_eq!(events(&sandbox), "planned inserted line_run:1");
        if shell != Shell::Fish {
            session.run(": marker").ask("echo was:$_").expect("was:$_\n", "echo was:$_").enter();
            session.expect("was:marker\n", "");
            session
                .ask(HARMLESS.0)
                .wait_for_line(HARMLESS.1)
                .enter()
                .run("echo $_.")
                .expect("notes.txt.\n", "");
        }
    });
}

#[test]
#[cfg(target_os = "linux")]
fn ordinary_commands_start_no_process_and_write_nothing() {
    in_each_shell(|shell, sandbox| {
        let session = Session::start(&sandbox, shell);
        session.run("sh -c 'echo $OTERMINUS_SESSION > pid'");
        // The page faults of finished children, which any fork adds to.
        let stat = format!("/proc/{}/stat", sandbox.read("pid").trim());
        let child_faults =
            || sandbox.read(&stat).rsplit(')').next().unwrap().split(' ').nth(9).unwrap().to_owned();
        let at_start = child_faults();
        session.run("true").run("false").run("echo ordinary");
        assert_eq!(child_faults(), at_start);
        assert!(!sandbox.state("").exists());

        session.ask(HARMLESS.0).wait_for_line(HARMLESS.1).enter();
        // bash does not wait for the hook's process, which may outlive its answer.
        let parent = sandbox.read("pid");
        let is_child =
            |stat: String| stat.rsplit(')').next().unwrap().split(' ').nth(2) == Some(parent.trim());
        session.wait_until("the last child to go", |_| {
            let processes = std::fs::read_dir("/proc").unwrap().flatten();
            !processes.filter_map(|each| std::fs::read_to_string(each.path().join("stat")).ok()).any(is_child)
        });
        let (after_use, logged) = (child_faults(), events(&sandbox));
        assert_ne!(after_use, at_start);
        session.run("true").run("false");
        assert_eq!((child_faults(), events(&sandbox)), (after_use, logged));
    });
}

#[test]
fn the_sessions_history_goes_at_exit_and_the_users_trap_still_runs() {
    in_each_shell(|shell, sandbox| {
        let posix = "trap 'echo \"it'\\''s $?\" > bye' EXIT";
        let fish = "function bye --on-event fish_exit; echo \"it's 0\" > bye; end";
        let startup = format!("{}\n{}", shell.load(), shell.pick(posix, posix, fish));
        let session = Session::with_startup(&sandbox, shell, &startup);
        let histories = || {
            let files = std::fs::read_dir(sandbox.runtime.join("oterminus")).unwrap().flatten();
            files.filter(|file| file.file_name().to_string_lossy().starts_with("session-")).count()
        };
        session.ask(HARMLESS.0).wait_for_line(HARMLESS.1).enter().run(shell.pick("(exit)", "(exit)", "true"));
        assert_eq!(histories(), 1);
        session.close();
        assert_eq!((histories(), sandbox.read("bye").as_str()), (0, "it's 0\n"));
    });
}

#[test]
fn bash_sees_the_line_whichever_key_runs_it_and_gives_the_keys_back() {
    let sandbox = small_project();
    let session = Session::start(&sandbox, Shell::Bash);
    session.run("HISTIGNORE='rm *'; bind -p | grep -v 'C-x.C-_' | grep -v '^#' > before");
    // Some builds have no name for what Ctrl-O does.
    let has_ctrl_o = sandbox.read("before").contains("operate-and-get-next");
    for key in ["\n"].into_iter().chain(has_ctrl_o.then_some("\x0f")) {
        offer_deletion(&session).press(key);
        session
            .wait_until(&format!("the ending after {key:?}"), |_| events(&sandbox).ends_with("line_run:0"));
        sandbox.oterminus(&["undo", "--yes"]).assert().success();
        assert!(sandbox.path("notes.txt").exists());
        session.press(CTRL_U).run("clear");
    }
    session.run("bind -p | grep -v 'C-x.C-_' | grep -v '^#' > after");
    assert_eq!(sandbox.read("before"), sandbox.read("after"));
}
