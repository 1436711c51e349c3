//! A line as the user's own shell reads it, and the spelling by which that shell reads ours as we mean it.

use super::alias::Expander;
use super::lex::{Lexed, Mode, lex};
use super::parse::{assemble, check_characters};
use super::setup::Habit;
use super::{
    Command, Construct, Host, Line, Malformed, Node, Parsed, Part, Pipeline, Script, Shell, When, Word,
    function, grammar, quirks,
};

/// How many functions may cover one another.
const MAX_COVERS: usize = 8;

pub struct Reading {
    /// What will run, with aliases and covering functions replaced.
    pub parsed: Parsed,
    /// Why a name in it could do anything.
    pub opaque: Vec<String>,
    /// What its aliases stand for, where that is news.
    pub notes: Vec<String>,
}

/// As [`Reading`], for text with any structure.
pub struct ScriptReading {
    pub script: Script,
    /// What lies outside even this.
    pub foreign: Vec<Construct>,
    /// The insides of substitutions that aliases bring, unparsed.
    pub nested: Vec<String>,
    pub opaque: Vec<String>,
    pub notes: Vec<String>,
}

impl Reading {
    pub fn is_exact(&self) -> bool {
        self.parsed.foreign.is_empty() && self.opaque.is_empty()
    }
}

impl Host {
    /// Reads text that stands at this shell's prompt. fish's must have passed [`Shell::to_posix`].
    pub fn read(&self, typed: &str) -> Result<Reading, Malformed> {
        let (lexed, opaque, notes) = self.tokens(typed, Mode::Flat)?;
        let mut reading = Reading { parsed: assemble(lexed)?, opaque, notes };
        let Reading { parsed, opaque, notes } = &mut reading;
        let count = parsed.line.pipelines.len();
        for (index, pipeline) in parsed.line.pipelines.iter_mut().enumerate() {
            let length = pipeline.commands.len();
            for (at, command) in pipeline.commands.iter_mut().enumerate() {
                let place =
                    Place { feeds: at + 1 < length, is_first: index == 0, is_followed: index + 1 < count };
                opaque.extend(self.resolve(&mut command.words, place, notes).err().map(is_function));
            }
        }
        parsed.foreign.extend(quirks::of_line(&parsed.line, self));
        Ok(reading)
    }

    /// As [`Self::read`], for text that may have rows, loops, conditionals and substitutions.
    pub fn read_script(&self, typed: &str) -> Result<ScriptReading, Malformed> {
        let (Lexed { tokens, mut foreign, nested, .. }, mut opaque, mut notes) =
            self.tokens(typed, Mode::Script)?;
        let mut flat = Line::default();
        let script = grammar::script(tokens, self.shell == Shell::Fish, &mut |nodes: &mut [Node]| {
            let length = nodes.len();
            for (at, node) in nodes.iter_mut().enumerate() {
                let place = Place { feeds: at + 1 < length, is_first: false, is_followed: true };
                opaque
                    .extend(self.resolve(&mut node.command.words, place, &mut notes).err().map(is_function));
            }
            let commands = nodes.iter().map(|node| node.command.clone()).collect();
            flat.pipelines.push(Pipeline { when: When::Always, commands });
        })?;
        // In a loop, even the last command is followed by another.
        flat.pipelines.push(Pipeline { when: When::Always, commands: Vec::new() });
        foreign.extend(quirks::of_line(&flat, self));
        Ok(ScriptReading { script, foreign, nested, opaque, notes })
    }

    /// The tokens with aliases replaced, why some could not be, and what the others stand for.
    fn tokens(&self, typed: &str, mode: Mode) -> Result<(Lexed, Vec<String>, Vec<String>), Malformed> {
        check_characters(typed)?;
        let mut lexed = lex(typed.trim_start_matches('\n'), mode, self.dialect())?;
        if self.dialect().has(Habit::History) && typed.starts_with('^') {
            lexed.foreign.push(Construct::History);
        }
        let expander = Expander::run(lexed, !typed.ends_with(' '), self);
        let news = expander.used.iter().filter(|(name, text)| !only_adds_colour(name, text));
        let notes = news.map(|(name, text)| format!("{name} is an alias for {}", text.trim())).collect();
        let opaque =
            expander.opaque.iter().map(|name| format!("the alias {name} cannot be checked")).collect();
        Ok((expander.out, opaque, notes))
    }

    /// The text for a line of ours. A word that is a global alias is quoted, and a program whose name the
    /// user has given to something else is called past that. One that only gains flags is left to gain them.
    pub fn spell(&self, line: &Line) -> String {
        let mut line = line.clone();
        for command in line.pipelines.iter_mut().flat_map(|pipeline| &mut pipeline.commands) {
            if self.is_taken(command) {
                let escape = if command.program() == Some("cd") { "builtin" } else { "command" };
                command.words.insert(0, escape.into());
            }
            command.words.iter_mut().for_each(|word| *word = self.guarded(word));
            command.redirects.iter_mut().for_each(|redirect| *redirect = redirect.map(|to| self.guarded(to)));
        }
        line.render(self.shell)
    }

