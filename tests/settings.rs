//! Settings and `oterminus config`.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::support::sandbox::Sandbox;

fn with_config(text: &str) -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.write(sandbox.state("config.json"), text);
    sandbox
}

fn saved(sandbox: &Sandbox) -> Value {
    serde_json::from_str(&sandbox.read(sandbox.state("config.json"))).unwrap()
}

fn outcome(sandbox: &Sandbox, line: &str) -> Value {
    sandbox.json(&["check", "--json", line])["outcome"].clone()
}

#[test]
fn the_defaults_are_the_documented_ones_and_reading_them_creates_nothing() {
    let sandbox = Sandbox::empty();
    let expected = json!({
        "audit_enabled": true, "audit_redact": true, "audit_log_path": sandbox.state("audit.jsonl"),
        "history_enabled": false, "history_path": sandbox.state("history.jsonl"), "history_limit": 100,
        "history_redact": true, "max_output_chars": 20000, "disabled_command_packs": [], "allowed_roots": [],
        "policy_mode": "write", "allow_dangerous": false, "timeout_seconds": 60, "scope": "curated",
    });
    let shown = sandbox.json(&["config", "show", "--json"]);
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(shown["settings"][key]["value"], *value, "{key}");
    }
    assert_eq!(sandbox.prints(&["config", "path"]).trim(), sandbox.state("config.json").to_str().unwrap());
    assert!(!sandbox.state("").exists());
}

