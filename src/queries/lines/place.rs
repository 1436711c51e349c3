//! Which lines a request is about, by where they stand.

use crate::queries::prelude::*;
use crate::queries::slots::lines::DROPPING;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    Range(u64, u64),
    These(Vec<u64>),
    From(u64),
    AllButLast(u64),
    Every(u64),
    Odd,
    FromEnd(u64),
}

pub fn place(w: &mut Words) -> Option<Place> {
    let readers = [from_end, skipped, onwards, periodic, numbered];
    readers.into_iter().find_map(|read| w.find(read))
}

/// `the second to last line`.
fn from_end(c: &mut Cursor) -> Option<Place> {
    let place = c.pick(&[("penultimate, next to last, last but one", 2)]).or_else(|| {
        ordinal(c).filter(|&place| place > 1 && c.maybe("last, to/from last, line/row from end/bottom"))
    })?;
    Some(Place::FromEnd(place))
}

fn skipped(c: &mut Cursor) -> Option<Place> {
    (c.maybe(EXCEPT) || c.maybe("without/but/no/after/not") || (!c.words.writes && c.maybe(DROPPING)))
        .then_some(())?;
    if c.maybe(HEADER) {
        return Some(Place::From(2));
    }
    let is_first = c.pick(&[("first/top", true), ("last/final", false)])?;
    let count = number(c).unwrap_or(1);
    c.eat("line+/row+/one")?;
    Some(if is_first { Place::From(count + 1) } else { Place::AllButLast(count) })
}

fn onwards(c: &mut Cursor) -> Option<Place> {
    let offset = c.pick(&[("after/past", 1), ("from, start~/begin~ at/from/on/with", 0)])?;
    let start = c.eat("line/row").and_then(|()| number(c))?;
    c.maybe("on/onward+/down, to/until/till/through end/bottom");
    (!c.is_at("to/through/until")).then_some(Place::From(start + offset))
}

fn periodic(c: &mut Cursor) -> Option<Place> {
    if let Some(place) =
        c.pick(&[("odd numbered? lines/rows, every other line/row", 1), ("even numbered? lines/rows", 2)])
    {
        return Some(if place == 1 { Place::Odd } else { Place::Every(2) });
    }
    c.is_at("every").then(|| c.eat("every"))??;
    let step = ordinal(c).or_else(|| number(c)).filter(|&step| step > 1)?;
    c.eat(LINE).map(|()| Place::Every(step))
}

fn numbered(c: &mut Cursor) -> Option<Place> {
    let has_noun = c.maybe("line+/row+ number+/no?");
    let hashed = |c: &mut Cursor| c.read(|token| quantity::digits(token.key.strip_prefix('#')?));
    let ranged = c.attempt(|c| {
        quantity::range(c).or_else(|| {
            let low = number(c).filter(|_| c.words.said("between"))?;
            Some((low, number(c.skip("and/line"))?))
        })
    });
    let found = match ranged {
        Some((low, high)) => Place::Range(low, high),
        None if has_noun => Place::These(c.list(|c| number(c.skip("line")).or_else(|| hashed(c)))?),
        None => Place::These(c.list(ordinal).filter(|all| *all != [1])?),
    };
    let is_zero =
        matches!(&found, Place::Range(0, _)) || matches!(&found, Place::These(all) if all.contains(&0));
    ((has_noun || c.maybe("line+/row+")) && !is_zero).then_some(found)
}
