//! Renaming many files by a rule, and sorting them into folders.

use std::collections::{BTreeMap, HashSet};
use std::os::unix::fs::MetadataExt;

use super::new_name::NewName;
use super::targets::matching;
use crate::queries::prelude::*;
use crate::syntax::Shell;

/// Up to this many are spelt out, as that is no longer than a loop.
const FEW: usize = 3;
/// Away from a prompt more are, since the executor runs no loop.
const MAX_TO_RUN: usize = 40;
/// A line holds 256 commands.
const MAX_SPELT_OUT: usize = 250;
const ODD_TEXT: &str = "so many files take a loop, which cannot deal with these signs, accents or missing extensions; ask for fewer";
const SIGNS: [(Concept, &str); 5] =
    [("space+", " "), ("underscore+", "_"), ("dash+/hyphen+", "-"), ("dot+/period+", "."), ("nothing", "")];

pub struct Renames {
    files: Selection,
    /// The one file, where the request names it.
    only: Option<Named>,
    rule: NewName,
}

impl Query for Renames {
    const CAPABILITY: &'static str = "changes";
    const READINGS: &'static [Reading<Self>] = &[
        Reading::order(ORGANISING, ORGANISING_IDLE, |w| into_folders(w).and_then(|rule| with_files(rule, w))),
        Reading::order(RENAMING_MANY, RENAMING_MANY_IDLE, |w| {
            new_name(w).and_then(|rule| with_files(rule, w))
        }),
    ];

    fn title(&self) -> (&'static str, &'static str) {
        match self.rule {
            NewName::Dated(_) => ("rename-many", "names or files each by the date of its last change"),
            NewName::InFolderOfExtension => {
                ("rename-many", "moves each file to a folder named after its extension")
            }
            _ => ("rename-many", "renames each matching file"),
        }
    }

    fn render(mut self, ground: &Ground) -> Result<Line, Cause> {
        let paths = self.only.map(|file| vec![file.path]).or_else(|| matching(&self.files, ground));
        if let NewName::Numbered { width, .. } = &mut self.rule {
            *width = paths.as_ref().map_or(3, |all| all.len().to_string().len()).max(*width);
        }
        let Some(paths) = paths else {
            return self.rule.in_a_loop(&self.files, &[], ground).ok_or(ODD_TEXT.into());
        };
        let renamed = |(path, number): (&String, usize)| {
            let new =
                format!("{}{}", path.trim_end_matches(|c| c != '/'), self.rule.apply(path, number, ground)?);
            (new != *path).then(|| (path.clone(), new))
        };
        let pairs: Vec<_> = paths.iter().zip(1..).filter_map(renamed).collect();
        refuse_collisions(&pairs, ground)?;
        let changed: Vec<_> = pairs.iter().map(|(from, _)| from.as_str()).collect();
        let is_many = pairs.len() > if ground.host.shell == Shell::Posix { MAX_TO_RUN } else { FEW };
        match is_many.then(|| self.rule.in_a_loop(&self.files, &changed, ground)).flatten() {
            Some(line) => Ok(line),
            None if pairs.len() > MAX_SPELT_OUT => Err(ODD_TEXT.into()),
            None => spelt_out(&pairs, ground).ok_or_else(|| "no file here would get another name".into()),
        }
    }
}

fn refuse_collisions(pairs: &[(String, String)], ground: &Ground) -> Result<(), Cause> {
    // Where case is ignored, `a.JPG` is also at `a.jpg`.
    let inode = |path: &str| ground.locate(path).symlink_metadata().ok().map(|meta| meta.ino());
    let mut taken = HashSet::new();
    match pairs
        .iter()
        .find(|(from, to)| !taken.insert(to) || inode(to).is_some_and(|other| Some(other) != inode(from)))
    {
        Some((from, to)) => Err(format!("{from} would become {to}, and so replace another file")),
        None => Ok(()),
    }
}

