//! One request, through the right proxy, and with the token only where it belongs.

use std::io::ErrorKind;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};

use ureq::http::{Method, Request, Response, StatusCode, Uri};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};

use super::Hub;
use super::proxies::Proxies;

/// Sends requests, and follows no redirect.
pub(super) struct Transport {
    agent: Agent,
    proxies: Proxies,
    /// The address of the hub, for which alone the token is meant.
    endpoint: Option<Uri>,
    token: Option<String>,
    /// Whether the hub has refused the token, and answered without it.
    is_token_stale: AtomicBool,
    lookup_timeout: Duration,
}

/// Why a request gave no useful answer.
pub(super) struct Failure {
    pub(super) cause: String,
    /// If another try may help, the least time to wait for it.
    pub(super) retry_after: Option<Duration>,
}

impl Failure {
    fn lasting(cause: impl ToString) -> Self {
        Self { cause: cause.to_string(), retry_after: None }
    }
}

impl From<ureq::Error> for Failure {
    fn from(error: ureq::Error) -> Self {
        use ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, TimedOut, UnexpectedEof};
        let is_passing = match &error {
            ureq::Error::Io(cause) => {
                [BrokenPipe, ConnectionAborted, ConnectionReset, TimedOut, UnexpectedEof]
                    .contains(&cause.kind())
            }
            other => matches!(other, ureq::Error::Timeout(_)),
        };
        Self { cause: error.to_string(), retry_after: is_passing.then_some(Duration::ZERO) }
    }
}

impl Transport {
    #[allow(
        deprecated,
        reason = "ring lacks post-quantum ciphers, but its rival is a long C build"
    )]
    pub(super) fn new(hub: &Hub) -> Self {
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .user_agent(concat!("textgauge/", env!("CARGO_PKG_VERSION")))
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_connect(Some(hub.download_timeout))
            .timeout_per_read(Some(hub.download_timeout));
        Self {
            agent: config.build().into(),
            proxies: hub.proxies.clone(),
            endpoint: hub.endpoint.parse().ok(),
            token: hub.token.clone(),
            is_token_stale: AtomicBool::new(false),
            lookup_timeout: hub.lookup_timeout,
        }
    }

    /// The answer to a request for the bytes of `url` from `offset` on.
    pub(super) fn send(
        &self,
        method: &Method,
        url: &str,
        offset: u64,
    ) -> Result<Response<Body>, Failure> {
        let url: Uri = url.parse().map_err(Failure::lasting)?;
        let may_see_token = self.is_hub(&url) && !self.is_token_stale.load(Ordering::Relaxed);
        let token = self.token.as_deref().filter(|_| may_see_token);
        let response = self.send_as(token, method, &url, offset)?;
        if token.is_none() || !is_refusal(response.status()) {
            return Ok(response);
        }
        // The hub refuses an expired token even for a model that needs none.
        let response = self.send_as(None, method, &url, offset)?;
        self.is_token_stale.store(!is_refusal(response.status()), Ordering::Relaxed);
        Ok(response)
    }

    fn send_as(
        &self,
        token: Option<&str>,
        method: &Method,
        url: &Uri,
        offset: u64,
    ) -> Result<Response<Body>, Failure> {
        let mut request = Request::builder().method(method).uri(url);
        if let Some(token) = token {
            request = request.header("authorization", format!("Bearer {token}"));
        }
        if offset > 0 {
            request = request.header("range", format!("bytes={offset}-"));
        }
        let request = self.agent.configure_request(request.body(()).map_err(Failure::lasting)?);
        let request = request
            .proxy(self.proxies.choose(url).map_err(Failure::lasting)?)
            .timeout_global((method == Method::HEAD).then_some(self.lookup_timeout));
        let response = self.agent.run(request.build())?;
        let status = response.status();
        let is_busy =
            [StatusCode::REQUEST_TIMEOUT, StatusCode::TOO_MANY_REQUESTS].contains(&status);
        if is_busy || status.is_server_error() {
            let wait = header(&response, "retry-after").and_then(wait_named_by).unwrap_or_default();
            return Err(Failure { cause: status.to_string(), retry_after: Some(wait) });
        }
        Ok(response)
    }

    /// Whether `url` is on the hub's host and port, or is that host's secure address.
    fn is_hub(&self, url: &Uri) -> bool {
        self.endpoint.as_ref().is_some_and(|hub| {
            hub.authority() == url.authority()
                && (hub.scheme() == url.scheme() || url.scheme_str() == Some("https"))
        })
    }
}

pub(super) fn is_refusal(status: StatusCode) -> bool {
    [StatusCode::UNAUTHORIZED, StatusCode::FORBIDDEN].contains(&status)
}

pub(super) fn header<'a>(response: &'a Response<Body>, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

/// `Retry-After` gives seconds or a date.
fn wait_named_by(value: &str) -> Option<Duration> {
    let until_date =
        || httpdate::parse_http_date(value).ok()?.duration_since(SystemTime::now()).ok();
    value.trim().parse().map(Duration::from_secs).ok().or_else(until_date)
}
