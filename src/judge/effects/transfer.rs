//! Copying, moving and linking.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::record::Aim;
use crate::catalog::{Behaviour, Kind, Meaning};
use crate::judge::Action;
use crate::judge::inquiry::Inquiry;
use crate::judge::protect::{Standing, is_sink};
use crate::judge::words::{Call, Named};
use crate::judge::world::{Change, Node};

struct Transfer {
    behaviour: Behaviour,
    recursive: bool,
    preserves: bool,
    symbolic: bool,
    follows_source: bool,
    /// Whether it also follows the links inside a folder.
    follows_all: bool,
    /// Whether an existing destination is replaced.
    replaces: bool,
    /// Whether it is removed first, and not written to.
    unlinks: bool,
}

impl Inquiry<'_> {
    pub(super) fn transfer(&mut self, call: Call, behaviour: Behaviour) {
        let stage = call.stage;
        let (recursive, no_follow) = (stage.means(Meaning::Recursive), stage.means(Meaning::NoFollow));
        let follows_all = stage.means(Meaning::Follow);
        // Of `-n`, `-f` and `-i`, the last given may win.
        let overrides =
            stage.means(Meaning::Force) || stage.means(Meaning::Replace) || stage.is_interactive();
        let transfer = Transfer {
            behaviour,
            recursive,
            preserves: stage.means(Meaning::Preserve),
            unlinks: stage.means(Meaning::Replace) || stage.means(Meaning::HardLink),
            symbolic: stage.means(Meaning::Symbolic),
            follows_source: behaviour == Behaviour::Copy && (follows_all || (!recursive && !no_follow)),
            follows_all,
            replaces: overrides || (behaviour != Behaviour::Link && !stage.means(Meaning::NoClobber)),
        };
        let target = call.all(Kind::Target).last().unwrap_or(Named::literal("."));
        if behaviour == Behaviour::Copy && is_sink(target.text.as_ref()) {
            return;
        }
        let follows_target = !no_follow || behaviour == Behaviour::Copy;
        let folder = self.located(target, follows_target).filter(|path| self.world.is_folder(path));
        let folder = folder.filter(|_| !stage.means(Meaning::NoTargetFolder));
        let sources: Vec<_> = call.all(Kind::Source).collect();
        let wants_folder = sources.len() > 1 || stage.of_kind(Kind::Target).any(|arg| arg.flag().is_some());
        for source in sources {
            if behaviour == Behaviour::Move {
                self.aim(source, false, Aim::Tree);
            }
            let destination = match &folder {
                Some(folder) => self.place_in(folder, source),
                None => self.aim(target, false, Aim::Itself),
            };
            if self.may_skip(source) {
                if let (Behaviour::Copy, Some(destination)) = (behaviour, &destination) {
                    self.landing(&transfer, destination, false);
                }
                continue;
            }
            let is_folder =
                self.located(source, transfer.follows_source).is_some_and(|path| self.world.is_folder(&path));
            let wants_folder = wants_folder || (target.text.as_encoded_bytes().ends_with(b"/") && !is_folder);
            match destination {
                Some(_) if folder.is_none() && wants_folder => {
                    self.found
                        .warnings
                        .add(format_args!("{} is not an existing folder", target.text.display()));
                }
                Some(destination) => {
                    if let (true, Some(parent)) = (stage.means(Meaning::Parents), destination.parent()) {
                        self.make_folders(parent);
                    }
                    self.transfer_one(&transfer, source, &destination);
                }
                None => {}
            }
        }
    }

    /// Guards and gives the place that `source` takes in `folder`.
    fn place_in(&mut self, folder: &Path, source: Named) -> Option<PathBuf> {
        let name =
            Path::new(source.text).file_name().filter(|_| !source.text.as_encoded_bytes().ends_with(b"/."));
        // What `cp -r a/. folder` copies is guarded as it is listed.
        let Some(name) = name.filter(|_| source.basis.is_known()) else {
            self.intend(Aim::Itself);
            if self.protected().standing(folder) != Standing::Workplace {
                self.guard(folder, Aim::Itself);
            }
            return source.basis.is_known().then(|| folder.into());
        };
        let destination = folder.join(name);
        self.guard(&destination, Aim::Itself);
        Some(destination)
    }

    fn transfer_one(&mut self, transfer: &Transfer, source: Named, destination: &Path) {
        let there = self.world.node(destination);
        if there.is_some() && !transfer.replaces && !transfer.recursive {
            let shown = self.judge.host.shorten(destination);
            return self.found.warnings.add(format_args!("{} exists and is left as it is", shown.display()));
        }
        if transfer.symbolic {
            return self.put(destination, Change::Made(Node::Link(source.text.into())));
        }
        let Some((from, node)) = self.existing(source, transfer.follows_source) else { return };
        match (transfer.behaviour, node) {
            // cp notices only when it meets its own copy, so how far it gets depends on the order of the entries.
            (Behaviour::Copy, Node::Folder)
                if transfer.recursive && destination != from && destination.starts_with(&from) =>
            {
                let why = "a folder is copied into itself, which stops partway";
                if there.is_some() { self.found.unsure(why) } else { self.found.gap(why) }
            }
            _ if destination.starts_with(&from) => {
                self.found.warnings.add("the destination is the source, or inside it")
            }
            (Behaviour::Move, node) => self.move_one(&from, &node, destination),
            (Behaviour::Copy, Node::Folder) if transfer.recursive => {
                if transfer.follows_all {
                    self.mind_links_in(&from, there.is_some());
                }
                self.copy_tree(transfer, &from, destination)
            }
            (_, Node::Folder) => {
                self.found.warnings.add(format_args!("{} is a folder", source.text.display()))
            }
            (Behaviour::Copy, _) => self.copy_one(transfer, &from, destination),
            _ => self.put(destination, Change::Mirror(from)),
        }
    }

    fn move_one(&mut self, from: &Path, node: &Node, to: &Path) {
        match (node, self.world.node(to)) {
            (_, None) if self.can_create(to) => {}
            (Node::Folder, Some(Node::Folder)) if self.world.children(to).next().is_none() => {
                self.record(Action::Overwrite, to, None);
            }
            (_, None) => return,
            (Node::Folder, _) | (_, Some(Node::Folder)) => {
                return self
                    .found
                    .warnings
                    .add(format_args!("{} is in the way", self.judge.host.shorten(to).display()));
            }
            _ if self.inode(from).is_some_and(|inode| self.inode(to) == Some(inode)) => {
                return self.found.warnings.add("the source and the destination are names of the same file");
            }
            _ => self.record(Action::Overwrite, to, None),
        }
        self.record(Action::Move { to: to.into() }, from, Some(Change::Gone));
    }

    /// `None` for what the line has put there, since a copy looks just like its source here.
    fn inode(&self, path: &Path) -> Option<(u64, u64)> {
        let is_untouched = self.world.on_disk(path)? == path;
        self.metadata(path).filter(|_| is_untouched).map(|about| (about.dev(), about.ino()))
    }

    /// Guards and gives the path that cp writes to: through a link at `to`, unless it is itself copying a link.
    fn landing(&mut self, transfer: &Transfer, to: &Path, copies_link: bool) -> PathBuf {
        let to = if transfer.unlinks || copies_link { to.into() } else { self.real(to.as_ref(), true) };
        self.guard(&to, Aim::Itself);
        to
    }

    fn copy_one(&mut self, transfer: &Transfer, from: &Path, to: &Path) {
        let node = self.world.node(from);
        let to = self.landing(transfer, to, matches!(node, Some(Node::Link(_))));
        if to != from && (transfer.replaces || self.world.node(&to).is_none()) {
            if !transfer.unlinks {
                self.mind_other_names(&to);
            }
            let copy = node.filter(|node| *node != Node::Special).unwrap_or(Node::File);
            self.put(
                &to,
                if copy == Node::Folder { Change::Mirror(from.into()) } else { Change::Made(copy) },
            );
        }
    }

    /// A followed link to a folder can lead into the copy itself. In a merge, any link changes what is overwritten.
    fn mind_links_in(&mut self, folder: &Path, merges: bool) {
        let mut pending = vec![folder.to_owned()];
        while let Some(path) = pending.pop().filter(|_| !self.is_late()) {
            match self.world.node(&path) {
                Some(Node::Folder) => pending.extend(self.world.children(&path)),
                Some(Node::Link(_)) if merges || self.leads_to_folder(&path) => {
                    return self.lose_track_at(&path);
                }
                _ => {}
            }
        }
    }

    /// Descends only where the destination exists already, since elsewhere one entry stands for the rest.
    fn copy_tree(&mut self, transfer: &Transfer, from: &Path, to: &Path) {
        let mut pending = vec![(from.to_owned(), to.to_owned())];
        while let Some((from, to)) = pending.pop().filter(|_| !self.is_late()) {
            if !self.world.is_folder(&from) || self.world.node(&to).is_none() {
                self.copy_one(transfer, &from, &to);
            } else if self.leads_to_folder(&to) {
                let to = self.real(to.as_ref(), true);
                if transfer.preserves {
                    self.restamp(&to, self.mode(&from));
                }
                let children = self.world.children(&from);
                pending.extend(
                    children
                        .filter_map(|child| Some((to.join(child.file_name()?), child)))
                        .map(|(to, from)| (from, to)),
                );
            }
        }
    }
}
