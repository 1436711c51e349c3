//! What git knows of the files in a work tree, so that a snapshot need not copy what git holds already.
//!
//! Such a file is only *borrowed*: once the command has changed it, its content is fetched into the snapshot.
//! Linking it would renew its change time, and git would take every file for modified.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fs;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use super::commands::Use;
use super::index;
use super::run::{Failure, Git, finish, lines, output, pieces, talk};
use crate::undo::files;
use crate::undo::manifest::Record;

/// How many commits on the way to a named one are searched for files that are untracked now.
const MAX_COMMITS: &str = "--max-count=5000";

pub struct WorkTree {
    /// The object and size of each file that is exactly as in the index.
    pub clean: HashMap<PathBuf, (Box<str>, u64)>,
    /// The other tracked paths. Something untracked may have taken the place of one.
    pub doubtful: Vec<PathBuf>,
    pub submodules: Vec<PathBuf>,
}

impl WorkTree {
    pub fn read(git: &Git) -> Result<Self, Failure> {
        let compare = ["diff-files", "-z", "--name-only", "--ignore-submodules"];
        let dirty = output(&mut git.unfiltered(&compare)?, b"")?;
        let dirty: HashSet<_> = pieces(&dirty, 0).collect();
        let listing = git.ask(&["ls-files", "-z", "-v", "--stage"])?;
        let (mut clean, mut doubtful, mut submodules) = (Vec::new(), Vec::new(), Vec::new());
        for (facts, name) in pieces(&listing, 0).filter_map(index::split) {
            match str::from_utf8(facts).unwrap_or_default().split(' ').collect::<Vec<_>>()[..] {
                [_, "160000", ..] => submodules.push(git.path(name)),
                // Any other letter marks a file that git has been told not to look at.
                ["H", "100644" | "100755", object, "0"] if !dirty.contains(name) => {
                    clean.push((name, object))
                }
                _ => doubtful.push(git.path(name)),
            }
        }
        // A file whose line endings or content git converts differs from its object, which its size betrays.
        let objects = lines(clean.iter().map(|(_, object)| object));
        let sizes = git.text(&["cat-file", "--buffer", "--batch-check=%(objectsize)"], &objects)?;
        let sized = clean.iter().zip(sizes.lines());
        let clean = sized.filter_map(|(&(name, object), size)| {
            Some((git.path(name), (object.into(), size.parse().ok()?)))
        });
        Ok(Self { clean: clean.collect(), doubtful, submodules })
    }
}

impl Git {
    /// What is not tracked, ignored or not. A folder stands for all that is in it.
    pub fn untracked(&self) -> Result<Vec<PathBuf>, Failure> {
        Ok(self.paths(&self.ask(&["ls-files", "-z", "--others", "--directory"])?))
    }

    /// Other programs read only the `.gitignore` files, and not the user's own lists.
    pub fn ignored(&self) -> Result<Vec<PathBuf>, Failure> {
        let list = ["ls-files", "-z", "--others", "--ignored", "--directory"];
        let mut paths =
            self.paths(&self.ask(&[&list[..], &["--exclude-per-directory=.gitignore"]].concat())?);
        // A folder that merely holds nothing but ignored files is listed along with them.
        let holders: HashSet<_> = paths.iter().filter_map(|path| path.parent().map(Path::to_owned)).collect();
        paths.retain(|path| !holders.contains(path));
        Ok(paths)
    }

    /// The paths that the commits on the way to the named ones change. Git overwrites ignored files there unasked.
    pub fn arriving(&self, used: &Use) -> Result<Vec<PathBuf>, Failure> {
        let named = self.commits(&used.revisions)?;
        let head = self.resolve(&["HEAD"])?.pop().flatten();
        let Some(head) = head else {
            let listings =
                named.iter().map(|commit| self.ask(&["ls-tree", "-r", "-z", "--name-only", commit]));
            return Ok(self.paths(&listings.collect::<Result<Vec<_>, _>>()?.concat()));
        };
        let mut compared =
            lines(named.iter().flat_map(|commit| [commit.clone(), format!("{commit} {head}")]));
        let apart = named.iter().filter(|commit| **commit != head).map(|commit| format!("{head}...{commit}"));
        let mut between = Vec::new();
        for range in apart.chain(used.from_root.then(|| head.clone())) {
            between.extend(self.ask(&["rev-list", MAX_COMMITS, &range, "--"])?);
        }
        // Git remembers the parents that a line gives a commit, so those lines come last.
        compared.splice(0..0, between);
        let compare = ["diff-tree", "--stdin", "-r", "-m", "-z", "--root", "--name-only", "--no-commit-id"];
        let mut paths = self.paths(&self.feed(&compare, &compared)?);
        // `git checkout HEAD -- FILE` brings back what has only left the index.
        paths.extend(self.paths(&self.ask(&["diff-index", "--cached", "-z", "--name-only", &head, "--"])?));
        Ok(paths)
    }

