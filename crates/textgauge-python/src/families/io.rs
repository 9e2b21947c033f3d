//! `textgauge._native.io`: the program's file readers.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};
use textgauge::io::ReadOptions;
use textgauge::{Cleaning, Error, Mention, Result, open_corpus};

use crate::errors::OrRaise;
use crate::run::detached;
use crate::warnings::warn;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Options {
    format: Option<String>,
    encoding: Option<String>,
    sheet: Option<String>,
    no_header: bool,
    hyp_field: Option<String>,
    ref_fields: Vec<String>,
    systems: Vec<String>,
    source_file: Option<PathBuf>,
    source_field: Option<String>,
    with_sources: bool,
    with_samples: bool,
    id_field: Option<String>,
    group_field: Option<String>,
    join_by: Option<String>,
    resegment: bool,
    missing: String,
    by_position: bool,
    strip_think: bool,
    without_references: bool,
}

impl Options {
    fn parse(self) -> Result<ReadOptions> {
        Ok(ReadOptions {
            format: self.format.as_deref().map(str::parse).transpose()?,
            encoding: self.encoding,
            sheet: self.sheet,
            no_header: self.no_header,
            hyp_field: self.hyp_field,
            ref_fields: self.ref_fields,
            systems: self.systems,
            source_file: self.source_file,
            source_field: self.source_field,
            with_sources: self.with_sources,
            with_samples: self.with_samples,
            id_field: self.id_field,
            group_field: self.group_field,
            join_field: self.join_by,
            resegment: self.resegment,
            missing: self.missing.parse()?,
            by_position: self.by_position,
            strip_think: self.strip_think,
            without_references: self.without_references,
            ..Default::default()
        })
    }
}

/// The keywords of `Corpus`, from the paired files.
#[pyfunction]
fn read_corpus(
    py: Python<'_>,
    hypotheses: Vec<PathBuf>,
    references: Vec<PathBuf>,
    options: Options,
) -> PyResult<Bound<'_, PyDict>> {
    let options = options.parse().or_raise()?;
    let has_alternatives = options.has_alternatives(&references);
    let reworded = |error: Error| error.worded(keyword);
    let (corpus, chunks) = detached(py, |control| {
        let corpus = open_corpus(&hypotheses, &references, &options, &Cleaning::default(), control);
        let mut corpus = corpus.map_err(reworded)?;
        let chunks = corpus.by_ref().map(|chunk| control.check().and(chunk.map_err(reworded)));
        let chunks = chunks.collect::<Result<Vec<_>>>()?;
        Ok((corpus, chunks))
    })?;
    warn(py, corpus.warnings().iter().map(|warning| warning.worded(keyword)))?;

    let systems: Vec<_> = corpus.systems().iter().map(|name| (name, PyList::empty(py))).collect();
    let [references, sources, ids, groups] = [(); 4].map(|()| PyList::empty(py));
    for chunk in chunks {
        py.check_signals()?;
        let batch = chunk.batch();
        for segment in 0..batch.len() {
            for (system, (_, texts)) in systems.iter().enumerate() {
                match batch.samples(segment, system) {
                    samples if options.with_samples => texts.append(samples)?,
                    only => texts.append(only[0])?,
                }
            }
            references.append(batch.references(segment))?;
            batch.segment(segment).source.map(|text| sources.append(text)).transpose()?;
            ids.append(chunk.id(segment))?;
            groups.append(chunk.group(segment))?;
        }
    }
    let read = PyDict::new(py);
    read.set_item("systems", PyDict::from_sequence(&systems.into_pyobject(py)?)?)?;
    read.set_item("references", references)?;
    read.set_item("sources", corpus.has_sources().then_some(sources))?;
    read.set_item("ids", ids)?;
    read.set_item("groups", groups)?;
    read.set_item("notes", Vec::from_iter(corpus.notes().iter().map(|note| note.worded(keyword))))?;
    read.set_item("has_alternatives", has_alternatives)?;
    Ok(read)
}

/// An option of the readers as `read` takes it.
fn keyword(option: &Mention) -> Option<String> {
    Some(match option.name() {
        "group_by" => option.renamed("group_field").keyword(),
        "source" => option.renamed("sources").keyword(),
        "references" => option.keyword() + ", or pass without_references=True",
        _ => option.keyword(),
    })
}

pub(super) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(read_corpus, module)?)
}
