//! A query as `jq`.

use crate::queries::build::{cmd, quoted};
use crate::queries::slots::query::{Condition, Query, Shape, Test};
use crate::queries::slots::reduction::{Aggregate, Direction, Limit, Repeats};
use crate::queries::slots::stream::Stream;
use crate::queries::slots::table::{Table, jq_key};

pub fn jq(query: &Query, table: &Table, root: &str, stream: Stream) -> Option<Stream> {
    let field = |at: &usize| jq_key(&table.columns[*at].name);
    let mut steps: Vec<_> =
        query.conditions.iter().map(|each| format!("map({})", jq_test(each, table))).collect();
    let reduction = &query.reduction;
    match &query.shape {
        Shape::Count => steps.push("length".into()),
        Shape::Values(at) => steps.push(format!(".[]{}", field(at))),
        Shape::Extremes { direction, of, by } => {
            let pick = if *direction == Direction::Down { "max_by" } else { "min_by" };
            steps.push(format!("group_by({})[] | {pick}({})", field(by), field(of)));
        }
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
                Some(Limit::Nth(place)) => format!(".[{}]", place - 1),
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
