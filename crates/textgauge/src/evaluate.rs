//! Drives several text metrics over several systems, in memory or streamed from files.

use std::sync::Arc;

use crate::external::ExternalScores;
use crate::health::{self, FaultCounts, Watched};
use crate::io::{Chunk, Clusters, Corpus, Coverage, ReadOptions};
use crate::repeats::Regrouped;
use crate::{
    Analysis, AnalysisOptions, AnyTextMetric, AsControl, Batch, Cleaned, Cleaning, Control, Error,
    Inputs, Keep, Measured, Message, Mistake, Result, Scores, Segments, Warning, parallel, warning,
};

/// What every metric measured on one system's output.
#[derive(Clone, Default)]
pub struct System {
    /// The system's name, usually its file's.
    pub name: String,
    /// One per metric.
    pub measured: Vec<Box<dyn Measured>>,
}

impl From<Box<dyn Measured>> for System {
    /// A system without a name, measured by one metric.
    fn from(measured: Box<dyn Measured>) -> Self {
        Self { measured: vec![measured], ..Self::default() }
    }
}

impl System {
    /// How many segments were measured.
    pub fn segments(&self) -> u64 {
        self.measured.first().map_or(0, |metric| metric.segments())
    }

    /// The scores of all metrics.
    ///
    /// # Errors
    /// If no segment was measured.
    pub fn scores(&self) -> Result<Scores> {
        let by_metric: Vec<_> =
            self.measured.iter().map(|metric| metric.scores()).collect::<Result<_>>()?;
        Ok(by_metric.into_iter().flatten().collect())
    }

    /// How many of its outputs have each fault, if all were [watched](Evaluator::measure_watched).
    pub fn faults(&self) -> Option<FaultCounts> {
        let total = self.watched()?.total;
        (total.outputs() >= self.segments()).then_some(total)
    }

    /// The same for each segment, if their statistics were kept; else nothing.
    pub fn segment_faults(&self) -> &[FaultCounts] {
        let each = self.watched().map(|watched| &*watched.each);
        each.filter(|each| each.len() as u64 == self.segments()).unwrap_or_default()
    }

    fn watched(&self) -> Option<&Watched> {
        // They were put with the first metric that is measured chunk by chunk.
        Some(&self.measured.iter().find(|it| it.is_additive())?.provenance().traces.faults)
    }

    /// A warning for each fault that many of its outputs have, unless the scores show that.
    pub fn health_warnings(&self) -> Vec<Warning> {
        let is_shown = self.measured.iter().any(|metric| metric.finds_faults());
        let faults = self.faults().filter(|_| !is_shown);
        faults.map(|faults| health::warnings(&self.name, faults)).unwrap_or_default()
    }

    /// How many segments it has an output for, if those are texts from a file, or if its metric
    /// [skips](crate::Metric::skipped) the others.
    pub fn coverage(&self) -> Option<Coverage> {
        let first = self.measured.first()?;
        let of_metric = || Some(Coverage::skipping(first.skipped()?, first.segments()));
        first.provenance().traces.coverage.or_else(of_metric)
    }

    /// As [`merge`](Self::merge), where this system may not have measured anything yet.
    ///
    /// # Errors
    /// If both have measured, with other metrics or options.
    pub fn absorb(&mut self, later: Self) -> Result<()> {
        match later.segments() {
            0 => {}
            _ if self.measured.is_empty() => self.measured = later.measured,
            _ => self.merge(&later)?,
        }
        Ok(())
    }

    /// Adds the segments of `later`, which holds the same metrics.
    ///
    /// # Errors
    /// If the metrics or their signatures differ, or one is not additive.
    pub fn merge(&mut self, later: &Self) -> Result<()> {
        if self.measured.len() != later.measured.len() {
            return Err(Error::input("statistics of different metrics cannot be merged"));
        }
        self.measured.iter_mut().zip(&later.measured).try_for_each(|(own, more)| own.merge(&**more))
    }
}

/// Systems that were measured on the same segments, and what is known of those.
#[derive(Clone, Default)]
pub struct Evaluation {
    /// The systems.
    pub systems: Vec<System>,
    /// Each segment's id, if anything was kept of each segment.
    pub ids: Vec<String>,
    /// Each segment's group, if a field names one.
    pub groups: Vec<String>,
    /// Each segment's cluster, if it has any and was not analysed as it streamed past.
    pub clusters: Clusters,
    /// How the input was read.
    pub notes: Vec<Message>,
    /// Doubts about the input.
    pub warnings: Vec<Warning>,
}

/// Text metrics, and what to keep of their measurements.
#[derive(Clone)]
pub struct Evaluator {
    /// The metrics.
    pub metrics: Vec<Arc<dyn AnyTextMetric>>,
    /// What to keep of each segment.
    pub keep: Keep,
}

