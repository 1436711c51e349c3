//! The command line: one file for each subcommand.

mod args;
mod check;
mod one_shot;
mod status;

use std::io;
use std::process::ExitCode;

use anyhow::Context;
use clap::Subcommand;

use self::args::Invocation;
use self::status::Status;
use crate::catalog::Catalog;
use crate::config::{Scope, Settings};
use crate::request::Session;
use crate::syntax::Host;
use crate::ui;

#[derive(Debug, Subcommand)]
#[command(defer = true)]
enum Command {
    /// Judge one command line, without running it or calling a planner
    Check(check::Check),
}

impl Command {
    fn run(self) -> anyhow::Result<Status> {
        match self {
            Self::Check(check) => check.run(),
        }
    }
}

/// Runs the `oterminus` program with this process's arguments.
pub fn run() -> ExitCode {
    let result = match args::read(std::env::args_os().collect()).unwrap_or_else(|error| error.exit()) {
        Invocation::Subcommand(command) => command.run(),
        Invocation::Request(request) => request.run(),
    };
    let is_closed_pipe =
        |error: &anyhow::Error| error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::BrokenPipe);
    result
        .map_or_else(
            |error| if is_closed_pipe(&error) { Status::Success } else { fail(&error) },
            |status| status,
        )
        .into()
}

fn fail(error: &anyhow::Error) -> Status {
    ui::warn(format_args!("{error:#}"));
    Status::Usage
}

/// The settings, with their choice of colour applied.
fn settings() -> anyhow::Result<Settings> {
    let settings = Settings::load()?;
    ui::use_colour(settings.color_mode);
    Ok(settings)
}

/// All that a request needs. `scope` is the one given on the command line.
fn session(scope: Option<Scope>) -> anyhow::Result<Session> {
    let host = Host::current().context("the working directory is gone or unreadable; cd to another")?;
    let mut settings = settings()?;
    settings.scope = scope.unwrap_or(settings.scope);
    let (catalog, skipped) = Catalog::load(&settings.paths, &host.cwd);
    skipped.iter().for_each(ui::warn);
    Ok(Session { host, settings, catalog, own_history: false })
}
