//! A rule that gives files new names, worked out here and as a loop for the shell.

use std::collections::BTreeSet;

use crate::queries::prelude::*;
use crate::syntax::{Part, Shell};

const MAX_FOLDERS_NAMED: usize = 24;

pub enum NewName {
    Extension(String),
    Replace(String, String),
    Prefix(String),
    /// Before the extension, unless it is one.
    Suffix(String),
    DropSuffix(String),
    Case {
        upper: bool,
    },
    /// `STEM001.jpg`, or with no stem `001-old.jpg`.
    Numbered {
        stem: Option<String>,
        width: usize,
    },
    /// The time of its last change in this format, then its name.
    Dated(&'static str),
    InFolderOfExtension,
}

impl NewName {
    /// The new name, which may lead into a folder. `None` leaves the file alone.
    pub fn apply(&self, path: &str, number: usize, ground: &Ground) -> Option<String> {
        let name = path::base(path);
        let (stem, ending) = name.split_at(name.rfind('.').unwrap_or(name.len()));
        let new = match self {
            Self::Extension(new) => format!("{stem}.{new}"),
            Self::Replace(old, new) => name.replace(old, new),
            Self::Prefix(prefix) => format!("{prefix}{name}"),
            Self::Suffix(suffix) if suffix.starts_with('.') => format!("{name}{suffix}"),
            Self::Suffix(suffix) => format!("{stem}{suffix}{ending}"),
            Self::DropSuffix(suffix) => match name.rsplit_once(&format!("{suffix}.")) {
                Some((stem, rest)) if !suffix.starts_with('.') => format!("{stem}.{rest}"),
                _ => name.strip_suffix(suffix)?.into(),
            },
            Self::Case { upper: true } => name.to_uppercase(),
            Self::Case { upper: false } => name.to_lowercase(),
            Self::Numbered { stem: Some(stem), width } => format!("{stem}{number:0width$}{ending}"),
            Self::Numbered { stem: None, width } => format!("{number:0width$}-{name}"),
            Self::Dated(format) => {
                let changed =
                    jiff::ZonedDateTime::try_from(ground.locate(path).metadata().ok()?.modified().ok()?)
                        .ok()?;
                format!("{}{name}", changed.strftime(format))
            }
            Self::InFolderOfExtension => format!("{}/{name}", ending.strip_prefix('.')?.to_lowercase()),
        };
        (!new.is_empty()).then_some(new)
    }

    pub fn sorts(&self) -> bool {
        matches!(self, Self::InFolderOfExtension)
            || matches!(self, Self::Dated(format) if format.ends_with('/'))
    }

    /// The same for a file `$f` whose name is in the variable `n`. It starts no program that the judge would have to
    /// run for each file, or there would be no undo.
    fn in_shell(&self, n: char, is_zsh: bool) -> Option<String> {
        // Text that a shell could read as syntax stays out of a script.
        let safe = |text: &String| {
            text.chars().all(|c| c.is_alphanumeric() || " _-.,+@".contains(c)).then(|| text.clone())
        };
        let cased = |name, upper: bool| {
            format!("${{{name}{}}}", [[",,", "^^"], [":l", ":u"]][usize::from(is_zsh)][usize::from(upper)])
        };
        let (stem, extension) = (format!("${{{n}%.*}}"), format!("${{{n}##*.}}"));
        Some(match self {
            Self::Extension(new) => format!("{stem}.{}", safe(new)?),
            Self::Replace(old, new) => format!("${{{n}//{}/{}}}", safe(old)?, safe(new)?),
            Self::Prefix(prefix) => format!("{}${n}", safe(prefix)?),
            Self::Suffix(suffix) if suffix.starts_with('.') => format!("${n}{}", safe(suffix)?),
            Self::Suffix(suffix) => format!("{stem}{}.{extension}", safe(suffix)?),
            Self::DropSuffix(suffix) if suffix.starts_with('.') => format!("${{{n}%{}}}", safe(suffix)?),
            Self::DropSuffix(suffix) => format!("${{{n}%{0}.*}}.${{{n}##*{0}.}}", safe(suffix)?),
            &Self::Case { upper } => cased(n, upper),
            Self::Numbered { stem: Some(stem), .. } => format!("{}${{i#1}}.{extension}", safe(stem)?),
            Self::Numbered { stem: None, .. } => format!("${{i#1}}-${n}"),
            Self::Dated(format) if self.sorts() => {
                format!("$(date -r \"$f\" +{})", format.trim_end_matches('/'))
            }
            Self::Dated(format) => format!("$(date -r \"$f\" +{format})${n}"),
            Self::InFolderOfExtension => cased('e', false),
        })
    }

    /// The names that the loop can change.
    fn glob(&self) -> String {
        match self {
            Self::Replace(old, _) => format!("*{old}*"),
            Self::DropSuffix(suffix) => {
                format!("*{suffix}{}", if suffix.starts_with('.') { "" } else { ".*" })
            }
            Self::Case { upper } => format!("*[[:{}:]]*", if *upper { "lower" } else { "upper" }),
            Self::Suffix(suffix) if suffix.starts_with('.') => "*".into(),
            Self::Prefix(_) | Self::Dated(_) | Self::Numbered { stem: None, .. } => "*".into(),
            _ => "*.*".into(),
        }
    }

