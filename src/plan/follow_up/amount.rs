//! How much is shown: the first or last few, each line once, or only how many there are.

use super::limit::{has_heading, set_limit};
use super::wording::add_stage;
use super::{changes, order};
use crate::edit::{Call, Merge, Pipe, Role};
use crate::english::lexicon::{COUNT, LAST, LINE, UNIQUE, WORD};
use crate::english::{Concept, Words};
use crate::ground::{Ground, Kind};
use crate::queries::build::{cmd, words};
use crate::queries::slots::quantity::number;
use crate::queries::slots::reduction::SEVERAL;

const ENDS: [(Concept, &str); 2] =
    [("first/top/head/start/beginning, limit/limited it? to?", "head"), (LAST, "tail")];
const NO_LIMIT: Concept = "all of them, show/list them? all/everything, no/without limit, remove/drop limit";
const TALLY: Concept =
    "count+ of? each one?, how many of each, how often each appears/occurs?, with count+, by frequency";

pub fn limit(w: &mut Words, pipe: &mut Pipe) -> Option<()> {
    if w.has(NO_LIMIT) && w.left_over().iter().all(|token| token.is_plain()) && w.take(NO_LIMIT) {
        return match is_log(pipe) {
            true => pipe.edit_at(0, |log| log.has("-n").then(|| log.remove("-n"))),
            false => pipe.remove(Role::Limit).map(drop),
        };
    }
    let (end, count) = w.find(|c| {
        let before = number(c);
        let end = c.pick(&ENDS);
        let count = before.or_else(|| c.maybe("few").then_some(SEVERAL)).or_else(|| number(c));
        (end.is_some() || count.is_some()).then_some((end, count))
    })?;
    // The first commits could be the oldest or the first shown.
    (!is_log(pipe) || !w.said("first/start/beginning")).then_some(())?;
    if w.said("top") && pipe.source() == "du" && pipe.position(Role::Sort).is_none() {
        order::by_key("size", None, w, pipe)?;
    }
    set_limit(end, count.or(w.said("line/one/entry/match/file/result/commit").then_some(1)), w, pipe)
}

fn is_log(pipe: &Pipe) -> bool {
    pipe.source() == "git log" && pipe.commands.len() == 1
}

pub fn unique(w: &mut Words, pipe: &mut Pipe) -> Option<()> {
    let tallies = w.take(TALLY);
    (w.take(UNIQUE) || tallies).then_some(())?;
    let at = order::sorter(w, pipe)?;
    pipe.edit_at(at, |sort| {
        // With a key, sort would take lines that differ elsewhere for repeats.
        (!sort.has("-k -n -h -g -o")).then(|| if tallies { sort.remove("-u") } else { sort.add("-u") })
    })?;
    if tallies {
        pipe.commands.splice(at + 1..at + 1, [cmd("uniq -c"), cmd("sort -rn")]);
    }
    Some(())
}

/// `ls` puts a heading and an empty line between folders, and those are not to be counted.
fn has_sections(call: &Call, ground: &Ground) -> bool {
    let paths = call.paths();
    let is_folder = |name: String| ground.kind(&name) == Some(Kind::Folder);
    call.name() == "ls"
        && !call.has("-d")
        && (paths.len() > 1
            || paths.iter().any(|path| path.as_str().is_none() && ground.names(path).len() > 1))
        && paths.iter().flat_map(|path| ground.names(path)).any(is_folder)
}

pub fn count(w: &mut Words, pipe: &mut Pipe) -> Option<()> {
    if pipe.position(Role::Count).is_some() {
        return w.take("list/show them instead?").then(|| pipe.remove(Role::Count).map(drop))?;
    }
    w.take(COUNT).then_some(())?;
    w.take("total, in all");
    // Each line of output then stands for a file, which has words and lines of its own.
    let lists_files = matches!(pipe.source(), "find" | "ls" | "du" | "wc")
        || pipe.call(0).is_some_and(|call| call.has("--files-with-matches"));
    if w.take(WORD) {
        return add_stage(Role::Count, cmd("wc -w"), w, pipe).filter(|()| !lists_files);
    }
    if w.said(LINE) && lists_files {
        let is_find = pipe.source() == "find" && pipe.commands.len() == 1;
        return is_find
            .then(|| pipe.edit_at(0, |find| find.merge(&words("-exec wc -l {} +"), Merge::Set)))?;
    }
    pipe.remove(Role::Limit);
    if pipe.position(Role::Sort).and_then(|at| pipe.call(at)).is_some_and(|sort| !sort.has("-u")) {
        pipe.remove(Role::Sort);
    }
    if pipe.commands.len() == 1 && pipe.call(0).is_some_and(|call| has_sections(&call, w.ground())) {
        return None;
    }
    if let Some(countable) = &changes::program(pipe.source()).countable {
        pipe.edit_at(0, |call| changes::make(countable, call, "", Merge::Set))?;
    }
    if has_heading(w, pipe) {
        add_stage(Role::Filter, cmd("tail -n +2"), w, pipe)?;
    }
    add_stage(Role::Count, cmd("wc -l"), w, pipe)
}
