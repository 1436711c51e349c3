//! What keeps the lines of two files from being compared byte for byte.

use crate::ground::LineEnd;
use crate::queries::prelude::*;

/// How the commands that match whole lines of one file against another's begin.
const COMPARISONS: [&str; 4] = ["grep -xF ", "grep -vxF ", "comm ", "diff <(sort "];

/// Why the line would take equal lines of the request's files for different ones, if it would.
pub fn mismatch(line: &Line, mut w: Words) -> Option<Cause> {
    matches!(line.commands().next()?.program()?, "grep" | "comm" | "diff").then_some(())?;
    let written = line.to_string();
    COMPARISONS.iter().any(|start| written.starts_with(start)).then_some(())?;
    let files = w.find_all(path::existing);
    let texts: Vec<_> = files.iter().map(|file| w.ground().text(&file.path, GLANCE)).collect();
    let has_bare_end = texts.iter().any(|text| text.line_end == LineEnd::Lf || text.is_open);
    files.iter().zip(&texts).find_map(|(file, text)| {
        let (fault, cure) = match text.line_end {
            _ if text.is_utf16 => ("is in UTF-16", "convert it to UTF-8"),
            _ if text.has_bom => ("begins with a byte-order mark", "remove the mark"),
            LineEnd::Cr => ("has old Mac line endings", "convert it to Unix line endings"),
            LineEnd::Crlf if has_bare_end => ("has Windows line endings", "convert it to Unix line endings"),
            _ => return None,
        };
        Some(format!("{} {fault}, so equal lines would not match; {cure} first", file.path))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::english::{Sentence, tokenise};
    use crate::syntax::{Host, parse};

    #[test]
    fn files_that_are_saved_differently_are_not_compared() {
        let folder = tempfile::tempdir().unwrap();
        let host = Host::at(folder.path().to_path_buf());
        let cases: [(&[u8], &[u8], _); 6] = [
            (b"a\n", b"a", None),
            (b"a\r\n", b"a\r\n", None),
            (b"a\r\n", b"a\n", Some("one.txt has Windows")),
            (b"a\n", b"a\rb\r", Some("two.txt has old Mac")),
            (b"a\n", b"\xef\xbb\xbfa\n", Some("two.txt begins with a byte-order mark")),
            (b"\xff\xfea\0\n\0", b"a\n", Some("one.txt is in UTF-16")),
        ];
        for (one, two, cause) in cases {
            std::fs::write(folder.path().join("one.txt"), one).unwrap();
            std::fs::write(folder.path().join("two.txt"), two).unwrap();
            let ground = Ground::new(&host);
            let sentence = Sentence::new(tokenise("lines in both one.txt and two.txt"), &ground).unwrap();
            let found = mismatch(&parse("grep -xF -f one.txt two.txt").unwrap().line, Words::new(&sentence));
            assert_eq!(found.is_some(), cause.is_some(), "{found:?}");
            assert!(found.unwrap_or_default().starts_with(cause.unwrap_or_default()));
        }
    }
}
