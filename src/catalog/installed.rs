//! Packs on disk: the user's own, and a project's once the user has trusted it.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::Catalog;
use crate::config::{self, Paths, private};

/// The pack that a project's entries join, so that disabling it turns them off too.
const PROJECT_PACK: &str = "project";

/// Why a pack is not in the catalogue. Its programs are then unknown, which is never safe.
#[derive(Debug, thiserror::Error)]
pub enum Skipped {
    #[error("the pack {} is ignored: {problem}", file.display())]
    Broken { file: PathBuf, problem: String },
    #[error("the packs in {} are ignored until you have read them and run `oterminus trust`", .0.display())]
    Untrusted(PathBuf),
    #[error("the packs in {} have changed; they are ignored until you run `oterminus trust` again", .0.display())]
    Changed(PathBuf),
}

fn broken(file: &Path, problem: impl ToString) -> Skipped {
    Skipped::Broken { file: file.to_owned(), problem: problem.to_string().trim_end().to_owned() }
}

impl Catalog {
    /// The built-in entries, the user's packs, and the trusted packs of the project around `cwd`.
    pub fn load(paths: &Paths, cwd: &Path) -> (Self, Vec<Skipped>) {
        let (mut catalog, mut skipped) = Self::with_user_packs(paths);
        let added = ProjectPacks::around(paths, cwd).and_then(|project| {
            project.map_or(Ok(()), |project| {
                project.check_trust(paths).and_then(|()| project.add_to(&mut catalog))
            })
        });
        skipped.extend(added.err());
        (catalog, skipped)
    }

    pub fn with_user_packs(paths: &Paths) -> (Self, Vec<Skipped>) {
        let mut catalog = Self::builtin();
        let mut add =
            |name: &str, file: &Path| catalog.add_pack(name, &read(file)?).map_err(|why| broken(file, why));
        let skipped = paths.user_packs().iter().filter_map(|(name, file)| add(name, file).err()).collect();
        (catalog, skipped)
    }
}

fn read(file: &Path) -> Result<String, Skipped> {
    if !file.is_file() {
        return Err(broken(file, "it is not a file"));
    }
    config::read_text(file).map_err(|cause| broken(file, cause))
}

/// The pack files of one project. They are read once, so the text that is trusted is the text that is used.
pub struct ProjectPacks {
    pub folder: PathBuf,
    files: Vec<(PathBuf, String)>,
}

/// Each trusted folder with the digest of its packs.
type Trusted = BTreeMap<String, String>;

impl ProjectPacks {
    /// The packs in the nearest `.oterminus` folder, if it has any.
    pub fn around(paths: &Paths, cwd: &Path) -> Result<Option<Self>, Skipped> {
        let Some(folder) = cwd.ancestors().find_map(|folder| paths.project_folder(folder)) else {
            return Ok(None);
        };
        let found =
            [folder.clone(), folder.join("packs")].into_iter().flat_map(|place| config::packs_in(&place));
        let files: Vec<_> =
            found.map(|(_, file)| read(&file).map(|text| (file, text))).collect::<Result<_, _>>()?;
        Ok((!files.is_empty()).then_some(Self { folder, files }))
    }

    pub fn add_to(&self, catalog: &mut Catalog) -> Result<(), Skipped> {
        self.files.iter().try_for_each(|(file, text)| {
            catalog.add_pack(PROJECT_PACK, text).map_err(|why| broken(file, why))
        })
    }

    /// Trusts the packs as they are now, or stops trusting them.
    pub fn set_trusted(&self, paths: &Paths, is_trusted: bool) -> io::Result<()> {
        let mut trusted = trusted(paths)?;
        if is_trusted {
            trusted.insert(self.key(), self.digest());
        } else {
            trusted.remove(&self.key());
        }
        private::write(&paths.trusted_projects(), format!("{:#}\n", serde_json::json!(trusted)).as_bytes())
    }

    fn check_trust(&self, paths: &Paths) -> Result<(), Skipped> {
        match trusted(paths).unwrap_or_default().get(&self.key()) {
            Some(digest) if *digest == self.digest() => Ok(()),
            Some(_) => Err(Skipped::Changed(self.folder.clone())),
            None => Err(Skipped::Untrusted(self.folder.clone())),
        }
    }

    fn key(&self) -> String {
        self.folder.to_string_lossy().into_owned()
    }

    fn digest(&self) -> String {
        let mut hasher = Sha256::new();
        for (_, text) in &self.files {
            hasher.update(Sha256::digest(text));
        }
        hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

fn trusted(paths: &Paths) -> io::Result<Trusted> {
    match config::read_text(&paths.trusted_projects()) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(Trusted::new()),
        text => Ok(serde_json::from_str(&text?)?),
    }
}
