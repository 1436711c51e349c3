//! `oterminus trust`

use anyhow::Context;
use clap::Args;

use super::Status;
use crate::packs::{Packs, ProjectPacks};
use crate::ui;

#[derive(Debug, Args)]
pub struct Trust {
    /// Stop trusting them
    #[arg(long)]
    revoke: bool,
}

impl Trust {
    pub fn run(self) -> anyhow::Result<Status> {
        let paths = super::settings()?.paths;
        let project = ProjectPacks::around(&paths, &super::host()?.cwd)?
            .context("this project has no packs; they are TOML files in its .oterminus folder")?;
        let folder = ui::escape_path(&project.folder);
        let text = if self.revoke {
            format!("The packs in {folder} are no longer trusted.\n")
        } else {
            let Packs { catalog, library, skipped } = project.contents(&paths);
            skipped.into_iter().next().map_or(Ok(()), Err)?;
            let commands = catalog
                .added_entries()
                .map(|entry| [entry.name.clone(), entry.risk.name().into(), entry.summary.clone()]);
            let tasks = library.added().map(|task| [task.id.clone(), "task".into(), task.does.clone()]);
            let rows: Vec<_> = commands.chain(tasks).collect();
            format!("The packs in {folder} are trusted until they change.\n{}", ui::columns("  ", &rows))
        };
        let updated = project.set_trusted(&paths, !self.revoke);
        updated.with_context(|| format!("cannot update {}", paths.trusted_projects().display()))?;
        ui::print(&text)?;
        Ok(Status::Success)
    }
}
