//! Which files a command is about: another place, or only some of those that it meets.

use super::call::Call;
use super::draft::Draft;
use super::{INSTEAD, TOO, find, opens};
use crate::catalog::{Arg, Kind};
use crate::english::lexicon::{FOLDER, HERE, IN};
use crate::english::{Concept, Words};
use crate::ground::Ground;
use crate::plan::fix::spelling;
use crate::queries::build::{cmd, words};
use crate::queries::slots::filter::{Condition, Filter};
use crate::queries::slots::path::{self, Named};
use crate::queries::slots::selection::{Entry, Selection};
use crate::syntax::{Shell, Word};

/// Programs that take a folder as well as a file.
const WALKERS: [&str; 6] = ["find", "ls", "du", "rg", "tree", "df"];
const WHOLE: Concept = "in/across whole/entire project/repo/repository/codebase";

/// `in src instead`, `app.log too`.
pub fn place(w: &mut Words, draft: &mut Draft) -> Option<()> {
    let places = w.find(|c| {
        opens(c)?;
        c.skip("only/same/and/also/look/search/use/try");
        if c.maybe(WHOLE) || (c.words.said(INSTEAD) && c.maybe(HERE)) {
            return Some(vec![Named::here()]);
        }
        c.skip(IN).skip("for/on").list(path::existing)
    })?;
    let is_reader = draft.source() == "find" || draft.only_reads();
    draft.edit_at(0, |call| is_reader.then(|| move_to(&places, w.said(TOO), call))?)
}

fn move_to(places: &[Named], adds: bool, call: &mut Call) -> Option<()> {
    let operands = &call.stage.entry.operands;
    operands.iter().find(|operand| operand.kind == Kind::Read && operand.count.is_repeated())?;
    let has_folder = places.iter().any(Named::is_folder);
    let mut paths = call.paths();
    // The wildcard says which files, and the new place may be meant to keep that.
    if let ([glob], [folder], false) = (&paths[..], places, adds)
        && let Some((_, name)) = split_glob(glob).filter(|_| has_folder)
    {
        call.set_paths(vec![glob_in(folder.trimmed(), &name)]);
        return Some(());
    }
    match call.name() {
        "grep" if has_folder && !call.has("-R") => call.add("-r"),
        "grep" => {}
        "find" if !places.iter().all(Named::is_folder) => return None,
        name if has_folder && !WALKERS.contains(&name) => return None,
        _ => {}
    }
    match (adds, paths.is_empty()) {
        (false, _) => paths.clear(),
        (true, true) => paths.push(".".into()),
        (true, false) => {}
    }
    paths.extend(places.iter().map(Named::word));
    call.set_paths(paths);
    Some(())
}

/// `only the python ones`, `except tests`, `larger than 1 MB`.
pub fn select(w: &mut Words, draft: &mut Draft) -> Option<()> {
    if draft.source() == "find" {
        find::adjust(w, draft)?;
    }
    let before = w.left_over().len();
    let selection = Selection::read(w)?;
    let ground = w.ground();
    if !selection.places.is_empty() {
        (draft.source() == "find" || draft.only_reads()).then_some(())?;
        draft.edit_at(0, |call| move_to(&selection.places, w.said(TOO), call))?;
    }
    let selection = Selection { places: Vec::new(), ..selection };
    let is_described = !selection.conditions.is_empty() || selection.max_depth.is_some();
    match draft.source() {
        "find" => draft.edit_at(0, |call| find::narrow(call, &selection, w)),
        _ if w.left_over().len() == before || selection.is_deep => None,
        _ if !is_described && selection.entry.is_none() => Some(()),
        "grep" | "rg" if is_described => draft.edit_at(0, |call| searched(call, &selection, w)),
        "ls" | "du" | "wc" | "cat" | "head" | "tail" if !w.said(TOO) => draft.edit_at(0, |call| {
            (by_glob(call, &selection).or_else(|| by_option(call, &selection, ground)))
                .or_else(|| by_find(call, &selection, ground))
        }),
        _ => None,
    }
}

/// The globs of a condition on names, with whether they are of folders.
fn globs(condition: &Condition) -> Option<(Vec<String>, bool)> {
    match &condition.filter {
        Filter::Type(globs) | Filter::Name(globs) if !globs.ignore_case => Some((globs.any.clone(), false)),
        Filter::Hidden => Some((vec![".*".into()], false)),
        Filter::Under(named) if condition.negated => {
            Some((vec![named.base().into()], named.kind != Some(crate::ground::Kind::File)))
        }
        _ => None,
    }
}

