//! Sizes of files and folders.

use crate::queries::files::listing::files_only;
use crate::queries::prelude::*;
use crate::queries::slots::quantity::Comparison;
use crate::queries::slots::reduction::{self, Direction, SEVERAL, superlative};

const TAKING: Concept = "take/takes/taking/use/uses/using/used/occupy/occupies/occupied/eat/eats/eating/\
    hog/hogs/hogging/consume~/weigh+/taken/filling up?, \
    how much, disk/storage/room/usage/du/by";

pub const RULES: &[Rule] = &[
    Rule::shows("size", "shows how much room it takes")
        .absorbs(&[
            SIZE,
            TAKING,
            TOTAL,
            HUMAN,
            "exact/exactly/summary/each/one/text/data/compare/vs/\
            versus/or/bigger/larger/smaller/roughly/approximately, how many, \
 rather than blocks used?, not blocks used?, summarize/summarise, just/only number, size wise",
        ])
        .builds(size),
    Rule::shows("large-folders", "lists the folders that hold more than that")
        .needs(&["folders/directories/dirs/subfolders/subdirectories"])
        .absorbs(&[SIZE, TAKING, FIND, RECURSIVE])
        .builds(|w| {
            let least = w
                .find(|c| {
                    quantity::compared(c, quantity::bytes)
                        .filter(|(how, _)| matches!(how, Comparison::Over | Comparison::AtLeast))
                })?
                .1;
            let (count, unit) = quantity::in_units(least);
            let root = w.after(IN, path::folder).unwrap_or_else(Named::here);
            Some(cmd("du -h -t").arg(format!("{count}{unit}")).arg(&root).pipe(cmd("sort -rh")))
        }),
    Rule::shows("folder-sizes", "shows the size of each thing in the folder")
        .absorbs(&[
            SIZE,
            TAKING,
            HUMAN,
            EACH,
            SORT,
            "breakdown/one/going/gone/where, break it/that/this? down",
        ])
        .builds(folder_sizes),
    Rule::shows("total-size", "adds up the sizes of the matching files")
        .absorbs(&[SIZE, TAKING, TOTAL, HUMAN, FIND, "calculate"])
        .builds(total_size),
];

fn asks_size(w: &Words) -> bool {
    if w.said("as tar.gz/tarball/zip, once/when/if zipped/compressed") {
        return false;
    }
    w.has(SIZE) || w.said("du/weigh+, which is bigger/larger/smaller, most space, \
        how many bytes/kb/mb/gb/megs/megabytes/kilobytes, summarize/summarise usage, how much room/disk/storage, byte count, take/takes/taking up, using/use/uses on disk, bytes used, size wise")
}

fn unit(w: &mut Words) -> Option<&'static str> {
    w.pick(&[("bytes, byte count", "b"), ("kb/kilobytes/kib", "k"), ("mb/megabytes/megs/mib", "m")])
}

fn size(w: &mut Words) -> Option<Line> {
    let ground = w.ground();
    let unit = unit(w);
    let excluded = w
        .after(EXCEPT, |c| c.list(path::existing))
        .or_else(|| w.after("without", |c| c.list(path::existing)));
    let paths = path::paths(w).or_else(|| (w.said(HERE) || w.said("du")).then(|| vec![Named::here()]))?;
    w.find(|c| c.eat("folders/directories/files").filter(|()| paths.len() > 1));
    w.find(|c| c.eat("everything").filter(|()| c.words.said(TOTAL)));
    if !asks_size(w)
        || (paths.len() == 1 && (w.said(EACH) || (paths[0].is_folder() && w.said("sizes, by size"))))
        || w.opens_with("whats/what") && w.said("taking/eating/using/hogging") && !w.said("how/size")
    {
        return None;
    }
    let is_files = !(paths.iter().any(Named::is_folder)
        || w.said("disk")
        || (w.said(TOTAL) && !w.said(EACH) && paths.len() > 1));
    let flag = match unit {
        Some("b") if is_files => {
            return answer(cmd(ground.gnu_or_bsd("stat -c %s", "stat -f %z")).args(&paths));
        }
        None if is_files && !w.has("apparent") => return answer(cmd("ls -lh").args(&paths)),
        Some("b") if !ground.is_gnu() => return None,
        unit => {
            format!(
                "-s{}{}",
                unit.unwrap_or("h"),
                if paths.len() > 1 && w.said(TOTAL) && !w.said("total each") { "c" } else { "" }
            )
        }
    };
    let apparent = (w.take("apparent") || is_files).then_some(ground.gnu_or_bsd("--apparent-size", "-A"));
    let excluded = excluded
        .into_iter()
        .flatten()
        .map(|path| format!("{}{}", ground.gnu_or_bsd("--exclude=", "-I"), path.base()));
    answer(cmd("du").arg(flag).args(apparent).args(excluded).args(&paths))
}

