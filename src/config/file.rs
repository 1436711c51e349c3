//! Reads and rewrites the settings file, keeping whatever else is in it.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use serde_json::{Map, Value};

use super::{Definition, Error, Paths, Settings, Source, private};

pub(super) const VERSION_KEY: &str = "schema_version";
const VERSION: u64 = 1;
const MAX_BYTES: u64 = 1 << 20;

type Document = Map<String, Value>;

/// Reads a small file that a person wrote, in UTF-8 or UTF-16, without its byte-order mark and with plain line ends.
pub fn read_text(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    if File::open(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES {
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, "it is larger than 1 MB"));
    }
    Ok(decode(&bytes))
}

pub(super) fn decode(bytes: &[u8]) -> String {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// A file that is missing or blank holds no keys.
pub(super) fn read(path: &Path) -> Result<Document, Error> {
    let text = match read_text(path) {
        Err(cause) if matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
            String::new()
        }
        text => text.map_err(Error::io("read", path))?,
    };
    if text.trim().is_empty() {
        return Ok(Document::new());
    }
    let malformed = |problem| Error::Malformed { path: path.to_owned(), problem };
    let document = match serde_json::from_str(&text) {
        Ok(Value::Object(document)) => document,
        Ok(_) => {
            return Err(malformed("must hold one JSON object, such as {\"scope\": \"extended\"}".into()));
        }
        Err(cause) => {
            let rest = text
                .lines()
                .nth(cause.line().saturating_sub(1))
                .and_then(|line| line.get(cause.column().saturating_sub(1)..));
            let hint = if rest.is_some_and(|rest| rest.starts_with(['/', '#'])) {
                ": JSON has no comments"
            } else {
                ""
            };
            return Err(malformed(format!("is not valid JSON ({cause}{hint})")));
        }
    };
    let is_ours = |version: &Value| version.to_string().trim_matches('"').parse() == Ok(VERSION as f64);
    match document.get(VERSION_KEY).filter(|version| !version.is_null() && !is_ours(version)) {
        Some(version) => {
            Err(malformed(format!("has {VERSION_KEY} {version}, and only {VERSION} is understood")))
        }
        None => Ok(document),
    }
}

/// Checks `text` as a value for the setting `name` and writes it to the settings file. Returns what was written.
pub fn save(paths: &Paths, name: &str, text: &str) -> Result<Value, Error> {
    let definition = Definition::named(name)?;
    if definition.is_environment_only() {
        return Err(Error::EnvironmentOnly(definition.key, definition.variable()));
    }
    if text.trim().is_empty() {
        let problem =
            format!("it is empty; `oterminus config reset {}` restores the default", definition.key);
        return Err(Error::Value { key: definition.key, place: Source::CommandLine, problem });
    }
    let mut checked = Settings::defaults(paths.clone());
    checked.assign(definition, &text.into(), Source::CommandLine, Path::new("."))?;
    let value = (definition.value)(&checked);
    rewrite(&paths.config, |document| {
        document.retain(|key, _| key == definition.key || !names(key, definition));
        document.entry(VERSION_KEY).or_insert(VERSION.into());
        document.insert(definition.key.to_owned(), value.clone());
    })?;
    Ok(value)
}

/// Takes these settings out of the file, so that their defaults apply.
pub fn reset(paths: &Paths, definitions: &[&Definition]) -> Result<(), Error> {
    if !paths.config.exists() {
        return Ok(());
    }
    rewrite(&paths.config, |document| {
        document.retain(|key, _| !definitions.iter().any(|definition| names(key, definition)));
    })
}

fn names(key: &str, definition: &Definition) -> bool {
    Definition::named(key).is_ok_and(|named| named.key == definition.key)
}

fn rewrite(path: &Path, change: impl FnOnce(&mut Document)) -> Result<(), Error> {
    // The file is replaced by a rename, so it is the folder that is locked against a second writer.
    let folder = path.parent().unwrap_or(path);
    let lock =
        private::create_folder(folder).and_then(|()| File::open(folder)).map_err(Error::io("write", path))?;
    // Some network file systems cannot lock a folder; the write is atomic all the same.
    lock.lock().ok();
    let mut document = read(path)?;
    change(&mut document);
    private::write(path, format!("{:#}\n", Value::Object(document)).as_bytes())
        .map_err(Error::io("write", path))
}
