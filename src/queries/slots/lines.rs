//! Which lines a request is about, by what they hold or by where they stand.

use super::pattern::{self, Anchor, Cue, Matching, OCCURRENCE, Pattern};
use super::quantity::{self, Comparison, compared, number, ordinal};
use super::{names, path};
use crate::english::lexicon::*;
use crate::english::{Concept, Cursor, Words};

pub(super) const SORTS: [(Concept, &str); 6] = [
    ("blank/empty line+/ones/row+, blanks, blank/empty or/and blank/empty line+", "^[[:space:]]*$"),
    ("comment+/commented out? line+?", "^[[:space:]]*(#|//|;)"),
    (
        "functions/defs/methods, function/method definitions/names/declarations/signatures",
        "^[[:space:]]*((async|export|pub) +)*(def|function|func|fn) ",
    ),
    ("classes, class definitions/names", "^[[:space:]]*(export +)?class "),
    ("imports, import statements/lines", r"^[[:space:]]*(import|from .* import) |require\("),
    ("headings, markdown headers/headings, section titles/headings", "^#+ "),
];
const DROPPING: Concept = "remove/removing/strip/stripping/drop/dropping/sans, strip out";
pub const APPEAR: Concept = "appear~/occur~/mentioned/used/referenced/found/called/logged/present, \
    show/shows/come/comes/turn/turns up";

#[derive(Clone, Debug)]
pub struct Test {
    pub pattern: Pattern,
    pub negated: bool,
}

/// The tests that words such as `containing` introduce. They come first, since their terms may be any word.
pub fn introduced(w: &mut Words) -> Vec<Test> {
    if w.take("invert/inverted/inverse match/search?") {
        return tests(w.find_all(|c| positive(c, false)).concat(), true);
    }
    w.find_all(|c| c.attempt(negated).or_else(|| Some(tests(positive(c, true)?, false)))).concat()
}

/// Tests with nothing to introduce them: `ERROR lines`, `payment entries`. They take what other slots left.
pub fn bare(w: &mut Words, others: &[Test]) -> Vec<Test> {
    let is_asked = w.opens_with(FIND) || w.opens_with(COUNT) || w.said(APPEAR);
    let before = *w;
    let found = w.find_all(|c| {
        // After `in` or `to` stands a place, even one that does not exist.
        if (c.follows("in/inside/into/to/under/file") && !c.words.said("which/what file"))
            || c.peek().is_some_and(|token| token.text.starts_with('$'))
        {
            return None;
        }
        pattern::terms(c, Cue::Absent, false).or_else(|| {
            let is_phrase = || pattern::term(&mut { *c }, Cue::Weak).is_some_and(|found| found.is_phrase());
            ({ *c }.unknown().is_some() || is_phrase()).then_some(())?;
            pattern::terms(c, Cue::Weak, false).or_else(|| {
                let is_verb = c.follows(LINE);
                let found = pattern::terms(c, Cue::Strong, false).filter(|_| !is_verb)?;
                let is_naming = c.is_at(CALLED) && { *c }.skip(CALLED).unknown().is_some();
                (is_asked && c.is_at(APPEAR) && !is_naming).then_some(found)
            })
        })
    });
    // One odd word is what to look for. Several are a request that was not understood, unless the file has them.
    let sample = w.sample().to_lowercase();
    let is_held = |pattern: &Pattern| {
        pattern.as_text().is_none_or(|text| pattern::is_marker(text) || sample.contains(&text.to_lowercase()))
    };
    if found.len() + others.iter().filter(|test| !test.negated).count() > 1
        && !found.iter().flatten().all(is_held)
    {
        *w = before;
        return Vec::new();
    }
    tests(found.concat(), false)
}

