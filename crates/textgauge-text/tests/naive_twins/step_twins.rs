//! The obvious way to do what the cleaning steps do quickly. The fuzzer includes this file too.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;
use textgauge_text::{CharClass, Step, WritingCounts};
use unicode_normalization::UnicodeNormalization;

type Rules = Vec<(Regex, &'static str)>;

fn rules(listed: &[(&str, &'static str)]) -> Rules {
    listed.iter().map(|(pattern, new)| (Regex::new(pattern).unwrap(), *new)).collect()
}

fn follow(rules: &Rules, text: String) -> String {
    rules.iter().fold(text, |text, (pattern, new)| pattern.replace_all(&text, *new).into())
}

/// `whisper-english` for a text without numbers, whose listed words are only the few named here.
#[allow(dead_code, reason = "the fuzzer's texts have any words")]
pub(crate) fn english_of_few_words(text: &str) -> String {
    // A word ends before a mark, which this library's `\b` does not say: so marks are fenced off.
    static BEFORE: LazyLock<Rules> = LazyLock::new(|| {
        rules(&[
            (r"[<\[][^>\]]*[>\]]", ""),
            (r"\([^)]+\)", ""),
            (r"\pM", "\x01$0\x01"),
            (r"\b(um|mm)\b", ""),
            (r"\s+'", "'"),
            (r"\bwon't\b", "will not"),
            (r"\bgotta\b", "got to"),
            (r"\bmr\b", "mister "),
            (r"\bst\b", "saint "),
            (r"'d been\b", " had been"),
            (r"'s (been|got)\b", " has $1"),
            (r"n't\b", " not"),
            (r"'re\b", " are"),
            (r"'s\b", " is"),
            (r"'d\b", " would"),
            (r"'t\b", " not"),
            (r"\x01", ""),
            (r"(?s)\.(.|$)", " $1"),
        ])
    });
    static AFTER: LazyLock<Rules> = LazyLock::new(|| {
        rules(&[
            (r"\p{Mn}", ""),
            (r"[\pM\pS\pP--[.%$]]", " "),
            (r"\s+", "  "),
            (r"(^| )colour( |$)", "${1}color$2"),
            (r"^ +| +$", ""),
            (r" +", " "),
            (r"[.$](.)", " $1"),
            (r"(.)%", "$1 "),
            (r" +", " "),
        ])
    });
    follow(&AFTER, follow(&BEFORE, text.to_lowercase()).nfkd().collect())
}

/// Runs every step, and checks that none depends on where the blocks of 64 bytes begin.
pub(crate) fn check_steps(text: &str, shift: usize) {
    for step in Step::ALL {
        let short = format!("q q {text}");
        let cleaned = step.apply(&short);
        assert_eq!(matches!(cleaned, Cow::Borrowed(_)), cleaned == short, "{step:?}");
        let padding = "q".repeat(shift);
        assert_eq!(step.apply(&format!("{padding}{short}")), padding + &cleaned, "{step:?}");
    }
}

pub(crate) fn check_counts(text: &str) {
    let count = |test: &dyn Fn(char, CharClass) -> bool| {
        text.chars().filter(|&c| test(c, CharClass::of(c))).count() as u64
    };
    let is_letter = |class: CharClass| {
        class.intersects(CharClass::LETTER | CharClass::MARK) && !class.contains(CharClass::HAN)
    };
    let is_stop = |c: char, class: CharClass| match c {
        '\0'..='\x7F' => "!\",.:;?".contains(c),
        _ => {
            c != '’'
                && class.contains(CharClass::PUNCTUATION)
                && !class.contains(CharClass::DIVIDER)
        }
    };
    let is_digit =
        |class: CharClass| class & (CharClass::NUMBER | CharClass::HAN) == CharClass::NUMBER;
    let found = WritingCounts::of([text]);
    assert_eq!(
        found.capitals,
        count(&|_, class| is_letter(class) && class.contains(CharClass::UPPER))
    );
    assert_eq!(found.punctuation, count(&is_stop));
    assert_eq!(found.digits, count(&|_, class| is_digit(class)));
    assert_eq!(found.han, count(&|_, class| class.contains(CharClass::HAN)));
    assert_eq!(found.other_letters, count(&|c, class| !c.is_ascii() && is_letter(class)));
    let one_by_one = text.chars().map(|c| WritingCounts::of([&*c.to_string()]).traditional);
    assert_eq!(found.traditional, one_by_one.sum::<u64>());
}
