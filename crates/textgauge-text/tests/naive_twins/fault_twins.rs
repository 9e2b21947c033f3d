//! The obvious ways to find loops and foreign scripts. The fuzzer shares them.

use textgauge_text::{has_loop, is_in_another_script};

/// Tries every period at every place. The fast search follows up only so many recurrences, and so
/// may miss a loop in a long text that has very many near-loops, but never finds a false one.
pub(crate) fn check_loops(text: &str) {
    let bytes = text.as_bytes();
    let is_loop = |period: usize, repeated: &[u8]| {
        repeated.len() >= 32.max(bytes.len() / 5)
            && repeated.len() + 4 >= 2 * period
            && (repeated.len() >= 256
                || String::from_utf8_lossy(repeated).contains(char::is_alphabetic))
    };
    let expected = (1..bytes.len()).any(|period| {
        let mut start = period;
        (period..=bytes.len()).any(|end| {
            if bytes.get(end) == Some(&bytes[end - period]) {
                return false;
            }
            is_loop(period, &bytes[std::mem::replace(&mut start, end + 1)..end])
        })
    });
    let found = has_loop(text);
    assert!(found == expected || expected && may_be_cut_short(bytes), "{text:?}");
}

fn may_be_cut_short(bytes: &[u8]) -> bool {
    bytes.windows(8).any(|probe| bytes.windows(8).filter(|other| *other == probe).count() > 64)
        && bytes.len() > 3 * 64
}

/// Decodes each character. The scripts are ranges of code points here, and not of bytes.
pub(crate) fn check_scripts(text: &str, references: &[&str]) {
    let script_of = |c: char| match c as u32 {
        0x41..=0x5A | 0x61..=0x7A | 0xC0..=0x27F | 0x1E00..=0x1EFF => Some(0),
        0x3040..=0x30FF | 0x4000..=0x9FFF => Some(1),
        0x400..=0x4FF => Some(2),
        0x600..=0x6FF => Some(3),
        0xAC00..=0xD7FF => Some(4),
        0x380..=0x3FF | 0x1F00..=0x1FFF => Some(5),
        0x5C0..=0x5FF => Some(6),
        0x540..=0x587 => Some(7),
        0xF00..=0xFFF => Some(8),
        0x10C0..=0x10FF => Some(9),
        0x1200..=0x137F => Some(10),
        // From Devanagari to Lao, Myanmar and Khmer have 128 code points each.
        point @ (0x900..=0xEFF | 0x1000..=0x107F | 0x1780..=0x17FF) => Some(point / 128),
        _ => None,
    };
    let bytes_in = |script: u32, text: &str| -> usize {
        text.chars().filter(|&c| script_of(c) == Some(script)).map(char::len_utf8).sum()
    };
    let main_script = |text: &str| {
        let mut scripts = text.chars().filter_map(script_of);
        scripts.find(|&script| text.len() >= 3 && 2 * bytes_in(script, text) > text.len())
    };
    let expected = main_script(text).is_some_and(|script| {
        let lacks_it = |it: &&str| it.is_empty() || 4 * bytes_in(script, it) < it.len();
        references.iter().all(lacks_it) && references.iter().any(|it| main_script(it).is_some())
    });
    assert_eq!(is_in_another_script(text, references), expected, "{text:?} for {references:?}");
}
