use super::*;
use crate::catalog::Catalog;

fn read(text: &str) -> Runbook {
    Runbook::read(text, "", &|name| Catalog::builtin().get(name).is_some()).unwrap()
}

/// `$` marks a command, `~` English and `!` a manual step; `?` a condition and `x` a tick.
fn steps(text: &str) -> Vec<String> {
    let row = |step: &Step| {
        let kind = match step.work {
            Work::Command(_) => "$",
            Work::English(_) => "~",
            Work::Manual(_) => "!",
        };
        let marks =
            [(step.is_conditional, "?"), (step.is_ticked, "x")].map(|(is, mark)| if is { mark } else { "" });
        format!("{kind}{} {}", marks.concat(), step.work.text())
    };
    read(text).steps.iter().map(row).collect()
}

#[test]
fn an_item_orders_a_command_or_only_mentions_it() {
    for (text, expected) in [
        ("-\u{a0}`mkdir\u{a0}dist`", &["$ mkdir dist"][..]),
        ("To run `git` commands, log in.\n\n## See also\n- [The wiki](https://example.com)", &[]),
        ("- Run `make` and ensure it succeeds.", &["$ make"]),
        ("1. Build it: `make all`. This takes a while.", &["$ make all"]),
        ("- [x] `make`\n- [ ] Tag it with `git tag <new tag>`", &["$x make", "$ git tag <new tag>"]),
        ("- Run `make`, then `make test`.", &["$ make", "$ make test"]),
        (
            "- Run `cargo update` and review it. Commit `Cargo.lock`.",
            &["$ cargo update", "! review it. Commit `Cargo.lock`."],
        ),
        ("- Edit the notes and run `make`", &["! Edit the notes", "$ make"]),
        ("- Never run `git push -f`.", &["~ Never run `git push -f`."]),
        ("- If it is not there, run `mkdir out`.", &["$? mkdir out"]),
        ("- Edit the `install` section", &["~ Edit the `install` section"]),
        ("- `Cargo.toml`", &["~ `Cargo.toml`"]),
        ("- copy <the file> to dist", &["~ copy <the file> to dist"]),
        ("Do not:\n\n- delete the logs", &["~? delete the logs"]),
        ("- [Build](#build)\n- ~~`make old`~~\n\n<!-- `make` -->\n\n| `ls -l` |\n|---|", &[]),
        ("We use `make all` here.\n\nRun `make test`.", &["$ make test"]),
        (
            "1. **Build**\n\n   ```sh\n   make\n   ```\n2. Reboot\n\n   It takes a while.",
            &["$ make", "! Reboot"],
        ),
    ] {
        assert_eq!(steps(text), expected, "{text}");
    }
}

#[test]
fn a_block_gives_its_commands_without_prompts_output_or_comments() {
    for (text, expected) in [
        ("```console\n$ ls \\\n>   -l # long\ntotal 0\n$ pwd\n/\n```", &["$ ls -l", "$ pwd"][..]),
        (
            "```bash\n#!/bin/sh\nset -euo pipefail\n\nmake &&\n  echo '# a\nb'\n```",
            &["$ make && echo '# a\nb'"],
        ),
        (
            "```sh\nfor f in a b; do # it's each\n  touch $f\ndone\nls\n```",
            &["$ for f in a b; do touch $f; done", "$ ls"],
        ),
        ("```sh\ncat >a <<'EOF'\nrm it's\nEOF\nls\n```", &["! cat >a <<'EOF'\nrm it's\nEOF", "$ ls"]),
        ("```sh\ncase $a in\n  b) rm c;;\nesac\nls\n```", &["! case $a in\n  b) rm c;;\nesac", "$ ls"]),
        ("```sh\nssh box\nexit\n```", &["$ ssh box", "! exit"]),
        ("Then:\n\n    mkdir a\n    cd a", &["$ mkdir a", "$ cd a"]),
        ("Add this:\n```yaml\nmake: all\n```", &["! Add this:\nmake: all"]),
        ("Add this:\n```\nport = 80\n```", &["! Add this:\nport = 80"]),
        ("You should see:\n```\nmake done\n```", &[]),
        ("If that fails:\n```\nmake clean\n```", &["$? make clean"]),
    ] {
        assert_eq!(steps(text), expected, "{text}");
    }
}

#[test]
fn placeholders_are_told_from_syntax_and_their_values_stay_text() {
    let fill = |text, value: &str| Template::command(text, &|name| name == "HOME").fill(|_| value.into());
    assert_eq!(
        fill("git tag <new tag> vX.Y.Z a-{VERSION} {{ v1 }} $V ${V} YOUR_KEY", "1"),
        "git tag 1 v1 a-1 1 1 1 1"
    );
    assert_eq!(fill("echo <a> \"b <c>\"", "x; y"), "echo 'x; y' \"b \"'x; y'\"\"");
    for text in [
        "sort <in >out",
        "diff <(ls a) <(ls b) > c",
        "echo '<b>x</b>' \"Me <me@example.com>\" $HOME ${HOME} '$V' \\$V $1",
        "awk '{print}' {a,b} @{u} HEAD^{tree} '{{.Names}}' {}",
    ] {
        assert_eq!(fill(text, "1"), text);
    }
}

#[test]
fn a_step_is_found_again_among_others_that_say_the_same() {
    let book = |commands: &str| read(&format!("```sh\n{}\n```", commands.replace(' ', "\n")));
    let moved = |before, at: usize, after| book(after).find(&book(before).steps[at].id);
    assert_eq!(moved("a t b t", 3, "new a t c t"), Some(4));
    assert_eq!(moved("a t b", 1, "t a t b"), Some(2));
    assert_eq!(moved("a t b t", 1, "a b t"), None);
}
