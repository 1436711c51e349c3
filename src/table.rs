//! A map that is searched where it lies: sorted lines of a key, a tab and a value.
//!
//! Opening one costs nothing, whatever its size, and as a static it needs no relocations. The build script writes
//! its tables with this file too.

use std::collections::BTreeMap;

/// No key may hold a tab, and nothing a line break.
pub type Rows = BTreeMap<String, String>;

#[derive(Clone, Copy, Debug, Default)]
pub struct Table<'a>(pub &'a [u8]);

impl<'a> Table<'a> {
    pub const fn new(text: &'a str) -> Self {
        Self(text.as_bytes())
    }

    pub fn get(self, key: &str) -> Option<&'a str> {
        self.starting(key).next().filter(|(found, _)| *found == key).map(|(_, value)| value)
    }

    /// The rows whose keys start so, in order.
    pub fn starting(self, prefix: &str) -> impl Iterator<Item = (&'a str, &'a str)> {
        let mut rest = &self.0[self.first_from(prefix)..];
        std::iter::from_fn(move || {
            let end = rest.starts_with(prefix.as_bytes()).then(|| memchr::memchr(b'\n', rest))??;
            let line = str::from_utf8(rest.split_off(..=end)?).ok()?.trim_end_matches('\n');
            Some(line.split_once('\t').unwrap_or((line, "")))
        })
    }

    /// Where the first line begins whose key is not below this one.
    fn first_from(self, key: &str) -> usize {
        let (mut low, mut high) = (0, self.0.len());
        while low < high {
            let middle = low + (high - low) / 2;
            let start = memchr::memrchr(b'\n', &self.0[..middle]).map_or(0, |at| at + 1);
            if self.0[start..].iter().take_while(|byte| !matches!(byte, b'\t' | b'\n')).lt(key.as_bytes()) {
                low = memchr::memchr(b'\n', &self.0[middle..]).map_or(high, |end| middle + end + 1);
            } else {
                high = start;
            }
        }
        low
    }
}

pub fn write(rows: &Rows) -> String {
    rows.iter().flat_map(|(key, value)| [key, "\t", value, "\n"]).collect()
}

#[test]
fn every_key_is_found_and_no_other() {
    let keys = ["a", "a b", "ab", "b", "é", "éé"];
    let text = write(&keys.iter().map(|key| (key.to_string(), key.repeat(9))).collect());
    for key in keys {
        assert_eq!(Table::new(&text).get(key), Some(&*key.repeat(9)));
    }
    assert!(["", "aa", "c", "ü"].iter().all(|key| Table::new(&text).get(key).is_none()));
    assert_eq!(Table::new(&text).starting("a").count(), 3);
    assert_eq!(Table::new("").get("a"), None);
}
