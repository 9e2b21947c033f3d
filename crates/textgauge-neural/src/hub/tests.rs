//! Downloads from stand-ins for the hub, which the tests serve on the loopback interface.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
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
    serve(move |head| match head {
        _ if !head.contains(".json ") => reply(404, "", 0, ""),
        _ if head.starts_with("get") => get(head),
        _ => reply(200, &format!("etag: \"{ETAG}\"\r\nx-repo-commit: {COMMIT}\r\n"), 3, ""),
    })
}

fn whole(_: &str) -> String {
    reply(200, "", 3, CONTENT)
}

fn hub(endpoint: &str, cache: &TempDir) -> Hub {
    Hub {
        endpoint: endpoint.into(),
        cache: cache.path().into(),
        token: None,
        offline: false,
        lookup_timeout: Duration::from_secs(60),
        download_timeout: Duration::from_secs(60),
    }
}

fn fetch(hub: &Hub, revision: &str) -> Result<String> {
    let snapshot = hub.snapshot("owner/tiny", revision)?;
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
        hub(endpoint, &cache).snapshot("owner/tiny", COMMIT)?.optional(file, "config.json")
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
    assert!(hub.snapshot("../tiny", "main").is_err() && hub.snapshot("tiny", "../main").is_err());
}
