//! The answer that does what another does, but leaves some files alone.

use std::collections::HashSet;
use std::path::Path;

use super::{Answer, Reply, Session};
use crate::edit::Sparing;
use crate::judge::{Fate, Item, Judged, MAX_LOST, Outcome};
use crate::plan::{Choices, Proposal, Source};

impl Session {
    /// The verdict on the same line with time to see every file, unless the answer's own has seen them.
    pub fn whole_verdict(&self, answer: &Answer) -> Option<Judged> {
        let (proposal, _) = answer.command().filter(|(_, judged)| !judged.effects().is_complete())?;
        let judge = self.judge().thorough();
        Some(match &proposal.source {
            Source::Built(line) => judge.line(line),
            Source::Text(text) => judge.text(text),
        })
    }

    /// The first rewriting that the judge finds to change all that `judged` does but `spared`, and nothing else.
    pub fn sparing(&self, answer: &Answer, judged: &Judged, spared: &[&Path]) -> Option<Answer> {
        let sparing = Sparing::new(judged, spared, &self.host, &self.catalog);
        let before = judged.touched();
        let fits = |other: &Judged| {
            can_spare(other) && other.risk() <= judged.risk() && is_rest(&before, &other.touched(), &sparing)
        };
        let texts = sparing.candidates().into_iter().map(|text| self.host.shell.to_posix(&text));
        let (text, other) = texts
            .map(|text| (self.judge().thorough().text(&text), text))
            .find_map(|(other, text)| fits(&other).then_some((text, other)))?;
        let proposal = Proposal {
            source: Source::Text(text),
            choices: Choices::default(),
            ..answer.proposal()?.clone()
        };
        Some(Answer {
            input: answer.input.clone(),
            rerun_of: answer.rerun_of,
            step: answer.step.clone(),
            reply: Reply::Command { proposal, judged: other.into() },
            choices: Vec::new(),
            promise: Default::default(),
        })
    }
}

/// Only of a line whose every change is listed can it be shown that another makes the same but a few.
pub fn can_spare(judged: &Judged) -> bool {
    let effects = judged.effects();
    judged.outcome() <= Outcome::Insert && effects.is_complete() && effects.lost.len() < MAX_LOST
}

fn is_rest(before: &[Item], after: &[Item], sparing: &Sparing) -> bool {
    let key = |item: &Item<'_>| (item.fate, item.path.as_os_str().to_owned());
    let mut left: HashSet<_> = after.iter().map(key).collect();
    // What a spared file would have been written over goes with it: its new name, its backup or its archive.
    let spared = || before.iter().filter(|item| sparing.spares(item.path));
    let targets: HashSet<_> = spared().filter_map(|item| item.to).collect();
    let stems: HashSet<_> = spared().filter_map(|item| item.path.file_name()).collect();
    let follows = |item: &Item| match item.fate {
        Fate::Create => true,
        Fate::Overwrite => {
            targets.contains(item.path) || item.path.file_stem().is_some_and(|stem| stems.contains(stem))
        }
        _ => false,
    };
    let agrees = |item: &Item| match (sparing.spares(item.path), left.remove(&key(item))) {
        (true, is_changed) => !is_changed,
        (false, is_changed) => is_changed || follows(item),
    };
    let mut seen = HashSet::new();
    before.iter().filter(|item| seen.insert((item.fate, item.path.as_os_str()))).all(agrees)
        && left.is_empty()
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;
    use crate::request::session_in;

    const SETUP: &str = "mkdir -p d/e out; for f in a.txt b.txt c.txt '[x] *.md' ./-r.md d/one d/two d/e/deep; do
        echo foo > \"$f\"; done; echo old > out/a.txt; mkdir many; for n in $(seq 100 160); do echo foo > many/$n.log; done";

    /// Runs the rewriting too, and sees that the file stays as it was.
    fn sparing(line: &str, spared: &str) -> Option<String> {
        let root = tempfile::tempdir().unwrap();
        let folder = root.path().canonicalize().unwrap();
        let run =
            |script: &str| Command::new("bash").args(["-ec", script]).current_dir(&folder).status().unwrap();
        assert!(run(SETUP).success());
        let mut session = session_in(&folder);
        session.take_time(true);
        let (answer, spared) = (session.answer_with(line, Proposal::typed(line)), folder.join(spared));
        let content = std::fs::read(&spared).unwrap();
        let command =
            session.sparing(&answer, answer.judged()?, &[&spared])?.judged()?.command(session.host.shell)?;
        assert!(run(&command).success() && std::fs::read(&spared).unwrap() == content, "{command}");
        Some(command)
    }

    #[test]
    fn a_line_keeps_its_form_where_it_can() {
        for (line, spared, expected) in [
            ("rm *.txt", "b.txt", "rm a.txt c.txt"),
            ("rm -- *.md", "[x] *.md", "rm -- ./-r.md"),
            ("rm -r d", "d/two", "rm -r d/e d/one"),
            ("cd d && rm one two", "d/one", "cd d && rm two"),
            ("mv a.txt x && mv b.txt y", "a.txt", "mv b.txt y"),
            ("mv *.txt out", "out/a.txt", "mv b.txt c.txt out"),
            ("cp *.txt out", "out/a.txt", "cp b.txt c.txt out"),
            ("gzip *.txt", "c.txt", "gzip a.txt b.txt"),
            ("perl -pi.bak -e s/foo/bar/ *.txt", "a.txt", "perl -pi.bak -e s/foo/bar/ b.txt c.txt"),
            (
                "find . -name '*.md' -delete",
                "[x] *.md",
                r"find . -name '*.md' -not -path './\[x] \*.md' -delete",
            ),
            ("find d -type f | xargs rm", "d/one", "find d -type f -not -path d/one | xargs rm"),
            ("find . -name e -prune -exec rm -r {} + -o -name one -exec rm {} +", "d/e/deep", "rm -r d/one"),
            (
                r#"for f in *.txt; do mv "$f" "$f.old"; done"#,
                "a.txt",
                r#"for f in b.txt c.txt; do mv "$f" "$f.old"; done"#,
            ),
            ("grep -l foo *.txt | xargs perl -pi -e s/o/a/", "b.txt", "perl -pi -e s/o/a/ a.txt c.txt"),
        ] {
            assert_eq!(sparing(line, spared).as_deref(), Some(expected), "{line}");
        }
    }

    #[test]
    fn many_files_still_give_a_short_line() {
        for (line, expected) in [
            ("rm -r many", "find many -not -path many -not -path many/101.log -delete"),
            ("rm many/*", "find many/* -prune -not -path many/101.log -exec rm {} +"),
            ("mv many/* out", r"find many/* -prune -not -path many/101.log -exec mv {} out \;"),
            ("grep -rl foo many | xargs rm", "grep -rl foo many | grep -vxF -e many/101.log | xargs rm"),
        ] {
            assert_eq!(sparing(line, "many/101.log").as_deref(), Some(expected), "{line}");
        }
    }

    #[test]
    fn a_rewriting_that_would_spare_more_or_do_less_is_not_offered() {
        assert_eq!(sparing("tar -cf t.tar d --remove-files; rm $(ls *.txt)", "a.txt"), None);
    }
}
