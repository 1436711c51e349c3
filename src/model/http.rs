//! One HTTP exchange, bounded in time and size, that Ctrl-C can end.

use std::cell::Cell;
use std::error::Error;
use std::pin::pin;
use std::time::Duration;

use reqwest::header::HeaderValue;
use reqwest::{Client, Response, StatusCode, redirect};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Address, Deadline, Failure};
use crate::interrupt::Watch;

/// An honest reply, with a probability for each token, is a few tens of kilobytes.
const MAX_BYTES: usize = 4 << 20;
const MAX_QUOTED_CHARS: usize = 160;
const CONNECT_LIMIT: Duration = Duration::from_secs(5);
/// How often a wait looks at the clock and at Ctrl-C.
const TICK: Duration = Duration::from_millis(25);

#[derive(Clone)]
pub struct Http {
    pub address: Address,
    authorisation: Option<HeaderValue>,
}

pub enum Call<'a> {
    Get(&'a str),
    Post(&'a str, Value),
}

/// A 404 is kept apart because its meaning depends on the route.
pub enum Fault {
    NotFound,
    Other(Failure),
}

impl Fault {
    pub fn or_not_found(self, meaning: impl FnOnce() -> Failure) -> Failure {
        match self {
            Self::NotFound => meaning(),
            Self::Other(failure) => failure,
        }
    }
}

impl From<Failure> for Fault {
    fn from(failure: Failure) -> Self {
        Self::Other(failure)
    }
}

impl Http {
    pub fn new(address: Address, key: Option<&str>) -> Result<Self, Failure> {
        let header = key.map(|key| HeaderValue::try_from(format!("Bearer {key}")));
        Ok(Self { address, authorisation: header.transpose().map_err(|_| Failure::BadKey)? })
    }

    /// The same server at another of its addresses.
    pub fn at(&self, address: Address) -> Self {
        Self { address, ..self.clone() }
    }

    pub fn foreign(&self) -> Failure {
        Failure::Foreign(self.address.clone())
    }

    /// For routes that every server of the kind has, and that answer with one JSON value.
    pub fn fetch<T: DeserializeOwned>(&self, call: Call, deadline: Deadline) -> Result<T, Failure> {
        let body = self.body(call, deadline).map_err(|fault| fault.or_not_found(|| self.foreign()))?;
        serde_json::from_slice(&body).map_err(|_| self.foreign())
    }

    pub fn body(&self, call: Call, deadline: Deadline) -> Result<Vec<u8>, Fault> {
        wait(&Cell::new(deadline), async { Ok(read_all(self.send(call).await?).await?) })
    }

    /// Hands over each line as it arrives. There is no limit in all, only on a line and on a silence.
    pub fn lines(
        &self,
        call: Call,
        silence: Duration,
        mut take: impl FnMut(&[u8]) -> Result<(), Failure>,
    ) -> Result<(), Fault> {
        let deadline = Cell::new(Deadline::after(silence));
        wait(&deadline, async {
            let mut response = self.send(call).await?;
            let mut pending = Vec::new();
            while read_more(&mut response, &mut pending).await? {
                deadline.set(Deadline::after(silence));
                while let Some(end) = pending.iter().position(|&byte| byte == b'\n') {
                    take(pending.drain(..=end).as_slice())?;
                }
            }
            Ok(take(&pending)?)
        })
    }

    async fn send(&self, call: Call<'_>) -> Result<Response, Fault> {
        let client = self.client()?;
        let mut request = match call {
            Call::Get(route) => client.get(self.address.route(route)),
            Call::Post(route, body) => client.post(self.address.route(route)).json(&body),
        };
        if let Some(value) = &self.authorisation {
            request = request.header(reqwest::header::AUTHORIZATION, value);
        }
        let response = request.send().await.map_err(|error| match error.is_connect() {
            true => Failure::Unreachable { address: self.address.clone(), cause: root_cause(&error) },
            false => Failure::HungUp,
        })?;
        match response.status() {
            status if status.is_success() => Ok(response),
            StatusCode::NOT_FOUND => Err(Fault::NotFound),
            status => Err(self.refusal(status, &read_all(response).await?).into()),
        }
    }

    fn refusal(&self, status: StatusCode, body: &[u8]) -> Failure {
        let said = serde_json::from_slice(body).ok().and_then(|value| self.complaint(&value));
        // A page of HTML would say nothing in the little that is quoted.
        let plain =
            || Some(self.quote(str::from_utf8(body).ok()?.trim())).filter(|text| !text.starts_with('<'));
        let said = said.or_else(plain).filter(|said| !said.is_empty()).unwrap_or_else(|| status.to_string());
        match status.as_u16() {
            300..=399 => Failure::Redirected(self.address.clone()),
            401 => Failure::Denied(self.address.clone()),
            403 => Failure::Forbidden { address: self.address.clone(), said },
            429 => Failure::Limited(said),
            503 => Failure::Busy(said),
            _ if said.contains("memory") => Failure::OutOfMemory(said),
            400..=499 | 501 => Failure::Rejected(said),
            _ => Failure::Reported(said),
        }
    }

    /// The `error` of a reply.
    pub fn complaint(&self, reply: &Value) -> Option<String> {
        let error = reply.get("error")?;
        Some(self.quote(error.as_str().or_else(|| error.get("message")?.as_str())?))
    }

    /// The server's words as one short line. Some servers quote the key back, so it is taken out.
    fn quote(&self, text: &str) -> String {
        let mut text = text.to_owned();
        if let Some(key) =
            self.authorisation.as_ref().and_then(|value| value.to_str().ok()?.strip_prefix("Bearer "))
        {
            text = text.replace(key, "KEY");
        }
        text.chars().map(|c| if c.is_control() { ' ' } else { c }).take(MAX_QUOTED_CHARS).collect()
    }

    fn client(&self) -> Result<Client, Failure> {
        #[expect(
            deprecated,
            reason = "ring has no post-quantum key exchange, but is small and quick to build"
        )]
        let provider = rustls::crypto::ring::default_provider();
        // Fails only when a provider is installed already.
        let _ = provider.install_default();
        let mut builder = Client::builder().redirect(redirect::Policy::none()).connect_timeout(CONNECT_LIMIT);
        if self.address.is_loopback() {
            builder = builder.no_proxy();
        }
        if !self.address.is_encrypted() {
            // Loading the system's certificates takes time, and fails where there are none.
            builder = builder.tls_certs_only([]);
        }
        builder.build().map_err(|error| Failure::Local(root_cause(&error)))
    }
}

