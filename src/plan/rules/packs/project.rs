//! A project's own checks, found from its manifest.

use super::prelude::*;
use crate::ground::Ground;

const PROJECT: Concept = "code/run/suite/unit/project/everything/app/source";

const NO_MANIFEST: &str = "no project file was found that says how to do that: run this in a folder whose \
    package.json, Makefile, Cargo.toml, go.mod or pyproject.toml does";

pub const RULES: &[Rule] = &[
    Rule::changes("project-test", "runs the project's tests", "run/test/execute/rerun")
        .needs(&["test+"])
        .absorbs(&[PROJECT])
        .otherwise(NO_MANIFEST)
        .builds(|w| task(Task::Test, w.ground())),
    Rule::changes("project-lint", "runs the project's linter", "run/lint/check")
        .needs(&["lint+/linter/linting/clippy"])
        .absorbs(&[PROJECT, "errors/warnings"])
        .otherwise(NO_MANIFEST)
        .builds(|w| task(Task::Lint, w.ground())),
    Rule::changes("project-format-check", "checks the project's formatting", "check/verify/is/run")
        .needs(&["format/formatting/formatted/fmt"])
        .absorbs(&[PROJECT, "if/whether/correctly/properly"])
        .otherwise(NO_MANIFEST)
        .builds(|w| task(Task::CheckFormat, w.ground()).filter(|_| w.said("check/verify/is"))),
    Rule::changes("project-format", "formats the project's code", "format/reformat, run formatter")
        .absorbs(&[PROJECT])
        .otherwise(NO_MANIFEST)
        .builds(|w| task(Task::Format, w.ground())),
    Rule::changes("project-build", "builds the project", "build/compile/rebuild, run build")
        .absorbs(&[PROJECT])
        .otherwise(NO_MANIFEST)
        .builds(|w| task(Task::Build, w.ground())),
];

#[derive(Clone, Copy)]
enum Task {
    Test,
    Lint,
    CheckFormat,
    Format,
    Build,
}

impl Task {
    /// What a Makefile or package.json may call it.
    fn names(self) -> &'static [&'static str] {
        match self {
            Self::Test => &["test", "tests", "check"],
            Self::Lint => &["lint"],
            Self::CheckFormat => &["format:check", "fmt:check", "check-format", "format-check", "fmt-check"],
            Self::Format => &["format", "fmt"],
            Self::Build => &["build", "all"],
        }
    }
}

/// Commands by manifest, in the order of [`Task`].
const TOOLCHAINS: [(&str, [&str; 5]); 3] = [
    ("Cargo.toml", ["cargo test", "cargo clippy", "cargo fmt --check", "cargo fmt", "cargo build"]),
    ("go.mod", ["go test ./...", "go vet ./...", "gofmt -l .", "go fmt ./...", "go build ./..."]),
    ("pyproject.toml", ["pytest", "ruff check", "ruff format --check", "ruff format", "python3 -m build"]),
];
const LOCK_FILES: [(&str, &str); 4] =
    [("pnpm-lock.yaml", "pnpm"), ("yarn.lock", "yarn"), ("bun.lock", "bun"), ("bun.lockb", "bun")];
const PYTHON_RUNNERS: [(&str, &str); 2] = [("uv.lock", "uv run"), ("poetry.lock", "poetry run")];

/// What the project spells out for itself comes before what its toolchain does by default.
fn task(task: Task, ground: &Ground) -> Option<Line> {
    script(task, ground).or_else(|| target(task, ground)).or_else(|| toolchain(task, ground)).map(Line::from)
}

fn present(table: &[(&str, &'static str)], ground: &Ground) -> Option<&'static str> {
    table.iter().find(|(file, _)| ground.kind(file).is_some()).map(|&(_, command)| command)
}

fn script(task: Task, ground: &Ground) -> Option<Command> {
    let manifest: serde_json::Value = serde_json::from_str(&ground.sample("package.json")?).ok()?;
    let name = task.names().iter().find(|name| manifest["scripts"].get(name).is_some())?;
    let runner = present(&LOCK_FILES, ground).unwrap_or("npm");
    // `bun test` would start bun's own test runner and not the script.
    let is_built_in = *name == "test" && runner != "bun";
    Some(cmd(runner).args((!is_built_in).then_some("run")).arg(*name))
}

fn target(task: Task, ground: &Ground) -> Option<Command> {
    let makefile = ground.sample("Makefile").or_else(|| ground.sample("makefile"))?;
    let is_target = |name: &&&str| {
        makefile.lines().any(|line| {
            line.split_once(':').is_some_and(|(target, rest)| target == **name && !rest.starts_with('='))
        })
    };
    Some(cmd("make").arg(*task.names().iter().find(is_target)?))
}

fn toolchain(task: Task, ground: &Ground) -> Option<Command> {
    let (manifest, commands) = TOOLCHAINS.iter().find(|(manifest, _)| ground.kind(manifest).is_some())?;
    let runner = present(&PYTHON_RUNNERS, ground)
        .filter(|_| *manifest == "pyproject.toml" && !matches!(task, Task::Build));
    Some(cmd(runner.unwrap_or("")).args(words(commands[task as usize])))
}
