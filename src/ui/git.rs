//! Words for the parts of a git repository that an undo changes.

use super::text::{escape, escape_path};
use crate::syntax::Host;
use crate::undo::Part;

/// Escaped for a terminal, as is all that is given here.
pub fn name(part: &Part, host: &Host) -> String {
    let name = match part {
        Part::Head { .. } => "HEAD".into(),
        Part::Ref { name, .. } => {
            let kinds =
                [("refs/heads/", "branch"), ("refs/tags/", "tag"), ("refs/remotes/", "remote branch")];
            let named = |(prefix, kind)| Some(format!("{kind} {}", name.strip_prefix(prefix)?));
            kinds.into_iter().find_map(named).unwrap_or_else(|| name.clone())
        }
        Part::Stash { message, .. } => format!("stash \"{message}\""),
        Part::Setting { name, .. } => format!("setting {name}"),
        Part::Index => "the index".into(),
        Part::Checkout => "what git checked out".into(),
        Part::Staged(path) => format!("what is staged of {}", escape_path(host.shorten(path))),
        Part::Operation { now, was } => match was.or(*now) {
            Some(operation) => format!("the {operation} in progress"),
            None => "the prepared commit message".into(),
        },
    };
    escape(&name).into()
}

/// A label for what an undo does to the part, and the rest of its row.
pub fn undoing(part: &Part, host: &Host) -> (&'static str, String) {
    let name = name(part, host);
    match (ends(part), presence(part)) {
        (Some([was, now]), _) => ("move", format!("{name}: {now} -> {was}")),
        (None, [true, false]) => ("restore", name),
        (None, [false, true]) => ("remove", name),
        (None, _) => ("revert", name),
    }
}

/// What the command did to the part.
pub fn done(part: &Part, host: &Host) -> String {
    let name = name(part, host);
    match (ends(part), presence(part)) {
        (Some([was, now]), _) => format!("moved {name}: {was} -> {now}"),
        (None, [true, false]) => format!("removed {name}"),
        (None, [false, true]) => format!("created {name}"),
        (None, _) => format!("changed {name}"),
    }
}

/// Where it pointed, and where it does now.
fn ends(part: &Part) -> Option<[String; 2]> {
    const SHORT_COMMIT: usize = 7;
    let short = |place: &String| match place.strip_prefix("refs/heads/") {
        Some(branch) => escape(branch).into(),
        None => place.chars().take(SHORT_COMMIT).collect(),
    };
    match part {
        Part::Head { was, now } | Part::Ref { was: Some(was), now: Some(now), .. } => {
            Some([was, now].map(short))
        }
        _ => None,
    }
}

/// Whether it was there, and whether it is now.
fn presence(part: &Part) -> [bool; 2] {
    match part {
        Part::Ref { was, now, .. } => [was.is_some(), now.is_some()],
        Part::Stash { returns, .. } => [*returns, !returns],
        Part::Operation { was, now } => [was.is_some(), now.is_some()],
        Part::Setting { was, .. } => [!was.is_empty(), true],
        Part::Head { .. } | Part::Index | Part::Checkout | Part::Staged(_) => [true, true],
    }
}
