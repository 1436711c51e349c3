//! Puts a line's effects into words.

use console::{measure_text_width, style, truncate_str};

use super::text::{count, escape_path, size};
use crate::judge::{Action, Effect, Effects, Tally};
use crate::syntax::Host;
use crate::undo::Loss;

/// The most paths shown for one kind of effect.
const MAX_PATHS: usize = 6;
const GAP: &str = "   ";
/// The worst first: each action's name with its verb.
const KINDS: [(&str, &str); 6] = [
    ("delete", "deletes"),
    ("overwrite", "overwrites"),
    ("move", "moves"),
    ("chmod", "changes permissions of"),
    ("modify", "modifies"),
    ("create", "creates"),
];

/// Phrases such as "deletes 3 files (12 KB)".
pub fn summary(effects: &Effects) -> Vec<String> {
    let at_least = if effects.is_complete() { "" } else { "at least " };
    let mut phrases: Vec<_> = groups(effects)
        .map(|(name, verb, group)| {
            let tally = [("delete", effects.deleted), ("overwrite", effects.overwritten)]
                .into_iter()
                .find(|(of, _)| *of == name);
            let amount = tally
                .and_then(|(_, tally)| amount(tally))
                .unwrap_or_else(|| count(group.len() as u64, "item"));
            let within = if group.iter().any(|effect| effect.action == Action::Chmod { recursive: true }) {
                " and all inside"
            } else {
                ""
            };
            format!("{verb} {at_least}{amount}{within}")
        })
        .collect();
    match effects.beyond_git {
        Some(0) if effects.is_complete() && effects.deleted.files + effects.overwritten.files > 0 => {
            phrases.push("git has a copy".into())
        }
        Some(lost @ 1..) => phrases.push(format!("git could not restore {at_least}{}", count(lost, "file"))),
        _ => {}
    }
    phrases
}

pub fn loss(loss: Loss) -> String {
    match loss {
        Loss::Commits(1) => "drops 1 commit that is on no other branch".into(),
        Loss::Commits(commits) => format!("drops {} that are on no other branch", count(commits, "commit")),
        Loss::Stashes(1) => "drops 1 stash".into(),
        Loss::Stashes(stashes) => format!("drops {stashes} stashes"),
    }
}

fn amount(Tally { files, folders, bytes }: Tally) -> Option<String> {
    match (files, folders) {
        (0, 0) => None,
        (0, _) => Some(count(folders, "folder")),
        (_, 0) => Some(format!("{} ({})", count(files, "file"), size(bytes))),
        _ => Some(format!("{} ({}) and {}", count(files, "file"), size(bytes), count(folders, "folder"))),
    }
}

/// One line of the first few paths for each kind of effect, none wider than `width`.
pub fn paths(effects: &Effects, host: &Host, width: usize) -> Vec<String> {
    let groups: Vec<_> = groups(effects).collect();
    let label_width = groups.iter().map(|(name, ..)| name.len()).max().filter(|_| groups.len() > 1);
    let line = |(name, _, group): &(&str, &str, Vec<&Effect>)| {
        let label = label_width.map(|width| format!("{name:width$}  ")).unwrap_or_default();
        format!(
            "{}{}",
            style(&label).for_stderr().dim(),
            first_few(group, host, width.saturating_sub(label.len()))
        )
    };
    groups.iter().map(line).collect()
}

fn first_few(group: &[&Effect], host: &Host, width: usize) -> String {
    let more = |shown: usize| {
        if shown < group.len() { format!("{GAP}+{} more", group.len() - shown) } else { String::new() }
    };
    let mut names: Vec<_> = group.iter().take(MAX_PATHS).map(|effect| name(effect, host)).collect();
    while names.len() > 1 && measure_text_width(&(names.join(GAP) + &more(names.len()))) > width {
        names.pop();
    }
    let more = more(names.len());
    // One long path may wrap a little, since its end is what tells it apart.
    let room = (2 * width).max(80);
    format!("{}{}", truncate_str(&names.join(GAP), room, "…"), style(more).for_stderr().dim())
}

fn name(effect: &Effect, host: &Host) -> String {
    let slash = if effect.path.symlink_metadata().is_ok_and(|about| about.is_dir()) { "/" } else { "" };
    let path = escape_path(host.shorten(&effect.path));
    match &effect.action {
        Action::Move { to } => format!("{path}{slash} -> {}{slash}", escape_path(host.shorten(to))),
        _ => format!("{path}{slash}"),
    }
}

fn groups(effects: &Effects) -> impl Iterator<Item = (&'static str, &'static str, Vec<&Effect>)> {
    let group = |(name, verb)| {
        (name, verb, effects.list.iter().filter(|effect| effect.action.name() == name).collect::<Vec<_>>())
    };
    KINDS.into_iter().map(group).filter(|(.., group)| !group.is_empty())
}
