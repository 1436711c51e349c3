//! Tests that the generated parts of the manual are current. `RENEW_DOCS=1 cargo test reference` rewrites them.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::catalog::{Catalog, Entry};
use crate::config::{DEFINITIONS, PACKS, Paths, Settings};
use crate::tasks::Library;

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
    let mut index = String::from("| Pack | Holds |\n|---|---|\n");
    for pack in PACKS {
        let (name, summary) = (pack.name, pack.summary);
        writeln!(index, "| [{name}](commands/{name}.md) | {summary} |").unwrap();
        let mut entries: Vec<_> = catalog.entries().filter(|entry| entry.pack == name).collect();
        entries.sort_by_key(|entry| &entry.name);
        let page = format!("docs/commands/{name}.md");
        let head = "| Command | What it does | Least risk | Runs in | Example |\n|---|---|---|---|---|\n";
        assert_whole(
            &page,
            &format!("# The pack `{name}`\n\nIt holds {summary}.\n\n"),
            &format!("{head}{}", entries.into_iter().map(row).collect::<String>()),
        );
    }
    assert_current("docs/commands.md", &index);
}

#[test]
fn the_reference_of_tasks_is_current() {
    let library = Library::default();
    let mut index = String::from("| Subject | Tasks | About |\n|---|---|---|\n");
    for subject in library.subjects() {
        let summary = library.summary(subject).unwrap();
        let row = |number| {
            let task = library.task(number).filter(|task| task.subject == subject)?;
            let (ask, line) = library.examples(number).into_iter().next()?;
            Some(format!(
                "| {} |\n",
                [task.does.clone(), code(&ask), code(&line)].map(|cell| cell.replace('|', "\\|")).join(" | ")
            ))
        };
        let rows: Vec<_> = library.numbers().filter_map(row).collect();
        writeln!(index, "| [{subject}](library/{subject}.md) | {} | {summary} |", rows.len()).unwrap();
        let table = format!("| To | Ask, for example | And get |\n|---|---|---|\n{}", rows.concat());
        assert_whole(&format!("docs/library/{subject}.md"), &format!("# Tasks: {summary}\n\n"), &table);
    }
    assert_current("docs/library.md", &index);
}

fn code(text: &str) -> String {
    if text.contains('`') { format!("`` {text} ``") } else { format!("`{text}`") }
}

/// For a page that has nothing but its heading and what is generated.
fn assert_whole(page: &str, heading: &str, generated: &str) {
    if std::env::var_os("RENEW_DOCS").is_some() {
        fs::write(Path::new(env!("CARGO_MANIFEST_DIR")).join(page), [heading, START, END].concat()).unwrap();
    }
    assert_current(page, generated);
}

fn row(entry: &Entry) -> String {
    let names: Vec<_> = entry.names().map(|name| format!("`{name}`")).collect();
    let platform = entry.platform.map(|platform| format!(" ({} only)", platform.name()));
    let cells = [
        names.join(", "),
        format!("{}{}", entry.summary, platform.unwrap_or_default()),
        if entry.admin { "as root" } else { entry.risk.name() }.into(),
        entry.runs_in().into(),
        entry.examples.first().map(|example| format!("`{}`", example.line)).unwrap_or_default(),
    ];
    format!("| {} |\n", cells.map(|cell| cell.replace('|', "\\|")).join(" | "))
}
