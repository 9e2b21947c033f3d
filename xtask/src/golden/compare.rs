//! Compares what a fixture gave with its reference values, and writes it out for a snapshot.

use std::fmt::Write;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

/// Checks that `found` holds all of `wanted`. Objects may have more keys; lists may not be longer.
pub(super) fn contains(found: &Value, wanted: &Value, tolerance: f64) -> Result<()> {
    let is_equal = match (found, wanted) {
        (Value::Object(found), Value::Object(wanted)) => {
            return wanted.iter().try_for_each(|(key, wanted)| {
                let found = found.get(key).with_context(|| format!("there is no {key}"))?;
                contains(found, wanted, tolerance).with_context(|| key.clone())
            });
        }
        (Value::Array(found), Value::Array(wanted)) if found.len() == wanted.len() => {
            return (0..found.len()).try_for_each(|at| {
                contains(&found[at], &wanted[at], tolerance).with_context(|| format!("item {at}"))
            });
        }
        (Value::Number(found), Value::Number(wanted)) if found.is_f64() || wanted.is_f64() => {
            let [found, wanted] = [found, wanted].map(|number| number.as_f64().unwrap_or(f64::NAN));
            (found - wanted).abs() <= tolerance * wanted.abs().max(1.0)
        }
        // TOML has no null, and its nan and inf arrive here as one.
        (Value::Null, _) => wanted.is_null() || wanted == "null",
        _ => found == wanted,
    };
    ensure!(is_equal, "found {found}, but the reference is {wanted}");
    Ok(())
}

/// One `path = value` line per value, rounded to 12 digits because maths libraries differ.
pub(super) fn rounded_lines(value: &Value) -> String {
    fn write(value: &Value, path: &str, lines: &mut String) {
        match value {
            Value::Object(fields) => {
                let dot = if path.is_empty() { "" } else { "." };
                fields
                    .iter()
                    .for_each(|(key, field)| write(field, &format!("{path}{dot}{key}"), lines));
            }
            _ => writeln!(lines, "{path} = {}", rounded(value)).expect("a string takes any text"),
        }
    }
    let mut lines = String::new();
    write(value, "", &mut lines);
    lines
}

fn rounded(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(rounded).collect(),
        Value::Object(fields) => {
            fields.iter().map(|(key, field)| (key.clone(), rounded(field))).collect()
        }
        Value::Number(number) if number.is_f64() => {
            format!("{:.11e}", number.as_f64().unwrap_or_default()).parse::<f64>().ok().into()
        }
        other => other.clone(),
    }
}

#[test]
fn differences_are_noticed() {
    use serde_json::json;
    let found = json!({ "a": [1, 0.5], "b": null });
    assert!(contains(&found, &json!({ "a": [1, 0.5000001], "b": "null" }), 1e-6).is_ok());
    for wrong in [
        json!({ "a": [1] }),
        json!({ "a": [2, 0.5] }),
        json!({ "a": [1, 0.51] }),
        json!({ "b": 0 }),
        json!({ "c": 1 }),
    ] {
        assert!(contains(&found, &wrong, 1e-6).is_err(), "{wrong}");
    }
}
