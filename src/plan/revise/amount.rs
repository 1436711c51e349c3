//! How much is shown: the first or last few, each line once, or only how many there are.

use super::call::Call;
use super::draft::{Draft, Role};
use crate::english::lexicon::{COUNT, LAST, LINE, UNIQUE, WORD};
use crate::english::{Concept, Words};
use crate::queries::build::{cmd, words};
use crate::queries::slots::quantity::number;
use crate::queries::slots::reduction::SEVERAL;

const ENDS: [(Concept, &str); 2] =
    [("first/top/head/start/beginning, limit/limited it? to?", "head"), (LAST, "tail")];
const NO_LIMIT: Concept = "all of them, show/list them? all/everything, no/without limit, remove/drop limit";

pub fn limit(w: &mut Words, draft: &mut Draft) -> Option<()> {
    let is_log = draft.source() == "git log" && draft.commands.len() == 1;
    if w.has(NO_LIMIT) && w.left_over().iter().all(|token| token.is_plain()) && w.take(NO_LIMIT) {
        return match is_log {
            true => draft.edit_at(0, |log| log.has("-n").then(|| log.remove("-n"))),
            false => draft.remove(Role::Limit).map(drop),
        };
    }
    let (end, count) = w.find(|c| {
        let before = number(c);
        let end = c.pick(&ENDS);
        let count = before.or_else(|| c.maybe("few").then_some(SEVERAL)).or_else(|| number(c));
        (end.is_some() || count.is_some()).then_some((end, count))
    })?;
    if is_log {
        // The first commits could be the oldest or the first shown.
        let count = count.filter(|_| !w.said("first/start/beginning"))?;
        return draft.edit_at(0, |log| {
            log.set("-n", &count.to_string());
            Some(())
        });
    }
    if w.said("top") && draft.source() == "du" && draft.position(Role::Sort).is_none() {
        super::order::largest_first(w, draft)?;
    }
    let only_one = w.said("line/one/entry/match/file/result").then_some(1);
    set_limit(end, count.or(only_one), w, draft)
}

/// What is `None` stays as it is.
pub fn set_limit(end: Option<&'static str>, count: Option<u64>, w: &Words, draft: &mut Draft) -> Option<()> {
    let heading = u64::from(draft.has_heading());
    let lines = |end: &str| {
        count.map(|count| count.saturating_add(if end == "head" { heading } else { 0 }).to_string())
    };
    let limits: Vec<_> =
        (0..draft.commands.len()).filter(|&at| draft.role(at) == Some(Role::Limit)).collect();
    // A bare number is about the one limit that there is, wherever it stands.
    let sole = limits.first().copied().filter(|_| end.is_none() && limits.len() == 1);
    let Some(at) = draft.position(Role::Limit).or(sole) else {
        let end = end.or(w.said("only").then_some("head"))?;
        if draft.source() == "cat" && draft.call(0)?.words.len() == 2 && draft.commands.len() == 1 {
            let file = draft.call(0)?.paths().pop().filter(|file| !file.has_wildcard());
            if let Some(file) = file {
                draft.commands[0].words = cmd(end).arg("-n").arg(lines(end)?).arg(file).words;
                return Some(());
            }
        }
        return draft.insert(Role::Limit, cmd(end).arg("-n").arg(lines(end)?), w);
    };
    draft.edit_at(at, |call| {
        let end = end.unwrap_or(call.name());
        if let Some(lines) = lines(end) {
            call.set("-n", &lines);
        }
        call.splice(0..1, [end]);
        call.stage.problems.is_empty().then_some(())
    })
}

pub fn unique(w: &mut Words, draft: &mut Draft) -> Option<()> {
    let tallies = w.take(
        "count+ of? each one?, how many of each, how often each appears/occurs?, with count+, by frequency",
    );
    (w.take(UNIQUE) || tallies).then_some(())?;
    if draft.position(Role::Sort).is_none() {
        draft.insert(Role::Sort, cmd("sort"), w).filter(|()| !draft.has_heading())?;
    }
    let at = draft.position(Role::Sort)?;
    // With a key, sort would take lines that differ elsewhere for repeats.
    draft.call(at).filter(|sort| !sort.has("-k -n -h -g -o"))?;
    if !tallies {
        return draft.edit_at(at, |sort| {
            sort.add("-u");
            Some(())
        });
    }
    draft.edit_at(at, |sort| {
        sort.remove("-u");
        Some(())
    })?;
    draft.commands.splice(at + 1..at + 1, [cmd("uniq -c"), cmd("sort -rn")]);
    Some(())
}

pub fn count(w: &mut Words, draft: &mut Draft) -> Option<()> {
    if draft.position(Role::Count).is_some() && w.take("list/show them instead?") {
        return draft.remove(Role::Count).map(drop);
    }
    (w.take(COUNT) && draft.position(Role::Count).is_none()).then_some(())?;
    w.take("total, in all");
    if w.take(WORD) {
        return draft.insert(Role::Count, cmd("wc -w"), w).filter(|()| !draft.lists_files());
    }
    if w.said(LINE) && draft.lists_files() {
        let is_find = draft.source() == "find" && draft.commands.len() == 1;
        return is_find.then(|| super::find::relist(draft, words("-exec wc -l {} +")))?;
    }
    draft.remove(Role::Limit);
    if draft.position(Role::Sort).and_then(|at| draft.call(at)).is_some_and(|sort| !sort.has("-u")) {
        draft.remove(Role::Sort);
    }
    if draft.call(0).is_some() {
        draft.edit_at(0, one_line_each)?;
    }
    if draft.has_heading() {
        draft.insert(Role::Filter, cmd("tail -n +2"), w)?;
    }
    draft.insert(Role::Count, cmd("wc -l"), w)
}

/// Makes a command print one line for each item, and nothing else.
fn one_line_each(call: &mut Call) -> Option<()> {
    match call.name() {
        "ls" if call.has("-R") => return None,
        "ls" if call.has("-a") => {
            call.remove("-a");
            call.add("-A");
        }
        "grep" | "rg" if call.has("-c") => return None,
        "grep" | "rg" => call.remove("-A -B -C"),
        "git log" => {
            call.remove("--format --stat --name-only -p --graph");
            call.add("--oneline");
        }
        "git status" => call.add("--short"),
        "git diff" | "git show" if !call.has("--name-only --name-status") => return None,
        _ => {}
    }
    Some(())
}
