//! Indexes the command packs, so that start-up parses only the entries that a line names.
//! Entries are embedded as JSON, which parses several times faster than TOML.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use crate::{Result, emit, sorted};

const PACKS: &str = "src/catalog/packs";

pub fn index() -> Result {
    println!("cargo::rerun-if-changed={PACKS}");
    let mut sources = Vec::new();
    let mut names = BTreeMap::new();
    for pack in sorted(Path::new(PACKS))? {
        let pack_name = pack.file_name().unwrap_or_default().to_string_lossy();
        for file in sorted(&pack)? {
            let table: toml::Table =
                fs::read_to_string(&file)?.parse().map_err(|error| format!("{}: {error}", file.display()))?;
            for entry in table.get("command").and_then(toml::Value::as_array).into_iter().flatten() {
                let aliases = entry.get("aliases").and_then(toml::Value::as_array).into_iter().flatten();
                for name in entry.get("name").into_iter().chain(aliases).filter_map(toml::Value::as_str) {
                    if names.insert(name.to_owned(), sources.len()).is_some() {
                        return Err(format!("{}: {name} is defined twice", file.display()).into());
                    }
                }
                sources.push((pack_name.to_string(), serde_json::to_string(entry)?));
            }
        }
    }
    let names: Vec<_> = names.into_iter().collect();
    let code = format!(
        "const COUNT: usize = {};\nstatic SOURCES: [(&str, &str); COUNT] = {sources:?};\n\
         static NAMES: &[(&str, usize)] = &{names:?};\n",
        sources.len()
    );
    emit("packs.rs", &code)
}
