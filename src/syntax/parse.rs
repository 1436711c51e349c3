//! Assembles tokens into a line.

use std::mem::take;
use std::os::unix::ffi::OsStrExt;

use super::lex::{Arrow, Lexed, Mode, Token, lex};
use super::problem::MAX_STAGES;
use super::setup::Dialect;
use super::{
    Command, Construct, Line, MAX_LINE_BYTES, Malformed, Part, Pipeline, Redirect, Stream, When, Word,
    is_hidden_char, split_assignment,
};

#[derive(Clone, Debug)]
pub struct Parsed {
    /// Exact if `foreign` is empty. Otherwise the commands that could be made out, fit only for finding danger.
    pub line: Line,
    pub foreign: Vec<Construct>,
    /// The insides of substitutions, unparsed.
    pub nested: Vec<String>,
    pub comment: Option<String>,
}

pub fn parse(text: &str) -> Result<Parsed, Malformed> {
    read(text, Mode::Flat)
}

/// A line to be edited and rendered again, with each word that is outside the subset kept as it was typed.
/// `None` if more than words is outside it. Only its text is fit to be judged.
pub fn parse_as_typed(text: &str) -> Option<Line> {
    read(text, Mode::Verbatim).ok().filter(|parsed| parsed.foreign.is_empty()).map(|parsed| parsed.line)
}

fn read(text: &str, mode: Mode) -> Result<Parsed, Malformed> {
    check_characters(text)?;
    assemble(lex(text.trim_start_matches('\n'), mode, Dialect::COMMON)?)
}

pub(super) fn assemble(lexed: Lexed) -> Result<Parsed, Malformed> {
    let mut parser = Parser { foreign: lexed.foreign, ..Parser::default() };
    let mut tokens = lexed.tokens.into_iter();
    while let Some(token) = tokens.next() {
        parser.token(token, &mut tokens)?;
    }
    let (line, foreign) = parser.finish()?;
    Ok(Parsed { line, foreign, nested: lexed.nested, comment: lexed.comment })
}

/// Whether text is fit to be read at all, as a command or as English.
pub fn check_characters(text: &str) -> Result<(), Malformed> {
    match text.chars().find(|&c| is_hidden_char(c) && c != '\t' && c != '\n') {
        _ if text.len() > MAX_LINE_BYTES => Err(Malformed::TooLong),
        Some(char::REPLACEMENT_CHARACTER) => Err(Malformed::NotUtf8),
        Some(c) => Err(Malformed::Hidden(c)),
        None => Ok(()),
    }
}

#[derive(Default)]
struct Parser {
    line: Line,
    commands: Vec<Command>,
    command: Command,
    /// The operator that still needs a command after it.
    awaited: Option<&'static str>,
    when: Option<When>,
    depth: usize,
    /// Within `for x in …` or `case x in`, whose words are no command.
    in_header: bool,
    /// A compound command was met, so a missing command is not known to be an error.
    compound: bool,
    foreign: Vec<Construct>,
}

impl Parser {
    fn token(&mut self, token: Token, rest: &mut impl Iterator<Item = Token>) -> Result<(), Malformed> {
        match token {
            Token::Word { word, source } => self.word(word, &source),
            Token::Join { from, to } => self.command.redirects.push(Redirect::Join { from, to }),
            Token::Arrow(arrow) => match rest.next() {
                Some(Token::Word { word, .. }) => self.command.redirects.extend(redirects(arrow, word)),
                _ => return Err(Malformed::MissingTarget),
            },
            Token::Pipe { errors } => {
                self.command.redirects.extend(errors.then_some(ERRORS_TOO));
                self.end_command("|")?;
                self.awaited = Some("|");
            }
            Token::Next(when) => {
                self.end_pipeline(when.operator())?;
                self.when = Some(when);
                self.awaited = (when != When::Always).then_some(when.operator());
            }
            // Only a script has these.
            Token::Break | Token::Background | Token::EndArm | Token::Document(_) | Token::Sum(_) => {}
            Token::Open => {
                self.depth += 1;
                self.compound(Construct::Group);
                self.end_command("(")?;
            }
            Token::Close if self.depth == 0 && !self.foreign.contains(&Construct::Conditional) => {
                return Err(Malformed::StrayParenthesis);
            }
            Token::Close => {
                self.depth = self.depth.saturating_sub(1);
                self.end_command(")")?;
            }
        }
        Ok(())
    }

