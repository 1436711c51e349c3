//! Turns the crate's data files into indexes, so that start-up parses only what a request names.

mod catalog;
mod lexicon;

use std::path::{Path, PathBuf};
use std::{env, fs, io};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result {
    catalog::index()?;
    lexicon::index()
}

fn emit(name: &str, text: &str) -> Result {
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join(name), text)?)
}

fn sorted(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}
