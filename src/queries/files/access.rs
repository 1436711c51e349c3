//! Changing permissions and owners.

use crate::queries::files::listing::files_only;
use crate::queries::prelude::*;
use crate::queries::slots::mode;

const PERMITTING: Concept = "make/set/chmod/change/give/grant/allow/let/add/remove/revoke/strip/take/mark/\
    lock/restrict/deny/drop/\
    only/stop/prevent/turn/ensure/reset/nobody/everyone/update, no one, write protect, no write/read/execute";

pub const RULES: &[Rule] = &[
    Rule::changes("chown", "changes the owner", "chown/change/set/make/give/transfer/assign/chgrp")
        .needs(&["owner/ownership/owned/chown/group/chgrp"])
        .absorbs(&["by/user"])
        .builds(chown),
    Rule::changes("copy-permissions", "gives it the permissions of the other", "copy/clone/apply")
        .needs(&[PERMISSION])
        .builds(|w| {
            let target = w.after("to/onto", path::existing)?;
            let model =
                w.find(path::existing).filter(|_| w.said("copy/clone/apply permission+/mode/perms"))?;
            answer(like(&model, w)?.arg(&target))
        }),
    Rule::changes("chmod", "changes the permissions", PERMITTING)
        .absorbs(&[
            PERMISSION,
            FIND,
            "can/able/should/bit+/flag/so/sure/by/get+/it/down/itself/anymore/or/off/away/allowed, make sure",
        ])
        .builds(chmod),
];

/// `command` on the named paths, or through `find` on the files described.
fn on_targets(w: &mut Words, command: impl Fn(&mut Words, bool) -> Option<Command>) -> Option<Line> {
    let named = w.attempt(|w| {
        let is_recursive = !w.take(FOLDER_ALONE)
            && w.absorb(&[RECURSIVE, "and everything/all in/inside/under/below it?, and/with all? contents"]);
        let paths = path::paths(w)?;
        let command = command(w, paths.iter().any(Named::is_folder))?;
        let rest = Selection::read(&mut { *w })?;
        let (program, arguments) = command.words.split_first()?;
        let command = Command::default()
            .arg(program.clone())
            .args(is_recursive.then_some("-R"))
            .args(arguments.to_vec());
        (rest.entry.is_none() && rest.conditions.is_empty()).then(|| command.args(&paths))
    });
    named.map(Line::from).or_else(|| {
        let command = command(w, w.said("folders/directories/dirs"))?;
        let selection = Selection::described(w)?;
        let is_scripts =
            selection.entry.is_none() || (selection.entry == Some(Entry::Any) && !w.said(FOLDER));
        let selection = if is_scripts { files_only(selection)? } else { selection };
        answer(selection.each(w.ground(), command))
    })
}

fn chmod(w: &mut Words) -> Option<Line> {
    let is_about_rights = w.said(PERMISSION)
        || w.said(
            "chmod/executable/execute/exec/runnable/readable/\
        writable/writeable/writing/reading/private/readonly/unwritable/able/can/allow/allowed/let/lock/+x/bit, read only, \
        write protect~, world/group/other+/owner read/write",
        );
    // In `remove the executable files` the adjective selects what to delete.
    let is_selecting = w.said("executable/readable/writable file+/script+/ones") && !w.said("make");
    let is_description =
        w.opens_with(FIND) && !w.said("and/then make/set/chmod/change/give/grant/add/remove/revoke");
    let has_mode = w.opens_with("set/change/make/reset") && { *w }.find(mode::octal).is_some();
    if !(is_about_rights || has_mode) || is_selecting || is_description {
        return None;
    }
    w.take("make sure");
    if let Some(model) =
        w.after("same permissions/mode as, permissions/mode match, match those? of?", path::existing)
    {
        return on_targets(w, |w, _| like(&model, w));
    }
    let scripts = w.said("all/every/the scripts in") && !w.said("shell/bash/python/sh") && w.has("scripts");
    if scripts {
        w.find(|c| c.eat("scripts").filter(|()| c.is_at("in")));
        let mode = mode::change(w, false)?;
        return answer(files_only(Selection::read(w)?)?.each(w.ground(), cmd("chmod").arg(mode)));
    }
    on_targets(w, |w, is_folder| Some(cmd("chmod").arg(mode::change(w, is_folder)?)))
}

fn like(model: &Named, w: &Words) -> Option<Command> {
    let is_usable = w.ground().is_gnu() && !model.path.starts_with('~');
    is_usable.then(|| cmd("chmod").arg(format!("--reference={}", model.path)))
}

fn chown(w: &mut Words) -> Option<Line> {
    let is_account = |text: &&String| {
        text.chars().all(|c| c.is_alphanumeric() || "_-:".contains(c)) && !text.starts_with('-')
    };
    if w.said("access/write/read/execute/permission+/rights") {
        return None;
    }
    let owner = w.after("to/by", |c| {
        if c.maybe("me/myself") {
            return Some(Word::variable("USER"));
        }
        c.skip("the/user/group").unknown().map(|token| &token.text).filter(is_account).map(Word::literal)
    })?;
    let program = match (
        w.said("owner/ownership/owned/chown, user and group") && !w.said("group owner/ownership"),
        w.said("group/chgrp"),
    ) {
        (true, true) if w.said("owner/user and group") && !owner.as_str()?.contains(':') => {
            let both = owner.clone().then(":").then(owner.as_str()?);
            return on_targets(w, |_, _| Some(cmd("chown").arg(both.clone())));
        }
        (true, true) => return None,
        (true, false) => "chown",
        (false, _) => "chgrp",
    };
    on_targets(w, |_, _| Some(cmd(program).arg(owner.clone())))
}
