//! The history of a git repository.

use crate::queries::history::git_state::{GIT, counted, extent, reference, references};
use crate::queries::prelude::*;
use crate::queries::slots::pattern::{self, Cue, Term};
use crate::queries::slots::period;
use crate::queries::slots::reduction::SEVERAL;

pub const SIGNS: &[Concept] = &[
    GIT,
    "commit+/committed/history/log/worked/blame/who/whos/author+/contributor+/committer+/files/tagged/\
        often/most/hash/sha/head/version/ago/branch/tag/as/at/on",
];
const LATEST: Concept =
    "last/latest/newest/previous/current/head/recent, most recent/recently, im/am/were on, checked out";
const ONE_LINE: Concept = "oneline/short/brief/compact/briefly/condensed/format/form, \
    one/single line each/per? commit?, one per line, one liners";
pub const TOUCHING: Concept = "touch~/change~/modify~/affect~/edit~/involve~/made/make/done/went/happened/\
    landed/committed/authored/worked/exist+";

pub const RULES: &[Rule] = &[
    Rule::shows("git-contributors", "counts each author's commits")
        .needs(&["contributor+/authors/committers/contributed/shortlog, \
            per/each/by author/person/contributor, most commits, who has? committed/commits, \
            whos committed, everyone who"])
        .absorbs(&[
            UNIQUE,
            GIT,
            COMMIT,
            SORT,
            "who/whos/made/make/wrote/committed/most/by/count+/names/\
            unique/different/top/people/ever/name/each/once, how many, number of, this/current branch",
        ])
        .builds(|w| {
            let is_total = w.said(COUNT) && !w.said("commit+");
            let emails = w.take("email+ address+?").then_some("-e");
            let log = cmd("git shortlog -sn").args(emails).arg(if w.take("all branches") {
                "--all"
            } else {
                "HEAD"
            });
            Some(if is_total { log.pipe(cmd("wc -l")) } else { log.into() })
        }),
    Rule::shows("git-blame", "shows who last changed each line")
        .needs(&["blame/annotate, who/whos/author, which/what commit"])
        .absorbs(&[GIT, EACH, TOUCHING, "wrote/written/last/line+/added/what/responsible/person/commit/one"])
        .builds(blame),
    Rule::shows("git-show-file", "prints the file as it was then")
        .absorbs(&[
            GIT,
            READ,
            "version/look~/like/was/back/before/how, without switching/checking out? it/branches?",
        ])
        .builds(|w| {
            let back = w
                .find(|c| number(c).filter(|_| c.maybe("commit+ ago/back")))
                .map(|count| format!("HEAD~{count}"));
            let fixed = |w: &mut Words| {
                w.pick(&[
                    ("previous commit, commit before last", "HEAD~1"),
                    ("last/latest commit, committed version, last committed", "HEAD"),
                ])
            };
            let revision = back
                .or_else(|| w.after("at/in/from/on, as of", reference))
                .or_else(|| fixed(w).map(Into::into))?;
            let file =
                w.find(path::file).filter(|file| !file.path.starts_with(['/', '~']) && !w.said("before"))?;
            answer(cmd("git show").arg(format!("{revision}:./{}", file.path.trim_start_matches("./"))))
        }),
    Rule::shows("git-hot-files", "counts the commits that changed each file")
        .needs(&[
            FILE,
            "most often/frequently/commits/churn, most changed/modified/edited, \
            changed/modified/edited most",
        ])
        .absorbs(&[GIT, TOUCHING, "history/often"])
        .builds(|w| {
            let names = cmd("git log --name-only --format=")
                .pipe(cmd("sort"))
                .pipe(cmd("uniq -c"))
                .pipe(cmd("sort -rn"));
            Some(names.pipe(head(w.find(|c| number(c.skip("top"))).unwrap_or(SEVERAL))))
        }),
    Rule::shows("git-files-then", "lists the files as of that commit")
        .needs(&["files"])
        .absorbs(&[GIT, "as of, tree"])
        .builds(|w| answer(cmd("git ls-tree -r --name-only").arg(w.after("in/at/on, as of", reference)?))),
    Rule::shows("git-files-by-author", "lists the files that the author's commits changed")
        .needs(&["files", "touch~/change~/modify~/edit~/commit~, worked on"])
        .absorbs(&[GIT])
        .builds(|w| {
            let name =
                author(w).filter(|name| name.starts_with(char::is_uppercase) && w.ground().has_git())?;
            Some(cmd("git log --name-only --format=").arg(format!("--author={name}")).pipe(cmd("sort -u")))
        }),
    Rule::shows("git-commit", "shows that commit")
        .needs(&["commit/head/commits/tagged, i/we last? commit/committed last?, hash/sha of"])
        .absorbs(&[
            GIT,
            TOUCHING,
            DETAILS,
            "full/diff/patch/introduce~/say/very/part/included/contents/ever/everything/about/point+",
        ])
        .builds(one_commit),
    Rule::shows("git-log", "lists the commits")
        .needs(&[
            "commit+/committed/history, git log, log graph/of/with, worked on, isnt/not on/in, doesnt have",
        ])
        .absorbs(&[
            GIT,
            ONE_LINE,
            TOUCHING,
            "log/message+/subject+/total/hash+/titles/everything/whats/\
            draw, this/current branch, so far",
        ])
        .builds(log),
];

