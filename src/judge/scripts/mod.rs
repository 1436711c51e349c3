//! Checks sed, awk and jq scripts for writing and executing. When unsure, each says so.

mod awk;
mod sed;
pub mod sql;

pub use sed::commands as sed_commands;

use crate::catalog::Kind;

#[derive(Debug, PartialEq, Eq)]
pub enum Access {
    /// Read, overwritten or appended to.
    File(Kind, String),
    ReadsAnywhere,
}

/// Completes "the sed script …".
type Fault = &'static str;

const RUNS: Fault = "runs a command";
const UNCLEAR: Fault = "could not be followed";

/// The files that a script opens by itself.
pub fn check(language: Kind, script: &str) -> Result<Vec<Access>, Fault> {
    match language {
        Kind::Sed => sed::check(script),
        Kind::Awk => awk::check(script),
        // jq can neither write nor execute. Its directives, which come first, read files.
        _ => {
            let mut lines =
                script.lines().map(str::trim_start).filter(|line| !line.is_empty() && !line.starts_with('#'));
            let loads = lines.next().is_some_and(|line| {
                ["import", "include", "module"].iter().any(|word| line.starts_with(word))
            });
            Ok(loads.then_some(Access::ReadsAnywhere).into_iter().collect())
        }
    }
}

struct Cursor<'a>(&'a str);

impl<'a> Cursor<'a> {
    fn peek(&self) -> Option<char> {
        self.0.chars().next()
    }

    fn next(&mut self) -> Option<char> {
        let c = self.peek()?;
        self.0 = &self.0[c.len_utf8()..];
        Some(c)
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.0.strip_prefix(prefix).map(|rest| self.0 = rest).is_some()
    }

    fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.0.split_at(self.0.find(|c| !keep(c)).unwrap_or(self.0.len()));
        self.0 = rest;
        taken
    }

    fn skip_blanks(&mut self) {
        self.take_while(|c| c == ' ' || c == '\t');
    }

    /// Takes text up to an unescaped `end`. In a regex, `end` is ordinary inside `[...]`.
    fn delimited(&mut self, end: char, is_regex: bool) -> Result<&'a str, Fault> {
        let start = self.0;
        loop {
            let inside = &start[..start.len() - self.0.len()];
            match self.next().ok_or(UNCLEAR)? {
                c if c == end => return Ok(inside),
                '\\' => _ = self.next(),
                '[' if is_regex => self.class()?,
                '\n' => return Err(UNCLEAR),
                _ => {}
            }
        }
    }

    fn class(&mut self) -> Result<(), Fault> {
        self.eat("^");
        self.eat("]");
        loop {
            match self.next().ok_or(UNCLEAR)? {
                ']' => return Ok(()),
                '[' if self.0.starts_with([':', '.', '=']) => {
                    self.take_while(|c| c != ']');
                    self.next();
                }
                _ => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file(kind: Kind, path: &str) -> Result<Vec<Access>, Fault> {
        Ok(vec![Access::File(kind, path.into())])
    }

    #[test]
    fn scripts_that_only_print_open_nothing() {
        let sed = [
            "s/e/w/g",
            "$!N;P;D",
            "/a/,+2{s|[|/]w|e|2p;q}",
            "y/ew/we/",
            "1i w x",
            ":e;N;be",
            "0~3d",
            "\\,w,Id",
        ];
        for script in sed {
            assert_eq!(check(Kind::Sed, script), Ok(vec![]), "{script}");
        }
        let awk = [
            "$2 > 5 {print $1}",
            "/a|b/ || x {print ($1 > 2), \"a|b>c\"}",
            "{print $1/2; if (a > b) n++ / 2}",
        ];
        for script in awk {
            assert_eq!(check(Kind::Awk, script), Ok(vec![]), "{script}");
        }
    }

    #[test]
    fn named_files_are_reported() {
        assert_eq!(check(Kind::Sed, "/x/w out;put"), file(Kind::Overwrite, "out;put"));
        assert_eq!(check(Kind::Sed, "s/a/b/gw log"), file(Kind::Overwrite, "log"));
        assert_eq!(check(Kind::Sed, ":a;r in"), file(Kind::Read, "in"));
        assert_eq!(check(Kind::Awk, "{print $1,\n$2 > \"out\"}"), file(Kind::Overwrite, "out"));
        assert_eq!(check(Kind::Awk, "{printf(\"%s\", $1) >> \"log\"}"), file(Kind::Append, "log"));
        assert_eq!(check(Kind::Jq, "import \"a\" as $a; ."), Ok(vec![Access::ReadsAnywhere]));
    }

    #[test]
    fn running_and_computed_names_are_faults() {
        for script in ["e date", "1s/.*/date/e", "s/a/b/;2{e\n}", "s/a/b", "k"] {
            assert!(check(Kind::Sed, script).is_err(), "{script}");
        }
        let awk = [
            "BEGIN{system(\"date\")}",
            "{\"date\" | getline}",
            "{print | \"sh\"}",
            "{print > $1}",
            "{print > \"a\" $1}",
            "@load \"x\"",
            "{if (x) /\"/; print > y; /\"/}",
            "{getline < \"/inet/tcp/0/h/80\"}",
            "/[/]/",
        ];
        for script in awk {
            assert!(check(Kind::Awk, script).is_err(), "{script}");
        }
    }
}
