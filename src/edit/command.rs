//! Edits that need no catalogue, for commands whose program is unknown or mistyped, and for whole steps of a line.

use std::ops::Range;

use crate::syntax::{Command, Line, Pipeline, When, Word};

/// The command with another program, which may bring words of its own. With none, its second word is its program.
pub fn renamed<W: Into<Word>>(command: &Command, program: impl IntoIterator<Item = W>) -> Command {
    let arguments = command.words.iter().skip(1).cloned();
    Command { words: program.into_iter().map(Into::into).chain(arguments).collect(), ..command.clone() }
}

/// The command with one word in the place of these.
pub fn respelled(command: &Command, place: Range<usize>, word: impl Into<Word>) -> Command {
    let mut command = command.clone();
    command.words.splice(place, [word.into()]);
    command
}

/// The line with `steps` in the place of one command, which is found by its pipeline and its stage there.
///
/// The pipeline numbered `heir` takes over the command's input and output. If others come before it, what stood
/// before the command is left out, since that has run.
pub fn grafted(line: &Line, (pipeline, stage): (usize, usize), steps: &Line, heir: usize) -> Option<Line> {
    let (before, rest) = line.pipelines.split_at_checked(pipeline)?;
    let (old, after) = rest.split_first()?;
    let mut steps = steps.pipelines.clone();
    let Pipeline { commands, .. } = steps.get_mut(heir)?;
    *commands = [old.commands.get(..stage)?, &commands[..], old.commands.get(stage + 1..)?].concat();
    let before = if heir == 0 { before } else { &[] };
    steps.first_mut()?.when = if before.is_empty() { When::Always } else { old.when };
    Some(Line { pipelines: [before, &steps, after].concat() })
}
