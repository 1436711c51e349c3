//! Follow-ups by rule: the words of a comment become edits to a command's typed stages.
//! Like every rule, these answer only when they account for each meaningful word.

mod amount;
mod call;
mod draft;
mod files;
mod find;
mod git;
mod lines;
mod order;
mod switches;
#[cfg(test)]
mod tests;

use self::draft::Draft;
use super::{Context, Declined, Origin, Proposal, Source};
use crate::catalog::Flavour;
use crate::english::lexicon::{COMMIT, FILE, LINE, PROCESS, SHOW};
use crate::english::{Concept, Cursor, Sentence, Words, tokenise};
use crate::ground::Ground;
use crate::queries::{output, rule};
use crate::syntax::{Line, parse_as_typed};

/// Claims words and edits the draft. After `None`, both are taken back.
type Rule = fn(&mut Words, &mut Draft) -> Option<()>;

/// In order of precedence. The more particular wording comes first: `last week` before `last 5`.
const RULES: [(&str, Rule); 14] = [
    ("context", lines::context),
    ("lines", lines::named),
    ("switch", switches::flip),
    ("place", files::place),
    ("order", order::sort),
    ("commits", git::narrow),
    ("bound", find::bound),
    ("files", files::select),
    ("pattern", lines::pattern),
    ("reverse", order::reverse),
    ("limit", amount::limit),
    ("unique", amount::unique),
    ("lines", lines::implied),
    ("count", amount::count),
];

const INSTEAD: Concept = "instead/rather";
const TOO: Concept = "too/also/plus, as well";
const LINKING: Concept =
    "but/same/result+/output/thing, this time, make/change/set it/that to?, try/use/keep";

pub fn by_rules(command: &str, follow_up: &str, context: Context) -> Result<Proposal, Declined> {
    let declined =
        |reason: String| Declined { trace: vec!["revise:none".into()], ..Declined::because(reason) };
    let no_rule = || declined("no built-in rule makes that change".into());
    let ground = Ground::new(context.host, Flavour::HOST);
    let mut tokens = tokenise(follow_up);
    // A request may open with it out of politeness, but here it narrows.
    tokens.iter_mut().filter(|token| token.key == "just").for_each(|token| token.key = "only".into());
    let sentence = Sentence::new(tokens, &ground).ok_or_else(no_rule)?;
    let before = parse_as_typed(command).ok_or_else(no_rule)?;
    let (after, trace) = revise(&before, Words::new(&sentence), context).map_err(|left| match left[..] {
        [] => no_rule(),
        _ => declined(format!("the built-in rules do not understand \"{}\" here", left.join("\", \""))),
    })?;
    // As text, so that the judge meets what is outside the subset for what it is.
    let source = Source::Text(after.to_string());
    let reason = Some(format!("the comment asks for this change to `{before}`"));
    Ok(Proposal { reason, trace, ..Proposal::new(source, Origin::Rule) })
}

/// Whether a revision only changes how a harmless command shows its result. A remark such as `# see notes.txt`
/// or `# recursive` can read as a wish for more than that.
pub fn is_slight(command: &str, revised: &Proposal, context: Context) -> bool {
    let draft = parse_as_typed(command).and_then(|line| Draft::new(&line, context));
    let goes_further =
        |step: &String| ["revise:place", "revise:files", "revise:save"].contains(&step.as_str());
    draft.is_some_and(|draft| draft.only_reads()) && !revised.trace.iter().any(goes_further)
}

/// The new line and its trace, or else the words that were left over.
fn revise(before: &Line, mut w: Words, context: Context) -> Result<(Line, Vec<String>), Vec<String>> {
    let mut draft = Draft::new(before, context).ok_or_else(Vec::new)?;
    w.writes = !draft.only_reads();
    let saving = output::Request::read(w);
    w = saving.as_ref().map_or(w, |saving| saving.rest);
    w.reserve(INSTEAD);
    // In a request it would mean `except`.
    w.find(|c| c.is_opening().then(|| c.eat("but"))?);
    let mut trace = Vec::new();
    for (name, rule) in RULES {
        let mut trial = draft.clone();
        if w.attempt(|w| rule(w, &mut trial)).is_some() {
            draft = trial;
            trace.push(format!("revise:{name}"));
        }
    }
    let left = rule::left_over(w, &[SHOW, INSTEAD, TOO, LINKING, LINE, subject(&draft)]);
    if !left.is_empty() {
        return Err(left.iter().map(|token| token.text.clone()).collect());
    }
    trace.extend(saving.as_ref().map(|_| "revise:save".into()));
    let after = draft.finish(saving.as_ref()).filter(|after| after != before);
    after.map(|after| (after, trace)).ok_or_else(Vec::new)
}

/// Succeeds at the first word that says anything.
fn opens(c: &Cursor) -> Option<()> {
    (c.is_opening() || (c.follows("but") && c.words.opens_with("but"))).then_some(())
}

/// What the command's lines of output are called.
fn subject(draft: &Draft) -> Concept {
    match draft.source() {
        "find" | "ls" | "du" => FILE,
        "grep" | "rg" => "match+/hit+",
        "git log" => COMMIT,
        "ps" => PROCESS,
        _ => LINE,
    }
}
