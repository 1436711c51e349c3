//! Layers the sources of settings over the defaults.

use std::env;
use std::path::Path;

use serde_json::Value;

use super::kinds::Written;
use super::stricter::union;
use super::table::VARIABLE_PREFIX;
use super::{Definition, Error, Paths, Settings, Source, Unhonoured, file};

/// Keys that describe the file rather than set anything.
const BOOKKEEPING: [&str; 3] = [file::VERSION_KEY, "onboarding_completed", "$schema"];

/// Settings of the Python OTerminus that have no counterpart, with what to do instead.
const RETIRED: [(&str, &str); 4] = [
    ("auto_execute_safe", "commands are always confirmed; pass --yes to skip a y/N"),
    ("deterministic_shortcuts", "the rules always come first; see the setting planner"),
    ("explain_failures", "use `oterminus fix` after a failure"),
    ("failure_explanation_max_chars", "use `oterminus fix` after a failure"),
];

fn variables() -> impl Iterator<Item = (String, String)> {
    env::vars_os()
        .filter(|(name, _)| name.as_encoded_bytes().starts_with(VARIABLE_PREFIX.as_bytes()))
        .map(|(name, value)| (name.to_string_lossy().into_owned(), value.to_string_lossy().into_owned()))
}

impl Settings {
    pub fn load() -> Result<Self, Error> {
        Self::layer(Paths::from_env()?, variables(), Path::new("."))
    }

    /// Loads again as in the folder `start`, and lets `cwd` tighten too.
    pub fn reload(&self, start: &Path, cwd: &Path) -> Result<Self, Error> {
        let mut settings = Self::layer(self.paths.clone(), variables(), start)?;
        if cwd != start {
            settings.enter(cwd)?;
        }
        Ok(settings)
    }

    /// Lets one more folder tighten.
    pub fn enter(&mut self, folder: &Path) -> Result<(), Error> {
        self.tighten_from(folder)?;
        self.derive();
        Ok(())
    }

    fn layer(
        paths: Paths,
        variables: impl Iterator<Item = (String, String)>,
        cwd: &Path,
    ) -> Result<Self, Error> {
        let mut settings = Self::defaults(paths);
        let config = settings.paths.config.clone();
        for (key, value) in file::read(&config)? {
            match settings.definition_in_file(&key, &config) {
                Some(definition) if definition.is_environment_only() => {
                    settings.ignore(&key, &config, format!("only {} counts", definition.variable()));
                }
                Some(definition) => settings.assign(definition, &value, Source::File(config.clone()), cwd)?,
                None => {}
            }
        }
        for (name, value) in variables {
            if let Some(definition) = Definition::with_variable(&name) {
                settings.assign(definition, &value.into(), Source::Variable(name), cwd)?;
            }
        }
        settings.tighten_from(cwd)?;
        settings.derive();
        Ok(settings)
    }

    /// Sets one value. Null and empty text count as not set.
    pub(super) fn assign(
        &mut self,
        definition: &Definition,
        value: &Value,
        place: Source,
        cwd: &Path,
    ) -> Result<(), Error> {
        if value.is_null() || value.as_str().is_some_and(|text| text.trim().is_empty()) {
            return Ok(());
        }
        // A log named in the settings file must not move about with the working directory.
        let base = if let Source::File(file) = &place { file.parent().unwrap_or(cwd) } else { cwd };
        let paths = self.paths.clone();
        if let Err(problem) = (definition.assign)(self, &Written { value, paths: &paths, base, cwd }) {
            return Err(Error::Value { key: definition.key, place, problem });
        }
        self.sources.push((definition.key, place));
        Ok(())
    }

