//! Downloads from stand-ins for the hub, which the tests serve on the loopback interface.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use tempfile::TempDir;

use super::*;

const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";
const CONTENT: &str = "abc";
/// The SHA-256 of the content.
const ETAG: &str = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

type Requests = Arc<Mutex<Vec<String>>>;

/// Answers each request's head, in lower case, and gives the address and the heads so far.
fn serve(answer: impl Fn(&str) -> String + Send + 'static) -> (String, Requests) {
    let (listener, requests) = (TcpListener::bind("127.0.0.1:0").unwrap(), Requests::default());
    let served = (format!("http://{}", listener.local_addr().unwrap()), requests.clone());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(|line| line.ok());
            let head = lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join("\n");
            requests.lock().unwrap().push(head.to_lowercase());
            let _ = stream.write_all(answer(&head.to_lowercase()).as_bytes());
        }
    });
    served
}

fn reply(status: u16, headers: &str, length: usize, body: &str) -> String {
    format!(
        "HTTP/1.1 {status} -\r\nconnection: close\r\ncontent-length: {length}\r\n{headers}\r\n{body}"
    )
}

/// A hub whose every JSON file is the content, and that answers a GET with `get`.
fn repository(get: fn(&str) -> String) -> (String, Requests) {
    serve(move |head| as_repository(head, get))
}

fn as_repository(head: &str, get: fn(&str) -> String) -> String {
    match head {
        _ if !head.contains(".json ") => reply(404, "", 0, ""),
        _ if head.starts_with("get") => get(head),
        _ => reply(200, &format!("etag: \"{ETAG}\"\r\nx-repo-commit: {COMMIT}\r\n"), 3, ""),
    }
}

fn whole(_: &str) -> String {
    reply(200, "", 3, CONTENT)
}

fn hub(endpoint: &str, cache: &TempDir) -> Hub {
    Hub {
        endpoint: endpoint.into(),
        cache: cache.path().into(),
        token: None,
        proxies: Proxies::default(),
        offline: false,
        first_wait: Duration::from_millis(1),
        lookup_timeout: Duration::from_secs(60),
        download_timeout: Duration::from_secs(60),
    }
}

fn fetch(hub: &Hub, revision: &str) -> Result<String> {
    let snapshot = hub.snapshot("owner/tiny", revision, "config.json")?;
    let path = snapshot.first_of(&["missing.bin", "config.json"])?.unwrap();
    snapshot.remember_branch();
    Ok(fs::read_to_string(path).unwrap())
}

fn refusal(hub: &Hub) -> String {
    fetch(hub, "main").unwrap_err().to_string()
}

#[test]
fn a_download_lands_where_python_looks_and_then_serves_offline() {
    let ((endpoint, requests), cache) = (repository(whole), TempDir::new().unwrap());
    let offline = Hub { offline: true, ..hub(&endpoint, &cache) };
    assert!(refusal(&offline).contains("HF_HUB_OFFLINE"));
    assert!(requests.lock().unwrap().is_empty());

    assert_eq!(fetch(&hub(&endpoint, &cache), "main").unwrap(), CONTENT);
    let read = |path: &str| fs::read_to_string(cache.path().join("models--owner--tiny").join(path));
    assert_eq!(read("refs/main").unwrap(), COMMIT);
    assert_eq!(read(&format!("blobs/{ETAG}")).unwrap(), CONTENT);
    assert_eq!(read(&format!("snapshots/{COMMIT}/config.json")).unwrap(), CONTENT);

    requests.lock().unwrap().clear();
    assert_eq!(fetch(&offline, "main").unwrap(), CONTENT);
    assert_eq!(fetch(&hub(&endpoint, &cache), COMMIT).unwrap(), CONTENT);
    assert!(requests.lock().unwrap().is_empty());

    let (down, _) = serve(|_| reply(503, "", 0, ""));
    assert_eq!(fetch(&hub(&down, &cache), "main").unwrap(), CONTENT);
}

#[test]
fn an_optional_file_is_asked_for_once_and_not_missed_in_a_filled_cache() {
    let cache = TempDir::new().unwrap();
    let (endpoint, requests) = repository(whole);
    let (down, _) = serve(|_| reply(503, "", 0, ""));
    let optional = |endpoint: &str, file| {
        hub(endpoint, &cache)
            .snapshot("owner/tiny", COMMIT, "config.json")?
            .optional(file, "config.json")
    };
    assert!(optional(&down, "extra.json").is_err());
    for _ in 0..2 {
        assert_eq!(optional(&endpoint, "missing.bin").unwrap(), None);
    }
    assert_eq!(requests.lock().unwrap().len(), 1);

    fetch(&hub(&endpoint, &cache), COMMIT).unwrap();
    assert_eq!(optional(&down, "extra.json").unwrap(), None);
    assert!(optional(&endpoint, "extra.json").unwrap().is_some());
}

