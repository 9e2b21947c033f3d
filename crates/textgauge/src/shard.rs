//! Statistics saved from a part of the input, to be merged with those of the other parts.

use std::fmt::Display;
use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use crate::message::option;
use crate::{
    Batch, Error, Keep, Measured, Result, SavedFormat, Signature, System, message, registry,
    reproduce,
};

const FORMAT: SavedFormat = SavedFormat {
    name: "file of statistics",
    version: 1,
    remedy: || message!("write one with {}", option("save_stats")),
};

/// The sums of some segments for each system, and which inputs they came from.
#[derive(Clone)]
pub struct Shard {
    /// The systems. Shards pair them by position, since each names them after its own files.
    pub systems: Vec<System>,
    /// What each run said of its input, such as how many segments it left out.
    pub notes: Vec<String>,
    /// One fingerprint for each run that went into the sums.
    sources: Vec<String>,
}

/// A hash of the segments of a run, by which the same shard is known again.
#[derive(Clone, Default)]
pub struct Fingerprint(Option<Box<Xxh3>>);

impl Fingerprint {
    /// The fingerprint of a part that `name` tells from all others, even from one with equal texts.
    pub fn of_name(name: &str) -> Self {
        let mut hash = Box::<Xxh3>::default();
        hash.update(name.as_bytes());
        Self(Some(hash))
    }

    /// The fingerprint of the content of `files`, unless one is a pipe or a folder.
    ///
    /// # Errors
    /// If a file cannot be read.
    pub fn of_files(files: &[PathBuf]) -> Result<Self> {
        if !files.iter().all(|path| path.is_file()) {
            return Ok(Self::default());
        }
        let mut hash = Box::<Xxh3>::default();
        for path in files {
            let size = File::open(path).and_then(|mut file| std::io::copy(&mut file, &mut hash));
            hash.update(&size.map_err(|cause| Error::io(path.display(), cause))?.to_le_bytes());
        }
        Ok(Self(Some(hash)))
    }

