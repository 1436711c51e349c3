//! Annotates each stage, flag and operand from the catalogue or a manual page, and gives the policy's reading.

use std::collections::HashSet;

use console::measure_text_width;

use super::layout::{INDENT, folded, width};
use super::{columns, escape};
use crate::catalog::{Arg, Kind, Risk, Spec, Stage};
use crate::judge::{Invocation, Judged, Outcome, Step};
use crate::request::{Answer, Session};
use crate::sheets::manual::Manual;
use crate::syntax::{Command, Host, Redirect, Shell, Stream, When, Word};

/// A glob may give thousands of operands.
const MAX_OPERANDS: usize = 3;
const LEAST_WIDTH: usize = 60;
const UNKNOWN: &str = "not in the catalogue";

/// What follows the preview under `--explain`.
pub fn explanation(answer: &Answer, session: &Session) -> String {
    let Some((proposal, judged)) = answer.command() else { return String::new() };
    let mut out = table(&parts(judged, &session.host));
    let why = proposal.reason.as_deref().unwrap_or("it is the command as it was given");
    let trace = (!proposal.trace.is_empty()).then(|| ("trace", proposal.trace.join(", ")));
    let facts = [("why", why.into()), ("risk", risk(judged)), ("policy", policy(judged, session))];
    out.push_str(&table(
        &facts.into_iter().chain(trace).map(|(name, text)| (name.to_owned(), text)).collect::<Vec<_>>(),
    ));
    out
}

/// Each stage, flag and operand with its meaning. Nothing if no program of the line is known at all.
pub fn annotations(judged: &Judged, host: &Host) -> String {
    let rows = parts(judged, host);
    let unknown = rows.iter().filter(|(_, meaning)| meaning == UNKNOWN).count();
    let programs = judged.invocations().filter(|invocation| !invocation.argv.is_empty()).count();
    if unknown < programs { table(&rows) } else { String::new() }
}

fn parts(judged: &Judged, host: &Host) -> Vec<(String, String)> {
    let mut rows = Vec::new();
    // One round of a loop stands for the others.
    let mut seen = HashSet::new();
    for step in judged.steps().iter().filter(|step| judged.line().is_some() || seen.insert(shape(step))) {
        for (index, invocation) in step.commands.iter().enumerate() {
            let joint = match (index, step.when) {
                _ if rows.is_empty() => None,
                (1.., _) => Some(("|", "feeds that output to")),
                (0, When::Always) => Some((";", "then")),
                (0, When::Succeeded) => Some(("&&", "then, if that succeeds")),
                (0, When::Failed) => Some(("||", "then, if that fails")),
            };
            rows.extend(joint.map(|(operator, meaning)| (operator.to_owned(), meaning.to_owned())));
            command(invocation, host, &mut rows);
        }
    }
    rows
}

/// A step's programs and flags, without their values.
fn shape(step: &Step) -> Vec<String> {
    let words = |invocation: &Invocation| {
        let flags = invocation
            .stages
            .iter()
            .flat_map(|stage| [&*stage.name].into_iter().chain(stage.flags().map(|flag| flag.name())));
        format!("{:?} {}", invocation.argv.first(), flags.collect::<Vec<_>>().join(" "))
    };
    step.commands.iter().map(words).collect()
}

/// On a screen too narrow for two columns, each meaning stands below its words.
fn table(rows: &[(String, String)]) -> String {
    let cells: Vec<[String; 2]> = rows.iter().cloned().map(Into::into).collect();
    let (beside, width) = (columns(INDENT, &cells), width());
    let stacked = |(words, meaning): &(String, String)| {
        let meaning = folded(&escape(meaning), width.saturating_sub(3 * INDENT.len()));
        let below = meaning.lines().map(|line| format!("{}{}\n", INDENT.repeat(3), line.trim_start()));
        columns(INDENT, &[[words.clone()]]) + &below.collect::<String>()
    };
    match width < LEAST_WIDTH && beside.lines().any(|line| measure_text_width(line) > width) {
        _ if rows.is_empty() => String::new(),
        true => format!("\n{}", rows.iter().map(stacked).collect::<String>()),
        false => format!("\n{beside}"),
    }
}

fn command(invocation: &Invocation, host: &Host, rows: &mut Vec<(String, String)>) {
    let assignments = invocation.env.iter().map(|(name, value)| format!("{name}={}", quoted([value])));
    rows.extend(assignments.map(|assignment| (assignment, "sets a variable".into())));
    if let ([], Some(program)) = (&*invocation.stages, invocation.argv.first()) {
        rows.extend(
            from_manual(invocation, host).unwrap_or_else(|| vec![(quoted([program]), UNKNOWN.into())]),
        );
    }
    for (index, stage) in invocation.stages.iter().enumerate() {
        self::stage(stage, if index == 0 { "" } else { "    " }, index + 1 < invocation.stages.len(), rows);
    }
    for redirect in &invocation.redirects {
        let meaning = match redirect {
            Redirect::Read(_) => "reads its input from this file",
            Redirect::Write(Stream::Out, _) => "writes its output to this file, replacing what is there",
            Redirect::Write(Stream::Err, _) => "writes its errors to this file, replacing what is there",
            Redirect::Append(Stream::Out, _) => "adds its output to this file",
            Redirect::Append(Stream::Err, _) => "adds its errors to this file",
            Redirect::Join { from: Stream::Err, .. } => "sends its errors where its output goes",
            Redirect::Join { from: Stream::Out, .. } => "sends its output where its errors go",
        };
        rows.push((
            format!("  {}", redirect.map(|path| Word::literal(path)).render(Shell::Posix)),
            meaning.into(),
        ));
    }
}

