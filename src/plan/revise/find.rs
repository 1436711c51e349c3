//! Edits the expression of `find`, in which the place of a test decides what it applies to.

use std::ops::Range;

use super::call::Call;
use super::draft::Draft;
use super::switches::{HIDDEN_TOO, NAMES_ONLY, WITH_SIZES};
use super::{INSTEAD, TOO, opens};
use crate::catalog::{Kind, Meaning};
use crate::english::lexicon::{DETAILS, FILE, FOLDER, IGNORE_CASE, LINK};
use crate::english::{Concept, Words};
use crate::queries::build::words;
use crate::queries::slots::filter::{Condition, Filter, Stamp};
use crate::queries::slots::period::{self, Moment, Period};
use crate::queries::slots::quantity::{self, Comparison};
use crate::queries::slots::selection::{Entry, Selection};
use crate::syntax::Word;

const ANY_TYPE: Concept = "folder+/directory+/dir+/files too, folder+/directory+/dir+/files as well, \
    also/include/including folders/directories/dirs";

/// A test or an action with any `-not` before it, or a group in brackets.
struct Term {
    place: Range<usize>,
    negated: bool,
    /// The flags with their values: one, unless it is a group.
    flags: Vec<(&'static str, String)>,
    acts: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Topic {
    Extension,
    Name,
    Size,
    Age,
}

fn terms(call: &Call) -> Vec<Term> {
    let mut terms: Vec<Term> = Vec::new();
    let (mut depth, mut is_open) = (0_usize, false);
    for arg in call.stage.args.iter().filter(|arg| arg.words.start > call.leading_options()) {
        let Some(flag) = arg.flag() else { continue };
        if !is_open {
            terms.push(Term { place: arg.words.clone(), negated: false, flags: Vec::new(), acts: false });
        }
        let Some(term) = terms.last_mut() else { continue };
        term.place.end = arg.words.end;
        let name = flag.spellings().next().unwrap_or_default();
        match name {
            "(" => depth += 1,
            ")" => depth = depth.saturating_sub(1),
            "!" if depth == 0 => term.negated = !term.negated,
            "-o" if depth > 0 => {}
            _ => term
                .flags
                .push((name, arg.value.as_ref().map_or("".into(), |value| value.to_string_lossy().into()))),
        }
        term.acts |= arg.means(Meaning::Print)
            || arg.means(Meaning::Delete)
            || matches!(arg.kind, Some(Kind::Command | Kind::Overwrite))
            || name == "-quit";
        is_open = depth > 0 || name == "!";
    }
    terms
}

impl Term {
    fn is(&self, name: &str) -> bool {
        matches!(&self.flags[..], [(flag, _)] if *flag == name)
    }

    fn topic(&self) -> Option<Topic> {
        let mut topics = self.flags.iter().map(|(flag, value)| match *flag {
            "-name" | "-iname" if value.starts_with("*.") => Some(Topic::Extension),
            "-name" | "-iname" => Some(Topic::Name),
            "-size" => Some(Topic::Size),
            "-mtime" | "-mmin" | "-newermt" => Some(Topic::Age),
            _ => None,
        });
        let first = topics.next()??;
        (topics.all(|topic| topic == Some(first)) && (!self.negated || first == Topic::Age)).then_some(first)
    }

    /// Whether it asks for more than an amount or for less, and that amount in bytes or minutes.
    fn bound(&self) -> Option<(bool, u64)> {
        let [(flag, value)] = &self.flags[..] else { return None };
        let (sign, amount) =
            value.split_at_checked(1).filter(|(sign, _)| "+-".contains(sign) && !self.negated)?;
        let digits = amount.trim_end_matches(char::is_alphabetic);
        let unit = match (*flag, &amount[digits.len()..]) {
            ("-mmin", "") | ("-size", "c") => 1,
            ("-mtime", "") => period::MINUTES_A_DAY,
            ("-size", "k") => 1 << 10,
            ("-size", "M") => 1 << 20,
            ("-size", "G") => 1 << 30,
            _ => return None,
        };
        Some((sign == "+", digits.parse::<u64>().ok()?.checked_mul(unit)?))
    }

    /// Whether the two are the ends of a range that holds something.
    fn closes(&self, other: &Self) -> bool {
        match (self.bound(), other.bound()) {
            (Some((true, low)), Some((false, high))) | (Some((false, high)), Some((true, low))) => low < high,
            _ => false,
        }
    }
}

/// The terms that a file must all pass to be reported. `None` if the expression has other ways to do that.
fn branch(call: &mut Call) -> Option<Vec<Term>> {
    let mut all = terms(call);
    let Some(last) = all.iter().rposition(|term| term.is("-o") || term.is(",")) else { return Some(all) };
    let is_action = |term: &Term| term.acts;
    if all[..last].iter().any(is_action) || all[last].is(",") {
        return None;
    }
    if all[..last].last().is_some_and(|term| term.is("-prune")) {
        return Some(all.split_off(last + 1)).filter(|rest| rest.iter().any(is_action));
    }
    // An action after `-o` belongs to its side alone, which brackets would change.
    (!all.iter().any(is_action)).then_some(())?;
    let is_option = |term: &&Term| term.is("-maxdepth") || term.is("-mindepth");
    let start = all.iter().find(|term| !is_option(term))?.place.start;
    call.words.push(")".into());
    call.splice(start..start, ["("]);
    Some(terms(call))
}

fn remove(call: &mut Call, is_stale: impl Fn(&Term) -> bool) -> Option<usize> {
    let stale: Vec<_> = branch(call)?.into_iter().filter(is_stale).collect();
    // `-a` would be left with nothing on one side.
    (stale.is_empty() || !call.has("-a")).then_some(())?;
    stale.iter().rev().for_each(|term| call.splice(term.place.clone(), None::<Word>));
    Some(stale.len())
}

fn add(call: &mut Call, tests: Vec<Word>) -> Option<()> {
    let action = branch(call)?.into_iter().find(|term| term.acts || term.is("-prune"));
    let at = action.map_or(call.words.len(), |term| term.place.start);
    call.splice(at..at, tests);
    Some(())
}

/// Puts words at the start of the expression, where options belong.
fn lead(call: &mut Call, words: Vec<Word>) {
    let at = terms(call).first().map_or(call.words.len(), |term| term.place.start);
    call.splice(at..at, words);
}

/// Replaces the way in which the files are printed. `None` if something else is done with them.
pub fn relist(draft: &mut Draft, listing: Vec<Word>) -> Option<()> {
    draft.edit_at(0, |call| {
        let prints = |term: &Term| match &term.flags[..] {
            [("-exec", program)] => ["ls", "du", "stat"].contains(&program.as_str()),
            _ => term.is("-print") || term.is("-printf") || term.is("-ls"),
        };
        let actions: Vec<_> = branch(call)?.into_iter().filter(|term| term.acts).collect();
        let end = call.words.len();
        let place = match &actions[..] {
            [] => end..end,
            [only] if prints(only) => only.place.clone(),
            _ => return None,
        };
        let needs_action = listing.is_empty() && call.has("-prune");
        call.splice(place, if needs_action { words("-print") } else { listing });
        Some(())
    })
}

/// The wishes that are switches for other programs.
pub fn adjust(w: &mut Words, draft: &mut Draft) -> Option<()> {
    let is_unordered = draft.is_plain() && draft.position(super::draft::Role::Sort).is_none();
    let listings = [
        (DETAILS, "-exec ls -ldh {} +"),
        (WITH_SIZES, "-exec du -sh {} +"),
        (NAMES_ONLY, "-exec basename {} ;"),
    ];
    if let Some(listing) = w.pick(&listings) {
        relist(draft, words(if w.said("path+") { "" } else { listing })).filter(|()| is_unordered)?;
    }
    draft.edit_at(0, |call| {
        if w.take(HIDDEN_TOO) {
            let hides = |value: &str| [".*", "*/.*", "*/.*/*"].contains(&value);
            remove(call, |term| term.negated && term.flags.iter().all(|(_, value)| hides(value)))?;
        }
        if w.opens_with(ANY_TYPE) && w.take(ANY_TYPE) {
            remove(call, |term| term.is("-type"))?;
        }
        if call.has("-name") && w.take(IGNORE_CASE) {
            let names =
                call.stage.args.iter().filter(|arg| arg.flag().is_some_and(|flag| flag.is_spelled("-name")));
            let places: Vec<_> = names.map(|arg| arg.words.start).collect();
            places.into_iter().for_each(|at| call.splice(at..at + 1, ["-iname"]));
        }
        Some(())
    })
}

/// `30 days instead`, `make it 100 MB`: a new amount for the one bound that there is.
pub fn bound(w: &mut Words, draft: &mut Draft) -> Option<()> {
    let mut find = draft.call(0).filter(|call| call.name() == "find")?;
    let terms = branch(&mut find)?;
    let is_over = |topic| {
        let mut bounds = terms.iter().filter(|term| term.topic() == Some(topic));
        bounds.next().filter(|_| bounds.next().is_none())?.bound().map(|(is_over, _)| is_over)
    };
    let filter = w.find(|c| {
        opens(c)?;
        c.skip("make/change/set it/that to?, try/use");
        let filter = match c.attempt(period::span).map(|span| Some(Moment::Ago(span))) {
            Some(until) if is_over(Topic::Age)? => {
                Filter::Age(Stamp::Modified, Period { since: None, until })
            }
            Some(since) => Filter::Age(Stamp::Modified, Period { since, until: None }),
            None => {
                let comparison = if is_over(Topic::Size)? { Comparison::Over } else { Comparison::Under };
                Filter::Size(vec![(comparison, quantity::bytes(c)?)])
            }
        };
        (c.maybe(INSTEAD) || c.is_done()).then_some(filter)
    })?;
    draft.edit_at(0, |call| condition(call, Condition { filter, negated: false }, w).map(drop))
}

pub fn narrow(call: &mut Call, selection: &Selection, w: &Words) -> Option<()> {
    let ground = w.ground();
    if selection.is_deep || selection.max_depth.is_some() {
        call.remove("-maxdepth");
    }
    if let Some(depth) = selection.max_depth {
        lead(call, vec!["-maxdepth".into(), depth.to_string().into()]);
    }
    let is_said = w.said(FILE) || w.said(FOLDER) || w.said(LINK);
    match selection.entry.filter(|&entry| entry != Entry::Any) {
        Some(Entry::File) if call.value("-type") == Some("f") => {}
        Some(_) if is_said && !w.said(TOO) => {
            let old = branch(call)?.into_iter().find(|term| term.is("-type") || term.is("-xtype"));
            match old {
                Some(old) => call.splice(old.place, selection.entry_test(ground)),
                None if selection.has(|filter| matches!(filter, Filter::Type(_))) && !w.said(FOLDER) => {}
                None => add(call, selection.entry_test(ground))?,
            }
        }
        Some(_) if call.has("-type") && !w.said(TOO) => return None,
        Some(_) if selection.conditions.is_empty() => return None,
        _ => {}
    }
    let is_narrow = branch(call)?.iter().any(|term| term.topic().is_some());
    let replaced: Option<Vec<_>> =
        selection.conditions.iter().map(|each| condition(call, each.clone(), w)).collect();
    // Instead of what?
    let is_unclear = w.said(INSTEAD)
        && is_narrow
        && !selection.conditions.is_empty()
        && !replaced.as_ref()?.contains(&true);
    replaced.filter(|_| !is_unclear).map(drop)
}

/// Adds a condition, and says whether it took the place of another.
fn condition(call: &mut Call, condition: Condition, w: &Words) -> Option<bool> {
    let is_name = matches!(condition.filter, Filter::Type(_) | Filter::Name(_)) && !condition.negated;
    let entry = (call.value("-type") == Some("f")).then_some(Entry::File);
    let mut tests =
        Selection { entry, conditions: vec![condition], ..Selection::default() }.tests(w.ground());
    let new = terms(&call.with_words([words("find ."), tests.clone()].concat())?);
    let topic = new.first()?.topic();
    let old: Vec<_> =
        branch(call)?.into_iter().filter(|term| topic.is_some() && term.topic() == topic).collect();
    if is_name && w.said(TOO) {
        let [old] = &old[..] else { return None };
        let unbracketed = |words: &[Word]| {
            words.iter().filter(|word| !matches!(word.as_str(), Some("(" | ")"))).cloned().collect()
        };
        let either: [Vec<Word>; 5] = [
            words("("),
            unbracketed(&call.words[old.place.clone()]),
            words("-o"),
            unbracketed(&tests),
            words(")"),
        ];
        call.splice(old.place.clone(), either.concat());
        return Some(true);
    }
    let gives_way = |term: &Term| match topic {
        _ if topic.is_none() || term.topic() != topic => false,
        Some(Topic::Name) => w.said(INSTEAD),
        _ => w.said(INSTEAD) || !matches!(&new[..], [only] if only.closes(term)),
    };
    // An instead that changes the kind of name still means the one name test that there is.
    let is_other_name = |term: &Term| {
        is_name
            && w.said(INSTEAD)
            && old.is_empty()
            && matches!(term.topic(), Some(Topic::Name | Topic::Extension))
    };
    let stale: Vec<_> =
        branch(call)?.into_iter().filter(|term| gives_way(term) || is_other_name(term)).collect();
    if stale.is_empty() {
        return add(call, tests).map(|()| false);
    }
    (stale.len() == 1 || !call.has("-a")).then_some(())?;
    for term in stale.iter().rev() {
        call.splice(term.place.clone(), std::mem::take(&mut tests));
    }
    Some(true)
}
