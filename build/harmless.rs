//! Lists the commands that cannot change files, so that a shell can let them pass without starting a process.

use crate::catalog::format::{Behaviour, Entry, Flag, Kind, Meaning, Risk};

/// A regular expression for the flags with which it could change files after all: empty if there are none, and
/// `None` if it can without any. All three shells read the expression alike.
pub fn unless(entry: &Entry) -> Option<String> {
    use Behaviour::{Cd, Clear, Find, Git};
    let is_harmless = entry.risk == Risk::Safe
        && entry.runs.is_none()
        && matches!(entry.behaviour, None | Some(Cd | Clear | Find | Git))
        && entry.operands.iter().all(|operand| operand.risk == Risk::Safe && is_inert(operand.kind));
    let spellings = entry.flags.iter().filter(|flag| acts(flag)).flat_map(|flag| flag.key.split(' '));
    let mut patterns = spellings.map(pattern).collect::<Option<Vec<_>>>().filter(|_| is_harmless)?;
    patterns.sort();
    patterns.dedup();
    Some(if patterns.is_empty() { String::new() } else { format!("[^[:alnum:]-]({})", patterns.join("|")) })
}

fn is_inert(kind: Kind) -> bool {
    matches!(kind, Kind::Text | Kind::Number | Kind::Read | Kind::Host | Kind::Url | Kind::Jq)
}

fn acts(flag: &Flag) -> bool {
    flag.risk > Risk::Safe
        || flag.runs.is_some()
        || flag.value.iter().chain(flag.retypes.values()).any(|&kind| !is_inert(kind))
        || matches!(flag.means, Some(Meaning::Delete | Meaning::Unlisted))
}

/// A short flag may stand in a cluster, and a long one may be cut short.
fn pattern(spelling: &str) -> Option<String> {
    let name = spelling.trim_start_matches('-');
    let start: String = name.chars().take_while(char::is_ascii_alphanumeric).collect();
    Some(match spelling.len() - name.len() {
        _ if start.is_empty() => return None,
        1 if name.len() == 1 => format!("-[[:alnum:]]*{name}"),
        1 => format!("-{start}"),
        2 => format!("--{}", &start[..start.len().min(2)]),
        _ => return None,
    })
}