/// Applies `ignoring case` and `whole word`, and makes one test of neighbouring exclusions.
pub fn finish(mut tests: Vec<Test>, matching: Matching) -> Option<Vec<Test>> {
    tests.iter_mut().for_each(|test| matching.apply(&mut test.pattern));
    tests.sort_by_key(|test| test.negated);
    tests.dedup_by(|next, kept| {
        let is_alike =
            |test: &Test| test.negated && test.pattern.anchor == Anchor::Anywhere && !test.pattern.whole_word;
        let merges = is_alike(next) && is_alike(kept) && next.pattern.ignore_case == kept.pattern.ignore_case;
        if merges {
            kept.pattern.terms.append(&mut next.pattern.terms);
        }
        merges || (next.pattern == kept.pattern && next.negated == kept.negated)
    });
    (matching.is_default() || !tests.is_empty()).then_some(tests)
}

fn tests(patterns: Vec<Pattern>, negated: bool) -> Vec<Test> {
    patterns.into_iter().map(|pattern| Test { pattern, negated }).collect()
}

fn negated(c: &mut Cursor) -> Option<Vec<Test>> {
    let drops = !c.words.writes && c.maybe(DROPPING);
    (drops || c.maybe(EXCEPT) || c.maybe(NOT) || c.maybe("but")).then_some(())?;
    let found = c.list(|c| {
        let direct = |c: &mut Cursor| sort(c).or_else(|| positive(c, false));
        let found = c.attempt(direct).or_else(|| {
            c.skip(LINE).skip("that/which/are/ones/those/anything/the");
            c.attempt(direct).or_else(|| pattern::terms(c, Cue::Weak, false))
        })?;
        c.maybe("line+/ones/entries/messages/noise/stuff/spam");
        Some(found)
    })?;
    Some(tests(found.concat(), true))
}

fn sort(c: &mut Cursor) -> Option<Vec<Pattern>> {
    let is_shared =
        |c: &mut Cursor| c.eat("blank/empty").filter(|()| c.is_at("and/or/nor")).map(|()| SORTS[0].1);
    c.pick(&SORTS).or_else(|| c.attempt(is_shared)).map(|regex| vec![Pattern::regex(regex)])
}

fn positive(c: &mut Cursor, and_means_both: bool) -> Option<Vec<Pattern>> {
    let is_search = c.words.said(SEARCH) || c.words.said("check/looking");
    let readers: [&dyn Fn(&mut Cursor) -> _; 8] = [
        &|c| {
            sort(c).filter(|_| {
                c.follows("line+/blanks")
                    || !c.words.said("todo+/fixme+/that/which")
                    || !c.follows("imports/comment+/functions")
            })
        },
        &anchored,
        &whole_word,
        &by_length,
        &|c| c.eat(OCCURRENCE).and_then(|()| pattern::terms(c, Cue::Strong, false)),
        &|c| {
            c.eat(CONTAIN).filter(|()| !c.follows("including"))?;
            c.maybe("about, anything/something about");
            pattern::terms(c, Cue::Strong, and_means_both)
        },
        &|c| {
            let is_order = c.maybe("grep/search/rg/zgrep") && !c.is_at("for");
            let is_place = path::path(&mut { *c }).is_some() || names::is_kind(c) || c.words.said("for");
            ((is_order && !is_place) || (is_search && c.maybe("for")))
                .then(|| pattern::terms(c, Cue::Strong, false))?
        },
        &|c| {
            let cue =
                if (c.follows(LINE) || c.follows("anything/everything/something")) && c.is_at("with/about") {
                    Cue::Strong
                } else {
                    Cue::Weak
                };
            c.eat("with/has/have/having/about/from/for")?;
            let is_plain =
                path::path(&mut { *c }).is_none() && !c.sees("context/number+/line+/count+/its/their/name");
            let found = pattern::terms(c, if is_plain { cue } else { Cue::Absent }, and_means_both);
            found.filter(|_| is_plain).map(|found| c.closing("in it/them", found))
        },
    ];
    let is_text = |c: &Cursor| !c.sees(IN_NAME) && !c.sees("in path+/pathname+");
    readers.into_iter().find_map(|read| c.attempt(|c| read(c).filter(|_| is_text(c))))
}

