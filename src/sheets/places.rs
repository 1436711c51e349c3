//! Where the tldr clients and navi keep their sheets.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::Format;
use crate::config;
use crate::syntax::Host;

/// The later one's page stands before the earlier one's of the same name.
const PLATFORMS: [&str; 2] = ["common", if cfg!(target_os = "macos") { "osx" } else { "linux" }];
/// `NAVI_PATH` could name a whole home folder.
const MOST_WALKED: usize = 20_000;
/// People edit their own navi sheets in place. Beyond so many, sheets come in collections that are replaced whole.
const MOST_WATCHED: usize = 256;

/// The sheets of one format.
pub struct Shelf {
    pub format: Format,
    folders: Vec<PathBuf>,
    /// Those of navi, the shallowest first. tldr's are listed only when they are to be read.
    sheets: Vec<PathBuf>,
}

/// The user's own sheets come first.
pub fn shelves(host: &Host) -> impl Iterator<Item = Shelf> {
    navi(host).into_iter().chain(tldr(host))
}

impl Shelf {
    /// The few paths that change when the sheets do.
    pub fn watched(&self) -> impl Iterator<Item = &Path> {
        self.folders.iter().chain(self.sheets.iter().take(MOST_WATCHED)).map(PathBuf::as_path)
    }

    pub fn files(&self) -> Vec<PathBuf> {
        if self.format == Format::Navi {
            return self.sheets.clone();
        }
        let listed = self.folders.iter().flat_map(fs::read_dir).flatten().flatten();
        let pages = listed.map(|page| (page.file_name(), page.path()));
        let mut by_name = BTreeMap::new();
        by_name.extend(pages.filter(|(_, path)| path.extension().is_some_and(|ending| ending == "md")));
        by_name.into_values().collect()
    }
}

fn variable(host: &Host, name: &str) -> Option<PathBuf> {
    host.var(name).map(PathBuf::from).filter(|path| path.is_absolute())
}

/// The folder that the variable names, or else this one in the home folder.
fn base(host: &Host, name: &str, usual: &str) -> Option<PathBuf> {
    variable(host, name).or_else(|| Some(host.home.as_ref()?.join(usual)))
}

/// The clients all fetch the same pages, so one cache is enough.
fn tldr(host: &Host) -> Option<Shelf> {
    let in_home = |path: &str| Some(host.home.as_ref()?.join(path));
    let caches = [base(host, "XDG_CACHE_HOME", ".cache"), in_home("Library/Caches")].into_iter().flatten();
    let clients = ["tealdeer/tldr-pages/pages.en", "tlrc/pages.en", "tldr/pages"];
    let others = [
        in_home(".tldr/cache/pages"),
        base(host, "TLDR_CACHE_DIR", "").map(|folder| folder.join(".tldrc/tldr/pages")),
        Some("/usr/share/tldr/pages".into()),
    ];
    let mut roots = (moved_by_tealdeer(host).into_iter())
        .chain(caches.flat_map(|cache| clients.map(|client| cache.join(client))))
        .chain(others.into_iter().flatten());
    let root = roots.find(|root| PLATFORMS.iter().any(|platform| root.join(platform).is_dir()))?;
    let folders = PLATFORMS.map(|platform| root.join(platform)).into();
    Some(Shelf { format: Format::Tldr, folders, sheets: Vec::new() })
}

fn moved_by_tealdeer(host: &Host) -> Option<PathBuf> {
    let folder = base(host, "XDG_CONFIG_HOME", ".config")?.join("tealdeer");
    let file = Some(folder.join("config.toml")).filter(|file| file.is_file())?;
    let settings: serde_json::Value = toml::from_str(&config::read_text(&file).ok()?).ok()?;
    Some(folder.join(settings["directories"]["cache_dir"].as_str()?).join("tldr-pages/pages.en"))
}

fn navi(host: &Host) -> Option<Shelf> {
    let roots: Vec<_> = match host.var("NAVI_PATH").filter(|list| !list.is_empty()) {
        // A relative one would let the working directory supply commands.
        Some(list) => std::env::split_paths(&list).filter(|root| root.is_absolute()).collect(),
        None => {
            let older = host.home.as_ref().map(|home| home.join("Library/Application Support"));
            let bases = base(host, "XDG_DATA_HOME", ".local/share").into_iter().chain(older);
            bases.map(|base| base.join("navi/cheats")).collect()
        }
    };
    let walk =
        |root| WalkDir::new(root).follow_links(true).into_iter().filter_entry(|it| it.file_name() != ".git");
    let (folders, mut files): (Vec<_>, Vec<_>) =
        roots.iter().flat_map(walk).flatten().take(MOST_WALKED).partition(|it| it.file_type().is_dir());
    let is_sheet = |name: &str| name.ends_with(".cheat") || name.ends_with(".cheat.md");
    files.retain(|file| file.file_name().to_str().is_some_and(is_sheet));
    files.sort_by_key(DirEntry::depth);
    let [folders, sheets] =
        [folders, files].map(|all| Vec::from_iter(all.into_iter().map(DirEntry::into_path)));
    (!sheets.is_empty()).then_some(Shelf { format: Format::Navi, folders, sheets })
}
