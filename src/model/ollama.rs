//! Ollama's own API.

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

use super::http::{Call, Http};
use super::{Address, Chat, Deadline, Failure, Model, Reply, Server};

/// Longer than Ollama's five minutes, because unloading also loses the cached start of the prompt.
const KEEP_ALIVE: &str = "30m";
/// Ollama says nothing while it checks a large download.
const PULL_SILENCE: Duration = Duration::from_secs(600);

pub struct Ollama {
    pub http: Http,
    /// Whether the `ollama` program is installed, which decides the remedy when nothing answers.
    pub on_path: bool,
}

/// One report during a download.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Progress {
    pub status: String,
    pub total: u64,
    pub completed: u64,
}

#[derive(Deserialize)]
struct Tags {
    // Required but nullable, so that another service's JSON is not taken for an empty list.
    #[serde(deserialize_with = "Option::deserialize")]
    models: Option<Vec<Tag>>,
}

#[derive(Deserialize)]
struct Tag {
    name: String,
    size: Option<u64>,
    remote_host: Option<String>,
}

#[derive(Deserialize)]
struct ChatPiece {
    message: Content,
    #[serde(default)]
    done: bool,
    done_reason: Option<String>,
    #[serde(default)]
    logprobs: Value,
}

#[derive(Deserialize)]
struct Content {
    content: Option<String>,
}

impl Ollama {
    fn explain(&self, failure: Failure) -> Failure {
        match failure {
            Failure::Unreachable { address, .. } if address.is_loopback() => match self.on_path {
                true => Failure::NotRunning(address),
                false => Failure::NotInstalled(address),
            },
            Failure::Foreign(address) if address.above_v1().is_some() => Failure::OpenAiPath(address),
            other => other,
        }
    }

    /// Old servers do not say, and get the benefit of the doubt.
    fn can_chat(&self, model: &Model, deadline: Deadline) -> Result<bool, Failure> {
        match self.http.fetch::<Value>(Call::Post("api/show", json!({ "model": model.name })), deadline) {
            Ok(shown) => {
                Ok(shown["capabilities"].as_array().is_none_or(|all| all.contains(&json!("completion"))))
            }
            Err(Failure::Interrupted) => Err(Failure::Interrupted),
            Err(_) => Ok(true),
        }
    }

    /// Reads one object or several, since some servers stream although we ask them not to.
    fn reply(&self, body: &[u8]) -> Result<Reply, Failure> {
        let mut reply = Reply { cut_off: true, ..Reply::default() };
        for value in serde_json::Deserializer::from_slice(body).into_iter::<Value>() {
            let value =
                value.map_err(|error| if error.is_eof() { Failure::HungUp } else { self.http.foreign() })?;
            if let Some(said) = self.http.complaint(&value) {
                return Err(Failure::Reported(said));
            }
            let piece = ChatPiece::deserialize(value).map_err(|_| self.http.foreign())?;
            reply.text.extend(piece.message.content);
            reply.count(&piece.logprobs);
            reply.cut_off = !piece.done;
            if piece.done_reason.as_deref() == Some("length") {
                reply.ran_out();
            }
        }
        Ok(reply)
    }
}

impl Server for Ollama {
    fn address(&self) -> &Address {
        &self.http.address
    }

    fn models(&self, deadline: Deadline) -> Result<Vec<Model>, Failure> {
        listed(&self.http, deadline).map_err(|failure| self.explain(failure))
    }

    fn chat_models(&self, deadline: Deadline) -> Result<Vec<Model>, Failure> {
        let mut offered = Vec::new();
        for model in self.models(deadline)? {
            // Asking about a cloud model would reach the cloud.
            if model.forwarded_to.is_some() || self.can_chat(&model, deadline)? {
                offered.push(model);
            }
        }
        Ok(offered)
    }

    fn find(&self, name: &str, deadline: Deadline) -> Result<Model, Failure> {
        let named = Model::named(name);
        if named.forwarded_to.is_some() {
            return Ok(named);
        }
        among(&self.models(deadline)?, name).cloned().ok_or_else(|| Failure::NotPulled(name.into()))
    }

    fn pull(&self, name: &str, report: &mut dyn FnMut(&Progress)) -> Result<(), Failure> {
        let mut last = Progress::default();
        let take = |line: &[u8]| {
            let Ok(value) = serde_json::from_slice::<Value>(line) else { return Ok(()) };
            if let Some(said) = self.http.complaint(&value) {
                return Err(Failure::PullFailed(said));
            }
            last = Progress::deserialize(value).map_err(|_| self.http.foreign())?;
            report(&last);
            Ok(())
        };
        let pulled = self.http.lines(Call::Post("api/pull", json!({ "model": name })), PULL_SILENCE, take);
        pulled.map_err(|fault| self.explain(fault.or_not_found(|| self.http.foreign())))?;
        if last.status == "success" { Ok(()) } else { Err(Failure::PullFailed("it stopped early".into())) }
    }

    fn chat(&self, chat: &Chat, deadline: Deadline) -> Result<Reply, Failure> {
        // No `num_ctx`: a size that differs from another client's makes Ollama reload the model.
        let request = json!({
            "model": chat.model,
            "messages": chat.messages,
            "format": chat.schema,
            "stream": false,
            "think": if chat.may_think { json!("low") } else { json!(false) },
            "truncate": false,
            "logprobs": true,
            "keep_alive": KEEP_ALIVE,
            "options": { "temperature": 0, "repeat_penalty": 1, "num_predict": chat.max_tokens },
        });
        let body = self.http.body(Call::Post("api/chat", request), deadline);
        match body.map_err(|fault| fault.or_not_found(|| Failure::NotPulled(chat.model.into()))) {
            Ok(body) => self.reply(&body),
            // Not every model that thinks has levels. The room for it is still needed.
            Err(Failure::Rejected(said)) if chat.may_think && said.contains("think") => {
                self.chat(&Chat { may_think: false, ..*chat }, deadline)
            }
            Err(failure) => Err(self.explain(failure)),
        }
    }
}

impl From<Tag> for Model {
    fn from(tag: Tag) -> Self {
        let named = Self::named(&tag.name);
        let alias = tag.remote_host.filter(|host| !host.is_empty());
        let host = alias.map(|text| Address::parse(&text).map_or(text, |address| address.host().into()));
        Self { bytes: tag.size, forwarded_to: host.or(named.forwarded_to), name: tag.name }
    }
}

pub fn listed(http: &Http, deadline: Deadline) -> Result<Vec<Model>, Failure> {
    let tags: Tags = http.fetch(Call::Get("api/tags"), deadline)?;
    Ok(tags.models.into_iter().flatten().map(Model::from).collect())
}

/// The model that Ollama would take `name` for.
pub fn among<'m>(models: &'m [Model], name: &str) -> Option<&'m Model> {
    models.iter().find(|model| full_name(&model.name) == full_name(name))
}

/// The form in which two names of one model are equal.
fn full_name(name: &str) -> String {
    let name = name.to_ascii_lowercase();
    let name = name.trim_start_matches("registry.ollama.ai/").trim_start_matches("library/");
    let tagged = name.rsplit('/').next().is_some_and(|last| last.contains(':'));
    if tagged { name.into() } else { format!("{name}:latest") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_match_without_their_defaults() {
        assert_eq!(full_name("registry.ollama.ai/library/Qwen3"), "qwen3:latest");
        assert_eq!(full_name("box.example:5000/me/qwen3"), "box.example:5000/me/qwen3:latest");
        assert_eq!(full_name("qwen3:4b"), "qwen3:4b");
    }
}
