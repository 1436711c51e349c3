//! The list of what a snapshot holds. Its header has a line of its own, so a listing reads nothing else.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Error;
use super::node::{Node, Seen, raw_path};
use super::scope::Keep;
use crate::config::private;

const VERSION: u32 = 1;
const NAME: &str = "manifest.jsonl";
const DRAFT: &str = "manifest.draft";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Header {
    version: u32,
    /// That of the run.
    pub id: u64,
    /// Microseconds since 1970.
    time: i64,
    /// With its secrets masked. An undo keeps the text of the command that it concerns.
    pub command: String,
    #[serde(with = "raw_path")]
    pub cwd: PathBuf,
    /// The snapshot that this run restored, if it was an undo.
    pub undoes: Option<u64>,
    /// This run took `command` back, so undoing it does the command's work again.
    pub reversed: bool,
    /// The command also changed a git repository, which an undo leaves as it is.
    #[serde(default)]
    pub files_only: bool,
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
    pub grows: bool,
    pub before: Option<Node>,
    /// The name of the file in the snapshot's folder that has its content.
    pub blob: Option<usize>,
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
    /// Sorted, so a folder comes before what is in it.
    pub records: Vec<Record>,
}

impl Header {
    pub(super) fn new(id: u64, command: String, cwd: PathBuf) -> Self {
        let time = Timestamp::now().as_microsecond();
        Self {
            version: VERSION,
            id,
            time,
            command,
            cwd,
            undoes: None,
            reversed: false,
            files_only: false,
            sealed: false,
            bytes: 0,
        }
    }

    pub fn time(&self) -> Timestamp {
        Timestamp::from_microsecond(self.time).unwrap_or_default()
    }

    pub(super) fn read(folder: &Path, id: u64) -> Result<Self, Error> {
        Reader::open(folder, id)?.header()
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
        let (header, renames) = (reader.header()?, reader.next()?);
        let mut records = Vec::new();
        while reader.lines.fill_buf().is_ok_and(|rest| !rest.is_empty()) {
            records.push(reader.next()?);
        }
        Ok(Self { header, renames, records })
    }

    /// If this process dies, the folder has the old manifest or the new one.
    pub fn write(&mut self, folder: &Path) -> Result<(), Error> {
        let kept = self.records.iter().filter(|record| record.blob.is_some());
        self.header.bytes = kept.filter_map(|record| record.before.as_ref()?.size()).sum();
        let draft = folder.join(DRAFT);
        let written = self.write_lines(&draft).and_then(|()| fs::rename(&draft, folder.join(NAME)));
        written.map_err(Error::io("write to", folder))
    }

    fn write_lines(&self, path: &Path) -> io::Result<()> {
        fn line(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
            serde_json::to_writer(&mut *out, value)?;
            out.write_all(b"\n")
        }
        let file =
            File::options().write(true).create(true).truncate(true).mode(private::FILE_MODE).open(path)?;
        let mut out = BufWriter::new(file);
        line(&mut out, &self.header)?;
        line(&mut out, &self.renames)?;
        self.records.iter().try_for_each(|record| line(&mut out, record))?;
        out.flush()
    }
}

impl Record {
    pub fn blob_in(&self, folder: &Path) -> Option<PathBuf> {
        self.blob.map(|number| folder.join(number.to_string()))
    }
}

struct Reader<'a> {
    lines: BufReader<File>,
    folder: &'a Path,
    id: u64,
}

impl<'a> Reader<'a> {
    fn open(folder: &'a Path, id: u64) -> Result<Self, Error> {
        match File::open(folder.join(NAME)) {
            Ok(file) => Ok(Self { lines: BufReader::new(file), folder, id }),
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
        let mut line = Vec::new();
        self.lines.read_until(b'\n', &mut line).map_err(Error::io("read", self.folder))?;
        serde_json::from_slice(&line).map_err(|_| self.damaged())
    }

    fn damaged(&self) -> Error {
        Error::Damaged { id: self.id, folder: self.folder.into() }
    }
}
