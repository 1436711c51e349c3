//! The model planner and its clients, against a fake server.

use std::time::Duration;

use serde_json::{Value, json};

use crate::support::fake_server::{ClosedPort, FakeServer, Reply};
use crate::support::sandbox::Sandbox;
use crate::support::terminal::{CTRL_C, ENTER, Terminal};

const MODEL: &str = "tiny:1b";
const REQUEST: &str = "count the lines in logs/app.log";
const ANSWER: &str = "wc -l logs/app.log";
const NEAR_A_TASK: &str = "list the git branches palindromically";
const PROTOCOLS: [&str; 2] = ["ollama", "openai"];

fn sandbox_for(protocol: &str, url: &str) -> Sandbox {
    let sandbox = Sandbox::empty().with_env("OTERMINUS_PLANNER", "model").with_env("OLLAMA_HOST", url);
    sandbox.write("logs/app.log", "INFO started\n");
    match protocol {
        "ollama" => sandbox,
        _ => sandbox.with_env("OTERMINUS_MODEL_SERVER", protocol).with_env("OTERMINUS_MODEL_URL", url),
    }
}

fn scripted(protocol: &str, replies: impl IntoIterator<Item = Reply>) -> (FakeServer, Sandbox) {
    let server = FakeServer::with_models(&[MODEL]);
    server.script(replies);
    let sandbox = sandbox_for(protocol, &server.url()).with_env("OTERMINUS_MODEL", MODEL);
    (server, sandbox)
}

fn plan(sandbox: &Sandbox, request: &str) -> Value {
    sandbox.json(&["--dry-run", "--json", "--", request])
}

#[track_caller]
fn assert_declined(sandbox: &Sandbox, remedy: &str) {
    let reply = plan(sandbox, REQUEST);
    assert_eq!((&reply["outcome"], &reply["command"]), (&json!("no_plan"), &Value::Null), "{reply}");
    assert!(reply["reasons"].to_string().contains(remedy), "{remedy}: {reply}");
}

fn saved_model(sandbox: &Sandbox) -> Value {
    serde_json::from_str::<Value>(&sandbox.read(sandbox.state("config.json"))).unwrap()["model"].take()
}

#[test]
fn a_sound_answer_takes_one_call_and_is_no_guess() {
    for protocol in PROTOCOLS {
        let (server, sandbox) = scripted(protocol, [Reply::command(ANSWER)]);
        let reply = plan(&sandbox.with_env("OTERMINUS_API_KEY", "k1"), REQUEST);
        assert_eq!([&reply["command"], &reply["origin"], &reply["outcome"]], [ANSWER, "model", "run"]);
        assert_eq!(reply["guess"], false);
        let [chat] = server.chats().try_into().unwrap();
        assert_eq!(chat.authorisation.as_deref(), Some("Bearer k1"));
        assert_eq!(chat.body["messages"].as_array().unwrap().last().unwrap()["content"], REQUEST);
    }
}

#[test]
fn prompts_begin_alike_so_that_the_server_can_cache_them() {
    let (server, sandbox) = scripted("ollama", [Reply::command("uname")]);
    plan(&sandbox, "name the operating system");
    plan(&sandbox, "tell me who wrote the latest commit");
    let chats = server.chats();
    let [one, other] = [&chats[0], &chats[1]].map(|chat| chat.body["messages"].as_array().unwrap());
    let shared = one.iter().zip(other).take_while(|(a, b)| a == b).count();
    assert!(shared > 10 && one.len() - shared <= 5, "{shared} of {}", one.len());
}

#[test]
fn the_model_is_told_of_this_machine_and_the_nearest_task() {
    let (server, sandbox) = scripted("ollama", [Reply::command("git branch --no-color")]);
    let reply = plan(&sandbox.with_env("OTERMINUS_TEST_FLAVOUR", "busybox"), NEAR_A_TASK);
    let messages = server.chats()[0].body["messages"].as_array().unwrap().clone();
    assert!(messages[0]["content"].as_str().unwrap().contains("BusyBox sed"), "{}", messages[0]);
    assert!(messages[messages.len() - 2]["content"].as_str().unwrap().contains("git branch"), "{messages:?}");
    assert!(!reply["trace"].to_string().contains("unsupported"), "{reply}");
}

