//! The three standard streams of one command.

use std::fs::{File, OpenOptions};
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use nix::errno::Errno;
use nix::fcntl::OFlag;

use crate::syntax::{Redirect, Stream, is_hidden_char};

/// Opens a redirect's file. The error outside says that the whole run is over.
pub type Opener<'a, E> = dyn FnMut(&Path, OpenOptions) -> Result<io::Result<File>, E> + 'a;

pub struct Streams {
    pub input: File,
    pub output: File,
    pub errors: File,
}

impl Streams {
    pub fn inherited() -> io::Result<Self> {
        Ok(Self { input: copy(io::stdin())?, output: copy(io::stdout())?, errors: copy(io::stderr())? })
    }

    pub fn get(&mut self, stream: Stream) -> &mut File {
        match stream {
            Stream::Out => &mut self.output,
            Stream::Err => &mut self.errors,
        }
    }

    /// Applies redirects from left to right. At the first that fails it complains and gives false.
    pub fn redirect<E>(&mut self, redirects: &[Redirect<PathBuf>], open: &mut Opener<E>) -> Result<bool, E> {
        for redirect in redirects {
            let mut options = File::options();
            options.custom_flags(OFlag::O_NOCTTY.bits());
            let (replaced, opened) = match redirect {
                Redirect::Read(path) => (None, self.open(path, options.read(true), open)?),
                Redirect::Write(stream, path) => {
                    (Some(*stream), self.open(path, options.write(true).create(true).truncate(true), open)?)
                }
                Redirect::Append(stream, path) => {
                    (Some(*stream), self.open(path, options.append(true).create(true), open)?)
                }
                Redirect::Join { from, to } => (Some(*from), self.get(*to).try_clone()),
            };
            match (opened, replaced) {
                (Ok(file), Some(stream)) => *self.get(stream) = file,
                (Ok(file), None) => self.input = file,
                (Err(error), _) => {
                    self.complain(
                        redirect.target().map_or(Path::new("redirect"), PathBuf::as_path),
                        &describe(&error),
                    );
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Like a shell's complaint, this follows the redirects that have been made so far.
    pub fn complain(&mut self, subject: &Path, problem: &str) {
        let visible =
            |c: char| if is_hidden_char(c) { c.escape_default().to_string() } else { c.to_string() };
        let subject: String = subject.to_string_lossy().chars().map(visible).collect();
        let _ = self.errors.write_all(format!("oterminus: {subject}: {problem}\n").as_bytes());
    }

    fn open<E>(
        &self,
        path: &Path,
        options: &OpenOptions,
        open: &mut Opener<E>,
    ) -> Result<io::Result<File>, E> {
        // Opened here, these would name our streams and not the command's.
        match path.to_str() {
            Some("/dev/stdin" | "/dev/fd/0") => Ok(self.input.try_clone()),
            Some("/dev/stdout" | "/dev/fd/1") => Ok(self.output.try_clone()),
            Some("/dev/stderr" | "/dev/fd/2") => Ok(self.errors.try_clone()),
            _ => open(path, options.clone()),
        }
    }
}

pub fn copy(stream: impl AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

/// The system's words, without "(os error 2)".
pub fn describe(error: &io::Error) -> String {
    error.raw_os_error().map_or_else(|| error.to_string(), |code| Errno::from_raw(code).desc().into())
}
