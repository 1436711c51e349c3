//! The order of the output: by the program's own flags where it has them, and by `sort` otherwise.

use super::changes::{self, TABLE};
use super::limit::{has_heading, set_limit};
use super::wording::{INSTEAD, add_stage};
use crate::edit::{Merge, Pipe, Role};
use crate::english::lexicon::{LARGEST, NEWEST, OLDEST, SMALLEST, SORT};
use crate::english::{Concept, Words};
use crate::queries::build::{cmd, reversal};
use crate::queries::slots::quantity::{number, ordinal};
use crate::queries::slots::reduction::{Direction, SEVERAL, direction, superlative};
use crate::syntax::Word;

const RANKS: [(Concept, (&str, Direction)); 4] = [
    (LARGEST, ("size", Direction::Down)),
    (SMALLEST, ("size", Direction::Up)),
    (NEWEST, ("time", Direction::Down)),
    (OLDEST, ("time", Direction::Up)),
];
const REVERSE: Concept =
    "reverse/reversed/backwards/flip/flipped order?, other/opposite way/order round/around?";

pub fn sort(w: &mut Words, pipe: &mut Pipe) -> Option<()> {
    let ranked = ranking(w, pipe);
    let column = w.find(|c| {
        c.eat("by/on")?;
        let before = ordinal(c);
        c.eat("column/field/col").and_then(|()| before.or_else(|| number(c)))
    });
    let named = TABLE.orders.iter().find(|(_, order)| w.take(order.says.concept()));
    let key = named.map(|(key, _)| key.as_str()).or(ranked.map(|(key, ..)| key));
    // `reverse` is left to its own rule, which turns round whatever order this one sets.
    let stated = if w.has(REVERSE) { None } else { direction(w) }.or(ranked.map(|(_, way, _)| way));
    (w.take(SORT) || key.is_some() || column.is_some() || stated.is_some()).then_some(())?;
    match (key, column) {
        (_, Some(column)) => by_column(column, key.is_some_and(|key| key != "name"), stated, w, pipe)?,
        (Some(key), _) => by_key(key, stated, w, pipe)?,
        _ if pipe.position(Role::Sort).is_some() => direct(stated, pipe)?,
        _ => {
            let programs = [pipe.call(0), pipe.call(pipe.commands.len() - 1)];
            let own =
                programs.iter().flatten().find_map(|call| changes::program(call.name()).order.as_deref());
            by_key(own.unwrap_or("name"), stated, w, pipe)?;
        }
    }
    match ranked {
        // git cuts the list short before it turns it round.
        Some((_, Direction::Up, Some(_))) if pipe.source() == "git log" => None,
        Some((.., count @ Some(_))) => set_limit(Some("head"), count, w, pipe),
        _ => Some(()),
    }
}

/// `the 5 biggest` or `oldest first`: a key, a direction, and how many to keep.
fn ranking(w: &mut Words, pipe: &Pipe) -> Option<(&'static str, Direction, Option<u64>)> {
    // `the smallest instead` keeps the number that the command has.
    let keeps_limit = pipe.position(Role::Limit).is_some() && (w.said(INSTEAD) || w.said("ones"));
    let usual = if w.said("ones/files/folders/commits") { SEVERAL } else { 1 };
    w.find(|c| {
        let ((key, way), count) = superlative(c, &RANKS)?;
        c.maybe("ones/file+/folder+/commit+");
        Some(match c.pick(&[("first, on/at top", way), ("last, at bottom/end", way.opposite())]) {
            Some(way) => (key, way, count),
            None => (key, way, count.or((!keeps_limit).then_some(usual))),
        })
    })
}

pub fn by_key(key: &str, stated: Option<Direction>, w: &Words, pipe: &mut Pipe) -> Option<()> {
    let order = TABLE.orders.get(key)?;
    let usual = if order.descends { Direction::Down } else { Direction::Up };
    let way = stated.unwrap_or(usual);
    let source = pipe.call(0).filter(|_| pipe.is_plain());
    let fits =
        |change: &&changes::Change| source.as_ref().map_or(change.is_general(), |call| change.fits(call));
    let Some(change) = order.changes.iter().find(fits) else {
        // With no column of sizes to go by, `biggest first` is about the numbers that are already sorted.
        let is_numeric = pipe.call(pipe.position(Role::Sort)?)?.has("-n -h -g");
        return (key == "size" && is_numeric).then(|| direct(Some(way), pipe))?;
    };
    if !change.is_general() {
        pipe.edit_at(0, |call| change.make(call, "", Merge::Set))?;
    }
    let Some(flags) = &change.sort else {
        pipe.remove(Role::Sort);
        return if way == usual { Some(()) } else { turn(0, pipe) };
    };
    let at = sorter(w, pipe)?;
    direct(Some(way), pipe)?;
    pipe.edit_at(at, |sort| {
        sort.remove(if key == "number" { "-h -g -V" } else { "-n -h -g -V -k" });
        sort.merge(&Vec::from_iter(flags.split_whitespace().map(Word::from)), Merge::Set)
    })
}

fn by_column(
    column: u64,
    is_numeric: bool,
    way: Option<Direction>,
    w: &Words,
    pipe: &mut Pipe,
) -> Option<()> {
    let is_csv = |word: &Word| word.as_str().is_some_and(|word| word.ends_with(".csv"));
    let has_commas = pipe.commands[0].words.iter().any(is_csv) && pipe.is_plain();
    let at = sorter(w, pipe)?;
    direct(way.or(Some(Direction::Up)), pipe)?;
    let mut flags = cmd(if has_commas && !pipe.call(at)?.has("-t") { "-t ," } else { "" });
    flags = flags.arg("-k").arg(format!("{column},{column}")).args(is_numeric.then_some("-n"));
    pipe.edit_at(at, |sort| sort.merge(&flags.words, Merge::Set))
}

/// Where the pipeline sorts, once it does.
pub fn sorter(w: &Words, pipe: &mut Pipe) -> Option<usize> {
    if pipe.position(Role::Sort).is_none() {
        let is_log = pipe.source() == "git log" && pipe.is_plain() && !pipe.call(0)?.has("--format");
        (!has_heading(w, pipe) && !is_log).then(|| add_stage(Role::Sort, cmd("sort"), w, pipe))??;
    }
    pipe.position(Role::Sort)
}

/// Gives the pipeline's `sort` a direction.
fn direct(way: Option<Direction>, pipe: &mut Pipe) -> Option<()> {
    let at = pipe.position(Role::Sort)?;
    let is_down = pipe.call(at)?.has("-r");
    if way.is_some_and(|way| (way == Direction::Down) != is_down) { turn(at, pipe) } else { Some(()) }
}

fn turn(at: usize, pipe: &mut Pipe) -> Option<()> {
    pipe.edit_at(at, |call| changes::make(&TABLE.reverse, call, "", Merge::Set))
}

pub fn reverse(w: &mut Words, pipe: &mut Pipe) -> Option<()> {
    w.take(REVERSE).then_some(())?;
    let has_own_order = pipe.is_plain() && matches!(pipe.source(), "ls" | "git log" | "ps");
    match pipe.position(Role::Sort).or(has_own_order.then_some(0)) {
        Some(at) => turn(at, pipe),
        None if has_heading(w, pipe) => None,
        None => add_stage(Role::Count, reversal(w.ground()), w, pipe),
    }
}