fn blame(w: &mut Words) -> Option<Line> {
    let lines = w.after("line+", |c| quantity::range(c).or_else(|| number(c).map(|line| (line, line))));
    let file = w.find(path::existing)?;
    if w.said("blame/annotate/line+") {
        return answer(
            cmd("git blame").args(lines.map(|(first, last)| format!("-L{first},{last}"))).arg(&file),
        );
    }
    let only_last = w.said("last") || w.take("most recently");
    let is_origin = w.said("added") || w.take("created");
    let log = cmd("git log").args(only_last.then_some("-1")).args(is_origin.then_some("--diff-filter=A"));
    (w.said(TOUCHING) || is_origin || w.said("wrote"))
        .then(|| log.arg("--format=%h %an %as %s").arg("--").arg(&file).into())
}

fn one_commit(w: &mut Words) -> Option<Line> {
    let is_first = w.take("first/initial/oldest/earliest/root");
    let before =
        w.take("second to? last, second most recent, before last, penultimate").then(|| "HEAD~1".to_string());
    let is_latest = w.take(LATEST) || w.said("head");
    let revision = before.or_else(|| references(w).pop());
    if w.has("commits") && !w.has("message/hash/author/date")
        || !(is_first || is_latest || revision.is_some())
        || (revision.is_some() && w.said("commits"))
    {
        return None;
    }
    let is_short = w.take("short/abbreviated");
    let parts = [
        ("hash/sha/id/sha1", if is_short { "%h" } else { "%H" }),
        ("who/author/whos, who wrote", "%an"),
        ("email address?", "%ae"),
        ("when/date/time", "%ad"),
        ("how long ago, how old", "%ar"),
        ("subject/title", "%s"),
        ("message/msg", "%B"),
    ];
    let format: Vec<_> =
        parts.into_iter().filter(|(concept, _)| w.take(concept)).map(|(_, part)| part).collect();
    let path = w.find(path::existing);
    let extent = extent(w);
    let command = match (format.is_empty(), is_first) {
        (false, _) if extent.is_some() => return None,
        (_, true) if extent.is_some() || path.is_some() => return None,
        (true, true) => cmd("git log --max-parents=0"),
        (false, true) => cmd("git log --max-parents=0").arg(format!("--format={}", format.join(" "))),
        (false, false) => cmd("git log -1").arg(format!("--format={}", format.join(" "))),
        (true, false) if extent == Some("--name-only") => cmd("git show --name-only --format="),
        (true, false)
            if path.is_none()
                && (extent.is_some() || w.said("diff/patch/change~/introduce~/contents, in last/latest")) =>
        {
            cmd("git show").args(extent)
        }
        (true, false) if w.take(ONE_LINE) => cmd("git log --oneline -n 1"),
        (true, false) => cmd("git log -1").args(extent).args(w.said("diff/patch/changes").then_some("-p")),
    };
    let command = command.args(revision).args(path.iter().flat_map(|path| ["--".into(), path.word()]));
    if extent == Some("--name-only") { Some(counted(command, w)) } else { answer(command) }
}

