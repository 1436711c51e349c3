//! The files that a command lists or names, which a request may call `them`.
//!
//! The request is planned for a few names that stand in for all. The group then takes their place in the answer.

use std::collections::BTreeSet;

use super::thing::{is_text, quoted};
use crate::catalog::{Behaviour, Catalog, Kind};
use crate::edit::{Call, Merge, Pipe, Role, Site, as_written, sites};
use crate::ground::{Ground, Kind as Found};
use crate::queries::build::{cmd, words};
use crate::syntax::{Command, Line, Pipeline, Word};

/// More than any job with a fixed number of files takes, so that only one for a list answers.
const STAND_INS: usize = 3;
const STEM: &str = "one-of-them-";
/// Programs that take a folder with all that is in it.
const TAKING_WHOLE: [&str; 6] = ["rm", "mv", "cp", "du", "tar", "zip"];
/// Flags of `ls` that change only the order and the look of what it lists.
const KEEPING_THE_LIST: &str = "-l -h -1 -C -x -m -r -t -S -X -v -U -c -u -F -p -i -s -k -n -g -o -G -L -H -b -q -Q -N \
    -w -T -Z -e -O -@ --color --hyperlink --sort --time --time-style --full-time --format --group-directories-first \
    --block-size --si --author --file-type --indicator-style --quoting-style --show-control-chars";
/// With one of these, a program passes over some of the files that it is given.
const CHOOSING: &str = "--exclude --exclude-from --include --threshold";

pub struct Group<'a> {
    source: Source<'a>,
    stand_ins: Vec<String>,
}

