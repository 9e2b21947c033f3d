//! Lists of texts that were saved as one text. Every reader that meets one parses it here.

use std::borrow::Cow;

/// The texts of a list as JSON, Python or NumPy writes it: `["a", "b"]`, `['a' 'b']`.
pub(crate) fn spelled_list(text: &str) -> Option<Vec<String>> {
    let inside = text.trim().strip_prefix('[')?.strip_suffix(']')?;
    if let Ok(texts) = serde_json::from_str::<Vec<Option<String>>>(text) {
        return Some(texts.into_iter().flatten().collect());
    }
    Some(quoted_items(inside)?.into_iter().map(Cow::into_owned).collect())
}

/// What stands between the brackets of a list, a set or a tuple.
pub(crate) fn in_brackets(text: &str) -> Option<&str> {
    let inside = |(open, close)| text.strip_prefix(open)?.strip_suffix(close);
    [('[', ']'), ('{', '}'), ('(', ')')].into_iter().find_map(inside).map(str::trim)
}

/// The quoted texts `inside` such brackets, without any `None`.
pub(crate) fn quoted_items(inside: &str) -> Option<Vec<Cow<'_, str>>> {
    let mut texts = Vec::new();
    let mut rest = inside.trim_start();
    while !rest.is_empty() {
        rest = match rest.strip_prefix("None") {
            Some(after) => after,
            None => {
                let (text, after) = quoted_text(rest)?;
                texts.push(text);
                after
            }
        };
        rest = rest.trim_start_matches(|c: char| c == ',' || c.is_whitespace());
    }
    Some(texts)
}

/// The string that Python's `repr` or JSON wrote at the start of `source`, and what follows it.
fn quoted_text(source: &str) -> Option<(Cow<'_, str>, &str)> {
    let mut chars = source.chars();
    let quote = chars.next().filter(|quote| matches!(quote, '\'' | '"'))?;
    let (plain, after) = chars.as_str().split_once(quote)?;
    if !plain.contains('\\') {
        return Some((plain.into(), after));
    }
    let mut text = String::new();
    loop {
        text.push(match chars.next()? {
            end if end == quote => return Some((text.into(), chars.as_str())),
            '\\' => match chars.next()? {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                'x' => code_point(&mut chars, 2)?,
                'u' => code_point(&mut chars, 4)?,
                'U' => code_point(&mut chars, 8)?,
                other => other,
            },
            other => other,
        });
    }
}

fn code_point(chars: &mut std::str::Chars, digits: usize) -> Option<char> {
    let code: String = chars.take(digits).collect();
    char::from_u32(u32::from_str_radix(&code, 16).ok()?)
}
