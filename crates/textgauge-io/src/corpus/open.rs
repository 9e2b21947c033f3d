//! Opens the files of a corpus, and checks them against the options and one another.

use std::path::PathBuf;

use textgauge_core::{Error, Result};

use super::columns::{Role, nowhere};
use super::names;
use super::source::Source;
use crate::fields::normalized;
use crate::input::is_stdin;
use crate::{Format, ReadOptions};

pub(super) fn open_sources(
    hypotheses: &[PathBuf],
    references: &[PathBuf],
    carries_references: bool,
    options: &ReadOptions,
) -> Result<Vec<Source>> {
    if hypotheses.is_empty() && references.is_empty() {
        return Err(Error::no_segments());
    }
    if hypotheses.iter().chain(references).filter(|path| is_stdin(path)).count() > 1 {
        return Err(Error::Input("only one file can be standard input (-)".into()));
    }
    let mut sources = Vec::new();
    for path in hypotheses {
        let role = if carries_references { Role::Both } else { Role::Hypotheses };
        sources.push(Source::open(path, role, options)?);
    }
    for path in references {
        // Records on standard input are often scored against a line file, so a format reaches the
        // references only where their own cannot be told.
        let applies = |format: &Format| match format {
            _ if hypotheses.is_empty() => true,
            Format::Lines => true,
            Format::Kaldi | Format::Trn => Format::of_path(path).is_none(),
            Format::Csv | Format::Tsv => options.no_header && !options.ref_fields.is_empty(),
            _ => false,
        };
        let options = ReadOptions { format: options.format.filter(applies), ..options.clone() };
        sources.push(Source::open(path, Role::References, &options)?);
    }
    let in_all = |name: &&str| sources.iter().all(|source| source.records.has(name));
    let shared = names::ID.iter().copied().find(in_all);
    for Source { columns, records, .. } in &mut sources {
        columns.choose_id(records, options, shared)?;
    }
    check_named_fields(&sources, hypotheses.len(), options)?;
    if options.format.is_none() {
        check_first_lines(&sources)?;
    }
    Ok(sources)
}

/// A field that was named must be in some file that it could be meant for.
fn check_named_fields(sources: &[Source], systems: usize, options: &ReadOptions) -> Result<()> {
    let (hypotheses, references) = sources.split_at(systems);
    let named = [
        ("--hyp-field", options.hyp_field.as_ref(), hypotheses),
        ("--ref-field", options.ref_fields.first(), references),
        ("--id-field", options.id_field.as_ref(), sources),
        ("--group-by", options.group_field.as_ref(), sources),
    ];
    for (flag, name, sources) in named {
        let fullest = sources.iter().rev().max_by_key(|source| source.records.fields().len());
        if let (Some(name), Some(fullest)) = (name, fullest)
            && !sources.iter().any(|source| source.records.has(name))
        {
            return Err(nowhere(&fullest.records, flag, name));
        }
    }
    Ok(())
}

/// Two columns saved as text, each under its header, would pair up without any other complaint.
fn check_first_lines(sources: &[Source]) -> Result<()> {
    let headed_by = |names: &[&str]| {
        let is_name = |line: &String| line.len() < 50 && names.contains(&&*normalized(line));
        sources.iter().find(|source| source.records.file.first_line.as_ref().is_some_and(is_name))
    };
    let first_line = &sources[0].records.file.first_line;
    let start_alike = sources.len() > 1
        && sources.iter().all(|source| source.records.file.first_line == *first_line);
    let of_each_side = headed_by(names::REFERENCE).and(headed_by(names::HYPOTHESIS));
    match of_each_side.or(headed_by(names::VAGUE).filter(|_| start_alike)) {
        Some(source) => {
            let problem = "the files seem to start with a header; remove it, or add --format lines \
                           to score it";
            Err(source.records.error(1, problem))
        }
        None => Ok(()),
    }
}
