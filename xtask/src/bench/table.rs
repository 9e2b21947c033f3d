//! The tables of docs/performance.md. A figure that misses its target is in bold.

use std::collections::HashSet;

use super::job::{Memory, Outcome};
use super::runner::Run;

pub(super) fn markdown(outcomes: &[Outcome]) -> String {
    let tables = [speed(outcomes), memory(outcomes), serial(outcomes), grid(outcomes)];
    tables.into_iter().flatten().collect::<Vec<_>>().join("\n")
}

/// A row for each job, and in it a line for each peer and a column for each of our interfaces.
fn speed(outcomes: &[Outcome]) -> Option<String> {
    let has_other_table = |it: &Outcome| {
        let is_of_memory = it.peers.is_empty() && it.memory.is_some();
        let is_of_share = it.ours.iter().any(|(_, run)| run.serial_share.is_some());
        it.cell.is_some() || is_of_memory || is_of_share
    };
    let outcomes: Vec<_> = outcomes.iter().filter(|it| !has_other_table(it)).collect();
    let interfaces = distinct(outcomes.iter().flat_map(|it| &it.ours).map(|(name, _)| *name));
    let mut rows = Vec::new();
    for Outcome { job, ours, peers, .. } in outcomes {
        let times =
            peers.iter().map(|(peer, run)| format!("{}, {}", peer.name, duration(run.seconds)));
        let targets =
            peers.iter().map(|(peer, _)| format!("{}×", (peer.target * 1e3).round() / 1e3));
        let mut row = vec![job.to_string(), lines(times), lines(targets)];
        let against_peers = |run: &Run| {
            lines(
                peers.iter().map(|(peer, theirs)| ratio(theirs.seconds / run.seconds, peer.target)),
            )
        };
        for interface in &interfaces {
            row.push(match ours.iter().find(|(name, _)| name == interface) {
                Some((_, run)) if peers.is_empty() => duration(run.seconds),
                Some((_, run)) => against_peers(run),
                None => String::new(),
            });
        }
        rows.push(row);
    }
    table(&["job", "against"], &[&["target"], &interfaces[..]].concat(), &rows)
}

fn memory(outcomes: &[Outcome]) -> Option<String> {
    let mut rows = Vec::new();
    for Outcome { job, ours, peers, memory, .. } in outcomes {
        let most = match (memory, peers.first()) {
            (Some(Memory::Megabytes(most)), _) => *most,
            (Some(Memory::OfPeer(factor)), Some((_, theirs))) => {
                factor * theirs.megabytes.unwrap_or_default()
            }
            _ => continue,
        };
        for (interface, run) in ours {
            let used = run.megabytes.unwrap_or_default();
            rows.push(vec![
                job.to_string(),
                interface.to_string(),
                duration(run.seconds),
                format!("{} MB", figure(most)),
                bold_if(used > most, format!("{} MB", figure(used))),
            ]);
        }
    }
    table(&["job", "through"], &["time", "target", "peak memory"], &rows)
}

/// The share of each job's work that only one thread at a time can do.
fn serial(outcomes: &[Outcome]) -> Option<String> {
    let percent = |share: f64| format!("{:.1}%", share * 100.0);
    let mut rows = Vec::new();
    for Outcome { job, ours, most_serial, .. } in outcomes {
        for share in ours.iter().filter_map(|(_, run)| run.serial_share) {
            rows.push(vec![
                job.to_string(),
                most_serial.map(percent).unwrap_or_default(),
                bold_if(most_serial.is_some_and(|most| share >= most), percent(share)),
            ]);
        }
    }
    table(&["job"], &["target", "serial share"], &rows)
}

/// Each cell's ratio to its fastest peer.
fn grid(outcomes: &[Outcome]) -> Option<String> {
    let cells = || outcomes.iter().filter_map(|outcome| outcome.cell);
    let against_fastest = |cell| {
        let Outcome { ours, peers, .. } = outcomes.iter().find(|it| it.cell == Some(cell))?;
        let (peer, theirs) = peers.iter().min_by(|a, b| a.1.seconds.total_cmp(&b.1.seconds))?;
        Some(ratio(theirs.seconds / ours.first()?.1.seconds, peer.target))
    };
    let columns = distinct(cells().map(|[_, column]| column));
    let mut rows = Vec::new();
    for row in distinct(cells().map(|[row, _]| row)) {
        let ratios =
            columns.iter().map(|column| against_fastest([row, column]).unwrap_or_default());
        rows.push([row.to_string()].into_iter().chain(ratios).collect());
    }
    table(&["input"], &columns, &rows)
}

/// A table with columns of `texts` and then of `figures`, or none without rows.
fn table(texts: &[&str], figures: &[&str], rows: &[Vec<String>]) -> Option<String> {
    let titles = [texts, figures].concat().join(" | ");
    let rule = " --- |".repeat(texts.len()) + &" ---: |".repeat(figures.len());
    let body: String = rows.iter().map(|row| format!("| {} |\n", row.join(" | "))).collect();
    (!rows.is_empty()).then(|| format!("| {titles} |\n|{rule}\n{body}"))
}

/// Each name once, in the order in which they first come.
fn distinct<'a>(names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut seen = HashSet::new();
    names.filter(|name| seen.insert(*name)).collect()
}

/// One cell of several lines.
fn lines(lines: impl Iterator<Item = String>) -> String {
    lines.collect::<Vec<_>>().join("<br>")
}

fn ratio(ratio: f64, target: f64) -> String {
    bold_if(ratio < target, format!("{}×", figure(ratio)))
}

fn bold_if(misses_target: bool, text: String) -> String {
    if misses_target { format!("**{text}**") } else { text }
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
