//! Holds one task against a request: which words it claims, and for what.

use std::cmp::Reverse;

use super::absorb;
use super::format::{Choice, PathKind, Shape, Slot, Task, braces, is_named, texts_of};
use super::pattern::{Hit, Matcher};
use super::request::Request;
use super::slot::{Candidate, Reader, Setting};
use super::value::{Found, Strength};
use super::variant::Variants;
use crate::english::{Token, bits, end};

/// Each `u64` is a set of tokens.
pub struct Fit<'a> {
    pub task: &'a Task,
    pub request: &'a Request<'a>,
    pub variants: Variants<'a>,
    pub line: &'a str,
    /// Each option's words, and whether the request asked for them.
    pub options: Vec<(&'a str, &'a str, bool)>,
    pub values: Vec<(&'a str, Vec<Found>)>,
    /// The words of cues and options, as one hit.
    pub claims: Hit<'a>,
    /// Nouns and role words of the slots that have values.
    pub beside: u64,
    /// The request asks for this task, and not only for something like it.
    pub is_cued: bool,
    pub is_ordered: bool,
    /// See [`absorb::absorbable`].
    pub absorbed: Hit<'a>,
}

#[derive(Clone, Copy)]
pub enum Asked<'a> {
    /// In one of these ways, as bits, which the index could not rule out.
    Surely(u32),
    /// The same, or else in no way that the task knows.
    Perhaps(u32),
    /// By a comment on a command of this program.
    Comment(&'a str),
}

/// What slots share while a task is tried.
struct Slots<'a> {
    readers: Vec<(&'a str, Reader<'a>)>,
    setting: Setting<'a>,
}

impl<'a> Slots<'a> {
    fn hits(&self, pattern: &'a str, request: &'a Request<'a>, taken: u64) -> Vec<Hit<'a>> {
        let holes = |name: &str, at| {
            let (_, reader) = self.readers.iter().find(|(slot, _)| *slot == name)?;
            reader.introduced(at, Setting { taken, ..self.setting })
        };
        Matcher { request, holes: &holes }.hits(pattern)
    }
}

impl<'a> Fit<'a> {
    /// `None` if the task is ruled out. `aside` is the words that another part of the planner has read.
    pub fn new(
        task: &'a Task,
        asked: Asked<'a>,
        aside: u64,
        request: &'a Request<'a>,
        is_slip: &'a dyn Fn(usize) -> bool,
    ) -> Option<Self> {
        let mut variants = Variants::new(task, request);
        if let Asked::Comment(program) = asked {
            variants.settle(program);
        }
        if !Matcher::plain(request).hits(&task.unless).is_empty()
            || !variants.holds(task.condition.as_deref().unwrap_or_default())
        {
            return None;
        }
        let readers: Vec<_> =
            task.slots.iter().map(|(name, slot)| (&**name, Reader::new(slot, request))).collect();
        // What a task says of itself may not be true of the command that a comment is on.
        let absorbed =
            if let Asked::Comment(_) = asked { Hit::default() } else { absorb::absorbable(task, request) };
        let own = readers.iter().fold(absorbed.words, |own, (_, reader)| own | reader.nouns());
        let mut slots = Slots {
            readers,
            setting: Setting { taken: aside, own, objects: 0, changes: !task.is_look(), is_slip },
        };
        let (options, values, claims) = Default::default();
        let mut fit = Self {
            task,
            request,
            variants,
            line: "",
            options,
            values,
            claims,
            beside: 0,
            is_cued: false,
            is_ordered: false,
            absorbed,
        };
        if let Asked::Surely(cues) | Asked::Perhaps(cues) = asked {
            fit.cue(cues, &mut slots);
        }
        if matches!(asked, Asked::Surely(_)) && !fit.is_cued {
            return None;
        }
        // Picking may search `PATH`, so it waits for the cue.
        fit.line = fit.variants.pick(&task.line)?;
        fit.choose_options(&slots)?;
        fit.fill(&slots);
        if matches!(asked, Asked::Perhaps(_)) && !fit.is_cued {
            fit.drop_plain_words();
        }
        Some(fit)
    }

