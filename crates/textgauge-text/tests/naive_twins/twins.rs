//! The obvious version of each fast path, and the comparison with it. A fuzz target includes this too.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;
use textgauge_text::{
    CharClass, Normalizer, Stems, Tokenizer, Tokens, UNKNOWN, Vocabulary, any_byte,
    append_characters, id_limit, is_space, porter_stem,
};
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

fn words(text: &str) -> Vec<String> {
    text.split(is_space).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

fn set_apart(text: &str, alone: impl Fn(char) -> bool) -> String {
    text.chars().map(|c| if alone(c) { format!(" {c} ") } else { c.into() }).collect()
}

fn is(class: CharClass) -> impl Fn(char) -> bool {
    move |c| CharClass::of(c).intersects(class)
}

type Passes = LazyLock<[(Regex, &'static str); 3]>;

fn passes(patterns: [&str; 3], last: &'static str) -> [(Regex, &'static str); 3] {
    let [after, before, other] = patterns.map(|pattern| Regex::new(pattern).unwrap());
    [(after, "$1 $2 "), (before, " $1 $2"), (other, last)]
}

static ASCII_PASSES: Passes =
    LazyLock::new(|| passes(["([^0-9])([.,])", "([.,])([^0-9])", "([0-9])(-)"], "$1 $2 "));
static INTL_PASSES: Passes =
    LazyLock::new(|| passes([r"(\PN)(\pP)", r"(\pP)(\PN)", r"(\pS)"], " $1 "));

fn rewrite(text: String, passes: &[(Regex, &str)]) -> String {
    passes.iter().fold(text, |text, (pattern, to)| pattern.replace_all(&text, *to).into_owned())
}

fn mteval(text: &str) -> String {
    rewrite(set_apart(text, |c| c.is_ascii_punctuation() && !"'-.,".contains(c)), &*ASCII_PASSES)
}

fn detach_mark(word: &str) -> String {
    let mut letters: Vec<char> = word.chars().collect();
    match letters[..] {
        [_, .., last] if last.is_ascii_punctuation() => letters.insert(letters.len() - 1, ' '),
        [first, _, ..] if first.is_ascii_punctuation() => letters.insert(1, ' '),
        _ => {}
    }
    letters.into_iter().chain([' ']).collect()
}

/// Puts spaces for the dividers of Tibetan and Ethiopic, and after their stops.
fn divide(text: &str) -> String {
    let is_stop = |c| "།༎༏༐༑༒༔።፣፤፥፦፧፨".contains(c);
    let is_theirs = |c| matches!(c as u32, 0xF00..=0xFFF | 0x1200..=0x137F);
    let padded: Vec<char> = format!(" {text} ").chars().collect();
    let spaced = |around: &[char]| match around[1] {
        '་' | '༌' | '፡' if !is_stop(around[2]) => " ".into(),
        c @ ('་' | '༌' | '፡') => c.to_string(),
        c if is_theirs(c) && !is_stop(c) && is_stop(around[0]) => format!(" {c}"),
        c => c.to_string(),
    };
    padded.windows(3).map(spaced).collect()
}

fn naive_tokens(tokenizer: Tokenizer, text: &str) -> Vec<String> {
    let trimmed = text.trim_end_matches(is_space);
    let chrf = |pieces| naive_tokens(pieces, text).iter().map(|word| detach_mark(word)).collect();
    words(&match tokenizer {
        Tokenizer::Mteval13a => {
            let plain = trimmed.replace("<skipped>", "").replace("-\n", "").replace("&quot;", "\"");
            let plain = plain.replace("&amp;", "&").replace("&lt;", "<").replace("&gt;", ">");
            mteval(&format!(" {plain} "))
        }
        Tokenizer::Divided13a => divide(&naive_tokens(Tokenizer::Mteval13a, text).join(" ")),
        Tokenizer::Mixed13a => {
            return naive_tokens(
                Tokenizer::Mixed,
                &naive_tokens(Tokenizer::Mteval13a, text).join(" "),
            );
        }
        Tokenizer::Zh => mteval(&set_apart(text.trim_matches(is_space), is(CharClass::ZH_TOKEN))),
        Tokenizer::Intl => rewrite(trimmed.into(), &*INTL_PASSES),
        Tokenizer::Char => set_apart(text, |_| true),
        Tokenizer::Whitespace => text.into(),
        Tokenizer::Mixed => set_apart(&divide(text), |c| {
            is(CharClass::UNSPACED)(c) || is(CharClass::PUNCTUATION)(c) && c >= '\u{3000}'
        }),
        Tokenizer::ChrfWords => chrf(Tokenizer::Whitespace),
        Tokenizer::ChrfMixed => chrf(Tokenizer::Mixed),
        Tokenizer::AsciiWords => text.replace(|c: char| !c.is_ascii_alphanumeric(), " "),
        Tokenizer::UnicodeWords if !text.contains(is(CharClass::WORD)) => {
            let symbols = text.graphemes(true).filter(|cluster| !cluster.starts_with(is_space));
            symbols
                .map(|symbol| symbol.trim_end_matches(['\u{FE0E}', '\u{FE0F}']).to_owned() + " ")
                .collect()
        }
        Tokenizer::UnicodeWords => {
            set_apart(&text.replace(|c| !is(CharClass::WORD)(c), " "), is(CharClass::UNSPACED))
        }
        _ => unreachable!("{tokenizer:?} has no fast kernel"),
    })
}

/// Numbers items in order of first appearance.
pub(crate) fn naive_ids<T: Eq + std::hash::Hash>(items: impl IntoIterator<Item = T>) -> Vec<u32> {
    let mut seen = HashMap::new();
    let id = |item| {
        let next = seen.len() as u32 + 1;
        *seen.entry(item).or_insert(next)
    };
    items.into_iter().map(id).collect()
}

pub(crate) fn tokens_of(text: &str) -> Tokens {
    let mut tokens = Tokens::default();
    Tokenizer::Mteval13a.split(text, &mut tokens);
    tokens
}

pub(crate) fn check_tokenizers(text: &str) {
    use Tokenizer::*;
    // The patterns for `Intl` have an older Unicode, in which the newest numerals and symbols are nothing.
    static UNASSIGNED: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\p{Cn}").unwrap());
    let is_too_new = UNASSIGNED.is_match(text);
    for tokenizer in [
        Mteval13a,
        Divided13a,
        Mixed13a,
        Intl,
        Zh,
        Char,
        Whitespace,
        Mixed,
        ChrfWords,
        ChrfMixed,
        AsciiWords,
        UnicodeWords,
    ] {
        if tokenizer == Intl && is_too_new {
            continue;
        }
        assert_eq!(tokenizer.to_strings(text), naive_tokens(tokenizer, text), "{tokenizer:?}");
    }
}

static VOWELS_IN_PARTS: LazyLock<[(Regex, &str); 4]> = LazyLock::new(|| {
    [
        ("\u{E4D}([\u{E48}-\u{E4B}]?)\u{E32}", "${1}\u{E33}"),
        ("\u{ECD}([\u{EC8}-\u{ECB}]?)\u{EB2}", "${1}\u{EB3}"),
        ("\u{E40}\u{E40}", "\u{E41}"),
        ("\u{EC0}\u{EC0}", "\u{EC1}"),
    ]
    .map(|(pattern, to)| (Regex::new(pattern).unwrap(), to))
});

pub(crate) fn check_normalizer(text: &str, nfc: bool, lowercase: bool) {
    let unmarked = text.strip_prefix('\u{FEFF}').unwrap_or(text);
    let composed =
        if nfc { rewrite(unmarked.nfc().collect(), &*VOWELS_IN_PARTS) } else { text.into() };
    let expected = match (lowercase, nfc) {
        (false, _) => composed,
        (true, false) => composed.to_lowercase(),
        (true, true) => composed.to_lowercase().replace("i\u{307}", "i"),
    };
    let mut buffer = String::from("left over");
    assert_eq!(Normalizer { nfc, lowercase }.apply(text, &mut buffer), expected);
}

pub(crate) fn check_vocabulary(earlier: &str, known: &str, asked: &str) {
    let (mut vocabulary, mut ids) = (Vocabulary::default(), Vec::new());
    vocabulary.intern(&tokens_of(earlier), &mut Vec::new());
    vocabulary.clear();
    let (known, asked) = (tokens_of(known), tokens_of(asked));
    vocabulary.intern(&known, &mut ids);
    vocabulary.look_up(&asked, &mut ids);
    let limit = vocabulary.id_limit() as u32;
    let expected = naive_ids(known.iter().chain(asked.iter())).into_iter();
    assert_eq!(ids, expected.map(|id| if id < limit { id } else { UNKNOWN }).collect::<Vec<_>>());
}

pub(crate) fn check_characters(first: &str, second: &str, keep_spaces: bool) {
    let mut ids = Vec::new();
    append_characters(first, keep_spaces, &mut ids);
    append_characters(second, keep_spaces, &mut ids);
    assert!(ids.iter().max().is_none_or(|&id| (id as usize) < id_limit(&ids)));
    let kept = first.chars().chain(second.chars()).filter(|&c| keep_spaces || !is_space(c));
    assert_eq!(naive_ids(ids), naive_ids(kept));
    assert_eq!(any_byte(first, |byte| byte >= 0xE0), first.bytes().any(|byte| byte >= 0xE0));
}

pub(crate) fn check_stems(first: &str, second: &str) {
    let (mut stems, mut ids) = (Stems::default(), Vec::new());
    let texts = [tokens_of(first), tokens_of(second)];
    texts.iter().for_each(|tokens| stems.intern(tokens, porter_stem, &mut ids));
    let mut words: Vec<_> = texts.iter().flat_map(Tokens::iter).map(str::to_owned).collect();
    words.iter_mut().for_each(porter_stem);
    assert_eq!(ids, naive_ids(words));
}
