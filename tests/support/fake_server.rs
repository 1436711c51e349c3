//! A model server on loopback that speaks both Ollama's API and OpenAI's, follows a script and takes notes.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Barrier, Condvar, Mutex};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

/// What the server does with the next chat or pull.
#[derive(Clone)]
pub enum Reply {
    /// The model's whole text, and its log probability if the server gives any.
    Says(String, Option<f64>),
    /// Text that ended at the token limit.
    CutOff(String),
    /// A status and a body, as they are.
    Raw(u16, String),
    RedirectTo(String),
    /// Silence until the client leaves.
    Stall,
    /// This text again and again, with a pause between, until the client leaves.
    Endless(String, Duration),
    HangUp,
    /// Another reply, once the test has met the server at this barrier.
    After(Arc<Barrier>, Box<Reply>),
}

impl Reply {
    /// A well-formed answer of which the model is sure.
    pub fn command(line: &str) -> Self {
        Self::Says(json!({ "command": line }).to_string(), Some(-0.01))
    }

    pub fn unsure(line: &str) -> Self {
        Self::Says(json!({ "command": line }).to_string(), Some(-9.0))
    }

    pub fn text(text: &str) -> Self {
        Self::Says(text.into(), None)
    }
}

#[derive(Clone, Debug)]
pub struct Request {
    pub path: String,
    pub authorisation: Option<String>,
    pub body: Value,
}

#[derive(Default)]
struct State {
    models: Vec<Value>,
    script: VecDeque<Reply>,
    requests: Vec<Request>,
    /// Stands in for Ollama's list of models.
    tags: Option<Reply>,
}

#[derive(Clone)]
pub struct FakeServer {
    address: SocketAddr,
    shared: Arc<(Mutex<State>, Condvar)>,
}

impl FakeServer {
    /// Models with `embed` in their name cannot chat.
    pub fn with_models(names: &[&str]) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { address: listener.local_addr().unwrap(), shared: Arc::default() };
        names.iter().for_each(|name| server.install(json!({ "name": name, "size": 1_000_000_000 })));
        let handle = server.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let handle = handle.clone();
                thread::spawn(move || handle.serve(&stream));
            }
        });
        server
    }

    /// Adds an entry to the model list.
    pub fn install(&self, listing: Value) {
        self.state().models.push(listing);
    }

    /// Sets the replies to come. The last one is repeated.
    pub fn script(&self, replies: impl IntoIterator<Item = Reply>) {
        self.state().script = replies.into_iter().collect();
    }

    pub fn answer_tags_with(&self, reply: Reply) {
        self.state().tags = Some(reply);
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    pub fn requests(&self) -> Vec<Request> {
        self.state().requests.clone()
    }

    /// The requests that carried a prompt.
    pub fn chats(&self) -> Vec<Request> {
        self.requests().into_iter().filter(is_chat).collect()
    }

    pub fn wait_for_chat(&self) {
        let no_chat = |state: &mut State| !state.requests.iter().any(is_chat);
        let (_state, wait) =
            self.shared.1.wait_timeout_while(self.state(), super::PATIENCE, no_chat).unwrap();
        assert!(!wait.timed_out(), "no prompt arrived");
    }

    fn state(&self) -> std::sync::MutexGuard<'_, State> {
        self.shared.0.lock().unwrap()
    }

    fn serve(&self, stream: &TcpStream) -> io::Result<()> {
        let request = read_request(stream)?;
        let reply = self.reply_to(&request);
        self.state().requests.push(request.clone());
        self.shared.1.notify_all();
        send(reply, &request, stream)
    }

    fn reply_to(&self, request: &Request) -> Reply {
        let mut state = self.state();
        let model = request.body["model"].as_str().unwrap_or_default();
        let body = match request.path.as_str() {
            "/api/tags" if let Some(reply) = &state.tags => return reply.clone(),
            "/api/tags" => json!({ "models": state.models }),
            "/v1/models" => {
                json!({ "data": Vec::from_iter(state.models.iter().map(|m| json!({ "id": m["name"] }))) })
            }
            "/api/show" => {
                json!({ "capabilities": [if model.contains("embed") { "embedding" } else { "completion" }] })
            }
            "/api/pull" if state.script.is_empty() => {
                state.models.push(json!({ "name": model }));
                let half = json!({ "status": "pulling 1a2b", "total": 100, "completed": 50 });
                return Reply::Raw(200, format!("{half}\n{}\n", json!({ "status": "success" })));
            }
            "/api/pull" | "/api/chat" | "/v1/chat/completions" => {
                let next = if state.script.len() > 1 {
                    state.script.pop_front()
                } else {
                    state.script.front().cloned()
                };
                return next
                    .unwrap_or(Reply::Raw(500, json!({ "error": "nothing is scripted" }).to_string()));
            }
            _ => return Reply::Raw(404, "404 page not found".into()),
        };
        Reply::Raw(200, body.to_string())
    }
}

