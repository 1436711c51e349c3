//! The JSON interface. Fields may be added, never removed.

use std::path::Path;

use serde_json::{Value, json};

use crate::catalog::Stage;
use crate::judge::{Action, Effect, Effects, Judged};
use crate::request::{Answer, Reply, Session, Vetted};
use crate::syntax::{Host, Shell, is_hidden_char};
use crate::undo::Promise;

const SCHEMA: u32 = 1;

/// JSON text with every hidden character as `\uXXXX`, which reads back the same and is safe on a terminal.
pub fn json_line(json: impl ToString) -> String {
    let mut line = String::new();
    for c in json.to_string().chars() {
        match is_hidden_char(c) {
            true => line.extend(c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}"))),
            false => line.push(c),
        }
    }
    line + "\n"
}

pub fn json(answer: &Answer, session: &Session) -> Value {
    let host = &session.host;
    let (proposal, judged) = answer.command().unzip();
    let effects = judged.map(Judged::effects);
    let promise = answer.promise(&session.settings);
    let suggestions = match &answer.reply {
        Reply::Ambiguous(vague) => &*vague.options,
        _ => &[],
    };
    json!({
        "schema": SCHEMA,
        "outcome": answer.outcome_name(),
        "origin": proposal.map(|proposal| proposal.origin.name()),
        "mode": judged.map(|judged| judged.mode().name()),
        "command": judged.and_then(|judged| judged.command(Shell::Posix)),
        "stages": judged.map(stages).unwrap_or_default(),
        "risk": judged.map(|judged| judged.risk().name()),
        "destructive": judged.is_some_and(Judged::destructive),
        "privileged": judged.is_some_and(|judged| judged.acts_as().is_some()),
        "elsewhere": judged.map(Judged::elsewhere).unwrap_or_default(),
        "guess": proposal.is_some_and(|proposal| proposal.guess),
        "effects": effects.iter().flat_map(|all| all.list.iter().map(|one| effect(one, all, host))).collect::<Value>(),
        "effects_complete": effects.is_none_or(|effects| effects.is_complete()),
        "undo": promise.name(),
        "undo_obstacle": if let Promise::Not(why) = promise { Some(why.to_string()) } else { None },
        "warnings": answer.warnings().collect::<Vec<_>>(),
        "reasons": answer.reasons(),
        "suggestions": suggestions,
        "choices": answer.choices.iter().map(choice).collect::<Value>(),
        "trace": answer.trace(),
    })
}

fn choice(Vetted { choice, judged }: &Vetted) -> Value {
    json!({
        "command": choice.sketch().to_string(),
        "does": choice.does,
        "source": choice.source.name(),
        "risk": judged.risk().name(),
        "missing": choice.holes.iter().map(|hole| hole.name.as_str()).collect::<Value>(),
    })
}

/// One for each command of the line. Commands inside another are in its `inner`.
fn stages(judged: &Judged) -> Vec<Value> {
    let texts =
        |argv: &[std::ffi::OsString]| argv.iter().map(|word| word.to_string_lossy()).collect::<Value>();
    let typed = |stage: Option<&Stage>, argv| {
        json!({
            "command_family": stage.and_then(|stage| stage.name.split(' ').next()),
            "subcommand": stage.and_then(|stage| stage.name.split_once(' ')).map(|(_, rest)| rest),
            "arguments": stage.map(Stage::arguments).unwrap_or_default(),
            "argv": texts(argv),
        })
    };
    let commands = judged.invocations().map(|invocation| {
        let mut value = typed(invocation.stages.first(), &invocation.argv);
        value["interactive"] = invocation.interactive.into();
        value["inner"] =
            invocation.stages.iter().skip(1).map(|inner| typed(Some(inner), &inner.argv)).collect();
        value
    });
    commands.collect()
}

fn effect(effect: &Effect, all: &Effects, host: &Host) -> Value {
    let shown = |path: &Path| Value::from(host.shorten(path).to_string_lossy());
    // `delete` promises that the path is gone when the line ends.
    let is_replaced = effect.action == Action::Delete && all.replaced.contains(&effect.path);
    let action = if is_replaced { &Action::Overwrite } else { &effect.action };
    let mut value = json!({"action": action.name(), "path": shown(&effect.path)});
    if let Action::Move { to } = &effect.action {
        value["to"] = shown(to);
    }
    value
}
