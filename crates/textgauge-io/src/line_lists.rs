//! Lines that are compared as they stand: pair by pair, all at once, or as one text.

use textgauge_core::message::counted;
use textgauge_core::{Error, Result};

use crate::{BlankLines, Lines};

/// About how much of two files is held at a time.
const BLOCK_BYTES: usize = 16 << 20;

/// Whether `file` has only the blank lines left that an editor leaves at the end.
fn rest_is_blank(file: &mut Lines) -> Result<bool> {
    let name = file.name().to_owned();
    let mut blanks = BlankLines::default();
    while let Some(line) = file.next_line()? {
        if !blanks.passes(line.text, &name)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Reads two files in step, so that the end of one stops the other, however long that is.
pub struct LinePairs {
    files: [Lines; 2],
    pairs: u64,
}

impl LinePairs {
    /// Pairs the lines of `files`.
    pub fn new(files: [Lines; 2]) -> Self {
        Self { files, pairs: 0 }
    }

    /// The next lines of each file, of which there are none at the end.
    ///
    /// # Errors
    /// If a file is faulty, or ends before the other.
    pub fn next_block(&mut self) -> Result<[Vec<String>; 2]> {
        let mut block = [Vec::new(), Vec::new()];
        let mut bytes = 0;
        while bytes < BLOCK_BYTES
            && let Some(pair) = self.next_pair()?
        {
            for (lines, line) in block.iter_mut().zip(pair) {
                bytes += line.len() + size_of::<String>();
                lines.push(line);
            }
        }
        Ok(block)
    }

    fn next_pair(&mut self) -> Result<Option<[String; 2]>> {
        let [source, target] = &mut self.files;
        let (spare, longer, shorter) = match (next_text(source)?, next_text(target)?) {
            (Some(from), Some(to)) => {
                self.pairs += 1;
                return Ok(Some([from, to]));
            }
            (None, None) => return Ok(None),
            (Some(spare), None) => (spare, source, target),
            (None, Some(spare)) => (spare, target, source),
        };
        if spare.trim().is_empty() && rest_is_blank(longer)? {
            return Ok(None);
        }
        let lines = counted(self.pairs, "line");
        Err(Error::input(format!("{} has {lines}, but {} has more", shorter.name(), longer.name())))
    }
}

fn next_text(file: &mut Lines) -> Result<Option<String>> {
    Ok(file.next_line()?.map(|line| line.text.into()))
}

impl Lines {
    /// All lines, without the blank ones at the end.
    ///
    /// # Errors
    /// If the file is faulty.
    pub fn into_list(mut self) -> Result<Vec<String>> {
        let mut blanks = BlankLines::default();
        let mut lines = Vec::new();
        let mut used = 0;
        while let Some(line) = next_text(&mut self)? {
            if !blanks.passes(&line, self.name())? {
                used = lines.len() + 1;
            }
            lines.push(line);
        }
        lines.truncate(used);
        Ok(lines)
    }

    /// All lines, with a line feed between each two.
    ///
    /// # Errors
    /// If the file is faulty, or too long for one segment.
    pub fn into_text(mut self) -> Result<String> {
        let mut text = String::new();
        while let Some(line) = self.next_line()? {
            text.push_str(line.text);
            Error::check_sizes(&[&text]).map_err(|error| self.error(None, error))?;
            text.push('\n');
        }
        text.pop();
        Ok(text)
    }
}
