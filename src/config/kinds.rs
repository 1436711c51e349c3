//! The kinds of value that a setting can have, and how each is read.

use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{PACKS, Paths};

/// A value as it was written. Variables and arguments are JSON strings.
pub(super) struct Written<'a> {
    pub value: &'a Value,
    pub paths: &'a Paths,
    /// What a relative log path is relative to.
    pub base: &'a Path,
    pub cwd: &'a Path,
}

impl Written<'_> {
    pub fn text(&self) -> Option<String> {
        match self.value {
            Value::String(text) => Some(text.trim().to_owned()),
            Value::Bool(_) | Value::Number(_) => Some(self.value.to_string()),
            _ => None,
        }
    }

    fn list(&self, separator: &str) -> Option<Vec<&str>> {
        let items: Vec<&str> = match self.value {
            Value::String(text) => text.split(separator).collect(),
            Value::Array(items) => items.iter().map(Value::as_str).collect::<Option<_>>()?,
            _ => return None,
        };
        Some(items.into_iter().map(str::trim).filter(|item| !item.is_empty()).collect())
    }

    fn integer(&self) -> Option<i64> {
        let text = self.text()?;
        text.strip_suffix(".0").unwrap_or(&text).parse().ok()
    }

    pub fn is_not<K: Kind>(&self) -> String {
        format!("expected {}, found {}", K::expects(), self.value)
    }
}

pub(super) trait Kind {
    type Value;
    /// What stands between the items, if it is a list.
    const SEPARATOR: &str = ",";
    /// Completes the sentence "expected ...".
    fn expects() -> String;
    fn read(written: &Written) -> Result<Self::Value, String>;
    fn json(value: &Self::Value) -> Value;
}

pub(super) struct Switch;

impl Kind for Switch {
    type Value = bool;

    fn expects() -> String {
        "true or false".into()
    }

    fn read(written: &Written) -> Result<bool, String> {
        match written.text().unwrap_or_default().to_ascii_lowercase().as_str() {
            "true" | "yes" | "y" | "on" | "1" => Ok(true),
            "false" | "no" | "n" | "off" | "0" => Ok(false),
            _ => Err(written.is_not::<Self>()),
        }
    }

    fn json(value: &bool) -> Value {
        json!(value)
    }
}

/// Low enough that seconds added to a clock, or megabytes turned into bytes, cannot overflow.
const LARGEST: i64 = 1_000_000_000;

/// A whole number of at least `LEAST`.
pub(super) struct Number<T, const LEAST: i64>(PhantomData<T>);

impl<T: TryFrom<i64> + Copy + Into<Value>, const LEAST: i64> Kind for Number<T, LEAST> {
    type Value = T;

    fn expects() -> String {
        format!("a whole number from {LEAST}")
    }

    fn read(written: &Written) -> Result<T, String> {
        let number = written.integer().filter(|number| *number >= LEAST);
        number.and_then(|number| number.min(LARGEST).try_into().ok()).ok_or_else(|| written.is_not::<Self>())
    }

    fn json(value: &T) -> Value {
        (*value).into()
    }
}

pub(super) struct Text;

impl Kind for Text {
    type Value = String;

    fn expects() -> String {
        "one line of text".into()
    }

    fn read(written: &Written) -> Result<String, String> {
        let is_line = |text: &String| !text.is_empty() && !text.contains(char::is_control);
        written.text().filter(is_line).ok_or_else(|| written.is_not::<Self>())
    }

    fn json(value: &String) -> Value {
        json!(value)
    }
}

pub(super) struct Optional<K>(PhantomData<K>);

impl<K: Kind> Kind for Optional<K> {
    type Value = Option<K::Value>;

    fn expects() -> String {
        K::expects()
    }

    fn read(written: &Written) -> Result<Self::Value, String> {
        K::read(written).map(Some)
    }

    fn json(value: &Self::Value) -> Value {
        value.as_ref().map_or(Value::Null, K::json)
    }
}

