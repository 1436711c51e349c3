//! What the model is told: a fixed start that the server can cache, nearby examples, then the task.

use serde_json::json;

use super::retrieve::{Example, nearest};
use crate::catalog::Flavour;
use crate::model::Message;
use crate::redact::{self, Secrets};

/// Every token after the fixed start is read afresh, at about 40 ms each on a small machine.
const RETRIEVED: usize = 2;
const MAX_ERROR_CHARS: usize = 400;

/// Idioms that are the same on GNU and BSD systems.
const FIXED: [Example; 6] = [
    ("count the markdown files under wiki", "find wiki -type f -name '*.md' | wc -l"),
    ("lines of var/mail.log that mention refused", "grep refused var/mail.log"),
    ("add up column 2 of q3/costs.csv", "awk -F, 'NR>1 {s+=$2} END {print s}' q3/costs.csv"),
    ("copy the themes folder to themes.old", "cp -r themes themes.old"),
    ("subjects of the last 4 commits", "git log -n 4 --format=%s"),
    ("how big is the vendor folder", "du -sh vendor"),
];

#[derive(Clone, Copy)]
pub enum Task<'a> {
    Request(&'a str),
    Revise { command: &'a str, follow_up: &'a str },
    Correct { command: &'a str, error: Option<&'a str> },
}

impl Task<'_> {
    pub(super) fn text(self) -> String {
        match self {
            Self::Request(request) => request.into(),
            Self::Revise { command, follow_up } => format!("change the command `{command}`: {follow_up}"),
            Self::Correct { command, error: None } => format!("correct the failed command `{command}`"),
            Self::Correct { command, error: Some(error) } => {
                format!("correct the failed command `{command}`, which printed: {}", last_lines(error))
            }
        }
    }

    /// Each part is read by itself, since a secret flag is known by the program that opens its line.
    pub(super) fn learn(self, secrets: &mut Secrets) {
        let parts = match self {
            Self::Request(request) => [request, ""],
            Self::Revise { command, follow_up } => [command, follow_up],
            Self::Correct { command, error } => [command, error.unwrap_or_default()],
        };
        parts.into_iter().for_each(|part| secrets.learn(part));
    }
}

/// Secrets are masked before the cut, which could otherwise leave one beyond recognition.
fn last_lines(error: &str) -> String {
    let error = redact::text(error.trim());
    error.chars().skip(error.chars().count().saturating_sub(MAX_ERROR_CHARS)).collect()
}

pub fn messages(task: Task, pool: &[Example]) -> Vec<Message> {
    let system = match Flavour::HOST {
        Flavour::Gnu => "Linux",
        Flavour::Bsd => "macOS",
    };
    let instruction = format!(
        "Turn the request into one {system} shell command. Use the request's own names and numbers. Reply in JSON."
    );
    let retrieved = match task {
        Task::Request(request) => nearest(request, pool, RETRIEVED),
        Task::Revise { .. } | Task::Correct { .. } => Vec::new(),
    };
    let turns = FIXED
        .into_iter()
        .chain(retrieved.into_iter().rev())
        .flat_map(|(ask, line)| [Message::User(ask.into()), answer(line)]);
    [Message::System(instruction)].into_iter().chain(turns).chain([Message::User(task.text())]).collect()
}

/// The turns that ask for a second try.
pub fn repair(command: &str, reason: &str) -> [Message; 2] {
    [answer(command), Message::User(format!("Wrong: {reason}. Try again."))]
}

/// With a space after the colon, as models write it themselves.
fn answer(command: &str) -> Message {
    Message::Assistant(format!("{{\"command\": {}}}", json!(command)))
}
