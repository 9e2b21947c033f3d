//! The two requests that the hub answers: what a file is, and its bytes.

use std::fmt::Display;
use std::io::Read;
use std::time::Duration;

use textgauge_core::{Error, Result};
use ureq::Body;
use ureq::http::{Method, Response, StatusCode};

use super::transport::{Failure, Transport, header, is_refusal};
use super::{Hub, is_file_name, is_hex};
use crate::watch::wait_for;

const MAX_REDIRECTS: usize = 10;

/// How often a request is repeated when nothing else will do.
pub(super) const RETRIES: u32 = 4;

/// A server that asks for a longer wait gets no further try.
const LONGEST_WAIT: Duration = Duration::from_secs(300);

/// Asks the hub about one repository.
pub(super) struct Client {
    transport: Transport,
    endpoint: String,
    name: String,
    first_wait: Duration,
}

/// A file on the hub.
pub(super) struct Remote {
    pub(super) commit: String,
    /// The name of its content: for a large file, its SHA-256.
    pub(super) etag: String,
    pub(super) size: Option<u64>,
    url: String,
}

/// What is asked for, at whichever address.
struct Question<'a> {
    method: Method,
    file: &'a str,
    offset: u64,
    retries: u32,
}

impl Client {
    pub(super) fn new(hub: &Hub, name: &str) -> Self {
        Self {
            transport: Transport::new(hub),
            endpoint: hub.endpoint.clone(),
            name: name.into(),
            first_wait: hub.first_wait,
        }
    }

    /// What `file` is at `revision`; `None` if there is no such file, revision or repository.
    pub(super) fn look_up(
        &self,
        revision: &str,
        file: &str,
        retries: u32,
    ) -> Result<Option<Remote>> {
        let revision = revision.replace('/', "%2F");
        let url = format!("{}/{}/resolve/{revision}/{file}", self.endpoint, self.name);
        // The hub describes a large file itself, and points to a host that only stores the bytes.
        // Any other redirect leads to a renamed repository, a small file, or from a mirror to the hub.
        let describes_file = |response: &Response<Body>| {
            let has = |name| header(response, name).is_some();
            let is_path = header(response, "location").is_some_and(|to| to.starts_with('/'));
            has("x-repo-commit") && has("x-linked-etag") && (has("x-linked-size") || !is_path)
        };
        let question = Question { method: Method::HEAD, file, offset: 0, retries };
        let (url, response) = self.follow(&question, url, describes_file)?;
        if response.status() == StatusCode::NOT_FOUND {
            return Ok(None);
        }
        self.check_status(&response)?;
        let header = |name| header(&response, name);
        let etag = header("x-linked-etag").or(header("etag"));
        let etag = etag.map(|etag| etag.trim_start_matches("W/").trim_matches('"'));
        let commit = header("x-repo-commit").filter(|commit| is_hex(commit, 40));
        let Some((etag, commit)) = etag.filter(|etag| is_file_name(etag)).zip(commit) else {
            return Err(self.unreachable("its answer is not that of a Hugging Face hub"));
        };
        let length = header("content-length").filter(|_| !response.status().is_redirection());
        let size = header("x-linked-size").or(length).and_then(|size| size.parse().ok());
        Ok(Some(Remote { commit: commit.into(), etag: etag.into(), size, url }))
    }

    /// The bytes of a file, and where they start: at `offset` if the server can do that, else at 0.
    pub(super) fn read(
        &self,
        remote: &Remote,
        file: &str,
        offset: u64,
    ) -> Result<(impl Read + use<>, u64)> {
        let question = Question { method: Method::GET, file, offset, retries: RETRIES };
        let (_, response) = self.follow(&question, remote.url.clone(), |_| false)?;
        self.check_status(&response)?;
        let start = if response.status() == StatusCode::PARTIAL_CONTENT { offset } else { 0 };
        Ok((response.into_body().into_reader(), start))
    }

    /// The first answer that is no redirect or that `suffices`, with the address that gave it.
    fn follow(
        &self,
        question: &Question,
        mut url: String,
        suffices: impl Fn(&Response<Body>) -> bool,
    ) -> Result<(String, Response<Body>)> {
        for _ in 0..MAX_REDIRECTS {
            let response = self.ask(question, &url)?;
            let goes_on = response.status().is_redirection() && !suffices(&response);
            match header(&response, "location").filter(|_| goes_on) {
                Some(location) => url = resolved(&url, location),
                None => return Ok((url, response)),
            }
        }
        Err(self.unreachable("it redirects without end"))
    }

    fn ask(&self, question: &Question, url: &str) -> Result<Response<Body>> {
        let mut failures = 0;
        loop {
            match self.transport.send(&question.method, url, question.offset) {
                Ok(response) => return Ok(response),
                Err(Failure { cause, retry_after: Some(wait) }) if wait > LONGEST_WAIT => {
                    let seconds = wait.as_secs();
                    return Err(self.unreachable(format!("{cause}, for {seconds} seconds")));
                }
                Err(Failure { retry_after: Some(wait), .. }) if failures < question.retries => {
                    wait_for(&self.name, question.file, wait.max(self.wait_after(failures)))?;
                    failures += 1;
                }
                Err(Failure { cause, .. }) => return Err(self.unreachable(cause)),
            }
        }
    }

    /// How long to wait for the next try, which doubles with each of the earlier `failures`.
    pub(super) fn wait_after(&self, failures: u32) -> Duration {
        self.first_wait * 2u32.pow(failures)
    }

    fn check_status(&self, response: &Response<Body>) -> Result<()> {
        match response.status() {
            // The hub does not tell a private repository from one that does not exist.
            status if is_refusal(status) => {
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

/// Where a redirect from `url` to `location` leads.
fn resolved(url: &str, location: &str) -> String {
    let url = url.split('?').next().unwrap_or(url);
    let slashes: Vec<_> = url.match_indices('/').map(|(at, _)| at).collect();
    let kept = match location {
        _ if location.starts_with("http://") || location.starts_with("https://") => Some(0),
        _ if location.starts_with("//") => slashes.first().copied(),
        _ if location.starts_with('/') => slashes.get(2).copied(),
        _ => slashes.last().map(|last| last + 1),
    };
    format!("{}{location}", &url[..kept.unwrap_or(url.len())])
}
