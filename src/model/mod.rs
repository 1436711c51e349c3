//! Clients for Ollama and OpenAI-compatible servers, behind one trait.

mod address;
mod failure;
mod http;
mod ollama;
mod openai;

use std::fmt;
use std::time::{Duration, Instant};

use serde::Serialize;

pub use address::Address;
pub use failure::Failure;
pub use ollama::Progress;

use crate::config::{ModelServer, Settings};
use crate::syntax::Host;
use http::Http;
use ollama::Ollama;
use openai::OpenAi;

/// The server that the settings name. Nothing is dialled yet, and a remote one needs `allow_remote`.
pub fn server(settings: &Settings, host: &Host) -> Result<Box<dyn Server>, Failure> {
    let variable = |name| host.var(name).map(|value| value.to_string_lossy().trim().to_owned());
    let (name, text) = match (&settings.model_url, settings.model_server) {
        (Some(url), _) => ("model_url", url.clone()),
        (None, ModelServer::Ollama) => ("OLLAMA_HOST", variable("OLLAMA_HOST").unwrap_or_default()),
        (None, ModelServer::OpenAi) => return Err(Failure::NoAddress),
    };
    let address = Address::parse(&text).ok_or(Failure::BadAddress { name })?;
    if !address.is_loopback() && !settings.allow_remote {
        return Err(Failure::NotAllowed(address.host().into()));
    }
    let http = Http::new(address, variable("OTERMINUS_API_KEY").filter(|key| !key.is_empty()).as_deref())?;
    Ok(match settings.model_server {
        ModelServer::Ollama => Box::new(Ollama { http, on_path: host.which("ollama").is_some() }),
        ModelServer::OpenAi => Box::new(OpenAi::new(http)),
    })
}

pub trait Server {
    fn address(&self) -> &Address;

    /// Every model that the server lists.
    fn models(&self, deadline: Deadline) -> Result<Vec<Model>, Failure>;

    /// The listed models that are worth offering: those that can hold a conversation.
    fn chat_models(&self, deadline: Deadline) -> Result<Vec<Model>, Failure> {
        self.models(deadline)
    }

    /// The model that this name selects, found without sending any text of the user's.
    fn find(&self, name: &str, deadline: Deadline) -> Result<Model, Failure>;

    fn chat(&self, chat: &Chat, deadline: Deadline) -> Result<Reply, Failure>;

    /// Downloads a model to the server.
    fn pull(&self, _name: &str, _report: &mut dyn FnMut(&Progress)) -> Result<(), Failure> {
        Err(Failure::CannotPull)
    }
}

impl dyn Server + '_ {
    /// The models from which these settings let the user choose.
    pub fn offer(&self, settings: &Settings) -> Result<Vec<Model>, Failure> {
        let mut models = self.chat_models(Deadline::brief(settings))?;
        models.retain(|model| settings.allow_remote || model.forwarded_to.is_none());
        Ok(models)
    }

    /// The model that the settings select.
    pub fn chosen(&self, settings: &Settings) -> Result<Model, Failure> {
        if let Some(name) = &settings.model {
            return self.find(name, Deadline::brief(settings));
        }
        match self.offer(settings)?.as_slice() {
            [] => Err(Failure::NoModels),
            // Such a server was started with its one model, so the user has chosen already.
            [only] if settings.model_server == ModelServer::OpenAi => Ok(only.clone()),
            [first, ..] => Err(Failure::NoneChosen(first.name.clone())),
        }
    }

    /// The other machine that this model's prompts reach, if there is one and the settings allow it.
    pub fn permitted_remote(&self, model: &Model, settings: &Settings) -> Result<Option<String>, Failure> {
        let own = Some(self.address()).filter(|address| !address.is_loopback());
        match model.forwarded_to.clone().or_else(|| own.map(|address| address.host().into())) {
            Some(host) if !settings.allow_remote => Err(Failure::NotAllowed(host)),
            host => Ok(host),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Model {
    pub name: String,
    pub bytes: Option<u64>,
    /// The host to which the server passes this model's prompts on.
    pub forwarded_to: Option<String>,
}

impl Model {
    /// A model of which only the name is known. Ollama sends some names to its cloud without listing them.
    fn named(name: &str) -> Self {
        let tag = name.rsplit_once(':').map(|(_, tag)| tag.trim().to_ascii_lowercase());
        let cloud = tag.is_some_and(|tag| tag == "cloud" || tag.ends_with("-cloud"));
        Self { name: name.into(), bytes: None, forwarded_to: cloud.then(|| "ollama.com".into()) }
    }
}

/// As offered to the user.
impl fmt::Display for Model {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.name)?;
        match (&self.forwarded_to, self.bytes) {
            (Some(host), _) => write!(out, " (runs on {host})"),
            (None, Some(bytes)) => write!(out, " ({:.1} GB)", bytes as f64 / 1e9),
            (None, None) => Ok(()),
        }
    }
}

pub struct Chat<'a> {
    pub model: &'a str,
    pub messages: &'a [Message],
    /// The JSON schema that the reply should follow. Some servers ignore it.
    pub schema: &'a serde_json::Value,
    pub max_tokens: u32,
    /// Asks for the least thinking instead of none, which some models cannot give.
    pub may_think: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "role", content = "content", rename_all = "lowercase")]
pub enum Message {
    System(String),
    User(String),
    Assistant(String),
}

#[derive(Debug, Default)]
pub struct Reply {
    pub text: String,
    /// The server stopped the model before it had finished.
    pub cut_off: bool,
    /// The tokens ran out before the answer began.
    pub only_thought: bool,
    /// The log probability of the whole text, if the server gives one for each token.
    pub logprob: Option<f64>,
}

impl Reply {
    /// Notes that the tokens ran out. Servers keep thinking apart from the text, hide it, or leave it in tags.
    fn ran_out(&mut self) {
        let text = self.text.trim_start();
        self.cut_off = true;
        self.only_thought = self.text.is_empty() || (text.starts_with("<think") && !text.contains("</think"));
    }

    /// Adds a list of tokens, which has the same shape in both protocols.
    fn count(&mut self, tokens: &serde_json::Value) {
        for logprob in tokens.as_array().into_iter().flatten().filter_map(|token| token["logprob"].as_f64()) {
            *self.logprob.get_or_insert(0.0) += logprob;
        }
    }
}

/// The moment by which a server must have answered. Several calls can share one.
#[derive(Clone, Copy, Debug)]
pub struct Deadline {
    start: Instant,
    allowed: Duration,
}

impl Deadline {
    pub fn after(allowed: Duration) -> Self {
        Self { start: Instant::now(), allowed }
    }

    /// For a question that needs no model to be loaded, such as which ones there are.
    pub fn brief(settings: &Settings) -> Self {
        Self::after(Duration::from_secs(settings.model_timeout_seconds.min(10)))
    }

    fn passed(self) -> bool {
        self.start.elapsed() >= self.allowed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cloud_models_are_known_by_their_tag() {
        for name in ["gpt-oss:120b-cloud", "glm-4.6:cloud", "kimi:CLOUD", "a/b:1t-Cloud "] {
            assert_eq!(Model::named(name).forwarded_to.as_deref(), Some("ollama.com"), "{name}");
        }
        for name in ["cloud", "my-cloud", "my-cloud:7b", "qwen:cloudy"] {
            assert_eq!(Model::named(name).forwarded_to, None, "{name}");
        }
    }
}
