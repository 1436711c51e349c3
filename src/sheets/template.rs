//! A sheet's command as a line with blanks. It is parsed before any value goes in, so no value is read as shell.

use crate::ground::Candidates;
use crate::syntax::{Line, Part, Word, parse};

/// Stands on both sides of a blank's number while the command is parsed.
const MARK: &str = "_Blank_";
/// Programs that read an argument as shell.
const SHELLS: [&str; 10] = ["sh", "bash", "zsh", "fish", "dash", "ksh", "eval", "ssh", "su", "watch"];

pub enum Piece {
    Shell(String),
    Blank(Blank),
}

/// A placeholder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Blank {
    /// Lower-case letters, digits and hyphens. No two of a template have the same.
    pub name: String,
    pub candidates: Candidates,
    /// As the sheet has it. Those that are written alike take the same value.
    pub written: String,
}

#[derive(Debug)]
pub struct Template {
    pub(super) line: Line,
    pub blanks: Vec<Blank>,
}

impl Blank {
    /// What it takes is told from its name.
    pub(super) fn new(name: &str, written: &str) -> Self {
        let name = name.to_ascii_lowercase();
        let words: Vec<_> =
            name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|it| !it.is_empty()).collect();
        let candidates = match words.last().map(|last| last.trim_end_matches(char::is_numeric)) {
            Some("dir" | "directory" | "folder") => Candidates::Folders,
            Some("file" | "filename" | "path") => Candidates::Files,
            _ if written.contains("path/to/") => Candidates::Files,
            _ if words.contains(&"branch") => Candidates::Branches,
            Some("service" | "unit") => Candidates::Services,
            Some("user" | "username") => Candidates::Users,
            Some("host" | "hostname") => Candidates::Hosts,
            _ => Candidates::None,
        };
        match name.starts_with(|c: char| c.is_ascii_alphabetic()) {
            true => Self { name: words.join("-"), candidates, written: written.into() },
            // It is a sample, such as `10` or `*.txt`.
            false => Self::one_of("value", vec![written.into()], written),
        }
    }

    pub(super) fn one_of(name: &str, values: Vec<String>, written: &str) -> Self {
        Self { name: name.into(), candidates: Candidates::Listed(values), written: written.into() }
    }
}

impl Template {
    pub(super) fn new(pieces: Vec<Piece>) -> Option<Self> {
        let (mut text, mut blanks, mut marks) = (String::new(), Vec::new(), 0);
        for piece in pieces {
            match piece {
                Piece::Shell(shell) => text += &shell,
                Piece::Blank(blank) => {
                    text += &format!("{MARK}{}{MARK}", number(blank, &mut blanks));
                    marks += 2;
                }
            }
        }
        let line = parse(&text).ok().filter(|parsed| parsed.foreign.is_empty())?.line;
        let values = line.commands().flat_map(|command| &command.assignments).map(|(_, value)| value);
        // A mark that is missing became part of a variable's name, a wildcard or a comment.
        let kept: usize = line.words().chain(values).flat_map(texts).map(|it| it.matches(MARK).count()).sum();
        let is_sound = kept == marks && text.matches(MARK).count() == marks && !could_run_a_value(&line);
        is_sound.then_some(Self { line, blanks })
    }

    /// The line with these parts, one for each blank.
    pub fn with(&self, parts: &[Part]) -> Line {
        let mut line = self.line.clone();
        for command in line.pipelines.iter_mut().flat_map(|pipeline| &mut pipeline.commands) {
            let values = command.assignments.iter_mut().map(|(_, value)| value);
            command.words.iter_mut().chain(values).for_each(|word| *word = filled(word, parts));
            command.redirects.iter_mut().for_each(|it| *it = it.map(|target| filled(target, parts)));
        }
        line
    }
}

