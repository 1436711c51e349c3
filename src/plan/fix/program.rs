//! Mistakes in the name of a program or subcommand, and a script that may not be executed.

use std::os::unix::fs::PermissionsExt;

use super::{Context, Mend, Suspect, lift, near, paths};
use crate::catalog::{Behaviour, Entry, Meaning, Problem, Reach, Stage};
use crate::syntax::{Command, Line};

const NOT_FOUND: i32 = 127;
/// What other systems, or aliases that are common on them, call a program.
const OTHER_NAMES: [(&str, &str); 14] = [
    ("cls", "clear"),
    ("copy", "cp"),
    ("gsed", "sed"),
    ("ifconfig", "ip addr"),
    ("ipconfig", "ip addr"),
    ("la", "ls -A"),
    ("ll", "ls -l"),
    ("md5", "md5sum"),
    ("md5sum", "md5"),
    ("move", "mv"),
    ("open", "xdg-open"),
    ("sha256sum", "shasum -a 256"),
    ("tac", "tail -r"),
    ("xdg-open", "open"),
];

pub fn execute_bit(suspect: &Suspect) -> Option<Mend> {
    let word = suspect.command.words.first()?;
    let name = paths::spelling(word).filter(|name| name.contains('/') && suspect.is_first)?;
    let about = suspect.resolve(&name).metadata().ok()?;
    (about.is_file() && about.permissions().mode() & 0o111 == 0).then(|| Mend {
        command: suspect.command.clone(),
        preparation: Some(Command::new("chmod").arg("+x").arg(word.clone())),
        reason: format!("{name} is not executable"),
    })
}

pub fn other_name(suspect: &Suspect) -> Option<Mend> {
    let typed = suspect.missing_program()?;
    let (_, own) = OTHER_NAMES.iter().find(|(name, _)| *name == typed)?;
    let command = suspect.with(0..1, own.split(' '));
    exists(command.program()?, suspect.context).then(|| Mend::new(command, format!("{typed} is {own} here")))
}

/// `cat src`
pub fn for_folder(suspect: &Suspect) -> Option<Mend> {
    let [program, operand] = &suspect.command.words[..] else { return None };
    let name = paths::spelling(operand).filter(|_| suspect.is_first && program.as_str() == Some("cat"))?;
    suspect
        .resolve(&name)
        .is_dir()
        .then(|| Mend::new(suspect.with(0..1, ["ls"]), format!("{name} is a folder")))
}

/// `unzip a.tar.gz`, `tar -xf a.zip`
pub fn for_archive(suspect: &Suspect) -> Option<Mend> {
    let last = suspect.command.words.len().checked_sub(1)?;
    let name = suspect.word(last).filter(|name| suspect.resolve(name).is_file())?;
    let extracts = |stage: &Stage| stage.means(Meaning::Extract);
    let (own, kind): (&[&str], _) = match (suspect.word(0)?, last) {
        ("unzip", 1) if name.contains(".tar") || name.ends_with(".tgz") => (&["tar", "-xf"], "tar"),
        ("tar", 2) if name.ends_with(".zip") && suspect.stage().is_some_and(extracts) => (&["unzip"], "zip"),
        _ => return None,
    };
    let is_other = kind == "zip" || !name.ends_with(".zip");
    is_other
        .then(|| Mend::new(suspect.with(0..last, own.iter().copied()), format!("{name} is a {kind} archive")))
}

impl<'a> Suspect<'a> {
    fn missing_program(&self) -> Option<&'a str> {
        // With any other status the shell did find it, perhaps as an alias.
        self.word(0).filter(|name| self.failure.allows(NOT_FOUND) && !exists(name, self.context))
    }
}

