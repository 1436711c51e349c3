use fastrand::Rng;

use super::*;
use crate::config::Paths;

/// Only ever judged.
const STAGES: &[&str] = &[
    "ls",
    "cat a",
    "sort -o a b",
    "rm -r d",
    "rm -rf /",
    "sudo ls",
    "frobnicate",
    "echo $(date)",
    "tee b",
    "mv a c",
    "cd d",
    "xargs rm",
    "xargs wc",
    "find . -name a",
    "sed 's/a/b/e' a",
    "sh",
    "curl -I https://example.com",
    "mkdir -p e/f",
    "ln -s /etc l",
    "touch l/x",
    "echo x > a",
    "A=b",
    "gzip b",
];

#[test]
fn adding_a_stage_never_lowers_the_risk() {
    let root = tempfile::tempdir().unwrap();
    let cwd = root.path().canonicalize().unwrap().join("project");
    std::fs::create_dir_all(cwd.join("d")).unwrap();
    for name in ["a", "b", "d/a"] {
        std::fs::write(cwd.join(name), "text\n").unwrap();
    }
    let mut settings =
        Settings::defaults(Paths::new(Some(root.path().join("home")), root.path().join("run")));
    settings.preview_budget_ms = 60_000;
    let (host, catalog) = (Host::at(cwd), Catalog::builtin());
    let judge = Judge::new(&host, &catalog, &settings);
    let mut rng = Rng::with_seed(3);
    for _ in 0..400 {
        let mut line = String::from(STAGES[rng.usize(..STAGES.len())]);
        let mut before = judge.text(&line);
        for _ in 0..3 {
            line.extend([[" | ", " && ", "; ", " || "][rng.usize(..4)], STAGES[rng.usize(..STAGES.len())]]);
            let after = judge.text(&line);
            assert!(after.risk() >= before.risk() && after.outcome() >= before.outcome(), "{line}");
            // The walk of a tree can show that a branch will not run.
            let is_walked = line.contains("$(") || line.contains("A=b");
            assert!(is_walked || after.destructive() >= before.destructive(), "{line}");
            before = after;
        }
    }
}
