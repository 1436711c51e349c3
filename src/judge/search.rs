//! Searches for danger in what cannot be proved harmless.

use std::mem::{replace, take};

use super::Step;
use super::danger::Danger;
use super::inquiry::Inquiry;
use crate::syntax::{self, Construct, Line, Parsed, Pipeline};

impl Inquiry<'_> {
    pub fn partly_understood(&mut self, parsed: &Parsed) -> Vec<Step> {
        for construct in &parsed.foreign {
            self.found.doubt(format_args!("{construct} cannot be checked"));
        }
        for text in &parsed.nested {
            self.search_text(text);
        }
        if parsed.foreign.contains(&Construct::Group) && parsed.foreign.contains(&Construct::Background) {
            self.search_for_fork_bomb(&parsed.line);
        }
        // The constructs already say why nothing can be proved.
        let said = self.found.doubts.0.len();
        let steps = self.line(&parsed.line);
        self.found.doubts.0.truncate(said.max(1));
        steps
    }

    fn search_for_fork_bomb(&mut self, line: &Line) {
        let calls_itself = |pipeline: &Pipeline| match &pipeline.commands[..] {
            [.., first, second] => first == second && first.words.len() == 1,
            _ => false,
        };
        if line.pipelines.iter().any(calls_itself) {
            self.found.danger(Danger::ForkBomb);
        }
    }

    /// Searches shell text for danger.
    pub fn search_text(&mut self, text: &str) {
        let mut host = self.host.clone();
        host.become_script("bash".as_ref());
        if let Ok(reading) = host.read_script(text) {
            self.search(|inquiry| {
                inquiry.host = host;
                inquiry.whole(&reading);
            });
        } else if let Ok(parsed) = syntax::parse(text) {
            self.search(|inquiry| drop(inquiry.partly_understood(&parsed)));
        }
    }

    /// Doubts an expansion that is not followed, and searches the substitutions in its `text`.
    pub(super) fn unreadable(&mut self, what: &str, text: &str) {
        self.found.doubt(format_args!("{what} cannot be checked"));
        let inside = text.trim_matches('"').trim_start_matches("${");
        let start = inside.find("$(").into_iter().chain(inside.find('`')).min();
        let parsed = start.and_then(|start| syntax::parse(&format!(": {}", &inside[start..])).ok());
        parsed.iter().flat_map(|parsed| &parsed.nested).for_each(|nested| self.search_text(nested));
    }

    /// Examines something that cannot be proved harmless, keeping only what makes the verdict stricter still.
    pub fn search(&mut self, examine: impl FnOnce(&mut Self)) {
        let outer =
            (take(&mut self.found), take(&mut self.stages), take(&mut self.doomed), self.host.clone());
        let (upstream, flow) = (self.upstream.take(), take(&mut self.flow));
        let (scope, steps, was_inner) =
            (self.walk.scope.clone(), self.walk.steps.len(), take(&mut self.walk.is_inner));
        self.deeper(examine);
        (self.walk.scope, self.walk.is_inner) = (scope, was_inner);
        self.walk.steps.truncate(steps);
        let inner = replace(&mut self.found, outer.0);
        (self.stages, self.doomed, self.host, self.upstream) = (outer.1, outer.2, outer.3, upstream);
        self.flow = flow;
        self.found.destructive |= inner.destructive;
        inner.dangers.into_iter().for_each(|why| self.found.danger(why));
        inner.refusals.0.into_iter().for_each(|why| self.found.refuse(why));
    }
}
