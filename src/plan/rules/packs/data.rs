//! Columns of tables and fields of JSON.

use serde_json::Value;

use super::prelude::*;
use crate::plan::rules::english::is_plural_of;
use crate::plan::rules::slots::query::{Condition, Query, ROWS, Shape, Test};
use crate::plan::rules::slots::reduction::{Aggregate, Direction, Limit, Repeats};
use crate::plan::rules::slots::table::{Format, Table, jq_key};

const PICK: Concept = "log/extract/pull/select/filter/cut/pick/keep/out/where/value+/data/calculate/compute/group~/\
    appear~/occur~/sold/made/make/makes/returned/times/came/come/ranked/using/json/csv/array/up/across/belong~/whos, show/shows up";
const MAX_KEY_DEPTH: usize = 4;

pub const RULES: &[Rule] = &[
    Rule::shows("json-pretty", "prints the JSON with indentation")
        .needs(&["pretty/prettify/prettified/prettyprint/format/formatted/indent/indented/beautify/nicely/readable"])
        .absorbs(&["json/contents"])
        .builds(|w| answer(cmd("jq .").arg(&json_file(w)?))),
    Rule::shows("json-compact", "prints the JSON on one line")
        .needs(&["minify/minified/compact/compacted, one/single line"])
        .absorbs(&["json"])
        .builds(|w| answer(cmd("jq -c .").arg(&json_file(w)?))),
    Rule::shows("json-valid", "reports the first syntax error in the JSON, if any")
        .needs(&["valid/validate/parse+/malformed, well formed"])
        .absorbs(&["json/if/whether"])
        .builds(|w| Some(Line::from(cmd("jq empty").arg(&json_file(w)?)).and(cmd("echo valid")))),
    Rule::shows("table-header", "prints the names of the columns")
        .needs(&["header+/heading+/columns/fields/keys/cols, header/heading row/line, column/field/key name+/header+"])
        .builds(header),
    Rule::shows("table-align", "lines the columns up")
        .needs(&["table/aligned/align/pretty/nicely/tabular, lined up"])
        .absorbs(&[COLUMN, "format/formatted/nice/neat/readable"])
        .builds(|w| {
            let file = w.find(path::file).filter(|file| file.ends_with(&[".csv"]))?;
            answer(cmd("column -t -s ,").arg(&file))
        }),
    Rule::shows("table-query", "answers from the file's columns").absorbs(&[ROWS, PICK, COLUMN]).builds(query),
    Rule::shows("json-field", "prints that part of the JSON")
        .absorbs(&["field/value+/key/property/section/json/extract/pull/out/read/listed/defined/package/npm/set/number/use~/depend~/declared/node"])
        .builds(field),
];

fn json_file(w: &mut Words) -> Option<Named> {
    w.find(path::file).filter(|file| file.ends_with(&[".json"]))
}

fn header(w: &mut Words) -> Option<Line> {
    let file = w.find(path::file)?;
    let counts = w.take(COUNT);
    let is_listed = w.take("one per line, numbered");
    match Table::of(&file, w.ground())?.format {
        Format::Json(root) => {
            let root = if root.is_empty() { ".".into() } else { root };
            answer(
                cmd("jq -r")
                    .arg(format!("{root}[0] | {}", if counts { "length" } else { "keys_unsorted[]" }))
                    .arg(&file),
            )
        }
        Format::Separated { separator, .. } if counts => {
            answer(cmd("awk").arg(format!("-F{separator}")).arg("NR == 1 { print NF }").arg(&file))
        }
        Format::Separated { separator, .. } if is_listed => {
            Some(head(1).arg(&file).pipe(cmd("tr").arg(separator.to_string()).arg(r"\n")).pipe(cmd("cat -n")))
        }
        Format::Separated { .. } => answer(head(1).arg(&file)),
        Format::Spaced => None,
    }
}

fn query(w: &mut Words) -> Option<Line> {
    let file = w.find(path::file).filter(|file| !file.ends_with(&[".gz"]))?;
    let table = Table::of(&file, w.ground())?;
    // `ERROR lines` in a log is a search, which `grep` does better.
    let is_log = table.format == Format::Spaced;
    let query = Query::read(w, &table)?;
    let is_search = is_log && matches!(&query.shape, Shape::Count | Shape::Rows { key: None, .. });
    let is_level = |condition: &Condition| matches!(&condition.test, Test::OneOf(all) if all.iter().all(|value| value.chars().all(char::is_uppercase)));
    if is_search && !query.conditions.is_empty() && query.conditions.iter().all(is_level) && !w.said(COLUMN) {
        return None;
    }
    let stem = file.base().split('.').next()?.to_lowercase();
    w.find_all(|c| c.read(|token| (is_plural_of(&token.key, &stem) || token.key == stem).then_some(())));
    let stream = Stream::of(std::slice::from_ref(&file), w.ground());
    match &table.format {
        Format::Json(root) => jq(&query, &table, root, stream),
        _ => Awk { table: &table, query: &query }.build(stream),
    }
    .map(Stream::finish)
}

