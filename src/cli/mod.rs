//! The command line: one file for each subcommand.

mod args;
mod check;
mod fix;
mod one_shot;
mod recipes;
mod shell;
mod status;
mod undo;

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
    /// Print the integration for a shell, to be loaded from its start-up file
    Init(shell::Init),
    /// Propose a correction of the last command; its error text may be piped in
    Fix(fix::Fix),
    /// Remember the last command under your own words
    Save(recipes::Save),
    /// List or remove saved commands
    Recipes(recipes::Manage),
    #[command(name = "__shell", hide = true)]
    Shell(shell::Call),
    /// Take back what a command did to files
    Undo(undo::Undo),
}

impl Command {
    fn run(self) -> anyhow::Result<Status> {
        match self {
            Self::Check(check) => check.run(),
            Self::Init(init) => init.run(),
            Self::Fix(fix) => fix.run(),
            Self::Save(save) => save.run(),
            Self::Recipes(recipes) => recipes.run(),
            Self::Shell(call) => call.run(),
            Self::Undo(undo) => undo.run(),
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
    let mut host = Host::current().context("the working directory is gone or unreadable; cd to another")?;
    host.shell = shell::Handoff::quoting();
    session_at(host, scope)
}

fn session_at(host: Host, scope: Option<Scope>) -> anyhow::Result<Session> {
    let mut settings = settings()?;
    settings.scope = scope.unwrap_or(settings.scope);
    let (catalog, skipped) = Catalog::load(&settings.paths, &host.cwd);
    skipped.iter().for_each(ui::warn);
    Ok(Session { host, settings, catalog, own_history: false })
}
