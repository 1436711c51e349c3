//! Archives and compressed files.

use crate::queries::files::listing::files_only;
use crate::queries::files::parent::{into_folder, with_parent};
use crate::queries::prelude::*;
use crate::queries::slots::filter::{Condition, Filter};
use crate::queries::slots::names;
use crate::syntax::{Redirect, Stream as Channel};

const UNPACK: Concept = "extract/unpack/untar/unzip/decompress/uncompress/expand/gunzip/unarchive/ungzip/\
    unxz/bunzip2/restore/pull/get/take/grab/open";
/// Those of them that mean it only with more said.
const VAGUE_UNPACK: Concept = "get/take/grab/open";
const PACK: Concept = "zip/tar/compress/archive/pack/bundle/gzip/package/create/generate/produce/make/\
    backup/squash/squeeze/shrink/wrap/roll/throw/turn/collect/gather/combine/put/tarball/build/tar.gz/tgz/\
    tar.xz/tar.bz2, back up, zip/tar/pack/bundle up";
const ARCHIVE: Concept = "archive/tarball/zip/tar/zipfile/tgz/tar.gz/.tar.gz/.zip/.tgz/.tar/tar.bz2/\
    .tar.bz2/tar.xz/.tar.xz, zip/tar/tar.gz file/archive, tar ball";
const UNOPENED: Concept = "without extracting/unpacking/unzipping/untarring/opening/decompressing it/anything/them?, \
    dont/not extract/unpack/unzip/untar it/anything/them?, do not extract/unpack/unzip it/anything?, \
    no extracting/extract/unzip, to disk";
/// Suffixes of tar archives, and the letter that makes each.
const TARS: [(&str, &str); 5] =
    [(".tar.gz", "z"), (".tgz", "z"), (".tar.bz2", "j"), (".tar.xz", "J"), (".tar", "")];
const PLAIN: Concept = "uncompressed/plain, no/without compression, not compressed, without compressing it?";
const HARDEST: Concept = "max/maximum/best/highest compression level?, as much/small/hard as possible";
const FLAT: Concept = "flat/flatten/flattened, ignoring/without/discarding folder/directory structure, \
    without/no folders/directories/paths/subfolders";
const COMPRESSORS: [(&str, &str); 4] = [(".gz", "gzip"), (".bz2", "bzip2"), (".xz", "xz"), (".zst", "zstd")];

