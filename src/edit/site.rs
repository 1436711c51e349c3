//! Where each call stands in a line, those inside `xargs`, `sudo` and `-exec` too.

use std::ops::{Deref, Range};

use super::Call;
use crate::catalog::Catalog;
use crate::syntax::{Command, Line, Redirect};

pub struct Site<'a> {
    call: Call<'a>,
    /// Which of the line's commands holds it, and in which of its words.
    command: usize,
    place: Range<usize>,
    /// A pipe or a redirect supplies its input.
    pub is_piped: bool,
}

/// The catalogued programs of a line, each before those that it runs.
pub fn sites<'a>(line: &Line, catalog: &'a Catalog) -> Vec<Site<'a>> {
    let stages = line.pipelines.iter().flat_map(|pipeline| pipeline.commands.iter().enumerate());
    stages.enumerate().flat_map(|(index, (stage, command))| within(command, index, stage, catalog)).collect()
}

pub(super) fn within<'a>(
    command: &Command,
    index: usize,
    stage: usize,
    catalog: &'a Catalog,
) -> Vec<Site<'a>> {
    let has_input = stage > 0 || command.redirects.iter().any(|it| matches!(it, Redirect::Read(_)));
    let mut found = Vec::new();
    let mut pending = Vec::from_iter(Some(0..command.words.len()));
    while let Some(place) = pending.pop() {
        let Some(call) = Call::read(&command.words[place.clone()], catalog) else { continue };
        pending.extend(call.inner_places().map(|inner| place.start + inner.start..place.start + inner.end));
        found.push(Site { call, command: index, is_piped: has_input && place.start == 0, place });
    }
    found
}

impl<'a> Site<'a> {
    /// Whether its input or its operands come from another command.
    pub fn is_fed(&self) -> bool {
        self.is_piped || self.place.start > 0
    }

    /// Edits the call among the commands that it was found in. After `None` they are as they were.
    pub fn edit<'c>(
        &self,
        commands: impl IntoIterator<Item = &'c mut Command>,
        edit: impl FnOnce(&mut Call<'a>) -> Option<()>,
    ) -> Option<()> {
        let mut call = self.call.clone();
        edit(&mut call)?;
        commands
            .into_iter()
            .nth(self.command)?
            .words
            .splice(self.place.clone(), call.words().iter().cloned());
        Some(())
    }
}

impl<'a> Deref for Site<'a> {
    type Target = Call<'a>;

    fn deref(&self) -> &Call<'a> {
        &self.call
    }
}
