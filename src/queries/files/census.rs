//! Counting across many files: by extension, by folder, by line.

use crate::queries::files::listing::{NAME_PART, files_only};
use crate::queries::prelude::*;
use crate::queries::slots::filter::{Condition, Filter};
use crate::queries::slots::names::Globs;
use crate::queries::slots::reduction::{self, Direction, SEVERAL, superlative};

const HOLDING: Concept = "folders/directories/dirs/subfolders/subdirectories that/which? contain/containing/have/hold/holding/with";
const SAME_NAME: Concept = "duplicate/duplicated/same/identical/repeated file? name+/filename+";
const FOLDER_PART: &str = "sed s|/[^/]*$||";

pub const RULES: &[Rule] = &[
    Rule::shows("per-extension", "counts the files of each extension")
        .needs(&["extension+, file type+/extension+, type+/kind+ of file+, by/per/each type"])
        .absorbs(&[
            COUNT,
            EACH,
            SORT,
            UNIQUE,
            "by/group~/breakdown/used/exist+, \
            most common/frequent first?, break down, how often/common",
        ])
        .builds(per_extension),
    Rule::shows("per-folder", "counts the files in each folder")
        .needs(&["per/each/every/by top? level? folder/directory/dir/subfolder/subdirectory, \
            folder+/directory+/dir+ has/have/with/contains/holds most"])
        .absorbs(&[COUNT, SORT])
        .builds(per_folder),
    Rule::shows("holding-folders", "lists the folders that hold such files")
        .needs(&[HOLDING])
        .absorbs(&[FIND, UNIQUE])
        .builds(|w| {
            w.take(HOLDING);
            let is_sort = |each: &Condition| !each.negated && matches!(each.filter, Filter::Type(_));
            let selection = Selection::described(w)
                .filter(|found| found.has(|_| true) && found.conditions.iter().all(is_sort))?;
            Some(files_only(selection)?.find(w.ground()).pipe(cmd(FOLDER_PART)).pipe(cmd("sort -u"))).filter(
                |_| w.said("files/scripts/images/code") && !w.said("files and/or folders/directories"),
            )
        }),
    Rule::shows("duplicate-names", "lists the names that several files have")
        .needs(&[SAME_NAME])
        .absorbs(&[FIND, "share/sharing/two, across folders/directories, in different folders/directories"])
        .builds(|w| {
            w.absorb(&[SAME_NAME, "across/different folders/directories"]);
            let files =
                files_only(Selection::read(w).filter(|_| w.said("file+/filename+") && !w.said("content+"))?)?
                    .find(w.ground());
            Some(files.pipe(cmd(NAME_PART)).pipe(cmd("sort")).pipe(cmd("uniq -d")))
        }),
    Rule::shows("duplicate-files", "lists files with the same content")
        .needs(&["duplicate+/duplicated/identical/dupes, same content+"])
        .absorbs(&[FIND, "by content/checksum/hash, content+"])
        .builds(|w| {
            let sums = files_only(Selection::described(w)?)?.each(w.ground(), cmd("md5sum"));
            w.ground().is_gnu().then(|| sums.pipe(cmd("sort")).pipe(cmd("uniq -w32 -D")))
        }),
    Rule::shows("count-lines", "counts the lines or words of the files")
        .needs(&["line+/loc/word+/sloc/longest/shortest, lines of code"])
        .absorbs(&[COUNT, TOTAL, "code/by/contain~/long"])
        .builds(count_lines),
];

