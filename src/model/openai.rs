//! The chat API that llama-server, LM Studio and vLLM share with OpenAI.

use std::cell::RefCell;

use serde::Deserialize;
use serde_json::{Value, json};

use super::http::{Call, Http};
use super::{Address, Chat, Deadline, Failure, Model, Reply, Server, ollama};

/// What a request can do without. Strict servers reject fields that they do not know, and reasoning models others.
const OPTIONAL: [&str; 5] =
    ["chat_template_kwargs", "logprobs", "temperature", "reasoning_effort", "max_tokens"];

pub struct OpenAi {
    http: Http,
    /// The optional fields that this server has rejected, so that a second chat does not try them again.
    rejected: RefCell<Vec<&'static str>>,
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
    // Two names for one thing. Some servers send both, which an alias would reject.
    reasoning: Option<String>,
    reasoning_content: Option<String>,
}

impl OpenAi {
    pub fn new(http: Http) -> Self {
        Self { http, rejected: RefCell::default() }
    }

    /// The models of the Ollama that this server may be. Only its own list tells which it passes on to its cloud.
    fn ollama_models(&self, deadline: Deadline) -> Result<Vec<Model>, Failure> {
        let address = &self.http.address;
        if !address.is_loopback() {
            // Whatever it serves counts as remote already.
            return Ok(Vec::new());
        }
        match ollama::listed(&self.http.at(address.above_v1().unwrap_or_else(|| address.clone())), deadline) {
            // Any other failure leaves the question open, so no prompt is sent.
            Err(
                Failure::Foreign(_)
                | Failure::Rejected(_)
                | Failure::Redirected(_)
                | Failure::Denied(_)
                | Failure::Forbidden { .. },
            ) => Ok(Vec::new()),
            listed => listed,
        }
    }

    fn request(&self, chat: &Chat) -> Value {
        let takes = |field| !self.rejected.borrow().contains(&field);
        let mut request = json!({
            "model": chat.model,
            "messages": chat.messages,
            "response_format": {
                "type": "json_schema",
                "json_schema": { "name": "proposal", "strict": true, "schema": chat.schema },
            },
        });
        request[if takes("max_tokens") { "max_tokens" } else { "max_completion_tokens" }] =
            chat.max_tokens.into();
        if takes("temperature") {
            request["temperature"] = json!(0);
        }
        if takes("logprobs") {
            request["logprobs"] = json!(true);
            request["top_logprobs"] = json!(1);
        }
        if takes("chat_template_kwargs") {
            request["chat_template_kwargs"] = json!({ "enable_thinking": false });
        }
        if takes("reasoning_effort") && chat.may_think {
            request["reasoning_effort"] = json!("low");
        }
        request
    }

    /// Gives up the fields of the request that the failure names. False if there is none.
    fn gives_way(&self, failure: &Failure, request: &Value) -> bool {
        let (Failure::Rejected(said) | Failure::Reported(said) | Failure::Forbidden { said, .. }) = failure
        else {
            return false;
        };
        // Ollama's word for `reasoning_effort` is "think".
        let is_named =
            |field: &str| said.contains(field) || (field == "reasoning_effort" && said.contains("think"));
        let named: Vec<_> =
            OPTIONAL.into_iter().filter(|field| is_named(field) && request.get(field).is_some()).collect();
        self.rejected.borrow_mut().extend(&named);
        !named.is_empty()
    }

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
        // LM Studio and vLLM can file a finished answer under reasoning. Unfinished reasoning is no answer.
        let misfiled =
            [message.reasoning, message.reasoning_content].into_iter().flatten().filter(|_| !cut_off);
        let text = message.content.into_iter().chain(misfiled).find(|text| !text.trim().is_empty());
        let mut reply = Reply { text: text.unwrap_or_default(), ..Reply::default() };
        if cut_off {
            reply.ran_out();
        }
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
        let known = self.ollama_models(deadline)?;
        Ok(listing.data.iter().map(|listed| described(&listed.id, &known)).collect())
    }

    /// The list is no guide here: llama-server answers to any name.
    fn find(&self, name: &str, deadline: Deadline) -> Result<Model, Failure> {
        Ok(described(name, &self.ollama_models(deadline)?))
    }

    fn chat(&self, chat: &Chat, deadline: Deadline) -> Result<Reply, Failure> {
        // Each further round has given up a field for good, so there are few.
        loop {
            let request = self.request(chat);
            match self.complete(request.clone(), chat.model, deadline) {
                Err(failure) if self.gives_way(&failure, &request) => {}
                result => return result,
            }
        }
    }
}

fn described(name: &str, ollama_models: &[Model]) -> Model {
    let named = Model::named(name);
    let alias = ollama::among(ollama_models, name).and_then(|model| model.forwarded_to.clone());
    Model { forwarded_to: alias.or(named.forwarded_to), ..named }
}
