//! Paths, grounded in what exists.

use crate::english::lexicon::{self, *};
use crate::english::{Concept, Cursor, Token, Words, is_form};
use crate::ground::{Ground, Kind};
use crate::syntax::Word;

const FILE_NOUN: Concept = "file/script/archive/tarball/document/symlink/link/video/image/photo/picture/\
    movie/song/spreadsheet, \
    text/log/csv/json/zip/tar/config/shell/python/regular file/script/archive";
/// Adds nothing when the path itself follows.
const DESCRIPTION: Concept =
    "old/big/huge/rotated/compressed/gzipped log/file/archive/backup/video?, log/config/backup";
const FOLDER_NOUN: Concept =
    "folder/directory/dir/subfolder/subdirectory/subdir, directory/folder tree/hierarchy";
/// Files that people name without their extension or capitals.
const FAMILIAR: Concept = "readme/makefile/gitignore/license/licence/changelog/dockerfile";
const HOME_FOLDERS: [&str; 3] = ["Desktop", "Documents", "Downloads"];
const PLACES: [(Concept, &str); 4] = [
    (
        "home folder/directory/dir tree?, $home, my home folder/directory/dir?, users home folder/directory/dir?",
        "~",
    ),
    (
        "parent folder/directory/dir, one/a level/folder/directory up, up one/a level/folder/directory, \
            folder/directory above",
        "..",
    ),
    (
        "root folder/directory, entire/whole file system, entire/whole filesystem/system/disk, filesystem root",
        "/",
    ),
    ("project/repo root, root of project/repo", "."),
];
/// Nouns that say which extensions a file described as `the access log` may have.
const SORTS: [(Concept, &str); 6] = [
    ("log/logs/logfile file?", "log"),
    ("script", "sh py bash"),
    ("config/configuration/settings file?", "yaml yml ini toml conf json"),
    ("archive/tarball/backup", "gz tgz tar zip"),
    ("data/spreadsheet/table", "csv tsv json"),
    ("file/list/doc/document/video/photo", ""),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Named {
    pub path: String,
    /// `None` if nothing has this name.
    pub kind: Option<Kind>,
}

impl Named {
    pub fn new(path: &str, ground: &Ground) -> Self {
        let path = match path.strip_prefix("$HOME") {
            Some(rest) => format!("~{rest}"),
            None => path.into(),
        };
        Self { kind: ground.kind(&path), path }
    }

    pub fn here() -> Self {
        Self { path: ".".into(), kind: Some(Kind::Folder) }
    }

    pub fn word(&self) -> Word {
        word(&self.path)
    }

    pub fn is_folder(&self) -> bool {
        self.kind == Some(Kind::Folder)
    }

    /// Without a trailing slash.
    pub fn trimmed(&self) -> &str {
        Some(self.path.trim_end_matches('/')).filter(|path| !path.is_empty()).unwrap_or("/")
    }

    pub fn base(&self) -> &str {
        base(self.trimmed())
    }

    pub fn parent(&self) -> Option<&str> {
        self.trimmed().rsplit_once('/').map(|(parent, _)| if parent.is_empty() { "/" } else { parent })
    }

    pub fn child(&self, name: &str, ground: &Ground) -> Self {
        match self.path.as_str() {
            "." => Self::new(name, ground),
            folder => Self::new(&format!("{}/{name}", folder.trim_end_matches('/')), ground),
        }
    }

    pub fn ends_with(&self, suffixes: &[&str]) -> bool {
        suffixes.iter().any(|suffix| self.path.ends_with(suffix))
    }
}

impl From<&Named> for Word {
    fn from(named: &Named) -> Self {
        named.word()
    }
}

pub fn base(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// A path that no program can take for an option.
pub fn word(path: &str) -> Word {
    if path.starts_with('-') { Word::literal("./").then(path) } else { Word::path(path) }
}

/// `.py`, unless a file has that very name.
pub fn is_extension(token: &Token, ground: &Ground) -> bool {
    let is_short = |rest: &str| rest.len() <= 4 && !matches!(rest, "env" | "git" | "ssh");
    let fits = |rest: &str| {
        let last = rest.rsplit('.').next().unwrap_or(rest);
        !last.is_empty()
            && last.chars().all(char::is_alphanumeric)
            && (is_short(last) || lexicon::extension(last).is_some())
    };
    token.text.strip_prefix('.').is_some_and(fits)
        && !token.text.contains('/')
        && ground.kind(&token.text).is_none()
}

/// A file or folder that the request treats as being there.
pub fn path(c: &mut Cursor) -> Option<Named> {
    c.attempt(|c| {
        if let Some(place) =
            c.attempt(|c| (!c.is_at("its/their") && !c.follows("its/their")).then(|| c.pick(&PLACES))?)
        {
            return Some(Named::new(place, c.words.ground()));
        }
        let is_one = !c.is_at("all/every/any") && !c.follows("all/every/any");
        c.skip(DETERMINER).maybe("existing/whole/entire");
        c.attempt(|c| c.eat(DESCRIPTION).and_then(|()| c.peek()).filter(|next| next.looks_like_path()));
        let introduced = c.attempt(|c| {
            (c.maybe(FOLDER_NOUN) || c.maybe(FILE_NOUN)).then_some(())?;
            c.maybe(CALLED);
            named(c, true, is_one)
        });
        introduced
            .or_else(|| c.attempt(|c| named(c, false, is_one)))
            .or_else(|| c.attempt(described))
            .or_else(|| only_of_its_sort(c))
    })
}

fn named(c: &mut Cursor, is_introduced: bool, may_search: bool) -> Option<Named> {
    let ground = c.words.ground();
    let (is_word, is_here) = ({ *c }.unknown().is_none(), c.is_at(HERE));
    let token = c.token().filter(|token| !token.is_glob() && !token.is_url() && !token.text.is_empty())?;
    let text = token.owner().filter(|_| ground.kind(&token.text).is_none()).unwrap_or(&token.text);
    let found = Named::new(text, ground);
    if (found.path.contains('$') && found.kind.is_none())
        || is_extension(token, ground)
        || ((is_here || text.starts_with("tar.")) && found.kind.is_none())
    {
        return None;
    }
    let noun = if found.is_folder() || token.extension().is_none() { FOLDER_NOUN } else { FILE_NOUN };
    let noun = if found.kind == Some(Kind::File) { FILE_NOUN } else { noun };
    let has_noun = !c.is_paused() && c.is_at(noun) && c.maybe(noun);
    if is_word && found.kind.is_none() && !has_noun {
        return None;
    }
    if let Some(inside) = c.attempt(|c| {
        c.eat("in/inside/from/under/within, out of")?;
        Some(simple_folder(c)?.child(text, ground)).filter(|inside| inside.kind.is_some())
    }) {
        return Some(inside);
    }
    if found.kind.is_some() {
        return Some(found);
    }
    let is_name =
        is_introduced || has_noun || token.literal || token.looks_like_path() || text.starts_with('.');
    let is_credible =
        (token.looks_like_path() && !c.is_at(CALL)) || ((is_introduced || has_noun) && token.is_marked());
    // Looking costs a walk, which an adjective or a unit of time does not earn.
    let is_noun = !c.is_at("files/code/scripts/usage/space")
        && !c.follows("day+/week+/month+/year+/hour+/minute+/usage");
    let elsewhere = || (is_name || (is_noun && !c.words.writes)).then(|| elsewhere(text, c.words))?;
    may_search.then(|| elsewhere().or(is_credible.then_some(found)))?
}

/// A name that is not in the working directory, but is in just one place nearby or is a usual folder of the home.
fn elsewhere(name: &str, w: Words) -> Option<Named> {
    let ground = w.ground();
    let alike = || ground.only(|path| base(path).eq_ignore_ascii_case(name)).filter(|_| !w.writes);
    let at_home = || {
        let folder = HOME_FOLDERS.iter().find(|folder| folder.eq_ignore_ascii_case(name))?;
        Some(format!("~/{folder}")).filter(|path| ground.kind(path).is_some())
    };
    ground.resolve(name).or_else(alike).or_else(at_home).map(|path| Named::new(&path, ground))
}

fn simple_folder(c: &mut Cursor) -> Option<Named> {
    c.skip(DETERMINER).maybe(FOLDER_NOUN);
    let ground = c.words.ground();
    let found = Named::new(&c.token()?.text, ground);
    c.maybe(FOLDER_NOUN);
    found.is_folder().then_some(found)
}

/// `the readme`, `the access log`, `the meeting minutes`: the one nearby file that fits.
fn described(c: &mut Cursor) -> Option<Named> {
    let ground = c.words.ground();
    let (is_familiar, is_filler) = (c.is_at(FAMILIAR), c.is_at(FILLER));
    let is_word = { *c }.unknown().is_none();
    let mut stem = c.read(|token| (token.is_plain() && !is_filler).then(|| token.key.clone()))?;
    let mut extensions = c.attempt(|c| {
        let extension = c.read(|token| lexicon::extension(&token.key))?;
        c.maybe("file");
        Some(extension)
    });
    extensions = extensions.or_else(|| c.pick(&SORTS));
    if extensions.is_none() && !is_familiar {
        stem = format!("{stem} {}", c.unknown().filter(|token| token.is_plain() && !is_word)?.key);
        c.maybe("file");
    }
    let fits = |path: &str| {
        let name = base(path).trim_start_matches('.');
        let is_allowed =
            |list: &str| list.is_empty() || list.split(' ').any(|ext| name.rsplit('.').next() == Some(ext));
        let own = name.split('.').next().unwrap_or(name);
        own.len() <= stem.len() + 1
            && own.replace('\'', "").eq_ignore_ascii_case(&stem)
            && extensions.is_none_or(is_allowed)
    };
    Some(Named::new(&ground.only(fits)?, ground)).filter(|found| !found.is_folder())
}

/// `the csv file`, `the tarball in backups`, where there is just one.
fn only_of_its_sort(c: &mut Cursor) -> Option<Named> {
    let ground = c.words.ground();
    (c.follows("the") && !c.words.said(FIND) && !c.words.said("create/make/new")).then_some(())?;
    let endings = match c.eat("tarball") {
        Some(()) => vec![".tar.gz".into(), ".tgz".into(), ".tar".into()],
        None => vec![format!(".{}", c.read(|token| lexicon::extension(token.key.trim_start_matches('.')))?)],
    };
    (c.follows("tarball") || c.maybe("file/archive")).then_some(())?;
    let folder = c.attempt(|c| c.eat("in/inside/under").and_then(|()| simple_folder(c)));
    let prefix = folder.map(|folder| format!("{}/", folder.trimmed())).unwrap_or_default();
    let fits = |path: &str| path.starts_with(&prefix) && endings.iter().any(|ending| path.ends_with(ending));
    let is_named = c.is_at(CALLED) || c.peek().is_some_and(Token::looks_like_path);
    Some(Named::new(&ground.only(fits).filter(|_| !is_named)?, ground))
}

pub fn existing(c: &mut Cursor) -> Option<Named> {
    c.attempt(|c| path(c).filter(|found| found.kind.is_some()))
}

/// A path that is not known to be a folder.
pub fn file(c: &mut Cursor) -> Option<Named> {
    let found = c.attempt(|c| path(c).filter(|found| !found.is_folder() && !found.path.ends_with('/')))?;
    let is_named_folder = found.kind.is_none() && (c.follows(FOLDER_NOUN) || !found.base().contains('.'));
    (!is_named_folder).then_some(found)
}

/// A folder that exists, or a missing path that does not look like a file.
pub fn folder(c: &mut Cursor) -> Option<Named> {
    let could_be = |found: &Named| found.kind.is_none() && Token::word(found.base()).extension().is_none();
    c.attempt(|c| path(c).filter(|found| found.is_folder() || could_be(found)))
}

pub fn folder_or_here(c: &mut Cursor) -> Option<Named> {
    folder(c).or_else(|| c.eat(HERE).map(|()| Named::here()))
}

/// A name exactly as typed, for something that is about to be made.
pub fn fresh(c: &mut Cursor) -> Option<Named> {
    let fits = |token: &&Token| !token.is_glob() && !token.is_url() && !token.text.is_empty();
    let ground = c.words.ground();
    let is_name = |token: &Token| {
        fits(&token) && token.text != "..." && !token.text.trim_start_matches("$HOME").contains('$')
    };
    let token = c.peek().filter(|token| is_name(token))?;
    if c.is_at(FILLER)
        || c.is_at("new/it/here/same/another/somewhere/back/up/out")
        || c.is_at(FOLDER)
        || c.is_at(FILE)
    {
        return None;
    }
    c.token().map(|_| Named::new(&token.text, ground))
}

/// Where something is to go.
pub struct Destination {
    pub named: Named,
    /// The request calls it a folder, or it is one.
    pub is_folder: bool,
}

pub fn destination(c: &mut Cursor) -> Option<Destination> {
    let ground = c.words.ground();
    let known = c
        .pick(&PLACES)
        .or_else(|| c.pick(&[("top level folder/directory?, top of project/repo", ".")]))
        .map(|place| Named::new(place, ground));
    if let Some(named) = known.or_else(|| c.eat(HERE).map(|()| Named::here())) {
        return Some(Destination { named, is_folder: true });
    }
    let is_new = c.skip(DETERMINER).maybe("new/fresh, brand new");
    let before = c.maybe(FOLDER_NOUN);
    let is_file = !before && c.maybe(FILE_NOUN);
    let is_called = c.maybe(CALLED);
    let is_doubtful = c.peek().is_some_and(Token::is_plain) && !(before || is_file || is_called || is_new);
    // After `called`, even an everyday word is a name.
    let everyday = |c: &mut Cursor| {
        c.read(|token| {
            (is_called && is_form("out/new/back", &token.key)).then(|| Named::new(&token.text, ground))
        })
    };
    let mut named = fresh(c).or_else(|| everyday(c))?;
    let is_folder = before || c.maybe(FOLDER_NOUN) || named.path.ends_with('/');
    if let Some(parent) = c.attempt(|c| c.eat("in/inside/under").and_then(|()| simple_folder(c))) {
        named = parent.child(&named.path, ground);
    } else if named.kind.is_none() && !is_new && !is_called && (is_folder || is_doubtful) {
        let nested = ground.resolve(&named.path).map(|path| Named::new(&path, ground));
        named = nested.filter(Named::is_folder).unwrap_or(named);
    }
    Some(Destination { is_folder: is_folder || named.is_folder(), named })
}

/// Every path in the request, or `None` if there is none.
pub fn paths(w: &mut Words) -> Option<Vec<Named>> {
    some(w.find_all(path))
}

/// The paths that are acted on. `None` if one stands after `in` or `from`, and so only says where.
pub fn objects(w: &mut Words) -> Option<Vec<Named>> {
    let found = w.find_all(|c| Some((c.maybe("in/inside/from/under/within/below, out/inside of"), path(c)?)));
    let (places, paths): (Vec<_>, Vec<_>) = found.into_iter().unzip();
    w.find(|c| {
        c.eat("files/folders/directories/dirs/both/videos/images/photos/scripts").filter(|()| paths.len() > 1)
    });
    some(paths).filter(|_| !places.contains(&true))
}

pub fn files(w: &mut Words) -> Option<Vec<Named>> {
    let found = some(w.find_all(file))?;
    w.take("file/files");
    Some(found)
}

pub fn some<T>(items: Vec<T>) -> Option<Vec<T>> {
    (!items.is_empty()).then_some(items)
}

/// Whether the request opens as `empty .gitkeep in uploads` does, with a file that is yet to be made.
pub fn is_new_file(mut w: Words) -> bool {
    let is_name = |token: &&Token| {
        token.looks_like_path() || token.text.len() > ".html".len() && token.text.starts_with('.')
    };
    let named = |c: &mut Cursor| {
        c.is_opening().then(|| c.eat("empty/blank/new placeholder?"))??;
        c.token().filter(is_name).map(|token| token.text.clone())
    };
    w.find(named).is_some_and(|name| !name.contains('*') && w.ground().resolve(&name).is_none())
}