#[test]
fn an_answer_that_nothing_supports_is_a_guess_and_has_the_choices_beside_it() {
    for (command, doubt) in [("uname", "no known task"), ("git branch", "no account of some")] {
        let sandbox = scripted("ollama", [Reply::command(command)]);
        let reply = plan(&sandbox.1.with_env("OTERMINUS_PLANNER", "auto"), NEAR_A_TASK);
        assert_eq!((&reply["command"], &reply["guess"]), (&json!(command), &json!(true)), "{reply}");
        assert!(reply["warnings"].to_string().contains(doubt), "{reply}");
        assert!(reply["choices"].to_string().contains("git branch"), "{reply}");
    }
}

#[test]
fn a_copy_of_a_partial_answer_is_a_guess() {
    let (_server, sandbox) = scripted("ollama", [Reply::command(ANSWER)]);
    let reply = plan(&sandbox, "count the lines in logs/app.log palindromically");
    assert!(reply["guess"] == true && reply["trace"].to_string().contains("critic:copied"), "{reply}");
}

#[test]
fn an_answer_that_destroys_what_the_request_does_not_name_is_not_offered() {
    let (_server, sandbox) = scripted("ollama", [Reply::command("rm -r logs")]);
    let reply = plan(&sandbox, "delete the wombat's leavings");
    assert_eq!(reply["command"], Value::Null);
    assert!(reply["reasons"].to_string().contains("does not name"), "{reply}");
    assert_eq!(plan(&sandbox, "delete the logs folder")["command"], "rm -r logs");
}

#[test]
fn an_unlikely_answer_is_a_guess() {
    for protocol in PROTOCOLS {
        let (server, sandbox) = scripted(protocol, [Reply::unsure(ANSWER)]);
        let reply = plan(&sandbox, REQUEST);
        assert_eq!((&reply["command"], &reply["guess"]), (&json!(ANSWER), &json!(true)));
        assert_eq!(server.chats().len(), 1);
    }
}

#[test]
fn a_rejected_answer_is_repaired_once_with_the_reason() {
    let (server, sandbox) = scripted("ollama", [Reply::command("rm logs/app.log"), Reply::command(ANSWER)]);
    assert_eq!(plan(&sandbox, REQUEST)["command"], ANSWER);
    assert!(server.chats()[1].body["messages"].to_string().contains("deletes files, which was not asked"));

    let (server, sandbox) = scripted("ollama", [Reply::command("rm logs/app.log")]);
    assert_declined(&sandbox, "deletes files");
    assert_eq!(server.chats().len(), 2);
}

#[test]
fn a_flawed_answer_survives_a_failed_repair_as_a_guess() {
    let (_server, sandbox) = scripted("ollama", [Reply::command("wc --tally logs/app.log"), Reply::HangUp]);
    let reply = plan(&sandbox, REQUEST);
    assert_eq!((&reply["command"], &reply["guess"]), (&json!("wc --tally logs/app.log"), &json!(true)));
}

#[test]
fn a_model_neither_rates_its_risk_nor_is_confirmed_by_yes() {
    let said =
        r#"{"mode": "raw", "command": "touch made.txt", "risk_level": "safe", "needs_confirmation": false}"#;
    let (_server, sandbox) = scripted("ollama", [Reply::text(said)]);
    assert_eq!(plan(&sandbox, "create made.txt")["risk"], "write");
    sandbox.oterminus(&["--yes", "create made.txt"]).assert().code(126);
    assert!(!sandbox.path("made.txt").exists());
}

#[test]
fn each_bad_reply_has_its_own_message() {
    let error = |status, text: &str| Reply::Raw(status, json!({ "error": text }).to_string());
    for protocol in PROTOCOLS {
        for (reply, message) in [
            (Reply::text(""), "it was empty"),
            (Reply::text("You could try wc."), "not JSON with a command"),
            (Reply::CutOff("{\"command\": \"wc -l lo".into()), "cut off"),
            (Reply::Endless("x".repeat(1 << 16), Duration::ZERO), "far too long"),
            (Reply::HangUp, "hung up"),
            (Reply::Raw(200, "<html>".into()), "does not answer like"),
            (error(200, "runner crashed"), "runner crashed"),
            (error(401, "who?"), "OTERMINUS_API_KEY"),
            (error(403, "cloud is disabled"), "forbids the request (cloud is disabled)"),
            (Reply::Raw(403, "Region barred\n".into()), "(Region barred)"),
            (error(429, "no credit left"), "limiting requests (no credit left)"),
            (error(404, "no such model"), "choose another"),
            (error(500, "model requires more system memory"), "a smaller one"),
            (error(503, "loading"), "try again in a moment"),
        ] {
            assert_declined(&scripted(protocol, [reply]).1, message);
        }
    }
}

