//! Matches wildcards against the file system, one path component at a time.

use std::ffi::{CString, OsStr, OsString};
use std::fs::DirEntry;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::Instant;

use glob::Pattern;
use nix::libc;

use super::doubt::MAX_MATCHES;
use super::setup::{Dialect, Habit};
use super::{Doubt, Host, Part, Shell, Word};

#[derive(Default)]
struct Component {
    literal: Vec<u8>,
    pattern: String,
    wild: bool,
    /// It is a bare `**`.
    deep: bool,
}

/// One component's pattern, under the shell's options.
struct Matcher {
    pattern: Pattern,
    takes_hidden: bool,
    by_case: bool,
}

impl Matcher {
    fn new(pattern: &str, dialect: Dialect) -> Result<Self, Doubt> {
        let by_case = dialect.has(Habit::GlobsByCase);
        let folded = if by_case { pattern.into() } else { pattern.to_lowercase() };
        // A shell's `*.txt` does not match `.txt`, although its `*` could be empty.
        let takes_hidden = pattern.starts_with('.') || dialect.has(Habit::GlobsHidden);
        let pattern = Pattern::new(&folded).map_err(|_| Doubt::Foreign(pattern.into()))?;
        Ok(Self { pattern, takes_hidden, by_case })
    }

    fn fits(&self, name: &OsStr) -> bool {
        let matches = || match name.to_string_lossy() {
            name if self.by_case => self.pattern.matches(&name),
            name => self.pattern.matches(&name.to_lowercase()),
        };
        (self.takes_hidden || !name.as_bytes().starts_with(b"."))
            && (self.pattern.as_str() == "*" || matches())
    }
}

/// The matches of a word of only text and wildcards, in the shell's order, and why they may be wrong.
pub fn matches(word: &Word, host: &Host, deadline: Instant) -> (Vec<OsString>, Option<Doubt>) {
    let dialect = host.dialect();
    let mut search = Search { cwd: &host.cwd, dialect, deadline, found: vec![OsString::new()] };
    let mut doubt = None;
    let components = components(word);
    for (index, component) in components.iter().enumerate() {
        // Where zsh ignores case, it does so in the plain components too.
        let is_folded = host.shell == Shell::Zsh
            && !dialect.has(Habit::GlobsByCase)
            && component.pattern.contains(char::is_alphabetic);
        if component.deep && dialect.has(Habit::GlobsDeep) {
            doubt = search.spread().err().or(doubt);
            continue;
        } else if component.wild || is_folded {
            doubt = search.descend(&component.pattern).err().or(doubt);
        } else {
            search.found.iter_mut().for_each(|path| path.push(OsStr::from_bytes(&component.literal)));
        }
        if index + 1 < components.len() {
            search.found.iter_mut().for_each(|path| path.push("/"));
        }
    }
    let mut found = search.found;
    if components.last().is_some_and(|last| !last.wild) {
        found.retain(|path| host.cwd.join(path).symlink_metadata().is_ok());
    }
    sort(&mut found, dialect);
    (found, doubt)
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
        || components.iter().any(|component| component.pattern == ".." || component.deep);
    let fits = |(name, component): (&OsStr, &Component)| {
        Matcher::new(&component.pattern, host.dialect()).is_ok_and(|matcher| matcher.fits(name))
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
                    current.deep &= piece.is_empty();
                    current.literal.extend(piece);
                    current.pattern.push_str(&Pattern::escape(&String::from_utf8_lossy(piece)));
                }
            }
            Part::Wildcard(text) if text.starts_with('*') && current.pattern.ends_with('*') => {}
            Part::Wildcard(text) => {
                current.wild = true;
                current.deep = text == "**" && current.pattern.is_empty();
                current.pattern.push_str(&text.replacen("[^", "[!", 1).replace("**", "*"));
            }
            _ => {}
        }
    }
    done.push(current);
    done
}

struct Search<'a> {
    cwd: &'a Path,
    dialect: Dialect<'a>,
    deadline: Instant,
    /// The paths so far, each ending where the next component starts.
    found: Vec<OsString>,
}

