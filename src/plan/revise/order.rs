//! The order of the output: by the program's own flags where it has them, and by `sort` otherwise.

use super::call::Call;
use super::draft::{Draft, Role};
use super::{INSTEAD, amount, find};
use crate::catalog::Flavour;
use crate::english::lexicon::{LARGEST, NEWEST, OLDEST, SMALLEST, SORT};
use crate::english::{Concept, Words};
use crate::queries::build::{cmd, words};
use crate::queries::slots::quantity::{number, ordinal};
use crate::queries::slots::reduction::{Direction, SEVERAL, direction, superlative};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Key {
    Name,
    Size,
    Time,
    Cpu,
    Memory,
    Number,
    Column(u64),
}

const KEYS: [(Concept, Key); 6] = [
    ("by file? name+/path, alphabetically/alphabetical/alphabetize/alphabetise order?", Key::Name),
    ("by file? size+", Key::Size),
    ("by modification/modified/last? time/date/age/mtime/modified modified?, chronologically", Key::Time),
    ("by/most cpu/processor use/usage?", Key::Cpu),
    ("by/most memory/mem/ram use/usage?", Key::Memory),
    ("numerically/numeric, by number/count/value, as numbers", Key::Number),
];
const RANKS: [(Concept, (Key, Direction)); 4] = [
    (LARGEST, (Key::Size, Direction::Down)),
    (SMALLEST, (Key::Size, Direction::Up)),
    (NEWEST, (Key::Time, Direction::Down)),
    (OLDEST, (Key::Time, Direction::Up)),
];
const REVERSE: Concept =
    "reverse/reversed/backwards/flip/flipped order?, other/opposite way/order round/around?";

pub fn sort(w: &mut Words, draft: &mut Draft) -> Option<()> {
    let ranked = w.find(|c| {
        let ((key, direction), count) = superlative(c, &RANKS)?;
        c.maybe("ones/file+/folder+/commit+");
        Some(match c.pick(&[("first, on/at top", false), ("last, at bottom/end", true)]) {
            Some(is_last) => (key, if is_last { opposite(direction) } else { direction }, count),
            None if keeps_limit(c.words, draft) => (key, direction, count),
            None => (
                key,
                direction,
                count.or(Some(if c.words.said("ones/files/folders/commits") { SEVERAL } else { 1 })),
            ),
        })
    });
    let column = w.find(|c| {
        c.eat("by/on")?;
        let before = ordinal(c);
        c.eat("column/field/col").and_then(|()| before.or_else(|| number(c))).map(Key::Column)
    });
    let key = column.or_else(|| w.pick(&KEYS)).or(ranked.map(|(key, ..)| key));
    let is_numeric = column.is_some() && w.take(KEYS[5].0);
    // `reverse` is left to its own rule, which turns round whatever order this one sets.
    let stated = if w.has(REVERSE) { None } else { direction(w) };
    let stated = stated.or(ranked.map(|(_, direction, _)| direction));
    let is_asked = w.take(SORT);
    match key {
        Some(key) => by_key(key, stated, is_numeric, w, draft)?,
        None if draft.position(Role::Sort).is_some() => {
            turn(stated, draft).filter(|()| is_asked || stated.is_some())?
        }
        None if is_asked || stated.is_some() => {
            let key = match draft.source() {
                "du" => Key::Size,
                "wc" => Key::Number,
                _ if draft.call(draft.commands.len() - 1).is_some_and(|call| is_tally(&call)) => Key::Number,
                _ => Key::Name,
            };
            by_key(key, stated, false, w, draft)?;
        }
        None => return None,
    }
    match ranked {
        Some((_, Direction::Up, Some(_))) if draft.source() == "git log" => None,
        Some((.., Some(count))) if draft.source() == "git log" => draft.edit_at(0, |log| {
            log.set("-n", &count.to_string());
            Some(())
        }),
        Some((.., count @ Some(_))) => amount::set_limit(Some("head"), count, w, draft),
        _ => Some(()),
    }
}

/// `the smallest instead` keeps the number that the command has.
fn keeps_limit(w: Words, draft: &Draft) -> bool {
    draft.position(Role::Limit).is_some() && (w.said(INSTEAD) || w.said("ones"))
}

pub fn largest_first(w: &Words, draft: &mut Draft) -> Option<()> {
    by_key(Key::Size, None, false, w, draft)
}

fn is_tally(call: &Call) -> bool {
    call.name() == "uniq" && call.has("-c")
}

fn opposite(direction: Direction) -> Direction {
    if direction == Direction::Up { Direction::Down } else { Direction::Up }
}

/// Gives the pipeline's `sort` a direction.
fn turn(direction: Option<Direction>, draft: &mut Draft) -> Option<()> {
    draft.edit_at(draft.position(Role::Sort)?, |sort| {
        match direction {
            Some(Direction::Down) => sort.add("-r"),
            Some(Direction::Up) => sort.remove("-r"),
            None => {}
        }
        Some(())
    })
}

