//! The commands in a code block.

use super::{Programs, Work};
use crate::syntax::split_assignment;

const SHELLS: &[&str] = &["sh", "bash", "zsh", "ksh", "shell", "shellscript", "shell-script"];
const SESSIONS: &[&str] = &["console", "shell-session", "sh-session", "shellsession", "terminal"];
const UNLABELLED: &[&str] = &["", "text", "txt", "plain", "plaintext", "none"];
const OPENERS: &[&str] = &["if", "for", "while", "until", "case", "{"];
const CLOSERS: &[&str] = &["fi", "done", "esac", "}"];
/// A command follows these with no `;` between.
const LEADERS: &[&str] = &["do", "then", "else", "{", "("];

pub struct Entry {
    pub work: Work,
    /// The comment above it.
    pub comment: String,
    /// Its line within the block, from 0.
    pub offset: usize,
}

/// `None` if the block is not shell. One that may be output is shell only by its label or its prompts.
pub fn read(info: &str, text: &str, may_be_output: bool, programs: Programs) -> Option<Vec<Entry>> {
    let language =
        info.split([' ', ',', '{', '}', '.', ':']).find(|word| !word.is_empty()).unwrap_or_default();
    [SHELLS, SESSIONS, UNLABELLED].iter().find(|names| names.contains(&language))?;
    let has_prompts = text.lines().any(|line| after_prompt(line).is_some());
    let entries = entries(text, has_prompts);
    let is_command = |entry: &&Entry| looks_like_command(entry.work.text(), programs);
    let seems_shell = || {
        let most = entries.iter().filter(is_command).count() * 2 > entries.len();
        !may_be_output && most && entries.first().is_some_and(|first| is_command(&first))
    };
    let is_shell = !entries.is_empty() && (has_prompts || SHELLS.contains(&language) || seems_shell());
    is_shell.then(|| entries.into_iter().filter(|entry| !is_shell_option(entry.work.text())).collect())
}

/// A run stops at a failure anyway, and at a prompt `set -e` would end the user's shell.
fn is_shell_option(command: &str) -> bool {
    let is_strictness = |word: &str| {
        ["pipefail", "errexit", "nounset", "xtrace"].contains(&word)
            || word.strip_prefix(['-', '+']).is_some_and(|flags| flags.chars().all(|c| "euxoE".contains(c)))
    };
    command.strip_prefix("set ").is_some_and(|rest| rest.split_whitespace().all(is_strictness))
}

/// `$ ls`, `% ls` or `me@box:~$ ls`.
fn after_prompt(line: &str) -> Option<&str> {
    let (prompt, command) = line.trim_start().split_once(' ')?;
    (prompt == "$" || prompt == "%" || (prompt.contains('@') && prompt.ends_with(['$', '#'])))
        .then_some(command)
}

fn entries(text: &str, has_prompts: bool) -> Vec<Entry> {
    let (mut entries, mut comment) = (Vec::new(), String::new());
    let mut lines = text.lines().enumerate();
    while let Some((offset, line)) = lines.next() {
        let line = line.trim_start();
        if let Some(remark) = line.strip_prefix('#') {
            comment = if remark.starts_with('!') { String::new() } else { remark.trim().into() };
            continue;
        }
        let first = if has_prompts { after_prompt(line) } else { Some(line) };
        let Some(first) = first.filter(|first| !without_comment(first).is_empty()) else {
            comment.clear();
            continue;
        };
        let mut rest =
            lines.by_ref().map(|(_, line)| line.strip_prefix("> ").filter(|_| has_prompts).unwrap_or(line));
        entries.push(Entry { work: gather(first, &mut rest), comment: comment.clone(), offset });
    }
    entries
}

/// One command, on one line, from as many lines as it takes. What cannot be put on one line is left to the user.
fn gather<'a>(first: &'a str, rest: &mut impl Iterator<Item = &'a str>) -> Work {
    let (mut command, mut written) = (String::new(), Vec::new());
    let (mut quoting, mut depth, mut fits_a_line) = (Quoting::default(), 0, true);
    let mut next = Some(first);
    while let Some(line) = next {
        written.push(line);
        let began_quoted = quoting.is_quoted();
        let code = &line[..quoting.code_in(line)];
        let code = if began_quoted || !command.ends_with(' ') { code } else { code.trim_start() };
        if quoting.is_quoted() {
            command.extend([code, "\n"]);
            next = rest.next();
            continue;
        }
        let code = code.trim_end();
        if let Some(end) = here_document(code) {
            fits_a_line = false;
            for line in rest.by_ref() {
                written.push(line);
                if line.trim() == end {
                    break;
                }
            }
        }
        depth += if began_quoted { 0 } else { nesting(code) };
        fits_a_line &= !code.trim_start().starts_with("case ") || code.ends_with("esac");
        let is_continued = code.bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1;
        command += &code[..code.len() - usize::from(is_continued)];
        let is_open = command.ends_with("&&") || command.ends_with('|');
        let leads = code.is_empty()
            || code.ends_with(';')
            || LEADERS.contains(&code.rsplit([' ', ';']).next().unwrap_or(code));
        match () {
            () if is_continued => {}
            () if !is_open && depth <= 0 => break,
            () if is_open || leads => command += if command.ends_with(' ') { "" } else { " " },
            () => command += "; ",
        }
        next = rest.next();
    }
    // At the user's prompt, `exit` would end the wrong shell.
    if fits_a_line && command.split(' ').next() != Some("exit") {
        Work::Command(command.trim().into())
    } else {
        Work::Manual(written.join("\n"))
    }
}

