//! `oterminus init SHELL`

use clap::Args;

use super::{Name, protect};
use crate::cli::Status;
use crate::config::{Key, Settings};
use crate::syntax::Word;
use crate::ui;

#[derive(Debug, Args)]
pub struct Init {
    /// The shell to print the integration for
    shell: Name,
}

impl Init {
    pub fn run(self) -> anyhow::Result<Status> {
        // This runs in a start-up file, which a mistake in the settings must not break.
        let (key, protects, complaint) = match Settings::load() {
            Ok(settings) => (settings.widget_key, settings.protect, String::new()),
            Err(error) => {
                (Some(Key::DEFAULT), false, format!("oterminus: {}", ui::escape(&error.to_string())))
            }
        };
        let script = match self.shell {
            Name::Zsh => include_str!("../../../shell/oterminus.zsh"),
            Name::Bash => include_str!("../../../shell/oterminus.bash"),
            Name::Fish => include_str!("../../../shell/oterminus.fish"),
        };
        let key = key.map_or("''".into(), |key| self.spell(key));
        let complaint = Word::literal(complaint).render(self.shell.dialect());
        let table = if protects { protect::table(self.shell) } else { String::new() };
        ui::print(&format!("{script}\n_oterminus_load {key} {complaint}\n{table}"))?;
        Ok(Status::Success)
    }

    /// The key as one word for the shell's command that binds keys.
    fn spell(&self, Key { ctrl, alt, base }: Key) -> String {
        let alt = if alt { "\\e" } else { "" };
        let base = if base == ' ' { '@' } else { base };
        match (self.shell, ctrl) {
            (Name::Fish, true) if base == '@' => "ctrl-space".into(),
            (Name::Fish, true) => format!("{alt}\\c{base}"),
            (Name::Fish, false) => format!("{alt}{base}"),
            (Name::Zsh | Name::Bash, true) => format!("'{alt}\\C-{base}'"),
            (Name::Zsh | Name::Bash, false) => format!("'{alt}{base}'"),
        }
    }
}
