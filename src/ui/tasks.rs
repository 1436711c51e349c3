//! Help pages drawn from the task library.

use std::cmp::Reverse;

use super::{columns, count, section};
use crate::catalog::Catalog;
use crate::config::Settings;
use crate::syntax::parse;
use crate::tasks::{Library, Task};

/// How many examples stand for each subject when all are listed.
const SAMPLES: usize = 4;

struct Shown {
    task: &'static Task,
    /// Each request with its line.
    examples: Vec<(String, String)>,
    /// The catalogue's names for the commands of the first.
    commands: Vec<&'static str>,
}

/// The tasks that can be used here: those whose programs are of this platform and in no disabled pack.
pub struct Tasks<'a> {
    library: &'a Library,
    shown: Vec<Shown>,
}

impl<'a> Tasks<'a> {
    pub fn new(library: &'a Library, catalog: &Catalog, settings: &Settings) -> Self {
        let show = |number| {
            let examples = library.examples(number);
            let line = examples
                .first()
                .and_then(|(_, line)| parse(line).ok())
                .map(|parsed| parsed.line)
                .unwrap_or_default();
            let lifted = line.commands().filter_map(|command| {
                let words = command.words.iter().map(|word| word.as_literal().unwrap_or_default());
                catalog.lift(&words.skip_while(|word| word == "sudo").collect::<Vec<_>>())
            });
            let entries: Vec<_> = lifted.map(|stage| stage.entry).collect();
            let is_usable =
                entries.iter().all(|entry| entry.is_on_this_platform() && !settings.disables(&entry.pack));
            let commands = entries.iter().map(|entry| &*entry.name).collect();
            Some(Shown { task: library.task(number).filter(|_| is_usable)?, examples, commands })
        };
        Self { library, shown: library.numbers().filter_map(show).collect() }
    }

    /// Those of a subject, or of a program and its subcommands.
    fn about(&self, topic: &str) -> impl Iterator<Item = &Shown> {
        let is_under = move |name: &&str| {
            name.strip_prefix(topic).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
        };
        self.shown
            .iter()
            .filter(move |shown| shown.task.subject == topic || shown.commands.iter().any(is_under))
    }

    fn subjects(&self) -> Vec<&str> {
        let mut subjects: Vec<_> = self.shown.iter().map(|shown| &*shown.task.subject).collect();
        subjects.dedup();
        subjects
    }

    pub fn subject_list(&self) -> String {
        let row = |subject: &str| {
            let tasks = self.shown.iter().filter(|shown| shown.task.subject == subject).count();
            [
                subject.into(),
                count(tasks as u64, "task"),
                self.library.summary(subject).unwrap_or("from a pack").into(),
            ]
        };
        section("Subjects", &self.subjects().into_iter().map(row).collect::<Vec<_>>())
    }

    /// What each task about the topic does, and one way to ask for it. Empty if there is none.
    pub fn page(&self, topic: &str) -> String {
        let row = |shown: &Shown| {
            [shown.task.does.clone(), shown.examples.first().map(|(ask, _)| ask.clone()).unwrap_or_default()]
        };
        section("Tasks, and how to ask", &self.about(topic).map(row).collect::<Vec<_>>())
    }

    pub fn examples_of(&self, topic: &str) -> String {
        columns("", &self.about(topic).filter_map(Shown::example).collect::<Vec<_>>())
    }

    pub fn example_list(&self) -> String {
        let samples = |subject: &str| {
            let mut shown: Vec<_> = self.shown.iter().filter(|shown| shown.task.subject == subject).collect();
            // The tasks that people ask for most are those with the most examples.
            shown.sort_by_key(|shown| Reverse(shown.examples.len()));
            section(subject, &shown.into_iter().filter_map(Shown::example).take(SAMPLES).collect::<Vec<_>>())
        };
        self.subjects().into_iter().map(samples).collect()
    }
}

impl Shown {
    fn example(&self) -> Option<[String; 2]> {
        self.examples.first().map(|(ask, line)| [ask.clone(), line.clone()])
    }
}
