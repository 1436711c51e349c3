//! The few Perl one-liners that do no more than `sed -i`.

use crate::catalog::Kind;
use crate::judge::words::Call;

/// Whether the command edits files in place with nothing but substitutions and filters.
pub fn is_plain_edit(call: Call) -> bool {
    let stage = call.stage;
    let is_plain_code = |arg| {
        let code = call.named(arg).filter(|code| code.basis.is_known());
        arg.flag().is_some_and(|flag| flag.is_spelled("-e"))
            && code.and_then(|code| code.text.to_str()).is_some_and(is_plain)
    };
    // Perl can take such a name for a command or a redirect.
    let is_magic = |name: &std::ffi::OsStr| name.to_string_lossy().contains(['|', '<', '>']);
    stage.entry.name == "perl"
        && stage.of_kind(Kind::Program).count() == 1
        && stage.of_kind(Kind::Program).all(is_plain_code)
        && stage.of_kind(Kind::Edit).next().is_some()
        && !stage.values(Kind::Edit).any(is_magic)
}

/// Whether it is `rename` with a rule that only substitutes or changes case.
pub fn is_plain_rename(call: Call) -> bool {
    let is_plain_rule = |rule: &str| is_plain(rule) || ["y/A-Z/a-z/", "y/a-z/A-Z/"].contains(&rule);
    call.stage.entry.name == "rename"
        && call
            .all(Kind::Program)
            .all(|rule| rule.basis.is_known() && rule.text.to_str().is_some_and(is_plain_rule))
}

fn is_plain(mut script: &str) -> bool {
    loop {
        match statement(script.trim_start()).map(str::trim) {
            Some("" | ";") => return true,
            Some(rest) if rest.starts_with(';') => script = &rest[1..],
            _ => return false,
        }
    }
}

/// What follows `s/a/b/g` or `print`, perhaps with `if /a/` or `unless /a/`.
fn statement(text: &str) -> Option<&str> {
    let rest = match text.strip_prefix('s') {
        Some(rest) => {
            let end = rest.chars().next().filter(|end| "/|#!,:".contains(*end))?;
            modifiers(quoted(quoted(&rest[1..], end)?, end)?)
        }
        None => ["print", "chomp", "next"].iter().find_map(|word| text.strip_prefix(word))?,
    };
    let condition = [" if ", " unless "].iter().find_map(|word| rest.strip_prefix(word));
    match condition {
        Some(test) => Some(modifiers(quoted(test.trim_start().strip_prefix('/')?, '/')?)),
        None => Some(rest),
    }
}

/// Leaves `e`, which evaluates.
fn modifiers(text: &str) -> &str {
    text.trim_start_matches(['g', 'i', 'm', 's'])
}

/// What follows a pattern or replacement, unless it could hold code: in `(?{…})`, or in a variable's subscript.
fn quoted(text: &str, end: char) -> Option<&str> {
    let mut rest = text;
    loop {
        let mut chars = rest.chars();
        let next = chars.next()?;
        rest = chars.as_str();
        match next {
            _ if next == end => return Some(rest),
            // `\c` takes the character after it too, even a backslash.
            '\\' => rest = chars.next().filter(|escaped| *escaped != 'c').map(|_| chars.as_str())?,
            '$' if rest.starts_with(end) => {}
            '$' => {
                let after = rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == '&');
                (after.len() < rest.len() && !after.starts_with(['[', '{', '-'])).then_some(())?;
            }
            '@' => return None,
            '(' if ["?{", "??", "*"].iter().any(|code| rest.starts_with(code)) => return None,
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::is_plain;

    #[test]
    fn only_substitutions_and_filters_are_plain() {
        for script in ["s/a/b/g", r"s|(\w+) x$|$1\@b|; s/\r//;", "print unless /ERROR/i", "s/a/b/ if /^#/"] {
            assert!(is_plain(script), "{script}");
        }
        let code = [
            "s/a/`ls`/e",
            "s/a/@{[`ls`]}/",
            "s/a/$x{`ls`}/",
            "s/a/$1[`ls`]/",
            "s/(?{`ls`})//",
            "s/a/b/; unlink",
        ];
        for script in code.into_iter().chain(["print `ls`", "printf", "s/a/b", "system 'ls'", ""]) {
            assert!(!is_plain(script), "{script}");
        }
    }
}
