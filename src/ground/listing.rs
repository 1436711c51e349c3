//! The values that this machine suggests for a hole. Nothing is looked up until it is asked for.

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use super::Candidates;
use crate::config;
use crate::judge::probe;
use crate::syntax::Host;

/// The user can still type a value that is not among them.
const MOST: usize = 5000;
const PATIENCE: Duration = Duration::from_secs(1);
const UNIT_FOLDERS: [&str; 3] = ["/etc/systemd/system", "/usr/lib/systemd/system", "/lib/systemd/system"];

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
            Self::Branches => return refs(&["refs/heads"], host),
            Self::Tags => return refs(&["refs/tags"], host),
            Self::Refs => return refs(&["refs/heads", "refs/remotes", "refs/tags"], host),
            Self::Remotes => git(&["remote"], host).unwrap_or_default(),
            Self::Services => {
                let units = UNIT_FOLDERS.iter().flat_map(|folder| names(folder.as_ref()));
                let services = units.filter_map(|unit| Some(unit.strip_suffix(".service")?.to_owned()));
                services.filter(|name| !name.ends_with('@')).collect()
            }
            Self::Users => keys(&fs::read_to_string("/etc/passwd").unwrap_or_default()).collect(),
            Self::Groups => keys(&fs::read_to_string("/etc/group").unwrap_or_default()).collect(),
            Self::Scripts => scripts(host).unwrap_or_default(),
            Self::Targets => keys(&first_of(&["GNUmakefile", "makefile", "Makefile"], host)).collect(),
            Self::ComposeServices => compose_services(host),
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
fn refs(kinds: &[&str], host: &Host) -> Vec<String> {
    let listing = ["for-each-ref", "--sort=-committerdate", "--format=%(refname:lstrip=2)"];
    git(&[&listing, kinds].concat(), host).unwrap_or_default()
}

pub(super) fn git(arguments: &[&str], host: &Host) -> Option<Vec<String>> {
    let output = git_output(arguments, host)?;
    Some(output.records(b'\n').take(MOST).filter_map(|name| String::from_utf8(name.into()).ok()).collect())
}

pub(super) fn git_output(arguments: &[&str], host: &Host) -> Option<probe::Output> {
    let mut git = probe::command(&host.which("git")?, &host.cwd, &[]);
    probe::run(git.args(arguments), Instant::now() + PATIENCE)
}

/// The names that begin lines and end at a colon.
fn keys(text: &str) -> impl Iterator<Item = String> {
    let is_name = |name: &str| name.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c));
    let rows = text.lines().filter_map(|row| row.split_once(':'));
    rows.filter(move |(name, rest)| is_name(name) && !name.starts_with('.') && !rest.starts_with('='))
        .map(|(name, _)| name.into())
}

/// The text of the first of these that is a file in the working directory.
fn first_of(files: &[&str], host: &Host) -> String {
    let found = files.iter().map(|name| host.cwd.join(name)).find(|file| file.is_file());
    found.and_then(|file| config::read_text(&file).ok()).unwrap_or_default()
}

fn scripts(host: &Host) -> Option<Vec<String>> {
    let manifest: serde_json::Value = serde_json::from_str(&first_of(&["package.json"], host)).ok()?;
    Some(manifest.get("scripts")?.as_object()?.keys().cloned().collect())
}

fn compose_services(host: &Host) -> Vec<String> {
    let text = first_of(&["compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml"], host);
    let rows = text.lines().filter(|row| !row.trim().is_empty() && !row.trim().starts_with('#'));
    let block: Vec<_> = rows
        .skip_while(|row| !row.starts_with("services:"))
        .skip(1)
        .take_while(|row| row.starts_with(' '))
        .collect();
    let indent = block.first().map_or(0, |row| row.len() - row.trim_start().len());
    block.iter().flat_map(|row| keys(row.get(indent..).unwrap_or_default())).collect()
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
