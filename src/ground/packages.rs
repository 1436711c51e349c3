//! Which package would install a program on this machine.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::Ground;

static TABLE: LazyLock<Table> =
    LazyLock::new(|| toml::from_str(include_str!("packages.toml")).unwrap_or_default());

#[derive(Default, Deserialize)]
struct Table {
    builtin: String,
    same: String,
    /// Spaces part the programs of one key.
    programs: BTreeMap<String, Package>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Package {
    Everywhere(String),
    ByManager(BTreeMap<String, String>),
}

fn is_among(list: &str, program: &str) -> bool {
    list.split_whitespace().any(|name| name == program)
}

impl Ground<'_> {
    /// Whether a shell would find no such command.
    pub fn lacks(&self, program: &str) -> bool {
        !program.contains('/') && self.program(program).path.is_none() && !is_among(&TABLE.builtin, program)
    }

    /// Whether it is a program at all, here or elsewhere.
    pub fn is_packaged(&self, program: &str) -> bool {
        is_among(&TABLE.same, program) || TABLE.programs.keys().any(|programs| is_among(programs, program))
    }

    pub fn shell_commands(&self) -> impl Iterator<Item = &'static str> {
        TABLE.builtin.split_whitespace()
    }

    pub fn package_of<'p>(&self, program: &'p str) -> Option<&'p str> {
        let listed = TABLE.programs.iter().find(|(programs, _)| is_among(programs, program));
        let package = match listed.map(|(_, package)| package) {
            None => return is_among(&TABLE.same, program).then_some(program),
            Some(Package::Everywhere(package)) => package,
            Some(Package::ByManager(packages)) => {
                let own = packages
                    .iter()
                    .find(|(manager, _)| *manager != "default" && self.host.which(manager).is_some());
                own.map(|(_, package)| package).or(packages.get("default"))?
            }
        };
        (!package.is_empty()).then_some(package)
    }
}
