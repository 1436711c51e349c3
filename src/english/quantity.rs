//! Numbers, sizes and comparisons.

use super::{Concept, Cursor};

const CARDINALS: &[&str] = &[
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
];
const TENS: &[&str] = &["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];
const ORDINALS: &[&str] = &[
    "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth",
    "eleventh", "twelfth",
];

fn position(list: &[&str], word: &str) -> Option<u64> {
    list.iter().zip(0..).find_map(|(known, index)| (*known == word).then_some(index))
}

fn spelt(word: &str) -> Option<u64> {
    let (tens, units) = word.split_once('-').unwrap_or((word, "zero"));
    position(CARDINALS, word).or_else(|| Some(20 + 10 * position(TENS, tens)? + position(CARDINALS, units)?))
}

/// Small enough that no unit can make it overflow.
pub fn digits(text: &str) -> Option<u64> {
    let is_plain = text.starts_with(|c: char| c.is_ascii_digit());
    is_plain.then(|| text.replace(',', "").parse::<u32>().ok().map(u64::from))?
}

pub fn number(c: &mut Cursor) -> Option<u64> {
    const SCALES: [(Concept, u64); 3] = [("dozen", 12), ("hundred", 100), ("thousand", 1000)];
    if c.maybe("couple of?") {
        return Some(2);
    }
    let base = c.read(|token| digits(&token.key).or_else(|| spelt(&token.key)));
    match (base, c.pick(&SCALES)) {
        (Some(base), Some(scale)) => Some(base * scale),
        (base, scale) => base.or(scale),
    }
}

pub fn ordinal(c: &mut Cursor) -> Option<u64> {
    c.attempt(|c| {
        c.maybe("the");
        c.read(|token| {
            let suffixed = ["st", "nd", "rd", "th"].iter().find_map(|end| token.key.strip_suffix(end));
            suffixed.and_then(digits).or_else(|| Some(position(ORDINALS, &token.key)? + 1))
        })
    })
}

/// `10 to 15`, `10-15` or `between 10 and 15`.
pub fn range(c: &mut Cursor) -> Option<(u64, u64)> {
    c.attempt(|c| {
        let between = c.maybe("between");
        c.maybe("from");
        let joined = c.read(|token| {
            let (low, high) = token.key.split_once(['-', '–']).or_else(|| token.key.split_once(".."))?;
            Some((digits(low)?, digits(high)?))
        });
        let found = joined.or_else(|| {
            let low = number(c).or_else(|| ordinal(c))?;
            (c.maybe("to/through/thru/until/till, up to") || (between && c.maybe("and"))).then_some(())?;
            c.maybe("line/row/column");
            Some((low, number(c).or_else(|| ordinal(c))?))
        });
        c.maybe("inclusive");
        found.filter(|(low, high)| low <= high)
    })
}

/// An amount and its unit, apart or joined: `1.5 GB`, `24h`, `half an hour`, `a week`.
pub fn measure<U: Copy>(c: &mut Cursor, units: &[(Concept, U)]) -> Option<(f64, U)> {
    let joined = c.read(|token| {
        let (amount, unit) = token.key.split_at(token.key.find(char::is_alphabetic)?);
        let is_unit = |concept: Concept| concept.split('/').any(|form| form == unit);
        Some((decimal(amount)?, units.iter().find(|(concept, _)| is_unit(concept))?.1))
    });
    joined.or_else(|| {
        c.attempt(|c| {
            let amount = number(c).map(|whole| whole as f64).or_else(|| c.read(|token| decimal(&token.key)));
            let amount = amount.or_else(|| c.pick(&[("half", 0.5), ("a/an", 1.0)]))?;
            Some((amount, c.pick(units)?))
        })
    })
}

pub fn decimal(text: &str) -> Option<f64> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, "0"));
    digits(fraction)?;
    format!("{}.{fraction}", digits(whole)?).parse().ok()
}

pub const SIZE_UNITS: [(Concept, u64); 5] = [
    ("b/byte/bytes", 1),
    ("k/kb/kbs/kib/kilobyte/kilobytes/kbytes/kibibytes", 1 << 10),
    ("m/mb/mbs/mib/meg/megs/megabyte/megabytes/mbytes/mebibytes", 1 << 20),
    ("g/gb/gbs/gib/gig/gigs/gigabyte/gigabytes/gibibytes", 1 << 30),
    ("tb/tib/terabyte/terabytes", 1 << 40),
];

pub fn bytes(c: &mut Cursor) -> Option<u64> {
    let (amount, unit) = measure(c, &SIZE_UNITS)?;
    Some((amount * unit as f64) as u64).filter(|&bytes| bytes < 1 << 60)
}

/// The amount in the largest unit that divides it, as `(count, "", "k", "M" or "G")`.
pub fn in_units(bytes: u64) -> (u64, &'static str) {
    let units = [(30, "G"), (20, "M"), (10, "k")];
    let fitting = units.into_iter().find(|(shift, _)| bytes > 0 && bytes.is_multiple_of(1 << shift));
    fitting.map_or((bytes, ""), |(shift, unit)| (bytes >> shift, unit))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Over,
    AtLeast,
    Under,
    AtMost,
    Exactly,
}

impl Comparison {
    pub fn sign(self) -> &'static str {
        match self {
            Self::Over => ">",
            Self::AtLeast => ">=",
            Self::Under => "<",
            Self::AtMost => "<=",
            Self::Exactly => "==",
        }
    }
}

pub const COMPARISONS: [(Concept, Comparison); 5] = [
    (
        ">=, at least, no/not less/smaller/fewer/shorter than, minimum/min of?, \
            greater/more/bigger/larger than or equal to",
        Comparison::AtLeast,
    ),
    (
        "<=, at most, up to, no/not more/bigger/larger/longer than, maximum/max of?, less/smaller than or equal to",
        Comparison::AtMost,
    ),
    (
        ">/over/above/exceed~/beyond, more/bigger/larger/greater/higher/longer/heavier than/then, upwards of",
        Comparison::Over,
    ),
    ("</under/below, less/smaller/fewer/lower/shorter/lighter/lesser than/then", Comparison::Under),
    ("=/==/exactly/equals/precisely, equal to? exactly?", Comparison::Exactly),
];

pub const OR_BEYOND: [(Concept, Comparison); 2] = [
    ("+/plus, or/and more/bigger/larger/greater/above/over/up/higher/older/longer", Comparison::AtLeast),
    ("or/and less/smaller/under/below/fewer/lower/younger/shorter, at most", Comparison::AtMost),
];

/// `over X` or `X or more`.
pub fn compared<T>(c: &mut Cursor, amount: impl Fn(&mut Cursor) -> Option<T>) -> Option<(Comparison, T)> {
    c.attempt(|c| {
        let before = c.pick(&COMPARISONS);
        let amount = amount(c)?;
        Some((before.or_else(|| c.pick(&OR_BEYOND))?, amount))
    })
}
