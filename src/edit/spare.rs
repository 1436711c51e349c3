//! Ways to rewrite a line so that it leaves some files alone.
//!
//! These are only candidates. The judge has to say of each whether it changes just the files that are left.

use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use regex_lite::Regex;

use super::{Call, Site, sites};
use crate::catalog::{Arg, Behaviour, Catalog, Kind, Meaning};
use crate::judge::{Action, Judged};
use crate::syntax::{self, Command, Host, Line, MAX_LINE_BYTES, When, Word};

/// A line of the same form as the user's is preferred unless it is longer than another by this much.
const FAMILIAR_BYTES: usize = 100;
const EXPANSION_TIME: Duration = Duration::from_secs(5);

pub struct Sparing<'a> {
    judged: &'a Judged,
    host: &'a Host,
    catalog: &'a Catalog,
    spared: HashSet<&'a Path>,
    /// The folders that hold a spared file, and would have been deleted.
    holders: HashSet<&'a Path>,
    /// The names of the spared files that would have been written, for which a copy's source has to stay.
    copies: HashSet<&'a OsStr>,
}

impl<'a> Sparing<'a> {
    pub fn new(judged: &'a Judged, spared: &[&'a Path], host: &'a Host, catalog: &'a Catalog) -> Self {
        let mut spared: HashSet<_> = spared.iter().copied().collect();
        let (mut deleted, mut copies) = (HashSet::new(), HashSet::new());
        let above: HashSet<_> = spared.iter().flat_map(|path| path.ancestors().skip(1)).collect();
        for effect in &judged.effects().list {
            match &effect.action {
                Action::Move { to } if spared.contains(&**to) => _ = spared.insert(&effect.path),
                Action::Delete if above.contains(&*effect.path) => _ = deleted.insert(&*effect.path),
                Action::Create | Action::Overwrite if spared.contains(&*effect.path) => {
                    copies.extend(effect.path.file_name())
                }
                _ => {}
            }
        }
        let holders =
            above.into_iter().filter(|folder| folder.ancestors().any(|it| deleted.contains(it))).collect();
        Self { judged, host, catalog, spared, holders, copies }
    }

    /// With any file that would have been moved over a spared one.
    pub fn spares(&self, path: &Path) -> bool {
        self.spared.contains(path)
    }

    /// In the spelling of the host's shell, the best first.
    pub fn candidates(&self) -> Vec<String> {
        let mut lines = vec![(self.spelled_out(), 0)];
        if let Some(line) = self.judged.line() {
            lines.push((self.with_fewer_operands(line), FAMILIAR_BYTES));
            lines.push((self.with_exclusions(line), FAMILIAR_BYTES));
            lines.push((self.through_find(line), 0));
            lines.extend(["", "./"].map(|start| (self.with_filter(line, start), 0)));
        }
        let lines = lines.into_iter().filter_map(|(line, bonus)| Some((self.host.spell(&line?), bonus)));
        let mut texts: Vec<_> =
            lines.chain(self.loop_over_fewer().map(|text| (text, FAMILIAR_BYTES))).collect();
        texts.sort_by_key(|(text, bonus)| text.len().saturating_sub(*bonus));
        texts.into_iter().map(|(text, _)| text).filter(|text| text.len() <= MAX_LINE_BYTES).collect()
    }

    /// `rm *.log` becomes `rm a.log c.log`. A command that is left with nothing to work on goes.
    fn with_fewer_operands(&self, line: &Line) -> Option<Line> {
        let (mut host, mut fewer) = (self.host.clone(), Line::default());
        for pipeline in &line.pipelines {
            let mut own = Line { pipelines: vec![pipeline.clone()] };
            let mut is_idle = false;
            for site in sites(&own, self.catalog) {
                if let (Some(Behaviour::Cd), [_, folder]) = (site.stage.entry.behaviour, site.words()) {
                    host.cwd = host.cwd.join(values(folder, &host).first()?).canonicalize().ok()?;
                }
                site.edit(&mut own.pipelines[0].commands, |call| {
                    self.thin(call, &host).map(|idle| is_idle |= idle)
                });
            }
            fewer.pipelines.extend(own.pipelines.into_iter().filter(|_| !is_idle));
        }
        fewer.pipelines.first_mut()?.when = When::Always;
        (fewer != *line).then_some(fewer)
    }

    /// Whether no operand is left. `None` if none is spared.
    fn thin(&self, call: &mut Call, host: &Host) -> Option<bool> {
        let operands: Vec<_> = call.stage.operands().filter(|arg| is_worked_on(arg)).cloned().collect();
        let rest =
            |arg: &Arg| self.rest_of(&call.words()[arg.words.start], arg.kind == Some(Kind::Source), host);
        let rests: Vec<_> = operands.iter().map(rest).collect();
        rests.iter().any(Option::is_some).then_some(())?;
        let is_idle = rests.iter().all(|rest| rest.as_ref().is_some_and(Vec::is_empty));
        let mut words = call.words().to_vec();
        for (arg, rest) in operands.iter().zip(rests).rev().filter_map(|(arg, rest)| Some((arg, rest?))) {
            words.splice(arg.words.clone(), rest);
        }
        call.splice(0..call.words().len(), words);
        Some(is_idle)
    }

    /// What a word stands for, without what is spared. `None` if nothing of it is.
    fn rest_of(&self, word: &Word, is_source: bool, host: &Host) -> Option<Vec<Word>> {
        let (mut rest, mut is_thinned) = (Vec::new(), false);
        let mut pending: Vec<_> = located(values(word, host), host).rev().collect();
        let is_left_out = |path: &Path| {
            self.spares(path)
                || (is_source && path.file_name().is_some_and(|name| self.copies.contains(name)))
        };
        while let Some((name, path)) = pending.pop() {
            if self.holders.contains(&*path) {
                pending.extend(children(&path).rev().map(|child| (name.join(&child), path.join(child))));
            } else if !is_left_out(&path) {
                rest.push(name);
                continue;
            }
            is_thinned = true;
        }
        is_thinned.then(|| rest.iter().map(|name| operand(name)).collect())
    }

    /// `find` gains `-not -path` before each action.
    fn with_exclusions(&self, line: &Line) -> Option<Line> {
        let all = sites(line, self.catalog);
        let find = all.iter().find(|site| site.stage.entry.behaviour == Some(Behaviour::Find))?;
        let starts = Some(find.paths()).filter(|starts| !starts.is_empty()).unwrap_or(vec![".".into()]);
        let tests = self.exclusions(&starts)?;
        let acts = |arg: &&Arg| {
            arg.means(Meaning::Delete) || arg.means(Meaning::Print) || arg.kind == Some(Kind::Command)
        };
        let mut places: Vec<_> = find.stage.args.iter().filter(acts).map(|arg| arg.words.start).collect();
        // An `-exec` just before another is a test, and what it does not see the other does not either.
        let follows = |place: &usize| find.stage.of_kind(Kind::Command).any(|arg| arg.words.end == *place);
        places.retain(|place| !follows(place));
        places.extend(places.is_empty().then_some(find.words().len()));
        let mut line = line.clone();
        find.edit(line.pipelines.iter_mut().flat_map(|pipeline| &mut pipeline.commands), |call| {
            places.iter().rev().for_each(|&place| call.splice(place..place, tests.clone()));
            Some(())
        })?;
        Some(line)
    }

    /// The tests that keep a search from these starting points off what is spared.
    fn exclusions(&self, starts: &[Word]) -> Option<Vec<Word>> {
        let kept: HashSet<_> = self.spared.union(&self.holders).collect();
        let reached: HashSet<_> = kept.iter().flat_map(|path| path.ancestors()).collect();
        let starts = located(starts.iter().flat_map(|start| values(start, self.host)).collect(), self.host);
        let mut names = Vec::new();
        for (start, root) in starts.filter(|(_, root)| reached.contains(&**root)) {
            let below = kept.iter().filter_map(|path| path.strip_prefix(&root).ok());
            names.extend(
                below.map(|rest| if rest == Path::new("") { start.clone() } else { start.join(rest) }),
            );
        }
        names.sort();
        let test = |name: &PathBuf| ["-not".into(), "-path".into(), Word::literal(as_pattern(name))];
        Some(names.iter().flat_map(test).collect::<Vec<_>>()).filter(|tests| !tests.is_empty())
    }

    /// A lone command's operands become the starting points of a search, however many files they stand for.
    fn through_find(&self, line: &Line) -> Option<Line> {
        let [command] = line.commands().collect::<Vec<_>>()[..] else { return None };
        let call = Call::read(&command.words, self.catalog).filter(|_| command.redirects.is_empty())?;
        let places: Vec<_> =
            call.stage.operands().filter(|arg| is_worked_on(arg)).map(|arg| arg.words.start).collect();
        let (&first, &last) = (places.first()?, places.last()?);
        let starts = &command.words[first..=last];
        let search = Command { assignments: command.assignments.clone(), ..Command::new("find") };
        let (search, tests) = (search.args(starts.to_vec()), self.exclusions(starts)?);
        if !self.holders.is_empty() {
            return (call.name() == "rm" && !call.stage.is_interactive())
                .then(|| search.args(tests).arg("-delete").into());
        }
        let (before, after) = (&command.words[..first], &command.words[last + 1..]);
        let inner = before.iter().cloned().chain(["{}".into()]).chain(after.iter().cloned());
        let end = if after.is_empty() { "+" } else { ";" };
        Some(search.arg("-prune").args(tests).arg("-exec").args(inner).arg(end).into())
    }

    /// What feeds `xargs` passes through `grep -v`. `start` is how it may begin each name.
    fn with_filter(&self, line: &Line, start: &str) -> Option<Line> {
        let mut line = line.clone();
        let commands = &mut line.pipelines.last_mut()?.commands;
        let place = commands.iter().position(|command| command.program() == Some("xargs"))?;
        let splits_at_nul = Call::read(&commands[place].words, self.catalog)?.stage.means(Meaning::Null);
        let mut names: Vec<_> =
            self.spared.iter().map(|path| Path::new(start).join(self.host.shorten(path))).collect();
        names.sort();
        let patterns = names.iter().flat_map(|name| ["-e".into(), Word::literal(name)]);
        commands.insert(
            place,
            Command::new("grep").arg(if splits_at_nul { "-zvxF" } else { "-vxF" }).args(patterns),
        );
        Some(line)
    }

    /// The one command that does the work, given the files that are left by name.
    fn spelled_out(&self) -> Option<Line> {
        let effects = self.judged.effects();
        (effects.irreversible.is_none() && self.judged.acts_as().is_none()).then_some(())?;
        let mut names = Vec::new();
        for effect in effects.list.iter().filter(|effect| effect.action != Action::Create) {
            let name = operand(self.host.shorten(&effect.path));
            let is_kept = self.spares(&effect.path) || self.holders.contains(&*effect.path);
            names.extend(if is_kept { self.rest_of(&name, false, self.host)? } else { vec![name] });
        }
        let mut seen = HashSet::new();
        names.retain(|name| seen.insert(name.as_literal()));
        let deletes = effects.list.iter().all(|effect| effect.action == Action::Delete);
        if deletes && !self.judged.stages().any(|stage| stage.is_interactive()) {
            return Some(
                Command::new("rm").args((effects.deleted.folders > 0).then_some("-r")).args(names).into(),
            );
        }
        let line = self.judged.line().filter(|line| line.pipelines.len() == 1)?;
        let is_worker =
            |site: &Site| site.is_fed() && !site.only_reads() && site.inner_places().next().is_none();
        let [worker] = &sites(line, self.catalog).into_iter().filter(is_worker).collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let mut words = worker.words().to_vec();
        let marker = words.iter().position(|word| word.as_str() == Some("{}"));
        words.splice(marker.map_or(words.len()..words.len(), |at| at..at + 1), names);
        let assignments = line.commands().last()?.assignments.clone();
        Some(Command { assignments, words, redirects: Vec::new() }.into())
    }

    /// A `for` gets a shorter list, and a `find` that feeds a `while` its exclusions. The loop's body stays as typed.
    fn loop_over_fewer(&self) -> Option<String> {
        let shell = self.host.shell;
        let text = self.judged.command(shell).filter(|text| shell.to_posix(text) == *text)?;
        let head = Regex::new(r"\bfor \w+ in ([^;\n]+)|^([^\n]+?) *\| *while ").ok()?.captures(&text)?;
        let part = head.get(1).or(head.get(2))?;
        let read = |text: &str| syntax::parse(text).ok().map(|parsed| parsed.line);
        let new = if head.get(1).is_some() {
            let words = read(&format!(": {}", part.as_str()))?.commands().next()?.words[1..].to_vec();
            let rest =
                words.into_iter().flat_map(|word| self.rest_of(&word, true, self.host).unwrap_or(vec![word]));
            rest.map(|word| word.render(shell)).collect::<Vec<_>>().join(" ")
        } else {
            self.with_exclusions(&read(part.as_str())?)?.render(shell)
        };
        Some([&text[..part.start()], &new, &text[part.end()..]].concat())
    }
}

