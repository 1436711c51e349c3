//! Renaming one file, or many by a rule. The subset has no loop, so many renames are spelt out one by one.

use crate::queries::prelude::*;
use crate::queries::slots::filter::Filter;
use crate::queries::slots::names::{self, Globs};

/// More would not be read before they were confirmed.
const MAX_RENAMES: usize = 40;
const SIGNS: [(Concept, &str); 5] =
    [("space+", " "), ("underscore+", "_"), ("dash+/hyphen+", "-"), ("dot+/period+", "."), ("nothing", "")];

pub const RULES: &[Rule] = &[
    Rule::changes("rename", "gives it the new name", RENAME)
        .absorbs(&[
            "same folder/directory/dir/place, keep/keeping/leave/leaving it in/where, it is, in place, so that?",
        ])
        .builds(rename),
    Rule::changes(
        "rename-many",
        "renames each matching file",
        "rename/renames/change/replace/add/prefix/\
        append/prepend/remove/strip/drop/make/lowercase/uppercase/convert/give/swap/switch/turn",
    )
    .absorbs(&[NAME, "extension+/instead/so/use"])
    .builds(rename_many),
];

fn rename(w: &mut Words) -> Option<Line> {
    let ground = w.ground();
    w.take("instead");
    let second = |c: &mut Cursor| {
        let is_pair = c.words.opens_with("rename")
            && c.previous()?.looks_like_path()
            && !c.is_paused()
            && c.peek()?.looks_like_path();
        path::fresh(c).filter(|_| is_pair)
    };
    let to = w
        .after("to/as/into/->/called/named", |c| path::fresh(c.skip("just/be/called/named")))
        .or_else(|| w.find(second))?;
    let from = w.find(path::path).filter(|from| from.kind.is_some() || from.base().contains('.'))?;
    let typed_extension = to.path.starts_with('.') && !from.base().starts_with('.') && !to.path.contains('/');
    let name = match from.base().rsplit_once('.') {
        Some((stem, _)) if typed_extension => format!("{stem}{}", to.path),
        _ => to.path,
    };
    let to = match from.parent().filter(|_| !name.trim_end_matches('/').contains('/')) {
        Some(parent) => Named::new(parent, ground).child(&name, ground),
        None => Named::new(&name, ground),
    };
    // `mv` would put it inside a folder of that name.
    (!to.is_folder()).then(|| cmd("mv").arg(path::word(from.trimmed())).arg(path::word(to.trimmed())).into())
}

enum Change {
    Extension(String),
    Replace(String, String),
    Prefix(String),
    Suffix(String),
    DropSuffix(String),
    Case { upper: bool },
}

impl Change {
    fn apply(&self, name: &str) -> String {
        match self {
            Self::Extension(new) => format!("{}.{new}", name.rsplit_once('.').map_or(name, |(stem, _)| stem)),
            Self::Replace(old, new) => name.replace(old, new),
            Self::Prefix(prefix) => format!("{prefix}{name}"),
            Self::Suffix(suffix) => match name.rsplit_once('.').filter(|_| !suffix.starts_with('.')) {
                Some((stem, extension)) => format!("{stem}{suffix}.{extension}"),
                None => format!("{name}{suffix}"),
            },
            Self::DropSuffix(suffix) => name.strip_suffix(suffix).unwrap_or(name).into(),
            Self::Case { upper: true } => name.to_uppercase(),
            Self::Case { upper: false } => name.to_lowercase(),
        }
    }
}

fn piece(c: &mut Cursor) -> Option<String> {
    let typed = |c: &mut Cursor| {
        Some(c.skip(ARTICLE).unknown()?.text.clone()).filter(|text| !text.contains(['/', '*']))
    };
    c.pick(&SIGNS).map(Into::into).or_else(|| typed(c))
}

fn new_extension(c: &mut Cursor) -> Option<String> {
    c.eat("to/into/as/with")?;
    c.skip("have/use/be/a/an/extension, end in/with");
    let typed = &c.token()?.text;
    // Without more, `change .yaml to .yml` is about names and `change yaml to yml` is not.
    let is_meant =
        c.words.said("rename~/extension+") || (c.words.opens_with("change") && typed.starts_with('.'));
    let text = typed.trim_start_matches(['*', '.']);
    let is_known = extension(text).is_some() || { c.words }.said("extension+")
        && text.chars().all(char::is_alphanumeric);
    c.maybe("file+/extension");
    (is_meant && is_known && !text.is_empty()).then(|| text.into())
}

