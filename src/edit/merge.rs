//! Merges a template's words into a call: each flag and operand goes where the catalogue says it belongs.

use super::{Call, Merge, expression};
use crate::catalog::{Arg, Problem, Syntax};
use crate::syntax::Word;

impl<'a> Call<'a> {
    /// Merges words that could follow the program's name, such as `--tail 50`. They may lack operands, and an
    /// empty word in an operand's place keeps the call's own. `None` if they or the result are not understood.
    pub fn merge(&mut self, words: &[Word], how: Merge) -> Option<()> {
        let template = self.template(words)?;
        match self.stage.entry.syntax {
            Syntax::Find => expression::merge(self, &template, how)?,
            _ => self.merge_flags(&template, how)?,
        }
        for operand in &self.stage.entry.operands {
            let given = |call: &Call| -> Vec<Word> {
                let own = call.stage.operands().filter(|arg| arg.spec.name() == operand.name);
                own.flat_map(|arg| call.words()[arg.words.clone()].to_vec()).collect()
            };
            let new = given(&template);
            if new.iter().any(|word| !word.parts().is_empty()) {
                let kept = if how == Merge::Too { given(self) } else { Vec::new() };
                self.set_operand(&operand.name, [kept, new].concat());
            }
        }
        self.is_understood().then_some(())
    }

    /// Takes out flags with whatever values they have; of `find`, exactly these tests.
    pub fn unmerge(&mut self, words: &[Word]) -> Option<()> {
        if self.stage.entry.syntax == Syntax::Find {
            return expression::unmerge(self, &self.template(words)?);
        }
        words.iter().filter_map(Word::as_str).for_each(|flag| self.remove(flag));
        Some(())
    }

    fn template(&self, words: &[Word]) -> Option<Self> {
        let is_gap = |problem: &Problem| match problem {
            Problem::BadValue { value, .. } => value.is_empty(),
            other => matches!(other, Problem::MissingOperand(_)),
        };
        self.with_arguments(words)
            .filter(|call| call.name() == self.name() && call.stage.problems.iter().all(is_gap))
    }

    fn merge_flags(&mut self, template: &Call, how: Merge) -> Option<()> {
        let flags = || template.stage.args.iter().filter(|arg| arg.flag().is_some());
        // All go first, so that a flag which the template repeats keeps each of its values.
        flags()
            .filter(|arg| arg.value.is_some() && how != Merge::Too)
            .for_each(|arg| self.remove(arg.spec.name()));
        for arg in flags() {
            match (&arg.value, &template.words_of(arg)?[..]) {
                (None, [switch]) => self.add(switch.as_str()?),
                (_, words) => self.push(words.iter().cloned()),
            }
        }
        Some(())
    }

    /// A flag and its value, apart from any cluster.
    pub fn words_of(&self, arg: &Arg) -> Option<Vec<Word>> {
        if self.stage.args.iter().filter(|other| other.words.start == arg.words.start).count() == 1 {
            return Some(self.words()[arg.words.clone()].to_vec());
        }
        let letter = arg.flag()?.spellings().find(|spelling| spelling.len() == 2)?;
        let whole = self.place_of(arg).map(|at| self.words()[at].clone());
        Some([letter.into()].into_iter().chain(whole.or(arg.value.as_ref().map(Word::literal))).collect())
    }
}