/// The word after `the whole word`, which may be any.
fn whole_word(c: &mut Cursor) -> Option<Vec<Pattern>> {
    let is_next = c.follows("word")
        && !c.is_paused()
        && !c.is_at(FILLER)
        && c.words.said("whole/exact/standalone word");
    is_next.then(|| c.token())?.filter(|token| token.is_plain()).map(|token| vec![Pattern::text(&token.text)])
}

fn anchored(c: &mut Cursor) -> Option<Vec<Pattern>> {
    let anchor = c.pick(&[(STARTING, Anchor::Start), (ENDING, Anchor::End)])?;
    let signs =
        [("hash/pound sign/mark?", "#"), ("semicolon", ";"), ("colon", ":"), ("comma", ","), ("space", " ")];
    let found = c
        .pick(&signs)
        .map(|sign| vec![Pattern::text(sign)])
        .or_else(|| pattern::terms(c, Cue::Strong, false))?;
    Some(found.into_iter().map(|pattern| Pattern { anchor, ..pattern }).collect())
}

fn by_length(c: &mut Cursor) -> Option<Vec<Pattern>> {
    let is_length = c.is_at("longer/shorter");
    let (comparison, length) = compared(c, number).filter(|&(_, length)| (1..255).contains(&length))?;
    (c.maybe("character+/char+/columns long?") || is_length).then_some(())?;
    let bounds = match comparison {
        Comparison::Over => format!("{},", length + 1),
        Comparison::AtLeast => format!("{length},"),
        Comparison::Under => format!("0,{}", length - 1),
        Comparison::AtMost => format!("0,{length}"),
        Comparison::Exactly => length.to_string(),
    };
    Some(vec![Pattern::regex(&format!("^.{{{bounds}}}$"))])
}

/// `grep` options for `with 2 lines of context`, `and the line after`, `3 lines before each`.
pub fn context(w: &mut Words) -> Vec<String> {
    let sides = [
        (
            "before/above and/or after/below, after/below and before/above, around/surrounding, context, \
                of context, either/each side, on either/each side",
            "-C",
        ),
        ("after/following/below/follow/follows/next/trailing", "-A"),
        ("before/preceding/above/previous/prior/leading", "-B"),
    ];
    let mut is_first = true;
    let found = w.find_all(|c| {
        c.skip("along/together/with/plus/including");
        let early = c.pick(&sides);
        let count = number(c.skip("of/the/a"));
        let early = early.or_else(|| c.pick(&sides));
        let has_noun = c.maybe("line+");
        let is_plural = c.follows("lines");
        c.skip("right/just/directly/immediately/that/comes/come, of context before/after/above/below");
        let is_sided = c.follows("before/above").then_some("-B").or(c.follows("after/below").then_some("-A"));
        let side = is_sided.or_else(|| c.pick(&sides)).or(early)?;
        let is_context = c.follows("context") || c.words.said("context");
        let is_next = count.is_some() && !std::mem::take(&mut is_first);
        let count = count.or((has_noun && !is_plural).then_some(1)).or((side == "-C").then_some(2))?;
        c.skip("each/every/match+/hit+/it/one/around/them");
        (has_noun || is_context || is_next).then(|| [side.to_string(), count.to_string()])
    });
    found.concat()
}

/// Lines by their place in the file.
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

impl Place {
    /// A `sed` script that gives these lines the command, if there is one.
    pub fn sed(&self, command: char) -> Option<String> {
        Some(match self {
            Self::Range(low, high) => format!("{low},{high}{command}"),
            Self::These(all) => {
                all.iter().map(|line| format!("{line}{command}")).collect::<Vec<_>>().join(";")
            }
            Self::From(first) => format!("{first},${command}"),
            Self::AllButLast(_) | Self::Every(_) | Self::Odd | Self::FromEnd(_) => return None,
        })
    }
}