fn by_key(key: Key, stated: Option<Direction>, is_numeric: bool, w: &Words, draft: &mut Draft) -> Option<()> {
    let is_measure = matches!(key, Key::Size | Key::Time | Key::Cpu | Key::Memory);
    let direction = stated.unwrap_or(if is_measure { Direction::Down } else { Direction::Up });
    let is_down = direction == Direction::Down;
    let source = if draft.is_plain() { draft.source() } else { "" };
    let is_gnu = Flavour::HOST == Flavour::Gnu;
    let sort = match (source, key) {
        ("ls", Key::Name | Key::Size | Key::Time)
        | ("ps", Key::Cpu | Key::Memory | Key::Size)
        | ("git log", Key::Time) => {
            draft.remove(Role::Sort);
            return draft.edit_at(0, |call| by_own_flags(call, key, is_down));
        }
        ("du", Key::Size) if draft.call(0)?.has("-h") => "-h",
        ("du" | "wc", Key::Size | Key::Number) | (_, Key::Number) => "-n",
        ("du" | "wc", Key::Name) => "-k2",
        ("find", Key::Size) => find::relist(draft, words("-exec du -sh {} +")).map(|()| "-h")?,
        ("find", Key::Time) if is_gnu => {
            find::relist(draft, vec!["-printf".into(), r"%TF %TT %p\n".into()]).map(|()| "")?
        }
        ("find", Key::Name) => find::relist(draft, Vec::new()).map(|()| "")?,
        (_, Key::Name | Key::Column(_)) => "",
        // With no column of sizes to go by, `biggest first` is about the numbers that are already sorted.
        (_, Key::Size) if draft.call(draft.position(Role::Sort)?)?.has("-n -h -g") => {
            return turn(Some(direction), draft);
        }
        _ => return None,
    };
    if draft.position(Role::Sort).is_none() {
        (!draft.has_heading() && source != "git log").then_some(())?;
        draft.insert(Role::Sort, cmd("sort"), w)?;
    }
    let is_csv = |word: &crate::syntax::Word| word.as_str().is_some_and(|word| word.ends_with(".csv"));
    let has_commas = draft.commands[0].words.iter().any(is_csv) && draft.is_plain();
    draft.edit_at(draft.position(Role::Sort)?, |call| {
        if let Key::Column(column) = key {
            if has_commas && !call.has("-t") {
                call.set("-t", ",");
            }
            call.set("-k", &format!("{column},{column}"));
        } else {
            call.remove(if key == Key::Number { "-h -g -V" } else { "-n -h -g -V -k" });
        }
        if is_down {
            call.add("-r")
        } else {
            call.remove("-r")
        }
        call.add(if is_numeric { "-n" } else { sort });
        Some(())
    })
}

fn by_own_flags(call: &mut Call, key: Key, is_down: bool) -> Option<()> {
    match (call.name(), key) {
        ("ls", _) => {
            call.remove("-S -t -r -X -U --sort");
            call.add(if key == Key::Size {
                "-S"
            } else if key == Key::Time {
                "-t"
            } else {
                ""
            });
            call.add(if is_down == (key == Key::Name) { "-r" } else { "" });
        }
        ("ps", _) if Flavour::HOST == Flavour::Gnu => {
            let column = if key == Key::Cpu { "%cpu" } else { "%mem" };
            call.set("--sort", &format!("{}{column}", if is_down { "-" } else { "" }));
        }
        ("ps", _) if is_down => {
            call.remove("-r -m");
            call.push([if key == Key::Cpu { "-r" } else { "-m" }]);
        }
        ("git log", _) if is_down => call.remove("--reverse"),
        ("git log", _) if !call.has("--graph") => call.add("--reverse"),
        _ => return None,
    }
    Some(())
}

pub fn reverse(w: &mut Words, draft: &mut Draft) -> Option<()> {
    w.take(REVERSE).then_some(())?;
    let own = draft.is_plain().then_some(0).filter(|_| matches!(draft.source(), "ls" | "git log" | "ps"));
    let Some(at) = draft.position(Role::Sort).or(own) else {
        let backwards = cmd(w.ground().gnu_or_bsd("tac", "tail -r"));
        return draft.insert(Role::Count, backwards, w).filter(|()| !draft.has_heading());
    };
    draft.edit_at(at, |call| {
        match call.value("--sort").filter(|_| call.name() == "ps").map(String::from) {
            Some(key) => {
                call.set("--sort", &key.strip_prefix('-').map_or_else(|| format!("-{key}"), Into::into))
            }
            None if call.name() == "ps" || call.has("--graph") => return None,
            None if call.has("--reverse") => call.remove("--reverse"),
            None => call.add(if call.name() == "git log" { "--reverse" } else { "-r" }),
        }
        Some(())
    })
}
