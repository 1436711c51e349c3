//! The pipeline that is being revised, and where a new stage belongs in it.

use super::call::Call;
use crate::catalog::{Kind, Risk};
use crate::english::Words;
use crate::plan::Context;
use crate::queries::output;
use crate::syntax::{Command, Line, Pipeline, Redirect, Stream, Word};

/// What a stage does to the lines that it is fed, in the order in which such stages stand.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Filter,
    Sort,
    Limit,
    Count,
}

#[derive(Clone)]
pub struct Draft<'a> {
    /// Never empty.
    pub commands: Vec<Command>,
    /// The whole line, whose last pipeline is the one revised.
    line: Line,
    /// Stays at the end, whatever is added.
    destination: Option<Redirect<Word>>,
    pub context: Context<'a>,
}

impl<'a> Draft<'a> {
    /// `None` if the comment could be about more than one pipeline.
    pub fn new(line: &Line, context: Context<'a>) -> Option<Self> {
        let (last, earlier) = line.pipelines.split_last()?;
        let only_moves = |step: &Pipeline| step.commands.iter().all(|each| each.program() == Some("cd"));
        let mut commands = last.commands.clone();
        let destination = commands.last_mut()?.redirects.pop_if(|redirect| is_output(redirect));
        earlier.iter().all(only_moves).then(|| Self { commands, line: line.clone(), destination, context })
    }

    pub fn finish(mut self, saving: Option<&output::Request>) -> Option<Line> {
        let last = self.commands.last_mut()?;
        match saving {
            None => last.redirects.extend(self.destination),
            Some(_) if last.redirects.iter().any(is_output) => return None,
            Some(saving) => {
                let piped = self.commands.into_iter().fold(Line::default(), Line::pipe);
                self.commands = saving.redirect(piped)?.pipelines.pop()?.commands;
            }
        }
        self.line.pipelines.last_mut()?.commands = self.commands;
        Some(self.line)
    }

