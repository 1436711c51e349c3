//! What a request pins down, read without understanding it: names, numbers, quotations and intent.

use crate::english::{Sentence, Token, tokenise};
use crate::ground::{Ground, Kind};

/// Words that open a request without saying what kind it is.
const OPENERS: &str =
    "please pls hey hi ok so now just can could would will you u i id we like want need to me let quickly";
const LOOKING: &str = "show list print display view see find search look grep count tell what whats which where wheres \
    who whos when why how is are does did has have am any anything check compare read cat preview peek diff";
/// Verbs that may be answered by a change. Many are nouns too, so alone they prove nothing.
const CHANGING: &str = "add amend append apply archive back backup bump bundle change checkout chmod chown clone combine \
    comment commit compress concatenate convert copy cp create decompress download dump duplicate edit extract fetch fix \
    generate give gunzip gzip init insert install join link lock make mark merge mkdir move mv overwrite pack pop \
    prepend pull push put rebase redirect rename replace reset restart restore revert run save set sort split stage start \
    stash stop store swap switch symlink sync tag tar touch truncate turn uncomment undo unpack unstage untar unzip \
    update write zip kill";
const DELETING: &str = "delete deleting del remove removing rm rmdir erase nuke trash purge wipe drop zap destroy unlink \
    ditch prune rid throw clean cleanup clear blow discard shred toss scrap";
const NEGATING: &str = "dont not never without no";
const JOINING: &str = "and then also";
const PLACING: &str = "in inside under within from into below";
const FOLDER: &str = "folder dir directory";
const NUMBERS: [&str; 11] =
    ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];

/// Ordered by how much an answer may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Intent {
    Look,
    Unclear,
    Change,
    Delete,
}

/// A file or folder that the request names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name {
    /// Where it is, if it exists; otherwise as it was typed.
    pub path: String,
    pub kind: Option<Kind>,
}

#[derive(Debug)]
pub struct Asked {
    pub intent: Intent,
    pub names: Vec<Name>,
    pub numbers: Vec<u64>,
    /// Quotations, and words such as `TODO` or `fetch_user` whose shape sets them apart from prose.
    pub literals: Vec<String>,
    /// All that the user gave. What stands here was not invented.
    pub text: String,
    pub tokens: Vec<Token>,
    /// The command that is to be revised or corrected.
    pub previous: Option<String>,
}

impl Asked {
    pub fn read(request: &str, ground: &Ground) -> Self {
        let tokens =
            Sentence::new(tokenise(request), ground).map_or_else(|| tokenise(request), |read| read.tokens);
        let (mut names, mut numbers, mut literals) = (Vec::new(), Vec::new(), Vec::new());
        for (at, token) in tokens.iter().enumerate() {
            if let Some(name) = name(&tokens, at, ground) {
                names.push(name);
            } else if let Some(number) = number(token) {
                numbers.push(number);
            } else if token.literal || is_identifier(&token.text) {
                literals.push(token.text.clone());
            }
        }
        names.dedup();
        Self {
            intent: intent(&tokens),
            names,
            numbers,
            literals,
            text: request.into(),
            tokens,
            previous: None,
        }
    }

    /// Whether the request holds one of these words, which are separated by spaces.
    pub fn says(&self, words: &str) -> bool {
        self.tokens.iter().any(|token| is(token, words))
    }
}

fn is(token: &Token, words: &str) -> bool {
    words.split_ascii_whitespace().any(|word| word == token.key)
}

fn intent(tokens: &[Token]) -> Intent {
    let polite = ["how do i", "how can i", "how to"].iter().find_map(|phrase| {
        let length = phrase.split(' ').count();
        phrase.split(' ').eq(tokens.iter().take(length).map(|token| &token.key)).then_some(length)
    });
    let words: Vec<_> =
        tokens.iter().skip(polite.unwrap_or(0)).skip_while(|token| is(token, OPENERS)).collect();
    let looks = words.first().is_some_and(|first| is(first, LOOKING));
    let commands = |verbs: &str| {
        (0..words.len()).filter(|&at| is(words[at], verbs)).any(|at| {
            match at.checked_sub(1).map(|at| words[at]) {
                Some(before) if is(before, NEGATING) => false,
                // In a question, only a new clause can ask for a change.
                Some(before) if looks => before.pause || is(before, JOINING),
                _ => true,
            }
        })
    };
    let has_destination = words.windows(2).any(|pair| is(pair[0], "to into") && pair[1].looks_like_path());
    if commands(DELETING) || words.first().is_some_and(|first| is(first, "empty")) {
        Intent::Delete
    } else if commands(CHANGING) {
        Intent::Change
    } else if looks && !has_destination {
        Intent::Look
    } else {
        Intent::Unclear
    }
}

fn name(tokens: &[Token], at: usize, ground: &Ground) -> Option<Name> {
    let token = tokens.get(at).filter(|token| !token.is_glob() && !matches!(&*token.text, "." | "/"))?;
    let text = token.text.trim_end_matches('/');
    // A plain word such as "tests" names a folder only where the grammar says so.
    let is_placed = tokens[..at].iter().rfind(|word| word.key != "the").is_some_and(|word| is(word, PLACING))
        || tokens.get(at + 1).is_some_and(|word| is(word, FOLDER));
    let found = match token.looks_like_path() {
        true => ground.resolve(text),
        false => ground
            .kind(text)
            .filter(|_| is_placed || !token.is_plain() || token.key != text)
            .map(|_| text.into()),
    };
    let is_new = token.extension().is_some() && token.looks_like_path() && !token.literal;
    let path = found.or(is_new.then(|| text.into()))?;
    Some(Name { kind: ground.kind(&path), path })
}

/// Takes `5`, `5th`, `50MB` and `five`. Zero and one are too often said and not written.
fn number(token: &Token) -> Option<u64> {
    let spelled = NUMBERS.iter().zip(2..).find(|(word, _)| **word == token.key).map(|(_, number)| number);
    spelled
        .or_else(|| token.key.trim_end_matches(char::is_alphabetic).parse().ok())
        .filter(|&number| number > 1)
}

fn is_identifier(text: &str) -> bool {
    let shouted = text.len() > 3 && text.chars().all(|c| c.is_ascii_uppercase());
    let is_term = ["JSON", "YAML", "HTML", "HTTP", "HEAD", "UUID", "ASCII", "CRLF"].contains(&text);
    (shouted && !is_term) || text.contains(['_', '@']) || text.parse::<std::net::Ipv4Addr>().is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intent_comes_from_the_verbs_in_command_position() {
        for (request, expected) in [
            ("can you show the last commit", Intent::Look),
            ("which files did i remove", Intent::Look),
            ("list the logs and save them", Intent::Change),
            ("how do i rename a branch", Intent::Change),
            ("unzip it but don't delete the archive", Intent::Change),
            ("find old logs, delete them", Intent::Delete),
            ("the oldest file here", Intent::Unclear),
            ("print the names to out.txt", Intent::Unclear),
        ] {
            assert_eq!(intent(&tokenise(request)), expected, "{request}");
        }
    }
}