struct Awk<'a> {
    table: &'a Table,
    query: &'a Query,
}

impl Awk<'_> {
    fn separator(&self) -> Option<String> {
        match self.table.format {
            Format::Separated { separator, .. } => Some(separator.into()),
            _ => None,
        }
    }

    fn test(&self, Condition { column, test, negated }: &Condition) -> String {
        let field = format!("${}", column + 1);
        let literal = |value: &String| {
            if self.table.is_numeric(*column) && value.parse::<u64>().is_ok() {
                value.clone()
            } else {
                quoted(value)
            }
        };
        let test = match test {
            Test::Compare(comparison, amount) => format!("{field} {} {amount}", comparison.sign()),
            Test::OneOf(values) if values.len() == 1 => {
                return format!("{field} {} {}", if *negated { "!=" } else { "==" }, literal(&values[0]));
            }
            Test::OneOf(values) => {
                format!(
                    "({})",
                    values
                        .iter()
                        .map(|value| format!("{field} == {}", literal(value)))
                        .collect::<Vec<_>>()
                        .join(" || ")
                )
            }
            Test::Contains(text) => format!("index({field}, {})", quoted(text)),
            Test::StartsWith(text) => format!("index({field}, {}) == 1", quoted(text)),
            Test::EndsWith(text) => format!(
                "substr({field}, length({field}) - {}) == {}",
                text.len().saturating_sub(1),
                quoted(text)
            ),
        };
        if *negated { format!("!({test})") } else { test }
    }

    /// `awk` with the action applied to the data rows that meet the conditions.
    fn awk(&self, action: &str) -> Command {
        let header = self.table.has_header().then(|| "NR > 1".to_string());
        let tests: Vec<_> =
            header.into_iter().chain(self.query.conditions.iter().map(|each| self.test(each))).collect();
        let script = format!("{} {action}", tests.join(" && "));
        cmd("awk").args(self.separator().map(|separator| format!("-F{separator}"))).arg(script.trim())
    }

    fn print(&self, columns: &[usize]) -> String {
        let glue = self.separator().map_or(", ", |_| " FS ");
        let fields: Vec<_> = columns.iter().map(|at| format!("${}", at + 1)).collect();
        format!("{{ print {} }}", fields.join(glue))
    }

    fn cut(&self, columns: &[usize]) -> Command {
        let fields: Vec<_> = columns.iter().map(|at| (at + 1).to_string()).collect();
        match self.separator() {
            Some(separator) if columns.is_sorted() => {
                cmd("cut").arg(format!("-d{separator}")).arg(format!("-f{}", fields.join(",")))
            }
            separator => {
                cmd("awk").args(separator.map(|separator| format!("-F{separator}"))).arg(self.print(columns))
            }
        }
    }

    fn build(&self, stream: Stream) -> Option<Stream> {
        let reduction = &self.query.reduction;
        match &self.query.shape {
            Shape::Count => Some(stream.then(self.awk("")).then(cmd("wc -l"))),
            Shape::Values(at) => reduction.apply(
                stream.then(self.awk(&self.print(&[*at]))),
                self.table.is_numeric(*at) || self.table.columns.is_empty() && !reduction.tally,
            ),
            Shape::Aggregate { how: Aggregate::Median, of, by: None } => {
                reduction.apply(stream.then(self.awk(&self.print(&[*of]))), true)
            }
            Shape::Aggregate { how, of, by } => self.aggregate(stream, *how, of + 1, *by),
            Shape::Rows { shown, key } => Some(self.rows(stream, shown, *key)).filter(|_| !reduction.reverse),
        }
    }

    fn aggregate(&self, stream: Stream, how: Aggregate, of: usize, by: Option<usize>) -> Option<Stream> {
        let reduction = &self.query.reduction;
        let action = match (how, by.map(|at| at + 1)) {
            (Aggregate::Median, _) => return None,
            (_, None) if reduction.limit.is_some() => return None,
            (Aggregate::Sum, None) => format!("{{ sum += ${of} }} END {{ print sum }}"),
            (Aggregate::Mean, None) => format!("{{ sum += ${of}; n++ }} END {{ print sum / n }}"),
            (Aggregate::Sum, Some(by)) => {
                format!("{{ sum[${by}] += ${of} }} END {{ for (k in sum) print sum[k], k }}")
            }
            (Aggregate::Mean, Some(by)) => {
                format!(
                    "{{ sum[${by}] += ${of}; n[${by}]++ }} END {{ for (k in sum) print sum[k] / n[k], k }}"
                )
            }
        };
        let stream = stream.then(self.awk(&action));
        let sort = if reduction.order == Some(Direction::Up) { "sort -n" } else { "sort -rn" };
        Some(if by.is_some() { reduction.limited(stream.then(cmd(sort))) } else { stream })
    }

    fn rows(&self, mut stream: Stream, shown: &[usize], key: Option<(usize, Direction)>) -> Stream {
        let Query { conditions, reduction, skips_header, .. } = self.query;
        if !conditions.is_empty() && key.is_none() && !shown.is_empty() {
            return reduction.limited(stream.then(self.awk(&self.print(shown))));
        } else if !conditions.is_empty() {
            stream = stream.then(self.awk(""));
        } else if self.table.has_header() && (key.is_some() || *skips_header || reduction.limit.is_some()) {
            stream = stream.then(cmd("tail -n +2"));
        }
        if let Some((at, direction)) = key {
            let numeric = if reduction.is_numeric.unwrap_or(self.table.is_numeric(at)) { "n" } else { "" };
            let reverse = if direction == Direction::Down { "r" } else { "" };
            let sort = cmd("sort").args(self.separator().map(|separator| format!("-t{separator}")));
            stream = stream.then(sort.arg(format!("-k{0},{0}{numeric}{reverse}", at + 1)));
        }
        stream = reduction.limited(stream);
        if shown.is_empty() { stream } else { stream.then(self.cut(shown)) }
    }
}

