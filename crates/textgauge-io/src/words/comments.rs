//! Comments in a word list. A mark alone makes none: `#love`, `##ing` and `# 500` are entries.

use textgauge_core::warning;

use super::Words;
use crate::message::counted;
use crate::{Line, Origin, quoted};

const MARKS: [&str; 4] = ["#", "//", ";", "%"];

/// What follows the comment marks that `text` starts with.
fn after_marks(text: &str) -> Option<&str> {
    MARKS.iter().find(|mark| text.starts_with(**mark)).map(|mark| text.trim_start_matches(mark))
}

/// Marks, a space and some words; or a rule drawn with marks.
fn is_remark(text: &str) -> bool {
    const SHORTEST_RULE: usize = 4;
    after_marks(text).is_some_and(|rest| {
        let has_words = rest.contains(|c: char| !c.is_ascii_digit() && !c.is_whitespace());
        let is_rule = text.len() >= SHORTEST_RULE && rest.trim_matches(['-', '=', '#']).is_empty();
        is_rule || (rest.starts_with(' ') && has_words && !rest.contains('\t'))
    })
}

/// The lines that were taken for comments.
#[derive(Default)]
pub(super) struct Comments<'a>(Vec<Line<'a>>);

impl<'a> Comments<'a> {
    /// Takes those that are comments whether or not the list has counts. Further down, a remark
    /// that ends in a number could be a phrase with its count.
    pub(super) fn take_sure(lines: &mut Vec<Line<'a>>) -> Self {
        let is_in_heading =
            |line: &&Line| is_remark(line.text) || after_marks(line.text) == Some("");
        let heading = &lines[..lines.iter().take_while(is_in_heading).count()];
        // A bare mark is a blank line of the heading, if it has one. It may also be the first entry.
        let has_remark = heading.iter().any(|line| is_remark(line.text));
        let heading_end = heading.last().filter(|_| has_remark).map_or(0, |line| line.number);
        let is_sure = |line: &mut Line| {
            line.number <= heading_end
                || (is_remark(line.text) && !line.text.ends_with(|c: char| c.is_ascii_digit()))
        };
        Self(lines.extract_if(.., is_sure).collect())
    }

    /// Takes the other remarks of a list without counts.
    pub(super) fn take_remarks(&mut self, lines: &mut Vec<Line<'a>>) {
        self.0.extend(lines.extract_if(.., |line| is_remark(line.text)));
    }

    /// Takes the marked lines that lack the count which every entry has.
    pub(super) fn take_uncounted(
        &mut self,
        lines: &mut Vec<Line<'a>>,
        has_count: impl Fn(&str) -> bool,
    ) {
        let is_comment =
            |line: &mut Line| after_marks(line.text).is_some() && !has_count(line.text);
        self.0.extend(lines.extract_if(.., is_comment));
    }

    pub(super) fn note(&self, file: &Origin) -> Option<String> {
        let first = self.0.iter().min_by_key(|line| line.number)?;
        Some(format!(
            "{file}: skipped {}, from {} on line {}",
            counted(self.0.len(), "comment"),
            quoted(first.text),
            first.number
        ))
    }
}

/// Warns of entries that could be comments.
pub(super) fn warn_of_kept(words: &mut Words, file: &Origin) {
    let could_be = |text: &&str| after_marks(text).is_some() && text.contains(' ');
    let first = words.iter().map(|(text, _)| text).find(could_be);
    let warning = first.map(|text| {
        warning!(
            Input,
            "{file}: {} was read as an entry; if it is a comment, remove it",
            quoted(text)
        )
    });
    words.warnings.extend(warning);
}
