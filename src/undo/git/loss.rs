//! The commits and stashes that a command leaves with no name.

use std::collections::BTreeMap;

use super::commands::{changing, has, operands};
use super::run::{Git, is_object, lines};
use super::state::{State, head};
use crate::catalog::{Meaning, Stage};
use crate::judge::Judged;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loss {
    /// No other branch or tag leads to them.
    Commits(u64),
    Stashes(u64),
}

impl Loss {
    /// Only the line's first change to a repository is looked at, since a later one finds another state.
    pub fn of(judged: &Judged) -> Option<Self> {
        let (name, stage) = changing(judged).next()?;
        let cwd =
            judged.effects().repositories.first().filter(|_| judged.effects().repositories.len() == 1)?;
        if !matches!(name, "branch" | "checkout" | "reset" | "stash clear" | "stash drop" | "switch" | "tag")
        {
            return None;
        }
        let git = Git::around(cwd).ok()??;
        let stashes = || Some(State::read(&git).ok()?.stashes.len() as u64);
        let loss = match name {
            "stash clear" => Self::Stashes(stashes()?),
            "stash drop" => Self::Stashes(stashes()?.min(1)),
            _ => Self::Commits(stranded(&git, &moves(name, stage, &git)?)?),
        };
        Some(loss).filter(|loss| !matches!(loss, Self::Commits(0) | Self::Stashes(0)))
    }
}

/// Each ref that is deleted or moved, with where it goes. A detached `HEAD` goes by its commit.
fn moves(name: &str, stage: &Stage, git: &Git) -> Option<BTreeMap<String, Option<String>>> {
    let given = operands(stage);
    let start = |at: usize| Some(given.get(at).cloned().unwrap_or_else(|| "HEAD".into()));
    let prefix = if name == "tag" { "refs/tags/" } else { "refs/heads/" };
    let is_forced = has(stage, "--force") || has(stage, "-D");
    let deleted = || given.iter().map(|short| (format!("{prefix}{short}"), None)).collect();
    Some(match name {
        "tag" if has(stage, "--delete") => deleted(),
        "branch" if is_forced && (has(stage, "-D") || has(stage, "--delete")) => deleted(),
        "branch" | "tag" if is_forced && !has(stage, "--move") && !has(stage, "--copy") => {
            [(format!("{prefix}{}", given.first()?), start(1))].into()
        }
        "checkout" | "switch" if has(stage, "-B") || has(stage, "--force-create") => {
            [(format!("{prefix}{}", stage.value_meaning(Meaning::NewBranch)?.to_str()?), start(0))].into()
        }
        "checkout" | "switch" if given.len() == 1 => {
            [(head(git).ok().filter(|head| is_object(head))?, start(0))].into()
        }
        "reset" if given.len() == 1 => [(head(git).ok()?, start(0))].into(),
        _ => return None,
    })
}

fn stranded(git: &Git, moves: &BTreeMap<String, Option<String>>) -> Option<u64> {
    let state = State::read(git).ok()?;
    let detached = Some((&state.head, &state.head)).filter(|_| is_object(&state.head));
    let tips = state.refs.iter().chain(detached);
    let mut revisions: Vec<_> =
        tips.map(|(name, to)| if moves.contains_key(name) { to.clone() } else { format!("^{to}") }).collect();
    for place in moves.values().flatten() {
        let place = if place == "-" { "@{-1}" } else { place };
        revisions.push(format!("^{}", git.resolve(&[format!("{place}^{{commit}}")]).ok()?.pop()??));
    }
    git.text(&["rev-list", "--count", "--stdin"], &lines(revisions)).ok()?.trim_end().parse().ok()
}
