//! A request that the rules could not build on the last command.

use crate::plan::choice::{Choice, ChoiceSource};
use crate::plan::proposal::Declined;
use crate::syntax::Line;

/// Begins the trace of whatever builds on the last command.
pub const RECALLED: &str = "memory:last";
pub const TORN: &str = "memory:torn";

pub struct Miss {
    pub declined: Box<Declined>,
    pub rest: Rest,
}

/// What a model could still make of it.
pub enum Rest {
    Nothing,
    /// The request with a name in the pronoun's place.
    Request(String),
    /// The request is a change to this command.
    Revision(String),
}

impl Miss {
    pub fn new(why: Declined, rest: Rest) -> Self {
        let trace = [vec![RECALLED.into()], why.trace].concat();
        Self { declined: Declined { trace, ..why }.into(), rest }
    }

    pub fn because(reason: impl Into<String>) -> Self {
        Self::new(Declined::because(reason), Rest::Nothing)
    }

    /// A pronoun could stand for any of these, each with its answer.
    pub fn torn(pronoun: &str, answers: &[(&str, &Line)]) -> Self {
        let names: Vec<_> = answers.iter().map(|(name, _)| *name).collect();
        let mut miss = Self::because(format!("\"{pronoun}\" could be {}", names.join(" or ")));
        miss.declined.trace.push(TORN.into());
        answers.iter().for_each(|(name, line)| miss.offer(&format!("for {name}"), line));
        miss
    }

    pub fn is_torn(&self) -> bool {
        self.declined.trace.iter().any(|step| step == TORN)
    }

    /// All have one id, since a pick among them says nothing about the next.
    pub fn offer(&mut self, does: &str, line: &Line) {
        let (id, does, line) = ("memory".into(), does.into(), line.clone());
        self.declined.choices.list.push(Choice {
            id,
            does,
            source: ChoiceSource::Task,
            line,
            holes: Vec::new(),
        });
    }
}
