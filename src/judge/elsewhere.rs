//! Commands that reach a container, a cluster, a database, a cloud account or another host.

use std::ffi::OsStr;
use std::mem::{replace, take};
use std::path::PathBuf;

use super::inquiry::Inquiry;
use super::protect::is_sink;
use super::scripts::sql::{self, Sql};
use super::words::Call;
use super::{Invocation, Irreversible};
use crate::catalog::{Behaviour, Kind, Meaning, Place, Reach, Risk, Stage};
use crate::config::read_text;
use crate::syntax::{self, Redirect};

/// Stands for a remote working directory, so that no relative name finds a file here.
const REMOTE_FOLDER: &str = "/nonexistent/remote/folder";

impl Inquiry<'_> {
    pub(super) fn contact(&mut self, stage: &Stage) {
        let entry = stage.entry;
        let names_remote = stage.args.iter().any(|arg| matches!(arg.kind, Some(Kind::Fetched | Kind::Sent)));
        let is_container = entry.elsewhere == Some(Place::Container);
        if !(entry.contacts || (names_remote && !is_container) || stage.flags().any(|flag| flag.contacts)) {
            return;
        }
        if entry.curated.is_empty() {
            self.found.needs(Reach::Shell, &stage.name);
        }
        match entry.elsewhere {
            Some(Place::Container | Place::Host) | None => {
                self.found.warnings.add("this reveals your address and query to other machines")
            }
            Some(_) => self.found.warnings.add(format_args!("this contacts {}", self.place_name(stage))),
        }
    }

    pub(super) fn change_elsewhere(&mut self, stage: &Stage) {
        self.found.raise(Risk::Write);
        self.found.needs(Reach::Shell, &stage.name);
        self.irreversible(Irreversible::NotFiles);
        let place = self.place_name(stage);
        let preposition = if matches!(stage.entry.elsewhere, Some(Place::Host | Place::Service) | None) {
            "on"
        } else {
            "in"
        };
        self.found.elsewhere.add(format_args!("{preposition} {place}"));
    }

    fn place_name(&self, stage: &Stage) -> String {
        let text = |value: &OsStr| value.to_string_lossy().into_owned();
        let given =
            stage.args.iter().filter(|arg| arg.spec.traits().place).filter_map(|arg| arg.value.as_deref());
        let sent = stage.values(Kind::Sent).map(|path| machine(&text(path)).to_owned());
        let mut names: Vec<_> = given.map(|name| without_credentials(&text(name))).chain(sent).collect();
        if names.is_empty() {
            let variable = stage.entry.place_variable.as_ref().and_then(|name| self.host.var(name));
            let context =
                || self.cluster_context(stage).filter(|_| stage.entry.elsewhere == Some(Place::Cluster));
            names.extend(variable.map(|name| without_credentials(&text(&name))).or_else(context));
        }
        let (named, unnamed) = match stage.entry.elsewhere.unwrap_or(Place::Host) {
            Place::Container => ("container", "the container engine"),
            Place::Cluster => ("cluster context", "the cluster"),
            Place::Database => ("database", "the database"),
            Place::Cloud => ("cloud account", "the cloud account"),
            Place::Host => ("host", "another host"),
            Place::Service => ("the service of", "a hosted service"),
        };
        names.retain(|name| !name.is_empty());
        names.truncate(3);
        if names.is_empty() { unnamed.into() } else { format!("{named} {}", names.join(", ")) }
    }

    /// Of the files that kubectl merges, the first to set the context decides.
    fn cluster_context(&self, stage: &Stage) -> Option<String> {
        let flag = stage
            .args
            .iter()
            .rfind(|arg| arg.spec.name() == "--kubeconfig")
            .and_then(|arg| arg.value.clone());
        let files: Vec<_> = match flag.or_else(|| self.host.var("KUBECONFIG")).filter(|list| !list.is_empty())
        {
            Some(list) => std::env::split_paths(&list).map(|file| self.host.cwd.join(file)).collect(),
            None => vec![self.host.home.as_ref()?.join(".kube/config")],
        };
        files.iter().filter(|file| file.is_file()).find_map(|file| {
            let text = read_text(file).ok()?;
            let name = text.lines().find_map(|line| line.strip_prefix("current-context:"))?;
            Some(name.trim().trim_matches(['"', '\'']).to_owned()).filter(|name| !name.is_empty())
        })
    }

    /// Nothing of a command that runs elsewhere is listed, but it is searched for danger and for loss.
    pub(super) fn remote_command(&mut self, call: Call) {
        let stage = call.stage;
        let mut pieces: Vec<_> = stage.values(Kind::RemoteShell).map(|text| text.to_string_lossy()).collect();
        for arg in stage.of_kind(Kind::Remote) {
            let words = stage.argv[arg.words.clone()].iter().map(|word| word.to_string_lossy());
            pieces.push(shell_words::join(words).into());
        }
        if pieces.is_empty() {
            // A session that is fed runs what it is fed.
            let takes_command = stage.entry.operands.iter().any(|operand| operand.kind == Kind::RemoteShell);
            if takes_command && self.is_fed() {
                self.found.doubt(format_args!("{} runs its input, which cannot be checked", stage.name));
                self.input_as_code(&stage.name);
            }
            return;
        }
        self.change_elsewhere(stage);
        let text = pieces.join(" ");
        // ssh reads options after the host's name too, and one of them can run a program here.
        let Some(parsed) = syntax::parse(&text).ok().filter(|_| !text.starts_with('-')) else {
            return self.found.doubt(format_args!("the command that {} runs is not understood", stage.name));
        };
        let (world, is_fed) = (take(&mut self.world), self.is_fed());
        let cwd = replace(&mut self.host.cwd, PathBuf::from(REMOTE_FOLDER));
        self.search(|inquiry| {
            inquiry.found.is_remote = true;
            let steps = inquiry.partly_understood(&parsed);
            let mut commands = steps.iter().flat_map(|step| &step.commands);
            inquiry.found.destructive =
                !parsed.nested.is_empty() || commands.any(|one| may_lose_data(one, is_fed));
        });
        (self.world, self.host.cwd) = (world, cwd);
    }

    /// Statements decide the risk of a database's client.
    pub(super) fn statements(&mut self, call: Call) {
        let (stage, entry) = (call.stage, call.stage.entry);
        let mut kinds =
            entry.operands.iter().map(|one| one.kind).chain(entry.flags.iter().filter_map(|flag| flag.value));
        if !kinds.any(|kind| kind == Kind::Sql) {
            return;
        }
        let given = call.all(Kind::Sql).map(|text| match text.basis.is_known() {
            true => sql::check(&text.text.to_string_lossy()),
            false => Sql::Unclear,
        });
        let unseen = match () {
            () if stage.means(Meaning::List) => Sql::Reads,
            () if self.is_fed() => Sql::Discards,
            () => Sql::Writes,
        };
        let sql = given.max().unwrap_or(unseen);
        if sql == Sql::Unclear {
            self.found
                .doubt(format_args!("the statements for {} could run a program or write a file", stage.name));
        } else if sql > Sql::Reads {
            self.found.destructive |= sql == Sql::Discards;
            self.change_elsewhere(stage);
        }
        for file in call.all(Kind::Database).filter(|file| file.text != ":memory:") {
            // Opening a database that is missing creates it.
            if sql > Sql::Reads || self.world.node(&self.real(file.text, true)).is_none() {
                self.write(Kind::Append, file);
            }
        }
    }
}

