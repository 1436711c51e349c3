//! Choices from planner to pick: put in order, judged, and remembered once one is taken.

use super::{Answer, Session, Vetted, is_private};
use crate::judge::{Judge, Judged, Outcome};
use crate::plan::choice::Hole;
use crate::plan::picks::{self, Picks};
use crate::plan::recipes::{self, Recipe, Recipes};
use crate::plan::{Choice, Choices, Proposal};
use crate::syntax::{Line, Shell, Word};

const MOST_SHOWN: usize = 5;
/// It passes for a count, a size, a port, a process and a file mode.
const ANY_NUMBER: &str = "644";

impl Session {
    /// The answer to the same request, now that the user has said which command they meant.
    pub fn picked(&self, offered: &Answer, proposal: Proposal) -> Answer {
        let proposal = Proposal { choices: Choices::default(), ..proposal };
        self.answer_with(&offered.input, proposal).rerunning(offered.rerun_of)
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
        let judged = verdict(choice, session);
        if judged.outcome() != Outcome::Refuse {
            shown.push(Vetted { choice: choice.clone(), judged });
        }
    }
    shown
}

/// A word in capitals is no count, port or mode, which must not make `head -n COUNT` unknown.
fn verdict(choice: &Choice, session: &Session) -> Judged {
    let judged = glance(&choice.sketch(), session);
    if judged.outcome() < Outcome::Review || choice.holes.is_empty() {
        return judged;
    }
    let number = |hole: &Hole| if hole.candidates.are_paths() { hole.label() } else { ANY_NUMBER.into() };
    std::cmp::min_by_key(judged, glance(&choice.supposing(number), session), Judged::outcome)
}

/// A row shows no list of files, so no time is given to making one. Only a wildcard needs some, to be understood.
fn glance(line: &Line, session: &Session) -> Judged {
    let mut settings = session.settings.clone();
    if !line.commands().flat_map(|command| &command.words).any(Word::has_wildcard) {
        settings.preview_budget_ms = 0;
    }
    Judge::new(&session.host, &session.catalog, &settings).line(line)
}

#[cfg(test)]
pub mod tests {
    use std::path::Path;

    use super::*;
    use crate::catalog::Catalog;
    use crate::config::{Paths, Settings};
    use crate::ground::Candidates;
    use crate::plan::choice::tests::choice;
    use crate::syntax::{Host, parse};

    pub fn session_in(folder: &Path) -> Session {
        let settings = Settings::defaults(Paths::new(None, folder.with_extension("absent")));
        Session {
            host: Host::at(folder.into()),
            settings,
            catalog: Catalog::builtin(),
            library: Default::default(),
            own_history: true,
        }
    }

    #[test]
    fn five_are_shown_with_the_risk_that_their_values_would_give() {
        let folder = tempfile::tempdir().unwrap();
        let lines = ["head -n {count} a", "rm -rf /", "ls", "ls", "chmod {mode} a", "rm {name}", "pwd", "id"];
        let list = lines.map(|line| choice(line, &Candidates::None)).into();
        let shown = vet(&Choices { list, concepts: Vec::new() }, &session_in(folder.path()));
        let row = |one: &Vetted| format!("{}: {}", one.choice.sketch(), one.judged.risk().name());
        assert_eq!(
            shown.iter().map(row).collect::<Vec<_>>(),
            ["head -n COUNT a: safe", "ls: safe", "chmod MODE a: write", "rm NAME: write", "pwd: safe"]
        );
    }

    #[test]
    fn a_glance_gives_the_outcome_and_risk_of_a_full_look() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir_all(folder.path().join("d/e")).unwrap();
        std::fs::write(folder.path().join("a.log"), "a").unwrap();
        let session = session_in(folder.path());
        for text in [
            "find . -name '*.log' -delete",
            "find . -name '*.log' | xargs rm",
            "rm -r d",
            "rm *.log",
            "cp -r d f",
            "chmod -R 700 d",
            "tar -czf d.tgz d",
            "git clean -fd",
        ] {
            let line = parse(text).unwrap().line;
            let (quick, full) = (glance(&line, &session), session.judge().thorough().line(&line));
            assert_eq!((quick.outcome(), quick.risk()), (full.outcome(), full.risk()), "{text}");
        }
    }
}
