//! Assembles tokens into a tree, by the grammar of bash and zsh or by that of fish.

use std::collections::VecDeque;

use super::lex::{Arrow, Token};
use super::parse::{ERRORS_TOO, redirects, value_of};
use super::problem::{MAX_DEPTH, MAX_STAGES};
use super::tree::{Chain, Compound, Link, Node, Script};
use super::word::is_name;
use super::{Command, Malformed, Part, Redirect, When, Word, split_assignment};

type Parse<T> = Result<T, Malformed>;

const CLOSERS: &[&str] = &["do", "done", "then", "elif", "else", "fi", "esac", "}"];
const FISH_CLOSERS: &[&str] = &["end", "else", "case"];

/// `visit` is shown each pipeline as soon as it is whole, and may rewrite its commands.
pub fn script(tokens: Vec<Token>, is_fish: bool, visit: &mut dyn FnMut(&mut [Node])) -> Parse<Script> {
    let mut parser = Parser { tokens: tokens.into(), is_fish, visit, depth: 0, commands: 0 };
    let script = parser.script()?;
    match parser.tokens.front() {
        None => Ok(script),
        Some(Token::Close) => Err(Malformed::StrayParenthesis),
        Some(_) => Err(Malformed::Expected("a command")),
    }
}

struct Parser<'v> {
    tokens: VecDeque<Token>,
    is_fish: bool,
    visit: &'v mut dyn FnMut(&mut [Node]),
    depth: usize,
    commands: usize,
}

