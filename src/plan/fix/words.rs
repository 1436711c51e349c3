//! Words that a paste changed, that lack their quotes, or that stand in the wrong order.

use super::{Mend, Suspect, lift};
use crate::catalog::Kind;
use crate::edit::respelled;
use crate::syntax::{Part, Word};

/// The dashes and quotation marks that word processors put in.
pub fn typography(suspect: &Suspect) -> Option<Mend> {
    const OPENERS: [char; 2] = ['“', '‘'];
    const CLOSERS: [char; 2] = ['”', '’'];
    let count = suspect.command.words.len();
    (1..count).find_map(|at| {
        let word = suspect.word(at).filter(|word| !suspect.resolve(word).exists())?;
        if let Some(name) = word.strip_prefix(['–', '—']).filter(|name| name.starts_with(char::is_alphabetic))
        {
            let long = format!("--{name}");
            let is_long = |stage: &crate::catalog::Stage| {
                stage.entry.flag(long.split('=').next().unwrap_or(&long)).is_some()
            };
            let is_long = suspect.stage().map_or(word.starts_with('—'), is_long);
            let meant = if is_long { long } else { format!("-{name}") };
            return Some(Mend::new(
                respelled(suspect.command, at..at + 1, meant),
                format!("{word} begins with a typographic dash"),
            ));
        }
        word.starts_with(OPENERS).then_some(())?;
        let end = (at..count).find(|&end| suspect.word(end).is_some_and(|word| word.ends_with(CLOSERS)))?;
        let quoted = (at..=end).map(|at| suspect.word(at)).collect::<Option<Vec<_>>>()?.join(" ");
        let text = quoted.strip_prefix(OPENERS)?.strip_suffix(CLOSERS)?;
        Some(Mend::new(
            respelled(suspect.command, at..end + 1, text),
            "the shell does not know curly quotes".into(),
        ))
    })
}

/// `find . -name *.py`, where the shell took the pattern for its own.
pub fn bare_pattern(suspect: &Suspect) -> Option<Mend> {
    let stage = suspect.stage()?;
    let is_pattern = |arg: &&crate::catalog::Arg| arg.flag().is_some() && arg.kind == Some(Kind::Text);
    let places = stage.args.iter().filter(is_pattern).filter_map(|arg| arg.words.clone().last());
    let at = places.into_iter().find(|&at| suspect.command.words[at].has_wildcard())?;
    let mut quoted = Word::default();
    for part in suspect.command.words[at].parts() {
        quoted.push(match part {
            Part::Wildcard(text) => Part::Text(text.clone().into()),
            other => other.clone(),
        });
    }
    Some(Mend::new(respelled(suspect.command, at..at + 1, quoted), "the pattern needs quotes".into()))
}

/// `chmod run.sh +x`, `grep notes.txt milk`.
pub fn swapped(suspect: &Suspect) -> Option<Mend> {
    let stage = suspect.stage().filter(|_| suspect.is_first)?;
    let leads_with_value = matches!(stage.entry.operands.first()?.kind, Kind::Text | Kind::Permissions);
    let last = suspect.command.words.len().checked_sub(1).filter(|&last| last > 1 && leads_with_value)?;
    let (path, value) = (suspect.word(last - 1)?, suspect.word(last)?);
    let command = suspect.edited(|call| call.splice(last - 1..last + 1, [value, path]))?;
    let after = lift(&command.words, suspect.context).filter(|after| after.problems.is_empty())?;
    let kinds: Vec<_> = after.operands().filter_map(|arg| arg.kind).collect();
    let fits = matches!(kinds[..], [first, second] if !first.is_path() && second.is_path());
    (fits
        && (suspect.failure.may_blame(path) || suspect.failure.may_blame(value))
        && suspect.resolve(path).exists()
        && !suspect.resolve(value).exists())
    .then(|| Mend::new(command, format!("{value} comes before {path}")))
}

/// `tar -fxz a.tgz`, where `-f` took the letters after it for the archive.
pub fn value_in_cluster(suspect: &Suspect) -> Option<Mend> {
    let stage = suspect.stage()?;
    let arg = stage.of_kind(Kind::Archive).find(|arg| arg.flag().is_some() && arg.words.len() == 1)?;
    let (at, letters) = (arg.words.start, arg.value.as_ref()?.to_str()?);
    let (before, own) = suspect
        .word(at)?
        .strip_suffix(letters)
        .and_then(|rest| rest.split_at_checked(rest.len().checked_sub(1)?))?;
    let is_switch = |letter| stage.entry.flag(&format!("-{letter}")).is_some_and(|flag| flag.value.is_none());
    let fits = own != "="
        && letters.chars().all(is_switch)
        && suspect.word(at + 1).is_some()
        && !suspect.resolve(letters).exists();
    fits.then(|| {
        Mend::new(
            respelled(suspect.command, at..at + 1, [before, letters, own].concat()),
            format!("-{own} must come last"),
        )
    })
}
