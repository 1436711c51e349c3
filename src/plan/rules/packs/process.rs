//! Processes and ports.

use super::prelude::*;
use crate::queries::slots::reduction::SEVERAL;

const USING: Concept = "use/uses/using/used/hog~/eat~/consume~/take~/hold~/occupy~ up?, \
    listen~/running/bound/open/who/whos/anything/something/somethings/if/whether/by/busy/free";
const STOP: Concept = "kill/stop/terminate/end/quit/pkill, force kill/quit, shut down, free up?";

pub const RULES: &[Rule] = &[
    Rule::changes("kill-port", "stops whatever listens on the port", STOP)
        .needs(&["port, listen~ on"])
        .absorbs(&[PROCESS, USING, "whatever/whatevers/whats/server"])
        .builds(|w| {
            let listeners = cmd("lsof -t -sTCP:LISTEN").arg(format!("-iTCP:{}", port(w)?));
            Some(listeners.pipe(cmd("xargs -r kill").args(forced(w))))
        }),
    Rule::changes("kill", "stops the process", STOP)
        .absorbs(&[PROCESS, "pid/id/running/named/called/matching/instances"])
        .builds(|w| {
            let force = forced(w);
            match w.find(|c| c.list(|c| c.read(|token| quantity::digits(&token.key).filter(|&pid| pid > 1))))
            {
                Some(pids) => answer(cmd("kill").args(force).args(pids.iter().map(u64::to_string))),
                None => answer(
                    cmd("pkill")
                        .args(force)
                        .arg(name(w).filter(|_| w.said(PROCESS) || w.said("kill/pkill"))?),
                ),
            }
        }),
    Rule::shows("port", "shows what uses the port")
        .needs(&["port, listen~ on"])
        .absorbs(&[PROCESS, USING, "pid/tcp/already/service"])
        .builds(|w| answer(cmd("lsof -nP").arg(format!("-i:{}", port(w)?)))),
    Rule::shows("listening", "lists the ports that are listening")
        .needs(&["ports/sockets/listening"])
        .absorbs(&[PROCESS, USING, MACHINE, "tcp/network/services/own~"])
        .runs_either(&["ss -tlnp"], &["lsof -nP -iTCP -sTCP:LISTEN"]),
    Rule::shows("connections", "lists the open network connections")
        .needs(&["connections"])
        .absorbs(&[MACHINE, "network/tcp/open/active/established/current"])
        .runs_either(&["ss -tnp"], &["lsof -nP -iTCP"]),
    Rule::shows("file-users", "shows which processes have the file open")
        .needs(&["process+/program+/who/whos", "open/using/locking/holding"])
        .builds(|w| answer(cmd("lsof").arg(&w.find(path::existing)?))),
    Rule::shows("busiest", "lists the processes that use the most")
        .needs(&["cpu/memory/ram/mem/processor"])
        .absorbs(&[
            MACHINE,
            PROCESS,
            USING,
            SORT,
            "most/usage/top/highest/biggest/heaviest/hungry/\
            hungriest/consumers/first/intensive/time",
        ])
        .builds(|w| {
            let is_asked = w.said(PROCESS) || w.said("hog~/eat~/consumers, using/uses/taking up? most/all");
            let is_one = w.said("process/program") && w.said("most");
            let count = w.find(number).unwrap_or(if is_one { 1 } else { SEVERAL });
            let (gnu, bsd) = if w.said("cpu/processor") {
                ("ps aux --sort=-%cpu", "ps aux -r")
            } else {
                ("ps aux --sort=-%mem", "ps aux -m")
            };
            is_asked.then(|| cmd(w.ground().gnu_or_bsd(gnu, bsd)).pipe(head(count + 1)))
        }),
    Rule::shows("process-tree", "shows the processes as a tree")
        .needs(&[PROCESS, "tree/hierarchy"])
        .absorbs(&["running"])
        .runs_either(&["ps -ef --forest"], &[]),
    Rule::shows("zombies", "lists the processes that have ended and were not collected")
        .needs(&["zombie+/defunct"])
        .absorbs(&[PROCESS, MACHINE, FIND])
        .builds(|_| Some(cmd("ps aux").pipe(cmd("awk").arg("$8 ~ /^Z/")))),
    Rule::shows("processes", "lists the processes")
        .needs(&["process+/procs/pid+/running"])
        .absorbs(&[
            PROCESS,
            MACHINE,
            FIND,
            "if/whether/matching/named/called/id+/name/active/current/\
            everything/containing/like/instances/details/info/about/parent/started/command/whose, full, command line+, with arguments/args, by name",
        ])
        .builds(processes),
];

fn port(w: &mut Words) -> Option<u64> {
    w.find(|c| c.read(|token| quantity::digits(token.key.trim_start_matches(':'))))
        .filter(|&port| port <= u16::MAX.into())
}

fn forced(w: &mut Words) -> Option<&'static str> {
    (w.take("force/forcefully/forcibly/hard/-9/sigkill") || w.said("force")).then_some("-9")
}

fn name(w: &mut Words) -> Option<String> {
    const STATES: Concept = "zombie/defunct/background/stopped/sleeping/child/parent/active/current/long/\
        old/many/other/root/idle/stuck/id+/pid+/oldest/newest/longest/biggest/largest/busiest/top/hung/frozen/shell/script/last/job+/certain/given/specific";
    w.find(|c| {
        let is_state = c.is_at(STATES);
        let token = c.unknown().filter(|token| !token.text.starts_with('-') && token.text.len() > 1)?;
        (!is_state && !c.is_at("show/list")).then(|| token.text.clone())
    })
}

fn processes(w: &mut Words) -> Option<Line> {
    let counts = w.take(COUNT);
    let owner = w.after("owned/run/started by, belonging to, of/for/by user, running as", |c| {
        c.eat("me").map(|()| Word::variable("USER")).or_else(|| {
            c.skip("user").unknown().filter(|token| token.is_plain()).map(|token| Word::literal(&token.text))
        })
    });
    let is_mine = w.take("my own? running? processes, am i running, i own, my user, current user");
    let owner = owner.or(is_mine.then(|| Word::variable("USER")));
    if let Some(pid) = w.find(|c| c.read(|token| quantity::digits(&token.key))) {
        return (!counts && !w.said("processes")).then(|| cmd("ps -f -p").arg(pid.to_string()).into());
    }
    let is_about_processes = w.said(PROCESS) || w.said("pid+/is/whats/are/if/whether") && !w.said("am i");
    let line = match (name(w), owner) {
        _ if !is_about_processes => return None,
        (Some(_), _) if w.said("parent") => return None,
        (Some(name), owner) => {
            let flags = if counts || w.said("pid+/id+") {
                "pgrep"
            } else {
                w.ground().gnu_or_bsd("pgrep -a", "pgrep -l")
            };
            cmd(flags).args(owner.into_iter().flat_map(|owner| ["-u".into(), owner])).arg(name)
        }
        (None, _) if w.said("parent/started") => return None,
        (None, _) if w.said("pid/process") && !w.said("list/count/every") => return None,
        (None, Some(owner)) => cmd(if counts { "ps -o pid= -u" } else { "ps -f -u" }).arg(owner),
        (None, None) => cmd(if counts { "ps -A -o pid=" } else { "ps aux" }),
    };
    Some(if counts { line.pipe(cmd("wc -l")) } else { line.into() })
}
