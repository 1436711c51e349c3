//! A sure answer from the tasks or the queries, or else the reason that there is none, with choices.

use super::choice::{Choice, ChoiceSource, Choices, Hole};
use super::{Context, Declined, Origin, Proposal, Source, partial, readings};
use crate::catalog::Flavour;
use crate::english::lexicon::SHOW;
use crate::english::{Sentence, Token, Words, clause, tokenise};
use crate::ground::Ground;
use crate::queries::{self, output};
use crate::syntax::{Line, Word, is_hidden_char};
use crate::tasks::{self, Library, Reading, Task};

/// No request that could be accounted for is longer.
const MAX_REQUEST_BYTES: usize = 1000;

#[derive(Clone, Copy)]
pub struct Planner<'a> {
    pub ground: &'a Ground<'a>,
    pub library: &'a Library,
}

pub struct Answer {
    pub line: Line,
    pub does: String,
    pub trace: Vec<String>,
    pub writes: bool,
    pub warnings: Vec<String>,
    /// The words for what a next step may call `it`.
    pub subject: Vec<Token>,
}

pub enum Miss {
    /// The closest task or query does not account for these words. There may be none.
    Left(Vec<String>),
    /// Every word was understood, and this stands in the way.
    Cause(String),
}

/// Who is asked.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Among {
    #[default]
    All,
    Queries,
}

pub fn plan(request: &str, context: &Context) -> Result<Proposal, Declined> {
    Planner {
        ground: &Ground::new(context.host, Flavour::of(context.host, "find")),
        library: context.library,
    }
    .plan(request)
}

