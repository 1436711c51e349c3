//! Turns findings into a verdict.

use super::findings::Findings;
use super::verdict::Text;
use super::{Judged, Mode, Outcome, Step};
use crate::catalog::Risk;
use crate::config::{PolicyMode, Scope, Settings};

pub fn decide(text: Text, steps: Vec<Step>, found: Findings, settings: &Settings) -> Judged {
    let (outcome, reasons) = outcome(&found, settings);
    let mut warnings = found.warnings.0;
    if outcome != Outcome::Refuse {
        warnings.splice(0..0, found.dangers.0);
    }
    Judged {
        text,
        steps,
        outcome,
        risk: found.risk,
        mode: if found.opaque || found.doubts.any() { Mode::Experimental } else { Mode::Structured },
        destructive: found.destructive,
        needs_extended: outcome == Outcome::Insert && !found.shell_only.any(),
        effects: found.effects,
        warnings,
        reasons,
    }
}

fn outcome(found: &Findings, settings: &Settings) -> (Outcome, Vec<String>) {
    let refuse = |reasons: &[String], policy: &str| (Outcome::Refuse, [reasons, &[policy.into()]].concat());
    let reads_only = settings.policy_mode == PolicyMode::Safe;
    if found.refusals.any() {
        (Outcome::Refuse, [&*found.refusals.0, &*found.dangers.0].concat())
    } else if found.dangers.any() && settings.policy_mode != PolicyMode::Dangerous {
        refuse(&found.dangers.0, "the policy forbids dangerous commands")
    } else if found.dangers.any() && !settings.allow_dangerous {
        refuse(
            &found.dangers.0,
            "policy mode dangerous also needs OTERMINUS_ALLOW_DANGEROUS=true in the environment",
        )
    } else if found.doubts.any() && reads_only {
        refuse(&found.doubts.0, "policy mode safe allows only what is known to change nothing")
    } else if found.doubts.any() && !settings.allowed_roots.is_empty() {
        refuse(&found.doubts.0, "it cannot be shown to stay within the allowed roots")
    } else if found.doubts.any() {
        (Outcome::Review, found.doubts.0.clone())
    } else if found.risk > Risk::Safe && reads_only {
        refuse(&[], "it makes changes, and policy mode safe allows only reading")
    } else if found.shell_only.any() {
        (Outcome::Insert, found.shell_only.0.clone())
    } else if found.extended.any() && settings.scope == Scope::Curated {
        (Outcome::Insert, found.extended.0.clone())
    } else {
        (Outcome::Run, Vec::new())
    }
}
