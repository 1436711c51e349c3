//! Gives meaning to the unquoted characters of a word: braces, a tilde and wildcards.

use super::lex::Atom;
use super::word::is_name;
use super::{Construct, Part, Word};

/// Braces always mean `review`. They are expanded only so that `rm -r /{etc,usr}` is seen to be dangerous.
const MAX_ALTERNATIVES: usize = 64;
/// The longest `[...]` that is looked for, which keeps a word of many `[` linear.
const MAX_CLASS_LENGTH: usize = 256;

pub fn words(atoms: Vec<Atom>, foreign: &mut Vec<Construct>) -> Vec<Word> {
    let mut words = Vec::new();
    let mut pending = vec![atoms];
    while let Some(atoms) = pending.pop() {
        let cuts = innermost_list(&atoms, foreign)
            .filter(|cuts| words.len() + pending.len() + cuts.len() <= MAX_ALTERNATIVES);
        match cuts.as_deref() {
            Some(cuts @ [first, .., last]) => {
                pending.extend(cuts.windows(2).rev().map(|pair| {
                    [&atoms[..*first], &atoms[pair[0] + 1..pair[1]], &atoms[last + 1..]].concat()
                }))
            }
            _ => words.push(word(&atoms, foreign)),
        }
    }
    words
}

/// The positions of the `{`, the commas and the `}` of the first list that closes.
fn innermost_list(atoms: &[Atom], foreign: &mut Vec<Construct>) -> Option<Vec<usize>> {
    let mut open: Vec<Vec<usize>> = Vec::new();
    let mut range = false;
    for (index, atom) in atoms.iter().enumerate() {
        match (atom, open.last_mut()) {
            (Atom::Bare('{'), _) => open.push(vec![index]),
            (Atom::Bare(','), Some(cuts)) => cuts.push(index),
            (Atom::Bare('.'), Some(_)) => range |= matches!(atoms.get(index + 1), Some(Atom::Bare('.'))),
            (Atom::Bare('}'), Some(cuts)) if cuts.len() > 1 => {
                foreign.push(Construct::Braces);
                cuts.push(index);
                return open.pop();
            }
            (Atom::Bare('}'), Some(_)) => {
                foreign.extend(std::mem::take(&mut range).then_some(Construct::Braces));
                open.pop();
            }
            _ => {}
        }
    }
    None
}

fn word(mut atoms: &[Atom], foreign: &mut Vec<Construct>) -> Word {
    let mut word = Word::default();
    while let Some((atom, after)) = atoms.split_first() {
        let (part, more) = match atom {
            Atom::Part(part) => (part.clone(), 0),
            Atom::Bare('~') if takes_tilde(&word) => tilde(&word, after, foreign),
            Atom::Bare('*') => {
                let more = after.iter().take_while(|atom| matches!(atom, Atom::Bare('*'))).count();
                foreign.extend((more > 0).then_some(Construct::Wildcard));
                (Part::Wildcard("*".into()), more)
            }
            Atom::Bare('?') => (Part::Wildcard("?".into()), 0),
            Atom::Bare('[') => class(after, foreign).unwrap_or((Part::Text("[".into()), 0)),
            Atom::Bare(c) => (Part::Text(c.to_string().into()), 0),
        };
        word.push(part);
        atoms = &after[more..];
    }
    word
}

fn takes_tilde(before: &Word) -> bool {
    before.as_str().is_some_and(|text| text.is_empty() || text.strip_suffix('=').is_some_and(is_name))
}

fn tilde(before: &Word, after: &[Atom], foreign: &mut Vec<Construct>) -> (Part, usize) {
    let user: String = bare_run(after).take_while(|&c| c != '/').collect();
    let own_home = matches!(after.first(), None | Some(Atom::Bare('/')));
    // bash expands `of=~/x`; zsh and fish do not.
    if !own_home || !before.parts().is_empty() {
        foreign.push(Construct::Tilde);
    }
    if own_home { (Part::Home, 0) } else { (Part::Foreign(format!("~{user}")), user.chars().count()) }
}

/// The rest of a `[...]`, and how many atoms it takes.
fn class(after: &[Atom], foreign: &mut Vec<Construct>) -> Option<(Part, usize)> {
    let first_member = usize::from(matches!(after.first()?, Atom::Bare('!' | '^')));
    let within = after.iter().take(MAX_CLASS_LENGTH).take_while(|atom| !matches!(atom, Atom::Bare('/')));
    let (close, _) =
        within.enumerate().skip(first_member + 1).find(|(_, atom)| matches!(atom, Atom::Bare(']')))?;
    let inside: String = bare_run(&after[..close]).collect();
    let plain = inside.chars().count() == close && !inside.contains(['[', '{', '}']);
    if !plain {
        foreign.push(Construct::Wildcard);
    }
    Some((Part::Wildcard(if plain { format!("[{inside}]") } else { "*".into() }), close + 1))
}

fn bare_run(atoms: &[Atom]) -> impl Iterator<Item = char> {
    atoms.iter().map_while(|atom| match atom {
        Atom::Bare(c) => Some(*c),
        Atom::Part(_) => None,
    })
}
