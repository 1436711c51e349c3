//! The picker: the user takes one of the choices, and gives the values that it lacks.
//!
//! `screen` draws and reads keys, `list` keeps the selection and `layout` fits it all in. Only this file knows
//! what the rows mean.

mod layout;
mod list;
mod screen;

use std::io;
use std::sync::mpsc::{self, Receiver};

use console::Color;

use self::layout::Frame;
use self::list::{Kind, List, Row};
use self::screen::{Key, Screen};
use super::escape;
use super::preview::dim;
use crate::catalog::Risk;
use crate::judge::{Judged, Outcome};
use crate::plan::choice::{ChoiceSource, Hole};
use crate::plan::{Choice, Proposal};
use crate::request::{Answer, Reply, Session, Vetted};
use crate::syntax::Host;

/// What Enter leads to. Neither runs anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Then {
    Insert,
    Ask,
}

/// Why nothing was picked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Left {
    Escaped,
    Interrupted,
}

/// A model's answer, which may come from another thread while the user is choosing.
pub type Late = Receiver<(Proposal, Judged)>;

enum Taken {
    Choice(Choice),
    Late(Proposal),
}

struct Picker<'a> {
    /// Shows a list, and waits a moment for a key.
    show: &'a mut dyn FnMut(&Frame, &List) -> io::Result<Option<Key>>,
    host: &'a Host,
    /// The user asked for the pick to be saved as a recipe.
    saves: bool,
}

/// Lets the user pick, and puts the answer for that pick in the place of `answer`.
/// `None` if there is nothing to pick from, or no terminal.
pub fn pick(answer: &mut Answer, session: &Session, then: Then) -> Option<Result<(), Left>> {
    if answer.choices.is_empty() {
        return None;
    }
    let (sender, late) = mpsc::channel();
    if let Some((guess, judged)) = answer.command() {
        sender.send((guess.clone(), judged.clone())).ok()?;
    }
    pick_with(answer, &late, session, then)
}

/// As [`pick`], with one more row as soon as `late` gives it.
pub fn pick_with(
    answer: &mut Answer,
    late: &Late,
    session: &Session,
    then: Then,
) -> Option<Result<(), Left>> {
    let mut screen = Screen::open()?;
    let show = &mut |frame: &Frame, list: &List| {
        screen.draw(|size| frame.picture(list, size)).and_then(|()| screen.key())
    };
    let mut picker = Picker { show, host: &session.host, saves: false };
    let (taken, saves) = (picker.take(answer, late, then), picker.saves);
    drop(screen);
    let proposal = match taken {
        Ok(Taken::Choice(choice)) => {
            session.remember(answer, &choice).unwrap_or_else(super::warn);
            choice.proposal()?
        }
        Ok(Taken::Late(proposal)) => proposal,
        Err(left) => return Some(Err(left)),
    };
    *answer = session.picked(answer, proposal);
    match saves.then(|| session.save_as_recipe(answer)) {
        Some(Ok(Some(words))) => super::report(&super::hint(&format!("saved as the recipe \"{words}\""))),
        Some(Err(error)) => super::warn(format_args!("it was not saved: {error}")),
        Some(Ok(None)) | None => {}
    }
    Some(Ok(()))
}

/// The choices as lines of a preview, for where nobody can pick.
pub(super) fn listing(answer: &Answer, session: &Session, width: usize) -> Vec<String> {
    let rows: Vec<_> = answer.choices.iter().map(|vetted| row(vetted, &session.host)).collect();
    let lead = match answer.reply {
        Reply::Ambiguous(_) => "to look first, try:",
        Reply::NoPlan(_) => "you may have meant:",
        Reply::Command { .. } => "or you may have meant:",
    };
    rows.first().map(|_| dim(lead)).into_iter().chain(layout::listing(&rows, width)).collect()
}

