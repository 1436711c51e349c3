//! Finding, listing, counting and ranking files.

use crate::queries::prelude::*;
use crate::queries::slots::filter::Filter;
use crate::queries::slots::period;
use crate::queries::slots::reduction::{self, Direction, Limit, SEVERAL, superlative};

pub const NAME_PART: &str = "sed s|.*/||";
const LOOKING: Concept =
    "if/whether/written/ls/named/found/present/out/left/put/saved/kept/location+, at all, of type";
const WITH_SIZES: Concept = "with/and/showing/including/plus size+, along with size+, \
    with/and file sizes, and how big they are, with/and permissions/date+/time+/owner+/timestamp+, with/and when they were last? modified/changed, \
    with/and modification/modified time+/date+, and how big/large each/it one? is";
const RANKS: [(Concept, (Key, Direction)); 4] = [
    (LARGEST, (Key::Size, Direction::Down)),
    (SMALLEST, (Key::Size, Direction::Up)),
    (NEWEST, (Key::Time, Direction::Down)),
    (OLDEST, (Key::Time, Direction::Up)),
];

pub const RULES: &[Rule] = &[
    Rule::shows("tree", "draws the folder as a tree")
        .needs(&["structure/layout/hierarchy/tree"])
        .absorbs(&[FOLDER, "file+/draw"])
        .builds(tree),
    Rule::shows("list", "lists the folder")
        .absorbs(&["ls/contents/content/contain+/hold+/got, what is in"])
        .builds(list),
    Rule::shows("rank", "orders the files by size or age")
        .absorbs(&[DETAILS, FIND, SORT, WITH_SIZES, HUMAN, "by/size+/one/thing"])
        .builds(rank),
    Rule::shows("count-files", "counts the matching files")
        .needs(&[COUNT])
        .absorbs(&[FIND, TOTAL, LOOKING, "contain~"])
        .builds(|w| {
            let mut selection = Selection::described(w)?;
            if w.said("entries/items/things") && selection.conditions.is_empty() && !selection.is_deep {
                selection.max_depth.get_or_insert(1);
            }
            Some(names(&selection, w).pipe(cmd("wc -l")))
        }),
    Rule::shows("link-targets", "lists the links and what they point to")
        .needs(&["point~ to/at?, target+/destination+, where they go/lead"])
        .absorbs(&[FIND, "each"])
        .builds(|w| {
            let links = Selection::described(w).filter(|found| found.entry == Some(Entry::Link))?;
            // In `links that point to a yaml file` the type is the target's.
            let is_about_target = links.has(|filter| matches!(filter, Filter::Type(_)));
            (!is_about_target).then(|| links.each(w.ground(), cmd("ls -ld")).into())
        }),
    Rule::shows("find", "finds the matching files").absorbs(&[FIND, LOOKING, NAME, "path+"]).builds(find),
    Rule::shows("read-files", "prints the matching files")
        .absorbs(&[FIND, LINE, EACH, READ, "combine/merge/concatenate/concat/together/concatenated"])
        .builds(read_files),
];

/// The selection, narrowed to regular files unless it is about something else.
pub fn files_only(selection: Selection) -> Option<Selection> {
    selection.files_only()
}

pub fn names(selection: &Selection, w: &Words) -> Command {
    selection.paths(w.ground())
}

