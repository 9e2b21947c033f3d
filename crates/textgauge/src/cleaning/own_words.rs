//! The user's own words and what they become.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde_json::Value;
use xxhash_rust::xxh3::xxh3_64;

use crate::files::hash_label;
use crate::io::{Replacement, quoted};
use crate::text::Replacements;
use crate::{Cleaning, Error, Result};

/// Finding an entry takes time in proportion to its length, at every word of every text.
const MAX_CHARACTERS: usize = 200;

#[derive(Debug, Default)]
pub(super) struct OwnWords {
    /// What stands for the list in a signature. Its order and its file's format do not change it.
    pub(super) hash: String,
    pub(super) file: Option<PathBuf>,
    pub(super) table: Replacements,
}

impl PartialEq for OwnWords {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash
    }
}

impl Eq for OwnWords {}

impl OwnWords {
    /// The list that is `given` as a path or a table. It is for texts that have passed through
    /// `clean`, and so each entry does too.
    pub(super) fn new(given: &Value, clean: impl Fn(&str) -> String) -> Result<Self> {
        let refuse = |problem: &str| Error::option(Cleaning::REPLACE, problem.to_owned());
        let file = given.as_str().map(PathBuf::from);
        let entries = match (&file, given) {
            (Some(path), _) => Replacement::read_all(path)?,
            (None, Value::Object(table)) => Replacement::of_object(table)?,
            _ => return Err(refuse("takes a file, or a table of words and what they become")),
        };
        let fault = |line, problem: String| match &file {
            Some(path) => Error::file(path.display(), line, problem),
            None => refuse(&format!("is faulty: {problem}")),
        };
        if entries.is_empty() {
            return Err(fault(None, "it lists no word".into()));
        }
        let mut pairs = BTreeMap::new();
        for entry in &entries {
            add(entry, &clean, &mut pairs).map_err(|problem| fault(entry.line, problem))?;
        }
        Ok(Self {
            hash: hash_label(xxh3_64(serde_json::json!(pairs).to_string().as_bytes())),
            table: Replacements::new(pairs.iter().map(|(words, new)| (&**words, &**new))),
            file,
        })
    }
}

fn add(
    entry: &Replacement,
    clean: impl Fn(&str) -> String,
    pairs: &mut BTreeMap<String, String>,
) -> Result<(), String> {
    let named = quoted(&entry.words);
    if [&entry.words, &entry.becomes].iter().any(|it| it.chars().count() > MAX_CHARACTERS) {
        return Err(format!("the entry for {named} has more than {MAX_CHARACTERS} characters"));
    }
    let tidy = |text| Vec::from_iter(clean(text).split_whitespace()).join(" ");
    let words = tidy(&entry.words);
    let becomes = tidy(&entry.becomes);
    if words.is_empty() && !becomes.is_empty() {
        return Err(format!("nothing is left of {named} after cleaning, so it cannot be replaced"));
    }
    match pairs.insert(words, becomes.clone()) {
        Some(earlier) if earlier != becomes => {
            Err(format!("{named} would become both {} and {}", quoted(&earlier), quoted(&becomes)))
        }
        _ => Ok(()),
    }
}
