//! Choosing a model, and downloading one.

use anyhow::bail;
use dialoguer::Select;
use indicatif::{ProgressBar, ProgressStyle};

use super::{answered, save, say};
use crate::config::{ModelServer, Settings};
use crate::model::{self, Deadline, Failure, Model, Server};
use crate::syntax::Host;
use crate::ui::escape;

const RECOMMENDED: [(&str, &str); 2] =
    [("qwen2.5-coder:3b", "about 2 GB"), ("qwen2.5-coder:1.5b", "about 1 GB, for small machines")];

pub fn choose(host: &Host, settings: &Settings) -> anyhow::Result<()> {
    let listed = model::server(settings, host).and_then(|server| Ok((server.offer(settings)?, server)));
    let (models, server) = match listed {
        Ok(listed) => listed,
        Err(Failure::Interrupted) => bail!(Failure::Interrupted),
        Err(failure) => {
            return say(format!("No model for now: {failure}.\nThe built-in rules work without one."));
        }
    };
    let is_wanted = |name: &str| {
        settings.model_server == ModelServer::Ollama && models.iter().all(|model| model.name != name)
    };
    let downloads: Vec<_> = RECOMMENDED.iter().filter(|(name, _)| is_wanted(name)).collect();
    if !downloads.is_empty() {
        say("We recommend the qwen2.5-coder models, but have not measured them; `oterminus eval` does.")?;
    }
    let mut options: Vec<_> = models.iter().map(|model| escape(&model.to_string()).into_owned()).collect();
    options.extend(downloads.iter().map(|(name, size)| format!("download {name} ({size})")));
    options.push("decide later".into());
    let current = models.iter().position(|model| Some(&model.name) == settings.model.as_ref());
    say("Which model should answer what the built-in rules cannot?")?;
    let choice = answered(Select::new().items(&options).default(current.unwrap_or(0)).interact())?;
    match (models.get(choice), choice.checked_sub(models.len()).and_then(|index| downloads.get(index))) {
        (Some(Model { name, .. }), _) => save(settings, "model", name),
        (None, Some((name, _))) => adopt(&*server, name, true, settings),
        (None, None) => Ok(()),
    }
}

/// Saves the model as the choice, once the server has it.
pub fn adopt(server: &dyn Server, name: &str, may_pull: bool, settings: &Settings) -> anyhow::Result<()> {
    match server.find(name, Deadline::brief(settings)) {
        Err(Failure::NotPulled(_)) if may_pull => pull(server, name)?,
        Err(Failure::NotPulled(_)) => bail!("the model {name} is not installed; add --pull to download it"),
        found => drop(server.permitted_remote(&found?, settings)?),
    }
    save(settings, "model", name)
}

fn pull(server: &dyn Server, name: &str) -> anyhow::Result<()> {
    let look = ProgressStyle::with_template("{msg:24!} {wide_bar} {bytes}/{total_bytes} {eta}")?;
    let bar = ProgressBar::new(0).with_style(look);
    let pulled = server.pull(name, &mut |progress| {
        bar.set_message(escape(&progress.status).into_owned());
        if progress.total > 0 {
            bar.set_length(progress.total);
            bar.set_position(progress.completed);
        }
    });
    bar.finish_and_clear();
    pulled?;
    say(format!("Downloaded {name}."))
}