fn is_worked_on(arg: &Arg) -> bool {
    arg.kind.is_some_and(|kind| kind.changes_path() || kind == Kind::Source)
}

fn values(word: &Word, host: &Host) -> Vec<OsString> {
    syntax::expand(word, host, Instant::now() + EXPANSION_TIME).values
}

/// Each name with the path that the judge knows it by, in which only the last part may be a link.
fn located(names: Vec<OsString>, host: &Host) -> impl DoubleEndedIterator<Item = (PathBuf, PathBuf)> {
    // Long lists tend to share one folder.
    let mut recent = (PathBuf::new(), host.cwd.clone());
    let real = move |folder: &Path| host.cwd.join(folder).canonicalize().unwrap_or_default();
    names.into_iter().map(PathBuf::from).map(move |name| {
        let (Some(folder), Some(last)) = (name.parent(), name.file_name()) else {
            return (name.clone(), real(&name));
        };
        if recent.0 != folder {
            recent = (folder.into(), real(folder));
        }
        let path = recent.1.join(last);
        (name, path)
    })
}

fn children(folder: &Path) -> impl DoubleEndedIterator<Item = OsString> + use<> {
    let mut names: Vec<_> =
        folder.read_dir().into_iter().flatten().flatten().map(|it| it.file_name()).collect();
    names.sort();
    names.into_iter()
}

/// A name that no program takes for a flag.
fn operand(name: &Path) -> Word {
    Word::literal(if name.as_os_str().as_bytes().starts_with(b"-") { "./" } else { "" }).then(name)
}

/// As a pattern of `find` that matches only itself.
fn as_pattern(name: &Path) -> OsString {
    let escaped = |&byte: &u8| br"*?[\".contains(&byte).then_some(b'\\').into_iter().chain([byte]);
    OsString::from_vec(name.as_os_str().as_bytes().iter().flat_map(escaped).collect())
}
