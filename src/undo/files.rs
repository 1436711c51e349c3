//! Copying, comparing and stamping files.

use std::fs::{self, File, Permissions};
use std::io::{self, BufRead, BufReader};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt, lchown};
use std::path::Path;

use rustix::fs::{Access, AtFlags, CWD, OFlags, Timespec, Timestamps, XattrFlags};

use super::node::{Kind, Node, Rights, Time};
use crate::config::private;

/// Renames and hard links work only within one of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mount {
    device: u64,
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
        io::copy(&mut source, &mut target)?;
        copy_extended_attributes(&source, &target);
    }
    fs::set_permissions(to, Permissions::from_mode(private::FILE_MODE))
}

/// Not every file system has them, and some need privileges, so failures pass.
fn copy_extended_attributes(source: &File, target: &File) {
    const MAX_BYTES: usize = 64 << 10;
    let mut names = vec![0; rustix::fs::flistxattr_query(source).unwrap_or(0)];
    if names.is_empty() {
        return;
    }
    let length = rustix::fs::flistxattr(source, &mut names[..]).unwrap_or(0);
    let mut value = vec![0; MAX_BYTES];
    for name in names[..length].split(|&byte| byte == 0).filter(|name| !name.is_empty()) {
        if let Ok(length) = rustix::fs::fgetxattr(source, name, &mut value[..]) {
            let _ = rustix::fs::fsetxattr(target, name, &value[..length], XattrFlags::empty());
        }
    }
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
