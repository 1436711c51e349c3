//! A question about a table, whatever its format.

use super::quantity::{self, Comparison, compared};
use super::reduction::{Aggregate, Direction, Limit, Reduction, Repeats};
use super::table::{Format, Table};
use crate::english::lexicon::*;
use crate::english::{Concept, Cursor, Words};

const MONEY: Concept = "revenue/money/spent/spend/paid/earned/earns, brought/bring/brings in";
/// What people call the rows of a table.
pub const ROWS: Concept = "row+/line+/record+/entry+/item+/object+/element+/request+/hit+/response+/order+/sale+/\
    transaction+/user+/people+/person+/everyones/everybody/everybodys/customer+/one/who/anyone/everyone/message+";

#[derive(Clone, Debug)]
pub enum Test {
    Compare(Comparison, String),
    OneOf(Vec<String>),
    Contains(String),
    EndsWith(String),
    StartsWith(String),
}

#[derive(Clone, Debug)]
pub struct Condition {
    pub column: usize,
    pub test: Test,
    pub negated: bool,
}

#[derive(Debug)]
pub enum Shape {
    /// Rows, or these columns of them, perhaps in the order of a key.
    Rows {
        shown: Vec<usize>,
        key: Option<(usize, Direction)>,
    },
    Count,
    /// One column as a list, for the reduction to work on.
    Values(usize),
    Aggregate {
        how: Aggregate,
        of: usize,
        by: Option<usize>,
    },
    /// The highest or lowest value within each group.
    Extremes {
        direction: Direction,
        of: usize,
        by: usize,
    },
}

#[derive(Debug)]
pub struct Query {
    pub conditions: Vec<Condition>,
    pub shape: Shape,
    pub reduction: Reduction,
    pub skips_header: bool,
}

impl Query {
    /// `None` unless the request speaks of the table's columns or values.
    pub fn read(w: &mut Words, table: &Table) -> Option<Self> {
        w.take("in that/this order");
        let skips_header = w.find(|c| (c.maybe(EXCEPT) || c.maybe(NOT)).then(|| c.eat(HEADER))?).is_some()
|| w.take("header+ row/line? excluded/aside, header+ row/line? doesnt/dont count, header+ row/line? not included/counted");
        let mut conditions = w.find_all(|c| stated(c, table)).concat();
        let dropped = w.find(|c| {
            (c.maybe(EXCEPT) || c.maybe("without/drop/remove/but")).then(|| c.list(|c| table.named(c)))?
        });
        conditions.extend(w.find_all(|c| value_first(c, table)));
        let group = w.after(EACH, |c| table.named(c));
        let by = group.or_else(|| w.after("by/on, based on", |c| table.named(c)));
        let mut named =
            w.find_all(|c| c.attempt(|c| table.numbered(c)).or_else(|| Some(vec![table.named(c)?]))).concat();
        named.dedup();
        let mut reduction = Reduction::read(w)?;
        conditions.extend(w.find_all(|c| implied(c, table)).concat());
        if !reduction.count {
            w.take("each/every line/row");
        }
        if let Some(dropped) = dropped {
            // Lines of words differ in length, so the other columns cannot be listed.
            (table.format != Format::Spaced).then_some(())?;
            named = (0..table.columns.len()).filter(|at| !dropped.contains(at)).collect();
        }
        reduction.tally |= reduction.count && w.take(EACH);
        if w.take("how much") && !reduction.count && table.measure().is_some() {
            reduction.aggregate.get_or_insert(Aggregate::Sum);
        }
        let shape = match group {
            Some(by) if reduction.aggregate.is_none() => grouped(table, &mut reduction, &named, by)?,
            _ => shape(w, table, &mut reduction, named, by)?,
        };
        let is_plain = matches!(&shape, Shape::Rows { shown, key: None } if shown.is_empty());
        let is_about_columns = !(is_plain || matches!(shape, Shape::Count)) || !conditions.is_empty();
        let counts_rows = matches!(shape, Shape::Count) && (skips_header || !w.said("line+"));
        let is_structured = table.has_header() || matches!(table.format, Format::Json(_));
        let is_records = is_plain && reduction.limit.is_some() && !w.said("line+") && !table.has_header();
        (is_about_columns || (is_structured && (counts_rows || is_records))).then_some(Self {
            conditions,
            shape,
            reduction,
            skips_header,
        })
    }
}

