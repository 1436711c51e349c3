//! Choices from planner to pick: put in order, judged, and remembered once one is taken.

use super::{Answer, Session, is_private};
use crate::judge::{Judge, Judged, Outcome};
use crate::plan::picks::{self, Picks};
use crate::plan::recipes::{self, Recipe, Recipes};
use crate::plan::{Choice, Choices, Proposal};
use crate::syntax::{Line, Shell, Word};

const MOST_SHOWN: usize = 5;

pub struct Vetted {
    pub choice: Choice,
    /// The verdict on its sketch. A picked choice is judged again, with its values and the usual time.
    pub judged: Judged,
}

impl Session {
    /// The answer to the same request, now that the user has said which command they meant.
    pub fn picked(&self, offered: &Answer, proposal: Proposal) -> Answer {
        let proposal = Proposal { choices: Choices::default(), ..proposal };
        Answer { rerun_of: offered.rerun_of, ..self.answer_with(&offered.input, proposal) }
    }

    /// A private request leaves no trace here either.
    pub fn remember(&self, offered: &Answer, choice: &Choice) -> Result<(), picks::Error> {
        match is_private(&offered.input) {
            true => Ok(()),
            false => Picks::of(&self.settings.paths).add(&offered.reply.choices().concepts, &choice.id),
        }
    }

    /// Saves the command under the request's words, and gives those. `None` if it is refused.
    pub fn save_as_recipe(&self, answer: &Answer) -> Result<Option<String>, recipes::Error> {
        let judged = answer.judged().filter(|judged| judged.outcome() != Outcome::Refuse);
        let Some(command) = judged.and_then(|judged| judged.command(Shell::Posix)) else { return Ok(None) };
        let recipe = Recipe::new(&answer.input, &command)?;
        Recipes::of(&self.settings.paths).save(&recipe)?;
        Ok(Some(recipe.words))
    }
}

pub(super) fn vet(choices: &Choices, session: &Session) -> Vec<Vetted> {
    let mut shown: Vec<Vetted> = Vec::new();
    if choices.list.is_empty() {
        return shown;
    }
    for choice in Picks::of(&session.settings.paths).rank(choices) {
        let sketch = choice.sketch();
        if shown.len() == MOST_SHOWN || shown.iter().any(|other| other.choice.sketch() == sketch) {
            continue;
        }
        let judged = glance(&sketch, session);
        if judged.outcome() != Outcome::Refuse {
            shown.push(Vetted { choice: choice.clone(), judged });
        }
    }
    shown
}

/// A row shows no list of files, so no time is given to making one. Only a wildcard needs some, to be understood.
fn glance(line: &Line, session: &Session) -> Judged {
    let mut settings = session.settings.clone();
    if !line.commands().flat_map(|command| &command.words).any(Word::has_wildcard) {
        settings.preview_budget_ms = 0;
    }
    Judge::new(&session.host, &session.catalog, &settings).line(line)
}
