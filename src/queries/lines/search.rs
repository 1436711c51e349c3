//! Searching the text of many files.

use crate::english::is_form;
use crate::queries::lines::text::PICK_OUT;
use crate::queries::prelude::*;
use crate::queries::slots::filter::Filter;
use crate::queries::slots::lines::{self, APPEAR, Test};
use crate::queries::slots::pattern::{self, Anchor, Cue, Matching, Pattern, escape};
use crate::queries::slots::reduction::Reduction;
use crate::queries::slots::{names, part};

const SOURCE: Concept = "code/source/sources/comment+/note+/marker+/left/place+/use~/usage+/call+/\
    reference+/mention+/statement+, \
    line number+, file name+, filename+, numbered";

/// These match names, edit files, or speak of one file without naming it.
const NOT_A_SEARCH: Concept = "file+/directories that/which? match~ regex/regexp/regular, all regex, \
    and remove/delete/strip, in shell, \
    lines in file that/which, as zip/tarball/archive";

pub const RULES: &[Rule] = &[
    Rule::shows("definition", "finds where that name is defined")
        .needs(&["defined/definition/declared/declaration/defines/implemented"])
        .absorbs(&[FIND, "function/class/method/variable/constant/code/line"])
        .builds(definition),
    Rule::shows("search", "searches the text of the files")
        .absorbs(&[
            LINE,
            FIND,
            SEARCH,
            PICK_OUT,
            APPEAR,
            SOURCE,
            "who/anything/something/defined/contents/include/leave/written/text/string/leftover/stray",
        ])
        .builds(search),
];

/// `grep -r` where its options can select the files, else `grep` under `find`.
pub fn grep_files(
    selection: &Selection,
    pattern: &Pattern,
    letters: &str,
    options: &[String],
    w: &Words,
) -> Command {
    selection.grep(pattern, letters, options, w.ground())
}

fn definition(w: &mut Words) -> Option<Line> {
    let is_name = |text: &&String| text.chars().all(|c| c.is_alphanumeric() || "_()".contains(c));
    let name = w.find(|c| {
        c.unknown()
            .filter(|token| !c.is_at(FILE) && !is_form("functions/variables/classes/methods", &token.key))
            .map(|token| &token.text)
            .filter(is_name)
    })?;
    let name = escape(name.trim_end_matches("()"), "()");
    let keywords = "def|class|function|func|fn|struct|enum|type|interface|const|let|var";
    let pattern = Pattern::regex(&format!(r"({keywords}) +{name}\b|^{name} *="));
    answer(grep_files(&Selection::read(w)?, &pattern, "n", &[], w))
}

/// The term in `find localhost in the config folder`, which nothing but its position marks.
fn object(w: &mut Words) -> Option<Vec<Test>> {
    let found = w.after("find/locate", |c| {
        let token = { *c }.skip(DETERMINER).unknown()?;
        let is_number = quantity::digits(&token.key).is_some();
        (is_number || (token.is_plain() && !token.key.ends_with('s') && c.words.said(FILE))).then_some(())?;
        pattern::term(c, Cue::Strong)
            .filter(|_| c.is_at("in/inside/across") || (is_number && c.is_at(RECURSIVE)))
    })?;
    Some(vec![Test { pattern: found, negated: false }])
}

/// The terms that `containing`, `for` and their kin introduce.
fn stated(w: &mut Words) -> Vec<Test> {
    // Words such as `except` and `with` belong to the files unless a line is what they follow.
    let mut tests = w
        .attempt(|w| {
            let tests = lines::introduced(w);
            let is_plain = |test: &Test| !test.negated && test.pattern.anchor == Anchor::Anywhere;
            Some(tests).filter(|tests| w.said(LINE) || tests.iter().all(is_plain))
        })
        .unwrap_or_default();
    if tests.is_empty() {
        tests = w
            .after(if w.said("for") { "for" } else { "grep/search" }, |c| {
                (!names::is_kind(c)).then(|| pattern::terms(c, Cue::Strong, false))?
            })
            .filter(|_| w.said(SEARCH))
            .map_or_else(Vec::new, |all| {
                all.into_iter().map(|pattern| Test { pattern, negated: false }).collect()
            });
    }
    tests
}

