//! Questions about a log: by level, by time, counted by the hour, or for its commonest messages.

mod layout;
mod render;

use self::layout::{Layout, Level};
use super::slots::clock;
use crate::english::period::{Period, Unit, period};
use crate::ground::Text;
use crate::queries::prelude::*;

pub struct Log {
    file: Named,
    layout: Layout,
    with_rotated: bool,
    period: Period,
    /// Comparisons of the time of day, such as `>= 10:20`.
    clock: Vec<(&'static str, String)>,
    /// How the names of the levels start. A web server's are its statuses.
    levels: Vec<String>,
    tests: Vec<Test>,
    /// The lines are counted by this unit of time.
    per: Option<Unit>,
    reduction: Reduction,
}

fn read(w: &mut Words) -> Option<Log> {
    let with_rotated = w.take(WITH_ROTATED);
    let file = w.find(path::file).filter(|file| !file.ends_with(&[".csv", ".tsv"]))?;
    let text = w.ground().text(&file.path, GLANCE);
    let layout = Layout::of(&text.body);
    let (matching, per) = (Matching::read(w), w.find(unit));
    let clock = w.find_all(time_of_day).concat();
    let period = w.find(|c| (!c.sees("recent/recently")).then(|| period(c))?).unwrap_or_default();
    let levels = w.find_all(|c| level(c, layout.level.as_ref()?));
    let mut tests = lines::introduced(w);
    let mut reduction = Reduction::read(w).filter(|found| found.fits(false))?;
    tests.extend(lines::bare(w, &tests));
    let is_about_messages = w.said("message+") || !levels.is_empty();
    reduction.tally |= is_about_messages && w.said("top") && !w.said("line+");
    if reduction.tally && per.is_none() {
        (is_about_messages && !w.has(LEVEL_FIELD)).then(|| w.take(WITHOUT_NUMBERS))?;
        let is_one = reduction.limit == Some(Limit::First(1)) && !w.said("error/warning/message/1/one");
        reduction.limit = if is_one { Some(Limit::First(SEVERAL)) } else { reduction.limit };
    }
    let tests = lines::finish(tests, matching)?;
    let log = Log { file, layout, with_rotated, period, clock, levels, tests, per, reduction };
    let is_log = log.layout.stamp.is_some() || log.layout.level.is_some() || log.file.path.contains(".log");
    (is_log && !log.is_a_search(&text)).then_some(log)
}

impl Log {
    fn is_timed(&self) -> bool {
        self.period != Period::default() || !self.clock.is_empty()
    }

    /// Whether plain `grep` gives the same: the file is short, and mentions the levels nowhere but in their field.
    fn is_a_search(&self, text: &Text) -> bool {
        let is_misleading = |line: &str| match &self.layout.level {
            Some(Level::Field { place, .. }) => {
                let others = (1..).zip(line.split_whitespace()).filter(|(at, _)| at != place);
                others
                    .map(|(_, word)| word.to_uppercase())
                    .any(|word| self.levels.iter().any(|level| word.contains(level)))
            }
            level => matches!(level, Some(Level::First { .. } | Level::Key(_) | Level::Number(_))),
        };
        let is_field = !matches!(self.layout.level, Some(Level::Status));
        let needs_field =
            is_field && !self.levels.is_empty() && (text.is_cut || text.body.lines().any(is_misleading));
        !(needs_field
            || self.is_timed()
            || self.per.is_some()
            || self.with_rotated
            || (self.reduction.tally && is_field))
    }
}

fn unit(c: &mut Cursor) -> Option<Unit> {
    let units = [("minute", Unit::Minute), ("hour", Unit::Hour), ("day/date", Unit::Day)];
    let is_busiest = c.follows("busiest/which/what");
    c.pick(&[("hourly", Unit::Hour), ("daily", Unit::Day)])
        .or_else(|| (is_busiest || c.maybe(EACH) || c.maybe("by")).then(|| c.pick(&units))?)
}

fn level(c: &mut Cursor, level: &Level) -> Option<String> {
    // In `lines that contain error` and `without errors` the word is text.
    let is_text = [CONTAIN, NOT, EXCEPT, TERM_NOUN].iter().any(|concept| c.follows(concept));
    let next = c.peek().filter(|token| !is_text && !token.literal)?;
    if !matches!(level, Level::Status) {
        return lookup(c, LOG_LEVELS).map(Into::into);
    }
    let code = Some(next.key.trim_end_matches('s'))
        .filter(|code| matches!(code.parse(), Ok(200..600)) && !c.follows("last/first/top/past"));
    let class = lookup(c, STATUS_CLASSES).or_else(|| c.eat("error+/failed/failures").map(|()| "[45]"));
    let found = class.or_else(|| c.read(|_| code))?;
    Some(c.closing("error+/status+ code+?", found.into()))
}

/// `between 10:10 and 10:20`, `after 9am`. Times compare as text, and `10:20` takes in the whole of that minute.
fn time_of_day(c: &mut Cursor) -> Option<Vec<(&'static str, String)>> {
    let end = |time: String| if time.len() > "10:20".len() { time } else { format!("{time}:59") };
    if c.maybe("between") {
        return Some(vec![(">=", clock::time(c)?), ("<=", end(clock::time(c.skip("and"))?))]);
    }
    let signs = [
        ("after/since/from, later than", ">="),
        ("before, earlier than", "<"),
        ("until/till/to/through, up to", "<="),
    ];
    let (sign, time) = (c.pick(&signs)?, clock::time(c)?);
    Some(vec![(sign, if sign == "<=" { end(time) } else { c.closing("on/onward+", time) })])
}
