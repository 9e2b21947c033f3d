//! What each scanning tokenizer makes of a character.

use fearless_simd::Simd;

use super::mteval::{ascii_marks, clings_to_number};
use super::scan::{Marks, Role, Rules};
use crate::CharClass;
use crate::blocks::Block;

/// A gap for whitespace, else alone or joining.
#[inline(always)]
fn spaced_role(class: CharClass, alone: bool) -> Role {
    match (class.contains(CharClass::SPACE), alone) {
        (true, _) => Role::Gap,
        (false, true) => Role::Alone,
        (false, false) => Role::Joins,
    }
}

pub(super) struct Whitespace;

impl Rules for Whitespace {
    #[inline(always)]
    fn mark<S: Simd>(block: &Block<S>) -> Marks {
        Marks { gap: block.ascii_space(), alone: 0 }
    }
}

pub(super) struct Char;

impl Rules for Char {
    #[inline(always)]
    fn mark<S: Simd>(block: &Block<S>) -> Marks {
        Marks { gap: block.ascii_space(), alone: u64::MAX }
    }
}

pub(super) struct Mixed;

impl Rules for Mixed {
    #[inline(always)]
    fn mark<S: Simd>(block: &Block<S>) -> Marks {
        Marks { gap: block.ascii_space(), alone: block.common_han() }
    }

    #[inline(always)]
    fn undecided<S: Simd>(block: &Block<S>) -> u64 {
        block.uncommon() & !block.pictographs()
    }

    #[inline(always)]
    fn role(c: char, class: CharClass, text: &str, at: usize) -> Role {
        let is_cjk_punctuation = class.contains(CharClass::PUNCTUATION) && c >= '\u{3000}';
        if class.intersects(CharClass::UNSPACED) || is_cjk_punctuation {
            return Role::Alone;
        }
        Divided13a::role(c, class, text, at)
    }
}

pub(super) struct Mteval13a;

impl Rules for Mteval13a {
    #[inline(always)]
    fn mark<S: Simd>(block: &Block<S>) -> Marks {
        ascii_marks(block, true)
    }
}

pub(super) struct Divided13a;

impl Rules for Divided13a {
    #[inline(always)]
    fn mark<S: Simd>(block: &Block<S>) -> Marks {
        Mteval13a::mark(block)
    }

    /// Ethiopic starts with one of the bytes that spaces do.
    #[inline(always)]
    fn undecided<S: Simd>(block: &Block<S>) -> u64 {
        block.possible_spaces() | block.possible_tibetan()
    }

    #[inline(always)]
    fn role(c: char, class: CharClass, text: &str, at: usize) -> Role {
        match c {
            '\u{F00}'..='\u{FFF}' | '\u{1200}'..='\u{137F}' => divided_role(c, class, text, at),
            _ => spaced_role(class, false),
        }
    }
}

/// The role of a character of Tibetan or Ethiopic. A divider is a space. A stop stays on its word,
/// as a full stop does, but needs no space after it.
fn divided_role(c: char, class: CharClass, text: &str, at: usize) -> Role {
    let is_stop = |c| matches!(c, '\u{F0D}'..='\u{F12}' | '\u{F14}' | '\u{1362}'..='\u{1368}');
    if class.contains(CharClass::DIVIDER) {
        // Tibetan spelling keeps the divider between some letters and a stop.
        let is_before_stop = text[at + c.len_utf8()..].starts_with(is_stop);
        if is_before_stop { Role::Joins } else { Role::Gap }
    } else if !is_stop(c) && text[..at].ends_with(is_stop) {
        Role::Starts
    } else {
        Role::Joins
    }
}

pub(super) struct Mixed13a;

impl Rules for Mixed13a {
    #[inline(always)]
    fn mark<S: Simd>(block: &Block<S>) -> Marks {
        let marks = Mteval13a::mark(block);
        Marks { alone: marks.alone | block.common_han(), ..marks }
    }

    #[inline(always)]
    fn undecided<S: Simd>(block: &Block<S>) -> u64 {
        Mixed::undecided(block)
    }

    #[inline(always)]
    fn role(c: char, class: CharClass, text: &str, at: usize) -> Role {
        Mixed::role(c, class, text, at)
    }
}

pub(super) struct Zh;

impl Rules for Zh {
    #[inline(always)]
    fn mark<S: Simd>(block: &Block<S>) -> Marks {
        let marks = ascii_marks(block, false);
        Marks { alone: marks.alone | block.common_han(), ..marks }
    }

    #[inline(always)]
    fn undecided<S: Simd>(block: &Block<S>) -> u64 {
        block.uncommon()
    }

    #[inline(always)]
    fn role(_: char, class: CharClass, _: &str, _: usize) -> Role {
        spaced_role(class, class.contains(CharClass::ZH_TOKEN))
    }
}

pub(super) struct Intl;

impl Rules for Intl {
    #[inline(always)]
    fn mark<S: Simd>(block: &Block<S>) -> Marks {
        Whitespace::mark(block)
    }

    #[inline(always)]
    fn undecided<S: Simd>(block: &Block<S>) -> u64 {
        block.ascii_punctuation() | block.uncommon()
    }

    #[inline(always)]
    fn role(_: char, class: CharClass, text: &str, at: usize) -> Role {
        let is = |wanted| move |c| CharClass::of(c).contains(wanted);
        let alone = class.contains(CharClass::SYMBOL)
            || class.contains(CharClass::PUNCTUATION)
                && !clings_to_number(
                    text,
                    at,
                    is(CharClass::PUNCTUATION),
                    is(CharClass::NUMBER),
                    false,
                );
        spaced_role(class, alone)
    }
}

pub(super) struct AsciiWords;

impl Rules for AsciiWords {
    #[inline(always)]
    fn mark<S: Simd>(block: &Block<S>) -> Marks {
        Marks { gap: !block.ascii_alphanumeric(), alone: 0 }
    }

    #[inline(always)]
    fn undecided<S: Simd>(_: &Block<S>) -> u64 {
        0
    }
}

pub(super) struct UnicodeWords;

impl Rules for UnicodeWords {
    #[inline(always)]
    fn mark<S: Simd>(block: &Block<S>) -> Marks {
        let gap = block.between(0, 0x7F) & !block.ascii_alphanumeric();
        Marks { gap: gap | block.pictographs(), alone: block.common_han() }
    }

    #[inline(always)]
    fn undecided<S: Simd>(block: &Block<S>) -> u64 {
        Mixed::undecided(block)
    }

    #[inline(always)]
    fn role(_: char, class: CharClass, _: &str, _: usize) -> Role {
        match (class.intersects(CharClass::WORD), class.intersects(CharClass::UNSPACED)) {
            (false, _) => Role::Gap,
            (true, true) => Role::Alone,
            (true, false) => Role::Joins,
        }
    }
}
