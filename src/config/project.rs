//! Settings from the working directory and the folders above it. Anyone can write those files, so they only ever tighten.

use std::fs;
use std::path::Path;

use serde_json::Value;

use super::table::VARIABLE_PREFIX;
use super::{Definition, Error, Settings, Source, file};

const ONLY_TIGHTENS: &str = "a file in the working directory can only tighten the policy";

impl Settings {
    /// The outermost folder goes first, so that an inner one cannot set roots beside those of the project.
    pub(super) fn tighten_from(&mut self, cwd: &Path) -> Result<(), Error> {
        let cwd = std::path::absolute(cwd).unwrap_or_else(|_| cwd.into());
        let folders: Vec<_> = cwd.ancestors().collect();
        folders.into_iter().rev().try_for_each(|folder| self.tighten_from_one(folder))
    }

    fn tighten_from_one(&mut self, folder: &Path) -> Result<(), Error> {
        // `.env` is often a Python environment or a password manager's pipe, which must not be opened.
        let dotenv = folder.join(".env");
        if dotenv.is_file() {
            // The file belongs to other programs too, so its size has no limit, and being unreadable is no error.
            let bytes =
                fs::read(&dotenv).inspect_err(|cause| self.ignore("everything", &dotenv, cause.to_string()));
            let text = file::decode(&bytes.unwrap_or_default());
            for (name, value) in text.lines().filter_map(assignment) {
                match Definition::with_variable(name) {
                    Some(definition) => self.tighten(definition, &value.into(), &dotenv, folder)?,
                    None => self.ignore(name, &dotenv, ONLY_TIGHTENS.into()),
                }
            }
        }
        if let Some(config) = self.paths.project_config(folder).filter(|config| config.is_file()) {
            for (key, value) in file::read(&config)? {
                if let Some(definition) = self.definition_in_file(&key, &config) {
                    self.tighten(definition, &value, &config, folder)?;
                }
            }
        }
        Ok(())
    }

    fn tighten(
        &mut self,
        definition: &Definition,
        value: &Value,
        file: &Path,
        cwd: &Path,
    ) -> Result<(), Error> {
        let Some(tighten) = definition.tighten else {
            self.ignore(definition.key, file, ONLY_TIGHTENS.into());
            return Ok(());
        };
        let place = Source::Project(file.to_owned());
        let mut asked = self.clone();
        asked.assign(definition, value, place.clone(), cwd)?;
        let before = (definition.value)(self);
        tighten(self, &asked);
        let after = (definition.value)(self);
        // A value that was granted is pinned even if it is no change, so that it stops following another.
        if after != before || (after == (definition.value)(&asked) && *asked.source(definition.key) == place)
        {
            self.sources.push((definition.key, place));
        } else if after != (definition.value)(&asked) {
            self.ignore(definition.key, file, ONLY_TIGHTENS.into());
        }
        Ok(())
    }
}

/// Reads one of our variables from a line such as `export NAME="value" # remark`.
fn assignment(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start();
    let (name, value) = line.strip_prefix("export ").unwrap_or(line).split_once('=')?;
    let (name, value) = (name.trim(), value.trim());
    let quoted = ['"', '\''].into_iter().find_map(|quote| value.strip_prefix(quote)?.split_once(quote));
    let (value, _remark) = quoted.or_else(|| value.split_once(" #")).unwrap_or((value, ""));
    name.starts_with(VARIABLE_PREFIX).then_some((name, value))
}
