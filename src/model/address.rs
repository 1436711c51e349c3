//! Where a server is, and whether that is this machine.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use reqwest::Url;

const OLLAMA_PORT: u16 = 11434;

/// An http or https URL under which a server's routes stand.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address(Url);

impl Address {
    /// Reads every form that Ollama accepts in `OLLAMA_HOST`. Empty text means Ollama's default.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim().trim_matches(['"', '\'']).trim();
        let mut url = match text {
            "ollama.com" => Url::parse("https://ollama.com"),
            _ if text.contains("://") => Url::parse(text),
            _ => Url::parse(&with_defaults(text)),
        }
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https"))?;
        // A wildcard is where a server listens, not somewhere to dial.
        match ip(&url) {
            Some(IpAddr::V4(Ipv4Addr::UNSPECIFIED)) => url.set_ip_host(Ipv4Addr::LOCALHOST.into()).ok()?,
            Some(IpAddr::V6(Ipv6Addr::UNSPECIFIED)) => url.set_ip_host(Ipv6Addr::LOCALHOST.into()).ok()?,
            _ => {}
        }
        Some(Self(url))
    }

    /// Decided from the text alone, since looking a name up would already tell the network something.
    pub fn is_loopback(&self) -> bool {
        ip(&self.0).map_or(self.host() == "localhost", |ip| ip.to_canonical().is_loopback())
    }

    pub fn host(&self) -> &str {
        self.0.host_str().unwrap_or_default()
    }

    pub(super) fn is_encrypted(&self) -> bool {
        self.0.scheme() == "https"
    }

    pub(super) fn has_path(&self) -> bool {
        !self.prefix().is_empty()
    }

    /// The address without a final `/v1`, if it has one.
    pub(super) fn above_v1(&self) -> Option<Self> {
        let mut url = self.0.clone();
        url.set_path(self.prefix().strip_suffix("/v1")?);
        Some(Self(url))
    }

    pub(super) fn route(&self, route: &str) -> Url {
        let mut url = self.0.clone();
        url.set_path(&format!("{}/{route}", self.prefix()));
        url
    }

    fn prefix(&self) -> &str {
        self.0.path().trim_end_matches('/')
    }
}

/// Leaves out any password and query, so that it is fit for messages and logs.
impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}", self.0.origin().ascii_serialization(), self.prefix())
    }
}

fn ip(url: &Url) -> Option<IpAddr> {
    url.host_str()?.trim_matches(['[', ']']).parse().ok()
}

fn with_defaults(text: &str) -> String {
    let (authority, path) = text.split_once('/').unwrap_or((text, ""));
    if let Ok(ip) = authority.trim_matches(['[', ']']).parse::<Ipv6Addr>() {
        return format!("http://[{ip}]:{OLLAMA_PORT}/{path}");
    }
    let (host, port) = authority.rsplit_once(':').unwrap_or((authority, ""));
    let host = if host.is_empty() { "127.0.0.1" } else { host };
    format!("http://{host}:{}/{path}", port.parse().unwrap_or(OLLAMA_PORT))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_are_read_as_ollama_reads_them() {
        for (text, address) in [
            ("", "http://127.0.0.1:11434"),
            (" \"localhost\" ", "http://localhost:11434"),
            (":8000", "http://127.0.0.1:8000"),
            ("0.0.0.0", "http://127.0.0.1:11434"),
            ("::", "http://[::1]:11434"),
            ("::1", "http://[::1]:11434"),
            ("[::1]:99", "http://[::1]:99"),
            ("box.example:99999", "http://box.example:11434"),
            ("box.example/llm/", "http://box.example:11434/llm"),
            ("http://box.example", "http://box.example"),
            ("https://me:secret@box.example/v1?key=secret", "https://box.example/v1"),
            ("ollama.com", "https://ollama.com"),
        ] {
            assert_eq!(Address::parse(text).unwrap().to_string(), address, "{text}");
        }
        for text in ["ftp://box.example", "http://", "two words"] {
            assert_eq!(Address::parse(text), None, "{text}");
        }
    }

    #[test]
    fn only_loopback_counts_as_this_machine() {
        for text in ["", "LOCALHOST", "127.8.0.1", "::1", "[::ffff:127.0.0.1]:1", "0.0.0.0"] {
            assert!(Address::parse(text).unwrap().is_loopback(), "{text}");
        }
        for text in ["192.0.2.1", "localhost.example", "127.0.0.1.example", "http://localhost@box.example"] {
            assert!(!Address::parse(text).unwrap().is_loopback(), "{text}");
        }
    }
}
