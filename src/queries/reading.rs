//! How a query is tried: a glance, its reader, the accounting of words, and its renderer.

use super::{Answer, Miss, account};
use crate::english::lexicon::{ABOUT_WHAT_WAS_FOUND, ASKING, AUDIENCE, OPENS_A_LOOK, SHOW};
use crate::english::{Concept, Window, Words};
use crate::ground::Ground;
use crate::syntax::Line;

/// What stands in the way of a request that was understood.
pub type Cause = String;

pub trait Query: Sized + 'static {
    /// The catalogue's name for this kind of work.
    const CAPABILITY: &'static str;
    /// The first that accounts for every word wins.
    const READINGS: &'static [Reading<Self>];

    /// Its name in the trace, and what its command does.
    fn title(&self) -> (&'static str, &'static str);
    fn render(self, ground: &Ground) -> Result<Line, Cause>;
}

/// One way to ask for a query.
pub struct Reading<Q> {
    sign: Sign,
    /// Words that change nothing in such a request.
    idle: Concept,
    read: fn(&mut Words) -> Option<Q>,
}

/// What a request must say to be read at all.
#[derive(Clone, Copy)]
enum Sign {
    Mention(Concept),
    /// A change answers only an order to make it.
    Order(Concept),
    None,
}

impl<Q> Reading<Q> {
    pub const fn look(sign: Concept, idle: Concept, read: fn(&mut Words) -> Option<Q>) -> Self {
        Self { sign: Sign::Mention(sign), idle, read }
    }

    pub const fn order(verb: Concept, idle: Concept, read: fn(&mut Words) -> Option<Q>) -> Self {
        Self { sign: Sign::Order(verb), idle, read }
    }

    pub const fn otherwise(idle: Concept, read: fn(&mut Words) -> Option<Q>) -> Self {
        Self { sign: Sign::None, idle, read }
    }
}

pub fn ask<Q: Query>(words: Words) -> Result<Answer, Miss> {
    let mut closest = Miss::Unfit;
    for reading in Q::READINGS {
        match attempt(reading, words) {
            Err(miss @ (Miss::Unfit | Miss::Left(_))) => closest = closest.or(miss),
            settled => return settled,
        }
    }
    Err(closest)
}

fn attempt<Q: Query>(reading: &Reading<Q>, mut w: Words) -> Result<Answer, Miss> {
    let own = match reading.sign {
        Sign::Order(verb) if is_ordered(&mut w, verb) => vec![reading.idle, verb],
        Sign::Mention(sign) if w.has(sign) => vec![reading.idle],
        Sign::None => vec![reading.idle],
        _ => return Err(Miss::Unfit),
    };
    own.iter().for_each(|concept| w.reserve(concept));
    let query = (reading.read)(&mut w).ok_or(Miss::Unfit)?;
    // Rendering may walk a folder, so it waits. Only the command can account for `using grep`.
    if !w.has("using/with/via") {
        account(w, &[&own[..], &[SHOW, ASKING, AUDIENCE]].concat())?;
    }
    let (name, does) = query.title();
    match query.render(w.ground()) {
        Ok(line) => {
            Answer { line, capability: Q::CAPABILITY, name, does, writes: w.writes }.accounting_for(w, &own)
        }
        Err(cause) => account(w, &[&own[..], &[SHOW]].concat()).and(Err(Miss::Cause(cause))),
    }
}

fn is_ordered(w: &mut Words, verb: Concept) -> bool {
    w.writes = true;
    // After `find …`, an order must be about what was found.
    w.cue(verb, Window::Imperative) && (!w.opens_with(OPENS_A_LOOK) || w.said(ABOUT_WHAT_WAS_FOUND))
}
