//! Making folders and files.

use crate::queries::files::with_parent;
use crate::queries::prelude::*;
use crate::queries::slots::{mode, period};
use crate::syntax::{Redirect, Stream as Channel};

pub const RULES: &[Rule] = &[
    Rule::changes("temporary", "creates it under a fresh name and prints the name", CREATE)
        .needs(&["temporary/scratch file/folder/directory/dir, temp file"])
        .absorbs(&["new/empty/unique, print/show its? name/path"])
        .builds(|w| answer(cmd("mktemp").args(w.said(FOLDER).then_some("-d")))),
    Rule::changes("mkdir", "creates the folder", CREATE)
        .absorbs(&["new/empty/nested/parents/path/structure, including/with/and/creating missing? parent+/\
            intermediate folders/directories/dirs?, \
            as/if needed/necessary, if it/they doesnt/dont already? exist yet?, in one go, with space in? it/name?"])
        .builds(mkdir),
    Rule::changes("touch-time", "sets the modification time to now", "touch/update/bump/refresh/set/reset/backdate")
        .needs(&["timestamp+/mtime/touch/date/backdate, modification/modified time/date, last modified time/date"])
        .absorbs(&["current time/date, without changing content+/it"])
        .builds(|w| {
            let day = w.after("to", period::date).map(|day| format!("-t{}0000", day.strftime("%Y%m%d")));
            answer(cmd("touch").args(day).args(&path::some(w.find_all(path::existing))?))
        }),
    Rule::changes("create-file", "creates the file", CREATE)
        .absorbs(&["new/empty/blank/dummy/placeholder/zeros"])
        .builds(create_file),
    Rule::changes("write-text", "writes the text to the file", "write/put/save/echo/overwrite")
        .builds(write_text),
];

/// A name in a list of things to create, where even `in` is a name if a comma follows.
fn new_name(c: &mut Cursor) -> Option<Named> {
    let ground = c.words.ground();
    let is_listed = c.peek().is_some_and(|token| token.pause && token.is_plain())
        && !c.is_at("it/them/please/here/thanks");
    let is_prose = c.is_at(
        "with/without/called/named/if/including/and/under/containing/empty/nested/each/\
        move/copy/put/create/make",
    );
    if c.peek().is_some_and(|token| token.text.ends_with("..")) {
        return None;
    }
    if is_listed || (c.is_at("out/new") && (c.follows("and/called/named") || c.is_paused())) {
        return c.token().map(|token| Named::new(&token.text, ground));
    }
    path::fresh(c).filter(|_| !is_prose)
}

/// `Holiday Photos`: capitals show that the words are one name.
fn title(c: &mut Cursor) -> Option<Vec<Named>> {
    let word = |c: &mut Cursor| {
        c.read(|token| {
            (token.is_plain() && token.text.starts_with(char::is_uppercase)).then(|| token.text.clone())
        })
    };
    c.attempt(|c| {
        let mut title = vec![word(c)?];
        while let Some(more) = (!c.is_paused()).then(|| word(c)).flatten() {
            title.push(more);
        }
        (title.len() > 1 && !c.words.said("folders/directories/dirs"))
            .then(|| vec![Named::new(&title.join(" "), c.words.ground())])
    })
}

fn new_names(c: &mut Cursor) -> Option<Vec<Named>> {
    series(c).or_else(|| title(c)).or_else(|| c.list(new_name))
}

/// `file1.txt through file5.txt`.
fn series(c: &mut Cursor) -> Option<Vec<Named>> {
    const LONGEST: u64 = 40;
    let parts = |c: &mut Cursor| {
        let text = &c.token()?.text;
        let (stem, rest) = text.split_at(text.find(|c: char| c.is_ascii_digit())?);
        let (digits, ending) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
        Some((stem.to_string(), digits.len(), quantity::digits(digits)?, ending.to_string()))
    };
    c.attempt(|c| {
        let (stem, width, first, ending) = parts(c)?;
        let (other_stem, _, last, other_ending) = c.eat("to/through/thru, up to").and_then(|()| parts(c))?;
        let fits =
            stem == other_stem && ending == other_ending && (first + 1..first + LONGEST).contains(&last);
        let name = |number| Named::new(&format!("{stem}{number:0width$}{ending}"), c.words.ground());
        fits.then(|| (first..=last).map(name).collect())
    })
}

fn inside(w: &mut Words, names: Vec<Named>) -> Vec<Named> {
    match w.after(if w.opens_with("add") { "in/inside/under/to" } else { "in/inside/under/within/at" }, |c| {
        path::folder(c).or_else(|| { *c }.unknown().and_then(|_| path::fresh(c)))
    }) {
        Some(parent) => names.iter().map(|name| parent.child(&name.path, w.ground())).collect(),
        None => names,
    }
}

