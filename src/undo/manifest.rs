//! The list of what a snapshot holds. Its header has a line of its own, so a listing reads nothing else.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::files::{self, Attributes};
use super::git::{Holdings, Repository};
use super::node::{Node, Seen, Time, raw_path};
use super::process::Process;
use super::{Error, MAX_PATHS};

const VERSION: u32 = 2;
const NAME: &str = "manifest.jsonl";
const DRAFT: &str = "manifest.draft";
/// Stands for a seal: all that the command was to delete has been seen to be gone.
pub const WITNESSED: &str = "witnessed";
const LONG_LIST: usize = 1024;
const BUFFER_BYTES: usize = 64 << 10;

/// Each covers all that the one before it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Keep {
    /// Only that it was there, so that it is not taken for new. The command passes over it.
    Name,
    /// Mode and owner, and for a folder the time that changes when its entries do.
    Attributes,
    /// The file itself under a second name, which is enough while nothing writes to it.
    Link,
    Copy,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Header {
    version: u32,
    /// That of the run.
    pub id: u64,
    /// Its place among the snapshots, which neither an id nor the clock can tell. 0 in version 1.
    #[serde(default)]
    pub(super) order: u64,
    /// Microseconds since 1970.
    time: i64,
    /// With its secrets masked. An undo keeps the text of the command that it concerns.
    pub command: String,
    #[serde(with = "raw_path")]
    pub cwd: PathBuf,
    /// The shell in which it ran.
    #[serde(default)]
    pub(super) shell: Option<Process>,
    /// Who will seal it.
    #[serde(default)]
    pub(super) keeper: Option<Process>,
    /// Why it holds nothing, and only marks the place of a run that cannot be undone.
    #[serde(default)]
    pub unsaved: Option<String>,
    /// The snapshot that this run restored, if it was an undo.
    pub undoes: Option<u64>,
    /// This run took `command` back, so undoing it does the command's work again.
    pub reversed: bool,
    /// The command also changed a git repository, which an undo leaves as it is.
    #[serde(default)]
    pub files_only: bool,
    /// The command also did things that are not known, which an undo leaves as they are.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_partial: bool,
    /// All that the command was to delete, if it does no more.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) doomed: Vec<String>,
    /// False until the end of the command has been seen.
    pub sealed: bool,
    /// The size of its blobs, linked or copied.
    pub bytes: u64,
}

/// One path, before and after the command.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    #[serde(with = "raw_path")]
    pub path: PathBuf,
    pub keep: Keep,
    /// What appears below it is the command's doing.
    #[serde(default, skip_serializing_if = "is_default")]
    pub grows: bool,
    pub before: Option<Node>,
    /// The name of the file in the snapshot's folder that has its content.
    pub blob: Option<usize>,
    /// The subfolder that the blob is in, in a large snapshot.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shelf: Option<u32>,
    /// The git object from which the blob is made, should the file change.
    #[serde(default, skip_serializing_if = "is_default")]
    pub borrowed: Option<Box<str>>,
    /// Those of a folder. A file's are on its blob.
    #[serde(default, skip_serializing_if = "is_default")]
    pub attributes: Attributes,
    #[serde(default, skip_serializing_if = "is_default")]
    pub after: Seen,
}

/// The records leave out what a rename carried: its old place counts as empty before, and its new one after.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rename {
    #[serde(with = "raw_path")]
    pub from: PathBuf,
    #[serde(with = "raw_path")]
    pub to: PathBuf,
    /// As it was last seen.
    pub node: Node,
}

#[derive(Debug)]
pub struct Manifest {
    pub header: Header,
    /// In the order in which they happened.
    pub renames: Vec<Rename>,
    pub repositories: Vec<Repository>,
    /// Sorted, so a folder comes before what is in it.
    pub records: Vec<Record>,
}

impl Header {
    pub(super) fn new(id: u64, command: String, cwd: PathBuf) -> Self {
        let time = Timestamp::now().as_microsecond();
        Self {
            version: VERSION,
            id,
            order: 0,
            time,
            command,
            cwd,
            shell: Process::interactive_shell(),
            keeper: None,
            unsaved: None,
            undoes: None,
            reversed: false,
            files_only: false,
            is_partial: false,
            doomed: Vec::new(),
            sealed: false,
            bytes: 0,
        }
    }

    pub fn time(&self) -> Timestamp {
        Timestamp::from_microsecond(self.time).unwrap_or_default()
    }

    pub fn is_running(&self) -> bool {
        !self.sealed && self.keeper.is_some_and(Process::lives)
    }

    pub(super) fn read(folder: &Path, id: u64) -> Result<Self, Error> {
        let mut header = Reader::open(folder, id)?.header()?;
        header.take_witness(folder);
        Ok(header)
    }

    /// Counts it as sealed if its end was witnessed, and gives the time of that.
    fn take_witness(&mut self, folder: &Path) -> Option<Time> {
        let mark = (!self.sealed).then(|| Node::read(&folder.join(WITNESSED)))?.ok()?;
        self.sealed = true;
        Some(mark.modified)
    }
}

impl Manifest {
    pub fn exists(folder: &Path) -> bool {
        folder.join(NAME).exists()
    }

    pub fn remove(folder: &Path) -> io::Result<()> {
        if Self::exists(folder) { fs::remove_file(folder.join(NAME)) } else { Ok(()) }
    }

