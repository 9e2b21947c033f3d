//! Confidence intervals, paired tests and breakdowns, for any metric whose statistics add up.

mod count_table;
mod faults;
mod options;
mod parts;
pub(crate) mod pool;
mod resample;
mod sample;
mod segment_scores;
pub(crate) mod statistics;

use textgauge_text::{Tokenizer, Tokens};

use options::FEWEST_FOR_BOOTSTRAP;
pub use options::{AnalysisOptions, Test};

use crate::{
    AsControl, Batch, Direction, Error, Findings, Keep, Measured, PartScore, Result, Scores,
    System, warning,
};
use faults::FaultSigns;
use parts::{GroupNames, Part, Partition, length_key, length_name};
use resample::Resampler;
use segment_scores::{Extremes, Histogram, example};

/// The most units that the whole input, and that one group, is resampled in; see [`sample`].
const UNITS_OF_WHOLE: usize = 1 << 14;
const UNITS_OF_PART: usize = 1 << 9;

/// What is known of some segments besides their statistics. Functions take a segment's position.
#[derive(Clone, Copy)]
pub struct Segments<'a> {
    /// Their texts, if they have any.
    pub texts: Option<&'a Batch<'a>>,
    /// A segment's id.
    pub id: &'a dyn Fn(usize) -> String,
    /// A segment's group.
    pub group: &'a dyn Fn(usize) -> Option<&'a str>,
    /// What a model was asked, by the positions of the segment and the system. Examples show it.
    pub prompt: &'a dyn Fn(usize, usize) -> Option<&'a str>,
}

impl Default for Segments<'_> {
    /// Segments known only by their position, from 1.
    fn default() -> Self {
        Self { texts: None, id: &|at| (at + 1).to_string(), group: &|_| None, prompt: &|_, _| None }
    }
}

impl Segments<'_> {
    fn reference(&self, at: usize) -> Option<&str> {
        self.texts?.references(at).iter().copied().find(|text| !text.trim_start().is_empty())
    }
}

/// Sees systems' segments, all at once or chunk by chunk, and adds [`Findings`] to their scores.
/// Its memory does not grow with the number of segments.
///
/// ```
/// use textgauge::{Analysis, AnalysisOptions, Batch, Evaluator, Segments, Settings};
///
/// let mut batch = Batch::new(2, 0);
/// batch.push(["we left early", "we left early"], ["we left very early"]);
/// let options = AnalysisOptions { compare: true, ..Default::default() };
/// let evaluator = Evaluator { keep: options.needs(), ..Evaluator::new(Settings::default().build()?) };
/// let systems = evaluator.measure_batch(&batch, || Ok(()))?;
///
/// let mut analysis = Analysis::new(options)?;
/// analysis.observe(&systems, Segments::default())?;
/// let scores = analysis.finish(&systems, || Ok(()))?;
/// assert_eq!(scores[1]["bleu"].findings.inference.comparison.unwrap().p_value, 1.0);
/// # Ok::<(), textgauge::Error>(())
/// ```
pub struct Analysis {
    options: AnalysisOptions,
    /// Whether the systems of the first chunk have been checked.
    is_checked: bool,
    whole: Option<Part>,
    group_names: GroupNames,
    groups: Partition,
    lengths: Partition,
    /// For every score of the first system, then of the second.
    spreads: Vec<Spread>,
    faults: FaultSigns,
}

#[derive(Clone, Default)]
struct Spread {
    histogram: Histogram,
    worst: Extremes,
    best: Extremes,
}

impl Analysis {
    /// Checks the options.
    ///
    /// # Errors
    /// If an option is out of range, or contradicts another.
    pub fn new(options: AnalysisOptions) -> Result<Self> {
        options.check()?;
        let (group_names, groups, lengths, spreads, faults) = Default::default();
        Ok(Self {
            options,
            is_checked: false,
            whole: None,
            group_names,
            groups,
            lengths,
            spreads,
            faults,
        })
    }

    /// What was asked for.
    pub fn options(&self) -> &AnalysisOptions {
        &self.options
    }