fn jq_test(Condition { column, test, negated }: &Condition, table: &Table) -> String {
    let field = jq_key(&table.columns[*column].name);
    let is_bare = |value: &str| table.is_numeric(*column) || matches!(value, "true" | "false" | "null");
    let equals =
        |value: &String| format!("{field} == {}", if is_bare(value) { value.clone() } else { quoted(value) });
    let test = match test {
        Test::Compare(comparison, amount) => format!("{field} {} {amount}", comparison.sign()),
        Test::OneOf(values) => values.iter().map(equals).collect::<Vec<_>>().join(" or "),
        Test::Contains(text) => format!("{field} | contains({})", quoted(text)),
        Test::StartsWith(text) => format!("{field} | startswith({})", quoted(text)),
        Test::EndsWith(text) => format!("{field} | endswith({})", quoted(text)),
    };
    format!("select({test}{})", if *negated { " | not" } else { "" })
}

fn jq(query: &Query, table: &Table, root: &str, stream: Stream) -> Option<Stream> {
    let field = |at: &usize| jq_key(&table.columns[*at].name);
    let mut steps: Vec<_> =
        query.conditions.iter().map(|each| format!("map({})", jq_test(each, table))).collect();
    let reduction = &query.reduction;
    match &query.shape {
        Shape::Count => steps.push("length".into()),
        Shape::Values(at) => steps.push(format!(".[]{}", field(at))),
        Shape::Aggregate { how, of, by } => {
            let total = match how {
                Aggregate::Sum => format!("map({}) | add", field(of)),
                Aggregate::Mean => format!("map({}) | add / length", field(of)),
                Aggregate::Median => return None,
            };
            let grouped = |by: String| format!(r#"group_by({by})[] | "\(.[0]{by}) \({total})""#);
            steps.push(
                reduction
                    .limit
                    .is_none()
                    .then(|| by.as_ref().map(field).map_or_else(|| total.clone(), grouped))?,
            );
        }
        Shape::Rows { shown, key } => {
            steps.extend(key.map(|(at, _)| format!("sort_by({})", field(&at))));
            steps.extend(
                (key.is_some_and(|(_, direction)| direction == Direction::Down) || reduction.reverse)
                    .then(|| "reverse".into()),
            );
            steps.push(match reduction.limit {
                Some(Limit::First(1)) => ".[0]".into(),
                Some(Limit::First(count)) => format!(".[:{count}][]"),
                Some(Limit::Last(count)) => format!(".[-{count}:][]"),
                None => ".[]".into(),
            });
            let fields: Vec<_> = shown.iter().map(field).collect();
            steps.extend(match fields.as_slice() {
                [] => None,
                [one] => Some(one.clone()),
                _ => Some(format!("[{}] | @tsv", fields.join(", "))),
            });
        }
    }
    let script =
        (!root.is_empty()).then(|| root.into()).into_iter().chain(steps).collect::<Vec<_>>().join(" | ");
    let stream = stream.then(cmd("jq -r").arg(script.replace(".[] | .", ".[].")));
    match query.shape {
        Shape::Values(at) => {
            reduction.apply(stream, table.is_numeric(at) && reduction.repeats != Some(Repeats::Only))
        }
        _ => Some(stream),
    }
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
    let implied = w.said("dependencies/devdependencies/deps, npm scripts").then(manifest);
    let file = json_file(w).or(implied)?;
    let document: Value = serde_json::from_str(&w.ground().sample(&file.path)?).ok()?;
    let mut known = Vec::new();
    keys(&document, "", MAX_KEY_DEPTH, &mut known);
    known.sort_by_key(|(_, path, _)| path.matches('.').count());
    let lists_keys =
        w.take("key name+, keys/names/fields/properties, top level keys/fields, without versions");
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
