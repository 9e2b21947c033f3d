//! A metric of records of any type, and the way from its columns to measured systems.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::Arc;

use crate::columns::{ColumnKind, ColumnSpec, Columns, Label, Labels, Side, Values};
use crate::io::{ColumnFiles, Demand, pair_by_key};
use crate::measured::{into_parts, measured};
use crate::message::{counted, switch};
use crate::{
    AsControl, Error, Evaluation, Keep, Measured, Message, RecordConfig, Result, Signature, System,
    Threads, message, registry,
};

/// Any [`RecordConfig`]. The [`registry`] and [`Settings`](crate::Settings) make them.
pub trait AnyRecordMetric: Send + Sync {
    /// Its input.
    fn columns(&self) -> &'static [ColumnSpec];

    /// Its options. The signature of a score may also hold what the input decided.
    fn signature(&self) -> Signature;

    /// See [`RecordConfig::has_label_sets`].
    fn has_label_sets(&self) -> bool;

    /// See [`RecordConfig::check_tag`].
    ///
    /// # Errors
    /// If `tag` is none.
    fn check_tag(&self, tag: &Label) -> Result<()>;

    /// Measures some rows that are paired by position. Merge the parts of an input, and
    /// [`conclude`](Self::conclude) their sum.
    ///
    /// # Errors
    /// See [`RecordConfig::measure_columns`].
    fn measure_paired(
        &self,
        columns: &Columns,
        keep: Keep,
        threads: Threads,
    ) -> Result<Box<dyn Measured>>;

    /// Makes the scores of `systems` final, for the metric at `position` in each.
    ///
    /// # Errors
    /// See [`RecordConfig::conclude`]. The systems are then unfit for use.
    fn conclude(&self, systems: &mut [System], position: usize) -> Result<()>;
}

impl<C: RecordConfig> AnyRecordMetric for C {
    fn columns(&self) -> &'static [ColumnSpec] {
        RecordConfig::columns(self)
    }

    fn signature(&self) -> Signature {
        Signature::of(self)
    }

    fn has_label_sets(&self) -> bool {
        RecordConfig::has_label_sets(self)
    }

    fn check_tag(&self, tag: &Label) -> Result<()> {
        RecordConfig::check_tag(self, tag)
    }

    fn measure_paired(
        &self,
        columns: &Columns,
        keep: Keep,
        threads: Threads,
    ) -> Result<Box<dyn Measured>> {
        let rows = self.measure_columns(columns, keep, threads)?;
        Ok(measured(Arc::new(rows.metric), rows.measurements))
    }

    fn conclude(&self, systems: &mut [System], position: usize) -> Result<()> {
        conclude_as::<C>(systems, position)
    }
}

pub(crate) fn conclude_as<C: RecordConfig>(systems: &mut [System], position: usize) -> Result<()> {
    let mut typed = Vec::new();
    let mut rest = Vec::new();
    for System { name, measured } in systems {
        let (rows, provenance) = into_parts::<C::Metric>(measured.remove(position))?;
        typed.push((&**name, rows));
        rest.push((measured, provenance));
    }
    C::conclude(&mut typed)?;
    for ((_, rows), (metrics, provenance)) in typed.into_iter().zip(rest) {
        let mut concluded = measured(Arc::new(rows.metric), rows.measurements);
        *concluded.provenance_mut() = provenance;
        metrics.insert(position, concluded);
    }
    Ok(())
}

impl dyn AnyRecordMetric {
    /// Measures one system's rows in memory, which may be a part of its input. Rows that have keys
    /// are paired by them first.
    ///
    /// # Errors
    /// If the rows cannot be paired, or the metric refuses them.
    pub fn measure(&self, mut columns: Columns, keep: Keep, threads: Threads) -> Result<System> {
        if !self.has_label_sets() {
            self.columns().iter().try_for_each(|column| refuse_sequences(&columns, column.name))?;
        }
        let mut notes = Vec::new();
        let keyed = |side| {
            let is_it = |it: &&ColumnSpec| it.side == side && it.kind == ColumnKind::ScoredIds;
            self.columns().iter().find(is_it).map(|column| column.name)
        };
        if let Some((gold, system)) = keyed(Side::Gold).zip(keyed(Side::System))
            && let Some(Values::ScoredIds(rows)) = columns.remove(system)
        {
            let mut rows = rows.into_owned();
            let given = rows.rows();
            let order = pair_by_key(columns.scored_ids(gold)?, &mut rows)?;
            let left_out = given - order.iter().flatten().count();
            if left_out > 0 {
                let ids = counted(left_out, "query id");
                notes.push(format!("left out {ids} of {system} that {gold} lacks"));
            }
            columns = columns.with(system, Values::ScoredIds(Cow::Owned(rows)));
        }
        let mut measured = self.measure_paired(&columns, keep, threads)?;
        let gold = self.columns().iter().find(|column| column.side == Side::Gold);
        let gold = gold.and_then(|column| columns.get(column.name)).filter(|_| keep.stats);
        let traces = &mut measured.provenance_mut().traces;
        traces.identify_records(gold);
        traces.notes = notes;
        Ok(measured.into())
    }
}

