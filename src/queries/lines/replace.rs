//! Replacing text in files.

use crate::queries::lines::edit::{EVERY, address, edit, literal};
use crate::queries::prelude::*;
use crate::queries::slots::part::SIGNS;

use crate::queries::slots::pattern::{Matching, Pattern, escape};

const TEXT: Concept = "word/string/text/phrase/function/variable/name/value/number";

pub const RULES: &[Rule] = &[
    Rule::changes(
        "set-value",
        "changes the value of that setting",
        "set/change/update/bump/turn/switch/\
        make/increase/raise/lower/flip",
    )
    .absorbs(&[IN_PLACE, "value/setting/option/key/field"])
    .builds(set_value),
    Rule::changes("replace-line", "puts the text in place of that line", "replace/change/set/overwrite")
        .needs(&["line"])
        .absorbs(&[IN_PLACE, "say/read"])
        .builds(|w| {
            let text = w.after("with/to/by", |c| {
                c.skip("say/read/text").token().filter(|token| token.literal && c.is_paused() | c.is_at(IN))
            })?;
            let (address, _) = address(w)?;
            edit(w, &["-E", &format!("{address}s/.*/{}/", escape(&text.text, r"\/&"))], None)
        }),
    Rule::changes("replace", "replaces the text in place", REPLACE).absorbs(&[IN_PLACE, EVERY, FIND]).builds(
        |w| {
            let backup = w.take(
                "keep/keeping/make/making/with/leave/leaving/save .bak? backup/copy copy/\
                file? first?, keep/keeping .bak",
            );
            let (script, old) = substitution(w).filter(|_| !w.said(NAME) || w.said("function/variable"))?;
            if backup {
                return answer(cmd("sed -i.bak").arg(script).args(&path::files(w)?));
            }
            edit(w, &[&script], Some(old))
        },
    ),
    Rule::shows("preview-replace", "prints the file with the text replaced")
        .needs(&["replace~/swap~/substitute~/change~"])
        .absorbs(&[UNCHANGED, EVERY, READ, "preview/would/look/like/result"])
        .builds(|w| {
            let (script, _) = substitution(w)
                .filter(|_| w.said("show/print/display/preview/output/cat") || w.said(UNCHANGED))?;
            answer(cmd("sed").arg(script).args(&path::files(w)?))
        }),
];

fn side(c: &mut Cursor) -> Option<String> {
    c.skip(DETERMINER).skip(EVERY).skip(DETERMINER);
    if let Some(sign) = c.pick(&SIGNS) {
        return Some(sign.into());
    }
    let mut ahead = *c;
    if ahead.maybe(TEXT) && !ahead.is_at("with/to/by/for/in") {
        *c = ahead;
    }
    let is_prose = [FILLER, FILE, LINE, FOLDER, "first/last/starting/ending/called/named"]
        .iter()
        .any(|concept| c.is_at(concept));
    let token = c.token().filter(|_| !is_prose)?;
    let text = if c.is_done() { token.text.clone() } else { token.typed() };
    c.maybe("function/variable");
    Some(text)
}

/// The old text and the new, said together: `a with b`, `a to b`.
fn pair(c: &mut Cursor) -> Option<(String, String)> {
    let sample = c.words.sample();
    let mut old = side(c)?;
    // `port 8080 to 9000` changes the number; `hello world with hi` changes both words.
    while let Some(more) =
        c.attempt(|c| (!c.is_at("with/to/by/for/into/replaced/swapped/changed/->")).then(|| side(c))?)
    {
        let both =
            [" ", ": "].map(|gap| format!("{old}{gap}{more}")).into_iter().find(|both| sample.contains(both));
        let is_labelled = sample.lines().any(|line| line.contains(&old) && line.contains(&more));
        // If the label is said again after `to`, it is part of the text.
        let is_repeated = { c.words }
            .after("with/to/by/->", |c| c.token().filter(|next| old.starts_with(&next.text)))
            .is_some();
        old = if more.split('.').all(|part| part.parse::<u64>().is_ok()) && is_labelled && !is_repeated {
            more
        } else {
            both?
        };
    }
    (c.maybe("replaced/swapped/changed") || !c.words.said("replaced/swapped")).then_some(())?;
    c.eat("with/to/by/for/into/->")?;
    let mut new = side(c)?;
    // A phrase may be replaced by a phrase.
    while let Some(more) =
        c.attempt(|c| (new.split(' ').count() < old.split(' ').count() && !c.is_at(IN)).then(|| c.token())?)
    {
        let gap = if old.starts_with(&format!("{new}:")) { ": " } else { " " };
        new = format!("{new}{gap}{}", more.text);
    }
    Some((old, new))
}

/// The `s` command that the request describes, and what it looks for.
fn substitution(w: &mut Words) -> Option<(String, Pattern)> {
    let matching = Matching::read(w);
    let only_first = w.take("first occurrence/instance/one/match of? on/in/per each/every? line");
    let only_once = w.take("first occurrence/instance/one/match? of?");
    let line = w.after("on/in/at line", number);
    let sample = w.sample();
    let joined = w.find(pair);
    let (old, new) = joined.or_else(|| {
        Some((
            w.after("replace/swap/substitute", side)
                .or_else(|| w.find(|c| c.follows("first").then(|| side(c))?))?,
            w.after("with/for/by", side)?,
        ))
    })?;
    let is_path = w.ground().kind(&old).is_some() && w.opens_with("rename/change/convert/turn/switch/update");
    // `change` and `convert` mean many things, so the text must be in the file or look like no English word.
    let is_code = |text: &str| !text.starts_with(['.', '*']) && !text.chars().all(char::is_lowercase);
    let is_likely = sample.is_empty()
        && (is_code(&old) || is_code(&new) || w.said("word/string/text/function/variable") || w.said(EVERY));
    let is_held = is_likely
        || sample.to_lowercase().contains(&old.to_lowercase())
        || w.said("replace~/substitute~/swap~");
    let mut pattern = Pattern::text(&old);
    matching.apply(&mut pattern);
    let (left, right) = if pattern.whole_word {
        w.ground().gnu_or_bsd((r"\b", r"\b"), ("[[:<:]]", "[[:>:]]"))
    } else {
        ("", "")
    };
    let flags =
        [if only_first || only_once { "" } else { "g" }, if pattern.ignore_case { "I" } else { "" }].concat();
    let regex = format!("{left}{}{right}", literal(&old));
    let lines = match line {
        Some(line) => line.to_string(),
        None if only_once => w.ground().is_gnu().then(|| format!("0,/{regex}/"))?,
        None => String::new(),
    };
    let script = format!("{lines}s/{regex}/{}/{flags}", escape(&new, r"\/&"));
    (!old.is_empty() && !is_path && is_held).then_some((script, pattern))
}

fn set_value(w: &mut Words) -> Option<Line> {
    let switched =
        w.attempt(|w| w.pick(&[("off", "false"), ("on", "true")]).filter(|_| w.opens_with("turn/switch")));
    let file = w.find(path::file)?;
    let sample = w.ground().sample(&file.path)?;
    let value = switched.map(String::from).or_else(|| w.after("to/=", |c| Some(c.token()?.text.clone())))?;
    let former = w.after("from, instead of, rather than, its currently/now, currently", |c| c.token());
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