    /// Sees the next segments. `systems` must have kept what [`AnalysisOptions::needs`] says.
    ///
    /// # Errors
    /// If a metric cannot be analysed as the options ask, or `systems` kept too little.
    pub fn observe(&mut self, systems: &[System], segments: Segments) -> Result<()> {
        let needs = self.options.needs();
        let Some(first) = systems.iter().flat_map(|system| &system.measured).next() else {
            return Ok(());
        };
        if needs == Keep::NOTHING {
            return Ok(());
        }
        if !std::mem::replace(&mut self.is_checked, true) {
            self.check(systems)?;
        }
        let all: Vec<usize> = (0..first.segments() as usize).collect();
        let units = if self.options.resamples_any() { UNITS_OF_PART } else { 1 };
        if self.options.resamples_any() {
            self.whole
                .get_or_insert_with(|| Part::new(String::new(), systems, UNITS_OF_WHOLE))
                .extend(systems, &all)?;
        }
        if self.options.by_group {
            let keys = all
                .iter()
                .map(|&at| self.group_names.key((segments.group)(at).unwrap_or_default()));
            let keys: Vec<_> = keys.collect::<Result<_>>()?;
            self.groups.extend(systems, keys.into_iter(), units, |key| {
                self.group_names.names[key].clone()
            })?;
        }
        if self.options.by_length && segments.texts.is_some() {
            let mut tokens = Tokens::default();
            let keys = all.iter().map(|&at| {
                Tokenizer::Mixed.split(segments.reference(at).unwrap_or_default(), &mut tokens);
                length_key(tokens.len())
            });
            self.lengths.extend(systems, keys, units, length_name)?;
        }
        if self.options.compare {
            self.faults.observe(systems);
        }
        if needs.values {
            self.observe_scores(systems, &segments);
        }
        Ok(())
    }

    /// Sees all segments at once. Without `ids` they are known by their position, from 1.
    ///
    /// # Errors
    /// If a metric cannot be analysed as the options ask, or `systems` kept too little.
    pub fn observe_all(
        &mut self,
        systems: &[System],
        texts: Option<&Batch>,
        ids: &[String],
        groups: &[String],
    ) -> Result<()> {
        let id = &|at: usize| ids.get(at).cloned().unwrap_or_else(|| (Segments::default().id)(at));
        let group = &|at: usize| groups.get(at).map(|it| &**it);
        self.observe(systems, Segments { texts, id, group, ..Segments::default() })
    }

    /// The scores of `systems`, which are the sums of what was observed, with their findings.
    ///
    /// # Errors
    /// If a metric cannot be analysed as the options ask, no segment was measured, or `control`
    /// stops the work.
    pub fn finish(self, systems: &[System], control: impl AsControl) -> Result<Vec<Scores>> {
        self.check(systems)?;
        let mut scores: Vec<Scores> = systems.iter().map(System::scores).collect::<Result<_>>()?;
        let options = &self.options;
        let mut resample = |part: &Part| {
            let resampler = Resampler {
                options,
                pools: &part.pools,
                segments: part.segments,
                control: control.as_control(),
            };
            let observed = resampler.observed();
            let part_score = |((inference, score), details)| PartScore {
                name: part.name.clone(),
                segments: part.segments,
                score,
                details,
                inference,
            };
            let scores = resampler.infer(&observed)?.into_iter().zip(observed);
            Ok(scores.zip(part.details(systems)).map(part_score).collect())
        };
        let [whole, groups, lengths] = [
            self.whole.iter().collect(),
            self.groups.parts().collect(),
            self.lengths.parts().collect(),
        ]
        .map(|parts: Vec<&Part>| {
            parts.into_iter().map(&mut resample).collect::<Result<Vec<Vec<PartScore>>>>()
        });
        let (whole, groups, lengths) = (whole?, groups?, lengths?);

        let mut spreads = self.spreads.into_iter();
        let metrics = systems.iter().flat_map(|system| &system.measured);
        let is_observed =
            metrics.flat_map(|metric| metric.kinds().iter().map(|_| metric.is_additive()));
        let observed = scores.iter_mut().flat_map(|scores| &mut scores.0).zip(is_observed);
        for (column, score) in
            observed.filter_map(|(score, is_observed)| is_observed.then_some(score)).enumerate()
        {
            let of =
                |parts: &[Vec<PartScore>]| parts.iter().map(|part| part[column].clone()).collect();
            let Spread { histogram, worst, best } = spreads.next().unwrap_or_default();
            score.findings = Findings {
                inference: whole.first().map(|whole| whole[column].inference).unwrap_or_default(),
                pairs: Vec::new(),
                groups: of(&groups),
                by_length: of(&lengths),
                distribution: histogram.bins(&score.kind),
                worst: worst.into_examples(),
                best: best.into_examples(),
                faults: Vec::new(),
            };
            let trusts_bootstrap =
                options.intervals || options.compare && options.test == Some(Test::Bootstrap);
            if trusts_bootstrap && score.segments < FEWEST_FOR_BOOTSTRAP {
                let mut parts = score.findings.groups.iter().chain(&score.findings.by_length);
                let has_single = score.segments == 1 || parts.any(|part| part.segments == 1);
                score.warnings.push(warning!(SmallSample, "on fewer than {FEWEST_FOR_BOOTSTRAP} segments the bootstrap understates the uncertainty{}",
                    if has_single { ", and a single segment has no interval" } else { "" }
                ));
            }
        }
        self.faults.finish(&mut scores);
        Ok(scores)
    }

