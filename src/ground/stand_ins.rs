//! Other systems' programs, for tests to put first on `PATH`.

use std::os::unix::fs::symlink;
use std::process::Command;

use tempfile::TempDir;

use crate::syntax::Host;

/// A folder for each: BusyBox's applets, and `bsdtar` as `tar`. BusyBox runs only on Linux.
pub fn all() -> Vec<TempDir> {
    let installed = |name| Host::at("/".into()).which(name).expect("tests/run installs it");
    let folder = |program, names: &str| {
        let folder = TempDir::new().unwrap();
        names.lines().for_each(|name| symlink(installed(program), folder.path().join(name)).unwrap());
        folder
    };
    let applets =
        || String::from_utf8(Command::new("busybox").arg("--list").output().unwrap().stdout).unwrap();
    let busybox = cfg!(target_os = "linux").then(|| folder("busybox", &applets()));
    busybox.into_iter().chain([folder("bsdtar", "tar")]).collect()
}

/// Whether the line names a program that is in the folder.
pub fn matter_to(folder: &TempDir, line: &str) -> bool {
    line.split([' ', '('])
        .any(|word| word.chars().all(char::is_alphanumeric) && folder.path().join(word).is_symlink())
}
