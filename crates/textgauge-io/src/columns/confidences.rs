//! The numbers that a tagger writes after its tag, on each line of a CoNLL file.

/// A line, cut before the numbers that end it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Confidences<'a> {
    /// The columns before them. The first is always here, since a token may be a number.
    pub(super) rest: &'a str,
    /// How many numbers there are.
    pub(super) count: usize,
    /// Whether any is written as a fraction or a percentage, and so is no label's id.
    pub(super) has_fraction: bool,
}

impl<'a> Confidences<'a> {
    /// Cuts a `line` that has `separator` between its columns.
    #[inline]
    pub(super) fn cut(line: &'a str, separator: char) -> Self {
        let mut cut = Self { rest: line, count: 0, has_fraction: false };
        while cut.rest.ends_with(|c: char| c.is_ascii_digit() || matches!(c, '%' | '"'))
            && let Some((rest, cell)) = cut.rest.rsplit_once(separator)
        {
            let cell = cell.trim().trim_matches('"');
            if cell.trim_end_matches('%').replacen(',', ".", 1).parse::<f64>().is_err() {
                break;
            }
            cut.rest = rest.trim_ascii_end();
            cut.count += 1;
            cut.has_fraction |= cell.parse::<i64>().is_err();
        }
        cut
    }
}
