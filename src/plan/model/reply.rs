//! The one adapter from whatever a model said to a command's text. No other code knows a reply's shape.

use serde_json::{Map, Value};

use crate::catalog::{Catalog, Entry, Flag, Kind, Syntax, argument_key};
use crate::syntax::{Command, Line, Word};

/// Each try reads on to the end at worst, so their number is bounded.
const MAX_TRIES: usize = 64;
const THINKING: [(&str, &str); 2] = [("<think>", "</think>"), ("<thinking>", "</thinking>")];

type Object = Map<String, Value>;

#[derive(Debug, PartialEq, Eq)]
pub struct Answer {
    pub command: String,
    /// Names an older or typed shape, for the trace.
    pub shape: Option<&'static str>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unusable {
    #[error("it was empty")]
    Empty,
    #[error("it was cut off")]
    CutOff,
    #[error("it was not JSON with a command")]
    NoCommand,
    #[error("it held several different commands")]
    Several,
    #[error("its arguments do not fit the command that it names")]
    Arguments,
    /// The model's way to say that no command does the job.
    #[error("it had no command to offer")]
    Passed,
}

/// Whatever the model says about risk or confirmation is ignored.
pub fn read(text: &str, catalog: &Catalog) -> Result<Answer, Unusable> {
    let text = after_thinking(text)?.trim();
    if text.is_empty() {
        return Err(Unusable::Empty);
    }
    let (objects, open_ended) = objects(text);
    let mut answers = objects.iter().filter_map(|object| answer(object, catalog));
    let first = answers.next().ok_or(if open_ended { Unusable::CutOff } else { Unusable::NoCommand })??;
    match answers.flatten().all(|other| other.command == first.command) {
        true => Ok(first),
        false => Err(Unusable::Several),
    }
}

/// The one line of a reply that holds no JSON, or of its one fence. Only a look at the machine can tell it from prose.
pub fn bare(text: &str) -> Option<&str> {
    let text = after_thinking(text).ok()?.trim();
    let line = match text.split("```").collect::<Vec<_>>()[..] {
        [all] => all.strip_prefix('`').and_then(|rest| rest.strip_suffix('`')).unwrap_or(all),
        // The opening line of a fence names its language.
        [_, fenced, _] => fenced.split_once('\n').map_or(fenced, |(_, code)| code),
        _ => return None,
    };
    let mut lines = line.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.next().filter(|_| lines.next().is_none()).map(|line| line.strip_prefix("$ ").unwrap_or(line))
}

/// Drafts in a model's reasoning are not its answer. Some templates supply the opening tag themselves.
fn after_thinking(text: &str) -> Result<&str, Unusable> {
    if serde_json::from_str::<Object>(text).is_ok() {
        return Ok(text);
    }
    THINKING.iter().try_fold(text, |text, (open, close)| match text.split_once(close) {
        Some((_, after)) => Ok(after),
        None if text.trim_start().starts_with(open) => Err(Unusable::CutOff),
        None => Ok(text),
    })
}

/// The JSON objects among fences and prose, and whether the text ends inside one.
fn objects(mut text: &str) -> (Vec<Object>, bool) {
    let mut found = Vec::new();
    for _ in 0..MAX_TRIES {
        let Some(rest) = text.find('{').and_then(|start| text.get(start..)) else { break };
        let mut stream = serde_json::Deserializer::from_str(rest).into_iter::<Object>();
        let used = match stream.next() {
            Some(Ok(object)) => {
                found.push(object);
                stream.byte_offset()
            }
            Some(Err(error)) if error.is_eof() => return (found, true),
            _ => 1,
        };
        text = rest.get(used..).unwrap_or_default();
    }
    (found, false)
}

/// `None` if the object is no proposal at all.
fn answer(object: &Object, catalog: &Catalog) -> Option<Result<Answer, Unusable>> {
    let text = |key| object.get(key).and_then(Value::as_str).map(str::trim).filter(|text| !text.is_empty());
    let written = text("command").map(|command| Answer {
        command: command.into(),
        shape: (text("mode") == Some("raw")).then_some("raw-mode"),
    });
    let Some(family) = text("command_family") else {
        let is_blank = |value: &Value| value.is_null() || value.is_string();
        return written
            .map(Ok)
            .or(object.get("command").is_some_and(is_blank).then_some(Err(Unusable::Passed)));
    };
    let arguments = object.get("arguments").unwrap_or(&Value::Null);
    // Beside a command's text, a family with no arguments is only a label.
    let is_label = matches!(text("mode"), Some("raw" | "experimental"))
        || (written.is_some() && arguments.as_object().map_or(arguments.is_null(), Map::is_empty));
    let typed = catalog.get(family).filter(|_| !is_label).and_then(|entry| typed(entry, arguments));
    let typed =
        typed.map(|command| Answer { command: Line::from(command).to_string(), shape: Some("typed") });
    Some(typed.or(written).ok_or(Unusable::Arguments))
}

