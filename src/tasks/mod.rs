//! Known jobs with a few values each, written as data. `docs/tasks.md` teaches the format.

mod absorb;
mod account;
mod fit;
pub mod fix;
pub mod format;
pub mod index;
mod library;
mod pattern;
mod rank;
mod request;
mod shape;
mod slot;
pub mod template;
mod terms;
pub mod value;
pub mod variant;

use std::cmp::Reverse;

use fit::{Asked, Fit};
pub use format::Task;
pub use library::{BUILT_IN, Library};
use request::Request;

use crate::english::{Sentence, Token, bits, correct, lexicon};
use crate::ground::Candidates;
use crate::syntax::{Line, Part};

/// How many of the nearest tasks are held against the request.
const MOST_TRIED: usize = 24;
/// A task that covers less of a request than this is about something else.
const LEAST_SHARE: f32 = 0.3;
/// One that covers less than this must also account for most of its words, or be asked for by its cues.
const AMPLE_SHARE: f32 = 0.5;

#[derive(Debug)]
pub struct Answer {
    pub task: &'static Task,
    pub line: Line,
    /// A remark was passed over.
    pub has_context: bool,
    /// What a next step may call `it`: see [`Fit::subject`].
    pub subject: Vec<Token>,
}

#[derive(Debug)]
pub enum Miss {
    Unfit,
    /// The closest task does not account for these words.
    Left(Vec<String>),
    /// It accounts for them all, but lacks the value of this slot.
    Lacks(&'static Task, String),
    /// These two account for them equally well.
    Torn(&'static Task, &'static Task),
}

/// Reads a request once, for any number of questions about it.
pub struct Reading<'a> {
    request: Request<'a>,
    library: &'a Library,
    terms: Vec<String>,
}

impl<'a> Reading<'a> {
    pub fn new(sentence: &'a Sentence<'a>, library: &'a Library) -> Self {
        let request = Request::new(sentence);
        let mut terms: Vec<_> = bits(request.everything()).flat_map(|at| request.terms(at)).collect();
        terms.extend(
            bits(request.orders)
                .flat_map(|at| request.terms(at))
                .map(|term| format!("{}{term}", terms::OPENING)),
        );
        terms.sort();
        terms.dedup();
        Self { request, library, terms }
    }

    fn is_slip(&self, at: usize) -> bool {
        let token = &self.request.tokens[at];
        let vocabulary: Vec<_> = [lexicon::VOCABULARY].into_iter().chain(self.library.vocabulary()).collect();
        !token.is_marked() && token.key.len() > 4 && correct(&token.key, &vocabulary).is_some()
    }

    /// The task that accounts for every word but those `aside`. Of several, the one that says the most wins, and
    /// then the earlier subject.
    pub fn answer(&self, aside: u64) -> Result<Answer, Miss> {
        let is_slip = |at| self.is_slip(at);
        let (mut whole, mut closest, mut lacking) = (Vec::new(), None::<u64>, None);
        for (number, cues) in self.library.cued(&self.terms) {
            let Some(task) = self.library.task(number) else { continue };
            let fit = Fit::new(task, Asked::Surely(cues), aside, &self.request, &is_slip);
            let Some(mut fit) = fit else { continue };
            let (left, passed) = account::left_over(&fit, aside);
            if left != 0 {
                closest = closest.into_iter().chain([left]).min_by_key(|left| left.count_ones());
                continue;
            }
            let mut lack = |name: &str, _| {
                lacking.get_or_insert(Miss::Lacks(task, name.into()));
                None
            };
            if let Some(line) = template::line(&mut fit, &mut lack) {
                let answer = Answer { task, line, has_context: passed != 0, subject: fit.subject() };
                whole.push(((Reverse(fit.score()), passed.count_ones()), answer));
            }
        }
        whole.sort_by_key(|(rank, _)| *rank);
        let mut ranked = whole.into_iter();
        let Some((rank, best)) = ranked.next() else {
            return Err(lacking
                .or(closest.map(|left| Miss::Left(self.request.texts(left))))
                .unwrap_or(Miss::Unfit));
        };
        let is_rival = |(other, answer): &(_, Answer)| {
            *other == rank && answer.task.subject == best.task.subject && answer.line != best.line
        };
        match ranked.find(is_rival) {
            Some((_, rival)) => Err(Miss::Torn(best.task, rival.task)),
            None => Ok(best),
        }
    }

