//! `oterminus help`, `capabilities`, `commands` and `examples`

use anyhow::anyhow;
use clap::{Args, CommandFactory};

use super::Status;
use super::args::Cli;
use crate::config::Paths;
use crate::packs::Packs;
use crate::queries;
use crate::request::Session;
use crate::ui::{self, Tasks, Topics};

/// One in so many of the queries' examples is shown.
const QUERY_STRIDE: usize = 20;

#[derive(Debug, Args)]
pub struct Topic {
    /// A subject, a capability or a program
    #[arg(value_name = "TOPIC")]
    name: Option<String>,
    /// The program's subcommand
    #[arg(value_parser = subcommand_word)]
    subcommand: Vec<String>,
}

/// Rejecting other words is what makes `help me find large files` a request.
fn subcommand_word(word: &str) -> anyhow::Result<String> {
    let Packs { catalog, .. } = Packs::load(&Paths::from_env()?, &super::host()?.cwd);
    let is_known = catalog.names().any(|name| name.split(' ').skip(1).any(|own| own == word));
    is_known.then(|| word.into()).ok_or_else(|| anyhow!("no program has such a subcommand"))
}

impl Topic {
    pub fn text(&self) -> Option<String> {
        Some(self.name.iter().chain(&self.subcommand).cloned().collect::<Vec<_>>().join(" "))
            .filter(|text| !text.is_empty())
    }

    /// `session` is called only for a topic, so that plain help works with broken settings.
    pub fn help(&self, session: impl FnOnce() -> anyhow::Result<Session>) -> anyhow::Result<Status> {
        let mut ours = Cli::command();
        let Some(topic) = self.text() else { return show(&ours.render_long_help().to_string()) };
        let session = session()?;
        let list = match topic.as_str() {
            "capabilities" => return capabilities(&session),
            "commands" => return commands(&session),
            _ => topics(&session),
        };
        ours.build();
        let own_page = ours.find_subcommand_mut(&topic).map(|command| command.render_long_help().to_string());
        let page =
            own_page.unwrap_or_else(|| list.page(&topic).unwrap_or_default() + &tasks(&session).page(&topic));
        show(&Some(page).filter(|page| !page.is_empty()).ok_or_else(|| unknown(&topic, &list, &session))?)
    }

    pub fn examples(&self, session: &Session) -> anyhow::Result<Status> {
        let (list, tasks) = (topics(session), tasks(session));
        let Some(topic) = self.text() else {
            let queries: Vec<_> = queries::examples()
                .step_by(QUERY_STRIDE)
                .map(|(ask, line)| [ask.into(), line.into()])
                .collect();
            let more = "\n`examples TOPIC` shows all of one subject or program.\n";
            return show(
                &(ui::section("files and text, in any combination", &queries) + &tasks.example_list() + more),
            );
        };
        let of_tasks = Some(tasks.examples_of(&topic)).filter(|text| !text.is_empty());
        show(&of_tasks.or_else(|| list.examples_of(&topic)).ok_or_else(|| unknown(&topic, &list, session))?)
    }
}

pub fn capabilities(session: &Session) -> anyhow::Result<Status> {
    let more = "\n`help CAPABILITY` lists its commands, and `help SUBJECT` its tasks.\n";
    show(&(topics(session).capability_list() + &tasks(session).subject_list() + more))
}

pub fn commands(session: &Session) -> anyhow::Result<Status> {
    show(&(topics(session).command_list() + "\n`help COMMAND` shows its flags and examples.\n"))
}

fn topics(session: &Session) -> Topics {
    Topics::new(&session.catalog, &session.settings)
}

fn tasks(session: &Session) -> Tasks<'_> {
    Tasks::new(&session.library, &session.catalog, &session.settings)
}

fn show(text: &str) -> anyhow::Result<Status> {
    ui::print(text.trim_start_matches('\n'))?;
    Ok(Status::Success)
}

fn unknown(topic: &str, list: &Topics, session: &Session) -> anyhow::Error {
    if let Some(entry) = session.catalog.get(topic).filter(|entry| entry.is_on_this_platform()) {
        return anyhow!("{topic} belongs to the pack {}, which is disabled", entry.pack);
    }
    let nearest = list.names().map(|name| (strsim::damerau_levenshtein(&name, topic), name)).min();
    match nearest.filter(|(distance, _)| distance * 3 <= topic.len()) {
        Some((_, name)) => anyhow!("there is no topic {topic}; did you mean {name}?"),
        None => anyhow!("there is no topic {topic}; `capabilities` and `commands` list them"),
    }
}
