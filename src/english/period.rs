//! Stretches of time: `in the last 2 days`, `older than a year`, `since 2024-01-01`.

use std::fmt;

use super::quantity::{self, measure};
use super::{Concept, Cursor};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Second,
    Minute,
    Hour,
    Day,
    Week,
    Month,
    Year,
}

pub const UNITS: [(Concept, Unit); 7] = [
    ("s/sec/secs/second/seconds", Unit::Second),
    ("min/mins/minute/minutes", Unit::Minute),
    ("h/hr/hrs/hour/hours", Unit::Hour),
    ("d/day/days", Unit::Day),
    ("w/wk/wks/week/weeks", Unit::Week),
    ("mo/month/months", Unit::Month),
    ("y/yr/yrs/year/years", Unit::Year),
];

pub const MINUTES_A_DAY: u64 = 24 * 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub count: u64,
    pub unit: Unit,
}

impl Span {
    pub fn seconds(self) -> u64 {
        let day = MINUTES_A_DAY * 60;
        match self.unit {
            Unit::Second => self.count,
            Unit::Minute => self.count * 60,
            Unit::Hour => self.count * 3600,
            Unit::Day => self.count * day,
            Unit::Week => self.count * 7 * day,
            Unit::Month => self.count * 30 * day,
            Unit::Year => self.count * 365 * day,
        }
    }

    pub fn minutes(self) -> u64 {
        self.seconds().div_ceil(60)
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let unit = format!("{:?}", self.unit).to_lowercase();
        write!(f, "{} {unit}{}", self.count, if self.count == 1 { "" } else { "s" })
    }
}

pub fn span(c: &mut Cursor) -> Option<Span> {
    if c.maybe("fortnight") {
        return Some(Span { count: 2, unit: Unit::Week });
    }
    let (amount, unit) = measure(c, &UNITS).filter(|&(amount, _)| amount < 1e6)?;
    let (factor, unit) = match unit {
        _ if amount.fract() == 0.0 => (1.0, unit),
        Unit::Year => (12.0, Unit::Month),
        Unit::Month => (30.0, Unit::Day),
        _ => (Span { count: 1, unit }.minutes() as f64, Unit::Minute),
    };
    Some(Span { count: (amount * factor) as u64, unit })
}