impl Search<'_> {
    /// Goes on to the names in each folder that fit the pattern.
    fn descend(&mut self, pattern: &str) -> Result<(), Doubt> {
        let parents = std::mem::take(&mut self.found);
        let matcher = Matcher::new(pattern, self.dialect)?;
        for parent in &parents {
            for entry in self.entries(parent)? {
                let name = entry.file_name();
                if matcher.fits(&name) {
                    self.add([parent.as_os_str(), &name].into_iter().collect())?;
                }
            }
        }
        let takes_parent =
            pattern.starts_with('.') && ["..", "."].iter().any(|name| matcher.fits(name.as_ref()));
        if takes_parent && self.dialect.has(Habit::GlobsParent) {
            Err(Doubt::Filtered(pattern.into()))
        } else {
            Ok(())
        }
    }

    /// Adds every folder below those found.
    fn spread(&mut self) -> Result<(), Doubt> {
        let matcher = Matcher::new("*", self.dialect)?;
        let (mut next, mut link) = (0, None);
        while let Some(parent) = self.found.get(next).cloned() {
            next += 1;
            for entry in self.entries(&parent)?.filter(|entry| matcher.fits(&entry.file_name())) {
                let path =
                    || [&parent, &entry.file_name(), OsStr::new("/")].into_iter().collect::<OsString>();
                match entry.file_type() {
                    Ok(kind) if kind.is_dir() => self.add(path())?,
                    Ok(kind) if kind.is_symlink() && entry.path().is_dir() => link = Some(path()),
                    _ => {}
                }
            }
        }
        let link = link.filter(|_| self.dialect.shell != Shell::Zsh);
        link.map_or(Ok(()), |link| Err(Doubt::DeepLink(link.to_string_lossy().into())))
    }

    fn entries(&self, folder: &OsStr) -> Result<impl Iterator<Item = DirEntry> + use<>, Doubt> {
        if Instant::now() > self.deadline {
            return Err(Doubt::TooSlow);
        }
        Ok(self.cwd.join(folder).read_dir().into_iter().flatten().flatten())
    }

    fn add(&mut self, path: OsString) -> Result<(), Doubt> {
        self.found.push(path);
        if self.found.len() > MAX_MATCHES { Err(Doubt::TooManyMatches) } else { Ok(()) }
    }
}

fn sort(names: &mut [OsString], dialect: Dialect) {
    match dialect.shell {
        // fish ignores case and the locale.
        Shell::Fish => names.sort_by_cached_key(|name| {
            (padded(name.to_string_lossy().to_lowercase().as_bytes()), name.clone())
        }),
        _ if dialect.has(Habit::SortsNumbers) => collate(names, padded),
        _ => collate(names, <[u8]>::to_vec),
    }
}

/// The name with each number widened, so that numbers sort by value.
fn padded(name: &[u8]) -> Vec<u8> {
    const WIDTH: usize = 20;
    let mut wide = Vec::new();
    for run in name.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            wide.resize(wide.len() + WIDTH.saturating_sub(run.len()), b'0');
        }
        wide.extend(run);
    }
    wide
}

/// Shells sort matches by the locale, which only the C library knows.
#[expect(unsafe_code)]
fn collate(names: &mut [OsString], spell: fn(&[u8]) -> Vec<u8>) {
    static LOCALE: std::sync::Once = std::sync::Once::new();
    if names.len() < 2 {
        return;
    }
    // SAFETY: nothing else in the process uses the collation category, and `Once` orders this before any use.
    LOCALE.call_once(|| _ = unsafe { libc::setlocale(libc::LC_COLLATE, c"".as_ptr()) });
    names.sort_by_cached_key(|name| {
        let text = CString::new(spell(name.as_bytes())).unwrap_or_default();
        // SAFETY: `text` is NUL-terminated. The first call only measures; the second is given that much room.
        let key = unsafe {
            let mut key = vec![0u8; libc::strxfrm(std::ptr::null_mut(), text.as_ptr(), 0) + 1];
            libc::strxfrm(key.as_mut_ptr().cast(), text.as_ptr(), key.len());
            key
        };
        (key, text)
    });
}
