//! What the user has installed that tells how to use programs: tldr pages, navi sheets and manual pages.
//!
//! All of it is somebody else's text. It can suggest or explain a command, and never bears on a verdict.

mod index;
pub mod manual;
mod navi;
mod places;
mod template;
mod tldr;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
pub use template::{Blank, Template};

use crate::config::{self, Paths};
use crate::english::Sentence;
use crate::packs::cache;
use crate::syntax::{Host, Word};
use places::Shelf;

/// How many of the nearest entries are looked at for one whose program is installed.
const MOST_TRIED: usize = 100;
const MOST_OFFERED: usize = 5;
/// Of two entries that cover a request alike, the one that says less besides is nearer.
const COST_OF_A_WORD: f32 = 0.005;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Tldr,
    Navi,
}

/// One command of a sheet, as it was written.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    /// The page's title, or the tags.
    pub topic: String,
    pub does: String,
    pub command: String,
}

/// An entry that is near a request.
pub struct Found {
    pub format: Format,
    pub entry: Entry,
    pub template: Template,
    /// How much of the request it covers, up to 1.
    pub share: f32,
    /// The request names its program.
    pub is_named: bool,
}

/// What `doctor` says of one format's sheets.
pub struct Survey {
    pub format: Format,
    pub sound: usize,
    /// Each with its fault.
    pub broken: Vec<(PathBuf, String)>,
}

impl Format {
    pub const ALL: [Self; 2] = [Self::Tldr, Self::Navi];

    pub fn name(self) -> &'static str {
        match self {
            Self::Tldr => "tldr",
            Self::Navi => "navi",
        }
    }

    /// A sheet's entries, or why it is broken.
    pub fn entries(self, text: &str) -> Result<Vec<Entry>, String> {
        match self {
            _ if text.contains('\0') => Err("it is not text".into()),
            Self::Tldr => tldr::entries(text),
            Self::Navi => navi::entries(text),
        }
    }

    /// `None` if the command is more than a line of the shell subset with values for blanks.
    pub fn template(self, command: &str) -> Option<Template> {
        Template::new(match self {
            Self::Tldr => tldr::pieces(command)?,
            Self::Navi => navi::pieces(command),
        })
    }

    fn read(self, file: &Path) -> Result<Vec<Entry>, String> {
        match file.is_file() {
            true => self.entries(&config::read_text(file).map_err(|cause| cause.to_string())?),
            false => Err("it is not a file".into()),
        }
    }
}

/// The entries nearest to a request, best first, of the programs that are installed or that it names.
pub fn nearest(sentence: &Sentence, paths: &Paths) -> Vec<Found> {
    let open = |shelf: Shelf| {
        let entries = || shelf.files().into_iter().flat_map(|file| shelf.format.read(&file)).flatten();
        let stamp = cache::stamp(shelf.watched());
        let file = paths.cache().join(shelf.format.name());
        (shelf.format, cache::kept(&file, stamp, || index::write(entries())))
    };
    let indexes: Vec<_> = places::shelves(sentence.ground.host).map(open).collect();
    let mut is_lacking = HashMap::new();
    let usable = |(format, entry, share): (Format, Entry, f32)| {
        let template = format.template(&entry.command)?;
        let program = template.line.words().filter_map(Word::as_str).find(|word| *word != "sudo")?;
        let is_named = sentence.tokens.iter().any(|token| token.key == program);
        let lacks = *is_lacking.entry(program.to_owned()).or_insert_with(|| sentence.ground.lacks(program));
        // An English word is more often just that than the name of a program which is not here.
        let is_wanted = !lacks || (is_named && !crate::english::is_word(program));
        is_wanted.then_some(Found { format, entry, template, share, is_named })
    };
    let mut found: Vec<_> =
        index::nearest(sentence, &indexes, MOST_TRIED).into_iter().filter_map(usable).collect();
    let worth = |one: &Found| one.share - COST_OF_A_WORD * one.entry.does.split(' ').count() as f32;
    found.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
    found.truncate(MOST_OFFERED);
    found
}

/// Reads every sheet afresh, and writes nothing.
pub fn survey(host: &Host) -> Vec<Survey> {
    let survey = |shelf: Shelf| {
        let (format, files) = (shelf.format, shelf.files());
        let fault = |file: &PathBuf| Some((file.clone(), format.read(file).err()?));
        let broken: Vec<_> = files.iter().filter_map(fault).collect();
        Survey { format, sound: files.len() - broken.len(), broken }
    };
    places::shelves(host).map(survey).collect()
}
