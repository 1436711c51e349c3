//! The key that calls the widget.

use std::fmt;

use serde_json::{Value, json};

use super::kinds::{Kind, Written};

/// With Ctrl these stop, suspend, end or run the line, or begin the chord Ctrl-X o. Ctrl-O runs it in a shell
/// that has not loaded the widget.
const RESERVED: &str = "cdhijmoqsxz";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key {
    pub ctrl: bool,
    pub alt: bool,
    /// A lower-case letter, a digit or a sign.
    pub base: char,
}

impl Key {
    pub const DEFAULT: Self = Self { ctrl: true, alt: false, base: 'g' };

    fn parse(text: &str) -> Option<Self> {
        let (modifiers, base) = text.rsplit_once(['-', '+'])?;
        let (ctrl, alt) = match modifiers.replace('+', "-").as_str() {
            "ctrl" => (true, false),
            "alt" => (false, true),
            "ctrl-alt" | "alt-ctrl" => (true, true),
            _ => return None,
        };
        let base = if base == "space" { ' ' } else { base.parse().ok()? };
        let usable = match ctrl {
            true => (base.is_ascii_lowercase() && !RESERVED.contains(base)) || (!alt && " ]".contains(base)),
            false => base.is_ascii_alphanumeric() || ",./".contains(base),
        };
        usable.then_some(Self { ctrl, alt, base })
    }
}

/// As people write it: `Ctrl-G`.
impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.ctrl { "Ctrl-" } else { "" })?;
        f.write_str(if self.alt { "Alt-" } else { "" })?;
        match self.base {
            ' ' => f.write_str("Space"),
            base => write!(f, "{}", base.to_ascii_uppercase()),
        }
    }
}

impl Kind for Key {
    type Value = Option<Self>;

    fn expects() -> String {
        "a key such as ctrl-g, alt-e or ctrl-space, or none".into()
    }

    fn read(written: &Written) -> Result<Self::Value, String> {
        match written.text().unwrap_or_default().to_ascii_lowercase().as_str() {
            "none" => Ok(None),
            text => Self::parse(text).map(Some).ok_or_else(|| match text.strip_prefix("ctrl-") {
                Some(letter) if letter.len() == 1 && RESERVED.contains(letter) => {
                    format!("the terminal or the shell needs {text}; choose another key")
                }
                _ => written.is_not::<Self>(),
            }),
        }
    }

    fn json(value: &Self::Value) -> Value {
        json!(value.map_or("none".into(), |key| key.to_string().to_ascii_lowercase()))
    }
}
