//! Whether the user typed a command or English. The first word alone cannot tell: `find`, `make` and `which`
//! are both.

use std::ffi::OsString;

use super::{Context, Source, rules};
use crate::catalog::{Flavour, Kind, Stage, Syntax};
use crate::english::{Sentence, Token, is_form, tokenise};
use crate::ground::Ground;
use crate::syntax::split_assignment;

/// Words that hold a sentence together and are seldom operands.
const FUNCTION_WORDS: &str = "the/an/my/our/of/in/to/for/from/with/without/that/which/is/are/was/were/and/or/but/into/\
    on/this/these/those/than/me/it/its/them/by/what/whats/there/how/as/at/does/did/have/has/am/please/pls/every/\
    each/not/dont/except/under/inside/between/here/where/when/who/been/so/any/everything/only/just";
/// Programs whose names begin ordinary sentences, and whose operands may be any word.
const ENGLISH_NAMES: &str = "which/make/last/who/top/time/watch/test/set/type/free/kill/look/install/open/go/history/\
    read/users/host/date/clear/locate/rename/truncate/zip/split/ping/hostname/uptime/env/shred/sleep/mount/more";
/// Programs that many machines lack, and whose work the rules can do with others.
const OFTEN_ABSENT: &str = "locate/rename/hexdump/tree/md5/sha256/dos2unix";
const KEYWORDS: &str = "for/while/until/if/case/select/function";
/// Evidence lies at the start of a line, and what follows may be a long paste.
const WORDS_READ: usize = 40;

/// One word as a shell would split it.
struct Word<'a> {
    text: &'a str,
    /// Without the text between quotes.
    bare: String,
}

pub fn is_command(input: &str, context: &Context) -> bool {
    let words = split(input);
    let Some((first, operands)) = words.split_first() else { return false };
    if opens_as_shell(first, input) {
        return true;
    }
    let ground = Ground::new(context.host, Flavour::HOST);
    let name = first.text.split([';', '|', '&', '<', '>']).next().unwrap_or_default();
    if name.len() > 1 && name.ends_with([':', ',']) {
        return false;
    }
    let entry = context.catalog.get(name);
    let is_program =
        entry.is_some() || context.host.which(name).is_some() || is_script(name, operands, context);
    let prose = |words: &[Word]| words.iter().filter(|word| word.is_function_word(&ground)).count();
    if entry.is_some_and(|entry| entry.syntax == Syntax::Loose) || name == "printf" {
        // Any words are a valid command, so only the rules can tell `echo hello into a new file a.txt`.
        let may_be_english = name == "echo" && prose(operands) > 0 && !words.iter().any(Word::is_shell);
        return !may_be_english || rules::plan(input, context).is_err();
    }
    if !is_program && first.is_plain() && prose(&words) > 1 {
        return false;
    }
    if let Some(at) = words.iter().position(Word::is_shell) {
        let opens_as_prose =
            !is_program && (at > 2 || is_vocabulary(first, &ground) || first.is_function_word(&ground));
        let before = words.get(1..at).unwrap_or_default();
        let is_sentence = prose(before) > 1
            || (prose(before) == 1 && (at > 2 || !is_program) && !before.iter().any(Word::is_quoted));
        return !(opens_as_prose || is_sentence) || (is_form(ENGLISH_NAMES, name) && at <= 1);
    }
    if !is_program {
        let is_terse = words.len() <= 3
            && words.iter().all(|word| !is_vocabulary(word, &ground) && !word.has_apostrophe());
        return is_terse
            && prose(&words) == 0
            && !name.contains(char::is_uppercase)
            && rules::plan(input, context).is_err();
    }
    let stage = context.catalog.lift(&words.iter().map(Word::value).collect::<Vec<_>>());
    !operands.iter().any(Word::has_apostrophe)
        && !reads_as_english(input, &words, stage.as_ref(), &ground, context)
}

fn opens_as_shell(first: &Word, input: &str) -> bool {
    let is_compound = is_form(KEYWORDS, first.text)
        && ["; do", "; then", ";do", ";then", "esac", "{"].iter().any(|sign| input.contains(sign));
    is_compound
        || first.text.starts_with("./") && !first.text.ends_with('/')
        || first.text.starts_with('(') && (input.ends_with(')') || input.contains(['|', '&', ';', '>']))
        || first.text.starts_with(['>', '<', '{', '[', '$', '!', '\\'])
        || first.text.contains("()") && input.contains('{')
        || split_assignment(first.text.as_ref()).is_some()
}

/// `./run.sh`, but not `logs/app.log last 5 lines`.
fn is_script(name: &str, operands: &[Word], context: &Context) -> bool {
    use std::os::unix::fs::PermissionsExt;
    let is_data = |about: std::fs::Metadata| about.is_dir() || about.permissions().mode() & 0o111 == 0;
    name.contains('/') && (operands.is_empty() || !context.host.cwd.join(name).metadata().is_ok_and(is_data))
}

