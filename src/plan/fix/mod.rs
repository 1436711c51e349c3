//! Corrects a command that failed, from the line, the catalogue and the file system. Nothing is run.

mod advice;
mod correct;
mod flags;
mod git;
mod near;
mod paths;
mod program;
mod tasks;
#[cfg(test)]
mod tests;
mod words;

pub use self::correct::correct;
use super::{Context, Declined, Origin, Proposal, Source};
use crate::catalog::Stage;
use crate::edit::Call;
use crate::syntax::{Command, Line, Pipeline, When, Word, parse, parse_as_typed};

/// In order of precedence. After each mend they start again, since one mistake can hide the next.
const RULES: [(&str, Rule); 21] = [
    ("stray", words::stray),
    ("typography", words::typography),
    ("execute-bit", program::execute_bit),
    ("other-name", program::other_name),
    ("program", program::mistyped),
    ("task", tasks::mistyped),
    ("subcommand", program::subcommand),
    ("flavour", flags::other_flavour),
    ("flag", flags::mistyped),
    ("pattern", words::bare_pattern),
    ("assignment", words::spaced_assignment),
    ("cluster", words::value_in_cluster),
    ("branch", git::branch),
    ("upstream", git::upstream),
    ("split-name", paths::split_name),
    ("path", paths::mistyped),
    ("order", words::swapped),
    ("folder", program::for_folder),
    ("archive", program::for_archive),
    ("parent", paths::missing_parent),
    ("recursive", flags::recursive),
];
const MOST_MENDS: usize = 4;

/// All that is known about a line that failed.
#[derive(Clone, Debug, Default)]
pub struct Failure {
    pub line: String,
    /// The line's exit status, then those of its last pipeline. Empty if they are not known.
    pub statuses: Vec<i32>,
    /// What it printed, if the user piped that in.
    pub error: Option<String>,
}

type Rule = fn(&Suspect) -> Option<Mend>;

/// One command of the line, as the rules see it.
struct Suspect<'a> {
    command: &'a Command,
    /// `None` if the program is not in the catalogue.
    call: Option<Call<'a>>,
    /// No earlier part of the line can have changed the files or the working directory that it met.
    is_first: bool,
    failure: &'a Failure,
    context: Context<'a>,
}

struct Mend {
    command: Command,
    /// Must run before it.
    preparation: Option<Command>,
    reason: String,
}

pub fn by_rules(failure: &Failure, context: Context) -> Result<Proposal, Declined> {
    let declined = |reason: String| Declined { trace: vec!["fix:none".into()], ..Declined::because(reason) };
    let parsed = parse(&failure.line).map_err(|malformed| declined(malformed.to_string()))?;
    let mut line = match (parse_as_typed(&failure.line), parsed.foreign.last()) {
        (Some(line), _) => line,
        (None, None) => parsed.line,
        (None, Some(construct)) => {
            return Err(declined(format!("no rule can correct a line that holds {construct}")));
        }
    };
    let (mut preparations, mut reasons, mut trace) = (Vec::new(), Vec::new(), Vec::new());
    while let Some((rule, command, mend)) = next_mend(&mut line, &preparations, failure, context) {
        *command = mend.command;
        preparations.extend(mend.preparation);
        reasons.push(mend.reason);
        trace.push(format!("fix:{rule}"));
        if trace.len() == MOST_MENDS {
            break;
        }
    }
    if trace.is_empty() {
        return advice::follow(&line, failure).ok_or_else(|| declined(program::why_not(&line, context)));
    }
    let line = preparations.into_iter().fold(Line::default(), Line::and).and(line);
    Ok(Proposal {
        reason: Some(reasons.join("; ")),
        trace,
        ..Proposal::new(Source::Text(line.to_string()), Origin::Fix)
    })
}

fn next_mend<'a>(
    line: &'a mut Line,
    prepared: &[Command],
    failure: &Failure,
    context: Context,
) -> Option<(&'static str, &'a mut Command, Mend)> {
    let mut pipelines = line.pipelines.iter_mut().enumerate();
    pipelines.find_map(|(index, Pipeline { when, commands })| {
        // A command that only handles another's failure is not the mistake.
        let mut commands = commands.iter_mut().filter(|_| *when != When::Failed);
        commands.find_map(|command| {
            let (rule, mend) = Suspect::new(command, index == 0, failure, context).mend(prepared)?;
            Some((rule, command, mend))
        })
    })
}

impl Failure {
    /// Whether the line may have ended with this status.
    fn allows(&self, status: i32) -> bool {
        self.statuses.is_empty() || self.statuses.contains(&status)
    }

    /// A program that was cut off by the end of its pipe has not failed.
    pub fn is_real(&self) -> bool {
        const BROKEN_PIPE: i32 = 141;
        self.statuses.is_empty() || self.statuses.iter().any(|status| !matches!(*status, 0 | BROKEN_PIPE))
    }
}

impl<'a> Suspect<'a> {
    fn new(command: &'a Command, is_first: bool, failure: &'a Failure, context: Context<'a>) -> Self {
        Self { command, call: Call::read(&command.words, context.catalog), is_first, failure, context }
    }

    fn mend(&self, prepared: &[Command]) -> Option<(&'static str, Mend)> {
        let is_new = |mend: &Mend| mend.preparation.as_ref().is_none_or(|step| !prepared.contains(step));
        let own = RULES.iter().find_map(|(name, rule)| Some((*name, rule(self).filter(is_new)?)));
        own.or_else(|| self.mend_inner(prepared))
    }

    /// Looks at the command that `sudo`, `xargs` and the like were given.
    fn mend_inner(&self, prepared: &[Command]) -> Option<(&'static str, Mend)> {
        let place = self.call.as_ref()?.inner_places().next()?;
        let inner = Command::default().args(self.command.words[place.clone()].iter().cloned());
        // The wrapper's own status says nothing about what it could not find.
        let failure = Failure { statuses: Vec::new(), ..self.failure.clone() };
        let (rule, mend) = Suspect::new(&inner, self.is_first, &failure, self.context).mend(prepared)?;
        Some((rule, Mend { command: self.with(place, mend.command.words), ..mend }))
    }

    fn word(&self, at: usize) -> Option<&'a str> {
        self.command.words.get(at)?.as_str()
    }

    fn stage(&self) -> Option<&Stage> {
        self.call.as_ref().map(|call| &call.stage)
    }

    /// The command after an edit of its flags or operands.
    fn edited(&self, edit: impl FnOnce(&mut Call)) -> Option<Command> {
        let mut call = self.call.clone()?;
        edit(&mut call);
        Some(Command { words: call.words().into(), ..self.command.clone() })
    }

    /// The command with some of its words replaced, whether or not its program is known.
    fn with<W: Into<Word>>(
        &self,
        place: std::ops::Range<usize>,
        words: impl IntoIterator<Item = W>,
    ) -> Command {
        let mut command = self.command.clone();
        command.words.splice(place, words.into_iter().map(Into::into));
        command
    }
}

fn lift(words: &[Word], context: Context) -> Option<Stage> {
    Call::read(words, context.catalog).map(|call| call.stage)
}

impl Mend {
    fn new(command: Command, reason: String) -> Self {
        Self { command, preparation: None, reason }
    }

    fn typo(command: Command, typed: &str, meant: &str) -> Self {
        Self::new(command, format!("{typed} looks like {meant}"))
    }
}
