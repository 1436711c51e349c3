//! Sees through a shell function that is only a cover for one command.

use super::lex::{Mode, lex};
use super::parse::assemble;
use super::setup::Dialect;
use super::{Command, Construct, Part, Redirect, Shell, Word};

/// What a cover may do beside its one command: test, report and return.
const INERT: [&str; 11] = ["[", "test", "return", "echo", "print", "printf", "true", ":", "pwd", "ls", "end"];

/// The words that a call of the function comes to. `None` if it may do more than run them.
///
/// `feeds` says that its output goes into a pipe, and `is_function` which names are not what they seem.
pub fn uncover(
    call: &[Word],
    body: &str,
    feeds: bool,
    dialect: Dialect,
    is_function: impl Fn(&str) -> bool,
) -> Option<Vec<Word>> {
    let (name, arguments) = call.split_first()?;
    // fish's own `kill` only turns `%1` into a job's ids, and no such word is taken for an id.
    let body = &body.replace("(__fish_expand_pid_args $argv)", "$argv");
    let commands = commands(body, dialect)?;
    let is_arguments = |word: &Word| stands_for_arguments(word, dialect.shell);
    let cover = match &commands[..] {
        [only] if !body.trim().contains('\n') && !has_test(body) => only,
        _ if feeds => return None,
        _ => {
            let is_namesake = |command: &&Command| match &command.words[..] {
                [escape, program, ..] => {
                    matches!(escape.as_str(), Some("command" | "builtin")) && program == name
                }
                _ => false,
            };
            let (calls, others): (Vec<_>, Vec<_>) = commands.iter().partition(is_namesake);
            let cover = *calls.iter().find(|command| command.words.iter().any(is_arguments))?;
            // Covers of `cd` have other ways only for what is no folder, and the caller looks at that.
            let agree = name.as_str() == Some("cd") || calls.iter().all(|other| *other == cover);
            (agree && others.iter().all(|other| is_inert(other, &is_function))).then_some(cover)?
        }
    };
    (cover.assignments.is_empty() && cover.redirects.is_empty()).then_some(())?;
    let mut words = Vec::new();
    for word in &cover.words {
        match word.parts().iter().any(|part| matches!(part, Part::Foreign(_) | Part::Variable { .. })) {
            _ if is_arguments(word) => words.extend_from_slice(arguments),
            true => return None,
            false => words.push(word.clone()),
        }
    }
    Some(words)
}

fn stands_for_arguments(word: &Word, shell: Shell) -> bool {
    match (word.parts(), shell) {
        ([Part::Variable { name, quoted: false }], Shell::Fish) => name == "argv",
        ([Part::Foreign(source)], Shell::Zsh) => ["\"$@\"", "\"${@}\"", "$@", "$*"].contains(&&**source),
        ([Part::Foreign(source)], Shell::Bash) => ["\"$@\"", "\"${@}\""].contains(&&**source),
        _ => false,
    }
}

fn is_inert(command: &Command, is_function: impl Fn(&str) -> bool) -> bool {
    let is_quiet =
        |redirect: &Redirect<Word>| redirect.target().is_none_or(|to| to.as_str() == Some("/dev/null"));
    let sets_variable = command.words.iter().any(|word| word.as_str() == Some("-v"));
    command.program().is_some_and(|name| INERT.contains(&name) && !is_function(name))
        && command.assignments.is_empty()
        && command.redirects.iter().all(is_quiet)
        && !sets_variable
}

fn has_test(body: &str) -> bool {
    body.contains("[[") || body.contains("((")
}

/// Every command in the body, if it has no structure but conditions and hides none in a word.
fn commands(body: &str, dialect: Dialect) -> Option<Vec<Command>> {
    let substitutes = ["$(", "`", "<(", ">(", "=("].iter().any(|sign| body.contains(sign));
    let rows = body.lines().map(|row| row.trim().trim_end_matches(';'));
    let rows: Vec<_> = rows.filter(|row| !row.is_empty() && !row.starts_with('#')).collect();
    let mut text = dialect.shell.to_posix(&rows.join("; "));
    for (open, close) in [("[[ ", " ]]"), ("((", "))")] {
        while let Some((before, rest)) = text.split_once(open) {
            text = format!("{before}true{}", rest.split_once(close)?.1);
        }
    }
    let parsed = assemble(lex(&text, Mode::Verbatim, dialect).ok()?).ok()?;
    let is_plain = parsed.foreign.iter().all(|&construct| construct == Construct::Conditional);
    (is_plain && !substitutes && parsed.comment.is_none()).then(|| parsed.line.commands().cloned().collect())
}
