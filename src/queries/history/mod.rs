//! Questions about a repository's history.

mod commits;
mod read;
mod render;

pub use commits::{author, reference, references, searches};

use crate::english::period::Period;
use crate::queries::prelude::*;

pub enum History {
    /// Any commits, reported in any way.
    Log(Commits, Report),
    Diff {
        revisions: Vec<String>,
        is_staged: bool,
        paths: Vec<Named>,
        extent: Extent,
    },
    Blame {
        file: Named,
        lines: Option<(u64, u64)>,
    },
    FileAt {
        revision: String,
        file: Named,
    },
    FilesAt(String),
}

#[derive(Default)]
pub struct Commits {
    limit: Option<u64>,
    /// As `git log` spells them, since they are its own language.
    options: Vec<String>,
    period: Period,
    range: Option<String>,
    paths: Vec<Named>,
}

pub enum Report {
    Subjects(Option<Extent>),
    /// Each commit in this format.
    Fields(String),
    /// One commit with its message, or with what it changed.
    Whole(Option<Extent>),
    Count,
    Authors {
        with_emails: bool,
        is_counted: bool,
    },
    /// The files that any of them changed.
    Files {
        is_counted: bool,
    },
    /// That many of the files that most of them changed.
    HotFiles(u64),
}

/// How much of a difference to show.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Patch,
    Summary,
    /// `fate` keeps only the added, deleted or conflicted files, by its letter in `--diff-filter`.
    Names {
        fate: Option<char>,
        is_counted: bool,
    },
}
