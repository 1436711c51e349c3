//! Values whose name says that they are secret: assignments, long flags, headers, JSON fields and English.

use std::ops::Range;

use super::Spans;
use super::words::{is_quote, runs, skip_spaces, value};

/// A part of a name that ends in one of these marks a secret, as in `PGPASSWORD`.
const SECRET_ENDINGS: &[&str] = &[
    "password",
    "passwd",
    "passphrase",
    "passcode",
    "secret",
    "token",
    "apikey",
    "accesskey",
    "secretkey",
    "privatekey",
    "authkey",
    "credentials",
    "authorization",
    "cookie",
    "storepass",
    "keypass",
    "requirepass",
    "masterauth",
    "sshpass",
    "psk",
];
/// These do so only as the last part of a longer name: `API_KEY`, but not `sort --key`.
const SECRET_LAST_PARTS: &[&str] = &["key", "pass", "pw", "pwd", "auth", "pat", "signature"];
/// A name that starts or ends with one of these is about a secret rather than being one.
const HARMLESS_FIRST_PARTS: &[&str] =
    &["ask", "max", "no", "primary", "sort", "set", "recv", "foreign", "partition"];
const HARMLESS_LAST_PARTS: &[&str] =
    &["fd", "type", "count", "dir", "file", "id", "jar", "length", "limit", "name", "path", "stdin", "url"];

/// After one of these, a name's value is the next word: `git config github.token X`.
const SETTERS: &[&str] = &["set", "SET", "setenv", "config", "modify", "--arg"];
const GETTERS: &[&str] = &["get", "get-all", "unset", "delete"];

pub fn values(text: &str, found: &mut Spans) {
    let (mut done, mut setter) = (0, None);
    for (start, name) in runs(text, |c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.')) {
        let end = start + name.len();
        let is_set =
            setter.is_some_and(|at: usize| start - at < 200 && !text[at..start].contains([';', '|', '&']));
        if start >= done
            && let Some(span) = value_after(text, start..end, is_set)
        {
            done = span.end;
            found.push(span);
        }
        if SETTERS.contains(&name) {
            setter = Some(end);
        } else if GETTERS.contains(&name.trim_start_matches('-')) {
            setter = None;
        }
    }
}

fn value_after(text: &str, name: Range<usize>, is_set: bool) -> Option<Range<usize>> {
    let (before, word, after) =
        (text[..name.start].chars().next_back(), &text[name.clone()], &text[name.end..]);
    let open = before.filter(|c| is_quote(*c));
    let is_in_query =
        matches!(before, Some('?' | '&')) && matches!(word, "key" | "sig" | "signature" | "auth");
    if after.starts_with('=') && (is_secret(word) || is_in_query) {
        return Some(value(text, name.end + 1, open));
    }
    if is_secret(word)
        && let Some(span) = in_document(text, before, name.end)
    {
        return Some(span);
    }
    // A header is quoted whole; in JSON the name's quote closes before the colon.
    let json = open.and_then(|quote| after.strip_prefix(quote)?.strip_prefix(':'));
    let header = after.strip_prefix(':').filter(|rest| {
        let is_header = word.starts_with(char::is_uppercase) || word == "password";
        open.is_some() || rest.starts_with(' ') || (is_header && !rest.starts_with(['/', ':', '-']))
    });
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
    // In a sentence, "set the password to X" has its value further on.
    let is_bare = word.chars().all(|c| c.is_ascii_lowercase())
        && ["to ", "for ", "of ", "on ", "in "].iter().any(|small| text[next..].starts_with(small));
    if (word.starts_with('-') || is_set && !is_bare) && is_secret(word) {
        // Such as the `-pass 1` of ffmpeg.
        Some(value(text, next, None)).filter(|span| span.len() > 1 || word != "-pass")
    } else {
        in_english(text, &text[..name.start], word, next)
    }
}

/// `name = X`, `<name>X<`, and JSON whose quotes are escaped.
fn in_document(text: &str, before: Option<char>, end: usize) -> Option<Range<usize>> {
    let after = &text[end..];
    let up_to = |rest: &str, close: &str| {
        let start = text.len() - rest.len();
        let near = &rest[..rest.floor_char_boundary(4096)];
        Some(start..start + near.find(close)?)
    };
    if let Some(rest) = after.strip_prefix(" = ") {
        Some(value(text, text.len() - rest.len(), None))
    } else if let Some(rest) = after.strip_prefix("\\\":") {
        up_to(rest.trim_start().strip_prefix("\\\"")?, "\\\"")
    } else {
        up_to(after.strip_prefix('>').filter(|_| before == Some('<'))?, "</")
    }
}

/// "password is X" always, and "password X" when X is no ordinary word or file name.
fn in_english(text: &str, before: &str, word: &str, next: usize) -> Option<Range<usize>> {
    let is_any = |words: &[&str]| words.iter().any(|known| word.eq_ignore_ascii_case(known));
    let is_password = is_any(&["password", "passphrase"]);
    let follows = |first: &str| {
        before
            .get(before.len().saturating_sub(first.len())..)
            .is_some_and(|end| end.eq_ignore_ascii_case(first))
    };
    let is_key = is_any(&["token", "secret"])
        || (is_any(&["key"]) && ["api ", "access ", "secret "].into_iter().any(follows));
    if (is_password || is_key) && text[next..].starts_with("is ")
        || is_password && text[next..].starts_with("to ")
    {
        return Some(value(text, skip_spaces(text, next + "is".len()), None));
    }
    // SQL: `PASSWORD 'x'` and `IDENTIFIED BY 'x'`.
    let is_identified = is_any(&["by"]) && ["identified ", "_password "].into_iter().any(follows);
    if (is_password && !follows("grep ") || is_identified) && text[next..].starts_with(is_quote) {
        let close = text[next + 1..].find(&text[next..next + 1])?;
        return Some(next + 1..next + 1 + close);
    }
    let span = (is_password || is_key || is_any(&["bearer"])).then(|| value(text, next, None))?;
    let candidate = &text[span.clone()];
    let may_be_path = candidate.contains(['/', '.', '*']) && !is_any(&["bearer"]);
    (candidate.len() >= 6 && candidate.contains(|c: char| c.is_ascii_digit()) && !may_be_path).then_some(span)
}

fn is_secret(name: &str) -> bool {
    let written = name.rsplit('.').next().unwrap_or(name);
    // The parts of `secretKey` too.
    let mut name = String::new();
    for (before, c) in std::iter::once(' ').chain(written.chars()).zip(written.chars()) {
        name.extend((before.is_ascii_lowercase() && c.is_ascii_uppercase()).then_some('_'));
        name.push(c.to_ascii_lowercase());
    }
    let parts: Vec<&str> = name.split(['_', '-']).filter(|part| !part.is_empty()).collect();
    let (Some(first), Some(last)) = (parts.first(), parts.last()) else { return false };
    let marked = parts.iter().any(|part| SECRET_ENDINGS.iter().any(|ending| part.ends_with(ending)));
    let marked = marked
        || (parts.len() > 1 && SECRET_LAST_PARTS.contains(last))
        || *last == "pass"
        || matches!(written, "Pwd" | "--pwd");
    marked && !HARMLESS_FIRST_PARTS.contains(first) && !HARMLESS_LAST_PARTS.contains(last)
}
