//! Runs a model's command through the normalisers and then the critic, from one ordered list.

use super::critic::{CHECKS, Check, Severity};
use super::draft::{Draft, Scene};
use super::normalise::{NORMALISERS, Normaliser};

/// A normaliser mends one place at a time. This bounds it, should it never be satisfied.
const MAX_EDITS: usize = 4;

#[derive(Clone, Copy)]
enum Transform {
    Normalise(&'static Normaliser),
    Check(&'static Check),
}

/// Checks come last and cannot edit, so what they pass is what the user gets.
fn ordered() -> impl Iterator<Item = Transform> {
    NORMALISERS.iter().map(Transform::Normalise).chain(CHECKS.iter().map(Transform::Check))
}

pub struct Finding {
    pub severity: Severity,
    pub text: String,
}

pub struct Reviewed {
    pub draft: Draft,
    pub findings: Vec<Finding>,
    pub trace: Vec<String>,
}

impl Reviewed {
    /// The first of the gravest findings.
    pub fn worst(&self) -> Option<&Finding> {
        self.findings.iter().rev().max_by_key(|finding| finding.severity)
    }

    pub fn severity(&self) -> Option<Severity> {
        self.worst().map(|finding| finding.severity)
    }

    fn after(mut self, transform: Transform, scene: &Scene) -> Self {
        match transform {
            Transform::Normalise(normaliser) => {
                let mut edits = 0;
                while let Some(text) = (normaliser.apply)(&self.draft, scene)
                    .filter(|text| edits < MAX_EDITS && *text != self.draft.text)
                {
                    self.draft = Draft::new(text, self.draft.logprob, scene);
                    edits += 1;
                }
                self.trace.extend((edits > 0).then(|| format!("normalise:{}", normaliser.name)));
            }
            Transform::Check(check) => {
                if let Some(text) = (check.find)(&self.draft, scene) {
                    self.findings.push(Finding { severity: check.severity, text });
                    self.trace.push(format!("critic:{}", check.name));
                }
            }
        }
        self
    }
}

pub fn review(command: String, logprob: Option<f64>, scene: &Scene) -> Reviewed {
    let start =
        Reviewed { draft: Draft::new(command, logprob, scene), findings: Vec::new(), trace: Vec::new() };
    ordered().fold(start, |state, transform| state.after(transform, scene))
}
