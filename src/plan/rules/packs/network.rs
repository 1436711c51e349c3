//! Asking other machines, and this one's addresses.

use super::prelude::*;

const PINGS: u64 = 4;

pub const RULES: &[Rule] = &[
    Rule::shows("http-headers", "fetches only the response headers")
        .needs(&["header+/head, status code, http status"])
        .absorbs(&["http/https/response/request/return~/send+/curl"])
        .builds(|w| answer(cmd("curl -I").arg(url(w)?))),
    Rule::shows("dns", "asks DNS about the name")
        .needs(&["dns/resolve~/lookup/dig/nslookup/record+/nameserver+/ip/ips, look up, name/mail server+"])
        .absorbs(&["address+/domain/query/point+"])
        .builds(|w| {
            let kinds = [
                ("mx, mail server+", "MX"),
                ("txt", "TXT"),
                ("ns/nameserver+, name server+", "NS"),
                ("aaaa/ipv6", "AAAA"),
                ("cname", "CNAME"),
            ];
            let kind = w.pick(&kinds);
            let host = host(w)?;
            let reverse = host.parse::<std::net::IpAddr>().is_ok().then_some("-x");
            w.find(|c| c.eat("reverse").filter(|()| reverse.is_some()));
            let has_dig =
                w.ground().host.which("dig").is_some() || w.ground().host.which("nslookup").is_none();
            match (has_dig, kind) {
                (false, None) => answer(cmd("nslookup").arg(host)),
                _ => answer(cmd("dig").args(reverse).arg(host).args(kind))
                    .filter(|_| reverse.is_none() || w.said("reverse/dns/lookup")),
            }
        }),
    Rule::shows("ping", "checks that the host answers")
        .needs(&["ping+/reachable/reach/up/alive/online/responding/latency/connectivity"])
        .absorbs(&["times/packets/if/whether/can/send/test/host/server/request+"])
        .builds(|w| {
            let host = host(w)?;
            let count = w.find(number).or_else(|| w.pick(&[("once", 1), ("twice", 2)])).unwrap_or(PINGS);
            answer(cmd("ping -c").arg(count.to_string()).arg(host))
        }),
    Rule::shows("traceroute", "shows the route to the host")
        .needs(&["traceroute/route/hops"])
        .absorbs(&["trace/network"])
        .builds(|w| answer(cmd("traceroute").arg(host(w)?))),
    Rule::shows("whois", "shows who registered the domain")
        .needs(&["whois, who owns/registered"])
        .absorbs(&["domain/info/lookup"])
        .builds(|w| answer(cmd("whois").arg(host(w)?))),
    Rule::changes("download", "downloads the file", "download").absorbs(&["file/save"]).builds(|w| {
        let url = url(w)?;
        let name = w.after("as/to/into", path::fresh);
        match name {
            Some(name) if name.is_folder() => None,
            Some(name) => answer(cmd("curl -fL -o").arg(&name).arg(url)),
            None => answer(cmd("curl -fLO").arg(url)),
        }
    }),
    Rule::shows("routes", "shows the routing table")
        .needs(&["gateway, routing table, default route"])
        .absorbs(&[MACHINE, "default/network/address/ip"])
        .runs_either(&["ip route"], &["netstat -rn"]),
    Rule::shows("name-servers", "lists the DNS servers that this machine asks")
        .needs(&["dns/name server+, nameserver+/resolver+"])
        .absorbs(&[MACHINE, "use/using/configured/current"])
        .runs(&["grep nameserver /etc/resolv.conf"]),
    Rule::shows("addresses", "shows this machine's network addresses")
        .needs(&[
            "my/local/machines/private/lan local/private? ip+, network interface+, ip address+? of this",
        ])
        .absorbs(&[MACHINE, "address+/ip/active"])
        .builds(|w| {
            answer(cmd(w.ground().gnu_or_bsd(
                if w.said("mac address+") { "ip -brief link" } else { "ip -brief address" },
                "ifconfig",
            )))
        }),
];

fn host(w: &mut Words) -> Option<String> {
    let ground = w.ground();
    w.find(|c| {
        let text = &c.token()?.text;
        let last = text.rsplit_once('.').map(|(_, last)| last);
        let is_name = text.chars().all(|c| c.is_ascii_alphanumeric() || ".-".contains(c))
            && text.starts_with(char::is_alphanumeric);
        let is_domain = last.is_some_and(|last| {
            extension(last).is_none() && last.len() > 1 && last.chars().all(char::is_alphabetic)
        });
        let is_address = text == "localhost" || text.parse::<std::net::IpAddr>().is_ok();
        (is_address || (is_name && is_domain && ground.kind(text).is_none())).then(|| text.clone())
    })
}

fn url(w: &mut Words) -> Option<String> {
    let typed = w.find(|c| {
        c.token().filter(|token| token.text.starts_with("http://") || token.text.starts_with("https://"))
    });
    typed.map(|token| token.text.clone()).or_else(|| Some(format!("https://{}", host(w)?)))
}
