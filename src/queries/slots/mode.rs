//! Permissions in words.

use crate::english::{Concept, Cursor, Words};
use crate::ground::Ground;
use crate::queries::build::words;
use crate::syntax::Word;

pub(super) const WHO: [(Concept, &str); 4] = [
    ("everyone/everybody/anyone/anybody/nobody else, no one else, rest, other users/people", "go"),
    ("others/other/world", "o"),
    ("group, group members", "g"),
    ("owner/me/myself/i/user, file owner", "u"),
];
const EVERYONE: Concept = "everyone/everybody/anyone/anybody/nobody, all users, for/by/to all, no one";
pub(super) const RIGHTS: [(Concept, &str); 5] = [
    ("full access/permission+/rights/control, rwx, all permissions/access/rights, everything", "rwx"),
    ("rw", "rw"),
    ("read/readable/reading/view", "r"),
    ("write/writable/writeable/writing/written/edit/editable/modify", "w"),
    ("execute/executable/executables/exec/executed/execution/run/runnable/x/enter", "x"),
];
const READ_ONLY: Concept = "read only, readonly, write protect~, unwritable";

pub fn octal(c: &mut Cursor) -> Option<String> {
    let is_octal = |text: &&String| (3..=4).contains(&text.len()) && text.chars().all(|c| c.is_digit(8));
    c.read(|token| Some(&token.text).filter(is_octal).cloned())
}

/// A right that a file grants, as a test.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Access {
    Granted { who: &'static str, right: &'static str },
    ReadOnly,
    Private,
}

impl Access {
    pub fn find_test(&self, ground: &Ground) -> Vec<Word> {
        match self {
            Self::Granted { who, right } => vec!["-perm".into(), format!("-{who}+{right}").into()],
            Self::ReadOnly => words("-not -perm -u+w"),
            Self::Private => words(ground.gnu_or_bsd("-not -perm /077", "-not -perm +077")),
        }
    }
}

