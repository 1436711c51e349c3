//! Clients for Ollama and OpenAI-compatible servers, behind one trait.

mod address;
mod failure;
mod http;
mod ollama;
mod openai;

use std::time::{Duration, Instant};

use serde::Serialize;

pub use address::Address;
pub use failure::Failure;
pub use ollama::{Ollama, Progress};
pub use openai::OpenAi;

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

pub struct Chat<'a> {
    pub model: &'a str,
    pub messages: &'a [Message],
    /// The JSON schema that the reply should follow. Some servers ignore it.
    pub schema: &'a serde_json::Value,
    pub max_tokens: u32,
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
    /// Empty if the server gives no probabilities.
    pub tokens: Vec<Token>,
}

#[derive(Clone, Debug, serde::Deserialize)]
pub struct Token {
    #[serde(rename = "token", default)]
    pub text: String,
    pub logprob: f64,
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