pub fn author(w: &mut Words) -> Option<String> {
    let person = |c: &mut Cursor| {
        let is_known = path::existing(&mut { *c }).is_some() || reference(&mut { *c }).is_some();
        let first = c
            .skip("author/user")
            .unknown()
            .filter(|token| !is_known && (token.is_plain() || token.literal || token.text.contains('@')))?;
        let surname = c.attempt(|c| {
            c.unknown().filter(|token| token.is_plain() && token.text.starts_with(char::is_uppercase))
        });
        let names =
            [Some(first), surname].into_iter().flatten().map(|token| token.owner().unwrap_or(&token.text));
        Some(names.collect::<Vec<_>>().join(" "))
    };
    let possessive = |c: &mut Cursor| {
        person(c).filter(|_| {
            c.previous().is_some_and(|token| token.owner().is_some())
                || c.is_at("commit/commits/committed/made/make/authored/wrote, has committed/made")
        })
    };
    w.after("by/from/author, written/authored by", person).or_else(|| w.after("did/has", person)).or_else(
        || {
            w.find(|c| {
                let is_name = c.peek().is_some_and(|token| {
                    token.owner().is_some() || token.text.starts_with(char::is_uppercase)
                }) || c.follows("commits/that");
                possessive(c).filter(|_| is_name)
            })
        },
    )
}

/// Options that choose commits by what they say or do.
pub fn searches(w: &mut Words) -> Option<Vec<String>> {
    let text = |c: &mut Cursor| {
        pattern::term(c, Cue::Strong).filter(|found| matches!(found.terms.as_slice(), [Term::Text(_)]))
    };
    let in_code = w.after("added/adds/add/introduced/introduce/removed/deleted or? removed?", |c| {
        text(c)
            .filter(|_| c.previous().is_some_and(|token| c.words.ground().resolve(&token.text).is_none()))
            .map(|found| c.closing("function/variable/string", found))
    });
    let in_message = w.after("mention~/contain~/about/match~/say~/with/has/include~, for", |c| {
        let is_weak = c.follows("with/has/for") && !c.words.said("message+/search/grep");
        let is_path = path::existing(&mut { *c }).is_some() && c.follows("for");
        text(c).filter(|_| !is_weak && !is_path)
    });
    w.take("search/grep/find/whose/where/first");
    let code = in_code.map(|found| Some(format!("-S{}", found.as_text()?)));
    let message = in_message
        .map(|found| Some(format!("--grep={}", pattern::escape(found.as_text()?, pattern::BASIC_SPECIALS))));
    code.into_iter().chain(message).collect()
}

fn range(w: &mut Words) -> Option<Vec<String>> {
    if w.take("unpushed, not/havent been/yet? pushed yet?, havent i pushed yet?") {
        return Some(vec!["@{upstream}..".into()]);
    }
    let lacking =
        w.find(|c| reference(c).filter(|_| c.maybe("doesnt/lacks have?, does not have, is missing")));
    let base = w
        .after(
            "since/after/behind, ahead of, not/arent/isnt yet? in/on?, missing from, not merged into",
            reference,
        )
        .or(lacking);
    w.take("yet/but/ahead");
    let mut others = references(w);
    Some(match (base, others.len()) {
        (Some(_), _) if w.said("behind") => return None,
        (Some(base), 0 | 1) => vec![format!("{base}..{}", others.pop().unwrap_or_default())],
        (None, 2) if w.take("between") => vec![others.join("..")],
        (None, 0 | 1) => others,
        _ => return None,
    })
}