impl Picker<'_> {
    fn take(&mut self, answer: &Answer, late: &Late, then: Then) -> Result<Taken, Left> {
        let mut taken = self.choose(answer, late, then)?;
        while let Taken::Choice(choice) = &taken
            && let Some(hole) = choice.holes.first()
        {
            taken = Taken::Choice(self.fill(choice, hole)?);
        }
        Ok(taken)
    }

    fn choose(&mut self, answer: &Answer, late: &Late, then: Then) -> Result<Taken, Left> {
        let mut list = List::new(Kind::Menu, answer.choices.iter().map(|one| row(one, self.host)).collect());
        let reason = answer.reasons().first().filter(|_| answer.command().is_none());
        let remark = escape(reason.map_or("", String::as_str));
        let (enter, leave) = match then {
            Then::Insert => ("Enter inserts", "Esc keeps your text"),
            Then::Ask => ("Enter previews", "Esc leaves"),
        };
        let keys = ["↑↓ choose", enter, leave, "Ctrl-S saves"];
        let frame = Frame { prompt: "pick one, or type to narrow:", remark: &remark, keys: &keys };
        let mut guess = None;
        loop {
            if let Some((proposal, judged)) = guess.is_none().then(|| late.try_recv().ok()).flatten()
                && let Some(row) = late_row(&proposal, &judged, &list, self.host)
            {
                list.rows.push(row);
                guess = Some(proposal);
            }
            let prompt = if list.typed.is_empty() { frame.prompt } else { "pick one:" };
            match (self.key(&Frame { prompt, ..frame }, &list)?, list.selected) {
                (Some(key @ (Key::Enter | Key::Save)), Some(index)) => {
                    self.saves = key == Key::Save;
                    let choice = answer.choices.get(index).map(|one| Taken::Choice(one.choice.clone()));
                    return choice.or(guess.map(Taken::Late)).ok_or(Left::Escaped);
                }
                (Some(Key::Tab), _) => list.press(Key::Down),
                (Some(key), _) => list.press(key),
                (None, _) => {}
            }
        }
    }

    /// Asks for one value, showing the line as it would be with it.
    fn fill(&mut self, choice: &Choice, hole: &Hole) -> Result<Choice, Left> {
        let prompt = format!("{}:", escape(&hole.label()));
        let (mut list, mut values, mut listed) = (List::new(Kind::Suggestions, Vec::new()), Vec::new(), None);
        loop {
            let folder = list.typed.rfind('/').filter(|_| hole.candidates.are_paths());
            let folder = folder.map_or("", |slash| &list.typed[..=slash]).to_owned();
            if listed.as_ref() != Some(&folder) {
                values = hole.candidates.list(listed.insert(folder), self.host);
                list.rows =
                    values.iter().map(|value| Row { text: escape(value).into(), ..Row::default() }).collect();
            }
            let value = list.selected.and_then(|index| values.get(index)).unwrap_or(&list.typed);
            let filled = choice.fill(value);
            let remark = match &filled {
                Err(unfit) if !value.is_empty() => unfit.to_string(),
                _ => filled.as_ref().unwrap_or(choice).sketch().render(self.host.shell),
            };
            let keys = ["Enter accepts", "Esc leaves", "↑↓ choose", "Tab completes"];
            let keys = &keys[..if values.is_empty() { 2 } else { 4 }];
            match (self.key(&Frame { prompt: &prompt, remark: &escape(&remark), keys }, &list)?, filled) {
                (Some(Key::Enter), Ok(filled)) => return Ok(filled),
                (Some(Key::Tab), _) => {
                    if let Some(index) = list.selected.or(list.shown().first().copied()) {
                        list.retype(values[index].clone());
                    }
                }
                (Some(key), _) => list.press(key),
                (None, _) => {}
            }
        }
    }

    /// A terminal that has gone is a user who has left.
    fn key(&mut self, frame: &Frame, list: &List) -> Result<Option<Key>, Left> {
        match (self.show)(frame, list) {
            Ok(Some(Key::Escape)) => Err(Left::Escaped),
            Ok(Some(Key::Interrupt)) | Err(_) => Err(Left::Interrupted),
            Ok(key) => Ok(key),
        }
    }
}

fn row(Vetted { choice, judged }: &Vetted, host: &Host) -> Row {
    let note = match choice.source {
        ChoiceSource::Task => escape(&choice.does).into(),
    };
    Row { text: escape(&choice.sketch().render(host.shell)).into(), note, tag: Some(tag(judged)) }
}

/// `None` if it is refused, or offered already.
fn late_row(proposal: &Proposal, judged: &Judged, list: &List, host: &Host) -> Option<Row> {
    let text = escape(&judged.command(host.shell)?).into_owned();
    let is_new = list.rows.iter().all(|row| row.text != text);
    let note = if proposal.guess { "a model's guess" } else { "a model's answer" }.into();
    (is_new && judged.outcome() != Outcome::Refuse).then(|| Row { text, note, tag: Some(tag(judged)) })
}

/// A choice deletes by its nature, whether or not the file that it will be given exists.
fn tag(judged: &Judged) -> (String, Color) {
    let (word, colour) = match judged.risk() {
        Risk::Safe => (Risk::Safe.name(), Color::Green),
        Risk::Dangerous => (Risk::Dangerous.name(), Color::Red),
        _ if judged.stages().any(crate::plan::model::deletes) => ("deletes", Color::Red),
        risk => (risk.name(), Color::Yellow),
    };
    (word.into(), colour)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plan::{Origin, Source};

    #[test]
    fn an_answer_from_another_thread_joins_the_list_and_moves_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let session = crate::request::session_in(folder.path());
        let answer =
            session.answer("clean this folder", &mut crate::ui::Terminal::new(crate::ui::View::Json));
        let guess = Proposal::new(Source::Text("du -sh".into()), Origin::Model);
        let (sender, late) = mpsc::channel();
        let mut news = Some((guess, session.judge().text("du -sh"), sender));
        let (mut keys, mut seen) = ([Key::Down, Key::Char('4'), Key::Enter].into_iter(), Vec::new());
        let show = &mut |_: &Frame, list: &List| {
            seen.push((list.rows.len(), list.selected));
            if let Some((guess, judged, sender)) = news.take() {
                std::thread::spawn(move || sender.send((guess, judged)).unwrap()).join().unwrap();
            }
            Ok(keys.next())
        };
        let taken = Picker { show, host: &session.host, saves: false }.take(&answer, &late, Then::Insert);
        assert!(matches!(taken, Ok(Taken::Late(proposal)) if proposal.origin == Origin::Model));
        assert_eq!(seen, [(3, Some(0)), (4, Some(1)), (4, Some(3))]);
    }
}