pub const RULES: &[Rule] = &[
    Rule::shows("archive-test", "checks the archive for damage")
        .needs(&["test/verify/corrupt/corrupted/intact/valid/integrity/damaged/broken"])
        .absorbs(&[UNOPENED, ARCHIVE, "if/whether/not/isnt/or/errors/corruption/damage, make sure"])
        .builds(|w| {
            let file = w.find(path::file)?;
            let tester = [(".zip", "unzip -t"), ("gz", "gzip -tv")]
                .into_iter()
                .find(|(suffix, _)| file.path.ends_with(suffix))?;
            answer(cmd(tester.1).arg(&file))
        }),
    Rule::shows("unpacked-size", "shows how big it is once unpacked")
        .needs(&[SIZE, "uncompressed/unpacked/extracted/decompressed/unzipped"])
        .absorbs(&[ARCHIVE, UNOPENED, "when/once/would/will/after/total"])
        .builds(|w| {
            let file = w.find(path::file)?;
            let lister = [(".zip", "unzip -Zt"), ("gz", "gzip -l")]
                .into_iter()
                .find(|(suffix, _)| file.path.ends_with(suffix))?;
            answer(cmd(lister.1).arg(&file))
        }),
    Rule::shows("archive-read", "shows what is in the archive without unpacking it")
        .absorbs(&[
            UNOPENED,
            ARCHIVE,
            READ,
            ANYTHING,
            FILE,
            NAME,
            "contain~/hold+/packed/peek/look/into/out/stored/zipped/archived",
        ])
        .builds(read),
    Rule::changes("extract", "unpacks the archive", UNPACK)
        .absorbs(&[
            ARCHIVE,
            "content+/everything/out/files/single/using/stuff/put/place/drop/over/up, \
            create/creating/make it/folder first? if? needed/necessary?",
        ])
        .builds(extract),
    Rule::changes("decompress", "decompresses the file", UNPACK).absorbs(&[FIND, IN_PLACE]).builds(|w| {
        let keep = w.take(KEEP_ORIGINAL).then_some("-k");
        if w.opens_with(VAGUE_UNPACK) {
            return None;
        }
        let target = w.after("to/into/as", |c| {
            Some(path::destination(c)?.named).filter(|file| file.kind.is_none() && file.base().contains('.'))
        });
        let Some(files) = w.attempt(path::files) else {
            let selection = Selection::described(w).filter(|found| {
                found.has(|filter| matches!(filter, Filter::Type(globs) if globs.any == ["*.gz"]))
                    && target.is_none()
            })?;
            return answer(selection.each(w.ground(), cmd("gunzip").args(keep)));
        };

        let (_, program) =
            COMPRESSORS.iter().find(|(suffix, _)| files.iter().all(|file| file.path.ends_with(suffix)))?;
        if let Some(target) = target {
            return answer(
                cmd(program).arg("-dc").args(&files).redirect(Redirect::Write(Channel::Out, target.word())),
            );
        }
        answer(
            if *program == "gzip" { cmd("gunzip") } else { cmd(program).arg("-d") }.args(keep).args(&files),
        )
    }),
    Rule::changes("archive-add", "adds to the archive", "add/append/put")
        .absorbs(&[ARCHIVE, "existing"])
        .builds(|w| {
            let archive = w.after("to/into/in", path::existing)?;
            let program = [(".zip", "zip -r"), (".tar", "tar -rf")]
                .into_iter()
                .find(|(suffix, _)| archive.path.ends_with(suffix))?;
            answer(cmd(program.1).arg(&archive).args(&path::paths(w)?))
        }),
    Rule::changes("archive-remove", "takes it out of the archive", DELETE).absorbs(&[ARCHIVE, "out"]).builds(
        |w| {
            let archive = w.after("from/in/inside/of, from inside", |c| {
                path::existing(c).filter(|file| file.ends_with(&[".zip"]))
            })?;
            answer(cmd("zip -d").arg(&archive).arg(member(w)?))
        },
    ),
    Rule::changes("compress", "compresses each file", "gzip/compress/gz/bzip2/xz/zstd/shrink/make")
        .absorbs(&[IN_PLACE, EACH, FIND, "using/up/utility/method, replacing/removing original+"])
        .builds(compress),
    Rule::changes("archive-create", "packs them into an archive", PACK)
        .absorbs(&[
            AUDIENCE,
            CALLED,
            ARCHIVE,
            FIND,
            "compressed/gzipped/gzip/zipped/up/new/containing/holding/\
            together/single/one/compression/out/recursively/backup/using/name, \
            and/with everything/contents in? it?, gzip compressed, quietly",
        ])
        .builds(create),
];

fn tar_letter(archive: &Named) -> Option<&'static str> {
    TARS.iter().find(|(suffix, _)| archive.path.ends_with(suffix)).map(|&(_, letter)| letter)
}

fn is_archive(file: &Named) -> bool {
    file.ends_with(&[".zip", ".jar"]) || tar_letter(file).is_some()
}

fn archive(w: &mut Words) -> Option<Named> {
    w.find(|c| path::file(c).filter(is_archive))
}

/// A path inside an archive. One without a folder may lie at any depth.
fn member(w: &mut Words) -> Option<String> {
    w.find(|c| {
        let token = c
            .unknown()
            .filter(|token| token.looks_like_path() && !token.text.starts_with(['-', '.', '/', '~']))?;
        c.maybe("file/folder/directory");
        Some(token.text.clone())
    })
}

fn with_member(command: Command, member: Option<String>, archive: &Named, w: &Words) -> Command {
    let Some(member) = member else { return command };
    let is_anywhere = !member.contains('/');
    match tar_letter(archive) {
        Some(_) if (is_anywhere || member.contains('*')) && w.ground().is_gnu() => command
            .arg("--wildcards")
            .arg(if is_anywhere { format!("*{}", member.trim_start_matches('*')) } else { member }),
        _ if is_anywhere => command.arg(format!("*{}", member.trim_start_matches('*'))),
        None if member.ends_with('/') => command.arg(format!("{member}*")),
        _ => command.arg(member),
    }
}