/// The blank's place among the others, which it joins under a name of its own if it is new.
fn number(blank: Blank, blanks: &mut Vec<Blank>) -> usize {
    blanks.iter().position(|other| other.written == blank.written).unwrap_or_else(|| {
        let mut name = blank.name.clone();
        while blanks.iter().any(|other| other.name == name) {
            name = format!("{name}-{}", blanks.len() + 1);
        }
        blanks.push(Blank { name, ..blank });
        blanks.len() - 1
    })
}

fn texts(word: &Word) -> impl Iterator<Item = &str> {
    word.parts()
        .iter()
        .filter_map(|part| if let Part::Text(text) = part { str::from_utf8(text).ok() } else { None })
}

/// Whether a blank stands for a program, or inside a script that is handed to a shell.
fn could_run_a_value(line: &Line) -> bool {
    let has_blank = |word: &Word| texts(word).any(|text| text.contains(MARK));
    let is_shell = |word: &Word| {
        word.as_str().and_then(|it| it.rsplit('/').next()).is_some_and(|it| SHELLS.contains(&it))
    };
    let is_script = |word: &Word| has_blank(word) && texts(word).any(|text| text.contains(' '));
    line.commands().any(|command| command.words.first().is_some_and(has_blank))
        || (line.words().any(is_shell) && line.words().any(is_script))
}

fn filled(word: &Word, parts: &[Part]) -> Word {
    let mut out = Word::default();
    for part in word.parts() {
        let text = if let Part::Text(text) = part { str::from_utf8(text).ok() } else { None };
        let Some(text) = text else {
            out.push(part.clone());
            continue;
        };
        for (index, piece) in text.split(MARK).enumerate() {
            let blank = piece.parse().ok().filter(|_| index % 2 == 1).and_then(|at: usize| parts.get(at));
            out.push(blank.cloned().unwrap_or_else(|| Part::Text(piece.into())));
        }
    }
    out
}

#[cfg(test)]
mod tests {
    use super::super::Format::{self, Navi, Tldr};
    use super::*;

    fn shown(format: Format, command: &str) -> Option<String> {
        let template = format.template(command)?;
        let part = |blank: &Blank| Part::Text(blank.name.to_uppercase().into());
        Some(template.with(&template.blanks.iter().map(part).collect::<Vec<_>>()).to_string())
    }

    #[test]
    fn placeholders_become_blanks() {
        for (format, command, expected) in [
            (Tldr, "pack {{[-l|--level]}} {{9}} {{path/to/file.txt}}", "pack -l VALUE FILE"),
            (Tldr, "pack {{[-la|-l --all]}} {{path/to/file1 path/to/file2 ...}}", "pack -la FILE"),
            (Tldr, "pack {{a/file}} {{b/file}} > {{a/file}}.bak", "pack FILE FILE-2 > FILE.bak"),
            (Tldr, "pack --as={{zip|tar}} {{https://example.com/a}}", "pack --as=CHOICE URL"),
            (Tldr, r#"pack "\{\{.Name\}\}" {{stash@{0}}} {{-v}}"#, "pack '{{.Name}}' STASH-0 -v"),
            (Tldr, "pack '{{$(id); rm x}}'", "pack VALUE"),
            (Navi, "pack <in_file> < list.txt | head -n <count>", "pack IN-FILE < list.txt | head -n COUNT"),
        ] {
            assert_eq!(shown(format, command).as_deref(), Some(expected));
        }
    }

    #[test]
    fn a_command_in_which_a_value_could_be_shell_is_left_out() {
        for command in [
            "{{command}} | pack",
            "sh -c 'pack {{name}}'",
            "pack $(cat {{name}})",
            "pack ${{name}}",
            "for f in {{name}}; do pack $f; done",
            "pack _Blank_0_Blank_ {{name}}",
            "pack {{name",
            "pack \u{202e}{{name}}",
            "<Ctrl c>",
        ] {
            assert_eq!(shown(Tldr, command), None, "{command}");
        }
    }
}
