//! Which choices the user picked, so that they come first for a like request.
//!
//! It keeps concepts and ids, never a request's text or values.

use std::cmp::Reverse;
use std::path::PathBuf;
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::{Choice, Choices};
use crate::config::{Paths, private};

const MOST_PICKS: usize = 200;
/// Two requests are alike if they share this many in a hundred of the concepts that either has.
const ALIKE: usize = 50;

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Pick {
    concepts: Vec<String>,
    id: String,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot change {}: {cause}", path.display())]
pub struct Error {
    path: PathBuf,
    cause: io::Error,
}

pub struct Picks(PathBuf);

impl Picks {
    pub fn of(paths: &Paths) -> Self {
        Self(paths.state.join("picks.json"))
    }

    /// Those picked for the likest request first, then the latest. The rest keep their order.
    pub fn rank<'c>(&self, choices: &'c Choices) -> Vec<&'c Choice> {
        let picks = self.read();
        let merit = |choice: &&Choice| {
            let own = picks.iter().enumerate().filter(|(_, pick)| pick.id == choice.id);
            let merits = own.map(|(place, pick)| (likeness(&pick.concepts, &choices.concepts), place));
            Reverse(merits.filter(|(likeness, _)| *likeness >= ALIKE).max())
        };
        let mut ranked: Vec<_> = choices.list.iter().collect();
        ranked.sort_by_cached_key(merit);
        ranked
    }

    pub fn add(&self, concepts: &[String], id: &str) -> Result<(), Error> {
        // Their order would tell something of the wording.
        let mut concepts = concepts.to_vec();
        concepts.sort();
        concepts.dedup();
        let (new, mut picks) = (Pick { concepts, id: id.into() }, self.read());
        if new.concepts.is_empty() || picks.last() == Some(&new) {
            return Ok(());
        }
        picks.retain(|pick| *pick != new);
        picks.push(new);
        let text = serde_json::to_vec(&picks[picks.len().saturating_sub(MOST_PICKS)..]);
        text.map_err(io::Error::from)
            .and_then(|text| private::write(&self.0, &text))
            .map_err(|cause| self.error(cause))
    }

    /// Gives how many there were.
    pub fn clear(&self) -> Result<usize, Error> {
        let count = self.read().len();
        match fs::remove_file(&self.0) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(self.error(cause)),
            _ => Ok(count),
        }
    }

    /// The oldest first. They only order a list, so a damaged file is simply begun again.
    fn read(&self) -> Vec<Pick> {
        fs::read(&self.0).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }

    fn error(&self, cause: io::Error) -> Error {
        Error { path: self.0.clone(), cause }
    }
}

fn likeness(kept: &[String], asked: &[String]) -> usize {
    let shared = kept.iter().filter(|concept| asked.contains(concept)).count();
    let new = asked.iter().filter(|concept| !kept.contains(concept)).count();
    100 * shared / (kept.len() + new).max(1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ground::Candidates;
    use crate::plan::choice::tests::choice;

    fn words(text: &str) -> Vec<String> {
        text.split(' ').map(String::from).collect()
    }

    #[test]
    fn a_pick_comes_first_for_like_requests_until_it_is_pushed_out() {
        let folder = tempfile::tempdir().unwrap();
        let picks = Picks(folder.path().join("picks.json"));
        let order = |concepts: &str| {
            let list = ["a", "b", "c"].map(|id| choice(id, &Candidates::None)).into();
            let choices = Choices { list, concepts: words(concepts) };
            picks.rank(&choices).iter().map(|choice| choice.id.as_str()).collect::<String>()
        };
        picks.add(&words("show image docker"), "c").unwrap();
        assert_eq!([order("docker image"), order("show disk")], ["cab", "abc"]);
        picks.add(&words("docker image show"), "b").unwrap();
        assert_eq!(order("docker image"), "bca");

        let others = (1..MOST_PICKS).map(|id| Pick { concepts: words("other"), id: id.to_string() });
        let full: Vec<_> = picks.read().into_iter().chain(others).collect();
        fs::write(&picks.0, serde_json::to_vec(&full).unwrap()).unwrap();
        picks.add(&words("one more"), "a").unwrap();
        assert_eq!((order("docker image"), picks.clear().unwrap()), ("abc".into(), MOST_PICKS));
    }
}