fn tree(w: &mut Words) -> Option<Line> {
    let is_drawn = w.said("structure/layout, as/in tree, tree view/of/for")
        || w.opens_with("tree")
        || w.said("show/print/display/draw directory/folder/project/file? tree");
    w.take("tree/view/structure");
    let selection =
        Selection::read(w).filter(|found| is_drawn && found.conditions.iter().all(|each| each.negated))?;
    if !selection.conditions.is_empty() || w.ground().host.which("tree").is_none() {
        return Some(selection.find(w.ground()).pipe(cmd("sort")));
    }
    let only_folders =
        w.said("only/just folders/directories/dirs, folders/directories/dirs only").then_some("-d");
    let depth = selection.max_depth.into_iter().flat_map(|depth| ["-L".into(), depth.to_string()]);
    answer(cmd("tree").args(only_folders).args(depth).args(&selection.places))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Key {
    Size,
    Time,
    Name,
}

/// `newest first`, `the biggest ones at the bottom`.
fn placed(c: &mut Cursor) -> Option<(Key, Direction)> {
    let (key, direction) =
        c.pick(&RANKS).or_else(|| c.pick(&[("recent/new", RANKS[2].1), ("old", RANKS[3].1)]))?;
    let is_first = c
        .skip("modified/changed/file+/one+/stuff/thing+/item+")
        .pick(&[("first, at/on top", true), ("last, at/on bottom/end", false)])?;
    Some((key, if is_first { direction } else { direction.opposite() }))
}

/// `by size`, `in reverse alphabetical order`.
fn order(w: &mut Words) -> Option<(Key, Direction)> {
    if let Some(placed) = w.find(placed) {
        w.absorb(&[SORT, "by size/date/time/age/mtime, by modification/modified time/date"]);
        return Some(placed);
    }
    let by_age = w.pick(&[("newest to oldest", Direction::Down), ("oldest to newest", Direction::Up)]);
    let by_size = w.said("largest/biggest/smallest first/last/to");
    let direction = reduction::direction(w);
    let key = w.pick(&[
        (
            "by file? size/bytes, going by size/bytes, by how big they are, based on size, \
            in order of size, size order",
            Key::Size,
        ),
        (
            "by date/time/age/mtime/recency modified?, chronologically, in date/time order, \
            by modification/modified/mod date/time?, by last modified/changed date/time?, \
            by when they were last? modified/changed",
            Key::Time,
        ),
        ("by name, based on name, alphabetically, alphabetical order?", Key::Name),
    ]);
    let key = key.or(by_age.map(|_| Key::Time)).or(by_size.then_some(Key::Size))?;
    w.take(SORT);
    let usual = if key == Key::Name { Direction::Up } else { Direction::Down };

    let direction = if w.said("reverse/reversed") { Some(usual.opposite()) } else { direction };
    Some((key, by_age.or(direction).unwrap_or(usual)))
}

fn list(w: &mut Words) -> Option<Line> {
    let has_hidden = w.take(
        "including/include/incl/with/even/plus/and/also hidden/dotfile+/dot ones/\
        file+? too?, hidden/dotfiles ones/file+? included/too, hidden or not",
    );
    let order = order(w);
    let is_long = w.absorb(&[DETAILS, WITH_SIZES, HUMAN, "long, permissions/sizes/owners/dates"])
        || order.is_some_and(|(key, _)| key != Key::Name);
    let is_column = w.take("one per/on line, one file/name/entry per line, single/one column");
    let selection = Selection::read(w).filter(|found| found.conditions.is_empty() && !found.is_deep)?;
    let is_whole_tree =
        w.said(
            "under/below/beneath/project/repo/tree/hierarchy/find/locate/across, \
        only/just files, files only, \
        regular/not/no",
        ) || (w.said("all/every") && selection.entry == Some(Entry::File) && !selection.places.is_empty());
    let is_about_folder =
        selection.entry.is_some() || !selection.places.is_empty() || w.said(HERE) || is_long || has_hidden;
    let is_asked = selection.entry.is_some() || w.said(SHOW) || w.said("ls/contents") || is_long;
    let fits = matches!(selection.entry, None | Some(Entry::File | Entry::Any))
        || w.said("folder/directory/dir contents/listing");
    if !fits
        || !is_about_folder
        || !is_asked
        || is_whole_tree
        || selection.max_depth.is_some_and(|depth| depth > 1 || selection.entry == Some(Entry::File))
    {
        return None;
    }
    let letters = [
        (is_long, "lh"),
        (has_hidden, "A"),
        (is_column && !is_long, "1"),
        (matches!(order, Some((Key::Size, _))), "S"),
        (matches!(order, Some((Key::Time, _))), "t"),
        (order.is_some_and(|(key, direction)| (key == Key::Name) == (direction == Direction::Down)), "r"),
    ];
    let letters: String = letters.iter().filter(|(is_set, _)| *is_set).map(|(_, letters)| *letters).collect();
    answer(cmd("ls").args((!letters.is_empty()).then(|| format!("-{letters}"))).args(&selection.places))
}

fn rank(w: &mut Words) -> Option<Line> {
    let ordered = order(w);
    let runner_up = reduction::runner_up(w);
    let extreme = w.find(|c| {
        let by_recency = c.attempt(|c| {
            let count = c.eat("last").and_then(|()| number(c))?;
            c.skip(FILE)
                .skip("i/that/were/was/have/been")
                .eat(MODIFIED)
                .map(|()| ((Key::Time, Direction::Down), Some(count)))
        });
        // In `last changed over a week ago` nothing is ranked.
        let is_dated = |c: &Cursor| {
            c.follows(MODIFIED)
                && (c.words.said("was/were last") && c.words.said("since/after/before/than")
                    || period::period(&mut { *c }).is_some())
        };
        by_recency.or_else(|| superlative(c, &RANKS)).filter(|_| !is_dated(c))
    });
    let last_edit = w.take(
        "modified/changed/edited/touched/edit/modify/change last, \
        last file i? modified/changed/edited/touched/saved",
    );
    let extreme = extreme.or(last_edit.then_some(((Key::Time, Direction::Down), None)));
    let (key, direction) = extreme.map(|(rank, _)| rank).or(ordered)?;
    // `the 5 newest, oldest first` would need a second sort.
    let is_second_order =
        |(by, way)| if by == key { way != direction && w.said("first") } else { w.said("by/first") };
    if ordered.is_some_and(is_second_order) {
        return None;
    }
    w.take("take/takes/taking/use/uses/using/eat/eats/eating/hogging up?");
    let is_one = w.said("file/one/is/was/whats/image/video/photo/script")
        && (!w.said("files/ones/are") || (w.said("which of") && !w.said("are")));
    let selection = files_only(Selection::read(w)?)?;
    if extreme.is_some() && key == Key::Time {
        w.take(MODIFIED);
    }
    let counted = extreme.and_then(|(_, count)| count).or_else(|| w.find(|c| number(c.skip("top/first"))));
    let limit = runner_up.or(counted.or(extreme.map(|_| if is_one { 1 } else { SEVERAL })).map(Limit::First));
    let is_about_files = w.said(FILE)
        || w.said(ANYTHING)
        || w.said(HERE)
        || !selection.conditions.is_empty()
        || !selection.places.is_empty();
    let ground = w.ground();
    let (listing, sort) = match key {
        Key::Size => (selection.each(ground, cmd(ground.gnu_or_bsd("du -h --apparent-size", "du -hA"))), "h"),
        Key::Time if ground.is_gnu() => (selection.find(ground).args(["-printf", r"%TF %TT %p\n"]), ""),
        Key::Time => (selection.each(ground, cmd("stat -t").args(["%F %T", "-f", "%Sm %N"])), ""),
        Key::Name => (names(&selection, w), ""),
    };
    let letters = format!("{}{sort}", if direction == Direction::Down { "r" } else { "" });
    let line = listing.pipe(cmd("sort").args((!letters.is_empty()).then(|| format!("-{letters}"))));
    is_about_files.then(|| limit.map(Limit::command).into_iter().fold(line, Line::pipe))
}

fn asks_for_names(selection: &Selection, w: &Words) -> bool {
    // `the contents of the files` is their text.
    let is_text = w.said("their contents")
        || (w.said("contents of") && selection.entry == Some(Entry::File))
        || (w.said("whose contents") && w.said(LINK));
    // In `search sqlite in src` the word is text, though it is an extension too.
    let is_term = w.opens_with("search/grep")
        && !w.said(FILE)
        && selection.has(|filter| matches!(filter, Filter::Type(_)))
        && !w.said("for");
    let is_product = w.said("as file/zip/archive/tarball, to/should/must be");
    // `last day of this month` is about no file.
    let is_only_time = selection.places.is_empty()
        && selection.conditions.iter().all(|each| matches!(each.filter, Filter::Age(..)))
        && !w.said(MODIFIED)
        && !w.said("what/whats/older/newer/new/created/accessed");
    let is_described = selection.entry.is_some() || !(selection.conditions.is_empty() || is_only_time);
    (is_described || (selection.is_deep && w.said(SHOW)))
        && !(is_text || is_product || is_term || (w.has(NAME) && w.has("with")))
}

fn find(w: &mut Words) -> Option<Line> {
    let is_new = path::is_new_file(*w);
    let is_long = w.absorb(&[DETAILS, WITH_SIZES]);
    let is_absolute = w.take("full/absolute path+");
    let is_base = w.take("without path+/directory/folder, no path+, base/bare name+/filename+, basename+");
    let mut selection = Selection::read(w)?;
    if is_new || !asks_for_names(&selection, w) {
        return None;
    }
    let is_overview = selection.conditions.is_empty()
        && !selection.is_deep
        && !w.said("find/all/every/under/project/repo/tree");
    let is_dotfiles = selection.conditions.iter().all(|each| each.filter == Filter::Hidden)
        && !selection.is_deep
        && w.said("here, this/current folder/directory/dir");
    if selection.max_depth.is_none()
        && ((is_overview && selection.entry == Some(Entry::Folder))
            || (is_dotfiles && !selection.conditions.is_empty()))
    {
        selection.max_depth = Some(1);
    }
    let line = Line::from(match () {
        () if is_long => selection.each(w.ground(), cmd("ls -ldh")),
        () if is_absolute => selection.each(w.ground(), cmd("realpath")),
        () => names(&selection, w),
    });
    let line = if is_base { line.pipe(cmd(NAME_PART)) } else { line };
    w.take("one per line");
    let line = if w.absorb(&[SORT, "alphabetically, alphabetical order?, by name"]) {
        line.pipe(cmd("sort").args(w.take("reverse/reversed").then_some("-r")))
    } else {
        line
    };
    Some(
        w.after("first", |c| number(c).or(c.is_at("file/one/match").then_some(1)))
            .or(w.take("first few").then_some(SEVERAL))
            .map(head)
            .into_iter()
            .fold(line, Line::pipe),
    )
}

fn read_files(w: &mut Words) -> Option<Line> {
    let limit = if w.has(LINE) { Some(reduction::limit(w)?) } else { None };
    if w.said("whose content+, of output") {
        return None;
    }
    let is_many = w.said("files/all/each/every/scripts/logs");
    let is_asked = limit.is_some() || w.said("cat/content+/combine/merge/concatenate/concat");
    let selection = files_only(
        Selection::described(w).filter(|found| is_asked && is_many && found.entry == Some(Entry::File))?,
    )?;
    let reader = limit.map_or_else(|| cmd("cat"), Limit::command);
    // Saved into a file that matches, `cat` would read its own output.
    (!w.said("into/to/save")).then(|| selection.each(w.ground(), reader).into())
}
