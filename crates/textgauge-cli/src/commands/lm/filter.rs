//! Prints the lines or records whose perplexity lies within bounds.

use std::io::{IsTerminal, stdout};
use std::ops::RangeInclusive;
use std::path::Path;

use clap::parser::ValueSource;
use clap::{ArgMatches, Args};
use textgauge::lm::{ScoredText, Scorer, TextChunk, TextFile, score_file};
use textgauge::{Control, Error, Evaluation, Keep, Metric, Result};
use textgauge_io::{Format, Lines, ReadOptions};
use textgauge_report::printable;

use crate::Outcome;
use crate::output::{OutputArgs, print, tell, warn};

#[derive(Args)]
pub(super) struct FilterArgs {
    /// Print, in place of scores, the lines or records with at most this perplexity
    #[arg(long, value_name = "N", help_heading = "Filtering")]
    max_perplexity: Option<f64>,
    /// Print, in place of scores, the lines or records with at least this perplexity
    #[arg(long, value_name = "N", help_heading = "Filtering")]
    min_perplexity: Option<f64>,
}

pub(super) struct Filter {
    bounds: RangeInclusive<f64>,
    /// The file once more, if a record has more in it than its text.
    original: Option<Original>,
}

/// Copies the lines of kept records.
struct Original {
    lines: Lines,
    /// The line on which the latest record starts; 0 before the first.
    latest: u64,
    /// Whether the latest record is kept. So is a header before the first.
    keeping: bool,
}

impl FilterArgs {
    pub(super) fn is_on(&self) -> bool {
        self.max_perplexity.or(self.min_perplexity).is_some()
    }

    /// Refuses the flags that filtering would leave without effect, such as a gate.
    pub(super) fn refuse_other_output(&self, matches: &ArgMatches) -> Result<()> {
        let shared = OutputArgs::augment_args(clap::Command::new("output"));
        let ids = shared.get_arguments().map(|flag| flag.get_id().as_str());
        let mut others = ids.filter(|id| !["threads", "config"].contains(id)).chain(["per_token"]);
        if self.is_on()
            && others.any(|id| matches.value_source(id) == Some(ValueSource::CommandLine))
        {
            return Err(Error::usage(
                "filtering prints only the text that it keeps, and no scores",
            ));
        }
        Ok(())
    }

    pub(super) fn start(
        &self,
        path: &Path,
        file: &TextFile,
        options: &ReadOptions,
    ) -> Result<Option<Filter>> {
        let bounds =
            self.min_perplexity.unwrap_or(0.0)..=self.max_perplexity.unwrap_or(f64::INFINITY);
        if bounds.is_empty() {
            return Err(Error::usage("no perplexity lies between the bounds of the filter"));
        }
        let original = match file.records().format() {
            _ if !self.is_on() => return Ok(None),
            Format::Lines => None,
            Format::Jsonl | Format::Csv | Format::Tsv | Format::Kaldi | Format::Trn
                if file.records().size_hint_bytes().is_some() =>
            {
                let lines = Lines::open(path, options.encoding.as_deref())?;
                Some(Original { lines, latest: 0, keeping: true })
            }
            _ => {
                let problem = "only plain lines, and JSON Lines or tables in a text file on disk, \
                               can be filtered; --per-segment gives the scores to select by";
                return Err(file.records().error(None, problem));
            }
        };
        Ok(Some(Filter { bounds, original }))
    }
}

impl Filter {
    pub(super) fn run(
        self,
        file: TextFile,
        scorers: &[(String, Scorer)],
        control: Control,
    ) -> Result<Outcome> {
        let metric = scorers[0].1.metric();
        let note = |text: ScoredText, perplexities: &mut Vec<f64>| {
            perplexities.push(metric.value(text.likelihood, 0));
        };
        self.run_on(|judge| score_file(file, scorers, Keep::NOTHING, control, note, judge))
    }

    /// `score` hands each chunk of the file to a judge, with its texts' perplexities.
    pub(super) fn run_on(
        self,
        score: impl FnOnce(&mut dyn FnMut(&TextChunk, Vec<f64>) -> Result<()>) -> Result<Evaluation>,
    ) -> Result<Outcome> {
        let (Self { bounds, mut original }, mut kept) = (self, 0);
        let evaluation = score(&mut |chunk, perplexities| {
            let verdicts: Vec<_> =
                perplexities.iter().map(|value| bounds.contains(value)).collect();
            kept += verdicts.iter().filter(|&&keep| keep).count();
            print_lines(&select(chunk, &verdicts, original.as_mut())?)
        })?;
        if let Some(original) = &mut original {
            let mut rest = String::new();
            original.copy_up_to(u64::MAX, &mut rest)?;
            print_lines(&rest)?;
        }
        let measured = &evaluation.systems[0].measured[0];
        warn(&measured.warnings());
        tell("note", &format!("kept {kept} of {} texts", measured.segments()));
        Ok(Outcome::Done)
    }
}

fn select(
    chunk: &TextChunk,
    verdicts: &[bool],
    mut original: Option<&mut Original>,
) -> Result<String> {
    let mut lines = String::new();
    for (at, &keep) in verdicts.iter().enumerate() {
        if let Some(original) = &mut original {
            original.copy_up_to(chunk.line(at), &mut lines)?;
            original.keeping = keep;
        } else if keep {
            lines.extend([chunk.text(at), "\n"]);
        }
    }
    Ok(lines)
}

impl Original {
    /// Passes the lines before `line`, which belong to the latest record.
    fn copy_up_to(&mut self, line: u64, into: &mut String) -> Result<()> {
        if line == self.latest {
            return Err(self.lines.error(line, "records that share a line cannot be filtered"));
        }
        for _ in std::mem::replace(&mut self.latest, line).max(1)..line {
            let Some(next) = self.lines.next_line()? else { break };
            if self.keeping {
                into.extend([next.text, "\n"]);
            }
        }
        Ok(())
    }
}

/// A file or a pipe gets the text as it is, and a terminal nothing that it would act on.
fn print_lines(lines: &str) -> Result<()> {
    print(|out| match stdout().is_terminal() {
        true => lines.lines().try_for_each(|line| writeln!(out, "{}", printable(line))),
        false => out.write_all(lines.as_bytes()),
    })
}
