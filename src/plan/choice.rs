//! What is offered when no answer is sure: lines to pick from, with holes for the values that are missing.

use crate::ground::Candidates;
use crate::sheets::Format;
use crate::syntax::{Line, Part, Word};

#[derive(Clone, Debug, Default)]
pub struct Choices {
    /// Best first. Those that the judge refuses are dropped later, so there may be more than are shown.
    pub list: Vec<Choice>,
    /// What the request is about, in the lexicon's terms and never the user's. A pick is remembered under them.
    pub concepts: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Choice {
    /// The same for this job whatever its values, such as a task's id.
    pub id: String,
    pub does: String,
    pub source: ChoiceSource,
    /// Each missing value stands in it as [`Hole::part`], alone in a word or inside one.
    pub line: Line,
    /// In the order in which they are asked for.
    pub holes: Vec<Hole>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChoiceSource {
    Task,
    Recipe,
    Sheet(Format),
}

/// A value that the request did not give.
#[derive(Clone, Debug)]
pub struct Hole {
    pub name: String,
    pub candidates: Candidates,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unfit {
    #[error("type a value")]
    Empty,
    #[error("a leading - would make it a flag")]
    Flag,
}

impl ChoiceSource {
    pub fn name(self) -> &'static str {
        match self {
            Self::Task => "task",
            Self::Recipe => "recipe",
            Self::Sheet(format) => format.name(),
        }
    }
}

impl Hole {
    /// How it is shown in a command.
    pub fn label(&self) -> String {
        self.name.to_uppercase().replace(|c: char| !c.is_alphanumeric(), "_")
    }

    /// The parser takes a bare name for text, so no other part of a line can equal this.
    pub fn part(&self) -> Part {
        Part::Foreign(self.label())
    }

    fn filled(&self, word: &Word, text: &str, may_be_flag: bool) -> Result<Word, Unfit> {
        let (hole, mut out) = (self.part(), Word::default());
        for part in word.parts() {
            let is_first = out.parts().is_empty();
            match (is_first && self.candidates.are_paths(), text.starts_with('-')) {
                _ if *part != hole => out.push(part.clone()),
                (true, true) => out = Word::literal("./").then(text),
                (true, false) => out = Word::path(text),
                (false, true) if is_first && may_be_flag => return Err(Unfit::Flag),
                (false, _) => out = out.then(text),
            }
        }
        Ok(out)
    }

    pub(super) fn fill(&self, line: &Line, text: &str) -> Result<Line, Unfit> {
        let mut line = line.clone();
        for command in line.pipelines.iter_mut().flat_map(|pipeline| &mut pipeline.commands) {
            let mut takes_flags = true;
            for word in &mut command.words {
                takes_flags &= word.as_str() != Some("--");
                *word = self.filled(word, text, takes_flags)?;
            }
            for (_, value) in &mut command.assignments {
                *value = self.filled(value, text, false)?;
            }
            for redirect in &mut command.redirects {
                if let Some(target) = redirect.target() {
                    let target = self.filled(target, text, false)?;
                    *redirect = redirect.map(|_| target);
                }
            }
        }
        Ok(line)
    }
}

impl Choice {
    /// This choice with the user's text in its first hole. The text is never read as shell, nor as a flag.
    pub fn fill(&self, text: &str) -> Result<Self, Unfit> {
        let Some((hole, rest)) = self.holes.split_first() else { return Ok(self.clone()) };
        if text.is_empty() {
            return Err(Unfit::Empty);
        }
        Ok(Self { line: hole.fill(&self.line, text)?, holes: rest.into(), ..self.clone() })
    }

    /// The line with each open hole as a word in capitals, to be shown and judged but never inserted.
    pub fn sketch(&self) -> Line {
        self.supposing(Hole::label)
    }

    /// The line as it would be with these values.
    pub fn supposing(&self, value: impl Fn(&Hole) -> String) -> Line {
        let filled = |line: Line, hole: &Hole| hole.fill(&line, &value(hole)).unwrap_or(line);
        self.holes.iter().fold(self.line.clone(), filled)
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;
    use crate::syntax::Command;

    /// A choice of one command, in whose words `{name}` is a hole.
    pub fn choice(line: &str, candidates: &Candidates) -> Choice {
        let mut holes: Vec<Hole> = Vec::new();
        let word = |text: &str| {
            let mut word = Word::default();
            for (index, piece) in text.split(['{', '}']).enumerate() {
                if index % 2 == 0 {
                    word = word.then(piece);
                    continue;
                }
                let hole = Hole { name: piece.into(), candidates: candidates.clone() };
                word.push(hole.part());
                holes.retain(|other| other.name != piece);
                holes.push(hole);
            }
            word
        };
        let words = Command::default().args(line.split(' ').map(word));
        Choice { id: line.into(), does: "test".into(), source: ChoiceSource::Task, line: words.into(), holes }
    }

    #[test]
    fn a_value_stays_text() {
        for (line, candidates, text, filled) in [
            ("echo {text}", Candidates::None, "a; rm $HOME *", Ok("echo 'a; rm $HOME *'")),
            ("lsof -i:{port}", Candidates::None, "80 `id`", Ok("lsof '-i:80 `id`'")),
            ("cp {file} {file}.bak", Candidates::Files, "~/a b", Ok("cp ~/'a b' ~/'a b.bak'")),
            ("rm {file}", Candidates::Files, "-rf", Ok("rm ./-rf")),
            ("echo {text}", Candidates::None, "~", Ok("echo '~'")),
            ("grep -- {text}", Candidates::None, "-v", Ok("grep -- -v")),
            ("git switch {branch}", Candidates::Branches, "-f", Err(Unfit::Flag)),
            ("rm -r {folder}/", Candidates::Folders, "", Err(Unfit::Empty)),
        ] {
            let line = choice(line, &candidates).fill(text).map(|choice| choice.line.to_string());
            assert_eq!(line, filled.map(String::from));
        }
    }

    #[test]
    fn a_value_that_spells_another_hole_does_not_become_one() {
        let open = choice("mv {old} {new-name}", &Candidates::None);
        assert_eq!(open.sketch().to_string(), "mv OLD NEW_NAME");
        let half = open.fill("NEW_NAME").unwrap();
        assert!(half.proposal().is_none());
        assert_eq!(half.fill("b").unwrap().line.to_string(), "mv NEW_NAME b");
    }
}