impl Parser<'_> {
    fn peek(&self) -> Option<&str> {
        self.tokens.front()?.source()
    }

    fn eat_if(&mut self, fits: impl Fn(&Token) -> bool) -> bool {
        self.tokens.front().is_some_and(fits) && self.tokens.pop_front().is_some()
    }

    fn eat(&mut self, keyword: &str) -> bool {
        self.eat_if(|token| token.source() == Some(keyword))
    }

    fn expect(&mut self, keyword: &'static str) -> Parse<()> {
        self.eat(keyword).then_some(()).ok_or(Malformed::Expected(keyword))
    }

    fn close(&mut self) -> Parse<()> {
        self.eat_if(|token| matches!(token, Token::Close)).then_some(()).ok_or(Malformed::Expected(")"))
    }

    fn word(&mut self) -> Option<Word> {
        self.peek()?;
        match self.tokens.pop_front() {
            Some(Token::Word { word, .. }) => Some(word),
            _ => None,
        }
    }

    fn words(&mut self) -> Vec<Word> {
        std::iter::from_fn(|| self.word()).collect()
    }

    fn name(&mut self) -> Parse<String> {
        self.word().and_then(|word| word.as_str().map(String::from)).ok_or(Malformed::Expected("a name"))
    }

    fn skip_breaks(&mut self) {
        while self.eat_if(|token| matches!(token, Token::Break)) {}
    }

    /// Passes a `;` and any line breaks, and says whether there was either.
    fn end_row(&mut self) -> bool {
        let ended = self.eat_if(is_separator);
        self.skip_breaks();
        ended
    }

    fn is_at_end(&self) -> bool {
        let closers = if self.is_fish { FISH_CLOSERS } else { CLOSERS };
        matches!(self.tokens.front(), None | Some(Token::Close | Token::EndArm))
            || self.peek().is_some_and(|word| closers.contains(&word))
    }

    fn script(&mut self) -> Parse<Script> {
        let mut script = Vec::new();
        self.skip_breaks();
        while !self.is_at_end() {
            let mut chain = self.chain()?;
            chain.is_background = self.eat_if(|token| matches!(token, Token::Background));
            let is_ended = chain.is_background || self.end_row();
            self.skip_breaks();
            script.push(chain);
            if !is_ended {
                break;
            }
        }
        Ok(script)
    }

    /// A branch, and the keyword after it.
    fn body(&mut self, closer: &'static str) -> Parse<Script> {
        let script = self.branch()?;
        self.expect(closer).map(|()| script)
    }

    fn branch(&mut self) -> Parse<Script> {
        Some(self.script()?)
            .filter(|script| self.is_fish || !script.is_empty())
            .ok_or(Malformed::Expected("a command"))
    }

    fn chain(&mut self) -> Parse<Chain> {
        let mut links = vec![self.link(When::Always)?];
        while let Some(when) = self.joint() {
            self.skip_breaks();
            links.push(self.link(when)?);
        }
        Ok(Chain { links, is_background: false })
    }

    fn joint(&mut self) -> Option<When> {
        let separators = self.tokens.iter().take_while(|token| self.is_fish && is_separator(token)).count();
        let when = match self.tokens.get(separators)? {
            &Token::Next(when) if when != When::Always && separators == 0 => when,
            Token::Word { source, .. } if separators > 0 && source == "and" => When::Succeeded,
            Token::Word { source, .. } if separators > 0 && source == "or" => When::Failed,
            _ => return None,
        };
        self.tokens.drain(..=separators);
        Some(when)
    }

    fn link(&mut self, when: When) -> Parse<Link> {
        let is_negated = self.eat("!") || (self.is_fish && self.eat("not"));
        let timed = self.tokens.get(1).filter(|next| opens_compound(next));
        if timed.is_some() {
            self.eat("time");
        }
        let mut nodes = vec![self.node()?];
        while let Some(&Token::Pipe { errors }) = self.tokens.front() {
            self.tokens.pop_front();
            self.skip_breaks();
            if let Some(last) = nodes.last_mut().filter(|_| errors) {
                last.command.redirects.push(ERRORS_TOO);
            }
            nodes.push(self.node()?);
        }
        (self.visit)(&mut nodes);
        Ok(Link { when, is_negated, nodes })
    }

    /// Counts a command, or an arm of a `case`.
    fn count(&mut self) -> Parse<()> {
        self.commands += 1;
        if self.commands > MAX_STAGES { Err(Malformed::TooManyStages) } else { Ok(()) }
    }

    fn node(&mut self) -> Parse<Node> {
        self.count()?;
        self.depth += 1;
        match () {
            () if self.depth > MAX_DEPTH => return Err(Malformed::TooDeep),
            () if self.is_at_end() => return Err(Malformed::Expected("a command")),
            () => {}
        }
        let compound = if self.is_fish { self.fish_compound()? } else { self.compound()? };
        self.depth -= 1;
        let mut node = Node { compound, ..Node::default() };
        while self.redirect(&mut node)? || (node.compound.is_none() && self.argument(&mut node.command)) {}
        let is_empty = node.compound.is_none() && node.input.is_none() && node.command == Command::default();
        if is_empty { Err(Malformed::Expected("a command")) } else { Ok(node) }
    }

    fn argument(&mut self, command: &mut Command) -> bool {
        let assigned = self.peek().and_then(|source| Some(split_assignment(source.as_ref())?.0.to_owned()));
        let Some(word) = self.word() else { return false };
        match assigned.filter(|_| command.words.is_empty()) {
            Some(name) => command.assignments.push((name, value_of(&word))),
            None => command.words.push(word),
        }
        true
    }

    fn redirect(&mut self, node: &mut Node) -> Parse<bool> {
        let is_read = |redirect: &Redirect<Word>| matches!(redirect, Redirect::Read(_));
        match self.tokens.pop_front() {
            Some(Token::Join { from, to }) => node.command.redirects.push(Redirect::Join { from, to }),
            Some(Token::Document(text)) => node.input = Some(text),
            Some(Token::Arrow(Arrow::Text)) => {
                node.input = Some(self.word().ok_or(Malformed::MissingTarget)?.unglobbed().then("\n"));
            }
            Some(Token::Arrow(arrow)) => {
                node.command.redirects.extend(redirects(arrow, self.word().ok_or(Malformed::MissingTarget)?));
            }
            other => {
                other.into_iter().for_each(|token| self.tokens.push_front(token));
                return Ok(false);
            }
        }
        // zsh would read both, and bash the last.
        let is_twice = node.input.is_some() && node.command.redirects.iter().any(is_read);
        if is_twice { Err(Malformed::Expected("a single input")) } else { Ok(true) }
    }

    fn compound(&mut self) -> Parse<Option<Compound>> {
        let is_definition = matches!(
            (self.peek(), self.tokens.get(1), self.tokens.get(2)),
            (Some(name), Some(Token::Open), Some(Token::Close)) if !name.contains('=')
        );
        Ok(Some(match () {
            () if is_definition || self.eat("function") => self.function()?,
            () if self.eat("{") => Compound::Group(self.body("}")?),
            () if self.eat("if") => self.conditional()?,
            () if self.eat("for") => self.for_loop()?,
            () if self.eat("while") => {
                Compound::While { condition: self.body("do")?, body: self.body("done")? }
            }
            () if self.eat("until") => {
                let mut condition = Chain::from(Node::from(Compound::Group(self.body("do")?)));
                condition.links[0].is_negated = true;
                Compound::While { condition: vec![condition], body: self.body("done")? }
            }
            () if self.eat("case") => self.case()?,
            () if self.eat("[[") => self.test()?,
            () if self.eat_if(|token| matches!(token, Token::Open)) => {
                let script = self.branch()?;
                self.close()?;
                Compound::Subshell(script)
            }
            () => return Ok(self.sum().map(Compound::Sum)),
        }))
    }

    fn sum(&mut self) -> Option<String> {
        let Token::Sum(text) = self.tokens.front()? else { return None };
        let text = text.clone();
        self.tokens.pop_front().and(Some(text))
    }

    fn function(&mut self) -> Parse<Compound> {
        let name = self.name()?;
        if self.eat_if(|token| matches!(token, Token::Open)) {
            self.close()?;
        }
        self.skip_breaks();
        Ok(Compound::Function(name, vec![self.node()?.into()].into()))
    }

    fn conditional(&mut self) -> Parse<Compound> {
        let mut arms = vec![(self.body("then")?, self.branch()?)];
        while self.eat("elif") {
            arms.push((self.body("then")?, self.branch()?));
        }
        let otherwise = if self.eat("else") { self.branch()? } else { Vec::new() };
        self.expect("fi").map(|()| Compound::If(arms, otherwise))
    }

    fn for_loop(&mut self) -> Parse<Compound> {
        if let Some(header) = self.sum() {
            self.end_row();
            self.expect("do")?;
            let condition = vec![Node::from(Compound::Sum(header)).into()];
            return Ok(Compound::While { condition, body: self.body("done")? });
        }
        let name = Some(self.name()?).filter(|name| is_name(name)).ok_or(Malformed::Expected("a name"))?;
        self.skip_breaks();
        let words = if self.eat("in") { self.words() } else { vec![all_arguments()] };
        self.end_row();
        if !self.is_fish {
            self.expect("do")?;
        }
        Ok(Compound::For { name, words, body: self.body(if self.is_fish { "end" } else { "done" })? })
    }

    fn case(&mut self) -> Parse<Compound> {
        let subject = self.word().ok_or(Malformed::Expected("a word"))?;
        self.skip_breaks();
        self.expect("in")?;
        let mut arms = Vec::new();
        loop {
            self.skip_breaks();
            if self.eat("esac") {
                return Ok(Compound::Case(subject, arms));
            }
            self.eat_if(|token| matches!(token, Token::Open));
            let mut patterns = vec![self.word().ok_or(Malformed::Expected("esac"))?];
            while self.eat_if(|token| matches!(token, Token::Pipe { errors: false })) {
                patterns.push(self.word().ok_or(Malformed::Expected("a pattern"))?);
            }
            self.close()?;
            self.count()?;
            arms.push((patterns, self.script()?));
            if !self.eat_if(|token| matches!(token, Token::EndArm)) {
                return self.expect("esac").map(|()| Compound::Case(subject, arms));
            }
        }
    }

    fn test(&mut self) -> Parse<Compound> {
        let mut words = Vec::new();
        while !self.eat("]]") {
            words.push(match self.tokens.pop_front().ok_or(Malformed::Expected("]]"))? {
                Token::Word { word, .. } => word,
                Token::Sum(_) | Token::Document(_) => return Err(Malformed::Expected("]]")),
                _ => Word::default(),
            });
        }
        Ok(Compound::Test(words))
    }

    fn fish_compound(&mut self) -> Parse<Option<Compound>> {
        Ok(Some(match () {
            () if self.eat("begin") => Compound::Group(self.fish_block()?),
            () if self.eat("for") => self.for_loop()?,
            () if self.eat("while") => {
                Compound::While { condition: vec![self.chain()?], body: self.fish_block()? }
            }
            () if self.eat("function") => Compound::Function(self.name()?, self.fish_block()?.into()),
            () if self.eat("if") => self.fish_conditional()?,
            () if self.eat("switch") => self.switch()?,
            () => return Ok(None),
        }))
    }

    fn fish_block(&mut self) -> Parse<Script> {
        self.end_row();
        self.body("end")
    }

    fn fish_conditional(&mut self) -> Parse<Compound> {
        let mut arms = Vec::new();
        loop {
            let condition = vec![self.chain()?];
            self.end_row();
            arms.push((condition, self.script()?));
            if !self.eat("else") {
                return self.expect("end").map(|()| Compound::If(arms, Vec::new()));
            }
            if !self.eat("if") {
                return Ok(Compound::If(arms, self.fish_block()?));
            }
        }
    }

    fn switch(&mut self) -> Parse<Compound> {
        let subject = self.word().ok_or(Malformed::Expected("a word"))?;
        self.end_row();
        let mut arms = Vec::new();
        while self.eat("case") {
            // Its wildcards are written in quotes.
            let patterns =
                self.words().into_iter().map(|word| word.as_str().map_or(word.clone(), Word::glob));
            let patterns = patterns.collect();
            self.count()?;
            self.end_row();
            arms.push((patterns, self.script()?));
        }
        self.expect("end").map(|()| Compound::Case(subject, arms))
    }
}

fn is_separator(token: &Token) -> bool {
    matches!(token, Token::Break | Token::Next(When::Always))
}

fn opens_compound(token: &Token) -> bool {
    matches!(token, Token::Open) || matches!(token.source(), Some("{" | "for" | "while" | "if" | "begin"))
}

fn all_arguments() -> Word {
    let mut word = Word::default();
    word.push(Part::Foreign("\"$@\"".into()));
    word
}
