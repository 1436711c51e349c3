//! Symbolic and hard links.

use super::prelude::*;

pub const RULES: &[Rule] = &[Rule::changes(
    "symlink",
    "makes a link",
    "create/make/add/establish/symlink/link/ln/point/softlink/hardlink/repoint/update/change/switch/fix, \
        set up, hard/soft/symbolic link",
)
.absorbs(&["new/relative/instead/symbolic/soft"])
.builds(link)];

fn link(w: &mut Words) -> Option<Line> {
    let is_hard = w.take("hardlink, hard link");
    let is_repointing = w.opens_with("repoint/update/change/switch/point/fix")
        || w.said("make") && w.said("point") && !w.said(LINK);
    if !(w.said(LINK) || is_hard || is_repointing) {
        return None;
    }
    let pointing = "point~/link~/refer~ back? to/at, to/at/for/of/->";
    let called = w.after("called/named/as, call/name it, with name", |c| path::destination(c));
    let stated =
        w.after(pointing, |c| path::existing(c).filter(|_| !c.is_at("called/named") || called.is_some()));
    w.absorb(&[LINK, "point~/ln/from/so"]);
    // Only a name that does not exist can be the link, so in `a link in bin to /missing` nothing is certain.
    if stated.is_none() && w.said("link/symlink in/inside") {
        return None;
    }
    let (target, name) = match (stated, called) {
        (Some(target), Some(name)) => (target, name.named),
        (Some(target), None) => (
            target,
            w.find(|c| path::destination(c.skip("in/at")).filter(|_| !c.follows("create/make/add")))?.named,
        ),
        (None, called) => {
            (w.find(path::existing)?, called.or_else(|| w.after("to/at/in/into", path::destination))?.named)
        }
    };
    let ground = w.ground();
    let name = match w.after("in/inside", |c| path::folder_or_here(c).filter(Named::is_folder)) {
        Some(folder) => folder.child(&name.path, ground),
        None => name,
    };
    let is_link = ground.locate(name.trimmed()).is_symlink();
    let name = if name.is_folder() && !is_link { name.child(target.base(), ground) } else { name };
    let flags = match (name.kind.is_some(), is_hard) {
        (false, true) => return answer(cmd("ln").arg(&target).arg(&name)),
        (false, false) if w.said(LINK) || w.said("point") => "ln -s",
        (true, false) if is_link && is_repointing => "ln -sfn",
        _ => return None,
    };
    answer(cmd(flags).arg(path::word(&seen_from(&name, &target)?)).arg(&name))
}

/// A link's target is looked up from the link's own folder.
fn seen_from(link: &Named, target: &Named) -> Option<String> {
    let parts = |path: &'_ str| {
        path.split('/').filter(|part| !matches!(*part, "" | ".")).map(String::from).collect::<Vec<_>>()
    };
    if target.path.starts_with(['/', '~']) {
        return Some(target.path.clone());
    }
    let (folder, path) = (parts(link.parent().unwrap_or(".")), parts(&target.path));
    if link.path.starts_with(['/', '~']) || folder.iter().any(|part| part == "..") {
        return None;
    }
    let shared = folder.iter().zip(&path).take_while(|(a, b)| a == b).count();
    let steps: Vec<_> =
        folder[shared..].iter().map(|_| "..").chain(path[shared..].iter().map(String::as_str)).collect();
    Some(steps.join("/")).filter(|path| !path.is_empty())
}
