//! Finds the extent of a value in text that may be a command, English or half of either.

use std::ops::Range;

pub fn is_quote(c: char) -> bool {
    matches!(c, '\'' | '"')
}

fn ends_word(c: char) -> bool {
    c.is_whitespace() || matches!(c, ';' | '|' | '&' | '<' | '>' | '`')
}

/// The runs of characters that `belongs` accepts, each with its offset.
pub fn runs(text: &str, belongs: fn(char) -> bool) -> impl Iterator<Item = (usize, &str)> {
    let pieces = text.split(move |c| !belongs(c)).filter(|piece| !piece.is_empty());
    pieces.map(|piece| (piece.as_ptr().addr() - text.as_ptr().addr(), piece))
}

/// The first offset from `start` that is not a space.
pub fn skip_spaces(text: &str, start: usize) -> usize {
    text.len() - text[start..].trim_start_matches([' ', '\t']).len()
}

/// The value that starts at `start`, without its outer quotes. `open` is a quote that is open there.
pub fn value(text: &str, start: usize, mut open: Option<char>) -> Range<usize> {
    let rest = &text[start..];
    let outer = open.or_else(|| rest.chars().next().filter(|c| is_quote(*c)));
    let opening = usize::from(open.is_none() && outer.is_some());
    let mut chars = rest.char_indices().peekable();
    let mut end = rest.len();
    while let Some((at, c)) = chars.next() {
        let next = chars.peek().map(|(_, next)| *next);
        let ends = match open {
            _ if c == '\\' && open != Some('\'') => chars.next().is_none(),
            Some(quote) if c == quote => {
                open = None;
                next.is_none_or(|next| ends_word(next) || matches!(next, ',' | '}' | ')'))
            }
            Some(_) => false,
            // A quote at the end of a word closes something that began before the value.
            None if is_quote(c) && next.is_some_and(|next| !ends_word(next)) => {
                open = Some(c);
                false
            }
            None => is_quote(c) || ends_word(c),
        };
        if ends {
            end = at + usize::from(is_quote(c) && Some(c) != outer && rest[..at].contains(c));
            break;
        }
    }
    start + opening.min(end)..start + end
}

/// The words from `start` to the end of their command, each without its outer quotes. Redirects are passed over.
pub fn arguments(text: &str, start: usize) -> impl Iterator<Item = Range<usize>> {
    /// With a bound, time grows no faster than the text, however many commands seem to begin in it.
    const MOST: usize = 200;
    let mut next = start;
    let words = std::iter::from_fn(move || {
        // A quote here closes the word before, or the text that the command lies in.
        let rest = text[next..].trim_start_matches(is_quote);
        let word = rest.trim_start_matches([' ', '\t', '\\']);
        let word = if rest[..rest.len() - word.len()].ends_with('\\') { word.trim_start() } else { word };
        let at = text.len() - word.len();
        let arrow = word.strip_prefix(['1', '2', '&']).unwrap_or(word);
        let span = match word {
            _ if word.starts_with("<<<") => at..at + "<<<".len(),
            _ if arrow.starts_with(['<', '>']) => {
                let target = text.len() - arrow.trim_start_matches(['<', '>', '&', ' ']).len();
                next = value(text, target, None).end;
                return Some(None);
            }
            _ if word.starts_with('`') && at > next => at..at + word[1..].find('`')? + "``".len(),
            _ if word.is_empty() || word.starts_with(ends_word) => return None,
            _ => value(text, at, None),
        };
        next = span.end;
        Some(Some(span))
    });
    words.take(MOST).flatten()
}
