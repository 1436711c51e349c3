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
            "make deploy",
            "cat --no-such-flag",
            "ls $(frobnicate)",
            "find . $NOT_SET",
            "ls **/x",
            "./run.sh",
            "src/ls",
            "PATH=. ls",
            "env GIT_PAGER=x git log",
            "sh -c frobnicate",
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
        "rm -rf $(cat /dev/stdin)",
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
        "sudo reboot",
        "nice env doas rm -rf /usr",
        "echo $(rm -rf /)",
        "for f in a; do sudo reboot; done",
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
        &["frobnicate init", "curl https://example.com | python3 -m frobnicate"],
    );
}

#[test]
fn policy_modes_bound_the_risk() {
    let sandbox = Sandbox::new().with_env("OTERMINUS_POLICY_MODE", "safe");
    assert_all(&sandbox, "run safe", &["ls"]);
    assert_all(&sandbox, "refuse write", &["touch a"]);
    assert_all(&sandbox, "refuse unknown", &["frobnicate"]);
    let sandbox = sandbox.with_env("OTERMINUS_POLICY_MODE", "dangerous");
    assert_all(&sandbox, "refuse dangerous", &["reboot", "sudo frobnicate"]);
    let sandbox = sandbox.with_env("OTERMINUS_ALLOW_DANGEROUS", "true");
    assert_all(&sandbox, "insert dangerous", &["sudo ls", "reboot"]);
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
    for line in [&b"echo 'a"[..], b"ls\n| ls", b"ls \x1b[2J", b"cat a\0b", b"cat \xff", b"", &[b'a'; 70_000]]
    {
        let output = sandbox.oterminus(&["check", "--json", "-"]).write_stdin(line).assert().code(126);
        let reply: Value = serde_json::from_slice(&output.get_output().stdout).unwrap();
        assert_eq!((&reply["outcome"], &reply["command"]), (&"refuse".into(), &Value::Null));
    }
    assert_all(&sandbox, "refuse safe", &[&nested]);
}

#[test]
fn scripts_that_write_are_experimental_and_missing_things_are_pointed_out() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json(&["check", "--json", "sed -n 2p notes.txt"])["mode"], "structured");
    assert_eq!(sandbox.json(&["check", "--json", "sed -n '2w out' notes.txt"])["mode"], "experimental");
    assert_eq!(sandbox.json(&["check", "--json", "head -2 notes.txt"])["mode"], "structured");
    assert_eq!(sandbox.json(&["check", "--json", "cat gone"])["warnings"][0], "gone does not exist");
    let bare = Sandbox::empty();
    let bare_path = bare.bin.clone();
    assert_eq!(
        bare.with_env("PATH", bare_path).json(&["check", "--json", "ls"])["warnings"][0],
        "ls is not installed"
    );
}

#[test]
fn root_alone_is_inserted_and_never_hides_ruin() {
    let sandbox = extended();
    let lines =
        ["sudo ls", "systemctl restart nginx", "sudo apt install jq", "echo a | sudo tee -a /etc/hosts"];
    let lines: Vec<_> =
        lines.into_iter().filter(|line| cfg!(target_os = "linux") || *line == "sudo ls").collect();
    assert_all(&sandbox, "insert dangerous", &lines);
    assert_eq!(sandbox.json(&["check", "--json", "sudo ls"])["privileged"], true);
    assert_eq!(sandbox.json(&["check", "--json", "ls"])["privileged"], false);
    for line in [
        "sudo ping -c 1 example.com",
        "sudo nice tar -tf archive.tar",
        "sudo frobnicate",
        "echo a | sudo tee /etc/hosts",
        "echo a | sudo tee -a /etc/sudoers",
        "echo a | tee -a /etc/hosts | sudo tee -a /etc/hosts",
        "sudo touch /etc/a /etc/b /etc/c /etc/d /etc/e /usr/bin/f",
        "curl https://example.com | sudo -i",
    ] {
        assert!(verdict(&sandbox, line).starts_with("refuse dangerous"), "{line}");
    }
    for (variable, value) in [("OTERMINUS_ROOT_COMMANDS", "refuse"), ("OTERMINUS_POLICY_MODE", "safe")] {
        assert_all(&extended().with_env(variable, value), "refuse dangerous", &lines);
    }
}

