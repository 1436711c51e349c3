//! Reads the names in an archive.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::time::Instant;

use crate::judge::probe::{self, Running};
use crate::syntax::Host;

pub const MAX_MEMBERS: usize = 500_000;

/// The first bytes of the formats that another program has to expand.
const EXPANDERS: [(&[u8], &str); 3] = [(b"BZh", "bzip2"), (b"\xfd7zXZ", "xz"), (b"\x28\xb5\x2f\xfd", "zstd")];

pub struct Member {
    pub name: PathBuf,
    pub shape: Shape,
}

pub enum Shape {
    File,
    /// With the mode that extraction gives it even if it exists.
    Folder(Option<u32>),
    SymbolicLink(PathBuf),
    HardLink(PathBuf),
}

pub enum Stop {
    OutOfTime,
    TooMany,
    Unreadable(io::Error),
}

/// The members that could be read, and why the rest were not.
pub struct Listing {
    pub members: Vec<Member>,
    pub stop: Option<Stop>,
}

pub fn of_tar(archive: &Path, host: &Host, deadline: Option<Instant>) -> Listing {
    list(|members| {
        let mut file = BufReader::new(File::open(archive)?);
        let start = file.fill_buf()?;
        if start.starts_with(b"\x1f\x8b") {
            let reader = Timed { inner: flate2::bufread::MultiGzDecoder::new(file), deadline };
            return read_tar(tar::Archive::new(reader).entries()?, members, deadline);
        }
        let Some((_, expander)) = EXPANDERS.iter().find(|(magic, _)| start.starts_with(magic)) else {
            return read_tar(tar::Archive::new(File::open(archive)?).entries_with_seek()?, members, deadline);
        };
        let program =
            host.which(expander).ok_or_else(|| io::Error::other(format!("{expander} is not installed")))?;
        let mut running = Running(
            probe::command(&program, Path::new("/"), &[]).arg("-dc").stdin(File::open(archive)?).spawn()?,
        );
        let inner = running.0.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?;
        read_tar(tar::Archive::new(Timed { inner, deadline }).entries()?, members, deadline)
    })
}

pub fn of_zip(archive: &Path, deadline: Option<Instant>) -> Listing {
    list(|members| {
        let mut zip = zip::ZipArchive::new(BufReader::new(File::open(archive)?))?;
        if zip.len() > MAX_MEMBERS {
            return Err(io::ErrorKind::QuotaExceeded.into());
        }
        for index in 0..zip.len() {
            let entry = zip.by_index_raw(index)?;
            let shape = match () {
                () if entry.is_dir() => Shape::Folder(None),
                () if entry.is_symlink() => Shape::SymbolicLink(PathBuf::new()),
                () => Shape::File,
            };
            // unzip reads a backslash as a separator in archives made on Windows.
            let name = String::from_utf8_lossy(entry.name_raw()).replace('\\', "/");
            add(members, Member { name: name.into(), shape }, deadline)?;
        }
        Ok(())
    })
}

fn list(read: impl FnOnce(&mut Vec<Member>) -> io::Result<()>) -> Listing {
    let mut members = Vec::new();
    let stop = read(&mut members).err().map(|error| match error.kind() {
        io::ErrorKind::TimedOut => Stop::OutOfTime,
        io::ErrorKind::QuotaExceeded => Stop::TooMany,
        _ => Stop::Unreadable(error),
    });
    if matches!(stop, Some(Stop::TooMany)) {
        members = Vec::new();
    }
    Listing { members, stop }
}

fn read_tar<R: Read>(
    entries: tar::Entries<R>,
    members: &mut Vec<Member>,
    deadline: Option<Instant>,
) -> io::Result<()> {
    for entry in entries {
        let entry = entry?;
        let link = || entry.link_name().map(|target| target.unwrap_or_default().into_owned());
        let shape = match entry.header().entry_type() {
            kind if kind.is_pax_global_extensions() => continue,
            kind if kind.is_dir() => Shape::Folder(entry.header().mode().ok()),
            kind if kind.is_symlink() => Shape::SymbolicLink(link()?),
            kind if kind.is_hard_link() => Shape::HardLink(link()?),
            _ => Shape::File,
        };
        add(members, Member { name: entry.path()?.into_owned(), shape }, deadline)?;
    }
    Ok(())
}

fn add(members: &mut Vec<Member>, member: Member, deadline: Option<Instant>) -> io::Result<()> {
    if members.len() == MAX_MEMBERS {
        return Err(io::ErrorKind::QuotaExceeded.into());
    }
    members.push(member);
    in_time(deadline)
}

fn in_time(deadline: Option<Instant>) -> io::Result<()> {
    if deadline.is_some_and(|deadline| Instant::now() > deadline) {
        Err(io::ErrorKind::TimedOut.into())
    } else {
        Ok(())
    }
}

/// Skipping one large compressed member could take all of the budget.
struct Timed<R> {
    inner: R,
    deadline: Option<Instant>,
}

impl<R: Read> Read for Timed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        in_time(self.deadline)?;
        self.inner.read(buffer)
    }
}
