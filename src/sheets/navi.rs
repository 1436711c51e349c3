//! A navi sheet: `%` starts tags, `#` a description, and plain lines are its command.
//!
//! A `$` line holds shell code that lists a variable's values. It is passed over, and so can never be run.

use super::Entry;
use super::template::{Blank, Piece};

pub fn entries(text: &str) -> Result<Vec<Entry>, String> {
    let (mut entries, mut topic, mut is_open, mut has_variables) = (Vec::<Entry>::new(), "", false, false);
    let text = text.replace("\\\n", " ");
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("```")) {
        match line.split_at_checked(1).map_or(("", line), |(mark, rest)| (mark, rest.trim())) {
            ("%", tags) => (topic, is_open) = (tags, false),
            ("#", does) => {
                entries.push(Entry { topic: topic.into(), does: does.into(), command: String::new() });
                is_open = true;
            }
            ("$", rest) if rest.contains(':') => (is_open, has_variables) = (false, true),
            (";" | "@", _) => {}
            _ => {
                if let Some(Entry { command, .. }) = entries.last_mut().filter(|_| is_open) {
                    command.extend([if command.is_empty() { "" } else { "\n" }, line]);
                }
            }
        }
    }
    entries.retain(|entry| !entry.command.is_empty());
    // A sheet may be there only for others to import its variables.
    match entries.is_empty() && !has_variables {
        true => Err("it has no command under a `# description`".into()),
        false => Ok(entries),
    }
}

pub fn pieces(command: &str) -> Vec<Piece> {
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    let is_name = |name: &str| name.starts_with(is_letter) && name.chars().all(|c| is_letter(c) || c == '-');
    let mut parts = command.split('<');
    let mut pieces = Vec::from_iter(parts.next().map(|start| Piece::Shell(start.into())));
    for part in parts {
        match part.split_once('>').filter(|(name, _)| is_name(name)) {
            Some((name, rest)) => {
                pieces.extend([Piece::Blank(Blank::new(name, name)), Piece::Shell(rest.into())])
            }
            None => pieces.push(Piece::Shell(format!("<{part}"))),
        }
    }
    pieces
}

#[test]
fn only_descriptions_and_commands_are_read() {
    let text = "% kiln, clay\n; a remark\n@ other\n# Fire\n```sh\nkiln fire \\\n<pot>\nkiln cool\n```\n\n\
                $ pot: ls \\\n| sort\n# Nothing here\n";
    let (topic, does, command) = ("kiln, clay".into(), "Fire".into(), "kiln fire  <pot>\nkiln cool".into());
    assert_eq!(entries(text), Ok(vec![Entry { topic, does, command }]));
    assert_eq!(entries("% kiln\n$ pot: ls"), Ok(Vec::new()));
    assert!(entries("kiln fire").is_err());
}
