//! Which words a `not` or a `without` reaches. The build script shares this file, so it leans on no lexicon.

/// These reach the next word alone: in `dont lose my edits` the edits are wanted.
const OF_VERBS: &str =
    "dont doesnt didnt wont cant cannot couldnt shouldnt never isnt arent wasnt werent hasnt havent";
/// These reach all of a noun phrase.
const OF_NOUNS: &str = "no not non without except excluding besides minus neither nor sans";
/// These do so before `of`, `from` or `than`.
const OF_PAIRS: &str = "instead rather other apart aside";
const SKIPPED: &str = "a an the any my our this that these those it its them of for than from to be been being get \
    want need have even actually really ever yet also just";
const ENDS: &str = "and but then so in into on onto at to from for as with under because please";
/// After `all` or `everything`, a `but` is `except` unless one of these follows.
const RESUMES: &str =
    "not dont do no without keep leave only just also with i it make ask skip show stay as in";

fn is(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

/// For each word, the position of the word that denies it. A word comes with whether a pause follows it.
pub fn negators(words: &[(&str, bool)]) -> Vec<Option<usize>> {
    let mut found = vec![None; words.len()];
    let word = |at: usize| words.get(at).map_or("", |(word, _)| word);
    for (at, &(key, pauses)) in words.iter().enumerate() {
        let is_exception = || {
            words[..at].iter().any(|(earlier, _)| is("all every everything anything", earlier))
                && !is(RESUMES, word(at + 1))
        };
        let is_pair = || is(OF_PAIRS, key) && is("of from than", word(at + 1));
        // In `I dont need the branch, delete it` the branch is what the request is about.
        let is_disowned = is("need want use", word(at + 1)) && word(at + 2) != "to" && at == 1;
        if pauses
            || is_disowned
            || !(is(OF_VERBS, key) || is(OF_NOUNS, key) || is_pair() || (key == "but" && is_exception()))
        {
            continue;
        }
        let Some(first) = (at + 1..words.len()).find(|&next| !is(SKIPPED, word(next)) || words[next].1)
        else {
            continue;
        };
        let after_auxiliary = key == "not" && at > 0 && is("do does did should must can will", word(at - 1));
        let is_verb = is(OF_VERBS, key) || after_auxiliary || word(first).ends_with("ing");
        let ends = |&next: &usize| is_verb || words[next - 1].1 || is(ENDS, word(next));
        let end = (first + 1..words.len()).find(ends).unwrap_or(words.len());
        found[first..end].fill(Some(at));
    }
    found
}

#[test]
fn a_denial_reaches_its_verb_or_its_noun_phrase() {
    let denied = |text: &'static str| {
        let words: Vec<_> =
            text.split(' ').map(|word| (word.trim_end_matches(','), word.ends_with(','))).collect();
        let reached = negators(&words).into_iter().zip(&words).filter(|(by, _)| by.is_some());
        reached.map(|(_, (word, _))| *word).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(denied("undo it but dont lose my edits"), "lose");
    assert_eq!(denied("bump it with no git commit or tag, please"), "git commit or tag");
    assert_eq!(denied("untrack it without deleting the file"), "deleting");
    assert_eq!(denied("delete all branches but main"), "main");
    assert_eq!(denied("delete all branches but keep main"), "");
    assert_eq!(denied("use tabs instead of spaces in it"), "spaces");
}
