//! Shell arithmetic, as far as counters need it.

use super::inquiry::Inquiry;
use super::words::{Basis, Value};

/// Longer sums are not worked out, which bounds their depth.
const LONGEST: usize = 200;

impl Inquiry<'_> {
    /// The value of `$((text))`, with any variable that it sets.
    pub(super) fn sum(&mut self, text: &str) -> Option<i64> {
        if text.contains(['`', '[']) || text.contains("$(") {
            self.unreadable("shell arithmetic", text);
            return None;
        }
        let names = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let names: Vec<_> = names.filter(|name| name.starts_with(|c: char| !c.is_ascii_digit())).collect();
        for name in &names {
            // A shell evaluates the value in its turn, and a subscript in it can run a command.
            let is_code =
                |value: &Value| value.basis.is_known() && value.text.to_string_lossy().contains(['[', '=']);
            if self.lookup(name).iter().any(is_code) {
                self.found.doubt(format_args!("the shell would evaluate what ${name} holds"));
            }
        }
        let bare: String = text.chars().filter(|c| !c.is_whitespace()).collect();
        let result = Some(&*bare).filter(|bare| bare.len() <= LONGEST).and_then(|bare| self.statement(bare));
        if result.is_none() && (text.contains('=') || text.contains("++") || text.contains("--")) {
            names
                .iter()
                .for_each(|name| self.set(name, vec![Value::unknown(&format!("${name}"), Basis::Plain)]));
        }
        result
    }

    fn statement(&mut self, text: &str) -> Option<i64> {
        let (name, value, result) = if let Some(name) = text.strip_suffix("++") {
            let old = self.number(name)?;
            (name, old.checked_add(1)?, Some(old))
        } else if let Some(name) = text.strip_prefix("++") {
            (name, self.number(name)?.checked_add(1)?, None)
        } else if let Some((name, added)) = text.split_once("+=") {
            (name, self.number(name)?.checked_add(self.expression(added)?)?, None)
        } else if let Some((name, value)) = text.split_once('=') {
            (name, self.expression(value)?, None)
        } else {
            return self.expression(text);
        };
        crate::syntax::is_name(name).then_some(())?;
        self.set(name, vec![Value::known(value.to_string())]);
        result.or(Some(value))
    }

    fn expression(&self, text: &str) -> Option<i64> {
        let Some(at) = last_outside(text, b"+-").or_else(|| last_outside(text, b"*/%")) else {
            let inner = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
            return inner.map_or_else(|| self.number(text), |it| self.expression(it));
        };
        let (left, right) = (self.expression(&text[..at])?, self.expression(&text[at + 1..])?);
        match text.as_bytes()[at] {
            b'+' => left.checked_add(right),
            b'-' => left.checked_sub(right),
            b'*' => left.checked_mul(right),
            b'/' => left.checked_div(right),
            _ => left.checked_rem(right),
        }
    }

    /// A number, or a variable that holds one.
    fn number(&self, text: &str) -> Option<i64> {
        if text.starts_with(|c: char| c.is_ascii_digit()) {
            return decimal(text);
        }
        match &self.lookup(text.strip_prefix('$').unwrap_or(text))[..] {
            [value] => decimal(value.as_str()?),
            _ => None,
        }
    }
}

/// Shells differ over a leading zero.
pub fn decimal(text: &str) -> Option<i64> {
    text.parse().ok().filter(|number: &i64| number.to_string() == text)
}

/// Where the last of these operators stands outside all parentheses.
fn last_outside(text: &str, operators: &[u8]) -> Option<usize> {
    let mut depth = 0;
    text.bytes().rposition(|byte| {
        depth += i32::from(byte == b')') - i32::from(byte == b'(');
        depth == 0 && operators.contains(&byte)
    })
}
