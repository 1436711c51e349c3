//! Flags that are mistyped, or from the other of GNU and BSD.

use super::{Mend, Suspect, lift, near};
use crate::catalog::{Flag, Problem, Stage};
use crate::edit::respelled;

pub fn other_flavour(suspect: &Suspect) -> Option<Mend> {
    let stage = suspect.stage()?;
    let (flag, only, own) =
        match stage.problems.iter().find(|problem| matches!(problem, Problem::OtherFlavour { .. })) {
            Some(Problem::OtherFlavour { flag, only, instead: Some(own) }) => (flag, only, *own),
            _ => return None,
        };
    let arg = stage.args.iter().find(|arg| arg.flag().is_some_and(|known| known.is_spelled(flag)))?;
    let at = arg.words.start;
    let word = suspect.word(at)?;
    // The flag may stand in a cluster, and its value may be attached.
    let (before, after) = match word.strip_prefix(flag.as_str()) {
        Some(after) => ("", after.strip_prefix('=').unwrap_or(after)),
        None => word.split_once(flag.trim_start_matches('-')).filter(|_| !word.starts_with("--"))?,
    };
    let rest = if arg.value.is_none() && !after.is_empty() { format!("-{after}") } else { after.into() };
    let words = [before].into_iter().chain(own.split(' ')).chain([&*rest]).filter(|word| !word.is_empty());
    let reason = format!("{flag} is {}; here it is {own}", only.name());
    Some(Mend::new(suspect.edited(|call| call.splice(at..at + 1, words))?, reason))
}

pub fn mistyped(suspect: &Suspect) -> Option<Mend> {
    let stage = suspect.stage()?;
    let unknown = |problem: &Problem| matches!(problem, Problem::UnknownFlag(_));
    let faults = |stage: &Stage| stage.problems.iter().filter(|problem| unknown(problem)).count();
    let known = stage.entry.flags.iter().filter(|flag| flag.suits(stage.flavour)).flat_map(Flag::spellings);
    let known: Vec<_> = known.chain(["--help", "--version"]).collect();
    (1..stage.argv.len()).filter(|_| faults(stage) > 0).find_map(|at| {
        let word = suspect.word(at).filter(|word| word.starts_with('-'))?;
        let (typed, value) = word.split_at(word.find('=').unwrap_or(word.len()));
        let bare = typed.trim_start_matches('-');
        let other_dashes =
            known.iter().find(|known| **known != typed && known.trim_start_matches('-') == bare);
        let meant = other_dashes.or_else(|| near::nearest(typed, &known))?;
        let command = respelled(suspect.command, at..at + 1, format!("{meant}{value}"));
        let is_better = faults(&lift(&command.words, suspect.context)?) < faults(stage);
        // A word with one dash is read as letters, and the error names only one of them.
        let is_blamed = suspect.failure.may_blame(typed)
            || (!typed.starts_with("--") && suspect.failure.may_blame("option"));
        (is_better && is_blamed).then(|| Mend::typo(command, typed, meant))
    })
}
