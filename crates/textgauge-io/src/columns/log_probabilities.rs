//! Files of log probabilities for the same texts, which stream a part at a time.

use std::path::Path;

use textgauge_core::columns::{ColumnKind, LogProbabilities, Values};
use textgauge_core::{Error, Result};

use super::{ColumnFiles, Demand, Paired, Take, hand_over};
use crate::logprobs::{LogprobFile, LogprobSources, LogprobText};
use crate::memberships::Memberships;
use crate::{Format, ReadOptions};

/// About how many numbers are held at a time.
const VALUES_IN_PART: usize = 1 << 13;

pub(super) fn read(files: &ColumnFiles, demand: &Demand, take: Take) -> Result<Paired> {
    let (mut all, expected) = read_file(0, &files.systems[0], files, demand, take)?;
    for (system, path) in files.systems.iter().enumerate().skip(1) {
        let (file, found) = read_file(system, path, files, demand, take)?;
        if found != expected || file.ids != all.ids {
            let fault = match found == expected {
                true => "other ids than".into(),
                false => format!("{found} texts for the {expected} of"),
            };
            let problem =
                format!("the file has {fault} {}; systems need the same texts", all.systems[0]);
            return Err(Error::file(&file.systems[0], None, problem));
        }
        all.systems.extend(file.systems);
        all.notes.extend(file.notes);
    }
    Ok(all)
}

/// What is known of one file's rows, and how many they are.
fn read_file(
    system: usize,
    path: &Path,
    files: &ColumnFiles,
    demand: &Demand,
    take: Take,
) -> Result<(Paired, usize)> {
    let sources = LogprobSources {
        field: files.fields.logprobs.as_deref(),
        text_file: files.gold.as_deref(),
        text_field: files.fields.text.as_deref(),
    };
    let options = ReadOptions { id_field: files.fields.id.clone(), ..files.options.clone() };
    let mut file = LogprobFile::open(path, sources, &options)?;
    let mut paired = Paired { systems: vec![file.records().name().into()], ..Paired::default() };
    let mut part = Part::default();
    let mut rows = 0;
    let mut has_values = false;
    loop {
        let record = file.next_record()?;
        let is_last = record.is_none();
        for mut text in record.into_iter().flatten() {
            rows += 1;
            if demand.keeps_ids {
                paired.ids.push(text.id.take().unwrap_or_else(|| rows.to_string()));
            }
            part.push(text);
        }
        if is_last || part.values.len() + part.lines.len() >= VALUES_IN_PART {
            let records = file.records();
            let columns = demand.gather(|_, kind| part.values(kind, records.format()));
            hand_over(take, system, columns, records.origin(), &part.lines)?;
            (demand.progress)(records.bytes_read(), records.size_hint_bytes())?;
            has_values |= part.counted.contains(&true);
            part = Part::default();
        }
        if is_last {
            break;
        }
    }
    if !has_values {
        return Err(file.records().error(None, "there is no log probability to score"));
    }
    let notes = file.notes();
    let Memberships { groups, clusters } = file.memberships;
    Ok((Paired { groups, clusters, notes, ..paired }, rows))
}

#[derive(Default)]
struct Part {
    values: Vec<f64>,
    counted: Vec<bool>,
    ends: Vec<usize>,
    texts: Vec<Option<String>>,
    lines: Vec<u64>,
}

impl Part {
    fn push(&mut self, text: LogprobText) {
        self.values.extend(text.logprobs.iter().map(|value| value.unwrap_or_default()));
        self.counted.extend(text.logprobs.iter().map(Option::is_some));
        self.ends.push(self.values.len());
        self.texts.push(text.text);
        self.lines.push(text.line);
    }

    fn values(&self, kind: ColumnKind, format: Format) -> Option<Values<'_>> {
        let Self { values, counted, ends, texts, .. } = self;
        let are_base_two = format == Format::Fairseq;
        match kind {
            ColumnKind::Texts => Some(Values::Texts(texts.iter().map(Option::as_deref).collect())),
            ColumnKind::LogProbabilities => Some(Values::LogProbabilities(LogProbabilities {
                values,
                counted,
                ends,
                are_base_two,
            })),
            _ => None,
        }
    }
}