    /// Adds the next segments, whose ids `id` gives.
    pub fn add(&mut self, batch: &Batch, id: impl Fn(usize) -> String) {
        let hash = self.0.get_or_insert_default();
        for segment in 0..batch.len() {
            // Neither byte occurs in UTF-8.
            for text in batch.texts(segment).iter().copied().chain([&*id(segment)]) {
                hash.update(text.as_bytes());
                hash.update(&[0xFE]);
            }
            hash.update(&[0xFF]);
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    /// Of the JSON of the other fields.
    checksum: String,
    sources: Vec<String>,
    notes: Vec<String>,
    systems: Vec<SavedSystem>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedSystem {
    name: String,
    /// Each metric's signature and statistics.
    metrics: Vec<(String, Value)>,
}

fn hash_of(content: &impl Serialize) -> String {
    format!("{:032x}", xxh3_128(&serde_json::to_vec(content).expect("it is plain data")))
}

fn saved_systems(systems: &[System]) -> Vec<SavedSystem> {
    let saved = |system: &System| SavedSystem {
        name: system.name.clone(),
        metrics: system
            .measured
            .iter()
            .map(|metric| (metric.signature().to_string(), metric.save()))
            .collect(),
    };
    systems.iter().map(saved).collect()
}

/// A checksum shows that a file is as it was written, but not that what wrote it made sense.
fn senseless(cause: impl Display) -> Error {
    Error::input(format!("the saved statistics are damaged: {cause}"))
}

/// Refuses counts that no run reaches, as metrics add theirs up without regard for overflow.
fn check_counts(statistics: &Value) -> Result<()> {
    const MOST: u64 = 1 << 53;
    // The numbers in lists are left alone, since a label may be any.
    let Value::Object(fields) = statistics else { return Ok(()) };
    fields.iter().try_for_each(|(name, value)| match value.as_u64() {
        Some(count @ MOST..) => Err(senseless(format!("they hold the count {count} for {name:?}"))),
        _ => check_counts(value),
    })
}

/// Refuses sums that give no number as a score, unless the metric says why.
fn check_scores(metric: &dyn Measured) -> Result<()> {
    let is_explained = |value| metric.warnings().iter().any(|warning| warning.explains(value));
    for (score, kind) in metric.kinds().iter().enumerate().filter(|_| metric.segments() > 0) {
        let value = metric.value(score);
        if !value.is_finite() && !is_explained(value) {
            return Err(senseless(format!("they give no {}", kind.name)));
        }
    }
    Ok(())
}

impl Shard {
    /// The shard of one run. If `fingerprint` is empty, the shard is known by its statistics and the
    /// segments that they came from or, where those left no trace, by its systems' names.
    ///
    /// # Errors
    /// If a metric is not additive.
    pub fn new(mut systems: Vec<System>, fingerprint: Fingerprint) -> Result<Self> {
        for metric in systems.iter_mut().flat_map(|system| &mut system.measured) {
            metric.check_additive("saved statistics")?;
            metric.retain(Keep::NOTHING);
        }
        let source = fingerprint.0.map(|hash| format!("{:032x}", hash.digest128()));
        let source = source.unwrap_or_else(|| {
            let mut saved = saved_systems(&systems);
            let mut metrics = systems.iter().flat_map(|system| &system.measured);
            if metrics.all(|metric| metric.provenance().traces.opening.is_some()) {
                saved.iter_mut().for_each(|system| system.name.clear());
            }
            hash_of(&saved)
        });
        let first = systems.iter().flat_map(|system| &system.measured).next();
        let call = first.and_then(|metric| metric.provenance().traces.call);
        let sources = [source].into_iter().chain(call.map(|call| format!("{call:016x}"))).collect();
        Ok(Self { notes: Vec::new(), sources, systems })
    }

    /// Writes it as JSON, with a format version and a checksum.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn write(&self, out: impl Write) -> std::io::Result<()> {
        let (sources, notes) = (self.sources.clone(), self.notes.clone());
        let systems = saved_systems(&self.systems);
        FORMAT.write(
            &Saved { checksum: hash_of(&(&sources, &notes, &systems)), sources, notes, systems },
            out,
        )
    }

    /// Reads what [`write`](Self::write) wrote to `file`.
    ///
    /// # Errors
    /// If `text` is damaged, is of another format or version, or holds a metric that this build
    /// lacks.
    pub fn parse(text: &str, file: impl Display) -> Result<Self> {
        let Saved { checksum, sources, notes, systems } = FORMAT.parse(text, &file)?;
        if checksum != hash_of(&(&sources, &notes, &systems)) {
            return Err(FORMAT.damaged(file, "its checksum is wrong"));
        }
        let load = |(signature, statistics): (String, Value)| {
            let mut metric = reproduce::restore(&signature.parse::<Signature>()?)?;
            check_counts(&statistics)?;
            metric.load(&statistics)?;
            check_scores(&*metric)?;
            Ok(metric)
        };
        let system = |SavedSystem { name, metrics }| {
            Ok(System { name, measured: metrics.into_iter().map(load).collect::<Result<_>>()? })
        };
        let systems = systems.into_iter().map(system).collect::<Result<_>>();
        Ok(Self {
            systems: systems.map_err(|error| Error::file(file, None, error))?,
            notes,
            sources,
        })
    }

    /// Adds the segments of `other`. An error leaves this shard unfit for use.
    ///
    /// # Errors
    /// If `other` holds the same segments, or other systems, metrics or options.
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        if other.sources.iter().any(|source| self.sources.contains(source)) {
            return Err(Error::input(
                "its segments are already in an earlier shard; give each shard once",
            ));
        }
        if self.systems.len() != other.systems.len() {
            let (own, others) = (self.systems.len(), other.systems.len());
            return Err(Error::input(format!(
                "it has {others} systems, but the shards before it have {own}"
            )));
        }
        for (own, more) in self.systems.iter().zip(&other.systems) {
            if own.name != more.name && self.systems.iter().any(|system| system.name == more.name) {
                return Err(Error::input(
                    "its systems are in another order than in the shards before it",
                ));
            }
        }
        self.sources.extend_from_slice(&other.sources);
        self.notes.extend_from_slice(&other.notes);
        for (own, more) in self.systems.iter_mut().zip(&other.systems) {
            own.merge(more)?;
            for metric in &own.measured {
                // The others notice an overflow themselves, and a curve would be sorted each time.
                if registry::find(&metric.signature().metric)?.is_text_metric() {
                    check_scores(&**metric)?;
                }
            }
        }
        Ok(())
    }
}

#[cfg(all(test, feature = "edit", feature = "overlap"))]
mod tests {
    use serde_json::json;

    use super::*;

    /// The shard of one pair, with `value` at `place` in its sums, and the checksum to match.
    fn forged(metric: &str, place: &str, value: Value) -> Result<Shard> {
        let (metric, batch) = (registry::find(metric)?, Batch::pair(&["a b"], &["a c"])?);
        let metric = metric.build(&[], &Default::default())?;
        let mut measured = crate::measure_few(&*metric, &batch, Keep::NOTHING)?.measured;
        let mut saved = measured[0].save();
        *saved["tally"]["stats"].pointer_mut(place).unwrap() = value;
        measured[0].load(&saved)?;
        let (system, mut text) = (System { name: "system".into(), measured }, Vec::new());
        Shard::new(vec![system], Fingerprint::default())?.write(&mut text).unwrap();
        Shard::parse(str::from_utf8(&text).unwrap(), "file")
    }

    #[test]
    fn senseless_sums_are_refused_whatever_the_checksum() {
        let large = |less: i128| forged("rouge", "/sums/0", json!((i128::MAX - less).to_string()));
        for (refused, words) in [
            (forged("wer", "/counts/hits", json!(u64::MAX)).err(), "they hold the count"),
            (forged("rouge", "/segments", json!(0)).err(), "they give no rouge1"),
            (large(0).unwrap().merge(&large(1).unwrap()).err(), "they give no rouge1"),
        ] {
            let message = refused.unwrap().to_string();
            assert!(message.contains(words), "{message}");
        }
    }
}
