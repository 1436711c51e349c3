//! Tells whose version of a program is installed, from its path alone.

use std::os::unix::fs::MetadataExt;
use std::path::Path;

use super::Flavour;
use crate::syntax::Host;

/// Lets tests on one platform stand in for another.
const FORCED: &str = "OTERMINUS_TEST_FLAVOUR";

impl Flavour {
    /// That of the program which `PATH` gives, or the platform's if there is none.
    pub fn of(host: &Host, program: &str) -> Self {
        Self::of_installed(host, host.which(program).as_deref())
    }

    pub fn of_installed(host: &Host, path: Option<&Path>) -> Self {
        let is_forced = |name: &std::ffi::OsString| {
            [Self::Gnu, Self::Bsd, Self::BusyBox]
                .into_iter()
                .find(|flavour| name.eq_ignore_ascii_case(flavour.name()))
        };
        host.var(FORCED).as_ref().and_then(is_forced).or_else(|| told_by(path?)).unwrap_or(Self::USUAL)
    }
}

fn told_by(path: &Path) -> Option<Flavour> {
    let about = path.symlink_metadata().ok()?;
    let real = if about.is_symlink() { path.canonicalize().ok()? } else { path.into() };
    let (name, real_name) = (path.file_name()?.to_str()?, real.file_name()?.to_str()?);
    let is_same = |other: std::fs::Metadata| (other.dev(), other.ino()) == (about.dev(), about.ino());
    if real_name.starts_with("busybox")
        || (about.nlink() > 1 && path.with_file_name("busybox").metadata().is_ok_and(is_same))
    {
        return Some(Flavour::BusyBox);
    }
    // Homebrew and MacPorts link `gnubin/sed` to `gsed`; Nix names the package in the path.
    let is_gnu_folder =
        |folder: &str| folder == "gnubin" || GNU_PACKAGES.iter().any(|package| folder.contains(package));
    let mut folders = [path, &real].into_iter().flat_map(Path::iter).filter_map(|folder| folder.to_str());
    if real_name.strip_prefix('g') == Some(name) || folders.any(is_gnu_folder) {
        return Some(Flavour::Gnu);
    }
    (real_name.strip_prefix("bsd") == Some(name)).then_some(Flavour::Bsd)
}

const GNU_PACKAGES: [&str; 7] =
    ["coreutils", "diffutils", "findutils", "-gawk-", "-gnugrep-", "-gnused-", "-gnutar-"];

#[cfg(test)]
mod tests {
    use std::fs;
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn the_path_tells_the_flavour() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name: &str| folder.path().join(name);
        fs::create_dir(at("gnubin")).unwrap();
        ["busybox", "gsed", "bsdtar", "cat", "gnubin/stat"]
            .iter()
            .for_each(|name| fs::write(at(name), "").unwrap());
        [("busybox", "find"), ("gsed", "sed"), ("bsdtar", "tar")]
            .iter()
            .for_each(|(to, name)| symlink(to, at(name)).unwrap());
        fs::hard_link(at("busybox"), at("sort")).unwrap();
        let told = ["find", "sort", "sed", "gnubin/stat", "tar", "cat"]
            .map(|name| told_by(&at(name)).map(Flavour::name));
        assert_eq!(told, [Some("BusyBox"), Some("BusyBox"), Some("GNU"), Some("GNU"), Some("BSD"), None]);
    }
}