    /// One loop over the files, which are `paths` if those are known. `None` if it cannot do what `apply` does.
    pub fn in_a_loop(&self, files: &Selection, paths: &[&str], ground: &Ground) -> Option<Line> {
        let shell = ground.host.shell;
        let files = files.clone().files_only()?;
        let glob = self.glob();
        // Whether a shell changes the case of `É` depends on the locale.
        let is_cased = |c: char| matches!(self, &Self::Case { upper } if if upper { c.is_lowercase() } else { c.is_uppercase() });
        let fits = |name: &str| {
            Globs::one(&glob).fit(name) && !name.contains(|c: char| !c.is_ascii() && is_cased(c))
        };
        paths.iter().all(|path| fits(path::base(path))).then_some(())?;
        // A bare `*` would take in the folders that are made first.
        let wildcard = wildcard(&files, if self.sorts() { ["*.*"; 2] } else { ["*", &glob] }, paths, ground);
        let is_here = wildcard.is_some() && !paths[0].contains('/');
        let is_on_tail = matches!(self, Self::Extension(_) | Self::Suffix(_) | Self::DropSuffix(_));
        let (n, folder) = if is_here || is_on_tail { ('f', "") } else { ('n', "${f%/*}/") };
        let new = format!("{folder}{}", self.in_shell(n, shell == Shell::Zsh)?);
        let before = self.preparation(paths, ground);
        let body = match self {
            _ if self.sorts() && before.is_none() => {
                format!(r#"d="{new}"; mkdir -p -- "$d"; mv -n -- "$f" "$d/""#)
            }
            _ if self.sorts() => format!(r#"mv -n -- "$f" "{new}/""#),
            _ => format!(r#"{}mv -n -- "$f" "{new}""#, if n == 'n' { "n=${f##*/}; " } else { "" }),
        };
        let first = match self {
            Self::InFolderOfExtension => "e=${f##*.}; ",
            Self::Numbered { .. } => "i=$((i+1)); ",
            _ => "",
        };
        let head = match wildcard {
            Some(word) => format!("for {}", Line::from(cmd("f in").arg(word))),
            // Sorted, the numbers follow the names, and `find` cannot come upon a file that was renamed.
            None => format!(
                "{} | sort -z | while IFS= read -r -d '' f",
                Line::from(visible(files, glob).find(ground).arg("-print0"))
            ),
        };
        let script = format!("{head}; do {first}{body}; done");
        let mut whole = Word::default();
        whole.push(Part::Foreign(script.clone()));
        // The judge follows the loop only if the folders are made outside the script.
        let needs_bash = (shell == Shell::Fish && self.sorts())
            || (shell == Shell::Posix && matches!(self, Self::Case { .. } | Self::InFolderOfExtension));
        in_turn(before.into_iter().chain([if needs_bash {
            cmd("bash -c").arg(script)
        } else {
            Command::default().arg(whole)
        }]))
    }

    /// What comes before the loop: its counter, or its folders if they are known and few.
    fn preparation(&self, paths: &[&str], ground: &Ground) -> Option<Command> {
        if let Self::Numbered { width, .. } = self {
            // The leading 1 keeps the zeros, and is cut off each number.
            let assignments = vec![("i".into(), format!("1{}", "0".repeat(*width)).into())];
            return Some(Command { assignments, ..Command::default() });
        }
        let folder = |path: &&str| {
            let new = self.apply(path, 0, ground)?;
            Some(format!("{}{}", path.trim_end_matches(|c| c != '/'), new.split_once('/')?.0))
        };
        let folders: BTreeSet<_> = paths.iter().filter(|_| self.sorts()).filter_map(folder).collect();
        (1..=MAX_FOLDERS_NAMED)
            .contains(&folders.len())
            .then(|| cmd("mkdir -p").args(folders.iter().map(|it| path::word(it))))
    }
}

/// A word that the shell expands to just these paths.
fn wildcard(files: &Selection, globs: [&str; 2], paths: &[&str], ground: &Ground) -> Option<Word> {
    let folder_of = |path: &str| Named::new(path, ground).parent().unwrap_or(".").to_string();
    let folder =
        Some(folder_of(paths.first()?)).filter(|first| paths.iter().all(|it| folder_of(it) == *first))?;
    let entries = ground.entries(&folder, usize::MAX);
    let asked =
        files.conditions.iter().filter_map(|each| each.filter.globs()).flat_map(|globs| globs.any.clone());
    let own = paths[0].rsplit_once('.').map(|(_, extension)| format!("*.{extension}"));
    let is_exact = |glob: &String| {
        let globs = Globs::one(glob);
        let fitting = entries.iter().filter(|(name, _)| !name.starts_with('.') && globs.fit(name));
        !glob.contains(['[', '?'])
            && paths.iter().all(|it| globs.fit(path::base(it)))
            && fitting.count() == paths.len()
    };
    let found = asked.chain(globs.map(String::from)).chain(own).find(is_exact)?;
    Some(Named::new(&folder, ground).glob(&found))
}

/// The files that fit the glob and are not hidden.
fn visible(mut files: Selection, glob: String) -> Selection {
    // What lies in a hidden folder is hidden too, unless that folder was named.
    let is_named = |root: &Named| root.path.contains("/.");
    let is_flat = files.max_depth == Some(1) || files.roots().iter().any(is_named);
    let hidden = if is_flat { Filter::Hidden } else { Filter::PathHas("/.".into()) };
    files.conditions.push(Condition { filter: hidden, negated: true });
    if glob != "*" && !(glob == "*.*" && files.has(|it| matches!(it, Filter::Type(_)))) {
        files.require(Filter::Name(Globs::one(glob)));
    }
    files
}