#[test]
fn a_broken_download_goes_on_where_it_stopped() {
    let (endpoint, _) = repository(|head| match head.contains("range: bytes=1-") {
        true => reply(206, "", 2, &CONTENT[1..]),
        false => reply(200, "", 3, &CONTENT[..1]),
    });
    assert_eq!(fetch(&hub(&endpoint, &TempDir::new().unwrap()), "main").unwrap(), CONTENT);
}

#[test]
fn a_cut_or_damaged_download_never_enters_the_cache() {
    let cache = TempDir::new().unwrap();
    let (cut, _) = repository(|_| reply(200, "", 3, "a"));
    assert!(refusal(&hub(&cut, &cache)).contains("config.json was cut off after 1 bytes"));
    let (damaged, _) = repository(|_| reply(200, "", 3, "abd"));
    assert!(refusal(&hub(&damaged, &cache)).contains("config.json was damaged"));
    assert_eq!(fetch(&hub(&repository(whole).0, &cache), "main").unwrap(), CONTENT);
}

#[test]
fn redirects_are_followed_and_the_token_stays_with_the_hub() {
    let (storage, stored) = serve(whole);
    let (endpoint, requests) = serve(move |head| match head {
        _ if !head.contains(".json ") => reply(404, "", 0, ""),
        _ if head.contains("/owner/") => reply(307, "location: /renamed/config.json\r\n", 0, ""),
        _ => {
            let about =
                format!("x-linked-etag: \"{ETAG}\"\r\nx-linked-size: 3\r\nx-repo-commit: {COMMIT}");
            reply(302, &format!("location: {storage}/blob\r\netag: other\r\n{about}\r\n"), 0, "")
        }
    });
    let cache = TempDir::new().unwrap();
    let hub = Hub { token: Some("made-up".into()), ..hub(&endpoint, &cache) };
    assert_eq!(fetch(&hub, "main").unwrap(), CONTENT);
    assert!(requests.lock().unwrap().iter().all(|head| head.contains("bearer made-up")));
    assert!(!stored.lock().unwrap()[0].contains("made-up"));
}

#[test]
fn refusals_name_their_cause() {
    let cache = TempDir::new().unwrap();
    let odd_etag = format!("etag: \"../outside\"\r\nx-repo-commit: {COMMIT}\r\n");
    for (status, headers, words) in [
        (404, String::new(), "neither a folder nor a model on the hub"),
        (401, String::new(), "set HF_TOKEN"),
        (500, String::new(), "cannot be fetched from the hub (500"),
        (200, odd_etag, "not that of a Hugging Face hub"),
    ] {
        let (endpoint, _) = serve(move |_| reply(status, &headers, 0, ""));
        let message = refusal(&hub(&endpoint, &cache));
        assert!(message.contains(words), "{message}");
    }
    let hub = hub(&repository(whole).0, &cache);
    assert!(
        hub.snapshot("../tiny", "main", "config.json").is_err()
            && hub.snapshot("tiny", "../main", "config.json").is_err()
    );
}

#[test]
fn a_mirror_may_redirect_to_another_host_which_gets_no_token() {
    for scheme in ["http:", ""] {
        let (origin, at_origin) = repository(whole);
        let origin = origin.replace("http:", scheme);
        let (mirror, at_mirror) = serve(move |head| {
            let path = head.split(' ').nth(1).unwrap();
            reply(308, &format!("location: {origin}{path}\r\n"), 0, "")
        });
        let cache = TempDir::new().unwrap();
        let hub = Hub { token: Some("made-up".into()), ..hub(&mirror, &cache) };
        assert_eq!(fetch(&hub, "main").unwrap(), CONTENT);
        assert!(at_mirror.lock().unwrap().iter().all(|head| head.contains("made-up")));
        assert!(!at_origin.lock().unwrap().iter().any(|head| head.contains("made-up")));
    }
}

#[test]
fn a_public_model_is_fetched_without_a_refused_token() {
    let (endpoint, requests) = serve(|head| match head.contains("bearer") {
        true => reply(401, "", 0, ""),
        false => as_repository(head, whole),
    });
    let cache = TempDir::new().unwrap();
    let hub = Hub { token: Some("expired".into()), ..hub(&endpoint, &cache) };
    assert_eq!(fetch(&hub, "main").unwrap(), CONTENT);
    assert_eq!(requests.lock().unwrap().iter().filter(|head| head.contains("bearer")).count(), 1);
}

#[test]
fn passing_failures_are_tried_again() {
    let failures = [408, 429, 500, 503].map(|status| reply(status, "", 0, ""));
    for failure in failures.into_iter().chain([String::new()]) {
        let count = AtomicUsize::new(0);
        let (endpoint, _) = serve(move |head| match count.fetch_add(1, Ordering::Relaxed) % 3 {
            2 => as_repository(head, whole),
            _ => failure.clone(),
        });
        assert_eq!(fetch(&hub(&endpoint, &TempDir::new().unwrap()), "main").unwrap(), CONTENT);
    }
}

