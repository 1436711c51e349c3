//! Columns of tables: CSV, logs and JSON records.

use crate::english::is_plural_of;
use crate::queries::prelude::*;
use crate::queries::render::{awk::awk, jq::jq};
use crate::queries::slots::query::{Condition, Query, ROWS, Shape, Test};
use crate::queries::slots::table::{Format, Table};

const PICK: Concept = "log/extract/pull/select/filter/cut/pick/keep/out/where/value+/data/calculate/compute/group~/\
    appear~/occur~/sold/made/make/makes/returned/times/came/come/ranked/using/json/csv/array/up/across/\
    belong~/whos, show/shows up, \
    bought/buy/purchased/ordered/spend/spent/sell/hit/hits/visited/requested/accessed/sent/gave/returning/\
    return/resulted/served/live+/work+/listed/recorded/worth/generated/called/named/anything/find/years, no/without quotes, raw";

pub const RULES: &[Rule] = &[
    Rule::shows("table-header", "prints the names of the columns")
        .needs(&["header+/heading+/columns/fields/keys/cols, header/heading row/line, \
            column/field/key name+/header+/heading+"])
        .builds(header),
    Rule::shows("table-align", "lines the columns up")
        .needs(&["table/aligned/align/pretty/nicely/tabular, lined up"])
        .absorbs(&[COLUMN, "format/formatted/nice/neat/readable/like"])
        .builds(|w| {
            let file = w.find(path::file).filter(|file| file.ends_with(&[".csv"]))?;
            answer(cmd("column -t -s ,").arg(&file))
        }),
    Rule::shows("table-convert", "prints the records in the other format")
        .needs(&["to/as/into/in csv/json format?"])
        .absorbs(&["convert/turn/export"])
        .builds(|w| {
            let file = w.find(path::file)?;
            let (jq, script) = match Table::of(&file, w.ground())?.format {
                Format::Json(root) if root.is_empty() && w.said("csv") => ("jq -r", "(.[0] | keys_unsorted), (.[] | map(.)) | @csv"),
                Format::Separated { separator: ',', has_header: true } if w.said("json") => {
                    ("jq -Rn", r#"(input / ",") as $keys | [inputs / "," | [$keys, .] | transpose | map({(.[0]): .[1]}) | add]"#)
                }
                _ => return None,
            };
            answer(cmd(jq).arg(script).arg(&file))
        }),
    Rule::shows("table-query", "answers from the file's columns")
        .absorbs(&[ROWS, PICK, COLUMN])
        .builds(query),
];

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
    let keeps_header = table.has_header()
        && w.take(
            "keep~/leave/leaving/with/including/\
        preserve~ header+ row/line? first?, header+ row/line? on/at top",
        );
    let query = Query::read(w, &table)?;
    let is_search = is_log && matches!(&query.shape, Shape::Count | Shape::Rows { key: None, .. });
    let is_level = |condition: &Condition| matches!(&condition.test, Test::OneOf(all) if all.iter().all(|value| value.chars().all(char::is_uppercase)));
    if is_search && !query.conditions.is_empty() && query.conditions.iter().all(is_level) && !w.said(COLUMN) {
        return None;
    }
    let stem = file.base().split('.').next()?.to_lowercase();
    w.find_all(|c| c.read(|token| (is_plural_of(&token.key, &stem) || token.key == stem).then_some(())));
    let stream = Stream::of(std::slice::from_ref(&file), w.ground());
    let rows = match &table.format {
        Format::Json(root) => jq(&query, &table, root, stream),
        _ => awk(&query, &table, stream),
    }?
    .finish();
    match query.shape {
        _ if !keeps_header => Some(rows),
        Shape::Rows { shown, .. } if shown.is_empty() => Some(Line::from(head(1).arg(&file)).and(rows)),
        _ => None,
    }
}
