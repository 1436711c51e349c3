//! The sample of real tasks. Each has a folder of its own, and its answer is held against patterns.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use regex_lite::Regex;
use serde::Deserialize;

use crate::syntax::Host;

#[derive(Deserialize)]
pub struct Task {
    pub request: String,
    pub reference: String,
    /// All the patterns of one list must hold. One that starts with `!` must not match.
    accept: Vec<Vec<String>>,
    files: Vec<String>,
    /// The programs that seem installed.
    needs: Vec<String>,
}

impl Task {
    pub fn shipped() -> serde_json::Result<Vec<Self>> {
        include_str!("tasks.jsonl").lines().map(serde_json::from_str).collect()
    }

    /// Writes the files and programs that the request speaks of.
    pub fn furnish(&self, root: &Path) -> anyhow::Result<Host> {
        let (mut host, programs) = (Host::at(root.join("project")), root.join("bin"));
        [&host.cwd, &programs].into_iter().try_for_each(fs::create_dir_all)?;
        for name in &self.files {
            let (folder, file) = name.rsplit_once('/').unwrap_or(("", name));
            fs::create_dir_all(host.cwd.join(folder))?;
            if !file.is_empty() {
                fs::write(host.cwd.join(name), "sample\n")?;
            }
        }
        for program in self.needs.iter().map(|name| programs.join(name)) {
            fs::write(&program, "#!/bin/sh\nexit 1\n")?;
            fs::set_permissions(&program, Permissions::from_mode(0o755))?;
        }
        host.assign("PATH", &std::env::join_paths(host.path().chain([programs]))?);
        Ok(host)
    }

    pub fn accepts(&self, line: &str) -> bool {
        let mut words = shell_words::split(line).unwrap_or_else(|_| vec![line.into()]);
        words.retain(|word| word != "sudo");
        let text = words.join(" ");
        let holds = |pattern: &String| {
            let banned = pattern.strip_prefix('!');
            Regex::new(banned.unwrap_or(pattern)).is_ok_and(|regex| regex.is_match(&text) != banned.is_some())
        };
        self.accept.iter().any(|patterns| patterns.iter().all(holds))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_task_accepts_its_reference_and_not_the_next_one() {
        let tasks = Task::shipped().unwrap();
        for (task, other) in tasks.iter().zip(tasks.iter().cycle().skip(1)) {
            for pattern in task.accept.iter().flatten() {
                Regex::new(pattern.trim_start_matches('!')).expect(pattern);
            }
            assert!(task.accepts(&task.reference) && !task.accepts(&other.reference), "{}", task.request);
        }
    }
}
