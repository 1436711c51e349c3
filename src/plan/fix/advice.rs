//! Takes up what the failed program itself suggested, when its error text was piped in.

use super::{Failure, Origin, Proposal, Source, near};
use crate::syntax::{Command, Line, Word, parse};

/// What programs say before a name that they take the user to have meant.
const CUES: [&str; 5] =
    ["did you mean", "similar", "maybe you meant", "perhaps you meant", "perhaps you want"];
/// How many words after a cue may be that name.
const CUE_REACH: usize = 8;

pub fn follow(line: &Line, failure: &Failure) -> Option<Proposal> {
    let error = failure.error.as_deref()?;
    let (line, reason) = suggested_word(line, error).or_else(|| suggested_command(line, error))?;
    Some(Proposal {
        reason: Some(reason),
        // Anyone may have written the error text.
        guess: true,
        trace: vec!["fix:advice".into()],
        ..Proposal::new(Source::Text(line.to_string()), Origin::Fix)
    })
}

fn suggested_word(line: &Line, error: &str) -> Option<(Line, String)> {
    let lower = error.to_ascii_lowercase();
    let (complaint, advice) = error.split_at(CUES.iter().filter_map(|cue| lower.find(cue)).min()?);
    let mut line = line.clone();
    let commands = line.pipelines.iter_mut().flat_map(|pipeline| &mut pipeline.commands);
    let reason = commands.flat_map(|command| &mut command.words).find_map(|word| {
        let typed = word.as_str().filter(|typed| words(complaint).any(|word| word == *typed))?;
        let meant = near::nearest(typed, words(advice).take(CUE_REACH))?;
        let reason = format!("the error suggests {meant} for {typed}");
        *word = Word::literal(meant);
        Some(reason)
    })?;
    Some((line, reason))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| c.is_whitespace() || "'\"`‘’?,:()".contains(c));
    words.map(|word| word.trim_end_matches('.')).filter(|word| !word.is_empty())
}

/// An indented line that is the failed command with more added, as `git push` prints for a new branch.
fn suggested_command(line: &Line, error: &str) -> Option<(Line, String)> {
    let failed = only_command(line)?;
    error.lines().filter(|text| text.starts_with([' ', '\t']) && !text.contains(['<', '['])).find_map(
        |text| {
            let suggested = parse(text).ok().filter(|parsed| parsed.foreign.is_empty())?.line;
            let words = &only_command(&suggested)?.words;
            let extends = words.len() > failed.words.len()
                && failed.words.len() > 1
                && words.starts_with(&failed.words);
            extends.then(|| (suggested.clone(), "the error suggests this command".into()))
        },
    )
}

fn only_command(line: &Line) -> Option<&Command> {
    line.commands().next().filter(|_| line.commands().count() == 1)
}
