//! All that a front end asks for besides the scores, and the way from measurements to a report.

use std::path::PathBuf;

use textgauge_report::segments::{SegmentFormat, SegmentRows};
use textgauge_report::{Page, Report, Section, SystemScore};

use super::{Explanations, add_segment_rows, classes, explored};
use crate::external::{self, ExternalScores};
use crate::io::{Chunk, Format, ReadOptions, write_whole};
use crate::message::{option, switch};
use crate::{
    Analysis, AnalysisOptions, Batch, Clustering, Control, Error, Evaluation, Evaluator,
    Extensible, Fingerprint, Gates, Keep, Mention, Message, Metric, Result, Score, Scores,
    Settings, Shard, Signature, System, check_reproduced, fit, leaderboard_order, message,
    open_corpus,
};

/// What to find out about some scores, and which files to write.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// The intervals, tests and breakdowns to report. An HTML page gets more.
    pub analysis: AnalysisOptions,
    /// The bounds that the scores must keep to.
    pub gates: Gates,
    /// Signatures that the run must have.
    pub signatures: Vec<Signature>,
    /// Report each segment's score.
    pub per_segment: bool,
    /// Report only the scores with these names.
    pub only: Option<Vec<String>>,
    /// Print the examples of the analysis after the tables. JSON has them in any case.
    pub prints_examples: bool,
    /// Write a page here.
    pub html: Option<PathBuf>,
    /// Write the summed statistics here.
    pub stats: Option<PathBuf>,
    /// Write each segment's scores here.
    pub segments: Option<SegmentFile>,
    /// The files that are scored. No output may replace one, and they tell a shard from others.
    pub inputs: Vec<PathBuf>,
    /// Another file that no output may replace.
    pub config_file: Option<PathBuf>,
    #[doc(hidden)]
    pub _extensible: Extensible,
}

/// A file for each segment's scores.
#[derive(Clone, Debug)]
pub struct SegmentFile {
    path: PathBuf,
    format: SegmentFormat,
}

impl SegmentFile {
    /// The file at `path`, in the format that its name says.
    ///
    /// # Errors
    /// If that is a format which cannot be written.
    pub fn new(path: PathBuf) -> Result<Self> {
        let format = match Format::of_path(&path) {
            Some(Format::Csv) => SegmentFormat::Csv,
            Some(Format::Jsonl) => SegmentFormat::Jsonl,
            // A pipe or a device has no ending.
            Some(Format::Tsv) | None => SegmentFormat::Tsv,
            Some(_) => return Err(Error::usage("the name must end in .csv, .tsv or .jsonl")),
        };
        Ok(Self { path, format })
    }

    /// An empty store for its rows, which need then not be kept in the results.
    pub fn rows(&self) -> SegmentRows {
        SegmentRows::new(self.format)
    }

    fn rows_of(&self, evaluation: &Evaluation) -> Result<SegmentRows> {
        let mut rows = self.rows();
        let id = |at: usize| match evaluation.ids.get(at) {
            Some(id) => id.into(),
            None => (at + 1).to_string().into(),
        };
        add_segment_rows(&mut rows, &evaluation.systems, &id)?;
        Ok(rows)
    }
}

/// The files of hypotheses and references, and how to read them.
#[derive(Clone, Copy, Debug)]
pub struct TextFiles<'a> {
    /// One for each system.
    pub hypotheses: &'a [PathBuf],
    /// Without any, the references are fields of the hypothesis files.
    pub references: &'a [PathBuf],
    /// Their formats and fields.
    pub options: &'a ReadOptions,
}

/// Measured systems on their way to a report.
pub struct PendingReport {
    evaluation: Evaluation,
    analysis: Analysis,
    /// What saved statistics hold, if that is not just the systems of one run.
    shard: Option<Shard>,
    fingerprint: Option<Fingerprint>,
    /// What to show besides the scores.
    pub sections: Vec<Section>,
    /// The rows of [`Request::segments`], if the results do not hold them.
    pub segment_rows: Option<SegmentRows>,
    /// What lies behind the scores.
    pub explanations: Option<Explanations>,
}

/// A finished report, and what it was made from.
pub struct Concluded {
    /// What was asked for. Its messages are not yet worded for a front end.
    pub report: Report,
    /// The measurements, with the systems in the report's order.
    pub evaluation: Evaluation,
    /// How they were analysed.
    pub options: AnalysisOptions,
}

