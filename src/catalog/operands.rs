//! Shares a command's operands among those that its entry expects, and checks values against their types.

use std::ffi::OsString;

use super::format::fits;
use super::{Arg, Count, Flag, Kind, Meaning, Operand, Problem, Spec, Stage};
use crate::syntax::split_assignment;

/// `given` holds positions in `argv`. `asks_about_itself` excuses missing operands, as for `--help`.
pub fn assign(stage: &mut Stage, mut given: &[usize], asks_about_itself: bool) {
    stage.args = stage.options.clone();
    let is_filled = |operand: &&Operand| stage.flags().any(|flag| flag.fills.as_ref() == Some(&operand.name));
    let expected: Vec<&'static Operand> =
        stage.entry.operands.iter().filter(|operand| !is_filled(operand)).collect();
    for (index, operand) in expected.iter().enumerate() {
        let retyped = stage.flags().filter_map(|flag| flag.retypes.get(&operand.name)).last();
        let kind = retyped.copied().unwrap_or(operand.kind);
        let (taken, rest) = given.split_at(share(operand, &expected[index + 1..], given, &stage.argv));
        given = rest;
        let arg = |value: OsString, words| Arg {
            spec: Spec::Operand(operand),
            kind: Some(kind),
            value: Some(value),
            words,
        };
        match (taken, &operand.default) {
            ([], Some(default)) => stage.args.push(arg(default.into(), stage.argv.len()..stage.argv.len())),
            ([], None)
                if operand.count.is_required() && !asks_about_itself && !stage.means(Meaning::List) =>
            {
                stage.problems.push(Problem::MissingOperand(&operand.name));
            }
            (&[first, ..], _) if matches!(kind, Kind::Command | Kind::Remote) => {
                stage.args.push(arg(stage.argv[first].clone(), first..stage.argv.len()))
            }
            _ => stage.args.extend(taken.iter().map(|&at| arg(stage.argv[at].clone(), at..at + 1))),
        }
    }
    let extra = given.first().map(|&at| stage.argv[at].to_string_lossy().into_owned());
    stage.problems.extend(extra.map(Problem::ExtraOperand));
    stage.args.sort_by_key(|arg| arg.words.start);
    stage.args.iter_mut().for_each(|arg| arg.kind = narrowed(arg));
    let bad = stage.args.iter().filter_map(check);
    stage.problems.extend(bad);
}

/// How many of the remaining words this operand takes.
fn share(operand: &Operand, later: &[&Operand], given: &[usize], argv: &[OsString]) -> usize {
    let wanting = |wants: fn(&Operand) -> bool| later.iter().filter(|other| wants(other)).count();
    let least = usize::from(operand.count.is_required()).min(given.len());
    let spare = given.len().saturating_sub(wanting(|other| other.count.is_required()));
    let suits = |&&at: &&usize| match &operand.prefix {
        Some(prefix) if !later.is_empty() => argv[at].as_encoded_bytes().starts_with(prefix.as_bytes()),
        _ => operand.kind != Kind::Assignment || split_assignment(&argv[at]).is_some(),
    };
    let most = match operand.count {
        _ if matches!(operand.kind, Kind::Command | Kind::Remote) => given.len(),
        _ if operand.kind == Kind::Assignment => given.len(),
        Count::One => 1,
        Count::Optional => spare.min(1),
        // The last word of `ln A B` is the target, although the target is optional.
        Count::Any | Count::Many => spare.saturating_sub(wanting(|other| other.count == Count::Optional)),
    };
    given.iter().take(most).take_while(suits).count().max(least)
}

/// The type of a value, now that its text is known.
fn narrowed(arg: &Arg) -> Option<Kind> {
    let (kind, value) = (arg.kind?, arg.value.as_deref()?.as_encoded_bytes());
    let first_name = value.split(|&byte| byte == b'/').next().unwrap_or_default();
    let has_prefix = first_name.iter().position(|&byte| byte == b':').is_some_and(|at| at > 0);
    let is_plain = |flag: &Flag| flag.plain.iter().any(|plain| fits(plain, &String::from_utf8_lossy(value)));
    Some(match kind {
        _ if arg.flag().is_some_and(is_plain) => Kind::Text,
        Kind::Read | Kind::Source if has_prefix && arg.spec.traits().remote => Kind::Fetched,
        _ if has_prefix && arg.spec.traits().remote => Kind::Sent,
        Kind::Output if value == b"-" || value.ends_with(b":-") => Kind::Text,
        Kind::Output if !has_prefix && !value.iter().any(|byte| b"%*?[{#~".contains(byte)) => Kind::Overwrite,
        kind => kind,
    })
}

fn check(arg: &Arg) -> Option<Problem> {
    let value = arg.value.as_ref()?.to_string_lossy();
    let traits = arg.spec.traits();
    let is_excluded = |flag: &Flag| flag.unless.iter().any(|part| value.contains(part));
    let is_sound = (traits.choices.is_empty() || traits.choices.iter().any(|choice| fits(choice, &value)))
        && !arg.flag().is_some_and(is_excluded)
        && traits.prefix.is_none_or(|prefix| value.starts_with(prefix))
        && match arg.kind? {
            Kind::Number => is_number(&value),
            Kind::Permissions => is_mode(&value),
            Kind::Host => {
                !value.is_empty() && value.chars().all(|c| c.is_alphanumeric() || ".-_:%".contains(c))
            }
            Kind::Remote => !value.starts_with('-'),
            _ => true,
        };
    (!is_sound).then(|| Problem::BadValue { name: arg.spec.name(), value: value.into_owned() })
}

/// Digits, with room for a sign, a fraction and a unit.
pub fn is_number(text: &str) -> bool {
    let unsigned = text.trim_start_matches(['+', '-', '<', '>', '/', '%', '.']);
    unsigned.starts_with(|c: char| c.is_ascii_digit())
        && unsigned.chars().all(|c| c.is_ascii_alphanumeric() || ".%".contains(c))
}

pub fn is_mode(text: &str) -> bool {
    let octal = text.trim_start_matches(['+', '-', '=', '/']);
    (!octal.is_empty() && octal.chars().all(|c| c.is_digit(8)))
        || (text.contains(['+', '-', '=']) && text.chars().all(|c| "ugoa+-=rwxXst,/".contains(c)))
}
