//! Every file that a line changes, in the picker's frame. One that is unticked is spared.

use console::style;

use super::layout::{Frame, nothing_fits};
use super::screen::{Key, Picture, Screen, Size};
use super::{Left, Then};
use crate::judge::{Fate, Item, Judged, Outcome};
use crate::request::{Answer, Session, can_spare};
use crate::syntax::Host;
use crate::ui::escape;
use crate::ui::items::{self, Extent, Row, Table};
use crate::ui::layout::{INDENT, dim};
use crate::ui::text::{count, number};

/// Follows the name of the key.
pub const LISTS_ALL: &str = "to list all and spare some";

const MOST_ROWS: usize = 15;
const DIFF_LINES: usize = 4;
const MARGIN: usize = "> [x] ".len();

struct Checklist<'a> {
    items: Vec<Item<'a>>,
    /// The room for each row's label.
    margin: usize,
    is_spared: Vec<bool>,
    /// Whether the line can be rewritten at all.
    has_ticks: bool,
    typed: String,
    /// The places in `items` of those that hold the typed text, and the place among these of the selected one.
    shown: Vec<usize>,
    at: usize,
}

/// What has come of the ticks as they are.
enum Rewriting {
    Needless,
    /// It waits for a pause in the typing.
    Due,
    Done(Box<Answer>),
    Impossible(&'static str),
}

/// Whether an answer has a list worth opening.
pub fn has_files(answer: &Answer) -> bool {
    let has_several = |judged: &Judged| judged.effects().lost.len() > 1 || judged.effects().list.len() > 1;
    answer.judged().is_some_and(|judged| judged.outcome() != Outcome::Refuse && has_several(judged))
}

/// Gives the answer that spares what was unticked, if anything was. `None` if there is no list, or no terminal.
pub fn browse(answer: &Answer, session: &Session, then: Then) -> Option<Result<Option<Answer>, Left>> {
    let mut screen = has_files(answer).then(Screen::open)??;
    let whole = session.whole_verdict(answer);
    let judged = whole.as_ref().or(answer.judged())?;
    let mut list = Checklist::of(judged);
    let (mut rewriting, mut diff) = (Rewriting::Needless, None);
    loop {
        let drawn = screen.draw(|size| {
            let table = Table {
                judged,
                host: &session.host,
                width: size.columns.saturating_sub(MARGIN + 1),
                extent: Extent::Short,
            };
            if diff.as_ref().is_none_or(|(of, _)| *of != (list.selected(), size)) {
                let lines = list.selected().map(|index| table.diff(&list.items[index], DIFF_LINES));
                diff = Some(((list.selected(), size), lines.unwrap_or_default()));
            }
            list.picture(&table, &rewriting, diff.as_ref().map_or(&[], |(_, lines)| lines), then, size)
        });
        let key = match drawn.and_then(|()| screen.key()) {
            Ok(Some(Key::Escape)) => return Some(Err(Left::Escaped)),
            Ok(Some(Key::Interrupt)) | Err(_) => return Some(Err(Left::Interrupted)),
            Ok(key) => key,
        };
        if matches!((key, &rewriting), (None | Some(Key::Enter), Rewriting::Due)) {
            rewriting = list.rewritten(answer, judged, session);
        }
        rewriting = match (key, rewriting) {
            (Some(Key::Enter), Rewriting::Needless) => return Some(Ok(None)),
            (Some(Key::Enter), Rewriting::Done(answer)) => return Some(Ok(Some(*answer))),
            (Some(key), _) if list.press(key, &session.host) => Rewriting::Due,
            (_, as_before) => as_before,
        };
    }
}

impl<'a> Checklist<'a> {
    fn of(judged: &'a Judged) -> Self {
        let items = judged.items();
        let (is_spared, shown) = (vec![false; items.len()], (0..items.len()).collect());
        Self {
            margin: items::label_width(&items),
            items,
            is_spared,
            has_ticks: can_spare(judged),
            typed: String::new(),
            shown,
            at: 0,
        }
    }

    fn selected(&self) -> Option<usize> {
        self.shown.get(self.at).copied()
    }

    /// Whether a tick changed.
    fn press(&mut self, key: Key, host: &Host) -> bool {
        let (last, typed) = (self.shown.len().saturating_sub(1), self.typed.len());
        match key {
            Key::Char(' ') | Key::Tab => return self.toggle(self.at..self.shown.len().min(self.at + 1)),
            Key::ToggleAll => return self.toggle(0..self.shown.len()),
            Key::Up => self.at = self.at.checked_sub(1).unwrap_or(last),
            Key::Down => self.at = if self.at < last { self.at + 1 } else { 0 },
            Key::PageUp => self.at = self.at.saturating_sub(MOST_ROWS),
            Key::PageDown => self.at = last.min(self.at + MOST_ROWS),
            Key::Char(c) => self.typed.push(c),
            Key::Backspace => _ = self.typed.pop(),
            Key::ClearText => self.typed.clear(),
            _ => {}
        }
        if self.typed.len() != typed {
            self.narrow(host);
        }
        false
    }

    /// Unticks these rows, or ticks them if none is ticked.
    fn toggle(&mut self, rows: std::ops::Range<usize>) -> bool {
        let rows = if self.has_ticks { &self.shown[rows] } else { &[] };
        let spares = rows.iter().any(|&index| !self.is_spared[index]);
        rows.iter().for_each(|&index| self.is_spared[index] = spares);
        !rows.is_empty()
    }

