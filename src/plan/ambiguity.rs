//! Requests that name no definite change, which no planner should guess at.

use super::choice::{ChoiceSource, Hole};
use super::{Choice, Choices, Context, Source, Vague, answer};
use crate::english::{is_form, tokenise};
use crate::ground::Candidates;
use crate::syntax::{Command, Word};

const IMPROVE: &str = "clean/cleanup/tidy/declutter/organize/organise/reorganize/reorganise/fix/repair/optimize/optimise/\
    improve/speed/debug/secure/harden/sanitize/refactor/work/working/faster/better/smaller/nicer/reclaim";
const REMOVE: &str = "delete/remove/erase/purge/wipe/nuke/trash/prune/rid/clear/throw/drop";
/// Adjectives that are a matter of judgement.
const OPINION: &str = "unnecessary/unneeded/unused/useless/unwanted/junk/garbage/clutter/cruft/crap/old/stale/outdated/\
    obsolete/redundant/extra/bad/wrong/broken/big/large/huge/mess/messy/unimportant/need/stuff/things";
/// Nouns that leave open which things are meant.
const GENERAL: &str = "file+/folder+/directory+/dir/project/repo/repository/code/codebase/system/computer/machine/disk/\
    space/room/everything/anything/permission+/perms/problem+/issue+/error+/bug+/workspace/data/here/build/app/setup/current";
const GLUE: &str = "please/pls/can/could/you/just/make/get/free/save/up/out/away/of/the/a/all/any/some/my/this/that/these/those/\
    it/i/me/dont/do/not/no/longer/anymore/in/on/from/for/and/is/are/whatever/whats/again/bit/help/want/to";

const LARGE: &str = "list large files in this folder";
const RECENT: &str = "list files changed in the last 7 days";
const TEMPORARY: &str = "list temporary-looking files";
const PROJECT: &str = "list the project files";
const PERMISSIONS: &str = "show permissions of the files in this folder";

/// A request is vague only if every word of it is, so one name, type or number lets it through.
pub fn check(input: &str) -> Option<Vague> {
    let tokens = tokenise(input);
    let says = |words: &str| tokens.iter().any(|token| is_form(words, &token.key));
    let is_judged = says(OPINION) && says(REMOVE);
    let is_open = |key: &str| {
        [IMPROVE, REMOVE, OPINION, GENERAL, GLUE].iter().any(|words| is_form(words, key))
            || (is_judged && is_form("logs/backups", key))
    };
    if !tokens.iter().all(|token| is_open(&token.key)) {
        return None;
    }
    let frees_space = says("free/save/make") && says("up/some/make/save") && says("space/room");
    let (concept, reason, options) = if says(IMPROVE) && says("permission+/perms") {
        (
            "permissions",
            "it does not say which files should have which permissions",
            vec![PERMISSIONS, PROJECT],
        )
    } else if is_judged
        || frees_space
        || says("clean/cleanup/tidy/declutter/reclaim")
        || (says(REMOVE) && !says("build/data/app"))
    {
        ("clutter", "it does not say which files may go", vec![LARGE, RECENT, TEMPORARY])
    } else if says(IMPROVE) && !says("working/work") || says("make/get") && says("working/work") {
        ("trouble", "it does not say what is wrong or what should change", vec![PROJECT, RECENT, PERMISSIONS])
    } else {
        return None;
    };
    let is_question = tokens.first().is_some_and(|first| is_form("is/are/whats", &first.key));
    let reason = format!("the request is too vague to act on: {reason}");
    let choices = Choices { list: Vec::new(), concepts: vec![format!("vague-{concept}")] };
    (!is_question).then_some(Vague { reason, options, choices })
}

/// Adds the rules' answer to each inspection.
pub fn with_choices(vague: Vague, context: &Context) -> Vague {
    let choice = |option: &&str| {
        let Source::Built(line) = answer::plan(option, context).ok()?.source else { return None };
        let id = option.replace(' ', "-");
        Some(Choice { id, does: (*option).into(), source: ChoiceSource::Task, line, holes: Vec::new() })
    };
    let one_file = vague.options.contains(&PERMISSIONS).then(permissions_of_one);
    let list = vague.options.iter().filter_map(choice).chain(one_file).collect();
    Vague { choices: Choices { list, ..vague.choices }, ..vague }
}

fn permissions_of_one() -> Choice {
    let (hole, mut file) = (Hole { name: "file".into(), candidates: Candidates::Files }, Word::default());
    file.push(hole.part());
    Choice {
        id: "show-permissions-of-one-file".into(),
        does: "show the permissions of one file".into(),
        source: ChoiceSource::Task,
        line: Command::new("ls").arg("-ld").arg(file).into(),
        holes: vec![hole],
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plan::tests::Project;

    #[test]
    fn vague_requests_get_inspections_that_the_rules_answer() {
        let project = Project::new();
        let vague = [
            "clean this folder",
            "delete unnecessary files",
            "repair permissions",
            "make this project work",
            "Please tidy up!",
            "get rid of the stuff I don't need",
            "delete old logs",
            "free up some space",
            "fix it",
            "delete everything",
        ];
        for input in vague {
            for option in check(input).expect(input).options {
                assert!(project.only_reads(option), "{option}");
            }
        }
    }

    #[test]
    fn one_definite_word_is_enough() {
        let definite = [
            "clean up the .pyc files",
            "delete files older than 30 days",
            "fix permissions of run.sh",
            "remove build",
            "free disk space",
            "large files",
            "is the repo clean",
            "clear the screen",
            "build this project",
            "",
        ];
        for input in definite {
            assert!(check(input).is_none(), "{input}");
        }
    }
}
