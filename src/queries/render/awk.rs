//! A query as `awk`, `cut` and `sort`.

use crate::queries::build::{cmd, quoted};
use crate::queries::slots::query::{Condition, Query, Shape, Test};
use crate::queries::slots::reduction::{Aggregate, Direction};
use crate::queries::slots::stream::Stream;
use crate::queries::slots::table::{Format, Table};
use crate::syntax::Command;

pub fn awk(query: &Query, table: &Table, stream: Stream) -> Option<Stream> {
    Awk { table, query }.build(stream)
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
            Shape::Extremes { direction, of, by } => {
                let (of, by, sign) = (of + 1, by + 1, if *direction == Direction::Down { '>' } else { '<' });
                let keep = format!("if (!(${by} in best) || ${of} {sign} best[${by}]) best[${by}] = ${of}");
                Some(
                    stream
                        .then(self.awk(&format!("{{ {keep} }} END {{ for (k in best) print k, best[k] }}"))),
                )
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
