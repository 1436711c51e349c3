//! Tests that the generated parts of the manual are current. `RENEW_DOCS=1 cargo test reference` rewrites them.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::catalog::{Capability, Catalog, Entry};
use crate::config::{DEFINITIONS, Paths, Settings};

const START: &str = "<!-- generated -->\n";
const END: &str = "<!-- end -->\n";

fn assert_current(page: &str, generated: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(page);
    let text = fs::read_to_string(&path).unwrap();
    let (before, rest) = text.split_once(START).unwrap();
    let (written, after) = rest.split_once(END).unwrap();
    if std::env::var_os("RENEW_DOCS").is_some() {
        fs::write(path, [before, START, generated, END, after].concat()).unwrap();
    } else {
        assert!(written == generated, "{page} is out of date; run `RENEW_DOCS=1 cargo test reference`");
    }
}

#[test]
fn the_table_of_settings_is_current() {
    let defaults = Settings::defaults(Paths::new(Some("~".into()), "/run".into()));
    let mut table = String::from("| Key | Value | Default | Meaning |\n|---|---|---|---|\n");
    for setting in DEFINITIONS {
        let default = match (setting.value)(&defaults) {
            Value::Null | Value::Array(_) => "none".into(),
            Value::String(text) => format!("`{text}`"),
            other => format!("`{other}`"),
        };
        let mark = if setting.tighten.is_some() { " †" } else { "" };
        let (key, expects, help) = (setting.key, (setting.expects)(), setting.help());
        writeln!(table, "| `{key}`{mark} | {expects} | {default} | {help} |").unwrap();
    }
    assert_current("docs/settings.md", &table);
}

#[test]
fn the_command_reference_is_current() {
    let catalog = Catalog::builtin();
    let mut page = String::new();
    for capability in Capability::ALL {
        let mut entries: Vec<_> = catalog.entries().filter(|entry| entry.capability == capability).collect();
        entries.sort_by_key(|entry| &entry.name);
        writeln!(page, "\n## {}\n\nTo {}.\n", capability.name(), capability.summary()).unwrap();
        page.push_str(
            "| Command | What it does | Least risk | Runs in | Pack | Example |\n|---|---|---|---|---|---|\n",
        );
        page.extend(entries.into_iter().map(row));
    }
    assert_current("docs/commands.md", &page);
}

fn row(entry: &Entry) -> String {
    let names: Vec<_> = entry.names().map(|name| format!("`{name}`")).collect();
    let platform = entry.platform.map(|platform| format!(" ({} only)", platform.name()));
    let cells = [
        names.join(", "),
        format!("{}{}", entry.summary, platform.unwrap_or_default()),
        entry.risk.name().into(),
        entry.runs_in().into(),
        entry.pack.clone(),
        entry.examples.first().map(|example| format!("`{}`", example.line)).unwrap_or_default(),
    ];
    format!("| {} |\n", cells.map(|cell| cell.replace('|', "\\|")).join(" | "))
}
