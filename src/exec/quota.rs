//! Decides how much of one stream reaches the screen, and leaves the screen tidy where it cuts.

use anstyle_parse::state::{State, state_change};

/// Ends whichever sequence is open.
const TERMINATOR: &[u8] = b"\x1b\\";
const PLAIN: &[u8] = b"\x1b[0m";
const END_OF_LINK: &[u8] = b"\x1b]8;;\x1b\\";
/// Escape sequences are not counted as characters, so bytes have a looser limit of their own.
const BYTES_PER_CHARACTER: usize = 64;
const MAX_PROMPT_BYTES: usize = 1024;

#[derive(Debug, Default)]
pub struct Quota {
    characters: usize,
    bytes: usize,
    within: State,
    styled: bool,
    linked: bool,
    mid_line: bool,
    /// Once the stream is cut: its last line, if unfinished, which may be a question.
    withheld: Option<Vec<u8>>,
}

impl Quota {
    pub fn new(characters: usize) -> Self {
        Self { characters, bytes: characters.saturating_mul(BYTES_PER_CHARACTER), ..Self::default() }
    }

    pub fn is_cut(&self) -> bool {
        self.withheld.is_some()
    }

    /// The start of `chunk` that may be shown.
    pub fn admit<'a>(&mut self, chunk: &'a [u8]) -> &'a [u8] {
        let length =
            if self.is_cut() { 0 } else { chunk.iter().take_while(|&&byte| self.spend(byte)).count() };
        let (shown, rest) = chunk.split_at(length);
        if !rest.is_empty() {
            let withheld = self.withheld.get_or_insert_default();
            let recent = &rest[rest.len().saturating_sub(MAX_PROMPT_BYTES)..];
            let line = recent.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
            if line.len() < rest.len() || withheld.len() > MAX_PROMPT_BYTES {
                withheld.clear();
            }
            withheld.extend(line);
        }
        shown
    }

    /// What to write after a stream that stops short, so that what follows is plain and on its own line.
    pub fn tidy(&mut self) -> Vec<u8> {
        use std::mem::take;
        let open = take(&mut self.within) != State::Ground;
        let parts = [
            (open, TERMINATOR),
            (take(&mut self.linked), END_OF_LINK),
            (take(&mut self.styled), PLAIN),
            (take(&mut self.mid_line), b"\n"),
        ];
        parts.into_iter().filter(|(needed, _)| *needed).flat_map(|(_, bytes)| bytes).copied().collect()
    }

    /// Ends the limit, and gives back the unfinished line that it held.
    pub fn lift(&mut self) -> Vec<u8> {
        (self.characters, self.bytes) = (usize::MAX, usize::MAX);
        self.withheld.take().unwrap_or_default()
    }

    fn spend(&mut self, byte: u8) -> bool {
        let next = match state_change(self.within, byte).0 {
            State::Anywhere | State::Utf8 => self.within,
            next => next,
        };
        let continues_character = byte & 0xc0 == 0x80;
        let counts = self.within == State::Ground && next == State::Ground && !continues_character;
        if self.bytes == 0 || (counts && self.characters == 0) {
            return false;
        }
        self.bytes -= 1;
        if counts {
            self.characters -= 1;
            self.mid_line = byte != b'\n';
        }
        self.within = next;
        self.styled |= next == State::CsiEntry;
        self.linked |= next == State::OscString;
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What reaches the screen when the text comes a byte at a time.
    fn screen(limit: usize, text: &str) -> String {
        let mut quota = Quota::new(limit);
        let mut shown: Vec<u8> =
            text.as_bytes().chunks(1).flat_map(|byte| quota.admit(byte)).copied().collect();
        if quota.is_cut() {
            shown.extend(quota.tidy());
        }
        String::from_utf8(shown).unwrap()
    }

    #[test]
    fn output_that_just_fits_is_untouched() {
        assert_eq!(screen(3, "\x1b[1mé日x\x1b[0m"), "\x1b[1mé日x\x1b[0m");
    }

    #[test]
    fn a_cut_splits_no_character_and_leaves_no_colour_or_link_on() {
        assert_eq!(screen(2, "é日本"), "é日\n");
        assert_eq!(screen(2, "a\nb"), "a\n");
        assert_eq!(screen(2, "\x1b[31mred"), "\x1b[31mre\x1b[0m\n");
        assert_eq!(screen(1, "\x1b]8;;file:\x07ab"), "\x1b]8;;file:\x07a\x1b]8;;\x1b\\\n");
    }

    #[test]
    fn an_endless_sequence_is_cut_and_closed() {
        let shown = screen(1, &format!("\x1b]0;{}", "x".repeat(1000)));
        assert!(shown.len() < 100 && shown.contains("x\x1b\\"), "{shown:?}");
    }

    #[test]
    fn lifting_gives_back_the_question_that_was_cut() {
        let mut quota = Quota::new(1);
        for chunk in ["many\nlines", "\nreplace ", "a.txt? "] {
            quota.admit(chunk.as_bytes());
        }
        assert_eq!(quota.lift(), b"replace a.txt? ");
        assert_eq!(quota.admit(b"done\n"), b"done\n");
    }
}
