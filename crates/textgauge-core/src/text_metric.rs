//! Metrics that compare a hypothesis with references, and the loop that drives them.

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    AsControl, Batch, Config, Control, Error, Inputs, Keep, Measurements, Metric, Need,
    ReferenceCount, References, Result, Scores, Segment, Threads, parallel,
};

/// A metric that measures a hypothesis against the [inputs](Self::INPUTS) that it declares or, if it
/// is not [additive](Metric::is_additive), against the other hypotheses.
pub trait TextMetric: Metric + Sized {
    /// What it takes beside the hypothesis.
    const INPUTS: Inputs = Inputs::REFERENCES;

    /// One segment's inputs, tokenized and indexed, with any scratch space. A thread keeps one
    /// and reuses its buffers.
    type Prepared: Default + Send + 'static;

    /// Replaces what `into` holds with `segment`. That has the declared inputs and no others; if
    /// it needs references, there is at least one.
    ///
    /// # Errors
    /// If a text is past a limit of this metric.
    fn prepare(&self, segment: Segment<'_>, into: &mut Self::Prepared) -> Result<()>;

    /// Measures a hypothesis. It may be called many times for one [`prepare`](Self::prepare).
    ///
    /// # Errors
    /// If the hypothesis is past a limit of this metric.
    fn measure(&self, hypothesis: &str, references: &mut Self::Prepared) -> Result<Self::Stats>;

    /// For a metric that [declares samples](Inputs::and_samples): the statistics of one problem,
    /// from all that one system sampled for it, in order. There is at least one sample. The drivers
    /// call this in place of [`measure`](Self::measure), so the problem is the unit of every score,
    /// interval and test.
    ///
    /// # Errors
    /// If the samples are too few or too many for this metric, or one is past a limit.
    fn measure_samples(
        &self,
        samples: &[&str],
        references: &mut Self::Prepared,
    ) -> Result<Self::Stats> {
        match samples {
            [only] => self.measure(only, references),
            _ => Err(takes_no_samples(self)),
        }
    }

    /// What a blank reference means.
    fn blank_references(&self) -> BlankReferences;

    /// For a metric of transcripts, what it makes of their writing. Its user is then told if the two
    /// sides need cleaning to be written alike.
    fn transcript_reading(&self) -> Option<TranscriptReading> {
        None
    }

    /// Whether the metric must see all references, through [`fit`](Self::fit), before it measures.
    fn needs_fit(&self) -> bool {
        false
    }

    /// The metric fitted on the references of `corpus`; `None` if it needs no fitting.
    ///
    /// # Errors
    /// If the references are too few or too long to fit on, or `control` stops the work.
    fn fit(&self, _corpus: &Batch, _control: Control) -> Result<Option<Self>> {
        Ok(None)
    }

    /// Whether a segment is so much work that the metric itself spreads it over the threads that
    /// [`fit`](Self::fit) was given. Drivers then hand it small chunks, one at a time.
    fn is_heavy(&self) -> bool {
        false
    }

    /// Sees `segments` just before they are measured, so that it can work on them all at once.
    ///
    /// # Errors
    /// If a segment cannot be worked on; the error has its index.
    fn preview(
        &self,
        _batch: &Batch,
        _segments: Range<usize>,
        _prepared: &mut Self::Prepared,
    ) -> Result<()> {
        Ok(())
    }

    /// One score of each hypothesis against the first of `references`, then against the second,
    /// if the metric has a faster way than pair by pair. Asked with no texts, it says whether its
    /// options allow that. It may still decline some texts, as it must those that are errors.
    fn score_grid(
        &self,
        _hypotheses: &[&str],
        _references: &[&str],
        _score: usize,
    ) -> Option<Vec<f64>> {
        None
    }

    /// For a metric that is not additive: each one's statistics among all of a system's
    /// `hypotheses`. The drivers call this in place of [`measure`](Self::measure).
    ///
    /// # Errors
    /// If the metric is additive, or a hypothesis is past one of its limits.
    fn measure_together(&self, _hypotheses: &[&str]) -> Result<Vec<Self::Stats>> {
        Err(Error::usage(format!("{} needs references", self.signature().metric)))
    }
}

/// What a metric of transcripts does by itself, which cleaning must allow for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TranscriptReading {
    /// Capitals are no errors.
    pub ignores_case: bool,
    /// Nor is punctuation.
    pub ignores_punctuation: bool,
    /// `{ a / b }` in a reference is a choice.
    pub has_alternatives: bool,
}

