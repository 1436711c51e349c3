//! The contract of the rules, and what must hold for any request.

use std::fs;

use tempfile::TempDir;

use super::*;
use crate::catalog::{Catalog, Risk};
use crate::syntax::Host;

/// Paths and contents. A path that ends in a slash is a folder.
const FILES: &[(&str, &str)] = &[
    (".env", "DB_HOST=192.0.2.10\n"),
    (".git/HEAD", "ref: refs/heads/main\n"),
    (".git/packed-refs", "1 refs/heads/main\n2 refs/heads/feature/login\n3 refs/tags/v1.0\n"),
    ("Makefile", "build:\n\tcc main.c\n"),
    ("README.md", "# Demo\n"),
    ("notes.txt", "buy milk\nTODO call home\n"),
    ("run.sh", "echo hi\n"),
    (
        "package.json",
        r#"{"name": "demo", "version": "1.0.0", "scripts": {"test": "t", "lint": "l", "format": "f", "format:check": "c"}, "dependencies": {"express": "4"}}"#,
    ),
    ("src/app.py", "def fetch_user():\n    pass\n"),
    ("src/__pycache__/app.pyc", ""),
    ("tests/test_app.py", ""),
    ("node_modules/pad/pad.js", ""),
    ("build/", ""),
    ("docs/bob's ideas.txt", "ideas\n"),
    ("docs/meeting minutes.txt", "ask dana@example.org\n"),
    ("docs/guide.md", "# Guide\n"),
    ("media/Beach.JPG", ""),
    ("config/dev.yaml", "host: localhost\nport: 8080\ndebug: true\n"),
    ("config/prod.yaml", "host: example.com\nport: 8080\n"),
    ("config/settings.ini", "# settings\n[server]\ntimeout = 30\n\n[cache]\nsize = 1\n"),
    (
        "data/sales.csv",
        "id,name,region,product,amount\n1,Hana,north,kettle,120\n2,Omar,south,toaster,85\n3,Mei,north,kettle,9\n",
    ),
    (
        "data/users.json",
        r#"[{"name": "Ada", "email": "a@example.com", "role": "admin", "age": 36}, {"name": "Ben", "email": "b@example.org", "role": "admin", "age": 24}]"#,
    ),
    ("data/emails.txt", "a@example.com\nb@example.com\na@example.com\n"),
    ("data/numbers.txt", "42\n7\n"),
    ("data/old.txt", "atlas\n"),
    ("data/new.txt", "atlas\ndraco\n"),
    (
        "logs/app.log",
        "10:01 INFO login from 192.0.2.44\n10:02 ERROR database timeout\n10:03 WARN payment is slow\n10:04 ERROR out of memory\n",
    ),
    (
        "logs/access.log",
        "192.0.2.1 - - [05/Mar/2024:11:00:00 +0000] \"GET /home HTTP/1.1\" 200 71\n192.0.2.1 - - [05/Mar/2024:11:01:00 +0000] \"GET /home HTTP/1.1\" 404 72\n",
    ),
    ("logs/old.log.gz", "\0"),
    ("backups/site.tar.gz", "\0"),
    ("backups/assets.zip", "\0"),
];

/// A folder for requests to be about, on a machine that has only a few programs.
pub struct Project {
    _folder: TempDir,
    host: Host,
    catalog: Catalog,
}

impl Project {
    pub fn new() -> Self {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = TempDir::new().unwrap();
        let (root, bin) = (folder.path().join("project"), folder.path().join("bin"));
        for (path, content) in FILES {
            let (parent, name) = path.rsplit_once('/').unwrap_or(("", path));
            fs::create_dir_all(root.join(parent)).unwrap();
            if !name.is_empty() {
                fs::write(root.join(path), content).unwrap();
            }
        }
        symlink("prod.yaml", root.join("config/active")).unwrap();
        fs::create_dir(&bin).unwrap();
        for program in ["git", "python3", "find", "tar", "tree", "dig"] {
            fs::write(bin.join(program), "").unwrap();
            fs::set_permissions(bin.join(program), fs::Permissions::from_mode(0o755)).unwrap();
        }
        let mut host = Host::at(root);
        host.assign("PATH", bin.as_os_str());
        host.home = Some(folder.path().into());
        Self { _folder: folder, host, catalog: Catalog::builtin() }
    }

    pub fn context(&self) -> Context<'_> {
        Context { host: &self.host, catalog: &self.catalog }
    }

    fn answer(&self, request: &str, flavour: Flavour) -> Option<(Line, Vec<String>)> {
        let proposal = plan_on(request, &Ground::new(&self.host, flavour)).ok()?;
        let Source::Built(line) = proposal.source else { return None };
        Some((line, proposal.trace))
    }

    pub fn only_reads(&self, request: &str) -> bool {
        let is_safe = |command: &crate::syntax::Command| {
            self.catalog.get(command.program().unwrap()).unwrap().risk == Risk::Safe
        };
        self.answer(request, Flavour::HOST).is_some_and(|(line, _)| line.commands().all(is_safe))
    }
}

#[test]
fn scratch() {
    let Ok(file) = std::env::var("ASK") else { return };
    let project = Project::new();
    let host = std::env::var("DIR").map_or(project.host.clone(), |dir| Host::at(dir.into()));
    let context = Context { host: &host, catalog: &project.catalog };
    for request in fs::read_to_string(file).unwrap().lines() {
        let start = std::time::Instant::now();
        let kind = if crate::plan::detect::is_command(request, &context) {
            "CMD "
        } else if crate::plan::ambiguity::check(request).is_some() {
            "VAGUE "
        } else {
            ""
        };
        match plan(request, &context) {
            Ok(Proposal { source: Source::Built(line), trace, .. }) => {
                println!("@\t{request}\t{kind}{line}\t{}\t{}", trace.join(" "), start.elapsed().as_micros())
            }
            Ok(_) => {}
            Err(declined) => println!(
                "@\t{request}\t{kind}?? {}\t\t{}",
                declined.reason.replace("the built-in rules do not understand", ""),
                start.elapsed().as_micros()
            ),
        }
    }
}
