//! Finding fields by name.

/// A column that a command looks for.
#[derive(Clone, Copy, Debug)]
pub struct Wanted<'a> {
    /// What it holds, for messages: "gold label".
    pub what: &'a str,
    /// The option that names it: `gold_field`.
    pub option: &'a str,
    /// The name or path that the user gave, if any.
    pub given: Option<&'a str>,
    /// Its usual names, in lower case with underscores, in groups from the surest to the vaguest.
    /// The first group with a match decides, and two matches within it are an error.
    pub usual: &'a [&'a [&'a str]],
}

impl Wanted<'_> {
    /// Whether a header cell that reads `name`, once [`normalized`], could be this column.
    fn may_be(&self, name: &str) -> bool {
        let usual = |name| self.usual.iter().any(|names| names.contains(&name));
        self.given.is_some_and(|given| normalized(given) == name)
            || usual(name)
            || usual(unnumbered(name))
    }
}

/// Whether a line or a cell reads as one of the `usual` names of a column, and so may be a header
/// that was left among the data. Case, quotes, a number and a remark in brackets do not count.
pub(crate) fn is_heading(text: &str, usual: &[&[&str]]) -> bool {
    const LONGEST_HEADING: usize = 80;
    let text = text.trim().trim_matches('"');
    let name = text.split(['(', '（']).next().unwrap_or_default().trim_end_matches([':', '：']);
    let wanted = Wanted { what: "", option: "", given: None, usual };
    text.len() <= LONGEST_HEADING && wanted.may_be(&normalized(name))
}

/// How many of the `wanted` columns a row would hold if it were the header.
pub(crate) fn count_wanted(row: &[String], wanted: &[Wanted]) -> usize {
    const LONGEST_NAME: usize = 200;
    let names = row.iter().filter(|cell| cell.len() <= LONGEST_NAME).map(|cell| normalized(cell));
    let mut unseen: Vec<_> = wanted.iter().collect();
    for name in names {
        if let Some(seen) = unseen.iter().position(|wanted| wanted.may_be(&name)) {
            unseen.remove(seen);
        }
    }
    wanted.len() - unseen.len()
}

/// A name without its case and padding, and with underscores between its words.
pub(crate) fn normalized(name: &str) -> String {
    let between = |c: char| c.is_whitespace() || matches!(c, '_' | '-' | '\u{feff}' | '\u{200b}');
    let words: Vec<_> = name.split(between).filter(|word| !word.is_empty()).collect();
    words.join("_").to_lowercase()
}

/// A [`normalized`] name without the number or letter that tells several references apart:
/// `reference_2`, `ref2`, `ref_b`, `refb`, or pandas' `reference.1`.
pub(crate) fn unnumbered(name: &str) -> &str {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    if stem.len() < name.len() {
        return stem.trim_end_matches(['_', '.', '#']);
    }
    match name.strip_suffix(|c| matches!(c, 'a'..='h')).map(|stem| stem.trim_end_matches('_')) {
        Some(stem @ ("ref" | "reference")) => stem,
        _ => name,
    }
}

/// The steps of a path such as `choices.0.text` or `choices[0].text`.
pub(crate) fn steps(path: &str) -> impl Iterator<Item = &str> {
    path.split(['.', '[', ']']).filter(|step| !step.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_heading_may_have_a_number_and_a_remark_but_no_other_word() {
        assert!(is_heading("Reference 2 (human):", &[&["reference", "gold"]]));
        assert!(!is_heading("the reference", &[&["reference", "gold"]]));
    }
}
