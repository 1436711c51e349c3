//! A project's own tasks: the targets of its Makefile and the scripts of its package.json.

use std::fs;

use super::{Mend, Suspect, near};

pub fn mistyped(suspect: &Suspect) -> Option<Mend> {
    let program = suspect.word(0).filter(|_| suspect.is_first)?;
    let (at, tasks) = match (program, suspect.word(1)?) {
        ("make", _) => (1, targets(suspect)?),
        ("npm" | "pnpm" | "yarn", "run") => (2, scripts(suspect)?),
        ("npm", name) if !matches!(name, "test" | "start" | "stop" | "restart") => {
            let is_own = suspect.context.catalog.get(&format!("npm {name}")).is_some();
            let is_script = !is_own && scripts(suspect)?.iter().any(|script| script == name);
            return is_script.then(|| Mend::new(suspect.with(1..1, ["run"]), format!("{name} is a script")));
        }
        _ => return None,
    };
    let typed = suspect.word(at).filter(|typed| !tasks.iter().any(|task| task == typed))?;
    let meant = near::nearest(typed, &tasks)?;
    Some(Mend::typo(suspect.with(at..at + 1, [meant.as_str()]), typed, meant))
}

/// Opening anything but a regular file could block.
fn read(suspect: &Suspect, name: &str) -> Option<String> {
    fs::read_to_string(Some(suspect.resolve(name)).filter(|path| path.is_file())?).ok()
}

fn targets(suspect: &Suspect) -> Option<Vec<String>> {
    let text = read(suspect, "Makefile")?;
    let heads = text.lines().filter(|row| row.starts_with(char::is_alphanumeric));
    let names = heads.filter_map(|row| row.split_once(':')).filter(|(_, rest)| !rest.starts_with('='));
    Some(names.flat_map(|(names, _)| names.split_whitespace()).map(String::from).collect())
}

fn scripts(suspect: &Suspect) -> Option<Vec<String>> {
    let package: serde_json::Value = serde_json::from_str(&read(suspect, "package.json")?).ok()?;
    Some(package["scripts"].as_object()?.keys().cloned().collect())
}
