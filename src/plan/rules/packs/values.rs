//! Small computations: encodings, random values, sequences and arithmetic.

use super::inspect::{SUMMING, sum_command};
use super::prelude::*;
use crate::english::Token;

const NO_NEWLINE: Concept = "no/without trailing? newline, no/without trailing? new line, at end";
const BASE64: Concept = "base64/b64/base, base64 decode/encode";
const OPERATORS: [(Concept, &str); 7] = [
    ("+/plus", "+"),
    ("minus", "-"),
    ("*/x/times, multiplied by", "*"),
    ("divided by, over", "/"),
    ("^/**, to power of?, power, raised to power? of?", "^"),
    ("squared", "^2"),
    ("cubed", "^3"),
];

pub const RULES: &[Rule] = &[
    Rule::shows("checksum-text", "prints the checksum of the text").absorbs(&[SUMMING, NO_NEWLINE]).builds(
        |w| {
            let sum = sum_command(w)?;
            Some(text(w, false)?.pipe(sum))
        },
    ),
    Rule::shows("base64", "converts to or from base64")
        .needs(&["base64/b64/decode, base 64, base64 decode/encode"])
        .absorbs(&[NO_NEWLINE, READ, "encode~/decode~/convert/say+/encoding/plain/message/contents/its"])
        .builds(|w| {
            let decodes = w.said("decode~/say+, from base64, base64 decode");
            let base64 = cmd(if decodes { "base64 -d" } else { "base64" });
            match w.find(|c| path::existing(c).filter(|file| !file.is_folder())) {
                Some(file) if !w.said(BASE64) && !file.ends_with(&["b64", "base64"]) => None,
                Some(file) if w.ground().is_gnu() => answer(base64.arg(&file)),
                Some(file) => answer(base64.arg("-i").arg(&file)),
                None => Some(text(w, true).filter(|_| w.said(BASE64))?.pipe(base64)),
            }
        }),
    Rule::shows("uuid", "prints a random UUID")
        .needs(&["uuid/guid"])
        .absorbs(&[CREATE, "random/fresh/v4"])
        .runs_either(&["cat /proc/sys/kernel/random/uuid"], &["uuidgen"]),
    Rule::shows("random-number", "prints a random number in the range")
        .needs(&["random number/integer/int"])
        .absorbs(&[CREATE, "pick/choose"])
        .builds(|w| {
            let (low, high) = w.find(quantity::range)?;
            answer(w.ground().gnu_or_bsd(
                cmd("shuf -n 1 -i").arg(format!("{low}-{high}")),
                cmd("jot -r 1").arg(low.to_string()).arg(high.to_string()),
            ))
        }),
    Rule::shows("random-text", "prints random characters")
        .needs(&["password/passphrase, random hex/alphanumeric? string/token/secret/key/characters/\
            chars/hex, random"])
        .absorbs(&[
            CREATE,
            CHARACTER,
            "strong/secure/long/length/alphanumeric/string/token/secret/key/\
            digits/numbers/hex",
        ])
        .builds(|w| {
            let is_asked = w.said(
                "password/string/token/secret/key/hex/\
                characters/chars",
            ) && (w.said(CREATE) || w.said("random/give"));
            let digits_each = if w.said("hex") && w.take("byte+") { 2 } else { 1 };
            let length = w.find(number).unwrap_or(20) * digits_each;
            let mut filter = cmd("tr -dc").arg(if w.said("hex") { "a-f0-9" } else { "A-Za-z0-9" });
            filter.assignments.extend((!w.ground().is_gnu()).then(|| ("LC_ALL".into(), "C".into())));
            let line =
                cmd("head -c 4096 /dev/urandom").pipe(filter).pipe(cmd("cut -c").arg(format!("1-{length}")));
            (is_asked && (1..=128).contains(&length)).then_some(line)
        }),
    Rule::shows("sequence", "prints the numbers in the range")
        .needs(&["numbers/count/sequence/integers"])
        .absorbs(&["generate, one per line"])
        .builds(|w| {
            let (low, high) = w.find(quantity::range)?;
            let step = w.after("step/steps/by of?", number);
            answer(
                cmd("seq")
                    .args([Some(low), step, Some(high)].into_iter().flatten().map(|each| each.to_string())),
            )
        }),
    Rule::shows("number-base", "converts the number")
        .needs(&["hex/hexadecimal/binary/decimal/octal"])
        .absorbs(&["convert/into/number"])
        .builds(number_base),
    Rule::shows("human-size", "prints the number of bytes in a larger unit")
        .needs(&["bytes", "human readable/units form/format?"])
        .absorbs(&["convert/express"])
        .builds(|w| {
            let bytes = w.find(|c| c.read(|token| token.key.replace(',', "").parse::<u64>().ok()))?;
            w.ground().is_gnu().then(|| cmd("numfmt --to=iec").arg(bytes.to_string()).into())
        }),
    Rule::shows("arithmetic", "works out the sum")
        .absorbs(&["calculate/compute/calc/evaluate/equal+/result/=/decimals, how much"])
        .builds(arithmetic),
    Rule::shows("text-length", "counts the characters of the text")
        .needs(&["length/characters/chars/letters, how long"])
        .absorbs(&[COUNT])
        .builds(|w| Some(text(w, false)?.pipe(cmd("wc -m")))),
    Rule::shows("echo", "prints the text")
        .verb("print/say/display/write, make screen/terminal/computer say/print", Window::Opening)
        .builds(|w| {
            let text = w.find(|c| {
                let is_introduced = c.follows("say") || c.maybe("text/words/message/phrase/string");
                let is_text = c.peek().is_some_and(|token| {
                    token.literal || (is_introduced && { *c }.unknown().is_some_and(Token::is_plain))
                });
                is_text.then(|| c.text_until("on/in/to/from/of"))?
            })?;
            (w.ground().resolve(&text).is_none() && !Token::word(&text).looks_like_path())
                .then(|| print_line(&text).into())
        }),
    Rule::shows("text-changed", "prints the text reversed, or in the other case")
        .absorbs(&["convert/make/turn/spell"])
        .builds(|w| {
            let changes = [
                ("reverse/reversed/backwards", "rev"),
                ("uppercase/caps, upper case", "tr a-z A-Z"),
                ("lowercase, lower case", "tr A-Z a-z"),
            ];
            let change = w.pick(&changes)?;
            Some(print_line(&given_text(w, false)?).pipe(cmd(change)))
        }),
    Rule::shows("sleep", "waits").verb("sleep/wait/pause", Window::Opening).builds(|w| {
        answer(cmd("sleep").arg(w.find(crate::queries::slots::period::span)?.seconds().to_string()))
    }),
];