impl Concluded {
    /// The scores in the report of the system at `position`.
    pub fn scores_of(&self, position: usize) -> Scores {
        let count = |system: &System| {
            let kinds = system.measured.iter().flat_map(|metric| metric.kinds());
            let is_shown =
                |name: &str| self.report.results.iter().any(|it| it.score.kind.name == name);
            kinds.filter(|kind| is_shown(&kind.name)).count()
        };
        let systems = &self.evaluation.systems;
        let own = self.report.results.iter().skip(systems[..position].iter().map(count).sum());
        own.take(count(&systems[position])).map(|row| row.score.clone()).collect()
    }
}

impl Request {
    /// What [`analyse`](Self::analyse) needs to be kept of each segment. A caller that `streams_rows`
    /// to the file of segments itself needs less.
    pub fn keep(&self, streams_rows: bool) -> Keep {
        let needs = self.analysis_options().needs();
        Keep { values: needs.values || self.keeps_values(streams_rows), ..needs }
    }

    fn keeps_values(&self, streams_rows: bool) -> bool {
        self.per_segment || (self.segments.is_some() && !streams_rows)
    }

    fn analysis_options(&self) -> AnalysisOptions {
        let level = self.gates.worse_at_level.or(self.analysis.level);
        let asked = AnalysisOptions { level, ..self.analysis.clone() };
        if self.html.is_none() {
            return asked;
        }
        // The page shows sources and prompts, which are read only for examples.
        let examples = asked.examples.max(1);
        AnalysisOptions { intervals: true, by_length: true, distribution: true, examples, ..asked }
    }

    /// The options that a user has `given`, set to find the clusters that resampling would use. It
    /// also settles how those are used: under any `presets`, only if the user named them.
    ///
    /// # Errors
    /// If clusters are named, and nothing is resampled.
    pub fn read_options(&mut self, given: ReadOptions, presets: &[String]) -> Result<ReadOptions> {
        let resamples = self.analysis_options().resamples_any();
        let clustering = match given.cluster_field.as_deref() {
            Some("none") => Clustering::Never,
            Some(_) if !resamples => {
                return Err(Error::usage(message!(
                    "{} changes only intervals and tests; add {}",
                    option("cluster_by"),
                    switch("ci")
                )));
            }
            Some(_) => Clustering::Always,
            None if presets.is_empty() => Clustering::IfEnough,
            None => Clustering::Suggest,
        };
        self.analysis.clustering = clustering;
        let with_clusters = resamples && clustering != Clustering::Never;
        let cluster_field = given.cluster_field.filter(|_| with_clusters);
        Ok(ReadOptions { cluster_field, with_clusters, ..given })
    }

    /// Analyses systems that have kept what [`keep`](Self::keep) says, and perhaps their `texts`.
    ///
    /// # Errors
    /// If they lack what the analysis needs.
    pub fn analyse(&self, evaluation: Evaluation, texts: Option<&Batch>) -> Result<PendingReport> {
        if self.analysis.by_length && texts.is_none() {
            let flag = switch("by_length");
            return Err(Error::usage(message!("{} needs a metric of texts and references", flag)));
        }
        if self.analysis.by_group && evaluation.groups.is_empty() {
            return Err(Error::usage(message!(
                "{} needs input that has fields",
                option("group_by")
            )));
        }
        let mut analysis = self.start_analysis(false)?;
        match texts.zip(evaluation.systems.first().and_then(|system| system.measured.first())) {
            None => analysis.observe_evaluation(&evaluation, None)?,
            // Examples and pages show the texts that were scored, as they do for files.
            Some((texts, metric)) => {
                let cleaning = &metric.provenance().treatment.cleaning;
                let observe =
                    |texts: &Batch, _| analysis.observe_evaluation(&evaluation, Some(texts));
                cleaning.apply(texts, 0..texts.len()).with_texts(observe)?;
            }
        }
        Ok(PendingReport::new(evaluation, analysis))
    }

    fn start_analysis(&self, segment_values: bool) -> Result<Analysis> {
        let options = self.analysis_options();
        let segment_values = segment_values || options.segment_values;
        let mut analysis = Analysis::new(AnalysisOptions { segment_values, ..options })?;
        analysis.selection = self.html.is_some().then(Default::default);
        Ok(analysis)
    }

    /// Adds up the statistics that were saved at `paths`.
    ///
    /// # Errors
    /// If they cannot be merged, or more is asked for than sums can give.
    pub fn merge_files(&self, paths: &[PathBuf]) -> Result<PendingReport> {
        if self.keep(false) != Keep::NOTHING {
            let problem = "saved statistics are sums, which give no intervals, tests, groups or segment scores";
            return Err(Error::usage(problem));
        }
        let merged = Shard::merge_files(paths)?;
        let notes = merged.notes.iter().map(Message::from).collect();
        let evaluation =
            Evaluation { systems: merged.systems.clone(), notes, ..Evaluation::default() };
        Ok(PendingReport { shard: Some(merged), ..self.analyse(evaluation, None)? })
    }