pub fn mistyped(suspect: &Suspect) -> Option<Mend> {
    let context = suspect.context;
    let typed = suspect.missing_program()?;
    if typed.contains('/') && !typed.starts_with("cd") {
        return None;
    }
    let replace = |words: &[&str], reason| Some(Mend::new(suspect.with(0..1, words.iter().copied()), reason));
    let numbered = format!("{typed}3");
    if context.host.which(&numbered).is_some() {
        return replace(&[&numbered], format!("{typed} is installed as {numbered}"));
    }
    if context.catalog.get(typed).is_some() {
        return None;
    }
    if is_script(suspect, typed) {
        return replace(&[&format!("./{typed}")], format!("{typed} is in this folder, not on PATH"));
    }
    if let Some((program, rest)) = run_together(typed, context) {
        return replace(&[program, rest], format!("a space is missing after {program}"));
    }
    let meant = nearest_program(suspect, typed)?;
    Some(Mend::typo(suspect.with(0..1, [&*meant]), typed, &meant))
}

pub fn subcommand(suspect: &Suspect) -> Option<Mend> {
    let stage = suspect.stage()?;
    let typed = stage.problems.iter().find_map(|problem| match problem {
        Problem::UnknownSubcommand(typed) => Some(typed),
        _ => None,
    })?;
    let meant = near::nearest(typed, suspect.context.catalog.subcommands(&stage.entry.name))?;
    let at = stage.argv.iter().position(|word| word == typed.as_str())?;
    Some(Mend::typo(suspect.with(at..at + 1, [meant]), typed, meant))
}

/// What to tell the user when no rule applies.
pub fn why_not(line: &Line, context: Context) -> String {
    let mut programs = line.commands().filter_map(Command::program);
    match programs.find(|name| context.catalog.get(name).is_some() && !exists(name, context)) {
        Some(name) => format!("{name} is not installed"),
        None => match line.commands().find_map(|command| lift(&command.words, context)?.problems.pop()) {
            Some(problem) => problem.to_string(),
            None => "no rule finds a mistake in that command".into(),
        },
    }
}

fn exists(name: &str, context: Context) -> bool {
    context.host.which(name).is_some() || context.catalog.get(name).is_some_and(is_built_in)
}

fn is_built_in(entry: &Entry) -> bool {
    match entry.behaviour {
        Some(Behaviour::Cd) => true,
        None | Some(Behaviour::Wrapper) => entry.scope == Reach::Shell && entry.pack == "shell",
        Some(_) => false,
    }
}

fn is_script(suspect: &Suspect, name: &str) -> bool {
    let path = suspect.resolve(name);
    let is_executable = |about: std::fs::Metadata| about.permissions().mode() & 0o111 != 0;
    let has_shebang = || {
        let mut start = [0; 2];
        let read =
            std::fs::File::open(&path).and_then(|mut file| std::io::Read::read_exact(&mut file, &mut start));
        read.is_ok() && start == *b"#!"
    };
    path.is_file() && (path.metadata().is_ok_and(is_executable) || has_shebang())
}

/// Splits `cd..`, `ls-la` and `gitstatus`.
fn run_together<'a>(typed: &'a str, context: Context) -> Option<(&'a str, &'a str)> {
    let mut splits = typed.char_indices().skip(2).map(|(at, _)| typed.split_at(at));
    splits.find(|&(program, rest)| {
        let Some(stage) = lift(&[program.into(), rest.into()], context) else { return false };
        let is_argument = match stage.entry.behaviour {
            Some(Behaviour::Cd) => rest.starts_with(['.', '/']) || rest == "-",
            // More letters than that are likelier the name of another program, such as `ssh-keygen`.
            _ => (rest.starts_with('-') && rest.len() <= 4) || stage.entry.name.contains(' '),
        };
        is_argument && stage.problems.is_empty() && exists(program, context)
    })
}

/// Among equally near names, one that the catalogue knows to take these arguments wins, and then the more harmless.
fn nearest_program(suspect: &Suspect, typed: &str) -> Option<String> {
    let context = suspect.context;
    let folders = context.host.path().filter(|folder| folder.is_absolute());
    let installed = folders.flat_map(|folder| paths::names_in(&folder));
    let names = installed.chain(context.catalog.names().map(String::from));
    near::best(names.filter_map(|name| {
        let distance = near::distance(typed, &name).filter(|_| exists(&name, context))?;
        let stage = lift(&suspect.with(0..1, [&*name]).words, context);
        let fit = stage.map(|stage| (!stage.problems.is_empty(), stage.entry.risk));
        Some(((distance, fit.is_none(), fit), name))
    }))
}
