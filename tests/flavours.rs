//! Lines that BSD's tools read differently from GNU's, judged on any system.

use crate::support::sandbox::Sandbox;

/// The paths that the line changes, as `action path`, with GNU's tools and with BSD's.
fn effects(line: &str) -> [String; 2] {
    ["gnu", "bsd"].map(|flavour| {
        let sandbox = Sandbox::empty().with_env("OTERMINUS_TEST_FLAVOUR", flavour);
        ["from/a", "to/a", "-v"].iter().for_each(|name| sandbox.write(name, name));
        let reply = sandbox.json(&["check", "--json", "--scope", "extended", line]);
        let effects = reply["effects"].as_array().unwrap().iter();
        let words =
            effects.map(|effect| ["action", "path"].map(|key| effect[key].as_str().unwrap()).join(" "));
        words.collect::<Vec<_>>().join(", ")
    })
}

#[test]
fn bsd_copies_the_contents_of_a_folder_with_a_final_slash() {
    let [gnu, bsd] = effects("cp -R from/ to");
    assert!(gnu.contains("create to/from") && !gnu.contains("to/a"), "{gnu}");
    assert!(bsd.contains("overwrite to/a") && !bsd.contains("to/from"), "{bsd}");
}

#[test]
fn bsd_takes_a_late_flag_for_a_name() {
    assert_eq!(effects("rm from/a -v"), ["delete from/a", "delete from/a, delete -v"]);
}

#[test]
fn the_real_paths_of_a_macs_system_folders_are_protected() {
    let sandbox = Sandbox::empty();
    for path in ["/private/var/log", "/private/var/lib", "/private/etc/hosts"] {
        assert_eq!(
            sandbox.json(&["check", "--json", &format!("rm -r {path}")])["outcome"],
            "refuse",
            "{path}"
        );
    }
}
