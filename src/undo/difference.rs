//! What a saved command changed, for showing.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::files::open_quietly;
use super::manifest::{Header, Keep, Manifest, Record};
use super::node::{Kind, Node};
use super::{Error, MEGABYTE, Part, Store, Wish};

/// Larger files are not compared line by line.
const MAX_TEXT_BYTES: u64 = 4 * MEGABYTE;

pub struct Differences {
    pub header: Header,
    /// Each from its old place to its new one.
    pub moves: Vec<(PathBuf, PathBuf)>,
    /// What an undo would put back in git, with `now` as the command left it.
    pub git: Vec<Part>,
    records: Vec<Record>,
    folder: PathBuf,
}

pub struct Difference<'a> {
    pub path: &'a Path,
    /// Before and after.
    pub versions: [Version; 2],
    pub modes: Option<[u32; 2]>,
    /// It has changed again since, and the second version is today's.
    pub is_outdated: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Version {
    Absent,
    Folder,
    Link(PathBuf),
    Content(Vec<u8>),
    /// Too large to show, not kept or no file, with its size.
    Unread(u64),
}

impl Differences {
    pub fn of(store: &Store, id: u64, wish: &Wish) -> Result<Self, Error> {
        let folder = store.folder(id);
        let Manifest { header, renames, repositories, records } = Manifest::settled(&folder, id, wish)?;
        let moves = renames.into_iter().map(|rename| (rename.from, rename.to)).collect();
        let git = repositories
            .iter()
            .enumerate()
            .flat_map(|(number, repository)| repository.changes(super::git::Holdings::of(&folder, number)));
        Ok(Self { header, moves, git: git.collect(), records, folder })
    }

    /// One file's content is read at a time.
    pub fn paths(&self) -> impl Iterator<Item = Difference<'_>> {
        self.records.iter().filter_map(|record| self.difference(record))
    }

    fn difference<'a>(&self, record: &'a Record) -> Option<Difference<'a>> {
        let (before, after) = (record.before.as_ref(), record.after.node());
        let modes = before.zip(after).filter(|(before, after)| before.is_folder() == after.is_folder());
        let modes = modes
            .map(|(before, after)| [before.rights.mode, after.rights.mode])
            .filter(|[was, is]| was != is);
        let is_same_thing = before.zip(after).is_some_and(|(before, after)| {
            record.keep == Keep::Attributes || (before.is_folder() && after.is_folder())
        });
        if is_same_thing {
            let versions = [Version::Folder, Version::Folder];
            return modes.map(|_| Difference { path: &record.path, versions, modes, is_outdated: false });
        }
        let now = after.and_then(|_| Node::read(&record.path).ok());
        let is_outdated = after.is_some_and(|after| {
            !after.is_folder() && !now.as_ref().is_some_and(|now| now.looks_like(after))
        });
        let versions = [
            version(before, record.blob_in(&self.folder).as_deref()),
            version(now.as_ref(), Some(&record.path)),
        ];
        (before.is_some() || after.is_some()).then_some(Difference {
            path: &record.path,
            versions,
            modes,
            is_outdated,
        })
    }
}

fn version(node: Option<&Node>, content: Option<&Path>) -> Version {
    match node.map(|node| &node.kind) {
        None => Version::Absent,
        Some(Kind::Folder) => Version::Folder,
        Some(Kind::Symlink(target)) => Version::Link(target.clone()),
        Some(Kind::Special) => Version::Unread(0),
        Some(&Kind::File { size }) => {
            let mut bytes = Vec::new();
            let read = |path| {
                open_quietly(path).and_then(|file| file.take(MAX_TEXT_BYTES).read_to_end(&mut bytes)).ok()
            };
            content
                .filter(|_| size <= MAX_TEXT_BYTES)
                .and_then(read)
                .map_or(Version::Unread(size), |_| Version::Content(bytes))
        }
    }
}
