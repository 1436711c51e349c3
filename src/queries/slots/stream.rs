//! A pipeline under construction, whose first command is handed the files.

use super::path::Named;
use crate::ground::Ground;
use crate::queries::build::cmd;
use crate::syntax::{Command, Line, Redirect, Word};

pub struct Stream {
    /// Files that no command has been given yet.
    files: Vec<Word>,
    line: Line,
    is_gnu: bool,
}

impl Stream {
    /// Compressed files are read through `gzip`.
    pub fn of(files: &[Named], ground: &Ground) -> Self {
        let words = files.iter().map(Named::word).collect();
        let stream = Self { files: words, line: Line::default(), is_gnu: ground.is_gnu() };
        match files.iter().filter(|file| file.ends_with(&[".gz"])).count() {
            0 => stream,
            all if all == files.len() => stream.then(cmd("gzip -dc")),
            _ => stream.then(cmd("gzip -dcf")),
        }
    }

    pub fn from(line: impl Into<Line>, ground: &Ground) -> Self {
        Self { files: Vec::new(), line: line.into(), is_gnu: ground.is_gnu() }
    }

    pub fn is_untouched(&self) -> bool {
        !self.files.is_empty()
    }

    pub fn then(mut self, command: Command) -> Self {
        let command = command.args(std::mem::take(&mut self.files));
        Self { line: self.line.pipe(command), ..self }
    }

    /// For a command that takes no file operands.
    pub fn feed(mut self, command: Command) -> Self {
        match self.files.len() {
            0 => self.then(command),
            1 => {
                let file = self.files.remove(0);
                self.then(command.redirect(Redirect::Read(file)))
            }
            _ => self.then(cmd("cat")).then(command),
        }
    }

    pub fn reversed(self) -> Self {
        let program = if self.is_gnu { "tac" } else { "tail -r" };
        self.then(cmd(program))
    }

    pub fn finish(self) -> Line {
        if self.is_untouched() { self.then(cmd("cat")).line } else { self.line }
    }
}
