//! Changing the text of files.

use crate::queries::prelude::*;
use crate::queries::slots::filter::{Condition, Filter};
use crate::queries::slots::lines::{self, Place};
use crate::queries::slots::part::{EACH_LINE, SIGNS};
use crate::queries::slots::pattern::{self, BASIC_SPECIALS, Cue, Matching, Pattern, escape};
use crate::queries::slots::reduction::{self, Limit, Reduction, Repeats};
use crate::syntax::{Redirect, Stream as Channel};

pub const EVERY: Concept =
    "occurrence+/occurence+/instance+/mention+/use+/reference+ of/to?, everywhere/globally/throughout/across";
const TIDYINGS: [(Concept, &str); 4] = [
    (
        "trailing whitespace+/space+/blanks, trailing white space, whitespace/spaces at/from end+ of each/\
            every? line+",
        "s/[[:blank:]]+$//",
    ),
    ("leading whitespace/space+/blanks, indentation", "s/^[[:blank:]]+//"),
    ("carriage return+, windows/dos/crlf line endings, crlf, unix/lf line endings", "s/\\r$//"),
    ("tabs to/with/into 4/four? spaces", "s/\t/    /g"),
];

pub const RULES: &[Rule] = &[
    Rule::changes(
        "tidy",
        "tidies the white space in the file",
        "remove/strip/trim/delete/convert/replace/fix/change/clean, get rid of",
    )
    .absorbs(&[IN_PLACE, "line+/each/unix/lf/endings"])
    .builds(|w| {
        let script = w.pick(&TIDYINGS).filter(|script| w.ground().is_gnu() || !script.contains('\\'))?;
        edit(w, &["-E", script], None)
    }),
    Rule::changes(
        "affix-lines",
        "adds the text to every line",
        "add/append/prepend/prefix/put/insert/end/start/suffix",
    )
    .needs(&[EACH_LINE])
    .absorbs(&[IN_PLACE, "text/string/word"])
    .builds(|w| {
        let at_start = w.take("start/beginning/front/before") || w.opens_with("prepend/prefix");
        let at_end = w.take("end/after") || w.opens_with("append/suffix");
        let text = w.find(|c| {
            c.pick(&SIGNS)
                .map(String::from)
                .or_else(|| Some(c.token().filter(|token| token.literal)?.text.clone()))
        })?;
        let script = format!("s/{}/{}/", if at_start { '^' } else { '$' }, escape(&text, r"\/&"));
        edit(w, &[&script], None).filter(|_| at_start != at_end)
    }),
    Rule::changes(
        "change-case",
        "changes the case of every letter in the file",
        "convert/make/change/turn/uppercase/lowercase",
    )
    .needs(&[IN_PLACE])
    .absorbs(&["text/contents/everything"])
    .builds(|w| {
        let script =
            w.pick(&[("uppercase/caps, upper case", r"s/.*/\U&/"), ("lowercase, lower case", r"s/.*/\L&/")])?;
        edit(w, &[script], None).filter(|_| w.ground().is_gnu())
    }),
    Rule::changes(
        "add-line",
        "adds the line to the file",
        "append/add/prepend/insert/put/write/tack/stick/echo",
    )
    .absorbs(&["new/line/onto, on its own line"])
    .builds(add_line),
    Rule::changes("comment-out", "puts # before those lines, or takes it away", "comment/uncomment")
        .absorbs(&["out", LINE, IN_PLACE])
        .builds(|w| {
            let (address, _) = address(w)?;
            let script = if w.said("uncomment") { "s/^# ?//" } else { "s/^/# /" };
            edit(w, &["-E", &format!("{address}{script}")], None)
        }),
    Rule::changes(
        "sort-in-place",
        "rewrites the file in order",
        "sort/dedupe/deduplicate/dedup/remove/delete/drop/alphabetize/alphabetise",
    )
    .needs(&[IN_PLACE])
    .absorbs(&[LINE])
    .builds(sort_in_place),
    Rule::changes(
        "delete-lines",
        "deletes those lines from the file",
        "delete/remove/drop/strip/erase/purge/cut/keep, get rid of, take/strip/cut out",
    )
    .absorbs(&[LINE, IN_PLACE, "out/itself"])
    .builds(|w| {
        let (address, single) = address(w)?;
        let is_about_lines = w.said(LINE) || w.said("comments/blanks/header");
        let command = if w.opens_with("keep") { "!d" } else { "d" };
        let script = format!("{address}{command}").replace("!!", "");
        let script = if address.starts_with('/') { vec!["-E", &script] } else { vec![script.as_str()] };
        edit(w, &script, single).filter(|_| is_about_lines)
    }),
    Rule::changes("delete-text", "deletes that text from the file", "delete/remove/strip/erase")
        .absorbs(&[IN_PLACE, EVERY])
        .builds(|w| {
            let text = w.find(|c| {
                let is_introduced = c.maybe(EVERY) | c.maybe("word/string/text/phrase");
                c.token().filter(|token| is_introduced && !token.text.is_empty())
            })?;
            edit(w, &[&format!("s/{}//g", literal(&text.text))], Some(Pattern::text(&text.text)))
        }),
];

