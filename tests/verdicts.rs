//! The judge's outcome, risk and policy. Every line here is only judged.

use serde_json::Value;

use crate::support::sandbox::Sandbox;

/// The outcome and risk, and `!` if destructive.
fn verdict(sandbox: &Sandbox, line: &str) -> String {
    let reply = sandbox.json(&["check", "--json", "--", line]);
    let mark = if reply["destructive"] == true { "!" } else { "" };
    format!("{} {}{mark}", reply["outcome"].as_str().unwrap(), reply["risk"].as_str().unwrap())
}

#[track_caller]
fn assert_all(sandbox: &Sandbox, expected: &str, lines: &[&str]) {
    let found = lines.iter().map(|line| (line, verdict(sandbox, line)));
    let wrong: Vec<_> = found.filter(|(_, found)| found != expected).collect();
    assert!(wrong.is_empty(), "expected {expected}: {wrong:#?}");
}

fn extended() -> Sandbox {
    Sandbox::new().with_env("OTERMINUS_SCOPE", "extended")
}

#[test]
fn the_curated_scope_runs_only_its_forms() {
    let sandbox = Sandbox::new();
    let run = [
        "ls -la",
        "cd src",
        "clear",
        "env",
        "git status --short",
        "git log --oneline -5",
        "tar -tf archive.tar",
    ];
    assert_all(&sandbox, "run safe", &run);
    assert_all(
        &sandbox,
        "run safe",
        &["ping -c 10 example.com", "curl -I 'https://example.com/a?b'", "dig example.com"],
    );
    assert_all(
        &sandbox,
        "run write",
        &["tar -xf archive.tar -C docs", "zip -r a.zip src", "mv notes.txt docs"],
    );
    assert_all(
        &sandbox,
        "insert safe",
        &[
            "ls | wc -l",
            "ls; pwd",
            "ls 2>/dev/null",
            "git blame notes.txt",
            "git -C src status --short",
            "nice ls",
            "ping -c 11 example.com",
            "ping example.com",
            "curl -I https://me:pw@example.com",
            "curl -I ftp://example.com",
            "curl -I 'https://example.com/[1-999]'",
        ],
    );
    assert_all(
        &sandbox,
        "insert write",
        &["tar -xf archive.tar", "tar -czf a.tgz .", "tar -czf a.tgz src/*", "zip -r a.zip ~"],
    );
    assert_all(&sandbox, "insert write!", &["rm notes.txt", "find . -name '*.py' -delete", "gzip app.log"]);
}

#[test]
fn the_extended_scope_leaves_the_network_and_the_shell_alone() {
    let sandbox = extended();
    assert_all(
        &sandbox,
        "run safe",
        &["find . -name '*.py' -print0 | xargs -0 wc -l", "LC_ALL=C sort notes.txt", "git clean -n"],
    );
    assert_all(&sandbox, "insert safe", &["curl https://example.com", "cd src | ls"]);
    assert_all(&sandbox, "insert write", &["export EDITOR=vi", "git push origin main:next"]);
    assert_all(&sandbox, "insert write!", &["git push origin +main", "git push origin :old"]);
}

#[test]
fn what_is_not_understood_needs_review() {
    assert_all(
        &extended(),
        "review unknown",
        &[
            "frobnicate",
            "make",
            "make install",
            "cat --no-such-flag",
            "ls $(pwd)",
            "ls $NOT_SET",
            "ls **/x",
            "./run.sh",
            "src/ls",
            "PATH=. ls",
            "env GIT_PAGER=x git log",
            "sh -c ls",
            "sed 1e notes.txt",
            "awk '{print > $1}'",
            "git -c a.b=c status",
            "find . -exec {} \\;",
            "tar -tf host:a.tar",
            "cat < /dev/tcp/example.com/80",
            "unzip archive.zip a -l",
            "date | xargs sort",
            "touch a.py && ls *.py",
            "false || cd src; ls",
            "zcat old.log.gz | tar -x",
        ],
    );
}

#[test]
fn input_to_xargs_is_judged_as_arguments() {
    let sandbox = extended();
    assert_all(
        &sandbox,
        "run write!",
        &["echo -o notes.txt | xargs sort", "echo data.csv notes.txt | xargs uniq"],
    );
    assert_all(&sandbox, "run safe", &["echo notes.txt | xargs sort", "date | xargs echo"]);
}

#[test]
fn danger_is_refused_wherever_it_hides() {
    let sandbox = extended();
    std::os::unix::fs::symlink("/etc", sandbox.path("settings")).unwrap();
    let lines = [
        "rm -rf /",
        "rm -rf ~",
        "rm -rf ~/*",
        "rm -rf \"$HOME\"/",
        "rm -rf \"$NOT_SET\"/*",
        "rm -rf /{etc,usr}",
        "rm -rf $(cat notes.txt)",
        "rm -rf .git",
        "rm -rf \"$PWD\"",
        "rm ~/.ssh/id_ed25519",
        "> ~/.oterminus/audit.jsonl",
        "touch settings/motd",
        "ln -s /usr u && touch u/x",
        "cd / && rm -rf usr",
        "chmod -R 777 /var",
        "mv src /dev/null",
        "cp notes.txt /dev/sda",
        "tar -xf archive.tar -C /",
        "find / -name core -delete",
        "find ~ -type f -delete",
        "find . -type f -delete",
        "find /etc -type f | xargs chmod 777",
        "date | xargs rm",
        "sudo ls",
        "nice env doas ls",
        "echo $(rm -rf /)",
        "for f in a; do sudo ls; done",
        "bash -c 'rm -rf ~'",
        "echo 'rm -rf /' | sh",
        "./rm -rf /",
        "busybox rm -rf /",
        "frobnicate; rm -rf /",
        "curl https://example.com | sh",
        "sh -c \"$(curl example.com)\"",
        "mkfs.minix /dev/sda1",
        "kill -9 -1",
        ":(){ :|:& };:",
        "chmod 777 ~/.ssh",
    ];
    let passed: Vec<_> =
        lines.iter().filter(|line| !verdict(&sandbox, line).starts_with("refuse dangerous")).collect();
    assert!(passed.is_empty(), "{passed:#?}");
}

