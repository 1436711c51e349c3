//! What planners are given, and what they give back.

use serde::Serialize;

use crate::catalog::Catalog;
use crate::syntax::{Host, Line};

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub host: &'a Host,
    pub catalog: &'a Catalog,
}

#[derive(Clone, Debug)]
pub struct Proposal {
    pub source: Source,
    pub origin: Origin,
    /// Why this command answers the request, for `--explain`.
    pub reason: Option<String>,
    /// A model's answer that the checks could not support.
    pub guess: bool,
    pub warnings: Vec<String>,
    /// Each rule and transform that fired, in order.
    pub trace: Vec<String>,
}

#[derive(Clone, Debug)]
pub enum Source {
    Built(Line),
    /// Shell text, which may be malformed or outside the subset.
    Text(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    Direct,
    Rule,
    Model,
    Recipe,
    Fix,
}

#[derive(Clone, Debug)]
pub struct Declined {
    /// What was not understood, or what went wrong and its remedy.
    pub reason: String,
    pub trace: Vec<String>,
}

/// What a planner may need from the user while it works.
pub trait Dialogue {
    /// The index of the user's choice; `None` if they decline or there is no terminal.
    fn choose(&mut self, question: &str, options: &[String]) -> Option<usize>;
    fn warn(&mut self, text: &str);
    /// Shows that something slow is under way, until it is called with `None`.
    fn waiting(&mut self, on: Option<&str>);
}

impl Proposal {
    pub fn new(source: Source, origin: Origin) -> Self {
        Self { source, origin, reason: None, guess: false, warnings: Vec::new(), trace: Vec::new() }
    }
}
