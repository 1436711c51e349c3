//! Flags that are mistyped, missing, or from the other of GNU and BSD.

use super::{Mend, Suspect, lift, near};
use crate::catalog::{Arg, Behaviour, Capability, Flag, Flavour, Kind, Meaning, Problem, Stage};

pub fn other_flavour(suspect: &Suspect) -> Option<Mend> {
    let stage = suspect.stage()?;
    let (flag, only, own) =
        match stage.problems.iter().find(|problem| matches!(problem, Problem::OtherFlavour { .. })) {
            Some(Problem::OtherFlavour { flag, only, instead: Some(own) }) => (flag, only, *own),
            _ => return empty_suffix(suspect, stage),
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
    Some(Mend::new(suspect.with(at..at + 1, words), reason))
}

/// BSD's `sed -i` needs a backup suffix, if only an empty one, and GNU's takes that for the script.
fn empty_suffix(suspect: &Suspect, stage: &Stage) -> Option<Mend> {
    let arg = stage.args.iter().find(|arg| {
        arg.means(Meaning::Suffix) && stage.of_kind(Kind::Edit).count() + stage.problems.len() > 0
    })?;
    let next = arg.words.start + 1;
    let is_script = |word: &str| word.starts_with('-') || word.contains('/');
    let command = match (arg.flag()?.only?, suspect.word(next)?) {
        (Flavour::Gnu, "") if arg.value.is_none() => suspect.with(next..next + 1, None::<&str>),
        (Flavour::Bsd, word) if arg.words.len() == 2 && is_script(word) => suspect.with(next..next, [""]),
        _ => return None,
    };
    let reason = format!(
        "the {} version takes the suffix of {} differently",
        stage.flavour.name(),
        suspect.word(next - 1)?
    );
    Some(Mend::new(command, reason))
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
        let command = suspect.with(at..at + 1, [format!("{meant}{value}")]);
        let is_better = faults(&lift(&command.words, suspect.context)?) < faults(stage);
        is_better.then(|| Mend::typo(command, typed, meant))
    })
}

pub fn recursive(suspect: &Suspect) -> Option<Mend> {
    let stage = suspect.stage().filter(|_| suspect.is_first)?;
    let entry = stage.entry;
    let descends = |flag: &&Flag| {
        flag.means.is_some_and(|own| own.covers(Meaning::Recursive)) || flag.key.contains("recursive")
    };
    entry.flag("-r").filter(descends)?;
    if stage.flags().any(|flag| descends(&flag)) || stage.means(Meaning::Folders) {
        return None;
    }
    let refuses_folders = |arg: &&Arg| match arg.kind {
        Some(Kind::Delete) => true,
        Some(Kind::Source) => {
            matches!(entry.behaviour, Some(Behaviour::Copy | Behaviour::Compress | Behaviour::GitRm))
        }
        Some(Kind::Read) => entry.capability == Capability::Search,
        _ => false,
    };
    // A wildcard that happened to match a folder was not a request to descend into it.
    let mut named = stage.operands().filter(refuses_folders).filter_map(|arg| suspect.path_at(arg));
    let (_, folder) =
        named.find(|(_, name)| suspect.resolve(name).symlink_metadata().is_ok_and(|about| about.is_dir()))?;
    let command = suspect.edited(|call| call.add("-r"))?;
    Some(Mend::new(command, format!("{folder} is a folder")))
}
