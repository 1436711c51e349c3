//! Judges one catalogued command by what its entry says.

use std::mem::replace;
use std::path::Path;

use super::inquiry::Inquiry;
use super::protect::is_sink;
use super::scripts::{self, Access};
use super::words::{Basis, Call, Named};
use super::{Irreversible, scope};
use crate::catalog::{Behaviour, Capability, Kind, Meaning, Reach, Risk, Spec, Stage};
use crate::syntax::split_assignment;

impl Inquiry<'_> {
    pub fn stage(&mut self, call: Call) {
        let stage = call.stage;
        self.availability(stage);
        for problem in stage.problems.iter().filter(|problem| !call.awaits_value(problem)) {
            self.found.doubt(format_args!("{}: {problem}", stage.entry.name));
        }
        self.declared_risk(stage);
        let (reach, what) = scope::reach(self, call);
        self.found.needs(reach, what);
        let flag_warnings = stage.flags().filter_map(|flag| flag.warning.as_ref());
        stage.entry.warning.iter().chain(flag_warnings).for_each(|warning| self.found.warnings.add(warning));

        let folder = self.working_folder(call);
        let cwd = replace(&mut self.host.cwd, folder);
        self.paths(call);
        self.code(call);
        self.effects(call);
        self.host.cwd = cwd;
    }

    fn availability(&mut self, stage: &Stage) {
        let entry = stage.entry;
        if let Some(platform) = entry.platform.filter(|_| !entry.is_on_this_platform()) {
            self.found.refuse(format_args!("{} exists only on {}", entry.name, platform.name()));
        }
        if self.judge.settings.disabled_command_packs.contains(&entry.pack) {
            self.found
                .refuse(format_args!("{} belongs to the pack {}, which is disabled", entry.name, entry.pack));
        }
    }

    fn declared_risk(&mut self, stage: &Stage) {
        let entry = stage.entry;
        let given = || stage.args.iter().filter(|arg| !arg.is_default()).map(|arg| arg.spec.traits());
        let risk = given().map(|traits| traits.risk).fold(entry.risk, Risk::max);
        if risk == Risk::Dangerous {
            match entry.behaviour {
                Some(Behaviour::Privilege) => {
                    self.found.danger(format_args!("{} acts with another user's privileges", entry.name))
                }
                _ if entry.risk == risk => {
                    self.found.danger(format_args!("{} can {}", entry.name, entry.summary))
                }
                _ => given().filter(|traits| traits.risk == risk).for_each(|traits| {
                    self.found.danger(format_args!("{} is used dangerously: {}", entry.name, traits.help));
                }),
            }
        }
        let mut discards = entry.destructive || given().any(|traits| traits.destructive);
        for arg in stage.operands() {
            let (Spec::Operand(operand), Some(value)) = (arg.spec, &arg.value) else { continue };
            let value = value.to_string_lossy();
            if let Some(meaning) = operand.dangerous.get(&*value) {
                self.found.danger(format_args!("to {}, {value} means {meaning}", entry.name));
            }
            discards |= operand.destructive_prefixes.iter().any(|prefix| value.starts_with(prefix));
        }
        if stage.means(Meaning::DryRun) && entry.capability != Capability::Project {
            return;
        }
        self.found.raise(risk);
        self.found.destructive |= discards;
        let names_no_file = entry.behaviour.is_none()
            && !stage.args.iter().any(|arg| arg.kind.is_some_and(Kind::changes_path));
        if risk > Risk::Safe && names_no_file {
            self.irreversible(Irreversible::NotFiles);
        }
    }

    fn working_folder(&mut self, call: Call) -> std::path::PathBuf {
        let mut folder = self.host.cwd.clone();
        let changes = call
            .stage
            .args
            .iter()
            .filter(|arg| arg.means(Meaning::Directory) && arg.kind == Some(Kind::Read));
        for named in changes.filter_map(|arg| call.named(arg)) {
            if named.basis == Basis::Placeholder {
                self.found.doubt(format_args!(
                    "the folder that {} works in cannot be known",
                    call.stage.entry.name
                ));
            }
            folder = self.world.resolve(&folder, named.text.as_ref(), true);
        }
        folder
    }

    /// Holds each path to the allowed roots, and points out those that are missing.
    fn paths(&mut self, call: Call) {
        let stage = call.stage;
        let capability = stage.entry.capability;
        if matches!(capability, Capability::Git | Capability::Project)
            || stage.args.iter().any(|arg| arg.means(Meaning::Directory))
        {
            self.confine(Named::literal("."));
        }
        if stage.means(Meaning::Follow) && !self.judge.settings.allowed_roots.is_empty() {
            self.found.doubt("following symbolic links may lead anywhere");
        }
        let paths = stage
            .args
            .iter()
            .filter(|arg| arg.kind.is_some_and(Kind::is_path) && !arg.means(Meaning::Directory));
        let is_awk = stage.of_kind(Kind::Awk).next().is_some();
        for arg in paths {
            let Some(named) = call.named(arg).filter(|named| named.text != "-") else { continue };
            self.confine(named);
            // Git's operands may be revisions, and `test` exists to ask.
            let must_exist =
                !matches!(capability, Capability::Git | Capability::Shell) && arg.flag().is_none();
            if arg.kind == Some(Kind::Read) && must_exist && named.basis == Basis::Literal {
                self.existing(named, false);
            }
            if is_awk && named.text.as_encoded_bytes().starts_with(b"/inet") {
                self.found.doubt("gawk opens a network connection for that name");
            }
            // Pagers and editors take `+COMMAND` among their files.
            if let (true, [b'+', command @ ..]) = (stage.entry.interactive, named.text.as_encoded_bytes())
                && !command.iter().all(u8::is_ascii_digit)
            {
                self.found.doubt(format_args!("{} would obey {}", stage.entry.name, named.text.display()));
            }
        }
    }

    pub fn confine(&mut self, named: Named) {
        let roots = &self.judge.settings.allowed_roots;
        if roots.is_empty() || !named.basis.is_known() || is_sink(named.text.as_ref()) {
            return;
        }
        let real = |path: &Path, follow| self.world.resolve(&self.host.cwd, path, follow);
        let is_allowed = |path: &Path| roots.iter().any(|root| path.starts_with(real(root, true)));
        let spelled = Path::new(named.text);
        let (itself, target) = (real(spelled, false), real(spelled, true));
        if !is_allowed(&target) || !(is_allowed(&itself) || roots.contains(&itself)) {
            self.found.refuse(format_args!("{} is outside the allowed roots", spelled.display()));
        }
    }

    /// Scripts, and anything else that gets run.
    fn code(&mut self, call: Call) {
        let (stage, name) = (call.stage, &call.stage.entry.name);
        self.script(call);
        for arg in stage.args.iter().filter(|arg| matches!(arg.kind, Some(Kind::Shell | Kind::Program))) {
            self.found.doubt(format_args!("{name} {} runs code that cannot be checked", arg.spec.name()));
        }
        let shell: Vec<_> = stage.values(Kind::Shell).map(|text| text.to_string_lossy()).collect();
        self.search_text(&shell.join(" "));
        match stage.entry.behaviour {
            Some(Behaviour::Download) => self.downloaded = true,
            Some(Behaviour::Interpreter) if !stage.means(Meaning::DryRun) => self.interpreter(call),
            Some(Behaviour::Find | Behaviour::Xargs) => return,
            _ => {}
        }
        for arg in stage.of_kind(Kind::Command) {
            self.found.needs(Reach::Extended, format_args!("a command inside {name}"));
            stage
                .values(Kind::Assignment)
                .filter_map(split_assignment)
                .for_each(|(name, _)| self.variable(name));
            self.call(&call.inner(arg));
        }
    }

    fn interpreter(&mut self, call: Call) {
        let (stage, name) = (call.stage, &call.stage.entry.name);
        self.found.doubt(format_args!("{name} runs code that cannot be checked"));
        let is_local = |arg| {
            call.named(arg).is_some_and(|code| {
                let on_disk =
                    || self.world.on_disk(&self.real(code.text, true)).is_some_and(|path| path.is_file());
                code.basis.is_known() && (arg.flag().is_some() || on_disk())
            })
        };
        let code = stage.args.iter().find(|arg| matches!(arg.kind, Some(Kind::Shell | Kind::Program)));
        if code.is_some_and(is_local) {
            return;
        }
        if self.downloaded {
            self.found.danger(format_args!("downloaded text is fed to {name}"));
        }
        let piped = self.upstream.iter().flatten().map(|twin| twin.argv[1..].join(" ".as_ref()));
        for text in piped.collect::<Vec<_>>() {
            self.search_text(&text.to_string_lossy());
        }
    }

    fn script(&mut self, call: Call) {
        for kind in [Kind::Sed, Kind::Awk, Kind::Jq] {
            let pieces: Vec<_> = call.all(kind).collect();
            if pieces.is_empty() {
                continue;
            }
            self.found.opaque = true;
            let text: Vec<_> = pieces.iter().map(|piece| piece.text.to_string_lossy()).collect();
            let is_known = pieces.iter().all(|piece| piece.basis.is_known());
            let accesses =
                if is_known { scripts::check(kind, &text.join("\n")) } else { Err("is not fixed") };
            match accesses {
                Ok(accesses) => accesses.iter().for_each(|access| self.access(access)),
                Err(fault) => self.found.doubt(format_args!("the {} script {fault}", call.stage.entry.name)),
            }
        }
    }

    fn access(&mut self, access: &Access) {
        match access {
            Access::File(kind, path) => {
                self.confine(Named::literal(path));
                self.write(*kind, Named::literal(path));
            }
            Access::ReadsAnywhere if self.judge.settings.allowed_roots.is_empty() => {}
            Access::ReadsAnywhere => self.found.doubt("the script chooses which files it reads"),
        }
    }
}
