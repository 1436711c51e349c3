//! The user at a terminal, or the absence of one.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::time::Duration;

use console::{Term, style};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use nix::unistd::{getpgrp, tcgetpgrp};

use super::{escape, explanation, json, json_line, preview, print, report, warn};
use crate::exec::{Refusal, Respondent, Supervisor, Tty};
use crate::interrupt::{Watch, has_input};
use crate::plan::Dialogue;
use crate::request::{Answer, Session, User};
use crate::syntax::Stream;

const FALLBACK_WIDTH: usize = 100;
const TICK_MS: u16 = 100;

/// How an answer is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    Preview,
    Explanation,
    Json,
}

pub struct Terminal {
    view: View,
    spinner: Option<ProgressBar>,
    picks: bool,
}

impl Terminal {
    pub fn new(view: View) -> Self {
        Self { view, spinner: None, picks: false }
    }

    /// For a caller that will offer any choices with [`super::pick`].
    pub fn picking(self, picks: bool) -> Self {
        Self { picks, ..self }
    }

    pub fn width() -> usize {
        Term::stderr().size_checked().map_or(FALLBACK_WIDTH, |(_, columns)| columns.into())
    }

    /// Asks at the terminal itself, so that standard input stays the command's. An error is why there is no reply.
    pub fn ask(prompt: &str) -> Result<String, Refusal> {
        let mut tty = tty().ok_or(Refusal::Absent)?;
        // Inside a widget, keys are not echoed, and those typed while waiting were no answer to this.
        let mut modes = Tty::open().filter(Tty::is_raw);
        modes.iter_mut().for_each(Tty::prepare_question);
        let watch = Watch::start().map_err(|_| Refusal::Absent)?;
        tty.write_all(prompt.as_bytes()).map_err(|_| Refusal::Absent)?;
        let mut reply = Vec::new();
        while !reply.ends_with(b"\n") {
            let is_ready =
                has_input(tty.as_fd(), Duration::from_millis(TICK_MS.into())).map_err(|_| Refusal::Absent)?;
            let mut byte = [0];
            let cut_short = match () {
                () if watch.interrupted() => Refusal::Interrupted,
                () if !is_ready => continue,
                () if tty.read_exact(&mut byte).is_err() => Refusal::No,
                () => {
                    reply.extend(byte);
                    continue;
                }
            };
            let _ = tty.write_all(b"\n");
            return Err(cut_short);
        }
        Ok(String::from_utf8_lossy(&reply).trim().into())
    }
}

impl Respondent for Terminal {
    fn reply(&mut self, prompt: &str) -> Result<String, Refusal> {
        Self::ask(prompt)
    }
}

/// The controlling terminal, unless this is a background job, which would be stopped for reading it.
pub(super) fn tty() -> Option<File> {
    let tty = File::options().read(true).write(true).open("/dev/tty").ok()?;
    (tcgetpgrp(&tty) == Ok(getpgrp())).then_some(tty)
}

impl User for Terminal {
    fn preview(&mut self, answer: &Answer, session: &Session) {
        self.waiting(None);
        let printed = match self.view {
            View::Preview => return report(&preview(answer, session, Self::width())),
            View::Explanation => {
                print(&(preview(answer, session, Self::width()) + &explanation(answer, session)))
            }
            View::Json => print(&json_line(json(answer, session))),
        };
        printed.err().filter(|error| error.kind() != io::ErrorKind::BrokenPipe).into_iter().for_each(warn);
    }
}

impl Dialogue for Terminal {
    fn will_pick(&self) -> bool {
        self.picks && super::picker::can_open()
    }

    fn choose(&mut self, question: &str, options: &[String]) -> Option<usize> {
        self.waiting(None);
        let list: String = options
            .iter()
            .zip(1..)
            .map(|(option, number)| format!("  {number}) {}\n", escape(option)))
            .collect();
        let reply = Self::ask(&format!("{question}\n{list}Number [1]: ")).ok()?;
        let number = if reply.is_empty() { 1 } else { reply.parse::<usize>().ok()? };
        number.checked_sub(1).filter(|&index| index < options.len())
    }

    fn warn(&mut self, text: &str) {
        self.waiting(None);
        warn(text);
    }

    fn waiting(&mut self, on: Option<&str>) {
        if let Some(spinner) = self.spinner.take() {
            spinner.finish_and_clear();
        }
        self.spinner = on.filter(|_| Term::stderr().is_term()).map(|what| {
            let look = ProgressStyle::with_template("  {spinner} {wide_msg:.dim}")
                .unwrap_or_else(|_| ProgressStyle::default_spinner());
            let spinner = ProgressBar::with_draw_target(None, ProgressDrawTarget::stderr()).with_style(look);
            spinner.set_message(escape(what).into_owned());
            spinner.enable_steady_tick(Duration::from_millis(TICK_MS.into()));
            spinner
        });
    }
}

impl Supervisor for Terminal {
    fn output_cut(&mut self, stream: Stream, limit: usize) {
        let what = if stream == Stream::Out { "output" } else { "error output" };
        warn(format_args!(
            "{what} cut after {limit} characters; pipe it, or raise max_output_chars, to see it all"
        ));
    }

    fn ask_to_keep_waiting(&mut self, waited: Duration) {
        let lead = style("oterminus:").for_stderr().yellow();
        let question = format!("{lead} still writing after {} s; keep waiting? [Y/n] ", waited.as_secs());
        let _ = File::options()
            .write(true)
            .open("/dev/tty")
            .and_then(|mut tty| tty.write_all(question.as_bytes()));
    }
}
