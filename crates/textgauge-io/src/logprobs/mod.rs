//! Files of the log probabilities that a model gave to the tokens of some texts.

mod places;
mod shapes;

use std::path::Path;

use textgauge_core::message::counted;
use textgauge_core::{Message, Result};

use self::places::Places;
use crate::memberships::Memberships;
use crate::text_file::Labels;
use crate::{Format, Origin, ReadOptions, Records, TextFile};

/// Where a [`LogprobFile`] finds what has no usual place.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct LogprobSources<'a> {
    /// The field that holds the log probabilities.
    pub(crate) field: Option<&'a str>,
    /// A file of the texts, in the same order.
    pub(crate) text_file: Option<&'a Path>,
    /// The field that holds the text, there or in the records.
    pub(crate) text_field: Option<&'a str>,
}

/// The log probabilities of one text.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct LogprobText {
    /// Each token's number. `None` is a first token, which has no context and so no probability.
    pub(crate) logprobs: Vec<Option<f64>>,
    /// The text that the tokens cover, if it is known.
    pub(crate) text: Option<String>,
    /// Its id, if the file has ids.
    pub(crate) id: Option<String>,
    /// Its record's [`Row::line`](crate::Row::line).
    pub(crate) line: u64,
}

type Texts = Box<dyn Iterator<Item = Result<String>> + Send>;

/// Streams a file of log probabilities, in any of the shapes that model servers write.
pub(crate) struct LogprobFile {
    records: Records,
    origin: Origin,
    places: Places,
    labels: Labels,
    /// Those of the texts that have been read.
    pub(crate) memberships: Memberships,
    texts: Option<Texts>,
    /// How many texts have been read.
    count: u64,
    /// How many records held more than one.
    batches: u64,
}

impl LogprobFile {
    /// Opens `path`, or standard input for `-`.
    pub(crate) fn open(
        path: &Path,
        sources: LogprobSources,
        options: &ReadOptions,
    ) -> Result<Self> {
        let (format, text_format) = match sources.text_file {
            Some(_) => share_format(path, options.format),
            None => (options.format, None),
        };
        let encoding = options.encoding.clone();
        let text_options = ReadOptions { format: text_format, encoding, ..Default::default() };
        let options = ReadOptions { format, ..options.clone() };
        let wanted = places::wanted(sources.field);
        let mut records = Records::open(path, &options, &[wanted])?;
        let text_field = sources.text_field.filter(|_| sources.text_file.is_none());
        let open_texts = |path| TextFile::open(path, sources.text_field, &text_options);
        Ok(Self {
            origin: records.origin().clone(),
            places: Places::find(&mut records, &wanted, text_field)?,
            labels: Labels::find(&mut records, &options, &[])?,
            memberships: Memberships::default(),
            texts: sources.text_file.map(open_texts).transpose()?.map(one_by_one),
            records,
            count: 0,
            batches: 0,
        })
    }

    /// The file's name, format and size.
    pub(crate) fn records(&self) -> &Records {
        &self.records
    }

    /// The texts of the next record: one, or one for each of its completions.
    pub(crate) fn next_record(&mut self) -> Result<Option<Vec<LogprobText>>> {
        let Some(row) = self.records.next_row()? else {
            return self.check_end_of_texts().map(|()| None);
        };
        let fault = |problem: Message| self.origin.error(row.line, problem);
        let completions = self.places.read(&row).map_err(fault)?;
        let is_batch = completions.len() > 1;
        let id = self.labels.id(row);
        let mut found = Vec::with_capacity(completions.len());
        for (completion, number) in completions.into_iter().zip(1..) {
            let lacking = || fault("the file of texts ends before this record".into());
            let text = match &mut self.texts {
                Some(texts) => Some(texts.next().ok_or_else(lacking)??),
                None => completion.text,
            };
            let numbered = |id| if is_batch { format!("{id}/{number}") } else { id };
            self.labels.memberships.push(row, &self.origin, &mut self.memberships)?;
            found.push(LogprobText {
                logprobs: completion.logprobs,
                text,
                id: id.clone().map(numbered),
                line: row.line,
            });
        }
        self.count += found.len() as u64;
        self.batches += u64::from(is_batch);
        Ok(Some(found))
    }

    /// What a user should know of how the records so far were read.
    pub(crate) fn notes(&self) -> Vec<String> {
        let Some(field) = self.places.name() else { return Vec::new() };
        let mut note = format!("{}: read {field}", self.origin);
        if self.batches > 0 {
            let batches = counted(self.batches, "record");
            note += &format!(", and the further completions of {batches}, each as a text");
        }
        vec![note]
    }

    fn check_end_of_texts(&mut self) -> Result<()> {
        if self.texts.as_mut().and_then(Iterator::next).transpose()?.is_none() {
            return Ok(());
        }
        let problem = format!("the file of texts has more than the {} here", self.count);
        Err(self.records.error(None, problem))
    }
}

/// The formats of the log probabilities at `path` and of their file of texts, of which only one
/// can be `given`. Errors about the texts ask for a format of lines, which is then meant for them.
fn share_format(path: &Path, given: Option<Format>) -> (Option<Format>, Option<Format>) {
    let named = Format::of_path(path).filter(|&named| Some(named) != given);
    match (given, named) {
        (Some(Format::Lines | Format::Kaldi | Format::Trn), Some(_)) => (named, given),
        (Some(Format::Lines), None) => (given, given),
        _ => (given, None),
    }
}

fn one_by_one(file: TextFile) -> Texts {
    Box::new(file.flat_map(|chunk| match chunk {
        Ok(chunk) => chunk.texts().map(|text| Ok(text.into())).collect(),
        Err(error) => vec![Err(error)],
    }))
}
