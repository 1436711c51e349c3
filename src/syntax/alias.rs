//! Replaces aliases with what they stand for, token by token, as bash and zsh do.

use super::lex::{Lexed, Mode, Token, lex};
use super::parse::keyword;
use super::setup::Habit;
use super::{Host, Shell, split_assignment};

/// Aliases that each name others several times could otherwise grow a line without bound.
const MAX_EXPANSIONS: usize = 256;

pub struct Expander<'a> {
    host: &'a Host,
    pub out: Lexed,
    /// The aliases that were typed, with their texts.
    pub used: Vec<(&'a str, &'a str)>,
    /// Those whose text cannot be read by itself.
    pub opaque: Vec<&'a str>,
    /// An alias is not expanded again within its own text.
    active: Vec<&'a str>,
    count: usize,
    at_command: bool,
    at_target: bool,
}

impl<'a> Expander<'a> {
    /// `is_open` says that the line ends in a word, with no space after it.
    pub fn run(mut typed: Lexed, is_open: bool, host: &'a Host) -> Self {
        let mut tokens = std::mem::take(&mut typed.tokens);
        let (used, opaque, active) = Default::default();
        let mut this =
            Self { host, out: typed, used, opaque, active, count: 0, at_command: true, at_target: false };
        let last = tokens.pop_if(|_| is_open);
        tokens.into_iter().for_each(|token| this.token(token));
        last.into_iter().for_each(|token| this.last(token));
        this
    }

    fn last(&mut self, token: Token) {
        let short = token.source().and_then(|source| self.host.setup.abbreviations.get_key_value(source));
        match short.filter(|(_, short)| short.anywhere || self.at_command) {
            Some((name, short)) => self.replace(token, name, short.text.as_deref()),
            None => self.token(token),
        }
    }

    fn token(&mut self, token: Token) {
        match token.source().and_then(|source| self.alias(source)) {
            Some((name, text)) => self.replace(token, name, Some(text)),
            None => self.keep(token),
        }
    }

    fn alias(&self, source: &str) -> Option<(&'a String, &'a String)> {
        let setup = &self.host.setup;
        let ordinary = setup.aliases.get_key_value(source).filter(|_| self.at_command && !self.at_target);
        let found = ordinary.or_else(|| setup.globals.get_key_value(source));
        found.filter(|_| !self.active.contains(&source) && self.host.dialect().has(Habit::Aliases))
    }

    fn replace(&mut self, token: Token, name: &'a str, text: Option<&'a str>) {
        self.count += 1;
        let read =
            |text| Some((text, lex(&self.host.shell.to_posix(text), Mode::Flat, self.host.dialect()).ok()?));
        let lexed = text.filter(|_| self.count <= MAX_EXPANSIONS).and_then(read);
        let Some((text, lexed)) = lexed.filter(|(_, lexed)| lexed.comment.is_none()) else {
            self.opaque.push(name);
            return self.keep(token);
        };
        if self.active.is_empty() {
            self.used.push((name, text));
        }
        // History is expanded before aliases are.
        self.out.foreign.extend(lexed.foreign.into_iter().filter(|&it| it != super::Construct::History));
        self.out.nested.extend(lexed.nested);
        self.active.push(name);
        lexed.tokens.into_iter().for_each(|token| self.token(token));
        self.active.pop();
        self.at_command |= text.ends_with([' ', '\t']);
    }

    fn keep(&mut self, token: Token) {
        match &token {
            Token::Word { .. } if self.at_target => self.at_target = false,
            Token::Word { source, .. } => self.at_command &= self.precedes_command(source),
            Token::Arrow(_) => self.at_target = true,
            Token::Join { .. } | Token::Document(_) => {}
            Token::EndArm | Token::Sum(_) => self.at_command = false,
            Token::Pipe { .. }
            | Token::Next(_)
            | Token::Open
            | Token::Close
            | Token::Break
            | Token::Background => self.at_command = true,
        }
        self.out.tokens.push(token);
    }

    fn precedes_command(&self, source: &str) -> bool {
        source == "time"
            || (source == "nocorrect" && self.host.shell == Shell::Zsh)
            || (keyword(source).is_some() && !["for", "select", "case", "function", "[["].contains(&source))
            || split_assignment(source.as_ref()).is_some()
    }
}
