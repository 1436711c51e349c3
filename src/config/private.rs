//! Folders and files that only their owner can read.

use std::fs::{self, DirBuilder, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::Path;

pub const FILE_MODE: u32 = 0o600;
const FOLDER_MODE: u32 = 0o700;

/// Creates a folder and its missing parents with mode 0700. One that exists is left as it is.
pub fn create_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(FOLDER_MODE).create(path)
}

/// Makes sure that `path` is a real folder of this user's with mode 0700.
///
/// In a shared place such as `/tmp`, someone else may have put a folder or a link there first.
pub fn claim_folder(path: &Path) -> io::Result<()> {
    let found = fs::symlink_metadata(path).or_else(|_| {
        create_folder(path)?;
        fs::symlink_metadata(path)
    })?;
    if !found.is_dir() || found.uid() != nix::unistd::geteuid().as_raw() {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is not a folder of yours"));
    }
    if found.mode() & 0o077 != 0 {
        fs::set_permissions(path, Permissions::from_mode(FOLDER_MODE))?;
    }
    Ok(())
}

/// Replaces a file with mode 0600, creating its folder if need be. A crash leaves the old or the new content.
pub fn write(path: &Path, content: &[u8]) -> io::Result<()> {
    // People link their settings into a dotfiles repository; the link must survive.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().ok_or(io::ErrorKind::IsADirectory)?;
    create_folder(folder)?;
    // The full error would name the draft, which means nothing to the user.
    let mut draft = tempfile::NamedTempFile::new_in(folder).map_err(|error| error.kind())?;
    draft.as_file_mut().write_all(content)?;
    draft.as_file().sync_all()?;
    draft.persist(&path)?;
    File::open(folder)?.sync_all()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mode(path: &Path) -> u32 {
        fs::metadata(path).unwrap().mode() & 0o777
    }

    #[test]
    fn a_write_is_private_and_goes_through_a_link() {
        let root = tempfile::tempdir().unwrap();
        let (real, link) = (root.path().join("a/b/real"), root.path().join("link"));
        write(&real, b"old").unwrap();
        std::os::unix::fs::symlink(&real, &link).unwrap();
        write(&link, b"new").unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read(&real).unwrap(), b"new");
        assert_eq!((mode(&real), mode(&root.path().join("a"))), (0o600, 0o700));
    }

    #[test]
    fn claiming_closes_an_open_folder_and_rejects_a_link() {
        let root = tempfile::tempdir().unwrap();
        let (open, link) = (root.path().join("open"), root.path().join("link"));
        DirBuilder::new().mode(0o755).create(&open).unwrap();
        std::os::unix::fs::symlink(&open, &link).unwrap();
        assert!(claim_folder(&link).is_err());
        claim_folder(&open).unwrap();
        assert_eq!(mode(&open), 0o700);
    }
}