    pub fn call(&self, at: usize) -> Option<Call<'a>> {
        Call::new(&self.commands.get(at)?.words, self.context)
    }

    /// The catalogue's name for the first command; empty if that is not understood.
    pub fn source(&self) -> &'static str {
        self.call(0).map_or("", |call| call.name())
    }

    pub fn edit_at(&mut self, at: usize, edit: impl FnOnce(&mut Call) -> Option<()>) -> Option<()> {
        let mut call = self.call(at)?;
        edit(&mut call)?;
        self.commands[at].words = call.words;
        Some(())
    }

    /// Edits the first of these programs, even one that `xargs` or `-exec` runs.
    pub fn edit(&mut self, names: &[&str], edit: impl FnOnce(&mut Call) -> Option<()>) -> Option<()> {
        let fits = |call: &Call| names.contains(&call.name());
        let holds = |call: Call| fits(&call) || call.inner().is_some_and(|(_, inner)| fits(&inner));
        let at = (0..self.commands.len()).find(|&at| self.call(at).is_some_and(holds))?;
        self.edit_at(at, |call| match call.inner().filter(|_| !fits(call)) {
            Some((place, mut inner)) => edit(&mut inner).map(|()| call.splice(place, inner.words)),
            None => edit(call),
        })
    }

    pub fn role(&self, at: usize) -> Option<Role> {
        let call = self.call(at).filter(|call| at == 0 || call.paths().is_empty())?;
        let counts_from_start = call.value("-n").is_some_and(|count| count.starts_with(['+', '-']));
        match call.name() {
            "grep" if at > 0 && !call.has("-c -o -l -A -B -C") => Some(Role::Filter),
            "sort" => Some(Role::Sort),
            "head" | "tail" if !counts_from_start && !call.has("-c") => Some(Role::Limit),
            "wc" => Some(Role::Count),
            _ => None,
        }
    }

    /// The last stage with this role among those that end the pipeline.
    pub fn position(&self, role: Role) -> Option<usize> {
        let ending = (0..self.commands.len()).rev().map_while(|at| Some((at, self.role(at)?)));
        ending.take_while(|&(_, found)| found >= role).find(|&(_, found)| found == role).map(|(at, _)| at)
    }

    /// Takes out the stage with this role, unless the lines come from it.
    pub fn remove(&mut self, role: Role) -> Option<Command> {
        self.position(role).filter(|&at| at > 0).map(|at| self.commands.remove(at))
    }

    /// Whether each line of output stands for a file, which has lines of its own.
    pub fn lists_files(&self) -> bool {
        matches!(self.source(), "find" | "ls" | "du" | "wc")
            || self.call(0).is_some_and(|call| call.has("--files-with-matches"))
    }

    /// Whether the later stages only pick and order the first one's lines.
    pub fn is_plain(&self) -> bool {
        (1..self.commands.len()).all(|at| self.role(at).is_some())
    }

    /// Adds a stage before those that should work on its result.
    pub fn insert(&mut self, role: Role, command: Command, w: &Words) -> Option<()> {
        let later = (1..self.commands.len()).rev().take_while(|&at| self.role(at) > Some(role));
        let at = later.last().unwrap_or(self.commands.len());
        let feeder = self.call(at - 1);
        let never_ends = self.call(0).is_some_and(|call| call.stage.is_interactive());
        let gives_lines = !self.commands[at - 1].redirects.iter().any(is_output)
            && feeder.is_none_or(|call| {
                let is_quiet = call.name() != "ls" && call.has("-print0 --null --quiet");
                let streams = call.name() == "tail" || call.stage.entry.pack == "project";
                !is_quiet && (streams || !call.stage.is_interactive())
            });
        // After `rm *.log`, `except "keep"` is no wish to see less of its output.
        let is_about_output = self.only_reads() || (w.said("line+/output") && self.may_be_piped());
        (gives_lines && is_about_output && (role == Role::Filter || !never_ends))
            .then(|| self.commands.insert(at, command))
    }

    pub fn only_reads(&self) -> bool {
        (0..self.commands.len()).all(|at| self.call(at).is_some_and(|call| only_reads(&call)))
    }

    /// Builds, tests and unknown programs are often run for what they print.
    fn may_be_piped(&self) -> bool {
        self.commands.iter().all(|command| match self.context.lift(&command.words) {
            Some(stage) => stage.entry.pack == "project" || stage.entry.risk == Risk::Safe && is_safe(&stage),
            None => true,
        })
    }

    /// Whether the first line that reaches the end is a heading and not an item.
    pub fn has_heading(&self) -> bool {
        let Some(call) = self.call(0) else { return false };
        let is_folder =
            |path: &Word| path.as_str().is_some_and(|path| self.context.host.cwd.join(path).is_dir());
        let prints_one = match call.name() {
            "ps" => !call.has("--no-headers") && !call.value("-o").is_some_and(|list| list.ends_with('=')),
            "df" | "lsblk" | "free" => true,
            "ls" => call.has("-l") && !call.has("-d") && call.paths().iter().all(is_folder),
            _ => false,
        };
        prints_one && (1..self.commands.len()).all(|at| self.role(at) == Some(Role::Limit))
    }
}

fn only_reads(call: &Call) -> bool {
    match call.stage.of_kind(Kind::Command).count() {
        0 => call.stage.entry.risk == Risk::Safe && is_safe(&call.stage),
        1 => is_safe(&call.stage) && call.inner().is_some_and(|(_, inner)| only_reads(&inner)),
        _ => false,
    }
}

fn is_safe(stage: &crate::catalog::Stage) -> bool {
    let writes = |kind| matches!(kind, Kind::Overwrite | Kind::Append | Kind::Edit);
    stage.args.iter().all(|arg| arg.spec.traits().risk == Risk::Safe && !arg.kind.is_some_and(writes))
}

fn is_output(redirect: &Redirect<Word>) -> bool {
    matches!(redirect, Redirect::Write(Stream::Out, _) | Redirect::Append(Stream::Out, _))
}
