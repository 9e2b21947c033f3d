//! Changes to saved JSON that leave it JSON, and so get past the parser.

use serde_json::{Value, json};

/// Makes one change for each three bytes of `instructions`: two say where, and one how.
pub fn damage(saved: &mut Value, instructions: &[u8]) {
    for &[low, high, how] in instructions.as_chunks().0.iter().take(8) {
        let mut places = Vec::new();
        list_places(saved, String::new(), &mut places);
        let place = usize::from(u16::from_le_bytes([low, high])) % places.len();
        if let Some(value) = saved.pointer_mut(&places[place]) {
            change(value, how.into());
        }
    }
}

fn list_places(value: &Value, place: String, places: &mut Vec<String>) {
    let mut visit = |step: &dyn std::fmt::Display, inner| {
        list_places(inner, format!("{place}/{step}"), places);
    };
    match value {
        Value::Array(items) => items.iter().enumerate().for_each(|(at, item)| visit(&at, item)),
        Value::Object(members) => members.iter().for_each(|(name, member)| visit(name, member)),
        _ => {}
    }
    places.push(place);
}

fn change(value: &mut Value, how: usize) {
    const COUNTS: [u64; 8] = [0, 1, 1000, 1 << 31, (1 << 32) - 1, 1 << 47, 1 << 63, u64::MAX];
    const SUMS: [i128; 8] = [0, 1, -1, 1 << 80, -1 << 80, 1 << 120, i128::MAX, i128::MIN];
    match value {
        _ if how >= 248 => {
            let others = json!([null, [], [0], ["0"], "", 1, -1, true]);
            *value = others[how % 8].clone();
        }
        Value::Number(number) if number.is_f64() => {
            *value = [0.0, -1.0, 0.5, 2.0, 1e-320, f64::MAX, f64::MIN][how % 7].into();
        }
        Value::Number(_) => {
            *value = COUNTS.get(how / 8).map_or_else(|| how as u64 - 64, |&n| n).into()
        }
        Value::String(text) if text.parse::<i128>().is_ok() => *text = SUMS[how % 8].to_string(),
        Value::String(text) => *text = ["a", "b", "", "a b", "中", "\0"][how % 6].into(),
        Value::Bool(truth) => *truth = !*truth,
        Value::Array(items) if !items.is_empty() => {
            let at = how / 4 % items.len();
            match how % 4 {
                0 => drop(items.remove(at)),
                1 => items.push(items[at].clone()),
                2 => items.swap(0, at),
                _ => items.truncate(at),
            }
        }
        _ => {}
    }
}
