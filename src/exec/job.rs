//! The processes of one pipeline, in a process group of their own.

use nix::errno::Errno;
use nix::sys::signal::{Signal, killpg};
use nix::sys::wait::{WaitPidFlag, WaitStatus, waitpid};
use nix::unistd::Pid;

use super::{CANNOT_RUN, killed_by};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Member {
    Running(Pid),
    Stopped(Pid, Signal),
    Exited(u8),
    Killed(Signal),
}

#[derive(Debug, Default)]
pub struct Job {
    group: Option<Pid>,
    members: Vec<Member>,
}

impl Member {
    fn pid(self) -> Option<Pid> {
        match self {
            Self::Running(pid) | Self::Stopped(pid, _) => Some(pid),
            Self::Exited(_) | Self::Killed(_) => None,
        }
    }

    fn refreshed(self) -> Self {
        let Some(pid) = self.pid() else { return self };
        match waitpid(pid, Some(WaitPidFlag::WNOHANG | WaitPidFlag::WUNTRACED)) {
            Ok(WaitStatus::Exited(_, status)) => Self::Exited(status as u8),
            Ok(WaitStatus::Signaled(_, signal, _)) => Self::Killed(signal),
            Ok(WaitStatus::Stopped(_, signal)) => Self::Stopped(pid, signal),
            Ok(_) | Err(Errno::EINTR) => self,
            // It is gone, and how is not known: a real-time signal has no name here.
            Err(_) => Self::Exited(CANNOT_RUN),
        }
    }
}

impl Job {
    /// The group is that of the first process. It lasts until `refresh`, even if that process has ended.
    pub fn add(&mut self, member: Member) {
        self.group = self.group.or(member.pid());
        self.members.push(member);
    }

    pub fn group(&self) -> Option<Pid> {
        self.group
    }

    pub fn refresh(&mut self) {
        for member in &mut self.members {
            *member = member.refreshed();
        }
    }

    /// That of the last command, once all have ended.
    pub fn status(&self) -> Option<u8> {
        match self.members.last().filter(|_| self.living().next().is_none())? {
            Member::Exited(status) => Some(*status),
            Member::Killed(signal) => Some(killed_by(*signal)),
            Member::Running(_) | Member::Stopped(..) => None,
        }
    }

    /// Whether the pipeline has ended, and whatever it started too.
    pub fn is_gone(&self) -> bool {
        self.living().next().is_none() && self.group.is_none_or(|group| killpg(group, None).is_err())
    }

    pub fn any_interrupted(&self) -> bool {
        self.members.contains(&Member::Killed(Signal::SIGINT))
    }

    pub fn last_interrupted(&self) -> bool {
        self.status().is_some() && self.members.last() == Some(&Member::Killed(Signal::SIGINT))
    }

    pub fn is_stopped_by(&self, signal: Signal) -> bool {
        self.members.iter().any(|member| matches!(member, Member::Stopped(_, by) if *by == signal))
    }

    /// Whether Ctrl-Z has stopped it. Some programs first tidy the screen and then stop themselves.
    pub fn is_suspended(&self) -> bool {
        (self.is_stopped_by(Signal::SIGTSTP) || self.is_stopped_by(Signal::SIGSTOP))
            && !self.members.iter().any(|member| matches!(member, Member::Running(_)))
    }

    pub fn signal(&self, signal: Signal) {
        // A program such as `timeout` leaves the group to lead one of its own.
        let strays = self.living().filter(|&pid| Some(pid) != self.group);
        for group in self.group.into_iter().chain(strays) {
            let _ = killpg(group, signal);
        }
    }

    pub fn resume(&mut self) {
        self.signal(Signal::SIGCONT);
        for member in &mut self.members {
            *member = member.pid().map_or(*member, Member::Running);
        }
    }

    fn living(&self) -> impl Iterator<Item = Pid> {
        self.members.iter().filter_map(|member| member.pid())
    }
}
