//! `oterminus undo`

use clap::Args;

use super::Status;
use crate::exec::Consent;
use crate::journal::{Ending, Planned};
use crate::request::{Response, Session, User};
use crate::syntax::Host;
use crate::ui::{self, Terminal, View};
use crate::undo::{Error, Header, Promise, Restoration, Store};

/// How the journal's record of an undo begins.
pub const RECORDED_AS: &str = "oterminus undo";

#[derive(Debug, Args)]
pub struct Undo {
    /// The run to undo [default: the latest command that has not been undone]
    id: Option<u64>,
    /// Do not ask
    #[arg(short, long)]
    yes: bool,
    /// Also replace or remove what has changed since
    #[arg(short, long)]
    force: bool,
    /// Stop after the preview
    #[arg(long, conflicts_with = "purge")]
    dry_run: bool,
    /// List the snapshots
    #[arg(short, long, exclusive = true)]
    list: bool,
    /// Delete the snapshot ID, or all of them, to free their disk space
    #[arg(long, conflicts_with = "force")]
    purge: bool,
}

impl Undo {
    pub fn run(self) -> anyhow::Result<Status> {
        // The command to be undone may have deleted the very folder that the user is in.
        let session = super::session_at(Host::current().unwrap_or_else(|_| Host::at("/".into())), None)?;
        let store = Store::of(&session.settings);
        let result = match self {
            Self { list: true, .. } => list(&store),
            Self { purge: true, .. } => self.purge(&store, &session),
            _ => self.restore(&store, &session),
        };
        match result {
            Err(error) if error.is::<Error>() => Ok(fail(error)),
            Err(error) if error.is::<crate::journal::Error>() => {
                ui::warn(format_args!("nothing was changed: {error}"));
                Ok(Status::NotRun)
            }
            other => other,
        }
    }

    fn restore(&self, store: &Store, session: &Session) -> anyhow::Result<Status> {
        let id = match choose(self.id, &store.list()?) {
            Ok(id) => id,
            Err(why) => return Ok(fail(why)),
        };
        let plan = Restoration::plan(store, id, self.force)?;
        let reversible = plan.promise(store);
        ui::report(&ui::restoration(&plan, &reversible, &session.host, Terminal::width()));
        let is_idle = plan.changes().next().is_none();
        if self.dry_run || (is_idle && !plan.conflicts.is_empty()) {
            return Ok(conclude(&plan));
        }
        let loses_work = self.force && matches!(reversible, Promise::Not(_));
        let ask = || match () {
            () if is_idle => Response::Yes,
            () if loses_work => Terminal::new(View::Preview).confirm(Consent::DESTRUCTIVE),
            () => self.agrees(if plan.header.reversed { "  Redo it?" } else { "  Undo it?" }),
        };
        let command = format!("{RECORDED_AS} {id}{}", if self.force { " --force" } else { "" });
        recorded(command, session, ask, |run| {
            plan.apply(store, run)?;
            if is_idle {
                ui::report("  the files are already as they were\n");
            } else if matches!(reversible, Promise::Undoable { .. }) {
                ui::report(&format!("  done; `oterminus undo {run}` takes this back\n"));
            }
            Ok(conclude(&plan))
        })
    }

    fn purge(&self, store: &Store, session: &Session) -> anyhow::Result<Status> {
        let is_chosen = |id: &u64| self.id.is_none_or(|chosen| chosen == *id);
        let bytes =
            store.list()?.iter().filter(|header| is_chosen(&header.id)).map(|header| header.bytes).sum();
        let ids: Vec<_> = store.ids().into_iter().filter(is_chosen).collect();
        if ids.is_empty() {
            return self.id.map_or_else(|| list(store), |id| Err(Error::Unknown(id).into()));
        }
        let what = format!("{} ({})", ui::count(ids.len() as u64, "snapshot"), ui::size(bytes));
        let command =
            format!("{RECORDED_AS} --purge{}", self.id.map(|id| format!(" {id}")).unwrap_or_default());
        recorded(
            command,
            session,
            || self.agrees(&format!("  Delete {what} for good?")),
            |_| {
                ids.iter().try_for_each(|&id| store.purge(id))?;
                ui::report(&format!("  deleted {what}\n"));
                Ok(Status::Success)
            },
        )
    }

    fn agrees(&self, question: &str) -> Response {
        if self.yes { Response::Yes } else { Terminal::agrees(question) }
    }
}

fn list(store: &Store) -> anyhow::Result<Status> {
    let headers = store.list()?;
    if headers.is_empty() {
        ui::report("there are no snapshots\n");
    }
    ui::print(&ui::snapshots(&headers))?;
    Ok(Status::Success)
}

/// Without an id it passes over undos, so that asking again goes further back and never redoes a deletion.
fn choose(id: Option<u64>, kept: &[Header]) -> Result<u64, String> {
    let redo = |undo: &Header| format!("`oterminus undo {}` takes that undo back", undo.id);
    match id {
        Some(id) if kept.iter().any(|header| header.id == id) => Ok(id),
        Some(id) => match kept.iter().find(|header| header.undoes == Some(id)) {
            Some(undo) => Err(format!("run {id} has already been undone; {}", redo(undo))),
            None => Ok(id),
        },
        None => kept.iter().find(|header| !header.reversed).map(|header| header.id).ok_or_else(|| match kept
            .first()
        {
            Some(undo) => format!("every saved command has been undone; {}", redo(undo)),
            None => "there is nothing to undo".into(),
        }),
    }
}

/// Asks, and does `work` under a run id of its own, with the same events in the journal as any command.
fn recorded(
    command: String,
    session: &Session,
    ask: impl FnOnce() -> Response,
    work: impl FnOnce(u64) -> Result<Status, Error>,
) -> anyhow::Result<Status> {
    let journal = session.journal();
    journal.ensure_not_paused()?;
    let run = journal.planned(Planned {
        input: command.clone(),
        outcome: "run".into(),
        command: Some(command),
        risk: Some("write".into()),
        cwd: session.host.cwd.to_string_lossy().into(),
        ..Planned::default()
    })?;
    let (ending, status) = match ask() {
        Response::Yes => {
            journal.dispatched(&run)?;
            match work(run.id()).unwrap_or_else(fail) {
                Status::Success => (Ending::Succeeded, Status::Success),
                status => (Ending::Failed { status: 1 }, status),
            }
        }
        Response::No => (Ending::Declined, Status::NotRun),
        Response::Interrupted => (Ending::Declined, Status::Interrupted),
        Response::Absent => {
            ui::warn("nothing was changed: there is no terminal to confirm at; --yes answers a y/N");
            (Ending::NotRun, Status::NotRun)
        }
    };
    journal.ended(&run, ending).err().into_iter().for_each(ui::warn);
    Ok(status)
}

fn conclude(plan: &Restoration) -> Status {
    let id = plan.header.id;
    match plan.conflicts.values().map(|conflict| conflict.yields_to_force()).max() {
        None => Status::Success,
        Some(true) => {
            fail(format_args!("some paths are left alone; `oterminus undo {id} --force` restores them too"))
        }
        Some(false) => {
            fail(format_args!("some paths cannot be restored; `oterminus undo --purge {id}` gives them up"))
        }
    }
}

fn fail(why: impl std::fmt::Display) -> Status {
    ui::warn(why);
    Status::Failure
}
