//! The entries that the build script embedded, each parsed when first needed.

use std::sync::OnceLock;

use super::Entry;

include!(concat!(env!("OUT_DIR"), "/packs.rs"));

static PARSED: [OnceLock<&Entry>; COUNT] = [const { OnceLock::new() }; COUNT];

pub fn get(name: &str) -> Option<&'static Entry> {
    let at = NAMES.binary_search_by_key(&name, |&(name, _)| name).ok()?;
    Some(entry(NAMES[at].1))
}

pub fn names() -> impl Iterator<Item = &'static str> {
    NAMES.iter().map(|&(name, _)| name)
}

pub fn entries() -> impl Iterator<Item = &'static Entry> {
    (0..COUNT).map(entry)
}

fn entry(index: usize) -> &'static Entry {
    PARSED[index].get_or_init(|| {
        let (pack, source) = SOURCES[index];
        let entry: Entry = serde_json::from_str(source)
            .unwrap_or_else(|error| unreachable!("tests parse every built-in entry: {error} in {source}"));
        Box::leak(Box::new(entry.complete(pack, get)))
    })
}
