//! One piece of work that textgauge and its peers all do.

use std::time::Instant;

use anyhow::{Result, ensure};

use super::runner::{Run, Runner};

/// A contestant that has used this many seconds is not run again.
const PATIENCE: f64 = 3.0;

/// A job, the interfaces through which textgauge does it, and its peers.
pub(super) struct Job {
    pub(super) name: String,
    ours: Vec<(String, Runner)>,
    peers: Vec<Peer>,
    tolerance: f64,
    memory: Option<Memory>,
    most_serial: Option<f64>,
    cell: Option<Cell>,
}

/// Makes jobs of Python against one peer, from a job's name, the worker's word for it, its files,
/// the peer and the target. The `worker` takes `TOOL JOB FILE...`.
pub(super) fn races(worker: &Runner) -> impl Fn(&str, &str, &[String], &str, f64) -> Job {
    move |name, job, files, peer, target| {
        let by = |tool| worker.args([tool, job]).args(files);
        Job::new(name).through("Python", by("textgauge")).against(peer, by(peer), target)
    }
}

/// The row and the column of a job that is one cell of a grid.
pub(super) type Cell = [&'static str; 2];

pub(super) struct Peer {
    pub(super) name: String,
    runner: Runner,
    /// How many times faster than it textgauge should be.
    pub(super) target: f64,
}

/// How much memory textgauge may use.
#[derive(Clone, Copy)]
pub(super) enum Memory {
    Megabytes(f64),
    /// So many times the first peer's.
    OfPeer(f64),
}

/// The best run of each contestant.
pub(super) struct Outcome<'a> {
    pub(super) job: &'a str,
    pub(super) ours: Vec<(&'a str, Run)>,
    pub(super) peers: Vec<(&'a Peer, Run)>,
    pub(super) memory: Option<Memory>,
    pub(super) most_serial: Option<f64>,
    pub(super) cell: Option<Cell>,
}

impl Job {
    pub(super) fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            ours: Vec::new(),
            peers: Vec::new(),
            tolerance: 1e-9,
            memory: None,
            most_serial: None,
            cell: None,
        }
    }

    /// A job of which the table shows only the ratio to its fastest peer.
    pub(super) fn in_grid(cell: Cell) -> Self {
        Self { cell: Some(cell), ..Self::new(cell.join(": ")) }
    }

    /// Adds textgauge through an `interface`: Rust, Python or the program.
    pub(super) fn through(mut self, interface: &str, runner: Runner) -> Self {
        self.ours.push((interface.into(), runner));
        self
    }

    pub(super) fn against(mut self, name: &str, runner: Runner, target: f64) -> Self {
        self.peers.push(Peer { name: name.into(), runner, target });
        self
    }

    /// How far results may differ: absolute up to 1, and relative beyond.
    pub(super) fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    pub(super) fn memory(self, limit: Memory) -> Self {
        Self { memory: Some(limit), ..self }
    }

    /// The target for the [serial share](Run::serial_share) that the worker reports.
    pub(super) fn serial_under(self, share: f64) -> Self {
        Self { most_serial: Some(share), ..self }
    }

    /// Runs the contestants in turn, so that other load on the machine meets them all alike. It is
    /// an error if their results differ.
    pub(super) fn run(&self, rounds: usize) -> Result<Outcome<'_>> {
        eprintln!("{}", self.name);
        let ours = self.ours.iter().map(|(interface, runner)| (interface, runner));
        let contestants: Vec<_> =
            ours.chain(self.peers.iter().map(|peer| (&peer.name, &peer.runner))).collect();
        let mut runs: Vec<Vec<Run>> = vec![Vec::new(); contestants.len()];
        // A grid has so many jobs that the start of each process counts too.
        let is_cell = self.cell.is_some();
        let (patience, mut spent) =
            (if is_cell { PATIENCE / 10.0 } else { PATIENCE }, vec![0.0; contestants.len()]);
        for _ in 0..rounds.max(1) {
            for (index, (name, runner)) in contestants.iter().enumerate() {
                if spent[index] < patience {
                    let started = Instant::now();
                    let run = runner.run()?;
                    spent[index] +=
                        if is_cell { started.elapsed().as_secs_f64() } else { run.seconds };
                    let (found, first) = (&run.result, &runs[0].first().unwrap_or(&run).result);
                    ensure!(
                        self.agree(found, first),
                        "{name} gave {found:?}, but textgauge {first:?}"
                    );
                    runs[index].push(run);
                }
            }
        }
        let fastest =
            |runs: Vec<Run>| runs.into_iter().min_by(|a, b| a.seconds.total_cmp(&b.seconds));
        let mut best: Vec<_> = runs.into_iter().filter_map(fastest).collect();
        let weighed = match self.memory {
            None => 0,
            Some(Memory::Megabytes(_)) => self.ours.len(),
            Some(Memory::OfPeer(_)) => self.ours.len() + 1,
        };
        for (run, (_, runner)) in best.iter_mut().zip(&contestants).take(weighed) {
            run.megabytes = Some(run.megabytes.map_or_else(|| runner.peak_megabytes(), Ok)?);
        }
        let mut best = best.into_iter();
        let ours = self.ours.iter().map(|(interface, _)| &**interface).zip(best.by_ref()).collect();
        Ok(Outcome {
            job: &self.name,
            ours,
            peers: self.peers.iter().zip(best).collect(),
            memory: self.memory,
            most_serial: self.most_serial,
            cell: self.cell,
        })
    }

    fn agree(&self, left: &[f64], right: &[f64]) -> bool {
        let is_close = |(a, b): (&f64, &f64)| (a - b).abs() <= self.tolerance * b.abs().max(1.0);
        !left.is_empty() && left.len() == right.len() && left.iter().zip(right).all(is_close)
    }
}