    /// The nearest tasks, best first, each with the request's values in its line. `hole` is told of each that is missing.
    pub fn choices<H>(
        &self,
        hole: impl Fn(&str, Candidates) -> (Part, H),
    ) -> Vec<(&'static Task, Line, Vec<H>)> {
        let (is_slip, cued) = (|at| self.is_slip(at), self.library.cued(&self.terms));
        let meaningful = (self.request.everything() & !self.request.idle).count_ones().max(1) as f32;
        let mut nearest = rank::nearest(&self.request, self.library, MOST_TRIED);
        let others: Vec<_> =
            cued.keys().filter(|cued| nearest.iter().all(|(near, _)| near != *cued)).collect();
        nearest.extend(others.into_iter().take(MOST_TRIED).map(|&number| (number, LEAST_SHARE / 2.0)));
        let choice = |(number, share): (_, f32)| {
            let task = self.library.task(number)?;
            let mut fit = Fit::new(
                task,
                Asked::Perhaps(cued.get(&number).copied().unwrap_or(0)),
                0,
                &self.request,
                &is_slip,
            )?;
            let (left, _) = account::left_over(&fit, 0);
            let (mut holes, mut names) = (Vec::new(), Vec::<String>::new());
            let line = template::line(&mut fit, &mut |name, candidates| {
                let (part, hole) = hole(name, candidates);
                holes.extend((!names.iter().any(|seen| seen == name)).then_some(hole));
                names.push(name.into());
                Some(part)
            })?;
            let values = bits(left).filter(|&at| self.request.tokens[at].is_marked()).count();
            let explained = 1.0 - left.count_ones() as f32 / meaningful;
            let said = fit.score() as f32 / 10.0 / meaningful;
            let worth = share + 0.25 * f32::from(u8::from(fit.is_cued)) + 0.3 * explained + 0.4 * said
                - 0.12 * (holes.len() + values) as f32;
            (share >= AMPLE_SHARE && explained > 0.3
                || (share >= LEAST_SHARE && explained > 0.5)
                || (fit.is_cued && explained >= 0.5))
                .then_some((worth, (task, line, holes)))
        };
        let mut choices: Vec<_> = nearest.into_iter().filter_map(choice).collect();
        choices.sort_by(|a, b| b.0.total_cmp(&a.0));
        let least = choices.first().map_or(0.0, |(best, _)| best * 0.45);
        choices.into_iter().take_while(|(worth, _)| *worth >= least).map(|(_, choice)| choice).collect()
    }

    /// For a comment on the command of this name: each task that can account for it with options and slots alone,
    /// with its line before and after. A value that was not given is blank in both.
    pub fn revisions(&self, command: &str, aside: u64) -> Vec<(&'static Task, Line, Line)> {
        let is_slip = |at| self.is_slip(at);
        let revision = |number| {
            let task = self.library.task(number)?;
            let program = command.split(' ').next();
            let fit = |aside| Fit::new(task, Asked::Comment(program?), aside, &self.request, &is_slip);
            let (mut plain, mut asked) = (fit(self.request.everything())?, fit(aside)?);
            (asked.is_evident() && account::left_over(&asked, aside) == (0, 0)).then_some(())?;
            let line = |fit: &mut Fit| template::line(fit, &mut |_, _| Some(Part::Text(Vec::new())));
            Some((Reverse(asked.score()), (task, line(&mut plain)?, line(&mut asked)?)))
        };
        let mut found: Vec<_> = self
            .library
            .running(command.rsplit(' ').next().unwrap_or(command))
            .filter_map(revision)
            .collect();
        found.sort_by_key(|(score, _)| *score);
        found.into_iter().map(|(_, revision)| revision).collect()
    }

    /// One task's line with the request's values, whatever else the request says.
    pub fn line_of(&self, id: &str) -> Option<Line> {
        let task = self.library.task(self.library.find(id)?)?;
        let mut fit = Fit::new(task, Asked::Perhaps(u32::MAX), 0, &self.request, &|_| false)?;
        template::line(&mut fit, &mut |_, _| None)
    }

    /// How one task fares, for whoever is writing it.
    #[cfg(test)]
    pub fn account(&self, task: &Task) -> String {
        let is_slip = |at| self.is_slip(at);
        let Some(task) = self.library.find(&task.id).and_then(|number| self.library.task(number)) else {
            return "no such task".into();
        };
        let Some(mut fit) = Fit::new(task, Asked::Perhaps(u32::MAX), 0, &self.request, &is_slip) else {
            return "this task is ruled out by `unless`, `if`, its variants or two rows of an option".into();
        };
        let (left, _) = account::left_over(&fit, 0);
        let line = template::line(&mut fit, &mut |name, _| Some(Part::Foreign(name.to_uppercase())))
            .map(|line| line.to_string());
        let orders = self.request.texts(self.request.orders);
        let cue = if fit.is_cued {
            format!("scores {}", fit.score())
        } else {
            format!("is not cued (verbs may be {orders:?})")
        };
        format!("this task {cue}, leaves {:?}, gives {line:?}", self.request.texts(left))
    }

    /// What the request is about, in the lexicon's words and never the user's.
    pub fn concepts(&self) -> Vec<String> {
        self.terms.iter().filter_map(|term| term.strip_prefix('@')).map(String::from).collect()
    }
}
