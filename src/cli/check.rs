//! `oterminus check LINE`

use std::ffi::OsString;
use std::io::{self, Read};

use anyhow::Context;
use clap::Args;

use super::Status;
use super::shell::Name;
use crate::config::Scope;
use crate::plan::Proposal;
use crate::request::{Finish, User};
use crate::syntax::{MAX_LINE_BYTES, Shell};
use crate::ui::{self, Terminal, View};

#[derive(Debug, Args)]
pub struct Check {
    /// Print the verdict as JSON
    #[arg(long)]
    json: bool,
    /// Explain each part of the command
    #[arg(long)]
    explain: bool,
    /// List every file and process, and take the time that needs
    #[arg(long)]
    all: bool,
    /// The scope to judge it for
    #[arg(long)]
    scope: Option<Scope>,
    /// The shell that will read the line
    #[arg(long)]
    shell: Option<Name>,
    /// The command line as one argument, or - to read it from standard input
    line: OsString,
}

impl Check {
    pub fn run(self) -> anyhow::Result<Status> {
        let mut session = super::session(self.scope)?;
        session.host.shell = self.shell.map_or(session.host.shell, Name::dialect);
        session.take_time(self.all);
        let mut bytes = self.line.into_encoded_bytes();
        if bytes == b"-" {
            bytes.clear();
            // One byte too many is enough for the judge to refuse the line.
            io::stdin()
                .take(MAX_LINE_BYTES as u64 + 1)
                .read_to_end(&mut bytes)
                .context("cannot read standard input")?;
        }
        let line = String::from_utf8_lossy(&bytes);
        let posix = self.shell.map_or(Shell::Posix, Name::dialect).to_posix(&line);
        let answer = session.answer_with(&line, Proposal::typed(&posix));
        let view = match (self.json, self.explain) {
            (true, _) => View::Json,
            (_, true) => View::Explanation,
            _ if self.all => View::List,
            _ => View::Preview,
        };
        Terminal::new(view).listing(self.all).preview(&answer, &session);
        if let (View::Preview | View::List, Some(advice)) = (view, answer.judged().and_then(ui::not_run)) {
            ui::report(&advice);
        }
        Ok(Status::of(&answer, Finish::Looked))
    }
}
