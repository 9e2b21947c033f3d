//! Opens the files of a corpus, and checks them against the options and one another.

use std::path::{Path, PathBuf};

use textgauge_core::{Error, Result};

use super::columns::{Role, no_source, nowhere};
use super::names;
use super::source::Source;
use crate::input::is_stdin;
use crate::memberships::Selectors;
use crate::selector::Selected;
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
    let role = if carries_references { Role::Both } else { Role::Hypotheses };
    let mut files: Vec<_> = hypotheses.iter().map(|path| (path.as_path(), role)).collect();
    files.extend(references.iter().map(|path| (path.as_path(), Role::References)));
    files.extend(options.source_file.as_deref().map(|path| (path, Role::Sources)));
    if files.iter().filter(|(path, _)| is_stdin(path)).count() > 1 {
        return Err(Error::input("only one file can be standard input (-)"));
    }
    let mut sources = Vec::new();
    for path in hypotheses {
        sources.push(Source::open(path, role, options)?);
    }
    for &(path, role) in &files[hypotheses.len()..] {
        // Records on standard input are often scored against a line file, so a format reaches the
        // references only where their own cannot be told.
        let applies = |format: &Format| match format {
            _ if hypotheses.is_empty() => true,
            Format::Lines | Format::Kaldi | Format::Trn => true,
            Format::Csv | Format::Tsv if role == Role::Sources => {
                options.no_header && options.source_field.is_some()
            }
            Format::Csv | Format::Tsv => options.no_header && !options.ref_fields.is_empty(),
            _ => false,
        };
        let options = ReadOptions { format: options.format.filter(applies), ..options.clone() };
        sources.push(Source::open(path, role, &options)?);
    }
    if options.format == Some(Format::Lines) {
        reopen_records(&mut sources, &files, options);
    }
    let in_all = |name: &&str| sources.iter().all(|source| source.records.has(name));
    let mut shared = names::ID.iter().copied().find(in_all);
    if options.with_samples && shared.is_none_or(|name| names::COUNTER.contains(&name)) {
        shared = names::PROBLEM_ID.iter().copied().find(in_all).or(shared);
    }
    for Source { columns, records, .. } in &mut sources {
        columns.choose_id(records, options, shared)?;
    }
    check_named_fields(&sources, hypotheses.len(), references.len(), options)?;
    choose_inputs(&mut sources, hypotheses.len(), options)?;
    choose_memberships(&mut sources, hypotheses.len(), options)?;
    Ok(sources)
}

/// Finds the groups and the clusters. All systems share the references, so those are asked first.
fn choose_memberships(files: &mut [Source], systems: usize, options: &ReadOptions) -> Result<()> {
    let selectors = Selectors::of(options)?;
    // What gave the first groups and the first clusters, and whether that file is a system's.
    let mut firsts: [Option<(Selected, bool)>; 2] = [None, None];
    for (position, Source { columns, records, .. }) in files.iter_mut().enumerate().rev() {
        let scored: Vec<_> = columns.hypothesis.iter().chain(&columns.references).collect();
        let mut found = selectors.find(records, columns.id.as_ref(), &scored);
        for (own, first) in [&mut found.group, &mut found.cluster].into_iter().zip(&mut firsts) {
            let Some((first, is_of_system)) = first else {
                *first = own.clone().map(|own| (own, position < systems));
                continue;
            };
            // A further file fills gaps, but its ids need not be like those of the references.
            let fills_gaps = *is_of_system || first.selector.field().is_some();
            own.take_if(|own| !fills_gaps || own.selector.text() != first.selector.text());
        }
        columns.memberships = found;
    }
    match selectors.unmet(firsts[0].is_some(), firsts[1].is_some()).zip(fullest(files)) {
        Some((selector, file)) => Err(selector.not_in(&file.records)),
        None => Ok(()),
    }
}

/// The first of the files with the most fields, which an error about a missing field lists.
fn fullest(files: &[Source]) -> Option<&Source> {
    let count = |file: &&Source| file.records.fields().iter().filter(|it| !it.is_empty()).count();
    files.iter().rev().max_by_key(count)
}

/// Finds the field with the sources if they have no file of their own, or else any prompts.
fn choose_inputs(files: &mut [Source], systems: usize, options: &ReadOptions) -> Result<()> {
    if options.source_file.is_some() {
        return Ok(());
    }
    if !options.with_sources && options.source_field.is_none() {
        for file in files.iter_mut().filter(|_| options.with_prompts) {
            file.columns.choose_prompt(&mut file.records);
        }
        return Ok(());
    }
    // All systems share the references, so a source beside those counts before their own.
    for file in &mut files[systems..] {
        if file.columns.choose_source(&mut file.records, options)? {
            return Ok(());
        }
    }
    let mut is_found = false;
    for file in &mut files[..systems] {
        is_found |= file.columns.choose_source(&mut file.records, options)?;
    }
    if is_found { Ok(()) } else { Err(no_source(&files[0].records)) }
}

/// Beside a file of plain text, `--format lines` is meant for that one. A file whose name promises
/// records, and which has the fields that it needs, is then read as records after all.
fn reopen_records(sources: &mut [Source], files: &[(&Path, Role)], options: &ReadOptions) {
    let is_plain = |(source, (path, _)): (&Source, &(&Path, Role))| {
        let first_line = source.records.file.first_line.as_deref();
        Format::of_path(path).is_none() && first_line.is_some_and(|line| !line.starts_with("{\""))
    };
    if !sources.iter().zip(files).any(is_plain) {
        return;
    }
    let options = ReadOptions { format: None, ..options.clone() };
    for (source, &(path, role)) in sources.iter_mut().zip(files) {
        if Format::of_path(path).is_some_and(|format| !format.is_timed())
            && source.records.format() == Format::Lines
            && !source.is_pipe()
            && let Ok(records) = Source::open(path, role, &options)
        {
            *source = records;
        }
    }
}

/// A field that was named must be in some file that it could be meant for.
fn check_named_fields(
    sources: &[Source],
    systems: usize,
    reference_files: usize,
    options: &ReadOptions,
) -> Result<()> {
    let (hypotheses, others) = sources.split_at(systems);
    let (references, source_file) = others.split_at(reference_files);
    let may_hold_source = if source_file.is_empty() { sources } else { source_file };
    let named = [
        ("hyp_field", options.hyp_field.as_ref(), hypotheses),
        ("ref_field", options.ref_fields.first(), references),
        ("source_field", options.source_field.as_ref(), may_hold_source),
        ("id_field", options.id_field.as_ref(), sources),
    ];
    for (option, name, sources) in named {
        if let (Some(name), Some(fullest)) = (name, fullest(sources))
            && !sources.iter().any(|source| source.records.has(name))
        {
            return Err(nowhere(&fullest.records, option, name));
        }
    }
    Ok(())
}
