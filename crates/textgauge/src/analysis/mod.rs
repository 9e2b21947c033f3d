//! Confidence intervals, paired tests and breakdowns, for any metric whose statistics add up.

mod clusters;
mod faults;
mod histogram;
mod inference;
mod matrix;
mod options;
mod parts;
mod plan;
pub(crate) mod pool;
mod resample;
mod results;
mod sample;
mod segment_scores;
#[cfg(feature = "report")]
pub(crate) mod selection;
pub(crate) mod statistics;
mod summing;
mod weights;

use textgauge_text::{Tokenizer, Tokens};

pub use options::{AnalysisOptions, Clustering, Test};
pub use results::leaderboard_order;

use crate::{
    AsControl, Batch, Direction, Error, Evaluation, Keep, Measured, Message, Result, Scores, System,
};
use clusters::Clusters;
use faults::FaultSigns;
use histogram::Histogram;
use parts::{Chunk, GroupNames, Part, Partition, length_key, length_name};
use plan::Plan;
use results::Conclusion;
use sample::Sample;
use segment_scores::{Extremes, example};

/// The most units that the whole input, and that one group, is resampled in; see [`sample`].
const UNITS_OF_WHOLE: usize = weights::MOST_UNITS;
const UNITS_OF_PART: usize = 1 << 9;

/// With more, the most resamples could hardly show a significant difference between two of them.
const MAX_RANKED_SYSTEMS: usize = 200;

/// What is known of some segments besides their statistics. Functions take a segment's position.
#[derive(Clone, Copy)]
pub struct Segments<'a> {
    /// Their texts, if they have any.
    pub texts: Option<&'a Batch<'a>>,
    /// A segment's id.
    pub id: &'a dyn Fn(usize) -> String,
    /// A segment's group.
    pub group: &'a dyn Fn(usize) -> Option<&'a str>,
    /// The document, speaker or problem that a segment is resampled with, if the input has any.
    pub cluster: Option<&'a dyn Fn(usize) -> Option<&'a str>>,
    /// The field that gives those, for a report to name.
    pub cluster_field: Option<&'a str>,
    /// What a model was asked, by the positions of the segment and the system. Examples show it.
    pub prompt: &'a dyn Fn(usize, usize) -> Option<&'a str>,
}

impl Default for Segments<'_> {
    /// Segments known only by their position, from 1.
    fn default() -> Self {
        Self {
            texts: None,
            id: &|at| (at + 1).to_string(),
            group: &|_| None,
            cluster: None,
            cluster_field: None,
            prompt: &|_, _| None,
        }
    }
}

impl Segments<'_> {
    fn reference(&self, at: usize) -> Option<&str> {
        self.texts?.references(at).iter().copied().find(|text| !text.trim_start().is_empty())
    }

    /// The key of a segment's range of lengths. `tokens` is scratch space.
    fn length_key(&self, at: usize, tokens: &mut Tokens) -> usize {
        Tokenizer::Mixed.split(self.reference(at).unwrap_or_default(), tokens);
        length_key(tokens.len())
    }

    /// The name of that range, if the segments have texts.
    #[cfg(feature = "report")]
    fn length_range(&self, at: usize) -> Option<String> {
        self.texts.map(|_| length_name(self.length_key(at, &mut Tokens::default())))
    }
}

