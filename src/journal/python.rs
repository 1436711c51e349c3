//! Reads the lines that the Python OTerminus 0.1.4 wrote. They stay on disk as they are.

use jiff::Timestamp;
use serde::Deserialize;

use super::event::{Ending, Event, Happening, Planned, Request, read_time};
use crate::redact::MASK;

/// A line of its history or of its audit log, which name a few things differently.
#[derive(Deserialize)]
struct Line {
    #[serde(deserialize_with = "read_time")]
    timestamp: Timestamp,
    id: Option<u64>,
    user_input: String,
    rendered_command: Option<String>,
    proposal_origin: Option<String>,
    proposal_mode: Option<String>,
    risk_level: Option<String>,
    #[serde(alias = "confirmation_result")]
    execution_status: Option<String>,
    #[serde(alias = "execution_exit_code")]
    exit_code: Option<i32>,
    validation_status: Option<String>,
    validation_accepted: Option<bool>,
    ambiguity_reason: Option<String>,
    rejection_reasons: Option<Vec<String>>,
    warnings: Option<Vec<String>>,
    rerun_source_history_id: Option<u64>,
}

pub(super) fn migrate(line: &[u8]) -> Option<Event> {
    let line: Line = serde_json::from_slice(line).ok()?;
    let status = line.execution_status.as_deref().unwrap_or_default();
    let accepted = line.validation_accepted.or(line.validation_status.map(|status| status == "accepted"));
    let outcome = match accepted {
        Some(true) => "run",
        Some(false) => "refuse",
        None if status.contains("ambiguous") => "ambiguous",
        None => "no_plan",
    };
    let origin = line.proposal_origin.and_then(|origin| match origin.as_str() {
        "direct_command" => Some("direct"),
        "unknown" => None,
        other if other.contains("local") || other.contains("deterministic") => Some("rule"),
        _ => Some("model"),
    });
    let request = Request {
        input_redacted: line.user_input.contains(MASK),
        ending: Some(ending(status, line.exit_code)),
        plan: Planned {
            input: line.user_input,
            origin: origin.map(String::from),
            outcome: outcome.into(),
            command: line.rendered_command,
            risk: line.risk_level,
            mode: line.proposal_mode,
            reasons: line.rejection_reasons.into_iter().flatten().chain(line.ambiguity_reason).collect(),
            warnings: line.warnings.unwrap_or_default(),
            rerun_of: line.rerun_source_history_id,
            ..Planned::default()
        },
    };
    Some(Event::at(line.timestamp, line.id, Happening::Planned(request.into())))
}

fn ending(status: &str, exit_code: Option<i32>) -> Ending {
    match (status, exit_code) {
        ("timed_out", _) => Ending::TimedOut,
        ("interrupted", _) => Ending::Interrupted,
        ("cancelled", _) => Ending::Declined,
        ("skipped_dry_run" | "skipped_explain", _) => Ending::DryRun,
        (_, Some(0)) => Ending::Succeeded,
        (_, Some(status)) => Ending::Failed { status },
        (_, None) => Ending::NotRun,
    }
}
