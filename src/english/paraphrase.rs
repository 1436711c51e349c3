//! Roundabout ways to say what the lexicon has a word for.

use super::{Concept, Sentence, Token};

/// What to read, and the phrases that mean it. A hyphen joins the words of a key.
const PARAPHRASES: &[(&str, Concept)] = &[
    (
        "this-folder",
        "folder/directory/dir i/we am/are in now/currently?, \
        folder/directory/dir im/were in now/currently?, \
        this/current whole/entire/very/same folder/directory/dir, \
        whole/entire current folder/directory/dir",
    ),
    (
        "recursively",
        "in/across/through all these/those folders/directories, \
        in any of these/those folders/directories, \
        or/and in folders/directories inside/below/within/under it/them/here?, \
        even/including ones/those in folders/subfolders inside/below/within? it/them?, \
        including/counting/and folders/directories inside/below/within it/them/here?, \
        if you count all folders/subfolders, counting subfolders/subdirectories, \
        or any/its subfolder+/subdirectory+/subdir+, or any of its subfolders/subdirectories, \
        in all folders/directories inside/below/within it/them/here?, \
        and all/any of its subfolders/subdirectories",
    ),
    (
        "top-level-only",
        "not ones/those/whats inside/in/within them/subfolders/folders, \
        without going/looking inside/into them/folders, \
        dont go/look inside/into them/folders/other folders?, not folders inside it/them",
    ),
    ("in", "that/which is/are in/inside, thats in/inside, written in/inside, sitting in/inside"),
    (
        "ignoring-case",
        "capital/capitals letters? too, capital/big or small letters, \
        with or without capitals/caps, if it has capitals, whether or not its capitalized/capitalised, \
        capitals/caps dont matter, dont care about capitals/caps, \
        dont care about big/capital or small letters, upper and lower case alike",
    ),
    (
        "any-extension",
        "i dont know ending/extension, i forgot/forget ending/extension, \
        not sure about/of ending/extension, any/whatever ending",
    ),
    ("alphabetically", "abc order, alphabet order, by alphabet"),
    ("once", "one/1/single time"),
    ("twice", "two times"),
    ("different", "not same, not alike/identical/equal"),
    ("track", "keep~ track of, know about"),
    ("make", "make it so that?, set it so that?, change it so that?"),
    ("full-path", "whole/full/complete/exact/absolute address/location, whole/entire path"),
    (
        "line-numbers",
        "number+ next/beside to? each/every line, number+ in front of each/every line, \
        number+ on/for each/every line, numbers on/down side/left, each/every line numbered",
    ),
    ("largest", "most big/large/heavy"),
    ("smallest", "most small/little"),
    ("newest", "most new"),
    ("oldest", "most old"),
    ("older-than", "more old than/then"),
    ("newer-than", "more new than/then"),
    ("how-big", "how much big/heavy/large"),
    ("keep-original", "original must/should stay/remain"),
    ("more-than", "more big/large/heavy than/then, like/say more/bigger/larger than, like/say over/above"),
    ("less-than", "more small/little than/then, like/say less/smaller than, like/say under/below"),
    (
        "human-readable",
        "i/we can understand, i/we can read easily, easy to read/understand, like kb/mb and/or mb/gb, \
        in kb/mb and/or mb/gb",
    ),
    (
        "permissions",
        "who is allowed to read/write/change/run/open/edit or/and? read/write/change/run/open/edit?",
    ),
    (
        "uncommitted",
        "git has/hasnt not? saved/recorded yet?, not saved in/to git yet?, \
        havent saved in/to git yet?",
    ),
    ("python3", "python 3"),
    (
        "want",
        "boss/teacher/tutor/client/manager/colleague/coworker/professor/customer/supervisor/lead/auditor/support \
 wants/needs, boss/teacher/client/manager/colleague/support asked/asks for",
    ),
];

/// The tokens with each such phrase made into one, or `None` if there is none. Its text stays as typed, so a
/// commit message or a line to append comes out unchanged.
pub fn plainly(sentence: &Sentence) -> Option<Vec<Token>> {
    reword(sentence, PARAPHRASES, u64::MAX)
}

/// The same for any table, but only where a phrase has a word in the set `among`. An empty key drops its phrase.
pub fn reword(sentence: &Sentence, table: &[(&str, Concept)], among: u64) -> Option<Vec<Token>> {
    let starts = table.iter().fold(0, |all, (_, concept)| all | sentence.starts(concept));
    let (mut tokens, mut at, mut is_changed) = (Vec::<Token>::new(), 0, false);
    while let Some(first) = sentence.tokens.get(at).filter(|_| starts != 0) {
        let spans = table.iter().filter_map(|&(key, concept)| Some((sentence.span(concept, at, 0)?, key)));
        let found = spans.filter(|(span, _)| span & among != 0).max();
        let (length, key) = found.map_or((1, &*first.key), |(span, key)| (span.count_ones() as usize, key));
        let phrase = &sentence.tokens[at..at + length];
        let text = phrase.iter().map(|token| token.text.as_str()).collect::<Vec<_>>().join(" ");
        let pause = phrase[length - 1].pause;
        if found.is_none() || !key.is_empty() {
            let closers = phrase[length - 1].closers.clone();
            tokens.push(Token { text, key: key.into(), literal: first.literal, pause, closers });
        } else if let Some(before) = tokens.last_mut() {
            before.pause |= pause;
        }
        is_changed |= found.is_some();
        at += length;
    }
    is_changed.then_some(tokens)
}
