//! Matches wildcards against the file system, one path component at a time.

use std::ffi::{CString, OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::Instant;

use glob::{MatchOptions, Pattern};
use nix::libc;

use super::{Doubt, Host, Part, Word};

/// More than this would not fit a command line anyway.
pub const MAX_MATCHES: usize = 200_000;

const OPTIONS: MatchOptions =
    MatchOptions { case_sensitive: true, require_literal_separator: true, require_literal_leading_dot: true };

#[derive(Default)]
struct Component {
    literal: Vec<u8>,
    pattern: String,
    wild: bool,
}

/// The matches of a word of only text and wildcards, in the shell's order, and why the search ended early.
pub fn matches(word: &Word, cwd: &Path, deadline: Instant) -> (Vec<OsString>, Option<Doubt>) {
    let mut found = vec![OsString::new()];
    let mut cut_short = None;
    let components = components(word);
    for (index, component) in components.iter().enumerate() {
        if index > 0 {
            found.iter_mut().for_each(|path| path.push("/"));
        }
        if component.wild {
            let parents = std::mem::take(&mut found);
            cut_short = descend(&parents, &component.pattern, cwd, deadline, &mut found).err().or(cut_short);
        } else {
            found.iter_mut().for_each(|path| path.push(OsStr::from_bytes(&component.literal)));
        }
    }
    if components.last().is_some_and(|last| !last.wild) {
        found.retain(|path| cwd.join(path).symlink_metadata().is_ok());
    }
    collate(&mut found);
    (found, cut_short)
}

/// Whether `path`, which is absolute, lies on the way to something that the word could match.
pub fn leads_to(word: &Word, host: &Host, path: &Path) -> bool {
    let mut components = components(word);
    let base = match (word.parts().first(), &host.home) {
        (Some(Part::Home), Some(home)) => home,
        (Some(Part::Text(text)), _) if text.starts_with(b"/") => Path::new("/"),
        _ => &host.cwd,
    };
    components.retain(|component| !matches!(&*component.pattern, "" | "."));
    let is_indirect = word.parts().iter().any(|part| matches!(part, Part::Variable { .. }))
        || components.iter().any(|component| component.pattern == "..");
    let fits = |(name, component): (&OsStr, &Component)| {
        Pattern::new(&component.pattern)
            .is_ok_and(|pattern| pattern.matches_with(&name.to_string_lossy(), OPTIONS))
    };
    is_indirect
        || path.strip_prefix(base).is_ok_and(|rest| {
            rest.iter().count() <= components.len() && rest.iter().zip(&components).all(fits)
        })
}

fn components(word: &Word) -> Vec<Component> {
    let mut done = Vec::new();
    let mut current = Component::default();
    for part in word.parts() {
        match part {
            Part::Text(text) => {
                for (index, piece) in text.split(|&byte| byte == b'/').enumerate() {
                    done.extend((index > 0).then(|| std::mem::take(&mut current)));
                    current.literal.extend(piece);
                    current.pattern.push_str(&Pattern::escape(&String::from_utf8_lossy(piece)));
                }
            }
            Part::Wildcard(text) if text == "*" && current.pattern.ends_with('*') => {}
            Part::Wildcard(text) => {
                current.wild = true;
                current.pattern.push_str(&text.replacen("[^", "[!", 1));
            }
            _ => {}
        }
    }
    done.push(current);
    done
}

fn descend(
    parents: &[OsString],
    pattern: &str,
    cwd: &Path,
    deadline: Instant,
    found: &mut Vec<OsString>,
) -> Result<(), Doubt> {
    let matcher = Pattern::new(pattern).map_err(|_| Doubt::Foreign(pattern.into()))?;
    for parent in parents {
        if Instant::now() > deadline {
            return Err(Doubt::TooSlow);
        }
        for entry in cwd.join(parent).read_dir().into_iter().flatten().flatten() {
            let name = entry.file_name();
            // A shell's `*.txt` does not match `.txt`, although its `*` could be empty.
            let hidden = name.as_bytes().starts_with(b".") && !pattern.starts_with('.');
            if !hidden && (pattern == "*" || matcher.matches_with(&name.to_string_lossy(), OPTIONS)) {
                found.push([parent.as_os_str(), &name].into_iter().collect());
            }
            if found.len() > MAX_MATCHES {
                return Err(Doubt::TooManyMatches);
            }
        }
    }
    Ok(())
}

/// Shells sort matches by the locale, which only the C library knows.
#[expect(unsafe_code)]
fn collate(names: &mut [OsString]) {
    static LOCALE: std::sync::Once = std::sync::Once::new();
    if names.len() < 2 {
        return;
    }
    // SAFETY: nothing else in the process uses the collation category, and `Once` orders this before any use.
    LOCALE.call_once(|| _ = unsafe { libc::setlocale(libc::LC_COLLATE, c"".as_ptr()) });
    names.sort_by_cached_key(|name| {
        let text = CString::new(name.as_bytes()).unwrap_or_default();
        // SAFETY: `text` is NUL-terminated. The first call only measures; the second is given that much room.
        let key = unsafe {
            let mut key = vec![0u8; libc::strxfrm(std::ptr::null_mut(), text.as_ptr(), 0) + 1];
            libc::strxfrm(key.as_mut_ptr().cast(), text.as_ptr(), key.len());
            key
        };
        (key, text)
    });
}