fn read(w: &mut Words) -> Option<Line> {
    let archive = archive(w)?;
    let is_tar = tar_letter(&archive).is_some();
    let is_long = w.absorb(&[DETAILS, "with/and sizes/dates/permissions, verbose, how big they are"]);
    let counts = w.take(COUNT);
    let asks_presence = w.opens_with("is/does") || w.take("if/whether");
    let wanted = w
        .attempt(|w| w.find(names::file_type)?.any.pop())
        .map(|glob| glob.trim_start_matches('*').to_string());
    let member = member(w);
    if member.is_some() && !asks_presence {
        let print = cmd(if is_tar { "tar -xOf" } else { "unzip -p" }).arg(&archive);
        return (!counts && !is_long && !takes_out(w) && !w.opens_with(PACK))
            .then(|| with_member(print, member, &archive, w).into());
    }
    let filter = member
        .map(|name| cmd("grep -F").arg(name))
        .or(wanted.map(|suffix| cmd("grep").arg(format!("\\{suffix}$"))));
    let list = match (is_tar, is_long) {
        (true, true) => "tar -tvf",
        (true, false) => "tar -tf",
        (false, false)
            if counts || w.said("names/filenames/paths only, only/just file? names/filenames/paths") =>
        {
            "unzip -Z1"
        }
        (false, _) => "unzip -l",
    };
    let count = counts.then(|| cmd(if w.said(FILE) { "grep -vc /$" } else { "wc -l" }));
    let is_asked = !w.opens_with("find/where/wheres/locate")
        && !w.opens_with(PACK)
        && (!w.opens_with("open") || w.said(SHOW));
    is_asked.then(|| filter.into_iter().chain(count).fold(cmd(list).arg(&archive).into(), Line::pipe))
}

fn takes_out(w: &Words) -> bool {
    (w.opens_with("get/take/grab") || w.said("want/need") && !w.said("see/read/view"))
        && w.said("out of/from")
}

fn extract(w: &mut Words) -> Option<Line> {
    let is_meant = takes_out(w) || w.said("and put") || !w.opens_with(VAGUE_UNPACK);
    let archive = archive(w).filter(|_| is_meant)?;
    let strips = w
        .after(
            "without/strip/stripping/drop/dropping/skip/skipping/remove/removing top/leading/\
        outer/first/wrapping level?",
            |c| {
                c.unknown();
                c.eat("folder/directory/dir/component")
            },
        )
        .is_some();
    let to = w.after("to/into/in/under/inside", path::destination).map_or_else(Named::here, |to| to.named);
    let globs = |w: &mut Words| {
        w.attempt(|w| <[_; 1]>::try_from(w.find(names::file_type)?.any).ok()).map(|[glob]| glob)
    };
    let flat = tar_letter(&archive).is_none() && w.take(FLAT);
    let overwrites = w.take("overwrite/overwriting existing/any? files?");
    let spared = w.after("except/excluding/skipping/but, except for", |c| {
        c.unknown().filter(|token| token.looks_like_path())
    });
    let member = globs(w).or_else(|| member(w));
    if to.kind == Some(Kind::File) || (strips && tar_letter(&archive).is_none()) {
        return None;
    }
    if tar_letter(&archive).is_none() {
        return answer(
            with_member(
                cmd("unzip").args(flat.then_some("-j")).args(overwrites.then_some("-o")).arg(&archive),
                member,
                &archive,
                w,
            )
            .arg("-d")
            .arg(path::word(to.trimmed()))
            .args(spared.into_iter().flat_map(|name| ["-x".into(), format!("*{}", name.text)])),
        );
    }
    let tar = cmd("tar -xf")
        .arg(&archive)
        .arg("-C")
        .arg(path::word(to.trimmed()))
        .args(strips.then_some("--strip-components=1"))
        .args(spared.map(|name| format!("--exclude={}", name.text)));
    Some(into_folder(&to, with_member(tar, member, &archive, w)))
}

fn compress(w: &mut Words) -> Option<Line> {
    if w.opens_with("make/shrink") && !(w.said("gzip/bzip2/xz/zstd") && w.take("smaller/shrink")) {
        return None;
    }
    let program =
        w.pick(&[("bzip2/bz2", "bzip2"), ("xz", "xz"), ("zstd", "zstd"), ("gzip", "gzip")]).unwrap_or("gzip");
    let best = w.take(HARDEST).then_some("-9");
    let command = cmd(program).args(best).args(w.take(KEEP_ORIGINAL).then_some("-k"));
    if let Some(files) = w.attempt(|w| {
        path::files(w)
            .filter(|all| all.iter().all(|file| !file.ends_with(&[".gz", ".zip", ".tgz", ".tar.xz"])))
    }) {
        return answer(command.args(&files));
    }
    // In `with "bzip2"` the quotation names the program.
    let selection =
        Selection::described(w).filter(|found| !found.has(|filter| matches!(filter, Filter::Holds(_))))?;
    answer(files_only(selection)?.each(w.ground(), command))
}

