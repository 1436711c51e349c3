//! The rules, a subject to a file. `precedence` orders the packs.

pub mod layout;
pub mod link;
pub mod navigate;
pub mod shell;

pub mod backup;
pub mod create;
pub mod dates;
pub mod disk;
pub mod git_changes;
pub mod git_state;
pub mod inspect;
pub mod network;
pub mod process;
pub mod project;
pub mod system;
pub mod values;

use crate::queries::prelude;

/// Whether this step of a trace is a rule that answers a bare noun phrase, such as `python files`.
pub fn takes_any_noun(step: &str) -> bool {
    const LOOKS: [&str; 9] =
        ["find", "list", "rank", "tree", "count-files", "read-files", "count-lines", "git-log", "git-commit"];
    let open_ended = [
        crate::queries::lines::search::RULES,
        crate::queries::lines::text::RULES,
        crate::queries::tables::rows::RULES,
        crate::queries::tables::json::RULES,
    ];
    step.strip_prefix("rule:").is_some_and(|name| {
        LOOKS.contains(&name) || open_ended.iter().any(|pack| pack.iter().any(|rule| rule.name == name))
    })
}
