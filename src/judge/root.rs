//! What changes when a command runs with another user's privileges.

use std::path::Path;

use super::Action;
use super::danger::Danger;
use super::inquiry::Inquiry;
use super::words::Call;
use crate::catalog::Kind;

/// Where adding a file, or a line to one, is everyday administration.
const ADMINISTERED: &[&str] = &["/etc", "/private/etc", "/usr/local"];
/// Beginnings of the names there that decide who may log in, and what runs as root.
const VITAL: &[&str] = &[
    "cron",
    "doas",
    "group",
    "gshadow",
    "ld.so",
    "master.passwd",
    "nologin",
    "pam.",
    "passwd",
    "security",
    "shadow",
    "ssh",
    "sudo",
];

impl Inquiry<'_> {
    /// Judges the command inside `sudo` or its like by `examine`.
    pub(super) fn privileged(&mut self, call: Call, examine: impl FnOnce(&mut Self)) {
        let name = &call.stage.name;
        let has_command =
            call.stage.args.iter().any(|arg| matches!(arg.kind, Some(Kind::Command | Kind::Shell)));
        if !has_command && self.is_fed() {
            self.found.doubt(format_args!("{name} starts a shell that runs its input"));
            self.input_as_code(name);
        }
        let (stages, listed, known) =
            (self.stages.len(), self.found.effects.list.len(), self.found.dangers.clone());
        examine(self);
        for inner in self.stages[stages..].iter().filter(|inner| inner.entry.never_root) {
            self.found.danger(Danger::NeverRoot(inner.name.clone()));
        }
        let added = &self.found.effects.list[listed..];
        let only_adds = added.iter().all(|effect| matches!(effect.action, Action::Create | Action::Modify));
        if only_adds && !added.is_empty() && self.found.effects.is_complete() {
            self.found.dangers.retain(|danger| {
                known.contains(danger)
                    || !matches!(danger, Danger::Protected { path, .. } if is_administered(path))
            });
        }
    }
}

fn is_administered(path: &Path) -> bool {
    let mut below = ADMINISTERED.iter().filter_map(|folder| path.strip_prefix(folder).ok()?.iter().next());
    below.any(|name| !VITAL.iter().any(|vital| name.to_string_lossy().to_lowercase().starts_with(vital)))
}
