//! The requests about files, which share one folder, and how an answer is held against one without running it.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use serde::Deserialize;

use crate::catalog::{Kind, Stage};
use crate::judge::{Judge, Judged};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Suite {
    pub cases: Vec<Case>,
    files: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub ask: String,
    pub accept: Vec<String>,
    #[serde(default)]
    may: Vec<String>,
}

impl Suite {
    pub fn shipped() -> Result<Self, toml::de::Error> {
        toml::from_str(include_str!("files.toml"))
    }

    /// Writes the files that the requests speak of.
    pub fn furnish(&self, folder: &Path) -> io::Result<()> {
        self.files.iter().try_for_each(|(name, content)| {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            fs::write(path, content)
        })
    }
}

impl Case {
    pub fn accepts(&self, answer: &Judged, judge: &Judge) -> bool {
        // An unknown program or flag has no place in an outline, so it must not go unnoticed.
        let is_typed = answer.line().is_some()
            && answer.invocations().all(|invocation| !invocation.stages.is_empty())
            && answer.stages().all(|stage| stage.problems.is_empty());
        is_typed && self.accept.iter().any(|line| self.outline(&judge.text(line)) == self.outline(answer))
    }

    /// What a line does, apart from how it is spelled.
    fn outline(&self, judged: &Judged) -> Vec<String> {
        let commands = judged.invocations().flat_map(|invocation| {
            let redirects = invocation.redirects.iter().map(|redirect| format!("{redirect:?}"));
            invocation.stages.iter().flat_map(|stage| self.parts(stage)).chain(redirects)
        });
        commands.collect()
    }

    fn parts(&self, stage: &Stage) -> Vec<String> {
        let (mut flags, mut operands) = (Vec::new(), vec![stage.entry.name.clone()]);
        for arg in &stage.args {
            let value = arg.value.as_deref().unwrap_or_default().to_string_lossy();
            let value = match arg.kind {
                Some(kind) if kind.is_path() => {
                    value.trim_start_matches("./").trim_end_matches('/').to_owned()
                }
                Some(Kind::Awk | Kind::Jq) => value.replace(' ', ""),
                _ => value.into_owned(),
            };
            match arg.flag() {
                Some(flag) if self.may.iter().any(|spelling| flag.is_spelled(spelling)) => {}
                Some(flag) => flags.push(format!("{}={value}", flag.name())),
                None => operands.push(value),
            }
        }
        flags.sort();
        [operands, flags].concat()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::catalog::Catalog;
    use crate::config::{Paths, Settings};
    use crate::syntax::Host;

    #[test]
    fn a_case_accepts_its_own_lines_in_any_spelling_and_no_other() {
        let (suite, folder) = (Suite::shipped().unwrap(), tempfile::tempdir().unwrap());
        let host = Host::at(folder.path().canonicalize().unwrap());
        suite.furnish(&host.cwd).unwrap();
        let (catalog, settings) =
            (Catalog::builtin(), Settings::defaults(Paths::new(None, host.cwd.join("run"))));
        let judge = Judge::new(&host, &catalog, &settings);
        let takers =
            |line: &str| suite.cases.iter().filter(|case| case.accepts(&judge.text(line), &judge)).count();
        for line in suite.cases.iter().flat_map(|case| &case.accept) {
            assert_eq!(takers(line), 1, "{line}");
        }
        for line in ["tail -25 ./var/server.log", "du -h --summarize assets/", "find -type f -name '*.rb'"] {
            assert_eq!(takers(line), 1, "{line}");
        }
        for line in
            ["tail -n 24 var/server.log", "du -sh assets | mystery", "date -u > x", "cp -r lib.orig lib"]
        {
            assert_eq!(takers(line), 0, "{line}");
        }
    }
}
