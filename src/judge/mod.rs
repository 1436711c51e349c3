//! Gives the verdict on a command line. It depends on the line, the file system and the policy alone.
//!
//! An [`Inquiry`] walks the line in the order in which it would run and gathers [`Findings`], keeping track in
//! a [`World`] of what earlier commands will have done. The policy then turns the findings into a verdict.

mod budget;
mod call;
mod cd;
mod command;
mod danger;
mod declared;
mod effect;
mod effects;
mod elsewhere;
mod exposure;
mod findings;
mod flow;
mod inquiry;
mod policy;
pub mod probe;
mod protect;
mod root;
mod scope;
mod scripts;
mod search;
mod stage;
#[cfg(test)]
mod tests;
mod verdict;
mod words;
mod world;

use std::time::{Duration, Instant};

pub use effect::*;
use findings::Findings;
use inquiry::Inquiry;
use verdict::Text;
pub use verdict::{Builtin, Invocation, Judged, Mode, Outcome, Step};

use crate::catalog::Catalog;
use crate::config::Settings;
use crate::syntax::{self, Host, Line};

#[derive(Clone, Copy)]
pub struct Judge<'a> {
    host: &'a Host,
    catalog: &'a Catalog,
    settings: &'a Settings,
    is_thorough: bool,
}

impl<'a> Judge<'a> {
    pub fn new(host: &'a Host, catalog: &'a Catalog, settings: &'a Settings) -> Self {
        Self { host, catalog, settings, is_thorough: false }
    }

    /// A judge for the moment before running. It has more time, and checks every member of an archive.
    pub fn thorough(self) -> Self {
        Self { is_thorough: true, ..self }
    }

    pub fn line(&self, line: &Line) -> Judged {
        let mut inquiry = self.inquiry();
        let steps = inquiry.line(line);
        policy::decide(Text::Exact(line.clone()), steps, inquiry.finish(), self.settings)
    }

    pub fn text(&self, text: &str) -> Judged {
        match syntax::parse(text) {
            Ok(parsed) if parsed.foreign.is_empty() => self.line(&parsed.line),
            Ok(parsed) => {
                let mut inquiry = self.inquiry();
                let steps = inquiry.partly_understood(&parsed);
                policy::decide(Text::Verbatim(text.trim().into()), steps, inquiry.finish(), self.settings)
            }
            Err(malformed) => {
                let mut found = Findings::default();
                found.doubt(&malformed);
                found.refuse(malformed);
                policy::decide(Text::Malformed, Vec::new(), found, self.settings)
            }
        }
    }

    fn inquiry(&self) -> Inquiry<'a> {
        const AN_HOUR: u64 = 3_600_000;
        const THOROUGH: u64 = 10_000;
        let least = if self.is_thorough { THOROUGH } else { 0 };
        let budget = Duration::from_millis(self.settings.preview_budget_ms.clamp(least, AN_HOUR));
        Inquiry::new(*self, Instant::now() + budget)
    }
}
