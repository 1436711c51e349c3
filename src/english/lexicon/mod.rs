//! Words by meaning, from the TOML files beside this one. Each entry is a constant of its name in capitals, and
//! each table a list of keys and concepts. `ALL` lists those of `core.toml`.

use super::Concept;

#[allow(dead_code, reason = "most concepts are named by tasks alone")]
mod generated {
    use super::Concept;
    include!(concat!(env!("OUT_DIR"), "/lexicon.rs"));
}
pub use generated::*;

/// The well-known file extension that a word such as `pdf` or `pdfs` names.
pub fn extension(word: &str) -> Option<&'static str> {
    let find = |word: &str| EXTENSIONS.split('/').find(|&known| known == word);
    let word = Some(word).filter(|word| word.len() <= "parquets".len())?;
    find(word).or_else(|| find(word.strip_suffix('s').filter(|stem| stem.len() > 2)?))
}
