//! Each rule's example requests. They are also the contract cases that pin its command and precedence.

/// Blocks of `[rule]`, then pairs of a request and its indented command with GNU tools.
pub const TEXT: &str = include_str!("examples.txt");

/// Every request, with its command.
pub fn examples() -> impl Iterator<Item = (&'static str, &'static str)> {
    TEXT.lines().zip(TEXT.lines().skip(1)).filter_map(|(ask, line)| Some((ask, line.strip_prefix("  ")?)))
}
