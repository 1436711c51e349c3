//! The values that this machine suggests for a hole. Nothing is looked up until the user is asked.

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use serde::Deserialize;

use crate::judge::probe;
use crate::syntax::Host;

/// The user can still type a value that is not among them.
const MOST: usize = 5000;
const PATIENCE: Duration = Duration::from_secs(1);
const UNIT_FOLDERS: [&str; 3] = ["/etc/systemd/system", "/usr/lib/systemd/system", "/lib/systemd/system"];

/// None of them is listed by asking a daemon, which may be on another machine.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Candidates {
    #[default]
    None,
    /// Files, and the folders that lead to them.
    Files,
    Folders,
    Branches,
    Services,
    Users,
    /// Those that `~/.ssh/config` names.
    Hosts,
    Listed(Vec<String>),
}

impl Candidates {
    pub fn are_paths(&self) -> bool {
        matches!(self, Self::Files | Self::Folders)
    }

    /// Paths are those in `folder`, which is empty or ends in a slash, as each folder among them does.
    pub fn list(&self, folder: &str, host: &Host) -> Vec<String> {
        let mut found = match self {
            Self::None => Vec::new(),
            Self::Files | Self::Folders => {
                let place = match (folder.strip_prefix("~/"), &host.home) {
                    (Some(rest), Some(home)) => home.join(rest),
                    _ => host.cwd.join(folder),
                };
                let path = |name: String| match place.join(&name).is_dir() {
                    true => Some(format!("{folder}{name}/")),
                    false => (*self == Self::Files).then(|| format!("{folder}{name}")),
                };
                names(&place).filter_map(path).collect()
            }
            Self::Branches => return branches(host).unwrap_or_default(),
            Self::Services => {
                let units = UNIT_FOLDERS.iter().flat_map(|folder| names(folder.as_ref()));
                let services = units.filter_map(|unit| Some(unit.strip_suffix(".service")?.to_owned()));
                services.filter(|name| !name.ends_with('@')).collect()
            }
            Self::Users => {
                let rows = fs::read_to_string("/etc/passwd").unwrap_or_default();
                rows.lines().filter_map(|row| Some(row.split_once(':')?.0.into())).collect()
            }
            Self::Hosts => ssh_hosts(host).unwrap_or_default(),
            Self::Listed(values) => return values.clone(),
        };
        found.sort_by_cached_key(|value| {
            (value.strip_prefix(folder).is_some_and(|name| name.starts_with('.')), value.clone())
        });
        found.dedup();
        found
    }
}

fn names(folder: &Path) -> impl Iterator<Item = String> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.take(MOST).filter_map(|entry| entry.file_name().into_string().ok())
}

/// The latest first.
fn branches(host: &Host) -> Option<Vec<String>> {
    let mut git = probe::command(&host.which("git")?, &host.cwd, &[]);
    git.args(["for-each-ref", "--sort=-committerdate", "--format=%(refname:lstrip=2)", "refs/heads"]);
    let output = probe::run(&mut git, Instant::now() + PATIENCE)?;
    Some(output.records(b'\n').take(MOST).filter_map(|name| String::from_utf8(name.into()).ok()).collect())
}

fn ssh_hosts(host: &Host) -> Option<Vec<String>> {
    let config = fs::read_to_string(host.home.as_ref()?.join(".ssh/config")).ok()?;
    let rows = config.lines().filter_map(|row| row.trim().split_once([' ', '\t', '=']));
    let patterns = rows
        .filter(|(key, _)| key.eq_ignore_ascii_case("host"))
        .flat_map(|(_, patterns)| patterns.split_whitespace().take_while(|word| !word.starts_with('#')));
    Some(patterns.filter(|name| !name.contains(['*', '?', '!', '=', '"'])).map(String::from).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_and_hosts_come_from_this_machine() {
        let root = tempfile::tempdir().unwrap();
        fs::create_dir(root.path().join(".ssh")).unwrap();
        fs::write(root.path().join("a b"), "").unwrap();
        fs::write(root.path().join(".ssh/config"), "Host web db *.lan # old\r\n  HostName x\r\n").unwrap();
        let mut host = Host::at(root.path().into());
        host.home = Some(root.path().into());
        assert_eq!(Candidates::Files.list("", &host), ["a b", ".ssh/"]);
        assert_eq!(Candidates::Folders.list("", &host), [".ssh/"]);
        assert_eq!(Candidates::Files.list("~/.ssh/", &host), ["~/.ssh/config"]);
        assert_eq!(Candidates::Hosts.list("", &host), ["db", "web"]);
    }
}
