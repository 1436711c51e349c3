//! Other tools that hook into the prompt. Each is tried if it is installed.

use super::*;
use crate::support::session::{KEY, PROMPT, Session};

/// The lines that load the tools, and a stand-in that hooks in the way that they do.
fn neighbours(shell: Shell, sandbox: &Sandbox) -> String {
    let is_installed = |tool: &&str| sandbox.program(tool).arg("--version").output().is_ok();
    let load = |tool| shell.load().replace("oterminus", tool);
    let stand_in = shell.pick(
        "autoload add-zsh-hook; other() { true; }; add-zsh-hook precmd other",
        "other() { return $?; }; PROMPT_COMMAND=\"other${PROMPT_COMMAND:+;$PROMPT_COMMAND}\"",
        "function other --on-event fish_postexec; true; end",
    );
    let tools = ["zoxide", "starship"].into_iter().filter(is_installed).map(load);
    let fzf = format!("/usr/share/doc/fzf/examples/key-bindings.{}", shell.name());
    let fzf = std::path::Path::new(&fzf).exists().then(|| format!("source {fzf}"));
    tools.chain(fzf).chain([stand_in.into()]).collect::<Vec<_>>().join("\n")
}

#[test]
fn the_key_the_hook_and_fix_work_whichever_is_loaded_first() {
    for is_first in [true, false] {
        in_each_shell(|shell, sandbox| {
            let format = format!("add_newline = false\nformat = '{PROMPT} '\n");
            sandbox.write(sandbox.home.join(".config/starship.toml"), format);
            let mut startup = [shell.load().to_owned(), neighbours(shell, &sandbox)];
            startup.rotate_left(usize::from(!is_first));
            let session = Session::with_startup(&sandbox, shell, &startup.join("\n"));
            session.run("cat ntoes.txt").press(KEY).wait_for_line("cat notes.txt").enter();
            let (request, command) = DESTRUCTIVE;
            session.ask(request).expect(AGAIN, request).press(KEY).wait_for_line(command).enter();
            session.ask("ls notes.txt").expect("structured", "ls notes.txt").enter();
            let statuses: Vec<_> =
                sandbox.audit().iter().filter_map(|event| event["status"].as_i64()).collect();
            assert!(matches!(statuses[..], [0, 0, 1 | 2]), "{statuses:?}");
            sandbox.oterminus(&["undo", "--yes"]).assert().success();
            assert!(sandbox.path("notes.txt").exists());
        });
    }
}

/// A stand-in that calls its list of functions as bash-preexec does.
#[test]
fn under_a_hook_manager_bash_joins_its_list() {
    let manager = r#"bash_preexec_imported=defined
        give() { return "$1"; }
        run_all() { local status=$? last=$_ f; for f in "${precmd_functions[@]}"; do give $status "$last"; $f; done; }
        PROMPT_COMMAND=run_all"#;
    let sandbox = small_project();
    let session = Session::with_startup(&sandbox, Shell::Bash, &format!("{manager}\n{}", Shell::Bash.load()));
    session.run("cat ntoes.txt").press(KEY).wait_for_line("cat notes.txt").enter();
    session.run("echo \"is:${PROMPT_COMMAND[*]}.\"").expect("is:run_all.", "");
    assert_eq!(events(&sandbox), "planned inserted line_run:0");
}