impl Evaluator {
    /// Keeps only corpus statistics.
    pub fn new(metrics: Vec<Arc<dyn AnyTextMetric>>) -> Self {
        Self { metrics, keep: Keep::NOTHING }
    }

    /// What the metrics take beside the hypotheses.
    pub fn inputs(&self) -> Inputs {
        Inputs::of_all(self.metrics.iter().map(|metric| metric.inputs()))
    }

    /// The options that a user has `given`, set to find what the metrics and the `analysis` take.
    pub fn read_options(&self, given: ReadOptions, analysis: &AnalysisOptions) -> ReadOptions {
        ReadOptions {
            without_references: !self.inputs().takes_references(),
            only_external: self.metrics.is_empty(),
            optional_references: !self.inputs().needs_references(),
            with_sources: self.inputs().takes_source(),
            with_samples: self.inputs().samples,
            with_prompts: analysis.examples > 0,
            ..given
        }
    }

    /// Measures each system of `batch`. The scores warn of any [`Mistake`] that its texts show,
    /// and its outputs are [watched](Self::measure_watched).
    ///
    /// # Errors
    /// If there is no segment, fitting fails, a segment cannot be measured, or `control` stops the
    /// work.
    pub fn measure_batch(&self, batch: &Batch, control: impl AsControl) -> Result<Vec<System>> {
        let mut systems = self.measure_watched(batch, control)?;
        let mistake = self.mistake_in(batch);
        for measured in systems.iter_mut().flat_map(|system| &mut system.measured) {
            measured.provenance_mut().traces.mistake = mistake;
        }
        Ok(systems)
    }

    /// As [`measure_as_given`](Self::measure_as_given), and also counts the
    /// [faults](System::faults) of the outputs, which warnings and gates go by.
    ///
    /// # Errors
    /// The same.
    pub fn measure_watched(&self, batch: &Batch, control: impl AsControl) -> Result<Vec<System>> {
        self.measure(batch, Watch::Faults, control.as_control())
    }

    /// Only measures, for a caller that knows the batch to be right or has looked for mistakes itself.
    ///
    /// # Errors
    /// If there is no segment, fitting fails, a segment cannot be measured, or `control` stops the
    /// work.
    pub fn measure_as_given(&self, batch: &Batch, control: impl AsControl) -> Result<Vec<System>> {
        self.measure(batch, Watch::Nothing, control.as_control())
    }

    fn measure(&self, batch: &Batch, watch: Watch, control: Control) -> Result<Vec<System>> {
        // Rewards ask for just the segments' scores, and repeat their references in any order.
        let may_repeat =
            self.keep == Keep::VALUES && self.metrics.iter().all(|it| it.is_additive());
        let mut systems = match may_repeat.then(|| Regrouped::of(batch)).flatten() {
            Some(regrouped) => self.measure_regrouped(&regrouped, watch, control)?,
            None => self.measure_in_order(batch, watch, control)?,
        };
        for system in &mut systems {
            for (measured, metric) in system.measured.iter_mut().zip(&self.metrics) {
                measured.provenance_mut().traces.identify(batch, metric.inputs(), self.keep.stats);
            }
        }
        Ok(systems)
    }

    fn measure_regrouped(
        &self,
        regrouped: &Regrouped,
        watch: Watch,
        control: Control,
    ) -> Result<Vec<System>> {
        let systems = self.measure_in_order(&regrouped.batch, watch, control);
        let mut systems = systems.map_err(|error| regrouped.blame(error))?;
        for measured in systems.iter_mut().flat_map(|system| &mut system.measured) {
            measured.reorder_values(&regrouped.origins);
        }
        Ok(systems)
    }

    fn measure_in_order(
        &self,
        batch: &Batch,
        watch: Watch,
        control: Control,
    ) -> Result<Vec<System>> {
        let fitted = Fitted { watch, ..self.fit(batch, control)? };
        let mut totals = Vec::new();
        let (control, chunk_bytes) = self.plan(control);
        parallel::run(
            control,
            batch.chunks(chunk_bytes).map(Ok),
            || (),
            |(), segments| fitted.measure(&self.cleaning().apply(batch, segments), batch.systems()),
            |systems| add_up(&mut totals, systems),
        )?;
        fitted.complete(totals)
    }

    fn mistake_in(&self, batch: &Batch) -> Option<Mistake> {
        Mistake::find(batch).filter(|_| self.inputs().takes_references())
    }

    /// Measures each system of `corpus`. Memory stays constant unless segments are kept or a
    /// metric must see them all. `observe` sees each chunk in order, with the measurements of the
    /// additive metrics.
    ///
    /// # Errors
    /// If a file is faulty, a segment cannot be measured, `observe` fails, or `control` stops the
    /// work. A fault in a segment names its file and line.
    pub fn measure_files(
        &self,
        corpus: Corpus,
        control: impl AsControl,
        observe: impl FnMut(&Chunk, &[System]) -> Result<()>,
    ) -> Result<Evaluation> {
        self.analyse_files(
            corpus,
            &mut Analysis::new(AnalysisOptions::default())?,
            control,
            observe,
        )
    }

