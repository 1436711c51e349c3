//! Changing the text of files.

use super::files::files_only;
use super::prelude::*;
use crate::plan::rules::slots::filter::{Condition, Filter};
use crate::plan::rules::slots::lines::{self, Place};
use crate::plan::rules::slots::pattern::{BASIC_SPECIALS, Matching, Pattern, escape};
use crate::plan::rules::slots::reduction::{self, Limit, Reduction, Repeats};
use crate::syntax::{Redirect, Stream as Channel};

const EVERY: Concept =
    "occurrence+/occurence+/instance+/mention+/use+/reference+ of/to?, everywhere/globally/throughout/across";
const TEXT: Concept = "word/string/text/phrase/function/variable/name/value/number";
const TIDYINGS: [(Concept, &str); 4] = [
    (
        "trailing whitespace/space+/blanks, trailing white space, whitespace/spaces at/from end+ of each/every? line+",
        "s/[[:blank:]]+$//",
    ),
    ("leading whitespace/space+/blanks, indentation", "s/^[[:blank:]]+//"),
    ("carriage return+, windows/dos/crlf line endings, crlf, unix/lf line endings", "s/\\r$//"),
    ("tabs to/with/into 4/four? spaces", "s/\t/    /g"),
];

pub const RULES: &[Rule] = &[
    Rule::changes("tidy", "tidies the white space in the file", "remove/strip/trim/delete/convert/replace/fix/change/clean, get rid of")
        .absorbs(&[IN_PLACE, "line+/each/unix/lf"])
        .builds(|w| {
            let script = w.pick(&TIDYINGS).filter(|script| w.ground().is_gnu() || !script.contains('\\'))?;
            edit(w, &["-E", script], None)
        }),
    Rule::changes("set-value", "changes the value of that setting", "set/change/update/bump/turn/switch/make/increase/raise/lower/flip")
        .absorbs(&[IN_PLACE, "value/setting/option/key/field"])
        .builds(set_value),
    Rule::changes("replace", "replaces the text in place", REPLACE).absorbs(&[IN_PLACE, EVERY, FIND]).builds(|w| {
        let backup = w.take("keep/keeping/make/making/with/leave/leaving/save .bak? backup/copy copy/file? first?, keep/keeping .bak");
        let (script, old) = substitution(w).filter(|_| !w.said(NAME) || w.said("function/variable"))?;
        if backup {
            return answer(cmd("sed -i.bak").arg(script).args(&path::files(w)?));
        }
        edit(w, &[&script], Some(old))
    }),
    Rule::shows("preview-replace", "prints the file with the text replaced")
        .needs(&["replace~/swap~/substitute~/change~"])
        .absorbs(&[UNCHANGED, EVERY, READ, "preview/would/look/like/result"])
        .builds(|w| {
            let (script, _) = substitution(w).filter(|_| w.said("show/print/display/preview/output/cat") || w.said(UNCHANGED))?;
            answer(cmd("sed").arg(script).args(&path::files(w)?))
        }),
    Rule::changes("add-line", "adds the line to the file", "append/add/prepend/insert/put/write/tack/stick")
        .absorbs(&["new/line/onto, on its own line"])
        .builds(add_line),
    Rule::changes("comment-out", "puts # before those lines, or takes it away", "comment/uncomment")
        .absorbs(&["out", LINE, IN_PLACE])
        .builds(|w| {
            let (address, _) = address(w)?;
            let script = if w.said("uncomment") { "s/^# ?//" } else { "s/^/# /" };
            edit(w, &["-E", &format!("{address}{script}")], None)
        }),
    Rule::changes("sort-in-place", "rewrites the file in order", "sort/dedupe/deduplicate/dedup/remove/delete/drop/alphabetize/alphabetise")
        .needs(&[IN_PLACE])
        .absorbs(&[LINE])
        .builds(sort_in_place),
    Rule::changes("delete-lines", "deletes those lines from the file", "delete/remove/drop/strip/erase/purge/cut/keep, get rid of, take/strip/cut out")
        .absorbs(&[LINE, IN_PLACE, "out"])
        .builds(|w| {
            let (address, single) = address(w)?;
            let is_about_lines = w.said(LINE) || w.said("comments/blanks/header");
            let command = if w.opens_with("keep") { "!d" } else { "d" };
            let script = format!("{address}{command}").replace("!!", "");
            let script = if address.starts_with('/') { vec!["-E", &script] } else { vec![script.as_str()] };
            edit(w, &script, single).filter(|_| is_about_lines)
        }),
    Rule::changes("delete-text", "deletes that text from the file", "delete/remove/strip/erase").absorbs(&[IN_PLACE, EVERY]).builds(|w| {
        let text = w.find(|c| {
            let is_introduced = c.maybe(EVERY) | c.maybe("word/string/text/phrase");
            c.token().filter(|token| is_introduced && !token.text.is_empty())
        })?;
        edit(w, &[&format!("s/{}//g", literal(&text.text))], Some(Pattern::text(&text.text)))
    }),
];

