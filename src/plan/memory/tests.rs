use std::sync::Arc;

use super::*;
use crate::config::{Paths, Planner, Settings};
use crate::journal::Journal;
use crate::plan::tests::Project;
use crate::plan::{Dialogue, Plan, plan};
use crate::syntax::{Setup, Shell};

/// A command, then the requests that follow it, indented. After `=>` comes the answer, after `=?` the choices.
/// With neither, there must be no answer.
const CASES: &str = include_str!("cases.txt");

struct Nobody;

impl Dialogue for Nobody {
    fn choose(&mut self, _: &str, _: &[String]) -> Option<usize> {
        None
    }

    fn warn(&mut self, _: &str) {}

    fn waiting(&mut self, _: Option<&str>) {}
}

fn outcome(last: &str, request: &str, context: Context) -> String {
    let mut settings =
        Settings::defaults(Paths::new(context.host.home.clone(), context.host.cwd.join("../run")));
    settings.planner = Planner::Rules;
    let recall = || (last != "-").then(|| Earlier { line: last.into(), status: Some(0) });
    match plan(request, &recall, context, &settings, &Journal::open(&settings), &mut Nobody) {
        // Root is given no `sudo`.
        Plan::Proposed(proposal) => format!("=> {}", proposal.text().trim_start_matches("sudo ")),
        Plan::Declined(declined) if declined.trace.iter().any(|step| step == miss::TORN) => {
            let lines: Vec<_> = declined.choices.list.iter().map(|choice| choice.line.to_string()).collect();
            format!("=? {}", lines.join("  OR  "))
        }
        Plan::Declined(_) | Plan::Vague(_) => String::new(),
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "the answers are those for GNU's tools")]
fn each_request_builds_on_its_command_or_gets_no_answer() {
    let project = Project::new();
    let mut host = project.context().host.clone();
    let aliases = [("ll", "ls -l"), ("ls", "ls --color=auto"), ("gl", "git log --oneline"), ("v", "vim")];
    let aliases = aliases.map(|(name, text)| (name.into(), text.into())).into();
    (host.shell, host.setup) = (Shell::Zsh, Arc::new(Setup { aliases, ..Setup::default() }));
    let context = Context { host: &host, ..project.context() };
    let (mut last, mut wrong) = ("", String::new());
    for row in CASES.lines().filter(|row| !row.is_empty() && !row.starts_with('#')) {
        let Some(case) = row.strip_prefix("  ") else {
            last = row;
            continue;
        };
        let (request, expected) = case.split_once("  ").unwrap_or((case, ""));
        let found = outcome(last, request, context);
        if found != expected {
            wrong += &format!("{last}\n  {case}\n    but: {found}\n");
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn no_request_panics_after_any_command() {
    let project = Project::new();
    let rows = CASES.lines().filter(|row| !row.is_empty());
    let (requests, commands): (Vec<_>, Vec<_>) = rows.partition(|row| row.starts_with("  "));
    let mut random = fastrand::Rng::with_seed(16);
    for _ in 0..200 {
        let request = random.choice(&requests).unwrap().trim().split("  ").next().unwrap();
        let found = outcome(random.choice(&commands).unwrap(), request, project.context());
        assert!(!group::is_about_stand_ins(&found), "{request}: {found}");
    }
}
