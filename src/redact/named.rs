//! Values whose name says that they are secret: assignments, long flags, headers, JSON fields and English.

use std::ops::Range;

use super::Spans;
use super::words::{is_quote, runs, skip_spaces, value};

/// A part of a name that ends in one of these marks a secret, as in `PGPASSWORD`.
const SECRET_ENDINGS: [&str; 10] = [
    "password",
    "passwd",
    "passphrase",
    "secret",
    "token",
    "apikey",
    "accesskey",
    "credentials",
    "authorization",
    "cookie",
];
/// These do so only as the last part of a longer name: `API_KEY`, but not `sort --key`.
const SECRET_LAST_PARTS: [&str; 6] = ["key", "pass", "pwd", "auth", "pat", "signature"];
/// A name that starts or ends with one of these is about a secret rather than being one.
const HARMLESS_FIRST_PARTS: [&str; 5] = ["ask", "max", "no", "primary", "sort"];
const HARMLESS_LAST_PARTS: [&str; 11] =
    ["count", "dir", "file", "id", "jar", "length", "limit", "name", "path", "stdin", "url"];

pub fn values(text: &str, found: &mut Spans) {
    let mut done = 0;
    for (start, name) in runs(text, |c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.')) {
        if start >= done
            && let Some(span) = value_after(text, start..start + name.len())
        {
            done = span.end;
            found.push(span);
        }
    }
}

fn value_after(text: &str, name: Range<usize>) -> Option<Range<usize>> {
    let (before, word, after) =
        (text[..name.start].chars().next_back(), &text[name.clone()], &text[name.end..]);
    let open = before.filter(|c| is_quote(*c));
    if after.starts_with('=') && is_secret(word) {
        return Some(value(text, name.end + 1, open));
    }
    // A header is quoted whole; in JSON the name's quote closes before the colon.
    let json = open.and_then(|quote| after.strip_prefix(quote)?.strip_prefix(':'));
    let header = after.strip_prefix(':').filter(|rest| open.is_some() || rest.starts_with(' '));
    if let Some(rest) = json.or(header).filter(|_| is_secret(word)) {
        let span = value(text, skip_spaces(text, text.len() - rest.len()), open.filter(|_| json.is_none()));
        let is_scheme =
            ["bearer", "basic", "token"].iter().any(|scheme| text[span.clone()].eq_ignore_ascii_case(scheme));
        return Some(if is_scheme { value(text, skip_spaces(text, span.end), None) } else { span });
    }
    let next = skip_spaces(text, name.end);
    if next == name.end || text[next..].starts_with('-') {
        return None;
    }
    if word.starts_with("--") {
        is_secret(word).then(|| value(text, next, None))
    } else {
        in_english(text, word, next)
    }
}

/// "password is X" always, and "password X" when X is no ordinary word or file name.
fn in_english(text: &str, word: &str, next: usize) -> Option<Range<usize>> {
    let is_any = |words: &[&str]| words.iter().any(|known| word.eq_ignore_ascii_case(known));
    let is_password = is_any(&["password", "passphrase"]);
    if is_password && text[next..].starts_with("is ") {
        return Some(value(text, skip_spaces(text, next + "is".len()), None));
    }
    let span = (is_password || is_any(&["token", "secret", "bearer"])).then(|| value(text, next, None))?;
    let candidate = &text[span.clone()];
    let may_be_path = candidate.contains(['/', '.', '*']) && !is_any(&["bearer"]);
    (candidate.len() >= 6 && candidate.contains(|c: char| c.is_ascii_digit()) && !may_be_path).then_some(span)
}

fn is_secret(name: &str) -> bool {
    let name = name.rsplit('.').next().unwrap_or(name).to_ascii_lowercase();
    let parts: Vec<&str> = name.split(['_', '-']).filter(|part| !part.is_empty()).collect();
    let (Some(first), Some(last)) = (parts.first(), parts.last()) else { return false };
    let marked = parts.iter().any(|part| SECRET_ENDINGS.iter().any(|ending| part.ends_with(ending)));
    let marked = marked || (parts.len() > 1 && SECRET_LAST_PARTS.contains(last)) || *last == "pass";
    marked && !HARMLESS_FIRST_PARTS.contains(first) && !HARMLESS_LAST_PARTS.contains(last)
}
