//! Files of log probabilities, one record per text.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::logprob_shapes::Shape;
use super::text_file::Labels;
use super::{Likelihood, LogBase, LogprobConfig, TextFile};
use crate::io::{Cell, Column, Format, ReadOptions, Records, Row, Wanted};
use crate::{Error, Evaluation, Keep, Measurements, Result, System, measured};

/// Where the tools that people use put log probabilities.
const USUAL_FIELDS: [&str; 10] = [
    "logprobs",
    "log_probs",
    "token_logprobs",
    "prompt_logprobs",
    "choices.0.logprobs",
    "choices.0.prompt_logprobs",
    "outputs.0.logprobs",
    // OpenAI's batch results.
    "response.body.choices.0.logprobs",
    "response.body.choices.0.prompt_logprobs",
    FAIRSEQ_FIELD,
];

const FAIRSEQ_FIELD: &str = "log2probs";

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

/// A field that may hold the log probabilities, and those beside it that explain them.
struct Place {
    logprobs: Column,
    token_ids: Option<Column>,
    text: Option<Column>,
    /// The next of several completions, if the file has any.
    sibling: Option<Column>,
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
                    format!("{found} records for the {expected} of")
                };
                let problem =
                    format!("the file has {fault} {}; systems need the same texts", first.name);
                return Err(Error::file(&other.name, None, problem));
            }
            all.systems.extend(file.systems);
            all.notes.extend(file.notes);
            all.warnings.extend(file.warnings);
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
        const RECORDS_PER_OBSERVATION: u64 = 64;
        let usual: &[&[&str]] = &[&USUAL_FIELDS, &["choices", "outputs", "response"]];
        let given = self.field.as_deref();
        let wanted = Wanted { what: "log probabilities", flag: "--logprobs-field", given, usual };
        let mut records = Records::open(path, &self.options, &[wanted])?;
        let mut places = self.places(&mut records, &wanted)?;
        let labels = Labels::find(&mut records, &self.options)?;
        let mut texts = self.text_file.as_deref().map(|path| self.texts(path)).transpose()?;
        let config = with_base_of(&records, config)?;

        let (name, metric) = (records.name().to_owned(), config.metric());
        let (mut evaluation, mut total) = (Evaluation::default(), Measurements::new(keep));
        let mut with_siblings = 0;
        while let Some(row) = records.next_row()? {
            let fault = |problem: String| Error::file(&name, row.line, problem);
            let place = choose(&mut places, &row).map_err(fault)?;
            let cell =
                |column: &Option<Column>| column.as_ref().map_or(&Cell::Null, |c| row.get(c));
            let shape = Shape::read(row.get(&place.logprobs), cell(&place.token_ids))
                .map_err(|problem| fault(format!("{} {problem}", place.logprobs.name())))?;
            let text = match (&mut texts, cell(&place.text).text()) {
                (Some(texts), _) => {
                    let lacking = || fault("the file of texts ends before this record".into());
                    Some(texts.next().ok_or_else(lacking)??)
                }
                (None, text) if self.text_field.is_some() => text.map(String::from),
                (None, text) => text.and_then(|text| shape.scored_part(&text).map(String::from)),
            };
            let here = || format!("{name}, line {}", row.line);
            let stats =
                Likelihood::of_logprobs(shape.logprobs, config.log_base, text.as_deref(), here);
            total.push(&metric, stats.map_err(|error| fault(error.to_string()))?);
            with_siblings += u64::from(*cell(&place.sibling) != Cell::Null);
            let label = labels.of(&row);
            if keep != Keep::NOTHING {
                evaluation.ids.push(label.id.unwrap_or_else(|| total.tally.segments.to_string()));
                evaluation.groups.extend(label.group);
            }
            if total.tally.segments % RECORDS_PER_OBSERVATION == 0 {
                observe(records.bytes_read())?;
            }
        }

        let segments = total.tally.segments;
        if total.tally.stats.tokens() == 0 {
            return Err(records.error(None, "there is no log probability to score"));
        }
        if texts.and_then(|mut texts| texts.next()).transpose()?.is_some() {
            let problem = format!("the file of texts has more than these {segments} records");
            return Err(records.error(None, problem));
        }
        if with_siblings > 0 {
            let warning =
                format!("{with_siblings} records hold several completions; the first counts");
            evaluation.warnings.push(format!("{name}: {warning}"));
        }
        if records.bare_column().is_none() {
            evaluation.notes.push(format!("{name}: read {}", places[0].logprobs.name()));
        }
        let metric = Arc::new(metric.narrow(&mut total));
        evaluation.systems.push(System { name, measured: vec![measured(metric, total)] });
        Ok(evaluation)
    }

    fn places(&self, records: &mut Records, wanted: &Wanted) -> Result<Vec<Place>> {
        let columns: Vec<_> = match (records.bare_column(), wanted.given) {
            (Some(logprobs), _) => {
                return Ok(vec![Place { logprobs, token_ids: None, text: None, sibling: None }]);
            }
            (None, Some(_)) => vec![records.require(wanted)?],
            (None, None) => USUAL_FIELDS.iter().filter_map(|name| records.column(name)).collect(),
        };
        if columns.is_empty() {
            return Err(records.not_found(wanted));
        }
        let given = self.text_field.as_deref().filter(|_| self.text_file.is_none());
        let text =
            records.find(&Wanted { what: "text", flag: "--text-field", given, usual: &[] })?;
        let place = |logprobs: Column| {
            let path = logprobs.name();
            let (parent, field) = path.split_at(path.rfind('.').map_or(0, |dot| dot + 1));
            let mut beside = |names: &[&str]| {
                names.iter().find_map(|name| records.column(&format!("{parent}{name}")))
            };
            let (token_ids, texts): (_, &[_]) = match field {
                "prompt_logprobs" => (beside(&["prompt_token_ids"]), &["prompt"]),
                _ => (beside(&["token_ids"]), &["text", "message.content"]),
            };
            let text = text.clone().or_else(|| beside(texts));
            let sibling =
                parent.strip_suffix(".0.").and_then(|list| records.column(&format!("{list}.1")));
            Place { logprobs, token_ids, text, sibling }
        };
        Ok(columns.into_iter().map(place).collect())
    }

    fn texts(&self, path: &Path) -> Result<impl Iterator<Item = Result<String>> + use<>> {
        let options = ReadOptions { encoding: self.options.encoding.clone(), ..Default::default() };
        Ok(TextFile::open(path, self.text_field.as_deref(), &options)?.flat_map(
            |chunk| match chunk {
                Ok(chunk) => chunk.texts().map(|text| Ok(text.into())).collect(),
                Err(error) => vec![Err(error)],
            },
        ))
    }
}

/// The first record settles which of `places` the file uses.
fn choose<'p>(places: &'p mut Vec<Place>, row: &Row) -> Result<&'p Place, String> {
    if places.iter().any(|place| *row.get(&place.logprobs) != Cell::Null) {
        places.retain(|place| *row.get(&place.logprobs) != Cell::Null);
    } else {
        places.truncate(1);
    }
    if let [one, other, ..] = &places[..] {
        let (one, other) = (one.logprobs.name(), other.logprobs.name());
        return Err(format!(
            "both {one} and {other} hold log probabilities; choose with --logprobs-field"
        ));
    }
    Ok(&places[0])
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
