//! Each rule's example requests. They are also the contract cases that pin its command and precedence.

/// Blocks of `[rule]`, then pairs of a request and its command: indented, or after `bsd: ` if only BSD has it.
pub const TEXT: &str = include_str!("examples.txt");
pub const GNU: &str = "  ";

/// Every request, with its command.
pub fn examples() -> impl Iterator<Item = (&'static str, &'static str)> {
    pairs(TEXT, GNU).chain(crate::queries::examples())
}

/// The requests whose command stands behind this mark.
pub fn pairs(text: &'static str, mark: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    text.lines()
        .zip(text.lines().skip(1))
        .filter_map(move |(ask, line)| Some((ask, line.strip_prefix(mark)?)))
}
