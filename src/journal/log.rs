//! A private JSON Lines file that many processes append to.

use std::fs::{self, File, Metadata, OpenOptions, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{FileExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use super::{Event, Tail};
use crate::config::private;

/// A log of this many bytes becomes `NAME.1` before the next event is written.
pub const ROTATE_AT: u64 = 16 << 20;
/// How many rotated files are kept, from `NAME.1`, the newest.
pub const KEPT_FILES: usize = 9;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Durability {
    /// It survives the process, but perhaps not a power cut.
    Cached,
    Synced,
}

pub struct Log {
    path: PathBuf,
}

impl Log {
    pub fn at(path: &Path) -> Self {
        Self { path: path.to_owned() }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Its events, newest first, reaching into rotated files.
    pub fn tail(&self) -> Tail {
        Tail::new(self.files())
    }

    /// The current file, then the rotated ones, whether or not they exist.
    pub fn files(&self) -> Vec<PathBuf> {
        // A link to the log stays a link; it is the file behind it that rotates.
        let real = fs::canonicalize(&self.path).unwrap_or_else(|_| self.path.clone());
        let rotated = (1..=KEPT_FILES).map(|number| real.with_added_extension(number.to_string()));
        std::iter::once(real.clone()).chain(rotated).collect()
    }

    /// Empties the log and removes its rotated files.
    pub fn clear(&self) -> io::Result<()> {
        if self.path.is_file() {
            let file = OpenOptions::new().write(true).open(&self.path)?;
            file.lock()?;
            file.set_len(0)?;
        }
        self.files().iter().skip(1).try_for_each(|file| unless_missing(fs::remove_file(file)))
    }

    /// Adds the whole event or none of it.
    pub(super) fn append(&self, event: &Event, durability: Durability) -> io::Result<()> {
        let mut line = event.to_line()?;
        let (mut file, found) = self.lock()?;
        if !found.is_file() {
            return file.write_all(&line);
        }
        if found.mode() & 0o077 != 0 {
            // An administrator's shared log is not ours to change, and may still be written to.
            file.set_permissions(Permissions::from_mode(private::FILE_MODE)).ok();
        }
        let mut last = [b'\n'];
        if let Some(offset) = found.len().checked_sub(1) {
            file.read_exact_at(&mut last, offset)?;
        }
        if last != [b'\n'] {
            // Keep a torn line as it is, but off ours.
            line.insert(0, b'\n');
        }
        file.write_all(&line).inspect_err(|_| drop(file.set_len(found.len())))?;
        if durability == Durability::Synced {
            file.unlock()?;
            file.sync_data()?;
            self.sync_name_if_new(&found);
        }
        Ok(())
    }

    /// A young file's entry in its folder may not have reached the disk either.
    fn sync_name_if_new(&self, found: &Metadata) {
        if found.len() < 64 << 10
            && let Some(Ok(folder)) = self.path.parent().map(File::open)
        {
            folder.sync_all().ok();
        }
    }

    fn lock(&self) -> io::Result<(File, Metadata)> {
        loop {
            let file = open_private(&self.path, OpenOptions::new().append(true))?;
            file.lock()?;
            let found = file.metadata()?;
            if found.len() < ROTATE_AT {
                return Ok((file, found));
            }
            // Another process may have rotated this file while we waited for its lock.
            let is_current = fs::metadata(&self.path).is_ok_and(|named| named.ino() == found.ino());
            // A log that cannot be renamed had better grow than stop all work.
            if is_current && self.rotate().is_err() {
                return Ok((file, found));
            }
        }
    }

    fn rotate(&self) -> io::Result<()> {
        let files = self.files();
        // Shifting stops at the first gap, so an attempt that fails halfway costs no file when it is repeated.
        let gap = files.iter().position(|file| !file.exists()).unwrap_or(KEPT_FILES);
        files[..=gap].windows(2).rev().try_for_each(|pair| fs::rename(&pair[0], &pair[1]))
    }
}

/// Opens a file for reading too, creating it and its folder privately if they are missing.
pub(super) fn open_private(path: &Path, options: &mut OpenOptions) -> io::Result<File> {
    let options = options.read(true).create(true).mode(private::FILE_MODE);
    match (options.open(path), path.parent()) {
        (Err(cause), Some(folder)) if cause.kind() == io::ErrorKind::NotFound => {
            private::create_folder(folder)?;
            options.open(path)
        }
        (opened, _) => opened,
    }
}

pub(super) fn unless_missing(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|cause| if cause.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(cause) })
}
