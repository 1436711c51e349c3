//! Packs of the user's own and of a project.

use serde_json::Value;

use crate::support::sandbox::Sandbox;

fn pack(name: &str, operand: &str) -> String {
    format!(
        r#"[[command]]
name = "{name}"
summary = "polish things"
capability = "project"
risk = "safe"
operands = [{{ name = "paths", type = "{operand}", count = "any", help = "what to polish" }}]
"#
    )
}

fn with_program() -> Sandbox {
    let sandbox = Sandbox::empty();
    std::os::unix::fs::symlink("/bin/echo", sandbox.bin.join("polish")).unwrap();
    sandbox
}

fn outcome(sandbox: &Sandbox, line: &str) -> Value {
    sandbox.json(&["check", "--json", line])["outcome"].clone()
}

#[test]
fn a_pack_of_the_user_makes_a_program_known_until_it_is_disabled() {
    let sandbox = with_program();
    assert_eq!(outcome(&sandbox, "polish a"), "review");
    sandbox.write(
        sandbox.state("packs/mine.toml"),
        format!("\u{feff}{}", pack("polish", "read").replace('\n', "\r\n")),
    );
    assert_eq!(sandbox.prints(&["--yes", "polish a"]), "a\n");
    assert!(sandbox.prints(&["help", "polish"]).contains("what to polish"));
    let sandbox = sandbox.with_env("OTERMINUS_DISABLED_COMMAND_PACKS", "Mine");
    assert_eq!(outcome(&sandbox, "polish a"), "refuse");
}

#[test]
fn a_pack_of_a_project_counts_only_while_it_is_trusted_as_it_is() {
    let sandbox = with_program();
    sandbox.write(".oterminus/tools.toml", pack("polish", "read"));
    sandbox.fails(&["check", "polish a"], 126, "oterminus trust");
    assert!(sandbox.prints(&["trust"]).contains("polish"));
    assert_eq!(outcome(&sandbox, "polish a"), "run");
    sandbox.write("deep/down/a", "");
    sandbox.oterminus(&["check", "polish a"]).current_dir(sandbox.path("deep/down")).assert().success();

    sandbox.write(".oterminus/packs/more.toml", pack("buff", "read"));
    sandbox.fails(&["check", "polish a"], 126, "have changed");
    sandbox.prints(&["trust"]);
    sandbox.write(".oterminus/tools.toml", pack("polish", "text"));
    assert_eq!(outcome(&sandbox, "polish a"), "review");
    sandbox.prints(&["trust"]);
    sandbox.prints(&["trust", "--revoke"]);
    assert_eq!(outcome(&sandbox, "polish a"), "review");
}

#[test]
fn a_broken_pack_is_named_and_cannot_be_trusted() {
    let sandbox = with_program();
    sandbox.fails(&["trust"], 2, "no packs");
    sandbox.write(".oterminus/tools.toml", pack("polish", "raed"));
    sandbox.fails(&["trust"], 2, "line 6");
    sandbox.write(sandbox.state("packs/mine.toml"), "[[command");
    sandbox.fails(&["check", "polish a"], 126, "mine.toml");
}

#[test]
fn no_pack_lowers_a_risk_or_unprotects_a_path() {
    let sandbox = with_program();
    for (file, name) in ["rm", "/bin/rm", "sudo", "git push", "git frobnicate"].iter().enumerate() {
        sandbox.write(sandbox.state(&format!("packs/{file}.toml")), pack(name, "read"));
    }
    sandbox.write(sandbox.state("packs/polish.toml"), pack("polish", "overwrite"));
    for line in ["rm -rf /etc", "/bin/rm -rf /etc", "sudo ls", "polish /etc/passwd"] {
        assert_eq!(sandbox.json(&["check", "--json", line])["risk"], "dangerous", "{line}");
    }
    for line in ["git push", "git frobnicate"] {
        assert_ne!(outcome(&sandbox, line), "run", "{line}");
    }
}

#[test]
fn project_health_comes_from_the_manifest_and_warns_that_it_runs_the_projects_code() {
    let scripts = r#"{"scripts": {"test": "a", "lint": "b", "format:check": "c"}}"#;
    for (manifest, content, commands) in [
        ("Cargo.toml", "", ["cargo test", "cargo clippy", "cargo fmt --check"]),
        ("go.mod", "", ["go test ./...", "go vet ./...", "gofmt -l ."]),
        ("pyproject.toml", "", ["pytest", "ruff check", "ruff format --check"]),
        ("package.json", scripts, ["npm test", "npm run lint", "npm run format:check"]),
        ("Makefile", "test:\nlint:\nfmt-check:\n", ["make test", "make lint", "make fmt-check"]),
    ] {
        let sandbox = Sandbox::empty();
        sandbox.write(manifest, content);
        let replies = ["run the tests", "lint", "check formatting"]
            .map(|request| sandbox.json(&["--dry-run", "--json", request]));
        assert_eq!(replies.each_ref().map(|reply| reply["command"].as_str().unwrap_or_default()), commands);
        assert!(replies[0]["warnings"].to_string().contains("project's own code"), "{}", replies[0]);
    }
}

