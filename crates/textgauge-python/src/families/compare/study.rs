//! Systems that were measured on the same segments, ready for any analysis.

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use textgauge::report::{Concluded, Request};
use textgauge::{AnalysisOptions, Evaluation, Evaluator, Keep, System, Test, Threads};

use crate::cache::built_for_texts;
use crate::errors::{OrRaise, keyword};
use crate::hypotheses::Hypotheses;
use crate::run::detached_on;
use crate::segments::{Arguments, References, Segments};
use crate::text_metrics::choice;
use crate::texts::segment_names;
use crate::warnings::warn;
use crate::{options, results};

#[derive(Default)]
pub(super) struct Study {
    pub(super) evaluation: Evaluation,
    /// Each system's hypotheses, and the references, unless finished results were given.
    pub(super) texts: Option<(Vec<Hypotheses>, References)>,
    pub(super) request: Request,
    pub(super) threads: Threads,
}

impl Study {
    fn of_systems(systems: Vec<System>) -> Self {
        Self { evaluation: Evaluation { systems, ..Evaluation::default() }, ..Self::default() }
    }

    fn of_texts<'py>(
        hyps: Vec<(String, Bound<'py, PyAny>)>,
        call: &Call<'py>,
        threads: Threads,
    ) -> PyResult<Self> {
        let py = call.options.py();
        let built = choice(call.metrics.as_ref(), call.preset.as_ref(), Some(&call.options))?;
        let refs = call.refs.as_ref();
        let built = built_for_texts(py, built, refs)?;
        warn(py, &built.warnings)?;
        let given = Arguments {
            hyps: &hyps[0].1,
            refs,
            reference_sets: call.reference_sets.as_ref(),
            sources: call.sources.as_ref(),
        };
        // Examples show the sources, even if no metric takes them.
        if given.sources.is_none() || call.examples == Some(0) {
            given.check_taken(&built)?;
        }
        let first = Segments::named(&hyps[0].0, given, built.inputs)?;
        first.examined_batch(py, Keep::NOTHING)?;
        let Segments { hypotheses, references, .. } = first;
        let mut outputs = vec![hypotheses];
        for (name, hyps) in &hyps[1..] {
            let hypotheses = Hypotheses::read(hyps, name, built.inputs)?;
            references.check_count(name, hypotheses.len())?;
            outputs.push(hypotheses);
        }
        let (metrics, keep) = (built.metrics.clone(), Keep { values: true, stats: true });
        let evaluator = Evaluator { metrics, keep };
        let batch = references.batch(&outputs);
        let mut systems =
            detached_on(py, threads, |control| evaluator.measure_watched(&batch, control))?;
        systems.iter_mut().zip(hyps).for_each(|(system, (name, _))| system.name = name);
        Ok(Self { texts: Some((outputs, references)), ..Self::of_systems(systems) })
    }

    fn of_results(given: Vec<(String, results::Scores)>, call: &Call<'_>) -> PyResult<Self> {
        let for_texts =
            [&call.refs, &call.reference_sets, &call.sources, &call.metrics, &call.preset];
        if for_texts.iter().any(|it| it.is_some()) || !call.options.is_empty() || call.by_length {
            return Err(PyTypeError::new_err(
                "finished results take no references, sources, metrics, preset, options or by_length",
            ));
        }
        let only: Vec<String> = given[0].1.keys().into_iter().map(String::from).collect();
        let mut clusters = given.iter().filter_map(|(_, scores)| scores.clusters());
        let names = clusters.next().unwrap_or_default().to_vec();
        if call.clusters.is_none() && clusters.any(|others| others != names) {
            return Err(PyValueError::new_err(
                "the results have different clusters; choose with clusters=",
            ));
        }
        let system = |(name, scores): (String, results::Scores)| {
            if !scores.has_intervals() {
                return Err(PyValueError::new_err(format!("{name} must be scored with ci=True")));
            }
            if scores.keys() != only {
                let problem = format!("{name} has other scores than {}", only.join(", "));
                return Err(PyValueError::new_err(problem));
            }
            Ok(System { name, ..scores.system()? })
        };
        let systems = given.into_iter().map(system).collect::<PyResult<_>>()?;
        // The metrics may have more scores than were given.
        let mut study = Self::of_systems(systems);
        study.request.only = Some(only);
        study.evaluation.clusters.names = names;
        Ok(study)
    }

