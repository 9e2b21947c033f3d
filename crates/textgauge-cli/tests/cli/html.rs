//! The HTML report in a real browser.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::Folder;

/// Opens the report in a frame as narrow as a phone, types into its filter, and prints what it sees.
const DRIVER: &str = r#"<!doctype html><meta charset="utf-8"><iframe src="report.html" width="360"></iframe><pre></pre>
<script>
onload = () => {
  const page = frames[0].document, shown = () => [...page.querySelectorAll("article:not([hidden])")];
  const before = shown().length, filter = page.getElementById("filter");
  filter.value = "渡轮";
  filter.dispatchEvent(new Event("input"));
  const seen = {
    before,
    after: shown().map((one) => one.querySelector("dd:last-child").textContent),
    marked: [...shown()[0].querySelectorAll("dd:last-child .changed")].map((run) => run.textContent),
    alive: page.querySelectorAll("img, marquee, a").length,
    title: page.title,
    sideways: page.documentElement.scrollWidth - page.documentElement.clientWidth,
  };
  document.querySelector("pre").textContent = "SEEN" + encodeURIComponent(JSON.stringify(seen));
};
</script>"#;

const MARKUP: &str =
    "</dd><script>document.title='x'</script><img src=x onerror=document.title='y'><marquee>";

#[test]
#[ignore = "needs chromium on the PATH"]
fn markup_stays_text_and_the_filter_works_on_a_narrow_screen() {
    let references = ["渡轮已经离港", "the ferry has left", &"long".repeat(80)];
    let candidates = [format!("渡轮还没离港{MARKUP}"), "the boat has left".into(), "short".into()];
    let file = |hypotheses: Vec<&str>| -> String {
        let record = |(at, text)| json!({ "prediction": text, "reference": references[at % 3], "topic": MARKUP });
        hypotheses
            .into_iter()
            .enumerate()
            .map(|it: (usize, &str)| format!("{}\n", record(it)))
            .collect()
    };
    let folder = Folder::with(&[
        ("base.jsonl", &file(references.into())),
        ("<a>.jsonl", &file(candidates.iter().map(|text| &**text).collect())),
        ("driver.html", DRIVER),
    ]);
    folder.json("compare base.jsonl <a>.jsonl -m chrf --group-by topic --html report.html");

    let mut browser = Command::new("chromium");
    browser.args(
        "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
            .split(' '),
    );
    browser.args(
        "--disable-component-update --disable-sync --allow-file-access-from-files --dump-dom"
            .split(' '),
    );
    // Chromium refuses to start its sandbox as root, as in a CI container.
    let is_root = Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n");
    browser.args(is_root.then_some("--no-sandbox"));
    browser.arg(format!("--user-data-dir={}", folder.path("profile").display()));
    let dump = String::from_utf8(browser.arg(folder.path("driver.html")).output().unwrap().stdout)
        .unwrap();

    let encoded =
        dump.split_once("<pre>SEEN").and_then(|(_, rest)| rest.split_once('<')).expect(&dump).0;
    let seen: Value = serde_json::from_slice(&percent_decoded(encoded)).unwrap();
    let wanted = json!({
        "before": 3,
        "after": [candidates[0]],
        "marked": ["还没"],
        "alive": 0,
        "title": "textgauge report",
        "sideways": 0,
    });
    assert_eq!(seen, wanted);
}

fn percent_decoded(text: &str) -> Vec<u8> {
    let mut parts = text.split('%');
    let mut bytes = parts.next().unwrap().as_bytes().to_vec();
    for part in parts {
        bytes.push(u8::from_str_radix(&part[..2], 16).unwrap());
        bytes.extend(part[2..].bytes());
    }
    bytes
}
