//! Reading named files: their lines, filtered, reduced and reshaped.

use crate::queries::prelude::*;
use crate::queries::slots::clock;
use crate::queries::slots::lines::{self, APPEAR, Place, Test};
use crate::queries::slots::part::{self, SIGNS};
use crate::queries::slots::pattern::{Matching, Pattern};
use crate::queries::slots::reduction::{self, Reduction};

const LINE_NUMBERS: Concept = "line number+/no+/num+, numbered, number lines, number each/every line, put/add line numbers next/beside/on to?, \
    numbering, which/what line+ number+?, \
    include/including/add/showing line number+";
const UNITS: [(Concept, &str); 4] =
    [("byte+", "wc -c"), (WORD, "wc -w"), ("character+/char+/letters", "wc -m"), ("line+", "wc -l")];
pub const PICK_OUT: Concept = "extract/pull/pick/filter/keep/out/where/match~/hit+/occurrence+/instance+/\
    times/logged/level/\
    value+/setting+/set/number+/if/whether/anywhere/everything/log/listed/configured/compute/calculate/up/\
    stuff/exist+";

pub const RULES: &[Rule] = &[
    Rule::shows("follow", "prints new lines as they are written")
        .needs(&["follow/watch/monitor/stream/live/tailing, real time, realtime, keep watching/printing, \
            as it grows, keep eye on"])
        .absorbs(&[
            LINE,
            "tail/new/updates/changes/coming/come/grows/growing/happen/written/appended/\
            tail, as they come/arrive in?, as it/they is/are/gets? written/updated",
        ])
        .builds(follow),
    Rule::shows("count-units", "counts the file's lines, words or characters")
        .needs(&["count/length, how many/long, number of, total number/count of?, wc, \
            words and bytes/characters/chars/lines, lines and words"])
        .absorbs(&[TOTAL, EACH, FILE, "contain~/text/there/exactly"])
        .builds(|w| {
            let files = path::files(w).filter(|files| files.iter().all(|file| !file.ends_with(&[".gz"])))?;
            let units = Some(w.find_all(|c| c.pick(&UNITS))).filter(|_| !w.said("each/every/per line"))?;
            let count = match units.as_slice() {
                [] if w.said("how long, length") => "wc -l",
                [] => return None,
                [one] => one,
                _ => "wc",
            };
            answer(cmd(count).args(&files))
        }),
    Rule::shows("lines", "prints those lines of the file")
        .absorbs(&[
            LINE,
            READ,
            SEARCH,
            FIND,
            PICK_OUT,
            APPEAR,
            UNCHANGED,
            "file/combine/merge/concatenate/\
            concat/join/together/convert/compressed/gzipped/written/inside/anything/something/\
            decompressed/uncompressed/prepended/take/version/say+/about/happened/real/plain/highlight/highlighted, \
            one per line, without extracting/unzipping/decompressing/unpacking/uncompressing it?, \
            dont extract/unzip/decompress/unpack it/anything?, once/when uncompressed/decompressed/\
            unzipped/unpacked, open and, what time",
        ])
        .builds(lines),
];

fn follow(w: &mut Words) -> Option<Line> {
    let mut tests = lines::introduced(w);
    let files = path::files(w)?;
    let start = reduction::limit(&mut { *w }).filter(|_| w.has("last")).and_then(|_| w.after("last", number));
    tests.extend(lines::bare(w, &tests));
    let tail = cmd("tail -f").args(start.map(|count| format!("-n{count}"))).args(&files);
    let filter =
        |test: &Test| test.pattern.grep(if test.negated { "v" } else { "" }, &["--line-buffered".into()]);
    Some(tests.iter().map(filter).fold(tail.into(), Line::pipe))
}

fn reshaping(w: &mut Words) -> Option<Command> {
    let tr = |from: &str, to: &str| cmd("tr").arg(from).arg(to);
    let cases = [
        ("uppercase/uppercased/caps/capitals/upper, upper case, capital/big/uppercase letters", true),
        ("lowercase/lowercased/lower, lower case, small/lowercase letters", false),
    ];
    if let Some(is_upper) = w.pick(&cases) {
        return Some(if is_upper { tr("[:lower:]", "[:upper:]") } else { tr("[:upper:]", "[:lower:]") });
    }
    if let Some(width) = w.has("wrap~/fold~").then(|| w.find(number)).flatten() {
        w.take("wrap~/fold~/character+/char+/column+/wide/width/long");
        return Some(cmd("fold -s -w").arg(width.to_string()));
    }

    let is_joined = w.take("on/in/into/onto/as/to one/single line, one/single line")
        || (w.said("join/joined") && (w.said(LINE) || w.said("comma+/space+/semicolon+/pipe+")));
    let glue = w.pick(&[("comma+", ","), ("space+", " "), ("semicolon+", ";"), ("pipe+", "|")]);
    if glue.is_some() || is_joined {
        let is_clear = w.take("separated/delimited/joined by?") || is_joined;
        w.take("list/put");
        // An empty command declines the request.
        return Some(if is_clear {
            cmd("paste -s -d").arg(glue.unwrap_or(" ")).arg("-")
        } else {
            Command::default()
        });
    }
    None
}

