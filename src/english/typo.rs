//! Slips of the fingers in vocabulary words.

use super::Concept;
use super::is_form;

/// Shorter words are too often one letter from another real word.
const MIN_LETTERS_DROPPED: usize = 5;
/// An ending and a slip.
const MAX_LENGTH_GAP: usize = 4;
const VOWELS: &[u8] = b"aeiou";
const MIN_LETTERS_REPLACED: usize = 8;
const MIN_LETTERS_TWO_SLIPS: usize = 10;
/// Letters that can sound the same.
const ALIKE: [&[u8]; 3] = [b"sz", b"ck", b"iy"];

/// The vocabulary word that `typed` is one slip away from, unless it is vocabulary itself.
pub fn correct(typed: &str, vocabulary: &[Concept]) -> Option<String> {
    if typed.len() < 3 || !typed.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return None;
    }
    let mut best: Option<(Slip, String)> = None;
    let initial = typed.chars().next()?;
    let forms = vocabulary.iter().flat_map(|concept| forms(concept, initial));
    for form in forms.filter(|form| form.len().abs_diff(typed.len()) <= MAX_LENGTH_GAP) {
        if is_form(form, typed) {
            return None;
        }
        for word in spellings(form) {
            let found = slip(typed.as_bytes(), word.as_bytes()).or_else(|| two_slips(typed, &word));
            if let Some(slip) = found.filter(|slip| best.as_ref().is_none_or(|(best, _)| slip < best)) {
                best = Some((slip, word));
            }
        }
    }
    best.map(|(_, word)| word)
}

/// The concept's words that begin with this letter.
fn forms(concept: Concept, initial: char) -> impl Iterator<Item = &'static str> {
    const BREAKS: [char; 4] = [' ', '/', ',', '?'];
    let starts = concept.match_indices(initial).map(|(at, _)| concept.split_at(at));
    starts
        .filter(|(before, _)| before.is_empty() || before.ends_with(BREAKS))
        .filter_map(|(_, rest)| rest.split(BREAKS).next())
}

fn spellings(form: &str) -> Vec<String> {
    let stem = form.trim_end_matches(['+', '~']);
    let plural = stem.strip_suffix('y').map_or_else(|| format!("{stem}s"), |base| format!("{base}ies"));
    let base = stem.trim_end_matches('e');
    match form.as_bytes().last() {
        Some(b'+') => vec![stem.into(), plural],
        Some(b'~') => vec![stem.into(), plural, format!("{base}ed"), format!("{base}ing")],
        _ => vec![stem.into()],
    }
}

/// In order of likelihood.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Slip {
    Swapped,
    Dropped,
    Added,
    Replaced,
    Two,
}

/// Two changes at the very end make another form of the word, as `extensive` is of `extension`.
fn two_slips(typed: &str, word: &str) -> Option<Slip> {
    let is_near = word.len() >= MIN_LETTERS_TWO_SLIPS
        && typed.len().abs_diff(word.len()) <= 2
        && typed.bytes().last() == word.bytes().last();
    (is_near && strsim::osa_distance(typed, word) == 2).then_some(Slip::Two)
}

fn slip(typed: &[u8], word: &[u8]) -> Option<Slip> {
    let same = typed.iter().zip(word).take_while(|(a, b)| a == b).count();
    let is_doubled = same > 0 && typed.get(same) == typed.get(same - 1);
    let is_long = word.len() >= MIN_LETTERS_REPLACED;
    match (&typed[same..], &word[same..]) {
        ([a, b, left @ ..], [c, d, right @ ..]) if a == d && b == c && left == right => Some(Slip::Swapped),
        (left, [_, right @ ..]) if left == right && word.len() >= MIN_LETTERS_DROPPED => {
            // Without its last letter, a plural is a word of its own.
            (!left.is_empty() || !word.ends_with(b"s") || word.ends_with(b"ss")).then_some(Slip::Dropped)
        }
        ([], [b'e']) => Some(Slip::Dropped),
        ([a, left @ ..], [b, right @ ..])
            if left == right && ALIKE.iter().any(|pair| pair.contains(a) && pair.contains(b)) =>
        {
            Some(Slip::Replaced)
        }
        // No word is left once its only vowel has gone.
        (left, [_, right @ ..]) if left == right && !typed.iter().any(|letter| VOWELS.contains(letter)) => {
            Some(Slip::Dropped)
        }
        ([_, left @ ..], right) if left == right && (is_doubled || (word.len() > 5 && !left.is_empty())) => {
            Some(Slip::Added)
        }
        ([_, left @ ..], [_, right @ ..]) if left == right && is_long && !left.is_empty() => {
            Some(Slip::Replaced)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slips_are_corrected_and_other_words_are_not() {
        let fixed = |typed| correct(typed, &["file+, line+, directory+, delete, size, executable"]);
        assert_eq!(fixed("fiels").as_deref(), Some("files"));
        assert_eq!(fixed("directores").as_deref(), Some("directories"));
        assert_eq!(fixed("delte").as_deref(), Some("delete"));
        assert_eq!(fixed("delet").as_deref(), Some("delete"));
        for (typed, word) in [("sise", "size"), ("siz", "size"), ("excutible", "executable")] {
            assert_eq!(fixed(typed).as_deref(), Some(word));
        }
        for word in ["files", "fills", "limes", "deleted"] {
            assert_eq!(fixed(word), None, "{word}");
        }
    }
}