fn spelt_out(pairs: &[(String, String)], ground: &Ground) -> Option<Line> {
    let mut by_target = BTreeMap::<&str, Vec<&str>>::new();
    for (from, to) in pairs {
        let folder = to.strip_suffix(path::base(from)).filter(|folder| folder.ends_with('/'));
        by_target.entry(folder.unwrap_or(to)).or_default().push(from);
    }
    let folders: Vec<_> = by_target
        .keys()
        .filter(|to| to.ends_with('/') && ground.kind(to).is_none())
        .map(|to| path::word(to))
        .collect();
    let moves = by_target
        .iter()
        .map(|(to, from)| cmd("mv").args(from.iter().chain([to]).map(|path| path::word(path))));
    in_turn((!folders.is_empty()).then(|| cmd("mkdir -p").args(folders)).into_iter().chain(moves))
}

fn with_files(rule: NewName, w: &mut Words) -> Option<Renames> {
    w.take("extension+ of/on/for");
    let only = w.find(|c| path::existing(c).filter(|found| !found.is_folder()));
    let old = w.after("from", names::file_type);
    let mut files = Selection::read(w)?;
    old.into_iter().for_each(|globs| files.require(Filter::Type(globs)));
    let rule = with_whole_ending(rule, &files);
    let is_all_names =
        matches!(rule, NewName::Case { .. }) && files.conditions.is_empty() && files.places.is_empty();
    if (rule.sorts() || is_all_names || matches!(rule, NewName::Numbered { .. })) && !files.is_deep {
        files.max_depth.get_or_insert(1);
    }
    let is_bounded = match rule {
        _ if only.is_some() => files.conditions.is_empty(),
        NewName::Extension(_) => !files.conditions.is_empty(),
        NewName::Replace(..) | NewName::DropSuffix(_) => true,
        _ if is_all_names && w.said("names/filenames") => true,
        _ => {
            !files.conditions.is_empty()
                || !files.places.is_empty()
                || w.said(HERE)
                || (rule.sorts() && files.entry.is_some())
        }
    };
    (is_bounded
        && (rule.sorts() || !w.said(FILES_AND_FOLDERS))
        && matches!(files.entry, None | Some(Entry::File | Entry::Any)))
    .then_some(Renames { files, only, rule })
}

/// In `change .tar.gz to .tgz` the extension has two parts.
fn with_whole_ending(rule: NewName, files: &Selection) -> NewName {
    let globs = files.conditions.iter().filter(|each| !each.negated).filter_map(|each| each.filter.globs());
    let is_double =
        |old: &&str| old.matches('.').count() > 1 && old.starts_with('.') && !old.contains(['*', '?', '[']);
    let old = globs
        .filter(|globs| globs.any.len() == 1)
        .find_map(|globs| globs.any[0].strip_prefix('*').filter(is_double));
    match (rule, old) {
        (NewName::Extension(new), Some(old)) => NewName::Replace(old.into(), format!(".{new}")),
        (rule, _) => rule,
    }
}

fn into_folders(w: &mut Words) -> Option<NewName> {
    (w.take(INTO_FOLDERS) || w.opens_with("organize/organise")).then_some(())?;
    let by = [
        (BY_MONTH, Some("%Y-%m/")),
        (BY_YEAR, Some("%Y/")),
        (BY_DAY, Some("%Y-%m-%d/")),
        (BY_EXTENSION, None),
    ];
    Some(w.pick(&by)?.map_or(NewName::InFolderOfExtension, NewName::Dated))
}

fn piece(c: &mut Cursor) -> Option<String> {
    let typed = |c: &mut Cursor| {
        Some(c.skip(ARTICLE).unknown()?.text.clone()).filter(|text| !text.contains(['/', '*']))
    };
    c.pick(&SIGNS).map(Into::into).or_else(|| typed(c))
}

