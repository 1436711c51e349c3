//! Where a git repository stands. Only git's plumbing is asked, which reads no working file and no network.

use super::listing::git;
use super::{Candidates, Ground};

impl Ground<'_> {
    /// The value of one of the states that `docs/fixes.md` lists, if the repository is in it.
    pub fn git_state(&self, state: &str) -> Option<String> {
        let ask = |arguments: &[&str]| git(arguments, self.host)?.into_iter().next();
        let setting = |key: String| ask(&["config", "--get", &key]);
        let has = |names: &[&str]| {
            let folder = ask(&["rev-parse", "--absolute-git-dir"])?;
            names.iter().map(|name| format!("{folder}/{name}")).find(|path| self.kind(path).is_some())
        };
        match state {
            "root" => ask(&["rev-parse", "--show-toplevel"]),
            "branch" => ask(&["symbolic-ref", "--short", "--quiet", "HEAD"]),
            "upstream" => {
                let branch = format!("refs/heads/{}", self.git_state("branch")?);
                ask(&["for-each-ref", "--format=%(upstream:short)", &branch]).filter(|name| !name.is_empty())
            }
            "remote" => {
                let branch = self.git_state("branch").unwrap_or_default();
                let own = |key| format!("branch.{branch}.{key}");
                let keys = [own("pushRemote"), "remote.pushDefault".into(), own("remote")];
                keys.into_iter().find_map(setting).filter(|name| name != ".").or_else(|| {
                    let remotes = Candidates::Remotes.list("", self.host);
                    remotes.iter().find(|name| *name == "origin" || remotes.len() == 1).cloned()
                })
            }
            "published" => {
                let name = format!("{}/{}", self.git_state("remote")?, self.git_state("branch")?);
                self.lists(&Candidates::Refs, &name).then_some(name)
            }
            "main" => ["main", "master", "trunk"]
                .into_iter()
                .find(|name| self.lists(&Candidates::Branches, name))
                .map(Into::into),
            "staged" => ask(&["diff-index", "--cached", "--name-only", "HEAD"]),
            "merging" => has(&["MERGE_HEAD"]),
            "rebasing" => has(&["rebase-merge", "rebase-apply"]),
            "picking" => has(&["CHERRY_PICK_HEAD"]),
            "push-hook" => has(&["hooks/pre-push", "../.husky/pre-push"]),
            _ => None,
        }
    }
}