pub(super) struct LogPath;

impl Kind for LogPath {
    type Value = PathBuf;

    fn expects() -> String {
        "a path".into()
    }

    fn read(written: &Written) -> Result<PathBuf, String> {
        let text = written.value.as_str().map(str::trim).filter(|text| !text.is_empty());
        written.paths.resolve(text.ok_or_else(|| written.is_not::<Self>())?.as_ref(), written.base)
    }

    fn json(value: &PathBuf) -> Value {
        json!(value.to_string_lossy())
    }
}

pub(super) struct Roots;

impl Kind for Roots {
    type Value = Vec<PathBuf>;
    const SEPARATOR: &str = ":";

    fn expects() -> String {
        "folders, separated by colons".into()
    }

    fn read(written: &Written) -> Result<Self::Value, String> {
        let roots = written.list(Self::SEPARATOR).ok_or_else(|| written.is_not::<Self>())?;
        roots.into_iter().map(|root| written.paths.resolve(root.as_ref(), written.cwd)).collect()
    }

    fn json(value: &Self::Value) -> Value {
        value.iter().map(LogPath::json).collect()
    }
}

pub(super) struct PackNames;

impl Kind for PackNames {
    type Value = Vec<String>;

    fn expects() -> String {
        "pack names, separated by commas".into()
    }

    fn read(written: &Written) -> Result<Self::Value, String> {
        let names = written.list(Self::SEPARATOR).ok_or_else(|| written.is_not::<Self>())?;
        let names: Vec<String> = names.into_iter().map(str::to_lowercase).collect();
        let mut known: Vec<_> = PACKS.iter().map(|pack| pack.name.to_owned()).collect();
        if names.iter().any(|name| !known.contains(name)) {
            known.extend(written.paths.user_packs().into_iter().map(|(name, _)| name));
        }
        match names.iter().find(|name| !known.contains(name)) {
            Some(name) => Err(format!("there is no pack {name:?}; the packs are {}", known.join(", "))),
            None => Ok(names),
        }
    }

    fn json(value: &Self::Value) -> Value {
        json!(value)
    }
}

/// Defines an enum that is written as one of a few words, and is its own [`Kind`].
macro_rules! choice {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $word:literal),+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum $name { $($variant),+ }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(match self { $(Self::$variant => $word),+ })
            }
        }

        impl std::str::FromStr for $name {
            type Err = String;

            fn from_str(text: &str) -> Result<Self, String> {
                match text.to_ascii_lowercase().as_str() {
                    $($word => Ok(Self::$variant),)+
                    _ => Err(format!("expected {}", Self::expects())),
                }
            }
        }

        impl Kind for $name {
            type Value = Self;

            fn expects() -> String {
                alternatives(&[$($word),+])
            }

            fn read(written: &Written) -> Result<Self, String> {
                written.text().and_then(|text| text.parse().ok()).ok_or_else(|| written.is_not::<Self>())
            }

            fn json(value: &Self) -> Value {
                json!(value.to_string())
            }
        }
    };
}

fn alternatives(words: &[&str]) -> String {
    match words {
        [others @ .., last] if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => words.concat(),
    }
}

choice! {
    /// How much the executor runs itself, narrowest first.
    Scope { Curated = "curated", Extended = "extended" }
}
choice! {
    /// The highest risk that is allowed, strictest first.
    PolicyMode { Safe = "safe", Write = "write", Dangerous = "dangerous" }
}
choice!(RootCommands { Refuse = "refuse", Insert = "insert" });
choice!(Planner { Auto = "auto", Rules = "rules", Model = "model" });
choice!(ModelServer { Ollama = "ollama", OpenAi = "openai" });
choice!(ColorMode { Auto = "auto", Always = "always", Never = "never" });
choice!(WidgetAction { Insert = "insert", Run = "run" });
choice!(Profile { Beginner = "beginner", Safe = "safe", Developer = "developer", Power = "power" });