fn new_extension(c: &mut Cursor) -> Option<String> {
    c.eat("to/into/as/with")?;
    let typed = &c.skip("have/use/be/a/an/extension, end in/with").token()?.text;
    // Without more, `change .yaml to .yml` is about names and `change yaml to yml` is not.
    let is_meant =
        c.words.said("rename~/extension+") || (c.words.opens_with("change") && typed.starts_with('.'));
    let text = typed.trim_start_matches(['*', '.']);
    let is_said = c.words.said("extension+") || (typed.starts_with('.') && text.len() <= "jpeg".len());
    let is_known = extension(text).is_some() || (is_said && text.chars().all(char::is_alphanumeric));
    (is_meant && is_known && !text.is_empty()).then(|| c.closing("file+/extension", text.into()))
}

/// `holiday-001.jpg, holiday-002.jpg and so on`.
fn numbered(w: &mut Words) -> Option<NewName> {
    let samples = w.after("to/as/like", |c| {
        c.list(|c| {
            c.read(|token| {
                let name = token.text.split('.').next()?;
                let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
                (stem.len() < name.len() && !stem.contains('/'))
                    .then(|| (stem.to_string(), name[stem.len()..].to_string()))
            })
        })
    });
    let first = samples.and_then(|all| all.into_iter().next());
    let (stem, digits) = first.map_or((None, "001".into()), |(stem, digits)| (Some(stem), digits));
    (w.take(NUMBERING) && digits.parse() == Ok(1)).then_some(NewName::Numbered { stem, width: digits.len() })
}

fn new_name(w: &mut Words) -> Option<NewName> {
    let is_about_names = w.said(NAME) || w.said("rename~");
    let is_prefix = w.said("prefix/prepend");
    let affix = |w: &mut Words, noun| {
        w.after(noun, |c| piece(c.skip("of")))
            .or_else(|| w.find(|c| piece(c).filter(|_| c.skip("as").maybe(noun))))
    };
    if let Some(upper) = w.pick(&[(LOWER_CASE_NAMES, false), (UPPER_CASE_NAMES, true)]) {
        return is_about_names.then_some(NewName::Case { upper });
    }
    if w.has(NUMBERING) && !w.opens_with("number of") {
        return numbered(w).filter(|_| is_about_names || w.said("files/photos/images/pictures"));
    }
    if (is_about_names || is_prefix) && w.take(WITH_THEIR_DATE) {
        return Some(NewName::Dated("%Y-%m-%d_"));
    }
    if w.opens_with("remove/strip/drop") {
        let old = w.after("remove/strip/drop", piece)?;
        let is_suffix = w.take("extension/suffix/ending");
        return if is_suffix {
            Some(NewName::DropSuffix(old))
        } else {
            is_about_names.then(|| NewName::Replace(old, String::new()))
        };
    }
    if is_prefix {
        let today = w.take("todays/current date").then(|| format!("{}_", jiff::ZonedDateTime::now().date()));
        let prefix = today.or_else(|| {
            if w.opens_with("prefix") { w.after("with", piece) } else { affix(w, "prefix/prepend") }
        });
        w.take("prefix/prepend/add/adding/by");
        return prefix.filter(|_| is_about_names || w.said("prefix")).map(NewName::Prefix);
    }
    if w.said("suffix") || (w.opens_with("add/append") && (is_about_names || w.said("extension"))) {
        let suffix = affix(w, "suffix/extension").or_else(|| w.after("add/append", piece))?;
        let is_front = w.take("front/start/beginning");
        w.take("suffix/add/adding/by/end");
        return Some(if is_front { NewName::Prefix(suffix) } else { NewName::Suffix(suffix) });
    }
    is_about_names.then(|| swapped(w)).flatten().or_else(|| w.find(new_extension).map(NewName::Extension))
}

fn swapped(w: &mut Words) -> Option<NewName> {
    w.find(|c| {
        let old = c
            .pick(&SIGNS)
            .map(String::from)
            .or_else(|| c.follows("replace/replacing").then(|| piece(c))?)?;
        Some(NewName::Replace(old, c.words.after("with/to/by/into/become", piece)?))
    })
}
