//! The structure above the flat line: loops, conditionals, groups and functions.

use std::rc::Rc;

use super::{Command, When, Word};

/// What `;`, `&` and line breaks separate.
pub type Script = Vec<Chain>;

/// Pipelines joined by `&&` and `||`.
#[derive(Debug)]
pub struct Chain {
    pub links: Vec<Link>,
    pub is_background: bool,
}

/// One pipeline.
#[derive(Debug)]
pub struct Link {
    pub when: When,
    pub is_negated: bool,
    pub nodes: Vec<Node>,
}

#[derive(Debug, Default)]
pub struct Node {
    /// Beside a compound command it holds only redirects.
    pub command: Command,
    /// The text of a here-document or here-string.
    pub input: Option<Word>,
    pub compound: Option<Compound>,
}

#[derive(Debug)]
pub enum Compound {
    Group(Script),
    Subshell(Script),
    /// Each condition with its branch, and what follows `else`.
    If(Vec<(Script, Script)>, Script),
    For {
        name: String,
        words: Vec<Word>,
        body: Script,
    },
    /// `until` is a `while` whose condition is negated.
    While {
        condition: Script,
        body: Script,
    },
    /// The subject, and each arm's patterns.
    Case(Word, Vec<(Vec<Word>, Script)>),
    Function(String, Rc<Script>),
    /// The inside of `[[ … ]]`, where an operator that is no word stands as an empty one.
    Test(Vec<Word>),
    /// The inside of `(( … ))`.
    Sum(String),
}

impl From<Compound> for Node {
    fn from(compound: Compound) -> Self {
        Self { compound: Some(compound), ..Self::default() }
    }
}

impl From<Node> for Chain {
    fn from(node: Node) -> Self {
        let link = Link { when: When::Always, is_negated: false, nodes: vec![node] };
        Self { links: vec![link], is_background: false }
    }
}
