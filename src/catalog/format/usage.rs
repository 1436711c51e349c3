//! The short form: an entry's marks, operands and flags as one synopsis, such as
//! `@destroy, containers+, -f --force, -o --output=overwrite`.

use std::mem::take;

use serde::de::DeserializeOwned;
use serde::de::value::{Error, StrDeserializer};

use super::{Behaviour, Count, Entry, Flag, Kind, Meaning, Operand, Risk};

pub fn apply(entry: &mut Entry) -> Result<(), String> {
    for (synopsis, global) in [(take(&mut entry.usage), false), (take(&mut entry.global), true)] {
        for text in synopsis.split([',', '\n']).map(str::trim).filter(|text| !text.is_empty()) {
            item(entry, text, global).map_err(|fault| format!("in `{text}`: {fault}"))?;
        }
    }
    Ok(())
}

fn item(entry: &mut Entry, text: &str, global: bool) -> Result<(), String> {
    let (head, marks) = text.split_once('@').unwrap_or((text, ""));
    let mut marks = marks.split_whitespace().map(|mark| mark.trim_start_matches('@'));
    let head = head.trim();
    let is_flag = head.starts_with(['-', '+']);
    if global && !is_flag {
        return Err("`global` holds only flags".into());
    }
    if head.is_empty() {
        return marks.try_for_each(|mark| mark_entry(entry, mark));
    }
    let (head, count) = match head.char_indices().last() {
        Some((at, '?')) if !is_flag || head.contains('=') => (&head[..at], Count::Optional),
        Some((at, '*')) if !is_flag => (&head[..at], Count::Any),
        Some((at, '+')) if !is_flag => (&head[..at], Count::Many),
        _ => (head, Count::One),
    };
    let mut flag = typed(head)?;
    marks.try_for_each(|mark| mark_argument(&mut flag, mark))?;
    if flag.spellings().skip(1).any(|spelling| !is_flag || !spelling.starts_with(['-', '+'])) {
        return Err("a comma is missing".into());
    }
    if !is_flag {
        if flag.means.is_some() || flag.contacts || flag.interactive || flag.runs.is_some() {
            return Err("that mark is for flags and entries".into());
        }
        entry.operands.push(Operand::like(flag, count));
        return Ok(());
    }
    if let Some(twice) = flag.spellings().find(|&own| entry.flags.iter().any(|old| old.clashes(own, &flag))) {
        return Err(format!("{twice} is listed twice"));
    }
    let means = flag.means.or(Some(Meaning::Inert));
    entry.flags.push(Flag { global, means, optional: count == Count::Optional, ..flag });
    Ok(())
}

/// Reads `NAMES`, `NAMES=`, `NAMES=TYPE` or `NAMES=CHOICE|CHOICE`.
fn typed(head: &str) -> Result<Flag, String> {
    let (names, value) = head.split_once('=').map_or((head, None), |(names, value)| (names, Some(value)));
    let mut flag = Flag { key: names.into(), value: value.map(|_| Kind::Text), ..Flag::default() };
    match value {
        None | Some("") => {}
        Some("secret") => flag.secret = true,
        Some(choices) if choices.contains('|') && !choices.contains(' ') => {
            flag.choices = choices.split('|').filter(|choice| !choice.is_empty()).map(String::from).collect()
        }
        Some(kind) => flag.value = Some(word(kind).ok_or_else(|| format!("there is no type `{kind}`"))?),
    }
    Ok(flag)
}

fn mark_entry(entry: &mut Entry, mark: &str) -> Result<(), String> {
    let mut raise = |risk| entry.stated_risk = entry.stated_risk.max(Some(risk));
    match mark {
        "destroy" => (_, entry.destructive) = (raise(Risk::Write), true),
        "admin" => (_, entry.admin) = (raise(Risk::Dangerous), true),
        "contacts" => entry.contacts = true,
        "here" => (entry.elsewhere, entry.contacts) = (None, false),
        "interactive" => entry.interactive = true,
        "confined" => entry.confined = true,
        "open" => entry.open = true,
        "any-case" => entry.any_case = true,
        "never-root" => entry.never_root = true,
        "unlisted" => entry.behaviour = Some(Behaviour::Unlisted),
        _ if let Some(risk) = word(mark) => raise(risk),
        _ if let Some(code) = mark.strip_prefix("runs-").and_then(word) => entry.runs = Some(code),
        _ if let Some(place) = mark.strip_prefix("in-").and_then(word) => entry.elsewhere = Some(place),
        _ if let Some(scope) = word(mark) => entry.stated_scope = Some(scope),
        _ if let Some(syntax) = word(mark) => entry.syntax = syntax,
        _ if let Some(platform) = word(mark) => entry.platform = Some(platform),
        _ if let Some(meaning) = word(mark) => entry.implies.push(meaning),
        _ => return Err(format!("there is no mark @{mark} for an entry")),
    }
    Ok(())
}

fn mark_argument(flag: &mut Flag, mark: &str) -> Result<(), String> {
    match mark {
        "destroy" => (flag.risk, flag.destructive) = (flag.risk.max(Risk::Write), true),
        "admin" => flag.admin = true,
        "secret" => flag.secret = true,
        "contacts" => flag.contacts = true,
        "interactive" => flag.interactive = true,
        "remote" => flag.remote = true,
        "place" => flag.place = true,
        _ if let Some(risk) = word(mark) => flag.risk = flag.risk.max(risk),
        _ if let Some(code) = mark.strip_prefix("runs-").and_then(word) => flag.runs = Some(code),
        _ if let Some(operand) = mark.strip_prefix("fills:") => flag.fills = Some(operand.into()),
        _ if let Some(Ok(words)) = mark.strip_prefix("extra:").map(str::parse) => flag.extra = words,
        _ if let Some(flavour) = word(mark) => flag.only = Some(flavour),
        _ if let Some(meaning) = word(mark) => flag.means = Some(meaning),
        _ => return Err(format!("there is no mark @{mark} for a flag or an operand")),
    }
    Ok(())
}

/// The member of a vocabulary that is spelled so.
fn word<T: DeserializeOwned>(text: &str) -> Option<T> {
    T::deserialize(StrDeserializer::<Error>::new(text)).ok()
}

impl Flag {
    fn clashes(&self, spelling: &str, other: &Self) -> bool {
        self.is_spelled(spelling) && self.only == other.only
    }
}
