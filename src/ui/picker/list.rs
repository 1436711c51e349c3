//! Rows, the text that narrows them and the one that is selected. What a row means is the caller's business.

use console::Color;

use super::screen::Key;

/// Its texts are escaped already.
#[derive(Clone, Debug, Default)]
pub struct Row {
    pub text: String,
    pub note: String,
    pub tag: Option<(String, Color)>,
}

pub struct List {
    pub rows: Vec<Row>,
    pub typed: String,
    /// An index of `rows`, so that a row which is added never moves it.
    pub selected: Option<usize>,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The answer is one of the rows, and they are numbered.
    Menu,
    /// The answer is the typed text, unless a row is selected.
    Suggestions,
}

impl List {
    pub fn new(kind: Kind, rows: Vec<Row>) -> Self {
        let selected = (kind == Kind::Menu && !rows.is_empty()).then_some(0);
        Self { rows, typed: String::new(), selected, kind }
    }

    /// The rows that hold every typed word, in any letter case. Suggestions that begin with the text come first.
    pub fn shown(&self) -> Vec<usize> {
        let typed = self.typed.to_lowercase();
        let holds = |row: &Row| {
            let text = format!("{} {}", row.text, row.note).to_lowercase();
            typed.split_whitespace().all(|word| text.contains(word))
        };
        let mut shown: Vec<_> = (0..self.rows.len()).filter(|&index| holds(&self.rows[index])).collect();
        if self.kind == Kind::Suggestions {
            shown.sort_by_key(|&index| !self.rows[index].text.starts_with(&self.typed));
        }
        shown
    }

    pub fn press(&mut self, key: Key) {
        match key {
            Key::Up | Key::Down => self.step(key == Key::Down),
            Key::Char(c) => match self.numbered(c) {
                Some(index) => self.selected = Some(index),
                None => self.retype(format!("{}{c}", self.typed)),
            },
            Key::Backspace => {
                let mut rest = self.typed.chars();
                rest.next_back();
                self.retype(rest.collect());
            }
            Key::ClearText => self.retype(String::new()),
            _ => {}
        }
    }

    pub fn retype(&mut self, text: String) {
        self.typed = text;
        self.selected = self.shown().first().copied().filter(|_| self.kind == Kind::Menu);
    }

    /// A digit is a row's number until something has been typed.
    fn numbered(&self, c: char) -> Option<usize> {
        let index = usize::try_from(c.to_digit(10)?.checked_sub(1)?).ok()?;
        (self.kind == Kind::Menu && self.typed.is_empty() && index < self.rows.len()).then_some(index)
    }

    fn step(&mut self, forward: bool) {
        let mut shown = self.shown();
        if !forward {
            shown.reverse();
        }
        let next = shown.iter().skip_while(|&&index| Some(index) != self.selected).nth(1);
        self.selected = next.or(shown.first()).copied();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn row(text: &str) -> Row {
        Row { text: text.into(), ..Row::default() }
    }

    #[test]
    fn keys_move_round_and_typing_narrows() {
        let mut list = List::new(Kind::Menu, ["ls", "du -h", "df -h2"].map(row).into());
        for (key, selected) in [
            (Key::Up, Some(2)),
            (Key::Down, Some(0)),
            (Key::Char('2'), Some(1)),
            (Key::Char('H'), Some(1)),
            (Key::Char('2'), Some(2)),
            (Key::Char('é'), None),
            (Key::Down, None),
            (Key::Backspace, Some(2)),
            (Key::ClearText, Some(0)),
        ] {
            list.press(key);
            assert_eq!(list.selected, selected, "{key:?}");
        }
    }

    #[test]
    fn a_late_row_is_never_selected_unasked() {
        let mut list = List::new(Kind::Menu, vec![row("ls")]);
        list.press(Key::Char('d'));
        list.rows.push(row("du"));
        assert_eq!((list.shown(), list.selected), (vec![1], None));
    }
}
