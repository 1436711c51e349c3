//! Choices as they are shown: judged, and without those that would be refused.

use super::Session;
use crate::judge::{Judge, Judged, Outcome};
use crate::plan::{Choice, Choices};
use crate::syntax::{Line, Word};

const MOST_SHOWN: usize = 5;

pub struct Vetted {
    pub choice: Choice,
    /// The verdict on its sketch. A picked choice is judged again, with its values and the usual time.
    pub judged: Judged,
}

pub(super) fn vet(choices: &Choices, session: &Session) -> Vec<Vetted> {
    let mut shown: Vec<Vetted> = Vec::new();
    for choice in &choices.list {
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
