//! Flags and operands that carry a secret for one program only, such as the `-P` of `unzip`.
//!
//! The text is scanned rather than parsed, since it may be malformed, nested in quotes or part of a sentence.

use super::Spans;
use super::words::{is_quote, runs, skip_spaces, value};
use crate::catalog::{Catalog, Entry, Flag};

/// Well-known programs that the catalogue does not describe, each with its secret flags.
const UNCATALOGUED: &[(&[&str], &[&str])] = &[
    // `login` stands for the subcommand of docker, podman, helm, az and their like.
    (&["sshpass", "login", "mongo", "mongosh", "mongodump", "mongorestore"], &["-p"]),
    (&["ldapsearch", "ldapadd", "ldapmodify"], &["-w"]),
    (&["openssl"], &["-passin", "-passout", "-pass", "-k", "-K"]),
    (&["redis-cli"], &["-a"]),
    (&["ssh-keygen"], &["-N", "-P"]),
    (&["sqlcmd", "ipmitool", "mosquitto_pub", "mosquitto_sub"], &["-P"]),
    // Their `-p` is a port, even after `sshpass`.
    (&["ssh", "scp", "sftp", "rsync"], &[]),
];

/// These take a password only when it is attached: `mysql -p shop` asks for one and opens `shop`.
const ATTACHED_P: [&str; 9] =
    ["mysql", "mysqladmin", "mysqldump", "mariadb", "mariadb-dump", "7z", "7za", "rar", "unrar"];

#[derive(Clone, Copy)]
enum Program {
    Catalogued(&'static Entry),
    Listed(&'static [&'static str]),
    AttachedP,
}

pub fn arguments(text: &str, catalog: &Catalog, found: &mut Spans) {
    let (mut program, mut parent, mut done) = (None, None::<&Entry>, 0);
    for (start, word) in runs(text, |c| !c.is_whitespace() && !is_quote(c)) {
        if let Some(offset) =
            program.filter(|_| start >= done).and_then(|program: Program| program.secret_in(word))
        {
            let next = skip_spaces(text, start + offset);
            let open = text[..next].chars().next_back().filter(|c| is_quote(*c));
            let span = value(text, next + usize::from(text[next..].starts_with('=')), open);
            done = span.end;
            found.push(span);
        }
        let word = word.get(done.saturating_sub(start)..).unwrap_or_default();
        if word.contains([';', '|']) || word.contains("&&") {
            (program, parent) = (None, None);
        }
        let name = word.rsplit(['/', ';', '|', '&', '(', '`']).next().unwrap_or(word);
        let subcommand = parent.and_then(|parent| catalog.get(&format!("{} {name}", parent.name)));
        let entry = subcommand.or_else(|| catalog.get(name));
        parent = entry.or(parent);
        // A word such as `file` may be a program or an operand, so only a program with secrets takes over.
        program = Program::with_secrets(name, entry).or(program);
    }
}

impl Program {
    fn with_secrets(name: &str, entry: Option<&'static Entry>) -> Option<Self> {
        let has_secrets =
            |entry: &&Entry| entry.flags.iter().any(|flag| flag.secret) || has_secret_operand(entry);
        let listed = || {
            UNCATALOGUED.iter().find(|(names, _)| names.contains(&name)).map(|(_, flags)| Self::Listed(flags))
        };
        let attached = || ATTACHED_P.contains(&name).then_some(Self::AttachedP);
        entry.filter(has_secrets).map(Self::Catalogued).or_else(listed).or_else(attached)
    }

    /// Where in `word` a secret starts. The word's length means that the next word is the secret.
    fn secret_in(self, word: &str) -> Option<usize> {
        match self {
            Self::AttachedP => (word.starts_with("-p") && word.len() > 2).then_some(2),
            Self::Listed(flags) => flags
                .iter()
                .find(|flag| word == **flag || (flag.len() == 2 && word.starts_with(*flag)))
                .map(|flag| flag.len()),
            Self::Catalogued(entry) if word.starts_with('-') => secret_flag(entry, word),
            // Telling one operand from another needs a whole parse, so all are masked.
            Self::Catalogued(entry) => {
                (has_secret_operand(entry) && !word.starts_with([';', '|', '&'])).then_some(0)
            }
        }
    }
}

fn has_secret_operand(entry: &Entry) -> bool {
    entry.operands.iter().any(|operand| operand.secret)
}

fn secret_flag(entry: &Entry, word: &str) -> Option<usize> {
    let spelling = word.split('=').next().unwrap_or(word);
    if let Some(flag) = entry.flag(spelling) {
        return flag.secret.then_some(spelling.len());
    }
    if word.starts_with("--") {
        let abbreviated = |flag: &Flag| flag.secret && flag.spellings().any(|own| own.starts_with(spelling));
        return (spelling.len() > 2 && entry.flags.iter().any(abbreviated)).then_some(spelling.len());
    }
    // In a cluster, the first flag that takes a value takes the rest of the word.
    let mut letters = word.char_indices().skip(1);
    let (flag, end) = letters.find_map(|(at, letter)| {
        Some((entry.flag(&format!("-{letter}")).filter(|flag| flag.value.is_some())?, at + letter.len_utf8()))
    })?;
    flag.secret.then_some(end)
}