fn per_extension(w: &mut Words) -> Option<Line> {
    let is_tally = w.said(COUNT) || w.said("by/per/each/breakdown/most/often");
    if w.said(NOT)
        || (w.said("list/sort/sorted/order") && w.said("by extension") && !w.said(COUNT))
        || w.said("with extension")
        || !(is_tally || w.said("extensions/types/kinds"))
    {
        return None;
    }
    w.take("extension+, file type+/extension+");
    let limit = reduction::limit(&mut { *w }).filter(|_| w.has("top")).and_then(|_| w.after("top", number));
    let selection = files_only(Selection::read(w)?)?;
    let found = selection.find(w.ground()).args(["-name", "*.*"]).pipe(cmd("sed s/.*\\.//"));
    let line = if is_tally {
        found.pipe(cmd("sort")).pipe(cmd("uniq -c")).pipe(cmd("sort -rn"))
    } else {
        found.pipe(cmd("sort -u"))
    };
    Some(limit.map(head).into_iter().fold(line, Line::pipe))
}

fn per_folder(w: &mut Words) -> Option<Line> {
    let is_top_level = w.said("top level");
    let is_most = w.said("most");
    w.take(
        "per/each/every/by top? level? folder/directory/dir/subfolder/subdirectory, \
        folder+/directory+/dir+ has/have/with/contains/holds most",
    );
    let selection = files_only(Selection::described(w).filter(|_| is_most || w.said(COUNT))?)?;
    let folder = if is_top_level && selection.places.is_empty() { "cut -d/ -f2" } else { FOLDER_PART };
    let line = selection
        .find(w.ground())
        .pipe(cmd(folder))
        .pipe(cmd("sort"))
        .pipe(cmd("uniq -c"))
        .pipe(cmd("sort -rn"));
    Some(if is_most {
        line.pipe(head(if w.said("folders/directories") { SEVERAL } else { 1 }))
    } else {
        line
    })
}

fn count_lines(w: &mut Words) -> Option<Line> {
    let count = if w.said(WORD) { "wc -w" } else { "wc -l" };
    let ends = [("most/longest/largest/biggest", Direction::Down), ("fewest/least/shortest", Direction::Up)];
    let stated = reduction::direction(w).or(w.take(SORT).then_some(Direction::Up));
    let extreme = w.find(|c| superlative(c, &ends));
    let is_each = w.take(EACH);
    let bound = w.find(|c| quantity::compared(c, number).filter(|_| c.is_at("line+/word+")));
    let is_counted = w.said(COUNT)
        || w.said(TOTAL)
        || w.said("loc/sloc, lines of code")
        || extreme.is_some()
        || bound.is_some();
    let language = w.find(|c| {
        c.pick(&[
            ("lines of go code?", "*.go"),
            ("lines of rust code?", "*.rs"),
            ("lines of shell code?", "*.sh"),
        ])
    });
    let mut selection = files_only(Selection::read(w)?)?;
    selection
        .conditions
        .extend(language.map(|glob| Condition { filter: Filter::Type(Globs::one(glob)), negated: false }));
    if !is_counted
        || w.said("longest/shortest line+/word+")
        || selection.has(|filter| matches!(filter, Filter::Holds(_)))
        || (selection.conditions.is_empty() && selection.places.is_empty() && !w.said(FILE))
    {
        return None;
    }
    if let Some((comparison, bound)) = bound {
        let counts = selection
            .each(w.ground(), cmd(count))
            .pipe(cmd("awk").arg(format!(r#"$1 {} {bound} && $2 != "total""#, comparison.sign())));
        return (extreme.is_none() && stated.is_none() && !w.said(COUNT)).then_some(counts);
    }
    let Some(direction) = extreme.map(|(direction, _)| direction).or(stated) else {
        return Some(if is_each || w.said("counts") {
            selection.each(w.ground(), cmd(count)).into()
        } else {
            selection.each(w.ground(), cmd("cat")).pipe(cmd(count))
        });
    };
    let counts = selection.each(w.ground(), cmd(count)).pipe(cmd("grep -v").arg(" total$"));
    let sorted = counts.pipe(cmd(if direction == Direction::Down { "sort -rn" } else { "sort -n" }));
    let several = if w.said("which/what file, file with/has/is") || !w.said("files") { 1 } else { SEVERAL };
    Some(extreme.into_iter().fold(sorted, |line, (_, count)| line.pipe(head(count.unwrap_or(several)))))
}
