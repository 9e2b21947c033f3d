//! ROC and precision-recall curves as CSV.

use std::io::{self, Write};

use textgauge::classification::Curve;
use textgauge_report::segments::table_text;

/// Writes a row for each threshold of each system's curves.
pub(super) fn write(out: &mut dyn Write, systems: &[(&str, Vec<Curve>)]) -> io::Result<()> {
    writeln!(out, "system,label,threshold,tp,fp,precision,recall,fpr")?;
    for (system, curve) in
        systems.iter().flat_map(|(name, curves)| curves.iter().map(move |c| (name, c)))
    {
        let label = curve.label.as_ref().map(ToString::to_string).unwrap_or_default();
        let start = format!("{},{}", table_text(system), table_text(&label));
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
