//! Statistics that grow batch by batch, and can be saved halfway.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::message::{option, switch};
use crate::{
    BuiltMetrics, Cleaning, Error, Keep, MetricChoice, Result, Signature, System, message,
    registry, reproduce,
};

/// The sum of the batches of one system so far, under metrics of any kind.
///
/// ```
/// use textgauge::{Batch, Keep, MetricChoice, Scorer, measure_few};
///
/// let built = MetricChoice { metrics: vec!["wer".into()], ..Default::default() }.build()?;
/// let mut scorer = Scorer::new(built.into(), Keep::NOTHING)?;
/// for (hypothesis, reference) in [("we sail", "we sail"), ("at moon", "at noon")] {
///     let pair = ([hypothesis], [reference]);
///     let batch = Batch::pair(&pair.0, &pair.1)?;
///     scorer.add(measure_few(&*scorer.metrics()?.metrics[0], &batch, scorer.keep())?)?;
/// }
/// assert_eq!(Scorer::restore(scorer.save())?.result()?.scores()?["wer"].score, 0.25);
/// # Ok::<(), textgauge::Error>(())
/// ```
#[derive(Clone)]
pub struct Scorer {
    choice: MetricChoice,
    /// `None` if an earlier revision of a metric measured the sums, which today's cannot go on.
    built: Option<Arc<BuiltMetrics>>,
    keep: Keep,
    total: System,
}

/// A [`Scorer`] as plain data.
#[derive(Serialize, Deserialize)]
pub struct SavedScorer {
    choice: MetricChoice,
    per_segment: bool,
    ci: bool,
    signatures: Vec<SavedSignature>,
    measurements: Vec<Value>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum SavedSignature {
    Printed(String),
    /// As release 0.1.0 saved it for labels.
    Whole(Signature),
}

impl Scorer {
    /// A scorer that has measured nothing.
    ///
    /// # Errors
    /// If a metric must see the whole input at once.
    pub fn new(built: Arc<BuiltMetrics>, keep: Keep) -> Result<Self> {
        for (metric, name) in built.metrics.iter().zip(&built.names) {
            if !metric.is_additive() {
                return Err(Error::usage(format!(
                    "{name} is no sum over segments, so it has no Scorer; give it all texts at once"
                )));
            }
            if metric.needs_fit() {
                return Err(Error::usage(message!(
                    "{name} weighs words by all references, so a Scorer needs a table that was \
                     fitted on them; pass it as {}",
                    option("table")
                )));
            }
        }
        let measured = built.metrics.iter().map(|metric| metric.nothing_yet(keep)).collect();
        let total = System { measured, ..System::default() };
        Ok(Self { choice: built.choice.clone(), built: Some(built), keep, total })
    }

    /// The metrics with which to measure the next batch.
    ///
    /// # Errors
    /// If the sums are of an earlier revision.
    pub fn metrics(&self) -> Result<&Arc<BuiltMetrics>> {
        self.built.as_ref().ok_or_else(|| {
            let measured = self.signatures().into_iter();
            let measured = measured.map(|it| format!("revision {} of {}", it.revision, it.metric));
            Error::usage(format!(
                "this scorer measured with {}, which is not all today's, so it gives its result but \
                 takes no more text; start a new one",
                measured.collect::<Vec<_>>().join(", ")
            ))
        })
    }

    /// What each batch must keep of its segments.
    pub fn keep(&self) -> Keep {
        self.keep
    }

    /// The metrics' names.
    pub fn names(&self) -> Vec<String> {
        match &self.built {
            Some(built) => built.names.iter().map(|&name| name.into()).collect(),
            None => self.signatures().into_iter().map(|signature| signature.metric).collect(),
        }
    }

    /// The sums so far.
    pub fn total(&self) -> &System {
        &self.total
    }

    /// Adds a batch that its [`metrics`](Self::metrics) have measured.
    ///
    /// # Errors
    /// If other metrics did, or its rows make a metric of records another one.
    pub fn add(&mut self, batch: System) -> Result<()> {
        self.total.absorb(batch)
    }