/// Batches of labels, or sentences of tags, would pass for sets of labels and lose their order. A
/// label that one row repeats gives them away.
fn refuse_sequences(columns: &Columns, name: &str) -> Result<()> {
    const ROWS_LOOKED_AT: usize = 100;
    let Some(Values::Labels(Labels::Sets(sets))) = columns.get(name) else { return Ok(()) };
    let repeats =
        |&row: &usize| HashSet::<_>::from_iter(sets.labels(row)).len() < sets.labels(row).len();
    match (0..sets.rows().min(ROWS_LOOKED_AT)).find(repeats) {
        None => Ok(()),
        Some(row) => Err(Error::input(message!(
            "{name}[{row}] repeats a label, so it seems to be a batch or a sentence; join those \
             into one list, use entities for tags, or add {} for sets",
            switch("multilabel")
        ))),
    }
}

impl System {
    /// Makes the scores final, once all parts of the input are merged. Text metrics need no such step.
    ///
    /// # Errors
    /// If the options of a metric of records do not suit the whole input.
    pub fn concluded(mut self) -> Result<Self> {
        for position in 0..self.measured.len() {
            let entry = registry::find(&self.measured[position].signature().metric)?;
            entry.conclude(std::slice::from_mut(&mut self), position)?;
        }
        Ok(self)
    }
}

/// Metrics of records that read the same files, and what to keep of their measurements.
#[derive(Clone)]
pub struct RecordEvaluator {
    /// The metrics. One whose columns the files lack is left out.
    pub metrics: Vec<Arc<dyn AnyRecordMetric>>,
    /// What to keep of each row.
    pub keep: Keep,
}

impl RecordEvaluator {
    /// Measures each system of `files`. `progress` hears how many bytes are read, and of how many.
    ///
    /// # Errors
    /// If a file is faulty, or a metric refuses its rows.
    pub fn measure_files(
        &self,
        files: &ColumnFiles,
        control: impl AsControl,
        progress: &dyn Fn(u64, Option<u64>),
    ) -> Result<Evaluation> {
        let control = control.as_control();
        let columns: Vec<_> = self.metrics.iter().flat_map(|it| it.columns()).copied().collect();
        let demand = Demand {
            columns: &columns,
            has_label_sets: self.metrics.iter().any(|metric| metric.has_label_sets()),
            check_tag: &|tag| self.metrics.iter().try_for_each(|metric| metric.check_tag(tag)),
            keeps_ids: self.keep != Keep::NOTHING,
            progress: &|done, total| {
                progress(done, total);
                control.check()
            },
        };
        let mut systems = vec![System::default(); files.systems.len()];
        let mut scored = Vec::new();
        let paired = files.read(&demand, |system, columns| {
            let is_there = |it: &ColumnSpec| !it.is_required || columns.get(it.name).is_some();
            scored = self.metrics.iter().filter(|it| it.columns().iter().all(is_there)).collect();
            let measured =
                scored.iter().map(|it| it.measure_paired(columns, self.keep, control.threads));
            let part = System { measured: measured.collect::<Result<_>>()?, ..System::default() };
            systems[system].absorb(part)
        })?;
        if scored.is_empty() {
            return Err(Error::no_segments());
        }
        systems.iter_mut().zip(paired.systems).for_each(|(system, name)| system.name = name);
        for (position, metric) in scored.iter().enumerate() {
            metric.conclude(&mut systems, position)?;
        }
        let crate::io::Paired { ids, groups, clusters, notes, warnings, .. } = paired;
        let notes = notes.into_iter().map(Message::from).collect();
        Ok(Evaluation { systems, ids, groups, clusters, notes, warnings })
    }
}