    /// The setting that a key of a JSON file names. Any other key is noted as unhonoured.
    pub(super) fn definition_in_file(&mut self, key: &str, file: &Path) -> Option<&'static Definition> {
        let found = Definition::with_key(key).or_else(|| Definition::named(key).ok());
        if found.is_none() && !BOOKKEEPING.contains(&key) {
            let retired =
                RETIRED.iter().find(|(retired, _)| *retired == key).map(|(_, why)| (*why).to_owned());
            let why = retired.or_else(|| Definition::suggestion(key));
            self.ignore(key, file, why.unwrap_or_else(|| "there is no such setting".into()));
        }
        found
    }

    pub(super) fn ignore(&mut self, key: &str, file: &Path, why: String) {
        self.unhonoured.push(Unhonoured { key: key.to_owned(), file: file.to_owned(), why });
    }

    fn derive(&mut self) {
        if matches!(self.source("history_redact"), Source::Default | Source::Follows(_)) {
            self.history_redact = self.audit_redact;
            self.sources.push(("history_redact", Source::Follows("audit_redact")));
        }
        if let Some(profile) = self.command_profile {
            if self.disabled_command_packs.is_empty() {
                self.sources.push(("disabled_command_packs", Source::Follows("command_profile")));
            }
            let packs: Vec<_> = profile.disabled_packs().iter().map(|pack| (*pack).to_owned()).collect();
            union(&mut self.disabled_command_packs, &packs);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::config::{DEFINITIONS, PolicyMode, Scope, private};

    struct Place(tempfile::TempDir);

    impl Place {
        /// Files are named from a root that holds `home` and `work`.
        fn with(files: &[(&str, &str)]) -> Self {
            let root = tempfile::tempdir().unwrap();
            fs::create_dir(root.path().join("work")).unwrap();
            for (name, text) in files {
                private::write(&root.path().join(name), text.as_bytes()).unwrap();
            }
            Self(root)
        }

        fn path(&self, name: &str) -> std::path::PathBuf {
            self.0.path().canonicalize().unwrap().join(name)
        }

        fn load(&self, cwd: &str, variables: &[(&str, &str)]) -> Result<Settings, Error> {
            let variables =
                variables.iter().map(|(name, value)| (format!("OTERMINUS_{name}"), (*value).into()));
            Settings::layer(Paths::new(Some(self.path("home")), self.path("run")), variables, &self.path(cwd))
        }
    }

    const CONFIG: &str = "home/.oterminus/config.json";

    #[test]
    fn the_environment_overrides_the_file_which_overrides_the_default() {
        let text =
            "\u{feff}{\r\n\"scope\": \"Extended\", \"timeout_seconds\": 5, \"audit_log_path\": \"~/a\"}";
        let place = Place::with(&[(CONFIG, text)]);
        let settings =
            place.load("work", &[("TIMEOUT_SECONDS", " 9"), ("AUDIT_REDACT", "NO"), ("SCOPE", "")]).unwrap();
        assert_eq!(
            (settings.scope, settings.timeout_seconds, settings.history_limit),
            (Scope::Extended, 9, 100)
        );
        assert_eq!(settings.audit_log_path, place.path("home/a"));
        assert!(!settings.history_redact);
        assert_eq!(settings.source("timeout_seconds").to_string(), "OTERMINUS_TIMEOUT_SECONDS");
    }

    #[test]
    fn a_profile_adds_to_the_disabled_packs_and_user_packs_have_names() {
        let place = Place::with(&[
            (CONFIG, r#"{"command_profile": "developer"}"#),
            ("home/.oterminus/packs/Kube.toml", ""),
        ]);
        let settings = place.load("work", &[("DISABLED_COMMAND_PACKS", "Git, kube,")]).unwrap();
        assert_eq!(settings.disabled_command_packs, ["dangerous", "git", "kube", "network"]);
        let error = place.load("work", &[("DISABLED_COMMAND_PACKS", "gti")]).unwrap_err().to_string();
        assert!(error.contains("OTERMINUS_DISABLED_COMMAND_PACKS") && error.contains("\"gti\""), "{error}");
    }

    #[test]
    fn a_saved_file_cannot_allow_dangerous_commands() {
        let settings = Place::with(&[(CONFIG, r#"{"allow_dangerous": true}"#)]).load("work", &[]).unwrap();
        assert!(!settings.allow_dangerous);
        assert_eq!(settings.unhonoured[0].key, "allow_dangerous");
    }

    #[test]
    fn no_value_in_the_working_directory_loosens_or_redirects_anything() {
        let strictest = [
            ("POLICY_MODE", "safe"),
            ("REMOTE_DAILY_CAP", "0"),
            ("COMMAND_PROFILE", "beginner"),
            ("ALLOWED_ROOTS", "."),
        ];
        let values =
            ["true", "false", "dangerous", "extended", "run", "power", "model", "openai", "999", "/", "git"];
        let place = Place::with(&[]);
        let expected = place.load("work", &strictest).unwrap();
        for (definition, value) in
            DEFINITIONS.iter().flat_map(|definition| values.map(|value| (definition, value)))
        {
            fs::write(place.path("work/.env"), format!("export {}='{value}'\n", definition.variable()))
                .unwrap();
            let Ok(settings) = place.load("work", &strictest) else { continue };
            for setting in DEFINITIONS {
                assert_eq!(
                    (setting.value)(&settings),
                    (setting.value)(&expected),
                    "{}={value}",
                    definition.key
                );
            }
        }
    }

    #[test]
    fn the_working_directory_can_tighten() {
        let place = Place::with(&[
            ("work/.env", "B=2\rA=1\rOTERMINUS_POLICY_MODE=safe # careful\r\n"),
            ("work/.oterminus/config.json", r#"{"allowed_roots": ["src", "src/out"], "model": "x"}"#),
            ("work/src/a", ""),
        ]);
        std::os::unix::fs::symlink("/", place.path("work/src/out")).unwrap();
        let settings = place.load("work", &[("ALLOWED_ROOTS", "src")]).unwrap();
        assert_eq!(settings.policy_mode, PolicyMode::Safe);
        assert_eq!(settings.allowed_roots, [place.path("work/src")]);
        assert_eq!(settings.model, None);
    }

    #[test]
    fn in_the_home_folder_the_settings_file_is_not_a_project_file() {
        let place = Place::with(&[(CONFIG, r#"{"policy_mode": "safe"}"#)]);
        assert_eq!(place.load("home", &[("POLICY_MODE", "write")]).unwrap().policy_mode, PolicyMode::Write);
    }
}
