//! Programs that replace each file with a compressed or expanded one.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::record::Aim;
use super::typed::with_suffix;
use crate::catalog::{Kind, Meaning, Stage};
use crate::judge::inquiry::Inquiry;
use crate::judge::words::Call;
use crate::judge::world::Node;

/// Each expands to a `.tar`.
const SHORT_TAR_EXTENSIONS: [&str; 5] = ["tgz", "tbz", "tbz2", "txz", "tzst"];

struct Codec<'a> {
    suffix: &'a str,
    expands: bool,
    removes: bool,
    forced: bool,
    /// A flag names the output, which is listed by its type.
    named_output: bool,
}

impl Inquiry<'_> {
    pub(super) fn compress(&mut self, call: Call) {
        let stage = call.stage;
        // Of `-t` and `-d`, xz and bzip2 obey the last.
        let mode = stage.args.iter().rfind(|arg| arg.means(Meaning::List) || arg.means(Meaning::Decompress));
        if stage.means(Meaning::Stdout) || mode.is_some_and(|mode| mode.means(Meaning::List)) {
            return;
        }
        let (codec, recursive) = (Codec::of(stage), stage.means(Meaning::Recursive));
        for source in call.all(Kind::Source).filter(|source| source.text != "-") {
            let aim = if recursive { Aim::Tree } else { Aim::Itself };
            let Some(path) = self.aim_in_time(source, false, aim) else { continue };
            let suffixed = with_suffix(&path, codec.suffix);
            let mut pending = match self.world.node(&path) {
                None if codec.expands && self.world.node(&suffixed).is_some() => vec![suffixed],
                _ => self.existing(source, false).into_iter().map(|(path, _)| path).collect(),
            };
            while let Some(path) = pending.pop().filter(|_| !recursive || !self.is_late()) {
                match self.world.node(&path) {
                    Some(Node::Folder) if recursive => pending.extend(self.world.children(&path)),
                    Some(Node::File) => self.convert(&codec, &path),
                    Some(Node::Link(_)) if recursive && codec.forced && self.leads_to_folder(&path) => {
                        self.lose_track_at(&path)
                    }
                    Some(Node::Link(_)) if codec.forced || !codec.removes => self.convert(&codec, &path),
                    _ => {}
                }
            }
        }
    }

    fn convert(&mut self, codec: &Codec, path: &Path) {
        if !codec.named_output {
            let Some(output) = codec.output(path) else { return };
            if self.world.node(&output).is_some() && !codec.forced {
                let shown = self.judge.host.shorten(&output);
                self.found.unsure(format_args!("{} exists, so the program asks or stops", shown.display()));
            }
            self.guard(&output, Aim::Itself);
            self.put_file(&output);
        }
        if codec.removes {
            self.remove(path);
        }
    }
}

impl<'a> Codec<'a> {
    fn of(stage: &'a Stage) -> Self {
        Self {
            suffix: stage.entry.suffix.as_deref().unwrap_or_default(),
            expands: stage.means(Meaning::Decompress),
            removes: stage.means(Meaning::RemoveSources) || !stage.means(Meaning::Keep),
            forced: stage.means(Meaning::Force),
            named_output: stage.of_kind(Kind::Overwrite).next().is_some(),
        }
    }

    /// `None` where the program passes the file over because of its name.
    fn output(&self, path: &Path) -> Option<PathBuf> {
        let stem = path.as_os_str().as_bytes().strip_suffix(self.suffix.as_bytes());
        let is_short_tar =
            path.extension().is_some_and(|own| SHORT_TAR_EXTENSIONS.iter().any(|short| own == *short));
        match (self.expands, stem) {
            (true, Some(stem)) => Some(std::ffi::OsStr::from_bytes(stem).into()),
            (true, None) => is_short_tar.then(|| path.with_extension("tar")),
            (false, Some(_)) if !self.forced => None,
            (false, _) => Some(with_suffix(path, self.suffix)),
        }
    }
}
