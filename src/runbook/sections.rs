//! Headings: the part of a file that one names, and those that are alternatives or for emergencies.

use std::ops::Range;

use super::{Step, says, words};

const OFFERS: &[&str] =
    &["one of the following", "one of these", "choose one", "pick one", "two ways", "several ways"];
/// Neighbouring headings that open with these are ways to the same end.
const WAYS: &[&str] = &["option", "alternative", "method", "variant", "using", "with", "via", "from", "if"];
const PLATFORMS: &[&str] = &[
    "linux", "macos", "mac", "os x", "osx", "windows", "ubuntu", "debian", "fedora", "centos", "rhel",
    "arch", "alpine", "freebsd", "homebrew",
];
const FALLBACKS: &[&str] = &[
    "rollback",
    "roll back",
    "rolling back",
    "revert",
    "reverting",
    "back out",
    "backout",
    "undo",
    "troubleshooting",
    "uninstall",
    "uninstalling",
    "faq",
    "goes wrong",
    "if it fails",
];

const READING: &[&str] =
    &["references", "see also", "links", "further reading", "resources", "contents", "table of contents"];

pub struct Section {
    pub title: String,
    pub level: u8,
    /// Its text says that one of its subsections is to be chosen.
    pub offers_choice: bool,
}

pub struct Sections {
    list: Vec<Section>,
    parents: Vec<Option<usize>>,
    forks: Vec<Fork>,
}

/// Sections of which the user takes one.
pub struct Fork {
    pub options: Vec<usize>,
    pub titles: Vec<String>,
}

impl Section {
    pub fn is_offer(text: &str) -> bool {
        says(text, OFFERS)
    }

    /// Its lists are links, and no work.
    pub fn is_further_reading(&self) -> bool {
        READING.iter().any(|title| self.title.trim_end_matches(':').eq_ignore_ascii_case(title))
    }

    fn opens_with(&self, list: &[&str]) -> bool {
        let words = words(&self.title);
        words
            .iter()
            .find(|word| !word.starts_with(char::is_numeric))
            .is_some_and(|word| list.contains(&&**word))
    }

    fn is_a_way(&self) -> bool {
        self.opens_with(WAYS) || says(&self.title, PLATFORMS)
    }

    /// "Or, with Docker".
    fn replaces_the_last(&self) -> bool {
        self.opens_with(&["or", "alternatively", "alternative", "otherwise"])
    }
}

impl Sections {
    pub(super) fn new(list: Vec<Section>, steps: &[Step]) -> Self {
        let (mut open, mut parents) = (Vec::<usize>::new(), Vec::new());
        for (at, section) in list.iter().enumerate() {
            open.retain(|&outer| list[outer].level < section.level);
            parents.push(open.last().copied());
            open.push(at);
        }
        let mut sections = Self { list, parents, forks: Vec::new() };
        let mut used: Vec<_> = steps.iter().flat_map(|step| sections.around(step)).collect();
        used.sort_by_key(|&at| (sections.parents[at], at));
        used.dedup();
        let runs = used.chunk_by(|&one, &next| sections.are_alternatives(one, next));
        let fork = |run: &[usize]| Fork {
            options: run.into(),
            titles: run.iter().map(|&at| sections.list[at].title.clone()).collect(),
        };
        let forks = runs.filter(|run| run.len() > 1).map(fork).collect();
        sections.forks = forks;
        sections
    }

    fn are_alternatives(&self, one: usize, next: usize) -> bool {
        let (parent, first, second) = (self.parents[one], &self.list[one], &self.list[next]);
        let is_offered = parent.is_some_and(|parent| self.list[parent].offers_choice);
        parent == self.parents[next]
            && !says(&second.title, FALLBACKS)
            && (is_offered || second.replaces_the_last() || (first.is_a_way() && second.is_a_way()))
    }

    pub fn title(&self, at: usize) -> &str {
        &self.list[at].title
    }

    /// The sections that a step is in, innermost first.
    pub fn around(&self, step: &Step) -> impl Iterator<Item = usize> + use<'_> {
        std::iter::successors(step.section, |&at| self.parents[at])
    }

    /// By its title or its anchor, else by words that only one title holds. An error lists the titles in question.
    pub fn find(&self, heading: &str) -> Result<usize, Vec<&str>> {
        let (wanted, all) = (words(heading), 0..self.list.len());
        let is_like = |&at: &usize| says(self.title(at), &[&wanted.join(" ")]);
        let mut found: Vec<_> =
            all.clone().filter(|&at| words(self.title(at)).concat() == wanted.concat()).collect();
        if found.is_empty() {
            found = all.clone().filter(is_like).collect();
        }
        match found[..] {
            [only] => Ok(only),
            [] => Err(all.map(|at| self.title(at)).collect()),
            _ => Err(found.into_iter().map(|at| self.title(at)).collect()),
        }
    }

    /// The steps under a heading.
    pub fn span(&self, section: usize, steps: &[Step]) -> Range<usize> {
        let is_inside = |step: &Step| self.around(step).any(|at| at == section);
        let start = steps.iter().position(is_inside).unwrap_or(0);
        start..steps.iter().rposition(is_inside).map_or(0, |last| last + 1)
    }

    /// The section that keeps a step for when things go wrong. Naming it, as `top`, asks for it.
    pub fn fallback(&self, step: &Step, top: Option<usize>) -> Option<usize> {
        let is_title =
            |at: usize| at == 0 && self.parents.iter().filter(|parent| parent.is_none()).count() == 1;
        // "Deploy and rollback" holds the procedure itself.
        let is_fallback = |at: usize| says(self.title(at), FALLBACKS) && !says(self.title(at), &["and"]);
        self.below(step, top).find(|&at| is_fallback(at) && !is_title(at))
    }

    /// The choices that lead to a step, outermost first, each with the title of the option that does.
    pub fn forks(&self, step: &Step, top: Option<usize>) -> Vec<(&Fork, &str)> {
        let fork = |at| Some((self.forks.iter().find(|fork| fork.options.contains(&at))?, self.title(at)));
        let mut forks: Vec<_> = self.below(step, top).filter_map(fork).collect();
        forks.reverse();
        forks
    }

    pub fn forks_with(&self, section: usize) -> impl Iterator<Item = &Fork> {
        self.forks.iter().filter(move |fork| fork.options.contains(&section))
    }

    fn below(&self, step: &Step, top: Option<usize>) -> impl Iterator<Item = usize> + use<'_> {
        self.around(step).take_while(move |&at| Some(at) != top)
    }
}

impl Fork {
    /// The choice that takes every option.
    pub const ALL: &str = "all of them";

    /// The name under which the choice is kept among the values.
    pub fn key(&self) -> String {
        self.titles.join(" | ")
    }
}
