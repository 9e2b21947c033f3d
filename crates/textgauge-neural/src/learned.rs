//! The metrics in which a model gives each segment one number, and the corpus score is the mean.

use std::collections::HashMap;
use std::marker::PhantomData;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use textgauge_core::{
    Batch, BlankReferences, Config, Control, Details, Error, Fixed, Inputs, Metric, Need, Result,
    ScoreKind, Segment, Signature, TextMetric, Warning, details, impl_stats, select_inputs,
    warning,
};

use crate::encoding::{Job, Key, Work, key};

/// The options of a [`Learned`] metric.
pub trait LearnedConfig: Config {
    /// What the metric takes beside the hypothesis.
    const INPUTS: Inputs;
    /// The usual lowest and highest score.
    const RANGE: (f64, f64);
}

/// A hypothesis, with what it is measured against.
#[derive(Clone, Copy, Hash)]
pub(crate) struct Case<'a> {
    pub(crate) hypothesis: &'a str,
    /// Empty for a metric that takes none.
    pub(crate) source: &'a str,
    pub(crate) references: &'a [&'a str],
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Verdict {
    pub(crate) score: f64,
    /// Whether part of a text was left out.
    pub(crate) is_cut: bool,
}

/// A model, and the way in which one metric asks it.
pub(crate) trait Judge: Send + Sync {
    /// The model's folder, or its name on the hub.
    fn model(&self) -> &str;

    /// A verdict on each of `cases`, which does not depend on the others.
    fn judge(&self, cases: &[Case], work: Work) -> Result<Vec<Verdict>>;
}

/// The metric that a [`CometConfig`](crate::CometConfig), an
/// [`EmbeddingConfig`](crate::EmbeddingConfig) or a
/// [`ConsistencyConfig`](crate::ConsistencyConfig) describes.
#[derive(Clone)]
pub struct Learned<C> {
    signature: Signature,
    kinds: [ScoreKind; 1],
    /// `None` if it only scores saved statistics.
    judge: Option<Arc<dyn Judge>>,
    job: Arc<Job>,
    config: PhantomData<fn() -> C>,
}

/// The sum of segments' scores.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct LearnedStats {
    sum: Fixed,
    segments: u64,
    /// How many have a text of which a part was left out.
    cut: u64,
    /// How many have a blank source, under a metric that takes one.
    blank_sources: u64,
}

impl_stats!(LearnedStats { sum, segments, cut, blank_sources });

/// A segment's inputs, and the verdicts on the segments around it.
#[derive(Default)]
pub struct Prepared {
    source: String,
    references: Vec<String>,
    /// Whose verdicts those are.
    judge: Option<Arc<dyn Judge>>,
    verdicts: HashMap<Key, Verdict>,
}

impl<C: LearnedConfig> Learned<C> {
    /// `signed` has the options as the signature gives them.
    pub(crate) fn new(signed: &C, judge: impl Judge + 'static) -> Self {
        Self { judge: Some(Arc::new(judge)), ..Self::without_model(signed) }
    }

    /// The metric that printed `signature`, for scoring saved statistics. It needs no model.
    ///
    /// # Errors
    /// If the signature is of another metric or an unknown revision.
    pub fn from_signature(signature: &Signature) -> Result<Self> {
        let config =
            C::from_signature(signature).ok().filter(|_| signature.revision == C::REVISION);
        let refuse = || Error::usage(format!("this version cannot reproduce {signature}"));
        Ok(Self::without_model(&config.ok_or_else(refuse)?))
    }

    fn without_model(signed: &C) -> Self {
        Self {
            signature: Signature::of(signed),
            kinds: [ScoreKind { range: C::RANGE, ..ScoreKind::fraction(C::NAME.into()) }],
            judge: None,
            job: Arc::default(),
            config: PhantomData,
        }
    }

    fn judge(&self) -> Result<&Arc<dyn Judge>> {
        let problem = "came from saved statistics, and has no model to measure with";
        self.judge.as_ref().ok_or_else(|| Error::usage(format!("this {} {problem}", C::NAME)))
    }

