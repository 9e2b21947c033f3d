//! Lists of texts that were saved as one text.

/// The texts of a list as JSON, Python or NumPy writes it: `["a", "b"]`, `['a' 'b']`.
pub(crate) fn spelled_list(text: &str) -> Option<Vec<String>> {
    let inside = text.trim().strip_prefix('[')?.strip_suffix(']')?;
    if let Ok(texts) = serde_json::from_str::<Vec<Option<String>>>(text) {
        return Some(texts.into_iter().flatten().collect());
    }
    let (mut texts, mut rest) = (Vec::new(), inside.trim_start());
    while !rest.is_empty() {
        rest = match rest.strip_prefix("None") {
            Some(after) => after,
            None => {
                let (text, after) = python_string(rest)?;
                texts.push(text);
                after
            }
        };
        rest = rest.trim_start_matches(|c: char| c == ',' || c.is_whitespace());
    }
    Some(texts)
}

/// The string that Python's `repr` wrote at the start of `source`, and what follows it.
fn python_string(source: &str) -> Option<(String, &str)> {
    let mut chars = source.chars();
    let quote = chars.next().filter(|quote| matches!(quote, '\'' | '"'))?;
    let mut text = String::new();
    loop {
        text.push(match chars.next()? {
            end if end == quote => return Some((text, chars.as_str())),
            '\\' => match chars.next()? {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                kind @ ('x' | 'u' | 'U') => {
                    let digits = if kind == 'x' {
                        2
                    } else if kind == 'u' {
                        4
                    } else {
                        8
                    };
                    let code: String = chars.by_ref().take(digits).collect();
                    char::from_u32(u32::from_str_radix(&code, 16).ok()?)?
                }
                other => other,
            },
            other => other,
        });
    }
}
