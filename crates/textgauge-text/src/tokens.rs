//! A text and the places of its tokens.

use std::ops::Range;

/// The tokens of one text, as byte ranges of a copy of it. Its buffers are reused.
#[derive(Clone, Debug, Default)]
pub struct Tokens {
    /// The text and then [`PADDING`], so that whole vectors can be read at its end.
    pub(crate) padded: String,
    pub(crate) starts: Vec<u32>,
    pub(crate) ends: Vec<u32>,
}

pub(crate) const PADDING: &str = match str::from_utf8(&[b' '; 64]) {
    Ok(spaces) => spaces,
    Err(_) => unreachable!(),
};

impl Tokens {
    /// Takes a new `text`, with no tokens yet. For tokenizers outside this crate.
    ///
    /// # Panics
    /// If the text is near 4 GiB. Drivers refuse far shorter ones.
    #[inline]
    pub fn reset(&mut self, text: &str) {
        assert!(u32::try_from(text.len() + PADDING.len()).is_ok(), "a text is under 4 GiB");
        self.padded.clear();
        self.padded.push_str(text);
        self.padded.push_str(PADDING);
        self.starts.clear();
        self.ends.clear();
    }

    /// Adds the token at `bytes` of the text.
    #[inline]
    pub fn push(&mut self, bytes: Range<usize>) {
        self.starts.push(bytes.start as u32);
        self.ends.push(bytes.end as u32);
    }

    /// Adds a token that need not be in the text, such as a stem or a rewritten word.
    pub fn push_word(&mut self, word: &str) {
        let start = self.text().len();
        self.padded.truncate(start);
        self.padded.push_str(word);
        self.padded.push_str(PADDING);
        self.push(start..start + word.len());
    }

    /// The text that the tokens lie in.
    #[inline]
    pub fn text(&self) -> &str {
        &self.padded[..self.padded.len().saturating_sub(PADDING.len())]
    }

    /// The number of tokens.
    #[inline]
    pub fn len(&self) -> usize {
        self.starts.len()
    }

    /// Whether there is no token.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.starts.is_empty()
    }

    /// The token at `index`.
    #[inline]
    pub fn get(&self, index: usize) -> &str {
        &self.padded[self.starts[index] as usize..self.ends[index] as usize]
    }

    /// The indices of the tokens that lie at least partly within `bytes` of the text.
    #[inline]
    pub fn overlapping(&self, bytes: Range<usize>) -> Range<usize> {
        let first = self.ends.partition_point(|&end| end as usize <= bytes.start);
        first..self.starts.partition_point(|&start| (start as usize) < bytes.end)
    }

    /// The byte range of each token.
    #[inline]
    pub fn spans(&self) -> impl ExactSizeIterator<Item = Range<usize>> {
        self.starts.iter().zip(&self.ends).map(|(&start, &end)| start as usize..end as usize)
    }

    /// The tokens, in order.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        self.spans().map(|span| &self.padded[span])
    }
}
