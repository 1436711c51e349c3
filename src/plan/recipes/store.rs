//! The file that holds the recipes.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::recipe::{Error, Recipe, key};
use crate::config::{Paths, private};

/// Version 1 has no holes, and is written for as long as no recipe has any.
const VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    #[serde(default)]
    recipes: Vec<Recipe>,
}

/// Nothing is read until it is asked for.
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
        let version = if recipes.iter().all(|recipe| recipe.holes.is_empty()) { 1 } else { VERSION };
        let text = serde_json::to_string_pretty(&Stored { version, recipes }).map_err(io::Error::from);
        text.and_then(|text| private::write(&self.0, (text + "\n").as_bytes()))
            .map_err(|cause| self.io(cause))?;
        Ok(result)
    }

    fn io(&self, cause: io::Error) -> Error {
        Error::Io { path: self.0.clone(), cause }
    }
}

fn take(recipes: &mut Vec<Recipe>, words: &str) -> Option<Recipe> {
    recipes.iter().position(|recipe| recipe.is_called(words)).map(|at| recipes.remove(at))
}
