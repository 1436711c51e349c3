//! Reads a log from its end, so that recent events cost the same however long it is.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;

use memchr::memmem::Finder;

use super::{Error, Event};

const FIRST_READ: usize = 4 << 10;
/// A file is given up after this much with no event in it. No line of ours is half as long.
const MAX_UNREADABLE_BYTES: usize = 2 << 20;

/// Events, newest first. Once it has been read, `skipped` and `failure` say what was missed.
pub struct Tail {
    older_files: std::vec::IntoIter<PathBuf>,
    current: Option<Backwards>,
    line: Vec<u8>,
    needle: Option<Finder<'static>>,
    /// How many torn or foreign lines were passed over.
    pub skipped: usize,
    pub failure: Option<Error>,
}

impl Tail {
    pub(super) fn new(files: Vec<PathBuf>) -> Self {
        Self {
            older_files: files.into_iter(),
            current: None,
            line: Vec::new(),
            needle: None,
            skipped: 0,
            failure: None,
        }
    }

    /// Only the events whose lines hold this text. The others are not parsed.
    pub(super) fn holding(self, text: &str) -> Self {
        Self { needle: Some(Finder::new(text).into_owned()), ..self }
    }

    /// The latest event as it stands in the file.
    pub fn line(&self) -> &[u8] {
        self.line.trim_ascii()
    }

    fn next_in(&mut self, file: &mut Backwards) -> io::Result<Option<Event>> {
        let mut unreadable = 0;
        while unreadable < MAX_UNREADABLE_BYTES
            && let Some(line) = file.previous_line()?
        {
            unreadable += line.len() + 1;
            self.line = line;
            if self.line().is_empty() {
                continue;
            }
            if self.needle.as_ref().is_some_and(|needle| needle.find(&self.line).is_none()) {
                unreadable = if self.line().starts_with(b"{") { 0 } else { unreadable };
                continue;
            }
            match Event::parse(self.line()) {
                Some(event) => return Ok(Some(event)),
                None => self.skipped += 1,
            }
        }
        Ok(None)
    }

    fn advance(&mut self) -> Result<Option<Event>, Error> {
        loop {
            if let Some(mut file) = self.current.take()
                && let Some(event) = self.next_in(&mut file).map_err(Error::io("read", &file.path))?
            {
                self.current = Some(file);
                return Ok(Some(event));
            }
            // Opening a pipe would block.
            let Some(path) = self.older_files.find(|path| path.is_file()) else { return Ok(None) };
            self.current = Some(Backwards::open(path.clone()).map_err(Error::io("read", &path))?);
        }
    }
}

impl Iterator for Tail {
    type Item = Event;

    fn next(&mut self) -> Option<Event> {
        self.advance().map_err(|failure| self.failure = Some(failure)).ok()?
    }
}

struct Backwards {
    path: PathBuf,
    file: File,
    /// The bytes from `start` up to the last line that was returned.
    buffer: Vec<u8>,
    start: u64,
}

impl Backwards {
    fn open(path: PathBuf) -> io::Result<Self> {
        let file = File::open(&path)?;
        // Under the lock, the length never falls in the middle of an event that is being written.
        file.lock_shared().ok();
        let start = file.metadata()?.len();
        file.unlock().ok();
        Ok(Self { path, file, buffer: Vec::new(), start })
    }

    /// An over-long line comes in pieces.
    fn previous_line(&mut self) -> io::Result<Option<Vec<u8>>> {
        loop {
            if let Some(newline) = self.buffer.iter().rposition(|byte| *byte == b'\n') {
                let line = self.buffer.split_off(newline + 1);
                self.buffer.pop();
                return Ok(Some(line));
            }
            if self.start == 0 || self.buffer.len() >= MAX_UNREADABLE_BYTES {
                return Ok(Some(std::mem::take(&mut self.buffer)).filter(|line| !line.is_empty()));
            }
            let length = self.start.min(self.buffer.len().max(FIRST_READ) as u64);
            self.start -= length;
            let mut earlier = vec![0; length as usize];
            self.file.read_exact_at(&mut earlier, self.start)?;
            earlier.append(&mut self.buffer);
            self.buffer = earlier;
        }
    }
}
