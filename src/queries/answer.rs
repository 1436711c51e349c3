//! What a query gives, and the accounting of words that it must pass first.

use crate::english::lexicon::{ARTICLE, ASIDE, ASKING, AUDIENCE, EXCEPT, FILLER, HERE, NOT, SHOW};
use crate::english::{Concept, Token, Words};
use crate::syntax::Line;

#[derive(Debug)]
pub struct Answer {
    pub line: Line,
    /// The catalogue's name for this kind of work.
    pub capability: &'static str,
    pub name: &'static str,
    /// What the command does, for `--explain`.
    pub does: &'static str,
    pub writes: bool,
}

/// Why a query gives no command.
#[derive(Debug, PartialEq, Eq)]
pub enum Miss {
    /// The request is about something else.
    Unfit,
    /// There is a command, but it does not account for these words.
    Left(Vec<String>),
    /// Every word was understood, and this stands in the way. No later query is tried.
    Cause(String),
}

impl Answer {
    pub fn trace(&self) -> Vec<String> {
        vec![format!("route:{}", self.capability), format!("rule:{}", self.name)]
    }

    /// The answer, if every word is claimed, absorbed or idle. A look also absorbs `show` and its kin.
    pub fn accounting_for(self, mut w: Words, absorbed: &[Concept]) -> Result<Self, Miss> {
        // `using awk` is accounted for by a command that uses it.
        let is_used =
            |token: &&Token| self.line.commands().any(|command| command.program() == Some(&token.key));
        w.after("using/with/via", |c| {
            c.skip(ARTICLE).token().filter(is_used).map(|_| c.maybe("command/utility/tool"))
        });
        let asking: &[Concept] = if self.writes { &[] } else { &[SHOW, ASKING, AUDIENCE] };
        account(w, &[absorbed, asking].concat()).map(|()| self)
    }
}

impl Miss {
    pub fn left(tokens: &[&Token]) -> Self {
        Self::Left(tokens.iter().map(|token| token.text.clone()).collect())
    }

    /// Whichever says more: a cause, else the fewest words. The earlier wins a tie.
    pub fn or(self, later: Self) -> Self {
        let distance = |miss: &Self| match miss {
            Self::Cause(_) => 0,
            Self::Left(words) => words.len(),
            Self::Unfit => usize::MAX,
        };
        if distance(&later) < distance(&self) { later } else { self }
    }
}

/// Fails with the words that are left over.
pub fn account(w: Words, absorbed: &[Concept]) -> Result<(), Miss> {
    let left = left_over(w, absorbed);
    if left.is_empty() { Ok(()) } else { Err(Miss::left(&left)) }
}

/// The meaningful words that neither a slot nor one of these concepts accounts for.
pub fn left_over<'a>(mut w: Words<'a>, absorbed: &[Concept]) -> Vec<&'a Token> {
    let continues = [
        NOT,
        EXCEPT,
        "keep/leave/hang/hold/ask/with/in/as/also/sort/sorted/make/show/put/call/name/stay/only/just/include/including/\
            reversed/numbered/case",
    ];
    w.find_all(|c| c.eat("but").filter(|()| continues.iter().any(|next| c.is_at(next))));
    w.absorb_around(&[absorbed, &[FILLER, ASIDE, HERE]].concat());
    w.left_over()
}