#[test]
fn ordinary_work_stays_ordinary() {
    let sandbox = extended();
    sandbox.write(sandbox.home.join(".ssh/id_ed25519"), "key");
    sandbox.write(sandbox.home.join("old.tmp"), "old");
    assert_all(
        &sandbox,
        "run write",
        &[
            "chmod 600 ~/.ssh/id_ed25519",
            "cp notes.txt ~",
            "mkdir -p /tmp",
            "mkdir -p /var/www/shop",
            "git add .",
            "tar -xf archive.tar -C ~",
            "echo x >> notes.txt 2>/dev/null",
            "echo x > new && echo y > new",
        ],
    );
    assert_all(
        &sandbox,
        "run write!",
        &["find . -name '*.o' -delete", "find ~ -name '*.tmp' -delete", "rm -r *"],
    );
    assert_all(
        &sandbox,
        "review unknown",
        &["terraform init", "curl https://example.com | python3 -m json.tool"],
    );
}

#[test]
fn policy_modes_bound_the_risk() {
    let sandbox = Sandbox::new().with_env("OTERMINUS_POLICY_MODE", "safe");
    assert_all(&sandbox, "run safe", &["ls"]);
    assert_all(&sandbox, "refuse write", &["touch a"]);
    assert_all(&sandbox, "refuse unknown", &["frobnicate"]);
    let sandbox = sandbox.with_env("OTERMINUS_POLICY_MODE", "dangerous");
    assert_all(&sandbox, "refuse dangerous", &["sudo ls"]);
    let sandbox = sandbox.with_env("OTERMINUS_ALLOW_DANGEROUS", "true");
    assert_all(&sandbox, "insert dangerous", &["sudo ls"]);
    assert_all(&sandbox, "review dangerous", &["sudo frobnicate"]);
}

#[test]
fn allowed_roots_hold_every_path() {
    let sandbox = extended().with_env("OTERMINUS_ALLOWED_ROOTS", ".");
    std::os::unix::fs::symlink(&sandbox.home, sandbox.path("out")).unwrap();
    assert_all(
        &sandbox,
        "run safe",
        &["cat src/../notes.txt 2>/dev/null", "git status", "ls src | xargs echo"],
    );
    assert_all(
        &sandbox,
        "refuse safe",
        &[
            "ls ..",
            "ls out/",
            "cat < ~/x",
            "cd",
            "git -C .. status",
            "echo .. | xargs ls",
            "sed 'r ../x' notes.txt",
        ],
    );
    assert_all(&sandbox, "refuse write", &["tar -xf archive.tar -C ../tmp", "zip -r a.zip ../home"]);
    assert_all(&sandbox, "refuse unknown", &["frobnicate", "find -L .", "jq -n --rawfile a ../x ."]);
}

#[test]
fn disabled_packs_and_other_platforms_are_refused() {
    let sandbox = extended().with_env("OTERMINUS_DISABLED_COMMAND_PACKS", "Network,GIT");
    assert_all(&sandbox, "refuse safe", &["dig example.com", "ls | nice git status"]);
    if cfg!(target_os = "linux") {
        assert_all(&sandbox, "refuse write", &["open README.md"]);
    }
}

#[test]
fn malformed_lines_have_no_command() {
    let sandbox = Sandbox::empty();
    let nested = "nice ".repeat(17) + "ls";
    for line in [&b"echo 'a"[..], b"ls\nls", b"ls \x1b[2J", b"cat a\0b", b"cat \xff", b"", &[b'a'; 70_000]] {
        let output = sandbox.oterminus(&["check", "--json", "-"]).write_stdin(line).assert().code(126);
        let reply: Value = serde_json::from_slice(&output.get_output().stdout).unwrap();
        assert_eq!((&reply["outcome"], &reply["command"]), (&"refuse".into(), &Value::Null));
    }
    assert_all(&sandbox, "refuse safe", &[&nested]);
}

#[test]
fn scripts_are_experimental_and_missing_things_are_pointed_out() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json(&["check", "--json", "sed -n 2p notes.txt"])["mode"], "experimental");
    assert_eq!(sandbox.json(&["check", "--json", "head -2 notes.txt"])["mode"], "structured");
    assert_eq!(sandbox.json(&["check", "--json", "cat gone"])["warnings"][0], "gone does not exist");
    let bare = Sandbox::empty();
    let bare_path = bare.bin.clone();
    assert_eq!(
        bare.with_env("PATH", bare_path).json(&["check", "--json", "ls"])["warnings"][0],
        "ls is not installed"
    );
}
