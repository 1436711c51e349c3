//! The chat API that llama-server, LM Studio and vLLM share with OpenAI.

use serde::Deserialize;
use serde_json::{Value, json};

use super::http::{Call, Http};
use super::{Address, Chat, Deadline, Failure, Model, Reply, Server};

pub struct OpenAi {
    pub http: Http,
}

#[derive(Deserialize)]
struct Listing {
    data: Vec<Listed>,
}

#[derive(Deserialize)]
struct Listed {
    id: String,
}

#[derive(Deserialize)]
struct Choice {
    message: Content,
    finish_reason: Option<String>,
    #[serde(default)]
    logprobs: Value,
}

#[derive(Deserialize)]
struct Content {
    content: Option<String>,
    reasoning_content: Option<String>,
}

impl OpenAi {
    /// People give the address with and without `/v1`.
    fn route(&self, route: &str) -> String {
        if self.http.address.has_path() { route.into() } else { format!("v1/{route}") }
    }

    fn complete(&self, request: Value, model: &str, deadline: Deadline) -> Result<Reply, Failure> {
        let body = self.http.body(Call::Post(&self.route("chat/completions"), request), deadline);
        let body = body.map_err(|fault| fault.or_not_found(|| Failure::NotServed(model.into())))?;
        let value: Value = serde_json::from_slice(&body).map_err(|_| self.http.foreign())?;
        if let Some(said) = self.http.complaint(&value) {
            return Err(Failure::Reported(said));
        }
        let Choice { message, finish_reason, logprobs } =
            Choice::deserialize(&value["choices"][0]).map_err(|_| self.http.foreign())?;
        let cut_off = finish_reason.as_deref() == Some("length");
        // LM Studio can file a finished answer under reasoning. Unfinished reasoning is no answer.
        let misfiled = message.reasoning_content.filter(|_| !cut_off);
        let text = message.content.filter(|text| !text.trim().is_empty()).or(misfiled).unwrap_or_default();
        let mut reply = Reply { text, cut_off, logprob: None };
        reply.count(&logprobs["content"]);
        Ok(reply)
    }
}

impl Server for OpenAi {
    fn address(&self) -> &Address {
        &self.http.address
    }

    fn models(&self, deadline: Deadline) -> Result<Vec<Model>, Failure> {
        let listing: Listing = self.http.fetch(Call::Get(&self.route("models")), deadline)?;
        Ok(listing.data.iter().map(|listed| Model::named(&listed.id)).collect())
    }

    /// The list is no guide here: llama-server answers to any name.
    fn find(&self, name: &str, _: Deadline) -> Result<Model, Failure> {
        Ok(Model::named(name))
    }

    fn chat(&self, chat: &Chat, deadline: Deadline) -> Result<Reply, Failure> {
        let portable = json!({
            "model": chat.model,
            "messages": chat.messages,
            "temperature": 0,
            "max_tokens": chat.max_tokens,
            "response_format": {
                "type": "json_schema",
                "json_schema": { "name": "proposal", "strict": true, "schema": chat.schema },
            },
        });
        let mut full = portable.clone();
        full["logprobs"] = json!(true);
        full["top_logprobs"] = json!(1);
        full["chat_template_kwargs"] = json!({ "enable_thinking": false });
        match self.complete(full, chat.model, deadline) {
            // Strict servers reject fields that they do not know.
            Err(Failure::Reported(said))
                if said.contains("logprobs") || said.contains("chat_template_kwargs") =>
            {
                self.complete(portable, chat.model, deadline)
            }
            result => result,
        }
    }
}