/// Sees systems' segments, all at once or chunk by chunk, and adds
/// [`Findings`](crate::Findings) to their scores.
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
    cluster_field: Option<String>,
    group_names: GroupNames,
    groups: Partition,
    lengths: Partition,
    /// For every score of the first system, then of the second.
    spreads: Vec<Spread>,
    faults: FaultSigns,
    /// The segments that are kept whole, if a page is to show them.
    #[cfg(feature = "report")]
    pub(crate) selection: Option<selection::Selection>,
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
            cluster_field: None,
            group_names,
            groups,
            lengths,
            spreads,
            faults,
            #[cfg(feature = "report")]
            selection: None,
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
        self.observe_next(systems, segments, false)
    }

    /// Segments that `are_all` there will be can be summed in a faster way.
    fn observe_next(
        &mut self,
        systems: &[System],
        segments: Segments,
        are_all: bool,
    ) -> Result<()> {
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
        let all = 0..first.segments() as usize;
        let resamples = self.options.resamples_any();
        let cluster =
            segments.cluster.filter(|_| resamples && self.options.clustering != Clustering::Never);
        let keys: Option<Vec<_>> =
            cluster.map(|name| all.clone().map(|at| clusters::key(name(at)?)).collect());
        let chunk = Chunk { systems, clusters: keys.as_deref() };
        if resamples {
            self.cluster_field = segments.cluster_field.map(String::from);
            let may_merge = are_all && self.whole.is_none() && keys.is_none();
            let whole =
                self.whole.get_or_insert_with(|| Part::new(String::new(), chunk, UNITS_OF_WHOLE));
            match if may_merge { Sample::of_equal_segments(systems)? } else { None } {
                Some(merged) => whole.singly = merged,
                None => whole.extend(chunk, all.clone())?,
            }
        }
        let units = if resamples { UNITS_OF_PART } else { 1 };
        if self.options.by_group {
            let keys = all
                .clone()
                .map(|at| self.group_names.key((segments.group)(at).unwrap_or_default()));
            let keys: Vec<_> = keys.collect::<Result<_>>()?;
            self.groups.extend(chunk, keys.into_iter(), units, |key| {
                self.group_names.names[key].clone()
            })?;
        }
        if self.options.by_length && segments.texts.is_some() {
            let mut tokens = Tokens::default();
            let keys = all.map(|at| segments.length_key(at, &mut tokens));
            self.lengths.extend(chunk, keys, units, length_name)?;
        }
        if self.options.compare {
            self.faults.observe(chunk);
        }
        if needs.values {
            self.observe_scores(systems, &segments);
        }
        #[cfg(feature = "report")]
        if let Some(selection) = &mut self.selection {
            selection.observe(systems, &segments);
        }
        Ok(())
    }

    /// Sees all segments at once, after which there may be no more. Without ids they are known by
    /// their position, from 1.
    ///
    /// # Errors
    /// If a metric cannot be analysed as the options ask, or the systems kept too little.
    pub fn observe_all(
        &mut self,
        systems: &[System],
        texts: Option<&Batch>,
        ids: &[String],
        groups: &[String],
    ) -> Result<()> {
        self.observe_lists(systems, texts, ids, groups, &Default::default())
    }

    /// The same for an `evaluation`, which may also have clusters.
    ///
    /// # Errors
    /// As [`observe_all`](Self::observe_all).
    pub fn observe_evaluation(
        &mut self,
        evaluation: &Evaluation,
        texts: Option<&Batch>,
    ) -> Result<()> {
        let Evaluation { systems, ids, groups, clusters, .. } = evaluation;
        self.observe_lists(systems, texts, ids, groups, clusters)
    }

    fn observe_lists(
        &mut self,
        systems: &[System],
        texts: Option<&Batch>,
        ids: &[String],
        groups: &[String],
        clusters: &crate::io::Clusters,
    ) -> Result<()> {
        let cluster = |at: usize| clusters.names.get(at).map(|it| &**it);
        let segments = Segments {
            texts,
            id: &|at| ids.get(at).cloned().unwrap_or_else(|| (Segments::default().id)(at)),
            group: &|at| groups.get(at).map(|it| &**it),
            cluster: (!clusters.names.is_empty()).then_some(&cluster),
            cluster_field: clusters.field.as_deref(),
            ..Segments::default()
        };
        self.observe_next(systems, segments, true)
    }

    fn clusters(&self) -> Option<Clusters<'_>> {
        let sample = self.whole.as_ref()?.clustered.as_ref()?;
        Some(Clusters {
            sample,
            field: self.cluster_field.as_deref(),
            clustering: self.options.clustering,
        })
    }

    /// How the observed `systems` are resampled, for a report: a line about the method, after any
    /// about clusters that go unused.
    pub fn notes(&self, systems: &[System]) -> Vec<Message> {
        let Some(whole) = &self.whole else { return Vec::new() };
        let used = self.clusters().filter(Clusters::are_used);
        let sample = used.as_ref().map_or(&whole.singly, |clusters| clusters.sample);
        let plan = Plan::of_whole(&self.options, systems, sample);
        let method = plan.describe(&self.options, used.map(|clusters| clusters.name()));
        let advice = self.clusters().and_then(|clusters| clusters.advice());
        advice.into_iter().chain([method.into()]).collect()
    }

    /// The scores of `systems`, which are the sums of what was observed, with their findings.
    ///
    /// # Errors
    /// If a metric cannot be analysed as the options ask, no segment was measured, or `control`
    /// stops the work.
    pub fn finish(self, systems: &[System], control: impl AsControl) -> Result<Vec<Scores>> {
        self.check(systems)?;
        let mut scores: Vec<Scores> = systems.iter().map(System::scores).collect::<Result<_>>()?;
        let conclusion = Conclusion {
            options: &self.options,
            systems,
            uses_clusters: self.clusters().is_some_and(|clusters| clusters.are_used()),
            control: control.as_control(),
        };
        conclusion.enter_groups(self.groups, &mut scores)?;
        conclusion.enter_lengths(self.lengths, &mut scores)?;
        if let Some(whole) = self.whole {
            conclusion.enter_whole(whole, &mut scores)?;
        }

        let metrics = systems.iter().flat_map(|system| &system.measured);
        let is_observed =
            metrics.flat_map(|metric| metric.kinds().iter().map(|_| metric.is_additive()));
        let all = scores.iter_mut().flat_map(|scores| &mut scores.0).zip(is_observed);
        let observed = all.filter_map(|(score, is_observed)| is_observed.then_some(score));
        for (score, Spread { histogram, worst, best }) in observed.zip(self.spreads) {
            score.findings.distribution = histogram.bins(&score.kind);
            score.findings.worst = worst.into_examples();
            score.findings.best = best.into_examples();
        }
        self.faults.finish(&mut scores, conclusion.uses_clusters);
        Ok(scores)
    }

    /// Refuses systems that cannot be analysed as asked.
    fn check(&self, systems: &[System]) -> Result<()> {
        if self.options.compare && systems.len() < 2 {
            return Err(Error::input("a comparison needs a baseline and at least one candidate"));
        }
        if self.options.leaderboard {
            if systems.len() < 2 {
                return Err(Error::input("a leaderboard needs at least two systems"));
            }
            Error::check_limit(
                "the number of systems on a leaderboard",
                systems.len(),
                MAX_RANKED_SYSTEMS,
            )?;
        }
        if self.options.compare || self.options.leaderboard {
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
