//! `oterminus` alone: requests and built-ins, one after another.

mod complete;

use std::ffi::OsString;
use std::io::{self, IsTerminal};

use anyhow::Context;
use clap::Subcommand;
use rustyline::error::ReadlineError;
use rustyline::history::DefaultHistory;
use rustyline::{CompletionType, Config, Editor};

use self::complete::Completion;
use super::args::{self, Invocation};
use super::fix::Fix;
use super::one_shot::Options;
use super::wish::Wish;
use super::{Command, Status};
use crate::interrupt::Watch;
use crate::journal::Entry;
use crate::plan::Proposal;
use crate::redact::MASK;
use crate::request::Session;
use crate::syntax::Host;
use crate::ui;

/// What `help` lists and Tab completes.
const BUILT_INS: [(&str, &str); 15] = [
    ("help [TOPIC]", "this list, or help on a capability or a program"),
    ("capabilities", "list what OTerminus can do"),
    ("commands", "list the programs that it knows"),
    ("examples [TOPIC]", "show things to ask"),
    ("dry-run REQUEST", "stop after the preview"),
    ("explain REQUEST", "explain each part of the command, and run nothing"),
    ("all", "list every file of the last command, to spare some"),
    ("history [N]", "list earlier requests"),
    ("explain ID", "show what became of an earlier request"),
    ("rerun ID", "plan, judge and confirm it afresh"),
    ("audit status", "show where the audit log is"),
    ("audit tail [N]", "show its latest events"),
    ("audit clear", "empty it"),
    ("exit", "leave, as Ctrl-D does"),
    ("quit", "the same"),
];

struct Repl {
    options: Options,
    /// As it was started. Relative paths in settings, and that folder's tightening, hold after a `cd`.
    first: Session,
    host: Host,
}

pub fn run(options: Options) -> anyhow::Result<Status> {
    let first = Session { own_history: true, ..super::session(None)? };
    // An earlier process with the same id may have been killed before it could clear up.
    first.journal().end_session();
    let mut repl = Repl { options, host: first.host.clone(), first };
    let status = repl.converse();
    repl.first.journal().end_session();
    status
}

