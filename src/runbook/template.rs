//! The values that a step leaves open. They are found before the step is parsed, so `<new tag>` is never a redirect.

use std::ops::Range;

use super::script::Quoting;
use super::words;
use crate::syntax::{MAX_LINE_BYTES, Shell, Word};

const MAX_PLACEHOLDER_BYTES: usize = 80;
const VERSIONS: &[&str] = &["X.Y.Z", "x.y.z", "X.X.X", "x.x.x", "X.Y"];
const HTML: &[&str] =
    &["html", "head", "body", "div", "span", "p", "br", "hr", "b", "i", "a", "li", "ul", "h1", "h2"];
/// A shell has these without exporting them.
const SHELLS_OWN: &[&str] =
    &["RANDOM", "SECONDS", "UID", "EUID", "PPID", "HOSTNAME", "OSTYPE", "PWD", "OLDPWD", "IFS"];

pub struct Template<'a> {
    text: &'a str,
    is_shell: bool,
    pub blanks: Vec<Blank<'a>>,
}

pub struct Blank<'a> {
    /// As the file has it.
    pub written: &'a str,
    range: Range<usize>,
    quote: Option<char>,
}

/// The one name of `<new tag>`, `{NEW_TAG}` and `$NEW_TAG`.
pub fn key(written: &str) -> String {
    words(written).join("_")
}

impl<'a> Template<'a> {
    /// A variable is open too, unless `is_set` knows it.
    pub fn command(text: &'a str, is_set: &dyn Fn(&str) -> bool) -> Self {
        Self::scan(text, Some(is_set))
    }

    pub fn english(text: &'a str) -> Self {
        Self::scan(text, None)
    }

    fn scan(text: &'a str, is_set: Option<&dyn Fn(&str) -> bool>) -> Self {
        let (mut blanks, mut quoting, mut end) = (Vec::new(), Quoting::default(), 0);
        // The judge refuses a longer text.
        for (at, c) in text.char_indices().filter(|_| text.len() <= MAX_LINE_BYTES) {
            if at < end {
                continue;
            }
            let (before, rest) = text.split_at(at);
            let rest = &rest[..rest.floor_char_boundary(MAX_PLACEHOLDER_BYTES)];
            let length = match c {
                _ if quoting.is_escaped || before.ends_with('$') => None,
                '<' => angled(before, rest, quoting.quote.map(|_| text)),
                '{' => braced(before, rest, quoting.quote),
                '$' if quoting.quote != Some('\'') => is_set.and_then(|is_set| variable(rest, is_set)),
                _ => worded(before, rest),
            };
            match length {
                Some(length) => {
                    end = at + length;
                    blanks.push(Blank { written: &text[at..end], range: at..end, quote: quoting.quote });
                }
                None if is_set.is_some() => _ = quoting.is_bare(c),
                None => {}
            }
        }
        Self { text, is_shell: is_set.is_some(), blanks }
    }

    /// Each value stays text, whatever it holds.
    pub fn fill(&self, value: impl Fn(&Blank) -> String) -> String {
        let (mut filled, mut end) = (String::new(), 0);
        for blank in &self.blanks {
            filled += &self.text[end..blank.range.start];
            end = blank.range.end;
            let value = value(blank);
            let is_whole = blank.quote.is_none() && filled.ends_with([' ', '=']);
            let word = if is_whole { Word::path(&value) } else { Word::literal(&value) }.render(Shell::Posix);
            filled += &match blank.quote {
                _ if word == value => value,
                _ if !self.is_shell => format!("\"{value}\""),
                Some(quote) => format!("{quote}{word}{quote}"),
                None => word,
            };
        }
        filled + &self.text[end..]
    }
}

impl Blank<'_> {
    pub fn key(&self) -> String {
        key(self.written)
    }
}

/// `<new tag>`, but not `sort <in >out`. `quoted_in` is the whole text, if this is between quotes in it.
fn angled(before: &str, rest: &str, quoted_in: Option<&str>) -> Option<usize> {
    let (name, _) = rest[1..].split_once('>')?;
    let is_name = name.starts_with(char::is_alphanumeric)
        && !name.ends_with(' ')
        && !name.contains(" | ")
        && !name.ends_with(" 2")
        && name.chars().all(|c| c.is_alphanumeric() || " _-./:|@,#+".contains(c));
    let is_markup = quoted_in.is_some_and(|text| {
        HTML.contains(&name)
            || name.contains('@')
            || name.ends_with('/')
            || text.contains(&format!("/{name}>"))
    });
    (is_name && !is_markup && !before.ends_with('<')).then_some(name.len() + 2)
}

/// `{VERSION}` and `{{ version }}`, but not `{a,b}`, `@{u}`, `'{print}'` or `{{.Names}}`.
fn braced(before: &str, rest: &str, quote: Option<char>) -> Option<usize> {
    let (open, close) = if rest.starts_with("{{") { ("{{", "}}") } else { ("{", "}") };
    let (inside, _) = rest[open.len()..].split_once(close)?;
    let name = if open == "{{" { inside.trim() } else { inside };
    let is_name = name.len() > 1
        && name.starts_with(char::is_alphabetic)
        && name.chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
    let is_program_text = ["end", "else", "NF", "NR"].contains(&name)
        || (quote == Some('\'') && open == "{" && name.contains(char::is_lowercase));
    let is_taken = before.ends_with(['@', '^', '%', '{', '#']) || before.contains("xargs ");
    (is_name && !is_program_text && !is_taken).then_some(inside.len() + 2 * open.len())
}

/// `X.Y.Z`, also after a `v`, and `YOUR_TOKEN`.
fn worded(before: &str, rest: &str) -> Option<usize> {
    let yours = || rest.starts_with("YOUR_").then(|| name_length(rest));
    let length =
        VERSIONS.iter().find(|form| rest.starts_with(**form)).map(|form| form.len()).or_else(yours)?;
    let before = before.strip_suffix('v').unwrap_or(before);
    let is_word = !before.ends_with(|c: char| c.is_alphanumeric() || "{.$".contains(c))
        && !rest[length..].starts_with(|c: char| c.is_alphanumeric() || c == '=')
        && !rest[length..].starts_with(".x");
    is_word.then_some(length)
}

fn variable(rest: &str, is_set: &dyn Fn(&str) -> bool) -> Option<usize> {
    let braces = usize::from(rest.starts_with("${"));
    let tail = &rest[1 + braces..];
    let (name, after) = tail.split_at(name_length(tail));
    let is_whole = name.starts_with(char::is_alphabetic) && (braces == 0 || after.starts_with('}'));
    (is_whole && !SHELLS_OWN.contains(&name) && !is_set(name)).then_some(1 + name.len() + 2 * braces)
}

fn name_length(text: &str) -> usize {
    text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len())
}
