//! Works out what each command does to files, without changing any.

mod archive;
mod compress;
mod find;
mod git;
mod members;
mod record;
mod repository;
mod split;
mod supply;
mod tally;
mod transfer;
mod typed;
mod xargs;

pub use record::Aim;
pub use supply::Trial;
pub use tally::Doomed;

use super::inquiry::Inquiry;
use super::words::Call;
use crate::catalog::{Behaviour, Capability, Meaning, Risk};

impl Inquiry<'_> {
    pub fn effects(&mut self, call: Call) {
        let (stage, entry) = (call.stage, call.stage.entry);
        let marks = self.found.marks;
        self.typed_paths(call);
        if stage.means(Meaning::DryRun) {
            return;
        }
        if entry.capability == Capability::Git {
            self.git(call);
        }
        match entry.behaviour {
            Some(behaviour @ (Behaviour::Copy | Behaviour::Move | Behaviour::Link)) => {
                self.transfer(call, behaviour)
            }
            Some(Behaviour::Compress) => self.compress(call),
            Some(Behaviour::Tar | Behaviour::Zip | Behaviour::Unzip) => return self.archive(call),
            Some(Behaviour::Split) => self.split(call),
            Some(Behaviour::Find) => self.find(call),
            Some(Behaviour::Xargs) => self.xargs(call),
            Some(Behaviour::Unlisted) => self.unlisted(call),
            _ => {}
        }
        if entry.risk > Risk::Safe || self.found.marks > marks || entry.behaviour == Some(Behaviour::Download)
        {
            self.unlisted_flags(call);
        }
    }

    fn unlisted(&mut self, call: Call) {
        let entry = call.stage.entry;
        self.found.raise(Risk::Write);
        self.aim_at_targets(call);
        let why = format_args!("{} decides for itself which files it changes", entry.name);
        // Git stops rather than lose uncommitted work, and a project's own tools carry a warning.
        match entry.capability {
            Capability::Git | Capability::Project => self.found.gap(why),
            _ => self.found.unsure(why),
        }
    }

    fn unlisted_flags(&mut self, call: Call) {
        if call.stage.means(Meaning::Unlisted) {
            let flag =
                call.stage.args.iter().find(|arg| arg.means(Meaning::Unlisted)).map(|arg| arg.spec.name());
            self.found.raise(Risk::Write);
            let name = flag.unwrap_or(&call.stage.entry.name);
            self.found.unsure(format_args!("the preview does not follow what {name} does"));
        }
    }
}
