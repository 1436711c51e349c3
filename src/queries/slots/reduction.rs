//! What to make of a list: count it, rank it, keep its top, drop its repeats, add it up.

use super::quantity::{number, ordinal};
use super::stream::Stream;
use crate::english::lexicon::*;
use crate::english::{Concept, Cursor, Words};
use crate::queries::build::{cmd, head, tail};
use crate::syntax::Command;

/// How many `the biggest files` or `the last few lines` are.
pub const SEVERAL: u64 = 10;

pub(super) const DIRECTIONS: [(Concept, Direction); 2] = [
    (
        "descending/desc/decreasing/reverse/reversed/reversing/backwards order?, \
         highest/largest/biggest/greatest/high/big/most/top/longest ones? first, highest/largest/biggest on/at top, \
         most common/frequent first, smallest/lowest last, z to? a, \
         highest/largest/biggest/high/big/large/most/longest to lowest/smallest/low/small/least/shortest",
        Direction::Down,
    ),
    (
        "ascending/asc/increasing order?, lowest/smallest/low/small/least/shortest ones? first, \
            largest/biggest/highest last, \
         a to? z, lowest/smallest/low/small/least/shortest to highest/largest/biggest/high/big/large/most/longest",
        Direction::Up,
    ),
];
const FLIPPED: Concept = "upside down, flip/flipped, last line/one/entry first, bottom to top, bottom up, \
    end to start/beginning, \
    last to first, last line to first, newest/latest line+/entries? first, most recent first, \
    reverse/reversed line/row order, reverse order of lines/rows, newest/latest on/at top";
pub(super) const EXTREMES: [(Concept, Direction); 2] = [
    ("largest/biggest/highest/greatest/max/maximum/best/oldest, most expensive/valuable", Direction::Down),
    ("smallest/lowest/min/minimum/cheapest/youngest/worst", Direction::Up),
];
pub(super) const FREQUENT: [(Concept, Direction); 2] = [
    (
        "most common/commonly/frequent/frequently/often/popular/repeated/requested/visited/hit/active/used/times, \
         most sales/requests/hits/rows/entries/lines/occurrences/traffic/records/orders, commonest/busiest/most",
        Direction::Down,
    ),
    (
        "least common/commonly/frequent/frequently/often/popular/requested/used, rarest/fewest/least",
        Direction::Up,
    ),
];
const TALLY: Concept = "frequency+/histogram/breakdown/distribution/tally/occurrences/counts, \
    with their? count+, and their/its count+, and counts, and count each, \
    by count/frequency/popularity/hits/requests/occurrence+/traffic, by request/hit count, how often, by how often/frequently, \
    break down, and/with how many times, how many of each, with/and number of occurrences, \
    by number/count of requests/hits/occurrences/rows/lines/times/entries";
pub(super) const AGGREGATES: [(Concept, Aggregate); 3] =
    [("average/avg/mean", Aggregate::Mean), ("median", Aggregate::Median), (TOTAL, Aggregate::Sum)];
const REPEATS: [(Concept, Repeats); 3] = [
    (
        "only/exactly/just once, not/never/arent repeated/duplicated, once only, non duplicate+/repeated",
        Repeats::Singles,
    ),
    (UNIQUE, Repeats::Dropped),
    (DUPLICATE, Repeats::Only),
];
const PLURAL: Concept = "few/are/files/words/lines/rows/ips/addresses/urls/values/emails/pages/paths/\
    codes/numbers/entries/errors";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Up,
    Down,
}

