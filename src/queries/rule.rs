//! What a rule declares, and how it is tried.

pub use super::answer::left_over;
use super::build::cmd;
use super::output;
use crate::english::lexicon::{ARTICLE, ASKING, AUDIENCE, FIND, SHOW};
use crate::english::{Concept, Token, Window, Words};
use crate::syntax::Line;

pub struct Rule {
    pub name: &'static str,
    /// What the command does, for `--explain`.
    pub reason: &'static str,
    pub writes: bool,
    verb: Option<(Concept, Window)>,
    needs: &'static [Concept],
    absorbs: &'static [Concept],
    builder: Builder,
    excuse: Option<&'static str>,
}

type Stages = &'static [&'static str];

enum Builder {
    /// A pipeline with nothing of the request in it.
    Fixed {
        gnu: Stages,
        bsd: Stages,
    },
    Slots(fn(&mut Words) -> Option<Line>),
}

pub enum Attempt<'a> {
    Answered(Line),
    /// It built a command, but without these words.
    Left(Vec<&'a Token>),
    Unfit,
}

impl Rule {
    /// A rule whose command only reads. It absorbs `show` and its kin.
    pub const fn shows(name: &'static str, reason: &'static str) -> Self {
        let builder = Builder::Fixed { gnu: &[], bsd: &[] };
        Self { name, reason, writes: false, verb: None, needs: &[], absorbs: &[], builder, excuse: None }
    }

    /// A rule whose command changes something, and so answers only an order to do that.
    pub const fn changes(name: &'static str, reason: &'static str, verb: Concept) -> Self {
        Self { writes: true, ..Self::shows(name, reason) }.verb(verb, Window::Imperative)
    }

    pub const fn verb(self, verb: Concept, window: Window) -> Self {
        Self { verb: Some((verb, window)), ..self }
    }

    /// Concepts that must all be there, anywhere.
    pub const fn needs(self, needs: &'static [Concept]) -> Self {
        Self { needs, ..self }
    }

    /// Concepts that may be there without changing the answer.
    pub const fn absorbs(self, absorbs: &'static [Concept]) -> Self {
        Self { absorbs, ..self }
    }

    pub const fn builds(self, builder: fn(&mut Words) -> Option<Line>) -> Self {
        Self { builder: Builder::Slots(builder), ..self }
    }

    /// Why a request that is plainly for this rule may yet get no command.
    pub const fn otherwise(self, excuse: &'static str) -> Self {
        Self { excuse: Some(excuse), ..self }
    }

    pub const fn runs(self, stages: Stages) -> Self {
        self.runs_either(stages, stages)
    }

    /// No stages mean that the flavour has no such command.
    pub const fn runs_either(self, gnu: Stages, bsd: Stages) -> Self {
        Self { builder: Builder::Fixed { gnu, bsd }, ..self }
    }

    pub fn vocabulary(&self) -> impl Iterator<Item = Concept> {
        self.verb.map(|(verb, _)| verb).into_iter().chain(self.needs.iter().chain(self.absorbs).copied())
    }

    fn is_cued(&self, w: &mut Words) -> bool {
        let needs = self.needs.iter().map(|&need| (need, Window::Anywhere));
        self.verb.into_iter().chain(needs).all(|(concept, window)| w.cue(concept, window))
    }

    pub fn excuse(&self, mut w: Words) -> Option<&'static str> {
        self.excuse.filter(|_| {
            self.is_cued(&mut w) && super::account(w, &self.vocabulary().collect::<Vec<_>>()).is_ok()
        })
    }

    fn build<'a>(&self, mut w: Words<'a>, output: Option<&output::Request<'a>>) -> Option<(Line, Words<'a>)> {
        if let (Some(output), false) = (output, self.writes) {
            w = output.rest;
        }
        w.writes = self.writes;
        if !self.is_cued(&mut w) {
            return None;
        }
        // After `find …`, an order must be about what was found.
        let is_afterthought = self.writes
            && (w.opens_with(FIND)
                || w.opens_with(
                    "list/show/display/print/which/what/whats/files/folders/directories, how many",
                ));
        if is_afterthought
            && !w.said("it/them/their/its/those/these/each/ones/permission+/owner, find/print and")
        {
            return None;
        }
        self.vocabulary().for_each(|concept| w.reserve(concept));
        let line = match self.builder {
            Builder::Slots(build) => build(&mut w),
            Builder::Fixed { gnu, bsd } => {
                let stages = w.ground().gnu_or_bsd(gnu, bsd).iter().map(|stage| cmd(stage));
                Some(stages.fold(Line::default(), Line::pipe)).filter(|line| !line.pipelines.is_empty())
            }
        };
        let line = match output.filter(|_| !self.writes) {
            Some(output) => line.and_then(|line| output.redirect(line)),
            None => line,
        };
        Some((line?, w))
    }

    pub fn attempt<'a>(&self, w: Words<'a>, output: Option<&output::Request<'a>>) -> Attempt<'a> {
        let Some((line, mut w)) = self.build(w, output) else { return Attempt::Unfit };
        // `using awk` is accounted for by a command that uses it.
        let is_used = |token: &&Token| line.commands().any(|command| command.program() == Some(&token.key));
        w.after("using/with/via", |c| {
            c.skip(ARTICLE).token().filter(is_used).map(|_| c.maybe("command/utility/tool"))
        });
        let asking = [SHOW, ASKING, AUDIENCE].into_iter().filter(|_| !self.writes);
        let left = left_over(w, &self.vocabulary().chain(asking).collect::<Vec<_>>());
        if left.is_empty() { Attempt::Answered(line) } else { Attempt::Left(left) }
    }
}
