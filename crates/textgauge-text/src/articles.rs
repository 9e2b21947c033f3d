//! Finds the English articles in a text, without a look at each of its words.

use std::ops::{ControlFlow, Range};

use fearless_simd::Simd;

use crate::blocks::{Block, Sieve, sift};

/// Whether `word` is "a", "an" or "the", in any case.
pub fn is_article(word: &str) -> bool {
    ["a", "an", "the"].iter().any(|article| article.eq_ignore_ascii_case(word))
}

/// Visits each article in `text` that touches no other ASCII letter.
pub fn for_each_article(text: &str, mut visit: impl FnMut(Range<usize>)) {
    let bytes = text.as_bytes();
    let _ = sift::<ArticleStarts>(text, |start, _| {
        let letters = bytes[start..].iter().take(4).take_while(|byte| byte.is_ascii_alphabetic());
        let word = start..start + letters.count();
        let follows_letter = bytes[..start].last().is_some_and(u8::is_ascii_alphabetic);
        if !follows_letter && is_article(&text[word.clone()]) {
            visit(word);
        }
        ControlFlow::Continue(())
    });
}

struct ArticleStarts;

impl Sieve for ArticleStarts {
    #[inline(always)]
    fn keep<S: Simd>(block: &Block<S>) -> u64 {
        let letters = block.between(b'a', b'z') | block.between(b'A', b'Z');
        let first = block.equal(b'a') | block.equal(b'A') | block.equal(b't') | block.equal(b'T');
        // What lies beyond the block counts as no letter, which only keeps more.
        let starts_long_word = letters >> 1 & letters >> 2 & letters >> 3;
        first & !(letters << 1) & !starts_long_word
    }
}
