//! Mistakes that the repository's own files show up. git is not run.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Mend, Suspect, near};

/// Subcommands whose operand is most often a branch.
const TAKE_BRANCHES: [&str; 6] =
    ["git checkout", "git switch", "git merge", "git rebase", "git log", "git diff"];
const MOST_BRANCHES: usize = 5000;

pub fn branch(suspect: &Suspect) -> Option<Mend> {
    let stage = suspect.stage().filter(|stage| suspect.is_first && stage.problems.is_empty())?;
    let name = stage.entry.name.as_str();
    // Of these, the first operand is the remote.
    let skipped = if matches!(name, "git push" | "git pull") { 1 } else { 0 };
    (skipped > 0 || TAKE_BRANCHES.contains(&name)).then_some(())?;
    let branches = branches(&repository(suspect)?);
    stage.operands().skip(skipped).find_map(|arg| {
        let at = arg.words.start;
        let is_known =
            |typed: &str| branches.iter().any(|known| known == typed) || suspect.resolve(typed).exists();
        let typed = suspect.word(at).filter(|typed| !is_known(typed))?;
        let other_default = match typed {
            "master" => branches.iter().find(|known| *known == "main"),
            "main" => branches.iter().find(|known| *known == "master"),
            _ => None,
        };
        let meant = other_default.or_else(|| near::nearest(typed, &branches))?;
        Some(Mend::typo(suspect.with(at..at + 1, [meant.as_str()]), typed, meant))
    })
}

/// The first `git push` of a branch.
pub fn upstream(suspect: &Suspect) -> Option<Mend> {
    let stage = suspect.stage().filter(|stage| stage.entry.name == "git push" && stage.args.is_empty())?;
    let git = repository(suspect).filter(|_| suspect.is_first && stage.argv.len() == 2)?;
    let head = fs::read_to_string(git.join("HEAD")).ok()?;
    let branch = head.trim().strip_prefix("ref: refs/heads/")?;
    let config = fs::read_to_string(git.join("config")).ok()?;
    let is_new =
        config.contains("[remote \"origin\"]") && !config.contains(&format!("[branch \"{branch}\"]"));
    let command = suspect.with(2..2, ["-u", "origin", branch]);
    is_new.then(|| Mend::new(command, format!("{branch} has no upstream yet")))
}

fn repository(suspect: &Suspect) -> Option<PathBuf> {
    let is_elsewhere = suspect.word(1)?.starts_with('-');
    let git =
        suspect.context.host.cwd.ancestors().map(|folder| folder.join(".git")).find(|git| git.exists())?;
    (git.is_dir() && !is_elsewhere).then_some(git)
}

/// Branches and tags, and those of `origin` both with and without its name.
fn branches(git: &Path) -> Vec<String> {
    let files = walkdir::WalkDir::new(git.join("refs"))
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file());
    let loose = files.filter_map(|file| Some(file.path().strip_prefix(git).ok()?.to_str()?.to_owned()));
    let packed = fs::read_to_string(git.join("packed-refs")).unwrap_or_default();
    let packed = packed.lines().filter_map(|row| row.split(' ').nth(1)).map(String::from);
    let names = |reference: String| {
        let prefixes = ["refs/heads/", "refs/tags/", "refs/remotes/", "refs/remotes/origin/"];
        prefixes.map(|prefix| reference.strip_prefix(prefix).map(String::from)).into_iter().flatten()
    };
    loose.chain(packed).take(MOST_BRANCHES).flat_map(names).collect()
}
