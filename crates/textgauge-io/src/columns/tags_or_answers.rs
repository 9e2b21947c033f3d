//! Tells sentences of tags from lists of entities and from segmented text.

use std::path::Path;

use super::ColumnFiles;
use super::answers::answer_in;
use super::conll::has_shape_of_tag;
use super::fields::Holds;
use crate::{Format, Lines, Records};

/// So many rows at the start show what a column holds.
const ROWS_LOOKED_AT: usize = 50;

/// Whether a column that starts with these `rows` holds tags, which it does unless more of them are
/// lists of entities or spaced Chinese text. A row that is a list comes as JSON or Python writes it.
pub fn are_tags(rows: impl IntoIterator<Item = impl AsRef<str>>) -> bool {
    let mut lead_of_tags = 0;
    for row in rows.into_iter().take(ROWS_LOOKED_AT) {
        let row = row.as_ref().trim();
        let in_list = row.strip_prefix(['[', '(']).map(str::trim_start);
        let is_nested = in_list.is_some_and(|rest| rest.starts_with(['{', '[', '(', ']']));
        if is_nested || row.starts_with(['{', '`']) {
            lead_of_tags -= 1;
        } else if in_list.is_some() || row.split_whitespace().any(has_shape_of_tag) {
            lead_of_tags += 1;
        } else if row.split_whitespace().filter(|word| word.contains(is_unspaced)).count() > 1 {
            lead_of_tags -= 1;
        }
    }
    lead_of_tags >= 0
}

/// Roughly the letters of Thai, Lao, Burmese, Khmer, Japanese and Chinese.
pub(crate) fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{2e80}'..='\u{9fff}')
}

impl ColumnFiles {
    /// Whether the gold side [holds tags](are_tags). A pipe can be read only once, and so is taken
    /// to. So is a faulty file, whose fault the reader of tags then names.
    pub(super) fn hold_tags(&self) -> bool {
        let path = self.gold.as_ref().unwrap_or(&self.systems[0]);
        !path.is_file() || self.first_gold_rows(path).is_none_or(are_tags)
    }

    fn first_gold_rows(&self, path: &Path) -> Option<Vec<String>> {
        let mut rows = Vec::new();
        let format = self.options.format.or(Format::of_path(path));
        if format.is_none() && self.fields.gold.is_none() {
            let mut lines = Lines::open(path, self.options.encoding.as_deref()).ok()?;
            while rows.len() < ROWS_LOOKED_AT
                && let Ok(Some(line)) = lines.next_line()
            {
                rows.push(line.text.into());
            }
            return Some(rows);
        }
        let wanted = self.fields.wanted(Holds::Gold);
        let mut records = Records::open_lists(path, &self.options, &wanted).ok()?;
        let gold = records.require(&self.fields.wanted_gold()).ok()?;
        while rows.len() < ROWS_LOOKED_AT
            && let Ok(Some(row)) = records.next_row()
        {
            rows.push(answer_in(row.get(&gold)).into());
        }
        Some(rows)
    }
}