    /// Scores files with the text metrics of `settings`, and analyses them as they stream past.
    /// `observe` sees each chunk with its measurements, and the size of all files if that is known.
    ///
    /// # Errors
    /// If the options or the files are faulty. What is bound to fail does so before any is read.
    pub fn score_texts(
        &mut self,
        mut settings: Settings,
        files: TextFiles,
        control: Control,
        mut observe: impl FnMut(&Chunk, &[System], Option<u64>) -> Result<()>,
    ) -> Result<PendingReport> {
        if files.options.has_alternatives(files.references) {
            settings.expect_alternatives();
        }
        let options = self.read_options(files.options.clone(), &settings.presets)?;
        let external = ExternalScores::of(&files.options.external)?;
        let metrics = match files.options.external.is_empty() {
            true => settings.build()?,
            false => settings.build_named()?,
        };
        let kinds = metrics.iter().flat_map(|metric| metric.kinds());
        external::check_names(kinds.clone(), &files.options.external)?;
        let kinds = kinds.chain(external.metrics().flat_map(Metric::kinds));
        self.gates.check(kinds, self.analysis.compare)?;
        let signatures = metrics.iter().map(|metric| metric.signature());
        let signatures = signatures.chain(external.metrics().map(Metric::signature));
        check_reproduced(&self.signatures, signatures, false)?;
        // The faults that a metric finds mean little without the outputs that have them.
        let finds_faults = metrics.iter().all(|it| it.nothing_yet(Keep::NOTHING).finds_faults());
        if finds_faults && !metrics.is_empty() && !self.prints_examples {
            self.analysis.examples = AnalysisOptions::USUAL_EXAMPLES.max(self.analysis.examples);
            self.prints_examples = true;
        }
        for metric in metrics.iter().filter(|_| self.stats.is_some()) {
            fit::check_shardable(&**metric, "`textgauge fit`")?;
        }
        let read =
            files.hypotheses.iter().chain(files.references).chain(&files.options.source_file);
        self.inputs.extend(read.cloned().chain(settings.named_files()));

        // A metric that describes the whole input has its segments' scores only at the end.
        let are_additive = metrics.iter().all(|metric| metric.is_additive());
        let mut segment_rows =
            self.segments.as_ref().filter(|_| are_additive).map(SegmentFile::rows);
        let holds_rows = self.segments.is_some() && !are_additive;
        let keep = Keep { values: self.keeps_values(are_additive), stats: holds_rows };
        let evaluator = Evaluator { metrics, keep };
        let mut analysis = self.start_analysis(self.segments.is_some())?;
        let options = evaluator.read_options(options, analysis.options());
        let corpus = open_corpus(
            files.hypotheses,
            files.references,
            &options,
            &settings.cleaning(),
            control,
        )?;
        if self.analysis.by_length && !corpus.has_hypotheses() {
            return Err(Error::option("by_length", "needs texts, and a file has only scores"));
        }
        let size = corpus.size_hint_bytes();
        let mut fingerprint = self.stats.is_some().then(Fingerprint::default);
        let mut evaluation =
            evaluator.analyse_files(corpus, &mut analysis, control, |chunk, systems| {
                if let Some(fingerprint) = &mut fingerprint {
                    fingerprint.add(&chunk.batch(), |at| chunk.id(at).into_owned());
                }
                if let Some(rows) = &mut segment_rows {
                    add_segment_rows(rows, systems, &|at| chunk.id(at))?;
                }
                observe(chunk, systems, size)
            })?;
        evaluation.warnings.extend(settings.warnings());
        for (name, value) in options.signed() {
            let metrics = evaluation.systems.iter_mut().flat_map(|system| &mut system.measured);
            metrics.for_each(|metric| metric.record_input(name, value.clone()));
        }
        Ok(PendingReport { fingerprint, segment_rows, ..PendingReport::new(evaluation, analysis) })
    }