fn searched(call: &mut Call, selection: &Selection, w: &Words) -> Option<()> {
    let is_rg = call.name() == "rg";
    // A name that is nowhere to be found is likelier text: `but not unwrap_or`.
    let is_unknown = |each: &Condition| matches!(&each.filter, Filter::Under(named) if named.kind.is_none());
    (w.said(FOLDER) || w.said(IN) || !selection.conditions.iter().any(is_unknown)).then_some(())?;
    let mut wanted = selection.conditions.iter().filter(|condition| !condition.negated);
    let narrows = wanted.next().is_some();
    // Several such options widen the search, so they cannot stand for two conditions.
    (wanted.next().is_none() && matches!(selection.entry, None | Some(Entry::File | Entry::Any)))
        .then_some(())?;
    if !is_rg && !call.has("-r -R") {
        return by_glob(call, selection).filter(|()| !w.said(TOO));
    }
    let is_wanted = |arg: &Arg| {
        let is_glob =
            arg.flag().is_some_and(|flag| ["-g", "-t", "--include"].iter().any(|name| flag.is_spelled(name)));
        is_glob && !arg.value.as_ref().is_some_and(|glob| glob.as_encoded_bytes().starts_with(b"!"))
    };
    let is_narrow = call.stage.args.iter().any(is_wanted);
    match (narrows, w.said(TOO)) {
        (true, true) if !is_narrow || call.has("--type") => return None,
        (true, false) => {
            let old: Vec<_> =
                call.stage.args.iter().filter(|arg| is_wanted(arg)).map(|arg| arg.words.clone()).collect();
            let is_clustered = |at| call.stage.args.iter().filter(|arg| arg.words.start == at).count() > 1;
            old.iter().all(|place| !is_clustered(place.start)).then_some(())?;
            old.into_iter().rev().for_each(|place| call.splice(place, None::<Word>));
        }
        _ => {}
    }
    for condition in &selection.conditions {
        let (globs, is_folder) = globs(condition)?;
        for glob in globs {
            call.push(match (is_rg, condition.negated, is_folder) {
                (true, false, _) => vec!["-g".into(), glob],
                (true, true, _) => vec!["-g".into(), format!("!{glob}")],
                (false, false, _) => vec![format!("--include={glob}")],
                (false, true, false) => vec![format!("--exclude={glob}")],
                (false, true, true) => vec![format!("--exclude-dir={glob}")],
            });
        }
    }
    match selection.max_depth {
        Some(depth) if is_rg => call.set("--max-depth", &depth.to_string()),
        Some(_) => return None,
        None => {}
    }
    Some(())
}

/// A word such as `src/*.py`, as its folder and its pattern.
fn split_glob(word: &Word) -> Option<(String, String)> {
    let text = word.render(Shell::Posix);
    let (folder, name) = text.rsplit_once('/').unwrap_or((".", &text));
    (word.has_wildcard() && glob_in(folder, name) == *word && !folder.contains('*'))
        .then(|| (folder.into(), name.into()))
}

fn glob_in(folder: &str, name: &str) -> Word {
    let mut word = if folder == "." { Word::default() } else { Word::path(folder).then("/") };
    Word::glob(name).parts().iter().for_each(|part| word.push(part.clone()));
    word
}

/// The one folder whose entries the command is given, and the pattern that picks them.
fn listed(call: &Call) -> Option<(String, String)> {
    match (&call.paths()[..], call.name()) {
        ([glob], _) if glob.has_wildcard() => split_glob(glob),
        (_, "ls") if call.has("-R -d") => None,
        ([], "ls") => Some((".".into(), "*".into())),
        ([folder], "ls") => {
            let folder = spelling(folder).filter(|folder| folder != "/")?;
            Some((folder.trim_end_matches('/').into(), "*".into()))
        }
        _ => None,
    }
}

fn by_glob(call: &mut Call, selection: &Selection) -> Option<()> {
    let (folder, old) = listed(call).filter(|_| selection.max_depth.is_none())?;
    let names = match (&selection.conditions[..], selection.entry) {
        ([], Some(Entry::Folder)) if old == "*" => vec!["*/".into()],
        ([only], None | Some(Entry::File | Entry::Any)) if !only.negated && only.filter != Filter::Hidden => {
            globs(only)?.0
        }
        _ => return None,
    };
    let is_extension = |glob: &str| glob.starts_with("*.");
    (old == "*" || (is_extension(&old) && names.iter().all(|name| is_extension(name)))).then_some(())?;
    // The shell knows no other wildcard in the same way everywhere.
    names.iter().all(|name| !name.contains(['?', '['])).then_some(())?;
    if call.name() == "ls" && !names.iter().all(|name| is_extension(name)) {
        call.add("-d");
    }
    call.set_paths(names.iter().map(|name| glob_in(&folder, name)).collect());
    Some(())
}

/// `du` has options for a depth and for what to leave out.
fn by_option(call: &mut Call, selection: &Selection, ground: &Ground) -> Option<()> {
    (call.name() == "du" && selection.conditions.iter().all(|condition| condition.negated)).then_some(())?;
    (selection.entry.is_none() || !selection.conditions.is_empty()).then_some(())?;
    let excluded: Option<Vec<_>> =
        selection.conditions.iter().map(|condition| Some(globs(condition)?.0)).collect();
    for glob in excluded?.concat() {
        call.push(ground.gnu_or_bsd(vec![format!("--exclude={glob}")], vec!["-I".into(), glob]));
    }
    if let Some(depth) = selection.max_depth {
        call.remove("-s");
        call.set("-d", &depth.to_string());
    }
    Some(())
}

/// `ls` cannot pick by size or age, so `find` picks for it.
fn by_find(call: &mut Call, selection: &Selection, ground: &Ground) -> Option<()> {
    let (folder, name) = listed(call).filter(|_| call.name() == "ls" && selection.max_depth.is_none())?;
    // `containing X` is likelier about the names that it prints.
    let reads_files = |condition: &Condition| matches!(condition.filter, Filter::Holds(_));
    (!selection.conditions.iter().any(reads_files)).then_some(())?;
    let mut find = cmd("find").arg(Word::path(&folder)).args(words("-mindepth 1 -maxdepth 1"));
    find = find.args(selection.entry_test(ground));
    if name != "*" {
        find = find.arg("-name").arg(name);
    } else if !call.has("-a -A") && !selection.has(|filter| *filter == Filter::Hidden) {
        find = find.args(words("-not -name .*"));
    }
    find = find.args(selection.tests(ground));
    call.set_paths(Vec::new());
    call.remove("-a -A");
    if call.words.len() > 1 {
        call.add("-d");
        find = find.arg("-exec").args(call.words.clone()).args(["{}", "+"]);
    }
    call.splice(0..call.words.len(), find.words);
    Some(())
}