/// The reverse of `Stage::arguments`. One key that the entry lacks spoils it all, lest a condition be dropped.
fn typed(entry: &Entry, arguments: &Value) -> Option<Command> {
    let program = Command::default().args(entry.name.split(' '));
    let named = match arguments {
        Value::Null => return Some(program),
        Value::Array(_) => return Some(program.args(texts(arguments)?)),
        other => other.as_object()?,
    };
    let (mut flags, mut operands) = (Vec::new(), Vec::new());
    for (key, value) in named.iter().filter(|(_, value)| !matches!(value, Value::Null | Value::Bool(false))) {
        let is_key = |name: &str| argument_key(name) == argument_key(key);
        let is_operand = |name: &str| is_key(name) || is_key(name.trim_end_matches('s'));
        match entry.operands.iter().position(|operand| is_operand(&operand.name)) {
            Some(place) => operands.push((place, operand_words(entry.operands[place].kind, value)?)),
            None => {
                let flag = entry.flags.iter().find(|flag| {
                    flag.suits(crate::catalog::Flavour::USUAL) && flag.spellings().any(is_key)
                })?;
                flags.extend(flag_words(flag, value)?);
            }
        }
    }
    operands.sort_by_key(|(place, _)| *place);
    let operands = operands.into_iter().flat_map(|(_, words)| words);
    Some(match entry.syntax {
        Syntax::Find => program.args(operands).args(flags),
        _ => program.args(flags).args(operands),
    })
}

fn operand_words(kind: Kind, value: &Value) -> Option<Vec<Word>> {
    let word = |text: String| match (kind.is_path(), text.starts_with('-')) {
        (true, true) => Some(format!("./{text}").into()),
        (true, false) if text.contains('*') => Some(Word::glob(&text)),
        (true, false) => Some(Word::path(&text)),
        // It would be read as a flag.
        (false, true) if kind == Kind::Text => None,
        (false, _) => Some(text.into()),
    };
    texts(value)?.into_iter().map(word).collect()
}

fn flag_words(flag: &Flag, value: &Value) -> Option<Vec<Word>> {
    let spelling = flag.spellings().next()?;
    if *value == Value::Bool(true) {
        return (flag.value.is_none() || flag.optional).then(|| vec![spelling.into()]);
    }
    let is_plain = flag.value.is_some_and(|kind| kind != Kind::Command) && flag.extra == 0;
    let words = |text: String| match (flag.optional, spelling.starts_with("--")) {
        (true, true) => vec![format!("{spelling}={text}").into()],
        (true, false) => vec![format!("{spelling}{text}").into()],
        (false, _) => vec![spelling.into(), text.into()],
    };
    Some(texts(value).filter(|_| is_plain)?.into_iter().flat_map(words).collect())
}

/// One string or number, or a list of them.
fn texts(value: &Value) -> Option<Vec<String>> {
    let text = |value: &Value| value.as_str().map(Into::into).or(value.as_number().map(ToString::to_string));
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().map(text).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const SHAPES: [(&str, &str); 13] = [
        (r#"{"command": "ls"}"#, "ls"),
        ("Sure {really}!\n```json\n{\"command\": \"ls\"}\n```\nThat is {\"command\": \"ls\"}.", "ls"),
        (r#"<think>{"command": "rm x"}?</think> {"command": "ls"}"#, "ls"),
        (r#"{"command": "rm x"}? No.</think>{"command": "ls"}"#, "ls"),
        (r#"{"command": "grep '</think>' a"}"#, "grep '</think>' a"),
        (r#"{"command": "find . -exec wc {} +", "risk_level": "safe"}"#, "find . -exec wc {} +"),
        (r#"{"mode": "raw", "command_family": "ls", "command": "ls -l"}"#, "ls -l"),
        (r#"{"command_family": "ls", "arguments": {}, "command": "ls -l"}"#, "ls -l"),
        (r#"{"command_family": "pwd"}"#, "pwd"),
        (r#"{"command_family": "git log", "arguments": ["-n", 3]}"#, "git log -n 3"),
        (r#"{"command_family": "find", "arguments": {"name": "*.py", "path": "."}}"#, "find . -name '*.py'"),
        (r#"{"command_family": "head", "arguments": {"files": ["a; b"], "lines": 2}}"#, "head -n 2 'a; b'"),
        (r#"{"command_family": "rm", "arguments": {"path": "-rf", "force": false}}"#, "rm ./-rf"),
    ];

    #[test]
    fn every_known_shape_gives_its_command() {
        for (reply, command) in SHAPES {
            assert_eq!(
                read(reply, &Catalog::builtin()).map(|answer| answer.command),
                Ok(command.into()),
                "{reply}"
            );
        }
    }

    #[test]
    fn anything_else_is_unusable() {
        for (reply, why) in [
            (" \n", Unusable::Empty),
            ("<think>hm</think>", Unusable::Empty),
            (r#"<think>{"command": "ls"}"#, Unusable::CutOff),
            (r#"{"command": "rm -r bu"#, Unusable::CutOff),
            ("```sh\nls\n```", Unusable::NoCommand),
            (r#"{"command": 7}"#, Unusable::NoCommand),
            (r#"{"command": "ls"} or {"command": "pwd"}"#, Unusable::Several),
            (r#"{"command_family": "find", "arguments": {"older": 3, "delete": true}}"#, Unusable::Arguments),
            (r#"{"command": ""}"#, Unusable::Passed),
        ] {
            assert_eq!(read(reply, &Catalog::builtin()), Err(why), "{reply}");
        }
    }

    #[test]
    fn a_spliced_reply_gives_a_command_or_a_reason() {
        let mut random = fastrand::Rng::with_seed(4);
        let mut piece = || {
            let chars = SHAPES[random.usize(..SHAPES.len())].0.chars();
            chars.skip(random.usize(..2) * random.usize(..20)).take(random.usize(..90)).collect::<String>()
        };
        for _ in 0..3000 {
            let reply = [piece(), "é".into(), piece(), piece()].concat();
            assert!(
                read(&reply, &Catalog::builtin()).ok().is_none_or(|answer| !answer.command.is_empty()),
                "{reply}"
            );
        }
    }
}