fn change(w: &mut Words) -> Option<Change> {
    let is_about_names = w.said(NAME) || w.said("rename~");
    let affix = |w: &mut Words, noun| {
        w.after(noun, |c| piece(c.skip("of")))
            .or_else(|| w.find(|c| piece(c).filter(|_| c.maybe("as") | c.maybe(noun) && c.follows(noun))))
    };
    if let Some(upper) = w.pick(&[("lowercase, lower case", false), ("uppercase, upper case", true)]) {
        return is_about_names.then_some(Change::Case { upper });
    }
    if w.opens_with("remove/strip/drop") {
        let old = w.after("remove/strip/drop", piece)?;
        let is_suffix = w.take("extension/suffix/ending");
        return if is_suffix {
            Some(Change::DropSuffix(old))
        } else {
            is_about_names.then(|| Change::Replace(old, String::new()))
        };
    }
    if w.said("prefix/prepend") {
        let prefix = if w.opens_with("prefix") { w.after("with", piece) } else { affix(w, "prefix/prepend") };
        w.take("prefix/prepend/add/adding/by");
        return prefix.filter(|_| is_about_names || w.said("prefix")).map(Change::Prefix);
    }
    if w.said("suffix") || (w.opens_with("add/append") && (is_about_names || w.said("extension"))) {
        let suffix = affix(w, "suffix/extension").or_else(|| w.after("add/append", piece));
        w.take("suffix/add/adding/by/end");
        return suffix.map(Change::Suffix);
    }
    let swapped = w.find(|c| {
        let old = c
            .attempt(|c| c.pick(&SIGNS).map(String::from))
            .or_else(|| c.follows("replace/replacing").then(|| piece(c))?)?;
        Some(Change::Replace(old, c.words.after("with/to/by/into/become", piece)?))
    });
    w.take("replacing/replace");
    let extension = |w: &mut Words| w.find(new_extension).map(Change::Extension);
    swapped.filter(|_| is_about_names).or_else(|| extension(w))
}

fn rename_many(w: &mut Words) -> Option<Line> {
    let change = change(w)?;
    let ground = w.ground();
    w.take("extension+ of/on/for");
    let single = w.attempt(|w| w.find(|c| path::existing(c).filter(|found| !found.is_folder())));
    let old = w.after("from", names::file_type).map(Filter::Type);
    let mut selection = Selection::read(w)?;
    selection
        .conditions
        .extend(old.map(|filter| crate::queries::slots::filter::Condition { filter, negated: false }));
    let is_bounded = !selection.conditions.is_empty()
        || !selection.places.is_empty()
        || w.said(HERE)
        || matches!(change, Change::Replace(..) | Change::DropSuffix(_));
    let paths = match single {
        Some(file) if selection.conditions.is_empty() => vec![file.path],
        None if is_bounded
            && !(matches!(change, Change::Extension(_)) && selection.conditions.is_empty()) =>
        {
            matching(&selection, w)?
        }
        _ => return None,
    };
    let renamed =
        |path: &String| format!("{}{}", path.trim_end_matches(|c| c != '/'), change.apply(path::base(path)));
    let pairs: Vec<_> =
        paths.iter().map(|path| (path, renamed(path))).filter(|(from, to)| *from != to).collect();
    let is_taken = |at: usize, to: &String| {
        ground.kind(to).is_some() || pairs[..at].iter().any(|(_, earlier)| earlier == to)
    };
    if pairs.len() > MAX_RENAMES || pairs.iter().enumerate().any(|(at, (_, to))| is_taken(at, to)) {
        return None;
    }
    in_turn(pairs.iter().map(|(from, to)| cmd("mv").arg(path::word(from)).arg(path::word(to))))
}

/// The selected files, if names alone decide which they are.
pub fn matching(selection: &Selection, w: &Words) -> Option<Vec<String>> {
    let ground = w.ground();
    let fits = |globs: &Globs, name: &str| {
        let options = glob::MatchOptions { case_sensitive: !globs.ignore_case, ..glob::MatchOptions::new() };
        globs
            .any
            .iter()
            .any(|each| glob::Pattern::new(each).is_ok_and(|pattern| pattern.matches_with(name, options)))
    };
    let is_recursive = selection.max_depth.map_or(Some(true), |depth| (depth == 1).then_some(false))?;
    let listings = selection.roots().into_iter().map(|root| ground.contents(&root.path, is_recursive));
    let mut paths = listings.collect::<Option<Vec<_>>>()?.concat();
    for condition in &selection.conditions {
        let (Filter::Type(globs) | Filter::Name(globs)) = &condition.filter else { return None };
        paths.retain(|path| fits(globs, path::base(path)) != condition.negated);
    }
    paths.retain(|path| ground.kind(path) == Some(Kind::File) && !path::base(path).starts_with('.'));
    matches!(selection.entry, None | Some(Entry::File | Entry::Any)).then_some(paths)
}