    fn guarded(&self, word: &Word) -> Word {
        let is_short = |text: &str| self.setup.abbreviations.get(text).is_some_and(|short| short.anywhere);
        let text = word.render(self.shell);
        let mut guarded = word.clone();
        if self.setup.globals.contains_key(&text) || is_short(&text) {
            guarded = Word::default();
            let quoted = if word.as_str() == Some(&text) { format!("'{text}'") } else { format!("{text}''") };
            guarded.push(Part::Foreign(quoted));
        }
        guarded
    }

    fn is_taken(&self, command: &Command) -> bool {
        let is_short = |name: &str| command.words.len() == 1 && self.setup.abbreviations.contains_key(name);
        let name = command.program().filter(|name| self.setup.defines(name) || is_short(name));
        let Some(name) = name.filter(|name| *name == "cd" || self.which(name).is_some()) else {
            return false;
        };
        let Ok(reading) = self.read(&Command::new(name).render(self.shell)) else { return true };
        let programs: Vec<_> = reading.parsed.line.commands().map(Command::program).collect();
        !reading.is_exact() || programs != [Some(name)]
    }

    /// Takes off the words that only steer the shell, and looks through functions. `Err` names one that it cannot.
    fn resolve(&self, words: &mut Vec<Word>, place: Place, notes: &mut Vec<String>) -> Result<(), String> {
        let mut covers = 0;
        let is_zsh = self.shell == Shell::Zsh;
        while let Some(name) = words.first().and_then(Word::as_str).filter(|_| self.shell != Shell::Posix) {
            let next = words.get(1).map(|word| word.as_str().unwrap_or("-"));
            match (name, next, self.setup.functions.get(name)) {
                ("oterminus", ..) => break,
                (_, _, Some(body)) => {
                    let name = name.to_owned();
                    let body = body.as_deref().filter(|_| covers < MAX_COVERS);
                    let inner = body.and_then(|body| self.uncover(words, body, place)).ok_or(name.clone())?;
                    let mut added = inner.iter().filter(|word| !words.contains(word));
                    if covers == 0 && !added.all(|word| word.as_str().is_some_and(is_quiet)) {
                        let text = Command::default().args(inner.clone()).render(self.shell);
                        notes.push(format!("{name} is a function that runs {text}"));
                    }
                    (*words, covers) = (inner, covers + 1);
                }
                ("nocorrect", Some(_), _) if is_zsh => drop(words.remove(0)),
                ("noglob", Some(_), _) if is_zsh => *words = words[1..].iter().map(Word::unglobbed).collect(),
                ("time", Some(_), _) => {
                    let mut timed = words.split_off(1);
                    let resolved = self.resolve(&mut timed, place, notes);
                    words.append(&mut timed);
                    return resolved;
                }
                // zsh's `command cd` looks for a program.
                ("command", Some("cd"), _) if self.shell != Shell::Bash => return Err("command cd".into()),
                ("command", Some(next), _) | ("builtin", Some(next @ "cd"), _) if !next.starts_with('-') => {
                    words.remove(0);
                    break;
                }
                _ => break,
            }
        }
        Ok(())
    }

    fn uncover(&self, call: &[Word], body: &str, place: Place) -> Option<Vec<Word>> {
        // A cover with several ways may report success where its command failed, and one of `cd` may find another
        // folder for a name that is none, as grml's does. Later commands can rest only on a `cd` that must succeed.
        if place.is_followed && body.trim().trim_end_matches(';').contains(['\n', ';', '|']) {
            let is_open =
                |word: &Word| word.as_str().is_some_and(|path| self.cwd.join(path).join(".").is_dir());
            let (name, rest) = call.split_first()?;
            (place.is_first && name.as_str() == Some("cd") && rest.iter().all(is_open)).then_some(())?;
        }
        let is_function = |name: &str| self.setup.functions.contains_key(name);
        function::uncover(call, body, place.feeds, self.dialect(), is_function)
    }
}

/// Where a command stands in its line.
#[derive(Clone, Copy)]
struct Place {
    feeds: bool,
    is_first: bool,
    is_followed: bool,
}

fn is_function(name: String) -> String {
    format!("{name} is a function in your shell, which could do anything")
}

/// Most systems ship such aliases for `ls` and `grep`, and a note on every line would be noise.
fn only_adds_colour(name: &str, alias: &str) -> bool {
    alias.split_whitespace().filter(|word| !is_quiet(word)).eq([name])
}

fn is_quiet(word: &str) -> bool {
    ["--color", "--exclude-dir"].iter().any(|flag| word.starts_with(flag))
        || ["command", "builtin", "nocorrect", "-G"].contains(&word)
}
