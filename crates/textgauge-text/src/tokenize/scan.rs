//! One pass that finds tokens 64 bytes at a time, for any set of [`Rules`].
//!
//! Each kind of byte becomes a bit mask, token edges follow from shifts of those masks, and only
//! characters beyond ASCII are looked at one by one.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

use crate::blocks::{Block, set_bits};
use crate::{CharClass, Tokens};

/// What a character is to a tokenizer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// It joins its neighbours in a token.
    Joins,
    /// It is in no token.
    Gap,
    /// It is a token by itself.
    Alone,
    /// It starts a token, whatever comes before it.
    Starts,
}

/// The bytes of a block that are not [`Role::Joins`], one bit each.
pub(super) struct Marks {
    pub(super) gap: u64,
    pub(super) alone: u64,
}

/// A tokenizer. Its methods must be inlined, to be compiled for the processor at hand.
pub(super) trait Rules {
    /// Marks the block's ASCII characters, and any others that need no look-up.
    fn mark<S: Simd>(block: &Block<S>) -> Marks;

    /// The first bytes of the characters that [`role`](Self::role) must decide.
    #[inline(always)]
    fn undecided<S: Simd>(block: &Block<S>) -> u64 {
        block.possible_spaces()
    }

    /// The role of a character that lies at a byte of a text. A mark from [`mark`](Self::mark) stays.
    #[inline(always)]
    fn role(_: char, class: CharClass, _text: &str, _at: usize) -> Role {
        if class.contains(CharClass::SPACE) { Role::Gap } else { Role::Joins }
    }
}

pub(super) fn scan<R: Rules>(text: &str, tokens: &mut Tokens) {
    tokens.reset(text);
    dispatch!(Level::new(), simd => scan_blocks::<R, _>(simd, text, tokens));
}

#[inline(always)]
fn scan_blocks<R: Rules, S: Simd>(simd: S, text: &str, tokens: &mut Tokens) {
    // The padding is whitespace, so the block that holds the text's end also ends its last token.
    let (blocks, _) = tokens.padded.as_bytes().as_chunks::<64>();
    let (mut gap_before, mut alone_before) = (1, 0);
    for (index, bytes) in blocks.iter().enumerate() {
        let block = Block { bytes: u8x64::from_slice(simd, bytes), text, offset: index * 64 };
        let Marks { mut gap, mut alone } = R::mark(&block);
        let mut starts = 0;
        for bit in set_bits(R::undecided(&block)) {
            let at = block.offset + bit;
            let Some(c) = text[at..].chars().next() else { break };
            let role = R::role(c, CharClass::of(c), text, at);
            gap |= u64::from(role == Role::Gap) << bit;
            alone |= u64::from(role == Role::Alone) << bit;
            starts |= u64::from(role == Role::Starts) << bit;
        }
        let inner = block.between(0x80, 0xBF);
        gap = cover_characters(gap, gap_before, inner);
        alone = cover_characters(alone, alone_before, inner);

        let after_gap = gap << 1 | gap_before;
        let cut = (alone | alone << 1 | alone_before | starts) & !inner;
        push_positions(&mut tokens.starts, !gap & (after_gap | cut), block.offset);
        push_positions(&mut tokens.ends, !after_gap & (gap | cut), block.offset);
        (gap_before, alone_before) = (gap >> 63, alone >> 63);
    }
}

/// Extends the marks on first bytes over the `inner` bytes of their characters.
#[inline(always)]
fn cover_characters(marks: u64, mark_before: u64, inner: u64) -> u64 {
    // Adding one at the start of a run of inner bytes carries through it and clears it.
    let runs_to_cover = (marks << 1 | mark_before) & inner;
    marks | (inner & !inner.wrapping_add(runs_to_cover))
}

/// Appends the set bits' positions. Writing them 16 at a time, and dropping the surplus, costs
/// less than a loop whose length the processor cannot predict.
#[inline(always)]
fn push_positions(positions: &mut Vec<u32>, mut bits: u64, offset: usize) {
    let len = positions.len() + bits.count_ones() as usize;
    while bits != 0 {
        let mut group = [0; 16];
        for position in &mut group {
            *position = offset as u32 + bits.trailing_zeros();
            bits &= bits.wrapping_sub(1);
        }
        positions.extend_from_slice(&group);
    }
    positions.truncate(len);
}