    /// Adds what `other` has measured.
    ///
    /// # Errors
    /// If it has other metrics or options, or has kept less of each segment.
    pub fn merge(&mut self, other: Self) -> Result<()> {
        let own = self.options_signed();
        let others = other.options_signed();
        if own != others {
            let problem =
                format!("scorers with different signatures cannot be merged:\n  {own}\n  {others}");
            return Err(Error::input(problem));
        }
        let lacking = match (self.keep, other.keep) {
            (Keep { values: true, .. }, Keep { values: false, .. }) => "per_segment",
            (Keep { stats: true, .. }, Keep { stats: false, .. }) => "ci",
            _ => return self.add(other.total),
        };
        Err(Error::input(message!("the other scorer needs {} as well", switch(lacking))))
    }

    /// The system as one call on all batches would have measured it.
    ///
    /// # Errors
    /// If there was no segment, or the options do not suit the whole input.
    pub fn result(&self) -> Result<System> {
        match &self.built {
            _ if self.total.segments() == 0 => Err(Error::no_segments()),
            Some(built) if built.of_records.is_none() => Ok(self.total.clone()),
            _ => self.total.clone().concluded(),
        }
    }

    /// Its options and its sums.
    pub fn save(&self) -> SavedScorer {
        let printed = |signature: Signature| SavedSignature::Printed(signature.to_string());
        SavedScorer {
            choice: self.choice.clone(),
            per_segment: self.keep.values,
            ci: self.keep.stats,
            signatures: self.signatures().into_iter().map(printed).collect(),
            measurements: self.total.measured.iter().map(|measured| measured.save()).collect(),
        }
    }

    /// The scorer that was saved, by this release or an earlier one.
    ///
    /// # Errors
    /// If its options now give another signature, as when a file that they name has changed.
    pub fn restore(saved: SavedScorer) -> Result<Self> {
        let SavedScorer { mut choice, per_segment, ci, signatures, measurements } = saved;
        let keep = Keep { values: per_segment, stats: ci };
        let signatures = signatures.into_iter().map(|saved| match saved {
            SavedSignature::Printed(text) => text.parse(),
            SavedSignature::Whole(signature) => Ok(signature),
        });
        let signatures: Vec<Signature> = signatures.collect::<Result<_>>()?;
        let mut is_earlier = false;
        let mut has_texts = false;
        for signature in &signatures {
            let entry = registry::find(&signature.metric)?;
            is_earlier |= signature.revision < entry.revision;
            has_texts |= entry.is_text_metric();
        }
        // The signature says what cleaning there was, whatever the default is now.
        if has_texts && choice.presets.is_empty() {
            let cleaning = Cleaning::of_signature(&signatures[0])?;
            choice.options.insert(Cleaning::OPTION.into(), cleaning.names().into());
        }
        let mut scorer = match is_earlier {
            true => Self { choice, built: None, keep, total: System::default() },
            false => Self::new(choice.recorded().build()?.into(), keep)?,
        };
        if is_earlier || !has_texts {
            scorer.total.measured =
                signatures.iter().map(reproduce::restore).collect::<Result<_>>()?;
        } else if printed(&signatures) != printed(&scorer.signatures()) {
            return Err(Error::input(format!(
                "the scorer was saved with another signature than its options give now:\n  {}\n  {}",
                printed(&signatures),
                printed(&scorer.signatures())
            )));
        }
        for (measured, saved) in scorer.total.measured.iter_mut().zip(&measurements) {
            measured.load(saved)?;
        }
        Ok(scorer)
    }

    /// Those of what has been measured, without the number of references.
    fn signatures(&self) -> Vec<Signature> {
        let signatures = self.total.measured.iter().map(|metric| metric.signature());
        signatures.map(|it| Signature { references: None, ..it }).collect()
    }

    /// What two scorers must share. A metric of records has measured nothing before its first rows.
    fn options_signed(&self) -> String {
        let of_records = self.built.as_ref().and_then(|built| built.of_records.as_ref());
        printed(&of_records.map_or_else(|| self.signatures(), |metric| vec![metric.signature()]))
    }
}

fn printed(signatures: &[Signature]) -> String {
    signatures.iter().map(Signature::to_string).collect::<Vec<_>>().join(" ")
}
