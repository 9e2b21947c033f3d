//! A file of keywords: one word or phrase a line.

use std::collections::BTreeSet;
use std::path::Path;

use textgauge_core::files::{hash_label, read_text};
use textgauge_core::{Error, Result};

/// Finding a keyword takes time in proportion to its length, at every word of every text.
const MAX_KEYWORD_CHARACTERS: usize = 200;

/// The keywords of a file, without repeats.
pub(super) struct KeywordList(pub(super) BTreeSet<String>);

impl KeywordList {
    pub(super) fn read(path: &Path) -> Result<Self> {
        let text = read_text(path)?.replace("\r\n", "\n");
        let fault = |line, problem| Error::file(path.display(), line, problem);
        let mut lines = Vec::new();
        let mut keywords = BTreeSet::new();
        for (number, line) in (1..).zip(text.split(['\n', '\r'])) {
            if line.trim().is_empty() || line.starts_with("# ") {
                continue;
            }
            keywords.insert(keyword_on(line).map_err(|problem| fault(Some(number), problem))?);
            lines.push(line);
        }
        if lines.is_empty() {
            return Err(fault(None, "it lists no keyword"));
        }
        if lines.len() > 1 && lines.iter().all(|line| ends_in_bare_number(line)) {
            let problem = "every line ends in a number; put a tab before it if it is a weight, \
                           or else put each keyword in double quotes";
            return Err(fault(None, problem));
        }
        Ok(Self(keywords))
    }

    /// What stands for the list in a signature. The order of its lines does not change it.
    pub(super) fn hash(&self) -> String {
        let joined = Vec::from_iter(self.0.iter().map(String::as_str)).join("\n");
        hash_label(xxhash_rust::xxh3::xxh3_64(joined.as_bytes()))
    }
}

/// Recognisers' lists of hot words have a weight after a tab, or after a space and a colon.
fn keyword_on(line: &str) -> Result<String, &'static str> {
    let cell = line.trim().split('\t').next().unwrap_or_default();
    let weighted = cell.rsplit_once(" :").filter(|(_, weight)| is_number(weight));
    let cell = weighted.map_or(cell, |(keyword, _)| keyword).trim();
    if cell.chars().count() > MAX_KEYWORD_CHARACTERS {
        return Err("this is too long for a keyword; put one word or phrase on each line");
    }
    match cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(quoted) if !quoted.replace("\"\"", "").contains('"') => {
            Ok(quoted.replace("\"\"", "\""))
        }
        _ if cell.contains([',', '，', '、', ';', '；']) => Err(
            "this looks like a list or a table; put one keyword on each line, in double quotes if \
             it has a comma or a semicolon",
        ),
        _ => Ok(cell.into()),
    }
}

fn ends_in_bare_number(line: &str) -> bool {
    let line = line.trim();
    !line.contains('\t') && line.rsplit_once(' ').is_some_and(|(_, last)| is_number(last))
}

fn is_number(text: &str) -> bool {
    text.parse::<f64>().is_ok_and(f64::is_finite)
}
