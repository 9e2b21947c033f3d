//! The flags that every scoring command shares, and the way from measurements to the screen.

use std::io::{self, BufWriter, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;

use textgauge::message::{option, switch};
use textgauge::report::segments::SegmentRows;
use textgauge::report::{
    Explanations, Report, Section, Style, SystemScore, add_analysed, printable, save_html,
};
use textgauge::{
    Analysis, AnalysisOptions, AnyTextMetric, Control, Error, Evaluation, Fingerprint, Keep,
    Mention, Result, Shard, Signature, System, Warning, check_reproduced, fit, message,
};

use crate::analysis::AnalysisArgs;
use crate::duties::despite_closed_pipe;
use crate::export::{ExportArgs, in_existing_folder};
use crate::wording::{self, Wording};
use crate::{Collected, Outcome};

/// The flags of any command that prints results, whether or not they are scores of segments.
#[derive(Args, Clone, Debug, Default)]
pub(crate) struct RunArgs {
    /// Print JSON, with unscaled scores at full precision
    #[arg(long, help_heading = "Output")]
    pub(crate) json: bool,
    /// Use at most this many threads [default: all cores for large input]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

#[derive(Args, Clone, Debug, Default)]
pub(crate) struct OutputArgs {
    #[command(flatten)]
    run: RunArgs,
    /// Also give each segment's score
    #[arg(long, help_heading = "Output")]
    per_segment: bool,
    #[command(flatten)]
    export: ExportArgs,
    /// Write a report with intervals, plots and the worst segments, as one file that works offline
    #[arg(long, value_name = "FILE", help_heading = "Output", value_parser = in_existing_folder())]
    html: Option<PathBuf>,
    /// Write the summed statistics, which `textgauge merge` adds to those of other shards
    #[arg(long, value_name = "FILE", help_heading = "Output", value_parser = in_existing_folder())]
    save_stats: Option<PathBuf>,
    /// Read metrics, options, gates and any other flag from a TOML file; flags win over it
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Run with exactly the options of a printed signature; give it once for each metric
    #[arg(long = "signature", value_name = "TEXT")]
    signatures: Vec<Signature>,
    /// Hand the results to the caller of `score_files`, and print nothing
    #[arg(long, hide = true)]
    collect: bool,
    #[command(flatten)]
    analysis: AnalysisArgs,
    /// Set by a command that lacks flags for the options of its metrics.
    #[arg(skip)]
    pub(crate) wording: Option<Wording>,
}

/// What a command has made of the segments besides their scores.
#[derive(Default)]
pub(crate) struct Gathered {
    pub(crate) sections: Vec<Section>,
    /// The rows for `--save-segments`, if the results do not hold them.
    pub(crate) segment_rows: Option<SegmentRows>,
    pub(crate) explanations: Option<Explanations>,
}

impl From<Vec<Section>> for Gathered {
    fn from(sections: Vec<Section>) -> Self {
        Self { sections, ..Self::default() }
    }
}

impl OutputArgs {
    pub(crate) fn group_field(&self) -> Option<String> {
        self.analysis.group_by.clone()
    }

    pub(crate) fn saves_stats(&self) -> bool {
        self.save_stats.is_some()
    }

    /// Whether `--per-segment` is given. Unless the output is JSON, the caller then prints the rows
    /// as they come, and nothing is kept for them.
    pub(crate) fn take_segment_rows(&mut self) -> bool {
        if self.run.json { self.per_segment } else { std::mem::take(&mut self.per_segment) }
    }

    /// What [`present`](Self::present) needs to be kept of each segment.
    pub(crate) fn keep(&self) -> Keep {
        self.keep_beside(&Gathered::default())
    }

    /// The same, less what is `gathered` as the segments pass.
    pub(crate) fn keep_beside(&self, gathered: &Gathered) -> Keep {
        let needs = self.analysis_options().needs();
        Keep { values: needs.values || self.keep_in_results(gathered).values, ..needs }
    }

    /// What must be kept of each segment even if the analysis and `gathered` see them as they pass.
    pub(crate) fn keep_in_results(&self, gathered: &Gathered) -> Keep {
        let for_file = self.export.needs_segments() && gathered.segment_rows.is_none();
        Keep { values: self.per_segment || for_file, stats: false }
    }

    /// Starts to gather what need not be kept in the results of `metrics`. One that describes the
    /// whole input has its segments' scores only at the end.
    pub(crate) fn gather(&self, metrics: &[Arc<dyn AnyTextMetric>]) -> Gathered {
        let are_additive = metrics.iter().all(|metric| metric.is_additive());
        let segment_rows = self.export.segment_rows().filter(|_| are_additive);
        Gathered { segment_rows, ..Gathered::default() }
    }

    pub(crate) fn style(&self) -> Style {
        if self.run.json { Style::Json } else { self.export.table_style() }
    }

    pub(crate) fn analysis(&self) -> Result<Analysis> {
        let segment_values = self.export.needs_segments();
        Analysis::new(AnalysisOptions { segment_values, ..self.analysis_options() })
    }

    fn analysis_options(&self) -> AnalysisOptions {
        self.analysis.options(self.html.is_some())
    }

    /// Refuses what is bound to fail once the input has been scored with `metrics`.
    pub(crate) fn check_before_reading(&self, metrics: &[Arc<dyn AnyTextMetric>]) -> Result<()> {
        let options = self.analysis_options();
        self.analysis
            .gates()?
            .check(metrics.iter().flat_map(|metric| metric.kinds()), options.compare)?;
        check_reproduced(&self.signatures, metrics.iter().map(|metric| metric.signature()), false)?;
        let mut saved = metrics.iter().filter(|_| self.saves_stats());
        saved.try_for_each(|metric| fit::check_shardable(&**metric, "`textgauge fit`"))
    }

    /// Writes all that the flags ask for. `inputs` are the files that were read.
    pub(crate) fn present(
        &self,
        evaluation: Evaluation,
        gathered: impl Into<Gathered>,
        inputs: &[PathBuf],
        control: Control,
    ) -> Result<Outcome> {
        let Evaluation { systems, ids, groups, .. } = &evaluation;
        if self.analysis.by_length {
            return Err(Error::usage(message!(
                "{} needs a metric of texts and references",
                switch("by_length")
            )));
        }
        if self.analysis.group_by.is_some() && groups.is_empty() {
            return Err(Error::usage(message!(
                "{} needs input that has fields",
                option("group_by")
            )));
        }
        let mut analysis = Analysis::new(self.analysis_options())?;
        analysis.observe_all(systems, None, ids, groups)?;
        self.present_analysed(
            evaluation,
            analysis,
            |systems| Shard::new(systems, Fingerprint::of_files(inputs)?),
            gathered,
            inputs,
            control,
        )
    }

    /// Like [`present`](Self::present), once `analysis` has seen the segments. `shard` wraps the
    /// systems for `--save-stats`.
    pub(crate) fn present_analysed(
        &self,
        evaluation: Evaluation,
        analysis: Analysis,
        shard: impl FnOnce(Vec<System>) -> Result<Shard>,
        gathered: impl Into<Gathered>,
        inputs: &[PathBuf],
        control: Control,
    ) -> Result<Outcome> {
        let Gathered { sections, segment_rows, explanations } = gathered.into();
        let Evaluation { systems, ids, notes, warnings, .. } = evaluation;
        let of_input = notes.iter().chain(warnings.iter().map(|warning| &warning.message));
        let of_input =
            of_input.map(|message| message.worded(|option| self.spell(option))).collect();
        let mut report = Report { ids, notes, warnings, sections, ..Report::default() };
        if let Some(explanations) = explanations {
            explanations.finish(&mut report);
        }
        let metrics = systems.iter().flat_map(|system| &system.measured);
        let signatures = metrics.map(|metric| metric.signature());
        report.warnings.extend(check_reproduced(&self.signatures, signatures, true)?);
        let (options, gates) = (analysis.options().clone(), self.analysis.gates()?);
        let scores = analysis.finish(&systems, control)?;
        if !gates.is_empty() {
            report.gate_failures = Some(gates.failures(&systems, &scores, &options)?);
        }
        add_analysed(&mut report, &systems, scores, &options);

        if !self.collect {
            report.word(|option| self.spell(option));
        }

        // Each file is also kept from replacing one that was written before it.
        let mut spared: Vec<_> = inputs.iter().chain(&self.config).cloned().collect();
        if let Some(path) = &self.html {
            despite_closed_pipe(save_html(&report, &systems, path, &spared))?;
            spared.push(path.clone());
        }
        if let Some(path) = &self.save_stats {
            let mut shard = shard(systems.clone())?;
            shard.notes = of_input;
            despite_closed_pipe(shard.save(path, &spared))?;
            spared.push(path.clone());
        }
        despite_closed_pipe(self.export.write_files(&report, segment_rows, &spared))?;
        self.drop_unasked(&mut report);
        if self.collect {
            return Ok(Outcome::Collected(Box::new(Collected { report, systems, options })));
        }
        self.print_report(report)
    }

    fn spell(&self, option: &Mention) -> Option<String> {
        match &self.wording {
            Some(wording) => wording.flag(option),
            None => Some(wording::flag(option)),
        }
    }

    /// Drops what was worked out only for a file.
    fn drop_unasked(&self, report: &mut Report) {
        for SystemScore { score, .. } in &mut report.results {
            let findings = &mut score.findings;
            score.per_segment.take_if(|_| !self.per_segment);
            findings.by_length.retain(|_| self.analysis.by_length);
            findings.distribution.clear();
            findings.worst.truncate(self.analysis.examples_to_print());
            findings.best.truncate(self.analysis.examples_to_print());
        }
    }

    fn print_report(&self, report: Report) -> Result<Outcome> {
        warn(&report.warnings);
        print(|out| {
            if self.run.json {
                report.write_json(out)
            } else {
                self.export.write_table(&report, out)
            }
        })?;
        let failures = report.gate_failures.unwrap_or_default();
        failures.iter().for_each(|failure| tell("gate failed", failure));
        Ok(if failures.is_empty() { Outcome::Done } else { Outcome::GateFailed })
    }
}

/// Writes to standard output. A closed pipe is an error that ends the command quietly, unless the
/// command still has a gate to check or a file to write.
pub(crate) fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    let written = write(&mut out).and_then(|()| out.flush());
    despite_closed_pipe(written.map_err(|cause| Error::io("standard output", cause)))
}

/// The same for a `text` that is ready.
pub(crate) fn print_text(text: &str) -> Result<()> {
    print(|out| out.write_all(text.as_bytes()))
}

pub(crate) fn warn(warnings: &[Warning]) {
    for warning in warnings {
        tell("warning", &warning.message.worded(|option| Some(wording::flag(option))));
    }
}

/// Writes an error or a warning, which may quote users' text, to standard error.
pub(crate) fn tell(label: &str, message: &str) {
    let lines: Vec<_> = message.trim_end().split('\n').map(printable).collect();
    // There is nowhere left to report a failure.
    let _ = writeln!(io::stderr(), "{label}: {}", lines.join("\n"));
}
