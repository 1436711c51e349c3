//! Expands and judges the commands of one pipeline, with their redirects.

use std::mem::take;
use std::path::PathBuf;

use super::inquiry::Inquiry;
use super::probe::Twin;
use super::words::{Basis, Named, Words};
use super::{Builtin, Invocation, Step};
use crate::catalog::{Behaviour, Kind, Reach, Stage};
use crate::syntax::{self, Command, Doubt, Pipeline, Redirect, Word};

impl Inquiry<'_> {
    pub fn pipeline(&mut self, pipeline: &Pipeline) -> Step {
        if pipeline.commands.len() > 1 {
            self.found.needs(Reach::Extended, "a pipeline");
        }
        self.upstream = Some(Vec::new());
        let mut commands = Vec::new();
        for command in &pipeline.commands {
            let (marks, before) = (self.found.marks, self.upstream.clone());
            let invocation = self.command(command);
            let twin = Twin::of(&invocation, &self.host.cwd).filter(|_| self.found.marks == marks);
            self.upstream = before.zip(twin).map(|(before, twin)| [before, vec![twin]].concat());
            if invocation.builtin.is_some() && (pipeline.commands.len() > 1 || !command.redirects.is_empty())
            {
                self.found.needs(Reach::Shell, "a built-in with a pipe or a redirect");
            }
            commands.push(invocation);
        }
        Step { when: pipeline.when, commands }
    }

    fn command(&mut self, command: &Command) -> Invocation {
        let words = self.expand(&command.words);
        let mut env = Vec::new();
        for (name, value) in &command.assignments {
            env.push((name.clone(), self.expand([value]).argv.pop().unwrap_or_default()));
            if words.argv.is_empty() {
                self.found.needs(Reach::Shell, "setting a variable");
            } else {
                self.variable(name);
            }
        }
        let redirects: Vec<_> = command.redirects.iter().map(|redirect| self.redirect(redirect)).collect();
        if let Some(Redirect::Read(file)) =
            redirects.iter().rfind(|redirect| matches!(redirect, Redirect::Read(_)))
        {
            self.upstream = Twin::reading(file, &self.host, self.judge.catalog).map(|twin| vec![twin]);
        }
        let program = self.call(&words);
        let stages = take(&mut self.stages);
        let builtin = stages.first().and_then(|stage| self.builtin(stage));
        let interactive = stages.iter().any(Stage::is_interactive);
        let program = program.filter(|_| builtin.is_none());
        Invocation { env, argv: words.argv, program, builtin, redirects, interactive, stages }
    }

    fn expand<'w>(&mut self, source: impl IntoIterator<Item = &'w Word>) -> Words {
        let mut words = Words::default();
        for word in source {
            let expansion = syntax::expand(word, &self.host, self.budget.deadline);
            let basis = match &expansion.doubt {
                Some(Doubt::Foreign(_)) => Basis::Foreign,
                Some(Doubt::Unseen(_)) => Basis::Assumed,
                _ if word.has_wildcard() => Basis::of_glob(word),
                _ => Basis::Literal,
            };
            match expansion.doubt {
                Some(limit @ Doubt::TooManyMatches) => self.found.refuse(limit),
                Some(slow @ Doubt::TooSlow) => {
                    self.found.out_of_time();
                    self.found.doubt(slow);
                }
                // Undo is ready for any step to fail.
                Some(stop @ Doubt::Unmatched(_)) => self.found.warnings.add(stop),
                Some(doubt) => self.found.doubt(doubt),
                None => {}
            }
            if word.has_wildcard()
                && self.world.changed_paths().any(|path| syntax::leads_to(word, &self.host, &path))
            {
                let word = word.render(self.host.shell);
                self.found.doubt(format_args!("an earlier part of the line changes what {word} matches"));
            }
            expansion.values.into_iter().for_each(|value| words.push(value, basis));
        }
        words
    }

    fn redirect(&mut self, redirect: &Redirect<Word>) -> Redirect<PathBuf> {
        self.found.needs(Reach::Extended, "a redirect");
        let targets = self.expand(redirect.target());
        if redirect.target().is_some() && targets.argv.len() != 1 {
            self.found.doubt("a redirect's wildcard does not match exactly one file");
        }
        let kind = match redirect {
            Redirect::Write(..) => Kind::Overwrite,
            Redirect::Append(..) => Kind::Append,
            Redirect::Read(_) | Redirect::Join { .. } => Kind::Read,
        };
        targets.iter().for_each(|target| self.redirect_target(kind, target));
        redirect.map(|_| targets.argv.first().map(PathBuf::from).unwrap_or_default())
    }

    fn redirect_target(&mut self, kind: Kind, target: Named) {
        if ["/dev/tcp", "/dev/udp"].iter().any(|socket| PathBuf::from(target.text).starts_with(socket)) {
            self.found.doubt("a shell opens a network connection for that redirect");
        }
        self.confine(target);
        self.write(kind, target);
    }

    fn builtin(&mut self, stage: &Stage) -> Option<Builtin> {
        match stage.entry.behaviour? {
            Behaviour::Clear => Some(Builtin::Clear),
            Behaviour::Cd => Some(Builtin::Cd(self.destination(stage)?)),
            _ => None,
        }
    }
}
