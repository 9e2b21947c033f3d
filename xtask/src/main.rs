//! `cargo xtask`: the development tasks that cargo lacks.

mod bench;
mod generate;
mod golden;
mod repository;
#[cfg(test)]
mod tidy;

use std::process::Command;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Check the fixtures in tests/golden against their reference values and snapshots
    Golden {
        /// Only this family's
        family: Option<String>,
        /// Rewrite the snapshots of fixtures that match their reference values
        #[arg(long)]
        bless: bool,
    },
    /// Time textgauge beside its peers, which are installed under target/peers
    Bench(bench::BenchArgs),
    /// Rewrite the files that derive from the code
    Generate {
        /// Only fail if one is out of date
        #[arg(long)]
        check: bool,
    },
    /// Run every check, as .ci/run does
    Ci,
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Golden { family, bless } => golden::run(family.as_deref(), bless),
        Task::Bench(args) => bench::run(&args),
        Task::Generate { check } => generate::run(check),
        Task::Ci => repository::run(Command::new("bash").arg(".ci/run")),
    }
}
