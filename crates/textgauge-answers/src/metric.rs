//! The metric: verdicts as statistics that add up, and the scores that follow.

use serde::{Deserialize, Serialize};
use serde_json::json;
use textgauge_core::message::{counted, option};
use textgauge_core::{
    BlankReferences, Counts, Details, Error, Figure, Fixed, Inputs, Message, Metric, Result,
    ScoreKind, Segment, Signature, Stats, Summand, TextMetric, Warning, details, impl_stats,
    message, warning,
};

use crate::AnswerConfig;
use crate::judge::{Attempt, Judge, Judgement, Verdict};
use crate::reference::Expected;
use crate::samples::{Vote, pass_at_k};

/// A vote compares each answer with each earlier one that differs.
const LARGEST_K: usize = 4096;

/// The metric `answer`, as [`AnswerConfig`] builds it.
#[derive(Clone, Debug)]
pub struct AnswerMetric {
    signature: Signature,
    judge: Judge,
    /// In rising order.
    ks: Vec<usize>,
    /// `answer`, then pass@k for each k, then maj@k for each.
    kinds: Vec<ScoreKind>,
}

/// What [`AnswerMetric`] keeps of a problem.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct AnswerStats {
    problems: u64,
    /// For each score, the sum of the problems' values.
    sums: Counts<Fixed, 1>,
    responses: u64,
    right: u64,
    no_answer: u64,
    hedged: u64,
    unparsed: u64,
    unparsed_references: u64,
    #[serde(skip)]
    extractions: Extractions,
}

impl_stats!(AnswerStats {
    problems,
    sums,
    responses,
    right,
    no_answer,
    hedged,
    unparsed,
    unparsed_references,
    extractions,
});

/// What was taken from the texts of one problem. It is not saved, and a sum keeps none of it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Extractions {
    #[serde(skip)]
    judgements: Vec<Judgement>,
}

impl Stats for Extractions {
    fn add(&mut self, _: &Self, _: u64) {
        self.judgements.clear();
    }

    fn visit_numbers(&mut self, _: &mut impl FnMut(&mut dyn Summand)) -> bool {
        true
    }
}

impl Extractions {
    /// One figure for a single response, a list for several samples, and null for a sum.
    fn each(&self, figure: impl Fn(&Judgement) -> Figure) -> Figure {
        match &self.judgements[..] {
            [] => Figure::Null,
            [only] => figure(only),
            several => several.iter().map(figure).collect(),
        }
    }
}

/// The answers of one problem's references.
#[derive(Debug, Default)]
pub struct PreparedAnswers(Vec<Expected>);

impl AnswerMetric {
    pub(crate) fn new(config: &AnswerConfig) -> Result<Self> {
        let mut ks = config.k.clone();
        ks.iter().try_for_each(|&k| Error::check_range("k", k, 1..=LARGEST_K))?;
        ks.sort_unstable();
        if let Some(pair) = ks.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(Error::option("k", format!("has {} twice", pair[0])));
        }
        let mut kinds = vec![ScoreKind::fraction("answer".into())];
        for name in ["pass", "maj"] {
            kinds.extend(ks.iter().map(|k| ScoreKind::fraction(format!("{name}@{k}").into())));
        }
        let judge = Judge::new(config.kind, config.pattern.as_deref())?;
        Ok(Self { signature: Signature::of(config), judge, ks, kinds })
    }

    /// The verdict on one `response`, which is right if it has the answer of any of `references`.
    ///
    /// # Errors
    /// If there is no reference, or one holds no answer of the kind that the options ask for.
    pub fn judge(&self, response: &str, references: &[&str]) -> Result<Judgement> {
        let mut kept = Vec::new();
        let expected =
            self.read_references(self.blank_references().select(references, &mut kept)?)?;
        Ok(self.judge.attempt(response, &expected).into_judgement())
    }

    fn read_references(&self, references: &[&str]) -> Result<Vec<Expected>> {
        references.iter().map(|reference| self.judge.expected(reference)).collect()
    }

    fn check_enough(&self, samples: usize) -> Result<()> {
        match self.ks.last() {
            Some(&k) if k > samples => Err(Error::input(message!(
                "this problem has {}, but pass@{k} needs {k}; lower {}, or sample more",
                counted(samples, "sample"),
                option("k")
            ))),
            _ => Ok(()),
        }
    }

    /// For each k, whether the answer that most of the first k `attempts` give is right.
    fn majorities(&self, attempts: &[Attempt]) -> impl Iterator<Item = bool> {
        let mut vote = Vote::new();
        let mut counted = 0;
        self.ks.iter().map(move |&k| {
            for attempt in attempts[counted..k].iter().filter(|attempt| attempt.may_vote()) {
                vote.cast(attempt, |one, other| one.agrees_with(other));
            }
            counted = k;
            vote.winner().is_some_and(|winner| winner.verdict == Verdict::Right)
        })
    }
}