/// `requests per ip`, `amount per region`, `the highest amount in each region`.
fn grouped(table: &Table, reduction: &mut Reduction, named: &[usize], by: usize) -> Option<Shape> {
    let others: Vec<_> = named.iter().copied().filter(|&at| at != by).collect();
    let is_extreme = reduction.is_ranked && !reduction.tally;
    let of = match others[..] {
        [] if is_extreme => table.measure()?,
        [] => {
            reduction.tally = true;
            return Some(Shape::Values(by));
        }
        [of] if table.is_measure(of) && !reduction.count && !reduction.tally => of,
        _ => return None,
    };
    match reduction.order.filter(|_| is_extreme) {
        Some(direction) => {
            (reduction.limit == Some(Limit::First(1))).then_some(Shape::Extremes { direction, of, by })
        }
        None => Some(Shape::Aggregate { how: Aggregate::Sum, of, by: Some(by) }),
    }
}

fn shape(
    w: &mut Words,
    table: &Table,
    reduction: &mut Reduction,
    named: Vec<usize>,
    by: Option<usize>,
) -> Option<Shape> {
    let all: Vec<_> = by.into_iter().chain(named.iter().copied().filter(|&at| Some(at) != by)).collect();
    let (measures, labels): (Vec<_>, Vec<_>) = all.iter().partition(|&&at| table.is_measure(at));
    let only = |columns: &[usize]| (columns.len() == 1).then(|| columns[0]);
    let measure = if measures.is_empty() { table.measure() } else { only(&measures) };
    let is_top = w.said("top") && reduction.order.is_none();
    let is_grouped =
        only(&labels).is_some_and(|at| table.column(at).is_some_and(|column| column.has_repeats()));
    // `who spent the most` asks for the row with the highest amount.
    if reduction.tally && reduction.is_ranked && !is_grouped && (w.has(MONEY) || !measures.is_empty()) {
        w.take(MONEY);
        reduction.tally = false;
        return Some(Shape::Rows { shown: Vec::new(), key: Some((measure?, reduction.order?)) });
    }
    // `the top 3 regions by amount` and `which region sold the most` ask for totals.
    let asks_totals = is_grouped
        && ((is_top && !measures.is_empty()) || (reduction.tally && (!measures.is_empty() || w.take(MONEY))));
    if let Some(how) = reduction.aggregate.or(asks_totals.then_some(Aggregate::Sum)) {
        reduction.order = reduction.order.or(is_top.then_some(Direction::Down));
        let fits = labels.len() <= 1 && !reduction.count && reduction.repeats.is_none();
        return fits.then_some(Shape::Aggregate { how, of: measure?, by: only(&labels) });
    }
    reduction.tally |= (reduction.count && by.is_some() && reduction.repeats.is_none())
        || (is_top && is_grouped && measures.is_empty());
    if is_grouped && all.len() == 1 && reduction.is_empty() && w.opens_with("which/what/who") {
        reduction.repeats = Some(Repeats::Dropped);
    }
    if reduction.tally || reduction.repeats.is_some() {
        return only(&all).map(Shape::Values);
    }
    if reduction.count {
        let distinct = only(&all).filter(|_| is_grouped && !w.has(ROWS));
        reduction.repeats = distinct.map(|_| Repeats::Dropped);
        return distinct.map(Shape::Values).or((all.len() <= 1).then_some(Shape::Count));
    }
    if reduction.order.is_none()
        && by.is_none()
        && !(is_top && (!measures.is_empty() || !w.said("row+/line+")))
    {
        return Some(Shape::Rows { shown: named, key: None });
    }
    let key = by.or(if reduction.is_ranked || is_top { measure } else { only(&all) })?;
    if by.is_none() && all == [key] && !w.has(ROWS) && !w.said("which/whose") {
        reduction.order = reduction.order.or(Some(Direction::Down));
        return Some(Shape::Values(key));
    }
    let is_ranking = matches!(reduction.limit, Some(Limit::First(_))) && is_top;
    let direction = reduction.order.or(is_ranking.then_some(Direction::Down))?;
    let shown = if named.iter().any(|&at| at != key) { named } else { Vec::new() };
    Some(Shape::Rows { shown, key: Some((key, direction)) })
}

fn amount(c: &mut Cursor) -> Option<String> {
    let typed = c.read(|token| quantity::decimal(token.key.trim_start_matches(['$', '€', '£'])));
    typed.map(|amount| amount.to_string()).or_else(|| quantity::number(c).map(|amount| amount.to_string()))
}

fn numeric_tests(c: &mut Cursor) -> Option<Vec<Test>> {
    let ranged = c.attempt(|c| c.sees("between").then(|| quantity::range(c))?);
    let bounds = ranged.map(|(low, high)| {
        vec![(Comparison::AtLeast, low.to_string()), (Comparison::AtMost, high.to_string())]
    });
    let bounds = bounds.or_else(|| compared(c, amount).map(|bound| vec![bound]))?;
    Some(bounds.into_iter().map(|(comparison, amount)| Test::Compare(comparison, amount)).collect())
}

