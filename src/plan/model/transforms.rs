//! Runs a model's command through the normalisers and then the critic.

use super::critic::{CHECKS, Severity};
use super::draft::{Draft, Scene};
use super::normalise::NORMALISERS;

/// A normaliser mends one place at a time. This bounds it, should it never be satisfied.
const MAX_EDITS: usize = 4;

pub struct Finding {
    pub severity: Severity,
    pub text: String,
}

pub struct Reviewed<'a> {
    pub draft: Draft<'a>,
    pub findings: Vec<Finding>,
    pub trace: Vec<String>,
}

impl Reviewed<'_> {
    /// The first of the gravest findings.
    pub fn worst(&self) -> Option<&Finding> {
        self.findings.iter().rev().max_by_key(|finding| finding.severity)
    }

    pub fn severity(&self) -> Option<Severity> {
        self.worst().map(|finding| finding.severity)
    }
}

/// Checks come last and cannot edit, so what they pass is what the user gets.
pub fn review<'a>(command: String, logprob: Option<f64>, scene: &Scene<'a>) -> Reviewed<'a> {
    let (mut draft, mut findings, mut trace) = (Draft::new(command, logprob, scene), Vec::new(), Vec::new());
    for normaliser in NORMALISERS {
        for edits in 0..MAX_EDITS {
            let Some(text) = (normaliser.apply)(&draft, scene).filter(|text| *text != draft.text) else {
                break;
            };
            draft = Draft::new(text, logprob, scene);
            trace.extend((edits == 0).then(|| format!("normalise:{}", normaliser.name)));
        }
    }
    for check in CHECKS {
        if let Some(text) = (check.find)(&draft, scene) {
            findings.push(Finding { severity: check.severity, text });
            trace.push(format!("critic:{}", check.name));
        }
    }
    Reviewed { draft, findings, trace }
}
