//! `oterminus history [N]`

use anyhow::anyhow;
use clap::Args;
use serde_json::Value;

use super::Status;
use crate::journal::{Entry, Tail};
use crate::request::Session;
use crate::ui::{self, records};

const HOW_TO_KEEP: &str = "`oterminus config set history_enabled true` keeps it across shells";

#[derive(Debug, Args)]
pub struct History {
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// How many of the latest requests; history_limit is the default and the most
    #[arg(value_name = "N")]
    count: Option<usize>,
}

impl History {
    pub fn run(self, session: &Session) -> anyhow::Result<Status> {
        let limit = session.settings.history_limit;
        let asked = self.count.unwrap_or(limit);
        let mut tail = session.journal().history()?;
        let mut entries: Vec<_> = Entry::fold(&mut tail).take(asked.min(limit)).collect();
        entries.reverse();
        ui::print(&match (self.json, entries.is_empty() && asked > 0, session.settings.history_enabled) {
            (true, ..) => ui::json_line(entries.iter().map(records::entry_json).collect::<Value>()),
            (_, true, true) => "No history yet.\n".into(),
            (_, true, false) => format!("No history in this session yet; {HOW_TO_KEEP}.\n"),
            _ => ui::columns("", &entries.iter().map(records::entry_row).collect::<Vec<_>>()),
        })?;
        if asked > limit && entries.len() == limit {
            ui::warn(format_args!("only the latest {limit} are loaded; history_limit sets that"));
        }
        own_up(tail)?;
        Ok(Status::Success)
    }
}

pub fn find(session: &Session, id: u64) -> anyhow::Result<Entry> {
    let settings = &session.settings;
    session.journal().find(id)?.ok_or_else(|| {
        let place = if settings.history_enabled {
            format!("among the latest {} (history_limit)", settings.history_limit)
        } else {
            format!("in this session's history ({HOW_TO_KEEP})")
        };
        anyhow!("there is no request {id} {place}; `oterminus history` lists them")
    })
}

/// Says what a reader of a log had to leave out.
pub fn own_up(tail: Tail) -> anyhow::Result<()> {
    if tail.skipped > 0 {
        let lines = ui::count(tail.skipped as u64, "line");
        ui::warn(format_args!("skipped {lines} of the log as torn or foreign; the file is unchanged"));
    }
    tail.failure.map_or(Ok(()), |failure| Err(failure.into()))
}
