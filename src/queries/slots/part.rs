//! Which part of each line a request wants.

use super::pattern::{Pattern, SHAPES};
use super::quantity::{self, number, ordinal};
use crate::english::{Concept, Cursor, Words};
use crate::queries::build::cmd;
use crate::syntax::Command;

pub const EACH_LINE: Concept = "each/every/per line/row/entry/one, all lines";
pub const SIGNS: [(Concept, &str); 11] = [
    ("comma+", ","),
    ("semicolon+", ";"),
    ("tab+", "\t"),
    ("space+", " "),
    ("underscore+", "_"),
    ("pipe+", "|"),
    ("dash+/hyphen+", "-"),
    ("colon+", ":"),
    ("equals sign?, equal sign", "="),
    ("at sign/symbol", "@"),
    ("hash/pound sign/mark/symbol?", "#"),
];

/// Addresses, links or dates, wherever they stand in a line.
pub fn shape(w: &mut Words) -> Option<Pattern> {
    // Elsewhere `numbers` are what a file's lines are, or their line numbers.
    let last = if w.said("extract, pull/pick out") { 6 } else { 5 };
    let is_verb = |c: &Cursor| c.follows("to") && c.is_at("email");
    let shape =
        w.find(|c| (!is_verb(c)).then(|| c.pick(&SHAPES[..3]).or_else(|| c.pick(&SHAPES[4..last])))?)?;
    Some(Pattern::regex(shape))
}

/// The command that cuts each line down to a word, some characters or one side of a sign.
pub fn cut(w: &mut Words) -> Option<Command> {
    let is_each = w.has(EACH_LINE) || w.has("last field/column");
    let is_spaced = !w.sample().lines().next().is_some_and(|row| row.contains(',') && !row.contains(' '));
    let by_place =
        is_each.then(|| w.find(word).filter(|_| is_spaced).or_else(|| w.find(characters))).flatten();
    let found = by_place.or_else(|| side(w))?;
    w.absorb(&[EACH_LINE, "cut/trim/truncate/chop/part+/bit"]);
    Some(found)
}

fn word(c: &mut Cursor) -> Option<Command> {
    let field = ordinal(c).map(|place| place.to_string()).or_else(|| c.eat("last").map(|()| "NF".into()))?;
    c.eat("word/token/field/column").map(|()| cmd("awk").arg(format!("{{ print ${field} }}")))
}

fn characters(c: &mut Cursor) -> Option<Command> {
    const NOUN: Concept = "character+/char+/letter+";
    let range = if c.maybe(NOUN) {
        quantity::range(c).filter(|(first, _)| *first > 0).map(|(first, last)| format!("{first}-{last}"))?
    } else {
        let is_dropped = c.maybe("without/remove/drop/strip/skip/minus");
        c.eat("first/to")?;
        let count = number(c)
            .or(c.is_at("character/char/letter").then_some(1))
            .filter(|&count| count > 0 && c.maybe(NOUN))?;
        if is_dropped { format!("{}-", count + 1) } else { format!("1-{count}") }
    };
    Some(cmd("cut -c").arg(range))
}

/// `the part before the @`, or what the file's own lines make of `domains` and `keys`.
fn side(w: &mut Words) -> Option<Command> {
    let stated = w.find(|c| {
        let is_before = c
            .skip("everything/text/whats/comes")
            .pick(&[("before, up to, left of", true), ("after, right of", false)])?;
        let is_sign = |text: &&str| text.len() == 1 && !text.contains(char::is_alphanumeric);
        let sign = c
            .skip("the/first")
            .pick(&SIGNS)
            .or_else(|| c.token().map(|token| token.text.as_str()).filter(is_sign))?;
        Some(c.closing("sign/symbol", (sign, is_before)))
    });
    let named = [
        ("domain+ name+?", ("@", false)),
        ("username+, user name+, local part+", ("@", true)),
        ("keys/variables, variable/key/var/setting names", ("=", true)),
        ("values", ("=", false)),
    ];
    let sample = w.sample();
    let rows = || sample.lines().filter(|row| !row.is_empty() && !row.starts_with('#'));
    let fits = |sign: &str| {
        rows().next().is_some()
            && rows().all(|row| row.contains(sign) && (sign == "=" || !row.contains([' ', ','])))
    };
    let implied = w.attempt(|w| w.pick(&named).filter(|(sign, _)| fits(sign)));
    let (sign, is_before) = stated.or(implied)?;
    w.find(|c| c.eat("without/not/no values").filter(|()| is_before));
    Some(cmd("cut -d").arg(sign).arg(if is_before { "-f1" } else { "-f2-" }))
}
