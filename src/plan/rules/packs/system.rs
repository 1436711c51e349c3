//! Facts about the machine and the user.

use super::prelude::*;

pub const RUNNING: Concept = "running/using/use/installed/current/name/run/runs";
const MEMORY: Concept = "memory/ram/mem/swap";
const CPU: Concept = "cpu+/processor+";

pub const RULES: &[Rule] = &[
    Rule::shows("clear", "clears the terminal")
        .needs(&["clear/wipe/clean", "screen/terminal/console"])
        .runs(&["clear"]),
    Rule::shows("pwd", "prints the working directory")
        .needs(&["where am i, what/which folder/directory/dir am/is/are i/this/we, \
            current/working/present working? directory/folder/dir/path/location, \
            path of/to this folder/directory, pwd"])
        .absorbs(&["full/absolute/path/name"])
        .builds(|w| (!w.said("in/of current/working/present") || w.said("path")).then(|| cmd("pwd").into()).filter(|_| !w.opens_with("list"))),
    Rule::shows("kernel", "prints the kernel's release")
        .needs(&["kernel"])
        .absorbs(&[VERSION, RUNNING, MACHINE, "linux/number"])
        .builds(|w| answer(cmd(if w.said("name") { "uname -srv" } else { "uname -r" }))),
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
    Rule::shows("cpu-details", "describes the processor")
        .needs(&[CPU, DETAILS])
        .absorbs(&[MACHINE, "about"])
        .runs_either(&["lscpu"], &["sysctl machdep.cpu"]),
    Rule::shows("cpu-model", "prints the processor's model")
        .needs(&["cpu/processor/chip"])
        .absorbs(&[MACHINE, "model/name/kind/type/brand"])
        .builds(|w| Some(w.ground().gnu_or_bsd(cmd("lscpu").pipe(cmd("grep").arg("Model name")), cmd("sysctl -n machdep.cpu.brand_string").into()))),
    Rule::shows("memory", "shows how much memory is used and free")
        .needs(&[MEMORY])
        .absorbs(&[MACHINE, HUMAN, "free/used/usage/available/left/total/use/using/installed/space/\
            current/stats/info/physical/amount/size/enough/remaining/gigs, how much/many, running low/out, low on"])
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
        .absorbs(&[VERSION, RUNNING, MACHINE, "flavor/flavour/info/or/details/about"])
        .runs_either(&["grep PRETTY_NAME /etc/os-release"], &["sw_vers"]),
    Rule::shows("system-info", "describes the system")
        .needs(&["system/machine/uname", DETAILS])
        .absorbs(&["about/basic/full/kernel/os"])
        .runs(&["uname -a"]),
    Rule::shows("hostname", "prints the machine's name")
        .needs(&["hostname, host/machine/computer/server/machines/computers name, \
            name of this/my? machine/computer/host/box/server, machine/computer/box/host called, \
            what/which machine/host/server am/is"])
        .absorbs(&[MACHINE, "current/machines/computers"])
        .runs(&["hostname"]),
    Rule::shows("user-id", "prints the user's ids and groups")
        .needs(&["uid/gid/groups, user/group id+"])
        .absorbs(&["user/belong+/member/current/numeric/part/account/number"])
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
        .needs(&["whoami/username, who am i, am i root, user/login name, current user, \
            what/which user/account am/is, logged in as"])
        .absorbs(&[MACHINE, "current/logged/running/user/name/who"])
        .runs(&["whoami"]),
    Rule::shows("logins", "lists the latest logins").needs(&["recent/last/latest logins, logged in/on recently/lately/last, login history"]).absorbs(&[MACHINE, "who/whos/users"]).runs(&["last -n 10"]),
    Rule::shows("who", "lists who is logged in")
        .needs(&["logged/signed in/on"])
        .absorbs(&[MACHINE, "who/whos/users/else/anyone/other/others"])
        .runs(&["who"]),
    Rule::shows("accounts", "lists the user accounts")
        .needs(&["user accounts, local/system users, users/accounts/usernames exist/are? there? on/in/of, users/accounts does/do"]).absorbs(&[MACHINE, "user/local/linux"])
        .runs_either(&["cut -d: -f1 /etc/passwd"], &[]),
    Rule::shows("block-devices", "lists the disks and their partitions")
        .needs(&["block device+"])
        .absorbs(&[MACHINE])
        .runs_either(&["lsblk"], &["diskutil list"]),
    Rule::shows("cron", "lists the user's scheduled jobs")
        .needs(&["cron/crontab/cronjobs, scheduled jobs/tasks"])
        .absorbs(&["job+/entries/current/user/scheduled"])
        .runs(&["crontab -l"]),
    Rule::shows("kernel-log", "prints the kernel's messages")
        .needs(&["dmesg, kernel log+/messages"])
        .runs(&["dmesg"]),
    Rule::shows("service", "shows the state of the service")
        .needs(&["service/daemon"])
        .absorbs(&["status/running/active/if/whether/up"])
        .builds(|w| {
            let name = w.find(|c| c.unknown().filter(|token| token.is_plain() && c.is_at("service/daemon")))?;
            w.ground().is_gnu().then(|| cmd("systemctl status").arg(name.text.as_str()).into())
        }),
    Rule::shows("timezone", "prints the time zone")
        .needs(&["timezone/tz, time zone"])
        .absorbs(&[MACHINE, RUNNING, "set/local"])
        .runs(&["date +%Z"]),
    Rule::shows("locale", "prints the locale settings")
        .needs(&["locale"])
        .absorbs(&[MACHINE, RUNNING, "settings"])
        .runs(&["locale"]),
];