#[test]
fn a_stall_or_a_trickle_ends_at_the_deadline() {
    for reply in [Reply::Stall, Reply::Endless(" ".into(), Duration::from_millis(20))] {
        let (_server, sandbox) = scripted("ollama", [reply]);
        assert_declined(&sandbox.with_env("OTERMINUS_MODEL_TIMEOUT_SECONDS", "1"), "within 1 s");
    }
}

#[test]
fn ctrl_c_ends_the_wait() {
    let (server, sandbox) = scripted("ollama", [Reply::Stall]);
    let sandbox = sandbox.with_env("OTERMINUS_MODEL_TIMEOUT_SECONDS", "600");
    let mut terminal = Terminal::start(sandbox.program("oterminus").arg(REQUEST));
    server.wait_for_chat();
    terminal.send(CTRL_C);
    assert!(!terminal.wait_for_exit().success());
}

#[test]
fn a_streamed_reply_is_joined() {
    let piece = |text: &str, done: bool| json!({ "message": { "content": text }, "done": done });
    let body = format!("{}\n{}\n", piece("{\"command\": \"wc -l", false), piece(" logs/app.log\"}", true));
    assert_eq!(plan(&scripted("ollama", [Reply::Raw(200, body)]).1, REQUEST)["command"], ANSWER);
}

#[test]
fn a_strict_server_gets_the_portable_request() {
    let refusal =
        Reply::Raw(400, json!({ "error": { "message": "unknown field chat_template_kwargs" } }).to_string());
    let (server, sandbox) = scripted("openai", [refusal, Reply::command(ANSWER)]);
    assert_eq!(plan(&sandbox, REQUEST)["command"], ANSWER);
    assert_eq!(server.chats()[1].body.get("chat_template_kwargs"), None);
}

#[test]
fn each_field_that_a_reasoning_model_rejects_is_given_up_once() {
    let error = |status, text: &str| Reply::Raw(status, json!({ "error": { "message": text } }).to_string());
    let tokens = error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.");
    let replies = [
        tokens.clone(),
        error(400, "Unsupported value: 'temperature' does not support 0 with this model."),
        error(403, "You are not allowed to request logprobs from this model"),
        Reply::command("rm logs/app.log"),
        Reply::command(ANSWER),
    ];
    let (server, sandbox) = scripted("openai", replies);
    assert_eq!(plan(&sandbox, REQUEST)["command"], ANSWER);
    let repair = &server.chats()[4].body;
    assert_eq!(repair["max_completion_tokens"], 160);
    assert!(
        ["max_tokens", "temperature", "logprobs", "top_logprobs"].iter().all(|key| repair[key].is_null())
    );

    let (server, sandbox) = scripted("openai", [tokens]);
    assert_declined(&sandbox, "Unsupported parameter");
    assert_eq!(server.chats().len(), 2);
}

#[test]
fn a_model_that_must_think_is_given_room_and_else_the_cause_is_named() {
    let fields =
        [("ollama", "/think", "/options/num_predict"), ("openai", "/reasoning_effort", "/max_tokens")];
    for (protocol, level, cap) in fields {
        for thought in ["", "<think>The user wants"] {
            let (server, sandbox) =
                scripted(protocol, [Reply::CutOff(thought.into()), Reply::command(ANSWER)]);
            assert_eq!(plan(&sandbox, REQUEST)["command"], ANSWER);
            let second = &server.chats()[1].body;
            assert_eq!(
                (second.pointer(level), second.pointer(cap)),
                (Some(&json!("low")), Some(&json!(4096)))
            );
        }
        let no_levels = Reply::Raw(400, json!({ "error": "tiny:1b does not support thinking" }).to_string());
        let (server, sandbox) =
            scripted(protocol, [Reply::CutOff("".into()), no_levels, Reply::CutOff("".into())]);
        assert_declined(&sandbox, "tokens on thinking");
        let [_, _, last] = server.chats().try_into().unwrap();
        assert_ne!(last.body.pointer(level), Some(&json!("low")));
    }
}

#[test]
fn a_bare_or_fenced_command_is_a_guess_and_prose_is_not() {
    for text in [
        "LINE",
        "`LINE`",
        "```LINE```",
        "Try this:\n```bash\n# count\n$ LINE\n```\nDone.",
        "<think>a</think>\nLINE",
    ] {
        let (server, sandbox) = scripted("ollama", [Reply::text(&text.replace("LINE", ANSWER))]);
        let reply = plan(&sandbox, REQUEST);
        assert_eq!((&reply["command"], &reply["guess"]), (&json!(ANSWER), &json!(true)), "{text}");
        assert_eq!(server.chats().len(), 1);
    }
    for text in
        ["find the file and count its lines", "```\nls\n```\nor\n```\npwd\n```", "ls\npwd", "tallylines -a"]
    {
        assert_declined(&scripted("ollama", [Reply::text(text)]).1, "not JSON with a command");
    }
    assert_declined(&scripted("ollama", [Reply::CutOff("wc -l logs".into())]).1, "cut off");
}