#[test]
fn the_wait_that_a_server_asks_for_is_kept() {
    let cache = TempDir::new().unwrap();
    let count = AtomicUsize::new(0);
    let (busy, _) = serve(move |head| match count.fetch_add(1, Ordering::Relaxed) {
        0 => reply(429, "retry-after: 1\r\n", 0, ""),
        _ => as_repository(head, whole),
    });
    for wait in ["86400", "Fri, 01 Jan 2100 00:00:00 GMT"] {
        let (closed, requests) =
            serve(move |_| reply(429, &format!("retry-after: {wait}\r\n"), 0, ""));
        assert!(refusal(&hub(&closed, &cache)).contains(" seconds"));
        assert_eq!(requests.lock().unwrap().len(), 1);
    }
    let start = std::time::Instant::now();
    assert_eq!(fetch(&hub(&busy, &cache), "main").unwrap(), CONTENT);
    assert!(start.elapsed() >= Duration::from_secs(1));
}

fn proxies(variables: &[(&str, &str)]) -> Proxies {
    Proxies::of(|name| variables.iter().find(|(set, _)| *set == name).map(|(_, to)| to.to_string()))
}

#[test]
fn the_proxy_is_the_one_that_python_takes() {
    let socks = ("ALL_PROXY", "socks5://socks.test:1");
    let secure = ("HTTPS_PROXY", "http://secure.test:1");
    for (variables, chosen) in [
        (&[socks, secure][..], Some("secure.test")),
        (&[socks, ("HTTP_PROXY", "plain.test")], Some("socks.test")),
        (&[secure, ("https_proxy", "lower.test:1")], Some("lower.test")),
        (&[secure, ("no_proxy", "other.test, hub.test")], None),
        (&[secure, ("NO_PROXY", "ub.test,")], Some("secure.test")),
        (&[socks, ("NO_PROXY", "*")], None),
    ] {
        let proxy =
            proxies(variables).choose(&"https://files.hub.test/a".parse().unwrap()).unwrap();
        assert_eq!(proxy.as_ref().map(ureq::Proxy::host), chosen, "{variables:?}");
    }
}

#[test]
fn a_proxy_is_never_bypassed() {
    let (endpoint, requests) = repository(whole);
    let (refusing, _) = serve(|_| reply(403, "", 0, ""));
    let cache = TempDir::new().unwrap();
    for variables in [&[("ALL_PROXY", "ftp://secret@127.0.0.1")], &[("HTTP_PROXY", &*refusing)]] {
        let message = refusal(&Hub { proxies: proxies(variables), ..hub(&endpoint, &cache) });
        assert!(!message.contains("secret") && requests.lock().unwrap().is_empty(), "{message}");
    }

    // This SOCKS proxy takes every connection to the hub above, whatever is asked for.
    let (direct, at_direct) = serve(|_| reply(404, "", 0, ""));
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("socks5://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            for answer in [&[5, 0][..], &[5, 0, 0, 1, 127, 0, 0, 1, 0, 0]] {
                assert!(client.read(&mut [0; 512]).unwrap() > 0);
                client.write_all(answer).unwrap();
            }
            let mut server = TcpStream::connect(endpoint.trim_start_matches("http://")).unwrap();
            let mut upward = (client.try_clone().unwrap(), server.try_clone().unwrap());
            std::thread::spawn(move || std::io::copy(&mut upward.0, &mut upward.1));
            std::io::copy(&mut server, &mut client).unwrap();
        }
    });
    let hub = Hub { proxies: proxies(&[("ALL_PROXY", &address)]), ..hub(&direct, &cache) };
    assert_eq!(fetch(&hub, "main").unwrap(), CONTENT);
    assert!(at_direct.lock().unwrap().is_empty());
}

#[test]
fn without_a_lock_another_download_is_left_alone() {
    let cache = TempDir::new().unwrap();
    let client = Client::new(&hub(&repository(whole).0, &cache), "owner/tiny");
    let remote = client.look_up("main", "config.json", 0).unwrap().unwrap();
    let blob = cache.path().join("blob");
    let other = blob.with_added_extension("incomplete");
    fs::write(&other, "x").unwrap();
    download::fetch(&client, &remote, "owner/tiny", "config.json", &blob, false).unwrap();
    assert_eq!([blob, other].map(|path| fs::read_to_string(path).unwrap()), [CONTENT, "x"]);
}

#[test]
fn a_model_is_found_under_the_name_that_it_had_before_its_owner() {
    let cache = TempDir::new().unwrap();
    let online = hub(&repository(whole).0, &cache);
    let bare = online.snapshot("roberta-large", "main", "config.json").unwrap();
    let path = bare.first_of(&["config.json"]).unwrap();
    bare.remember_branch();
    let offline = Hub { offline: true, ..online };
    let owned = offline.snapshot("FacebookAI/roberta-large", "main", "config.json").unwrap();
    assert_eq!(owned.first_of(&["config.json"]).unwrap(), path);
    assert!(offline.snapshot("someone/roberta-large", "main", "config.json").is_err());
}
