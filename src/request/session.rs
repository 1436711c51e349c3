//! What every request in one process shares.

use crate::catalog::Catalog;
use crate::config::Settings;
use crate::journal::Journal;
use crate::judge::{Judge, THOROUGH_MS};
use crate::plan::Context;
use crate::syntax::Host;
use crate::tasks::Library;

pub struct Session {
    pub host: Host,
    pub settings: Settings,
    pub catalog: Catalog,
    pub library: Library,
    /// History lasts as long as this process, as in the REPL, and not as long as the calling shell.
    pub own_history: bool,
}

impl Session {
    pub fn context(&self) -> Context<'_> {
        Context { host: &self.host, catalog: &self.catalog, library: &self.library }
    }

    pub fn judge(&self) -> Judge<'_> {
        Judge::new(&self.host, &self.catalog, &self.settings)
    }

    /// With `all`, previews get as long as the look before running does.
    pub fn take_time(&mut self, all: bool) {
        if all {
            self.settings.preview_budget_ms = self.settings.preview_budget_ms.max(THOROUGH_MS);
        }
    }

    pub fn journal(&self) -> Journal<'_> {
        let open = if self.own_history { Journal::open_for_process } else { Journal::open };
        open(&self.settings).with_catalog(&self.catalog)
    }
}
