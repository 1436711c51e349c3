//! What the model is told: a fixed start that the server can cache, nearby examples, then the task.

use serde_json::json;

use super::retrieve::Example;
use crate::catalog::Flavour;
use crate::model::Message;
use crate::redact::{self, Secrets};
use crate::syntax::Host;

const MAX_ERROR_CHARS: usize = 400;
const MANAGERS: [&str; 7] = ["apt", "dnf", "yum", "pacman", "apk", "zypper", "brew"];

/// Idioms that are the same on GNU and BSD systems. The last names no path, since a small model would copy it.
const FIXED: [(&str, &str); 15] = [
    ("count the markdown files under wiki", "find wiki -type f -name '*.md' | wc -l"),
    ("lines of var/mail.log that mention refused", "grep refused var/mail.log"),
    ("which files under lib talk about invoices?", "grep -rl invoices lib"),
    ("add up column 2 of q3/costs.csv", "awk -F, 'NR>1 {s+=$2} END {print s}' q3/costs.csv"),
    ("can I see the 4th line of todo.md", "sed -n 4p todo.md"),
    ("titles of the books in shelf.json that are out", "jq -r '.[] | select(.out) | .title' shelf.json"),
    ("I may break it, so copy the themes folder to themes.old", "cp -r themes themes.old"),
    ("clear out the .orig files under lib", "find lib -name '*.orig' -delete"),
    ("bin/sync should be runnable", "chmod +x bin/sync"),
    ("pack lib and wiki into site.tgz", "tar -czf site.tgz lib wiki"),
    ("unpack kit.zip in vendor", "unzip kit.zip -d vendor"),
    ("subjects of the last 4 commits", "git log -n 4 --format=%s"),
    ("how big is the vendor folder", "du -sh vendor"),
    ("where did the fonts folder go", "find . -type d -name fonts"),
    ("am I short of disk space", "df -h"),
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

pub fn messages(task: Task, nearby: &[Example], host: &Host) -> Vec<Message> {
    let system = if cfg!(target_os = "macos") { "macOS" } else { "Linux" };
    let tools = ["find", "sed", "date"].map(|tool| format!("{} {tool}", Flavour::of(host, tool).name()));
    let manager = MANAGERS.into_iter().find(|name| host.which(name).is_some()).map(String::from);
    let has = tools.into_iter().chain(manager).collect::<Vec<_>>().join(", ");
    let instruction = format!(
        "Turn the request into one {system} shell command. This machine has {has}. \
         Use the request's own names and numbers. Reply in JSON."
    );
    let examples = FIXED.into_iter().chain(nearby.iter().map(|(ask, line)| (&**ask, &**line)));
    let turns = examples.flat_map(|(ask, line)| [Message::User(ask.into()), answer(line)]);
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
