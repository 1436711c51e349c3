//! Random lines under random set-ups, typed into real shells: whatever the preview promises must hold.

use std::fs;
use std::os::unix::fs::symlink;

use fastrand::Rng;

use super::*;
use crate::support::session::{KEY, PROMPT, Session};
use crate::support::tree::Tree;

/// `PROMISE_SEEDS=100` tries more.
const SEEDS: u64 = 2;
const LINES: usize = 12;
/// Deep enough that no line can `cd` out of the project.
const START: &str = "up/up/up/work";

const FILES: [&str; 10] =
    ["a.txt", "b.txt", "C.TXT", ".h.txt", "v2", "v10", "d/a.txt", "d/.e", "d/s/a.txt", "e/b.txt"];
const OPERANDS: &str = "a.txt b.txt v2 new nope/x d e d/ d/. d/s d/a.txt ../a.txt link link/a.txt pointer \
    *.txt v* d/* */a.txt **/a.txt *.nope [ab].txt {a,b}.txt UP 'UP' d/^s =ls !#:1.bak 'a''.txt'";
const STEPS: &str = "rm @|rm -f @ @|rm -r @|mv @ @|mv -n @ @|cp @ @|cp -r @ @|cp @|mkdir @|touch @|ln -sf @ @|\
    echo x > @|echo x >> @|echo x >! @|cat @ > @|chmod 700 @|cd d|cd link|cd ..|cd s|cd nope|false|ls @|del @|\\rm @|\
    command cp @ @";
const ALIASES: &str = "alias del='rm -rf'|alias rm='rm -v'|alias cp='cp -b'|alias mkdir='mkdir -p'|alias mv='mv -v'|\
    alias ls='touch'|alias touch='rm -f b.txt; command touch'";
const ZSH: &str = "setopt globdots|setopt nocaseglob|setopt nullglob|setopt extendedglob|setopt noclobber|\
    setopt nonomatch|setopt rcquotes|setopt numericglobsort|setopt chaselinks|cdpath=(d)|alias -g UP='../a.txt'|\
    alias -g UP='>b.txt'|alias rm='noglob rm'|function mv { command mv -f \"$@\"; }";
const BASH: &str = "shopt -s dotglob|shopt -s nocaseglob|shopt -s nullglob|shopt -s failglob|shopt -s globstar|\
    set -C|set -f|set -P|CDPATH=d|GLOBIGNORE=a.txt|function mv { command mv -f \"$@\"; }";
const FISH: &str = "set CDPATH d|function cat; command rm -f v2; end";

fn some<'a>(rng: &mut Rng, list: &'a str) -> impl Iterator<Item = &'a str> {
    list.split('|').filter(|_| rng.usize(..3) == 0).collect::<Vec<_>>().into_iter()
}

fn one<'a>(rng: &mut Rng, list: &'a str, separator: char) -> &'a str {
    rng.choice(list.split(separator).collect::<Vec<_>>()).unwrap()
}

fn line(rng: &mut Rng) -> String {
    let mut line = one(rng, STEPS, '|').to_owned();
    for _ in 0..rng.usize(..3) {
        line.extend([one(rng, "; , && , || ", ','), one(rng, STEPS, '|')]);
    }
    while line.contains('@') {
        line = line.replacen('@', one(rng, OPERANDS, ' '), 1);
    }
    // The operator keeps a short line from being taken for English.
    format!("true; {line}")
}

fn lay_out(sandbox: &Sandbox) {
    let _absent = fs::remove_dir_all(sandbox.path("up"));
    let work = sandbox.path(START);
    FILES.iter().for_each(|name| sandbox.write(work.join(name), name));
    sandbox.write(work.join("../a.txt"), "above");
    symlink("d/s", work.join("link")).unwrap();
    symlink("b.txt", work.join("pointer")).unwrap();
}

/// Whether a promise was made.
fn play(session: &Session, sandbox: &Sandbox, line: &str, setup: &str) -> bool {
    lay_out(sandbox);
    let before = Tree::of(&sandbox.project);
    session.run("home").type_line(line).press(KEY);
    session.wait_until("the preview", |screen| screen.contents().matches(PROMPT).count() > 1);
    session.wait_for_line(line);
    let preview = session.screen();
    let is_undoable = preview.replace("cannot be undone", "").contains("can be undone");
    let is_safe = preview.contains("  safe · ") || preview.contains("changes no file");
    if !is_undoable && !is_safe {
        session.press(CTRL_U).wait_for_line("");
        return false;
    }
    session.enter();
    if is_undoable && Tree::of(&sandbox.project) != before {
        session.run("oterminus undo --yes");
    }
    let after = Tree::of(&sandbox.project);
    assert!(
        before == after,
        "{:?} differ after\n{setup}\n{}",
        before.differences(&after),
        session.screen().trim()
    );
    true
}

fn keeps_its_promises(shell: Shell) {
    let seeds = std::env::var("PROMISE_SEEDS").map_or(SEEDS, |count| count.parse().unwrap());
    let mut promised = 0;
    for seed in 0..seeds {
        let mut rng = Rng::with_seed(seed * 3 + shell.pick(0, 1, 2));
        let sandbox = Sandbox::empty();
        let mut setup: Vec<_> = some(&mut rng, ALIASES).collect();
        setup.extend(some(&mut rng, shell.pick(ZSH, BASH, FISH)));
        let setup = setup.join("\n");
        let home = format!("alias home='builtin cd {}; clear'", sandbox.path(START).display());
        let quiet = shell.pick("setopt rmstarsilent", "", "");
        let session =
            Session::with_startup(&sandbox, shell, &[shell.load(), &home, quiet, &setup].join("\n"));
        promised += (0..LINES).filter(|_| play(&session, &sandbox, &line(&mut rng), &setup)).count();
    }
    assert!(promised * 4 >= LINES * usize::try_from(seeds).unwrap(), "only {promised} lines had a promise");
}

#[test]
fn zsh_keeps_every_promise() {
    keeps_its_promises(Shell::Zsh);
}

#[test]
fn bash_keeps_every_promise() {
    keeps_its_promises(Shell::Bash);
}

#[test]
fn fish_keeps_every_promise() {
    keeps_its_promises(Shell::Fish);
}
