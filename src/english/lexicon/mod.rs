//! Words by meaning, from the TOML files beside this one. Tasks name the entries in lower case. Those in
//! capitals are constants, as are all of `core.toml`, which `ALL` lists. A table is a list of keys and concepts.

use super::Concept;
use super::index::Index;
use crate::table::Table;

#[allow(dead_code, reason = "some concepts are named by tasks alone")]
mod generated {
    use super::Concept;
    include!(concat!(env!("OUT_DIR"), "/lexicon.rs"));
}
pub use generated::*;

pub static INDEX: Index = Index(Table::new(include_str!(concat!(env!("OUT_DIR"), "/lexicon.txt"))));

/// The well-known file extension that a word such as `pdf` or `pdfs` names.
pub fn extension(word: &str) -> Option<&'static str> {
    let find = |word: &str| {
        let is_whole = |&(at, _): &(usize, &str)| {
            let is_edge = |byte: Option<&u8>| byte.is_none_or(|&byte| byte == b'/');
            is_edge(EXTENSIONS.as_bytes().get(at.wrapping_sub(1)))
                && is_edge(EXTENSIONS.as_bytes().get(at + word.len()))
        };
        EXTENSIONS.match_indices(word).find(is_whole).map(|(_, known)| known)
    };
    let word =
        Some(word).filter(|word| (1..="parquets".len()).contains(&word.len()) && !word.contains('/'))?;
    find(word).or_else(|| find(word.strip_suffix('s').filter(|stem| stem.len() > 2)?))
}
