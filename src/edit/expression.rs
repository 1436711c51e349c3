//! Edits the expression of `find`, in which the place of a test decides what it applies to.

use std::ops::Range;

use super::{Call, Merge};
use crate::catalog::{Kind, Meaning};
use crate::syntax::Word;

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
    Type,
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

    fn is_option(&self) -> bool {
        self.is("-maxdepth") || self.is("-mindepth")
    }

    /// Whether it is an action that only shows the file.
    fn prints(&self) -> bool {
        match &self.flags[..] {
            [("-exec", program)] => ["ls", "du", "stat", "wc", "basename"].contains(&program.as_str()),
            _ => self.is("-print") || self.is("-printf") || self.is("-ls"),
        }
    }

    fn topic(&self) -> Option<Topic> {
        let mut topics = self.flags.iter().map(|(flag, value)| match *flag {
            "-name" | "-iname" if value.starts_with("*.") => Some(Topic::Extension),
            "-name" | "-iname" => Some(Topic::Name),
            "-type" | "-xtype" => Some(Topic::Type),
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
            ("-mtime", "") => 24 * 60,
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
    let start = all.iter().find(|term| !term.is_option())?.place.start;
    let end = call.words().len();
    call.splice(end..end, [")"]);
    call.splice(start..start, ["("]);
    Some(terms(call))
}

/// Merges each of the template's terms: an option, a way of printing, or tests on one topic.
pub(super) fn merge(call: &mut Call, template: &Call, how: Merge) -> Option<()> {
    let is_narrow = branch(call)?.iter().any(|term| term.topic().is_some_and(|topic| topic != Topic::Type));
    let mut replaced = Vec::new();
    for new in terms(template).chunk_by(|one, next| one.topic().is_some() && one.topic() == next.topic()) {
        let words = template.words()[new.first()?.place.start..new.last()?.place.end].to_vec();
        match new {
            [option] if option.is_option() => {
                call.remove(option.flags[0].0);
                let at = terms(call).first().map_or(call.words().len(), |term| term.place.start);
                call.splice(at..at, words);
            }
            [action] if action.prints() => {
                let is_implied = action.is("-print") && !call.has("-prune");
                relist(call, if is_implied { Vec::new() } else { words })?;
            }
            _ => replaced.push(test(call, new, words, how)?),
        }
    }
    // Instead of what?
    (how != Merge::Instead || !is_narrow || replaced.is_empty() || replaced.contains(&true)).then_some(())
}

/// Takes out the terms that the template has too.
pub(super) fn unmerge(call: &mut Call, template: &Call) -> Option<()> {
    let unwanted = terms(template);
    let is_stale =
        |term: &Term| unwanted.iter().any(|it| (it.negated, &it.flags) == (term.negated, &term.flags));
    let stale: Vec<_> = branch(call)?.into_iter().filter(is_stale).collect();
    replace(call, &stale, Vec::new())
}

/// Puts the words in the place of the last of these terms, and takes out the others.
fn replace(call: &mut Call, stale: &[Term], mut words: Vec<Word>) -> Option<()> {
    // `-a` would be left with nothing on one side.
    (stale.len() <= usize::from(!words.is_empty()) || !call.has("-a")).then_some(())?;
    stale.iter().rev().for_each(|term| call.splice(term.place.clone(), std::mem::take(&mut words)));
    Some(())
}

/// Replaces the way in which the files are printed. `None` if something else is done with them.
fn relist(call: &mut Call, listing: Vec<Word>) -> Option<()> {
    let actions: Vec<_> = branch(call)?.into_iter().filter(|term| term.acts).collect();
    let place = match &actions[..] {
        [] => call.words().len()..call.words().len(),
        [only] if only.prints() => only.place.clone(),
        _ => return None,
    };
    call.splice(place, listing);
    Some(())
}

/// Adds tests on one topic, and says whether they took the place of others.
fn test(call: &mut Call, new: &[Term], words: Vec<Word>, how: Merge) -> Option<bool> {
    let topic = new.first()?.topic();
    let is_name = |topic| matches!(topic, Some(Topic::Name | Topic::Extension));
    let (mut stale, others): (Vec<_>, Vec<_>) =
        branch(call)?.into_iter().partition(|term| topic.is_some() && term.topic() == topic);
    let action = others.iter().find(|term| term.acts || term.is("-prune"));
    let end = action.map_or(call.words().len(), |term| term.place.start);
    match how {
        Merge::Too if is_name(topic) => {
            let [old] = &stale[..] else { return None };
            let sides = [&call.words()[old.place.clone()], &words].join(&Word::from("-o"));
            let sides = sides.into_iter().filter(|word| !matches!(word.as_str(), Some("(" | ")")));
            call.splice(old.place.clone(), ["(".into()].into_iter().chain(sides).chain([Word::from(")")]));
            return Some(true);
        }
        // Another kind of name still stands for the name test that there is.
        Merge::Instead if is_name(topic) && stale.is_empty() => {
            stale.extend(others.into_iter().filter(|term| is_name(term.topic())));
        }
        Merge::Instead => {}
        _ if topic == Some(Topic::Name) => stale.clear(),
        _ => stale.retain(|term| !matches!(new, [only] if only.closes(term))),
    }
    if stale.is_empty() {
        call.splice(end..end, words);
        return Some(false);
    }
    replace(call, &stale, words).map(|()| true)
}