/// Options for which commits are walked, and in what order.
fn walk(w: &mut Words) -> [Option<&'static str>; 4] {
    [
        w.take("graph/tree").then_some("--graph"),
        w.take("all/every/any branch+").then_some("--all"),
        w.pick(&[
            ("no/without/excluding/except/skip merge+ commits?", "--no-merges"),
            ("merge+", "--merges"),
        ]),
        w.take("oldest first, in reverse/chronological order?, reversed").then_some("--reverse"),
    ]
}

fn log(w: &mut Words) -> Option<Line> {
    let shown = shown(w);
    let lists_files =
        shown.is_none() && w.take("which/what/many/list/show files, files changed/touched/modified");
    let style = style(lists_files, w);
    let flags = walk(w);
    let count = w.find(|c| {
        let before = c.maybe(LATEST);
        let count = number(c).filter(|_| c.pick(&period::UNITS).is_none())?;
        (c.maybe(LATEST) || before || c.sees("commits, git commits")).then_some(count)
    });
    let count = count.or_else(|| w.take("last committed").then_some(1));
    let is_recent = count.is_none() && w.take("recent/latest, last few, most recent");
    let period = w.find(period::period).unwrap_or_default();
    let mut options = searches(w)?;
    let range = range(w)?;
    options.extend(author(w).map(|name| format!("--author={name}")));
    let paths = w.find_all(path::existing);
    let is_git = w.said("commit+/committed/git")
        || (w.said("worked on") && !options.is_empty())
        || (!paths.is_empty()
            && w.said("history/log")
            && !paths.iter().any(|path| path.path.contains("log")))
        || w.said(GIT)
        || (w.said("history") && flags.iter().any(Option::is_some))
        || w.said("log with author+")
        || !range.is_empty();
    if !is_git
        || w.opens_with("commit, git commit")
            && !w.said("commit history/log/count/graph/messages/subjects/titles/hashes")
        || w.said("i/my")
            && !w.said("pushed/unpushed/want/need/can/do/branch/repo/project/history")
            && count.is_none()
    {
        return None;
    }
    let ignore_case = options.iter().any(|option| option.starts_with("--")).then_some("-i");
    let dates = [("--since", period.since), ("--until", period.until)]
        .into_iter()
        .filter_map(|(flag, moment)| Some(format!("{flag}={}", moment?)));
    let counts = w.said(COUNT);
    w.absorb_around(&[COUNT]);
    let limit =
        count.or(is_recent.then_some(10)).into_iter().flat_map(|count| ["-n".into(), count.to_string()]);
    let log = cmd("git log")
        .args(style)
        .args(limit)
        .args(flags.into_iter().flatten())
        .args(shown)
        .args(ignore_case)
        .args(options)
        .args(dates)
        .args(range);
    let log = log.args((!paths.is_empty()).then_some("--")).args(&paths);
    let stages = [lists_files.then_some("sort -u"), counts.then_some("wc -l")];
    (!counts || shown.is_none()).then(|| stages.into_iter().flatten().map(cmd).fold(log.into(), Line::pipe))
}

fn style(lists_files: bool, w: &mut Words) -> Vec<&'static str> {
    if lists_files {
        vec!["--name-only", "--format="]
    } else if w.take("with/and/showing/including author+/date+ name+?, who made/wrote them/each, when/who") {
        vec!["--format=%h %as %an: %s"]
    } else {
        vec!["--oneline"]
    }
}

/// What is shown under each commit.
fn shown(w: &mut Words) -> Option<&'static str> {
    w.pick(&[
        ("with/and/including full? diff+/patch+/changes", "-p"),
        (
            "with/and/including/showing changed? files/filenames they/each? changed/touched?, \
            with file names",
            "--name-only",
        ),
        ("stat/stats/diffstat, what/whats has/was/got? changed in, changes in/from/of", "--stat"),
        ("diff+/patch+", "-p"),
    ])
}
