//! What the journal holds, for a reader and as JSON.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde_json::{Value, json};

use super::columns;
use crate::journal::{Ending, Entry, Event, Happening, Note, Planned, State};

fn local(time: Timestamp, format: &str) -> String {
    time.to_zoned_datetime(TimeZone::system()).strftime(format).to_string()
}

fn number(id: Option<u64>) -> String {
    id.map_or("-".into(), |id| id.to_string())
}

fn request(plan: &Planned) -> String {
    match &plan.command {
        Some(command) if *command != plan.input => format!("{}  →  {command}", plan.input),
        _ => plan.input.clone(),
    }
}

/// What became of a request. If the verdict stopped it, the verdict says more than "not run".
pub fn fate(entry: &Entry) -> String {
    match (&entry.state, entry.plan.outcome.as_str()) {
        (State::Ended(Ending::NotRun), "refuse") => "refused".into(),
        (State::Ended(Ending::NotRun), "ambiguous") => "ambiguous".into(),
        (State::Ended(Ending::NotRun), "no_plan") => "no command".into(),
        (state, _) => state.to_string(),
    }
}

pub fn entry_row(entry: &Entry) -> [String; 4] {
    [number(entry.id), local(entry.time, "%F %R"), fate(entry), request(&entry.plan)]
}

pub fn event_row(event: &Event) -> [String; 4] {
    let (what, detail) = match &event.what {
        Happening::Planned(stored) => match &stored.ending {
            Some(ending) => (ending.to_string(), request(&stored.plan)),
            None => (format!("planned: {}", stored.plan.outcome), request(&stored.plan)),
        },
        Happening::Ended(ending @ Ending::LineEdited { line: Some(line), .. }) => {
            (ending.to_string(), line.clone())
        }
        Happening::Ended(ending) => (ending.to_string(), String::new()),
        Happening::Dispatched => ("dispatched".into(), String::new()),
        Happening::RemoteCall { host, model } => ("remote call".into(), format!("{model} at {host}")),
        Happening::Paused => ("paused".into(), String::new()),
        Happening::Resumed => ("resumed".into(), String::new()),
        Happening::Runbook(Note::RunbookStarted { file, .. }) => ("runbook started".into(), file.clone()),
        Happening::Runbook(Note::RunbookValue { name, value, .. }) => {
            ("runbook value".into(), format!("{name}={value}"))
        }
        Happening::Runbook(Note::StepMarked { mark, .. }) => {
            (format!("step {mark:?}").to_lowercase(), String::new())
        }
    };
    [number(event.id), local(event.time, "%F %T"), what, detail]
}

/// All that is recorded about one request.
pub fn details(entry: &Entry) -> String {
    let plan = &entry.plan;
    let loss = if plan.destructive { ", destructive" } else { "" };
    let edited = match &entry.state {
        State::Ended(Ending::LineEdited { line, .. }) => line.clone(),
        _ => None,
    };
    let facts = [
        ("request", Some(plan.input.clone())),
        ("when", Some(local(entry.time, "%F %T"))),
        ("where", Some(plan.cwd.clone()).filter(|cwd| !cwd.is_empty())),
        ("rerun of", plan.rerun_of.map(|id| id.to_string())),
        ("command", plan.command.clone()),
        ("origin", plan.origin.clone()),
        ("mode", plan.mode.clone()),
        ("risk", plan.risk.as_ref().map(|risk| format!("{risk}{loss}"))),
        ("verdict", Some(plan.outcome.clone())),
    ];
    let reasons = plan.reasons.iter().map(|reason| ("reason", Some(reason.clone())));
    let notes = plan.warnings.iter().map(|warning| ("note", Some(warning.clone())));
    let ending = [("result", Some(entry.state.to_string())), ("edited to", edited)];
    let all = facts.into_iter().chain(reasons).chain(notes).chain(ending);
    columns("", &all.filter_map(|(name, text)| Some([name.into(), text?])).collect::<Vec<_>>())
}

pub fn entry_json(entry: &Entry) -> Value {
    let (state, status) = match &entry.state {
        State::Planned => (json!("planned"), None),
        State::Running => (json!("dispatched"), None),
        State::Ended(ending) => (json!(ending)["event"].clone(), ending.status()),
    };
    let parts = [
        json!({"id": entry.id, "time": entry.time.to_string()}),
        json!(entry.plan),
        json!({"input_redacted": entry.input_redacted, "state": state, "status": status}),
    ];
    Value::Object(parts.iter().filter_map(Value::as_object).flat_map(Clone::clone).collect())
}
