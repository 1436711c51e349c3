//! The shape of the source.

use std::fs;
use std::path::Path;

/// From the top down. A module may import only from later rows, as `docs/architecture.md` shows.
const LAYERS: &[&[&str]] = &[
    &["fuzz", "reference"],
    &["cli"],
    &["ui"],
    &["runbook"],
    &["request"],
    &["exec", "undo"],
    &["plan"],
    &["sheets"],
    &["edit", "packs"],
    &["tasks", "queries"],
    &["english"],
    &["ground"],
    &["model"],
    &["journal"],
    &["judge"],
    &["redact"],
    &["catalog"],
    &["syntax"],
    &["config", "interrupt", "table"],
];

fn layer(module: &str) -> usize {
    LAYERS.iter().position(|row| row.contains(&module)).unwrap_or_else(|| panic!("{module} is in no layer"))
}

#[test]
fn imports_point_down() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = walkdir::WalkDir::new(&source).into_iter().map(|entry| entry.unwrap().into_path());
    for file in files.filter(|file| file.extension().is_some_and(|extension| extension == "rs")) {
        let top = file
            .strip_prefix(&source)
            .unwrap()
            .iter()
            .next()
            .unwrap()
            .to_str()
            .unwrap()
            .trim_end_matches(".rs");
        let text = fs::read_to_string(&file).unwrap();
        for path in text.split("crate::").skip(1).filter(|_| !["lib", "main"].contains(&top)) {
            let group = path.strip_prefix('{').map(|group| group.split('}').next().unwrap());
            for item in group.map_or(vec![path], |group| group.split(',').collect()) {
                let module = item.trim_start().split(|c: char| !c.is_alphanumeric()).next().unwrap();
                assert!(module == top || layer(module) > layer(top), "{} imports {module}", file.display());
            }
        }
    }
}
