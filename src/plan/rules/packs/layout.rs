//! Showing a file in another form, or only one stretch of it.

use super::prelude::*;
use crate::queries::slots::clock;
use crate::queries::slots::pattern::{self, Cue};
use crate::queries::slots::reduction::{self, Direction};

pub const RULES: &[Rule] = &[
    Rule::shows("by-length", "orders the lines by their length")
        .needs(&["longest/shortest/length"])
        .absorbs(&[LINE, SORT, "by, how long, characters"])
        .builds(by_length),
    Rule::shows("bytes", "prints that many bytes of the file").needs(&["byte+/character+/char+"]).builds(
        |w| {
            let file = w.find(path::file)?;
            answer(match reduction::limit(w).filter(|_| !w.has(EACH))? {
                reduction::Limit::First(count) => cmd("head -c").arg(count.to_string()).arg(&file),
                reduction::Limit::Last(count) => cmd("tail -c").arg(count.to_string()).arg(&file),
                reduction::Limit::Nth(_) => return None,
            })
        },
    ),
    Rule::shows("page", "opens the file in a pager")
        .needs(&["pager/page/scroll/paginate/less, page by page, page/scroll through"])
        .absorbs(&[READ])
        .builds(|w| answer(cmd("less").args(&path::files(w)?))),
    Rule::shows("both-ends", "prints the beginning and the end of the file")
        .needs(&["first/top/head/start/beginning", "last/bottom/tail/end"])
        .absorbs(&[LINE])
        .builds(both_ends),
    Rule::shows("extremes", "prints the lowest and the highest number")
        .needs(&["min/minimum/smallest/lowest", "max/maximum/largest/biggest/highest"])
        .absorbs(&["number+/value+"])
        .builds(|w| {
            Some(cmd("sort -n").arg(&w.find(path::file).filter(|_| !w.said("to"))?).pipe(cmd("sed -n 1p;$p")))
        }),
    Rule::shows("characters-shown", "prints the file with its invisible characters marked")
        .needs(&["non printing/printable characters, invisible/control/hidden/special/\
            whitespace characters, invisible tabs/spaces, line endings"])
        .absorbs(&["visible/reveal/tabs/spaces"])
        .builds(|w| answer(cmd("cat -et").args(&path::files(w)?))),
    Rule::shows("is-sorted", "reports the first line that is out of order, if any")
        .verb("is/are/check/verify", Window::Opening)
        .needs(&["sorted, in alphabetical? order"])
        .absorbs(&[LINE, "alphabetically"])
        .builds(|w| {
            let numeric = w.take("numerically").then_some("-n");
            Some(Line::from(cmd("sort -c").args(numeric).arg(&w.find(path::file)?)).and(cmd("echo sorted")))
        }),
    Rule::shows("mirror", "prints each line backwards")
        .needs(&["reverse/reversed/mirror/backwards", "each/every line, characters/letters"])
        .builds(|w| answer(cmd("rev").args(&path::files(w)?))),
    Rule::shows("squeeze", "prints the file with no two blank lines in a row")
        .needs(&["squeeze~/collapse~", "blank/empty lines"])
        .absorbs(&["repeated/multiple/consecutive/extra/one"])
        .builds(|w| answer(cmd("cat -s").args(&path::files(w)?))),
    Rule::shows("side-by-side", "prints the files next to each other")
        .needs(&["side by side, next to each other, as two? columns, line by line, paste"])
        .absorbs(&["merge/join/combine/put/together"])
        .builds(|w| answer(cmd("paste").args(&path::files(w).filter(|all| all.len() > 1)?))),
    Rule::shows("strings", "prints the readable text in a binary file")
        .needs(&["strings, readable/printable text"])
        .absorbs(&["readable/printable/binary/extract"])
        .builds(|w| {
            answer(
                cmd("strings")
                    .arg(&w.find(path::file).filter(|file| w.ground().sample(&file.path).is_none())?),
            )
        }),
    Rule::shows("ini-section", "prints that section of the settings")
        .needs(&["section+/block"])
        .absorbs(&[NAME, "settings/headers/under"])
        .builds(ini_section),
    Rule::shows("section", "prints the lines from one match to the next")
        .needs(&["between/from/after/until, up to, starting at/from"])
        .absorbs(&[LINE, "everything/section/part/text/inclusive/first/onward+/end/contain~"])
        .builds(section),
];

fn by_length(w: &mut Words) -> Option<Line> {
    let file = w.find(path::file).filter(|_| w.said(LINE))?;
    let stated = reduction::direction(w);
    let ends = [("longest", Direction::Down), ("shortest", Direction::Up)];
    let extreme = w.find(|c| reduction::superlative(c, &ends));
    let direction =
        extreme.map(|(direction, _)| direction).or(stated).or(w.said(SORT).then_some(Direction::Up))?;
    let sort = cmd(if direction == Direction::Down { "sort -rn" } else { "sort -n" });
    let line = cmd("awk").arg("{ print length, $0 }").arg(&file).pipe(sort);
    let line = extreme.into_iter().fold(line, |line, (_, count)| line.pipe(head(count.unwrap_or(1))));
    let wants_length = extreme.is_some() && w.said("length, how long/many");
    Some(line.pipe(cmd("cut").args(["-d", " ", if wants_length { "-f1" } else { "-f2-" }])))
}

fn section(w: &mut Words) -> Option<Line> {
    let address = |c: &mut Cursor| {
        clock::time(&mut { *c }).is_none().then_some(())?;
        let found = pattern::term(c.skip("first/line/one/containing/with/matching"), Cue::Weak)?;
        Some(format!("/{}/", found.extended().replace('/', r"\/")))
            .filter(|_| !found.ignore_case && !found.whole_word)
    };
    let file = w.find(path::file)?;
    let start = w.after("between/from, starting at/from", address);
    let end = w.after(if w.said("between") { "and" } else { "to/until/through, up to" }, address);
    let is_open = w.said("onward+/end/until/everything, up to");
    let (start, end) = match (start, end) {
        (Some(start), Some(end)) => (start, end),
        (Some(start), None) if is_open => (start, "$".into()),
        (None, Some(end)) if is_open && !w.said("after") => ("1".into(), end),
        _ => return None,
    };
    answer(cmd("sed -nE").arg(format!("{start},{end}p")).arg(&file))
}

fn both_ends(w: &mut Words) -> Option<Line> {
    let file = w
        .find(path::file)
        .filter(|_| !w.said("first to last, last to first, lines/line first, bottom to top"))?;
    let (first, last) = (w.after("first/top", number), w.after("last/bottom", number));
    let usual = if w.said("line/row") { 1 } else { reduction::SEVERAL };
    let ends = [head(first.or(last).unwrap_or(usual)), tail(last.or(first).unwrap_or(usual))];
    in_turn(ends.map(|end| end.arg(&file))).filter(|_| w.said("and/plus"))
}

fn ini_section(w: &mut Words) -> Option<Line> {
    let file = w.find(path::file)?;
    let sample =
        w.ground().sample(&file.path).filter(|sample| sample.lines().any(|line| line.starts_with('[')))?;
    let title = w.find(|c| {
        let title = format!("[{}]", c.token()?.text.trim_matches(['[', ']']));
        sample.lines().any(|line| line == title).then_some(title)
    });
    match title {
        Some(title) => {
            answer(cmd("awk").arg(format!(r"/^\[/ {{ shown = $0 == {} }} shown", quoted(&title))).arg(&file))
        }
        None => w.said("sections, section names/headers").then(|| cmd(r"grep ^\[").arg(&file).into()),
    }
}
