//! Copying, comparing and stamping files.

use std::fs::{self, File, Permissions};
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt, lchown};
use std::path::{Path, PathBuf};

use rustix::fs::{Access, AtFlags, CWD, OFlags, SeekFrom, Timespec, Timestamps, XattrFlags};
use rustix::io::Errno;
use serde::{Deserialize, Serialize};

use super::node::{Kind, Node, Rights, Time};
use crate::config::private;

/// Renames and hard links work only within one of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mount {
    pub device: u64,
    /// Tells apart bind mounts of one device.
    id: Option<u64>,
}

impl Mount {
    /// That of the folder which holds `path`, or would.
    pub fn of(path: &Path) -> Option<Self> {
        let mut folders = path.ancestors().skip(1);
        folders.find_map(|folder| Some(Self { device: folder.metadata().ok()?.dev(), id: mount_id(folder) }))
    }
}

#[cfg(target_os = "linux")]
fn mount_id(path: &Path) -> Option<u64> {
    let about = rustix::fs::statx(CWD, path, AtFlags::empty(), rustix::fs::StatxFlags::MNT_ID);
    about.ok().map(|about| about.stx_mnt_id)
}

#[cfg(not(target_os = "linux"))]
fn mount_id(_: &Path) -> Option<u64> {
    None
}

pub fn may(access: Access, path: &Path) -> bool {
    rustix::fs::access(path, access).is_ok()
}

/// Opens a file without marking it as read where possible, since the command may select by that time.
pub fn open_quietly(path: &Path) -> io::Result<File> {
    let open = |flags: OFlags| {
        let flags = flags | OFlags::NOFOLLOW | OFlags::NONBLOCK;
        File::options().read(true).custom_flags(flags.bits().cast_signed()).open(path)
    };
    #[cfg(target_os = "linux")]
    if let Ok(file) = open(OFlags::NOATIME) {
        return Ok(file);
    }
    open(OFlags::empty())
}

/// Makes a new private file with the content and extended attributes of `from`, as a clone where possible.
pub fn copy(from: &Path, to: &Path) -> io::Result<()> {
    let mut source = open_quietly(from)?;
    // On Linux `io::copy` clones by itself.
    if cfg!(target_os = "linux") || reflink_copy::reflink(from, to).is_err() {
        let mut target = File::options().write(true).create_new(true).mode(private::FILE_MODE).open(to)?;
        pour(&mut source, &mut target)?;
        Attributes::of(from).give_to(to);
    }
    fs::set_permissions(to, Permissions::from_mode(private::FILE_MODE))
}

/// Opens a private file for writing, and empties it.
pub fn create(path: &Path) -> io::Result<File> {
    File::options().write(true).create(true).truncate(true).mode(private::FILE_MODE).open(path)
}

/// Copies into an empty file, and leaves holes where the source has them.
pub fn pour(source: &mut File, target: &mut File) -> io::Result<()> {
    const BLOCK_BYTES: u64 = 512;
    let about = source.metadata()?;
    let next_data = |source: &File, from| rustix::fs::seek(source, SeekFrom::Data(from));
    if about.blocks() * BLOCK_BYTES >= about.len() || next_data(source, 0) == Err(Errno::INVAL) {
        return io::copy(source, target).map(drop);
    }
    let mut end = 0;
    loop {
        let start = match next_data(source, end) {
            Err(Errno::NXIO) => return target.set_len(about.len()),
            start => start?,
        };
        end = rustix::fs::seek(&*source, SeekFrom::Hole(start))?;
        rustix::fs::seek(&*source, SeekFrom::Start(start))?;
        rustix::fs::seek(&*target, SeekFrom::Start(start))?;
        io::copy(&mut source.by_ref().take(end - start), target)?;
    }
}

/// Extended attributes, as names and values. Not every file system has them, and some need privileges, so failures pass.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attributes(Box<[(Vec<u8>, Vec<u8>)]>);

impl Attributes {
    pub fn of(path: &Path) -> Self {
        const MAX_BYTES: usize = 64 << 10;
        let mut names = vec![0; rustix::fs::llistxattr_query(path).unwrap_or(0)];
        if names.is_empty() {
            return Self::default();
        }
        let length = rustix::fs::llistxattr(path, &mut names[..]).unwrap_or(0);
        let mut value = vec![0; MAX_BYTES];
        let read = |name: &[u8]| {
            let length = rustix::fs::lgetxattr(path, name, &mut value[..]).ok()?;
            Some((name.into(), value[..length].into()))
        };
        Self(
            names[..length]
                .split(|&byte| byte == 0)
                .filter(|name| !name.is_empty())
                .filter_map(read)
                .collect(),
        )
    }

    pub fn give_to(&self, path: &Path) {
        for (name, value) in &self.0 {
            let _ = rustix::fs::lsetxattr(path, &name[..], value, XattrFlags::empty());
        }
    }
}

/// The bytes that this user may still write on the file system of `folder`, if it says.
pub fn free_space(folder: &Path) -> Option<u64> {
    let space = rustix::fs::statvfs(folder).ok().filter(|space| space.f_blocks > 0)?;
    Some(space.f_bavail.saturating_mul(space.f_frsize))
}

pub fn is_lack_of_room(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge)
}

/// With the links resolved in as much of it as exists.
pub fn resolved(path: &Path) -> PathBuf {
    let through = |known: &Path| Some(known.canonicalize().ok()?.join(path.strip_prefix(known).ok()?));
    path.ancestors().find_map(through).map_or_else(|| path.into(), |real| real.components().collect())
}

pub fn same_content(one: &Path, other: &Path) -> bool {
    let compare = || -> io::Result<bool> {
        let (mut one, mut other) = (BufReader::new(open_quietly(one)?), BufReader::new(open_quietly(other)?));
        loop {
            let (left, right) = (one.fill_buf()?, other.fill_buf()?);
            let length = left.len().min(right.len());
            if length == 0 || left[..length] != right[..length] {
                return Ok(left.is_empty() && right.is_empty());
            }
            one.consume(length);
            other.consume(length);
        }
    };
    compare().unwrap_or(false)
}

/// Only root can give a file away, so for others a file that was someone else's stays theirs.
pub fn set_rights(path: &Path, rights: Rights) -> io::Result<()> {
    let found = Node::read(path)?;
    if found.rights == rights {
        return Ok(());
    }
    // Before the mode, because a new owner clears the set-user bit.
    if (found.rights.owner, found.rights.group) != (rights.owner, rights.group) {
        let _ = lchown(path, Some(rights.owner), Some(rights.group))
            .or_else(|_| lchown(path, None, Some(rights.group)));
    }
    match found.kind {
        Kind::Symlink(_) => Ok(()),
        _ => fs::set_permissions(path, Permissions::from_mode(rights.mode)),
    }
}

/// Only its owner may set a file's times, and that is no reason to fail a restore.
pub fn set_times(path: &Path, like: &Node) {
    let time = |(seconds, nanoseconds): Time| Timespec { tv_sec: seconds, tv_nsec: nanoseconds as _ };
    let times = Timestamps { last_access: time(like.accessed), last_modification: time(like.modified) };
    let _ = rustix::fs::utimensat(CWD, path, &times, AtFlags::SYMLINK_NOFOLLOW);
}