    /// Whether each segment's own score is known.
    fn has_values(&self) -> bool {
        let mut metrics = self.evaluation.systems.iter().flat_map(|system| &system.measured);
        metrics.all(|metric| metric.per_segment(0).is_some())
    }

    /// Does what `request` asks with these systems.
    pub(super) fn conclude(&self, py: Python<'_>, request: &Request) -> PyResult<Concluded> {
        detached_on(py, self.threads, |control| {
            let batch = self.texts.as_ref().map(|(outputs, references)| references.batch(outputs));
            request.conclude(
                request.analyse(self.evaluation.clone(), batch.as_ref())?,
                &keyword,
                control,
            )
        })
    }
}

/// The arguments of `compare`, `leaderboard` and `analyse`, by name.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(super) struct Call<'py> {
    refs: Option<Bound<'py, PyAny>>,
    reference_sets: Option<Bound<'py, PyAny>>,
    sources: Option<Bound<'py, PyAny>>,
    metrics: Option<Bound<'py, PyAny>>,
    preset: Option<Bound<'py, PyAny>>,
    options: Bound<'py, PyDict>,
    groups: Option<Bound<'py, PyAny>>,
    clusters: Option<Bound<'py, PyAny>>,
    ids: Option<Bound<'py, PyAny>>,
    leaderboard: bool,
    significance: Option<f64>,
    by_length: bool,
    examples: Option<usize>,
    test: Option<String>,
    resamples: Option<usize>,
    seed: Option<u64>,
    threads: Option<i64>,
}

/// Measures named texts, or takes named results, and says how to analyse them.
pub(super) fn read<'py>(
    systems: Vec<(String, Bound<'py, PyAny>)>,
    call: Call<'py>,
) -> PyResult<Study> {
    let threads = options::threads(call.threads)?;
    let finished = |(name, given): &(String, Bound<'_, PyAny>)| {
        Some((name.clone(), results::Scores::given(given)?))
    };
    let finished: Vec<_> = systems.iter().filter_map(finished).collect();
    let mut study = match finished.len() {
        _ if systems.is_empty() => return Err(PyValueError::new_err("there is no system")),
        0 => Study::of_texts(systems, &call, threads)?,
        count if count == systems.len() => Study::of_results(finished, &call)?,
        _ => return Err(PyTypeError::new_err("give texts for all systems, or results for all")),
    };
    let segments = study.evaluation.systems[0].segments();
    study.evaluation.groups = segment_names("groups", call.groups.as_ref(), segments)?;
    study.evaluation.ids = segment_names("ids", call.ids.as_ref(), segments)?;
    if call.clusters.is_some() {
        study.evaluation.clusters.names =
            segment_names("clusters", call.clusters.as_ref(), segments)?;
    }
    let examples = match (call.examples, study.has_values()) {
        (None, _) if call.leaderboard => 0,
        (given, true) => given.unwrap_or(AnalysisOptions::USUAL_EXAMPLES),
        (None | Some(0), false) => 0,
        _ => return Err(PyValueError::new_err("examples need results with per_segment=True")),
    };
    study.request.prints_examples = call.examples.is_some();
    let usual = AnalysisOptions::default();
    study.request.analysis = AnalysisOptions {
        intervals: true,
        compare: study.evaluation.systems.len() > 1 && !call.leaderboard,
        leaderboard: call.leaderboard,
        level: call.significance,
        test: call.test.map(|name| name.parse::<Test>()).transpose().or_raise()?,
        resamples: call.resamples,
        seed: call.seed.unwrap_or(usual.seed),
        by_group: call.groups.is_some(),
        by_length: call.by_length,
        examples,
        ..usual
    };
    Ok(Study { threads, ..study })
}
