//! Renders a line as text that a shell reads back to the same words.

use std::ffi::OsStr;
use std::fmt::{self, Write};
use std::os::unix::ffi::OsStrExt;

use super::parse::keyword;
use super::{Command, Line, Part, Redirect, Shell, Stream, When, Word, is_hidden_char, split_assignment};

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(Shell::Posix))
    }
}

impl Line {
    pub fn render(&self, shell: Shell) -> String {
        let mut out = String::new();
        for (index, pipeline) in self.pipelines.iter().enumerate() {
            match pipeline.when {
                _ if index == 0 => {}
                When::Always => out.push_str("; "),
                when => out.extend([" ", when.operator(), " "]),
            }
            let commands: Vec<_> = pipeline.commands.iter().map(|command| command.render(shell)).collect();
            out.push_str(&commands.join(" | "));
        }
        out
    }
}

impl Command {
    pub fn render(&self, shell: Shell) -> String {
        let assignments =
            self.assignments.iter().map(|(name, value)| format!("{name}={}", value.render_parts(shell)));
        let program = self.words.first().map(|word| word.render_program(shell));
        // fish has no command that is only a redirect.
        let bare = self.words.is_empty() && self.assignments.is_empty() && shell == Shell::Fish;
        let program = program.or(bare.then(|| "true".into()));
        let arguments = self.words.iter().skip(1).map(|word| word.render(shell));
        let redirects = self.redirects.iter().map(|redirect| redirect.render(shell));
        assignments.chain(program).chain(arguments).chain(redirects).collect::<Vec<_>>().join(" ")
    }
}

impl Redirect<Word> {
    pub fn render(&self, shell: Shell) -> String {
        let number = |stream: &Stream| if *stream == Stream::Err { "2" } else { "" };
        match self {
            Self::Read(file) => format!("< {}", file.render(shell)),
            Self::Write(Stream::Err, file) if file.as_str() == Some("/dev/null") => "2>/dev/null".into(),
            Self::Write(stream, file) => format!("{}> {}", number(stream), file.render(shell)),
            Self::Append(stream, file) => format!("{}>> {}", number(stream), file.render(shell)),
            Self::Join { from, to: Stream::Out } => format!("{}>&1", number(from)),
            Self::Join { from, to: Stream::Err } => format!("{}>&2", number(from)),
        }
    }
}

impl Word {
    /// The word as an argument, spelled as people spell it where all shells agree.
    pub fn render(&self, shell: Shell) -> String {
        match self.as_str() {
            Some("") => "''".into(),
            Some(text @ ("(" | ")" | ";")) => format!("\\{text}"),
            Some(text @ ("!" | "{}" | "]")) => text.into(),
            _ => self.render_parts(shell),
        }
    }

    fn render_program(&self, shell: Shell) -> String {
        let text = self.render(shell);
        match self.as_str() {
            Some("[") => "[".into(),
            Some(name) if keyword(name).is_some() => format!("'{name}'"),
            _ if split_assignment(text.as_ref()).is_some() => text.replacen('=', "\\=", 1),
            _ => text,
        }
    }

    fn render_parts(&self, shell: Shell) -> String {
        let mut out = String::new();
        let parts = self.parts();
        for (index, part) in parts.iter().enumerate() {
            match part {
                Part::Text(text) => push_text(&mut out, text, parts[..index].last(), parts.len() == 1, shell),
                Part::Wildcard(text) | Part::Foreign(text) => out.push_str(text),
                Part::Home => out.push('~'),
                Part::Variable { name, quoted: true } => out.extend(["\"$", name, "\""]),
                Part::Variable { name, quoted: false } => match parts.get(index + 1) {
                    Some(Part::Wildcard(next)) if next.starts_with('[') => out.extend(["${", name, "}"]),
                    _ => out.extend(["$", name]),
                },
            }
        }
        out
    }
}

fn push_text(out: &mut String, mut text: &[u8], before: Option<&Part>, alone: bool, shell: Shell) {
    // Left outside the quotes: the slash that ends `~`, and the name of `--name=value`.
    let lead = match before {
        Some(Part::Home) => usize::from(text.starts_with(b"/")),
        None if text.starts_with(b"--") => text.iter().position(|&byte| byte == b'=').map_or(0, |at| at + 1),
        _ => 0,
    };
    if let Some(lead) = std::str::from_utf8(&text[..lead]).ok().filter(|lead| lead.chars().all(is_bare)) {
        out.push_str(lead);
        text = &text[lead.len()..];
    }
    let extends_name =
        matches!(before, Some(Part::Variable { quoted: false, .. })) && !text.starts_with(b"/");
    match std::str::from_utf8(text).ok().filter(|text| !text.contains(is_hidden_char)) {
        Some(text) if !extends_name && stands_bare(text, alone) => out.push_str(text),
        Some(text) => push_quoted(out, text, shell),
        None => push_escaped(out, OsStr::from_bytes(text), shell),
    }
}

fn is_bare(c: char) -> bool {
    c.is_alphanumeric() || "_@%+=:,./-".contains(c)
}

fn stands_bare(text: &str, alone: bool) -> bool {
    // `HEAD~1` is inert. A leading `=` is a path to zsh, and `%self` a process to fish.
    let inert_tilde = alone && text.starts_with(char::is_alphanumeric) && !text.contains('=');
    text.chars().all(|c| is_bare(c) || (c == '~' && inert_tilde)) && !text.starts_with('=') && text != "%self"
}

fn push_quoted(out: &mut String, text: &str, shell: Shell) {
    if text.contains('\'') && !text.contains(['"', '$', '`', '\\', '!']) {
        return out.extend(["\"", text, "\""]);
    }
    for (index, run) in text.split('\'').enumerate() {
        if index > 0 {
            out.push_str("\\'");
        }
        // Within fish's quotes a backslash is special only before another, or before the closing quote.
        let doubled = shell == Shell::Fish && (run.contains("\\\\") || run.ends_with('\\'));
        match run {
            "" => {}
            _ if doubled => out.extend(["'", &run.replace('\\', "\\\\"), "'"]),
            _ => out.extend(["'", run, "'"]),
        }
    }
}

/// Spells hidden characters and bytes that are not UTF-8 as visible escapes.
fn push_escaped(out: &mut String, text: &OsStr, shell: Shell) {
    let (quotes, hex) = match shell {
        Shell::Fish => (["", ""], 'X'),
        _ => (["$'", "'"], 'x'),
    };
    let push_bytes = |out: &mut String, bytes: &[u8]| {
        for byte in bytes {
            let _infallible = write!(out, "\\{hex}{byte:02x}");
        }
    };
    out.push_str(quotes[0]);
    for chunk in text.as_bytes().utf8_chunks() {
        for c in chunk.valid().chars() {
            match c {
                '\n' => out.push_str("\\n"),
                '\t' => out.push_str("\\t"),
                '\\' | '\'' => out.extend(['\\', c]),
                ' ' | '.' | '/' | '-' | '_' if shell != Shell::Fish || c != ' ' => out.push(c),
                _ if c.is_alphanumeric() && !is_hidden_char(c) => out.push(c),
                _ => push_bytes(out, c.encode_utf8(&mut [0; 4]).as_bytes()),
            }
        }
        push_bytes(out, chunk.invalid());
    }
    out.push_str(quotes[1]);
}
