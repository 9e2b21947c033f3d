//! Measures files of log probabilities.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Likelihood, LogBase, LogprobConfig};
use crate::io::{Format, LogprobFile, LogprobSources, ReadOptions, Records};
use crate::{Error, Evaluation, Keep, Measurements, Result, System, measured};

/// Files of log probabilities for the same texts, one per system, and how to read them.
#[derive(Clone, Debug, Default)]
pub struct LogprobFiles {
    /// The files; `-` is standard input.
    pub paths: Vec<PathBuf>,
    /// The field that holds the log probabilities, if it has no usual name.
    pub field: Option<String>,
    /// A file of the texts, in the same order, if the records do not hold them.
    pub text_file: Option<PathBuf>,
    /// The field that holds the text, there or in the records.
    pub text_field: Option<String>,
    /// The format and encoding of the files, and the fields of ids and groups.
    pub options: ReadOptions,
}

impl LogprobFiles {
    /// Measures each file. `observe` is told now and then how many bytes of the current one are
    /// read, and stops the work by returning an error.
    pub fn measure(
        &self,
        config: &LogprobConfig,
        keep: Keep,
        mut observe: impl FnMut(u64) -> Result<()>,
    ) -> Result<Evaluation> {
        let mut files = self.paths.iter().map(|path| self.read(path, config, keep, &mut observe));
        let mut all = files.next().ok_or_else(Error::no_segments)??;
        for file in files {
            let file = file?;
            let [first, other] = [&all, &file].map(|evaluation| &evaluation.systems[0]);
            let [expected, found] = [first, other].map(|system| system.measured[0].segments());
            if found != expected || file.ids != all.ids {
                let fault = if found == expected {
                    "other ids than".into()
                } else {
                    format!("{found} texts for the {expected} of")
                };
                let problem =
                    format!("the file has {fault} {}; systems need the same texts", first.name);
                return Err(Error::file(&other.name, None, problem));
            }
            all.systems.extend(file.systems);
            all.notes.extend(file.notes);
        }
        Ok(all)
    }

    fn read(
        &self,
        path: &Path,
        config: &LogprobConfig,
        keep: Keep,
        observe: &mut dyn FnMut(u64) -> Result<()>,
    ) -> Result<Evaluation> {
        const TEXTS_PER_OBSERVATION: u64 = 64;
        let sources = LogprobSources {
            field: self.field.as_deref(),
            text_file: self.text_file.as_deref(),
            text_field: self.text_field.as_deref(),
        };
        let mut file = LogprobFile::open(path, sources, &self.options)?;
        let config = with_base_of(file.records(), config)?;
        let origin = file.records().origin().clone();
        let metric = config.metric();
        let mut evaluation = Evaluation::default();
        let mut total = Measurements::new(keep);
        while let Some(texts) = file.next_record()? {
            for found in texts {
                let here = || format!("{origin}, {}", origin.place(found.line));
                let text = found.text.as_deref();
                let stats = Likelihood::of_logprobs(found.logprobs, config.log_base, text, here);
                total.push(&metric, stats.map_err(|error| origin.error(found.line, error))?);
                let number = total.tally.segments;
                if keep != Keep::NOTHING {
                    evaluation.ids.push(found.id.unwrap_or_else(|| number.to_string()));
                    evaluation.groups.extend(found.group);
                }
                if number % TEXTS_PER_OBSERVATION == 0 {
                    observe(file.records().bytes_read())?;
                }
            }
        }
        if total.tally.stats.tokens() == 0 {
            return Err(file.records().error(None, "there is no log probability to score"));
        }
        evaluation.notes = file.notes();
        let metric = Arc::new(metric.narrow(&mut total));
        let name = origin.name().into();
        evaluation.systems.push(System { name, measured: vec![measured(metric, total)] });
        Ok(evaluation)
    }
}

fn with_base_of(records: &Records, config: &LogprobConfig) -> Result<LogprobConfig> {
    if records.format() != Format::Fairseq {
        Ok(config.clone())
    } else if [LogBase::default(), LogBase::TWO].contains(&config.log_base) {
        Ok(LogprobConfig { log_base: LogBase::TWO, ..config.clone() })
    } else {
        Err(records.error(None, "fairseq's logarithms are in base 2; leave out --log-base"))
    }
}
