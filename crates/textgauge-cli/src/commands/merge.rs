//! `merge`: one score from the statistics that several runs saved.

use std::path::PathBuf;

use clap::{ArgMatches, Args};
use textgauge::{Control, Result};

use super::{Command, parsed};
use crate::Outcome;
use crate::output::OutputArgs;

pub(super) const COMMANDS: &[Command] = &[Command { name: "merge", define, run }];

#[derive(Args)]
struct MergeArgs {
    /// The files that --save-stats wrote, one for each shard
    #[arg(value_name = "STATS", required = true)]
    shards: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputArgs,
}

fn define() -> clap::Command {
    const FOR_SUMS: [&str; 6] = ["shards", "json", "table_format", "save_stats", "config", "gates"];
    MergeArgs::augment_args(clap::Command::new("merge"))
        .about("Score the statistics that several runs saved, exactly as one run would")
        .mut_args(
            |arg| if FOR_SUMS.contains(&arg.get_id().as_str()) { arg } else { arg.hide(true) },
        )
}

fn run(matches: &ArgMatches, control: Control) -> Result<Outcome> {
    let MergeArgs { shards, output } = parsed(matches)?;
    let request = output.request(&shards)?;
    output.present(&request, request.merge_files(&shards)?, control)
}