/// Whether words that nothing introduces are text to look for. In `find files "a" or "b"` they are names.
fn are_terms(loose: &[Test], has_others: bool, has_scope: bool, w: &Words) -> bool {
    let is_about_text =
        [LINE, APPEAR, SOURCE, "grep/todo+/fixme+/error+/warning+"].iter().any(|concept| w.said(concept));
    let is_marker = |test: &Test| test.pattern.as_text().is_none_or(pattern::is_marker);
    let is_terse = has_scope && (!w.said(SHOW) || loose.iter().all(is_marker));
    let is_about_files = w.said("find/for/list/display/show all? file+");
    is_about_text || ((w.said(SEARCH) || w.said(FIND) || is_terse) && !has_others && !is_about_files)
}

fn search(w: &mut Words) -> Option<Line> {
    if w.said(NOT_A_SEARCH) {
        return None;
    }
    let matching = Matching::read(w);
    let is_per_file =
        w.take("per/each/by file, in/for each/every file, each of files, in/for each/every, each/per");
    let lists_files = w.take(
        "just/only file name+, just/only filename+/names/files/paths, \
        file name+ only, filename+/names only, which/what file+, matched/matching files",
    );
    let context = if w.has("after/before/context/around/surrounding") && w.said("line+/context") {
        lines::context(w)
    } else {
        Vec::new()
    };
    w.take("line number+, file name+");
    let mut tests = stated(w);
    let selection =
        Selection::read(w).filter(|found| matches!(found.entry, None | Some(Entry::File | Entry::Any)))?;
    // In `urls starting with http` no file's name is meant.
    if w.said("starting/beginning/ending with/in")
        && !w.said(FILE)
        && selection.has(|filter| matches!(filter, Filter::Name(_)))
    {
        return None;
    }
    let reduction = Reduction::read(w)?;
    // `the first match in all the files` may mean one match or one for each file.
    if reduction.limit.is_some() && !reduction.tally && w.said("in all/each/every") {
        return None;
    }
    let extracted = part::shape(w);
    let loose = lines::bare(w, &tests);
    let has_scope = !selection.places.is_empty() || !selection.conditions.is_empty() || reduction.count;
    if !loose.is_empty() && !are_terms(&loose, !tests.is_empty(), has_scope, w) {
        return None;
    }
    tests.extend(loose);
    if tests.is_empty() && extracted.is_none() {
        tests = object(w)?;
    }
    let search = Search {
        tests: lines::finish(tests, matching)?,
        selection,
        context,
        extracted,
        reduction,
        is_per_file,
        lists_files,
    };
    search.build(w)
}

struct Search {
    tests: Vec<Test>,
    selection: Selection,
    context: Vec<String>,
    extracted: Option<Pattern>,
    reduction: Reduction,
    is_per_file: bool,
    lists_files: bool,
}

impl Search {
    fn build(self, w: &Words) -> Option<Line> {
        let grep = |pattern: &Pattern, letters: &str| {
            grep_files(&self.selection, pattern, letters, &self.context, w)
        };
        let Some((first, rest)) = self.tests.split_first() else {
            let stream = Stream::from(grep(self.extracted.as_ref()?, "oh"), w.ground());
            return Some(self.reduction.apply(stream, false)?.finish());
        };
        let invert = if first.negated { "v" } else { "" };
        let is_ranking = self.reduction.tally && w.said(FILE);
        if (self.is_per_file && self.reduction.count) || is_ranking {
            let counts = grep(&first.pattern, &format!("c{invert}")).pipe(cmd("grep -v :0$"));
            let counts = Stream::from(counts, w.ground());
            let counts = if is_ranking { counts.then(cmd("sort -t: -k2,2nr")) } else { counts };
            return rest.is_empty().then(|| self.reduction.limited(counts).finish());
        }
        // `which log has the most errors` ranks something other than lines.
        if self.reduction.tally && self.extracted.is_none() && w.opens_with("which/who") {
            return None;
        }
        let letters = match () {
            () if self.lists_files => (rest.is_empty() && !first.negated).then_some("l")?,
            () if self.reduction.count && rest.is_empty() && w.said("times/occurrence+/instance+") => "o",
            () if self.extracted.is_some() || self.reduction.repeats.is_some() => "h",
            () => "n",
        };
        let filters = rest.iter().map(|test| test.pattern.grep(if test.negated { "v" } else { "" }, &[]));
        let stages = filters.chain(self.extracted.iter().map(|pattern| pattern.grep("o", &[])));
        let stream = stages.fold(
            Stream::from(grep(&first.pattern, &format!("{letters}{invert}")), w.ground()),
            Stream::then,
        );
        Some(self.reduction.apply(stream, false)?.finish())
    }
}
