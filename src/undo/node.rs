//! What stands at a path.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::fs::{self, Metadata};
use std::io::{self, ErrorKind};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::UNIX_EPOCH;

use nix::unistd::Uid;
use serde::{Deserialize, Serialize, Serializer};

/// Seconds and nanoseconds since 1970.
pub type Time = (i64, i64);

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Node {
    pub kind: Kind,
    pub rights: Rights,
    pub modified: Time,
    pub accessed: Time,
    pub inode: Inode,
    pub links: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    File { size: u64 },
    Folder,
    Symlink(#[serde(with = "raw_path")] PathBuf),
    Special,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub struct Rights {
    pub mode: u32,
    pub owner: u32,
    pub group: u32,
}

/// Numbers are reused at once, so the time of birth is part of it where the file system keeps one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
pub struct Inode {
    pub device: u64,
    pub number: u64,
    born: Option<u64>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Seen {
    /// Nobody has looked, because the snapshot was never sealed.
    #[default]
    Unknown,
    /// A folder above it cannot be entered.
    Hidden,
    Absent,
    Present(Node),
}

/// As lists in the order of the fields, which halves a manifest. Serde reads a struct from either form.
impl Serialize for Node {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (Rights { mode, owner, group }, Inode { device, number, born }) = (self.rights, self.inode);
        (&self.kind, (mode, owner, group), self.modified, self.accessed, (device, number, born), self.links)
            .serialize(serializer)
    }
}

impl Node {
    pub fn read(path: &Path) -> io::Result<Self> {
        Self::of(path, &fs::symlink_metadata(path)?)
    }

    pub fn of(path: &Path, about: &Metadata) -> io::Result<Self> {
        let kind = match about.file_type() {
            kind if kind.is_file() => Kind::File { size: about.len() },
            kind if kind.is_dir() => Kind::Folder,
            kind if kind.is_symlink() => Kind::Symlink(fs::read_link(path)?),
            _ => Kind::Special,
        };
        Ok(Self {
            kind,
            rights: Rights { mode: about.mode() & 0o7777, owner: about.uid(), group: about.gid() },
            modified: (about.mtime(), about.mtime_nsec()),
            accessed: (about.atime(), about.atime_nsec()),
            inode: Inode::of(about),
            links: about.nlink(),
        })
    }

    pub fn is_folder(&self) -> bool {
        self.kind == Kind::Folder
    }

    /// Whether this process may do with it all that its owner may.
    pub fn is_ours(&self) -> bool {
        static USER: LazyLock<Uid> = LazyLock::new(Uid::effective);
        USER.is_root() || self.rights.owner == USER.as_raw()
    }

    /// The size of a regular file.
    pub fn size(&self) -> Option<u64> {
        match self.kind {
            Kind::File { size } => Some(size),
            _ => None,
        }
    }

    /// Inodes and change times are left out, since an undo of a later command renews them.
    pub fn looks_like(&self, other: &Self) -> bool {
        self.kind == other.kind && self.rights == other.rights && self.modified == other.modified
    }
}

impl Inode {
    fn of(about: &Metadata) -> Self {
        let born = about.created().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        Self {
            device: about.dev(),
            number: about.ino(),
            born: born.and_then(|age| age.as_nanos().try_into().ok()),
        }
    }
}

impl Seen {
    pub fn node(&self) -> Option<&Node> {
        match self {
            Self::Present(node) => Some(node),
            Self::Unknown | Self::Hidden | Self::Absent => None,
        }
    }
}

/// Looks at paths without following a link that has taken the place of a folder above them.
#[derive(Default)]
pub struct Observer {
    /// Places that count as empty, with all below them.
    pub masked: HashSet<PathBuf>,
    /// Hashing a path as a string is quicker than by its components.
    dead_ends: HashMap<OsString, bool>,
}

impl Observer {
    pub fn look(&mut self, path: &Path) -> Seen {
        if is_within(path, &self.masked) || path.parent().is_some_and(|folder| self.is_dead_end(folder)) {
            return Seen::Absent;
        }
        match Node::read(path) {
            Ok(node) => Seen::Present(node),
            Err(error) if error.kind() == ErrorKind::PermissionDenied => Seen::Hidden,
            Err(_) => Seen::Absent,
        }
    }

    /// Whether it is missing or no folder, so that the paths below it need no look.
    fn is_dead_end(&mut self, folder: &Path) -> bool {
        if let Some(&known) = self.dead_ends.get(folder.as_os_str()) {
            return known;
        }
        let is_dead = folder.parent().is_some_and(|above| self.is_dead_end(above))
            || folder
                .symlink_metadata()
                .map_or_else(|error| error.kind() == ErrorKind::NotFound, |about| !about.is_dir());
        self.dead_ends.insert(folder.into(), is_dead);
        is_dead
    }
}

pub fn is_within(path: &Path, places: &HashSet<PathBuf>) -> bool {
    !places.is_empty() && path.ancestors().any(|place| places.contains(place))
}

/// A path as a JSON string, or as a list of bytes if it is not UTF-8.
pub mod raw_path {
    use std::ffi::OsString;
    use std::os::unix::ffi::{OsStrExt, OsStringExt};
    use std::path::{Path, PathBuf};

    use serde::{Deserialize, Deserializer, Serializer};

    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Raw {
        Text(String),
        Bytes(Vec<u8>),
    }

    pub fn serialize<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
        match path.to_str() {
            Some(text) => serializer.serialize_str(text),
            None => serializer.collect_seq(path.as_os_str().as_bytes()),
        }
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<PathBuf, D::Error> {
        Ok(match Raw::deserialize(deserializer)? {
            Raw::Text(text) => text.into(),
            Raw::Bytes(bytes) => OsString::from_vec(bytes).into(),
        })
    }
}
