//! Fills in what an entry leaves to its parent and its pack, and finds what is wrong with it.

use toml::{Table, Value};

use super::{Capability, Count, Entry, Flag, Kind, Operand, Reach, Risk, Syntax, usage};

/// Takes the `sub` table out of an entry, and gives an entry for each subcommand at any depth.
pub fn take_subcommands(entry: &mut Table) -> Result<Vec<Table>, String> {
    match (entry.remove("sub"), entry.get("name").and_then(Value::as_str)) {
        (None, _) => Ok(Vec::new()),
        (Some(Value::Table(sub)), Some(name)) => subcommands(name, sub),
        _ => Err("`sub` must be a table, in an entry that has a name".into()),
    }
}

pub fn subcommands(parent: &str, sub: Table) -> Result<Vec<Table>, String> {
    let mut entries = Vec::new();
    for (key, value) in sub {
        let mut entry = match value {
            Value::Table(table) => table,
            Value::Array(pair) if pair.len() == 2 => {
                ["summary", "usage"].map(String::from).into_iter().zip(pair).collect()
            }
            _ => return Err(format!("`{parent} {key}`: expected [summary, usage] or a table")),
        };
        let mut names = key.split('|').map(|words| Value::from(format!("{parent} {}", words.trim())));
        entry.extend(names.next().map(|name| ("name".to_owned(), name)));
        let written = entry.get("aliases").and_then(Value::as_array).cloned().unwrap_or_default();
        entry.insert("aliases".into(), Value::Array(names.chain(written).collect()));
        entry.insert("nested".into(), true.into());
        let deeper = take_subcommands(&mut entry)?;
        entries.push(entry);
        entries.extend(deeper);
    }
    Ok(entries)
}

impl Entry {
    pub fn complete(
        mut self,
        pack: &str,
        capability: Option<Capability>,
        lookup: impl Fn(&str) -> Option<&'static Self>,
    ) -> Result<Self, String> {
        self.pack = pack.into();
        self.is_short |= self.stated_risk.is_none();
        let mut above = self.name.rmatch_indices(' ').map(|(at, _)| &self.name[..at]);
        let parent = if self.is_short { above.find_map(&lookup) } else { None };
        if self.is_short && self.name.contains(' ') && parent.is_none() && !self.name.contains(" -") {
            return Err("its program has no sound entry".into());
        }
        parent.into_iter().for_each(|parent| self.inherit(parent));
        usage::apply(&mut self)?;
        self.settle(capability)?;
        let shared = self.flags_from.iter().filter_map(|name| lookup(name)).flat_map(|other| &other.flags);
        let global = parent.iter().flat_map(|parent| &parent.flags).filter(|flag| flag.global);
        self.flags.extend(shared.chain(global).map(|flag| Flag { is_borrowed: true, ..flag.clone() }));
        self.check().map(|()| self)
    }

    fn inherit(&mut self, parent: &Self) {
        self.stated_capability.get_or_insert(parent.capability);
        self.stated_scope.get_or_insert(parent.scope.max(Reach::Extended));
        // The other syntaxes say where the parent's own options end, which is nothing to a subcommand.
        if self.syntax == Syntax::Getopt && matches!(parent.syntax, Syntax::Words | Syntax::Loose) {
            self.syntax = parent.syntax;
        }
        self.platform = self.platform.or(parent.platform);
        self.elsewhere = self.elsewhere.or(parent.elsewhere);
        self.place_variable = self.place_variable.take().or_else(|| parent.place_variable.clone());
        self.manual = self.manual.take().or_else(|| parent.manual.clone());
        self.contacts |= parent.contacts;
        self.any_case |= parent.any_case;
        self.never_root |= parent.never_root;
    }

    fn settle(&mut self, capability: Option<Capability>) -> Result<(), String> {
        let risk = self
            .stated_risk
            .ok_or("it states no risk: give @safe, @write, @destroy, @admin or @dangerous")?;
        self.risk = if self.admin { Risk::Dangerous } else { risk };
        self.capability = self.stated_capability.or(capability).ok_or("it names no capability")?;
        self.scope =
            self.stated_scope.unwrap_or(if self.is_short { Reach::Extended } else { Reach::Curated });
        self.flags.iter_mut().filter(|flag| flag.admin).for_each(|flag| flag.risk = Risk::Dangerous);
        self.operands.iter_mut().filter(|one| one.admin).for_each(|one| one.risk = Risk::Dangerous);
        if self.open && self.operands.is_empty() {
            let any = Flag { key: "arguments".into(), ..Flag::default() };
            self.operands.push(Operand::like(any, Count::Any));
        }
        Ok(())
    }

    fn check(&self) -> Result<(), String> {
        if self.name.is_empty() {
            return Err("it has no name".into());
        }
        if self.open && self.operands.iter().any(|operand| operand.kind != Kind::Text) {
            return Err(
                "with open flags, a flag's value looks like an operand, so operands must be text".into()
            );
        }
        if !self.flags_from.is_empty() {
            return Ok(());
        }
        let forms =
            self.curated.iter().flat_map(|form| form.needs.iter().chain(&form.may).chain(form.ranges.keys()));
        if let Some(missing) = forms.chain(&self.count_flag).find(|spelling| self.flag(spelling).is_none()) {
            return Err(format!("there is no flag {missing}"));
        }
        let own = self.flags.iter().filter(|flag| !flag.is_borrowed);
        let mut named = own.flat_map(|flag| flag.retypes.keys().chain(&flag.fills));
        match named.find(|name| self.operands.iter().all(|operand| operand.name != **name)) {
            Some(missing) => Err(format!("there is no operand named {missing}")),
            None => Ok(()),
        }
    }
}