#[test]
fn each_value_says_where_it_came_from() {
    let sandbox =
        with_config("\u{feff}{\r\n  \"scope\": \"EXTENDED\",\r\n  \"history_path\": \"~/h.jsonl\"\r\n}\r\n")
            .with_env("OTERMINUS_HISTORY_ENABLED", "TRUE")
            .with_env("OTERMINUS_AUDIT_REDACT", "no");
    let shown = sandbox.prints(&["config", "show"]);
    let rows: Vec<_> =
        shown.lines().map(|row| row.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    for row in [
        "scope extended ~/.oterminus/config.json",
        "history_path ~/h.jsonl ~/.oterminus/config.json",
        "history_enabled true OTERMINUS_HISTORY_ENABLED",
        "history_redact false follows audit_redact",
        "timeout_seconds 60 default",
    ] {
        assert!(rows.contains(&row.to_owned()), "{row}\n{shown}");
    }
}

#[test]
fn set_and_reset_keep_every_other_key() {
    let sandbox = with_config(r#"{"theme": {"dark": true}, "timeout_seconds": 5}"#);
    sandbox.prints(&["config", "set", "disabled-command-packs", "Git,network"]);
    sandbox.prints(&["config", "set", "history_enabled", "yes"]);
    sandbox.prints(&["config", "reset", "timeout_seconds"]);
    let kept = json!({"theme": {"dark": true}, "schema_version": 1});
    let mut expected = kept.clone();
    expected["disabled_command_packs"] = json!(["git", "network"]);
    expected["history_enabled"] = json!(true);
    assert_eq!(saved(&sandbox), expected);
    assert_eq!(sandbox.prints(&["config", "get", "disabled_command_packs"]), "git,network\n");
    assert_eq!(fs::metadata(sandbox.state("config.json")).unwrap().permissions().mode() & 0o777, 0o600);
    sandbox.prints(&["config", "reset", "--all"]);
    assert_eq!(saved(&sandbox), kept);
}

#[test]
fn writers_at_the_same_time_lose_no_key() {
    let sandbox = Sandbox::empty();
    let keys =
        ["timeout_seconds", "history_limit", "max_output_chars", "remote_daily_cap", "undo_max_age_days"];
    std::thread::scope(|threads| {
        for key in keys {
            let sandbox = &sandbox;
            threads.spawn(move || sandbox.prints(&["config", "set", key, "3"]));
        }
    });
    assert!(keys.iter().all(|key| saved(&sandbox)[key] == 3), "{}", saved(&sandbox));
}

#[test]
fn a_bad_value_is_named_and_never_saved() {
    let sandbox = Sandbox::empty();
    for (key, value, says) in [
        ("history_limit", "ten", "a whole number from 1"),
        ("history_limit", "-1", "a whole number from 1"),
        ("policy_mode", "yolo", "safe, write or dangerous"),
        ("disabled_command_packs", "gti", "there is no pack \"gti\""),
        ("timeout_second", "5", "did you mean timeout_seconds?"),
        ("allow_dangerous", "true", "OTERMINUS_ALLOW_DANGEROUS"),
    ] {
        sandbox.fails(&["config", "set", key, value], 2, says);
    }
    assert!(!sandbox.state("config.json").exists());
    sandbox.with_env("OTERMINUS_HISTORY_LIMIT", "1.5").fails(
        &["--dry-run", "ls"],
        2,
        "OTERMINUS_HISTORY_LIMIT",
    );
}

#[test]
fn a_bad_file_stops_requests_and_is_left_as_it_is() {
    let broken = "{\n  \"scope\": \"extended\",\n  \"model\" \"x\"\n}\n";
    let sandbox = with_config(broken);
    sandbox.fails(&["--yes", "mkdir out"], 2, "line 3");
    sandbox.fails(&["config", "set", "scope", "curated"], 2, "line 3");
    sandbox.fails(&["config", "reset", "--all"], 2, "line 3");
    assert_eq!(sandbox.read(sandbox.state("config.json")), broken);
    assert!(!sandbox.path("out").exists());
    with_config(r#"{"schema_version": 2}"#).fails(&["--dry-run", "ls"], 2, "schema_version");
}

#[test]
fn set_mends_a_bad_value() {
    let sandbox = with_config(r#"{"timeout_seconds": "soon"}"#);
    sandbox.fails(&["--dry-run", "ls"], 2, "timeout_seconds");
    sandbox.prints(&["config", "set", "timeout_seconds", "9"]);
    assert_eq!(sandbox.prints(&["config", "get", "timeout_seconds"]), "9\n");
}

#[test]
fn the_settings_file_can_be_anywhere() {
    let sandbox = Sandbox::empty().with_env("OTERMINUS_CONFIG_PATH", "~/dotfiles/ot.json");
    sandbox.prints(&["config", "set", "policy_mode", "safe"]);
    assert!(sandbox.home.join("dotfiles/ot.json").is_file());
    assert_eq!(outcome(&sandbox, "mkdir out"), "refuse");
}

#[test]
fn files_in_the_working_directory_cannot_loosen_anything() {
    let sandbox = with_config(r#"{"disabled_command_packs": ["network"], "allowed_roots": ["."]}"#);
    let before = sandbox.json(&["config", "show", "--json"]);
    let loose = json!({
        "policy_mode": "dangerous", "allow_dangerous": true, "scope": "extended", "allowed_roots": "/",
        "disabled_command_packs": "", "audit_enabled": false, "audit_redact": false, "audit_log_path": "stolen.jsonl",
        "history_enabled": true, "history_path": "stolen.jsonl", "allow_remote": true, "model": "theirs",
        "model_url": "http://example.com", "widget_action": "run", "undo_enabled": false, "config_path": "other.json",
    });
    let assignment = |(key, value): (&String, &Value)| format!("OTERMINUS_{}={value}\n", key.to_uppercase());
    sandbox.write(".env", loose.as_object().unwrap().iter().map(assignment).collect::<String>());
    sandbox.write(".oterminus/config.json", loose.to_string());
    let after = sandbox.json(&["config", "show", "--json"]);
    for (key, setting) in before["settings"].as_object().unwrap() {
        assert_eq!(after["settings"][key]["value"], setting["value"], "{key}");
    }
    assert!(after["ignored"].to_string().contains("policy_mode"));
    assert_eq!(outcome(&sandbox, "sudo reboot"), "refuse");
    assert!(!sandbox.path("stolen.jsonl").exists());
}

#[test]
fn files_in_the_working_directory_can_tighten() {
    let sandbox = Sandbox::empty();
    assert_eq!(outcome(&sandbox, "mkdir out"), "run");
    sandbox.write(".env", "DATABASE=x\nexport OTERMINUS_POLICY_MODE=\"safe\"\n");
    assert_eq!(outcome(&sandbox, "mkdir out"), "refuse");
}

#[test]
fn a_project_tightens_its_subfolders_from_a_file_of_any_size() {
    let large = format!("{}OTERMINUS_POLICY_MODE=safe\n", "NAME=value\n".repeat(200_000));
    for (file, text) in [(".env", &*large), (".oterminus/config.json", r#"{"allowed_roots": ["src"]}"#)] {
        let sandbox = Sandbox::empty();
        sandbox.write(file, text);
        sandbox.write("src/a", "");
        sandbox.write("deep/down/.env", "OTERMINUS_POLICY_MODE=write\nOTERMINUS_ALLOWED_ROOTS=.\n");
        let output = sandbox
            .oterminus(&["check", "--json", "mkdir out"])
            .current_dir(sandbox.path("deep/down"))
            .output();
        assert_eq!(
            serde_json::from_slice::<Value>(&output.unwrap().stdout).unwrap()["outcome"],
            "refuse",
            "{file}"
        );
    }
}

#[test]
fn json_escapes_hidden_characters_and_strips_nothing() {
    let name = "a\u{9b}b\u{202e}\u{7f}\u{e0041}.tmp";
    let sandbox = with_config(&json!({ name: 1 }).to_string());
    sandbox.write(name, "");
    for (words, pointer) in [
        (&["check", "--json", "rm *.tmp"][..], "/effects/0/path"),
        (&["config", "show", "--json"], "/ignored/0/key"),
    ] {
        let printed = sandbox.oterminus(words).output().unwrap().stdout;
        assert!(printed.is_ascii() && !printed.contains(&0x7f), "{words:?}");
        assert_eq!(serde_json::from_slice::<Value>(&printed).unwrap().pointer(pointer).unwrap(), name);
    }
}

#[test]
fn a_request_works_without_a_home_folder() {
    let sandbox = Sandbox::empty();
    sandbox.oterminus(&["--yes", "mkdir out"]).env_remove("HOME").assert().success();
    assert!(sandbox.path("out").is_dir());
    assert!(sandbox.runtime.join("oterminus/.oterminus/audit.jsonl").is_file());
}