enum Source<'a> {
    /// Names and wildcards.
    Words(Vec<Word>),
    /// A `find` that only prints.
    Find(Call<'a>),
    /// A search that prints the names of files.
    Search(Call<'a>),
}

impl<'a> Group<'a> {
    /// `None` unless it is known exactly which files are meant.
    pub fn of(mut pipe: Pipe<'a>, ground: &Ground) -> Option<Self> {
        // Neither changes which they are, but a sort may drop those that it takes for equal.
        pipe.remove(Role::Count);
        if pipe.position(Role::Sort).and_then(|at| pipe.call(at)).is_some_and(|sort| !sort.has("-u")) {
            pipe.remove(Role::Sort);
        }
        let call = pipe.call(0).filter(|_| pipe.commands.len() == 1)?;
        if call.name() == "find" {
            return Self::found(Some(call).filter(|find| lists_all(find, pipe.catalog))?, ground);
        } else if call.has("--files-with-matches --files-without-match") {
            let stand_ins = imagined("txt", &[Found::File], ground);
            return Some(Self { source: Source::Search(call), stand_ins });
        }
        let words = operands(&call, ground)?;
        let mut all: Vec<_> = words.iter().flat_map(|word| ground.names(word)).collect();
        let is_group = all.len() > 1 || words.iter().any(Word::has_wildcard);
        (is_group && !all.is_empty() && all.iter().all(|name| ground.kind(name).is_some())).then_some(())?;
        if all.len() > STAND_INS {
            // The answer must suit each sort of file among them.
            let sort = |name: &String| {
                (
                    ground.kind(name) != Some(Found::Folder),
                    name.rsplit_once('.').map(|(_, end)| end.to_owned()),
                )
            };
            let mut seen = BTreeSet::new();
            all.sort_by_cached_key(|name| (!seen.insert(sort(name)), sort(name)));
            all.truncate(seen.len().clamp(STAND_INS, 2 * STAND_INS));
        }
        Some(Self { source: Source::Words(words), stand_ins: all })
    }

    fn found(mut find: Call<'a>, ground: &Ground) -> Option<Self> {
        find.remove("-delete");
        find.merge(&words("-print"), Merge::Set)?;
        let tests: Vec<_> = find.words().iter().map(as_written).collect();
        let tests = tests.rsplit(|word| word == "-prune").next()?;
        let given = |flags: [&'static str; 2]| {
            let is_given =
                move |at: &usize| flags.contains(&&*tests[*at]) && !["!", "-not"].contains(&&*tests[at - 1]);
            (1..tests.len().saturating_sub(1)).filter(is_given).map(|at| &*tests[at + 1])
        };
        let name = given(["-name", "-iname"]).next();
        let extension = name
            .and_then(|name| name.strip_prefix("*."))
            .filter(|end| end.chars().all(char::is_alphanumeric));
        let kinds = match (given(["-type", "-xtype"]).next(), name) {
            (Some("d"), _) => &[Found::Folder][..],
            (None, Some(_)) if extension.is_none() => &[Found::File, Found::Folder],
            // A folder that only passes a test of age or size would bring in files that did not.
            (None, None) => find.merge(&words("-type f"), Merge::Set).map(|()| &[Found::File][..])?,
            _ => &[Found::File],
        };
        Some(Self {
            stand_ins: imagined(extension.unwrap_or("txt"), kinds, ground),
            source: Source::Find(find),
        })
    }

    /// As a request would list them.
    pub fn said(&self) -> Option<String> {
        let names: Option<Vec<_>> = self.stand_ins.iter().map(|name| quoted(name)).collect();
        Some(names?.join(" and "))
    }

    pub fn stand_ins(&self) -> &[String] {
        &self.stand_ins
    }

    /// The line for the whole group. `None` unless it takes the stand-ins as one list, and in no other way.
    pub fn put_in(&self, mut line: Line, catalog: &Catalog, ground: &Ground) -> Option<Line> {
        let is_one = |word: &Word| self.stand_ins.iter().any(|name| is_same(name, &as_written(word)));
        // Among them may be an archive or a folder, which the planner takes for where the others go.
        let fills_one = |site: &Site| {
            let kinds = [Kind::Target, Kind::Archive, Kind::Overwrite, Kind::Append];
            kinds.iter().flat_map(|&kind| site.stage.values(kind)).any(|path| is_one(&Word::literal(path)))
        };
        (!sites(&line, catalog).iter().any(fills_one)).then_some(())?;
        if let Source::Words(words) = &self.source
            && !words.iter().any(Word::has_wildcard)
            && words.len() == self.stand_ins.len()
        {
            return Some(line);
        }
        let others = line.words().filter(|word| !is_one(word)).map(as_written).collect::<Vec<_>>();
        let is_derived =
            |word: &String| word.contains(STEM) || self.stand_ins.iter().any(|name| word.starts_with(name));
        (line.words().count() - others.len() == self.stand_ins.len() && !others.iter().any(is_derived))
            .then_some(())?;
        let Pipeline { commands, .. } =
            line.pipelines.iter_mut().find(|step| step.commands[0].words.iter().any(is_one))?;
        let first = commands.remove(0);
        let start = first.words.iter().position(is_one)?;
        let (head, rest) = first.words.split_at(start);
        let tail = rest.split_at_checked(self.stand_ins.len()).filter(|(own, _)| own.iter().all(is_one))?.1;
        let mut stages = self.feeding(head, tail, ground)?;
        stages.last_mut()?.redirects = first.redirects.clone();
        commands.splice(..0, stages);
        first.assignments.is_empty().then_some(line)
    }

    /// The commands that run `HEAD FILES TAIL`.
    fn feeding(&self, head: &[Word], tail: &[Word], ground: &Ground) -> Option<Vec<Command>> {
        let command = |parts: &[&[Word]]| Command::default().args(parts.concat());
        let program = head.first()?.as_str()?;
        let packed = || command(&[head, &words("--null -T -")]);
        // Other programs would take each batch, or each file, for the whole job.
        let takes_part = tail.is_empty() || ["mv", "cp"].contains(&program);
        Some(match &self.source {
            Source::Words(own) => {
                let is_flag = |word| ground.names(word).iter().any(|name| name.starts_with('-'));
                let safe = |word| if is_flag(word) { here(word) } else { word.clone() };
                vec![command(&[head, &own.iter().map(safe).collect::<Vec<_>>(), tail])]
            }
            _ if !takes_part => return None,
            Source::Search(search) => {
                let mut search = search.clone();
                search.add("--null");
                let taker = match tail {
                    [] if program == "tar" => packed(),
                    [] => command(&[&words("xargs -0 -r"), head]),
                    _ => command(&[&words("xargs -0 -I {}"), head, &words("{}"), tail]),
                };
                vec![command(&[search.words()]), taker]
            }
            Source::Find(find) => {
                let mut find = find.clone();
                find.remove("-print");
                let has_folders = self.stand_ins.iter().any(|name| ground.kind(name) == Some(Found::Folder));
                let prune = words(if has_folders && TAKING_WHOLE.contains(&program) { "-prune" } else { "" });
                let run = |end| {
                    vec![command(&[
                        find.words(),
                        &prune,
                        &words("-exec"),
                        head,
                        &words("{}"),
                        tail,
                        &words(end),
                    ])]
                };
                match tail {
                    [] if program == "tar" => {
                        vec![command(&[find.words(), &prune, &words("-print0")]), packed()]
                    }
                    [] if head == cmd("rm").words && !find.has("-prune") => {
                        vec![command(&[find.words(), &words("-delete")])]
                    }
                    [] => run("+"),
                    [folder] => {
                        let outside = outside(&find, folder, ground)?;
                        let exec = [&words("-exec"), head, &words("{}"), tail, &words(";")].concat();
                        vec![command(&[find.words(), &outside, &prune, &exec])]
                    }
                    _ => return None,
                }
            }
        })
    }
}

/// Whether the program that shows a `find`'s files shows them all.
fn lists_all(find: &Call, catalog: &Catalog) -> bool {
    let mut shown_by = find.inner_places().map(|place| Call::read(&find.words()[place], catalog));
    shown_by.all(|call| call.is_some_and(|call| !call.has(CHOOSING)))
}

/// The tests that keep a `find` out of the folder that it fills, where it would meet its own work.
fn outside(find: &Call, folder: &Word, ground: &Ground) -> Option<Vec<Word>> {
    let folder = ground.names(folder).pop()?;
    let mut starts: Vec<_> = find.paths().iter().flat_map(|start| ground.names(start)).collect();
    starts.extend(find.paths().is_empty().then(|| ".".into()));
    let patterns = starts.iter().filter_map(|start| ground.path_pattern(start, &folder));
    Some(patterns.flat_map(|pattern| cmd("-not -path").arg(format!("{pattern}/*")).words).collect())
}

/// The words for the files that a call shows or works on.
fn operands(call: &Call, ground: &Ground) -> Option<Vec<Word>> {
    let given = call
        .stage
        .operands()
        .filter(|arg| arg.kind.is_some_and(|kind| kind.is_path() && kind != Kind::Archive));
    let words: Vec<_> = given.map(|arg| call.words()[arg.words.start].clone()).collect();
    let is_folder =
        |word: &Word| ground.names(word).iter().any(|name| ground.kind(name) == Some(Found::Folder));
    // After a search they are the matches, and after a copy they could be the old files or the new.
    let is_unclear = call.stage.operands().any(is_text) && call.only_reads()
        || call.has(CHOOSING)
        || matches!(
            call.stage.entry.behaviour,
            Some(Behaviour::Copy | Behaviour::Move | Behaviour::Link | Behaviour::Sync)
        );
    if call.name() != "ls" || call.has("-d") || (!words.is_empty() && !words.iter().any(is_folder)) {
        return (!is_unclear).then_some(words);
    }
    let keeps_list =
        call.stage.flags().all(|flag| KEEPING_THE_LIST.split(' ').any(|own| flag.is_spelled(own)));
    let is_link = |word| ground.names(word).iter().any(|name| ground.locate(name).is_symlink());
    let mut entries = match &words[..] {
        _ if !keeps_list => return None,
        [] => Word::default(),
        [folder] if as_written(folder).ends_with('/') && !folder.has_wildcard() => folder.clone(),
        // Some flags list a link itself, and others what it leads to.
        [folder] if !folder.has_wildcard() && !is_link(folder) => folder.clone().then("/"),
        _ => return None,
    };
    Word::glob("*").parts().iter().for_each(|part| entries.push(part.clone()));
    // A shell's option may let `*` match hidden names.
    let is_hidden = |name: &String| name.rsplit('/').next().is_some_and(|last| last.starts_with('.'));
    (!ground.names(&entries).iter().any(is_hidden)).then(|| vec![entries])
}

fn here(word: &Word) -> Word {
    let mut placed = Word::literal("./");
    word.parts().iter().for_each(|part| placed.push(part.clone()));
    placed
}

fn is_same(name: &str, word: &str) -> bool {
    name.trim_start_matches("./").trim_end_matches('/') == word.trim_start_matches("./").trim_end_matches('/')
}

/// Names that count as being there from now on.
fn imagined(extension: &str, kinds: &[Found], ground: &Ground) -> Vec<String> {
    let one = |(kind, number): (&Found, usize)| {
        let name = if *kind == Found::File {
            format!("{STEM}{number}.{extension}")
        } else {
            format!("{STEM}{number}")
        };
        ground.assume(&name, *kind);
        name
    };
    kinds.iter().cycle().zip(0..STAND_INS).map(one).collect()
}

/// Whether a message speaks of a name that only stands in.
pub fn is_about_stand_ins(text: &str) -> bool {
    text.contains(STEM)
}
