//! A model's command as the transforms see it, and what they may consult.

use super::asked::{Asked, Name};
use super::retrieve::Nearby;
use crate::catalog::{Arg, Behaviour, Kind, Meaning, Stage};
use crate::edit::{Call, Site, as_written, sites};
use crate::ground::Ground;
use crate::judge::{Judge, Judged};
use crate::plan::Context;
use crate::syntax::{Command, Line, Malformed, Parsed, Word, parse};

pub struct Scene<'a> {
    pub context: Context<'a>,
    pub ground: &'a Ground<'a>,
    pub judge: &'a Judge<'a>,
    pub asked: &'a Asked,
    pub nearby: &'a Nearby,
}

pub struct Draft<'a> {
    pub text: String,
    pub parsed: Result<Parsed, Malformed>,
    /// The catalogued programs in it, those inside `xargs` and `-exec` too.
    pub calls: Vec<Site<'a>>,
    pub judged: Judged,
    pub logprob: Option<f64>,
}

impl<'a> Draft<'a> {
    pub fn new(text: String, logprob: Option<f64>, scene: &Scene<'a>) -> Self {
        let parsed = parse(&text);
        let calls =
            parsed.as_ref().map(|parsed| sites(&parsed.line, scene.context.catalog)).unwrap_or_default();
        Self { judged: scene.judge.text(&text), text, parsed, calls, logprob }
    }

    pub fn commands(&self) -> impl Iterator<Item = &Command> {
        self.parsed.iter().flat_map(|parsed| parsed.line.commands())
    }

    /// Every word and redirect target, without its quotes.
    pub fn words(&self) -> impl Iterator<Item = String> {
        let targets =
            self.commands().flat_map(|command| &command.redirects).filter_map(|redirect| redirect.target());
        self.commands().flat_map(|command| &command.words).chain(targets).map(as_written)
    }

    pub fn args(&self) -> impl Iterator<Item = (&Site<'a>, &Arg)> {
        self.calls.iter().flat_map(|call| call.stage.args.iter().map(move |arg| (call, arg)))
    }

    /// Whether the name is used, alone or as part of a longer word.
    pub fn uses(&self, name: &Name) -> bool {
        self.words().any(|word| word.contains(name.path.trim_start_matches("./")))
    }

    /// The line, if rendering it again would lose nothing.
    pub fn line(&self) -> Option<&Line> {
        self.parsed.as_ref().ok().filter(|parsed| parsed.foreign.is_empty()).map(|parsed| &parsed.line)
    }

    /// The line's text after an edit of one of its calls.
    pub fn edit(&self, site: &Site, edit: impl FnOnce(&mut Call) -> Option<()>) -> Option<String> {
        let mut line = self.line()?.clone();
        site.edit(line.pipelines.iter_mut().flat_map(|pipeline| &mut pipeline.commands), edit)?;
        Some(line.to_string())
    }

    /// The line's text with a new value for an argument, unless that shares a word with its flag.
    pub fn with_value(&self, site: &Site, arg: &Arg, value: Word) -> Option<String> {
        self.edit(site, |call| call.place_of(arg).map(|at| call.splice(at..at + 1, [value])))
    }

    /// The line's text with a flag that it lacks, which may have a value attached.
    pub fn with_flag(&self, site: &Site, flag: &str) -> Option<String> {
        self.edit(site, |call| (!call.has(flag.get(..2)?)).then(|| call.add(flag)))
    }
}

/// The path that the argument gives, if it has to exist for the stage to work.
pub fn needed_path<'a>(stage: &Stage, arg: &'a Arg) -> Option<&'a str> {
    use Behaviour::{Compress, Copy, Move, Tar, Unzip, Zip};
    let creates = stage.means(Meaning::Create);
    let is_needed = match (arg.kind?, stage.entry.behaviour) {
        (Kind::Read | Kind::Edit | Kind::Chmod | Kind::Chown, _) => true,
        (Kind::Source, Some(Copy | Move | Compress | Zip)) | (Kind::Archive, Some(Unzip)) => true,
        (Kind::Source, Some(Tar)) => creates && stage.of_kind(Kind::Target).next().is_none(),
        (Kind::Archive, Some(Tar)) => !creates,
        (kind, _) => kind.deletes(),
    };
    let path = arg.value.as_deref()?.to_str()?;
    (is_needed && path != "-" && !path.contains(['$', '{', '`', '<'])).then_some(path)
}

/// Whether the stage removes files as its purpose, unlike `mv` or `gzip`.
pub fn deletes(stage: &Stage) -> bool {
    let removes = |arg: &Arg| arg.kind.is_some_and(Kind::deletes) || arg.means(Meaning::Delete);
    let always = stage.entry.operands.iter().any(|operand| operand.kind.deletes())
        || matches!(stage.entry.behaviour, Some(Behaviour::GitClean | Behaviour::GitRm));
    let spares = stage.means(Meaning::DryRun) || stage.means(Meaning::Staged);
    !spares && (always || stage.args.iter().any(|arg| removes(arg) || arg.means(Meaning::RemoveSources)))
}