impl Planner<'_> {
    pub fn plan(self, request: &str) -> Result<Proposal, Declined> {
        let declined =
            |reason| Declined { trace: vec!["rules:declined".into()], ..Declined::because(reason) };
        let sentence = self.read(request).map_err(|reason| declined(reason.into()))?;
        let reading = Reading::new(&sentence, self.library);
        let (left, cause) = match self.ask(&sentence, Some(&reading)) {
            Ok(answer) => return Ok(self.propose(answer)),
            Err(Miss::Cause(cause)) => (Vec::new(), Some(cause)),
            Err(Miss::Left(left)) => (left, None),
        };
        let reason = match (readings::again(self, &sentence, &left), cause) {
            (Ok(answer), _) => return Ok(self.propose(answer)),
            (_, Some(cause)) | (Err(Miss::Cause(cause)), None) => cause,
            _ if left.is_empty() => "no built-in rule does that".into(),
            _ => format!("the built-in rules do not understand \"{}\" here", left.join("\", \"")),
        };
        let mut choices = choices(&reading);
        choices.list.splice(..0, partial::choice(&sentence));
        Err(Declined { choices, ..declined(reason) })
    }

    fn propose(self, Answer { line, does, trace, mut warnings, .. }: Answer) -> Proposal {
        let programs = line
            .commands()
            .filter_map(|command| command.words.iter().filter_map(Word::as_str).find(|word| *word != "sudo"));
        warnings.extend(
            programs.filter(|program| !program.starts_with('-') && self.ground.lacks(program)).take(1).map(
                |program| {
                    let advice = self.installation(program).map(|line| format!("; `{line}` installs it"));
                    format!("{program} is not installed{}", advice.unwrap_or_default())
                },
            ),
        );
        Proposal { reason: Some(does), trace, warnings, ..Proposal::new(Source::of(line), Origin::Rule) }
    }

    /// The command that installs a program here.
    pub fn installation(self, program: &str) -> Option<Line> {
        let package = Token::literal(self.ground.package_of(program)?);
        let sentence =
            Sentence::new([tokenise("install the system package"), vec![package]].concat(), self.ground)?;
        Reading::new(&sentence, self.library).line_of("package-install")
    }

    pub fn read(&self, request: &str) -> Result<Sentence<'_>, &'static str> {
        if request.trim().contains(|c| c != '\t' && is_hidden_char(c)) {
            return Err("the request holds a control or invisible character");
        }
        let sentence =
            (request.len() <= MAX_REQUEST_BYTES).then(|| Sentence::new(tokenise(request), self.ground));
        sentence.flatten().ok_or("the built-in rules read requests of 1 to 63 words and at most 1,000 bytes")
    }

    /// The answer to a sentence as it stands.
    pub fn answer(self, sentence: &Sentence, among: Among) -> Result<Answer, Miss> {
        self.ask(sentence, (among == Among::All).then(|| Reading::new(sentence, self.library)).as_ref())
    }

    /// Tasks go first: each has a narrow subject, whereas a query takes any path or text.
    fn ask(self, sentence: &Sentence, reading: Option<&Reading>) -> Result<Answer, Miss> {
        let words = Words::new(sentence);
        let near = match reading.map_or(Err(tasks::Miss::Unfit), |reading| by_task(reading, words)) {
            Ok(found) => return Ok(self.of_task(found)),
            Err(tasks::Miss::Torn(one, other)) => {
                return Err(Miss::Cause(format!("that could mean to {} or to {}", one.does, other.does)));
            }
            Err(miss) => miss,
        };
        // A query takes its parts in any order, and so would read two requests as one.
        let whole = if clause::changes_subject(sentence) {
            Err(queries::Miss::Left(Vec::new()))
        } else {
            queries::answer(sentence)
        };
        let left = match (whole, &near) {
            (Ok(found), _) => {
                let (does, trace, writes) = (found.does.into(), found.trace(), found.writes);
                return Ok(Answer {
                    line: found.line,
                    does,
                    trace,
                    writes,
                    warnings: Vec::new(),
                    subject: Vec::new(),
                });
            }
            (Err(queries::Miss::Cause(cause)), _) => return Err(Miss::Cause(cause)),
            (Err(_), tasks::Miss::Lacks(task, slot)) => {
                return Err(Miss::Cause(format!("to {}, say which {}", task.does, slot.replace('-', " "))));
            }
            (Err(queries::Miss::Left(words)), _) => Some(words),
            (Err(queries::Miss::Unfit), _) => None,
        };
        let near = if let tasks::Miss::Left(words) = near { Some(words) } else { None };
        let unread =
            || queries::left_over(words, &[SHOW]).into_iter().map(|token| token.text.clone()).collect();
        Err(Miss::Left(near.into_iter().chain(left).min_by_key(Vec::len).unwrap_or_else(unread)))
    }

    fn of_task(self, tasks::Answer { task, line, has_context, subject }: tasks::Answer) -> Answer {
        let mut trace = vec![format!("route:{}", task.subject), format!("rule:{}", task.id)];
        trace.extend(has_context.then(|| "drop:remark".into()));
        let (does, warnings) = (task.does.clone(), task.note.iter().cloned().collect());
        Answer { line, does, trace, writes: !task.is_look(), warnings, subject }
    }
}

/// Any look may end with `and save it to FILE`.
fn by_task(reading: &Reading, words: Words) -> Result<tasks::Answer, tasks::Miss> {
    let saved = || {
        let output = output::Request::read(words)?;
        let found = reading.answer(output.rest.claimed()).ok().filter(|found| found.task.is_look())?;
        Some(tasks::Answer { line: output.redirect(found.line)?, ..found })
    };
    reading.answer(0).or_else(|miss| saved().ok_or(miss))
}

pub(super) fn choices(reading: &Reading) -> Choices {
    let found = reading.choices(|name, candidates| {
        let hole = Hole { name: name.into(), candidates };
        (hole.part(), hole)
    });
    let choice = |(task, line, holes): (&Task, _, _)| Choice {
        id: task.id.clone(),
        does: task.does.clone(),
        source: ChoiceSource::Task,
        line,
        holes,
    };
    Choices { list: found.into_iter().map(choice).collect(), concepts: reading.concepts() }
}
