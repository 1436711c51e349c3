//! Which commits `git log` lists.

use super::wording::{INSTEAD, TOO};
use crate::edit::Pipe;
use crate::english::Words;
use crate::english::lexicon::TOUCHING;
use crate::queries::history::{author, searches};
use crate::queries::slots::{path, period};
use crate::syntax::Word;

pub fn narrow(w: &mut Words, pipe: &mut Pipe) -> Option<()> {
    let is_log = pipe.source() == "git log";
    (is_log || matches!(pipe.source(), "git diff" | "git status")).then_some(())?;
    let period = w.find(period::period);
    let searches = w.attempt(|w| searches(w).filter(|found| !found.is_empty())).unwrap_or_default();
    let paths = w.find_all(path::existing);
    let author = w.attempt(author);
    let is_about_commits = period.is_some() || !searches.is_empty() || author.is_some();
    (if is_about_commits { is_log } else { !paths.is_empty() }).then_some(())?;
    w.take(TOUCHING);
    pipe.edit_at(0, |call| {
        if let Some(period) = period {
            call.remove("--since --until");
            for (flag, moment) in [("--since", period.since), ("--until", period.until)] {
                moment.inspect(|moment| call.set(flag, &moment.to_string()));
            }
        }
        if w.said(INSTEAD) && !searches.is_empty() {
            call.remove("--grep -S");
        }
        // Several of these widen the list.
        (searches.is_empty() || w.said(TOO) || !call.has("--grep")).then_some(())?;
        call.push(searches);
        match author {
            Some(name) if w.said(TOO) && call.has("--author") => call.push([format!("--author={name}")]),
            Some(name) => call.set("--author", &name),
            None => {}
        }
        let end = call.words().len();
        let named = paths.iter().map(|path| path.word());
        match call.end_of_options() {
            _ if paths.is_empty() => {}
            Some(at) => call.splice(if w.said(TOO) { end } else { at + 1 }..end, named),
            // An operand may be a path already.
            None if call.stage.operands().any(|arg| is_path(&call.words()[arg.words.start], w)) => {
                return None;
            }
            None => call.splice(end..end, [Word::from("--")].into_iter().chain(named)),
        }
        Some(())
    })
}

fn is_path(word: &Word, w: &Words) -> bool {
    word.as_str().is_none_or(|text| w.ground().kind(text).is_some())
}
