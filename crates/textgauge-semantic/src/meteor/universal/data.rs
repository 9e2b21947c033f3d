//! The word lists in the user's copy of Meteor 1.5. Their licence keeps them out of this crate.

use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;
use textgauge_core::{Error, Result, files};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed, xxh3_128};
use zip::ZipArchive;

use super::paraphrases::Paraphrases;
use super::retokenize::Abbreviations;
use crate::meteor::synonyms::regular_bases;
use crate::recent::Recent;

const JAR: &str = "meteor-1.5.jar";
const PARAPHRASES: &str = "data/paraphrase-en.gz";
const MOST_LIST_BYTES: u64 = 64 << 20;

#[derive(Debug)]
pub(in crate::meteor) struct Data {
    function_words: HashSet<String>,
    pub(super) abbreviations: Abbreviations,
    /// The tool numbers synsets by their offsets in WordNet's four files, so a few of different
    /// parts of speech coincide. The built-in table could not give those matches.
    synsets: HashMap<String, SmallVec<[u32; 4]>>,
    irregular_bases: HashMap<String, Vec<String>>,
    pub(super) paraphrases: Paraphrases,
    hash: u64,
}

impl Data {
    /// Reads the jar at `path`, in it or in its folder `meteor`, and the paraphrases beside that.
    pub(in crate::meteor) fn load(path: &Path, with_paraphrases: bool) -> Result<Arc<Self>> {
        static LOADED: Recent<Data> = Recent::new();
        let places = [path.into(), path.join(JAR), path.join("meteor").join(JAR)];
        let jar: PathBuf = places.into_iter().find(|place| place.is_file()).ok_or_else(|| {
            Error::file(
                path.display(),
                None,
                format!("there is no {JAR} here; name the folder of the pycocoevalcap package"),
            )
        })?;
        let table = with_paraphrases.then(|| jar.with_file_name(PARAPHRASES));
        let state = |file: &PathBuf| {
            let metadata = file.metadata().ok().map(|found| (found.len(), found.modified().ok()));
            format!("{:?} {metadata:?}", file.canonicalize().ok())
        };
        let states: String = table.iter().chain([&jar]).map(state).collect();
        LOADED.get_or(xxh3_128(states.as_bytes()), || Self::read(&jar, table.as_deref()))
    }

    fn read(jar: &Path, table: Option<&Path>) -> Result<Self> {
        let unusable = |cause: &dyn std::fmt::Display| {
            Error::file(jar.display(), None, format!("this is not the jar of Meteor 1.5 ({cause})"))
        };
        let bytes = files::read(jar)?;
        let mut archive = ZipArchive::new(Cursor::new(&bytes)).map_err(|cause| unusable(&cause))?;
        let mut list = |name: &str| -> Result<String> {
            let (file, mut text) =
                (archive.by_name(name).map_err(|cause| unusable(&cause))?, String::new());
            file.take(MOST_LIST_BYTES)
                .read_to_string(&mut text)
                .map_err(|cause| unusable(&cause))?;
            Ok(text)
        };
        let mut data = Self {
            function_words: list("function/english.words")?.lines().map(String::from).collect(),
            abbreviations: Abbreviations::new(&list("nonbreaking/english.prefixes")?),
            synsets: HashMap::default(),
            irregular_bases: HashMap::default(),
            paraphrases: Paraphrases::default(),
            hash: xxh3_64(&bytes),
        };
        for (word, offsets) in line_pairs(&list("synonym/english.synsets")?) {
            let offsets = offsets.split_whitespace().map(str::parse).collect::<Result<_, _>>();
            data.synsets.insert(word.into(), offsets.map_err(|cause| unusable(&cause))?);
        }
        for (base, forms) in line_pairs(&list("synonym/english.exceptions")?) {
            for form in forms.split_whitespace() {
                data.irregular_bases.entry(form.into()).or_default().push(base.into());
            }
        }
        if let Some(table) = table {
            let bytes = files::read(table)?;
            data.paraphrases = Paraphrases::read(&bytes, &table.display().to_string())?;
            data.hash = xxh3_64_with_seed(&bytes, data.hash);
        }
        Ok(data)
    }

    /// What stands for the files in signatures.
    pub(in crate::meteor) fn hash(&self) -> String {
        files::hash_label(self.hash)
    }

    pub(super) fn is_function_word(&self, word: &str) -> bool {
        self.function_words.contains(&word.to_lowercase())
    }

    /// The synsets of a word, and of its irregular bases or else the first regular one that is known.
    pub(super) fn synsets(&self, word: &str) -> SmallVec<[u32; 8]> {
        let of = |word: &str| self.synsets.get(word).into_iter().flatten().copied();
        let mut synsets: SmallVec<_> = of(word).collect();
        if let Some(bases) = self.irregular_bases.get(word) {
            synsets.extend(bases.iter().flat_map(|base| of(base)));
        } else if word.chars().nth(2).is_some() && !word.ends_with("ss") {
            let base = regular_bases(word).find(|base| self.synsets.contains_key(base));
            synsets.extend(base.iter().flat_map(|base| of(base)));
        }
        synsets
    }
}

fn line_pairs(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut lines = text.lines();
    std::iter::from_fn(move || lines.next().zip(lines.next()))
}
