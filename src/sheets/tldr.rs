//! A tldr page: a title, a description, then pairs of `- What it does:` and a command in backquotes.

use super::Entry;
use super::template::{Blank, Piece};

pub fn entries(text: &str) -> Result<Vec<Entry>, String> {
    let mut lines = text.lines().map(str::trim).zip(1..).filter(|(line, _)| !line.is_empty());
    let topic = lines.next().and_then(|(line, _)| line.strip_prefix("# ")).ok_or("it has no `# title`")?;
    let (mut entries, mut does) = (Vec::new(), None);
    for (line, number) in lines {
        if let Some(text) = line.strip_prefix("- ") {
            does = Some(text);
        } else if let Some(rest) = line.strip_prefix('`') {
            let command =
                rest.strip_suffix('`').ok_or_else(|| format!("line {number} lacks its closing backquote"))?;
            let does =
                does.take().ok_or_else(|| format!("the command on line {number} has no description"))?;
            // Brackets mark the letter that a flag is named for, as in `[c]reate`.
            let does = does.trim_end_matches(':').replace(['[', ']'], "");
            entries.push(Entry { topic: topic.into(), does, command: command.into() });
        }
    }
    if entries.is_empty() { Err("it has no command in backquotes".into()) } else { Ok(entries) }
}

pub fn pieces(command: &str) -> Option<Vec<Piece>> {
    let shell = |text: &str| Piece::Shell(text.replace(r"\{\{", "{{").replace(r"\}\}", "}}"));
    let (mut pieces, mut rest) = (Vec::new(), command);
    while let Some((before, after)) = rest.split_once("{{") {
        let mut end = after.find("}}")?;
        // Of three braces the outer two are the marker, as in `{{stash@{0}}}`.
        end += usize::from(after[..end].contains('{') && after[end..].starts_with("}}}"));
        pieces.extend([shell(before), placeholder(&after[..end])?]);
        rest = &after[end + 2..];
    }
    pieces.push(shell(rest));
    Some(pieces)
}

fn placeholder(written: &str) -> Option<Piece> {
    let forms = written.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')?.split_once('|'));
    if let Some(option) = forms.map(|(short, _)| short).or(written.starts_with('-').then_some(written)) {
        let is_plain = option.chars().all(|c| c.is_ascii_alphanumeric() || "-=+_. ".contains(c));
        return is_plain.then(|| Piece::Shell(option.into()));
    }
    let sample = match written.strip_suffix("...") {
        Some(several) => several.split([' ', ',']).next()?.trim_end_matches(char::is_numeric),
        None => written,
    };
    Some(Piece::Blank(match sample.trim_end_matches('/').rsplit('/').next()? {
        _ if sample.contains("://") => Blank::new("url", written),
        _ if sample.contains('|') => Blank::one_of(
            "choice",
            sample.split('|').filter(|it| *it != "...").map(Into::into).collect(),
            written,
        ),
        name if sample.contains('/') => Blank::new(name.split('.').next()?, written),
        name => Blank::new(name, written),
    }))
}

#[test]
fn a_broken_page_says_where() {
    for (text, fault) in [
        ("- Pack:\n`pack`", "no `# title`"),
        ("# pack\n> Packs.", "no command"),
        ("# pack\n\n- Pack:\n\n`pack", "line 5 lacks"),
        ("# pack\n- Pack:\n`pack`\n`pack -a`", "line 4 has no description"),
    ] {
        assert!(entries(text).unwrap_err().contains(fault), "{text}");
    }
}