/// `with tabs instead of commas`, `as tsv`.
fn separator_swap(w: &mut Words) -> Option<Command> {
    let swap = w.find(|c| {
        let first = c.skip("with").pick(&SIGNS)?;
        let is_old = c.pick(&[
            ("to/with/into/by, replaced/changed/turned/converted to/with/into/by", true),
            ("instead of, rather than", false),
        ])?;
        let second = c.pick(&SIGNS)?;
        Some(if is_old { (first, second) } else { (second, first) })
    });
    let (old, new) = swap.or_else(|| w.take("tsv, tab separated/delimited").then_some((",", "\t")))?;
    w.take("replace/replacing/turn/change");
    Some(cmd("tr").args([old, new].map(|sign| sign.replace('\t', r"\t"))))
}

fn shuffling(w: &mut Words) -> Option<Command> {
    let count = w.find(|c| {
        let count = number(c);
        c.eat("random/randomly/shuffle/shuffled/randomize/randomise/scramble order?")?;
        Some(
            count
                .or_else(|| number(c))
                .or_else(|| c.words.find(|c| number(c).filter(|_| c.is_at(LINE))))
                .or((c.is_at("line/row/entry/one/email/name/word/number/host")).then_some(1)),
        )
    })?;
    w.take("pick/choose/sample/select");
    let shuffle = cmd(w.ground().gnu_or_bsd("shuf", "sort -R"));
    match count {
        Some(count) => {
            w.ground().is_gnu().then(|| shuffle.arg("-n").arg(count.to_string())).or(Some(Command::default()))
        }
        None => Some(shuffle),
    }
}

fn at_place(stream: Stream, place: &Place, w: &Words) -> Option<Stream> {
    let stream = stream.then(match place {
        Place::From(first) => cmd("tail -n").arg(format!("+{first}")),
        Place::AllButLast(1) => cmd("sed $d"),
        Place::AllButLast(count) => w.ground().is_gnu().then(|| cmd("head -n").arg(format!("-{count}")))?,
        Place::Every(step) => cmd("awk").arg(format!("NR % {step} == 0")),
        Place::FromEnd(place) => tail(*place),
        Place::Odd => cmd("awk").arg("NR % 2 == 1"),
        Place::Range(..) | Place::These(_) => cmd("sed -n").arg(place.sed('p')?),
    });
    Some(if matches!(place, Place::FromEnd(_)) { stream.then(head(1)) } else { stream })
}

/// What the beginning of the file shows its lines to be.
struct Content {
    is_numbers: bool,
    /// Each line is one item, so that `the emails` are its lines.
    is_list: bool,
}

impl Content {
    fn of(file: &Named, w: &Words) -> Self {
        let sample = w.ground().sample(&file.path).unwrap_or_default();
        let rows = || sample.lines().take(reduction::SEVERAL as usize).filter(|row| !row.is_empty());
        let is_numbers = rows().all(|row| row.trim().parse::<f64>().is_ok())
            && (rows().next().is_some() || w.said("numbers"));
        Self { is_numbers, is_list: rows().next().is_some() && rows().all(|row| !row.contains([' ', ','])) }
    }
}

/// Everything that a request asks of the lines of some files, in the order that it is done.
struct Reading {
    place: Option<Place>,
    time: Option<Command>,
    tests: Vec<Test>,
    context: Vec<String>,
    is_numbered: bool,
    extracted: Option<Pattern>,
    part: Option<Command>,
    reduction: Reduction,
    last_steps: Vec<Command>,
}