impl Repl {
    fn converse(&mut self) -> anyhow::Result<Status> {
        let mut editor = self.editor()?;
        let is_interactive = io::stdin().is_terminal();
        if is_interactive {
            editor.set_helper(Some(Completion::new(&self.first)));
            ui::report(
                "Say what you want, or type a command. `help` lists the built-ins, and Ctrl-D leaves.\n",
            );
        }
        loop {
            let line = match editor.readline(&if is_interactive { self.prompt() } else { String::new() }) {
                Ok(line) => line,
                Err(ReadlineError::Interrupted) => continue,
                Err(ReadlineError::Eof) => return Ok(Status::Success),
                Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
                    ui::warn("that line is not UTF-8, so it was left out");
                    continue;
                }
                Err(error) => return Err(error.into()),
            };
            let result = match line.trim() {
                "" => continue,
                "exit" | "quit" => return Ok(Status::Success),
                // Ctrl-C ends the request and not the REPL.
                line => Watch::start().map_err(Into::into).and_then(|_watch| self.handle(line)),
            };
            match result {
                Ok(status @ Status::Terminated(_)) => return Ok(status),
                Ok(_) => {}
                Err(error) if super::is_closed_pipe(&error) => return Err(error),
                Err(error) => ui::warn(format_args!("{error:#}")),
            }
            self.follow_directory();
        }
    }

    /// The Up key reaches persistent history too.
    fn editor(&self) -> anyhow::Result<Editor<Completion, DefaultHistory>> {
        let limit = self.first.settings.history_limit;
        let config = Config::builder().auto_add_history(true).completion_type(CompletionType::List);
        let mut editor = Editor::with_config(config.max_history_size(limit.max(1000))?.build())?;
        let events = self.first.journal().history().into_iter().flatten();
        let earlier: Vec<_> = Entry::fold(events).take(limit).filter(|entry| !entry.input_redacted).collect();
        for entry in earlier.iter().rev() {
            editor.add_history_entry(ui::escape(&entry.plan.input))?;
        }
        Ok(editor)
    }

    fn prompt(&self) -> String {
        let cwd = &self.host.cwd;
        format!("oterminus {}> ", ui::escape_path(cwd.file_name().unwrap_or(cwd.as_os_str())))
    }

    fn handle(&self, line: &str) -> anyhow::Result<Status> {
        let (first, rest) =
            line.split_once(char::is_whitespace).map_or((line, ""), |(first, rest)| (first, rest.trim()));
        let mut options = self.options.clone();
        let request = match (first, subcommand(first, line)) {
            ("all", _) if rest.is_empty() => return self.list_all(),
            ("dry-run" | "explain", _) if rest.is_empty() => anyhow::bail!("put a request after {first}"),
            ("dry-run", _) => {
                options.dry_run = true;
                rest
            }
            // The request keeps its own quoting, which splitting it into words would lose.
            ("explain", _) if rest.trim_end_matches("--json").trim().parse::<u64>().is_err() => {
                options.explain = true;
                rest
            }
            (_, Some(Ok(command))) => return self.built_in(command),
            (_, Some(Err(usage))) => return Ok(usage.print().map(|()| Status::Usage)?),
            (_, None) => line,
        };
        let session = self.session()?;
        match Wish::read(request, &session) {
            Some(Wish::Fix) => Fix { options, command: None }.run(session),
            Some(Wish::Help) => built_ins(),
            _ => options.request(request, &session),
        }
    }

    /// What is left once files are unticked is a new request, and is asked about whatever `--yes` says.
    fn list_all(&self) -> anyhow::Result<Status> {
        let session = &self.session()?;
        let line = session
            .journal()
            .own_entries()
            .find_map(|entry| entry.plan.command)
            .filter(|line| !line.contains(MASK));
        let line = line.context("there is no command to list the files of; make a request first")?;
        let answer = session.answer_with(&line, Proposal::typed(&line));
        let options = Options { yes: false, ..self.options.clone() };
        Ok(match ui::browse(&answer, session, ui::Then::Ask) {
            Some(Ok(Some(spared))) => options.serve(session, |_| spared),
            Some(_) => Status::Success,
            None => Options { all: true, dry_run: true, ..options }.serve(session, |_| answer),
        })
    }

    fn built_in(&self, command: Command) -> anyhow::Result<Status> {
        match command {
            Command::Help(topic) if topic.text().is_none() => built_ins(),
            Command::Fix(mut fix) => {
                fix.options.yes |= self.options.yes;
                fix.run(self.session()?)
            }
            Command::Rerun(mut rerun) => {
                rerun.options.yes |= self.options.yes;
                rerun.run(self.session()?)
            }
            command => command.run(|| self.session()),
        }
    }

    /// Reads the settings and packs again, since a `cd`, a choice of model or another shell may have changed them.
    fn session(&self) -> anyhow::Result<Session> {
        let settings = self.first.settings.reload(&self.first.host.cwd, &self.host.cwd)?;
        Ok(self
            .options
            .applied_to(Session { own_history: true, ..super::session_of(self.host.clone(), settings) }))
    }

    /// The executor's `cd` moves this process.
    fn follow_directory(&mut self) {
        let host = &mut self.host;
        if let Some(cwd) = std::env::current_dir().ok().filter(|cwd| *cwd != host.cwd) {
            host.assign("OLDPWD", host.logical_cwd().as_os_str());
            host.assign("PWD", cwd.as_os_str());
            host.cwd = cwd;
        }
    }
}

fn built_ins() -> anyhow::Result<Status> {
    let rows = BUILT_INS.map(|(usage, what)| [usage.into(), what.into()]);
    let more = "`count them` builds on the last command, `fix` mends it and `oops` takes it back.\n\
        Other subcommands, such as save and config, work here too. Tab completes.";
    ui::print(&format!("Type a request in English, a command, or:\n{}{more}\n", ui::columns("  ", &rows)))?;
    Ok(Status::Success)
}

/// A line is a subcommand exactly when it would be one after `oterminus`.
fn subcommand(first: &str, line: &str) -> Option<Result<Command, clap::Error>> {
    let words = Command::has_subcommand(first).then(|| shell_words::split(line).ok())??;
    match args::read(["oterminus".into()].into_iter().chain(words).map(OsString::from).collect()) {
        Ok(Invocation::Subcommand(command)) => Some(Ok(command)),
        Ok(Invocation::Request(_)) => None,
        Err(error) => Some(Err(error)),
    }
}