/// Runs an exchange on a runtime of its own. Dropping it closes the connection, which stops the model.
fn wait<T>(deadline: &Cell<Deadline>, exchange: impl Future<Output = Result<T, Fault>>) -> Result<T, Fault> {
    let local = |error: std::io::Error| Failure::Local(error.to_string());
    let watch = Watch::start().map_err(local)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(local)?;
    let result = runtime.block_on(async {
        let mut exchange = pin!(exchange);
        loop {
            if watch.interrupted() {
                return Err(Failure::Interrupted.into());
            }
            if deadline.get().passed() {
                return Err(Failure::TimedOut(deadline.get().allowed.as_secs()).into());
            }
            if let Ok(result) = tokio::time::timeout(TICK, &mut exchange).await {
                return result;
            }
        }
    });
    // A name lookup cannot be cancelled, and must not hold us up.
    runtime.shutdown_background();
    result
}

async fn read_all(mut response: Response) -> Result<Vec<u8>, Failure> {
    let mut body = Vec::new();
    while read_more(&mut response, &mut body).await? {}
    Ok(body)
}

/// False at the end of the body.
async fn read_more(response: &mut Response, buffer: &mut Vec<u8>) -> Result<bool, Failure> {
    let Some(chunk) = response.chunk().await.map_err(|_| Failure::HungUp)? else { return Ok(false) };
    buffer.extend_from_slice(&chunk);
    if buffer.len() > MAX_BYTES { Err(Failure::Oversized) } else { Ok(true) }
}

fn root_cause(error: &(dyn Error + 'static)) -> String {
    std::iter::successors(Some(error), |&error| error.source()).last().unwrap_or(error).to_string()
}
