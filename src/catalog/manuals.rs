//! Holds entries, subcommands included, against their programs' own help and manual pages.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::{Command, Stdio};

use super::format::fits;
use super::{Capability, Catalog, Entry, Flag, Flavour, Risk};
use crate::syntax::Host;

/// What a program says when asked about a subcommand that it lacks.
const DENIALS: [&str; 5] =
    ["unknown command", "invalid choice", "Invalid command", "no such command", "is not a git command"];

struct Library<'a> {
    host: Host,
    folder: &'a Path,
    pages: BTreeMap<Vec<String>, String>,
}

impl Library<'_> {
    fn page(&mut self, argv: Vec<String>) -> String {
        let run = |argv: &Vec<String>| {
            let mut command = Command::new(&argv[0]);
            command.args(&argv[1..]).current_dir(self.folder).stdin(Stdio::null());
            command.envs([
                ("LC_ALL", "C"),
                ("MANWIDTH", "500"),
                ("COLUMNS", "500"),
                ("MANPAGER", "cat"),
                ("PAGER", "cat"),
            ]);
            let output = command.output().map(|output| [output.stdout, output.stderr].concat());
            plain(&String::from_utf8_lossy(&output.unwrap_or_default()))
        };
        self.pages.entry(argv).or_insert_with_key(run).clone()
    }

    /// The documents on one of an entry's names. `None` if its program is missing.
    fn read(&mut self, entry: &Entry, name: &str) -> Option<String> {
        let (program, words) = name.split_once(' ').unwrap_or((name, ""));
        let manual = match &entry.manual {
            _ if entry.capability == Capability::Shell
                && self.host.which(program).is_none()
                && !is_interpreter(entry) =>
            {
                format!("bash -c 'help {program}'; man zshbuiltins")
            }
            _ if self.host.which(program).is_none() => return None,
            Some(manual) => manual.replace("{}", words),
            None if entry.risk == Risk::Dangerous && !entry.admin => format!("man {program}"),
            // A subcommand is asked only where `manual` says how, since it might act instead.
            None => format!("man {}; man {program}; {program} --help", name.replace(' ', "-")),
        };
        let commands = manual.split(';').map(|command| shell_words::split(command).unwrap());
        let missing = |page: &String| page.starts_with("No manual entry");
        Some(commands.map(|argv| self.page(argv)).filter(|page| !missing(page)).collect())
    }

    fn faults(&mut self, entry: &Entry) -> Vec<String> {
        let name = &entry.name;
        let Some(text) = self.read(entry, name) else {
            return vec![format!("{name}: the program is not installed")];
        };
        let last = name.rsplit(' ').next().unwrap();
        let head: String = text.lines().take(5).collect();
        if name.contains(' ')
            && (!mentions(&text, last) || DENIALS.iter().any(|denial| head.contains(denial)))
        {
            return vec![format!("{name}: the subcommand is not documented")];
        }
        // Aliases share the flags of several programs, such as `apt` and `apt-get`.
        let others: String = entry
            .aliases
            .iter()
            .filter(|_| entry.manual.is_none())
            .filter_map(|alias| self.read(entry, alias))
            .collect();
        let text = text + &others;
        let flavour = Flavour::of(&self.host, name.split(' ').next().unwrap());
        let own = entry.flags.iter().filter(|flag| !flag.is_borrowed && flag.suits(flavour));
        own.filter_map(|flag| Some(format!("{name} {}", fault(flag, &text)?))).collect()
    }
}

fn is_interpreter(entry: &Entry) -> bool {
    entry.interactive || entry.behaviour == Some(super::Behaviour::Interpreter)
}

/// Without colours and overstriking, and with `--[no-]x` spelled both ways.
fn plain(text: &str) -> String {
    let mut out = String::new();
    for c in console::strip_ansi_codes(text).chars() {
        if c == '\u{8}' { _ = out.pop() } else { out.push(c) }
    }
    let both = |line: &str| match line.contains("-[no") {
        true => {
            format!("{}\n{}\n", line.replace("[no-]", "").replace("[no]", ""), line.replace(['[', ']'], ""))
        }
        false => format!("{line}\n"),
    };
    out.lines().map(both).collect()
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || "-_".contains(c)
}

/// What follows each place where the word stands by itself.
fn after<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = (usize, &'a str)> {
    let places = text.match_indices(word).map(|(at, _)| (at, &text[at + word.len()..]));
    places.filter(|&(at, rest)| !text[..at].ends_with(is_in_name) && !rest.starts_with(is_in_name))
}

fn mentions(text: &str, word: &str) -> bool {
    after(text, word).next().is_some()
}