    /// Resamples, checks the gates and writes the files. In those, `spell` words each option that a
    /// message names.
    ///
    /// # Errors
    /// If the run has not the wanted signatures, a gate names no score, or a file cannot be written.
    pub fn conclude(
        &self,
        pending: PendingReport,
        spell: &dyn Fn(&Mention) -> Option<String>,
        control: Control,
    ) -> Result<Concluded> {
        let PendingReport {
            mut evaluation,
            mut analysis,
            shard,
            fingerprint,
            sections,
            segment_rows,
            explanations,
        } = pending;
        let Evaluation { systems, ids, notes, warnings, .. } = &evaluation;
        let mut report = Report {
            ids: ids.clone(),
            notes: notes.clone(),
            warnings: warnings.clone(),
            significance: analysis.options().level,
            prints_examples: self.prints_examples,
            sections,
            ..Report::default()
        };
        explanations.into_iter().for_each(|explanations| explanations.finish(&mut report));
        let metrics = systems.iter().flat_map(|system| &system.measured);
        let signatures = metrics.map(|metric| metric.signature());
        report.warnings.extend(check_reproduced(&self.signatures, signatures, true)?);
        let options = analysis.options().clone();
        let selection = analysis.selection.take();
        report.notes.extend(analysis.notes(systems));
        let mut by_system = analysis.finish(systems, control)?;
        if let Some(only) = &self.only {
            let is_asked = |score: &Score| only.iter().any(|name| *name == score.kind.name);
            by_system.iter_mut().for_each(|scores| scores.0.retain(is_asked));
        }
        if !self.gates.is_empty() {
            report.gate_failures = Some(self.gates.failures(systems, &by_system, &options)?);
            report.warnings.extend(self.gates.warning(systems, &by_system));
        }
        let order = match options.leaderboard {
            true => leaderboard_order(&by_system),
            false => (0..systems.len()).collect(),
        };
        for &position in &order {
            report.add(&systems[position].name, std::mem::take(&mut by_system[position]));
        }

        // Each file is also kept from replacing one that was written before it.
        let mut spared: Vec<_> = self.inputs.iter().chain(&self.config_file).cloned().collect();
        if let Some((path, selection)) = self.html.as_ref().zip(selection) {
            let mut worded = report.clone();
            worded.word(spell);
            let page = Page {
                explorer: explored::explorer(selection, systems, control)?,
                curves: classes::plotted_curves(systems),
                inputs: spared.clone(),
            };
            despite_closed_pipe(write_whole(path, &spared, |out| worded.write_html(&page, out)))?;
            spared.push(path.clone());
        }
        if let Some(path) = &self.stats {
            let of_run = || {
                let fingerprint =
                    fingerprint.map_or_else(|| Fingerprint::of_files(&self.inputs), Ok)?;
                Shard::new(systems.clone(), fingerprint)
            };
            let mut shard = shard.map_or_else(of_run, Ok)?;
            let of_input = notes.iter().chain(warnings.iter().map(|warning| &warning.message));
            shard.notes = of_input.map(|message| message.worded(spell)).collect();
            despite_closed_pipe(shard.save(path, &spared))?;
            spared.push(path.clone());
        }
        if let Some(file) = &self.segments {
            let rows = segment_rows.map_or_else(|| file.rows_of(&evaluation), Ok)?;
            despite_closed_pipe(write_whole(&file.path, &spared, |out| rows.write(out)))?;
        }
        self.drop_unasked(&mut report);
        let systems = &mut evaluation.systems;
        *systems =
            order.into_iter().map(|position| std::mem::take(&mut systems[position])).collect();
        Ok(Concluded { report, evaluation, options })
    }

    /// Drops what was worked out only for a file.
    fn drop_unasked(&self, report: &mut Report) {
        for SystemScore { score, .. } in &mut report.results {
            let findings = &mut score.findings;
            score.per_segment.take_if(|_| !self.per_segment);
            findings.by_length.retain(|_| self.analysis.by_length);
            findings.distribution.retain(|_| self.analysis.distribution);
            findings.worst.truncate(self.analysis.examples);
            findings.best.truncate(self.analysis.examples);
        }
    }
}

impl PendingReport {
    fn new(mut evaluation: Evaluation, analysis: Analysis) -> Self {
        evaluation.warnings.extend(evaluation.systems.iter().flat_map(System::health_warnings));
        Self {
            evaluation,
            analysis,
            shard: None,
            fingerprint: None,
            sections: Vec::new(),
            segment_rows: None,
            explanations: None,
        }
    }
}

/// A file that is a pipe may lose its reader, which must not cost the other files or the gates.
pub(super) fn despite_closed_pipe(written: Result<()>) -> Result<()> {
    match written {
        Err(error) if error.is_closed_pipe() => Ok(()),
        other => other,
    }
}
