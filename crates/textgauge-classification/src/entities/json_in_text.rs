//! The JSON in a model's answer.

use serde_json::{Deserializer, Value};

/// The lists and objects that follow one another from the first bracket on, which is sought in a
/// block of code if there is one. They may be written as Python prints them.
pub(super) fn values_in(text: &str) -> Option<Vec<Value>> {
    let is_bare = text.trim_start().starts_with(['{', '[']);
    let code = text.split_once("```").filter(|_| !is_bare).map_or(text, |(_, code)| code);
    let from_bracket = &code[code.find(['{', '['])?..];
    leading_values(from_bracket).or_else(|| leading_values(&python_as_json(from_bracket)))
}

fn leading_values(text: &str) -> Option<Vec<Value>> {
    let values = Deserializer::from_str(text).into_iter::<Value>().map_while(Result::ok);
    let values: Vec<_> = values.take_while(|it| it.is_array() || it.is_object()).collect();
    (!values.is_empty()).then_some(values)
}

/// Rewrites single quotes, tuples, `None` and a comma before a closing bracket.
fn python_as_json(text: &str) -> String {
    let mut json = String::with_capacity(text.len());
    let mut chars = text.chars();
    while let Some(c) = chars.next() {
        match c {
            '\'' | '"' => copy_string(&mut chars, c, &mut json),
            '(' => json.push('['),
            ')' | ']' | '}' => {
                json.truncate(json.trim_end().trim_end_matches(',').len());
                json.push(if c == '}' { c } else { ']' });
            }
            'N' if let Some(rest) = chars.as_str().strip_prefix("one") => {
                json.push_str("null");
                chars = rest.chars();
            }
            _ => json.push(c),
        }
    }
    json
}

/// Copies what stands before the closing `quote`, in double quotes.
fn copy_string(chars: &mut std::str::Chars, quote: char, json: &mut String) {
    json.push('"');
    while let Some(c) = chars.next() {
        match c {
            _ if c == quote => return json.push('"'),
            '"' => json.push_str("\\\""),
            '\\' => match chars.next() {
                Some('\'') => json.push('\''),
                Some('x') => json.push_str("\\u00"),
                escaped => json.extend([c].into_iter().chain(escaped)),
            },
            _ => json.push(c),
        }
    }
}
