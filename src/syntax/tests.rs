use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::process;
use std::time::{Duration, Instant};

use fastrand::Rng;

use super::*;

const AWKWARD: &[&[u8]] = &[
    b"a",
    b"Z9",
    b" ",
    b"'",
    b"\"",
    b"\\",
    b"$",
    b"`",
    b"!",
    b"*",
    b"?",
    b"[",
    b"]",
    b"{",
    b"}",
    b",",
    b"..",
    b"~",
    b"#",
    b"=",
    b"%self",
    b"-",
    b"--x=",
    b"/",
    b";",
    b"&",
    b"|",
    b"<",
    b">",
    b"(",
    b")",
    b"^",
    b":",
    b"\n",
    b"\t",
    b"\r",
    b"\x1b",
    b"\xff",
    b"\xc3",
    b"\xc3\xa9",
    b"\xe2\x80\xae",
    b"\xe6\x97\xa5",
    b"if",
    b"2",
];

fn text(rng: &mut Rng) -> OsString {
    OsString::from_vec(
        (0..rng.usize(0..6)).flat_map(|_| AWKWARD[rng.usize(..AWKWARD.len())].to_vec()).collect(),
    )
}

fn word(rng: &mut Rng) -> Word {
    let mut word = if rng.u8(..8) == 0 { Word::path("~/") } else { Word::default() }.then(text(rng));
    match rng.u8(..8) {
        0 => word.push(Part::Wildcard(["*", "?", "[a-c]"][rng.usize(..3)].into())),
        1 => word.push(Part::Variable { name: "NAME".into(), quoted: rng.bool() }),
        _ => {}
    }
    word.then(text(rng))
}

fn command(rng: &mut Rng) -> Command {
    let mut command = Command::default().args((0..rng.usize(1..4)).map(|_| word(rng)).collect::<Vec<_>>());
    if rng.u8(..5) == 0 {
        command.assignments.push(("KEY".into(), Word::literal(text(rng))));
    }
    match rng.u8(..8) {
        0 => command.redirect(Redirect::Read(word(rng))),
        1 => command.redirect(Redirect::Write(Stream::Err, word(rng))),
        2 => command.redirect(Redirect::Append(Stream::Out, word(rng))),
        3 => command.redirect(Redirect::Join { from: Stream::Err, to: Stream::Out }),
        _ => command,
    }
}

#[test]
fn rendering_then_parsing_gives_the_same_line() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..5000 {
        let mut line = Line::from(command(&mut rng));
        for _ in 0..rng.usize(0..3) {
            line = if rng.bool() { line.pipe(command(&mut rng)) } else { line.and(command(&mut rng)) };
        }
        let rendered = line.to_string();
        let parsed = parse(&rendered).unwrap_or_else(|error| panic!("{rendered}: {error}"));
        assert_eq!((parsed.line, parsed.foreign), (line, vec![]), "{rendered}");
    }
}

#[test]
fn quoted_text_reaches_a_program_unchanged_in_real_shells() {
    let mut rng = Rng::with_seed(2);
    let texts: Vec<_> = (0..1500).map(|_| text(&mut rng)).collect();
    let line =
        Line::from(Command::new("env").args(["printf", "%s\\0"]).args(texts.iter().map(Word::literal)));
    let shells: [(&[&str], _); 4] = [
        (&["bash", "--norc"], Shell::Posix),
        (&["zsh", "-f"], Shell::Posix),
        (&["zsh", "-f", "-o", "rcquotes", "-o", "extendedglob", "-o", "magicequalsubst"], Shell::Posix),
        (&["fish", "--no-config"], Shell::Fish),
    ];
    let home = tempfile::tempdir().unwrap();
    for (argv, shell) in shells {
        let mut child = process::Command::new(argv[0]);
        child.args(&argv[1..]).arg("-c").arg(line.render(shell)).current_dir(&home);
        let output = child.env("LC_ALL", "C.UTF-8").env("HOME", home.path()).output().unwrap();
        assert!(output.status.success(), "{argv:?}: {}", String::from_utf8_lossy(&output.stderr));
        let received: Vec<_> = output.stdout.split(|&byte| byte == 0).collect();
        assert_eq!(received.len(), texts.len() + 1, "{argv:?}");
        for (sent, received) in texts.iter().zip(received) {
            assert_eq!(sent.as_encoded_bytes(), received, "{argv:?}: {}", Word::literal(sent).render(shell));
        }
    }
}

