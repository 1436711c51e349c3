//! What follow-ups know about particular programs, read from `changes.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::catalog::Flavour;
use crate::edit::{Call, Merge, Pipe, Role, Site, as_written};
use crate::english::lexicon::SHALLOW;
use crate::english::lexicon::{COMMIT, DETAILS, FILE, HUMAN, IGNORE_CASE, PROCESS, RECURSIVE};
use crate::english::{Concept, Words};
use crate::syntax::{Word, parse};

pub static TABLE: LazyLock<Table> =
    LazyLock::new(|| toml::from_str(include_str!("changes.toml")).expect("a test reads the table"));

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Table {
    pub reverse: Vec<Change>,
    pub programs: BTreeMap<String, Program>,
    pub orders: BTreeMap<String, Wish>,
    pub wishes: Vec<Wish>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Program {
    /// What its lines of output are called.
    pub items: Phrases,
    pub takes_folders: bool,
    /// The order that a bare `sorted` means.
    pub order: Option<String>,
    /// When its first line is a heading.
    pub heading: Vec<Change>,
    /// How it comes to print one line for each item and no other, unless it always does.
    pub countable: Option<Vec<Change>>,
    /// How it is told to go only so deep, to keep to a glob, and to pass over one.
    pub depth: Vec<Change>,
    pub include: Vec<Change>,
    pub except: Vec<Change>,
    pub except_folder: Option<Vec<Change>>,
    /// The flags that keep it to some files already.
    pub including: String,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Wish {
    pub says: Phrases,
    /// It counts only as the first words.
    opens: bool,
    /// An order that usually begins with the greatest.
    pub descends: bool,
    pub changes: Vec<Change>,
}

/// Phrases, or the name of a concept that requests use too.
#[derive(Default, Deserialize)]
pub struct Phrases(String);

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Change {
    /// The programs that it is for; any, if none is named.
    on: String,
    only: Option<Flavour>,
    /// The call has one of the flags in `with`, and none of those in `unless`.
    with: String,
    unless: String,
    /// The call reads files, not a pipe.
    unpiped: bool,
    /// No later stage depends on how the lines look.
    unsorted: bool,
    drop: String,
    /// Words to merge, in which `{value}` stands for a glob or a number.
    add: String,
    respell: Option<(String, String)>,
    pub sort: Option<String>,
}

/// What the table says about a program, which may be nothing.
pub fn program(name: &str) -> &'static Program {
    static UNKNOWN: LazyLock<Program> = LazyLock::new(Program::default);
    TABLE.programs.get(name).unwrap_or(&UNKNOWN)
}

impl Phrases {
    pub fn concept(&'static self) -> Concept {
        match self.0.as_str() {
            "COMMIT" => COMMIT,
            "DETAILS" => DETAILS,
            "FILE" => FILE,
            "HUMAN" => HUMAN,
            "IGNORE_CASE" => IGNORE_CASE,
            "PROCESS" => PROCESS,
            "RECURSIVE" => RECURSIVE,
            "SHALLOW" => SHALLOW,
            phrases => phrases,
        }
    }
}

impl Change {
    /// Whether it is for any program, even an unknown one.
    pub fn is_general(&self) -> bool {
        self.on.is_empty()
    }

    pub fn fits(&self, call: &Call) -> bool {
        let has = |flag: &str| match flag.split_once('=') {
            Some((name, value)) => call.value(name) == Some(value),
            None => call.has(flag),
        };
        (self.is_general() || self.on.split(", ").any(|name| name == call.name()))
            && self.only.is_none_or(|flavour| flavour == Flavour::USUAL)
            && (self.with.is_empty() || self.with.split(' ').any(has))
            && !call.has(&self.unless)
    }

    pub fn make(&self, call: &mut Call, value: &str, how: Merge) -> Option<()> {
        call.unmerge(&words(&self.drop)?)?;
        self.respell.iter().for_each(|(old, new)| call.respell(old, new));
        // The value goes in after parsing, so it is never read as shell.
        let filled = |word: &Word| Word::from(as_written(word).replace("{value}", value));
        call.merge(&words(&self.add)?.iter().map(filled).collect::<Vec<_>>(), how)
    }
}

fn words(text: &str) -> Option<Vec<Word>> {
    Some(parse(&format!("program {text}")).ok()?.line.commands().next()?.words[1..].to_vec())
}

/// Makes the first of the changes that fits the call.
pub fn make(changes: &[Change], call: &mut Call, value: &str, how: Merge) -> Option<()> {
    changes.iter().find(|change| change.fits(call))?.make(call, value, how)
}

/// Grants each wish that comes down to a program's switches.
pub fn grant(w: &mut Words, pipe: &mut Pipe) -> Option<()> {
    let is_unsorted = pipe.is_plain() && pipe.position(Role::Sort).is_none();
    let mut make = |change: &Change| {
        let fits = |site: &Site| change.fits(site) && !(change.unpiped && site.is_piped);
        (is_unsorted || !change.unsorted)
            .then(|| pipe.edit(fits, |call| change.make(call, "", Merge::Set)))?
    };
    let granted = TABLE.wishes.iter().filter_map(|wish| {
        let says = wish.says.concept();
        w.attempt(|w| {
            ((!wish.opens || w.opens_with(says)) && w.take(says))
                .then(|| wish.changes.iter().find_map(&mut make))?
        })
    });
    (granted.count() > 0).then_some(())
}

#[test]
fn every_flag_of_the_table_is_in_the_catalogue() {
    let catalog = crate::catalog::Catalog::builtin();
    let wished = TABLE.wishes.iter().chain(TABLE.orders.values()).flat_map(|wish| &wish.changes);
    let named =
        wished.chain(&TABLE.reverse).flat_map(|it| it.on.split_terminator(", ").map(move |name| (name, it)));
    let own = TABLE.programs.iter().flat_map(|(name, it)| {
        let optional = it.countable.iter().chain(&it.except_folder);
        let lists = optional.chain([&it.heading, &it.depth, &it.include, &it.except]);
        lists.flatten().map(|change| (name.as_str(), change))
    });
    for (name, change) in named.chain(own) {
        let entry = catalog.get(name).unwrap();
        let flags =
            [&change.with, &change.unless, &change.drop, &change.add].map(|text| words(text).unwrap());
        for flag in
            flags.iter().flat_map(|words| words.iter().map(as_written).take_while(|word| word != "-exec"))
        {
            let spelling = flag.split('=').next().unwrap();
            let is_known =
                entry.flag(spelling).or_else(|| entry.flag(spelling.trim_end_matches('1'))).is_some();
            assert!(is_known || !flag.starts_with('-'), "{name} {flag}");
        }
    }
}