    /// Like [`measure_files`](Self::measure_files), and shows each chunk to `analysis`. What only
    /// the analysis needs of a segment is dropped with its chunk.
    ///
    /// # Errors
    /// If a file is faulty, a segment cannot be measured, `observe` fails, or `control` stops the
    /// work. A fault in a segment names its file and line.
    pub fn analyse_files(
        &self,
        mut corpus: Corpus,
        analysis: &mut Analysis,
        control: impl AsControl,
        mut observe: impl FnMut(&Chunk, &[System]) -> Result<()>,
    ) -> Result<Evaluation> {
        let control = control.as_control();
        let names = corpus.systems().to_vec();
        let external = ExternalScores::of(corpus.external())?;
        let has_hypotheses = corpus.has_hypotheses();
        let needs_fit =
            self.metrics.iter().any(|metric| metric.needs_fit() || !metric.is_additive());
        let mut held = Vec::new();
        if needs_fit {
            let hold = |chunk, ()| {
                held.push(chunk);
                Ok(())
            };
            corpus.work_through(control, |_| Ok(()), hold)?;
        }
        let mut fitted = Chunk::as_one_batch(&held, |corpus| self.fit(corpus, control))?;
        let needs = analysis.options().needs();
        let has_figures = |metric: &Arc<dyn AnyTextMetric>| {
            !metric.nothing_yet(Keep::NOTHING).figure_names().is_empty()
        };
        let needs_figures =
            analysis.options().segment_values && self.metrics.iter().any(has_figures);
        fitted.keep = Keep {
            values: self.keep.values || needs.values,
            stats: self.keep.stats || needs.stats || needs_figures,
        };

        let measure = |chunk: &mut Chunk| {
            let batch = chunk.batch();
            let cleaned = self.cleaning().apply(&batch, 0..batch.len());
            let systems = fitted.measure(&cleaned, batch.systems());
            let mut systems = systems.map_err(|error| chunk.locate(error))?;
            let added = external.add_to(&mut systems, chunk, fitted.keep);
            added.map_err(|error| chunk.locate(error))?;
            // Examples and explanations show the texts that were scored.
            let changes = match self.inputs().unclosed_reasoning {
                true => cleaned.with_unclosed_reasoning().into_owned().into_changes(),
                false => cleaned.into_changes(),
            };
            chunk.rewrite(changes);
            Ok(systems)
        };
        let mut evaluation = Evaluation::default();
        let mut collect = |chunk: Chunk, mut systems: Vec<System>| {
            systems.iter_mut().zip(&names).for_each(|(system, name)| system.name.clone_from(name));
            if self.keep != Keep::NOTHING {
                evaluation.ids.extend((0..chunk.len()).map(|at| chunk.id(at).into_owned()));
                evaluation
                    .groups
                    .extend((0..chunk.len()).filter_map(|at| chunk.group(at)).map(String::from));
            }
            if needs != Keep::NOTHING {
                let texts = has_hypotheses.then(|| chunk.batch());
                let cluster = |at| chunk.cluster(at);
                let segments = Segments {
                    cluster: chunk.cluster_field().is_some().then_some(&cluster),
                    cluster_field: chunk.cluster_field(),
                    texts: texts.as_ref(),
                    id: &|at| chunk.id(at).into_owned(),
                    group: &|at| chunk.group(at),
                    prompt: &|at, system| chunk.prompt(at, system),
                };
                analysis.observe(&systems, segments)?;
            }
            if evaluation.systems.is_empty() {
                // The readers refuse printed lists, except in files where such a text is meant.
                let is_doubtful = |it: &Mistake| !matches!(it, Mistake::PrintedLists(_));
                let mistake = self.mistake_in(&chunk.batch()).filter(is_doubtful);
                evaluation.warnings.extend(mistake.map(Mistake::warning));
            }
            observe(&chunk, &systems)?;
            systems
                .iter_mut()
                .flat_map(|system| &mut system.measured)
                .for_each(|metric| metric.retain(self.keep));
            add_up(&mut evaluation.systems, systems)
        };
        if needs_fit || self.is_heavy() {
            // Reading is done, or takes no time beside the work.
            parallel::run(
                self.plan(control).0,
                held.into_iter().map(Ok).chain(&mut corpus),
                || (),
                |(), mut chunk| Ok((measure(&mut chunk)?, chunk)),
                |(systems, chunk)| collect(chunk, systems),
            )?;
        } else {
            corpus.work_through(control, measure, collect)?;
        }
        evaluation.systems = fitted.complete(evaluation.systems)?;
        for (system, coverage) in evaluation.systems.iter_mut().zip(corpus.coverage()) {
            if let Some(first) = system.measured.first_mut() {
                first.provenance_mut().traces.coverage = Some(coverage);
            }
        }
        evaluation.notes = corpus.notes();
        evaluation.warnings.extend(corpus.warnings());
        evaluation.warnings.extend(self.unused_inputs(&corpus, analysis.options()));
        Ok(evaluation)
    }