#[test]
fn a_pack_that_names_a_built_in_program_loads_and_only_tightens() {
    let sandbox = with_program();
    let stricter = pack("sqlite3", "text").replace("safe", "dangerous");
    sandbox.write(
        sandbox.state("packs/mine.toml"),
        [pack("kubectl", "text"), stricter, pack("polish", "read")].concat(),
    );
    assert_eq!(outcome(&sandbox, "polish a"), "run");
    let reply = sandbox.json(&["check", "--json", "kubectl delete pod a"]);
    assert_eq!([&reply["outcome"], &reply["risk"]], ["insert", "write"]);
    assert_eq!(outcome(&sandbox, "kubectl frobnicate"), "review");
    assert_eq!(outcome(&sandbox, "sqlite3 a.db .tables"), "refuse");
    assert_eq!(
        outcome(&sandbox.with_env("OTERMINUS_DISABLED_COMMAND_PACKS", "mine"), "kubectl get pods"),
        "refuse"
    );
}

#[test]
fn a_profile_hides_the_newer_packs_of_the_sorts_that_it_hides() {
    let lines =
        ["sqlite3 :memory: .tables", "docker ps", "kubectl get pods", "gh pr view", "aws s3api list-buckets"];
    for (profile, allowed) in [("power", 5), ("developer", 2), ("safe", 1), ("beginner", 1)] {
        let sandbox = Sandbox::empty().with_env("OTERMINUS_COMMAND_PROFILE", profile);
        for (at, line) in lines.iter().enumerate() {
            assert_eq!(outcome(&sandbox, line) != "refuse", at < allowed, "{profile}: {line}");
        }
    }
}

#[test]
fn a_pack_of_the_user_may_use_the_short_form() {
    let sandbox = with_program();
    let pack = r#"[[command]]
        name = "polish"
        summary = "polish things"
        capability = "files"
        usage = "@safe"
        global = "-q --quiet"
        sub."list | all ls" = ["list them", "@safe, names*, --sort=name|size"]
        sub."** drop-*" = ["drop them", "@destroy @open"]"#;
    sandbox.write(sandbox.state("packs/mine.toml"), pack);
    let risk = |line| sandbox.json(&["check", "--json", line])["risk"].clone();
    let lines = [
        "polish all ls -q --sort size a",
        "polish a b drop-c --any",
        "polish list --sort age",
        "polish list --qui",
    ];
    assert_eq!(lines.map(risk), ["safe", "write", "unknown", "unknown"]);
    sandbox.write(sandbox.state("packs/mine.toml"), pack.replace("@destroy", "@destory"));
    sandbox.fails(&["check", "polish list"], 126, "no mark @destory");
}

const TASK: &str = r#"
[[task]]
id = "polish"
does = "polish a ring"
verb = "polish, buff"
line = "polish {gently} {rounds} {ring}"
slots.ring = { type = "name", noun = "ring" }
slots.rounds = { type = "count", noun = "round", words = "--rounds {it}" }
options.gently = { when = "gently", words = "-g" }
"#;

fn with_task() -> String {
    pack("polish", "text")
        + "[command.flags]\n-g = \"gently\"\n--rounds = { help = \"how often\", value = \"number\" }\n"
        + TASK
}

fn command(sandbox: &Sandbox, request: &str) -> Value {
    sandbox.json(&["--dry-run", "--json", request])["command"].clone()
}

#[test]
fn a_task_of_the_user_answers_requests_and_follow_ups_as_its_file_now_stands() {
    let sandbox = with_program();
    sandbox.write(sandbox.state("packs/mine.toml"), with_task());
    assert_eq!(command(&sandbox, "buff the wedding ring gently"), "polish -g wedding");
    assert_eq!(
        command(&sandbox, "polish --rounds 2 wedding # 5 rounds instead, gently"),
        "polish -g --rounds 5 wedding"
    );
    assert_eq!(command(&sandbox, "polish -g wedding # ring signet instead"), "polish -g signet");
    assert!(sandbox.state("cache/packs").is_file());
    sandbox.write(sandbox.state("packs/mine.toml"), with_task().replace("buff", "rub"));
    assert_eq!(command(&sandbox, "rub the wedding ring"), "polish wedding");
    sandbox.write(sandbox.state("cache/packs"), "torn\n\0\u{fffd}");
    assert_eq!(command(&sandbox, "rub the wedding ring"), "polish wedding");
    let sandbox = sandbox.with_env("OTERMINUS_DISABLED_COMMAND_PACKS", "mine");
    assert_eq!(command(&sandbox, "rub the wedding ring"), Value::Null);
}

#[test]
fn a_task_of_a_project_needs_trust_and_a_faulty_one_is_named_by_its_line() {
    let sandbox = with_program();
    sandbox.write(".oterminus/tools.toml", with_task());
    assert_eq!(command(&sandbox, "buff the wedding ring"), Value::Null);
    assert!(sandbox.prints(&["trust"]).contains("polish a ring"));
    assert_eq!(command(&sandbox, "buff the wedding ring"), "polish wedding");
    sandbox.write(".oterminus/tools.toml", TASK.replace("type = \"name\"", "type = \"jewel\""));
    sandbox.fails(&["trust"], 2, "line 2: there is no type \"jewel\"");
}

#[test]
fn a_task_whose_program_is_missing_says_so() {
    let sandbox = Sandbox::empty();
    sandbox.write(sandbox.state("packs/mine.toml"), with_task());
    let reply = sandbox.json(&["--dry-run", "--json", "buff the wedding ring"]);
    assert_eq!(reply["command"], "polish wedding");
    assert!(reply["warnings"].to_string().contains("polish is not installed"), "{reply}");
}
