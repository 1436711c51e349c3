//! What a manual page says of a program and its flags. `man` formats the page; the program itself is never run.

use std::path::Path;
use std::time::{Duration, Instant};

use crate::judge::probe;
use crate::syntax::Host;

/// A usual page takes a fifth of a second.
const PATIENCE: Duration = Duration::from_secs(5);
/// A line that begins with a flag and has more words than this is prose.
const MOST_TAG_WORDS: usize = 6;
/// How many flags in a row may share one description.
const MOST_STACKED: usize = 4;
const MOST_CHARS: usize = 160;

#[derive(Debug)]
pub struct Manual {
    pub summary: Option<String>,
    /// The least indented first, since the deeper ones are mere mentions.
    flags: Vec<Flag>,
}

#[derive(Debug)]
struct Flag {
    indent: usize,
    spellings: Vec<String>,
    takes_value: bool,
    help: String,
}

impl Manual {
    /// The page of the subcommand if it has one, else the program's, with how many of the words it is named for.
    pub fn of(words: &[String], host: &Host) -> Option<(Self, usize)> {
        // `man` would take other text for a flag, or for a file to format.
        let is_name = |word: &&String| {
            word.starts_with(char::is_alphanumeric)
                && word.chars().all(|c| c.is_alphanumeric() || "-_.+".contains(c))
        };
        let (man, deadline) = (host.which("man")?, Instant::now() + PATIENCE);
        (1..=words.iter().take(2).take_while(is_name).count()).rev().find_map(|count| {
            let mut command = probe::command(&man, Path::new("/"), &[]);
            command.arg(words[..count].join("-")).env_remove("MAN_KEEP_FORMATTING").envs([
                ("MANWIDTH", "400"),
                ("MANPAGER", "cat"),
                ("MANSECT", "1:8:6"),
                ("MANOPT", "--nh --nj"),
                ("LC_ALL", "C"),
            ]);
            let page = probe::run(&mut command, deadline).filter(|page| page.succeeded == Some(true))?;
            Some((Self::read(&String::from_utf8_lossy(&page.bytes)), count))
        })
    }

    pub fn read(page: &str) -> Self {
        let mut plain = String::new();
        for c in page.chars() {
            // mandoc makes bold by striking a letter twice.
            if c == '\x08' {
                plain.pop();
            } else {
                plain.push(c);
            }
        }
        let indented = |line| (str::len(line) - str::trim_start(line).len(), str::trim(line));
        let lines: Vec<_> = plain.lines().map(indented).filter(|(_, text)| !text.is_empty()).collect();
        let name = lines.iter().skip_while(|(_, text)| *text != "NAME").nth(1);
        let summary = name.and_then(|(_, text)| text.split_once("- ")).map(|(_, what)| first_sentence(what));
        let mut flags: Vec<_> = (0..lines.len()).filter_map(|at| Flag::read(&lines[at..])).collect();
        flags.sort_by_key(|flag| flag.indent);
        Self { summary, flags }
    }

    /// Each flag among the arguments, with its value, and what the page says of it.
    pub fn explain(&self, args: &[String]) -> Vec<(String, Option<&str>)> {
        let (mut rows, mut args) = (Vec::new(), args.iter().take_while(|arg| *arg != "--"));
        while let Some(arg) = args.find(|arg| arg.len() > 1 && arg.starts_with('-')) {
            for (mut words, flag, is_bare) in self.flags_in(arg) {
                let value = (is_bare && flag.is_some_and(|flag| flag.takes_value)).then(|| args.next());
                words.extend(value.flatten().map(|value| format!(" {value}")));
                rows.push((words, flag.map(|flag| &*flag.help)));
            }
        }
        rows
    }

    /// One flag or a cluster of them, each with whether no value is attached to it.
    fn flags_in(&self, arg: &str) -> Vec<(String, Option<&Flag>, bool)> {
        let find = |name: &str| self.flags.iter().find(|flag| flag.spellings.iter().any(|it| it == name));
        let name = arg.split_once('=').map_or(arg, |(name, _)| name);
        let whole = vec![(arg.to_owned(), find(name), name == arg)];
        if find(name).is_some() {
            return whole;
        }
        let mut cluster = Vec::new();
        for (at, letter) in arg.char_indices().skip(1) {
            let Some(flag) = find(&format!("-{letter}")).filter(|_| letter != '-') else { return whole };
            let end = if flag.takes_value { arg.len() } else { at + letter.len_utf8() };
            cluster.push((format!("-{}", &arg[at..end]), Some(flag), end == at + letter.len_utf8()));
            if end == arg.len() {
                break;
            }
        }
        cluster
    }
}

impl Flag {
    /// From the first of these lines, each of which is its indent and its text.
    fn read(lines: &[(usize, &str)]) -> Option<Self> {
        let (&(indent, text), later) = lines.split_first().filter(|((_, text), _)| text.starts_with('-'))?;
        let is_stacked = |(depth, text): &&(usize, &str)| *depth == indent && text.starts_with('-');
        let below = later.iter().take(MOST_STACKED).find(|line| !is_stacked(line));
        let below = below.filter(|(depth, _)| *depth > indent).map(|&(_, text)| text);
        let is_tag = |tag: &str| tag.split(' ').count() <= MOST_TAG_WORDS && !tag.ends_with('.');
        let is_alone =
            later.first().is_some_and(|(depth, _)| *depth > indent) || text.split(' ').count() <= 2;
        let (tag, help) = match (text.split_once("  ").filter(|(tag, _)| is_tag(tag)), below) {
            (Some(both), _) => both,
            (None, Some(below)) if is_tag(text) && is_alone => (text, below),
            (None, _) => text.split_once(' ')?,
        };
        let (names, values): (Vec<_>, Vec<_>) = tag
            .split([',', ' ', '|'])
            .filter(|word| !word.is_empty())
            .partition(|word| word.starts_with('-'));
        let takes_value = !tag.contains('[') && (tag.contains('=') || !values.is_empty());
        let spellings = names.iter().filter_map(|name| name.split(['=', '[', '<']).next()).map(Into::into);
        Some(Self { indent, spellings: spellings.collect(), takes_value, help: first_sentence(help) })
    }
}

fn first_sentence(text: &str) -> String {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let is_end = |&at: &usize| text[at + 2..].starts_with(char::is_uppercase);
    let end = text.match_indices(". ").map(|(at, _)| at).find(is_end).unwrap_or(text.len());
    console::truncate_str(text[..end].trim_end_matches('.'), MOST_CHARS, "…").into()
}

#[test]
fn flags_are_found_in_each_layout() {
    let page = "N\x08NAME\n   kiln - fire pots\n\nOPTIONS\n   -q     Be quiet.  Say nothing.\n   --slow heat up slowly\n\
                \x20  -t DEGREES, --heat=DEGREES\n       How hot.\n       -q is implied by this.\n\n\
                \x20  -g\n   --glaze[=KIND]\n       Glaze first.\n";
    let manual = Manual::read(page);
    assert_eq!(manual.summary.as_deref(), Some("fire pots"));
    let args = "-qt -5 pot --heat=9 -gt7 --glaze --slow -qx -- -q".split(' ').map(String::from);
    let rows = manual.explain(&args.collect::<Vec<_>>());
    let rows: Vec<_> = rows.iter().map(|(flag, help)| format!("{flag}: {}", help.unwrap_or("?"))).collect();
    assert_eq!(
        rows.join("; "),
        "-q: Be quiet; -t -5: How hot; --heat=9: How hot; -g: Glaze first; -t7: How hot; --glaze: Glaze first; \
         --slow: heat up slowly; -qx: ?"
    );
}
