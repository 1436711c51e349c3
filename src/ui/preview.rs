//! The preview: one line for a harmless command, and more as the risk grows.

use console::{Color, Term, measure_text_width, style};

use super::layout::{INDENT, SEPARATOR, dim, labelled, wrapped};
use super::{effects, escape, undo};
use crate::catalog::Risk;
use crate::judge::{Judged, Outcome};
use crate::plan::{Origin, Proposal};
use crate::request::{Answer, Reply, Session};
use crate::undo::{Loss, Promise};

/// The lines of the preview, each ending in a line break, for a screen `width` columns wide.
pub fn preview(answer: &Answer, session: &Session, width: usize) -> String {
    let width = width.saturating_sub(INDENT.len());
    let paragraph = |label, colour, text: &str| folded(&labelled(label, colour, text), width);
    let mut lines = match &answer.reply {
        Reply::Command { proposal, judged } => {
            command(proposal, judged, answer.promise(&session.settings), session, width)
        }
        Reply::Ambiguous(vague) => vec![paragraph("no command", Color::Yellow, &vague.reason)],
        Reply::NoPlan(declined) => vec![paragraph("no command", Color::Yellow, &declined.reason)],
    };
    lines.extend(answer.warnings().map(|warning| paragraph("note", Color::Yellow, warning)));
    match answer.outcome() {
        Some(Outcome::Refuse) => lines.push(paragraph("refused", Color::Red, &answer.reasons().join("; "))),
        Some(Outcome::Review) => {
            lines.extend(answer.reasons().iter().map(|why| paragraph("unchecked", Color::Yellow, why)))
        }
        _ => {}
    }
    lines.extend(super::picker::listing(answer, session, width));
    lines.iter().map(|line| format!("{INDENT}{line}\n")).collect()
}

/// For a verdict of `insert` or `review` outside the widget: why it was not run, and how it can be.
pub fn not_run(judged: &Judged) -> Option<String> {
    let yourself =
        if judged.effects().list.is_empty() { "run it yourself" } else { "run it yourself (no undo)" };
    let advice = match judged.outcome() {
        Outcome::Run | Outcome::Refuse => return None,
        Outcome::Review => "read it, then run it yourself if it is right".into(),
        Outcome::Insert if judged.needs_extended() => format!(
            "{}\n{INDENT}{}",
            escape(&judged.reasons()[..1].concat()),
            dim(&format!("{yourself}, add --scope extended, or use `oterminus config set scope extended`"))
        ),
        Outcome::Insert => escape(&judged.reasons().join("; ")).into_owned(),
    };
    Some(format!("{INDENT}{} {advice}\n", style("not run:").for_stderr().yellow()))
}

/// A quiet line under a preview that says what to do next.
pub fn hint(text: &str) -> String {
    format!("{INDENT}{}\n", dim(&escape(text)))
}

fn command(
    proposal: &Proposal,
    judged: &Judged,
    promise: &Promise,
    session: &Session,
    width: usize,
) -> Vec<String> {
    let Some(text) = judged.command(session.host.shell) else { return Vec::new() };
    let text = style(escape(&text)).for_stderr().bold().to_string();
    let is_refused = judged.outcome() == Outcome::Refuse;
    let mut changes = if is_refused { Vec::new() } else { changes(judged) };
    changes.extend(undo::promise(promise, &session.host));
    let is_brief = changes.is_empty();
    let facts: Vec<_> = [risk(judged)]
        .into_iter()
        .chain(changes)
        .chain([origin(proposal), dim(judged.mode().name())])
        .collect();

    let one_line = format!("{text}   {}", facts.join(&dim(SEPARATOR)));
    if is_brief && measure_text_width(&one_line) < width {
        return vec![one_line];
    }
    let mut lines = vec![text];
    lines.extend(wrapped(&facts, width));
    if !is_refused {
        let paths = effects::paths(judged.effects(), &session.host, width.saturating_sub(INDENT.len() + 1));
        lines.extend(paths.iter().map(|paths| format!("{INDENT}{paths}")));
        let gap = judged.effects().gap.as_ref().filter(|_| judged.outcome() != Outcome::Review);
        lines.extend(gap.map(|gap| labelled("incomplete", Color::Yellow, gap)));
        lines.extend(undo::notes(promise, &session.settings));
    }
    lines
}

fn changes(judged: &Judged) -> Vec<String> {
    let user = judged.acts_as().map(|user| format!("as {}", escape(user)));
    let places = judged.elsewhere().iter().map(|place| escape(place).into_owned());
    let mut phrases: Vec<_> =
        user.into_iter().chain(places).chain(effects::summary(judged.effects())).collect();
    let loss = Loss::of(judged);
    phrases.extend(loss.map(effects::loss));
    let is_listed = !judged.effects().list.is_empty() || loss.is_some();
    match (is_listed, judged.destructive(), judged.effects().is_complete()) {
        (false, false, true) if !judged.effects().exposed.is_empty() => {
            phrases.push("may change files".into())
        }
        (false, true, true) => phrases.push("destructive".into()),
        (false, true, false) => phrases.push("may delete or overwrite".into()),
        (false, false, false) if judged.outcome() != Outcome::Review => {
            phrases.push("may change files".into())
        }
        (false, false, true) if judged.risk() == Risk::Write && judged.effects().irreversible.is_none() => {
            phrases.push("changes no file".into());
        }
        _ => {}
    }
    phrases
}

fn risk(judged: &Judged) -> String {
    let colour = match judged.risk() {
        Risk::Safe => Color::Green,
        Risk::Write | Risk::Unknown if !judged.destructive() => Color::Yellow,
        _ => Color::Red,
    };
    style(judged.risk().name()).for_stderr().fg(colour).to_string()
}

fn origin(proposal: &Proposal) -> String {
    match proposal.origin {
        Origin::Model if proposal.guess => style("a model's guess").for_stderr().yellow().to_string(),
        Origin::Fix if proposal.guess => {
            let reason = escape(proposal.reason.as_deref().unwrap_or_default());
            style(format!("a guess: {reason}")).for_stderr().yellow().to_string()
        }
        _ if proposal.guess => style("a guess").for_stderr().yellow().to_string(),
        Origin::Fix => dim(&format!("fix: {}", escape(proposal.reason.as_deref().unwrap_or_default()))),
        Origin::Direct => dim("typed"),
        origin if proposal.follow_up => dim(&format!("revised by {}", origin.name())),
        origin => dim(origin.name()),
    }
}

/// Breaks prose between words, as a terminal would not. A log or a pipe gets it as one line.
fn folded(text: &str, width: usize) -> String {
    let width = if Term::stderr().is_term() { width } else { usize::MAX };
    let mut rows: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match rows.last_mut() {
            Some(row) if measure_text_width(row) + 1 + measure_text_width(word) < width => {
                row.extend([" ", word])
            }
            Some(_) => rows.push(format!("{INDENT}{word}")),
            None => rows.push(word.into()),
        }
    }
    rows.join(&format!("\n{INDENT}"))
}
