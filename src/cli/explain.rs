//! `oterminus explain ID` and `oterminus explain REQUEST`

use clap::Args;

use super::one_shot::{OneShot, Options};
use super::{Status, history};
use crate::request::Session;
use crate::ui::{self, records};

#[derive(Debug, Args)]
pub struct Explain {
    #[command(flatten)]
    options: Options,
    /// A number from `oterminus history`, or a request
    #[arg(required = true, trailing_var_arg = true, value_name = "ID|REQUEST")]
    words: Vec<std::ffi::OsString>,
}

impl Explain {
    pub fn run(self, session: Session) -> anyhow::Result<Status> {
        let Some((id, json)) = self.id() else {
            let options = Options { explain: true, ..self.options };
            return OneShot { options, words: self.words }.serve(session);
        };
        let entry = history::find(&session, id)?;
        ui::print(&if json { ui::json_line(records::entry_json(&entry)) } else { records::details(&entry) })?;
        Ok(Status::Success)
    }

    /// The id, and whether JSON is wanted. After a request, `--json` would be the request's own.
    fn id(&self) -> Option<(u64, bool)> {
        let (id, json) = match self.words.as_slice() {
            [id] => (id, self.options.json),
            [id, flag] if flag == "--json" => (id, true),
            _ => return None,
        };
        Some((id.to_str()?.parse().ok()?, json))
    }
}
