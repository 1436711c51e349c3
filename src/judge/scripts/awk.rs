//! Reads an awk program token by token, which is enough to find its pipes and redirects.

use super::{Access, Cursor, Fault, RUNS, UNCLEAR};
use crate::catalog::Kind;

const COMPUTED: Fault = "writes to a file whose name it computes";

pub fn check(script: &str) -> Result<Vec<Access>, Fault> {
    // gawk treats these names as sockets.
    if script
        .split("/inet")
        .skip(1)
        .any(|rest| ["/tcp", "/udp"].iter().any(|way| rest.trim_start_matches(['4', '6']).starts_with(way)))
    {
        return Err("may open a network connection");
    }
    let mut scanner = Scanner {
        cursor: Cursor(script),
        accesses: Vec::new(),
        open: Vec::new(),
        print_depth: None,
        last: Last::Operator,
    };
    while scanner.cursor.peek().is_some() {
        scanner.last = scanner.token()?;
    }
    Ok(scanner.accesses)
}

/// The token before, which decides what a `/`, a `(` or a line break means.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Last {
    Value,
    Operator,
    /// `if`, `while` or `for`, after whose parentheses a statement starts.
    Control,
}

struct Scanner<'a> {
    cursor: Cursor<'a>,
    accesses: Vec<Access>,
    /// What preceded each parenthesis that is still open.
    open: Vec<Last>,
    /// How many were open where the print statement in hand began. Only at that depth is `>` a redirect.
    print_depth: Option<usize>,
    last: Last,
}

impl Scanner<'_> {
    fn token(&mut self) -> Result<Last, Fault> {
        let word = self.cursor.take_while(|c| c.is_ascii_alphabetic() || c == '_');
        if !word.is_empty() {
            return self.word(word);
        }
        match self.cursor.next().ok_or(UNCLEAR)? {
            ' ' | '\t' => return Ok(self.last),
            '\\' if self.cursor.eat("\n") => return Ok(self.last),
            '#' => return Ok(self.cursor.take_while(|c| c != '\n')).map(|_| self.last),
            '"' => return self.cursor.delimited('"', false).map(|_| Last::Value),
            '/' if self.last != Last::Value => return self.regex(),
            '0'..='9' | '.' | ']' => return Ok(Last::Value),
            '+' if self.cursor.eat("+") => return Ok(Last::Value),
            '-' if self.cursor.eat("-") => return Ok(Last::Value),
            ')' if self.open.pop() != Some(Last::Control) => return Ok(Last::Value),
            '(' => self.open.push(self.last),
            '|' if !self.cursor.eat("|") => return Err(RUNS),
            '@' => return Err("loads code or calls a function by name"),
            '>' if self.print_depth == Some(self.open.len()) => self.redirect()?,
            ';' | '}' => self.print_depth = None,
            '\n' if self.last == Last::Value => self.print_depth = None,
            _ => {}
        }
        Ok(Last::Operator)
    }

    fn word(&mut self, word: &str) -> Result<Last, Fault> {
        match word {
            "if" | "while" | "for" => return Ok(Last::Control),
            "print" | "printf" => self.print_depth = Some(self.open.len()),
            "return" | "else" | "do" | "in" | "case" | "exit" => {}
            // A number such as `1e3` may run straight into the name.
            _ if word.ends_with("system") && self.cursor.0.trim_start().starts_with(['(', '\\']) => {
                return Err(RUNS);
            }
            "getline" | "ARGV" | "SYMTAB" => {
                self.accesses.push(Access::ReadsAnywhere);
                return Ok(Last::Value);
            }
            _ => return Ok(Last::Value),
        }
        Ok(Last::Operator)
    }

    fn regex(&mut self) -> Result<Last, Fault> {
        // Versions of awk disagree on whether a slash inside brackets ends the regex.
        let naive = Cursor(self.cursor.0).delimited('/', false);
        (self.cursor.delimited('/', true)? == naive?).then_some(Last::Value).ok_or(UNCLEAR)
    }

    fn redirect(&mut self) -> Result<(), Fault> {
        let kind = if self.cursor.eat(">") { Kind::Append } else { Kind::Overwrite };
        self.cursor.skip_blanks();
        let name =
            if self.cursor.eat("\"") { self.cursor.delimited('"', false)? } else { return Err(COMPUTED) };
        self.cursor.skip_blanks();
        if name.contains('\\') || !matches!(self.cursor.peek(), None | Some(';' | '}' | '\n')) {
            return Err(COMPUTED);
        }
        self.accesses.push(Access::File(kind, name.into()));
        Ok(())
    }
}
