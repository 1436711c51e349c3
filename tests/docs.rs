//! The manual's examples do what the manual says, and its links lead somewhere.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::sandbox::Sandbox;

fn pages() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let paths = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    paths
        .chain([root.join("README.md")])
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
        .collect()
}

/// A `console` block is a transcript that starts in the example folder.
#[test]
fn transcripts_are_true() {
    let mut commands = 0;
    for (path, text) in pages() {
        for block in text.split("```console").skip(1).map(|rest| rest.split_once("```").unwrap().0) {
            let sandbox = Sandbox::new();
            for exchange in block.split("\n$ ").skip(1) {
                let (line, shown) = exchange.split_once('\n').unwrap_or((exchange, ""));
                let output =
                    sandbox.program("bash").arg("-c").arg(format!("exec 2>&1; {line}")).output().unwrap();
                let printed = String::from_utf8_lossy(&output.stdout);
                assert!(
                    printed.trim_end() == shown.trim_end(),
                    "{}: {line} printed:\n{printed}",
                    path.display()
                );
                commands += 1;
            }
        }
    }
    assert!(commands > 5, "only {commands} commands were found");
}

#[test]
fn the_requests_in_tables_get_the_commands_beside_them() {
    let (sandbox, mut rows, mut faults) = (Sandbox::new(), 0, Vec::new());
    for (_, text) in pages() {
        for table in text.split("| You type | You get |\n|---|---|\n").skip(1) {
            for row in table.lines().map_while(|row| row.strip_prefix("| ")?.strip_suffix("` |")) {
                let (request, command) = row.split_once(" | `").unwrap();
                let answer = sandbox.json(&["--json", request])["command"].take();
                faults
                    .extend((answer != command.replace("\\|", "|")).then(|| format!("{request}: {answer}")));
                rows += 1;
            }
        }
    }
    assert!(faults.is_empty() && rows > 10, "of {rows} rows:\n{}", faults.join("\n"));
}

#[test]
fn links_lead_to_files_and_headings_that_exist() {
    let anchor = |heading: &str| {
        heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-").replace([',', '`', '\''], "")
    };
    for (path, text) in pages() {
        for link in text.split("](").skip(1).map(|rest| rest.split_once(')').unwrap().0) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_heading =
                |page: String| page.lines().any(|line| line.starts_with('#') && anchor(line) == heading);
            let leads = if heading.is_empty() {
                target.exists()
            } else {
                fs::read_to_string(target).is_ok_and(has_heading)
            };
            assert!(leads || link.starts_with("https://"), "{}: {link}", path.display());
        }
    }
}
