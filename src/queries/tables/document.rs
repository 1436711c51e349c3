//! One part of a JSON document, named by its keys.

use serde_json::Value;

use super::jq;
use crate::english::is_plural_of;
use crate::queries::prelude::*;
use crate::queries::{Answer, Miss};

const MAX_DEPTH: usize = 4;

/// A value and the keys that lead to it.
type Field<'v> = (Vec<String>, &'v Value);

struct Lookup {
    paths: Vec<String>,
    /// What is made of an object or an array.
    summary: Option<&'static str>,
}

pub fn answer(mut w: Words, file: &Named, body: &str) -> Result<Answer, Miss> {
    let document = serde_json::from_str(body).map_err(|error| {
        let is_computed = file.kind.is_some() && (w.said(TOTAL) || w.said(AVERAGE_OF) || w.said(COLUMN));
        if is_computed {
            Miss::Cause(format!("{} is not valid JSON: {error}", file.path))
        } else {
            Miss::Unfit
        }
    })?;
    let Lookup { paths, summary } = read(&mut w, &document).ok_or(Miss::Unfit)?;
    let steps: Vec<_> = [paths.join(", ")]
        .into_iter()
        .chain(summary.map(Into::into))
        .filter(|step| !step.is_empty())
        .collect();
    let line = cmd("jq -r").arg(steps.join(" | ")).arg(file).into();
    let does = "prints that part of the JSON";
    Answer { line, capability: "text", name: "json-field", does, writes: false }
        .accounting_for(w, &[JSON_LOOKUP])
}

fn read(w: &mut Words, document: &Value) -> Option<Lookup> {
    // Shallow fields come first, and so win over deeper ones of the same name.
    let mut known: Vec<Field> = vec![(Vec::new(), document)];
    let mut at = 0;
    while let Some((keys, value)) = known.get(at).filter(|(keys, _)| keys.len() < MAX_DEPTH).cloned() {
        let fields = value.as_object().into_iter().flatten();
        known.extend(fields.map(|(key, inner)| ([&keys[..], std::slice::from_ref(key)].concat(), inner)));
        at += 1;
    }
    let lists_keys = w.take(JSON_KEYS);
    w.take(WITHOUT_DEV);
    let said = w.find_all(|c| mentioned(c, &known[1..]));
    // In `the port of db` the word chooses among the ports.
    let is_said = |key: &String| said.iter().flatten().any(|(keys, _)| keys.last() == Some(key));
    let rank = |(keys, _): &&&Field| std::cmp::Reverse(keys.iter().filter(|key| is_said(key)).count());
    let mut named: Vec<_> = said.iter().filter_map(|all| all.iter().min_by_key(rank).copied()).collect();
    // `the version of express` is the value of `express`.
    if let Some((deepest, _)) =
        named.iter().copied().max_by_key(|(keys, _)| keys.len()).filter(|(keys, _)| keys.len() > 1)
    {
        named.retain(|(keys, _)| keys == deepest || !(deepest.starts_with(keys) || keys == &["version"]));
    }
    let summary = if w.take(COUNT) { Some("length") } else { lists_keys.then_some("keys_unsorted[]") };
    let fits = match named[..] {
        [] => lists_keys || (summary.is_some() && document.is_array() && !w.said("line+")),
        [(_, Value::Object(_) | Value::Array(_))] => true,
        _ => summary.is_none(),
    };
    fits.then(|| Lookup { paths: named.iter().map(|(keys, _)| jq::path(keys)).collect(), summary })
}

/// The fields that the next word or two may name.
fn mentioned<'k>(c: &mut Cursor, known: &'k [Field]) -> Option<Vec<&'k Field<'k>>> {
    let fitting = |typed: String| {
        let typed = typed.replace("deps", "dependencies");
        let is_it = |(keys, _): &&Field| {
            keys.last().is_some_and(|key| is_plural_of(&typed, &key.to_lowercase()))
                || keys.join(".").eq_ignore_ascii_case(typed.trim_start_matches('.'))
        };
        Some(known.iter().filter(is_it).collect::<Vec<_>>()).filter(|all| !all.is_empty())
    };
    c.attempt(|c| fitting(format!("{}{}", c.token()?.key, c.token()?.key)))
        .or_else(|| c.read(|token| fitting(token.text.to_lowercase())))
}
