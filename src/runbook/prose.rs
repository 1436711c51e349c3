//! Tells a command that a sentence orders from one that it only mentions.

use super::{Programs, says, script, words};

const ORDERS: &[&str] = &["run", "rerun", "running", "execute", "executing", "invoke"];
/// What follows these is a command only if it looks like one.
const MEANS: &[&str] = &[
    "with", "using", "use", "via", "by", "do", "type", "command", "sure", "that", "ensure", "verify", "then",
];
const JOINTS: &[&str] = &["and", "then", "or", "followed", "by", "finally", "first", "next", "now"];
const NEGATIONS: &[&str] =
    &["not", "never", "dont", "avoid", "instead of", "rather than", "without", "no need"];
const CONDITIONS: &[&str] = &[
    "if",
    "unless",
    "when",
    "once",
    "after",
    "until",
    "in case",
    "only",
    "optional",
    "optionally",
    "alternatively",
    "otherwise",
    "either",
    "or",
    "one of",
    "e g",
    "for example",
    "you can",
    "can be",
    "you may",
    "you could",
    "you might",
    "to undo",
    "to revert",
    "to roll back",
    "to rollback",
    "macos",
    "windows",
    "linux",
];
/// A sentence that opens with one of these explains, and asks for nothing.
const REMARKS: &[&str] = &["this", "that", "these", "it", "the", "there", "note", "see", "we", "its"];
const ABBREVIATIONS: &[&str] = &["e.g.", "i.e.", "etc.", "vs.", "cf.", "min.", "max.", "approx.", "incl."];
/// A longer sentence is cut where it is repeated as a caption.
const MAX_SENTENCE_BYTES: usize = 2000;

#[derive(Clone, Debug)]
enum Piece {
    Text(String),
    Code(String),
}

#[derive(Default)]
pub struct Prose {
    whole: Sentence,
    has_own_words: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Sentence {
    pieces: Vec<Piece>,
    /// Its paragraph opened with a condition.
    follows_condition: bool,
}

/// A command in backquotes.
pub struct Span {
    pub command: String,
    /// The sentence may only be speaking of it.
    pub is_doubtful: bool,
    at: usize,
}

impl Prose {
    pub fn text(&mut self, text: &str, is_borrowed: bool) {
        self.has_own_words |= !is_borrowed && text.contains(char::is_alphabetic);
        self.whole.push(text);
    }

    pub fn code(&mut self, code: &str, is_borrowed: bool) {
        self.has_own_words |= !is_borrowed;
        self.whole.pieces.push(Piece::Code(code.trim().into()));
    }

    pub fn is_empty(&self) -> bool {
        self.whole.pieces.is_empty()
    }

    pub fn has_own_words(&self) -> bool {
        self.has_own_words
    }

    pub fn plain(&self) -> String {
        plain(&self.whole.pieces)
    }

    pub fn is_conditional(&self) -> bool {
        self.whole.is_conditional()
    }

    /// A title such as "Build", rather than an instruction.
    pub fn is_label(&self) -> bool {
        matches!(&self.whole.pieces[..], [Piece::Text(text)] if words(text).len() <= 3 && !text.ends_with('.'))
    }

    pub fn sentences(&self) -> Vec<Sentence> {
        let (mut done, mut open) = (Vec::new(), Sentence::default());
        for piece in &self.whole.pieces {
            let Piece::Text(text) = piece else {
                open.pieces.push(piece.clone());
                continue;
            };
            for word in text.split_inclusive(' ') {
                open.push(word);
                let is_short = ABBREVIATIONS.contains(&word.trim_start_matches('(').trim_end());
                if !is_short && [". ", "! ", "? ", ".) "].iter().any(|end| word.ends_with(end)) {
                    done.push(std::mem::take(&mut open));
                }
            }
        }
        done.extend((!open.plain().is_empty()).then_some(open));
        done
    }
}

impl Sentence {
    pub fn of(text: &str) -> Self {
        Self { pieces: vec![Piece::Text(text.into())], follows_condition: false }
    }

    pub fn after(self, follows_condition: bool) -> Self {
        Self { follows_condition, ..self }
    }

    fn push(&mut self, text: &str) {
        match self.pieces.last_mut() {
            Some(Piece::Text(last)) => *last += text,
            _ => self.pieces.push(Piece::Text(text.into())),
        }
    }

    pub fn plain(&self) -> String {
        let mut text = plain(&self.pieces);
        text.truncate(text.floor_char_boundary(MAX_SENTENCE_BYTES));
        text
    }

    /// It has no words outside its backquotes.
    pub fn is_bare(&self) -> bool {
        words(&spoken(&self.pieces)).is_empty()
    }

    pub fn is_conditional(&self) -> bool {
        self.follows_condition || says(&spoken(&self.pieces), CONDITIONS)
    }