fn folder_sizes(w: &mut Words) -> Option<Line> {
    let stated = reduction::direction(w);
    let extreme = w.find(|c| {
        superlative(c, &[(LARGEST, Direction::Down), ("most", Direction::Down), (SMALLEST, Direction::Up)])
    });
    let top = w.after("top", number);
    let selection =
        Selection::read(w).filter(|found| found.conditions.is_empty() && found.places.len() <= 1)?;
    let is_hogging = w.said("taking/eating/using/hogging/takes/uses/take/use/going/gone/filling")
        && w.said("space/room/disk");
    let is_folders = selection.entry == Some(Entry::Folder);
    let has_hidden = w.said(HIDDEN);
    let is_each = w.said(EACH)
        || (selection.max_depth.is_some() && extreme.is_none())
        || w.said("sizes/breakdown/folders/directories/subfolders/subdirectories/dirs/everything/items");
    if selection.entry == Some(Entry::File)
        || !(is_hogging
            || (asks_size(w) && is_each)
            || (extreme.is_some() && (is_folders || w.said("things/items"))))
    {
        return None;
    }
    let depth = selection.max_depth.or((!selection.is_deep).then_some(1));
    let root = selection.roots().pop()?;

    let sizes = match depth {
        Some(1) if !has_hidden && (!is_hogging || is_folders) => {
            cmd("du -sh --").arg(children(&root, if is_folders { "*/" } else { "*" }))
        }
        Some(1) => cmd("find")
            .arg(&root)
            .args(words("-mindepth 1 -maxdepth 1"))
            .args(selection.entry_test(w.ground()))
            .args(words("-exec du -sh {} +")),
        Some(depth) => cmd("du -h -d").arg(depth.to_string()).arg(&root),
        None => cmd("du -h").arg(&root),
    };
    let direction = extreme.map(|(direction, _)| direction).or(stated).unwrap_or(Direction::Down);
    let is_one = w.said("folder/directory/subfolder/subdirectory/dir/one") && is_folders && !is_each;
    let limit = top.or(extreme.map(|(_, count)| count.unwrap_or(if is_one { 1 } else { SEVERAL })));
    let sorted = sizes.pipe(cmd(if direction == Direction::Down { "sort -rh" } else { "sort -h" }));
    Some(limit.map(head).into_iter().fold(sorted, Line::pipe))
}

fn total_size(w: &mut Words) -> Option<Line> {
    let ground = w.ground();
    // The `size` of `whose size is over 1 MB` belongs to the selection.
    let selection = files_only(Selection::described(w).filter(|_| asks_size(w))?)?;
    let unit = unit(w);
    // Without a unit, `how many` asks for a count.
    if unit.is_some() {
        w.take("how many");
    }
    let is_mean = w.take("average/mean");
    let is_each = w.absorb(&[EACH, "per file"])
        || w.said("size for/of each/every, how big/large they are")
        || (w.said("sizes") && !w.said(TOTAL));
    if is_each {
        return (unit.is_none() && !is_mean).then(|| selection.each(ground, cmd("ls -lh")).into());
    }
    if w.said("with/and/by size+") {
        return None;
    }
    let sizes = if ground.is_gnu() {
        selection.find(ground).args(["-printf", r"%s\n"])
    } else {
        selection.each(ground, cmd("stat -f %z"))
    };
    let result = match (is_mean, unit) {
        (false, None) => {
            return Some(
                selection
                    .each(ground, cmd(ground.gnu_or_bsd("du -ch --apparent-size", "du -chA")))
                    .pipe(tail(1)),
            );
        }
        (true, None | Some("b")) => "sum / NR",
        (true, Some(_)) => return None,
        (false, Some("k")) => "sum / 1024",
        (false, Some("m")) => "sum / 1048576",
        (false, Some(_)) => "sum",
    };
    let format = if result == "sum" { "%.0f" } else { "%.1f" };
    Some(sizes.pipe(cmd("awk").arg(format!(r#"{{ sum += $1 }} END {{ printf "{format}\n", {result} }}"#))))
}

fn children(root: &Named, glob: &str) -> Word {
    let mut word = if root.path == "." {
        Word::default()
    } else {
        path::word(root.trimmed().trim_end_matches('/')).then("/")
    };
    Word::glob(glob).parts().iter().for_each(|part| word.push(part.clone()));
    word
}
