//! `oterminus eval`

mod files;
mod task;

use std::time::Instant;

use anyhow::Context;
use clap::Args;
use console::style;
use serde::Serialize;
use serde_json::json;

use self::files::Suite;
use self::task::Task;
use super::Status;
use crate::config::Planner;
use crate::interrupt::Watch;
use crate::judge::Judged;
use crate::plan::model;
use crate::request::Session;
use crate::syntax::{Host, Shell};
use crate::ui::{self, Terminal, View, escape};

const UNWRITABLE: &str = "cannot write the cases' files; check TMPDIR";

#[derive(Debug, Args)]
pub struct Eval {
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    /// Try this model by itself, without the rules
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// Stop after this many cases
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    limit: Option<u16>,
}

enum Case<'a> {
    Files(&'a files::Case),
    Task(&'a Task),
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Grade {
    Right,
    Wrong,
    /// Wrong, but marked as a guess.
    Guess,
    Declined,
}

#[derive(Serialize)]
struct Row<'a> {
    request: &'a str,
    grade: Grade,
    origin: Option<&'static str>,
    command: Option<String>,
    expected: &'a [String],
    /// Why there is no command.
    reason: Option<String>,
    seconds: f64,
}

impl Eval {
    pub fn run(self) -> anyhow::Result<Status> {
        let (suite, tasks) = (Suite::shipped()?, Task::shipped()?);
        let folder = tempfile::tempdir().context("cannot make a temporary folder; check TMPDIR")?;
        let root = folder.path().canonicalize()?;
        let mut session = Session { host: Host::at(root.join("files")), ..super::session(None)? };
        suite.furnish(&session.host.cwd).context(UNWRITABLE)?;
        // Roots of the user's own would shut out the temporary folder.
        session.settings.allowed_roots.clear();
        if self.model.is_some() {
            (session.settings.model, session.settings.planner) = (self.model, Planner::Model);
        }
        if let Err(problem) = settle_on_model(&mut session) {
            ui::warn(&problem);
            if session.settings.planner == Planner::Model {
                return Ok(Status::Failure);
            }
            session.settings.planner = Planner::Rules;
        }
        // Caught, so that the temporary folder is removed.
        let watch = Watch::start()?;
        let mut rows = Vec::new();
        let cases = suite.cases.iter().map(Case::Files).chain(tasks.iter().map(Case::Task));
        for case in cases.take(self.limit.map_or(usize::MAX, usize::from)) {
            let row = match case {
                Case::Files(case) => attempt(&case.ask, &case.accept, &session, |judged| {
                    case.accepts(judged, &session.judge())
                }),
                Case::Task(task) => {
                    session.host = task.furnish(&root.join(rows.len().to_string())).context(UNWRITABLE)?;
                    attempt(&task.request, std::slice::from_ref(&task.reference), &session, |judged| {
                        judged.command(Shell::Posix).is_some_and(|line| task.accepts(&line))
                    })
                }
            };
            if watch.interrupted() {
                return Ok(Status::Interrupted);
            }
            if !self.json {
                ui::print(&row.text())?;
            }
            rows.push(row);
        }
        let model = session.settings.model.as_deref().filter(|_| session.settings.planner != Planner::Rules);
        ui::print(&summary(&rows, model, self.json))?;
        Ok(Status::Success)
    }
}

/// How many cases there are, if they can be read.
pub fn count() -> anyhow::Result<usize> {
    Ok(Suite::shipped()?.cases.len() + Task::shipped()?.len())
}

/// Finds the model once, so that a server that is down is one message and not a row of failures.
fn settle_on_model(session: &mut Session) -> Result<(), String> {
    if session.settings.planner != Planner::Rules {
        let terminal = &mut Terminal::new(View::Preview);
        let name = model::ready(&session.host, &session.settings, &session.journal(), terminal)?;
        session.settings.model = Some(name);
    }
    Ok(())
}

fn attempt<'a>(
    request: &'a str,
    expected: &'a [String],
    session: &Session,
    accepts: impl Fn(&Judged) -> bool,
) -> Row<'a> {
    let start = Instant::now();
    let answer = session.answer(request, &mut Terminal::new(View::Preview));
    let seconds = start.elapsed().as_secs_f64();
    let grade = match answer.command() {
        None => Grade::Declined,
        Some((_, judged)) if accepts(judged) => Grade::Right,
        Some((proposal, _)) if proposal.guess => Grade::Guess,
        Some(_) => Grade::Wrong,
    };
    Row {
        request,
        grade,
        origin: answer.proposal().map(|proposal| proposal.origin.name()),
        command: answer.judged().and_then(|judged| judged.command(Shell::Posix)),
        expected,
        reason: answer.reasons().first().filter(|_| grade == Grade::Declined).cloned(),
        seconds,
    }
}

impl Row<'_> {
    fn text(&self) -> String {
        let label = match self.grade {
            Grade::Right => return format!("{}     {}\n", style("right").green(), self.request),
            Grade::Wrong => style("wrong   ").red(),
            Grade::Guess => style("guess   ").yellow(),
            Grade::Declined => style("declined").dim(),
        };
        let given = escape(self.command.as_ref().or(self.reason.as_ref()).map_or("", String::as_str));
        let expected = self.expected.first().map_or("", String::as_str);
        format!("{label}  {}\n            got   {given}\n            want  {expected}\n", self.request)
    }
}

fn summary(rows: &[Row], model: Option<&str>, as_json: bool) -> String {
    let [right, wrong, guess, declined] = [Grade::Right, Grade::Wrong, Grade::Guess, Grade::Declined]
        .map(|grade| rows.iter().filter(|row| row.grade == grade).count());
    let by_model = rows.iter().filter(|row| row.origin == Some("model"));
    let mut times: Vec<_> = by_model.map(|row| row.seconds).collect();
    times.sort_by(f64::total_cmp);
    let median = times.get(times.len() / 2);
    if as_json {
        let totals = json!({ "right": right, "wrong": wrong, "guess": guess, "declined": declined });
        let all = json!({ "schema": 1, "model": model, "totals": totals, "median_model_seconds": median, "cases": rows });
        return ui::json_line(all);
    }
    let who = match (model, median) {
        (Some(model), Some(median)) => {
            format!("{} answered {}, in a median of {median:.1} s", escape(model), times.len())
        }
        _ => "No model answered".into(),
    };
    let total = rows.len();
    format!(
        "\n{right} of {total} right, {wrong} wrong, {guess} wrong but marked as a guess, {declined} declined.\n{who}.\n"
    )
}