fn span_or_unit(c: &mut Cursor) -> Option<Span> {
    span(c).or_else(|| c.pick(&UNITS).map(|unit| Span { count: 1, unit }))
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Moment {
    Ago(Span),
    Today,
    Yesterday,
    /// The start of a day, as `2024-03-05`.
    Date(jiff::civil::Date),
}

impl fmt::Display for Moment {
    /// As both `git log` and `find -newermt` read it.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Ago(span) => write!(f, "{span} ago"),
            Self::Today => f.write_str("00:00"),
            Self::Yesterday => f.write_str("yesterday 00:00"),
            Self::Date(date) => write!(f, "{date} 00:00"),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Period {
    pub since: Option<Moment>,
    pub until: Option<Moment>,
}

impl Period {
    fn since(moment: Moment) -> Self {
        Self { since: Some(moment), until: None }
    }

    fn until(moment: Moment) -> Self {
        Self { since: None, until: Some(moment) }
    }

    fn between(since: Moment, until: Moment) -> Self {
        Self { since: Some(since), until: Some(until) }
    }

    /// All other times, if they form one stretch.
    pub fn opposite(self) -> Option<Self> {
        (self.since.is_none() || self.until.is_none())
            .then_some(Self { since: self.until, until: self.since })
    }
}

const MONTHS: &str = "january february march april may june july august september october november december";

pub fn month(c: &mut Cursor) -> Option<i8> {
    let is_it = |name: &str, word: &str| {
        word == name || word == &name[..3] || (word == "sept" && name.starts_with(word))
    };
    c.read(|token| {
        MONTHS.split(' ').zip(1..).find_map(|(name, number)| is_it(name, &token.key).then_some(number))
    })
}

pub fn year(c: &mut Cursor) -> Option<i16> {
    c.read(|token| token.key.parse().ok().filter(|year| (1900..2200).contains(year)))
}

/// `2024-03-05`, `March 5 2024` or `5th of March 2024`.
pub fn date(c: &mut Cursor) -> Option<jiff::civil::Date> {
    let is_iso = |text: &&str| text.len() == "2024-03-05".len() && text.starts_with(['1', '2']);
    let day = |c: &mut Cursor| quantity::ordinal(c).or_else(|| quantity::number(c));
    c.read(|token| Some(token.text.as_str()).filter(is_iso)?.replace('/', "-").parse().ok()).or_else(|| {
        let day_first = c.attempt(|c| Some((day(c)?, month(c.skip("of"))?, year(c)?)));
        let month_first = |c: &mut Cursor| month(c).and_then(|month| Some((day(c)?, month, year(c)?)));
        let (day, month, year) = day_first.or_else(|| c.attempt(month_first))?;
        jiff::civil::Date::new(year, month, day.try_into().ok()?).ok()
    })
}

fn moment(c: &mut Cursor) -> Option<Moment> {
    if c.maybe("today/midnight, this morning") {
        return Some(Moment::Today);
    }
    if c.maybe("yesterday") {
        return Some(Moment::Yesterday);
    }
    let ago =
        |c: &mut Cursor| if c.maybe("last") { span_or_unit(c) } else { span(c).filter(|_| c.maybe("ago")) };
    date(c).map(Moment::Date).or_else(|| c.attempt(ago).map(Moment::Ago))
}

fn new_year(year: i16) -> Option<Moment> {
    jiff::civil::Date::new(year, 1, 1).ok().map(Moment::Date)
}

/// A period, wherever it starts with words that can only be about time.
pub fn period(c: &mut Cursor) -> Option<Period> {
    let readers = [between, by_age, recent, by_moment, calendar];
    readers.into_iter().find_map(|read| c.attempt(read))
}

/// The period of `not touched in a year` and `untouched for over 30 days`, negation included.
pub fn idle(c: &mut Cursor) -> Option<Period> {
    c.attempt(|c| {
        c.eat("in/for/since")?;
        c.maybe("over, more/longer than, at least");
        let span = span(c)?;
        Some(Period::until(Moment::Ago(c.closing("ago/+, or more/longer", span))))
    })
}

/// `5 days ago` as the one day that lies so far back.
pub fn day_ago(c: &mut Cursor) -> Option<Period> {
    let near = span(c.skip("exactly")).filter(|span| span.unit == Unit::Day)?;
    c.eat("ago/back").filter(|()| !c.is_at("or/and"))?;
    Some(Period::between(Moment::Ago(Span { count: near.count + 1, ..near }), Moment::Ago(near)))
}

fn between(c: &mut Cursor) -> Option<Period> {
    c.eat("between/from")?;
    if let Some(first) = date(c) {
        c.eat("and/to/until")?;
        return Some(Period::between(Moment::Date(first), Moment::Date(date(c)?.tomorrow().ok()?)));
    }
    let whole = c.attempt(span);
    let bare = if whole.is_none() { quantity::number(c) } else { None };
    c.maybe("ago");
    c.eat("and/to")?;
    let second = span(c)?;
    c.maybe("ago/old");
    let first = whole.or(bare.map(|count| Span { count, ..second }))?;
    let (near, far) = if first.seconds() < second.seconds() { (first, second) } else { (second, first) };
    Some(Period::between(Moment::Ago(far), Moment::Ago(near)))
}

fn by_age(c: &mut Cursor) -> Option<Period> {
    let old: fn(Moment) -> Period = Period::until;
    let sides = [
        (
            "newer/younger/fresher/less than/then, more recent/recently than, under, at most, no/not older/more than",
            Period::since as _,
        ),
        ("older/more/longer/greater than/then, over, at least, from over, from more than", old),
    ];
    let side = c.pick(&sides);
    if let Some(date) = side.and_then(|_| date(c)) {
        return side.map(|side| side(Moment::Date(date)));
    }
    let span = span(c)?;
    c.maybe("old/ago/back");
    let side = side
        .or_else(|| c.pick(&[("+, or/and older/more/earlier", old), ("or/and newer/less", Period::since)]))?;
    Some(c.closing("old/ago", side(Moment::Ago(span))))
}

fn recent(c: &mut Cursor) -> Option<Period> {
    if c.maybe("recently/lately/recent") {
        return Some(Period::since(Moment::Ago(Span { count: 1, unit: Unit::Week })));
    }
    let within = c.pick(&[("within, with in", true), ("in/from/during/over/for/of", false)]).unwrap_or(false);
    let is_marked = c.maybe("last/past/previous/preceding, this week/month, this past") || within;
    let is_few = c.maybe("few");
    let unit = [("week", Unit::Week), ("month", Unit::Month)].into_iter().find(|(word, _)| c.follows(word));
    let span = match unit {
        Some((_, unit)) => Span { count: 1, unit },
        None if is_few && !c.words.writes => Span { count: 3, unit: c.pick(&UNITS)? },
        None => span_or_unit(c).filter(|_| !is_few)?,
    };
    is_marked.then(|| Period::since(Moment::Ago(span)))
}

fn by_moment(c: &mut Cursor) -> Option<Period> {
    let point = |c: &mut Cursor| moment(c).or_else(|| new_year(year(c)?));
    if c.maybe("before/until, prior to, earlier/older than") {
        return point(c).map(Period::until);
    }
    c.eat("since/after, later/newer than")?;
    // `since 2 days` is how many languages say `in the last 2 days`.
    c.attempt(point).or_else(|| c.follows("since").then(|| span(c))?.map(Moment::Ago)).map(Period::since)
}

fn calendar(c: &mut Cursor) -> Option<Period> {
    let is_introduced = c.maybe("on/in/from/during");
    if c.maybe("today/todays, this morning") {
        return Some(Period::since(Moment::Today));
    }
    if c.maybe("yesterday/yesterdays") {
        return Some(Period::between(Moment::Yesterday, Moment::Today));
    }
    if let Some(day) = date(c) {
        return Some(Period::between(Moment::Date(day), Moment::Date(day.tomorrow().ok()?)));
    }
    if let Some(first) =
        c.attempt(|c| month(c).and_then(|month| jiff::civil::Date::new(year(c)?, month, 1).ok()))
    {
        return Some(Period::between(
            Moment::Date(first),
            Moment::Date(first.last_of_month().tomorrow().ok()?),
        ));
    }
    if c.maybe("this year") {
        return new_year(jiff::ZonedDateTime::now().year()).map(Period::since);
    }
    let year = year(c).filter(|_| is_introduced)?;
    Some(Period::between(new_year(year)?, new_year(year + 1)?))
}
