//! Dates and times.

use super::prelude::*;
use crate::queries::slots::clock;
use crate::queries::slots::period::{self, Span, Unit};

const FORMATS: [(Concept, &str); 9] = [
    ("yyyy mm dd hh:mm:ss", "+%F %T"),
    ("yyyy mm dd, iso date, year month day", "+%F"),
    ("yyyymmdd", "+%Y%m%d"),
    ("dd/mm/yyyy", "+%d/%m/%Y"),
    ("hh:mm:ss", "+%T"),
    ("hh:mm, 24 hour", "+%H:%M"),
    ("iso/iso8601/rfc3339 8601?", "+%FT%T%z"),
    ("day of week, weekday", "+%A"),
    ("week number, what/which week of? year?, week of year", "+%V"),
];
const TIMESTAMP: Concept =
    "unix/epoch/posix time/timestamp/seconds?, timestamp, seconds since epoch/1970, epoch";
const ZONES: [(Concept, &str); 12] = [
    ("tokyo/japan", "Asia/Tokyo"),
    ("london", "Europe/London"),
    ("paris", "Europe/Paris"),
    ("berlin", "Europe/Berlin"),
    ("new york, nyc", "America/New_York"),
    ("los angeles, san francisco", "America/Los_Angeles"),
    ("chicago", "America/Chicago"),
    ("sydney", "Australia/Sydney"),
    ("singapore", "Asia/Singapore"),
    ("india/delhi/mumbai", "Asia/Kolkata"),
    ("beijing/shanghai", "Asia/Shanghai"),
    ("dubai", "Asia/Dubai"),
];

pub const RULES: &[Rule] = &[
    Rule::shows("calendar", "prints a calendar")
        .needs(&["calendar"])
        .absorbs(&["month/months/current"])
        .builds(|w| {
            let (month, year) = (w.find(period::month), w.find(period::year));
            (month.is_none() || year.is_some()).then(|| {
                cmd("cal").args(month.map(|m| m.to_string())).args(year.map(|y| y.to_string())).into()
            })
        }),
    Rule::shows("days-between", "counts the days from one date to the other")
        .needs(&["days"])
        .absorbs(&[COUNT, "between/until/today"])
        .builds(|w| {
            let mut days = w.find_all(period::date);
            days.extend(
                (days.len() == 1 && w.take("until/till/since/left/ago/passed"))
                    .then(|| jiff::ZonedDateTime::now().date()),
            );
            let [from, to] = days.try_into().ok()?;
            answer(cmd("echo").arg(from.until(to).ok()?.get_days().abs().to_string()))
        }),
    Rule::shows("date", "prints the date")
        .absorbs(&[
            HUMAN,
            "date/time/day/today/todays/current/convert/format/formatted/form/will/would/\
            fall+/into/translate/turn/local/normal/real/mean+/like/seconds/using",
        ])
        .builds(date),
];

/// A layout such as `dd/mm/yyyy`.
fn layout(c: &mut Cursor) -> Option<String> {
    c.read(|token| {
        let format = token.key.replace("yyyy", "%Y").replace("mm", "%m").replace("dd", "%d");
        let is_layout = token.key.contains("yyyy") && token.key.chars().all(|c| "ymd/._".contains(c));
        is_layout.then(|| format!("+{format}"))
    })
}

/// A distance from now, negative for the past.
fn offset(w: &mut Words) -> Option<(char, Span)> {
    let day = Span { count: 1, unit: Unit::Day };
    w.pick(&[("yesterday/yesterdays", ('-', day)), ("tomorrow/tomorrows", ('+', day))]).or_else(|| {
        w.find(|c| {
            let before = c.pick(&[("in/plus", '+'), ("minus", '-')]);
            let span = period::span(c)?;
            Some((
                c.pick(&[("ago/back/before/earlier", '-'), ("from/after/ahead/later", '+')]).or(before)?,
                span,
            ))
        })
    })
}

fn date(w: &mut Words) -> Option<Line> {
    let is_gnu = w.ground().is_gnu();
    let instant = w.find(|c| {
        c.read(|token| {
            Some(token.text.trim_start_matches('@'))
                .filter(|text| (9..=10).contains(&text.len()) && text.parse::<u64>().is_ok())
        })
    });
    let is_stamp = w.take(TIMESTAMP);
    let day = w.find(period::date);
    let time = day.and_then(|_| w.find(clock::time).or_else(|| w.take("midnight").then(|| "00:00".into())));
    let offset = offset(w);
    let weekday = w.find(|c| {
        let side = c.pick(&[("next", "next"), ("last", "last")])?;
        c.eat("monday/tuesday/wednesday/thursday/friday/saturday/sunday")?;
        Some(format!("{side} {}", c.previous()?.key))
    });
    let mut format = w.find(layout).or_else(|| w.pick(&FORMATS).map(Into::into));
    format = format.or_else(|| {
        w.pick(&[
            ("day of year", "+%j"),
            ("what/which/current year", "+%Y"),
            ("what/which/current month", "+%B"),
        ])
        .map(Into::into)
    });
    format = format.or((is_stamp && instant.is_none()).then(|| "+%s".into()));
    if format.as_deref() == Some("+%FT%T%z") && !w.said("time/timestamp/8601/iso8601/rfc3339/datetime") {
        format = Some("+%F".into());
    }
    format = format.or((day.is_some() && offset.is_none() && w.said("day")).then(|| "+%A".into()));
    let is_asked = w.said("date/time/day")
        || format.is_some()
        || (weekday.is_some() && w.take("when"))
        || (instant.is_some() && is_stamp);
    let mut date = cmd("date").args(w.take("utc/gmt/zulu").then_some("-u"));
    date.assignments.extend(w.pick(&ZONES).map(|zone| ("TZ".into(), zone.into())));
    let shift =
        offset.map(|(sign, span)| if is_gnu { format!("{sign}{span}") } else { bsd_shift(sign, span) });
    let date = match (instant, day, shift, weekday) {
        (_, _, ref shift, _) if time.is_some() && (shift.is_some() || !is_gnu) => return None,
        (None, None, None, None) => date,
        (Some(instant), None, None, None) if is_gnu => date.arg("-d").arg(format!("@{instant}")),
        (Some(instant), None, None, None) => date.arg("-r").arg(instant),
        (None, None, None, Some(weekday)) if is_gnu => date.arg("-d").arg(weekday),
        (None, day, shift, None) if is_gnu => date.arg("-d").arg(
            day.map(|day| day.to_string()).into_iter().chain(time).chain(shift).collect::<Vec<_>>().join(" "),
        ),
        (None, day, shift, None) => date.args(shift).args(
            day.into_iter()
                .flat_map(|day| ["-j".into(), "-f".into(), "%F %T".into(), format!("{day} 00:00:00")]),
        ),
        _ => return None,
    };
    is_asked.then(|| date.args(format).into())
}

fn bsd_shift(sign: char, span: Span) -> String {
    let letter = match span.unit {
        Unit::Second => 'S',
        Unit::Minute => 'M',
        Unit::Hour => 'H',
        Unit::Day => 'd',
        Unit::Week => 'w',
        Unit::Month => 'm',
        Unit::Year => 'y',
    };
    format!("-v{sign}{}{letter}", span.count)
}