    fn narrow(&mut self, host: &Host) {
        let typed = self.typed.to_lowercase();
        let holds =
            |path: &std::path::Path| host.shorten(path).to_string_lossy().to_lowercase().contains(&typed);
        let fits = |item: &Item| holds(item.path) || item.to.is_some_and(holds);
        (self.shown, self.at) =
            ((0..self.items.len()).filter(|&index| fits(&self.items[index])).collect(), 0);
    }

    fn rewritten(&self, answer: &Answer, judged: &Judged, session: &Session) -> Rewriting {
        let ticks = || self.items.iter().zip(&self.is_spared);
        let spared: Vec<_> =
            ticks().filter(|(_, is_spared)| **is_spared).map(|(item, _)| item.path).collect();
        if spared.is_empty() {
            return Rewriting::Needless;
        } else if spared.len() == self.items.len() {
            return Rewriting::Impossible("nothing is left to do");
        }
        match session.sparing(answer, judged, &spared) {
            Some(answer) => Rewriting::Done(answer.into()),
            None => {
                Rewriting::Impossible("this command cannot be rewritten to spare just those; edit it instead")
            }
        }
    }

    fn picture(
        &self,
        table: &Table,
        rewriting: &Rewriting,
        diff: &[String],
        then: Then,
        size: Size,
    ) -> Picture {
        let (all, spared) = (self.items.len() as u64, self.is_spared.iter().filter(|&&is| is).count() as u64);
        let prompt = match spared {
            0 => format!("{}; type to narrow:", count(all, "item")),
            _ => format!("{} of {}:", number(all - spared), count(all, "item")),
        };
        let command = |judged: &Judged| judged.command(table.host.shell).unwrap_or_default();
        let status = match rewriting {
            Rewriting::Needless if !self.has_ticks => {
                "not all of its changes are known, so none can be spared".into()
            }
            Rewriting::Needless => String::new(),
            Rewriting::Due => "…".into(),
            Rewriting::Done(answer) => escape(&answer.judged().map(command).unwrap_or_default()).into(),
            Rewriting::Impossible(why) => (*why).into(),
        };
        let enter = if then == Then::Insert { "Enter inserts" } else { "Enter previews" };
        let keys = ["Space spares", enter, "Esc leaves", "Ctrl-T spares all"];
        let keys = if self.has_ticks { &keys[..] } else { &keys[2..3] };
        let frame = Frame { prompt: &prompt, remark: "", status: &status, keys };
        // Room for the diff is kept on every row, so that the rows stay where they are.
        let mut detail: Vec<_> = diff.iter().map(|line| format!("    {line}")).collect();
        if self.items.iter().take(MOST_ROWS).any(|item| item.fate == Fate::Edit) && size.rows > 4 * DIFF_LINES
        {
            detail.resize(detail.len().max(DIFF_LINES + 1), String::new());
        }
        detail.splice(..0, self.cut_name(table, size.columns.saturating_sub(INDENT.len() + 1)));
        frame.around(&self.typed, detail, 1, size, |room| self.rows(table, room.min(MOST_ROWS)))
    }

    /// The selected row's name in full, if the row may have lost some of it.
    fn cut_name(&self, table: &Table, width: usize) -> Vec<String> {
        let Some(row) = self.selected().map(|index| Row::from(&self.items[index])) else { return Vec::new() };
        let name = table.name(&row);
        let is_cut = !self.narrowed(table).row(&row, table.column(&[row]), true)[0].contains(&name);
        let chars: Vec<_> = name.chars().filter(|_| is_cut).collect();
        chars.chunks(width.max(1)).map(|piece| dim(&String::from_iter(piece))).collect()
    }

    /// The table, without the room that labels take.
    fn narrowed<'t>(&self, table: &Table<'t>) -> Table<'t> {
        Table { width: table.width.saturating_sub(self.margin), ..*table }
    }

    /// The page that holds the selected row, in at most `room` lines.
    fn rows(&self, table: &Table, room: usize) -> Vec<String> {
        let (margin, table) = (self.margin, self.narrowed(table));
        let first = (self.at + 1).saturating_sub(room);
        let page: Vec<_> =
            self.shown.iter().skip(first).take(room).map(|&index| Row::from(&self.items[index])).collect();
        let column = table.column(&page);
        let lines = |(place, row): (usize, &Row)| {
            let index = self.shown[first + place];
            let tick = if !self.has_ticks {
                "   "
            } else if self.is_spared[index] {
                "[ ]"
            } else {
                "[x]"
            };
            let start = match first + place == self.at {
                true => style(format!("> {tick} ")).for_stderr().cyan().bold().to_string(),
                false => dim(&format!("  {tick} ")),
            };
            let label = if margin > 0 { items::label(self.items[index].fate) } else { "" };
            let starts = [start + &dim(&format!("{label:margin$}")), " ".repeat(MARGIN + margin)];
            starts.into_iter().zip(table.row(row, column, true)).map(|(start, line)| start + &line).collect()
        };
        let mut rows: Vec<Vec<String>> = page.iter().enumerate().map(lines).collect();
        // Some rows take two lines. Those after the selected one go first.
        let mut selected = self.at - first;
        while rows.len() > 1 && rows.iter().map(Vec::len).sum::<usize>() > room {
            let gone = if rows.len() > selected + 1 { rows.len() - 1 } else { 0 };
            selected -= usize::from(gone < selected);
            rows.remove(gone);
        }
        if rows.is_empty() { vec![nothing_fits()] } else { rows.concat() }
    }
}