/// A condition that names its column: `amount over 500`, `region is not north`.
fn stated(c: &mut Cursor, table: &Table) -> Option<Vec<Condition>> {
    let assigned = c.read(|token| {
        let (name, value) = token.text.split_once('=')?;
        let column = table.columns.iter().position(|column| column.name.eq_ignore_ascii_case(name))?;
        Some(vec![Condition {
            column,
            test: Test::OneOf(vec![value.trim_start_matches('=').into()]),
            negated: false,
        }])
    });
    assigned.or_else(|| {
        let is_denied = c.maybe(EXCEPT) || c.maybe(NOT);
        let column = table.named(c)?;
        let has_verb = c.maybe("is/are/was/of/equals/being/==/=, equal to, set to");
        let negated = (c.maybe(NOT) || c.maybe("!=, other than")) != is_denied;
        let tests = c
            .attempt(numeric_tests)
            .or_else(|| text_test(c, table, column, has_verb).map(|test| vec![test]))?;
        (!negated || tests.len() == 1)
            .then(|| tests.into_iter().map(|test| Condition { column, test, negated }).collect())
    })
}

/// `the north region`, `a 404 status`.
fn value_first(c: &mut Cursor, table: &Table) -> Option<Condition> {
    let negated = c.maybe(EXCEPT) || c.maybe(NOT);
    let (column, value) = table.known_value(c.skip("in/from/the/an/a"), None)?;
    (table.named(c).or_else(|| table.status().filter(|_| c.maybe("error+")))? == column).then(|| Condition {
        column,
        test: Test::OneOf(vec![value]),
        negated,
    })
}

fn text_test(c: &mut Cursor, table: &Table, column: usize, has_verb: bool) -> Option<Test> {
    let parts: [(_, fn(_) -> _); 3] = [
        (ENDING, Test::EndsWith),
        (STARTING, Test::StartsWith),
        ("contain~/include~/match~", Test::Contains),
    ];
    if let Some(test) = c.pick(&parts) {
        return Some(test(c.token()?.text.clone()));
    }
    let is_open = has_verb && !c.follows("of/are") && !table.is_numeric(column);
    let known = c.list(|c| table.known_value(c, Some(column)).map(|(_, value)| value));
    let typed = |c: &mut Cursor| {
        Some(vec![
            c.unknown()
                .filter(|token| is_open && !token.looks_like_path() && token.is_marked())?
                .text
                .clone(),
        ])
    };
    let counted = |c: &mut Cursor| amount(c).filter(|_| table.is_numeric(column)).map(|amount| vec![amount]);
    known.or_else(|| c.attempt(typed)).or_else(|| c.attempt(counted)).map(Test::OneOf)
}

/// A condition whose column follows from its value: `kettles`, `404s`, `over 500`, `older than 30`.
fn implied(c: &mut Cursor, table: &Table) -> Option<Vec<Condition>> {
    let negated = c.maybe(EXCEPT) || c.maybe(NOT);
    c.skip("in/from/the/an/a/are/is/with");
    let by_age = c.attempt(|c| {
        let comparison = c.pick(&[("older than", Comparison::Over), ("younger than", Comparison::Under)])?;
        Some((
            table.columns.iter().position(|column| column.name == "age")?,
            vec![Test::Compare(comparison, amount(c)?)],
        ))
    });
    let (column, tests) = by_age
        .or_else(|| c.attempt(|c| status_class(c, table)))
        .or_else(|| c.attempt(|c| Some((table.measure()?, numeric_tests(c)?))))
        .or_else(|| {
            let (column, first) = table.known_value(c, None)?;
            let more = c
                .attempt(|c| c.skip("and/or").list(|c| table.known_value(c, Some(column))))
                .unwrap_or_default();
            let values = [first].into_iter().chain(more.into_iter().map(|(_, value)| value)).collect();
            Some((column, vec![Test::OneOf(values)]))
        })?;
    (!negated || tests.len() == 1)
        .then(|| tests.into_iter().map(|test| Condition { column, test, negated }).collect())
}

/// `5xx` and `failed` in a web server's log.
fn status_class(c: &mut Cursor, table: &Table) -> Option<(usize, Vec<Test>)> {
    let column = table.status()?;
    let classes = [
        ("5xx, server error+", "5"),
        ("4xx, client error+", "4"),
        ("3xx/redirect~", "3"),
        ("2xx/successful", "2"),
    ];
    let class = c.pick(&classes).map(|digit| Test::StartsWith(digit.into()));
    let test = class.or_else(|| {
        c.eat("error+/failed/failing/failures").map(|()| Test::Compare(Comparison::AtLeast, "400".into()))
    })?;
    c.maybe("error+/status+ code+?");
    Some((column, vec![test]))
}