/// The options of a [`TextMetric`].
pub trait TextConfig: Config {
    /// The metric that these options describe.
    type Metric: TextMetric;

    /// Checks the options and builds the metric.
    ///
    /// # Errors
    /// If an option is out of range or contradicts another, or a file that one names cannot be
    /// read.
    fn build(&self) -> Result<Self::Metric>;

    /// As [`build`](Self::build), for texts that pass through `clean` first. Words that an option
    /// lists must then pass through it too, or they would not be found.
    ///
    /// # Errors
    /// Those of [`build`](Self::build).
    fn build_for(&self, _clean: &dyn Fn(&str) -> String) -> Result<Self::Metric> {
        self.build()
    }

    /// Scores a corpus, where `references[i]` holds the references of `hypotheses[i]`.
    /// [`score_batch`] also takes a thread count, and can keep each segment's scores.
    ///
    /// # Errors
    /// If an option is faulty, there is no segment, the lists differ in length, or a segment has no
    /// reference or is too long.
    fn score(
        &self,
        hypotheses: &[impl AsRef<str>],
        references: &[impl References],
    ) -> Result<Scores> {
        let batch = Batch::pair(hypotheses, references)?;
        Ok(score_batch(&self.build()?, &batch, Keep::NOTHING, Threads::Auto)?.remove(0))
    }

    /// As [`score`](Self::score), for a metric that also takes the text that each hypothesis was
    /// made from.
    ///
    /// # Errors
    /// If an option is bad, the lists differ in length, or a segment has no reference.
    fn score_with_sources(
        &self,
        hypotheses: &[impl AsRef<str>],
        references: &[impl References],
        sources: &[impl AsRef<str>],
    ) -> Result<Scores> {
        let batch = Batch::pair(hypotheses, references)?.with_sources(sources)?;
        Ok(score_batch(&self.build()?, &batch, Keep::NOTHING, Threads::Auto)?.remove(0))
    }

    /// As [`score`](Self::score), where `samples[i]` lists what was sampled for problem `i`.
    ///
    /// # Errors
    /// If an option is bad, the lists differ in length, a problem has no sample or no reference,
    /// or the metric takes no samples.
    fn score_samples<S: AsRef<str>>(
        &self,
        samples: &[impl AsRef<[S]>],
        references: &[impl References],
    ) -> Result<Scores> {
        let batch = Batch::of_samples(samples, references)?;
        Ok(score_batch(&self.build()?, &batch, Keep::NOTHING, Threads::Auto)?.remove(0))
    }
}

/// What a reference that is empty or all whitespace means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum BlankReferences {
    /// It is left out if the segment has another reference.
    #[default]
    Missing,
    /// It is a reference like any other.
    Empty,
}

impl BlankReferences {
    /// The `references` that count, which may be copied to `kept`.
    ///
    /// # Errors
    /// If `references` is empty.
    #[inline]
    pub fn select<'r, 'a>(
        self,
        references: &'r [&'a str],
        kept: &'r mut Vec<&'a str>,
    ) -> Result<&'r [&'a str]> {
        if references.is_empty() {
            let problem = "there is no reference; add one, or leave the segment out";
            return Err(Error::input(problem));
        }
        if self == Self::Empty || !references.iter().any(|text| is_blank(text)) {
            return Ok(references);
        }
        kept.clear();
        kept.extend(references.iter().filter(|text| !is_blank(text)));
        if kept.is_empty() {
            kept.push("");
        }
        Ok(kept)
    }
}

#[inline]
fn is_blank(text: &str) -> bool {
    text.trim_start().is_empty()
}

/// What `metric` is to [prepare](TextMetric::prepare) of a `given` segment: its declared inputs,
/// without the blank references that do not count. The others may be copied to `kept`.
///
/// # Errors
/// If a required input is missing.
#[inline]
pub fn select_inputs<'r, 'a: 'r, M: TextMetric>(
    metric: &M,
    given: Segment<'a>,
    kept: &'r mut Vec<&'a str>,
) -> Result<Segment<'r>> {
    let mut segment: Segment<'r> = M::INPUTS.used_of(given);
    if M::INPUTS.source == Need::Required && segment.source.is_none() {
        let problem = "needs the source, which is the text that the hypothesis was made from";
        return Err(Error::input(format!("{} {problem}", metric.signature().metric)));
    }
    if M::INPUTS.needs_references() || !segment.references.is_empty() {
        segment.references = metric.blank_references().select(given.references, kept)?;
    }
    Ok(segment)
}

