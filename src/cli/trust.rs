//! `oterminus trust`

use anyhow::Context;
use clap::Args;

use super::Status;
use crate::catalog::{Catalog, ProjectPacks};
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
            let (mut catalog, _) = Catalog::with_user_packs(&paths);
            let known = catalog.entries().count();
            project.add_to(&mut catalog)?;
            let added = catalog.entries().skip(known);
            let rows: Vec<_> = added
                .map(|entry| [entry.name.clone(), entry.risk.name().into(), entry.summary.clone()])
                .collect();
            format!("The packs in {folder} are trusted until they change.\n{}", ui::columns("  ", &rows))
        };
        let updated = project.set_trusted(&paths, !self.revoke);
        updated.with_context(|| format!("cannot update {}", paths.trusted_projects().display()))?;
        ui::print(&text)?;
        Ok(Status::Success)
    }
}
