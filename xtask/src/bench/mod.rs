//! Times textgauge beside its peers, on the same input and in one run.
//!
//! Every timing is the first call in a fresh process, because some peers cache tokenized lines.

mod answers;
mod classification;
mod compare;
mod compat;
mod edit;
mod health;
mod io;
mod job;
mod lm;
mod neural;
mod overlap;
mod presets;
mod python;
mod ranking;
mod runner;
mod semantic;
mod speech;
mod table;
mod untuned;
mod workshop;

use anyhow::{Context, Result, ensure};

use crate::repository;
use job::Job;
use runner::Runner;
use workshop::Workshop;

type Jobs = fn(&Workshop) -> Result<Vec<Job>>;

const FAMILIES: &[(&str, Jobs)] = &[
    ("overlap", overlap::jobs),
    ("python", python::jobs),
    ("compat", compat::jobs),
    ("io", io::jobs),
    ("edit", edit::jobs),
    ("speech", speech::jobs),
    ("answers", answers::jobs),
    ("classification", classification::jobs),
    ("ranking", ranking::jobs),
    ("lm", lm::jobs),
    ("semantic", semantic::jobs),
    ("compare", compare::jobs),
    ("health", health::jobs),
    ("presets", presets::jobs),
    ("neural", neural::jobs),
    ("untuned", untuned::jobs),
];

#[derive(clap::Args)]
pub(crate) struct BenchArgs {
    /// Only these families' jobs
    families: Vec<String>,
    /// Only jobs whose name holds this text
    #[arg(long, conflicts_with = "write")]
    only: Option<String>,
    /// Take the best of so many runs; a contestant that has had three seconds runs no more
    #[arg(long, default_value_t = 7)]
    runs: usize,
    /// Put the tables into docs/performance.md
    #[arg(long)]
    write: bool,
}

pub(crate) fn run(args: &BenchArgs) -> Result<()> {
    let names: Vec<_> = FAMILIES.iter().map(|(name, _)| *name).collect();
    for family in &args.families {
        ensure!(names.contains(&&**family), "there is no family {family}; choose from {names:?}");
    }
    let is_chosen =
        |name: &str| args.families.is_empty() || args.families.iter().any(|f| f == name);
    let mut failed = Vec::new();
    for &(family, jobs) in FAMILIES.iter().filter(|(name, _)| is_chosen(name)) {
        if let Err(error) = run_family(family, jobs, args) {
            eprintln!("{family}: {error:#}");
            failed.push(family);
        }
    }
    ensure!(failed.is_empty(), "there is no table for {failed:?}");
    Ok(())
}

fn run_family(family: &'static str, jobs: Jobs, args: &BenchArgs) -> Result<()> {
    let mut jobs = jobs(&Workshop::new(family)?)?;
    jobs.retain(|job| args.only.as_ref().is_none_or(|text| job.name.contains(text)));
    let outcomes = jobs.iter().map(|job| job.run(args.runs).with_context(|| job.name.clone()));
    let tables = table::markdown(&outcomes.collect::<Result<Vec<_>>>()?);
    println!("## {family}\n\n{tables}");
    if args.write {
        let path = repository::root().join("docs/performance.md");
        let page = repository::replace_block(
            &repository::read(&path)?,
            &format!("bench: {family}"),
            &tables,
        );
        std::fs::write(&path, page.context("docs/performance.md has no block for this family")?)?;
    }
    Ok(())
}
