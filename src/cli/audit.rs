//! `oterminus audit`

use std::io::{self, IsTerminal};

use anyhow::Context;
use clap::{Args, Subcommand};
use serde_json::json;

use super::{Status, history};
use crate::config::Settings;
use crate::journal::{Journal, KEPT_FILES, Log, ROTATE_AT};
use crate::ui::{self, Terminal, records};

const CLEAR_WORDS: &str = "CLEAR AUDIT";

#[derive(Debug, Args)]
pub struct Audit {
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Debug, Subcommand)]
enum Action {
    /// Show whether audit is on, where the log is and whether secrets are masked
    Status,
    /// Show the latest events
    Tail {
        /// How many
        #[arg(value_name = "N", default_value_t = 10)]
        count: usize,
    },
    /// Empty the log, after you type CLEAR AUDIT
    Clear,
}

impl Audit {
    pub fn run(self, settings: &Settings) -> anyhow::Result<Status> {
        let journal = Journal::open(settings);
        journal.reap();
        match (self.action.unwrap_or(Action::Status), journal.audit()) {
            (Action::Status, _) => ui::print(&status(settings, self.json))?,
            (Action::Tail { count }, Some(log)) => tail(&log, count, self.json)?,
            (Action::Clear, Some(log)) => return clear(&log),
            (_, None) => {
                let text =
                    "Audit logging is disabled; `oterminus config set audit_enabled true` turns it on.\n";
                if self.json { ui::report(text) } else { ui::print(text)? }
            }
        }
        Ok(Status::Success)
    }
}

fn status(settings: &Settings, as_json: bool) -> String {
    let Settings { audit_enabled: enabled, audit_redact: redact, audit_log_path: path, .. } = settings;
    let bytes: u64 =
        Log::at(path).files().iter().filter_map(|file| file.metadata().ok()).map(|about| about.len()).sum();
    if as_json {
        let path_text = path.to_string_lossy();
        let status = json!({"enabled": enabled, "path": path_text, "exists": path.exists(), "bytes": bytes, "redact": redact});
        return ui::json_line(status);
    }
    let word = |yes: bool| String::from(if yes { "yes" } else { "no" });
    let rotation = format!(
        "{}; it rotates at {}, and {KEPT_FILES} older files are kept",
        ui::size(bytes),
        ui::size(ROTATE_AT)
    );
    let rows = [
        ("enabled", word(*enabled)),
        ("path", ui::escape_path(path)),
        ("exists", word(path.exists())),
        ("size", rotation),
        ("redaction", word(*redact)),
    ];
    ui::columns("", &rows.map(|(name, value)| [name.into(), value]))
}

fn tail(log: &Log, count: usize, as_json: bool) -> anyhow::Result<()> {
    let mut tail = log.tail();
    let with_line = || Some((tail.next()?, String::from_utf8_lossy(tail.line()).into_owned()));
    let mut events: Vec<_> = std::iter::from_fn(with_line).take(count).collect();
    events.reverse();
    ui::print(&if as_json {
        events.iter().map(|(_, line)| ui::json_line(line.trim_end())).collect()
    } else if events.is_empty() && count > 0 {
        "The audit log has no events.\n".into()
    } else {
        ui::columns("", &events.iter().map(|(event, _)| records::event_row(event)).collect::<Vec<_>>())
    })?;
    history::own_up(tail)
}

fn clear(log: &Log) -> anyhow::Result<Status> {
    let path = ui::escape_path(log.path());
    if !log.files().iter().any(|file| file.exists()) {
        ui::print(&format!("There is no audit log at {path}.\n"))?;
        return Ok(Status::Success);
    }
    let prompt = format!("This empties {path} and cannot be undone.\nType {CLEAR_WORDS} to go on: ");
    let reply = if io::stdin().is_terminal() {
        Terminal::ask(&prompt).ok()
    } else {
        ui::report(&format!("{prompt}\n"));
        io::stdin().lines().next().and_then(Result::ok)
    };
    if reply.as_deref() != Some(CLEAR_WORDS) {
        ui::warn("the audit log was not cleared");
        return Ok(Status::Failure);
    }
    log.clear().with_context(|| format!("cannot clear {path}"))?;
    ui::print("The audit log is cleared.\n")?;
    Ok(Status::Success)
}