/// For a line that begins with a program and has no flag or operator.
fn reads_as_english(
    input: &str,
    words: &[Word],
    stage: Option<&Stage>,
    ground: &Ground,
    context: &Context,
) -> bool {
    let program = words[0].text;
    let depth = stage.map_or(1, |stage| stage.entry.name.split(' ').count());
    let is_text = |at: usize| {
        let is_inert = |kind| {
            matches!(
                kind,
                Kind::Text | Kind::Sed | Kind::Awk | Kind::Jq | Kind::Command | Kind::Touch | Kind::Folder
            )
        };
        stage.is_none_or(|stage| {
            stage.operands().any(|arg| arg.words.contains(&at) && arg.kind.is_some_and(is_inert))
        })
    };
    let operands = words.get(depth..).unwrap_or_default();
    let is_pattern = matches!(operands, [_, file] if ground.kind(file.text).is_some())
        && is_text(depth)
        && !is_form(ENGLISH_NAMES, program);
    let has_comma = operands.iter().rev().skip(1).any(|word| word.text.ends_with(',') && word.text.len() > 1);
    if operands.len() > 1
        && !is_pattern
        && (has_comma || operands.iter().any(|word| word.is_function_word(ground)))
    {
        return true;
    }
    let missing = |word: &Word| {
        (word.is_plain() || word.text.parse::<u32>().is_ok()) && ground.kind(word.text).is_none()
    };
    let is_path = |at| {
        stage.is_some_and(|stage| {
            stage.operands().any(|arg| arg.words.contains(&at) && arg.kind == Some(Kind::Read))
        })
    };
    let is_stray = |at, word: &Word| missing(word) && !is_text(at) && (word.is_plain() || is_path(at));
    let strays: Vec<_> =
        words.iter().enumerate().skip(depth).filter(|&(at, word)| is_stray(at, word)).collect();
    if strays.len() > 1 && strays.iter().any(|(_, word)| word.text.len() > 1 && is_vocabulary(word, ground)) {
        return true;
    }
    let is_misfit = stage.is_some_and(|stage| !stage.problems.is_empty());
    let is_wordy = |word: &Word| word.is_plain() && missing(word) && context.host.which(word.text).is_none();
    let is_english_name = is_form(ENGLISH_NAMES, program) || stage.is_none();
    // A subcommand's operands are revisions, targets and units, which are no files.
    let strays = if depth > 1 { Vec::new() } else { strays };
    let is_doubtful = !strays.is_empty()
        || (is_form(OFTEN_ABSENT, program) && context.host.which(program).is_none())
        || (is_english_name && !operands.is_empty() && (is_misfit || operands.iter().any(is_wordy)));
    let is_noun_phrase = is_english_name
        && operands.len() > 1
        && operands.iter().any(|word| is_form("file+/folder+/directory+/line+", word.text) && missing(word));
    let is_question = is_form("which/who/last/top", program)
        && operands.len() > 1
        && (operands.iter().any(|word| is_wordy(word) && is_vocabulary(word, ground))
            || operands.len() > 2
                && operands.iter().all(|word| word.is_plain() && context.host.which(word.text).is_none()));
    is_noun_phrase
        || is_question
        || opens_with_phrasal_verb(words, ground)
        || (depth > 1 && stage.is_some_and(|stage| asks_for_every_path(input, stage, ground, context)))
        || (is_doubtful && rules::plan(input, context).is_ok())
}

/// `git add all` speaks of every file, whereas `git branch all` names a branch. The rules must keep to
/// the subcommand that was typed.
fn asks_for_every_path(input: &str, stage: &Stage, ground: &Ground, context: &Context) -> bool {
    let is_all = |word: &str| is_form("everything/all", word) && ground.kind(word).is_none();
    let keeps_to_it = |source| match source {
        Source::Built(line) => line.render(context.host.shell).starts_with(&stage.entry.name),
        Source::Text(_) => false,
    };
    let paths = stage.operands().filter(|arg| arg.kind.is_some_and(Kind::is_path));
    paths.filter_map(|arg| arg.value.as_ref()?.to_str()).any(is_all)
        && rules::plan(input, context).is_ok_and(|proposal| keeps_to_it(proposal.source))
}

/// `set up a folder`, `kill off the logs`, `make a named pipe`.
fn opens_with_phrasal_verb(words: &[Word], ground: &Ground) -> bool {
    let [verb, particle, object, rest @ ..] = words else { return false };
    // In `look a words.txt`, the `a` is an operand: no article stands before a file's name.
    let is_article = particle.text == "a" && (!rest.is_empty() || ground.kind(object.text).is_none());
    is_form("set/make/kill/look/clear/free/open/read/zip/split", verb.text)
        && (is_article || is_form("up/off/out", particle.text))
}

fn is_vocabulary(word: &Word, ground: &Ground) -> bool {
    word.is_plain() && Sentence::new(tokenise(word.text), ground).is_some_and(|alone| alone.is_vocabulary(0))
}

