//! What OTerminus knows about programs, as data. `docs/catalogue.md` describes the format.

mod builtin;
mod flavour;
mod format;
mod installed;
mod lift;
#[cfg(test)]
mod manuals;
mod operands;
mod stage;
mod subcommand;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::ffi::OsString;

pub use format::{
    Behaviour, Capability, Code, Count, Entry, Flag, Flavour, Form, Kind, Meaning, Operand, Place, Reach,
    Risk, Syntax, Traits,
};
pub use installed::ProjectPacks;
pub use stage::{Arg, Problem, Spec, Stage, argument_key};

/// The built-in entries, and those of the user's own packs.
#[derive(Debug, Default)]
pub struct Catalog {
    added: Vec<&'static Entry>,
    /// It leaves the built-in entries out, to show what the user's packs say of the same programs.
    is_users_alone: bool,
}

impl Catalog {
    pub fn builtin() -> Self {
        Self::default()
    }

    /// Adds the entries of one pack file, or none of them. The error names the line or the entry at fault.
    pub fn add_pack(&mut self, pack: &str, text: &str) -> Result<(), String> {
        #[derive(serde::Deserialize)]
        #[serde(deny_unknown_fields)]
        struct File {
            #[serde(default)]
            command: Vec<Entry>,
        }
        let mut entries = toml::from_str::<File>(text).map_err(|error| error.to_string())?.command;
        for at in 0..entries.len() {
            let sub = std::mem::take(&mut entries[at].sub);
            for table in format::complete::subcommands(&entries[at].name, sub)? {
                let name = table["name"].as_str().unwrap_or_default().to_owned();
                entries.push(table.try_into().map_err(|fault| format!("`{name}`: {fault}"))?);
            }
        }
        entries.sort_by_key(|entry| entry.name.matches(' ').count());
        let mut own = self.users_alone();
        for entry in entries {
            if let Some(name) = entry.names().find(|name| own.get(name).is_some()) {
                return Err(format!("`{name}` is already in a pack, and another cannot change it"));
            }
            let name = entry.name.clone();
            // Previews run twins unasked, so only entries that ship with the program can be one.
            let mut entry = entry
                .complete(pack, None, |name| own.get(name).or_else(|| builtin::get(name)))
                .map_err(|fault| format!("`{name}`: {fault}"))?;
            entry.twin = false;
            own.added.push(Box::leak(Box::new(entry)));
        }
        self.added = own.added;
        Ok(())
    }

    fn users_alone(&self) -> Self {
        Self { added: self.added.clone(), is_users_alone: true }
    }

    /// A built-in program is read by its built-in entries alone, whatever a pack says of it.
    fn is_built_in(&self, name: &str) -> bool {
        !self.is_users_alone && builtin::has_program(name)
    }

    /// The entry of a program, or of a program and subcommand such as `git stash list`.
    pub fn get(&self, name: &str) -> Option<&'static Entry> {
        if self.is_built_in(name) {
            return builtin::get(name);
        }
        self.added.iter().copied().find(|entry| entry.names().any(|own| own == name))
    }

    /// Every name and alias. Parses nothing.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.names_from(String::new())
    }

    fn names_under(&self, parent: &str) -> impl Iterator<Item = &'static str> + use<'_> {
        self.names_from(format!("{parent} "))
    }

    fn names_from(&self, prefix: String) -> impl Iterator<Item = &'static str> {
        let built_in = builtin::names(&prefix).filter(|_| !self.is_users_alone);
        let added = self.added.iter().flat_map(|entry| entry.names());
        built_in.chain(added.filter(move |name| name.starts_with(&prefix) && !self.is_built_in(name)))
    }

    /// The words that can follow `parent`. Parses nothing.
    pub fn subcommands(&self, parent: &str) -> impl Iterator<Item = &'static str> {
        let next = self.names_under(parent).filter_map(|name| name[parent.len() + 1..].split(' ').next());
        let words: BTreeSet<_> = next.filter(|word| !word.contains('*') && !word.starts_with('-')).collect();
        words.into_iter()
    }

    /// Parses every entry, which takes milliseconds: not for the way of an ordinary request.
    pub fn entries(&self) -> impl Iterator<Item = &'static Entry> {
        builtin::entries().chain(self.added.iter().copied().filter(|entry| !self.is_built_in(&entry.name)))
    }

    /// How a user's pack reads a line of a built-in program. That can only make the verdict stricter.
    pub fn second_opinion(&self, argv: &[OsString]) -> Option<Stage> {
        let is_contested = !self.added.is_empty() && self.is_built_in(argv.first()?.to_str()?);
        is_contested.then(|| self.users_alone().lift(argv))?
    }

    /// Reads an argument list as its program would. `None` if the program is not in the catalogue.
    pub fn lift(&self, argv: &[OsString]) -> Option<Stage> {
        self.lift_as(Flavour::USUAL, argv)
    }

    pub fn lift_as(&self, flavour: Flavour, argv: &[OsString]) -> Option<Stage> {
        let program = argv.first()?.to_str().filter(|program| !program.contains(' '))?;
        Some(lift::lift(self, self.get(program)?, argv, flavour))
    }
}