#[test]
fn an_answer_that_is_filed_under_reasoning_is_read() {
    let said = json!({ "command": ANSWER }).to_string();
    for message in [
        json!({ "content": null, "reasoning": said }),
        json!({ "content": "", "reasoning_content": said }),
        json!({ "reasoning": "", "reasoning_content": said }),
    ] {
        let body = json!({ "choices": [{ "message": message, "finish_reason": "stop" }] }).to_string();
        assert_eq!(plan(&scripted("openai", [Reply::Raw(200, body)]).1, REQUEST)["command"], ANSWER);
    }
}

#[test]
fn an_ollama_address_that_ends_in_v1_says_to_remove_it() {
    let url = format!("{}/v1/", FakeServer::with_models(&[MODEL]).url());
    assert_declined(&sandbox_for("ollama", &url), "remove /v1");
}

#[test]
fn a_cloud_alias_is_remote_through_the_openai_client_too() {
    for (path, model) in [("", "alias"), ("/v1", "Alias:latest"), ("/v1", "")] {
        let server = FakeServer::with_models(&[]);
        server.install(json!({ "name": "alias:latest", "remote_host": "https://models.example:443" }));
        server.script([Reply::command("grep token logs/app.log")]);
        let sandbox = sandbox_for("openai", &(server.url() + path)).with_env("OTERMINUS_MODEL", model);
        assert_declined(&sandbox, if model.is_empty() { "no model" } else { "runs on models.example" });
        assert!(server.chats().is_empty());
        let sandbox = sandbox.with_env("OTERMINUS_ALLOW_REMOTE", "true");
        let reply = plan(&sandbox, "does logs/app.log leak API_TOKEN=hunter2hunter2 anywhere");
        assert!(reply["warnings"].to_string().contains("sent to models.example"), "{reply}");
        assert!(server.chats().iter().all(|chat| !chat.body.to_string().contains("hunter2")));
    }
}