/// Splits at spaces outside quotes. A quote within a word is an apostrophe unless it follows a sign.
fn split(input: &str) -> Vec<Word<'_>> {
    let mut words = Vec::new();
    let mut rest = input.trim_start();
    while !rest.is_empty() && words.len() < WORDS_READ {
        let (mut quote, mut bare, mut previous) = (None, String::new(), ' ');
        let end = rest.char_indices().find(|&(_, c)| {
            let ends = quote.is_none() && c.is_whitespace() && previous != '\\';
            match quote {
                Some(open) if c == open => quote = None,
                None if c == '"' || (c == '\'' && !previous.is_alphanumeric()) => quote = Some(c),
                None if !ends => bare.push(c),
                _ => {}
            }
            previous = c;
            ends
        });
        let (text, after) = rest.split_at(end.map_or(rest.len(), |(at, _)| at));
        words.push(Word { text, bare });
        rest = after.trim_start();
    }
    // `files > 10mb` compares; it does not redirect.
    for at in 1..words.len() {
        if words[at].text.starts_with(|c: char| c.is_ascii_digit())
            && matches!(words[at - 1].text, ">" | "<" | ">=" | "<=")
        {
            words[at - 1].bare.clear();
        }
    }
    words
}

impl Word<'_> {
    fn is_quoted(&self) -> bool {
        self.text.contains(['"', '\'']) && !self.has_apostrophe()
    }

    fn is_plain(&self) -> bool {
        let word = self.text.trim_end_matches([',', '?', '.']);
        word.starts_with(char::is_alphabetic) && word.chars().all(|c| c.is_alphabetic() || c == '-')
    }

    fn has_apostrophe(&self) -> bool {
        self.bare.contains(['\'', '’']) && !self.bare.contains("\\'") && self.text.matches('\'').count() < 2
    }

    fn is_function_word(&self, ground: &Ground) -> bool {
        self.is_plain()
            && is_form(FUNCTION_WORDS, &Token::word(self.text.trim_end_matches([',', '?', '.'])).key)
            && ground.kind(self.text).is_none()
    }

    /// A flag, an operator or a substitution.
    fn is_shell(&self) -> bool {
        let bare = self.bare.as_str();
        let is_flag = bare.starts_with('-') && bare.len() > 1 && bare != "->";
        let is_comparison =
            bare.trim_start_matches(['>', '<', '=']).starts_with(|c: char| c.is_ascii_digit())
                && bare.starts_with(['>', '<']);
        let is_operator = bare.contains(['|', ';', '<', '>', '`']) && !is_comparison && bare != "->";
        is_flag
            || is_operator
            || bare.contains("&&")
            || bare.contains("$(")
            || bare.contains("${")
            || self.text.starts_with("\"$(")
    }

    fn value(&self) -> OsString {
        self.text.trim_matches(['"', '\'']).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plan::rules::tests::Project;

    #[test]
    fn commands_are_commands_even_when_broken() {
        let project = Project::new();
        let commands = [
            "ls",
            "git reset --hard",
            "git stash",
            "git add notes.txt",
            "git push origin main",
            "git diff main",
            "git branch all",
            "git clean all",
            "grep \"TODO notes.txt",
            "grep error logs/app.log",
            "grep the notes.txt",
            "look a notes.txt",
            "./run.sh",
            "./run.sh in out",
            "FOO=1 make",
            "> f",
            "make test",
            "make all",
            "which find",
            "man find",
            "cp a b",
            "rm cache",
            "cat file",
            "touch file",
            "mkdir files",
            "echo this is the end",
            "ls; pwd",
            "ls&&pwd",
            "cat --no-such-flag notes.txt",
            "frobnicate --fast",
            "terraform apply",
            "git commit -m fix the bug",
            "sort notes.txt",
            "find . -name x",
            "for f in *; do echo $f; done",
            "cat notes.txt | wc -l",
            "unzip archive.zip",
            "dig example.com",
            "cd src",
            "sudo ls",
            "open README.md",
            "chmod +x run.sh",
            "tar tvf a.tar",
            "kill 1234",
            "cat 'my file.txt'",
            "ping example.com",
            "date +%F",
            "cargo test",
            "cut -d' ' -f1 notes.txt",
            "find src",
            "rm app.log",
        ];
        for input in commands {
            assert!(is_command(input, &project.context()), "{input}");
        }
    }

    #[test]
    fn english_is_english_even_after_a_program_name() {
        let project = Project::new();
        let requests = [
            "find all .py files",
            "make run.sh executable",
            "which files mention localhost",
            "ping example.com 4 times",
            "what's in notes.txt",
            "rm docs/bob's ideas.txt",
            "sort data/numbers.txt numerically",
            "last 5 commits",
            "git history of src/app.py",
            "grep for FIXME everywhere",
            "free memory",
            "files > 10mb",
            "clear screen",
            "find python files",
            "kernel version",
            "zip the src folder",
            "top 5 biggest files",
            "go to src",
            ".log files older than 30 days",
            "logs/app.log last 5 lines",
            "show what ls -l does",
            "TODOs",
            "which files in src are missing 'set -e'",
            "find lines with -v in notes.txt",
            "time in tokyo",
            "find frobnicated files",
            "set up src/api/v1 including parents",
            "kill off notes.txt",
            "echo hello into a new file called a.txt",
            "echo the value of PATH",
            "git add everything",
            "git add all",
        ];
        for input in requests {
            assert!(!is_command(input, &project.context()), "{input}");
        }
    }
}
