//! Reading a corpus into something that can be compared.

use std::path::{Path, PathBuf};

use textgauge_core::{Mention, Result, Warning};
use textgauge_io::{Chunk, Corpus, Coverage, ReadOptions};

/// Everything that a corpus gives.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Read {
    pub(crate) systems: Vec<String>,
    pub(crate) ids: Vec<String>,
    pub(crate) groups: Vec<Option<String>>,
    /// For each segment, its hypotheses and its references.
    pub(crate) segments: Vec<(Vec<String>, Vec<String>)>,
    pub(crate) notes: Vec<String>,
    pub(crate) warnings: Vec<Warning>,
    pub(crate) coverage: Vec<Coverage>,
}

pub(crate) fn read(
    hypotheses: &[PathBuf],
    references: &[PathBuf],
    options: &ReadOptions,
) -> Result<Read> {
    let mut corpus = Corpus::open(hypotheses, references, options)?;
    let mut read = Read::default();
    for chunk in &mut corpus {
        read.add(&chunk?);
    }
    Ok(read.completed(&corpus))
}

/// The tests know options by their flags.
pub(crate) fn flag(option: &Mention) -> Option<String> {
    Some(option.flag())
}

pub(crate) fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/samples/text").join(name)
}

impl Read {
    pub(crate) fn add(&mut self, chunk: &Chunk) {
        let owned = |texts: &[&str]| texts.iter().map(|text| text.to_string()).collect();
        let batch = chunk.batch();
        for segment in 0..chunk.len() {
            self.ids.push(chunk.id(segment).into());
            self.groups.push(chunk.group(segment).map(String::from));
            let systems = 0..batch.systems();
            let hypotheses = systems.map(|system| batch.samples(segment, system).join(" + "));
            self.segments.push((hypotheses.collect(), owned(batch.references(segment))));
        }
    }

    /// With what `corpus` says after its last chunk.
    pub(crate) fn completed(self, corpus: &Corpus) -> Self {
        Self {
            systems: corpus.systems().to_vec(),
            notes: corpus.notes().iter().map(|note| note.worded(flag)).collect(),
            warnings: corpus.warnings(),
            coverage: corpus.coverage(),
            ..self
        }
    }

    /// Each segment as "hypothesis, sample + sample = reference | reference".
    pub(crate) fn texts(&self) -> Vec<String> {
        let text = |(hyps, refs): &(Vec<String>, Vec<String>)| {
            format!("{} = {}", hyps.join(", "), refs.join(" | "))
        };
        self.segments.iter().map(text).collect()
    }
}

/// Files given by name and content. Those whose name starts with "ref" are references.
pub(crate) struct Files {
    folder: tempfile::TempDir,
    hypotheses: Vec<PathBuf>,
    references: Vec<PathBuf>,
    options: ReadOptions,
}

pub(crate) fn file(name: &str, content: impl AsRef<[u8]>) -> Files {
    let folder = tempfile::tempdir().unwrap();
    let files = Files {
        folder,
        hypotheses: Vec::new(),
        references: Vec::new(),
        options: ReadOptions::default(),
    };
    files.and(name, content)
}

impl Files {
    pub(crate) fn and(mut self, name: &str, content: impl AsRef<[u8]>) -> Self {
        let path = self.path(name);
        std::fs::write(&path, content).unwrap();
        if name.starts_with("ref") { &mut self.references } else { &mut self.hypotheses }
            .push(path);
        self
    }

    pub(crate) fn with(mut self, change: impl FnOnce(&mut ReadOptions)) -> Self {
        change(&mut self.options);
        self
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(crate) fn open(&self) -> Result<Corpus> {
        Corpus::open(&self.hypotheses, &self.references, &self.options)
    }

    /// `text` without the folder's name.
    pub(crate) fn shortened(&self, text: &str) -> String {
        text.replace(&self.path("").display().to_string(), "")
    }

    #[track_caller]
    pub(crate) fn read(&self) -> Read {
        let mut found = read(&self.hypotheses, &self.references, &self.options).unwrap();
        for text in found.systems.iter_mut().chain(&mut found.notes) {
            *text = self.shortened(text);
        }
        found
    }

    #[track_caller]
    pub(crate) fn gives(self, texts: &[&str]) -> Self {
        assert_eq!(self.read().texts(), texts);
        self
    }

    #[track_caller]
    pub(crate) fn fails(self, parts: &[&str]) -> Self {
        let error = read(&self.hypotheses, &self.references, &self.options).unwrap_err();
        let error = self.shortened(&error.worded(flag).to_string());
        assert!(parts.iter().all(|part| error.contains(part)), "{error}");
        self
    }
}

pub(crate) fn gzip(content: &[u8]) -> Vec<u8> {
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut packed, content).unwrap();
    packed.finish().unwrap()
}

/// The same cases on every run.
pub(crate) fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(4);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
