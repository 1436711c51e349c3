//! A map that is searched where it lies: sorted lines of a key, a tab and a value.
//!
//! Opening one costs nothing, whatever its size, and as a static it needs no relocations. The build script writes
//! its tables with this file too.

use std::cmp::Ordering;

#[derive(Clone, Copy, Debug, Default)]
pub struct Table<'a>(pub &'a str);

impl<'a> Table<'a> {
    pub fn get(self, key: &str) -> Option<&'a str> {
        self.starting(key).next().filter(|(found, _)| *found == key).map(|(_, value)| value)
    }

    /// The rows whose keys start so, in order.
    pub fn starting(self, prefix: &str) -> impl Iterator<Item = (&'a str, &'a str)> {
        let rest = self.0.get(self.first_from(prefix)..).unwrap_or_default();
        let rows = rest.lines().map(|line| line.split_once('\t').unwrap_or((line, "")));
        rows.take_while(move |(key, _)| key.starts_with(prefix))
    }

    /// Where the first line begins whose key is not below this one.
    fn first_from(self, key: &str) -> usize {
        let (mut low, mut high) = (0, self.0.len());
        while low < high {
            let middle = self.0.floor_char_boundary(low + (high - low) / 2);
            let start = self.0[..middle].rfind('\n').map_or(0, |at| at + 1);
            let line = &self.0[start..];
            match line.bytes().take_while(|byte| !matches!(byte, b'\t' | b'\n')).cmp(key.bytes()) {
                Ordering::Less => low = self.0[middle..].find('\n').map_or(high, |end| middle + end + 1),
                _ => high = start,
            }
        }
        low
    }
}

/// No key may hold a tab, and nothing a line break.
pub fn write(rows: &std::collections::BTreeMap<String, String>) -> String {
    rows.iter().flat_map(|(key, value)| [key, "\t", value, "\n"]).collect()
}

#[test]
fn every_key_is_found_and_no_other() {
    let keys = ["a", "a b", "ab", "b", "é", "éé"];
    let text = write(&keys.iter().map(|key| (key.to_string(), key.repeat(9))).collect());
    for key in keys {
        assert_eq!(Table(&text).get(key), Some(&*key.repeat(9)));
    }
    assert!(["", "aa", "c", "ü"].iter().all(|key| Table(&text).get(key).is_none()));
    assert_eq!(Table(&text).starting("a").count(), 3);
    assert_eq!(Table("").get("a"), None);
}
