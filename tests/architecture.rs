//! The shape of the source.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// From the top down. A module may import only from later rows, as `docs/architecture.md` shows.
const LAYERS: &[&[&str]] = &[
    &["checks"],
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

/// The text of each file, by its module's path, such as `judge::effects`.
fn sources() -> BTreeMap<String, String> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = walkdir::WalkDir::new(&source).into_iter().map(|entry| entry.unwrap().into_path());
    let read = |file: &Path| {
        let name = file.strip_prefix(&source).unwrap().to_str()?.strip_suffix(".rs")?;
        Some((name.trim_end_matches("/mod").replace('/', "::"), fs::read_to_string(file).unwrap()))
    };
    files.filter_map(|file| read(&file)).filter(|(name, _)| name != "lib" && name != "main").collect()
}

#[test]
fn imports_point_down() {
    for (name, text) in sources() {
        let top = name.split("::").next().unwrap();
        for path in text.split("crate::").skip(1) {
            let group = path.strip_prefix('{').map(|group| group.split('}').next().unwrap());
            for item in group.map_or(vec![path], |group| group.split(',').collect()) {
                let module = item.trim_start().split(|c: char| !c.is_alphanumeric()).next().unwrap();
                assert!(module == top || layer(module) > layer(top), "{name} imports {module}");
            }
        }
    }
}

/// `a::{b, c::{d, e}}` as `a::b`, `a::c::d` and `a::c::e`.
fn paths(tree: &str) -> Vec<String> {
    let (mut found, mut prefixes) = (Vec::new(), vec![""]);
    for piece in tree.split_inclusive(['{', ',', '}']) {
        let name = piece.trim_end_matches(['{', ',', '}']).split_whitespace().next().unwrap_or_default();
        if piece.ends_with('{') {
            prefixes.push(name);
        } else if !name.is_empty() {
            found.push(prefixes.concat() + name);
        }
        if piece.ends_with('}') {
            prefixes.pop();
        }
    }
    found
}

/// What each module's `use` lines name.
struct Imports(BTreeMap<String, Vec<String>>);

impl Imports {
    fn of(sources: &BTreeMap<String, String>) -> Self {
        let uses = |text: &str| {
            // An indented line is in a module of tests.
            let trees = ["\nuse ", "\npub use ", "\npub(super) use "].map(|start| text.split(start).skip(1));
            trees.into_iter().flatten().flat_map(|rest| paths(rest.split(';').next().unwrap())).collect()
        };
        let product = sources.iter().filter(|(name, _)| !name.contains("tests"));
        Self(product.map(|(name, text)| (name.clone(), uses(text))).collect())
    }

    /// The module that defines what `path` names in `from`, through any that only pass it on.
    fn home(&self, from: &str, path: &str) -> String {
        let mut at: Vec<_> = from.split("::").collect();
        for (index, name) in path.split("::").enumerate() {
            let here = at.join("::");
            match name {
                "crate" => at.clear(),
                "super" => _ = at.pop(),
                _ if self.0.contains_key(&[&at[..], &[name]].concat().join("::")) => at.push(name),
                _ if index == 0 => break,
                _ => {
                    let mut passed_on = self.0.get(&here).into_iter().flatten();
                    let source = passed_on.find(|path| path.rsplit("::").next() == Some(name));
                    return source.map_or(here.clone(), |source| self.home(&here, source));
                }
            }
        }
        at.join("::")
    }

    /// A module and the files in its folder may know each other.
    fn of_module(&self, name: &str) -> BTreeSet<String> {
        let is_in = |inner: &str, outer: &str| format!("{inner}::").starts_with(&format!("{outer}::"));
        let homes = self.0[name].iter().map(|path| self.home(name, path));
        homes.filter(|home| self.0.contains_key(home) && !is_in(home, name) && !is_in(name, home)).collect()
    }

    /// The modules on a circle, with their imports that keep it closed.
    fn circles(&self) -> BTreeMap<String, BTreeSet<String>> {
        let mut left: BTreeMap<_, _> =
            self.0.keys().map(|name| (name.clone(), self.of_module(name))).collect();
        loop {
            let before = left.clone();
            let imported: BTreeSet<_> = before.values().flatten().collect();
            left.retain(|name, imports| {
                imports.retain(|other| before.contains_key(other));
                !imports.is_empty() && imported.contains(name)
            });
            if left == before {
                return left;
            }
        }
    }
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let circles = Imports::of(&sources()).circles();
    assert!(circles.is_empty(), "move what these share into a file below them: {circles:#?}");
}

#[test]
fn a_circle_is_seen_through_a_module_that_passes_names_on() {
    let files = [
        ("a", "pub use left::Left;\npub use right::{Other, Right};"),
        ("a::left", "use std::fs;\nuse super::{Right, leaf::{self, Leaf}};"),
        ("a::right", "use crate::a::Left;"),
        ("a::leaf", "use super::Own;"),
        ("a::user", "use super::left::Left;"),
    ];
    let circles = Imports::of(&files.map(|(name, text)| (name.into(), format!("\n{text}"))).into()).circles();
    assert_eq!(circles.keys().collect::<Vec<_>>(), ["a::left", "a::right"]);
}
