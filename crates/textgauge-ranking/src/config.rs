//! The options of retrieval measures.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use textgauge_core::columns::{ColumnKind, ColumnSpec, Columns, Side};
use textgauge_core::{
    Config, Dependency, Error, Keep, MeasuredRows, Preset, RecordConfig, Result, Threads,
};

use crate::Retrieval;
use crate::measure::{Formula, Measure};

/// nDCG, MAP, MRR, precision and recall of ranked documents, as means over queries.
///
/// Documents rank by falling score, and equal scores by falling id, as in trec_eval. An unjudged
/// document is not relevant. Each score runs from 0 to 1. A query without judgments is left out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct RetrievalConfig {
    /// The scores to give: ndcg, map, mrr, p, recall, hit_rate, r_precision or bpref, each with a
    /// cutoff if you like, as in ndcg@10.
    pub measures: Vec<String>,
    /// The lowest grade that counts as relevant. nDCG uses the grades themselves.
    pub relevance_level: u32,
    /// What a document's grade is worth to nDCG.
    pub gain: Gain,
    /// What becomes of a judged query that the run lacks.
    pub missing_queries: MissingQueries,
    /// Remove unjudged documents from each ranking first.
    pub judged_only: bool,
    /// Round scores to 32 bits, so that close ones tie.
    #[schemars(extend("for_presets" = true))]
    pub single_precision: bool,
    #[doc(hidden)]
    #[serde(skip)]
    pub _extensible: textgauge_core::Extensible,
}

/// What a document's grade is worth to nDCG.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Gain {
    /// The grade, as in trec_eval.
    #[default]
    Linear,
    /// 2 to the power of the grade, less 1, as in learning to rank.
    Exponential,
}

/// What becomes of a judged query that the run lacks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum MissingQueries {
    /// It scores 0.
    #[default]
    Zero,
    /// It is left out, which rewards a system for dropping hard queries.
    Skip,
}

impl Gain {
    pub(crate) fn of(self, grade: f64) -> f64 {
        match self {
            Self::Linear => grade,
            Self::Exponential => grade.exp2() - 1.0,
        }
    }

    /// The highest grade, which keeps every sum of gains finite.
    pub(crate) fn highest_grade(self) -> f64 {
        match self {
            Self::Linear => 1e15,
            Self::Exponential => 100.0,
        }
    }
}

impl Default for RetrievalConfig {
    fn default() -> Self {
        Self::of(&["ndcg@10", "map", "mrr", "recall@100", "p@10", "r_precision"])
    }
}

impl RetrievalConfig {
    /// The default options, with these `measures`.
    pub fn of(measures: &[&str]) -> Self {
        Self {
            measures: measures.iter().map(|&name| name.into()).collect(),
            relevance_level: 1,
            gain: Gain::default(),
            missing_queries: MissingQueries::default(),
            judged_only: false,
            single_precision: false,
            _extensible: Default::default(),
        }
    }

    /// Checks the options and builds the metric.
    ///
    /// # Errors
    /// If there is no measure, one is unknown or repeated, or the relevance level is 0.
    pub fn build(&self) -> Result<Retrieval> {
        const MOST_MEASURES: usize = 1000;
        if self.measures.is_empty() {
            return Err(Error::option("measures", "must name at least one, such as ndcg@10"));
        }
        Error::check_limit("the number of measures", self.measures.len(), MOST_MEASURES)?;
        if self.relevance_level == 0 {
            return Err(Error::option("relevance_level", "must be at least 1"));
        }
        let mut measures = Vec::new();
        for name in &self.measures {
            let measure = name.parse()?;
            if measures.contains(&measure) {
                return Err(Error::option("measures", format!("has {name} twice")));
            }
            measures.push(measure);
        }
        Ok(Retrieval::new(self.clone(), measures))
    }

    /// Whether any measure's formula `is_wanted`. An unknown one may be, and gets its own error.
    fn may_use(&self, is_wanted: fn(Formula) -> bool) -> bool {
        let mut parsed = self.measures.iter().map(|name| name.parse::<Measure>().ok());
        parsed.any(|measure| measure.is_none_or(|it| is_wanted(it.formula)))
    }
}

impl Config for RetrievalConfig {
    const NAME: &'static str = "retrieval";
    const REVISION: u32 = 1;
    const PRESETS: &'static [Preset<Self>] = &[Preset {
        name: "trec-eval",
        matches: "trec_eval 9.0.8 and pytrec-eval-terrier 0.5.11",
        by_default: true,
        config: || Self {
            missing_queries: MissingQueries::Skip,
            single_precision: true,
            ..Self::default()
        },
    }];
    const DEPENDENCIES: &'static [Dependency<Self>] = &[
        Dependency::new("gain", "ndcg among the measures", |config| {
            config.may_use(|formula| formula == Formula::Ndcg)
        }),
        Dependency::new("relevance_level", "a measure other than ndcg", |config| {
            config.may_use(|formula| formula != Formula::Ndcg)
        }),
    ];
}

impl RecordConfig for RetrievalConfig {
    type Metric = Retrieval;

    const COLUMNS: &'static [ColumnSpec] = &[
        ColumnSpec::required(
            "qrels",
            Side::Gold,
            ColumnKind::ScoredIds,
            "For each query, by its id or in a list: the grade of each judged document, or the \
             ids of the relevant ones.",
        ),
        ColumnSpec::required(
            "run",
            Side::System,
            ColumnKind::ScoredIds,
            "For each query: the score of each retrieved document, or their ids, the best first.",
        ),
    ];

    fn check(&self) -> Result<()> {
        self.build().map(drop)
    }

    fn measure_columns(
        &self,
        columns: &Columns,
        keep: Keep,
        threads: Threads,
    ) -> Result<MeasuredRows<Retrieval>> {
        let metric = self.build()?;
        let qrels = columns.scored_ids("qrels")?;
        let measurements = metric.measure(qrels, columns.scored_ids("run")?, keep, threads)?;
        Ok(MeasuredRows { metric, measurements })
    }

    fn conclude(systems: &mut [(&str, MeasuredRows<Retrieval>)]) -> Result<()> {
        systems.iter().try_for_each(|(_, rows)| rows.measurements.tally.stats.check_scored())
    }
}
