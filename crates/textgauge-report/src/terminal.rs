//! Text that is safe on a terminal, and columns that line up there.

use std::borrow::Cow;

use comfy_table::{CellAlignment, Table, presets};

/// `text` with its control characters written as escapes, so that it can neither move the cursor
/// nor start a line nor reverse the text after it.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_control =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    if !text.contains(is_control) {
        return text.into();
    }
    text.chars()
        .map(|c| if is_control(c) { c.escape_default().to_string() } else { c.into() })
        .collect()
}

/// The side of its column that a cell keeps to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    /// For text.
    Left,
    /// For numbers.
    Right,
}

/// Lines of [`printable`] cells that line up, also in Chinese. Columns past the end of `aligns`
/// follow its last.
pub fn columns(rows: impl IntoIterator<Item = Vec<String>>, aligns: &[Align]) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING);
    for row in rows {
        table.add_row(row.iter().map(|cell| printable(cell)));
    }
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        if aligns.get(index).or(aligns.last()) == Some(&Align::Right) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt() + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_do_not_come_alive() {
        assert_eq!(printable("a\u{1b}[2J\n\u{9b}\u{202e}猫"), r"a\u{1b}[2J\n\u{9b}\u{202e}猫");
    }

    #[test]
    fn wide_characters_line_up() {
        let rows = [["猫猫", "1"], ["cat", "22"]].map(|row| row.map(String::from).into());
        assert_eq!(columns(rows, &[Align::Left, Align::Right]), "猫猫   1\ncat   22\n");
    }
}
