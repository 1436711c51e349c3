//! Which lines are shown: a filter on the output, another pattern, or the lines around each match.

use super::wording::{INSTEAD, TOO, add_stage, opens};
use crate::catalog::Kind;
use crate::edit::{Pipe, Role, Site};
use crate::english::lexicon::{EXCEPT, NOT};
use crate::english::{Cursor, Words};
use crate::queries::slots::lines::{self, Test};
use crate::queries::slots::pattern::{self, Cue, Matching, Pattern};

fn searches(site: &Site) -> bool {
    matches!(site.name(), "grep" | "rg")
}

pub fn context(w: &mut Words, pipe: &mut Pipe) -> Option<()> {
    let is_dropped = w.take("no/without context");
    let options = lines::context(w);
    (is_dropped || !options.is_empty()).then_some(())?;
    pipe.edit(searches, |call| {
        if !w.said(TOO) {
            call.remove("-A -B -C");
        }
        options.chunks_exact(2).for_each(|option| call.set(&option[0], &option[1]));
        (!call.has("-l -c")).then_some(())
    })
}

/// `only lines with X`, which can be about nothing but the output.
pub fn named(w: &mut Words, pipe: &mut Pipe) -> Option<()> {
    (w.said("lines/rows") && !w.said("line number+, lines that dont match")).then(|| implied(w, pipe))?
}

/// `without "debug"`, where no rule took it to be about files.
pub fn implied(w: &mut Words, pipe: &mut Pipe) -> Option<()> {
    if pipe.source() == "ps" && w.take("without/except/hide/not/exclude grep itself/line/process?") {
        return add_stage(Role::Filter, Pattern::text("grep").grep("v", &[]), w, pipe);
    }
    let mut tests = lines::introduced(w);
    tests.extend(w.find_all(|c| bare(c, pipe)));
    let tests = lines::finish(tests, Matching::read(w)).filter(|tests| !tests.is_empty())?;
    // A line of these is a name or a number, so the words may as well be about what the files hold.
    let lists_files =
        pipe.source() == "wc" || pipe.call(0).is_some_and(|call| call.has("--files-with-matches"));
    let is_log = pipe.source() == "git log" && !pipe.call(0)?.has("--oneline --format");
    (w.said("lines/rows") || !(lists_files || is_log || w.said(INSTEAD) || w.said(TOO))).then_some(())?;
    if w.said(INSTEAD) {
        pipe.remove(Role::Filter)?;
    }
    tests.iter().try_for_each(|Test { pattern, negated }| {
        add_stage(Role::Filter, pattern.grep(if *negated { "v" } else { "" }, &[]), w, pipe)
    })
}

/// `only errors`, `lines without main`, or after `ps`, `only python3`.
fn bare(c: &mut Cursor, pipe: &Pipe) -> Option<Test> {
    let is_about_lines = c.follows("lines/rows");
    let negated = c.maybe(EXCEPT) || c.maybe(NOT);
    (negated || c.maybe("only")).then_some(())?;
    let word = |c: &mut Cursor| {
        let host = c.words.ground().host;
        let is_program = |name| pipe.source() == "ps" && host.which(name).is_some();
        let token = c.unknown().filter(|token| is_about_lines || is_program(&token.text))?;
        Some(Pattern::text(&token.text))
    };
    let marker = |c: &mut Cursor| {
        let is_marker = c.sees("error+/warning+/todo+/fixme+/exception+");
        pattern::terms(c, if is_marker { Cue::Strong } else { Cue::Absent }, false)?.pop()
    };
    let pattern = c.attempt(marker).or_else(|| word(c))?;
    Some(Test { pattern, negated })
}

/// `FIXME instead`, `search for "a b" too`.
pub fn pattern(w: &mut Words, pipe: &mut Pipe) -> Option<()> {
    let adds = w.said(TOO) || w.opens_with("or");
    (adds || w.said(INSTEAD)).then_some(())?;
    let text = w.find(|c| {
        opens(c)?;
        c.skip("also/or/and");
        let is_cued = c.maybe("search/look/grep for?, for");
        let is_cued = is_cued || ({ *c }.unknown().is_some() && c.words.left_over().len() == 2);
        let found = pattern::term(c, if is_cued { Cue::Strong } else { Cue::Absent })?;
        found.as_text().filter(|text| !text.starts_with('-')).map(String::from)
    })?;
    pipe.edit(searches, |call| {
        let is_extended = call.name() == "rg" || call.has("-E -P");
        let specials = if is_extended { pattern::EXTENDED_SPECIALS } else { pattern::BASIC_SPECIALS };
        let text = if call.has("-F") { text } else { pattern::escape(&text, specials) };
        let at = call.stage.operands().find(|arg| arg.kind == Some(Kind::Text))?.words.start;
        let old = call.words()[at].clone();
        match adds {
            true if call.end_of_options().is_some() => return None,
            true => call.splice(at..at + 1, ["-e".into(), old, "-e".into(), text.into()]),
            false => call.splice(at..at + 1, [text]),
        }
        Some(())
    })
}
