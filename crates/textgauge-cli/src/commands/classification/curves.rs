//! ROC and precision-recall curves as CSV.

use std::io::{self, Write};

use textgauge::classification::Curve;

/// Writes a row for each threshold of each system's curves.
pub(super) fn write(out: &mut dyn Write, systems: &[(&str, Vec<Curve>)]) -> io::Result<()> {
    writeln!(out, "system,label,threshold,tp,fp,precision,recall,fpr")?;
    for (system, curve) in
        systems.iter().flat_map(|(name, curves)| curves.iter().map(move |c| (name, c)))
    {
        let label = match &curve.label {
            Some(label) => label.as_text().map_or_else(|| label.to_string(), text_cell),
            None => String::new(),
        };
        let start = format!("{},{label}", text_cell(system));
        let rates = [curve.precision(), curve.recall(), curve.false_positive_rate()];
        for (at, threshold) in curve.thresholds.iter().enumerate() {
            write!(
                out,
                "{start},{threshold:?},{},{}",
                curve.true_positives[at], curve.false_positives[at]
            )?;
            for rate in rates.iter().map(|rates| rates[at]) {
                if rate.is_nan() { write!(out, ",") } else { write!(out, ",{rate}") }?;
            }
            writeln!(out)?;
        }
    }
    Ok(())
}

/// Quoted, and never a formula in a spreadsheet.
fn text_cell(text: &str) -> String {
    let guard = if text.starts_with(['=', '+', '-', '@', '\t', '\r']) { "'" } else { "" };
    format!("\"{guard}{}\"", text.replace('"', "\"\""))
}