/// How many compound commands a line opens, less those that it closes.
fn nesting(code: &str) -> isize {
    let mut quoting = Quoting::default();
    let bare: String = code.chars().map(|c| if quoting.is_bare(c) { c } else { '_' }).collect();
    let change = |word: &str| isize::from(OPENERS.contains(&word)) - isize::from(CLOSERS.contains(&word));
    let of_command = |command: &str| {
        let mut words = command.split_whitespace().skip_while(|word| ["do", "then", "else"].contains(word));
        let first = words.next().map_or(0, change);
        first + isize::from(first == 0 && command.contains("()") && command.contains(" {"))
    };
    // The `)` after a pattern of `case` closes nothing.
    let closes =
        if bare.contains('(') || bare.trim_start().starts_with(')') { bare.matches(')').count() } else { 0 };
    bare.split([';', '|', '&']).map(of_command).sum::<isize>() + bare.matches('(').count() as isize
        - closes as isize
}

/// The word that ends the here-document which this line opens.
fn here_document(code: &str) -> Option<&str> {
    let mut quoting = Quoting::default();
    let (at, _) = code.char_indices().find(|&(at, c)| quoting.is_bare(c) && code[at..].starts_with("<<"))?;
    let word = code[at + 2..].trim_start_matches(['-', ' ']).split([' ', ';', '|', ')']).next()?;
    let word = word.trim_matches(['\'', '"', '\\']);
    (word.starts_with(char::is_alphabetic) && !word.ends_with('>')).then_some(word)
}

/// The names that a command assigns, loops over or reads into.
pub fn variables(command: &str) -> impl Iterator<Item = &str> {
    command.split([';', '|', '&', '(']).flat_map(|part| {
        let bound = part.split_whitespace().skip_while(|word| !["for", "read"].contains(word));
        part.split_whitespace().filter_map(|word| Some(word.split_once('=')?.0)).chain(bound)
    })
}

pub fn without_comment(line: &str) -> &str {
    line[..Quoting::default().code_in(line)].trim()
}

/// Whether text that is said to be run could be: it is no flag, key or name of a button.
pub fn could_be_command(code: &str) -> bool {
    code.starts_with(|c: char| c.is_ascii_lowercase() || "./~$(".contains(c)) || code.contains('=')
}

/// Whether text is a command by its looks alone. The program need not be installed yet.
pub fn looks_like_command(code: &str, programs: Programs) -> bool {
    let mut words = code.split_whitespace();
    let (Some(first), second) = (words.next(), words.next()) else { return false };
    if second.is_some_and(|word| ["=", "==", ":=", "=>"].contains(&word)) || first.ends_with([':', '/']) {
        return false;
    }
    let is_name = first.starts_with(|c: char| c.is_ascii_lowercase())
        && first.chars().all(|c| c.is_ascii_alphanumeric() || "-_./".contains(c));
    let has_flag = code.contains(" -");
    let is_script =
        first.starts_with("./") && (second.is_some() || first.ends_with(".sh") || !first[2..].contains('.'));
    match split_assignment(first.as_ref()) {
        Some((name, _)) => !name.contains(char::is_lowercase) && (second.is_some() || first.contains("$(")),
        None if is_script || programs(first) || OPENERS.contains(&first) && code.contains("; ") => true,
        None => {
            is_name
                && (has_flag || (second.is_some() && (first.contains(['/', '-']) || first.ends_with(".sh"))))
        }
    }
}

/// Follows quotes and backslashes through shell text that is not fit to be parsed yet.
#[derive(Clone, Copy, Default)]
pub struct Quoting {
    pub quote: Option<char>,
    pub is_escaped: bool,
}

impl Quoting {
    /// Takes the next character, and says whether it stands outside all quoting.
    pub fn is_bare(&mut self, c: char) -> bool {
        match (std::mem::take(&mut self.is_escaped), self.quote, c) {
            (true, ..) => {}
            (_, None | Some('"'), '\\') => self.is_escaped = true,
            (_, None, '\'' | '"') => self.quote = Some(c),
            (_, None, _) => return true,
            (_, Some(quote), _) => self.quote = (c != quote).then_some(quote),
        }
        false
    }

    fn is_quoted(self) -> bool {
        self.quote.is_some()
    }

    /// Takes a line, and gives its length without its comment.
    fn code_in(&mut self, line: &str) -> usize {
        let opens_comment = |&(at, c): &(usize, char)| {
            self.is_bare(c) && c == '#' && (at == 0 || line[..at].ends_with([' ', '\t']))
        };
        let end = line.char_indices().find(opens_comment).map_or(line.len(), |(at, _)| at);
        self.is_escaped = false;
        end
    }
}
