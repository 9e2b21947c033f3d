//! Each fast path against the obvious way to do the same, on seeded random text.

mod fault_twins;
mod faults;
mod residue;
mod step_twins;
mod steps;
mod twins;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use textgauge_text::{Tokenizer, Vocabulary};
use twins::*;

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "a", "Zq", "the", "cats", "running", "0", "19", ".", ".", ",", "-", "'", "(", "!", "$", "_", " ",
    " ", " ", "\n", "\t", "\0", "\u{1f}", "\u{85}", "\u{a0}", "\u{2003}", "\u{3000}", "\u{200b}",
    "&amp;", "&quot;", "lt;", "&gt;", "<skipped>", "é", "e\u{301}", "\u{323}", "\u{30c}", "İ", "Σ",
    "ß", "Ж", "\u{212a}", "\u{1100}", "\u{1161}", "\u{11a8}", "ொ", "\u{bc6}", "\u{bbe}", "कि", "٣",
    "½", "€", "“", "—", "一", "工", "龼", "𠮷", "。", "，", "か", "ー", "ก", "😀", "sixteen-byte-word",
    "sixteenbytesword", "averyveryverylongword", "\u{94d}", "\u{93c}", "ब", "।", "ب", "\u{651}",
    "\u{64e}", "؟", "ж", "×", "É", "ア", "\u{3099}", "한", "\u{feff}", "ང", "་", "།", "ዛ", "፡", "።",
    "\u{e4d}", "\u{e49}", "า", "เ", "i", "\u{307}",
];

/// Up to about 200 bytes, so that every piece comes to lie across a block's edge.
fn text() -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(PIECES), 0..70).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn tokenizers(text in text()) {
        check_tokenizers(&text);
    }

    #[test]
    fn punctuation_around_numbers(text in "[a1., -]{0,140}") {
        check_tokenizers(&text);
    }

    #[test]
    fn normalizer(text in text(), nfc: bool, lowercase: bool) {
        check_normalizer(&text, nfc, lowercase);
    }

    #[test]
    fn vocabulary(earlier in text(), known in text(), asked in text()) {
        check_vocabulary(&earlier, &known, &asked);
    }

    #[test]
    fn characters(first in text(), second in text(), keep_spaces: bool) {
        check_characters(&first, &second, keep_spaces);
    }

    #[test]
    fn stems(first in text(), second in text()) {
        check_stems(&first, &second);
    }
}

#[test]
fn a_vocabulary_grows_without_changing_ids() {
    let text: String = (0..60_000).map(|n| format!("w{} ", n * 7 % 20_011)).collect();
    let (tokens, mut ids) = (tokens_of(&text), Vec::new());
    Vocabulary::default().intern(&tokens, &mut ids);
    assert_eq!(ids, naive_ids(tokens.iter()));
}

#[test]
fn tibetan_and_ethiopic_are_cut_at_their_dividers_and_after_their_stops() {
    for tokenizer in [Tokenizer::Mixed, Tokenizer::Divided13a, Tokenizer::Mixed13a] {
        assert_eq!(tokenizer.to_strings("ཁོ་སོང་།དེ་རིང་"), ["ཁོ", "སོང་།", "དེ", "རིང"]);
        assert_eq!(tokenizer.to_strings("ቤት፡ሄደ።ዛሬ ፡ መጣ"), ["ቤት", "ሄደ።", "ዛሬ", "መጣ"]);
    }
    assert_eq!(Tokenizer::Mteval13a.to_strings("ቤት፡ሄደ"), ["ቤት፡ሄደ"]);
}

#[test]
fn only_a_text_without_words_keeps_its_symbols() {
    assert_eq!(Tokenizer::UnicodeWords.to_strings("🇩🇪❤\u{FE0F} ?!"), ["🇩🇪", "❤", "?", "!"]);
    assert_eq!(Tokenizer::UnicodeWords.to_strings("👍 ok?!"), ["ok"]);
}

#[cfg(feature = "jieba")]
#[test]
fn jieba_gives_words_and_drops_whitespace() {
    assert_eq!(
        Tokenizer::Jieba.to_strings("我们 已经\r\n离开北京。"),
        ["我们", "已经", "离开", "北京", "。"]
    );
}
