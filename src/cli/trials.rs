//! Things for a new user to try in this folder.

use std::collections::BTreeMap;

use crate::catalog::Risk;
use crate::ground::Ground;
use crate::judge::Outcome;
use crate::plan::answer;
use crate::request::Session;

const SHOWN: usize = 3;
/// What people call the files with each extension, and what is worth asking about them.
const SORTS: [(&str, &str, &str); 2] = [
    (
        "count the lines in the {} files",
        "py rs js ts go c java rb php sh md",
        "python rust javascript typescript go c java ruby php shell markdown",
    ),
    ("how many {} files are there", "pdf jpg png csv mp3 mp4 log txt", "pdf jpg png csv mp3 mp4 log txt"),
];
const ANYWHERE: [&str; 3] =
    ["how much disk space is free", "which processes use the most memory", "what time is it in Tokyo"];

/// Each has a sure answer here, which changes nothing and has something to show.
pub fn for_here(session: &Session) -> Vec<String> {
    let ground = Ground::new(&session.host);
    let has_files = ground.nearby().iter().any(|path| session.host.cwd.join(path).is_file());
    let has_commits = ground.git_state("branch").is_some_and(|branch| ground.has_ref("heads", &branch));
    let own = [
        has_files.then(|| "what are the 5 biggest files here".into()),
        about_commonest(ground.nearby()),
        has_commits.then(|| "show the last 5 commits".into()),
    ];
    let works = |request: &String| {
        let Ok(proposal) = answer::plan(request, &session.context()) else { return false };
        let is_complete = proposal.warnings.is_empty();
        let answer = session.answer_with(request, proposal);
        is_complete
            && answer.judged().is_some_and(|it| it.risk() == Risk::Safe && it.outcome() < Outcome::Review)
    };
    own.into_iter().flatten().chain(ANYWHERE.map(String::from)).filter(works).take(SHOWN).collect()
}

fn about_commonest(paths: &[String]) -> Option<String> {
    let mut counts = BTreeMap::<String, usize>::new();
    for extension in paths.iter().filter_map(|path| Some(path.rsplit_once('.')?.1)) {
        let request = SORTS.iter().find_map(|(request, extensions, names)| {
            let (_, name) = extensions.split(' ').zip(names.split(' ')).find(|(own, _)| *own == extension)?;
            Some(request.replace("{}", name))
        });
        request.into_iter().for_each(|request| *counts.entry(request).or_default() += 1);
    }
    counts.into_iter().max_by_key(|(_, count)| *count).map(|(request, _)| request)
}
