//! What the widget has exported about the shell that loaded it.

use super::{Finding, Health};
use crate::config::Settings;
use crate::syntax::Host;

/// The oldest versions in which the widget works.
const OLDEST: [(&str, [u32; 2]); 2] = [("bash", [4, 4]), ("fish", [3, 6])];

pub fn widget(host: &Host, settings: &Settings) -> Vec<Finding> {
    let variable =
        |name| Some(host.var(name)?.to_string_lossy().into_owned()).filter(|value| !value.is_empty());
    let warn = |name, message: &str| Finding::problem(name, Health::Warn, message);
    let (Some(_), Some(shell)) = (variable("OTERMINUS_SESSION"), variable("OTERMINUS_SHELL")) else {
        return vec![warn(
            "widget",
            "not loaded in this shell; run `oterminus setup`, then open a new shell",
        )];
    };
    let (name, version) = shell.split_once(' ').unwrap_or((&shell, ""));
    let numbers: Vec<u32> = version.split('.').map_while(|number| number.parse().ok()).collect();
    let version = match OLDEST.iter().find(|(known, oldest)| *known == name && numbers[..] < oldest[..]) {
        Some((_, [major, minor])) => {
            warn("shell", &format!("{shell} is too old for the key; install {name} {major}.{minor} or later"))
        }
        None => Finding::ok("shell", &shell),
    };
    let key = match (settings.widget_key, variable("OTERMINUS_KEY_CLASH")) {
        (None, _) => Finding::ok("key", "none is bound"),
        (Some(key), None) => Finding::ok("key", key),
        (Some(key), Some(before)) => warn(
            "key",
            &format!(
                "{key} was bound to {before}; to have both, run `oterminus config set widget_key alt-g` or name another key"
            ),
        ),
    };
    vec![Finding::ok("widget", "loaded"), version, key]
}

/// Only people who work on OTerminus need these, so a missing one is no problem.
pub fn developer_tools(host: &Host) -> Finding {
    let tools = ["cargo", "git", "shellcheck", "bash", "zsh", "fish"];
    let missing: Vec<_> = tools.into_iter().filter(|tool| host.which(tool).is_none()).collect();
    let detail = match missing.is_empty() {
        true => tools.join(", "),
        false => format!("no {} (needed only to build and test OTerminus)", missing.join(", ")),
    };
    Finding::ok("developer tools", detail)
}
