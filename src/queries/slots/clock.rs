//! Times of day in a log: `between 10:10 and 10:20`, `after 9am`.

use crate::english::{Cursor, Words};
use crate::queries::build::cmd;
use crate::syntax::Command;

/// `awk` that keeps the lines of that time, if the request gives one and the file's lines carry one.
pub fn filter(w: &mut Words) -> Option<Command> {
    w.attempt(|w| {
        let tests = w.find_all(bounds).concat();
        let field = (!tests.is_empty()).then(|| field(w.sample().lines().next()?))??;
        let tests: Vec<_> = tests.iter().map(|(sign, time)| format!("{field} {sign} \"{time}\"")).collect();
        w.take("happened/logged/timestamp+/time");
        Some(cmd("awk").arg(tests.join(" && ")))
    })
}

/// Times compare as text, and `10:20` takes in the whole of that minute.
fn bounds(c: &mut Cursor) -> Option<Vec<(&'static str, String)>> {
    let end = |time: String| if time.len() > "10:20".len() { time } else { format!("{time}:59") };
    let is_between = c.maybe("between");
    let sign = c.pick(&[
        ("after, later than", ">"),
        ("since/from", ">="),
        ("before, earlier than", "<"),
        ("until/till/to/through, up to", "<="),
    ]);
    let time = time(c)?;
    Some(match sign {
        None if is_between => vec![(">=", time), ("<=", end(self::time(c.skip("and"))?))],
        Some(">") | Some("<=") => vec![(sign?, end(time))],
        Some(sign) => vec![(sign, c.closing("on/onward+", time))],
        None => return None,
    })
}

pub fn time(c: &mut Cursor) -> Option<String> {
    c.read(|token| {
        let padded = if token.key.find(':')? == 1 { format!("0{}", token.key) } else { token.key.clone() };
        padded.parse::<jiff::civil::Time>().is_ok().then_some(padded)
    })
}

/// The `awk` expression for the time in a line such as this one.
fn field(line: &str) -> Option<String> {
    let is_time = |text: &[u8]| {
        text.iter()
            .zip(b"00:00:00")
            .all(|(&byte, &shape)| if shape == b':' { byte == b':' } else { byte.is_ascii_digit() })
    };
    line.split_whitespace().zip(1..).find_map(|(cell, column)| {
        match cell.as_bytes().windows(8).rposition(is_time) {
            Some(0) => Some(format!("${column}")),
            Some(at) => Some(format!("substr(${column}, {}, 8)", at + 1)),
            None => (cell.len() == "10:20".len() && is_time(cell.as_bytes())).then(|| format!("${column}")),
        }
    })
}
