//! Finds the words of many lines in one pass.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

/// What separates words, as in lmplz. No-break and ideographic spaces are part of a word.
pub(crate) const SEPARATORS: [u8; 5] = *b" \t\r\n\0";

const BLOCK: usize = 64;

/// Some lines, and where their words lie. Its buffers are reused.
#[derive(Default)]
pub(crate) struct Words {
    /// The lines and then at least a block of spaces, so that whole vectors can be read anywhere.
    text: String,
    /// Where each word starts, then where it ends.
    edges: Vec<u32>,
    /// For each line, the number of words up to its end.
    line_ends: Vec<u32>,
}

impl Words {
    /// Takes the text that `write` appends, in which every line ends with a line feed.
    ///
    /// # Panics
    /// If the text is near 4 GiB. Callers refuse far shorter lines.
    pub(crate) fn fill(&mut self, write: impl FnOnce(&mut String)) {
        self.text.clear();
        write(&mut self.text);
        self.scan();
    }

    fn scan(&mut self) {
        self.text.extend([' '; BLOCK]);
        assert!(u32::try_from(self.text.len()).is_ok(), "a chunk is under 4 GiB");
        self.edges.clear();
        self.line_ends.clear();
        dispatch!(Level::new(), simd => self.scan_blocks(simd));
    }

    #[inline(always)]
    fn scan_blocks<S: Simd>(&mut self, simd: S) {
        let mut gap_before = 1;
        for (index, block) in self.text.as_bytes().as_chunks::<BLOCK>().0.iter().enumerate() {
            let bytes = u8x64::from_slice(simd, block);
            let mut gaps = 0;
            for separator in SEPARATORS {
                gaps |= bytes.simd_eq(separator).to_bitmask();
            }
            let mut edges = gaps ^ (gaps << 1 | gap_before);
            gap_before = gaps >> 63;

            let mut line_feeds = bytes.simd_eq(b'\n').to_bitmask();
            while line_feeds != 0 {
                let up_to_it = line_feeds ^ (line_feeds - 1);
                self.line_ends
                    .push((self.edges.len() as u32 + (edges & up_to_it).count_ones()) / 2);
                line_feeds &= line_feeds - 1;
            }

            // Writing too many and dropping the surplus beats a loop of unpredictable length.
            let len = self.edges.len() + edges.count_ones() as usize;
            while edges != 0 {
                let mut group = [0; 16];
                for position in &mut group {
                    *position = (index * BLOCK) as u32 + edges.trailing_zeros();
                    edges &= edges.wrapping_sub(1);
                }
                self.edges.extend_from_slice(&group);
            }
            self.edges.truncate(len);
        }
    }

    /// The number of words.
    pub(crate) fn len(&self) -> usize {
        self.edges.len() / 2
    }

    /// Which words each line has.
    pub(crate) fn lines(&self) -> impl ExactSizeIterator<Item = Range<usize>> {
        let mut start = 0;
        self.line_ends.iter().map(move |&end| std::mem::replace(&mut start, end as usize)..start)
    }

    #[inline(always)]
    pub(crate) fn get(&self, word: usize) -> &str {
        &self.text[self.span(word)]
    }

    /// The 16 bytes from a word's start, and the word's length.
    #[inline(always)]
    pub(crate) fn head(&self, word: usize) -> (&[u8; 16], usize) {
        let (onward, len) = self.onward(word);
        (onward.first_chunk().expect("the text is padded"), len)
    }

    /// The text from a word's start on, and the word's length.
    #[inline(always)]
    pub(crate) fn onward(&self, word: usize) -> (&[u8], usize) {
        let span = self.span(word);
        (&self.text.as_bytes()[span.start..], span.end - span.start)
    }

    #[inline(always)]
    fn span(&self, word: usize) -> Range<usize> {
        let [start, end] = self.edges.as_chunks().0[word];
        start as usize..end as usize
    }
}

/// The words of one text, found the plain way.
pub(crate) fn split(text: &str) -> impl Iterator<Item = &str> {
    text.split(SEPARATORS.map(char::from)).filter(|word| !word.is_empty())
}

/// A user's text as a message shows it: in quotes, cut short, and with control characters escaped.
pub(crate) fn quote(text: &str) -> String {
    const MOST_BYTES: usize = 120;
    let (shown, rest) = text.split_at(text.floor_char_boundary(MOST_BYTES));
    let mut quoted = String::from('"');
    for c in shown.chars() {
        if c.is_control() { quoted.extend(c.escape_default()) } else { quoted.push(c) }
    }
    quoted + if rest.is_empty() { "\"" } else { "…\"" }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), ..Default::default() })]

        #[test]
        fn the_scan_equals_a_plain_split(text in "([ab字 \t\r\0\u{B}\u{A0}]{0,90}\n){0,6}") {
            let mut words = Words::default();
            words.fill(|buffer| buffer.push_str(&text));
            let found: Vec<Vec<_>> =
                words.lines().map(|line| line.map(|word| words.get(word)).collect()).collect();
            let plain: Vec<Vec<_>> = text.lines().map(|line| split(line).collect()).collect();
            prop_assert_eq!(found, plain);
        }
    }
}
