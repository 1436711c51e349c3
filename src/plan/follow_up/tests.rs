use super::revise::by_rules;
use crate::edit::sites;
use crate::plan::tests::Project;
use crate::plan::{Proposal, Source};
use crate::syntax::{Line, parse_as_typed};

/// Each line is `COMMAND # WORDS`, then `=>` and the answer, or nothing if no rule may give one.
const CASES: &str = include_str!("cases.txt");

#[test]
#[cfg(target_os = "linux")]
fn each_follow_up_gets_its_answer_or_none() {
    let project = Project::new();
    let wrong = CASES.lines().filter(|case| !case.is_empty()).filter_map(|case| {
        let (line, expected) = case.split_once("  => ").unwrap_or((case, ""));
        let (command, follow_up) = line.split_once(" # ").unwrap();
        let (found, why) = match by_rules(command, follow_up, project.context()) {
            Ok(Proposal { source: Source::Text(text), trace, .. }) => (text, trace.join(" ")),
            other => (String::new(), other.unwrap_err().reason),
        };
        (found != expected).then(|| format!("{case}\n    but: {found} ({why})\n"))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn the_trace_names_each_rule_and_a_refusal_names_the_words() {
    let project = Project::new();
    let revise = |follow_up| by_rules("grep -r TODO src", follow_up, project.context());
    let trace = revise("ignore case, only python files, top 3, save to todo.txt").unwrap().trace;
    assert_eq!(trace, ["revise:switch", "revise:files", "revise:limit", "revise:save"]);
    assert!(revise("ignore case and sing").unwrap_err().reason.contains("\"sing\""));
}

/// Any command with any follow-up, and any two follow-ups at once.
#[test]
fn no_revision_panics_breaks_the_syntax_or_filters_a_deletion() {
    let project = Project::new();
    let cases = CASES.lines().filter_map(|case| case.split("  => ").next()?.split_once(" # "));
    let (commands, follow_ups): (Vec<_>, Vec<_>) = cases.unzip();
    let mut random = fastrand::Rng::with_seed(6);
    for _ in 0..300 {
        let command = random.choice(&commands).unwrap();
        let words =
            random.choose_multiple(follow_ups.iter().copied(), random.clone().usize(1..=2)).join(", ");
        let Ok(Proposal { source: Source::Text(text), .. }) = by_rules(command, &words, project.context())
        else {
            continue;
        };
        let line = parse_as_typed(&text).unwrap_or_else(|| panic!("{command} # {words}: {text}"));
        let problems = |line: &Line| -> usize {
            sites(line, project.context().catalog).iter().map(|site| site.stage.problems.len()).sum()
        };
        assert!(
            problems(&line) <= problems(&parse_as_typed(command).unwrap()),
            "{command} # {words}: {text}"
        );
        let deletes = command.starts_with("rm ") || command.ends_with("-delete");
        assert!(!deletes || !text.contains(" | "), "{command} # {words}: {text}");
    }
}
