//! `oterminus rerun ID`

use std::path::Path;

use clap::Args;

use super::one_shot::Options;
use super::{Status, history, undo};
use crate::request::Session;
use crate::ui;

#[derive(Debug, Args)]
pub struct Rerun {
    #[command(flatten)]
    pub options: Options,
    /// The request's number in `oterminus history`
    id: u64,
}

impl Rerun {
    /// Only the input is taken from history. The command is planned, judged and confirmed anew.
    pub fn run(self, session: Session) -> anyhow::Result<Status> {
        let Self { options, id } = self;
        let session = &options.applied_to(session);
        let entry = history::find(session, id)?;
        anyhow::ensure!(
            !entry.input_redacted,
            "request {id} cannot be rerun, because part of it was redacted before it was stored; type it again"
        );
        let plan = entry.plan;
        anyhow::ensure!(
            plan.origin.is_some() || !plan.input.starts_with(undo::RECORDED_AS),
            "{id} was an undo, which is not rerun; `oterminus undo --list` shows what can be undone"
        );
        ui::report(&format!("  {id}: {}\n", ui::escape(&plan.input)));
        if !plan.cwd.is_empty() && Path::new(&plan.cwd) != session.host.cwd {
            ui::warn(format_args!("it was asked in {}, and now applies to this folder", plan.cwd));
        }
        Ok(options.serve(session, |terminal| session.answer(&plan.input, terminal).rerunning(Some(id))))
    }
}
