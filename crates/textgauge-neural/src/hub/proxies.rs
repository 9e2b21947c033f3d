//! Which proxy a request goes through, as Python's clients choose it.
//!
//! ureq's own choice puts `ALL_PROXY` first, and connects directly if it cannot read an address.

use ureq::http::Uri;
use ureq::{Proxy, ProxyProtocol};

/// The values of the proxy variables.
#[derive(Clone, Default)]
pub(super) struct Proxies {
    http: Option<String>,
    https: Option<String>,
    all: Option<String>,
    /// The hosts to reach directly, with commas between.
    exempt: String,
}

impl Proxies {
    /// `variable` gives the value of one that is set. A name in lower case wins.
    pub(super) fn of(variable: impl Fn(&str) -> Option<String>) -> Self {
        let either_case = |name: &str| variable(name).or_else(|| variable(&name.to_uppercase()));
        Self {
            http: either_case("http_proxy"),
            https: either_case("https_proxy"),
            all: either_case("all_proxy"),
            exempt: either_case("no_proxy").unwrap_or_default().to_lowercase(),
        }
    }

    /// The proxy for `url`. One that cannot be used is an error, and never a direct connection.
    pub(super) fn choose(&self, url: &Uri) -> Result<Option<Proxy>, String> {
        let of_scheme = match url.scheme_str() {
            Some("https") => ("HTTPS_PROXY", &self.https),
            _ => ("HTTP_PROXY", &self.http),
        };
        let mut candidates = [of_scheme, ("ALL_PROXY", &self.all)].into_iter();
        let chosen = candidates.find_map(|(name, address)| Some((name, address.as_ref()?)));
        let Some((name, address)) = chosen.filter(|_| !self.is_exempt(url)) else {
            return Ok(None);
        };
        // The message leaves out the address, which may hold a password.
        let unusable = |_| format!("{name} is not the address of an HTTP or SOCKS proxy");
        let proxy = Proxy::new(address.trim()).map_err(unusable)?;
        if proxy.protocol() != ProxyProtocol::Socks5 {
            return Ok(Some(proxy));
        }
        // The proxy looks up the host's name, since where one is needed the local answer is often wrong.
        let (_, place) = address.trim().split_once("://").unwrap_or_default();
        Proxy::new(&format!("socks5h://{place}")).map(Some).map_err(unusable)
    }

    fn is_exempt(&self, url: &Uri) -> bool {
        let host = url.host().unwrap_or_default().trim_matches(['[', ']']).to_lowercase();
        let with_port = url.port().map(|port| format!("{host}:{port}"));
        let covers = |entry: &str| {
            let domain = entry.trim_start_matches(['*', '.']);
            let is_within = |name: &String| name == domain || name.ends_with(&format!(".{domain}"));
            entry == "*" || !domain.is_empty() && with_port.iter().chain([&host]).any(is_within)
        };
        self.exempt.split(',').map(str::trim).any(covers)
    }
}
