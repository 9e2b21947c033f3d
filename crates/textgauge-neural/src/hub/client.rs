//! The two requests that the hub answers: what a file is, and its bytes.

use std::fmt::Display;
use std::io::Read;
use std::sync::Arc;
use std::time::Duration;

use textgauge_core::{Error, Result};
use ureq::http::{Response, StatusCode};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::typestate::WithoutBody;
use ureq::{Agent, Body, RequestBuilder};

use super::{Hub, is_file_name, is_hex};

const MAX_REDIRECTS: usize = 5;

/// Asks the hub about one repository.
pub(super) struct Client {
    agent: Agent,
    endpoint: String,
    name: String,
    token: Option<String>,
    lookup_timeout: Duration,
}

/// A file on the hub.
pub(super) struct Remote {
    pub(super) commit: String,
    /// The name of its content: for a large file, its SHA-256.
    pub(super) etag: String,
    pub(super) size: Option<u64>,
    url: String,
}

impl Client {
    #[allow(
        deprecated,
        reason = "ring lacks post-quantum ciphers, but its rival is a long C build"
    )]
    pub(super) fn new(hub: &Hub, name: &str) -> Self {
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .user_agent(concat!("textgauge/", env!("CARGO_PKG_VERSION")))
            .http_status_as_error(false)
            .timeout_connect(Some(hub.download_timeout))
            .timeout_per_read(Some(hub.download_timeout));
        Self {
            agent: config.build().into(),
            endpoint: hub.endpoint.clone(),
            name: name.into(),
            token: hub.token.clone(),
            lookup_timeout: hub.lookup_timeout,
        }
    }

    /// What `file` is at `revision`; `None` if there is no such file, revision or repository.
    pub(super) fn look_up(&self, revision: &str, file: &str) -> Result<Option<Remote>> {
        let revision = revision.replace('/', "%2F");
        let mut url = format!("{}/{}/resolve/{revision}/{file}", self.endpoint, self.name);
        for _ in 0..MAX_REDIRECTS {
            let request = self.authorize(self.agent.head(&url)).config().max_redirects(0);
            let request = request.timeout_global(Some(self.lookup_timeout)).build();
            let response = request.call().map_err(|cause| self.unreachable(cause))?;
            let header = |name| response.headers().get(name)?.to_str().ok();
            let is_redirect = response.status().is_redirection();
            // A path leads to a renamed repository or a small file. Another host only stores the
            // bytes, and the hub's own answer describes them.
            if let Some(path) = header("location").filter(|to| is_redirect && to.starts_with('/')) {
                let host_end = url.match_indices('/').nth(2).map_or(url.len(), |(at, _)| at);
                url.replace_range(host_end.., path);
                continue;
            }
            if response.status() == StatusCode::NOT_FOUND {
                return Ok(None);
            }
            self.check_status(&response)?;
            let etag = header("x-linked-etag").or(header("etag"));
            let etag = etag.map(|etag| etag.trim_start_matches("W/").trim_matches('"'));
            let commit = header("x-repo-commit").filter(|commit| is_hex(commit, 40));
            let Some((etag, commit)) = etag.filter(|etag| is_file_name(etag)).zip(commit) else {
                return Err(self.unreachable("its answer is not that of a Hugging Face hub"));
            };
            let size =
                header("x-linked-size").or(header("content-length").filter(|_| !is_redirect));
            let size = size.and_then(|size| size.parse().ok());
            return Ok(Some(Remote { commit: commit.into(), etag: etag.into(), size, url }));
        }
        Err(self.unreachable("it redirects without end"))
    }

    /// The bytes of a file, and where they start: at `offset` if the server can do that, else at 0.
    pub(super) fn read(&self, remote: &Remote, offset: u64) -> Result<(impl Read + use<>, u64)> {
        let mut request = self.authorize(self.agent.get(&remote.url));
        if offset > 0 {
            request = request.header("range", format!("bytes={offset}-"));
        }
        let response = request.call().map_err(|cause| self.unreachable(cause))?;
        self.check_status(&response)?;
        let start = if response.status() == StatusCode::PARTIAL_CONTENT { offset } else { 0 };
        Ok((response.into_body().into_reader(), start))
    }

    /// ureq drops the token when it follows a redirect, so the hosts that store files never see it.
    fn authorize(&self, request: RequestBuilder<WithoutBody>) -> RequestBuilder<WithoutBody> {
        match &self.token {
            Some(token) => request.header("authorization", format!("Bearer {token}")),
            None => request,
        }
    }

    fn check_status(&self, response: &Response<Body>) -> Result<()> {
        match response.status() {
            // The hub does not tell a private repository from one that does not exist.
            status @ (StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN) => {
                let problem = format!(
                    "is no folder, and the hub refuses it ({status}); check the name, and for a \
                     gated or private model set HF_TOKEN"
                );
                Err(Error::file(&self.name, None, problem))
            }
            status if status.as_u16() >= 400 => Err(self.unreachable(status)),
            _ => Ok(()),
        }
    }

    pub(super) fn unreachable(&self, cause: impl Display) -> Error {
        let problem = format!(
            "cannot be fetched from the hub ({cause}); try again, set HF_ENDPOINT to a mirror, or \
             give a folder that holds the model"
        );
        Error::io(&self.name, std::io::Error::other(problem))
    }
}
