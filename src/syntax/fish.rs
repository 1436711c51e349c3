//! Reads fish's backslashes, which are all that its quoting does not share with the other shells'.

use super::Shell;

impl Shell {
    /// A line typed in this shell, spelled so that [`super::parse`] finds the same words.
    pub fn to_posix(self, line: &str) -> String {
        if self != Self::Fish {
            return line.into();
        }
        let (mut out, mut quote, mut chars) = (String::new(), None, line.chars().peekable());
        while let Some(c) = chars.next() {
            let escaped = chars.next_if(|&next| c == '\\' && (quote != Some('\'') || "\\'".contains(next)));
            match (escaped, quote) {
                (Some('\''), Some('\'')) => out.push_str(r"'\''"),
                (Some(_), Some('\'')) => out.push('\\'),
                (Some(letter @ ('x' | 'X')), None) => {
                    let digits = (0..2).map_while(|_| chars.next_if(char::is_ascii_hexdigit));
                    out.push_str(&format!(
                        "$'\\{}{}'",
                        letter.to_ascii_lowercase(),
                        String::from_iter(digits)
                    ));
                }
                (Some(letter), None) if "abcefnrtuUv01234567".contains(letter) => {
                    out.push_str(&format!("$'\\{letter}'"));
                }
                (Some(other), _) => out.extend(['\\', other]),
                (None, _) => {
                    match quote {
                        None if "'\"".contains(c) => quote = Some(c),
                        _ => quote = quote.filter(|&open| open != c),
                    }
                    out.push(c);
                }
            }
        }
        out
    }
}

#[cfg(test)]
mod tests {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    use crate::syntax::{Command, Line, Shell, Word, parse};

    #[test]
    fn what_is_rendered_for_fish_reads_back() {
        let pieces: [&[u8]; 11] =
            [b"\\", b"'", b"\"", b"a", b"n", b" ", b"$", b"\t", b"\xff", b"!", "é".as_bytes()];
        let mut random = fastrand::Rng::with_seed(6);
        for _ in 0..2000 {
            let name: Vec<u8> =
                (0..random.usize(..6)).flat_map(|_| pieces[random.usize(..pieces.len())]).copied().collect();
            let line = Line::from(Command::new("rm").arg(Word::literal(OsStr::from_bytes(&name))));
            let typed = line.render(Shell::Fish);
            assert_eq!(parse(&Shell::Fish.to_posix(&typed)).unwrap().line, line, "{typed}");
        }
        assert_eq!(Shell::Fish.to_posix(r"rm 'tom\'s'"), r"rm 'tom'\''s'");
    }
}
