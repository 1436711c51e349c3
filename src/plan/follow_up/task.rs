//! Follow-ups on the options and slots of any task whose command this is.

use crate::edit::{Call, Merge, Pipe};
use crate::english::Sentence;
use crate::syntax::{Command, Line, Word};
use crate::tasks::{Library, Reading};

/// The pipe with the change that the comment makes to some task's line, and that task's id. `aside` is the words
/// that only link the comment to the command.
pub fn revise<'a>(
    pipe: &Pipe<'a>,
    sentence: &Sentence,
    aside: u64,
    how: Merge,
    library: &Library,
) -> Option<(Pipe<'a>, &'static str)> {
    let name = call(&pipe.commands[..], pipe)?.name();
    Reading::new(sentence, library).revisions(name, aside).into_iter().find_map(|(task, plain, asked)| {
        let mut revised = pipe.clone();
        change(&mut revised, stages(&plain)?, stages(&asked)?, how).map(|()| (revised, &*task.id))
    })
}

fn stages(line: &Line) -> Option<&[Command]> {
    let [pipeline] = &line.pipelines[..] else { return None };
    Some(&pipeline.commands)
}

fn call<'a>(stages: &[Command], pipe: &Pipe<'a>) -> Option<Call<'a>> {
    let words = &stages.first()?.words;
    Call::read(&words[usize::from(stages[0].program() == Some("sudo"))..], pipe.catalog)
}

/// Each flag with its value, and each operand with its name.
fn parts(call: &Call) -> Vec<(&'static str, bool, Vec<Word>)> {
    let given = call.stage.args.iter().filter(|arg| !arg.words.is_empty());
    given.map(|arg| (arg.spec.name(), arg.flag().is_some(), call.words_of(arg).unwrap_or_default())).collect()
}

/// Makes in the pipe the change from `plain` to `asked`, if it has the flags that they share.
fn change(pipe: &mut Pipe, plain: &[Command], asked: &[Command], how: Merge) -> Option<()> {
    let (before, after) = (call(plain, pipe)?, call(asked, pipe)?);
    let (old, new) = (parts(&before), parts(&after));
    let is_ours = |call: &Call| {
        let mut shared = old.iter().filter(|part| part.1 && new.contains(part));
        call.name() == before.name() && call.name() == after.name() && shared.all(|(flag, ..)| call.has(flag))
    };
    let added = |is_flag| new.iter().filter(move |part| part.1 == is_flag).filter(|part| !old.contains(part));
    pipe.edit(
        |site| is_ours(site),
        |call| {
            old.iter().filter(|part| part.1 && !new.contains(part)).for_each(|(flag, ..)| call.remove(flag));
            call.merge(&added(true).flat_map(|(.., words)| words.clone()).collect::<Vec<_>>(), how)?;
            for (name, ..) in added(false) {
                let values = |parts: Vec<(&str, bool, Vec<Word>)>| {
                    parts
                        .into_iter()
                        .filter(|part| part.0 == *name)
                        .flat_map(|part| part.2)
                        .collect::<Vec<_>>()
                };
                let (kept, given) = (values(parts(call)), values(new.clone()));
                // A blank is a value that the comment did not give, and the command's own may not be lost for it.
                given.iter().all(|word| !word.parts().is_empty()).then_some(())?;
                let kept = kept.into_iter().filter(|word| how == Merge::Too && !given.contains(word));
                call.set_operand(name, kept.chain(given.clone()).collect());
            }
            call.is_understood().then_some(())
        },
    )?;
    asked[1..]
        .iter()
        .filter(|stage| !plain.contains(stage))
        .try_for_each(|stage| pipe.merge_stage(stage.clone()))
}