pub fn literal(text: &str) -> String {
    escape(&escape(text, BASIC_SPECIALS), "/")
}

/// `sed -i` on the named files, or on those described. Only files that hold `wanted` are rewritten.
pub fn edit(w: &mut Words, script: &[&str], wanted: Option<Pattern>) -> Option<Line> {
    let ground = w.ground();
    let sed = cmd("sed -i").args((!ground.is_gnu()).then_some("")).args(script.iter().copied());
    let is_many = (w.has("all/every/any") && w.has("files")) || w.has(EXCEPT);
    if let Some(files) = w.attempt(|w| path::files(w).filter(|_| !is_many)) {
        // `sed -i` would put a plain file in the place of a link.
        let is_link = |file: &Named| ground.locate(&file.path).is_symlink();
        return (!files.iter().any(is_link)).then(|| sed.args(&files).into());
    }
    let is_everywhere = w.said(HERE) || w.said("everywhere");
    let selection = Selection::read(w)
        .filter(|found| found.entry.is_some() || !found.places.is_empty() || is_everywhere)?;
    let mut selection = selection.files_only()?;
    if wanted.is_none() && !selection.has(|filter| matches!(filter, Filter::Type(_) | Filter::Name(_))) {
        return None;
    }
    let holding = wanted.map(|pattern| Condition { filter: Filter::Holds(vec![pattern]), negated: false });
    selection.conditions.extend(holding);
    answer(selection.each(ground, sed))
}

fn add_line(w: &mut Words) -> Option<Line> {
    const WHERE: Concept = "to/at/in/into/onto/on/as/after/before";
    if w.said(EACH_LINE) {
        return None;
    }
    let beside = w.find(|c| {
        let command = c.pick(&[("after/below/under", 'a'), ("before/above", 'i')])?;
        let found =
            pattern::term(c.skip("line/one/containing/with/matching/that/says/contains/has"), Cue::Weak)?;
        Some(format!("/{}/{command}", literal(found.as_text()?))).map(|address| c.closing("line", address))
    });
    let numbered = w.find(|c| {
        let offset = c.pick(&[("after", 1), ("before/at/as", 0)])?;
        Some(c.eat("line").and_then(|()| number(c))? + offset)
    });
    let is_top = w.take("at/to/on/as very? top/start/beginning, as first line") || w.opens_with("prepend");
    let is_end = w.take("at/to/on/onto very? end/bottom, as last line") || w.opens_with("append/add/tack");
    let file = w.after("to/into/in/onto/of", |c| {
        path::existing(c).filter(|file| {
            !file.is_folder() && (c.is_paused() || c.is_at(FILLER) || c.is_at("saying") || c.peek().is_none())
        })
    })?;
    let source = w.attempt(|w| {
        w.take("content+ of");
        w.find(|c| path::existing(c).filter(|source| !source.is_folder() && !file.path.ends_with("ignore")))
    });
    let append = |command: Command| command.redirect(Redirect::Append(Channel::Out, file.word()));
    if let Some(source) = source {
        return (is_end && !is_top && source != file && (w.said("append/content+/end")))
            .then(|| append(cmd("cat").arg(&source)).into());
    }
    let text = w.find(|c| {
        let is_indefinite = c.is_at("a/an") || c.follows("a/an");
let is_introduced = c.skip("a/the/new").maybe("line/text/word/string/entry/row/note saying/reading/\
    containing/with?, line that says, saying");
        let first = c.peek()?;
        let is_prose = !is_introduced && first.is_plain() && !first.is_marked() && (is_indefinite || c.is_at("blank/empty/newline/current/date/timestamp/header/line+/todays/comment/numbers/output/result") || { *c }.unknown().is_none());
        c.text_until(WHERE).filter(|_| !is_prose)
    })?;
    let at_line = numbered
        .or(is_top.then_some(1))
        .map(|line| if line > 1 { format!("{}a", line - 1) } else { "1i".into() });
    match beside.or(at_line) {
        None => is_end.then(|| append(print_line(&text)).into()),
        Some(place) => w
            .ground()
            .is_gnu()
            .then(|| cmd("sed -i").arg(format!("{place} {}", escape(&text, "\\"))).arg(&file).into()),
    }
}

