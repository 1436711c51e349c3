//! Turns findings into a verdict.

use super::danger::Danger;
use super::findings::{Findings, MAX_NOTES};
use super::verdict::Text;
use super::{Judged, Mode, Outcome, Step};
use crate::catalog::Risk;
use crate::config::{PolicyMode, RootCommands, Scope, Settings};

pub fn decide(text: Text, steps: Vec<Step>, found: Findings, settings: &Settings) -> Judged {
    let (outcome, reasons) = outcome(&found, settings);
    // The label "as root" says the rest.
    let ruinous = found.dangers.iter().filter(|danger| danger.is_ruinous() && outcome != Outcome::Refuse);
    let warnings = [worded(ruinous), found.warnings.0].concat();
    let users = || found.dangers.iter().filter_map(Danger::user);
    let acts_as = users().find(|user| *user == "root").or_else(|| users().next()).map(String::from);
    Judged {
        text,
        steps,
        outcome,
        risk: found.risk,
        mode: if found.opaque || found.doubts.any() { Mode::Experimental } else { Mode::Structured },
        destructive: found.destructive,
        needs_extended: outcome == Outcome::Insert && !found.shell_only.any() && acts_as.is_none(),
        ruin: found
            .dangers
            .first()
            .filter(|it| it.is_ruinous() && !matches!(it, Danger::NeverRoot(_)))
            .map(Danger::to_string),
        acts_as,
        elsewhere: found.elsewhere.0,
        effects: found.effects,
        warnings,
        reasons,
        time_left: found.time_left,
        edits: Default::default(),
    }
}

fn worded<'a>(dangers: impl IntoIterator<Item = &'a Danger>) -> Vec<String> {
    dangers.into_iter().take(MAX_NOTES).map(Danger::to_string).collect()
}

/// Why the policy does not let the line's dangers pass, if it does not.
fn objection(found: &Findings, settings: &Settings) -> Option<&'static str> {
    let is_privileged = found.dangers.iter().any(|danger| !danger.is_ruinous());
    match settings.policy_mode {
        _ if found.dangers.is_empty() => None,
        _ if is_privileged && settings.root_commands == RootCommands::Refuse => {
            Some("root_commands is set to refuse")
        }
        PolicyMode::Dangerous if settings.allow_dangerous => None,
        PolicyMode::Safe => Some("the policy forbids dangerous commands"),
        _ if !found.is_ruinous() && !found.doubts.any() => None,
        PolicyMode::Dangerous => {
            Some("policy mode dangerous also needs OTERMINUS_ALLOW_DANGEROUS=true in the environment")
        }
        PolicyMode::Write if found.is_ruinous() => Some("the policy forbids dangerous commands"),
        PolicyMode::Write => Some("only a line that is understood may run as root"),
    }
}

fn outcome(found: &Findings, settings: &Settings) -> (Outcome, Vec<String>) {
    let refuse = |reasons: &[String], policy: &str| (Outcome::Refuse, [reasons, &[policy.into()]].concat());
    let reads_only = settings.policy_mode == PolicyMode::Safe;
    let dangers = worded(&found.dangers);
    if found.refusals.any() {
        (Outcome::Refuse, [&*found.refusals.0, &dangers].concat())
    } else if let Some(objection) = objection(found, settings) {
        let doubts: &[String] = if found.is_ruinous() { &[] } else { &found.doubts.0 };
        refuse(&[&dangers, doubts].concat(), objection)
    } else if found.doubts.any() && reads_only {
        refuse(&found.doubts.0, "policy mode safe allows only what is known to change nothing")
    } else if found.doubts.any() && !settings.allowed_roots.is_empty() {
        refuse(&found.doubts.0, "it cannot be shown to stay within the allowed roots")
    } else if found.doubts.any() {
        (Outcome::Review, found.doubts.0.clone())
    } else if found.risk > Risk::Safe && reads_only {
        refuse(&[], "it makes changes, and policy mode safe allows only reading")
    } else if found.dangers.iter().any(|danger| !danger.is_ruinous()) {
        (Outcome::Insert, vec!["what runs as root is left to your own shell".into()])
    } else if found.shell_only.any() {
        (Outcome::Insert, found.shell_only.0.clone())
    } else if found.extended.any() && settings.scope == Scope::Curated {
        (Outcome::Insert, found.extended.0.clone())
    } else {
        (Outcome::Run, Vec::new())
    }
}
