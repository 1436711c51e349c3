//! The user's shell, its environment and the programs that it finds.

use super::prelude::*;

const VARIABLE: Concept = "environment/env/shell variable+/var+?, variable+/var+";

const RUNNING: Concept = "running/using/use/installed/current/name/run/runs";
pub const RULES: &[Rule] = &[
    Rule::shows("shell", "prints the login shell")
        .needs(&["shell"])
        .absorbs(&[RUNNING, "default/login"])
        .builds(|w| {
            w.said("i/my/default/login/current/this").then(|| cmd("echo").arg(Word::variable("SHELL")).into())
        }),
    Rule::shows("home", "prints the home folder's path")
        .needs(&["home folder/directory/dir"])
        .absorbs(&["where/wheres/path/located"])
        .builds(|w| (!w.said("in/list")).then(|| cmd("echo").arg(Word::variable("HOME")).into())),
    Rule::shows("search-path", "prints the folders on PATH")
        .needs(&["path/$path"])
        .absorbs(&[
            VARIABLE,
            FOLDER,
            "value/entry/entries/each/contents/split/search/current/one/own/separate/separately/per/line+/by",
        ])
        .builds(|w| {
            let print = cmd("echo").arg(Word::variable("PATH"));
            let is_listed = w.said("line+/entries/each/split/folders/directories/dirs/list");
            let is_variable = w.said("my/$path/variable/env")
                || w.find(|c| c.eat("path").and_then(|()| c.previous()).filter(|token| token.is_marked()))
                    .is_some();
            let line = if is_listed { print.pipe(cmd(r"tr : \n")) } else { print.into() };
            let counts = is_listed && w.take(COUNT);
            is_variable.then(|| if counts { line.pipe(cmd("wc -l")) } else { line })
        }),
    Rule::shows("environment", "prints environment variables")
        .absorbs(&[VARIABLE, "value/set/current/defined/exported/if/whether/echo/name+/dump"])
        .builds(environment),
    Rule::shows("which", "prints where the program is")
        .needs(&["where/wheres/which/path/location/installed/have/available, is there"])
        .absorbs(&[
            MACHINE,
            "binary/executable/command/program/located/live+/full/if/whether/using/used/run+/gets/find",
        ])
        .builds(|w| {
            let is_explicit = w.said("installed/binary/executable/command/program");
            let name = program(w, is_explicit).filter(|_| is_explicit || !w.said("is there"))?;
            answer(cmd("which").arg(name))
        }),
    Rule::shows("version", "prints the program's version")
        .needs(&[VERSION])
        .absorbs(&[RUNNING, MACHINE, "number"])
        .builds(|w| {
            let name = program(w, false)?;
            answer(Command::new(&name).arg(match name.as_str() {
                "go" => "version",
                "java" => "-version",
                _ => "--version",
            }))
        }),
    Rule::shows("manual", "opens the program's manual")
        .needs(&["manual/manpage/help/documentation, man page, use"])
        .absorbs(&["open/read/page/command/about"])
        .builds(|w| {
            answer(cmd("man").arg(program(w, w.said("manual/manpage/man"))?))
                .filter(|_| !w.said("use") || w.said("how"))
        }),
    Rule::shows("umask", "prints the permissions that new files are denied")
        .needs(&["umask"])
        .absorbs(&["current/value/set"])
        .runs(&["umask"]),
    Rule::shows("terminal", "prints the terminal's device")
        .needs(&["tty, which/what terminal"])
        .absorbs(&[RUNNING, "device"])
        .runs(&["tty"]),
    Rule::shows("aliases", "lists the shell's aliases")
        .needs(&["aliases"])
        .absorbs(&["shell/defined/current"])
        .runs(&["alias"]),
    Rule::shows("shell-history", "lists the commands typed before")
        .needs(&["command/shell history, recent/previous commands"])
        .runs(&["history"]),
    Rule::shows("jobs", "lists the shell's background jobs")
        .needs(&["background/suspended jobs"])
        .absorbs(&["running/shell"])
        .runs(&["jobs"]),
];

/// The name of an installed program, or with `any` a word that could be one.
fn program(w: &mut Words, any: bool) -> Option<String> {
    let ground = w.ground();
    w.find(|c| {
        let is_unknown = { *c }.unknown().is_some();
        let is_prose = c.is_at(FILLER)
            || c.is_at(HERE)
            || c.is_at(
                "what/whats/show/print/check/tell/see/get/if/\
    whether/command/program/binary/executable/file/full/time/users/man/\
    open/read/last",
            )
            || (c.is_opening() && c.is_at(SHOW))
            || c.is_at("top/end/head/tail of");
        let token = c.token().filter(|token| !is_prose && !token.text.starts_with('-'))?;
        let name = if token.literal { &token.text } else { &token.key };
        let is_word =
            name.chars().all(|c| c.is_ascii_alphanumeric() || "-_+".contains(c)) && !name.is_empty();
        let name = Some(name.to_lowercase()).filter(|name| is_word && ground.kind(name).is_none())?;
        let installed =
            [name.clone(), format!("{name}3")].into_iter().find(|name| ground.host.which(name).is_some());
        installed.or((any && is_unknown).then_some(name))
    })
}

fn environment(w: &mut Words) -> Option<Line> {
    let is_named = w.said("environment/env, shell variable+");
    let part = w.find(|c| {
        let anchor = c.pick(&[(STARTING, "^"), ("contain~/match~/mention~/with/about, related to", "")])?;
        Some(format!(
            "{anchor}{}",
            c.unknown().filter(|token| token.text.chars().all(|c| c.is_alphanumeric() || c == '_'))?.text
        ))
    });
    if let Some(part) = part {
        return is_named.then(|| cmd("env").pipe(cmd("grep -i").arg(part)));
    }
    let is_variable = w.said(VARIABLE) || w.said("value of, set to");
    let name = w.find(|c| {
        let token = c.token()?;
        let name = token.text.strip_prefix('$').or(is_variable.then_some(&token.text))?;
        let is_name = name.starts_with(char::is_alphabetic)
            && name.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_');
        let is_known = token.text.starts_with('$')
            || is_named
            || c.words.said("variable/var")
            || c.words.ground().host.var(name).is_some();
        (is_name && is_known && name.len() > 1).then_some(name)
    });
    match name {
        Some(name) => answer(cmd("printenv").arg(name)),
        None if !is_named || w.said("file") => None,
        None if w.take(COUNT) => Some(cmd("env").pipe(cmd("wc -l"))),
        None if w.absorb(&[SORT, "alphabetically, by name"]) => Some(cmd("env").pipe(cmd("sort"))),
        None => answer(cmd("env")),
    }
}