    fn commits(&self, words: &[String]) -> Result<BTreeSet<String>, Failure> {
        // Operands may be paths by the thousand, and commits come first.
        const MAX_WORDS: usize = 64;
        let mut found = BTreeSet::new();
        for word in words.iter().filter(|word| !word.is_empty()).take(MAX_WORDS) {
            if word.contains("@{") {
                // Git dies of a missing upstream, so this cannot share a process with the others.
                found.extend(self.resolve(&[word]).into_iter().flatten().flatten());
            }
        }
        let plain: Vec<_> = words.iter().filter(|word| !word.contains("@{")).take(MAX_WORDS).collect();
        if !plain.is_empty() {
            let names: Vec<_> = plain.iter().map(|word| format!("{word}^{{commit}}")).collect();
            found.extend(self.resolve(&names)?.into_iter().flatten());
            // A name that is no local branch is looked for on the remotes.
            let mut remote = self.command(&["for-each-ref", "--format=%(objectname)"]);
            remote.args(plain.iter().map(|word| format!("refs/remotes/*/{word}")));
            found.extend(String::from_utf8_lossy(&output(&mut remote, b"")?).lines().map(Into::into));
        }
        Ok(found)
    }

    pub fn runs_hook_before_commit(&self) -> bool {
        // One is the setting that keeps hooks from running here.
        self.common.join("hooks/pre-commit").exists() || self.settings(&[], r"^core\.hookspath$").len() > 1
    }

    pub fn recurses_into_submodules(&self) -> bool {
        self.settings(&["--bool"], r"^submodule\.recurse$").last().is_some_and(|(_, value)| value == "true")
    }

    fn paths(&self, listing: &[u8]) -> Vec<PathBuf> {
        pieces(listing, 0).map(|name| self.path(name)).collect()
    }
}

/// Fetches the content of the borrowed files that `folder` does not hold yet.
pub fn redeem(records: &[Record], folder: &Path) -> Result<(), Failure> {
    let mut owed = BTreeMap::<&Path, Vec<(&str, PathBuf)>>::new();
    for record in records {
        let Some((object, blob)) = record.borrowed.as_deref().zip(record.blob_in(folder)) else { continue };
        let root = record.path.ancestors().skip(1).find(|above| above.join(".git").exists());
        if let Some(root) = root.filter(|_| !blob.exists()) {
            owed.entry(root).or_default().push((object, blob));
        }
    }
    for (root, wanted) in owed {
        let Some(git) = Git::around(root)? else { continue };
        let objects = lines(wanted.iter().map(|(object, _)| object));
        talk(&mut git.command(&["cat-file", "--buffer", "--batch=%(objectsize)"]), &objects, |mut child| {
            if let Some(mut answers) = child.stdout.take().map(BufReader::new) {
                wanted.iter().try_for_each(|(_, blob)| receive(&mut answers, blob))?;
            }
            finish(child)
        })?;
    }
    Ok(())
}

/// One answer of `cat-file --batch`: a line with the size, the content and a line break; or that it is missing.
fn receive(answers: &mut impl BufRead, blob: &Path) -> io::Result<()> {
    let mut line = String::new();
    answers.read_line(&mut line)?;
    let Ok(size) = line.trim_end().parse() else { return Ok(()) };
    let draft = blob.with_extension("draft");
    if io::copy(&mut answers.by_ref().take(size), &mut files::create(&draft)?)? == size {
        fs::rename(draft, blob)?;
    }
    answers.read_exact(&mut [0])
}