fn may_lose_data(command: &Invocation, is_fed: bool) -> bool {
    let replaces =
        |redirect: &Redirect<PathBuf>| matches!(redirect, Redirect::Write(_, file) if !is_sink(file));
    let loses = |stage: &Stage| {
        let is_lossy = |kind: Kind| {
            use Kind::{Edit, Output, Overwrite, Program, Shell, Target, Within};
            kind.deletes() || matches!(kind, Edit | Output | Overwrite | Program | Shell | Target | Within)
        };
        let is_unread = |sql: &OsStr| sql::check(&sql.to_string_lossy()) > Sql::Writes;
        !stage.problems.is_empty()
            || stage.discards()
            || stage.means(Meaning::Delete)
            || stage.args.iter().any(|arg| arg.kind.is_some_and(is_lossy))
            || stage.values(Kind::Sql).any(is_unread)
            || (is_fed
                && (stage.entry.behaviour == Some(Behaviour::Interpreter) || stage.entry.elsewhere.is_some()))
    };
    let wrapped: usize = command.stages.iter().map(|stage| stage.of_kind(Kind::Command).count()).sum();
    let has_unknown = command.stages.len() <= wrapped;
    has_unknown || command.redirects.iter().any(replaces) || command.stages.iter().any(loses)
}

/// The `web1` of `web1:/tmp`, or the `s3://logs` of `s3://logs/2024`.
fn machine(path: &str) -> &str {
    let Some((scheme, rest)) = path.split_once("://") else { return path.split(':').next().unwrap_or(path) };
    let authority = rest.split('/').next().unwrap_or(rest);
    authority.rsplit_once('@').map_or(&path[..scheme.len() + "://".len() + authority.len()], |(_, host)| host)
}

/// Leaves out an address's user and options, and all of a connection string, as they may hold a password.
fn without_credentials(name: &str) -> String {
    let name = name.split('?').next().unwrap_or(name);
    if name.contains('=') { String::new() } else { name.rsplit('@').next().unwrap_or(name).into() }
}