/// `out/`, or the `tests/unit` of `create tests/unit`.
fn is_folder_like(name: &Named, w: &Words) -> bool {
    let is_nested = name.parent().is_some() && !name.base().contains(|c: char| c.is_uppercase() || c == '.');
    name.path.ends_with('/') || (is_nested && w.opens_with("create/make, set up") && !w.said("empty/blank"))
}

fn mkdir(w: &mut Words) -> Option<Line> {
    let mode = w.after("mode/permission+/perms/chmod of?", mode::octal);
    let count = w.find(|c| number(c).filter(|_| c.sees(FOLDER) || c.sees("new/empty")));
    let called = |w: &mut Words| w.after(CALLED, new_names);
    let after_noun = |w: &mut Words| w.after(FOLDER, |c| new_names(c.skip("path/structure/tree/here")));
    let before_noun = |w: &mut Words| w.find(|c| c.list(new_name).filter(|_| c.maybe(FOLDER)));
    let nested = |w: &mut Words| {
        w.said("parent+/intermediate").then(|| {
            w.find(|c| {
                c.list(|c| c.peek().filter(|token| token.text.contains('/')).and_then(|_| new_name(c)))
            })
        })?
    };

    let bare = |w: &mut Words| {
        w.find(|c| c.list(new_name))
            .filter(|all| w.said("mkdir") || all.iter().all(|name| is_folder_like(name, w)))
    };
    let names = if w.has(FOLDER) {
        nested(w).or_else(|| called(w)).or_else(|| after_noun(w)).or_else(|| before_noun(w))?
    } else {
        bare(w)?
    };
    w.take(FOLDER);
    let names = inside(w, names);
    let is_deep = |name: &Named| name.parent().is_some_and(|parent| w.ground().kind(parent).is_none());
    let parents = (names.iter().any(is_deep) || w.said("if/parent+")).then_some("-p");
    count
        .is_none_or(|count| count as usize == names.len())
        .then(|| cmd("mkdir").args(parents).args(mode.map(|mode| format!("-m{mode}"))).args(&names).into())
}

fn create_file(w: &mut Words) -> Option<Line> {
    let text = w.after(
        "containing/saying/with, that says/contains, with text/content+/line/word+, \
        containing text/line/word+",
        |c| {
            let is_introduced = !c.follows("with") || c.peek()?.literal;
            c.text_until("in/inside").filter(|_| is_introduced).map(|found| c.closing("in/inside it", found))
        },
    );
    let size = w.find(quantity::bytes);
    let count = w.find(|c| number(c).filter(|_| c.sees("files/new/empty/blank")));
    let has_noun = w.take("file+, text file+") || w.said("touch");
    let is_called = w.take(CALLED);
    let fits = |c: &mut Cursor| {
        let is_name = c.peek()?.looks_like_path()
            || c.peek()?.text.starts_with('.')
            || (has_noun && is_called)
            || (has_noun && c.peek()?.is_marked() && !c.words.said("for/from"));
        new_name(c).filter(|name| is_name && name.kind.is_none() && !name.path.ends_with('/'))
    };
    let names = w.find(|c| {
        (!is_called || c.follows(CALLED) || c.follows("it/name/of"))
            .then(|| series(c).or_else(|| c.list(fits)))?
    })?;
    let names = [names, w.find_all(|c| fits(c).filter(|_| count.is_some()))].concat();
    let names = inside(w, names);
    let is_plain = has_noun
        || text.is_some()
        || w.said("empty/blank")
        || names.iter().all(|name| name.ends_with(&[".txt", ".md"]));
    if !is_plain
        || names.iter().any(|name| name.kind.is_some())
        || count.is_some_and(|count| count as usize != names.len())
    {
        return None;
    }
    let line = match (text, names.as_slice()) {
        (None, _) if size.is_some() => cmd("truncate -s").arg(size?.to_string()).args(&names),
        (Some(text), [name]) if size.is_none() => {
            print_line(&text).redirect(Redirect::Write(Channel::Out, name.word()))
        }
        (Some(_), _) => return None,
        (None, _) => cmd("touch").args(&names),
    };
    Some(with_parent(&names[0], line, w.ground()))
}

fn write_text(w: &mut Words) -> Option<Line> {
    let file = w.after("to/into/in", |c| {
        let is_file = c.skip("new/file/called/named").follows("file/called/named");
        path::fresh(c).filter(|file| (is_file || file.base().contains('.')) && !file.is_folder())
    })?;
    let text = w.find(|c| {
        let is_introduced = c.maybe("text/string/line/word+") || c.follows("echo/write");
        let first = c.peek().filter(|token| {
            token.literal || (is_introduced && { *c }.unknown().is_some() && !token.looks_like_path())
        })?;
        c.text_until("to/into/in").filter(|_| c.words.ground().kind(&first.text).is_none())
    })?;
    let may_replace = w.take("overwrite/overwriting/replacing it/contents?, replacing whats there");
    (file.kind.is_none() || may_replace)
        .then(|| print_line(&text).redirect(Redirect::Write(Channel::Out, file.word())).into())
}