/// Measures some `segments` of a batch on this thread, adding to one of `systems` per system.
///
/// Inputs are prepared once for all systems, and once for a run of segments that share them.
/// A metric that is not additive takes `segments` for the whole input.
///
/// # Errors
/// If a segment lacks an input that the metric needs, or is too long. The error has its index.
pub fn measure_batch<M: TextMetric>(
    metric: &M,
    batch: &Batch,
    segments: Range<usize>,
    prepared: &mut M::Prepared,
    systems: &mut [Measurements<M::Stats>],
) -> Result<()> {
    if batch.has_samples() && !(M::INPUTS.samples && metric.is_additive()) {
        return Err(takes_no_samples(metric));
    }
    if !metric.is_additive() {
        return measure_together(metric, batch, segments, systems);
    }
    metric.preview(batch, segments.clone(), prepared)?;
    let mut kept = Vec::new();
    let mut prepared_for = None;
    let mut measure = |segment| {
        Error::check_sizes(batch.texts(segment))?;
        let given = M::INPUTS.used_of(batch.segment(segment));
        let selected = select_inputs(metric, given, &mut kept)?;
        if prepared_for.replace(given) != Some(given) {
            metric.prepare(selected, prepared)?;
        }
        let references = selected.references;
        let count = ReferenceCount { fewest: references.len(), most: references.len() };
        let blank = references.iter().all(|text| is_blank(text));
        let hypotheses = batch.hypotheses(segment);
        for (index, system) in systems.iter_mut().enumerate() {
            let stats = if M::INPUTS.samples {
                metric.measure_samples(batch.samples(segment, index), prepared)
            } else {
                metric.measure(hypotheses[index], prepared)
            };
            system.push(metric, stats?);
            if !references.is_empty() {
                system.tally.count_references(count);
                system.tally.blank_references += u64::from(blank);
            }
        }
        Ok(())
    };
    segments.into_iter().try_for_each(|at| measure(at).map_err(|e: Error| e.in_segment(at)))
}

fn takes_no_samples(metric: &impl Metric) -> Error {
    let name = metric.signature().metric;
    Error::input(format!("{name} takes one hypothesis for each segment, not several samples"))
}

fn measure_together<M: TextMetric>(
    metric: &M,
    batch: &Batch,
    segments: Range<usize>,
    systems: &mut [Measurements<M::Stats>],
) -> Result<()> {
    for at in segments.clone() {
        Error::check_sizes(batch.hypotheses(at)).map_err(|error| error.in_segment(at))?;
    }
    for (index, system) in systems.iter_mut().enumerate() {
        let hypotheses: Vec<_> = segments.clone().map(|at| batch.hypotheses(at)[index]).collect();
        for stats in metric.measure_together(&hypotheses)? {
            system.push(metric, stats);
        }
    }
    Ok(())
}

/// Scores each system of a batch, fitting the metric first if it needs that.
///
/// # Errors
/// If there is no segment, fitting fails, a segment cannot be measured, or `control` stops the
/// work.
pub fn score_batch<M: TextMetric>(
    metric: &M,
    batch: &Batch,
    keep: Keep,
    control: impl AsControl,
) -> Result<Vec<Scores>> {
    let control = control.as_control();
    let fitted = metric.fit(batch, control)?;
    let metric = fitted.as_ref().unwrap_or(metric);
    let nothing_yet = || vec![Measurements::new(keep); batch.systems()];
    let mut totals = nothing_yet();
    let (control, chunk_bytes) = parallel::plan(control, metric.is_heavy());
    parallel::run(
        control,
        batch.chunks(if metric.is_additive() { chunk_bytes } else { usize::MAX }).map(Ok),
        M::Prepared::default,
        |prepared, segments| {
            let mut systems = nothing_yet();
            measure_batch(metric, batch, segments, prepared, &mut systems)?;
            Ok(systems)
        },
        |systems| {
            totals.iter_mut().zip(&systems).for_each(|(total, chunk)| total.append(chunk));
            Ok(())
        },
    )?;
    totals.iter().map(|system| system.scores(metric)).collect()
}
