//! A command with a comment that asks for a change to it.

mod amount;
mod changes;
mod commits;
mod files;
mod limit;
mod lines;
mod order;
mod revise;
mod task;
#[cfg(test)]
mod tests;
mod wording;

pub use self::revise::{revised, understood};
use super::model::{self, Task};
use super::{Attempt, Context, Declined, Dialogue, Proposal, is_command, rules_then_model};
use crate::config::{Planner, Settings};
use crate::english::{is_form, tokenise};
use crate::journal::Journal;
use crate::syntax::parse;

/// Words that ask for a change, and that a remark on a command seldom has.
const ASKING: &str = "only/instead/rather/but/also/too/except/without/excluding/them/ones/just/than";
/// Words that do so when they come first.
const ORDERS: &str = "with/and/now/in/as/by/not/no/dont/make/add/use/sort/sorted/ignore/include/exclude/skip/limit/save/append";
/// Words after which `#` is part of a sentence.
const LEADING: &str = "for/with/without/a/the/containing/contain/contains";
const TAKEN_FOR_REMARK: &str = "the comment was taken for a remark; begin it with \"but\" to have it applied";

/// A command with a comment after it.
pub struct FollowUp<'a> {
    /// As it was typed.
    command: &'a str,
    comment: String,
}

impl<'a> FollowUp<'a> {
    pub fn read(line: &'a str, context: &Context) -> Option<Self> {
        let comment = line.contains('#').then(|| parse(line).ok()?.comment)??;
        let command = line.trim().strip_suffix(&comment)?.trim_end().strip_suffix('#')?.trim_end();
        // `find # of lines in notes.txt`, `grep for # in notes.txt`
        let is_leading = |last| is_form(LEADING, last) && !context.host.cwd.join(last).exists();
        let is_unfinished =
            command.rsplit_once(' ').map_or(comment.starts_with("of "), |(_, last)| is_leading(last));
        let is_english = is_unfinished && !is_command(line, context);
        let is_alias = command.split(' ').next().is_some_and(|name| context.host.setup.defines(name));
        (!comment.is_empty() && (is_alias || is_command(command, context)) && !is_english)
            .then_some(Self { command, comment })
    }

    /// For a user who has asked for the revision in so many words, by pressing the key.
    pub fn revise(
        &self,
        context: Context,
        settings: &Settings,
        journal: &Journal,
        dialogue: &mut dyn Dialogue,
    ) -> Attempt {
        let task = Task::Revise { command: self.command, follow_up: &self.comment };
        let revised = rules_then_model(
            settings.planner,
            || revise::by_rules(self.command, &self.comment, context),
            || model::solve(task, &context, settings, journal, dialogue),
        )?;
        match revised.is_same_as(self.command) {
            true => Err(Declined { trace: revised.trace, ..Declined::because("the model changed nothing") }),
            false => Ok(Proposal { follow_up: true, ..revised }),
        }
    }

    /// For a line that was given to be run. Its comment may be a mere remark, so the command is never lost,
    /// and no model is asked unless the words ask for a change.
    pub fn revise_or_keep(
        &self,
        context: Context,
        settings: &Settings,
        journal: &Journal,
        dialogue: &mut dyn Dialogue,
    ) -> Proposal {
        let typed = Proposal::typed(self.command);
        if self.asks_for_change() {
            return self.revise(context, settings, journal, dialogue).unwrap_or_else(|declined| Proposal {
                warnings: vec![format!("the comment was not applied: {}", declined.reason)],
                trace: declined.trace,
                ..typed
            });
        }
        let by_rules = || revise::by_rules(self.command, &self.comment, context).ok();
        let revised = (settings.planner != Planner::Model).then(by_rules).flatten();
        match revised {
            Some(revised) if revise::is_slight(self.command, &revised, context) => {
                Proposal { follow_up: true, ..revised }
            }
            Some(_) => Proposal { warnings: vec![TAKEN_FOR_REMARK.into()], ..typed },
            None => typed,
        }
    }

    fn asks_for_change(&self) -> bool {
        let tokens = tokenise(&self.comment);
        tokens.first().is_some_and(|first| is_form(ORDERS, &first.key))
            || tokens.iter().any(|token| is_form(ASKING, &token.key))
    }
}
