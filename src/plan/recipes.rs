//! Commands that the user has saved under words of their own.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Origin, Proposal, Source};
use crate::config::{Paths, private};
use crate::redact::MASK;
use crate::syntax::{Malformed, is_hidden_char, parse};

const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recipe {
    pub words: String,
    pub command: String,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    #[serde(default)]
    recipes: Vec<Recipe>,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot use {}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
    #[error("{} is damaged ({cause}); it was left as it is, so mend it or move it away", path.display())]
    Damaged { path: PathBuf, cause: serde_json::Error },
    #[error("{} was written by a newer OTerminus; upgrade to use it", .0.display())]
    TooNew(PathBuf),
    #[error("a recipe needs a few plain words as its name, such as \"deploy preview\"")]
    BadWords,
    #[error("that command cannot be saved: {0}")]
    Malformed(#[from] Malformed),
    #[error("only a copy of that command with its secrets masked is known; give it whole with --command")]
    Masked,
    #[error("there is no recipe {0:?}; `oterminus recipes` lists them")]
    Unknown(String),
}

/// The recipes file. Nothing is read until it is asked for.
pub struct Recipes(PathBuf);

impl Recipes {
    pub fn of(paths: &Paths) -> Self {
        Self(paths.recipes())
    }

    pub fn list(&self) -> Result<Vec<Recipe>, Error> {
        let bytes = match fs::read(&self.0) {
            Err(cause) if matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
                return Ok(Vec::new());
            }
            read => read.map_err(|cause| self.io(cause))?,
        };
        let stored: Stored =
            serde_json::from_slice(&bytes).map_err(|cause| Error::Damaged { path: self.0.clone(), cause })?;
        if stored.version > VERSION { Err(Error::TooNew(self.0.clone())) } else { Ok(stored.recipes) }
    }

    /// The saved command as text, so that it is judged like any other.
    pub fn answer(&self, request: &str) -> Result<Option<Proposal>, Error> {
        Ok(self.list()?.into_iter().find(|recipe| recipe.answers(request)).map(|recipe| Proposal {
            reason: Some(format!("you saved it as \"{}\"", recipe.words)),
            trace: vec!["recipe".into()],
            ..Proposal::new(Source::Text(recipe.command), Origin::Recipe)
        }))
    }

    /// Gives the recipe that it replaces, if any.
    pub fn save(&self, new: &Recipe) -> Result<Option<Recipe>, Error> {
        self.change(|recipes| {
            let old = take(recipes, &new.words);
            recipes.push(new.clone());
            Ok(old)
        })
    }

    pub fn remove(&self, words: &str) -> Result<Recipe, Error> {
        self.change(|recipes| take(recipes, words).ok_or_else(|| Error::Unknown(words.into())))
    }

    fn change<T>(&self, edit: impl FnOnce(&mut Vec<Recipe>) -> Result<T, Error>) -> Result<T, Error> {
        // The file is replaced whole, so the lock that keeps two shells apart is on its folder.
        let folder = self.0.parent().unwrap_or(Path::new("/"));
        let lock = private::create_folder(folder)
            .and_then(|()| File::open(folder))
            .map_err(|cause| self.io(cause))?;
        lock.lock().map_err(|cause| self.io(cause))?;
        let mut recipes = self.list()?;
        let result = edit(&mut recipes)?;
        recipes.sort_by_key(|recipe| key(&recipe.words));
        let text =
            serde_json::to_string_pretty(&Stored { version: VERSION, recipes }).map_err(io::Error::from);
        text.and_then(|text| private::write(&self.0, (text + "\n").as_bytes()))
            .map_err(|cause| self.io(cause))?;
        Ok(result)
    }

    fn io(&self, cause: io::Error) -> Error {
        Error::Io { path: self.0.clone(), cause }
    }
}

impl Recipe {
    pub fn new(words: &str, command: &str) -> Result<Self, Error> {
        let words = words.split_whitespace().collect::<Vec<_>>().join(" ");
        if !words.contains(char::is_alphanumeric) || words.contains(is_hidden_char) {
            return Err(Error::BadWords);
        }
        if command.contains(MASK) {
            return Err(Error::Masked);
        }
        parse(command)?;
        Ok(Self { words, command: command.trim().into() })
    }

    fn answers(&self, request: &str) -> bool {
        key(&self.words) == key(request)
    }
}

fn take(recipes: &mut Vec<Recipe>, words: &str) -> Option<Recipe> {
    recipes.iter().position(|recipe| recipe.answers(words)).map(|at| recipes.remove(at))
}

/// Letter case, spacing and closing punctuation make no difference.
fn key(words: &str) -> String {
    let words = words.trim_end().trim_end_matches(['.', '!', '?']);
    words.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}
