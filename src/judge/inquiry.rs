//! Walks a line's pipelines and commands.

use std::cell::OnceCell;
use std::mem::{replace, take};
use std::path::PathBuf;
use std::time::Instant;

use super::danger::Danger;
use super::effects::Doomed;
use super::findings::Findings;
use super::probe::Twin;
use super::protect::Protected;
use super::words::{Basis, Named, Words};
use super::world::World;
use super::{Action, Builtin, Invocation, Judge, Step};
use crate::catalog::{Behaviour, Capability, Kind, Reach, Stage};
use crate::syntax::{self, Command, Construct, Doubt, Host, Line, Parsed, Pipeline, Redirect, When, Word};

/// How deep commands may lie inside one another.
const MAX_DEPTH: usize = 16;
/// So many files take a few milliseconds, and give a preview that is already late something to show.
pub const ALWAYS_LISTED: usize = 1000;

pub struct Inquiry<'a> {
    pub judge: Judge<'a>,
    /// Follows `cd` and assignments along the line.
    pub host: Host,
    pub world: World,
    pub found: Findings,
    pub deadline: Instant,
    pub doomed: Vec<Doomed>,
    /// The stages of the command in hand.
    pub stages: Vec<Stage>,
    /// What feeds the command in hand, if all of that only reads.
    pub upstream: Option<Vec<Twin>>,
    /// Whether the line has fetched anything from the network so far.
    pub downloaded: bool,
    /// Present while a command is tried with placeholders: nothing is listed, and this notes what it would do to them.
    pub trial: Option<Trial>,
    /// When to stop listing operands, which leaves time to count those listed. `None` if a later command
    /// could depend on them.
    skip_after: Option<Instant>,
    protected: OnceCell<Protected>,
    depth: usize,
}

#[derive(Clone, Copy, Default)]
pub struct Trial {
    pub changes: bool,
    pub deletes: bool,
    /// It changes the paths that are supplied to it, not only others.
    pub changes_supplied: bool,
}

impl<'a> Inquiry<'a> {
    pub fn new(judge: Judge<'a>, deadline: Instant) -> Self {
        Self {
            judge,
            host: judge.host.clone(),
            world: World::default(),
            found: Findings::default(),
            deadline,
            doomed: Vec::new(),
            stages: Vec::new(),
            upstream: None,
            downloaded: false,
            trial: None,
            skip_after: None,
            protected: OnceCell::new(),
            depth: 0,
        }
    }

    pub fn finish(mut self) -> Findings {
        self.tally();
        let effects = &mut self.found.effects;
        if effects.list.iter().any(|effect| effect.action != Action::Delete) {
            let deleted = effects.list.iter().filter(|effect| effect.action == Action::Delete);
            effects.replaced = deleted
                .map(|effect| &effect.path)
                .filter(|path| self.world.node(path).is_some())
                .cloned()
                .collect();
        }
        self.found
    }

    pub fn protected(&self) -> &Protected {
        self.protected.get_or_init(|| Protected::new(self.judge.host, self.judge.settings))
    }

    /// Whether the budget is spent, which is then noted.
    pub fn is_late(&mut self) -> bool {
        let late = Instant::now() > self.deadline;
        if late {
            self.found.out_of_time();
        }
        late
    }

    /// Whether a wildcard's match that has been guarded may be left unlisted, for want of time.
    pub fn may_skip(&mut self, named: Named) -> bool {
        let skips = matches!(named.basis, Basis::Glob { .. })
            && self.found.effects.list.len() >= ALWAYS_LISTED
            && self.skip_after.is_some_and(|limit| Instant::now() > limit);
        if skips {
            self.found.out_of_time();
        }
        skips
    }

    pub fn line(&mut self, line: &Line) -> Vec<Step> {
        if line.pipelines.len() > 1 {
            self.found.needs(Reach::Extended, "a list of commands");
        }
        let mut steps = Vec::new();
        let mut skippable = Vec::new();
        for (index, pipeline) in line.pipelines.iter().enumerate() {
            let (listed, marks, changes) =
                (self.found.effects.list.len(), self.found.marks, self.world.count());
            // After `a && b ;` the line goes on whether or not `b` ran.
            if pipeline.when != When::Succeeded {
                self.world.doubtful.append(&mut skippable);
            }
            let is_last =
                self.depth == 0 && index + 1 == line.pipelines.len() && pipeline.commands.len() == 1;
            self.skip_after = is_last.then(|| self.halfway());
            let step = self.pipeline(pipeline);
            if pipeline.when == When::Succeeded {
                skippable.push(changes..self.world.count());
            }
            if self.world.has_guessed.take() && self.found.marks > marks {
                self.found.gap("what a later command changes depends on whether an earlier one is reached");
            }
            if pipeline.when == When::Failed && self.found.effects.list.len() > listed {
                self.found.gap("what follows || happens only after a failure");
            }
            self.carry_over(&step, &line.pipelines[index + 1..]);
            steps.push(step);
        }
        steps
    }