    /// Refuses systems that cannot be analysed as asked.
    fn check(&self, systems: &[System]) -> Result<()> {
        if self.options.compare && systems.len() < 2 {
            return Err(Error::input("a comparison needs a baseline and at least one candidate"));
        }
        if self.options.compare {
            check_comparable(systems)?;
        }
        if !self.options.needs().stats {
            return Ok(());
        }
        let shape =
            |metric: &dyn Measured| (metric.type_id(), metric.segments(), metric.kinds().to_vec());
        let shapes = |system: &System| {
            system.measured.iter().map(|metric| shape(&**metric)).collect::<Vec<_>>()
        };
        if systems.windows(2).any(|pair| shapes(&pair[0]) != shapes(&pair[1])) {
            return Err(Error::input(
                "systems are analysed together only with the same scores on the same segments",
            ));
        }
        systems
            .iter()
            .flat_map(|system| &system.measured)
            .try_for_each(|metric| metric.check_additive("intervals, tests or groups"))
    }

    fn observe_scores(&mut self, systems: &[System], segments: &Segments) {
        let AnalysisOptions { compare, distribution, examples, .. } = self.options;
        let mut column = 0;
        for (system, System { measured, .. }) in systems.iter().enumerate() {
            for (metric, baseline) in measured.iter().zip(&systems[0].measured) {
                for (score, kind) in
                    metric.kinds().iter().enumerate().filter(|_| metric.is_additive())
                {
                    column += 1;
                    self.spreads.resize(self.spreads.len().max(column), Spread::default());
                    let Spread { histogram, worst, best } = &mut self.spreads[column - 1];
                    let values = metric.per_segment(score).unwrap_or_default();
                    if distribution {
                        values.iter().for_each(|&value| histogram.add(kind, value));
                    }
                    if score > 0 && !metric.finds_faults() || compare && system == 0 {
                        continue;
                    }
                    let before = baseline.per_segment(score).filter(|_| compare);
                    for (at, &value) in values.iter().enumerate() {
                        let before = before.as_ref().map(|values| values[at]);
                        let usual = if kind.direction == Direction::NearOne { 1.0 } else { 0.0 };
                        let gain = kind.direction.gain(value, before.unwrap_or(usual));
                        let describe = || example(segments, at, system, value, before);
                        if gain < 0.0 || !compare && !metric.finds_faults() {
                            worst.offer(examples, gain, describe);
                        } else if gain > 0.0 {
                            best.offer(examples, -gain, describe);
                        }
                    }
                }
            }
        }
    }
}

/// Refuses systems that were scored with other options. Only the system under test may differ.
fn check_comparable(systems: &[System]) -> Result<()> {
    let signature = |metric: &dyn Measured| {
        let mut signature = metric.signature();
        let entry = crate::registry::find(&signature.metric);
        let system_fields = entry.map_or(&[][..], |entry| entry.system_fields);
        signature.options.retain(|name, _| !system_fields.contains(&name.as_str()));
        signature
    };
    for candidate in &systems[1..] {
        for (own, baseline) in candidate.measured.iter().zip(&systems[0].measured) {
            let (own, baseline) = (signature(&**own), signature(&**baseline));
            if own != baseline {
                let problem = format!(
                    "scores with different signatures cannot be compared:\n  {baseline}\n  {own}"
                );
                return Err(Error::input(problem));
            }
        }
        check_same_segments(&systems[0], candidate)?;
    }
    Ok(())
}

/// Refuses systems that were scored apart, if their references differ or stand in another order.
fn check_same_segments(baseline: &System, candidate: &System) -> Result<()> {
    for (own, other) in candidate.measured.iter().zip(&baseline.measured) {
        let own = &own.provenance().traces.reference_hashes;
        let other = &other.provenance().traces.reference_hashes;
        if own.len() == other.len()
            && let Some(at) = own.iter().zip(other).position(|(own, other)| own != other)
        {
            return Err(Error::input(format!(
                "the references of {} and {} differ at index {at}, or their sources do; a paired \
                 test needs the same segments in the same order",
                baseline.name, candidate.name
            )));
        }
    }
    Ok(())
}
