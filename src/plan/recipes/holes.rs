//! Puts values into a recipe's command. A value is never read as shell, as a flag or as part of a script.

use super::recipe::{Recipe, places};
use crate::catalog::{Catalog, Kind};
use crate::edit::{Site, sites};
use crate::ground::Candidates;
use crate::plan::choice::{Choice, ChoiceSource, Hole};
use crate::syntax::{Part, Word, parse};
use crate::tasks::template::Holes;

/// What another program reads as code, where the shell's quotes are no protection.
const CODE: [Kind; 8] =
    [Kind::Shell, Kind::Remote, Kind::RemoteShell, Kind::Program, Kind::Sed, Kind::Awk, Kind::Jq, Kind::Sql];

/// The recipe with its holes open. `None` if one of them stands in code.
pub fn choice(recipe: &Recipe, catalog: &Catalog) -> Option<Choice> {
    let holes: Vec<_> =
        recipe.holes.iter().map(|name| Hole { name: name.clone(), candidates: candidates(name) }).collect();
    let mut marks = Holes::default();
    let text = spliced(recipe, |at| {
        let mut word = Word::default();
        word.push(holes[at].part());
        marks.mark(vec![word])
    });
    parse(&text).ok().filter(|parsed| parsed.foreign.is_empty())?;
    let line = marks.line(&text, false);
    let is_open = |word: &Word| word.parts().iter().any(|part| matches!(part, Part::Foreign(_)));
    let has_open_code = |site: &Site| {
        let code = site.stage.args.iter().filter(|arg| arg.kind.is_some_and(|kind| CODE.contains(&kind)));
        code.flat_map(|arg| &site.words()[arg.words.clone()]).any(is_open)
    };
    let is_code = sites(&line, catalog).iter().any(has_open_code)
        || line.commands().any(|it| it.program() == Some("eval"));
    let (id, does) = (format!("recipe:{}", recipe.words), recipe.words.clone());
    (!is_code).then_some(Choice { id, does, source: ChoiceSource::Recipe, line, holes })
}

/// The command with a value for each hole, or why that cannot be.
pub fn filled(recipe: &Recipe, values: &[String], catalog: &Catalog) -> Result<String, String> {
    if values.is_empty() {
        return Ok(recipe.command.clone());
    }
    let unfit = |at: usize, why: &str| {
        format!("{} cannot be the {} of \"{}\": {why}", values[at], recipe.holes[at], recipe.words)
    };
    if let Some(open) = choice(recipe, catalog) {
        let filled = values.iter().enumerate().try_fold(open, |mut choice, (at, value)| {
            if value.starts_with("~/") {
                choice.holes[0].candidates = Candidates::Files;
            }
            choice.fill(value).map_err(|why| unfit(at, &why.to_string()))
        });
        return Ok(filled?.line.to_string());
    }
    let is_plain = |at: usize| {
        // In `s/{old}/x/`, a slash would end the pattern.
        let is_parted = places(&recipe.command, &recipe.holes[at])
            .any(|place| recipe.command[place.end..].starts_with('/'));
        let is_harmless = |c: char| c.is_alphanumeric() || "._-@:".contains(c) || (c == '/' && !is_parted);
        !values[at].starts_with('-') && values[at].chars().all(is_harmless)
    };
    match (0..values.len()).find(|&at| !is_plain(at)) {
        Some(at) => Err(unfit(at, "it would be read as code there, so only a plain word will do")),
        None => Ok(spliced(recipe, |at| values[at].clone())),
    }
}

/// The command's text with that for each hole, by its number.
fn spliced(recipe: &Recipe, mut text: impl FnMut(usize) -> String) -> String {
    let each = recipe.holes.iter().enumerate();
    let mut all: Vec<_> =
        each.flat_map(|(at, name)| places(&recipe.command, name).map(move |place| (place, at))).collect();
    all.sort_by_key(|(place, _)| place.start);
    all.dedup_by_key(|(place, _)| place.start);
    let mut command = recipe.command.clone();
    all.into_iter().rev().for_each(|(place, at)| command.replace_range(place, &text(at)));
    command
}

fn candidates(name: &str) -> Candidates {
    match name {
        "file" | "path" => Candidates::Files,
        "folder" | "dir" | "directory" => Candidates::Folders,
        "branch" => Candidates::Branches,
        "tag" => Candidates::Tags,
        "host" => Candidates::Hosts,
        "service" => Candidates::Services,
        _ => Candidates::None,
    }
}
