//! The tables of docs/performance.md.

use super::job::{Memory, Outcome};

pub(super) fn markdown(outcomes: &[Outcome]) -> String {
    let (mut speed, mut memory) = (String::new(), String::new());
    for Outcome { job, ours, peers, memory: limit, .. } in
        outcomes.iter().filter(|outcome| outcome.cell.is_none())
    {
        for (interface, run) in ours {
            let start = format!("| {job} | {interface} | {}", duration(run.seconds));
            let versus = peers.iter().map(|(peer, theirs)| {
                let ratio = theirs.seconds / run.seconds;
                let verdict = verdict(ratio >= peer.target, format!("{}×", peer.target));
                format!(
                    "**{}×** {} ({}; {verdict})",
                    figure(ratio),
                    peer.name,
                    duration(theirs.seconds)
                )
            });
            if !peers.is_empty() || limit.is_none() {
                speed += &format!("{start} | {} |\n", versus.collect::<Vec<_>>().join("<br>"));
            }
            let used = run.megabytes.unwrap_or_default();
            let (most, text) = match (limit, peers.first()) {
                (Some(Memory::Megabytes(most)), _) => (*most, format!("under {most} MB")),
                (Some(Memory::OfPeer(factor)), Some((peer, theirs))) => {
                    let theirs = theirs.megabytes.unwrap_or_default();
                    (
                        factor * theirs,
                        format!("at most {factor}× {}'s {} MB", peer.name, figure(theirs)),
                    )
                }
                _ => continue,
            };
            memory +=
                &format!("{start} | **{} MB** ({}) |\n", figure(used), verdict(used <= most, text));
        }
    }
    let table = |last_title, rows: String| {
        let head = format!("| job | through | time | {last_title} |\n| --- | --- | ---: | --- |\n");
        (!rows.is_empty()).then(|| head + &rows)
    };
    let tables = [table("speed against", speed), table("peak memory", memory), grid(outcomes)];
    tables.into_iter().flatten().collect::<Vec<_>>().join("\n")
}

/// Each cell's ratio to its fastest peer, in bold where that misses its target.
fn grid(outcomes: &[Outcome]) -> Option<String> {
    let cells: Vec<_> = outcomes.iter().filter_map(|it| Some((it.cell?, it))).collect();
    let labels = |axis: usize| {
        let mut labels = Vec::new();
        for (cell, _) in &cells {
            labels.extend(Some(cell[axis]).filter(|label| !labels.contains(label)));
        }
        labels
    };
    let ratio = |cell| {
        let (_, Outcome { ours, peers, .. }) = cells.iter().find(|(other, _)| *other == cell)?;
        let (peer, theirs) = peers.iter().min_by(|a, b| a.1.seconds.total_cmp(&b.1.seconds))?;
        let ratio = theirs.seconds / ours.first()?.1.seconds;
        let mark = if ratio < peer.target { "**" } else { "" };
        Some(format!("{mark}{}×{mark}", figure(ratio)))
    };
    let (rows, columns) = (labels(0), labels(1));
    let mut table = format!(
        "| input | {} |\n| --- |{}\n",
        columns.join(" | "),
        " ---: |".repeat(columns.len())
    );
    for &row in &rows {
        let ratios = columns.iter().map(|&column| ratio([row, column]).unwrap_or_default());
        table += &format!("| {row} | {} |\n", ratios.collect::<Vec<_>>().join(" | "));
    }
    (!rows.is_empty()).then_some(table)
}

fn verdict(is_met: bool, target: String) -> String {
    format!("target {target}{}", if is_met { "" } else { ", **missed**" })
}

/// About three significant digits.
fn figure(value: f64) -> String {
    let decimals = if value >= 100.0 {
        0
    } else if value >= 10.0 {
        1
    } else {
        2
    };
    format!("{value:.decimals$}")
}

fn duration(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let (size, unit) = units.into_iter().find(|(size, _)| seconds >= *size).unwrap_or((1e-9, "ns"));
    format!("{} {unit}", figure(seconds / size))
}