    /// Where the task was not asked for, only a noun beside it makes an English word a value.
    fn drop_plain_words(&mut self) {
        let nouns = self.beside & !self.request.idle;
        let is_value =
            |found: &Found| found.strength != Strength::Word || found.words & (nouns << 1 | nouns >> 1) != 0;
        self.values.retain(|(_, found)| found.iter().any(is_value));
    }

    fn claim(&mut self, hit: Hit<'a>) {
        self.claims.words |= hit.words;
        self.claims.own |= hit.own;
        self.claims.denied |= hit.denied;
        for (name, found) in hit.values {
            if self.value(name).is_none() {
                self.values.push((name, vec![found]));
            }
        }
    }

    pub fn value(&self, name: &str) -> Option<&[Found]> {
        self.values.iter().find(|(slot, _)| *slot == name).map(|(_, found)| &found[..])
    }

    pub fn value_words(&self) -> u64 {
        self.values.iter().flat_map(|(_, all)| all).fold(0, |words, found| words | found.words)
    }

    /// Takes the way of asking that explains the most words.
    fn cue(&mut self, cues: u32, slots: &mut Slots<'a>) {
        let request = self.request;
        let context = request
            .clauses
            .iter()
            .filter(|clause| clause.is_context())
            .fold(0, |all, clause| all | clause.words);
        let best = |pattern, window: u64| {
            let hits = slots.hits(pattern, request, slots.setting.taken).into_iter();
            let within = hits.filter(|hit| {
                window & 1 << hit.words.trailing_zeros() != 0 && hit.words & slots.setting.taken == 0
            });
            within.min_by_key(|hit| {
                (hit.words & context != 0, Reverse(hit.words.count_ones()), hit.own == 0, hit.words)
            })
        };
        // `I deleted it` does not ask for a deletion, whatever other way of asking has that word.
        let is_past = |words: &u64| {
            request.tokens[words.trailing_zeros() as usize].key.ends_with("ed")
                && request.says(
                    "i/we/ive/weve/accidentally/already",
                    (words.trailing_zeros() as usize).wrapping_sub(1),
                )
        };
        let deeds = Matcher::plain(request).spans(&self.task.verb).into_iter().filter(is_past);
        let done = deeds.fold(0, |all, words| all | words) & context;
        let tried = self.task.cues().enumerate().filter(|(place, _)| cues & 1 << place != 0);
        let met = tried.filter_map(|(_, (verb, needs))| {
            let verb_hit = verb.map(|verb| best(verb, request.orders));
            let hits = verb_hit.into_iter().chain(needs.iter().map(|need| best(need, u64::MAX)));
            let hits = hits.collect::<Option<Vec<_>>>()?;
            // The `get` of `get rid of` is no word for `install`.
            let order = hits.first().filter(|_| verb.is_some()).map_or(0, |verb| verb.words);
            let is_part =
                |hit: &Hit| hit.own == 0 && hit.words != order && hit.words == order & order.wrapping_neg();
            let is_asked = verb.is_some() || hits.iter().all(|hit| hit.words & done == 0);
            (is_asked && !hits.iter().any(is_part)).then_some((hits, verb.is_some()))
        });
        let size = |hits: &[Hit]| hits.iter().fold(0_u64, |all, hit| all | hit.words).count_ones();
        let Some((hits, is_ordered)) = met.max_by_key(|(hits, is_ordered)| (size(hits), *is_ordered)) else {
            return;
        };
        if hits.len() > 1 {
            slots.setting.objects = hits.iter().fold(0, |all, hit| all | 1 << end(hit.words));
        }
        hits.into_iter().for_each(|hit| self.claim(hit));
        (self.is_cued, self.is_ordered) = (true, is_ordered);
    }