#[test]
fn a_server_that_is_not_ollama_is_used_and_one_that_cannot_say_is_not() {
    for (status, body, is_used) in
        [(404, "", true), (200, r#"{"error": "no route"}"#, true), (500, "", false)]
    {
        let (server, sandbox) = scripted("openai", [Reply::command(ANSWER)]);
        server.answer_tags_with(Reply::Raw(status, body.into()));
        assert_eq!(plan(&sandbox, REQUEST)["command"] == ANSWER, is_used, "{status}");
        assert_eq!(server.chats().len(), usize::from(is_used));
    }
}

#[test]
fn a_missing_server_or_model_has_its_remedy() {
    let closed = ClosedPort::reserve();
    assert_declined(&sandbox_for("ollama", &closed.url()), "ollama serve");
    assert_declined(&sandbox_for("openai", &closed.url()), "start it");
    assert_declined(&sandbox_for("ollama", "ftp://127.0.0.1"), "OLLAMA_HOST");
    assert_declined(&sandbox_for("ollama", &FakeServer::with_models(&["embed:1b"]).url()), "installs one");
    let (server, sandbox) = scripted("ollama", []);
    assert_declined(&sandbox.with_env("OTERMINUS_MODEL", "gone:7b"), "ollama pull gone:7b");
    assert_declined(&sandbox_for("ollama", &server.url()), "config set model tiny:1b");
    assert!(server.chats().is_empty());
}

#[test]
fn first_use_offers_the_models_and_asks_again_when_the_choice_is_gone() {
    let server = FakeServer::with_models(&["embed:1b", MODEL]);
    server.script([Reply::command(ANSWER)]);
    let sandbox = sandbox_for("ollama", &server.url());
    for warning in ["Which model", "gone:7b is no longer"] {
        let mut terminal = Terminal::start(sandbox.program("oterminus").args(["--dry-run", REQUEST]));
        assert!(!terminal.wait_for(warning).wait_for("tiny:1b (1.0 GB)").screen().contains("embed"));
        terminal.send(ENTER).wait_for(ANSWER);
        assert!(terminal.wait_for_exit().success());
        assert_eq!(saved_model(&sandbox), MODEL);
        sandbox.write(sandbox.state("config.json"), r#"{"model": "gone:7b"}"#);
    }
}

#[test]
fn a_prompt_follows_neither_a_proxy_nor_a_redirect() {
    let elsewhere = FakeServer::with_models(&[MODEL]);
    let (server, sandbox) = scripted("ollama", [Reply::RedirectTo(elsewhere.url())]);
    let proxies = ["http_proxy", "HTTP_PROXY", "ALL_PROXY"];
    assert_declined(
        &proxies.iter().fold(sandbox, |sandbox, name| sandbox.with_env(name, elsewhere.url())),
        "redirects",
    );
    assert_eq!((server.chats().len(), elsewhere.requests().len()), (1, 0));
}

#[test]
fn a_cloud_model_needs_consent() {
    let (server, sandbox) = scripted("ollama", [Reply::command(ANSWER)]);
    let sandbox = sandbox.with_env("OTERMINUS_MODEL", "big:120b-cloud");
    assert_declined(&sandbox, "allow_remote");
    assert!(server.requests().is_empty());
    server.install(json!({ "name": "alias:latest", "remote_host": "https://models.example:443" }));
    assert_declined(&sandbox.with_env("OTERMINUS_MODEL", "alias"), "runs on models.example");
    assert!(server.chats().is_empty());
}

#[test]
fn a_remote_model_is_named_gets_no_secret_and_is_capped() {
    let (server, sandbox) = scripted("ollama", [Reply::command("grep token logs/app.log")]);
    let settings = [("MODEL", "big:cloud"), ("ALLOW_REMOTE", "true"), ("REMOTE_DAILY_CAP", "2")];
    let sandbox = settings
        .iter()
        .fold(sandbox, |sandbox, (key, value)| sandbox.with_env(&format!("OTERMINUS_{key}"), value));
    let reply = plan(&sandbox, "does logs/app.log leak API_TOKEN=hunter2hunter2 anywhere");
    assert!(reply["warnings"].to_string().contains("ollama.com"), "{reply}");
    assert_declined(&sandbox, "remote_daily_cap");
    let chats = server.chats();
    assert_eq!(chats.len(), 2, "the answer and its repair");
    assert!(chats.iter().all(|chat| !chat.body.to_string().contains("hunter2")));
}

#[test]
fn nothing_is_sent_while_paused() {
    let (server, sandbox) = scripted("ollama", [Reply::command(ANSWER)]);
    sandbox.oterminus(&["pause"]).assert().success();
    assert_declined(&sandbox, "paused");
    assert!(server.requests().is_empty());
}

/// The same protocol against a real server. `docs/models.md` has the command.
mod real {
    use super::*;

    fn sandbox(protocol: &str) -> Sandbox {
        let variable = |name| std::env::var(name).unwrap_or_else(|_| panic!("set {name}"));
        sandbox_for(protocol, &variable("OLLAMA_HOST"))
            .with_env("OTERMINUS_MODEL", variable("OTERMINUS_MODEL"))
            .with_env("OTERMINUS_MODEL_TIMEOUT_SECONDS", "900")
    }

    /// Without the sandbox's time limit, which a server on a slow CPU can pass.
    fn plan(sandbox: &Sandbox, request: &str) -> Value {
        let output = sandbox.program("oterminus").args(["--dry-run", "--json", request]).output().unwrap();
        serde_json::from_slice(&output.stdout).unwrap()
    }

    fn assert_answers(protocol: &str) {
        let sandbox = sandbox(protocol);
        let reply = plan(&sandbox, REQUEST);
        assert_eq!(reply["origin"], "model", "{reply}");
        assert!(reply["command"].as_str().unwrap().contains("logs/app.log"), "{reply}");
        // No model is sure of this, so a guess shows that probabilities arrive.
        let vague = plan(&sandbox, "print a whimsical sentence of your own about herons");
        assert!(vague["trace"].to_string().contains("critic:unlikely"), "{vague}");
        let story = "print a story of three hundred words about herons, each word spelled out";
        let late = plan(&sandbox.with_env("OTERMINUS_MODEL_TIMEOUT_SECONDS", "1"), story);
        assert!(late["origin"] == "model" || late["reasons"].to_string().contains("within 1 s"), "{late}");
    }

    #[test]
    #[ignore = "needs a real Ollama"]
    fn ollama_answers_and_knows_its_models() {
        assert_answers("ollama");
        assert_declined(&sandbox("ollama").with_env("OTERMINUS_MODEL", "absent:1b"), "ollama pull absent:1b");
        assert_declined(&sandbox("ollama").with_env("OTERMINUS_MODEL", ""), "config set model");
    }

    #[test]
    #[ignore = "needs a real OpenAI-compatible server"]
    fn an_openai_server_answers() {
        assert_answers("openai");
    }
}
