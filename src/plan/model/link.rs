//! The way to the chosen model, and the only place from which text is sent to it.

use std::sync::LazyLock;
use std::time::Duration;

use serde_json::{Value, json};

use crate::config::{self, ModelServer, Settings, Source};
use crate::journal::{self, Journal};
use crate::model::{self, Chat, Deadline, Failure, Message, Model, Reply, Server};
use crate::plan::Dialogue;
use crate::redact::Secrets;
use crate::syntax::Host;

/// Room for a long one-liner, yet a model that rambles is stopped within seconds.
const MAX_TOKENS: u32 = 160;

static SCHEMA: LazyLock<Value> = LazyLock::new(|| {
    json!({
        "type": "object",
        "properties": { "command": { "type": "string" } },
        "required": ["command"],
        "additionalProperties": false,
    })
});

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Server(#[from] Failure),
    #[error(transparent)]
    Journal(#[from] journal::Error),
}

pub struct Link<'a> {
    server: Box<dyn Server>,
    journal: &'a Journal<'a>,
    /// Shared by the answer and its repair.
    deadline: Deadline,
    pub model: String,
    pub remote_host: Option<String>,
}

impl<'a> Link<'a> {
    pub fn open(
        settings: &Settings,
        host: &Host,
        journal: &'a Journal<'a>,
        dialogue: &mut dyn Dialogue,
    ) -> Result<Self, Error> {
        journal.ensure_not_paused()?;
        let server = model::server(settings, host)?;
        let model = match settings.model.as_ref().map(|name| server.find(name, Deadline::brief(settings))) {
            Some(Err(Failure::NotPulled(gone))) => offer(&*server, Some(gone), settings, dialogue)?,
            Some(found) => found?,
            None => offer(&*server, None, settings, dialogue)?,
        };
        let remote_host = server.remote_host(&model);
        if let Some(host) = remote_host.clone().filter(|_| !settings.allow_remote) {
            return Err(Failure::NotAllowed(host).into());
        }
        let deadline = Deadline::after(Duration::from_secs(settings.model_timeout_seconds));
        Ok(Self { server, journal, deadline, model: model.name, remote_host })
    }

    /// `secrets` are masked if the text leaves this machine.
    pub fn ask(&self, messages: &[Message], secrets: &Secrets) -> Result<Reply, Error> {
        self.journal.ensure_not_paused()?;
        let mut messages = messages.to_vec();
        if let Some(host) = &self.remote_host {
            for Message::System(text) | Message::User(text) | Message::Assistant(text) in &mut messages {
                *text = secrets.mask(text).into_owned();
            }
            self.journal.remote_call(host, &self.model)?;
        }
        let chat = Chat { model: &self.model, messages: &messages, schema: &SCHEMA, max_tokens: MAX_TOKENS };
        Ok(self.server.chat(&chat, self.deadline)?)
    }
}

/// Lets the user choose among the installed models, and saves the choice.
fn offer(
    server: &dyn Server,
    gone: Option<String>,
    settings: &Settings,
    dialogue: &mut dyn Dialogue,
) -> Result<Model, Failure> {
    let mut models = server.chat_models(Deadline::brief(settings))?;
    models.retain(|model| settings.allow_remote || model.forwarded_to.is_none());
    let unchosen = match (gone, models.as_slice()) {
        (Some(name), []) => return Err(Failure::NotPulled(name)),
        (None, []) => return Err(Failure::NoModels),
        // Such a server was started with its one model, so the user has chosen already.
        (None, [only]) if settings.model_server == ModelServer::OpenAi => return Ok(only.clone()),
        (None, [first, ..]) => Failure::NoneChosen(first.name.clone()),
        (Some(name), _) => {
            dialogue.warn(&format!("the model {name} is no longer on the server"));
            Failure::NotPulled(name)
        }
    };
    let options: Vec<_> = models.iter().map(Model::to_string).collect();
    let choice = dialogue.choose("Which model should answer what the built-in rules cannot?", &options);
    let model = choice.and_then(|index| models.into_iter().nth(index)).ok_or(unchosen)?;
    match (config::save(&settings.paths, "model", &model.name), settings.source("model")) {
        (Err(error), _) => dialogue.warn(&format!("the choice was not saved: {error}")),
        (_, Source::Variable(name)) => dialogue.warn(&format!("the choice is saved, but {name} overrides it")),
        _ => {}
    }
    Ok(model)
}
