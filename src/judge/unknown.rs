//! What a command may be given that cannot be known beforehand, and still be understood.

use super::inquiry::Inquiry;
use super::words::{Basis, Call, Named};
use crate::catalog::{Arg, Behaviour, Kind, Risk, Stage};
use crate::syntax::Doubt;

impl Inquiry<'_> {
    /// `changes` says that the command was found to do more than read.
    pub(super) fn mind_unknown(&mut self, call: Call, changes: bool) {
        let is_hidden = |named: &Named| !named.basis.is_known() && named.basis != Basis::Placeholder;
        let Some(first) = call.words.iter().find(is_hidden) else { return };
        let stage = call.stage;
        if !self.judge.settings.allowed_roots.is_empty() {
            return self.doubt_value(first);
        }
        self.walk.scope.is_lost |= stage.entry.behaviour == Some(Behaviour::Cd);
        // Whichever process gets a signal, no file is named.
        if changes && stage.entry.name != "kill" {
            self.found.gap("what it changes depends on a value that cannot be known beforehand");
        }
        // The command inside is asked in its turn.
        for arg in stage.args.iter().filter(|arg| arg.kind != Some(Kind::Command) && !arg.is_default()) {
            let words = call.words.slice(arg.words.clone());
            let Some(named) = words.iter().find(is_hidden) else { continue };
            let is_fit = match arg.kind {
                Some(kind) if kind.is_path() => !changes || named.basis == Basis::Plain || named.is_pipe(),
                Some(Kind::Text | Kind::Number | Kind::Host | Kind::Url) => true,
                _ => false,
            };
            if !is_fit || (may_hold_flag(stage, arg, named) && can_be_made_worse(stage)) {
                self.doubt_value(named);
            }
        }
    }

    pub(super) fn doubt_value(&mut self, named: Named) {
        if named.basis != Basis::Plain {
            for source in std::mem::take(&mut self.walk.unread) {
                self.is_bounded(&source);
            }
        }
        match self.walk.unseen.clone().filter(|_| named.basis == Basis::Assumed) {
            Some(name) => self.found.doubt(Doubt::Unseen(name)),
            None => self.found.doubt(Doubt::Foreign(named.text.to_string_lossy().into())),
        }
    }
}

fn may_hold_flag(stage: &Stage, arg: &Arg, named: Named) -> bool {
    let is_operand = arg.flag().is_none();
    match named.basis {
        Basis::Foreign { splits } => {
            splits || (is_operand && matches!(named.text.as_encoded_bytes(), [b'$' | b'`' | b'(', ..]))
        }
        // A variable of the user's own is taken for what the command needs in that place, as in `find $dir`.
        // Where the command is whole without it, as in `find . $more`, it could be anything.
        Basis::Assumed => is_operand && stage.operands().filter(|other| other.kind == arg.kind).count() > 1,
        _ => false,
    }
}

/// Whether some further argument would have the program run code, change a file or be riskier than it is.
fn can_be_made_worse(stage: &Stage) -> bool {
    let entry = stage.entry;
    let is_active = |kind: Kind| {
        kind.changes_path()
            || matches!(kind, Kind::Command | Kind::Shell | Kind::Program | Kind::Sed | Kind::Awk | Kind::Sql)
    };
    let is_worse = |risk: Risk| risk > entry.risk;
    entry.operands.iter().any(|operand| is_active(operand.kind) || is_worse(operand.risk))
        || entry.flags.iter().any(|flag| {
            flag.value.is_some_and(is_active)
                || is_worse(flag.risk)
                || flag.runs.is_some()
                || !flag.retypes.is_empty()
        })
}