    fn word(&mut self, word: Word, source: &str) {
        if self.in_header {
            return;
        }
        if !self.command.words.is_empty() {
            return self.command.words.push(word);
        }
        if let Some(construct) = keyword(source) {
            self.in_header = matches!(source, "for" | "select" | "case");
            return self.compound(construct);
        }
        match split_assignment(source.as_ref()) {
            Some((name, _)) => self.command.assignments.push((name.into(), value_of(&word))),
            None => self.command.words.push(word),
        }
    }

    fn compound(&mut self, construct: Construct) {
        self.compound = true;
        self.foreign.push(construct);
    }

    fn end_command(&mut self, operator: &'static str) -> Result<(), Malformed> {
        self.in_header = false;
        if self.command != Command::default() {
            self.commands.push(take(&mut self.command));
            self.awaited = None;
        } else if !self.compound {
            return Err(Malformed::MissingCommand(operator));
        }
        Ok(())
    }

    fn end_pipeline(&mut self, operator: &'static str) -> Result<(), Malformed> {
        self.end_command(operator)?;
        if !self.commands.is_empty() {
            let when = self.when.unwrap_or(When::Always);
            self.line.pipelines.push(Pipeline { when, commands: take(&mut self.commands) });
        }
        Ok(())
    }

    fn finish(mut self) -> Result<(Line, Vec<Construct>), Malformed> {
        if self.depth > 0 {
            return Err(Malformed::Unclosed("a parenthesis"));
        }
        if self.command != Command::default() || !self.commands.is_empty() || self.awaited.is_some() {
            self.end_pipeline(self.awaited.unwrap_or(";"))?;
        }
        if self.line.pipelines.is_empty() && !self.compound {
            return Err(Malformed::Empty);
        }
        if self.line.commands().count() > MAX_STAGES {
            return Err(Malformed::TooManyStages);
        }
        let mut foreign = Vec::new();
        for construct in self.foreign {
            if !foreign.contains(&construct) {
                foreign.push(construct);
            }
        }
        Ok((self.line, foreign))
    }
}

pub(super) const ERRORS_TOO: Redirect<Word> = Redirect::Join { from: Stream::Err, to: Stream::Out };

pub(super) fn redirects(arrow: Arrow, target: Word) -> Vec<Redirect<Word>> {
    let write = |stream, append, target| {
        if append { Redirect::Append(stream, target) } else { Redirect::Write(stream, target) }
    };
    match arrow {
        Arrow::Read => vec![Redirect::Read(target)],
        Arrow::Write { stream, append } => vec![write(stream, append, target)],
        Arrow::WriteBoth { append } => vec![write(Stream::Out, append, target), ERRORS_TOO],
        Arrow::Other | Arrow::Text => Vec::new(),
    }
}

/// What follows the `=` of an assignment. Wildcards are inert there.
pub(super) fn value_of(assignment: &Word) -> Word {
    let mut value = Word::default();
    for (index, part) in assignment.unglobbed().parts().iter().enumerate() {
        value.push(match part {
            Part::Text(text) if index == 0 => {
                let after = split_assignment(OsStrExt::from_bytes(text)).map(|(_, after)| after.as_bytes());
                Part::Text(after.unwrap_or(text).to_vec())
            }
            other => other.clone(),
        });
    }
    value
}

pub(super) fn keyword(source: &str) -> Option<Construct> {
    Some(match source {
        "for" | "select" | "while" | "until" | "do" | "done" => Construct::Loop,
        "if" | "then" | "elif" | "else" | "fi" | "case" | "esac" | "[[" | "!" => Construct::Conditional,
        "{" | "}" | "function" | "coproc" => Construct::Group,
        _ => return None,
    })
}
