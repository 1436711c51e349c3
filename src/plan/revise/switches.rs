//! Wishes that come down to turning a program's switches on or off.

use super::draft::Draft;
use crate::english::lexicon::{DETAILS, HUMAN, IGNORE_CASE, RECURSIVE};
use crate::english::{Concept, Words};
use crate::queries::slots::selection::SHALLOW;

/// A program, the switches that it gains and the flags that it loses.
type Flip = (&'static str, &'static str, &'static str);

pub const HIDDEN_TOO: Concept = "include/including/with/show/plus/and/also/even hidden/dotfiles ones/file+? too?, \
    hidden/dotfiles ones/file+? too/included/also, hidden/dotfiles ones/file+? as well";
pub const NAMES_ONLY: Concept =
    "only file? name+/filename+/path+, name+/filename+/path+ only, file name+ only";
pub const WITH_SIZES: Concept = "with/and/show/include/including/add their/file? size+, size+ too";

/// A wish that contains another comes before it.
const SWITCHES: &[(Concept, &[Flip])] = &[
    (
        IGNORE_CASE,
        &[
            ("grep", "-i", ""),
            ("rg", "-i", "-s -S"),
            ("sort", "-f", ""),
            ("git log", "-i", ""),
            ("pgrep", "-i", ""),
            ("diff", "-i", ""),
        ],
    ),
    (
        "case sensitive/sensitively, exact/match/matching case",
        &[("grep", "", "-i"), ("rg", "", "-i -S"), ("sort", "", "-f")],
    ),
    ("whole/full/exact/complete word+ only/match+?", &[("grep", "-w", ""), ("rg", "-w", "")]),
    ("whole/full/exact/entire line+ only/match+?", &[("grep", "-x", ""), ("rg", "-x", "")]),
    (
        "literally, not as? regex, no regex, as literal/fixed/plain string/text",
        &[("grep", "-F", "-E -G -P"), ("rg", "-F", "-P")],
    ),
    ("without/no/hide/drop line number+", &[("grep", "", "-n"), ("rg", "-N", "-n"), ("cat", "", "-n")]),
    (
        "line number+, number lines/them, numbered",
        &[("grep", "-n", ""), ("rg", "-n", "-N"), ("cat", "-n", "")],
    ),
    ("without/no/hide/drop file? name+/filename+", &[("grep", "-h", "-H"), ("rg", "-I", "-H")]),
    (
        "files without/lacking it/match+, files that dont match/contain/have it?",
        &[("grep", "-L", "-l -n -c"), ("rg", "--files-without-match", "-l -n -c")],
    ),
    (
        NAMES_ONLY,
        &[
            ("grep", "-l", "-n -c -o -h -A -B -C"),
            ("rg", "-l", "-n -c -o -A -B -C"),
            ("ls", "", "-l -h -s"),
            ("git diff", "--name-only", "--stat"),
            ("git show", "--name-only", "--stat"),
        ],
    ),
    ("which files, only files", &[("grep", "-l", "-n -c -o -h -A -B -C"), ("rg", "-l", "-n -c -o -A -B -C")]),
    ("only matching/matched part+/text, only match itself", &[("grep", "-o", ""), ("rg", "-o", "")]),
    (
        "count/counts them/matches? per/by file, how many per file, how many in each file",
        &[("grep", "-c", "-n -l"), ("rg", "-c", "-n -l")],
    ),
    (
        "invert/inverted/inverse/opposite match?, lines/ones that dont match, non matching",
        &[("grep", "-v", ""), ("rg", "-v", "")],
    ),
    ("skip/ignore/without/no/except binary/binaries file+?", &[("grep", "-I", "-a")]),
    (
        "include/including ignored file+?, ignored file+/ones? too",
        &[("rg", "--no-ignore", ""), ("fd", "--no-ignore", ""), ("git status", "--ignored", "")],
    ),
    (
        "without/no/hide/skip/except hidden/dotfiles ones/file+?",
        &[("ls", "", "-a -A"), ("rg", "", "--hidden"), ("tree", "", "-a"), ("fd", "", "--hidden")],
    ),
    (HIDDEN_TOO, &[("ls", "-A", ""), ("rg", "--hidden", ""), ("tree", "-a", ""), ("fd", "--hidden", "")]),
    (SHALLOW, &[("ls", "", "-R"), ("rg", "--max-depth=1", "--max-depth"), ("du", "-d1", "-d -s")]),
    (
        RECURSIVE,
        &[
            ("ls", "-R", "-d"),
            ("grep", "-r", "-R"),
            ("rg", "", "--max-depth"),
            ("du", "", "-s -d"),
            ("cp", "-r", ""),
            ("chmod", "-R", ""),
        ],
    ),
    (HUMAN, &[("ls", "-l -h", ""), ("du", "-h", "-k -m"), ("df", "-h", "-k -m"), ("free", "-h", "-k -m -g")]),
    ("in mb/megabytes", &[("du", "-m", "-h -k"), ("df", "-m", "-h -k"), ("free", "-m", "-h -k -g")]),
    (WITH_SIZES, &[("ls", "-l -h", "-1")]),
    (DETAILS, &[("ls", "-l", "-1"), ("git log", "", "--oneline")]),
    ("with/and date+/permission+/owner+/time+", &[("ls", "-l", "-1")]),
    ("one per line", &[("ls", "-1", "-C")]),
    ("only total, total only", &[("du", "-s", "-d -a")]),
    ("with/and/add/plus grand? total", &[("du", "-c", "")]),
    ("files too, include/including files", &[("du", "-a", "-s")]),
    ("follow/following it/along?, keep following/watching, live, as it grows", &[("tail", "-f", "")]),
    ("words instead, count words, in words", &[("wc", "-w", "-l -c -m")]),
    ("lines instead, count lines", &[("wc", "-l", "-w -c -m")]),
    (
        "oneline/compact/short/shorter/brief, one line each/per? commit?",
        &[("git log", "--oneline", "--format"), ("git status", "--short", "")],
    ),
    ("with/and/show/include diff+/patch+/changes", &[("git log", "-p", "")]),
    (
        "with/and/show/include changed? files changed?, which files changed?",
        &[("git log", "--name-only", "")],
    ),
    (
        "stat/stats/diffstat/summary",
        &[
            ("git log", "--stat", ""),
            ("git diff", "--stat", "--name-only"),
            ("git show", "--stat", "--name-only"),
        ],
    ),
    ("with/and/show date+", &[("git log", "--format=reference", "--oneline --format")]),
    ("per/each subfolder/folder/subdirectory/directory", &[("du", "-d1", "-s -d")]),
    ("graph", &[("git log", "--graph", "")]),
    ("all/every branch+", &[("git log", "--all", "")]),
    ("no/without/except/skip/excluding merge+ commits?", &[("git log", "--no-merges", "--merges")]),
    ("merge+ commits?", &[("git log", "--merges", "--no-merges")]),
    ("staged ones/changes?", &[("git diff", "--staged", "")]),
    (
        "ignore/ignoring whitespace/spaces, ignore/ignoring white space",
        &[("git diff", "-w", ""), ("git show", "-w", ""), ("diff", "-w", "")],
    ),
    ("as tree", &[("ps", "--forest", "")]),
];

pub fn flip(w: &mut Words, draft: &mut Draft) -> Option<()> {
    let flipped = SWITCHES
        .iter()
        .filter_map(|&(wish, flips)| w.attempt(|w| w.take(wish).then(|| apply(flips, draft))?));
    (flipped.count() > 0).then_some(())
}

fn apply(flips: &[Flip], draft: &mut Draft) -> Option<()> {
    let programs: Vec<_> = flips.iter().map(|&(program, ..)| program).collect();
    let is_filter = |at| at > 0 && draft.call(at).is_some_and(|call| call.name() == "grep");
    // A grep that only picks lines has no files to name or to descend into.
    let is_fed = (0..draft.commands.len()).any(is_filter) && draft.source() != "grep";
    draft.edit(&programs, |call| {
        let &(_, gained, lost) = flips.iter().find(|(program, ..)| *program == call.name())?;
        if is_fed && call.name() == "grep" && ["-l", "-L", "-r"].contains(&gained) {
            return None;
        }
        call.remove(lost);
        call.add(gained);
        call.stage.problems.is_empty().then_some(())
    })
}

#[test]
fn every_flag_is_in_the_catalogue() {
    let catalog = crate::catalog::Catalog::builtin();
    for (program, gained, lost) in SWITCHES.iter().flat_map(|(_, flips)| *flips) {
        for flag in gained.split_whitespace().chain(lost.split_whitespace()) {
            let name = flag.split(['=', '1']).next().unwrap();
            let entry = catalog.get(program).unwrap();
            assert!(entry.flag(flag).or(entry.flag(name)).is_some(), "{program} {flag}");
        }
    }
}
