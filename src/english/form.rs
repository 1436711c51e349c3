//! The notation in which the lexicon spells a word and its forms.

/// Phrases that mean one thing, separated by `, `. Within a phrase, `a/b` is a choice of words, `a+` allows
/// the plural, `a~` any regular ending, and `a?` may be left out (but never first). An article may stand
/// between two words, `..` lets a few words stand there, and a hyphen counts as a space.
pub type Concept = &'static str;

/// Whether `word` is one of a choice such as `file+/folder+`.
pub fn is_form(choice: &str, word: &str) -> bool {
    let (text, Some(&initial)) = (choice.as_bytes(), word.as_bytes().first()) else { return false };
    let mut at = 0;
    while at < text.len() {
        let begin = at;
        while at < text.len() && text[at] != b'/' {
            at += 1;
        }
        if text[begin] == initial && is_spelling(&choice[begin..at], word) {
            return true;
        }
        at += 1;
    }
    false
}

fn is_spelling(form: &str, word: &str) -> bool {
    match form.as_bytes() {
        [_, .., b'+'] if !form.ends_with("++") => is_inflected(&form[..form.len() - 1], word, &["s", "es"]),
        [_, .., b'~'] => is_inflection_of(&form[..form.len() - 1], word),
        _ => form == word,
    }
}

fn is_inflected(stem: &str, word: &str, endings: &[&str]) -> bool {
    let is_stem = |base: &str| {
        let doubled = base.strip_prefix(stem).is_some_and(|extra| extra.len() == 1 && stem.ends_with(extra));
        let softened = base.strip_suffix('i').is_some_and(|base| stem.strip_suffix('y') == Some(base));
        base == stem || stem.strip_suffix('e') == Some(base) || doubled || softened
    };
    stem == word || endings.iter().any(|ending| word.strip_suffix(ending).is_some_and(is_stem))
}

/// Whether `word` is `stem` with any regular ending.
pub fn is_inflection_of(stem: &str, word: &str) -> bool {
    is_inflected(stem, word, &["s", "es", "ed", "ing"])
}

/// Whether `word` is `stem` or its plural.
pub fn is_plural_of(stem: &str, word: &str) -> bool {
    !stem.is_empty() && is_inflected(stem, word, &["s", "es"])
}