    /// A warning for each input of `corpus` that no metric takes and no example shows.
    fn unused_inputs(&self, corpus: &Corpus, analysis: &AnalysisOptions) -> Vec<Warning> {
        let mut warnings = Vec::new();
        if corpus.has_references() && !self.inputs().takes_references() {
            warnings.push(warning!(Option, "the references went unused: these metrics take none"));
        }
        if corpus.has_sources() && !self.inputs().takes_source() && analysis.examples == 0 {
            warnings.push(warning!(Option, "the sources went unused: these metrics take none"));
        }
        warnings
    }

    /// The cleaning that a chunk gets once for all metrics, which nearly always share it.
    fn cleaning(&self) -> Cleaning {
        self.metrics.first().map_or(Cleaning::None, |metric| metric.cleaning())
    }

    fn plan<'c>(&self, control: Control<'c>) -> (Control<'c>, usize) {
        parallel::plan(control, self.is_heavy())
    }

    fn is_heavy(&self) -> bool {
        self.metrics.iter().any(|metric| metric.is_heavy())
    }

    fn fit(&self, corpus: &Batch, control: Control) -> Result<Fitted> {
        let mut fitted = Fitted { keep: self.keep, ..Fitted::default() };
        for (position, metric) in self.metrics.iter().enumerate() {
            let metric = metric.fit(corpus, control)?.unwrap_or_else(|| metric.clone());
            if metric.is_additive() {
                fitted.additive.push(metric);
            } else {
                let cleaned = metric.cleaning().apply(corpus, 0..corpus.len());
                fitted.finished.push((position, metric.measure(&cleaned, self.keep)?));
            }
        }
        Ok(fitted)
    }
}

/// Measures a few segments with one `metric` that needs no fitting, on this thread. It gives what
/// [`Evaluator::measure_batch`] gives for the first system, with less to set up.
///
/// # Errors
/// If the metric refuses a segment.
pub fn measure_few(metric: &dyn AnyTextMetric, batch: &Batch, keep: Keep) -> Result<System> {
    let mut measured = metric.measure(&metric.cleaning().apply(batch, 0..batch.len()), keep)?;
    measured.truncate(1);
    for first in &mut measured {
        first.provenance_mut().traces.identify(batch, metric.inputs(), keep.stats);
    }
    Ok(System { measured, ..System::default() })
}

/// What is looked for beside the metrics.
#[derive(Clone, Copy, Default, PartialEq)]
enum Watch {
    #[default]
    Faults,
    Nothing,
}

/// What is left to do, chunk by chunk, once the metrics have seen the whole input.
#[derive(Default)]
struct Fitted {
    additive: Vec<Arc<dyn AnyTextMetric>>,
    keep: Keep,
    watch: Watch,
    /// Each other metric's position among all, and what it measured on each system.
    finished: Vec<(usize, Vec<Box<dyn Measured>>)>,
}

impl Fitted {
    fn measure(&self, segments: &Cleaned, systems: usize) -> Result<Vec<System>> {
        let mut systems = vec![System::default(); systems];
        for metric in &self.additive {
            let by_system = metric.measure(segments, self.keep)?;
            systems
                .iter_mut()
                .zip(by_system)
                .for_each(|(system, measured)| system.measured.push(measured));
        }
        if self.watch == Watch::Faults {
            segments.with_unclosed_reasoning().with_texts(|batch, segments| {
                let firsts = systems.iter_mut().filter_map(|system| system.measured.first_mut());
                for (system, first) in firsts.enumerate() {
                    first.provenance_mut().traces.faults =
                        Watched::of(batch, segments.clone(), system, self.keep);
                }
                Ok(())
            })?;
        }
        Ok(systems)
    }

    /// Puts the finished metrics among the `totals` of the additive ones.
    fn complete(self, mut totals: Vec<System>) -> Result<Vec<System>> {
        for (position, by_system) in self.finished {
            for (system, measured) in totals.iter_mut().zip(by_system) {
                system.measured.insert(position, measured);
            }
        }
        if totals.is_empty() { Err(Error::no_segments()) } else { Ok(totals) }
    }
}

fn add_up(totals: &mut Vec<System>, chunk: Vec<System>) -> Result<()> {
    if totals.is_empty() {
        *totals = chunk;
        return Ok(());
    }
    totals.iter_mut().zip(&chunk).try_for_each(|(total, more)| total.merge(more))
}
