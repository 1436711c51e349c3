//! Secrets that are known by their own shape.

use super::Spans;
use super::words::{is_quote, runs};

/// The prefixes of issued tokens, each with the fewest letters and digits that follow it unbroken.
const TOKENS: &[(&str, usize)] = &[
    ("AGE-SECRET-KEY-", 16),
    ("AIza", 12),
    ("AKIA", 16),
    ("ASIA", 16),
    ("SG.", 16),
    ("dckr_pat_", 8),
    ("dop_v1_", 16),
    ("dp.st.", 16),
    ("eyJ", 16),
    ("gho_", 8),
    ("ghp_", 8),
    ("ghr_", 8),
    ("ghs_", 8),
    ("ghu_", 8),
    ("github_pat_", 8),
    ("glpat-", 8),
    ("glrt-", 8),
    ("glsa_", 16),
    ("gsk_", 20),
    ("hf_", 20),
    ("hvs.", 16),
    ("npm_", 20),
    ("pypi-", 20),
    ("rk_live_", 8),
    ("shpat_", 16),
    ("sk-", 16),
    ("sk_live_", 8),
    ("sk_test_", 8),
    ("tskey-", 8),
    ("whsec_", 16),
    ("xapp-", 8),
    ("xoxa-", 8),
    ("xoxb-", 8),
    ("xoxp-", 8),
    ("ya29.", 16),
];

pub fn tokens(text: &str, found: &mut Spans) {
    for (start, word) in runs(text, |c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.')) {
        let word = word.trim_end_matches('.');
        let is_token = TOKENS.iter().any(|(prefix, least)| {
            word.strip_prefix(prefix)
                .is_some_and(|rest| rest.split(['_', '-', '.']).any(|run| run.len() >= *least))
        });
        if is_token {
            found.push(start..start + word.len());
        }
    }
}

pub fn url_passwords(text: &str, found: &mut Spans) {
    for (start, word) in runs(text, |c| !c.is_whitespace()) {
        let mut offset = start;
        for (index, piece) in word.split("://").enumerate() {
            if let Some((from, length)) = password_in(piece).filter(|_| index > 0) {
                found.push(offset + from..offset + from + length);
            }
            if let Some(length) = token_as_user(piece).filter(|_| index > 0) {
                found.push(offset..offset + length);
            }
            if index == 0 && is_bare_address(piece) {
                found.extend(password_in(piece).map(|(from, length)| offset + from..offset + from + length));
            }
            offset += piece.len() + "://".len();
        }
    }
}

/// Git hosts take a token in place of the user's name, with no password or a fixed one.
fn token_as_user(address: &str) -> Option<usize> {
    let (login, _) = address.split('/').next()?.split_once('@')?;
    let user = login.strip_suffix(":x-oauth-basic").or_else(|| login.strip_suffix(':')).unwrap_or(login);
    let is_token = user.len() >= 20 || (user.len() >= 8 && user.contains(|c: char| c.is_ascii_digit()));
    (is_token && !user.contains(':')).then_some(user.len())
}

/// `user:password@host` with no scheme, but not `image:tag@sha256:…` or `npm:name@1.2.3`.
fn is_bare_address(word: &str) -> bool {
    let Some((login, rest)) = word.rsplit_once('@') else { return false };
    let host = rest.split(['/', ':']).next().unwrap_or(rest);
    let is_host = host.parse::<std::net::Ipv4Addr>().is_ok()
        || host.starts_with("tcp(")
        || host == "localhost"
        || (host.contains('.') && host.ends_with(char::is_alphabetic));
    is_host && login.split_once(':').is_some_and(|(user, _)| !user.contains('@') && user != "mailto")
}

/// Addresses whose path is the secret, each with the characters that end it.
const WEBHOOKS: &[(&str, &str)] = &[
    ("api.telegram.org/bot", "/"),
    ("discord.com/api/webhooks/", "?"),
    ("discordapp.com/api/webhooks/", "?"),
    ("hooks.slack.com/services/", "?"),
    ("hooks.zapier.com/hooks/", "?"),
    ("webhook.office.com/webhookb2/", "?"),
];

pub fn webhooks(text: &str, found: &mut Spans) {
    for (start, word) in
        runs(text, |c| !c.is_whitespace() && !is_quote(c)).filter(|(_, word)| word.contains('/'))
    {
        for (address, end) in WEBHOOKS {
            let Some((_, path)) = word.split_once(address) else { continue };
            let from = start + word.len() - path.len();
            found.push(from..from + path.find(end).unwrap_or(path.len()));
        }
    }
}

/// The offset and length of the password in what follows a URL's `://`.
fn password_in(address: &str) -> Option<(usize, usize)> {
    let (user, rest) = address.split_once(':').filter(|(user, _)| !user.contains(['/', '[']))?;
    let authority = rest.split('/').next().unwrap_or(rest);
    let is_port = authority.trim_end_matches(is_quote).bytes().all(|byte| byte.is_ascii_digit());
    // People leave `@` and `/` in a password unescaped.
    let length = authority.rfind('@').or_else(|| rest.find('@').filter(|_| !is_port))?;
    Some((user.len() + 1, length))
}

pub fn private_keys(text: &str, found: &mut Spans) {
    const RULE: &str = "-----";
    let mut done = 0;
    while let Some(start) = text[done..].find("-----BEGIN ").map(|at| done + at) {
        // The label's own rule, then the two around the closing label.
        let mut rules = text[start..].match_indices(RULE).skip(1).map(|(at, _)| start + at + RULE.len());
        let label_end = rules.next().unwrap_or(text.len());
        done = label_end;
        if text[start..label_end].contains("PRIVATE KEY") {
            done = rules.nth(1).unwrap_or(text.len());
            found.push(start..done);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::redact::text;

    #[test]
    fn every_prefix_masks_a_token_and_spares_a_short_word() {
        for (prefix, least) in super::TOKENS {
            let body = "Ab3".repeat(*least);
            assert_eq!(text(&format!("use '{prefix}{body}_x-y'.")), "use '[REDACTED]'.");
            assert_eq!(text(&format!("{prefix}notes")), format!("{prefix}notes"));
        }
    }
}