fn literal(text: &str) -> String {
    escape(&escape(text, BASIC_SPECIALS), "/")
}

/// `sed -i` on the named files, or on those described. Only files that hold `wanted` are rewritten.
fn edit(w: &mut Words, script: &[&str], wanted: Option<Pattern>) -> Option<Line> {
    let ground = w.ground();
    let sed = cmd("sed -i").args((!ground.is_gnu()).then_some("")).args(script.iter().copied());
    let is_many = w.has("all/every/any") && w.has("files");
    if let Some(files) = w.attempt(|w| path::files(w).filter(|_| !is_many)) {
        // `sed -i` would put a plain file in the place of a link.
        let is_link = |file: &Named| ground.locate(&file.path).is_symlink();
        return (!files.iter().any(is_link)).then(|| sed.args(&files).into());
    }
    let is_everywhere = w.said(HERE) || w.said("everywhere");
    let selection = Selection::read(w)
        .filter(|found| found.entry.is_some() || !found.places.is_empty() || is_everywhere)?;
    let mut selection = files_only(selection)?;
    if wanted.is_none() && !selection.has(|filter| matches!(filter, Filter::Type(_) | Filter::Name(_))) {
        return None;
    }
    let holding = wanted.map(|pattern| Condition { filter: Filter::Holds(vec![pattern]), negated: false });
    selection.conditions.extend(holding);
    answer(selection.each(ground, sed))
}

fn side(c: &mut Cursor) -> Option<String> {
    c.skip(DETERMINER).skip(EVERY).skip(DETERMINER);
    let signs = [
        ("comma+", ","),
        ("semicolon+", ";"),
        ("tab+", "\t"),
        ("space+", " "),
        ("underscore+", "_"),
        ("pipe+", "|"),
        ("dash+/hyphen+", "-"),
        ("colon+", ":"),
    ];
    if let Some(sign) = c.pick(&signs) {
        return Some(sign.into());
    }
    let mut ahead = *c;
    if ahead.maybe(TEXT) && !ahead.is_at("with/to/by/for/in") {
        *c = ahead;
    }
    let is_prose = c.is_at(FILLER) || c.is_at(FILE) || c.is_at(LINE);
    let text = c.token().filter(|_| !is_prose)?.text.clone();
    c.maybe("function/variable");
    Some(text)
}