/// A loopback port that refuses connections, and that nothing else can take while this lives.
pub struct ClosedPort(tokio::net::TcpSocket);

impl ClosedPort {
    pub fn reserve() -> Self {
        let socket = tokio::net::TcpSocket::new_v4().unwrap();
        socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
        Self(socket)
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.0.local_addr().unwrap())
    }
}

fn send(reply: Reply, request: &Request, mut stream: &TcpStream) -> io::Result<()> {
    match reply {
        Reply::Says(text, logprob) => respond(stream, 200, "", &chat_body(request, &text, logprob, "stop")),
        Reply::CutOff(text) => respond(stream, 200, "", &chat_body(request, &text, None, "length")),
        Reply::Raw(status, body) => respond(stream, status, "", &body),
        Reply::RedirectTo(url) => respond(stream, 307, &format!("Location: {url}{}\r\n", request.path), ""),
        Reply::Stall => stream.read(&mut [0]).map(drop),
        Reply::Endless(text, pause) => {
            stream.write_all(b"HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n")?;
            loop {
                stream.write_all(text.as_bytes())?;
                thread::sleep(pause);
            }
        }
        Reply::HangUp => Ok(()),
        Reply::After(gate, reply) => {
            gate.wait();
            send(*reply, request, stream)
        }
    }
}

fn is_chat(request: &Request) -> bool {
    request.path.contains("/chat")
}

fn read_request(stream: &TcpStream) -> io::Result<Request> {
    let mut reader = BufReader::new(stream);
    let head: Vec<String> =
        reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let header = |name: &str| {
        let mut fields = head.iter().filter_map(|line| line.split_once(": "));
        fields.find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.to_owned())
    };
    let mut body = vec![0; header("content-length").map_or(0, |length| length.parse().unwrap())];
    reader.read_exact(&mut body)?;
    Ok(Request {
        path: head.first().and_then(|line| line.split(' ').nth(1)).unwrap_or_default().into(),
        authorisation: header("authorization"),
        body: serde_json::from_slice(&body).unwrap_or_default(),
    })
}

fn chat_body(request: &Request, text: &str, logprob: Option<f64>, ending: &str) -> String {
    let message = json!({ "role": "assistant", "content": text });
    let tokens = logprob.map(|logprob| json!([{ "token": text, "logprob": logprob }]));
    let body = match request.path.as_str() {
        "/api/chat" => json!({ "message": message, "done": true, "done_reason": ending, "logprobs": tokens }),
        _ => {
            json!({ "choices": [{ "message": message, "finish_reason": ending, "logprobs": { "content": tokens } }] })
        }
    };
    body.to_string()
}

fn respond(mut stream: &TcpStream, status: u16, headers: &str, body: &str) -> io::Result<()> {
    let length = body.len();
    write!(
        stream,
        "HTTP/1.1 {status} Scripted\r\n{headers}Content-Length: {length}\r\nConnection: close\r\n\r\n{body}"
    )
}