    pub fn partly_understood(&mut self, parsed: &Parsed) -> Vec<Step> {
        for construct in &parsed.foreign {
            self.found.doubt(format_args!("{construct} cannot be checked"));
        }
        for text in &parsed.nested {
            self.search_text(text);
        }
        if parsed.foreign.contains(&Construct::Group) && parsed.foreign.contains(&Construct::Background) {
            self.search_for_fork_bomb(&parsed.line);
        }
        // The constructs already say why nothing can be proved.
        let said = self.found.doubts.0.len();
        let steps = self.line(&parsed.line);
        self.found.doubts.0.truncate(said.max(1));
        steps
    }

    fn search_for_fork_bomb(&mut self, line: &Line) {
        let calls_itself = |pipeline: &Pipeline| match &pipeline.commands[..] {
            [.., first, second] => first == second && first.words.len() == 1,
            _ => false,
        };
        if line.pipelines.iter().any(calls_itself) {
            self.found.danger(Danger::ForkBomb);
        }
    }

    /// Searches shell text for danger.
    pub fn search_text(&mut self, text: &str) {
        if let Ok(parsed) = syntax::parse(text) {
            self.search(|inquiry| drop(inquiry.partly_understood(&parsed)));
        }
    }

    /// Examines something that cannot be proved harmless, keeping only what makes the verdict stricter still.
    pub fn search(&mut self, examine: impl FnOnce(&mut Self)) {
        let outer =
            (take(&mut self.found), take(&mut self.stages), take(&mut self.doomed), self.host.clone());
        let upstream = self.upstream.take();
        self.deeper(examine);
        let inner = replace(&mut self.found, outer.0);
        (self.stages, self.doomed, self.host, self.upstream) = (outer.1, outer.2, outer.3, upstream);
        self.found.destructive |= inner.destructive;
        inner.dangers.into_iter().for_each(|why| self.found.danger(why));
        inner.refusals.0.into_iter().for_each(|why| self.found.refuse(why));
    }

    pub fn deeper(&mut self, examine: impl FnOnce(&mut Self)) {
        if self.depth == MAX_DEPTH {
            return self.found.refuse(format_args!("commands are nested more than {MAX_DEPTH} deep"));
        }
        self.depth += 1;
        examine(self);
        self.depth -= 1;
    }

    fn pipeline(&mut self, pipeline: &Pipeline) -> Step {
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

    /// Applies what a step does to the shell itself, for the pipelines that follow it.
    fn carry_over(&mut self, step: &Step, later: &[Pipeline]) {
        let (Some(last), false) = (step.commands.last(), later.is_empty()) else { return };
        let only_on_success = later.iter().all(|pipeline| pipeline.when == When::Succeeded);
        let is_certain = step.commands.len() == 1
            && (step.when == When::Always || (step.when == When::Succeeded && only_on_success));
        if let Some(Builtin::Cd(folder)) = &last.builtin {
            if !is_certain {
                self.found.doubt("the folder that later commands run in depends on whether cd is reached");
            }
            if only_on_success || self.world.is_folder(folder) {
                let left = replace(&mut self.host.cwd, folder.clone());
                self.host.assign("OLDPWD", left.as_ref());
            }
        }
        let alters_shell =
            |stage: &Stage| stage.entry.capability == Capability::Shell && stage.entry.scope == Reach::Shell;
        if last.stages.first().is_some_and(alters_shell) || (last.argv.is_empty() && !last.env.is_empty()) {
            self.found.doubt("an earlier command may change how the shell reads the later ones");
            let exported = last.stages.iter().flat_map(|stage| stage.values(Kind::Assignment));
            let assigned = last.env.iter().map(|(name, value)| (name.as_str(), value.as_os_str()));
            for (name, value) in exported.filter_map(syntax::split_assignment).chain(assigned) {
                self.host.assign(name, value);
            }
        }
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
            let expansion = syntax::expand(word, &self.host, self.deadline);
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
                Some(doubt) => self.found.doubt(doubt),
                None => {}
            }
            if word.has_wildcard()
                && self.world.changed_paths().any(|path| syntax::leads_to(word, &self.host, path))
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
        if targets.argv.len() > 1 {
            self.found.doubt("a redirect's wildcard matches several files");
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

    fn destination(&mut self, cd: &Stage) -> Option<PathBuf> {
        let named = match cd.values(Kind::Read).next() {
            None => self.host.home.clone(),
            Some(dash) if dash == "-" => self.host.var("OLDPWD").map(PathBuf::from),
            Some(folder) => Some(folder.into()),
        };
        let Some(named) = named else {
            self.found.doubt("only your shell knows which folder that is");
            return None;
        };
        // A shell takes `..` off the path by which it came, not off the real one.
        let mut logical = self.host.logical_cwd();
        for name in &named {
            if name == ".." { _ = logical.pop() } else { logical.push(name) }
        }
        self.confine(Named::literal(&logical));
        Some(self.world.resolve(&self.host.cwd, &logical, true))
    }
}
