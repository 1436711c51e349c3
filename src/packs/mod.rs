//! Packs on disk: the user's own, and a project's once the user has trusted it. They hold commands and tasks.

pub mod cache;
mod project;

use std::path::{Path, PathBuf};

pub use project::ProjectPacks;

use crate::catalog::{Added, Catalog, Shelf};
use crate::config::{self, Paths};
use crate::english::lexicon::INDEX;
use crate::table::{self, Table};
use crate::tasks::index::{self, Source};
use crate::tasks::{BUILT_IN, Library};

/// The row that says which files were left out of a shelf.
const SKIPPED: &str = "skipped";

/// Why a pack is not in use. Its programs are then unknown, which is never safe.
#[derive(Debug, thiserror::Error)]
pub enum Skipped {
    #[error("the pack {} is ignored: {problem}", file.display())]
    Broken { file: PathBuf, problem: String },
    #[error("the packs in {} are ignored until you have read them and run `oterminus trust`", .0.display())]
    Untrusted(PathBuf),
    #[error("the packs in {} have changed; they are ignored until you run `oterminus trust` again", .0.display())]
    Changed(PathBuf),
}

/// The built-in commands and tasks, with those of the packs.
pub struct Packs {
    pub catalog: Catalog,
    pub library: Library,
    pub skipped: Vec<Skipped>,
}

/// A pack's name, its file, and its text or the reason that there is none.
type Pack = (String, PathBuf, Result<String, String>);

impl Packs {
    pub fn load(paths: &Paths, cwd: &Path) -> Self {
        let user = users(paths);
        let trusted = |project: ProjectPacks| project.check_trust(paths).map(|()| project.shelf(paths, user));
        match ProjectPacks::around(paths, cwd).and_then(|project| project.map(trusted).transpose()) {
            Ok(project) => Self::of(project.into_iter().chain(user).collect(), None),
            Err(skipped) => Self::of(user.into_iter().collect(), Some(skipped)),
        }
    }

    fn of(shelves: Vec<Table<'static>>, more: Option<Skipped>) -> Self {
        let rows = shelves
            .iter()
            .rev()
            .filter_map(|shelf| serde_json::from_str::<Vec<(PathBuf, String)>>(shelf.get(SKIPPED)?).ok());
        let skipped =
            rows.flatten().map(|(file, problem)| Skipped::Broken { file, problem }).chain(more).collect();
        Self { catalog: Catalog::with(Added::new(shelves.clone())), library: Library::with(shelves), skipped }
    }
}

fn read(file: &Path) -> Result<String, String> {
    match file.is_file() {
        true => config::read_text(file).map_err(|cause| cause.to_string()),
        false => Err("it is not a file".into()),
    }
}

fn users(paths: &Paths) -> Option<Table<'static>> {
    let files = Some(paths.user_packs()).filter(|files| !files.is_empty())?;
    let stamp = cache::stamp(files.iter().map(|(_, file)| &**file));
    let packs = || files.iter().map(|(name, file)| (name.clone(), file.clone(), read(file))).collect();
    Some(cache::kept(&paths.cache().join("packs"), stamp, || shelve(packs(), None)))
}

/// One index of the packs' commands and tasks. A file with a fault is left out whole.
fn shelve(packs: Vec<Pack>, earlier: Option<Table<'static>>) -> table::Rows {
    let source = |(name, file, text): &Pack| {
        Some(Source { subject: name.clone(), file: file.display().to_string(), text: text.clone().ok()? })
    };
    let write = |packs: &[&Pack]| {
        index::write(&packs.iter().copied().filter_map(source).collect::<Vec<_>>(), INDEX, BUILT_IN)
    };
    let (rows, faults) = write(&packs.iter().collect::<Vec<_>>());
    let (mut shelf, earlier) = (Shelf::default(), Added::new(earlier.into_iter().collect()));
    let (mut sound, mut skipped) = (Vec::new(), Vec::new());
    for pack @ (name, file, text) in &packs {
        let fault = faults.iter().find_map(|fault| fault.strip_prefix(&format!("{}:", file.display())));
        let fault = fault
            .map(|fault| if fault.starts_with(' ') { fault.trim().into() } else { format!("line {fault}") });
        match text.clone().and_then(|text| fault.map_or_else(|| shelf.add(name, &text, &earlier), Err)) {
            Ok(()) => sound.push(pack),
            Err(problem) => skipped.push((file.to_string_lossy(), problem.trim_end().to_owned())),
        }
    }
    let mut rows = if skipped.is_empty() { rows } else { write(&sound).0 };
    rows.extend(shelf.rows);
    rows.insert(SKIPPED.into(), serde_json::json!(skipped).to_string());
    rows
}
