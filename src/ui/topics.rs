//! Help pages drawn from the catalogue.

use super::{columns, count, escape, section};
use crate::catalog::{Capability, Catalog, Count, Entry, Flag, Flavour, Operand, Risk};
use crate::config::Settings;

/// The entries that can be used here: of this platform, and not in a disabled pack.
pub struct Topics(Vec<&'static Entry>);

impl Topics {
    pub fn new(catalog: &Catalog, settings: &Settings) -> Self {
        let is_usable = |entry: &&Entry| entry.is_on_this_platform() && !settings.disables(&entry.pack);
        let mut entries: Vec<_> = catalog.entries().filter(is_usable).collect();
        entries.sort_by_key(|entry| &entry.name);
        Self(entries)
    }

    /// Every capability, command and alias that has a page.
    pub fn names(&self) -> impl Iterator<Item = String> {
        let commands = self.0.iter().flat_map(|entry| entry.names()).map(String::from);
        self.capabilities().map(Capability::name).chain(commands)
    }

    fn capabilities(&self) -> impl Iterator<Item = Capability> {
        Capability::ALL.into_iter().filter(|&capability| self.with(capability).next().is_some())
    }

    fn with(&self, capability: Capability) -> impl Iterator<Item = &'static Entry> {
        self.0.iter().copied().filter(move |entry| entry.capability == capability)
    }

    pub fn capability_list(&self) -> String {
        let row = |capability: Capability| {
            [
                capability.name(),
                count(self.with(capability).count() as u64, "command"),
                capability.summary().into(),
            ]
        };
        columns("", &self.capabilities().map(row).collect::<Vec<_>>())
    }

    pub fn command_list(&self) -> String {
        self.capabilities()
            .map(|capability| section(&capability.name(), &summaries(self.with(capability))))
            .collect()
    }

    pub fn examples_of(&self, topic: &str) -> Option<String> {
        let entries: Vec<_> = match self.capability(topic) {
            Some(capability) => self.with(capability).collect(),
            None => {
                self.command(topic).map(|entry| std::iter::once(entry).chain(self.under(entry)).collect())?
            }
        };
        Some(columns("", &entries.into_iter().flat_map(examples).collect::<Vec<_>>()))
    }

    /// A name such as `git` is both a command and a capability, whose list then stands for its subcommands.
    pub fn page(&self, topic: &str) -> Option<String> {
        match (self.command(topic), self.capability(topic)) {
            (Some(entry), _) => Some(self.command_page(entry)),
            (None, Some(capability)) => {
                let commands = section("Commands", &summaries(self.with(capability)));
                Some(format!("{}: {}\n{commands}", capability.name(), capability.summary()))
            }
            (None, None) => None,
        }
    }

    fn capability(&self, name: &str) -> Option<Capability> {
        self.capabilities().find(|capability| capability.name().eq_ignore_ascii_case(name))
    }

    fn command(&self, name: &str) -> Option<&'static Entry> {
        self.0.iter().copied().find(|entry| entry.names().any(|own| own == name))
    }

    fn under(&self, parent: &Entry) -> impl Iterator<Item = &'static Entry> {
        self.0
            .iter()
            .copied()
            .filter(|entry| entry.name.strip_prefix(&parent.name).is_some_and(|rest| rest.starts_with(' ')))
    }

    fn command_page(&self, entry: &Entry) -> String {
        let facts = [
            ("also", entry.aliases.join(", ")),
            ("least risk", entry.risk.name().into()),
            ("runs in", entry.runs_in().into()),
            ("capability", entry.capability.name()),
            ("pack", entry.pack.clone()),
            ("note", entry.warning.clone().unwrap_or_default()),
        ];
        let facts: Vec<_> = facts
            .into_iter()
            .filter(|(_, text)| !text.is_empty())
            .map(|(name, text)| [name.into(), text])
            .collect();
        let mut flags: Vec<_> =
            entry.flags.iter().filter(|flag| flag.suits(Flavour::USUAL)).map(flag).collect();
        flags.sort_by_key(|[spellings, _]| (spellings.starts_with("--"), spellings.to_lowercase()));
        [
            format!("{}: {}\n\n", escape(&entry.name), escape(&entry.summary)),
            columns("  ", &facts),
            section("Subcommands", &summaries(self.under(entry))),
            section("Operands", &entry.operands.iter().map(operand).collect::<Vec<_>>()),
            section("Flags", &flags),
            section("Examples", &examples(entry).collect::<Vec<_>>()),
        ]
        .concat()
    }
}

fn summaries(entries: impl Iterator<Item = &'static Entry>) -> Vec<[String; 2]> {
    entries.map(|entry| [entry.name.clone(), format!("{}{}", entry.summary, raised(entry.risk))]).collect()
}

/// `safe` is left unsaid: it is only the least risk, and `gzip` has it too.
fn raised(risk: Risk) -> String {
    if risk == Risk::Safe { String::new() } else { format!(" ({})", risk.name()) }
}

fn examples(entry: &Entry) -> impl Iterator<Item = [String; 2]> {
    entry.examples.iter().map(|example| [example.ask.clone(), example.line.clone()])
}

fn operand(operand: &Operand) -> [String; 2] {
    let name = operand.name.to_uppercase();
    let shape = match operand.count {
        Count::One => name,
        Count::Optional => format!("[{name}]"),
        Count::Any => format!("[{name}...]"),
        Count::Many => format!("{name}..."),
    };
    [shape, operand.help.clone()]
}

fn flag(flag: &Flag) -> [String; 2] {
    let value = flag.value.map_or("", |kind| if kind.is_path() { " PATH" } else { " VALUE" });
    let choices =
        if flag.choices.is_empty() { String::new() } else { format!(": {}", flag.choices.join(", ")) };
    let risk = raised(flag.risk);
    [
        format!("{}{value}", flag.spellings().collect::<Vec<_>>().join(", ")),
        format!("{}{choices}{risk}", flag.help),
    ]
}