impl Direction {
    pub fn opposite(self) -> Self {
        if self == Self::Up { Self::Down } else { Self::Up }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aggregate {
    Sum,
    Mean,
    Median,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repeats {
    Dropped,
    Only,
    Singles,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    First(u64),
    Last(u64),
    /// Only the one in this place.
    Nth(u64),
}

impl Limit {
    pub fn command(self) -> Command {
        match self {
            Self::First(count) => head(count),
            Self::Last(count) => tail(count),
            Self::Nth(place) => cmd("sed -n").arg(format!("{place}p")),
        }
    }
}

/// The `second` of `second largest`.
pub fn runner_up(w: &mut Words) -> Option<Limit> {
    const RANKED: Concept = "largest/biggest/highest/smallest/lowest/newest/oldest/latest/youngest/most/\
        least/user/person/customer/record/entry/item/element/object/error/warning/match";
    w.find(|c| ordinal(c).filter(|&place| place > 1 && c.is_at(RANKED))).map(Limit::Nth)
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Reduction {
    pub count: bool,
    /// Count each different item.
    pub tally: bool,
    pub repeats: Option<Repeats>,
    pub aggregate: Option<Aggregate>,
    pub order: Option<Direction>,
    /// The order comes from a word such as `highest`, so it is that of numbers.
    pub is_ranked: bool,
    pub is_numeric: Option<bool>,
    pub reverse: bool,
    pub limit: Option<Limit>,
}

/// `top 5 biggest`, `5 biggest`, `biggest 5` or `biggest`, with the number if there is one.
pub fn superlative<T: Copy>(c: &mut Cursor, table: &[(Concept, T)]) -> Option<(T, Option<u64>)> {
    c.maybe("top/single/absolute");
    let before = number(c);
    let found = c.pick(table).filter(|_| !c.is_at("recent/recently"))?;
    c.maybe("single/individual");
    Some((found, before.or_else(|| number(c))))
}

pub fn limit(w: &mut Words) -> Option<Limit> {
    let ends: [(_, fn(_) -> _); 2] = [
        (
            "first/top/initial/opening/head/beginning/earliest, limit/limited to?, stop~ after/at",
            Limit::First,
        ),
        (LAST, Limit::Last),
    ];
    let several = if w.said("few/lines/rows/entries/beginning/end/head/tail/bottom, top/start of") {
        SEVERAL
    } else {
        1
    };
    let (end, count) = w.find(|c| {
        let before = number(c);
        let end = c.pick(&ends)?;
        c.maybe("few");
        Some((end, before.or_else(|| number(c))))
    })?;
    // `tail notes.txt, 6 lines`.
    let apart = |w: &mut Words| {
        w.find(|c| number(c).filter(|_| c.is_at(LINE) && c.words.said("head/tail/end/beginning/bottom/top")))
    };
    Some(end(count.or_else(|| apart(w)).unwrap_or(several)))
}

pub fn direction(w: &mut Words) -> Option<Direction> {
    w.pick(&DIRECTIONS)
}

impl Reduction {
    pub fn read(w: &mut Words) -> Option<Self> {
        let is_flipped = w.take(FLIPPED);
        let is_reversal = is_flipped || w.has("reverse/reversed/reversing/backwards");
        let runner_up = runner_up(w);
        let stated = direction(w);
        let asks_times = !w.said(EACH) && w.take("how often/frequently does/did/is/was");
        let mut found = Self { repeats: w.pick(&REPEATS), tally: w.take(TALLY), ..Self::default() };
        if found.repeats == Some(Repeats::Dropped)
            && w.said("once each, each one? only? once")
            && w.take(DUPLICATE)
        {
            found.repeats = Some(Repeats::Only);
        }
        if found.repeats == Some(Repeats::Singles) && w.take("each") {
            found.repeats = Some(Repeats::Dropped);
        }
        found.is_numeric = w.pick(&[
            ("numerically/numeric/numerical order?, as numbers, by value", true),
            ("alphabetically/alphabetical/alphabetic/lexically/alphabetize/alphabetise order?", false),
        ]);
        let is_sorted = w.take(SORT) || found.is_numeric.is_some();
        let extreme = w.find(|c| superlative(c, &EXTREMES));
        let frequent = if extreme.is_none() { w.find(|c| superlative(c, &FREQUENT)) } else { None };
        found.count = asks_times || w.take(COUNT) || w.take("length/size of json? array/list, array length");
        found.aggregate =
            w.pick(&AGGREGATES).filter(|&aggregate| !(found.count && aggregate == Aggregate::Sum));
        // `youngest first` keeps every item.
        let is_whole = extreme.is_some()
            && w.find(|c| {
                c.follows("oldest/youngest/cheapest/best/worst/expensive").then(|| c.eat("first"))?
            })
            .is_some();
        found.limit = runner_up.or_else(|| limit(w));
        found.reverse = is_reversal && !is_sorted;
        found.order = stated.filter(|_| !found.reverse).or(is_sorted.then_some(Direction::Up));
        if let Some((direction, count)) = extreme.or(frequent) {
            let several = if frequent.is_some() && w.said(PLURAL) { SEVERAL } else { 1 };
            if stated.is_some_and(|stated| stated != direction) || (count.is_some() && found.limit.is_some())
            {
                return None;
            }
            found.limit = found.limit.or(count.or((!is_whole).then_some(several)).map(Limit::First));
            (found.order, found.is_ranked) = (Some(direction), true);
            found.tally |= frequent.is_some();
        }
        if found.tally && stated.is_none() && !found.is_ranked {
            found.order = None;
        }
        Some(found)
    }

    pub fn is_empty(&self) -> bool {
        let is_whole = self.repeats.is_none() && self.aggregate.is_none() && self.limit.is_none();
        is_whole && !self.count && !self.tally && !self.reverse && self.order.is_none()
    }

    /// The stages that reduce a stream of one item to a line. `None` if the parts do not go together.
    pub fn apply(&self, mut stream: Stream, holds_numbers: bool) -> Option<Stream> {
        let is_numeric = self.is_numeric.unwrap_or(holds_numbers);
        if (self.is_ranked || self.aggregate.is_some()) && !self.tally && !holds_numbers {
            return None;
        }
        stream = if self.tally { self.tallied(stream)? } else { self.ordered(stream, is_numeric) };
        // `the last five, newest first` are the file's last five.
        stream = match (self.reverse, self.limit) {
            (true, Some(Limit::Last(_))) => self.limited(stream).reversed(),
            (true, _) => self.limited(stream.reversed()),
            (false, _) => self.limited(stream),
        };
        Some(match (self.aggregate, self.count && !self.tally) {
            (Some(_), _) if self.tally => return None,
            (Some(aggregate), _) => aggregated(stream, aggregate),
            (None, true) => stream.then(cmd("wc -l")),
            (None, false) => stream,
        })
    }

    pub fn limited(&self, stream: Stream) -> Stream {
        match self.limit {
            Some(limit) => stream.then(limit.command()),
            None => stream,
        }
    }

    fn tallied(&self, stream: Stream) -> Option<Stream> {
        let uniq = match self.repeats {
            Some(Repeats::Only) => "uniq -cd",
            Some(Repeats::Singles) => return None,
            Some(Repeats::Dropped) | None => "uniq -c",
        };
        let order = if self.order == Some(Direction::Up) { "sort -n" } else { "sort -rn" };
        Some(stream.then(cmd("sort")).then(cmd(uniq)).then(cmd(order)))
    }

    fn ordered(&self, stream: Stream, is_numeric: bool) -> Stream {
        let letters = [
            (self.order == Some(Direction::Down), 'r'),
            (is_numeric, 'n'),
            (self.repeats == Some(Repeats::Dropped), 'u'),
        ];
        let letters: String =
            letters.iter().filter(|(is_set, _)| *is_set).map(|(_, letter)| letter).collect();
        let sort = cmd("sort").args((!letters.is_empty()).then(|| format!("-{letters}")));
        match self.repeats {
            None if self.order.is_none() => stream,
            None | Some(Repeats::Dropped) => stream.then(sort),
            Some(Repeats::Only) => stream.then(sort).then(cmd("uniq -d")),
            Some(Repeats::Singles) => stream.then(sort).then(cmd("uniq -u")),
        }
    }
}

fn aggregated(stream: Stream, aggregate: Aggregate) -> Stream {
    let awk = |script| cmd("awk").arg(script);
    match aggregate {
        Aggregate::Sum => stream.then(awk("{ sum += $1 } END { print sum }")),
        Aggregate::Mean => stream.then(awk("{ sum += $1 } END { print sum / NR }")),
        Aggregate::Median => stream
            .then(cmd("sort -n"))
            .then(awk("{ v[NR] = $1 } END { print (v[int((NR + 1) / 2)] + v[int(NR / 2) + 1]) / 2 }")),
    }
}