    /// The longest triggers go first. `None` if the request asks for two rows of one option.
    fn choose_options(&mut self, slots: &Slots<'a>) -> Option<()> {
        let (task, request) = (self.task, self.request);
        let values = slots.setting.taken | self.value_words();
        let mut asked: Vec<(&str, &Choice, Hit)> = Vec::new();
        for (name, row) in
            task.options.iter().flat_map(|(name, rows)| rows.all().iter().map(move |row| (name, row)))
        {
            let hits = row.when.iter().flat_map(|when| slots.hits(when, request, values | self.claims.words));
            asked.extend(hits.filter(|hit| hit.words & values == 0).map(|hit| (&**name, row, hit)));
        }
        asked.sort_by_key(|(.., hit)| (Reverse(hit.words.count_ones()), hit.own == 0));
        let (mut chosen, mut taken) = (Vec::<(&str, &Choice)>::new(), 0);
        for (name, row, hit) in asked {
            let is_new = hit.values.iter().all(|(slot, _)| self.value(slot).is_none());
            match chosen.iter().find(|(option, _)| *option == name) {
                _ if hit.words & taken != 0 || !is_new => continue,
                Some((_, earlier)) if !std::ptr::eq(*earlier, row) => return None,
                Some(_) => {}
                None => chosen.push((name, row)),
            }
            taken |= hit.words;
            self.claim(hit);
        }
        for (name, rows) in &task.options {
            let asked = chosen.iter().find(|(option, _)| option == name).map(|(_, row)| *row);
            let words = match asked.or_else(|| rows.all().iter().find(|row| row.when.is_none())) {
                Some(row) => self.variants.pick(&row.words)?,
                None => "",
            };
            self.options.push((name, words, asked.is_some()));
        }
        Some(())
    }

    /// The slots that the line has with these options, then those that nothing names, which only account for a value.
    fn wanted(&self) -> Vec<&'a str> {
        let task = self.task;
        let (mut names, mut at): (Vec<_>, _) = (braces(self.line).map(|(_, name, _)| name).collect(), 0);
        while let Some(&name) = names.get(at) {
            let words =
                self.options.iter().filter(|(option, ..)| *option == name).map(|&(_, words, _)| words);
            let texts: Vec<_> = words.chain(task.slots.get(name).into_iter().flat_map(texts_of)).collect();
            for (_, inner, _) in texts.into_iter().flat_map(braces) {
                if !names.contains(&inner) {
                    names.push(inner);
                }
            }
            at += 1;
        }
        names.extend(task.slots.keys().map(|name| &**name).filter(|name| !is_named(task, name)));
        names
    }

    /// Gives each value to the slot with the best evidence for it. Unquoted text goes last, as it takes what is left.
    fn fill(&mut self, slots: &Slots<'a>) {
        let wanted = self.wanted();
        while let Some((name, candidate)) = self.best(&wanted, slots) {
            self.beside |= candidate.beside.words();
            self.values.push((name, vec![candidate.found]));
            if self.task.slots[name].many && !self.task.slots[name].after.is_empty() {
                self.extend(name, slots, self.setting(slots));
            }
        }
        for (name, _) in slots.readers.iter().filter(|(_, reader)| reader.slot.many) {
            self.extend(name, slots, self.setting(slots));
        }
        let filled = slots.readers.iter().filter(|(name, _)| self.value(name).is_some());
        self.beside = filled.fold(self.beside, |all, (_, reader)| all | reader.nouns());
    }

