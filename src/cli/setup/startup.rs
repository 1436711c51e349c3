//! The line in a shell's start-up file that loads the widget.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Context;
use clap::ValueEnum;
use nix::unistd::Pid;

use crate::cli::shell::Name;
use crate::config::private;
use crate::judge::probe;
use crate::syntax::Host;

const PATIENCE: Duration = Duration::from_secs(2);

/// The shell at whose prompt this runs, then the login shell, as far as there are widgets for them.
pub fn shells(host: &Host) -> Vec<Name> {
    let login = host.var("SHELL").and_then(|path| named(path.to_str()?));
    let mut shells: Vec<_> = calling_shell(host).into_iter().chain(login).collect();
    shells.dedup();
    shells
}

/// `-zsh` is a login shell.
fn named(program: &str) -> Option<Name> {
    Name::from_str(program.rsplit('/').next()?.trim_start_matches('-'), false).ok()
}

/// The parent process, unless that runs a script, which says nothing of the user's taste.
fn calling_shell(host: &Host) -> Option<Name> {
    let parent = Pid::parent().to_string();
    let by_ps = || {
        let mut ps = probe::command(&host.which("ps")?, &host.cwd, &[]);
        Some(probe::run(ps.args(["-o", "args=", "-p", &parent]), Instant::now() + PATIENCE)?.bytes)
    };
    let line = fs::read(format!("/proc/{parent}/cmdline")).ok().or_else(by_ps)?;
    let line = String::from_utf8_lossy(&line).replace('\0', " ");
    let words: Vec<_> = line.split_whitespace().collect();
    let takes_file = |word: &str| ["--rcfile", "--init-file"].contains(&word);
    let is_script = words.windows(2).any(|pair| !pair[1].starts_with('-') && !takes_file(pair[0]));
    named(words.first()?).filter(|_| !is_script)
}

pub struct Startup {
    pub file: PathBuf,
    pub line: &'static str,
}

impl Startup {
    pub fn of(shell: Name, host: &Host) -> anyhow::Result<Self> {
        let home = host.home.clone().context("there is no home folder; set HOME")?;
        let folder = |name| host.var(name).map(PathBuf::from).filter(|folder| folder.is_absolute());
        let (file, line) = match shell {
            Name::Zsh => {
                (folder("ZDOTDIR").unwrap_or(home).join(".zshrc"), r#"eval "$(oterminus init zsh)""#)
            }
            Name::Bash => (bash_file(&home), r#"eval "$(oterminus init bash)""#),
            Name::Fish => {
                let config = folder("XDG_CONFIG_HOME").unwrap_or_else(|| home.join(".config"));
                (config.join("fish/config.fish"), "oterminus init fish | source")
            }
        };
        Ok(Self { file, line })
    }

    /// Any wording counts, so that a line the user wrote or changed is not doubled.
    pub fn loads_widget(&self) -> anyhow::Result<bool> {
        let loads = |line: &str| !line.trim_start().starts_with('#') && line.contains("oterminus init");
        Ok(String::from_utf8_lossy(&self.read()?).lines().any(loads))
    }

    pub fn add(&self) -> anyhow::Result<()> {
        let gap = if self.read()?.last().is_none_or(|&last| last == b'\n') { "" } else { "\n" };
        let append = || {
            self.file.parent().map(fs::create_dir_all).transpose()?;
            let mut file = OpenOptions::new().append(true).create(true).open(&self.file)?;
            file.write_all(format!("{gap}{}\n", self.line).as_bytes())
        };
        append().with_context(|| {
            format!("add `{}` to {} yourself, as it cannot be written", self.line, self.file.display())
        })
    }

    /// Takes out only the line as [`Self::add`] writes it. False if there was none.
    pub fn remove(&self) -> anyhow::Result<bool> {
        let before = self.read()?;
        let lines = before.split_inclusive(|&byte| byte == b'\n');
        let after =
            lines.filter(|line| line.trim_ascii_end() != self.line.as_bytes()).collect::<Vec<_>>().concat();
        if after != before {
            self.replace(&after).with_context(|| format!("cannot rewrite {}", self.file.display()))?;
        }
        Ok(after != before)
    }

    /// Keeps the file's mode, and any link to it from a dotfiles repository.
    fn replace(&self, content: &[u8]) -> io::Result<()> {
        let mode = fs::metadata(&self.file)?.permissions();
        private::write(&self.file, content)?;
        fs::set_permissions(&self.file, mode)
    }

    fn read(&self) -> anyhow::Result<Vec<u8>> {
        match fs::read(&self.file) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
            read => read.with_context(|| format!("cannot read {}", self.file.display())),
        }
    }
}

/// Terminals on macOS start login shells, which read the first profile that exists and no `.bashrc`.
fn bash_file(home: &Path) -> PathBuf {
    if !cfg!(target_os = "macos") {
        return home.join(".bashrc");
    }
    let profiles = [".bash_profile", ".bash_login", ".profile"].map(|name| home.join(name));
    profiles.iter().find(|file| file.exists()).unwrap_or(&profiles[0]).clone()
}
