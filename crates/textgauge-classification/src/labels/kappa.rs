//! Which rows kappa takes, and how far apart it holds their labels to be.

use textgauge_core::message::{option, switch};
use textgauge_core::{Error, Result, message};

use super::{ClassifyConfig, KappaWeights, agreement};
use crate::label::some_of;
use crate::view::View;
use crate::{Label, MAX_MATRIX_LABELS};

/// Cohen's kappa, which is NaN if only one label is in use.
pub(super) fn kappa(config: &ClassifyConfig, view: &View) -> Result<f64> {
    let keeps_all_rows = !config.kappa_from_matrix || config.labels.is_none();
    if config.kappa_weights == KappaWeights::Equal && keeps_all_rows {
        return Ok(agreement::kappa(view.table));
    }
    if view.table.unclear() > 0.0 && !config.kappa_from_matrix {
        return Err(Error::input(message!(
            "an answer that names no label or several has no place on its scale; set {} to leave \
             such rows out of kappa",
            switch("kappa_from_matrix")
        )));
    }
    let grades = grades(config, view)?;
    let cells = view.cells().ok_or_else(|| {
        Error::input(format!("there is no confusion matrix past {MAX_MATRIX_LABELS} labels"))
    })?;
    Ok(agreement::kappa_of_cells(cells, &grades, config.kappa_weights))
}

/// Where each reported label lies on the scale of a weighted kappa.
pub(super) fn grades(config: &ClassifyConfig, view: &View) -> Result<Vec<f64>> {
    let labels = &view.settled.labels;
    let positions = (0..labels.len()).map(|position| position as f64).collect();
    if config.kappa_from_matrix {
        return Ok(positions);
    }
    if config.labels.is_some() {
        let seen = view.table.labels.iter();
        let unlisted: Vec<_> = seen.filter(|label| !labels.contains(label)).collect();
        if unlisted.is_empty() {
            return Ok(positions);
        }
        return Err(Error::input(message!(
            "a weighted kappa needs every row's labels on its scale, but labels lacks {}; list \
             them, or set {} to leave their rows out of kappa",
            some_of(unlisted),
            switch("kappa_from_matrix")
        )));
    }
    // Two labels are equally far apart in either order.
    if labels.len() <= 2 {
        return Ok(positions);
    }
    let number = |label: &Label| match label.reread() {
        Label::Bool(value) => Some(f64::from(value)),
        Label::Int(number) => Some(number as f64),
        Label::Text(text) => text.parse().ok().filter(|number: &f64| number.is_finite()),
    };
    labels.iter().map(number).collect::<Option<_>>().ok_or_else(|| {
        Error::input(message!(
            "a weighted kappa needs the order of the labels {}; set {} to them, from the lowest to \
             the highest",
            some_of(labels.iter()),
            option("labels")
        ))
    })
}
