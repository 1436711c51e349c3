//! Facts about named files, and comparisons of two.

use super::prelude::*;

pub const SUMS: [(Concept, &str); 5] = [
    ("md5/md5sum/md5s", "md5"),
    ("sha1/sha1sum/sha-1, sha 1", "1"),
    ("sha512/sha512sum, sha 512", "512"),
    ("sha256/sha256sum/sha256s, sha 256", "256"),
    ("checksum+/hash+/sha/digest", "256"),
];
pub const SUMMING: Concept = "checksum+/hash+/sum+/digest/compute/calculate/generate/each";
const DIFFERENT: Concept =
    "diff/differ/differs/different/difference+/compare/comparing/comparison/changed/changes/vs/versus";

pub const RULES: &[Rule] = &[
    Rule::shows("checksums-verified", "checks each file against the list of checksums")
        .verb("verify/check/validate", Window::Opening)
        .absorbs(&[SUMMING, "files/against/listed/using/md5/sha256/sha1/sha512/match"])
        .builds(|w| {
            let list = w.find(path::file)?;
            let sample = w.ground().sample(&list.path)?;
            let sum = sample.split(' ').next().filter(|sum| sum.chars().all(|c| c.is_ascii_hexdigit()))?;
            let bits = [(32, "md5"), (40, "1"), (64, "256"), (128, "512")]
                .into_iter()
                .find(|(length, _)| *length == sum.len())?
                .1;
            answer(summer(bits, w).arg("-c").arg(&list))
        }),
    Rule::shows("checksum", "prints the checksum").absorbs(&[SUMMING]).builds(|w| {
        let sum = sum_command(w)?;
        match w.attempt(|w| path::files(w).filter(|_| !w.said("word/string/text"))) {
            Some(files) => answer(sum.args(&files)),
            None => answer(Selection::files_only(Selection::described(w)?)?.each(w.ground(), sum)),
        }
    }),
    Rule::shows("link-target", "prints where the link leads")
        .needs(&["point~/target/resolve~/lead+/readlink/destination, link~ to"])
        .absorbs(&[LINK, "where/file/real/final/go/path/full/absolute"])
        .builds(|w| {
            let link = w
                .find(path::existing)
                .filter(|link| !link.is_folder() || w.ground().locate(link.trimmed()).is_symlink())?;
            answer(
                cmd(if w.said("resolve~/real/final/full/absolute") { "realpath" } else { "readlink" })
                    .arg(path::word(link.trimmed())),
            )
        }),
    Rule::shows("absolute-path", "prints the absolute path")
        .needs(&["full/absolute/real/complete/\
            canonical path, realpath"])
        .absorbs(&[MACHINE])
        .builds(|w| {
            answer(cmd("realpath").args(&path::some(w.find_all(path::existing)).filter(|_| !w.has(FILE))?))
        }),
    Rule::shows("permissions", "shows the permissions and the owner")
        .needs(&["permission+/perms/mode/rights/owner/owns/ownership/owned/group/executable/writable/\
            readable, who can read/write/access, am i allowed to read/write/edit/run, who can do what"])
        .absorbs(&["who/user/set/file/bits/access/if/whether"])
        .builds(permissions),
    Rule::shows("modified-time", "shows when it was last changed")
        .needs(&["when/time/date/timestamp/mtime, how old"])
        .absorbs(&[MODIFIED, "last/file/exact"])
        .builds(|w| {
            let is_asked = w.said(MODIFIED) || w.said("timestamp, how old");
            let stat = w.ground().gnu_or_bsd(["-c", "%y %n"], ["-f", "%Sm %N"]);
            answer(cmd("stat").args(stat).args(&path::paths(w).filter(|_| is_asked)?))
        }),
    Rule::shows("file-type", "says what kind of file it is")
        .needs(&["type/kind/format/mime/mimetype/encoding/charset/filetype, sort of"])
        .absorbs(&["file/each/identify/detect/character/use+"])
        .builds(|w| {
            let mime = w.said("mime/mimetype/encoding/charset").then_some("--mime");
            let file = cmd("file").args(mime);
            match w.attempt(path::files) {
                Some(files) => answer(file.args(&files)),
                None => answer(
                    Selection::files_only(
                        Selection::described(w).filter(|_| w.said("type/kind of each/every/all"))?,
                    )?
                    .each(w.ground(), file),
                ),
            }
        }),
    Rule::shows("stat", "shows everything that the file system records about it")
        .needs(&["detail+/info/information/metadata/stat/stats/properties/attributes/inode"])
        .absorbs(&["about/file/full/number/detailed"])
        .builds(|w| answer(cmd("stat").args(&path::files(w)?))),
    Rule::shows("exists", "lists it if it exists")
        .needs(&["exist+, is there"])
        .absorbs(&["if/whether/already"])
        .builds(|w| {
            let is_missing =
                w.find(|c| path::path(c).filter(|found| found.path.contains('/') || found.kind.is_some()));
            answer(cmd("ls -ld").arg(&is_missing.filter(|_| w.said("exist+") || !w.said(IN))?))
        }),
    Rule::shows("is-empty", "shows the file's size in bytes, or what the folder holds")
        .needs(&["empty"])
        .absorbs(&["if/whether/or/not"])
        .builds(|w| {
            let found = w.find(path::existing).filter(|_| w.opens_with("is") || w.said("if/whether"))?;
            answer(cmd(if found.is_folder() { "ls -A" } else { "wc -c" }).arg(&found))
        }),
    Rule::shows("hex", "prints the bytes in hexadecimal")
        .needs(&["hex/hexdump/hexadecimal"])
        .absorbs(&["dump/bytes/contents"])
        .builds(|w| {
            let length = w.after("first", |c| number(c).filter(|_| c.maybe("bytes")));
            answer(cmd("xxd").args(length.map(|length| format!("-l{length}"))).arg(&w.find(path::file)?))
        }),
    Rule::shows("same", "says whether the two are the same")
        .needs(&["same/identical/equal/match"])
        .absorbs(&["if/whether/content+/files/exactly/two/verify/confirm, byte for byte"])
        .builds(|w| answer(cmd("diff -rqs").args(&two(w)?))),
    Rule::shows("lines-in-common", "compares the lines of two files as sets")
        .absorbs(&[LINE, "appear~/exist+/present/found/listed/files/between/name+/ones/two"])
        .builds(sets),
    Rule::shows("diff", "shows how the two differ")
        .needs(&[DIFFERENT])
        .absorbs(&["between/how/against/two/files/folders/directories/lines/what/exactly/versions"])
        .builds(|w| {
            let style = w.pick(&[
                ("side by side", "-y"),
                ("unified format/diff?", "-u"),
                (
                    "which files, \
                just/only file? names, names only, briefly",
                    "-q",
                ),
            ]);
            let spaces = w.take("ignore/ignoring whitespace/spaces/spacing").then_some("-w");
            let case = w.take(IGNORE_CASE).then_some("-i");
            let pair = two(w)?;
            let recursive = pair.iter().any(Named::is_folder).then_some("-r");
            answer(cmd("diff").args([recursive, style, spaces, case].into_iter().flatten()).args(&pair))
        }),
    Rule::changes("split", "splits the file into pieces", "split/chop/break/divide/cut")
        .absorbs(&["into/pieces/parts/chunks/files/each/up/smaller/per/every/equal/most/size/max"])
        .builds(|w| {
            let lines = w.find(|c| number(c).filter(|_| c.maybe("line+/row+"))).map(|count| ("-l", count));
            let (flag, count) = lines.or_else(|| w.find(quantity::bytes).map(|bytes| ("-b", bytes)))?;
            let prefix = w.after("prefix/prefixed/named/called with?", path::fresh);
            answer(cmd("split").arg(flag).arg(count.to_string()).arg(&w.find(path::file)?).args(&prefix))
        }),
    Rule::shows("open", "opens it in its usual application")
        .verb("open", Window::Opening)
        .absorbs(&["finder"])
        .builds(|w| {
            let target =
                w.find(|c| c.token().filter(|token| token.is_url())).map(|url| Word::literal(&url.text));
            let target = target.or_else(|| {
                w.find(path::existing).or(w.said(HERE).then(Named::here)).map(|found| found.word())
            })?;
            (!w.ground().is_gnu()).then(|| cmd("open").arg(target).into())
        }),
];