fn lines(w: &mut Words) -> Option<Line> {
    let matching = Matching::read(w);
    let is_numbered = w.take(LINE_NUMBERS) || (w.opens_with("number") && !w.opens_with(COUNT));
    w.take("pull/open up, print/dump/spit/read/list out");
    w.find(|c| c.eat("everything").filter(|()| c.is_at("in/inside")));
    let swap = separator_swap(w);
    let time = clock::filter(w);
    let part = part::cut(w);
    let context = if w
        .has("after/before/context/around/surrounding/following/preceding/above/below/side/next/previous")
        && !w.said("after/before line/first")
    {
        lines::context(w)
    } else {
        Vec::new()
    };
    let place = lines::place(w);
    let mut tests = lines::introduced(w);
    let files = path::files(w)
        .filter(|files| !files.iter().any(|file| file.ends_with(&[".zip", ".tar", ".tar.gz", ".tgz"])))?;
    let content = Content::of(&files[0], w);
    let keeps_order = w.take(
        "keep~/preserve~/same original? order, in original/same order, \
        without sorting/reordering it/them?, dont sort/reorder it/them?, keep~ first occurrence+",
    );
    let last_steps: Vec<_> = [shuffling(w), swap, reshaping(w)].into_iter().flatten().collect();
    let mut reduction = Reduction::read(w)?;
    reduction.tally |= reduction.count
        && files.len() == 1
        && (content.is_list || w.said("each/per line/word/one/ip/email/url"))
        && w.take(EACH);
    let extracted = if content.is_list { None } else { part::shape(w).or_else(|| words_of(w, &reduction)) };
    if content.is_list {
        let stem = files[0].base().split(['.', '-', '_']).next()?.trim_end_matches('s').to_lowercase();
        w.find_all(|c| c.read(|token| (token.key.trim_end_matches('s') == stem).then_some(())));
        w.take("address+/name+/word+/item+/each");
    }
    // A word of a JSON file is a key to look up, not a line to find.
    if !files[0].ends_with(&[".json"]) || [LINE, SEARCH, APPEAR, FIND].iter().any(|concept| w.said(concept)) {
        tests.extend(lines::bare(w, &tests));
    }
    let mut reading = Reading {
        place,
        time,
        part,
        tests: lines::finish(tests, matching)?,
        context,
        is_numbered,
        extracted,
        reduction,
        last_steps,
    };
    if keeps_order && reading.reduction.repeats.take()? == reduction::Repeats::Dropped {
        reading.last_steps.insert(0, cmd("awk !seen[$0]++"));
    }
    let stream = reading.build(&files, content.is_numbers, w)?;
    (!stream.is_untouched() || asks_for_all(w)).then(|| stream.finish())
}

/// `find notes.txt` and `which lines of notes.txt` do not ask for the whole file.
fn asks_for_all(w: &Words) -> bool {
    let is_asked = w.said(SHOW) || w.said(READ) || w.said("combine/merge/concatenate/concat/join");
    let is_narrower =
        [FIND, SEARCH, "check/which/anything/something/about/called/named/time/when, output of"];
    is_asked && !is_narrower.iter().any(|concept| w.said(concept)) && !w.has(PICK_OUT) && !w.has(APPEAR)
}

fn words_of(w: &mut Words, reduction: &Reduction) -> Option<Pattern> {
    let is_about_words = reduction.tally || reduction.repeats.is_some();
    (is_about_words && w.take(WORD)).then(|| Pattern::regex("[[:alnum:]_']+"))
}

impl Reading {
    fn build(mut self, files: &[Named], holds_numbers: bool, w: &mut Words) -> Option<Stream> {
        let mut stream = Stream::of(files, w.ground());
        let is_usable = self.last_steps.iter().all(|step| !step.words.is_empty());
        if !is_usable || (self.tests.is_empty() && !self.context.is_empty()) {
            return None;
        }
        if self.is_numbered && (self.tests.is_empty() || self.place.is_some()) {
            (stream, self.is_numbered) = (stream.then(cmd("cat -n")), false);
        }
        if let Some(place) = &self.place {
            stream = at_place(stream, place, w)?;
        }
        stream = self.time.take().into_iter().fold(stream, Stream::then);
        // In `errors in the last 20 lines` the limit comes first.
        if !self.tests.is_empty() && w.said("in/within/among/of last/first") {
            stream = self.reduction.limited(stream);
            self.reduction.limit = None;
        }
        stream = self.filtered(stream, files.len(), w);
        if let Some(pattern) = &self.extracted {
            stream = stream.then(pattern.grep(if files.len() > 1 { "oh" } else { "o" }, &[]));
        }
        stream = self.part.into_iter().fold(stream, Stream::then);
        stream = self.reduction.apply(stream, holds_numbers)?;
        Some(self.last_steps.into_iter().fold(stream, |stream, step| match step.program() {
            Some("tr" | "paste") => stream.feed(step),
            _ => stream.then(step),
        }))
    }

    fn filtered(&mut self, mut stream: Stream, file_count: usize, w: &mut Words) -> Stream {
        let counts_matches = self.reduction.count
            && w.said("times/often/occurrence+/occurence+/instance+")
            && !w.said("lines");
        let wants_matches =
            w.take("only/just matching/matched part+/text/portion, only matching") || counts_matches;
        let only_counts = Reduction { count: false, ..self.reduction }.is_empty()
            && self.extracted.is_none()
            && self.part.is_none();
        let is_per_file = file_count == 1 || w.take(EACH);
        for (index, test) in self.tests.iter().enumerate() {
            let is_last = index + 1 == self.tests.len();
            let only_matching = is_last && wants_matches && !test.negated;
            let counts = is_last && self.reduction.count && only_counts && is_per_file && !only_matching;
            self.reduction.count &= !counts;
            let letters = [
                (test.negated, 'v'),
                (index == 0 && self.is_numbered, 'n'),
                (only_matching, 'o'),
                (counts, 'c'),
            ];
            let letters: String =
                letters.iter().filter(|(is_set, _)| *is_set).map(|(_, letter)| letter).collect();
            stream = stream.then(test.pattern.grep(&letters, if index == 0 { &self.context } else { &[] }));
        }
        stream
    }
}