/// `executable`, `world-writable`, `that anyone can write to`, `readable only by me`.
pub fn access(c: &mut Cursor) -> Option<Access> {
    let who = |c: &mut Cursor| {
        let found =
            c.pick(&WHO).or_else(|| c.eat("everyone/everybody/anyone/anybody/all users?").map(|()| "o"))?;
        Some(if found == "go" { "o" } else { found })
    };
    if c.maybe(
        "private, only readable/accessible by/to owner/me, readable/accessible only by/to owner/\
        me, only owner/i can read/access",
    ) {
        return Some(Access::Private);
    }
    if c.maybe(READ_ONLY) {
        return Some(Access::ReadOnly);
    }
    if let Some(who) =
        c.pick(&[("setuid/suid bit? set?", "u"), ("setgid/sgid bit? set?", "g"), ("sticky bit? set?", "o")])
    {
        return Some(Access::Granted { who, right: if who == "o" { "t" } else { "s" } });
    }
    if c.follows("human") || (c.is_at("readable") && c.words.said("size+/du")) {
        return None;
    }
    let is_inverted = c.maybe("can be?");
    let before = c.attempt(|c| who(c).filter(|_| !c.follows("all/me")));
    let can = before.is_some() && (is_inverted || c.maybe("can/could/may"));
    let is_adjective =
        c.sees("readable/writable/writeable/executable/executables/runnable, read/written/executed/run by");
    let right = c.pick(&RIGHTS[2..])?;
    let has_noun = c.maybe("permission+/bit+/access/flag set?");
    let after = c.attempt(|c| c.eat("by/for/to").and_then(|()| who(c)));
    (can || is_adjective || has_noun).then(|| Access::Granted { who: before.or(after).unwrap_or("u"), right })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Piece {
    Who(&'static str),
    Right(&'static str),
}

/// People and their rights, in the order that each clause names them.
#[derive(Default)]
struct Clause {
    who: String,
    rights: String,
}

/// The mode for `chmod` that the request describes.
pub fn change(w: &mut Words, is_folder: bool) -> Option<String> {
    let is_symbolic = |text: &&String| {
        text.contains(['+', '-', '=']) && text.chars().all(|c| "ugoa+-=rwxXst,".contains(c)) && text.len() > 1
    };
    if let Some(typed) =
        w.find(octal).or_else(|| w.find(|c| c.read(|token| Some(&token.text).filter(is_symbolic).cloned())))
    {
        return Some(if typed.starts_with('-') { format!("a{typed}") } else { typed });
    }

    if !w.said("else")
        && w.take(
            "nobody can change/edit/modify/write/overwrite, no one can change/edit/modify/write/overwrite",
        )
    {
        w.take("not even me, only read, read only");
        return Some("a-w".into());
    }
    let is_private = w.take("private, lock~ down, locked/lock");
    let is_only = w.take("only/alone") || w.said("just me/i/owner") || w.said("nobody/no one? else");
    let denies = w.take(
        "remove/revoke/strip/drop/deny/disallow/unset/clear/stop/prevent/not/non/no/cant/\
        cannot/shouldnt/longer, take/taking away?, away/off, turn off",
    ) || (w.said("nobody, no one") && !w.said("else"));
    if w.said(READ_ONLY) && !w.has("owner/me/group/others/else") {
        w.absorb(&[READ_ONLY, EVERYONE, "read"]);
        return (!denies).then(|| "a-w".into());
    }
    let clauses = clauses(w);
    match clauses.as_slice() {
        [] => is_private.then(|| "go-rwx".into()),
        [Clause { who, rights }] if is_private || (is_only && who == "u") => private(rights, is_folder, w),
        [own, rest] if own.who == "u" && rest.rights.is_empty() && (denies || is_only) => {
            private(&own.rights, is_folder, w)
        }
        [_] if denies && is_only => None,
        [Clause { who, rights }] if denies => {
            let rights = if rights.is_empty() && !who.is_empty() { "rwx" } else { rights };
            Some(format!("{}-{rights}", if who.is_empty() { "a" } else { who }))
                .filter(|_| !rights.is_empty())
        }
        [Clause { who, rights }] if !rights.is_empty() && !w.said(READ_ONLY) => {
            Some(format!("{}+{rights}", if who.is_empty() && rights != "x" { "u" } else { who }))
        }
        [_] => None,
        several => exact(several).filter(|_| !denies),
    }
}

fn private(rights: &str, is_folder: bool, w: &Words) -> Option<String> {
    Some(
        match rights {
            "x" if is_folder => "700",
            "x" => "u+x,go-x",
            "w" => "u+w,go-w",
            "r" if w.said(READ_ONLY) => "400",
            "rw" if !is_folder => "600",
            "rwx" => "700",
            "" | "r" | "rw" => "go-rwx",
            _ => return None,
        }
        .into(),
    )
}

fn exact(clauses: &[Clause]) -> Option<String> {
    let mut parts = Vec::new();
    for (index, Clause { who, rights }) in clauses.iter().enumerate() {
        let has_group = clauses.iter().any(|clause| clause.who.contains('g') && clause.who != "go");
        let who = match who.as_str() {
            "" => return None,
            "a" if index > 0 && has_group => "o",
            "a" if index > 0 => "go",
            "go" if has_group => "o",
            "o" if !has_group => "go",
            who => who,
        };
        let adds = clauses[..index].iter().any(|clause| clause.who == "a");
        parts.push(format!("{who}{}{rights}", if adds { '+' } else { '=' }));
    }
    Some(parts.join(","))
}

fn clauses(w: &mut Words) -> Vec<Clause> {
    let pieces = w.find_all(|c| {
        if c.is_at("everything in/inside/under") {
            return None;
        }
        let right = c.pick(&RIGHTS).or_else(|| c.pick(&[("nothing/none", "")])).map(Piece::Right);
        right.or_else(|| {
            c.pick(&WHO)
                .or_else(|| {
                    c.attempt(|c| {
                        c.pick(&[(EVERYONE, "a")])
                            .filter(|_| !c.follows("all") || c.is_paused() || c.is_at("on/for/in"))
                    })
                })
                .map(Piece::Who)
        })
    });
    let is_who = |piece: &Piece| matches!(piece, Piece::Who(_));
    let mut clauses: Vec<Clause> = Vec::new();
    for (index, run) in pieces.chunk_by(|a, b| is_who(a) == is_who(b)).enumerate() {
        if index % 2 == 0 {
            clauses.push(Clause::default());
        }
        let letters: String =
            run.iter().map(|(Piece::Who(letters) | Piece::Right(letters))| *letters).collect();
        let among = |order: &str| order.chars().filter(|&letter| letters.contains(letter)).collect();
        match clauses.last_mut() {
            Some(clause) if run.iter().all(is_who) => clause.who = among("ugoa"),
            Some(clause) => clause.rights = among("rwx"),
            None => {}
        }
    }
    clauses
}