pub fn sum_command(w: &mut Words) -> Option<Command> {
    Some(summer(w.pick(&SUMS)?, w))
}

fn summer(bits: &str, w: &Words) -> Command {
    match (bits, w.ground().is_gnu()) {
        ("md5", true) => cmd("md5sum"),
        ("md5", false) => cmd("md5"),
        (bits, true) => Command::new(&format!("sha{bits}sum")),
        (bits, false) => cmd("shasum -a").arg(bits),
    }
}

fn permissions(w: &mut Words) -> Option<Line> {
    let is_octal = w.take("octal/numeric/number/numbers/numerically form/format/notation?");
    let paths = path::paths(w).or_else(|| w.said(HERE).then(|| vec![Named::here()]))?;
    let is_adjective = w.said("executable/writable/readable") && !w.opens_with("is/check/are");
    if is_adjective && paths.iter().any(Named::is_folder) {
        return None;
    }
    let is_contents = w.take("files/everything in, each/every file in");
    let command = match (is_octal, is_contents) {
        (true, true) => return None,
        (true, false) => cmd("stat").args(w.ground().gnu_or_bsd(["-c", "%a %n"], ["-f", "%Lp %N"])),
        (false, false) if paths.iter().any(Named::is_folder) => cmd("ls -ld"),
        (false, _) => cmd("ls -l"),
    };
    answer(command.args(&paths))
}

