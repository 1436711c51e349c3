//! Commands, pipelines and lists.

use super::{Part, Word};

/// Pipelines joined by `;`, `&&` or `||`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Line {
    pub pipelines: Vec<Pipeline>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pipeline {
    /// The first pipeline of a line has `Always`.
    pub when: When,
    pub commands: Vec<Command>,
}

/// What the status of the pipeline before must be for this one to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum When {
    Always,
    Succeeded,
    Failed,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Command {
    pub assignments: Vec<(String, Word)>,
    pub words: Vec<Word>,
    pub redirects: Vec<Redirect<Word>>,
}

/// `T` is a [`Word`] as written, and a path once expanded. `&> f` is kept as `> f 2>&1`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Redirect<T> {
    Read(T),
    Write(Stream, T),
    Append(Stream, T),
    /// `2>&1` is `Join { from: Err, to: Out }`.
    Join {
        from: Stream,
        to: Stream,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Out,
    Err,
}

impl When {
    pub fn operator(self) -> &'static str {
        match self {
            Self::Always => ";",
            Self::Succeeded => "&&",
            Self::Failed => "||",
        }
    }
}

impl<T> Redirect<T> {
    pub fn target(&self) -> Option<&T> {
        match self {
            Self::Read(target) | Self::Write(_, target) | Self::Append(_, target) => Some(target),
            Self::Join { .. } => None,
        }
    }

    pub fn map<U>(&self, convert: impl FnOnce(&T) -> U) -> Redirect<U> {
        match self {
            Self::Read(target) => Redirect::Read(convert(target)),
            Self::Write(stream, target) => Redirect::Write(*stream, convert(target)),
            Self::Append(stream, target) => Redirect::Append(*stream, convert(target)),
            &Self::Join { from, to } => Redirect::Join { from, to },
        }
    }
}

impl Command {
    pub fn new(program: &str) -> Self {
        Self::default().arg(program)
    }

    pub fn arg(mut self, word: impl Into<Word>) -> Self {
        self.words.push(word.into());
        self
    }

    pub fn args<W: Into<Word>>(mut self, words: impl IntoIterator<Item = W>) -> Self {
        self.words.extend(words.into_iter().map(Into::into));
        self
    }

    pub fn redirect(mut self, redirect: Redirect<Word>) -> Self {
        self.redirects.push(redirect);
        self
    }

    pub fn pipe(self, next: Command) -> Line {
        Line::from(self).pipe(next)
    }

    /// The program's name, unless an expansion gives it.
    pub fn program(&self) -> Option<&str> {
        self.words.first()?.as_str()
    }
}

impl Line {
    /// `self | next`
    pub fn pipe(mut self, next: Command) -> Self {
        match self.pipelines.last_mut() {
            Some(last) => last.commands.push(next),
            None => return next.into(),
        }
        self
    }

    /// `self && next`
    pub fn and(mut self, next: impl Into<Line>) -> Self {
        let mut added = next.into().pipelines;
        if let (Some(first), false) = (added.first_mut(), self.pipelines.is_empty()) {
            first.when = When::Succeeded;
        }
        self.pipelines.extend(added);
        self
    }

    /// Its arguments, programs and the targets of its redirects.
    pub fn words(&self) -> impl Iterator<Item = &Word> {
        self.commands().flat_map(|command| {
            command.words.iter().chain(command.redirects.iter().filter_map(Redirect::target))
        })
    }

    pub fn has_foreign(&self) -> bool {
        self.words().flat_map(Word::parts).any(|part| matches!(part, Part::Foreign(_)))
    }

    pub fn commands(&self) -> impl Iterator<Item = &Command> {
        self.pipelines.iter().flat_map(|pipeline| &pipeline.commands)
    }
}

impl From<Command> for Line {
    fn from(command: Command) -> Self {
        Self { pipelines: vec![Pipeline { when: When::Always, commands: vec![command] }] }
    }
}
