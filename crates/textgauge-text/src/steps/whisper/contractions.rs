//! Drops fillers, and writes contractions and titles in full.

use std::ops::Range;
use std::sync::LazyLock;

use fearless_simd::Simd;

use super::word_table::WordTable;
use super::{is_word, starts_with_whole};
use crate::blocks::{Block, Sieve, for_each_run};
use crate::is_space;
use crate::steps::splice::{Pass, Splice, run_passes};

const FILLERS: [&str; 6] = ["hmm", "mm", "mhm", "mmm", "uh", "um"];

/// The space after a title keeps it apart from an apostrophe.
#[rustfmt::skip]
const SHORT_FORMS: [(&str, &str); 35] = [
    ("ain't", "aint"), ("can't", "can not"), ("coulda", "could have"), ("gonna", "going to"),
    ("gotta", "got to"), ("i'ma", "i am going to"), ("imma", "i am going to"), ("let's", "let us"),
    ("ma'am", "madam"), ("shoulda", "should have"), ("wanna", "want to"), ("won't", "will not"),
    ("woulda", "would have"), ("y'all", "you all"),

    ("ald", "alderman "), ("assoc", "associate "), ("asst", "assistant "), ("capt", "captain "),
    ("col", "colonel "), ("dr", "doctor "), ("esq", "esquire "), ("gen", "general "),
    ("gov", "governor "), ("hon", "honorable "), ("jr", "junior "), ("lt", "lieutenant "),
    ("mr", "mister "), ("mrs", "missus "), ("pres", "president "), ("prof", "professor "),
    ("rep", "representative "), ("rev", "reverend "), ("sen", "senator "), ("sr", "senior "),
    ("st", "saint "),
];

#[rustfmt::skip]
const PERFECT_TENSES: [(&str, &str); 6] = [
    ("'d been", " had been"), ("'d done", " had done"), ("'d gone", " had gone"),
    ("'s been", " has been"), ("'s gone", " has gone"), ("'s got", " has got"),
];

#[rustfmt::skip]
const OTHER_ENDINGS: [(&str, &str); 7] = [
    ("'d", " would"), ("'ll", " will"), ("'m", " am"), ("'re", " are"), ("'s", " is"),
    ("'t", " not"), ("'ve", " have"),
];

/// Each of these may make or unmake a match of a later one, so they cannot share a pass.
const WITH_APOSTROPHES: &[Pass] = &[
    attach_apostrophes,
    expand_words,
    |text| expand_endings(text, &PERFECT_TENSES),
    |text| expand_endings(text, &[("n't", " not")]),
    |text| expand_endings(text, &OTHER_ENDINGS),
];

pub(super) fn expand(text: &str) -> Option<String> {
    match apostrophes(text).next() {
        Some(_) => run_passes(text, WITH_APOSTROPHES),
        None => expand_words(text),
    }
}

fn apostrophes(text: &str) -> impl Iterator<Item = usize> {
    memchr::memchr_iter(b'\'', text.as_bytes())
}

/// Removes the whitespace and the fillers before each apostrophe.
fn attach_apostrophes(text: &str) -> Option<String> {
    let mut splice = Splice::new(text);
    for at in apostrophes(text) {
        let mut kept = text[..at].trim_end_matches(is_space);
        while let Some(shorter) = without_last_filler(kept) {
            kept = shorter.trim_end_matches(is_space);
        }
        if kept.len() < at {
            splice.cut(kept.len()..at);
        }
    }
    splice.finish()
}

fn without_last_filler(text: &str) -> Option<&str> {
    let mut stripped = FILLERS.iter().filter_map(|filler| text.strip_suffix(filler));
    stripped.find(|rest| !rest.ends_with(is_word))
}

struct Letters;

impl Sieve for Letters {
    #[inline(always)]
    fn keep<S: Simd>(block: &Block<S>) -> u64 {
        block.between(b'a', b'z')
    }
}

/// Each short form and its full form, by the letters before any apostrophe.
static FORMS: LazyLock<WordTable<(&str, &str)>> = LazyLock::new(|| {
    let forms = SHORT_FORMS.into_iter().chain(FILLERS.map(|filler| (filler, "")));
    let start = |short: &'static str| short.split_once('\'').map_or(short, |(start, _)| start);
    forms.map(|(short, full)| (start(short), (short, full))).collect()
});

fn expand_words(text: &str) -> Option<String> {
    let forms = &*FORMS;
    let mut splice = Splice::new(text);
    for_each_run::<Letters>(
        text,
        #[inline(always)]
        |letters| {
            if forms.may_hold(&text.as_bytes()[letters.clone()]) {
                expand_word(text, letters, &mut splice);
            }
        },
    );
    splice.finish()
}

#[inline(never)]
fn expand_word(text: &str, letters: Range<usize>, splice: &mut Splice) {
    let at = letters.start;
    if let Some((short, full)) = FORMS.get(&text[letters])
        && starts_with_whole(&text[at..], short)
        && !text[..at].ends_with(is_word)
        && !splice.has_passed(at)
    {
        splice.replace(at..at + short.len(), full);
    }
}

/// Replaces `endings`, which all have their apostrophe in the same place, after anything at all.
fn expand_endings(text: &str, endings: &[(&str, &str)]) -> Option<String> {
    let letters_before = endings[0].0.find('\'')?;
    let mut splice = Splice::new(text);
    for start in apostrophes(text).filter_map(|at| at.checked_sub(letters_before)) {
        if let Some(rest) = text.get(start..)
            && let Some((short, full)) = endings.iter().find(|it| starts_with_whole(rest, it.0))
        {
            splice.replace(start..start + short.len(), full);
        }
    }
    splice.finish()
}
