//! Showing a file in another form, or only one stretch of it.

use super::prelude::*;
use crate::ground::Content;

pub const RULES: &[Rule] = &[
    Rule::shows("table-align", "lines the columns up")
        .needs(&["table/aligned/align/pretty/nicely/tabular, lined up"])
        .absorbs(&[COLUMN, "format/formatted/nice/neat/readable/like"])
        .builds(|w| {
            let file = w.find(path::file).filter(|file| file.ends_with(&[".csv"]))?;
            answer(cmd("column -t -s ,").arg(&file))
        }),
    Rule::shows("json-pretty", "prints the JSON with indentation")
        .needs(&["pretty print~, pretty/prettify/prettified/prettyprint/format/formatted/indent/indented/\
            beautify/nicely/readable, sort~ keys, keys sorted"])
        .absorbs(&["json/contents"])
        .builds(|w| {
            let is_sorted = w.take("sort~ keys alphabetically?, keys sorted alphabetically?");
            answer(cmd("jq").args(is_sorted.then_some("-S")).arg(".").arg(&json_file(w)?))
        }),
    Rule::shows("json-compact", "prints the JSON on one line")
        .needs(&["minify/minified/compact/compacted, one/single line"])
        .absorbs(&["json"])
        .builds(|w| answer(cmd("jq -c .").arg(&json_file(w)?))),
    Rule::shows("json-valid", "reports the first syntax error in the JSON, if any")
        .needs(&["valid/validate/parse+/malformed, well formed"])
        .absorbs(&["json/if/whether"])
        .builds(|w| Some(Line::from(cmd("jq empty").arg(&json_file(w)?)).and(cmd("echo valid")))),
    Rule::shows("page", "opens the file in a pager")
        .needs(&["pager/page/scroll/paginate/less, page by page, page/scroll through"])
        .absorbs(&[READ])
        .builds(|w| answer(cmd("less").args(&path::files(w)?))),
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
                    .arg(&w.find(path::file).filter(|file| w.ground().content(&file.path) != Content::Text)?),
            )
        }),
];

fn json_file(w: &mut Words) -> Option<Named> {
    w.find(path::file).filter(|file| file.ends_with(&[".json"]))
}
