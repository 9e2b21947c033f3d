//! Sentences of gold and predicted tags, in one file or in two.

use std::path::Path;

use textgauge_core::columns::{ColumnKind, Side, Values};
use textgauge_core::{Error, Result};

use super::conll::{Tagged, read_conll, read_records};
use super::fields::{EITHER, GOLD, PREDICTED};
use super::pairing::{check_gold_rows, same_length};
use super::{ColumnFiles, Demand, Paired, Take, hand_over};
use crate::{Format, Wanted, quoted};

pub(super) fn read(files: &ColumnFiles, demand: &Demand, take: Take) -> Result<Paired> {
    if files.fields.id.is_some() {
        return Err(Error::option("id_field", "would do nothing, as tags pair by position"));
    }
    let given = files.fields.gold.as_deref();
    let gold = Wanted { what: "gold tags", option: "gold_field", given, usual: &[GOLD, EITHER] };
    let given = files.fields.pred.as_deref();
    let predicted =
        Wanted { what: "predicted tags", option: "pred_field", given, usual: &[PREDICTED, EITHER] };
    let gold_file = files.gold.as_ref().map(|path| read_file(path, &[gold], files, demand));
    let gold_file = gold_file.transpose()?;
    let wanted: &[_] = if gold_file.is_some() { &[predicted] } else { &[gold, predicted] };

    let mut system_files = Vec::new();
    for (system, path) in files.systems.iter().enumerate() {
        let file = read_file(path, wanted, files, demand)?;
        let gold = gold_file.as_ref().unwrap_or(&file);
        check_same_sentences(&file, gold)?;
        if let Some(first) = system_files.first().filter(|_| gold_file.is_none()) {
            check_same_gold(&file, first)?;
        }
        let columns = demand.gather(|side, kind| match (side, kind) {
            (Side::Gold, ColumnKind::Tags) => gold.columns.first().map(Values::Tags),
            (Side::System, ColumnKind::Tags) => file.columns.last().map(Values::Tags),
            _ => None,
        });
        hand_over(take, system, columns, &file.origin, &file.lines)?;
        system_files.push(file);
    }
    let all = || gold_file.iter().chain(&system_files);
    Ok(Paired {
        systems: system_files.iter().map(|file| file.origin.name().into()).collect(),
        ids: demand.ids(&[], system_files[0].lines.len()),
        notes: all().filter_map(|file| file.note.clone()).collect(),
        ..Paired::of_memberships(all().map(|file| &file.memberships))
    })
}

fn read_file(
    path: &Path,
    wanted: &[Wanted],
    files: &ColumnFiles,
    demand: &Demand,
) -> Result<Tagged> {
    // CoNLL files are often called .tsv.
    let named = Format::of_path(path).filter(|&format| format != Format::Tsv);
    let has_fields = wanted.iter().any(|field| field.given.is_some());
    match files.options.format.or(named).is_some() || has_fields {
        true => read_records(path, &files.options, wanted, demand),
        false => read_conll(path, &files.options, wanted.len(), demand),
    }
}

/// Refuses a `system` whose own gold tags are not those of the `first`.
fn check_same_gold(system: &Tagged, first: &Tagged) -> Result<()> {
    check_same_sentences(system, first)?;
    let agree = |row| system.columns[0].labels(row).eq(first.columns[0].labels(row));
    check_gold_rows([(&system.origin, &system.lines), (&first.origin, &first.lines)], agree)
}

/// Refuses a sentence that is not the gold one, as its length or, if both files have them, its
/// tokens show.
fn check_same_sentences(system: &Tagged, gold: &Tagged) -> Result<()> {
    let gold_tags = &gold.columns[0];
    let tags = &system.columns[system.columns.len() - 1];
    let refuse = |row: usize, problem: String, remedy: &str| {
        let problem =
            format!("{problem} ({}, {}){remedy}", gold.origin, gold.origin.place(gold.lines[row]));
        Err(system.origin.error(system.lines[row], problem))
    };
    // The first sentence that differs says more than the number of sentences does.
    for row in 0..tags.rows().min(gold_tags.rows()) {
        let found = tags.labels(row).len();
        let expected = gold_tags.labels(row).len();
        if found != expected {
            let problem =
                format!("this sentence has {found} predicted tags, but {expected} gold tags");
            return refuse(row, problem, "");
        }
    }
    same_length([(&system.origin, &system.lines), (&gold.origin, &gold.lines)], "sentence")?;
    let tokens = system.tokens.as_ref().zip(gold.tokens.as_ref());
    let Some(sentence) = tokens.and_then(|(ours, theirs)| ours.first_misplaced(theirs)) else {
        return Ok(());
    };
    let problem = format!(
        "this sentence is {}, but the gold one is {}",
        quoted(&sentence.found),
        quoted(&sentence.gold)
    );
    let remedy = "; put both files in the same order, or remove the tokens from one to pair them as they are";
    refuse(sentence.row, problem, remedy)
}