/// The `s` command that the request describes, and what it looks for.
fn substitution(w: &mut Words) -> Option<(String, Pattern)> {
    let matching = Matching::read(w);
    let only_first = w.take("first occurrence/instance/one/match of? on/in/per each/every? line");
    let sample = w.sample();
    let joined = w.find(|c| {
        let mut old = side(c)?;
        // `port 8080 to 9000` changes the number; `hello world with hi` changes both words.
        while let Some(more) =
            c.attempt(|c| (!c.is_at("with/to/by/for/into/replaced/swapped/changed/->")).then(|| side(c))?)
        {
            let both = format!("{old} {more}");
            let is_labelled = sample.lines().any(|line| line.contains(&old) && line.contains(&more));
            old = if more.parse::<f64>().is_ok() && is_labelled {
                more
            } else {
                Some(both).filter(|both| sample.contains(both))?
            };
        }
        (c.maybe("replaced/swapped/changed") || !c.words.said("replaced/swapped")).then_some(())?;
        c.eat("with/to/by/for/into/->")?;
        Some((old, side(c)?))
    });
    let (old, new) = joined
        .or_else(|| Some((w.after("replace/swap/substitute", side)?, w.after("with/for/by", side)?)))?;
    let is_path = w.ground().kind(&old).is_some() && w.opens_with("rename/change/convert/turn/switch/update");
    let is_held =
        sample.is_empty() || sample.to_lowercase().contains(&old.to_lowercase()) || w.said("replace~");
    let mut pattern = Pattern::text(&old);
    matching.apply(&mut pattern);
    let (left, right) = if pattern.whole_word {
        w.ground().gnu_or_bsd((r"\b", r"\b"), ("[[:<:]]", "[[:>:]]"))
    } else {
        ("", "")
    };
    let flags = [if only_first { "" } else { "g" }, if pattern.ignore_case { "I" } else { "" }].concat();
    let script = format!("s/{left}{}{right}/{}/{flags}", literal(&old), escape(&new, r"\/&"));
    (!old.is_empty() && !is_path && is_held).then_some((script, pattern))
}

fn set_value(w: &mut Words) -> Option<Line> {
    let switched =
        w.attempt(|w| w.pick(&[("off", "false"), ("on", "true")]).filter(|_| w.opens_with("turn/switch")));
    let file = w.find(path::file)?;
    let sample = w.ground().sample(&file.path)?;
    let value = switched.map(String::from).or_else(|| w.after("to/=", |c| Some(c.token()?.text.clone())))?;
    let former = w.after("from", |c| c.token());
    let (prefix, old) = w.find(|c| {
        let key = c.token()?.text.to_lowercase();
        let mut settings = sample.lines().filter_map(|line| {
            let (name, rest) = line.split_once([':', '='])?;
            let old = rest.trim().trim_end_matches(',').trim_matches(['"', '\'']);
            let prefix = line.get(..name.len() + 1 + rest.find(old)?)?;
            (name.trim().trim_matches('"').to_lowercase() == key && !old.is_empty()).then_some((prefix, old))
        });
        settings.next().filter(|_| settings.next().is_none())
    })?;
    let script =
        format!("s/^{}{}/{}/", literal(prefix), literal(old), escape(&format!("{prefix}{value}"), r"\/&"));
    let sed = cmd("sed -i").args((!w.ground().is_gnu()).then_some(""));
    let fits = former.is_none_or(|former| former.text == old)
        && (switched.is_none() || matches!(old, "true" | "false"));
    (fits && !w.ground().locate(&file.path).is_symlink()).then(|| sed.arg(script).arg(&file).into())
}

fn add_line(w: &mut Words) -> Option<Line> {
    const WHERE: Concept = "to/at/in/into/onto/on/as/after/before";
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
        let is_introduced = c.skip("a/the/new").maybe("line/text/word/string/entry/row/note saying/reading/containing/with?, line that says, saying");
        let first = c.peek()?;
        let is_prose = !is_introduced && first.is_plain() && !first.is_marked() && (c.is_at("blank/empty/newline/current/date/timestamp/header/line+/todays/comment/numbers/output/result") || { *c }.unknown().is_none());
        c.text_until(WHERE).filter(|_| !is_prose)
    })?;
    match numbered.or(is_top.then_some(1)) {
        None => is_end.then(|| append(print_line(&text)).into()),
        Some(line) => {
            let script = if line > 1 {
                format!("{}a {}", line - 1, escape(&text, "\\"))
            } else {
                format!("1i {}", escape(&text, "\\"))
            };
            w.ground().is_gnu().then(|| cmd("sed -i").arg(script).arg(&file).into())
        }
    }
}

/// A `sed` address for the lines described, and the pattern if that is all it is.
fn address(w: &mut Words) -> Option<(String, Option<Pattern>)> {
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
        Some(Limit::Last(count)) => Some((count == 1).then(|| "$".to_string())?),
    };
    if let Some(span) = span {
        return tests.is_empty().then_some((span, None));
    }
    tests.extend(lines::bare(w));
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