fn create(w: &mut Words) -> Option<Line> {
    let ground = w.ground();
    let is_zip = w.said("zip/zipped/.zip/zipfile");

    let mut output = w.find(|c| {
        path::fresh(c).filter(|file| {
            is_archive(file) && !file.base().starts_with('.') && !file.base().starts_with("tar.")
        })
    });
    if output.is_none() && !(w.said(ARCHIVE) || w.said("compress")) {
        return None;
    }
    if let Some(folder) = output.as_ref().and_then(|_| w.find(home_of_archive)) {
        output = output.map(|file| folder.child(&file.path, ground));
    }
    let into = if output.is_none() {
        w.after("into/to", |c| path::existing(c).filter(Named::is_folder))
    } else {
        None
    };
    w.take("tar.gz/.tar.gz/.zip/.tgz/.tar, zip/tar/tar.gz file/archive");
    let stated = w.pick(&[
        ("tar.bz2/.tar.bz2/bzip2/bz2", ".tar.bz2"),
        ("tar.xz/.tar.xz/xz", ".tar.xz"),
        (PLAIN, ".tar"),
    ]);
    let sources = w.attempt(sources);
    let output = match (output, &sources) {
        (Some(output), _) if stated.is_none_or(|suffix| output.ends_with(&[suffix])) => output,
        (None, Some((paths, _))) if paths.len() == 1 => {
            let name = format!(
                "{}{}",
                ground.locate(&paths[0].path).file_name()?.to_str()?,
                if is_zip { ".zip" } else { stated.unwrap_or(".tar.gz") }
            );
            into.unwrap_or_else(Named::here).child(&name, ground)
        }
        _ => return None,
    };
    let best = (tar_letter(&output).is_none() && w.take(HARDEST)).then_some("-9");
    let packer = |recursive: bool| match tar_letter(&output) {
        Some(letter) => cmd("tar").arg(format!("-c{letter}f")).arg(&output),
        None => cmd("zip").args(best).args(recursive.then_some("-r")).arg(&output),
    };
    let line = match sources {
        Some((paths, excluded)) => pack(packer(true), &paths, &excluded, &output).into(),
        None => {
            let selection = files_only(Selection::described(w)?)?;
            match tar_letter(&output) {
                Some(_) => {
                    selection.find(ground).arg("-print0").pipe(packer(false).args(words("--null -T -")))
                }
                None => selection.each(ground, packer(false)).into(),
            }
        }
    };
    Some(with_parent(&output, line, w))
}

/// The folder in `as site.zip in backups`.
fn home_of_archive(c: &mut Cursor) -> Option<Named> {
    c.previous().filter(|token| token.text.ends_with(".zip") || token.text.contains(".t"))?;
    c.eat("in/inside").and_then(|()| path::existing(c)).filter(Named::is_folder)
}

/// Whole files and folders, and the globs to leave out of them.
fn sources(w: &mut Words) -> Option<(Vec<Named>, Vec<String>)> {
    let mut rest = *w;
    let selection = Selection::read(&mut rest)?;
    let mut excluded = Vec::new();
    for Condition { filter, negated } in &selection.conditions {
        match (filter, negated) {
            (Filter::Type(globs) | Filter::Name(globs), true) => excluded.extend(globs.any.clone()),
            (Filter::Under(path), true) => excluded.push(path.base().into()),
            (Filter::Name(globs), false)
                if globs.any.iter().all(|name| !name.contains('*')) && !w.said("all/every/named/called") => {}
            _ => return None,
        }
    }
    if excluded.is_empty() {
        let paths =
            path::some(w.find_all(path::existing)).or_else(|| w.said(HERE).then(|| vec![Named::here()]))?;
        w.absorb(&[FOLDER, FILE, ANYTHING]);
        return Some((paths, excluded));
    }
    *w = rest;
    (!selection.has(|_| true)).then(|| (selection.roots(), excluded))
}

fn pack(packer: Command, paths: &[Named], excluded: &[String], output: &Named) -> Command {
    let sources = paths.iter().map(|path| path::word(path.trimmed()));
    if tar_letter(output).is_some() {
        let itself = paths.iter().any(|path| path.path == ".").then(|| output.base().to_string());
        return packer
            .args(excluded.iter().cloned().chain(itself).map(|glob| format!("--exclude={glob}")))
            .args(sources);
    }
    let globs = excluded.iter().flat_map(|glob| match glob.starts_with('*') {
        true => vec![glob.clone()],
        false => vec![format!("*/{glob}"), format!("*/{glob}/*"), glob.clone(), format!("{glob}/*")],
    });
    packer.args(sources).args((!excluded.is_empty()).then_some("-x")).args(globs)
}