fn fault(flag: &Flag, text: &str) -> Option<String> {
    let mut exact = flag.spellings().filter(|spelling| !spelling.contains('*')).peekable();
    // A letter may be shown only in a cluster or with its value attached.
    let is_shown =
        |spelling: &str| mentions(text, spelling) || (spelling.len() <= 2 && text.contains(spelling));
    if exact.peek().is_some() && !exact.any(is_shown) {
        return Some(format!("{}: the flag is not documented", flag.name()));
    }
    // A switch that takes a value would have that value taken for an operand.
    let starts_line = |at: usize| {
        let before = text[..at].rsplit('\n').next().unwrap().trim();
        before.is_empty() || (before.starts_with('-') && before.ends_with(',') && !before.contains(' '))
    };
    let mut definitions =
        after(text, flag.name()).filter(|&(at, _)| starts_line(at)).map(|(_, rest)| rest).peekable();
    let is_defined = flag.name().starts_with("--") && definitions.peek().is_some();
    let shown: Vec<_> = definitions.map(shows_value).collect();
    match flag.value {
        None if is_defined && shown.iter().all(|shown| *shown == Some(true)) => {
            Some(format!("{}: it takes a value", flag.name()))
        }
        Some(_) if is_defined && !flag.optional && shown.iter().all(|shown| *shown == Some(false)) => {
            Some(format!("{}: it takes no value", flag.name()))
        }
        _ => None,
    }
}

/// Whether what follows a long flag in its definition is a value. `None` if that is unclear.
fn shows_value(rest: &str) -> Option<bool> {
    let line = rest.lines().next().unwrap_or_default();
    let word = line.strip_prefix(' ').and_then(|line| line.split(' ').next()).unwrap_or_default();
    let is_type = ["string", "strings", "stringArray", "int", "list", "duration", "filter"].contains(&word);
    match line {
        _ if ["=false", "=true", " (boolean)"].iter().any(|switch| line.starts_with(switch)) => Some(false),
        _ if line.starts_with('=') || line.starts_with(" <") || is_type => Some(true),
        _ => None,
    }
}

fn hold(is_wanted: impl Fn(&Entry) -> bool) {
    let folder = tempfile::tempdir().unwrap();
    let mut library =
        Library { host: Host::at(folder.path().into()), folder: folder.path(), pages: BTreeMap::new() };
    let entries: Vec<_> = Catalog::builtin()
        .entries()
        .filter(|entry| entry.is_on_this_platform() && is_wanted(entry))
        .collect();
    let (undocumented, held): (Vec<&Entry>, Vec<_>) =
        entries.iter().partition(|entry| entry.name.contains('*') || entry.manual.as_deref() == Some("none"));
    let faults: Vec<_> =
        held.iter().flat_map(|entry| library.faults(entry)).filter(|it| !is_excused(it)).collect();
    println!("{} entries compared; {} are patterns or have no manual", held.len(), undocumented.len());
    assert!(!entries.is_empty(), "no entry has such a program or pack");
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
}

fn is_excused(fault: &str) -> bool {
    let subject = fault.split(": ").next().unwrap();
    let rows = include_str!("manuals.txt").lines().filter(|row| !row.starts_with('#'));
    !fault.ends_with("not installed") && rows.flat_map(|row| row.split(", ")).any(|row| fits(row, subject))
}

fn program(entry: &Entry) -> &str {
    entry.name.split(' ').next().unwrap()
}

#[test]
fn common_programs_document_what_their_entries_list() {
    // `tests/run` installs these, and they need no manual pages.
    hold(|entry| {
        Flavour::USUAL == Flavour::Gnu && ["openssl", "sqlite3", "grep", "sort"].contains(&program(entry))
            || entry.name == "xz"
    });
}

#[test]
#[ignore = "needs every program installed; run it with tests/manuals"]
fn all_programs_document_what_their_entries_list() {
    let wanted = std::env::var("MANUALS").unwrap_or_default();
    let wanted: Vec<_> = wanted.split_whitespace().collect();
    hold(|entry| {
        wanted.is_empty()
            || wanted.contains(&program(entry))
            || wanted.contains(&&*format!("{}/", entry.pack))
    });
}

#[test]
fn a_flag_that_the_help_contradicts_is_a_fault() {
    let help = plain("  -o, --output string   where\n  --all=false: all\n  --[no-]color\n");
    let fault = |key: &str, value| fault(&Flag { key: key.into(), value, ..Flag::default() }, &help);
    let text = Some(super::Kind::Text);
    assert_eq!(
        [fault("-o --output", text), fault("--all", None), fault("--no-color", None)],
        [None, None, None]
    );
    let faults = [fault("--output", None), fault("--all", text), fault("--out", text)].map(Option::unwrap);
    assert_eq!(
        faults,
        ["--output: it takes a value", "--all: it takes no value", "--out: the flag is not documented"]
    );
}

#[test]
fn an_excuse_covers_only_what_it_names() {
    let faults =
        ["df -m: x", "find -newermt: x", "df -q: x", "composer show --all: x", "gzip: not installed"];
    assert_eq!(faults.map(is_excused), [true, true, false, false, false]);
}
