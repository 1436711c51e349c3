//! Orders that have no verb.

use super::{Planner, Reread};
use crate::english::{Concept, Cursor, Sentence, Token, Words, is_form};
use crate::queries::slots::{mode, path};

const QUESTION: Concept = "what/whats/which/who/why/where/how/should/does/is/are/find/list/show";
const MADE: Concept =
    "backup/copy/tarball/tar/zip/tar.gz/tgz/archive/symlink/link/branch/tag/folder+/directory+/dir+/file+";
const SORT_OF: Concept = "a/an/one/two/three/four/2/3/4/new/plain/uncompressed/compressed/gzipped/empty/blank/fresh, \
    symbolic/hard/single/quick/git/temporary";
const DONE: [(Concept, &str); 11] = [
    ("deleted/removed/gone/erased", "delete"),
    ("moved", "move"),
    ("copied", "copy"),
    ("renamed", "rename"),
    ("zipped up?", "zip"),
    ("compressed/gzipped", "gzip"),
    ("extracted/unpacked/unzipped", "extract"),
    ("emptied/truncated/cleared", "empty"),
    ("staged", "stage"),
    ("backed up", "backup"),
    ("replaced/changed", "replace"),
];

/// Gives the verb, with any words that go with it, and claims the words that stood for it.
type Reader = fn(&mut Words) -> Option<&'static str>;

pub fn with_verb(_: Planner, sentence: &Sentence, _: &[String]) -> Vec<Reread> {
    let words = Words::new(sentence);
    let readers: [Reader; 4] = [thing, wish, shorthand, conversion];
    let order = |read: Reader| {
        let mut w = words;
        let verb = read(&mut w)?;
        let order: Vec<_> =
            verb.split(' ').map(Token::word).chain(w.left_over().into_iter().cloned()).collect();
        let trace = format!("implied:{}", order[0].key);
        Some(Reread::new(order, trace))
    };
    readers.into_iter().filter(|_| !words.opens_with(QUESTION)).filter_map(order).collect()
}

fn wants(w: &mut Words) -> bool {
    let opening =
        |c: &mut Cursor| c.is_opening().then(|| c.eat("i/we want/need, want/need, id like, give/get me"))?;
    w.find(opening).is_some() && !w.said("know/see")
}

/// `i want a backup of notes.txt`, `a link called latest`, `docs as handover.zip`.
fn thing(w: &mut Words) -> Option<&'static str> {
    let is_wanted = wants(w);
    let is_first =
        |c: &mut Cursor| (c.is_opening() || c.follows("want/need/like/me")) && c.skip(SORT_OF).is_at(MADE);
    let opens_with_noun = { *w }.find(|c| is_first(c).then_some(())).is_some();
    let is_new_archive = |token: &&Token| {
        token.extension().is_some_and(|end| is_form("zip/tar/tgz/gz/xz/bz2", end))
            && w.ground().resolve(&token.text).is_none()
    };
    let is_named =
        w.said("called/named/->, call/name it") || w.opens_with("blank/empty/new file/folder/directory");
    let is_new = w.said(
        "backup/copy/tarball/zip/archive of, new/two/three/four/2/3/4 empty? folder+/directory+/dir+/file+, \
 temporary folder/directory/dir/file",
    );
    let is_order = (opens_with_noun && (is_named || (is_wanted && is_new))) || path::is_new_file(*w);
    (is_order || w.left_over().iter().any(is_new_archive)).then_some("create")
}

/// `run.sh should be executable`, `i want notes.txt moved to docs`.
fn wish(w: &mut Words) -> Option<&'static str> {
    let is_wanted = wants(w);
    let is_denied = w.take("shouldnt/mustnt be, should/must not/never be, should no longer be");
    let is_wished = w.take("should/must/to be, need/needs/has/have to be");
    let done = w.find(|c| {
        (c.previous()?.looks_like_path() || c.follows("be/folder/directory/files/it"))
            .then(|| c.pick(&DONE))?
    });
    let done = done.or(w.said("be called/named").then_some("rename"));
    let done = done.or_else(|| w.take("should/must go").then_some("move"));
    let is_wished = is_wished || w.said("should/must go");
    let is_state =
        w.said("executable/readable/writable/private, read only") || { *w }.find(mode::octal).is_some();
    match done {
        _ if !(is_wanted || is_wished || is_denied) || w.said("that/which") => None,
        Some(verb) => (!is_denied).then_some(verb),
        None => is_state.then_some(if is_denied { "make not" } else { "make" }),
    }
}

/// `notes.md to a word document`.
fn conversion(w: &mut Words) -> Option<&'static str> {
    { *w }.find(|c| {
        let is_file = c.is_opening() && c.token()?.extension().is_some();
        (is_file && c.is_at("to/as/into/->")).then_some("convert")
    })
}

/// `+x run.sh`, `docs to 700`, `notes.txt: milk -> tea`.
fn shorthand(w: &mut Words) -> Option<&'static str> {
    let is_mode = |c: &mut Cursor| {
        c.peek().is_some_and(|token| c.is_opening() && token.text.ends_with("+x"))
            || (c.follows("to/->") && mode::octal(c).is_some())
    };
    { *w }.find(|c| is_mode(c).then_some("chmod")).or(w.said("->").then_some("replace"))
}
