//! Facts about the machine, the user and the shell.

use super::prelude::*;

const RUNNING: Concept = "running/using/use/installed/current/name/run/runs";
const MEMORY: Concept = "memory/ram/mem/swap";
const CPU: Concept = "cpu+/processor+";
const VARIABLE: Concept = "environment/env/shell variable+/var+?, variable+/var+";

pub const RULES: &[Rule] = &[
    Rule::shows("clear", "clears the terminal").needs(&["clear/wipe/clean", "screen/terminal/console"]).runs(&["clear"]),
    Rule::shows("pwd", "prints the working directory")
        .needs(&["where am i, what/which folder/directory/dir am/is/are i/this/we, current/working/present working? directory/folder/dir/path/location, path of/to this folder/directory, pwd"])
        .absorbs(&["full/absolute/path/name"])
        .builds(|w| (!w.said("in/of current/working/present") || w.said("path")).then(|| cmd("pwd").into()).filter(|_| !w.opens_with("list"))),
    Rule::shows("kernel", "prints the kernel's release").needs(&["kernel"]).absorbs(&[VERSION, RUNNING, MACHINE, "linux/number"]).runs(&["uname -r"]),
    Rule::shows("architecture", "prints the processor's architecture")
        .needs(&["architecture/arch, 32/64 bit, 32 or 64 bit, arm or x86/intel, x86/intel or arm"])
        .absorbs(&[CPU, MACHINE, RUNNING, "hardware/or"])
        .runs(&["uname -m"]),
    Rule::shows("cores", "prints the number of processor cores")
        .needs(&["core+/cpus/processors/threads/nproc, cpu count"])
        .absorbs(&[CPU, COUNT, MACHINE, "logical/available"])
        .runs_either(&["nproc"], &["sysctl -n hw.ncpu"]),
    Rule::shows("load", "shows the load averages")
        .needs(&["load, how busy/loaded"])
        .absorbs(&[CPU, MACHINE, "average+/avg/current/under/like, how much"])
        .runs(&["uptime"]),
    Rule::shows("cpu-details", "describes the processor").needs(&[CPU, DETAILS]).absorbs(&[MACHINE, "about"]).runs_either(&["lscpu"], &["sysctl machdep.cpu"]),
    Rule::shows("cpu-model", "prints the processor's model")
        .needs(&["cpu/processor/chip"])
        .absorbs(&[MACHINE, "model/name/kind/type/brand"])
        .builds(|w| Some(w.ground().gnu_or_bsd(cmd("lscpu").pipe(cmd("grep").arg("Model name")), cmd("sysctl -n machdep.cpu.brand_string").into()))),
    Rule::shows("memory", "shows how much memory is used and free")
        .needs(&[MEMORY])
        .absorbs(&[MACHINE, HUMAN, "free/used/usage/available/left/total/use/using/installed/space/current/stats/info/physical/amount/size, how much/many"])
        .builds(|w| {
            let unit = w.pick(&[("mb/megabytes/megs/mib", "free -m"), ("gb/gigabytes/gigs/gib", "free -g")]);
            answer(cmd(w.ground().gnu_or_bsd(unit.unwrap_or("free -h"), "vm_stat")))
        }),
    Rule::shows("boot-time", "prints when the machine started")
        .needs(&["when/time", "boot~/reboot~/restart~, start~/came up"])
        .absorbs(&[MACHINE, "last/up"])
        .builds(|w| answer(cmd(if w.said("since/long") { "uptime" } else { w.ground().gnu_or_bsd("uptime -s", "sysctl -n kern.boottime") }))),
    Rule::shows("uptime", "shows how long the machine has been running")
        .needs(&["uptime, how long"])
        .absorbs(&[MACHINE, HUMAN, "up/running/since/last/boot~/reboot~/restart/pretty"])
        .builds(|w| w.said("uptime/up/running/on/boot~/reboot~").then(|| cmd("uptime").into())),
    Rule::shows("os", "names the operating system")
        .needs(&["distro/distribution/os/ubuntu/debian/macos/linux/fedora, operating system"])
        .absorbs(&[VERSION, RUNNING, MACHINE, "flavor/flavour/info/or/details"])
        .runs_either(&["grep PRETTY_NAME /etc/os-release"], &["sw_vers"]),
    Rule::shows("system-info", "describes the system").needs(&["system/machine/uname", DETAILS]).absorbs(&["about/basic/full"]).runs(&["uname -a"]),
    Rule::shows("hostname", "prints the machine's name")
        .needs(&["hostname, host/machine/computer/server/machines/computers name, name of this/my? machine/computer/host/box/server, machine/computer/box/host called, what/which machine/host/server am/is"])
        .absorbs(&[MACHINE, "current/machines/computers"])
        .runs(&["hostname"]),
    Rule::shows("user-id", "prints the user's ids and groups")
        .needs(&["uid/gid/groups, user/group id+"])
        .absorbs(&["user/belong+/member/current/numeric/part/account"])
        .builds(|w| {
            let flag = match (w.said("uid, user id"), w.said("gid, group id+"), w.said("groups")) {
                (true, false, false) => "id -u",
                (false, true, false) => "id -g",
                (false, false, true) => "id -Gn",
                _ => "id",
            };
            answer(cmd(flag)).filter(|_| w.said("i/my/me/current/im"))
        }),
    Rule::shows("whoami", "prints the user's name")
        .needs(&["whoami/username, who am i, user/login name, current user, what/which user/account am/is, logged in as"])
        .absorbs(&["current/logged/running/user/name/who"])
        .runs(&["whoami"]),
    Rule::shows("who", "lists who is logged in").needs(&["logged/signed in/on"]).absorbs(&[MACHINE, "who/whos/users/else/anyone"]).runs(&["who"]),
    Rule::shows("accounts", "lists the user accounts")
        .needs(&["users/accounts/usernames", MACHINE])
        .absorbs(&["user/exist/local"])
        .runs_either(&["cut -d: -f1 /etc/passwd"], &[]),
    Rule::shows("shell", "prints the login shell")
        .needs(&["shell"])
        .absorbs(&[RUNNING, "default/login"])
        .builds(|w| w.said("i/my/default/login/current/this").then(|| cmd("echo").arg(Word::variable("SHELL")).into())),
    Rule::shows("home", "prints the home folder's path")
        .needs(&["home folder/directory/dir"])
        .absorbs(&["where/wheres/path/located"])
        .builds(|w| (!w.said("in/list")).then(|| cmd("echo").arg(Word::variable("HOME")).into())),
    Rule::shows("search-path", "prints the folders on PATH")
        .needs(&["path/$path"])
        .absorbs(&[VARIABLE, FOLDER, "value/entry/entries/each/contents/split/search/current/one/own/separate/separately/per/line+/by"])
        .builds(|w| {
            let print = cmd("echo").arg(Word::variable("PATH"));
            let is_listed = w.said("line+/entries/each/split/folders/directories/dirs/list");
            let is_variable = w.said("my/$path/variable/env") || w.find(|c| c.eat("path").and_then(|()| c.previous()).filter(|token| token.is_marked())).is_some();
            let line = if is_listed { print.pipe(cmd(r"tr : \n")) } else { print.into() };
            let counts = is_listed && w.take(COUNT);
            is_variable.then(|| if counts { line.pipe(cmd("wc -l")) } else { line })
        }),
    Rule::shows("environment", "prints environment variables").absorbs(&[VARIABLE, "value/set/current/defined/exported/if/whether/echo/name+"]).builds(environment),
    Rule::shows("which", "prints where the program is")
        .needs(&["where/wheres/which/path/location/installed/have/available"])
        .absorbs(&[MACHINE, "binary/executable/command/program/located/live+/full/if/whether/using/used/run+/gets/find"])
        .builds(|w| {
            let is_explicit = w.said("installed/binary/executable/command/program");
            let name = program(w, is_explicit)?;
            answer(cmd("which").arg(name))
        }),
    Rule::shows("version", "prints the program's version").needs(&[VERSION]).absorbs(&[RUNNING, MACHINE, "number"]).builds(|w| {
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
        .builds(|w| answer(cmd("man").arg(program(w, w.said("manual/manpage/man"))?)).filter(|_| !w.said("use") || w.said("how"))),
    Rule::shows("timezone", "prints the time zone").needs(&["timezone/tz, time zone"]).absorbs(&[MACHINE, RUNNING, "set/local"]).runs(&["date +%Z"]),
    Rule::shows("locale", "prints the locale settings").needs(&["locale"]).absorbs(&[MACHINE, RUNNING, "settings"]).runs(&["locale"]),
    Rule::shows("file-limit", "prints how many files a process may have open")
        .needs(&["limit/max/maximum/ulimit", "open file+, file descriptor+"])
        .absorbs(&["number/current"])
        .runs(&["ulimit -n"]),
];

/// The name of an installed program, or with `any` a word that could be one.
fn program(w: &mut Words, any: bool) -> Option<String> {
    let ground = w.ground();
    w.find(|c| {
        let is_unknown = { *c }.unknown().is_some();
let is_prose = c.is_at(FILLER) || c.is_at(HERE) || c.is_at("what/whats/show/print/check/tell/see/get/if/whether/command/program/binary/executable/file/full/time/users/man/open/read/last") || (c.is_opening() && c.is_at(SHOW));
        let name = &c.token().filter(|token| !is_prose && !token.text.starts_with('-'))?.text;
        let is_word = name.chars().all(|c| c.is_ascii_alphanumeric() || "-_+".contains(c)) && !name.is_empty();
        let name = Some(name.to_lowercase()).filter(|name| is_word && ground.kind(name).is_none())?;
        let installed = [name.clone(), format!("{name}3")].into_iter().find(|name| ground.host.which(name).is_some());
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
