//! JSON documents, as wholes and by their fields.

use serde_json::Value;

use crate::english::is_plural_of;
use crate::queries::prelude::*;
use crate::queries::slots::table::jq_key;

const SORTED_KEYS: Concept = "sort~ keys alphabetically?, keys sorted alphabetically?";
const MAX_KEY_DEPTH: usize = 4;

pub const RULES: &[Rule] = &[
    Rule::shows("json-pretty", "prints the JSON with indentation")
        .needs(&["pretty print~, pretty/prettify/prettified/prettyprint/format/formatted/indent/indented/\
            beautify/nicely/readable, sort~ keys, keys sorted"])
        .absorbs(&["json/contents"])
        .builds(|w| answer(cmd("jq").args(w.take(SORTED_KEYS).then_some("-S")).arg(".").arg(&json_file(w)?))),
    Rule::shows("json-compact", "prints the JSON on one line")
        .needs(&["minify/minified/compact/compacted, one/single line"])
        .absorbs(&["json"])
        .builds(|w| answer(cmd("jq -c .").arg(&json_file(w)?))),
    Rule::shows("json-valid", "reports the first syntax error in the JSON, if any")
        .needs(&["valid/validate/parse+/malformed, well formed"])
        .absorbs(&["json/if/whether"])
        .builds(|w| Some(Line::from(cmd("jq empty").arg(&json_file(w)?)).and(cmd("echo valid")))),
    Rule::shows("json-field", "prints that part of the JSON")
        .absorbs(&[
            "field/value+/key/property/section/json/extract/pull/out/read/listed/specified/given/defined/package/projects/\
            npm/set/number/use~/depend~/declared/node/run+/say+/pin~/require~/using/exactly/called/available",
        ])
        .builds(field),
];

fn json_file(w: &mut Words) -> Option<Named> {
    w.find(path::file).filter(|file| file.ends_with(&[".json"]))
}

/// Every key below `value`, with its jq path.
fn keys<'a>(value: &'a Value, path: &str, depth: usize, found: &mut Vec<(&'a str, String, &'a Value)>) {
    for (key, inner) in value.as_object().into_iter().flatten().filter(|_| depth > 0) {
        let path = format!("{path}{}", jq_key(key));
        keys(inner, &path, depth - 1, found);
        found.push((key, path, inner));
    }
}

fn field(w: &mut Words) -> Option<Line> {
    let manifest = || Named::new("package.json", w.ground());
    let implied = w.said("dependencies/devdependencies/deps, npm scripts, depend+ on").then(manifest);
    let file = json_file(w).or(implied)?;
    let document: Value = serde_json::from_str(&w.ground().sample(&file.path)?).ok()?;
    let mut known = Vec::new();
    keys(&document, "", MAX_KEY_DEPTH, &mut known);
    known.sort_by_key(|(_, path, _)| path.matches('.').count());
    let lists_keys = w.take("key name+, keys/names/fields/properties, top level, without versions");
    w.take(
        "not/without/excluding/no/skip dev ones/dependencies/deps?, \
        not/without/excluding/no/skip devdependencies, runtime/production/regular",
    );
    let mut named = w.find_all(|c| {
        let fits = |typed: &str| {
            let typed = typed.replace("deps", "dependencies");
            let is_it = |key: &str, path: &str| {
                is_plural_of(&typed, &key.to_lowercase())
                    || path.trim_start_matches('.').eq_ignore_ascii_case(typed.trim_start_matches('.'))
            };
            known.iter().find(|(key, path, _)| is_it(key, path))
        };
        c.attempt(|c| fits(&format!("{}{}", c.token()?.key, c.token()?.key)))
            .or_else(|| c.read(|token| fits(&token.text.to_lowercase())))
    });
    // `the version of express` is the value of `express`.
    named.sort_by_key(|(_, path, _)| std::cmp::Reverse(path.matches('.').count()));
    if let Some((_, deepest, _)) = named.first().copied().filter(|(_, path, _)| path.matches('.').count() > 1)
    {
        named.retain(|(key, path, _)| {
            path == deepest || !(deepest.starts_with(path.as_str()) || *key == "version")
        });
    }
    let path = named.iter().map(|(_, path, _)| path.as_str()).collect::<Vec<_>>().join(", ");
    let is_object = matches!(named.as_slice(), [] | [(_, _, Value::Object(_) | Value::Array(_))]);
    let tail = if w.take(COUNT) { Some("length") } else { lists_keys.then_some("keys_unsorted[]") };
    let script = match tail {
        Some(_) if !is_object || (path.is_empty() && !lists_keys) => return None,
        Some(tail) if path.is_empty() => tail.into(),
        Some(tail) => format!("{path} | {tail}"),
        None => Some(path).filter(|path| !path.is_empty())?,
    };
    w.take("command");
    answer(cmd("jq -r").arg(script).arg(&file))
}