    pub fn read(folder: &Path, id: u64) -> Result<Self, Error> {
        let mut reader = Reader::open(folder, id)?;
        let (mut header, renames) = (reader.header()?, reader.next()?);
        let repositories = if header.version > 1 { reader.next()? } else { Vec::new() };
        let mut records = Vec::new();
        while reader.lines.fill_buf().is_ok_and(|rest| !rest.is_empty()) {
            reader.next::<Record>()?.join(&mut records);
        }
        if let Some(end) = header.take_witness(folder) {
            records.iter_mut().for_each(|record| record.after = record.after_deletion(end));
        }
        Ok(Self { header, renames, repositories, records })
    }

    /// If this process dies, the folder has the old manifest or the new one.
    pub fn write(&mut self, folder: &Path) -> Result<(), Error> {
        let is_here = |record: &&Record| self.header.sealed || record.borrowed.is_none();
        let kept = self.records.iter().filter(|record| record.blob.is_some()).filter(is_here);
        let of_git = (0..self.repositories.len()).map(|number| Holdings::of(folder, number).bytes());
        self.header.bytes = kept.filter_map(|record| record.before.as_ref()?.size()).chain(of_git).sum();
        self.header.version = VERSION;
        let draft = folder.join(DRAFT);
        let written = self.write_lines(&draft).and_then(|()| fs::rename(&draft, folder.join(NAME)));
        written.map_err(Error::io("write to", folder))
    }

    fn write_lines(&self, path: &Path) -> io::Result<()> {
        fn line(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
            serde_json::to_writer(&mut *out, value)?;
            out.write_all(b"\n")
        }
        let mut out = BufWriter::with_capacity(BUFFER_BYTES, files::create(path)?);
        line(&mut out, &self.header)?;
        line(&mut out, &self.renames)?;
        line(&mut out, &self.repositories)?;
        self.records.iter().try_for_each(|record| line(&mut out, record))?;
        out.flush()
    }
}

pub fn shelf_in(folder: &Path, shelf: Option<u32>) -> PathBuf {
    shelf.map_or_else(|| folder.into(), |shelf| folder.join(format!("shelf-{shelf}")))
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Record {
    pub fn new(path: PathBuf, before: Option<Node>) -> Self {
        let (attributes, after) = (Attributes::default(), Seen::Unknown);
        Self {
            path,
            keep: Keep::Name,
            grows: false,
            before,
            blob: None,
            shelf: None,
            borrowed: None,
            attributes,
            after,
        }
    }

    /// A long list gets all its room at once. Pages cost nothing until used, while each doubling leaves a copy behind.
    pub fn join(self, records: &mut Vec<Self>) {
        if records.len() == LONG_LIST {
            records.reserve_exact(MAX_PATHS);
        }
        records.push(self);
    }

    /// How a line that only deleted, and ended at this time, left it. What is not kept is a folder above the rest.
    fn after_deletion(&self, end: Time) -> Seen {
        let Some(folder) = self.before.clone().filter(|_| self.keep < Keep::Link) else {
            return Seen::Absent;
        };
        let modified =
            Node::read(&self.path).ok().map(|now| now.modified).filter(|&modified| modified <= end);
        Seen::Present(Node { modified: modified.unwrap_or(end), ..folder })
    }

    /// Among sorted records.
    pub fn find<'a>(records: &'a [Self], path: &Path) -> Option<&'a Self> {
        records.binary_search_by(|record| record.path.as_path().cmp(path)).ok().map(|at| &records[at])
    }

    /// The size of the content that it needs kept.
    pub fn size(&self) -> Option<u64> {
        self.before.as_ref().and_then(Node::size).filter(|_| self.keep >= Keep::Link)
    }

    pub fn blob_in(&self, folder: &Path) -> Option<PathBuf> {
        self.blob.map(|number| shelf_in(folder, self.shelf).join(number.to_string()))
    }
}

struct Reader<'a> {
    lines: BufReader<File>,
    line: Vec<u8>,
    folder: &'a Path,
    id: u64,
}

impl<'a> Reader<'a> {
    fn open(folder: &'a Path, id: u64) -> Result<Self, Error> {
        match File::open(folder.join(NAME)) {
            Ok(file) => Ok(Self { lines: BufReader::new(file), line: Vec::new(), folder, id }),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Err(Error::Unknown(id)),
            Err(error) => Err(Error::io("read", folder)(error)),
        }
    }

    fn header(&mut self) -> Result<Header, Error> {
        let fields: serde_json::Value = self.next()?;
        if fields["version"].as_u64().is_some_and(|version| version > VERSION.into()) {
            return Err(Error::Newer(self.id));
        }
        let header = Header::deserialize(fields).map_err(|_| self.damaged())?;
        Ok(Header { id: self.id, ..header })
    }

    fn next<T: DeserializeOwned>(&mut self) -> Result<T, Error> {
        self.line.clear();
        self.lines.read_until(b'\n', &mut self.line).map_err(Error::io("read", self.folder))?;
        serde_json::from_slice(&self.line).map_err(|_| self.damaged())
    }

    fn damaged(&self) -> Error {
        Error::Damaged { id: self.id, folder: self.folder.into() }
    }
}