    /// Whether the list or block after it is anything less than an order.
    pub fn qualifies_what_follows(&self) -> bool {
        self.is_conditional() || says(&spoken(&self.pieces), NEGATIONS)
    }

    /// Outside a list it takes a verb such as "run" to make a command a step.
    pub fn commands(&self, is_listed: bool, programs: Programs) -> Vec<Span> {
        let (mut spans, mut is_negated, is_bare) = (Vec::<Span>::new(), false, self.is_bare());
        let is_about_text = self.is_about_text();
        for (at, piece) in self.pieces.iter().enumerate() {
            let code = match piece {
                Piece::Code(code) => code.strip_prefix("$ ").unwrap_or(code),
                Piece::Text(text) => {
                    let clause = text.rsplit([',', ';']).next().unwrap_or_default();
                    let goes_on = clause.len() == text.len() || words(clause).iter().all(is_in(JOINTS));
                    is_negated = says(clause, NEGATIONS) || (is_negated && goes_on);
                    continue;
                }
            };
            let (before, after) = (self.text_at(at.wrapping_sub(1)), self.text_at(at + 1));
            let (lead, tail) = (words(before), words(after));
            let is_ordered = lead.last().is_some_and(is_in(ORDERS));
            let is_chained =
                spans.last().is_some_and(|last| last.at + 2 == at) && lead.iter().all(is_in(JOINTS));
            let is_shown =
                (at <= 1 && lead.iter().all(is_in(JOINTS))) || before.ends_with([':', '—', '–', '-', '→']);
            let is_means = lead.last().is_some_and(is_in(MEANS)) || before.ends_with('(');
            let ends_there = tail.first().is_none_or(|word| word == "to" || JOINTS.contains(&&**word))
                || after.starts_with([':', '(', '—', '–', '-']);
            // "To run `etcdctl` commands, log in."
            let is_topic =
                lead == ["to", "run"] && at == 1 || tail.first().is_some_and(|word| word == "commands");
            let is_step = match () {
                () if is_negated || is_topic => false,
                () if is_ordered => script::could_be_command(code),
                () if is_chained || is_bare => script::looks_like_command(code, programs),
                () if !is_listed => false,
                () if is_shown && ends_there => script::looks_like_command(code, programs),
                () => is_means && code.contains([' ', '/']) && script::looks_like_command(code, programs),
            };
            if is_step {
                let is_doubtful = !is_ordered && !is_chained && (!ends_there || is_about_text);
                spans.push(Span { command: script::without_comment(code).into(), is_doubtful, at });
            }
        }
        spans
    }

    /// "Replace `a` with `b`".
    fn is_about_text(&self) -> bool {
        self.pieces
            .iter()
            .take(2)
            .any(|piece| matches!(piece, Piece::Text(text) if says(text, &["replace", "mention"])))
    }

    /// What it leaves to the user before its commands, and after them.
    pub fn chores(&self, spans: &[Span]) -> (Option<String>, Option<String>) {
        let (Some(first), Some(last)) = (spans.first(), spans.last()) else {
            let text = plain(&self.pieces);
            let is_remark = text.starts_with('(') || words(&text).first().is_none_or(is_in(REMARKS));
            return ((!is_remark).then_some(text), None);
        };
        let (head, tail) = (plain(&self.pieces[..first.at]), plain(&self.pieces[last.at + 1..]));
        let before = [", then ", " and then ", ", and ", " and ", " then "].iter().find_map(|joint| {
            let (chore, order) = head.rsplit_once(joint)?;
            let is_chore = !Self::of(chore).is_conditional() && words(chore).len() > 1;
            (is_chore && matches!(&words(order)[..], [verb] if ORDERS.contains(&&**verb)))
                .then(|| chore.into())
        });
        let tail = tail.trim_start_matches([',', ';', ' ']);
        let after = ["and then ", "and ", "then "].iter().find_map(|joint| tail.strip_prefix(joint));
        // A run stops unless the command succeeds.
        let after = after.filter(|chore| {
            !["it succeeds", "it passes"].iter().any(|end| chore.trim_end_matches('.').ends_with(end))
        });
        (before, after.map(String::from))
    }

    fn text_at(&self, at: usize) -> &str {
        match self.pieces.get(at) {
            Some(Piece::Text(text)) => text.trim(),
            _ => "",
        }
    }
}

fn is_in(list: &'static [&'static str]) -> impl Fn(&String) -> bool {
    move |word| list.contains(&word.as_str())
}

fn plain(pieces: &[Piece]) -> String {
    let shown = pieces.iter().map(|piece| match piece {
        Piece::Text(text) => text.clone(),
        Piece::Code(code) => format!("`{code}`"),
    });
    shown.collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ")
}

fn spoken(pieces: &[Piece]) -> String {
    pieces.iter().map(|piece| if let Piece::Text(text) = piece { text } else { " " }).collect()
}
