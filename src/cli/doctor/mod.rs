//! `oterminus doctor`: it looks, and never plans, runs or writes anything.

mod files;
mod models;
mod shell;

use clap::Args;
use console::style;
use serde::Serialize;
use serde_json::json;

use super::Status;
use crate::catalog::Flavour;
use crate::syntax::Host;
use crate::ui::{self, escape};

#[derive(Debug, Args)]
pub struct Doctor {
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
enum Health {
    Ok,
    Warn,
    Fail,
}

#[derive(Serialize)]
struct Finding {
    name: &'static str,
    status: Health,
    detail: String,
    remedy: Option<String>,
}

impl Finding {
    fn ok(name: &'static str, detail: impl ToString) -> Self {
        Self { name, status: Health::Ok, detail: detail.to_string(), remedy: None }
    }

    /// Messages throughout the program have the form `what is wrong; what to do`.
    fn problem(name: &'static str, status: Health, message: impl ToString) -> Self {
        let message = message.to_string();
        let (detail, remedy) = message.rsplit_once("; ").map_or((&*message, None), |(a, b)| (a, Some(b)));
        Self { name, status, detail: detail.into(), remedy: remedy.map(Into::into) }
    }

    fn text(&self) -> String {
        let label = match self.status {
            Health::Ok => style("ok  ").green(),
            Health::Warn => style("warn").yellow(),
            Health::Fail => style("FAIL").red(),
        };
        let remedy =
            self.remedy.as_ref().map(|remedy| format!("{:24}{}\n", "", style(escape(remedy)).bold()));
        format!("{label}  {:18}{}\n{}", self.name, escape(&self.detail), remedy.unwrap_or_default())
    }
}

impl Doctor {
    pub fn run(self) -> anyhow::Result<Status> {
        let findings = examine();
        let worst = findings.iter().map(|finding| finding.status).max().unwrap_or(Health::Ok);
        ui::print(&match self.json {
            true => ui::json_line(json!({ "schema": 1, "status": worst, "checks": findings })),
            false => findings.iter().map(Finding::text).collect(),
        })?;
        Ok(if worst == Health::Fail { Status::Failure } else { Status::Success })
    }
}

fn busybox(host: &Host) -> Option<Finding> {
    let tools = ["awk", "date", "du", "find", "grep", "ps", "sed", "sort", "tar"];
    let small: Vec<_> =
        tools.into_iter().filter(|tool| Flavour::of(host, tool) == Flavour::BusyBox).collect();
    let message = format!(
        "BusyBox provides {}, with fewer flags, so some requests are declined; the GNU versions answer all",
        small.join(", ")
    );
    (!small.is_empty()).then(|| Finding::problem("tools", Health::Warn, message))
}

/// Which flavour each of the main tools is taken for.
fn flavours(host: &Host) -> Finding {
    let tools = ["cp", "date", "find", "grep", "ls", "sed", "sort", "stat", "tar"];
    let of_flavour = |flavour: Flavour| {
        let own: Vec<_> = tools.into_iter().filter(|tool| Flavour::of(host, tool) == flavour).collect();
        (!own.is_empty()).then(|| format!("{}: {}", flavour.name(), own.join(" ")))
    };
    let groups: Vec<_> =
        [Flavour::Gnu, Flavour::Bsd, Flavour::BusyBox].into_iter().filter_map(of_flavour).collect();
    Finding::ok("flavours", groups.join("; "))
}

fn examine() -> Vec<Finding> {
    let mut found = vec![Finding::ok("version", env!("CARGO_PKG_VERSION"))];
    let host = Host::current().unwrap_or_else(|error| {
        found.push(Finding::problem(
            "folder",
            Health::Fail,
            format!("cannot use this folder: {error}; cd to another"),
        ));
        Host::at("/".into())
    });
    match super::settings() {
        Ok(settings) => {
            found.extend(files::settings(&settings));
            found.extend(shell::widget(&host, &settings));
            found.extend(models::readiness(&host, &settings));
            found.extend(files::stores(&settings));
            found.extend(files::catalogue(&host, &settings));
            found.extend(files::sheets(&host));
            found.push(flavours(&host));
            found.extend(busybox(&host));
        }
        // The other checks would report on defaults that are not the user's.
        Err(error) => {
            let message = format!("{error}; correct it, then run `oterminus doctor` again");
            found.push(Finding::problem("settings", Health::Fail, message));
        }
    }
    found.extend([files::evaluation_cases(), shell::developer_tools(&host)]);
    found
}