#[test]
fn familiar_spellings_survive() {
    for line in [
        "find . \\( -name '*.py' -o ! -empty \\) -exec wc -l {} \\; 2>/dev/null",
        "grep -rn --include='*.py' TODO ~/'a b'*.txt | sort > out 2>&1; [ -f x ] || git show HEAD~1",
        "LC_ALL=C cat \"bob's ideas.txt\" \"$HOME\"/x < résumé.txt",
    ] {
        assert_eq!(parse(line).unwrap().line.to_string(), line);
    }
}

#[test]
fn whatever_lies_outside_the_subset_is_named() {
    for (line, construct) in [
        ("ls $(pwd)", Construct::Substitution),
        ("echo \"a `date`\"", Construct::Substitution),
        ("cat <(ls)", Construct::ProcessSubstitution),
        ("echo $((1 + 2))", Construct::Arithmetic),
        ("echo ${x%.txt}", Construct::Parameter),
        ("mkdir a/{b,c}", Construct::Braces),
        ("echo {1..3}", Construct::Braces),
        ("ls **/x", Construct::Wildcard),
        ("ls [[:alpha:]]", Construct::Wildcard),
        ("ls ~root", Construct::Tilde),
        ("dd of=~/x", Construct::Tilde),
        ("echo $'\\0'", Construct::Escape),
        ("for f in *; do ls; done", Construct::Loop),
        ("case x in a) ls;; esac", Construct::Conditional),
        ("(cd src; ls)", Construct::Group),
        ("sleep 1 &", Construct::Background),
        ("cat <<< hi", Construct::HereText),
        ("echo 99999999999>f", Construct::Descriptor),
    ] {
        assert_eq!(parse(line).unwrap().foreign, [construct], "{line}");
    }
}

#[test]
fn malformed_lines_say_what_is_wrong() {
    for (line, error) in [
        ("  # only a comment", Malformed::Empty),
        ("echo 'it\\'s'", Malformed::Unclosed("a single quote")),
        ("ls $(pwd", Malformed::Unclosed("a substitution")),
        ("cat a\\", Malformed::LoneBackslash),
        ("ls\nrm x", Malformed::LineBreak),
        ("ls # a\nrm x", Malformed::LineBreak),
        ("ls \u{202e}a", Malformed::Hidden('\u{202e}')),
        ("ls |", Malformed::MissingCommand("|")),
        ("ls &&", Malformed::MissingCommand("&&")),
        ("; ls", Malformed::MissingCommand(";")),
        ("ls >", Malformed::MissingTarget),
        ("ls )", Malformed::StrayParenthesis),
        (&"ls;".repeat(257), Malformed::TooManyStages),
        (&"$(".repeat(20_000), Malformed::Unclosed("a substitution")),
        (&"a".repeat(MAX_LINE_BYTES + 1), Malformed::TooLong),
    ] {
        assert_eq!(parse(line).unwrap_err(), error);
    }
}

#[test]
fn wildcards_match_what_bash_matches() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["a.txt", "B.txt", ".txt", ".hidden", "a b", "[x]", "d/e.txt", "d/.f", "g/h/i.txt"] {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, "").unwrap();
    }
    let host = Host::at(folder.path().into());
    for pattern in
        ["*", "*.txt", ".[a-z]*", "*/", "*/*.txt", "*/h/*", "[^a]*", "?.txt", "'[x'*", "none*", "./d//*"]
    {
        let parsed = parse(pattern).unwrap();
        let word = &parsed.line.pipelines[0].commands[0].words[0];
        let ours = expand(word, &host, Instant::now() + Duration::from_secs(60)).values.join("\n".as_ref());
        let mut bash = process::Command::new("bash");
        let theirs =
            bash.arg("-c").arg(format!("printf '%s\\n' {pattern}")).current_dir(&folder).output().unwrap();
        assert_eq!(ours.to_str().unwrap(), String::from_utf8(theirs.stdout).unwrap().trim_end(), "{pattern}");
    }
}
