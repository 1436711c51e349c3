//! Shows how content changed, as a unified diff for text.

use std::fmt::Write;
use std::time::Duration;

use console::{Style, style};
use similar::{ChangeTag, TextDiff};

use super::git;
use super::text::{escape, escape_path, size};
use crate::syntax::Host;
use crate::undo::{Difference, Differences, Version};

/// After this the diff is still right, but may not be the shortest.
const PATIENCE: Duration = Duration::from_millis(500);

/// The hunks that lead from one content to the other, coloured for standard output. `None` unless both are text.
pub fn hunks(before: &[u8], after: &[u8]) -> Option<String> {
    let text = |bytes| str::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
    let diff = TextDiff::configure().timeout(PATIENCE).diff_lines(text(before)?, text(after)?);
    let mut out = String::new();
    for hunk in diff.unified_diff().iter_hunks() {
        let _infallible = writeln!(out, "{}", style(hunk.header()).cyan());
        for change in hunk.iter_changes() {
            let (sign, look) = match change.tag() {
                ChangeTag::Delete => ('-', Style::new().red()),
                ChangeTag::Insert => ('+', Style::new().green()),
                ChangeTag::Equal => (' ', Style::new()),
            };
            let line = change.value();
            let (line, end) = match (line.strip_suffix("\r\n"), line.strip_suffix('\n')) {
                (Some(line), _) => (line, "\r\n"),
                (None, Some(line)) => (line, "\n"),
                (None, None) if line.ends_with('\r') => (line, "\n"),
                (None, None) => (line, "\n\\ No newline at end of file\n"),
            };
            let shown = line.split('\t').map(escape).collect::<Vec<_>>().join("\t");
            let _infallible = write!(out, "{}{end}", look.apply_to(format!("{sign}{shown}")));
        }
    }
    Some(out)
}

/// All that a saved command changed, a piece for each path.
pub fn snapshot<'a>(all: &'a Differences, host: &'a Host) -> impl Iterator<Item = String> + 'a {
    let short = |path| escape_path(host.shorten(path));
    let what = if all.header.reversed { "undo of " } else { "" };
    let title = format!("run {}: {what}{}", all.header.id, escape(&all.header.command));
    let moves = all.moves.iter().map(move |(from, to)| format!("moved {} -> {}", short(from), short(to)));
    let facts = [title].into_iter().chain(all.git.iter().map(|part| git::done(part, host))).chain(moves);
    facts.map(|fact| heading(&fact)).chain(all.paths().map(|difference| path(&difference, host)))
}

fn path(difference: &Difference, host: &Host) -> String {
    let name = escape_path(host.shorten(difference.path));
    let [before, after] = &difference.versions;
    let mut out = String::new();
    if let Some([was, is]) = difference.modes {
        out += &heading(&format!("mode of {name}: {was:o} -> {is:o}"));
    }
    if difference.is_outdated {
        out += &heading(&format!("{name} has changed again since, and is shown as it is now"));
    }
    if before == after && !matches!(before, Version::Unread(_)) {
        return if out.is_empty() { heading(&format!("touched {name}")) } else { out };
    }
    let content = |version| match version {
        &Version::Absent => Some(&[][..]),
        Version::Content(bytes) => Some(&bytes[..]),
        _ => None,
    };
    let label = |version: &Version| if *version == Version::Absent { "/dev/null" } else { &name };
    let text = content(before).zip(content(after)).and_then(|(before, after)| hunks(before, after));
    out + &match (text.filter(|hunks| !hunks.is_empty()), before, after) {
        (Some(hunks), ..) => {
            heading(&format!("--- {}", label(before))) + &heading(&format!("+++ {}", label(after))) + &hunks
        }
        (None, Version::Absent, _) => heading(&format!("created {name} ({})", describe(after))),
        (None, _, Version::Absent) => heading(&format!("deleted {name} ({})", describe(before))),
        (None, ..) => heading(&format!("changed {name} ({} -> {})", describe(before), describe(after))),
    }
}

fn describe(version: &Version) -> String {
    match version {
        Version::Absent => "nothing".into(),
        Version::Folder => "folder".into(),
        Version::Link(target) => format!("link to {}", escape_path(target)),
        Version::Content(bytes) => size(bytes.len() as u64),
        Version::Unread(bytes) => size(*bytes),
    }
}

fn heading(text: &str) -> String {
    format!("{}\n", style(text).bold())
}
