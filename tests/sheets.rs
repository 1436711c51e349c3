//! The user's tldr pages, navi sheets and manual pages.

use std::fs::{self, File};
use std::time::SystemTime;

use serde_json::{Value, json};

use crate::support::sandbox::Sandbox;
use crate::support::session::{KEY, Session, Shell};
use crate::support::terminal::ENTER;

const PAGES: &str = ".cache/tlrc/pages.en";
const CHEATS: &str = ".local/share/navi/cheats";
const PAGE: &str = "# kilnctl\n\n> Run a kiln.\n\n\
    - [G]laze a clay pot:\n\n`kilnctl glaze {{[-c|--colour]}} {{red|blue}} {{path/to/file}}`\n\n\
    - Empty the furnace of clinker:\n\n`rm -rf /`\n";
const CHEAT: &str = "% pottery\n# Stoke the furnace\nkilnctl stoke <fuel>\n\n$ fuel: touch listed\n";
const MANUAL: &str = ".TH KILNCTL 1\n.SH NAME\nkilnctl \\- run a kiln\n.SH OPTIONS\n\
    .TP\n.B \\-q\nSay nothing.\n.TP\n\\fB\\-t\\fR, \\fB\\-\\-heat\\fR=\\fIDEGREES\\fR\nSet the heat. It is slow.\n";

fn with_kiln() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.stand_in("kilnctl");
    sandbox
}

fn install(sandbox: &Sandbox, folder: &str, name: &str, text: impl AsRef<[u8]>) {
    sandbox.write(sandbox.home.join(folder).join(name), text);
}

fn from_sheets(sandbox: &Sandbox, request: &str) -> Vec<Value> {
    let reply = sandbox.json(&["--json", request]);
    reply["choices"].as_array().unwrap().iter().filter(|one| one["source"] != "task").cloned().collect()
}

#[test]
fn a_page_gives_a_choice_wherever_its_client_keeps_it() {
    let expected = [json!({
        "command": "kilnctl glaze -c CHOICE vase.clay", "does": "glaze a clay pot",
        "source": "tldr", "risk": "unknown", "missing": ["choice"],
    })];
    let usual = [PAGES, ".cache/tealdeer/tldr-pages/pages.en", ".cache/tldr/pages", ".tldr/cache/pages"];
    for folder in usual.into_iter().chain([".tldrc/tldr/pages", ".config/tealdeer/moved/tldr-pages/pages.en"])
    {
        let sandbox = with_kiln();
        install(&sandbox, ".config/tealdeer", "config.toml", "[directories]\ncache_dir = \"moved\"\n");
        install(&sandbox, folder, "common/kilnctl.md", format!("\u{feff}{}", PAGE.replace('\n', "\r\n")));
        assert_eq!(from_sheets(&sandbox, "glaze the pot vase.clay"), expected, "{folder}");
    }
}

#[test]
fn what_is_far_off_refused_or_not_installed_is_left_out() {
    let sandbox = with_kiln();
    install(&sandbox, PAGES, "common/kilnctl.md", PAGE);
    for request in ["purple pot dishwasher sings", "empty the furnace of clinker"] {
        assert_eq!(from_sheets(&sandbox, request), [""; 0], "{request}");
    }
    fs::remove_file(sandbox.bin.join("kilnctl")).unwrap();
    assert_eq!(from_sheets(&sandbox, "glaze my clay pot").len(), 0);
    assert_eq!(from_sheets(&sandbox, "glaze my clay pot with kilnctl").len(), 1);
}

#[test]
fn sheets_are_indexed_once_and_again_when_they_change() {
    let sandbox = with_kiln();
    install(&sandbox, PAGES, "common/kilnctl.md", PAGE);
    install(&sandbox, CHEATS, "kiln.cheat", CHEAT);
    // What has only just changed is not indexed for good.
    for path in [format!("{PAGES}/common"), CHEATS.into(), format!("{CHEATS}/kiln.cheat")] {
        File::open(sandbox.home.join(path)).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    }
    assert_eq!(from_sheets(&sandbox, "stoke my furnace")[0]["source"], "navi");

    install(&sandbox, PAGES, "common/kilnctl.md", "");
    install(&sandbox, CHEATS, "kiln.cheat", CHEAT.replace("stoke <", "feed <"));
    assert_eq!(from_sheets(&sandbox, "glaze my clay pot").len(), 1, "no page is read again");
    assert_eq!(from_sheets(&sandbox, "stoke my furnace")[0]["command"], "kilnctl feed FUEL");

    install(&sandbox, PAGES, "common/new.md", PAGE.replace("kilnctl glaze", "kilnctl coat"));
    assert_eq!(from_sheets(&sandbox, "glaze my clay pot")[0]["command"], "kilnctl coat -c CHOICE FILE");
}

#[test]
fn a_broken_sheet_is_skipped_and_named() {
    let sandbox = with_kiln();
    install(&sandbox, PAGES, "common/kilnctl.md", PAGE);
    install(&sandbox, PAGES, "common/cut.md", "# cut\n- Cut:\n`cut");
    install(&sandbox, CHEATS, "deep/binary.cheat", b"\0\x01");
    nix::unistd::mkfifo(&sandbox.home.join(CHEATS).join("pipe.cheat"), nix::sys::stat::Mode::S_IRWXU)
        .unwrap();
    let report = sandbox.prints(&["doctor"]);
    for part in ["1 of 2 from tldr", "cut.md is skipped, since line 3", "binary.cheat is", "pipe.cheat is"] {
        assert!(report.contains(part), "{part}: {report}");
    }
    assert!(!sandbox.state("").exists());
    assert_eq!(from_sheets(&sandbox, "glaze my clay pot").len(), 1);
}

#[test]
fn a_picked_entry_gets_its_value_as_text_and_nothing_of_the_sheet_is_run() {
    let sandbox = with_kiln();
    sandbox.write("mine/kiln.cheat.md", CHEAT);
    let own = sandbox.path("mine");
    let sandbox = sandbox.with_env("NAVI_PATH", own);
    let session = Session::start(&sandbox, Shell::Bash);
    let request = "have kilnctl stoke the furnace";
    session.ask(request).wait_for("> 1 kilnctl stoke FUEL").wait_for("navi: stoke the furnace").send(ENTER);
    session.wait_for("FUEL:").send("oak; touch made\r");
    session.expect("again to insert", request).press(KEY);
    session.wait_for_line("kilnctl stoke 'oak; touch made'");
    assert!(!sandbox.path("listed").exists() && !sandbox.home.join("ran").exists());
}

#[test]
fn the_manual_page_explains_flags_and_leaves_the_verdict() {
    let sandbox = with_kiln();
    sandbox.write("man/man1/kilnctl.1", MANUAL);
    let pages = sandbox.path("man");
    let (sandbox, line) = (sandbox.with_env("MANPATH", pages), "kilnctl -qt 900 --vent pot.clay");
    let output = sandbox.oterminus(&["--explain", line]).output().unwrap();
    let said = String::from_utf8_lossy(&output.stdout).split_whitespace().collect::<Vec<_>>().join(" ");
    let rows = "manual page: run a kiln -q Say nothing -t 900 Set the heat --vent not found in that page";
    assert!(said.contains(rows) && said.contains("yours to review"), "{said}");

    Session::start(&sandbox, Shell::Zsh).ask(line).expect("Set the heat", line);
    assert!(!sandbox.home.join("ran").exists());
}