impl Metric for AnswerMetric {
    type Stats = AnswerStats;

    fn kinds(&self) -> &[ScoreKind] {
        &self.kinds
    }

    fn signature(&self) -> Signature {
        self.signature.clone()
    }

    fn value(&self, stats: &AnswerStats, score: usize) -> f64 {
        stats.sums.at(score).to_f64() / stats.problems as f64
    }

    fn details(&self, stats: &AnswerStats, _: usize) -> Details {
        details! {
            "responses": stats.responses,
            "right": stats.right,
            "no_answer": stats.no_answer,
            "hedged": stats.hedged,
            "unparsed": stats.unparsed,
        }
    }

    fn summary(&self, stats: &AnswerStats, score: usize) -> String {
        if score > 0 {
            return String::new();
        }
        let AnswerStats { right, responses, no_answer, .. } = stats;
        let mut summary = format!("{right} of {responses} right  {no_answer} with no answer");
        for (count, what) in [(stats.hedged, "hedged"), (stats.unparsed, "unparsed")] {
            if count > 0 {
                summary += &format!("  {count} {what}");
            }
        }
        summary
    }

    fn figure_names(&self) -> &'static [&'static str] {
        &["extracted", "expected", "verdict"]
    }

    fn figures(&self, stats: &AnswerStats) -> Vec<Figure> {
        let extractions = &stats.extractions;
        vec![
            extractions.each(|judgement| json!(judgement.extracted)),
            json!(extractions.judgements.first().map(|judgement| &judgement.expected)),
            extractions.each(|judgement| json!(judgement.verdict)),
        ]
    }

    fn warnings(&self, stats: &AnswerStats) -> Vec<Warning> {
        let AnswerStats { no_answer, responses, unparsed_references, problems, .. } = *stats;
        let mut warnings = Vec::new();
        if no_answer > responses / 5 && responses > 1 {
            warnings.push(warning!(
                Input,
                "no answer was found in {no_answer} of {responses} responses, which count as \
                 wrong; if they were not cut short, set {} or {}",
                option("kind"),
                option("pattern")
            ));
        }
        if unparsed_references > 0 {
            warnings.push(warning!(
                Input,
                "in {unparsed_references} of {problems} problems a reference could not be read as \
                 a formula, so only an answer that is spelled alike is right"
            ));
        }
        warnings
    }

    fn notes(&self, stats: &AnswerStats) -> Vec<Message> {
        let has_samples = stats.responses > stats.problems;
        let hint = || {
            message!(
                "answer is the mean over each problem's samples; set {} for pass@K and maj@K",
                option("k")
            )
        };
        Vec::from_iter((has_samples && self.ks.is_empty()).then(hint))
    }
}

impl TextMetric for AnswerMetric {
    const INPUTS: Inputs = Inputs::REFERENCES.and_samples();

    type Prepared = PreparedAnswers;

    fn prepare(&self, segment: Segment, into: &mut PreparedAnswers) -> Result<()> {
        into.0 = self.read_references(segment.references)?;
        Ok(())
    }

    fn measure(&self, response: &str, expected: &mut PreparedAnswers) -> Result<AnswerStats> {
        self.measure_samples(&[response], expected)
    }

    fn measure_samples(
        &self,
        samples: &[&str],
        PreparedAnswers(expected): &mut PreparedAnswers,
    ) -> Result<AnswerStats> {
        self.check_enough(samples.len())?;
        let attempts =
            Vec::from_iter(samples.iter().map(|text| self.judge.attempt(text, expected)));
        let count = |verdict| attempts.iter().filter(|attempt| attempt.verdict == verdict).count();
        let right = count(Verdict::Right);

        let mut values = vec![right as f64 / samples.len() as f64];
        for &k in &self.ks {
            values.push(pass_at_k(samples.len(), right, k)?);
        }
        values.extend(self.majorities(&attempts).map(f64::from));
        Ok(AnswerStats {
            problems: 1,
            sums: values.into_iter().map(Fixed::from).collect(),
            responses: samples.len() as u64,
            right: right as u64,
            no_answer: count(Verdict::NoAnswer) as u64,
            hedged: count(Verdict::Hedged) as u64,
            unparsed: count(Verdict::Unparsed) as u64,
            unparsed_references: expected.iter().any(|it| it.answer.is_unparsed()).into(),
            extractions: Extractions {
                judgements: attempts.into_iter().map(Attempt::into_judgement).collect(),
            },
        })
    }

    fn blank_references(&self) -> BlankReferences {
        BlankReferences::Missing
    }
}