fn two(w: &mut Words) -> Option<[Named; 2]> {
    w.attempt(|w| path::paths(w)?.try_into().ok()).or_else(|| described_pair(w))
}

/// `the two yaml files in config`.
fn described_pair(w: &mut Words) -> Option<[Named; 2]> {
    let is_compared =
        w.said("compare/diff/differ/different/difference+/identical") && w.said("the") && w.said("files");
    let selection = is_compared.then(|| Selection::described(w))?.filter(|found| found.has(|_| true))?;
    let paths: [String; 2] = crate::queries::files::matching(&selection, w.ground())?.try_into().ok()?;
    Some(paths.map(|path| Named::new(&path, w.ground())))
}

fn sets(w: &mut Words) -> Option<Line> {
    let lacking = w.after("not/missing/absent/arent/isnt/dont/doesnt/never, no longer", |c| {
        path::file(c.skip("in/from/appear/exist/present/also/listed/found"))
    });
    let is_shared = w.take("both/common/shared/share/overlap/intersection, in common, also in/appear");
    let counts = w.take(COUNT).then_some("-c");
    let (kept, other, flags) = match lacking {
        Some(lacking) => (w.find(path::file)?, lacking, "grep -vxF"),
        None => {
            let [first, second] = two(w)?;
            let is_gain = w.take("added/new");
            match (is_shared, is_gain, w.take("removed/dropped/gone")) {
                (true, false, false) => (second, first, "grep -xF"),
                (false, true, false) if w.said("between/from") => (second, first, "grep -vxF"),
                (false, true, false) if w.take("compared to/with, vs/versus/since") => {
                    (first, second, "grep -vxF")
                }
                (false, false, true) if w.said("between") => (first, second, "grep -vxF"),
                _ => return None,
            }
        }
    };
    let stem = kept.base().split(['.', '-', '_']).next()?.trim_end_matches('s');
    w.find_all(|c| {
        c.read(|token| (token.key.trim_end_matches('s').trim_end_matches("name") == stem).then_some(()))
    });
    w.take("but/new");
    answer(cmd(flags).args(counts).arg("-f").arg(&other).arg(&kept))
}