/// A `sed` address for the lines described, and the pattern if that is all it is.
pub fn address(w: &mut Words) -> Option<(String, Option<Pattern>)> {
    let matching = Matching::read(w);
    if let Some(place) =
        w.attempt(|w| lines::place(w).filter(|place| !matches!(place, Place::These(all) if all.len() > 1)))
    {
        return Some((place.sed(' ')?.trim().into(), None));
    }
    if w.take(HEADER) {
        return Some(("1".into(), None));
    }
    let mut tests = lines::introduced(w);
    let span = match reduction::limit(w) {
        None => None,
        Some(Limit::First(1)) => Some("1".into()),
        Some(Limit::First(count)) => Some(format!("1,{count}")),
        Some(Limit::Nth(place)) => Some(place.to_string()),
        Some(Limit::Last(count)) => Some((count == 1).then(|| "$".to_string())?),
    };
    if let Some(span) = span {
        return tests.is_empty().then_some((span, None));
    }
    tests.extend(lines::bare(w, &tests));
    let tests = lines::finish(tests, matching)?;
    let is_union = tests.iter().all(|test| !test.negated && test.pattern.as_text().is_none());
    let test = tests
        .iter()
        .cloned()
        .reduce(|all, next| lines::Test { pattern: all.pattern.or(next.pattern), ..all })?;
    let (left, right) = if test.pattern.whole_word {
        w.ground().gnu_or_bsd((r"\b(", r")\b"), ("[[:<:]](", ")[[:>:]]"))
    } else {
        ("", "")
    };
    let flags =
        [if test.pattern.ignore_case { "I" } else { "" }, if test.negated { "!" } else { "" }].concat();
    let address = format!("/{left}{}{right}/{flags}", escape(&test.pattern.extended(), "/"));
    (tests.len() == 1 || is_union).then(|| (address, Some(test.pattern).filter(|_| !test.negated)))
}

fn sort_in_place(w: &mut Words) -> Option<Line> {
    let file = w.find(path::file)?;
    let found = Reduction::read(w)?;
    let sample = w.ground().sample(&file.path)?;
    let is_numeric =
        found.is_numeric.unwrap_or_else(|| sample.lines().all(|line| line.trim().parse::<f64>().is_ok()));
    let rest = Reduction {
        order: None,
        repeats: found.repeats.filter(|&repeats| repeats != Repeats::Dropped),
        ..found
    };
    let flags = [
        (found.order == Some(reduction::Direction::Down), "-r"),
        (is_numeric, "-n"),
        (found.repeats.is_some(), "-u"),
    ];
    let sort = cmd("sort").args(flags.into_iter().filter_map(|(is_set, flag)| is_set.then_some(flag)));
    (rest.is_empty() && !found.is_empty()).then(|| sort.arg("-o").arg(&file).arg(&file).into())
}