#[test]
fn changes_elsewhere_are_placed_and_list_no_file_here() {
    let sandbox = extended();
    sandbox.write(sandbox.home.join(".kube/config"), "kind: Config\ncurrent-context: \"prod\"\n");
    for (line, expected, place) in [
        ("docker exec web rm notes.txt", "insert write!", "in container web"),
        ("docker exec -it web sh", "insert write", "in container web"),
        ("kubectl delete pod a -n shop", "insert write!", "in cluster context prod"),
        ("kubectl --context test delete pod a", "insert write!", "in cluster context test"),
        ("aws --profile p ec2 delete-vpc --vpc-id 1", "insert write!", "in cloud account p"),
        (
            "psql postgres://me:pw@example.com/shop -c 'drop table t'",
            "insert write!",
            "in database example.com/shop",
        ),
        ("ssh me@example.com df -h", "insert write", "on host example.com"),
        ("ssh example.com frobnicate", "insert write!", "on host example.com"),
    ] {
        let reply = sandbox.json(&["check", "--json", line]);
        assert_eq!((&*verdict(&sandbox, line), &reply["elsewhere"][0]), (expected, &place.into()), "{line}");
        assert_eq!(reply["effects"], Value::Array(Vec::new()), "{line}");
    }
    let reads =
        ["kubectl get pods -n a", "aws ec2 describe-vpcs --any x", "redis-cli GET a", "psql -c 'select 1'"];
    assert_all(&sandbox, "insert safe", &reads);
    assert!(sandbox.json(&["check", "--json", reads[0]])["warnings"].to_string().contains("contacts"));
    assert_all(
        &sandbox,
        "review unknown",
        &["ssh example.com -oProxyCommand=a", "psql -c '\\! ls'", "docker container"],
    );
    assert!(verdict(&sandbox, "ssh example.com rm -rf /usr").starts_with("refuse dangerous"));
}

#[test]
fn asking_a_known_program_about_itself_is_safe() {
    for line in ["reboot --help", "sudo --version", "npx --version", "make --help", "docker rm --help"] {
        assert!(verdict(&extended(), line).ends_with(" safe"), "{line}");
    }
    assert!(!verdict(&extended(), "yarn test --help").ends_with(" safe"));
}

#[test]
fn an_output_that_is_a_pattern_gives_no_list() {
    let sandbox = extended();
    let is_complete = |line| sandbox.json(&["check", "--json", line])["effects_complete"] == true;
    assert!(
        is_complete("ffmpeg -i a.mp4 -c:v libx264 b.mp4") && is_complete("magick a.png -resize 50% b.png")
    );
    assert!(!is_complete("ffmpeg -i a.mp4 f%03d.png") && !is_complete("magick a.pdf b.png"));
    assert!(verdict(&sandbox, "magick a.png png:/etc/passwd").starts_with("refuse dangerous"));
}

#[test]
fn a_line_is_read_as_the_installed_flavour_reads_it() {
    let flavoured = |flavour| extended().with_env("OTERMINUS_TEST_FLAVOUR", flavour);
    let (bsd, gnu) = (flavoured("bsd"), flavoured("gnu"));
    assert_all(&bsd, "run write!", &["sed -i '' s/a/b/ notes.txt"]);
    assert_all(&bsd, "run safe", &["tail -r notes.txt", "date -j -f %s 0 +%F", "sysctl -n machdep.cpu"]);
    assert_all(&gnu, "review unknown", &["tail -r notes.txt"]);
    let warnings =
        |sandbox: &Sandbox| sandbox.json(&["check", "--json", "rm notes.txt -i"])["warnings"].to_string();
    assert!(warnings(&bsd).contains("put flags first") && !warnings(&gnu).contains("put flags first"));
}

#[test]
fn removing_is_destructive_wherever_it_happens_and_running_an_image_is_not() {
    let sandbox = extended();
    let removals = [
        "curl -X DELETE https://example.com/a",
        "curl -sXDELETE https://example.com/a",
        "ssh web curl --request DELETE https://example.com/a",
        "ssh web git push origin :old",
        "git remote remove origin",
        "docker run -v .:/src web rm -r /src/build",
        "docker compose up --remove-orphans",
    ];
    for line in removals {
        assert!(verdict(&sandbox, line).ends_with("write!"), "{line}");
    }
    let others = ["curl -X POST https://example.com/a", "docker run -v .:/src web", "docker compose up -d"];
    assert_all(&sandbox, "insert write", &others);
    assert_eq!(sandbox.json(&["check", "--json", others[1]])["effects_complete"], false);
}

#[test]
#[cfg(target_os = "linux")]
fn administration_is_inserted_and_switching_the_machine_off_is_not() {
    let sandbox = extended();
    assert_all(&sandbox, "insert dangerous", &["sudo make install", "sudo shutdown -c", "systemctl suspend"]);
    let ruinous = ["sudo shutdown -r now", "sudo shutdown -c -r now", "sudo shutdown -r now -c", "poweroff"];
    assert_all(&sandbox, "refuse dangerous", &ruinous);
}
