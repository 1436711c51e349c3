//! What is done to each line: cutting a part out of it, or giving it another form.

use crate::queries::prelude::*;

pub enum Part {
    /// `None` is the last.
    Word(Option<u64>),
    /// From one place to another, or to the end.
    Characters(u64, Option<u64>),
    Side {
        sign: String,
        is_before: bool,
    },
}

pub enum Form {
    /// All the lines, or this many.
    Shuffled(Option<u64>),
    Swapped(&'static str, &'static str),
    Cased {
        is_upper: bool,
    },
    Wrapped(u64),
    Joined(&'static str),
    Mirrored,
    Squeezed,
    /// Without repeats, and in the order that they have.
    FirstOfEach,
}

/// Addresses, links or dates, wherever they stand in a line.
pub fn item(w: &mut Words) -> Option<Pattern> {
    // Elsewhere `numbers` are what a file's lines are, or their line numbers.
    let numbers =
        |c: &mut Cursor| c.eat("digit+/numbers").filter(|()| c.words.said("extract, pull/pick out"));
    let is_verb = |c: &Cursor| c.follows("to") && c.is_at("email");
    let found =
        w.find(|c| (!is_verb(c)).then(|| lookup(c, LINE_ITEMS).or_else(|| numbers(c).map(|()| "[0-9]+")))?);
    found.map(Pattern::regex)
}

impl Part {
    pub fn read(w: &mut Words) -> Option<Self> {
        let is_each = w.has(EACH_LINE) || w.has("last field/column");
        let is_spaced =
            |w: &Words| !w.sample().lines().next().is_some_and(|row| row.contains(',') && !row.contains(' '));
        let by_place = is_each.then(|| w.find(word).filter(|_| is_spaced(w)).or_else(|| w.find(characters)));
        let found = by_place.flatten().or_else(|| side(w))?;
        w.absorb(&[EACH_LINE, "cut/trim/truncate/chop/part+/bit"]);
        Some(found)
    }
}

fn word(c: &mut Cursor) -> Option<Part> {
    let place = ordinal(c).map(Some).or_else(|| c.eat("last").map(|()| None))?;
    c.eat("word/token/field/column").map(|()| Part::Word(place))
}

fn characters(c: &mut Cursor) -> Option<Part> {
    if c.maybe(CHARACTER) {
        return quantity::range(c)
            .filter(|(first, _)| *first > 0)
            .map(|(first, last)| Part::Characters(first, Some(last)));
    }
    let is_dropped = c.maybe("without/remove/drop/strip/skip/minus");
    c.eat("first/to")?;
    let count = number(c).or(c.is_at("character/char/letter").then_some(1));
    let count = count.filter(|&count| count > 0 && c.maybe(CHARACTER))?;
    Some(if is_dropped { Part::Characters(count + 1, None) } else { Part::Characters(1, Some(count)) })
}

/// `the part before the @`, or what the file's own lines make of `domains` and `keys`.
fn side(w: &mut Words) -> Option<Part> {
    const NAMED: [(Concept, (&str, bool)); 4] = [
        ("domain+ name+?", ("@", false)),
        ("username+, user name+, local part+", ("@", true)),
        ("keys/variables, variable/key/var/setting names", ("=", true)),
        ("values", ("=", false)),
    ];
    let stated = w.find(|c| {
        let sides = [("before, up to, left of", true), ("after, right of", false)];
        let is_before = c.skip("everything/text/whats/comes").pick(&sides)?;
        let is_sign = |text: &&str| text.len() == 1 && !text.contains(char::is_alphanumeric);
        let sign = lookup(c.skip("the/first"), PUNCTUATION_NAMES);
        let sign = sign.or_else(|| c.token().map(|token| token.text.as_str()).filter(is_sign))?;
        Some(c.closing("sign/symbol", (sign, is_before)))
    });
    let fits = |sign: &str, sample: &str| {
        let mut rows = sample.lines().filter(|row| !row.is_empty() && !row.starts_with('#')).peekable();
        rows.peek().is_some()
            && rows.all(|row| row.contains(sign) && (sign == "=" || !row.contains([' ', ','])))
    };
    let implied = w.attempt(|w| w.pick(&NAMED).filter(|(sign, _)| fits(sign, w.sample())));
    let (sign, is_before) = stated.or(implied)?;
    w.find(|c| c.eat("without/not/no values").filter(|()| is_before));
    Some(Part::Side { sign: sign.into(), is_before })
}

/// `with tabs instead of commas`.
pub fn swap(w: &mut Words) -> Option<Form> {
    let (old, new) = w.find(|c| {
        let first = lookup(c.skip("with"), PUNCTUATION_NAMES)?;
        let is_old = c.maybe("to/with/into/by, replaced/changed/turned/converted to/with/into/by");
        (is_old || c.maybe("instead of, rather than")).then_some(())?;
        let second = lookup(c, PUNCTUATION_NAMES)?;
        Some(if is_old { (first, second) } else { (second, first) })
    })?;
    w.take("replace/replacing/turn/change");
    Some(Form::Swapped(old, new))
}

pub fn forms(w: &mut Words) -> Vec<Form> {
    let wrapped = |w: &mut Words| {
        let width = w.take("wrap~/fold~").then(|| w.find(number))??;
        w.take("character+/char+/column+/wide/width/long");
        Some(Form::Wrapped(width))
    };
    let mirrored = |w: &mut Words| {
        (w.take("reverse/reversed/mirror/backwards") && w.take("each/every line, characters/letters"))
            .then_some(Form::Mirrored)
    };
    let squeezed = |w: &mut Words| {
        w.take("repeated/multiple/consecutive/extra/one");
        (w.take("squeeze~/collapse~") && w.take("blank/empty lines")).then_some(Form::Squeezed)
    };
    let readers = [shuffled, cased, wrapped, mirrored, squeezed, joined];
    readers.into_iter().filter_map(|read: fn(&mut Words) -> _| w.attempt(read)).collect()
}

/// `uppercase lines` and `lines that are in capitals` describe lines, and ask for no change to them.
fn cased(w: &mut Words) -> Option<Form> {
    let is_choosing =
        w.said(LINE) && (w.has("that/which/whose/are/written/with/have/has/only") || w.said(COUNT));
    let is_upper = w.find(|c| {
        let is_order = c.is_opening();
        let is_upper = c.pick(&[(IN_UPPERCASE, true), (IN_LOWERCASE, false)])?;
        Some((is_order || !(is_choosing || c.is_at(LINE))).then_some(is_upper))
    })??;
    Some(Form::Cased { is_upper })
}

fn shuffled(w: &mut Words) -> Option<Form> {
    let count = w.find(|c| {
        let count = number(c);
        c.eat(AT_RANDOM)?;
        let count =
            count.or_else(|| number(c)).or_else(|| c.words.find(|c| number(c).filter(|_| c.is_at(LINE))));
        Some(count.or(c.is_at("line/row/entry/one/email/name/word/number/host").then_some(1)))
    })?;
    w.take("pick/choose/sample/select");
    Some(Form::Shuffled(count))
}

fn joined(w: &mut Words) -> Option<Form> {
    let glue = w.pick(&[("comma+", ","), ("space+", " "), ("semicolon+", ";"), ("pipe+", "|")]);
    let is_joined = w.take("on/in/into/onto/as/to one/single line, one/single line")
        || (w.said("join/joined") && (w.said(LINE) || glue.is_some()));
    let is_separated = glue.is_some() && w.take("separated/delimited/joined by?");
    w.take("list/put");
    (is_joined || is_separated).then_some(Form::Joined(glue.unwrap_or(" ")))
}