    fn verdicts(&self, cases: &[Case], segments: usize) -> Result<Vec<Verdict>> {
        // A matrix of pairs shows thousands of cases at once, and each holds some vectors.
        const CASES_AT_ONCE: usize = 1024;
        let judge = self.judge()?;
        let job = &*self.job;
        job.run(judge.model(), segments, |runner| {
            let mut verdicts = Vec::new();
            for cases in cases.chunks(CASES_AT_ONCE) {
                verdicts.extend(judge.judge(cases, Work { job, runner })?);
            }
            Ok(verdicts)
        })
    }
}

impl<C: LearnedConfig> Metric for Learned<C> {
    type Stats = LearnedStats;

    fn kinds(&self) -> &[ScoreKind] {
        &self.kinds
    }

    fn signature(&self) -> Signature {
        self.signature.clone()
    }

    fn value(&self, stats: &LearnedStats, _: usize) -> f64 {
        stats.sum.to_f64() / stats.segments as f64
    }

    fn details(&self, stats: &LearnedStats, _: usize) -> Details {
        details! { "cut_segments": stats.cut }
    }

    fn warnings(&self, stats: &LearnedStats) -> Vec<Warning> {
        let LearnedStats { segments, cut, blank_sources, .. } = *stats;
        let name = C::NAME;
        let blank = || {
            warning!(
                Input,
                "{blank_sources} of {segments} segments have a blank source, so their {name} means nothing"
            )
        };
        let truncation = || {
            warning!(
                Truncation,
                "{cut} of {segments} segments have a text that is longer than {name} takes; its end did not count"
            )
        };
        [(cut > 0).then(truncation), (blank_sources > 0).then(blank)]
            .into_iter()
            .flatten()
            .collect()
    }
}

impl<C: LearnedConfig> TextMetric for Learned<C> {
    const INPUTS: Inputs = C::INPUTS;

    type Prepared = Prepared;

    fn prepare(&self, segment: Segment, into: &mut Prepared) -> Result<()> {
        into.source = segment.source.unwrap_or_default().into();
        into.references = segment.references.iter().map(|&text| text.into()).collect();
        Ok(())
    }

    fn measure(&self, hypothesis: &str, prepared: &mut Prepared) -> Result<LearnedStats> {
        let references: Vec<_> = prepared.references.iter().map(String::as_str).collect();
        let case = Case { hypothesis, source: &prepared.source, references: &references };
        let judge = self.judge()?;
        let is_ours = prepared.judge.as_ref().is_some_and(|theirs| Arc::ptr_eq(theirs, judge));
        let verdict = match prepared.verdicts.get(&key(case)).filter(|_| is_ours) {
            Some(&verdict) => verdict,
            None => self.verdicts(&[case], 0)?[0],
        };
        let lacks_source = C::INPUTS.source == Need::Required && case.source.trim().is_empty();
        Ok(LearnedStats {
            sum: verdict.score.into(),
            segments: 1,
            cut: verdict.is_cut.into(),
            blank_sources: lacks_source.into(),
        })
    }

    fn blank_references(&self) -> BlankReferences {
        BlankReferences::Missing
    }

    /// Always gives a new metric, which keeps the threads of `control`.
    fn fit(&self, corpus: &Batch, control: Control) -> Result<Option<Self>> {
        Ok(Some(Self { job: Job::new(control.threads, corpus.len()).into(), ..self.clone() }))
    }

    fn is_heavy(&self) -> bool {
        true
    }

    fn preview(
        &self,
        batch: &Batch,
        segments: Range<usize>,
        prepared: &mut Prepared,
    ) -> Result<()> {
        prepared.judge = Some(self.judge()?.clone());
        prepared.verdicts.clear();
        let mut kept = vec![Vec::new(); segments.len()];
        let mut cases = Vec::new();
        for (at, kept) in segments.clone().zip(&mut kept) {
            let segment = select_inputs(self, batch.segment(at), kept)
                .map_err(|error| error.in_segment(at))?;
            let source = segment.source.unwrap_or_default();
            let case = |&hypothesis| Case { hypothesis, source, references: segment.references };
            cases.extend(batch.hypotheses(at).iter().map(case));
        }
        match self.verdicts(&cases, segments.len()) {
            Ok(verdicts) => prepared.verdicts.extend(cases.iter().map(key).zip(verdicts)),
            Err(error @ (Error::Interrupted | Error::File { .. } | Error::Io { .. })) => {
                return Err(error);
            }
            // A fault in one text is met again when its segment's turn comes, and then has its place.
            Err(_) => {}
        }
        Ok(())
    }
}
