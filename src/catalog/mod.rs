//! What OTerminus knows about programs, as data. `docs/catalogue.md` describes the format.

mod builtin;
mod entry;
mod installed;
mod lift;
mod operands;
mod stage;
#[cfg(test)]
mod tests;
mod vocabulary;

use std::ffi::OsString;

pub use entry::{Entry, Flag, Form, Operand, Traits};
pub use installed::ProjectPacks;
pub use stage::{Arg, Problem, Spec, Stage, argument_key};
pub use vocabulary::{Behaviour, Capability, Count, Flavour, Kind, Meaning, Platform, Reach, Risk, Syntax};

/// The built-in entries, and those of the user's own packs.
#[derive(Debug, Default)]
pub struct Catalog {
    added: Vec<&'static Entry>,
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
        let file: File = toml::from_str(text).map_err(|error| error.to_string())?;
        for entry in &file.command {
            // A subcommand under a built-in program would change how that program's lines are read.
            let program = |name: &str| builtin::get(name.split(' ').next().unwrap_or(name));
            if let Some(name) = entry.names().find(|name| program(name).is_some() || self.get(name).is_some())
            {
                return Err(format!("`{name}` is already in the catalogue, and a pack cannot change it"));
            }
            entry.check().map_err(|fault| format!("`{}`: {fault}", entry.name))?;
        }
        for entry in file.command {
            // Previews run twins unasked, so only entries that ship with the program can be one.
            let entry = Entry { twin: false, ..entry }.complete(pack, |name| self.get(name));
            self.added.push(Box::leak(Box::new(entry)));
        }
        Ok(())
    }

    /// The entry of a program, or of a program and subcommand such as `git stash list`.
    pub fn get(&self, name: &str) -> Option<&'static Entry> {
        builtin::get(name)
            .or_else(|| self.added.iter().copied().find(|entry| entry.names().any(|own| own == name)))
    }

    /// Every name and alias. Parses nothing.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        builtin::names().chain(self.added.iter().flat_map(|entry| entry.names()))
    }

    /// The words that can follow `parent`. Parses nothing.
    pub fn subcommands(&self, parent: &str) -> impl Iterator<Item = &'static str> {
        self.names()
            .filter_map(move |name| name.strip_prefix(parent)?.strip_prefix(' '))
            .filter(|rest| !rest.contains(' '))
    }

    /// Parses every entry, which takes milliseconds: not for the way of an ordinary request.
    pub fn entries(&self) -> impl Iterator<Item = &'static Entry> {
        builtin::entries().chain(self.added.iter().copied())
    }

    /// Reads an argument list as its program would. `None` if the program is not in the catalogue.
    pub fn lift(&self, argv: &[OsString]) -> Option<Stage> {
        let program = argv.first()?.to_str().filter(|program| !program.contains(' '))?;
        Some(lift::lift(self, self.get(program)?, argv))
    }
}
