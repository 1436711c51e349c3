//! A model's command as the transforms see it, and what they may consult.

use std::ffi::OsString;
use std::ops::Range;

use super::asked::{Asked, Name};
use crate::catalog::{Arg, Behaviour, Catalog, Kind, Meaning, Stage};
use crate::ground::Ground;
use crate::judge::{Judge, Judged};
use crate::plan::Context;
use crate::plan::rules::partial::Partial;
use crate::syntax::{Command, Line, Malformed, Parsed, Part, Redirect, Word, parse};

pub struct Scene<'a> {
    pub context: Context<'a>,
    pub ground: &'a Ground<'a>,
    pub judge: &'a Judge<'a>,
    pub asked: &'a Asked,
    /// The example that the model was shown, if the rules made it from this request.
    pub partial: Option<&'a Partial>,
}

pub struct Draft {
    pub text: String,
    pub parsed: Result<Parsed, Malformed>,
    /// The catalogued programs in it, those inside `xargs` and `-exec` too.
    pub calls: Vec<Call>,
    pub judged: Judged,
    pub logprob: Option<f64>,
}

pub struct Call {
    pub stage: Stage,
    /// Which of the line's commands holds it, and at which word it starts.
    command: usize,
    offset: usize,
    /// A pipe, a redirect or an outer command supplies its input.
    pub is_fed: bool,
}

impl Draft {
    pub fn new(text: String, logprob: Option<f64>, scene: &Scene) -> Self {
        let parsed = parse(&text);
        let calls =
            parsed.as_ref().map(|parsed| calls(&parsed.line, scene.context.catalog)).unwrap_or_default();
        Self { judged: scene.judge.text(&text), text, parsed, calls, logprob }
    }

    pub fn commands(&self) -> impl Iterator<Item = &Command> {
        self.parsed.iter().flat_map(|parsed| parsed.line.commands())
    }

    /// Every word and redirect target, without its quotes.
    pub fn words(&self) -> impl Iterator<Item = String> {
        let targets =
            self.commands().flat_map(|command| &command.redirects).filter_map(|redirect| redirect.target());
        self.commands().flat_map(|command| &command.words).chain(targets).map(spelling)
    }

    pub fn args(&self) -> impl Iterator<Item = (&Call, &Arg)> {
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

    /// The line's text with some of a call's words replaced.
    pub fn splice(
        &self,
        call: &Call,
        words: Range<usize>,
        with: impl IntoIterator<Item = Word>,
    ) -> Option<String> {
        let mut line = self.line()?.clone();
        let command =
            line.pipelines.iter_mut().flat_map(|pipeline| &mut pipeline.commands).nth(call.command)?;
        command.words.splice(call.offset + words.start..call.offset + words.end, with);
        Some(line.to_string())
    }

    /// The line's text with a new value for an argument, unless that shares a word with its flag.
    pub fn with_value(&self, call: &Call, arg: &Arg, value: Word) -> Option<String> {
        let end = arg.words.end;
        let is_whole = !arg.is_default() && call.stage.argv.get(end - 1) == arg.value.as_ref();
        is_whole.then(|| self.splice(call, end - 1..end, [value]))?
    }

    pub fn with_flag(&self, call: &Call, flag: &str) -> Option<String> {
        let after_name = call.stage.entry.name.split(' ').count();
        self.splice(call, after_name..after_name, [flag.into()])
    }
}

impl Call {
    pub fn is(&self, name: &str) -> bool {
        self.stage.entry.name == name
    }

    pub fn has(&self, spelling: &str) -> bool {
        self.stage.flags().any(|flag| flag.is_spelled(spelling))
    }

    /// The path that the argument gives, if it has to exist for the call to work.
    pub fn needed_path<'a>(&self, arg: &'a Arg) -> Option<&'a str> {
        use Behaviour::{Compress, Copy, Move, Tar, Unzip, Zip};
        let creates = self.stage.means(Meaning::Create);
        let is_needed = match (arg.kind?, self.stage.entry.behaviour) {
            (Kind::Read | Kind::Edit | Kind::Chmod | Kind::Chown, _) => true,
            (Kind::Source, Some(Copy | Move | Compress | Zip)) | (Kind::Archive, Some(Unzip)) => true,
            (Kind::Source, Some(Tar)) => creates && self.stage.of_kind(Kind::Target).next().is_none(),
            (Kind::Archive, Some(Tar)) => !creates,
            (kind, _) => kind.deletes(),
        };
        let path = arg.value.as_deref()?.to_str()?;
        (is_needed && path != "-" && !path.contains(['$', '{', '`', '<'])).then_some(path)
    }
}

/// Whether the stage removes files as its purpose, unlike `mv` or `gzip`.
pub fn deletes(stage: &Stage) -> bool {
    let removes = |arg: &Arg| arg.kind.is_some_and(Kind::deletes) || arg.means(Meaning::Delete);
    let always = stage.entry.operands.iter().any(|operand| operand.kind.deletes())
        || matches!(stage.entry.behaviour, Some(Behaviour::GitClean | Behaviour::GitRm));
    let spares = stage.means(Meaning::DryRun) || stage.means(Meaning::Staged);
    !spares && (always || stage.args.iter().any(|arg| removes(arg) || arg.means(Meaning::RemoveSources)))
}

/// The catalogued programs of a line, with nothing expanded, so that arguments and words correspond.
pub fn calls(line: &Line, catalog: &Catalog) -> Vec<Call> {
    let commands = line.pipelines.iter().flat_map(|pipeline| pipeline.commands.iter().enumerate());
    let mut found = Vec::new();
    for (index, (place, command)) in commands.enumerate() {
        let argv: Vec<OsString> = command.words.iter().map(|word| spelling(word).into()).collect();
        let is_fed =
            place > 0 || command.redirects.iter().any(|redirect| matches!(redirect, Redirect::Read(_)));
        let mut pending = vec![(0, argv.len())];
        while let Some((offset, end)) = pending.pop() {
            let Some(stage) = argv.get(offset..end).and_then(|argv| catalog.lift(argv)) else { continue };
            let inner = stage.of_kind(Kind::Command).map(|arg| stage.command_words(arg));
            pending.extend(inner.map(|words| (offset + words.start, offset + words.end)));
            found.push(Call { stage, command: index, offset, is_fed: is_fed || offset > 0 });
        }
    }
    found
}

pub fn spelling(word: &Word) -> String {
    let piece = |part: &Part| match part {
        Part::Text(text) => String::from_utf8_lossy(text).into_owned(),
        Part::Wildcard(text) | Part::Foreign(text) => text.clone(),
        Part::Home => "~".into(),
        Part::Variable { name, .. } => format!("${name}"),
    };
    word.parts().iter().map(piece).collect()
}