fn from_manual(invocation: &Invocation, host: &Host) -> Option<Vec<(String, String)>> {
    host.which(invocation.argv.first()?.to_str()?)?;
    let words: Vec<String> = invocation.argv.iter().map(|word| word.to_string_lossy().into()).collect();
    let (manual, named) = Manual::of(&words, host)?;
    let summary = manual.summary.as_ref().map(|summary| format!(": {summary}")).unwrap_or_default();
    let head = (words[..named].join(" "), format!("{UNKNOWN}; from its manual page{summary}"));
    let flags = manual.explain(&words[named..]).into_iter();
    let flags =
        flags.map(|(flag, help)| (format!("  {flag}"), help.unwrap_or("not found in that page").into()));
    Some([head].into_iter().chain(flags).collect())
}

fn stage(stage: &Stage, indent: &str, is_followed: bool, rows: &mut Vec<(String, String)>) {
    rows.push((format!("{indent}{}", stage.entry.name), stage.entry.summary.clone()));
    for group in stage.args.chunk_by(|a, b| a.flag().is_none() && a.spec.name() == b.spec.name()) {
        let arg = &group[0];
        let words = match arg.spec {
            Spec::Flag(_) => flag(stage, arg),
            Spec::Operand(_) if group.len() > MAX_OPERANDS => {
                format!("{} and {} more", quoted(&arg.value), group.len() - 1)
            }
            // Its own rows follow.
            Spec::Operand(_) if arg.kind == Some(Kind::Command) && is_followed => continue,
            // The judge lets two placeholders stand for many.
            Spec::Operand(_)
                if group.iter().all(|arg| arg.value.as_ref().is_some_and(|value| value == "{}")) =>
            {
                "{}".into()
            }
            Spec::Operand(_) => quoted(group.iter().flat_map(|arg| &arg.value)),
        };
        let default = if arg.is_default() { " (the default)" } else { "" };
        rows.push((format!("{indent}  {words}"), format!("{}{default}", arg.spec.traits().help)));
    }
    rows.extend(stage.problems.iter().map(|problem| (format!("{indent}  ?"), problem.to_string())));
}

/// The flag as it was spelled, taken out of its cluster, with its value.
fn flag(stage: &Stage, arg: &Arg) -> String {
    let typed = stage.argv[arg.words.start].to_string_lossy();
    let spellings = || arg.flag().into_iter().flat_map(|flag| flag.spellings());
    let exact =
        spellings().filter(|spelling| typed.starts_with(spelling)).max_by_key(|spelling| spelling.len());
    let short = || {
        spellings().find(|spelling| {
            spelling.len() <= 2
                && !typed.starts_with("--")
                && typed.contains(spelling.trim_start_matches('-'))
        })
    };
    let name = exact.or_else(short).unwrap_or(arg.spec.name());
    match &arg.value {
        Some(_) if arg.kind == Some(Kind::Command) => format!("{name} …"),
        Some(value) => format!("{name} {}", quoted([value])),
        None => name.into(),
    }
}

fn quoted<'a>(words: impl IntoIterator<Item = &'a std::ffi::OsString>) -> String {
    Command::default().args(words.into_iter().map(Word::literal)).render(Shell::Posix)
}

fn risk(judged: &Judged) -> String {
    let meaning = match judged.risk() {
        Risk::Safe => "it only reads",
        Risk::Write => "it makes changes",
        Risk::Unknown => "part of it is not understood",
        Risk::Dangerous => "it could harm the system or reach too far",
    };
    let loss = if judged.destructive() { ", and it is destructive" } else { "" };
    format!("{}: {meaning}{loss}", judged.risk().name())
}

fn policy(judged: &Judged, session: &Session) -> String {
    let reading = match judged.outcome() {
        Outcome::Run => "OTerminus runs it once you confirm",
        Outcome::Insert => "allowed, but only for you to run",
        Outcome::Review => "yours to review and run",
        Outcome::Refuse => "refused",
    };
    let reasons: String = judged.reasons().iter().map(|reason| format!("; {reason}")).collect();
    format!(
        "in mode {} and scope {}: {reading}{reasons}",
        session.settings.policy_mode, session.settings.scope
    )
}
