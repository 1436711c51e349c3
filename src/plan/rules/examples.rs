//! Each rule's example requests. They are also the contract cases that pin its command and precedence.

/// Blocks of `[rule]`, then pairs of a request and its indented command with GNU tools.
pub const TEXT: &str = include_str!("examples.txt");

#[derive(Clone, Copy, Debug)]
pub struct Example {
    pub rule: &'static str,
    /// As the catalogue names it: `files`, `git`, `text`…
    pub capability: &'static str,
    pub ask: &'static str,
    pub line: &'static str,
}

/// Every example, grouped by rule.
pub fn examples() -> Vec<Example> {
    let (mut found, mut rule, mut capability, mut ask) = (Vec::new(), "", "", "");
    for row in TEXT.lines() {
        if let Some(name) = row.strip_prefix('[').and_then(|row| row.strip_suffix(']')) {
            let mut packs = super::precedence::PRECEDENCE.iter();
            let pack = packs.find(|pack| pack.rules.iter().any(|known| known.name == name));
            (rule, capability) = (name, pack.map_or("", |pack| pack.capability));
        } else if let Some(line) = row.strip_prefix("  ") {
            found.push(Example { rule, capability, ask, line });
        } else {
            ask = row;
        }
    }
    found
}
