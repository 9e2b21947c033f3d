//! Finds the numbers and the British spellings among the words of a text.

use std::ops::Range;
use std::sync::LazyLock;

use fearless_simd::Simd;

use super::number_words::{self, AND, NumberWord};
use super::numbers::{self, Term};
use super::word_table::WordTable;
use crate::blocks::{Block, Sieve, for_each_run};
use crate::steps::splice::Splice;

/// Each line has a word, a tab and its American spelling. xtask makes it from Whisper's table.
const SPELLINGS: &str = include_str!("../../../data/whisper-spellings.tsv");

enum Entry {
    Number(NumberWord),
    Spelling(&'static str),
}

static WORDS: LazyLock<WordTable<Entry>> = LazyLock::new(|| {
    let spellings = SPELLINGS.lines().filter_map(|line| line.split_once('\t'));
    let spellings = spellings.map(|(word, american)| (word, Entry::Spelling(american)));
    let numbers = number_words::all().into_iter().map(|(word, it)| (word, Entry::Number(it)));
    numbers.chain(spellings).collect()
});

struct Words;

impl Sieve for Words {
    #[inline(always)]
    fn keep<S: Simd>(block: &Block<S>) -> u64 {
        !block.equal(b' ')
    }
}

/// Rewrites a `text` that has one space between its words.
pub(super) fn standardize(text: &str) -> Option<String> {
    let table = &*WORDS;
    let mut splice = Splice::new(text);
    for_each_run::<Words>(
        text,
        #[inline(always)]
        |word| {
            let bytes = &text.as_bytes()[word.clone()];
            if table.may_hold(bytes) | !bytes[0].is_ascii_lowercase() {
                rewrite(text, word, &mut splice);
            }
        },
    );
    splice.finish()
}

/// Respells `word`, or writes the numbers of the phrase that it starts.
#[inline(never)]
fn rewrite(text: &str, word: Range<usize>, splice: &mut Splice) {
    if splice.has_passed(word.start) {
        return;
    }
    match WORDS.get(&text[word.clone()]) {
        Some(Entry::Spelling(american)) => splice.replace(word, american),
        None if text.as_bytes()[word.start].is_ascii_lowercase() => {}
        _ => {
            let phrase: Vec<_> = text[word.start..].split(' ').map_while(term).collect();
            let len: usize = phrase.iter().map(|term| term.text.len() + 1).sum();
            if len > 0 {
                numbers::write(&phrase, splice.cut(word.start..word.start + len - 1));
            }
        }
    }
}

fn term(text: &str) -> Option<Term<'_>> {
    match WORDS.get(text) {
        Some(Entry::Number(word)) => Some(Term { text, word: Some(*word) }),
        // It is no entry, since it is very common and never starts a number.
        None if text == "and" => Some(Term { text, word: Some(AND) }),
        _ => Term::numeral(text),
    }
}
