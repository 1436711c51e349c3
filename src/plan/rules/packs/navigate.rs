//! Moving between folders.

use super::prelude::*;

pub const RULES: &[Rule] = &[Rule::shows("cd", "changes the working directory")
    .verb(
        "cd/go/enter/navigate/jump/hop/head/switch/move/change, change directory/dir/folder, take me",
        Window::Opening,
    )
    .absorbs(&["into/over/back"])
    .builds(cd)];

fn cd(w: &mut Words) -> Option<Line> {
    w.find(|c| c.is_opening().then(|| c.eat("change directory/dir/folder"))?);
    let is_move = w.opens_with("move/switch/change")
        && !w.said("move/switch/change over? to/into, change directory/dir/folder");
    let levels = w.find(|c| {
        let before = c.maybe("up/back");
        let count = number(c).filter(|count| (1..10).contains(count))?;
        c.eat("level+/folder+/directory+/dir+")?;
        (c.maybe("up") || before).then_some(count)
    });
    let fixed = |w: &mut Words| {
        w.pick(&[("previous/last folder/directory/dir, where i was", "-"), ("home", "~"), ("up", "..")])
    };
    let target = match levels {
        Some(count) => Word::literal(vec![".."; count as usize].join("/")),
        None => match w.find(|c| path::existing(c).filter(Named::is_folder)) {
            Some(folder) => folder.word(),
            None => Word::path(fixed(w).or(w.said("go back").then_some("-"))?),
        },
    };
    (!is_move).then(|| cmd("cd").arg(target).into())
}
