//! A line as a shell would split it, and what each word looks like.

use std::ffi::OsString;

use crate::english::lexicon::{PROSE_JOINT, PROSE_ONLY};
use crate::english::{Sentence, is_form, is_word, tokenise};
use crate::ground::Ground;

/// Evidence lies at the start of a line, and what follows may be a long paste.
const WORDS_READ: usize = 40;

pub struct Word<'a> {
    pub text: &'a str,
    /// Without the text between quotes.
    bare: String,
    /// It names a file or folder.
    pub exists: bool,
}

/// Splits at spaces outside quotes. A quote within a word is an apostrophe unless it follows a sign.
pub fn split<'a>(input: &'a str, ground: &Ground) -> Vec<Word<'a>> {
    let mut words = Vec::new();
    let mut rest = input.trim_start();
    while !rest.is_empty() && words.len() < WORDS_READ {
        let (mut quote, mut bare, mut previous) = (None, String::new(), ' ');
        let end = rest.char_indices().find(|&(_, c)| {
            let ends = quote.is_none() && c.is_whitespace() && previous != '\\';
            match quote {
                Some(open) if c == open => quote = None,
                None if previous == '\\' => bare.push(c),
                None if c == '"' || (c == '\'' && !previous.is_alphanumeric()) => quote = Some(c),
                None if !ends => bare.push(c),
                _ => {}
            }
            previous = c;
            ends
        });
        let (text, after) = rest.split_at(end.map_or(rest.len(), |(at, _)| at));
        words.push(Word { text, bare, exists: ground.kind(text).is_some() });
        rest = after.trim_start();
    }
    // `files > 10mb` compares; it does not redirect.
    for at in 1..words.len() {
        if words[at].text.starts_with(|c: char| c.is_ascii_digit())
            && matches!(words[at - 1].text.trim_start_matches('('), ">" | "<" | ">=" | "<=")
        {
            words[at - 1].bare.clear();
        }
    }
    words
}

impl Word<'_> {
    pub fn is_quoted(&self) -> bool {
        self.text.contains(['"', '\'']) && !self.has_apostrophe()
    }

    pub fn is_plain(&self) -> bool {
        let word = self.text.trim_end_matches([',', '?', '.']);
        word.starts_with(char::is_alphabetic) && word.chars().all(|c| c.is_alphabetic() || c == '-')
    }

    pub fn has_apostrophe(&self) -> bool {
        self.bare.contains(['\'', '’']) && !self.bare.contains("\\'") && self.text.matches('\'').count() < 2
    }

    /// Without the punctuation of a sentence, in lower case.
    fn key(&self) -> String {
        self.text.trim_end_matches([',', '?', '.']).to_lowercase()
    }

    /// Shaped like prose, unlike `README` or `a.txt`, and no file here.
    pub fn is_wordy(&self) -> bool {
        let is_shouted = self.text.chars().skip(1).any(char::is_uppercase);
        self.is_plain() && self.text.len() > 1 && !is_shouted && !self.exists
    }

    pub fn is_english(&self) -> bool {
        // The dictionary has few of the words that a prefix makes: `uninstall`, `rebase`.
        let is_known = |word: &str| {
            is_word(word)
                || ["un", "re"]
                    .iter()
                    .filter_map(|it| word.strip_prefix(it))
                    .any(|stem| stem.len() > 3 && is_word(stem))
        };
        self.is_plain() && self.key().split('-').all(is_known)
    }

    /// Whether the lexicon has it, as it has some jargon: `nuke`, `cpu`.
    pub fn is_jargon(&self, ground: &Ground) -> bool {
        self.is_plain()
            && Sentence::new(tokenise(self.text), ground).is_some_and(|alone| alone.is_vocabulary(0))
    }

    pub fn ends_clause(&self) -> bool {
        self.text.len() > 1 && self.text.ends_with(',') && self.bare.ends_with(',')
    }

    pub fn is_prose_only(&self) -> bool {
        !self.exists && is_form(PROSE_ONLY, &self.key())
    }

    pub fn is_joint(&self) -> bool {
        self.is_prose_only() || (!self.exists && is_form(PROSE_JOINT, &self.key()))
    }

    /// A flag, an operator or a substitution.
    pub fn is_shell(&self) -> bool {
        let bare = self.bare.as_str();
        let is_flag = bare.starts_with('-') && bare.len() > 1 && bare != "->";
        let is_comparison =
            bare.trim_start_matches(['>', '<', '=']).starts_with(|c: char| c.is_ascii_digit())
                && bare.starts_with(['>', '<']);
        let is_operator = bare.contains(['|', ';', '<', '>', '`']) && !is_comparison && bare != "->";
        is_flag
            || is_operator
            || bare.contains("&&")
            || bare.contains("$(")
            || bare.contains("${")
            || self.text.starts_with("\"$(")
    }

    pub fn value(&self) -> OsString {
        self.text.trim_matches(['"', '\'']).into()
    }
}