    fn setting(&self, slots: &Slots<'a>) -> Setting<'a> {
        Setting {
            taken: slots.setting.taken | self.claims.words | self.variants.said | self.value_words(),
            ..slots.setting
        }
    }

    fn best(&self, wanted: &[&'a str], slots: &Slots<'a>) -> Option<(&'a str, Candidate)> {
        let open = wanted.iter().filter(|name| self.value(name).is_none());
        let readers = open.filter_map(|name| slots.readers.iter().find(|(slot, _)| slot == name));
        let offers: Vec<_> = readers
            .map(|(name, reader)| (*name, reader.slot, reader.candidates(self.setting(slots))))
            .collect();
        // In `add a border to photo.jpg` the file is the input, for all the `to` before it.
        let only_file = |(_, slot, candidates): &(_, &Slot, Vec<Candidate>)| match &candidates[..] {
            [only] if !slot.is_optional() && self.request.ground.kind(&only.found.value.text).is_some() => {
                only.found.words
            }
            _ => 0,
        };
        let needed = offers.iter().map(only_file).fold(0, |all, words| all | words);
        let each = offers
            .into_iter()
            .flat_map(|(name, slot, candidates)| candidates.into_iter().map(move |one| (name, slot, one)));
        let free = each.filter(|(_, slot, one)| {
            one.found.words & (self.beside | if slot.is_optional() { needed } else { 0 }) == 0
        });
        // Of equals the first: the earlier slot, then the earlier words.
        let best = free.min_by_key(|(_, slot, one)| {
            let is_loose = slot.shape == Shape::Text && one.found.strength == Strength::Word;
            (is_loose, Reverse(one.weight()), slot.is_optional())
        });
        best.map(|(name, _, one)| (name, one))
    }

    fn extend(&mut self, name: &str, slots: &Slots<'a>, setting: Setting) {
        let reader = slots.readers.iter().find(|(slot, _)| *slot == name);
        if let (Some((_, reader)), Some((_, found))) =
            (reader, self.values.iter_mut().find(|(slot, _)| *slot == name))
            && let [first] = &found[..]
        {
            *found = reader.list(first.clone(), setting);
            // `-p 80:80 for the web and -p 443:443`: values of a sure shape need not stand together.
            let taken = found.iter().fold(setting.taken, |all, found| all | found.words);
            let others =
                reader.candidates(Setting { taken, ..setting }).into_iter().map(|candidate| candidate.found);
            found.extend(
                others.filter(|other| reader.slot.shape == Shape::Token && other.strength == Strength::Sure),
            );
        }
    }

    /// Whether it has an option or a value, and has no word for a value merely because nothing else could have it.
    pub fn is_evident(&self) -> bool {
        let mut values = self.values.iter().flat_map(|(_, all)| all.first());
        self.claims.words | self.value_words() != 0
            && values.all(|found| {
                found.strength >= Strength::Listed || self.beside != 0 || found.words & self.claims.words != 0
            })
    }

    /// The words for the thing that the task makes, else for its only value.
    pub fn subject(&self) -> Vec<Token> {
        let slots = &self.task.slots;
        let made = self.values.iter().find(|(name, _)| slots[*name].kind == PathKind::New);
        let only = self.values.first().filter(|_| self.values.len() == 1);
        let Some((name, [found])) = made.or(only).map(|(name, found)| (*name, &found[..])) else {
            return Vec::new();
        };
        let noun = slots[name]
            .noun
            .split([',', '/', ' '])
            .next()
            .filter(|noun| !noun.is_empty() && slots[name].shape != Shape::Path);
        let noun = noun.map(|noun| Token::word(noun.trim_matches(['=', '+', '~'])));
        noun.into_iter().chain([Token::literal(&found.value.text)]).collect()
    }

    /// How much of the request the task explains in so many words. Of two that account for all of it, the higher wins.
    pub fn score(&self) -> u32 {
        let found = || self.values.iter().flat_map(|(_, all)| all);
        let worth = |at: usize| {
            let has = |words: u64| words & 1 << at != 0;
            match found().find(|found| has(found.words)) {
                Some(found) if found.strength >= Strength::Listed => 10,
                Some(found) if found.strength == Strength::Word && found.words.count_ones() > 1 => 4,
                Some(_) => 7,
                None if has(self.request.idle) && has(self.claims.words) => 2,
                None if has(self.claims.own | self.variants.said) => 10,
                None if has(self.claims.words) => 9,
                None if has(self.beside & !self.request.idle) => 8,
                None => 0,
            }
        };
        bits(self.request.everything()).map(worth).sum::<u32>() + 3 * u32::from(self.is_ordered)
    }
}
