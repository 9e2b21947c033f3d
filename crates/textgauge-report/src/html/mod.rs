//! A report as one HTML file that loads nothing else.
//!
//! The modules here work out what to show, within fixed bounds so that the page stays small. The
//! template lays it out, and escapes every value.

mod classes;
mod scores;
mod texts;

use std::io::{self, Write};

use minijinja::Environment;
use minijinja::value::Serde;
use serde_json::{Value, json};

pub use classes::PlottedCurve;

use crate::table::{Cell, Column, Row, Table};
use crate::{Report, printable};

/// The longest name of a system, group, label or segment that the page shows.
const LONGEST_NAME: usize = 80;

impl Report {
    /// Writes the page, with the ROC and precision-recall `curves` of a classifier if it has any.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn write_html(&self, curves: &[PlottedCurve], out: &mut dyn Write) -> io::Result<()> {
        let report = &self.without_shared_folder();
        let by_score = scores::by_score(report);
        let page = json!({
            "style": include_str!("page.css"),
            "scores": by_score.iter().map(|rows| scores::card(rows)).collect::<Vec<_>>(),
            "gate_failures": self.gate_failures,
            "warnings": self.warnings.iter().map(|warning| printable(&warning.to_string()).into_owned()).collect::<Vec<_>>(),
            "parts": scores::part_tables(&by_score),
            "matrices": report.results.iter().filter_map(classes::heat_map).take(4).collect::<Vec<_>>(),
            "curves": classes::plots(curves),
            "lists": texts::lists(report),
            "footnotes": self.footnotes(&[], "").iter().map(|text| printable(text)).collect::<Vec<_>>(),
        });
        out.write_all(render("page.html", page).as_bytes())
    }

    /// The verdict of any gates, the tables and their footnotes, as a piece of HTML for a notebook.
    pub fn tables_html(&self) -> String {
        let tables = self.tables();
        let values = json!({
            "verdict": self.gate_verdict(),
            "failures": self.gate_failures,
            "tables": tables.iter().map(table_values).collect::<Vec<_>>(),
            "footnotes": self.footnotes(&tables, "Bold"),
        });
        render("notebook.html", values)
    }

    /// The results, with system names that leave out the folder they all lie in.
    fn without_shared_folder(&self) -> Self {
        let mut results = self.results.clone();
        let first = self.results.first().map_or("", |row| &row.system);
        let mut folders = first.rmatch_indices(['/', '\\']).map(|(slash, _)| &first[..=slash]);
        if let Some(shared) =
            folders.find(|folder| results.iter().all(|row| row.system.starts_with(folder)))
        {
            results.iter_mut().for_each(|row| row.system.replace_range(..shared.len(), ""));
        }
        Self { results, ..Self::default() }
    }
}

/// Fills in the template of this `name`. Its ending makes it escape every value.
fn render(name: &str, values: Value) -> String {
    let templates = [
        ("page.html", include_str!("page.html")),
        ("notebook.html", include_str!("notebook.html")),
        ("table.html", include_str!("table.html")),
    ];
    let mut environment = Environment::new();
    environment.add_filter("printable", |text: &str| printable(text).into_owned());
    for (name, source) in templates {
        environment.add_template(name, source).expect("the templates are valid");
    }
    let rendered = environment.get_template(name).and_then(|it| it.render(Serde(values)));
    rendered.expect("a template takes the values that it is given")
}

/// A table as table.html takes it.
fn table_values(table: &Table) -> Value {
    let row = |row: &Row| {
        let cell = |(cell, column): (&Cell, &Column)| {
            json!({
                "text": cell.text,
                "role": column.role,
                "is_best": cell.is_best,
                "verdict": cell.verdict,
                "dagger": cell.dagger(),
                "asides": cell.asides(),
            })
        };
        let cells: Vec<_> = row.cells.iter().zip(&table.columns).map(cell).collect();
        json!({ "cells": cells, "part": row.part, "starts_block": row.starts_block })
    };
    let column = |column: &Column| json!({ "heading": column.heading(), "role": column.role });
    json!({
        "subject": table.subject,
        "heading": table.subject.heading(),
        "columns": table.columns.iter().map(column).collect::<Vec<_>>(),
        "rows": table.rows.iter().map(row).collect::<Vec<_>>(),
        "csv": table.csv(),
    })
}

/// A name that fits a cell. Its end is kept, where paths differ.
fn short(name: &str) -> String {
    let name = printable(name);
    match name.char_indices().nth_back(LONGEST_NAME) {
        Some((start, _)) => format!("…{}", &name[start..]),
        None => name.into_owned(),
    }
}

/// A share as a percentage for CSS and SVG.
fn percent(share: f64) -> f64 {
    if share.is_finite() { (share * 1000.0).round() / 10.0 } else { 0.0 }
}