/// `printf` of the text that the request gives, with no line break.
fn text(w: &mut Words, may_be_bare: bool) -> Option<Command> {
    Some(cmd("printf %s").arg(given_text(w, may_be_bare)?))
}

fn given_text(w: &mut Words, may_be_bare: bool) -> Option<String> {
    let ground = w.ground();
    let quoted = w.find(|c| {
        c.skip("word/string/text/phrase")
            .token()
            .filter(|token| token.literal && ground.kind(&token.text).is_none())
    });
    let introduced = |w: &mut Words| {
        w.after("word/string/text/phrase", |c| c.text_until("with/without/no/in/to/as/using"))
    };
    let bare = |w: &mut Words| {
        w.find(|c| {
            c.unknown()
                .filter(|token| may_be_bare && !token.looks_like_path() && !token.key.starts_with("encod"))
        })
        .map(|token| token.text.clone())
    };
    quoted.map(|token| token.text.clone()).or_else(|| introduced(w)).or_else(|| bare(w))
}

fn number_base(w: &mut Words) -> Option<Line> {
    let bases = [("hex/hexadecimal", 16), ("binary", 2), ("decimal", 10), ("octal", 8)];
    let to = w.after("to/in/into/as", |c| c.pick(&bases))?;
    let from = w.pick(&bases);
    let (digits, from) = w.find(|c| {
        let typed = &c.token()?.key;
        let (digits, from) =
            typed.strip_prefix("0x").map_or((typed.as_str(), from.unwrap_or(10)), |digits| (digits, 16));
        u64::from_str_radix(digits, from).is_ok().then(|| (digits.to_uppercase(), from))
    })?;
    Some(cmd("echo").arg(format!("obase={to}; ibase={from}; {digits}")).pipe(cmd("bc")))
}

fn arithmetic(w: &mut Words) -> Option<Line> {
    let places = w.find(|c| number(c).filter(|_| c.maybe("decimal+/dp places/digits?")));
    let verb = w.pick(&[("multiply", "*"), ("divide", "/"), ("add/sum", "+")]);
    let is_root = w.take("square root, sqrt");
    let pieces = w.find_all(|c| {
        let is_sum = |text: &str| text.chars().all(|c| c.is_ascii_digit() || "+-*/^().%,".contains(c));
        let joined = verb.and_then(|sign| c.eat("by/and").map(|()| sign));
        let spelt = joined
            .or_else(|| c.pick(&OPERATORS))
            .or_else(|| c.pick(&[("percent of", "/100*")]))
            .map(String::from);
        spelt.or_else(|| {
            let typed = c.read(|token| is_sum(&token.text).then(|| token.text.replace(',', "")))?;
            // The tokeniser takes a bracket or a lone dash for a pause, which would change the sum.
            let is_whole = !c.is_paused() || c.is_done() || c.peek().is_none();
            Some(if !is_whole {
                "?".into()
            } else if c.is_at("of") {
                typed.replace('%', "/100*")
            } else {
                typed
            })
        })
    });
    let sum = pieces.join(" ");
    let operands =
        sum.split(|c: char| !c.is_ascii_digit() && c != '.').filter(|piece| !piece.is_empty()).count();
    let operators = sum.matches(['+', '-', '*', '/', '^']).count();
    let is_formed =
        operands == operators + 1 && (operators > 0 || is_root) && !sum.contains(['?', '%', '(', ')']);
    let sum = if is_root { format!("sqrt({sum})") } else { sum };
    let result = format!(
        "BEGIN {{ printf \"%.{}\\n\", {sum} }}",
        places.map_or("15g".into(), |places| format!("{places}f"))
    );
    let is_date = pieces.len() == 1 && sum.matches(['-', '/']).count() == 2;
    (is_formed && !is_date).then(|| cmd("awk").arg(result).into())
}
