//! The way to the chosen model, and the only place from which text is sent to it.

use std::cell::Cell;
use std::sync::LazyLock;
use std::time::Duration;

use serde_json::{Value, json};

use crate::config::{self, Settings, Source};
use crate::journal::{self, Journal};
use crate::model::{self, Chat, Deadline, Failure, Message, Model, Reply, Server};
use crate::plan::Dialogue;
use crate::redact::Secrets;
use crate::syntax::Host;

/// Room for a long one-liner, yet a model that rambles is stopped within seconds.
const MAX_TOKENS: u32 = 160;
/// For a model that cannot be kept from thinking first.
const MAX_THINKING_TOKENS: u32 = 4096;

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
    #[error(
        "the model {0} spent all of {MAX_THINKING_TOKENS} tokens on thinking; \
         choose one that can answer without it, with `oterminus setup`"
    )]
    OnlyThinks(String),
}

pub struct Link<'a> {
    server: Box<dyn Server>,
    journal: &'a Journal<'a>,
    /// Shared by the answer and its repair.
    deadline: Deadline,
    /// The model has shown that it thinks although told not to.
    thinks: Cell<bool>,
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
        let model = match server.chosen(settings) {
            Err(lack @ (Failure::NotPulled(_) | Failure::NoneChosen(_))) => {
                offer(&*server, lack, settings, dialogue)?
            }
            chosen => chosen?,
        };
        let remote_host = server.permitted_remote(&model, settings)?;
        let deadline = Deadline::after(Duration::from_secs(settings.model_timeout_seconds));
        Ok(Self { server, journal, deadline, thinks: Cell::new(false), model: model.name, remote_host })
    }

    /// `secrets` are masked if the text leaves this machine.
    pub fn ask(&self, messages: &[Message], secrets: &Secrets) -> Result<Reply, Error> {
        let reply = self.send(messages, secrets)?;
        match reply.only_thought {
            false => Ok(reply),
            true if self.thinks.replace(true) => Err(Error::OnlyThinks(self.model.clone())),
            true => self.ask(messages, secrets),
        }
    }

    fn send(&self, messages: &[Message], secrets: &Secrets) -> Result<Reply, Error> {
        self.journal.ensure_not_paused()?;
        let mut messages = messages.to_vec();
        if let Some(host) = &self.remote_host {
            for Message::System(text) | Message::User(text) | Message::Assistant(text) in &mut messages {
                *text = secrets.mask(text).into_owned();
            }
            self.journal.remote_call(host, &self.model)?;
        }
        let may_think = self.thinks.get();
        let max_tokens = if may_think { MAX_THINKING_TOKENS } else { MAX_TOKENS };
        let chat = Chat { model: &self.model, messages: &messages, schema: &SCHEMA, max_tokens, may_think };
        Ok(self.server.chat(&chat, self.deadline)?)
    }
}

/// Lets the user choose among the installed models, and saves the choice. Without one, `lack` stands.
fn offer(
    server: &dyn Server,
    lack: Failure,
    settings: &Settings,
    dialogue: &mut dyn Dialogue,
) -> Result<Model, Failure> {
    let models = server.offer(settings)?;
    match &lack {
        _ if models.is_empty() => return Err(lack),
        Failure::NotPulled(name) => dialogue.warn(&format!("the model {name} is no longer on the server")),
        _ => {}
    }
    let options: Vec<_> = models.iter().map(Model::to_string).collect();
    let choice = dialogue.choose("Which model should answer what the built-in rules cannot?", &options);
    let model = choice.and_then(|index| models.into_iter().nth(index)).ok_or(lack)?;
    match (config::save(&settings.paths, "model", &model.name), settings.source("model")) {
        (Err(error), _) => dialogue.warn(&format!("the choice was not saved: {error}")),
        (_, Source::Variable(name)) => {
            dialogue.warn(&format!("the choice is saved, but {name} overrides it"))
        }
        _ => {}
    }
    Ok(model)
}
