//! The record of one program or subcommand.

use std::collections::BTreeMap;
use std::fmt;

use serde::Deserialize;
use serde::de::{self, Deserializer, MapAccess, Visitor};

use super::{Behaviour, Capability, Count, Flavour, Kind, Meaning, Platform, Reach, Risk, Syntax};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    pub name: String,
    #[serde(skip)]
    pub pack: String,
    #[serde(default)]
    pub aliases: Vec<String>,
    pub summary: String,
    pub capability: Capability,
    pub risk: Risk,
    #[serde(default)]
    pub scope: Reach,
    #[serde(default)]
    pub curated: Vec<Form>,
    pub platform: Option<Platform>,
    #[serde(default)]
    pub syntax: Syntax,
    pub count_flag: Option<String>,
    #[serde(default)]
    pub flags_from: Vec<String>,
    pub behaviour: Option<Behaviour>,
    pub suffix: Option<String>,
    #[serde(default)]
    pub implies: Vec<Meaning>,
    #[serde(default)]
    pub interactive: bool,
    #[serde(default)]
    pub destructive: bool,
    #[serde(default)]
    pub twin: bool,
    /// It changes no file but those that its values name by their types.
    #[serde(default)]
    #[allow(dead_code)]
    pub confined: bool,
    pub warning: Option<String>,
    #[serde(default)]
    pub operands: Vec<Operand>,
    #[serde(default, deserialize_with = "flag_table")]
    pub flags: Vec<Flag>,
    #[serde(default)]
    pub examples: Vec<Example>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Flag {
    /// Separated by spaces, as in the entry's key.
    #[serde(skip)]
    pub key: String,
    pub help: String,
    pub value: Option<Kind>,
    pub choices: Vec<String>,
    pub prefix: Option<String>,
    pub risk: Risk,
    pub destructive: bool,
    pub secret: bool,
    pub optional: bool,
    pub extra: usize,
    pub fills: Option<String>,
    pub retypes: BTreeMap<String, Kind>,
    pub means: Option<Meaning>,
    pub only: Option<Flavour>,
    pub instead: Option<String>,
    pub interactive: bool,
    pub scope: Reach,
    pub warning: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Operand {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: Kind,
    #[serde(default)]
    pub count: Count,
    pub help: String,
    pub default: Option<String>,
    /// Values that make the command dangerous, each with what it stands for.
    #[serde(default)]
    pub dangerous: BTreeMap<String, String>,
    /// Beginnings of a value that make the command destructive.
    #[serde(default)]
    pub destructive_prefixes: Vec<String>,
    #[serde(default)]
    pub choices: Vec<String>,
    pub prefix: Option<String>,
    #[serde(default)]
    pub risk: Risk,
    #[serde(default)]
    pub destructive: bool,
    #[serde(default)]
    pub secret: bool,
}

/// What flags and operands have in common.
pub struct Traits<'a> {
    pub help: &'a str,
    pub choices: &'a [String],
    pub prefix: Option<&'a str>,
    pub risk: Risk,
    pub destructive: bool,
    pub secret: bool,
}

/// A use of the program that the curated scope runs.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Form {
    pub needs: Vec<String>,
    pub may: Vec<String>,
    pub operands: (usize, usize),
    pub ranges: BTreeMap<String, (u64, u64)>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Example {
    pub ask: String,
    pub line: String,
}

impl Entry {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.name).chain(&self.aliases).map(String::as_str)
    }

    pub fn is_on_this_platform(&self) -> bool {
        self.platform.is_none_or(|platform| platform == Platform::HOST)
    }

    /// Where it is run, in words for a reader.
    pub fn runs_in(&self) -> &'static str {
        match (self.scope, self.curated.is_empty()) {
            (Reach::Curated, _) => "curated",
            (Reach::Extended, true) => "extended",
            (Reach::Extended, false) => "extended, some forms curated",
            (Reach::Shell, true) => "your shell",
            (Reach::Shell, false) => "your shell, some forms curated",
        }
    }

    /// The flag with exactly this spelling; the host's, where GNU and BSD both have one.
    pub fn flag(&self, spelling: &str) -> Option<&Flag> {
        let spelled = self.flags.iter().filter(|flag| flag.is_spelled(spelling));
        spelled.min_by_key(|flag| !flag.is_on_this_host())
    }

    /// Fills in what the entry's own text leaves to its surroundings.
    pub(super) fn complete(mut self, pack: &str, lookup: impl Fn(&str) -> Option<&'static Self>) -> Self {
        self.pack = pack.into();
        let shared = self.flags_from.iter().filter_map(|name| lookup(name)).flat_map(|other| &other.flags);
        self.flags.extend(shared.cloned());
        self
    }

    /// Finds references to flags and operands that do not exist.
    pub(super) fn check(&self) -> Result<(), String> {
        let forms =
            self.curated.iter().flat_map(|form| form.needs.iter().chain(&form.may).chain(form.ranges.keys()));
        let mut spellings = forms.chain(&self.count_flag);
        if let Some(missing) =
            spellings.find(|spelling| self.flags_from.is_empty() && self.flag(spelling).is_none())
        {
            return Err(format!("there is no flag {missing}"));
        }
        let mut named = self.flags.iter().flat_map(|flag| flag.retypes.keys().chain(&flag.fills));
        let is_operand = |name: &String| self.operands.iter().any(|operand| operand.name == *name);
        match named.find(|name| self.flags_from.is_empty() && !is_operand(name)) {
            Some(missing) => Err(format!("there is no operand named {missing}")),
            None => Ok(()),
        }
    }
}

impl Flag {
    pub fn spellings(&self) -> impl Iterator<Item = &str> {
        self.key.split_ascii_whitespace()
    }

    pub fn is_spelled(&self, spelling: &str) -> bool {
        self.spellings().any(|own| own == spelling)
    }

    /// The first long spelling, else the first.
    pub fn name(&self) -> &str {
        self.spellings().min_by_key(|spelling| !spelling.starts_with("--")).unwrap_or_default()
    }

    pub fn is_on_this_host(&self) -> bool {
        self.only.is_none_or(|flavour| flavour == Flavour::HOST)
    }

    pub(super) fn traits(&self) -> Traits<'_> {
        let &Self { risk, destructive, secret, .. } = self;
        Traits {
            help: &self.help,
            choices: &self.choices,
            prefix: self.prefix.as_deref(),
            risk,
            destructive,
            secret,
        }
    }
}

impl Operand {
    pub(super) fn traits(&self) -> Traits<'_> {
        let &Self { risk, destructive, secret, .. } = self;
        Traits {
            help: &self.help,
            choices: &self.choices,
            prefix: self.prefix.as_deref(),
            risk,
            destructive,
            secret,
        }
    }
}

fn flag_table<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Flag>, D::Error> {
    let table = BTreeMap::<String, HelpOrTable>::deserialize(deserializer)?;
    Ok(table.into_iter().map(|(key, HelpOrTable(flag))| Flag { key, ..flag }).collect())
}

/// Written out because an untagged enum would hide which key of a table is wrong.
struct HelpOrTable(Flag);

impl<'de> Deserialize<'de> for HelpOrTable {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self(Flag::default())).map(Self)
    }
}

impl<'de> Visitor<'de> for HelpOrTable {
    type Value = Flag;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a flag's help text, or a table")
    }

    fn visit_str<E>(self, help: &str) -> Result<Flag, E> {
        Ok(Flag { help: help.into(), ..self.0 })
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Flag, A::Error> {
        Flag::deserialize(de::value::MapAccessDeserializer::new(map))
    }
}
