//! An interactive shell with the integration loaded.
//!
//! Each shell is the first of its name on `PATH`, so putting another version there tests that version.

use std::fs;
use std::ops::Deref;
use std::time::Duration;

use vt100::Screen;

use super::PATIENCE;
use super::sandbox::Sandbox;
use super::terminal::{CTRL_C, ENTER, Terminal};

pub const PROMPT: &str = "here>";
/// The widget's default key, Ctrl-G.
pub const KEY: &str = "\x07";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shell {
    Zsh,
    Bash,
    Fish,
}

impl Shell {
    pub const ALL: [Self; 3] = [Self::Zsh, Self::Bash, Self::Fish];

    pub fn name(self) -> &'static str {
        self.pick("zsh", "bash", "fish")
    }

    pub fn pick<T>(self, zsh: T, bash: T, fish: T) -> T {
        match self {
            Self::Zsh => zsh,
            Self::Bash => bash,
            Self::Fish => fish,
        }
    }

    /// The line that users put in their start-up file.
    pub fn load(self) -> &'static str {
        self.pick(
            r#"eval "$(oterminus init zsh)""#,
            r#"eval "$(oterminus init bash)""#,
            "oterminus init fish | source",
        )
    }
}

pub struct Session(Terminal);

impl Deref for Session {
    type Target = Terminal;

    fn deref(&self) -> &Terminal {
        &self.0
    }
}

impl Session {
    pub fn start(sandbox: &Sandbox, shell: Shell) -> Self {
        Self::with_startup(sandbox, shell, shell.load())
    }

    /// `startup` follows the setting of the prompt, and must load the integration itself.
    pub fn with_startup(sandbox: &Sandbox, shell: Shell, startup: &str) -> Self {
        let (file, prompt) = shell.pick(
            (".zshrc", format!("PS1='{PROMPT} '")),
            (".bashrc", format!("PS1='{PROMPT} '")),
            (".config/fish/config.fish", format!("function fish_prompt; echo -n '{PROMPT} '; end")),
        );
        let quiet = shell.pick(
            "",
            "",
            "set -g fish_greeting; set -g fish_autosuggestion_enabled 0; function fish_title; end",
        );
        sandbox.write(sandbox.home.join(file), format!("{prompt}\n{quiet}\n{startup}\n"));
        // Without these, fish starts reading every manual page in the background.
        for folder in [".local/share", ".cache"] {
            fs::create_dir_all(sandbox.home.join(folder).join("fish/generated_completions")).unwrap();
        }
        let mut command = sandbox.program(shell.name());
        command.args(shell.pick(&["--no-globalrcs", "-i"][..], &["-i"], &["-i"]));
        let session = Self(Terminal::start(&command));
        session.wait_for_line("");
        session
    }

    /// Waits until the last prompt is followed by exactly this text, and by nothing below it.
    #[track_caller]
    pub fn wait_for_line(&self, line: &str) -> &Self {
        self.wait_until(&format!("the line {line:?}"), |screen| has_line(screen, line));
        self
    }

    /// Drops the line with Ctrl-C. A shell misses one that comes between its drawing and its next read.
    #[track_caller]
    pub fn abandon(&self) -> &Self {
        let is_dropped =
            |_| self.send(CTRL_C).comes_within(Duration::from_secs(2), |screen| has_line(screen, ""));
        let _ = (0..PATIENCE.as_secs() / 2).any(is_dropped);
        self.wait_for_line("")
    }

    #[track_caller]
    pub fn type_line(&self, line: &str) -> &Self {
        self.send(line);
        self.wait_for_line(line)
    }

    /// Types a request and presses the widget's key.
    #[track_caller]
    pub fn ask(&self, request: &str) -> &Self {
        self.type_line(request).press(KEY)
    }

    pub fn press(&self, keys: &str) -> &Self {
        self.send(keys);
        self
    }

    /// Waits for text above the prompt, and then for the line.
    #[track_caller]
    pub fn expect(&self, text: &str, line: &str) -> &Self {
        self.wait_until(&format!("{text:?} above the prompt"), |screen| {
            screen.contents().rsplit_once(PROMPT).is_some_and(|(above, _)| above.contains(text))
        });
        self.wait_for_line(line)
    }

    /// Runs what is on the line, which must not be empty, and waits for the next prompt.
    #[track_caller]
    pub fn enter(&self) -> &Self {
        self.press(ENTER).wait_for_line("")
    }

    #[track_caller]
    pub fn run(&self, line: &str) -> &Self {
        self.type_line(line).enter()
    }

    pub fn close(mut self) {
        self.type_line("exit").press(ENTER);
        self.0.wait_for_exit();
    }
}

/// On the prompt's own row: a preview that is half drawn has the same text on the next.
fn has_line(screen: &Screen, line: &str) -> bool {
    let is_line = |rest: &str| rest.trim_start_matches(' ').trim_end() == line.trim();
    screen.contents().rsplit_once(PROMPT).is_some_and(|(_, rest)| is_line(rest))
}
